# `make run/windows` unpacks the zip, and runs the script tests on it under Wine, with those of
# tests/hosts/windows. `make run/wine/cli/explain` runs one.
.PHONY: run/windows run/wine/units wine-ready

WINE = $(abspath $(HOSTS))/bin/wine
under_wine = WINE=$(WINE) WINDOWS_BUILD=$(abspath $(WINDOWS)) NATIVE=$$NPCWHY \
	MINGW=$(abspath $(HOSTS))/mingw NPCWHY=$(abspath tests/hosts/windows/npcwhy) bash $1

# Wine's own programs start first and stay a while, or they would hold a test's output open.
wine-ready: windows all
	@sh .ci/hosts $(HOSTS) wine
	@rm -rf $(WINDOWS)/unzipped $(WINDOWS)/z3 && mkdir $(WINDOWS)/z3
	@unzip -q "$(WINDOWS_ZIP)" -d $(WINDOWS) && mv $(WINDOWS)/npcwhy-$(VERSION) $(WINDOWS)/unzipped
	@$(HOSTS)/bin/mingw -O1 $(WARNINGS) -D_XOPEN_SOURCE=700 tests/hosts/windows/z3.c -o $(WINDOWS)/z3/z3.exe
	@{ WINEPREFIX=$(abspath $(HOSTS))/wine wineserver --persistent=120; $(WINE) wineboot; } >/dev/null 2>&1

run/wine/%: tests/%.sh wine-ready
	$(call run_test,$(call under_wine,$<),$* under Wine)

# The unit tests of the code that depends on the compiler and its C library. That library's own
# sine is too rough for `elementary`, and `same_everywhere` pins the bits of ours.
WINDOWS_UNIT_TESTS := $(patsubst %,$(WINDOWS)/tests/unit/%.exe,$(filter-out elementary,$(PROCESSOR_TESTS)))

$(BUILD)/tests/unit/%.exe: $(BUILD)/tests/unit/%.o $(BUILD)/tests/everything.a
	$(BRIEFLY) $(CC) $(CFLAGS) $(LINK_windows) $^ -lcmocka $(TOOL_LIBS) -l:libwinpthread.a -o $@

run/wine/units: wine-ready
	+@$(MAKE_FOR_WINDOWS) -s $(WINDOWS_UNIT_TESTS) AR=x86_64-w64-mingw32-ar
	$(call run_test,for unit in $(WINDOWS_UNIT_TESTS); do WINEPATH=Z:$(abspath $(WINDOWS))/unzipped $(WINE) $$unit 2>&1 || exit; done,units under Wine)

# That one puts its own `write` into the program, as only Linux allows.
WINE_SCRIPTS := $(filter-out %/interrupted_update.sh,$(wildcard tests/cli/*.sh tests/hosts/windows/*.sh))

run/windows: run/wine/units $(WINE_SCRIPTS:tests/%.sh=run/wine/%)
