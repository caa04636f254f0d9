$(BUILD)/src/export/language.o: $(wildcard src/export/languages/*.txt)
$(BUILD)/src/export/export.o: $(wildcard src/export/runtime/*.script)
