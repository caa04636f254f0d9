# `make hosts` installs .NET and Godot, 1.2 GB in all. Several builds can share one HOSTS folder.
.PHONY: hosts

HOSTS ?= $(BUILD)/hosts
export HOSTS

hosts: | packages
	@sh .ci/hosts $(HOSTS) dotnet godot

# `make run/hosts/node` holds one host's exports to the library, and `make run/engines/unity` runs one
# engine's example and tries its interface. The drivers take up a locale with a decimal comma.
.PHONY: test-hosts

TAPES := $(BUILD)/tests/hosts/tapes

$(TAPES): $(TAPES).o $(BUILD)/tests/everything.a
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(TOOL_LIBS) -o $@

run/hosts/%: $(TAPES) $(BUILD)/locale/comma/LC_NUMERIC
	$(call run_test,LOCPATH=$(abspath $(BUILD))/locale LC_NUMERIC=comma node tests/hosts/agreement.mjs $(BUILD) $(subst _, ,$*),hosts)

run/engines/%: $(BUILD)/npcwhy
	$(call run_test,bash tests/hosts/engines.sh $*,$*)

# The tool, and the unit tests of the code that differs by processor, built for Arm and run under QEMU.
.PHONY: run/arm

ARM := $(BUILD)/aarch64
ARM_ROOT = $(abspath $(HOSTS))/aarch64
PROCESSOR_TESTS := crowd elementary evaluators list_lanes number same_everywhere structure
ARM_TESTS := $(addprefix $(ARM)/tests/unit/,$(PROCESSOR_TESTS) host_floats)

run/arm: $(BUILD)/npcwhy
	@sh .ci/hosts $(HOSTS) aarch64
	@$(MAKE) -s $(ARM)/npcwhy $(ARM_TESTS) BUILD=$(ARM) CC=aarch64-linux-gnu-gcc \
		AR=aarch64-linux-gnu-ar CPPFLAGS='-idirafter $(ARM_ROOT)/usr/include' \
		LDFLAGS='-L$(ARM_ROOT)/usr/lib/aarch64-linux-gnu'
	$(call run_test,bash tests/hosts/arm.sh $(abspath $(HOSTS)/bin/aarch64 $(ARM)/npcwhy $(ARM_TESTS)),arm)

# For macOS, every source is only compiled.
.PHONY: run/macos

run/macos:
	@sh .ci/hosts $(HOSTS) macos
	@$(MAKE) -s -o packages $(patsubst %.c,$(BUILD)/macos/%.o,$(LIBRARY_SOURCES) $(TOOL_SOURCES)) \
		BUILD=$(BUILD)/macos CC=$(abspath $(HOSTS))/bin/macos CFLAGS=-O0 WARNINGS='-Wall -Werror'
	@echo "every source compiles  ($(BUILD): macos)"

SMALL_HOSTS := $(addprefix run/hosts/,c c++ node_lua5.1_lua5.4_luajit_mono) $(addprefix run/engines/,c web lua unity)
LARGE_HOSTS := run/windows run/arm run/macos run/hosts/clang run/hosts/dotnet_godot $(addprefix run/engines/,dotnet godot love)

test: $(SMALL_HOSTS)
test-hosts: $(SMALL_HOSTS) hosts
	@$(MAKE) --no-print-directory $(LARGE_HOSTS)

-include $(TAPES).d
