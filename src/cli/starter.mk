$(BUILD)/src/cli/init_command.o: $(addprefix src/cli/starter/,model.json choices.json ambush.json noise.json)
