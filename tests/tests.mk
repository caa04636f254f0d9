# Each tests/unit/*.c is a cmocka program, and each tests/cli/*.sh a script. All run from the top
# of the project, with the program under test in $NPCWHY.
.PHONY: quick test test-quick test-build test-sanitized

SUPPORT_OBJECTS := $(call objects_of,$(wildcard tests/support/*.c))
UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(sort $(wildcard tests/unit/*.c)))
SCRIPT_TESTS := $(sort $(wildcard tests/cli/*.sh))
SANITIZERS := -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all

$(BUILD)/tests/%.o: LANGUAGE += -Itests

$(BUILD)/tests/everything.a: $(SUPPORT_OBJECTS) $(filter-out %/main.o,$(TOOL_OBJECTS)) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	@$(RM) $@
	@$(AR) qcs $@ $^

$(UNIT_TESTS): %: %.o $(BUILD)/tests/everything.a
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ -lcmocka $(TOOL_LIBS) -o $@

# A test's output is held back until it ends, so that tests can run side by side.
run_test = @export NPCWHY=$(abspath $(BUILD)/npcwhy); output=$$($1 2>&1); status=$$?; \
	if [ $$status = 0 ]; then echo "$$output" | tail -n 1 | sed 's|$$|  ($(BUILD): $2)|'; \
	else echo "$$output"; echo "FAILED: $1"; fi; exit $$status

# `make run/unit/select` or `make run/cli/explain` runs one.
run/unit/%: $(BUILD)/tests/unit/%
	$(call run_test,$<,$*)

run/cli/%: tests/cli/%.sh $(BUILD)/npcwhy
	$(call run_test,bash $<,$*)

RUNS := $(UNIT_TESTS:$(BUILD)/tests/%=run/%) $(SCRIPT_TESTS:tests/%.sh=run/%)
# Those that search at length, read long files or wait for other programs.
SLOW_RUNS := $(filter %soundness,$(RUNS)) $(addprefix run/unit/,boundaries rows sweep_agreement) run/cli/searches_large \
	$(addprefix run/cli/,bench boundaries boundaries_large boundary_moves broken_z3 check claims diff fit github \
	hostile_names limits long_files replay_page report_agreement report_browser)

test-quick: $(filter-out $(SLOW_RUNS),$(RUNS)) $(BUILD)/npcwhy
	$(BUILD)/npcwhy test

test-build: $(filter-out $(SKIPPED_RUNS),$(SLOW_RUNS)) test-quick

quick: | packages
	@$(MAKE) --no-print-directory test-quick BUILD=$(BUILD)/quick NDEBUG= CFLAGS=-O0

# edit_soundness would take minutes here, and the scripts go through the same code.
test-sanitized: | packages
	@$(MAKE) --no-print-directory test-build BUILD=$(BUILD)/sanitized NDEBUG= \
		SKIPPED_RUNS=run/unit/edit_soundness \
		CFLAGS='-O1 -g $(SANITIZERS)'

test: all test-build test-sanitized

-include $(UNIT_TESTS:=.d) $(SUPPORT_OBJECTS:.o=.d)
