# Tests of the library as a game gets it: from other compilers, and under the game's locale.
.PHONY: test-library run/library/exports run/library/own_cjson run/library/locale

SAME_SUPPORT := $(patsubst %,$(BUILD)/tests/support/%.o,fixture parade random_model random_model_write)
# These unit tests need only the library, so they are quick to build in other ways.
SAME_TESTS := same_everywhere host_floats
LIBRARY_TESTS := $(addprefix $(BUILD)/tests/library/,$(SAME_TESTS) host_locale)

$(SAME_TESTS:%=$(BUILD)/tests/library/%): $(BUILD)/tests/library/%: $(BUILD)/tests/unit/%.o $(SAME_SUPPORT)
$(BUILD)/tests/library/host_locale: $(BUILD)/tests/library/host_locale.o $(BUILD)/tests/support/fixture.o
$(LIBRARY_TESTS): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(LIBRARY_LIBS) -o $@

$(BUILD)/locale/comma/LC_NUMERIC: | packages
	@mkdir -p $(@D)
	localedef --inputfile=de_DE --charmap=ISO-8859-1 $(abspath $(@D))

run/library/locale: $(BUILD)/tests/library/host_locale $(BUILD)/locale/comma/LC_NUMERIC
	$(call run_test,LOCPATH=$(BUILD)/locale $<,host_locale)

run/library/exports run/library/own_cjson: run/library/%: $(BUILD)/libnpcwhy.a $(BUILD)/libnpcwhy.so
	$(call run_test,bash tests/library/$*.sh,$*)

$(SAME_TESTS:%=run/library/%): run/library/%: $(BUILD)/tests/library/%
	$(call run_test,$<,$*)

# The usual build is the fifth, gcc at -O2. The fast ones have the options that a game might pass.
OTHER_BUILDS := gcc-O0 clang-O0 gcc-fast clang-fast
OPTIONS_gcc-O0 := CC=gcc CFLAGS='-O0 -fsanitize=thread' run/library/same_everywhere
OPTIONS_clang-O0 := CC=clang CFLAGS=-O0 run/library/same_everywhere
FAST_TESTS := $(SAME_TESTS:%=run/library/%) run/library/exports
OPTIONS_gcc-fast := CC=gcc CFLAGS='-O1 -ffast-math -ffinite-math-only -flto' LDFLAGS=-Ofast $(FAST_TESTS)
OPTIONS_clang-fast := CC=clang CFLAGS='-Ofast -fassociative-math -flto' LDFLAGS=-ffast-math $(FAST_TESTS)

run/build/%: | packages
	@$(MAKE) --no-print-directory BUILD=$(BUILD)/$* $(OPTIONS_$*)

test-library: run/library/exports run/library/own_cjson run/library/locale $(OTHER_BUILDS:%=run/build/%)
test: test-library

-include $(BUILD)/tests/library/host_locale.d
