$(BUILD)/src/cli/schema_command.o $(BUILD)/tests/unit/schema.o: $(wildcard src/cli/*.schema.json)
