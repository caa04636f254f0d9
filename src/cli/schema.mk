$(BUILD)/src/cli/schema_command.o: src/cli/model.schema.json src/cli/case.schema.json
