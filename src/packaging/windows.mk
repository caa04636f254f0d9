# `make windows` builds with MinGW-w64, and leaves a zip that runs wherever it is unpacked.
.PHONY: windows windows-programs

WINDOWS := $(BUILD)/windows
WINDOWS_ZIP = $(PACKAGE_DIR)/npcwhy-$(VERSION)-windows.zip
# Makes the goals that follow it for Windows. This machine's own packages have been seen to by then.
MAKE_FOR_WINDOWS = $(MAKE) --no-print-directory -o packages BUILD=$(WINDOWS) SYSTEM=windows \
	CC=$(abspath $(HOSTS))/bin/mingw

windows-programs: | packages
	@sh .ci/hosts $(HOSTS) mingw
	+@$(MAKE_FOR_WINDOWS) $(WINDOWS)/npcwhy.exe $(WINDOWS)/npcwhy.dll

windows: windows-programs
	sh src/packaging/zip.sh $(VERSION) $(WINDOWS) $(HOSTS)/mingw "$(WINDOWS_ZIP)"

$(BUILD)/npcwhy.exe: $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $(LINK_windows) $^ $(TOOL_LIBS) -o $@

$(BUILD)/npcwhy.dll: $(LIBRARY_OBJECTS)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $(LINK_windows) -shared $^ $(LIBRARY_LIBS) -o $@ \
		-Wl,--out-implib,$(BUILD)/npcwhy.lib,--output-def,$(BUILD)/npcwhy.def
