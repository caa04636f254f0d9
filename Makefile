# `make` builds, `make demo` shows the tool at work, `make quick` tests an edit, and `make test` and
# `make lint` are CI.
.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all clean demo

# Every core, unless -j says otherwise. `clean` must end before any other goal begins.
ifeq ($(MAKELEVEL)$(filter clean,$(MAKECMDGOALS)),0)
MAKEFLAGS += -j$(shell getconf _NPROCESSORS_ONLN)
endif

BUILD ?= build
# `make windows` makes it windows.
SYSTEM := posix
CFLAGS ?= -O2 -g
# `NDEBUG=` leaves the assertions in, as the quick, sanitized and fuzzing builds do.
NDEBUG ?= -DNDEBUG
# Fast math changes decisions. At link time it also adds start-up code that makes the whole process,
# the game included, flush tiny numbers to zero, and no later option takes that back.
FAST_MATH := -ffast-math -funsafe-math-optimizations -ffp-model=fast -mdaz-ftz
without_fast_math = $(patsubst -Ofast,-O3,$(filter-out $(FAST_MATH),$1))
override CFLAGS := $(call without_fast_math,$(CFLAGS))
override LDFLAGS := $(call without_fast_math,$(LDFLAGS))
OBJCOPY ?= objcopy
VERSION := $(shell sed -n 's/.*NPCWHY_VERSION "\(.*\)"/\1/p' include/npcwhy.h)
SONAME := libnpcwhy.so.$(firstword $(subst ., ,$(VERSION)))

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wstrict-prototypes \
	-Wmissing-prototypes -Wformat=2 -Wundef -Wvla -Wwrite-strings
DIALECT := -std=c11 -D_XOPEN_SOURCE=700
# What each system adds. GCC for Windows keeps vectors on a stack that it has not aligned for them.
CODE_windows := -D_FILE_OFFSET_BITS=64 -DNPCWHY_BUILDING -Wa,-muse-unaligned-vector-move -includeplatform/windows/classify.h
LINK_windows := -static-libgcc -Wl,--stack,8388608
LIBS_posix := -lm -ldl -pthread
LANGUAGE := $(DIALECT) -Iinclude -Isrc
# These come last, so that they win. Any part of fast math, or a fused multiply-add, would make a
# decision depend on the compiler and the processor. And objects must hold machine code: under
# -flto, objcopy cannot hide the library's inner names, and the linker loses embedded files.
CODE := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-lto -fPIC -fvisibility=hidden
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(CPPFLAGS) $(NDEBUG) $(CFLAGS) $(CODE) $(CODE_$(SYSTEM)) -MMD -MP

# `make V=1` shows each command in full.
BRIEFLY = $(if $(V),,$(if $(findstring s,$(firstword -$(MAKEFLAGS))),@,@echo 'build $@';))

sources_in = $(sort $(wildcard $(patsubst %,src/%/*.c,$1)))
objects_of = $(patsubst %.c,$(BUILD)/%.o,$1)
# src/CMakeLists.txt reads these two lines, and those of the flags above, as plain words.
LIBRARY_FOLDERS := platform/$(SYSTEM)/library base program model select structure runtime explain
TOOL_FOLDERS := platform platform/$(SYSTEM) scenario search analyze analyze/* suite export render render/* cli
LIBRARY_SOURCES := $(call sources_in,$(LIBRARY_FOLDERS))
TOOL_SOURCES := $(call sources_in,$(TOOL_FOLDERS))
LIBRARY_OBJECTS := $(call objects_of,$(LIBRARY_SOURCES))
TOOL_OBJECTS := $(call objects_of,$(TOOL_SOURCES))
LIBRARY_LIBS := -lcjson $(LIBS_$(SYSTEM))
TOOL_LIBS := -lutf8proc -lcsv $(LIBRARY_LIBS)

all: $(BUILD)/npcwhy $(BUILD)/libnpcwhy.a $(BUILD)/libnpcwhy.so

# `make` only names what is missing. These goals install it, before anything is compiled.
INSTALLING_GOALS := demo quick test test-hosts lint bench bench-game fuzz windows
PACKAGES = sh .ci/packages $(if $(filter $(INSTALLING_GOALS),$(MAKECMDGOALS)),install,check)

.PHONY: packages
packages:
	@CC='$(CC)' CPPFLAGS='$(CPPFLAGS)' $(PACKAGES) build $(filter $(INSTALLING_GOALS),$(MAKECMDGOALS))

$(BUILD)/%.o: %.c | packages
	@mkdir -p $(@D)
	$(BRIEFLY) $(COMPILE) -c $< -o $@

$(BUILD)/npcwhy: $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS) -o $@

# One object with its inner names made local, so that none can clash with a game's own.
$(BUILD)/libnpcwhy.a: $(LIBRARY_OBJECTS)
	$(BRIEFLY) $(LD) -r $^ -o $(BUILD)/npcwhy.o
	@$(OBJCOPY) --localize-hidden $(BUILD)/npcwhy.o
	@$(RM) $@
	@$(AR) rcs $@ $(BUILD)/npcwhy.o

$(BUILD)/libnpcwhy.so: $(LIBRARY_OBJECTS)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) $^ $(LIBRARY_LIBS) -o $@
	@ln -sf libnpcwhy.so $(BUILD)/$(SONAME)

demo: $(BUILD)/npcwhy
	$(BUILD)/npcwhy explain cases/robot/margin.json
	@echo
	$(BUILD)/npcwhy sweep cases/robot/margin.json requestUrgency

clean:
	$(RM) -r $(BUILD)

-include $(patsubst %.o,%.d,$(LIBRARY_OBJECTS) $(TOOL_OBJECTS))
include $(sort $(wildcard src/*/*.mk tests/*.mk tests/*/*.mk))
