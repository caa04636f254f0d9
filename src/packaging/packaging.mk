# `make install` and `make uninstall`; `make dist` and `make deb` leave packages in build/.
.PHONY: install uninstall dist deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
LDCONFIG ?= ldconfig
# Whoever builds the package is its contact, through the variables that Debian's own tools read.
# Debian requires an address. The default is in a domain that is reserved for examples.
MAINTAINER ?= $(or $(DEBFULLNAME),npcwhy maintainers) <$(or $(DEBEMAIL),npcwhy@example.org)>

define newline


endef

# Every installed file, once. $1 takes a mode, a source and a destination; $2 a target and a link.
define each_installed
$(call $1,755,$(BUILD)/npcwhy,$(BINDIR)/npcwhy)
$(call $1,644,$(BUILD)/libnpcwhy.a,$(LIBDIR)/libnpcwhy.a)
$(call $1,644,$(BUILD)/libnpcwhy.so,$(LIBDIR)/libnpcwhy.so.$(VERSION))
$(call $2,libnpcwhy.so.$(VERSION),$(LIBDIR)/$(SONAME))
$(call $2,$(SONAME),$(LIBDIR)/libnpcwhy.so)
$(call $1,644,include/npcwhy.h,$(INCLUDEDIR)/npcwhy.h)
$(call $1,644,src/packaging/npcwhy.pc,$(PC_FILE))
$(call $1,644,src/packaging/npcwhy-config.cmake,$(CMAKE_FILE).cmake)
$(call $1,644,src/packaging/npcwhy-config-version.cmake,$(CMAKE_FILE)-version.cmake)
$(call $1,644,src/packaging/completion.bash,$(DATADIR)/bash-completion/completions/npcwhy)
$(call $1,644,src/packaging/completion.zsh,$(ZSHDIR)/_npcwhy)
$(foreach page,$(wildcard man/*.[1-7]),$(call $1,644,$(page),$(MANDIR)/man$(subst .,,$(suffix $(page)))/$(notdir $(page)))$(newline))
endef

PC_FILE = $(LIBDIR)/pkgconfig/npcwhy.pc
CMAKE_FILE = $(LIBDIR)/cmake/npcwhy/npcwhy-config
ZSHDIR ?= $(DATADIR)/zsh/site-functions

install_file = install -D -m $1 $2 "$(DESTDIR)$3"
install_link = ln -sf $1 "$(DESTDIR)$2"
remove_file = $(RM) "$(DESTDIR)$3"
remove_link = $(RM) "$(DESTDIR)$2"
# Writes the installed file $1 again, with the lines $2 before those of its source.
head_with = @printf '%s\n' $2 | cat - src/packaging/$(lastword $(subst /, ,$1)) >"$(DESTDIR)$1"
from_libdir = \"$$(realpath -ms --relative-to="$(LIBDIR)" "$1")\"
refresh_loader = @[ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || $(LDCONFIG) || true

install: all
	$(call each_installed,install_file,install_link)
	$(call head_with,$(PC_FILE),"prefix=$(PREFIX)" "libdir=$(LIBDIR)" "includedir=$(INCLUDEDIR)" \
		"version=$(VERSION)" "needs=$(LIBRARY_LIBS)")
	$(call head_with,$(CMAKE_FILE).cmake,"set(npcwhy_include $(call from_libdir,$(INCLUDEDIR)))" \
		"set(npcwhy_bin $(call from_libdir,$(BINDIR)))")
	$(call head_with,$(CMAKE_FILE)-version.cmake,"set(PACKAGE_VERSION $(VERSION))")
	$(refresh_loader)

uninstall:
	$(call each_installed,remove_file,remove_link)
	$(refresh_loader)

PACKAGE_DIR ?= $(BUILD)
DIST_FILES = $(wildcard Makefile README.md src include cases golden tests man .ci .clang-* .gitignore .gitattributes)
DIST_ARCHIVE = $(PACKAGE_DIR)/npcwhy-$(VERSION).tar.gz

dist:
	@mkdir -p "$(PACKAGE_DIR)"
	tar -czf "$(DIST_ARCHIVE).part" --sort=name --owner=0 --group=0 --numeric-owner \
		--transform 's,^,npcwhy-$(VERSION)/,S' $(DIST_FILES)
	mv "$(DIST_ARCHIVE).part" "$(DIST_ARCHIVE)"

# The shared utf8proc is libutf8proc2 on Debian 12 and libutf8proc3 on later systems, so a package
# that is to install on both carries its own copy. cJSON and libcsv keep their names, and stay shared.
$(BUILD)/deb/npcwhy: $(TOOL_OBJECTS) $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(BRIEFLY) $(CC) $(CFLAGS) $(LDFLAGS) $^ $(TOOL_LIBS:-lutf8proc=-l:libutf8proc.a) -o $@

deb: all $(BUILD)/deb/npcwhy
	+@MAKE='$(MAKE)' sh src/packaging/deb.sh $(VERSION) "$(MAINTAINER)" $(BUILD)/deb/npcwhy "$(PACKAGE_DIR)"
