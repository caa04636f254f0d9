.PHONY: lint lint-format lint-manual format

C_FILES = $(sort $(shell find src include tests -name node_modules -prune -o -name '*.[ch]' -print))

lint: lint-format lint-manual $(addprefix lint/,$(filter %.c,$(C_FILES)))

lint-format: | packages
	@clang-format --dry-run -Werror $(C_FILES)

lint-manual: | packages
	mandoc -T lint -W warning $(wildcard man/*.[1-7])

# Code for Windows is read by clang with MinGW's headers, which are far smaller than its compiler.
WINDOWS_LINTS := lint/src/platform/windows/%.c lint/tests/hosts/windows/%.c
$(WINDOWS_LINTS): private CC := clang
$(WINDOWS_LINTS): private LANGUAGE += --target=x86_64-w64-mingw32 -nostdlibinc -isystem /usr/share/mingw-w64/include

# `make lint/src/base/arena.c` checks one file. Some of GCC's warnings need the optimiser.
lint/%.c: %.c | packages
	@$(CC) $(LANGUAGE) -Itests $(WARNINGS) -Werror -O2 -S $< -o /dev/null
	@output=$$(clang-tidy --quiet $< -- $(LANGUAGE) -Itests 2>&1) || { echo "$$output"; exit 1; }

format:
	@clang-format -i $(C_FILES)
