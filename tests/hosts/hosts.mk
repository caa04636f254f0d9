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

SMALL_HOSTS := $(addprefix run/hosts/,c c++ node_lua5.1_lua5.4_luajit_mono) $(addprefix run/engines/,c web lua unity)
LARGE_HOSTS := run/hosts/clang run/hosts/dotnet_godot $(addprefix run/engines/,dotnet godot love)

test: $(SMALL_HOSTS)
test-hosts: $(SMALL_HOSTS) hosts
	@$(MAKE) --no-print-directory $(LARGE_HOSTS)

-include $(TAPES).d
