$(BUILD)/src/render/html/page.o: src/render/html/page.css src/render/html/page.js
