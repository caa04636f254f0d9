# `make hosts` installs .NET and Godot, 1.2 GB in all. Several builds can share one HOSTS folder.
.PHONY: hosts

HOSTS ?= $(BUILD)/hosts
export HOSTS

hosts: | packages
	@sh .ci/hosts $(HOSTS) dotnet godot
