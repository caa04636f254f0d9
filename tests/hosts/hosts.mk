# `make hosts` installs .NET and Godot, 1.2 GB in all. Several builds can share one HOSTS folder.
.PHONY: hosts

HOSTS ?= $(BUILD)/hosts
export HOSTS

hosts: | packages
	@sh .ci/hosts $(HOSTS) dotnet godot

# `make run/hosts/node` holds one host's exports to the library.
.PHONY: test-hosts

TAPES := $(BUILD)/tests/hosts/tapes

$(TAPES): $(TAPES).o $(BUILD)/tests/everything.a
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(TOOL_LIBS) -o $@

-include $(TAPES).d
