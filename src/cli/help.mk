$(BUILD)/src/cli/help.o: $(wildcard man/*.[1-7])
