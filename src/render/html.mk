$(BUILD)/src/render/html/shell.o: src/render/html/shell.css src/render/html/shell.js
$(BUILD)/src/render/html/page.o: $(addprefix src/render/html/,page.css panel.css situation.js expect.js \
	controls.js decision.js panel.js lists.js)
$(BUILD)/src/render/html/replay.o: $(addprefix src/render/html/,replay.css replay.html \
	replay.js replay_chart.js replay_log.js)
