$(BUILD)/src/render/html/page.o: src/render/html/page.css src/render/html/page.js
$(BUILD)/src/render/html/shell.o: src/render/html/shell.css src/render/html/shell.js
