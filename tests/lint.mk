.PHONY: lint lint-format lint-manual format

C_FILES = $(sort $(shell find src include tests -name node_modules -prune -o -name '*.[ch]' -print))

lint: lint-format lint-manual $(addprefix lint/,$(filter %.c,$(C_FILES)))

lint-format: | packages
	@clang-format --dry-run -Werror $(C_FILES)

lint-manual: | packages
	mandoc -T lint -W warning $(wildcard man/*.[1-7])

# `make lint/src/base/arena.c` checks one file. Some of GCC's warnings need the optimiser.
lint/%.c: %.c | packages
	@$(CC) $(LANGUAGE) -Itests $(WARNINGS) -Werror -O2 -S $< -o /dev/null
	@output=$$(clang-tidy --quiet $< -- $(LANGUAGE) -Itests 2>&1) || { echo "$$output"; exit 1; }

format:
	@clang-format -i $(C_FILES)
