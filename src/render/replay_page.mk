$(BUILD)/src/render/html/replay.o: $(addprefix src/render/html/,replay.css replay.html \
	replay.js replay_chart.js replay_log.js)
