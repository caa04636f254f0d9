$(BUILD)/src/render/html/replay.o: $(wildcard src/render/html/replay*.js) src/render/html/replay.css \
	src/render/html/replay.html
