# Tests of the library as a game gets it: from other compilers, and under the game's locale.
.PHONY: test-library run/library/exports run/library/locale run/library/same

SAME_SUPPORT := $(patsubst %,$(BUILD)/tests/support/%.o,fixture parade random_model random_model_write)
LIBRARY_TESTS := $(BUILD)/tests/library/same_everywhere $(BUILD)/tests/library/host_locale

$(BUILD)/tests/library/same_everywhere: $(BUILD)/tests/unit/same_everywhere.o $(SAME_SUPPORT)
$(BUILD)/tests/library/host_locale: $(BUILD)/tests/library/host_locale.o $(BUILD)/tests/support/fixture.o
$(LIBRARY_TESTS): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBRARY_LIBS) -o $@

$(BUILD)/locale/comma/LC_NUMERIC: | packages
	@mkdir -p $(@D)
	localedef --inputfile=de_DE --charmap=ISO-8859-1 $(abspath $(@D))

run/library/locale: $(BUILD)/tests/library/host_locale $(BUILD)/locale/comma/LC_NUMERIC
	$(call run_test,LOCPATH=$(BUILD)/locale $<,host_locale)

run/library/exports: $(BUILD)/libnpcwhy.a $(BUILD)/libnpcwhy.so
	$(call run_test,bash tests/library/exports.sh,exports)

run/library/same: $(BUILD)/tests/library/same_everywhere
	$(call run_test,$<,same_everywhere)

# The usual build is the fourth, gcc at -O2.
OTHER_BUILDS := gcc-O0 clang-O0 clang-O2
OPTIONS_gcc-O0 := CC=gcc CFLAGS='-O0 -fsanitize=thread'
OPTIONS_clang-O0 := CC=clang CFLAGS=-O0
OPTIONS_clang-O2 := CC=clang CFLAGS=-O2

run/build/%: | packages
	@$(MAKE) --no-print-directory run/library/same BUILD=$(BUILD)/$* $(OPTIONS_$*)

test-library: run/library/exports run/library/locale $(OTHER_BUILDS:%=run/build/%)
test: test-library

-include $(BUILD)/tests/library/host_locale.d
