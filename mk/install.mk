# make install, uninstall, dist and deb.
PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
LIBEXECDIR ?= $(PREFIX)/libexec
INCLUDEDIR ?= $(PREFIX)/include
# The viewer finds the samples at ../share/cleave from its own folder.
DATADIR ?= $(PREFIX)/share

.PHONY: install uninstall dist deb

staged = $(call shell_quote,$(DESTDIR)$1)

PROGRAMS = cleave $(if $(HAVE_SDL),cleave-view)
HEADERS = $(filter-out $(if $(HAVE_SDL),,%/sdl.h),$(wildcard include/cleave/*.h))
SHARED_FILES = $(shell find maps -type f)
DOC_FILES = README.md CHANGELOG.md $(shell find docs -type f) $(wildcard examples/*.c examples/game/*.[ch]) examples/Makefile \
	examples/CMakeLists.txt

# Libraries in a system folder are found through a cache, which only root can refresh.
REFRESH_LINKER = [ -n "$(DESTDIR)" ] || [ "$$(id -u)" != 0 ] || ldconfig || true

# File managers know a type through a database that is made from each program's list.
MIME_DIR = $(DATADIR)/mime
REFRESH_MIME = [ -n "$(DESTDIR)" ] || [ ! -d $(call staged,$(MIME_DIR)/packages) ] || \
	! command -v update-mime-database >/dev/null || update-mime-database $(call staged,$(MIME_DIR)) 2>/dev/null || true
MIME_DATABASE := XMLnamespaces aliases generic-icons globs globs2 icons magic mime.cache subclasses treemagic types version
THUMBNAILER_COMMAND = $(if $(word 2,$(BINDIR)),"$(BINDIR)/cleave",$(BINDIR)/cleave)

# The manual page and the completion are made from the table of options.
GENERATED := $(BUILD)/cleave.1 $(BUILD)/cleave.bash
test-cli: $(GENERATED)
$(GENERATED): $(BUILD)/%: packaging/%.in $(BUILD)/generate
	$(BUILD)/generate <$< >$@
$(BUILD)/generate: $(call objects_of,packaging/generate.c $(call sources_in,src/cli/common)) \
		$(BUILD)/libcleave.a
	$(LINK) $^ $(LIBRARY_LIBS) -o $@

# What is installed must look for the helper where that is installed, and never in a build folder
# that anyone may have by then. So it is linked again, each time, with its own list of places. The
# relative ones serve a tree that was staged or moved, and "." a library that is bundled with it.
HELPER_DIR = $(LIBEXECDIR)/cleave
helper_from = $(shell realpath -ms --relative-to=$(call shell_quote,$1) $(call shell_quote,$(HELPER_DIR)))
HELPER_HOME = $(shell realpath -ms $(call shell_quote,$(HELPER_DIR)))
places_for_program = $(call places_flag,$(call helper_from,$(BINDIR)),$(HELPER_HOME))
places_for_shared = $(call places_flag,.,$(call helper_from,$(LIBDIR)),$(HELPER_HOME))
places_for_static = $(call places_flag,$(HELPER_HOME),.)
$(BUILD)/places-%.o: $(PLACES_SOURCE) $(BUILD)/toolchain FORCE
	@rm -f $@ $(@:.o=.d)
	$(COMPILE) $(places_for_$*) -c $< -o $@

PLACELESS_OBJECTS := $(filter-out $(PLACES_OBJECT),$(call objects_of,$(LIBRARY_SOURCES)))
$(BUILD)/installed-libcleave.a: $(PLACELESS_OBJECTS) $(BUILD)/places-static.o
$(BUILD)/installed-libcleave: $(PLACELESS_OBJECTS) $(BUILD)/places-shared.o
	$(LINK) $(call shared_flags,libcleave) $^ $(LIBRARY_LIBS) -o $@
# The linker takes no member from an archive for a name that it has already.
$(BUILD)/installed-cleave: $(BUILD)/places-program.o $(CLI_OBJECTS) $(BUILD)/libcleave.a
	$(LINK) $^ $(LIBRARY_LIBS) -o $@
$(BUILD)/installed-cleave-view: $(BUILD)/places-program.o $$(VIEWER_INPUTS)
	$(LINK) $^ $(SDL_LIBS) $(LIBRARY_LIBS) -o $@

CMAKE_DIR = $(LIBDIR)/cmake/cleave
CMAKE_FILES = cleave-config.cmake cleave-config-version.cmake
includes_from_cmake = $(shell realpath -ms --relative-to=$(call shell_quote,$(CMAKE_DIR)) $(call shell_quote,$(INCLUDEDIR)))

install: all $(GENERATED) $(addprefix $(BUILD)/installed-,$(PROGRAMS) libcleave libcleave.a)
	set -e; for name in $(PROGRAMS); do \
		install -D -m 755 $(BUILD)/installed-$$name $(call staged,$(BINDIR))/$$name; \
	done
	install -D -m 755 -t $(call staged,$(HELPER_DIR)) $(HELPERS)
	install -D -m 644 -t $(call staged,$(INCLUDEDIR)/cleave) $(HEADERS)
	install -d $(call staged,$(LIBDIR)/pkgconfig)
	install -m 644 $(BUILD)/installed-libcleave.a $(call staged,$(LIBDIR)/libcleave.a)
	install -m 644 $(BUILD)/installed-libcleave $(call staged,$(LIBDIR)/libcleave.so.$(VERSION))
	$(if $(HAVE_SDL),install -m 644 -t $(call staged,$(LIBDIR)) $(addprefix $(BUILD)/libcleave-sdl.,a so.$(VERSION)))
	set -e; into=$(call staged,$(LIBDIR)); for name in $(LIBRARIES); do \
		ln -sf lib$$name.so.$(VERSION) "$$into/lib$$name.so.$(ABI)"; \
		ln -sf lib$$name.so.$(VERSION) "$$into/lib$$name.so"; \
		{ printf '%s=%s\n' prefix $(call shell_quote,$(PREFIX)) \
			libdir $(call shell_quote,$(subst ^$(PREFIX)/,$${prefix}/,^$(LIBDIR))) \
			includedir $(call shell_quote,$(subst ^$(PREFIX)/,$${prefix}/,^$(INCLUDEDIR))) | \
			sed 's/=^/=/; s/ /\\ /g'; \
		  sed 's/@VERSION@/$(VERSION)/; s/@PACKAGES@/$(LIBRARY_PACKAGES)/' packaging/$$name.pc.in; \
		} | install -m 644 /dev/stdin "$$into/pkgconfig/$$name.pc"; \
	done
	set -e; for name in $(CMAKE_FILES); do \
		sed -e 's/@VERSION@/$(VERSION)/; s/@ABI@/$(ABI)/' \
			-e $(call shell_quote,s|@INCLUDES@|$(includes_from_cmake)|) packaging/$$name.in | \
			install -D -m 644 /dev/stdin $(call staged,$(CMAKE_DIR))/$$name; \
	done
	install -D -m 644 -t $(call staged,$(DATADIR)/man/man1) $(BUILD)/cleave.1
	install -D -m 644 -t $(call staged,$(DATADIR)/cleave) docs/scene.schema.json
	install -D -m 644 $(BUILD)/cleave.bash $(call staged,$(DATADIR)/bash-completion/completions/cleave)
	install -D -m 644 -t $(call staged,$(MIME_DIR)/packages) packaging/cleave.xml
	sed $(call shell_quote,s|@PROGRAM@|$(BINDIR)/cleave|; s|@COMMAND@|$(THUMBNAILER_COMMAND)|) packaging/cleave.thumbnailer.in | \
		install -D -m 644 /dev/stdin $(call staged,$(DATADIR)/thumbnailers/cleave.thumbnailer)
	@$(REFRESH_MIME)
	set -e; for file in $(SHARED_FILES); do \
		install -D -m 644 $$file $(call staged,$(DATADIR)/cleave/)$$file; \
	done
	set -e; for file in $(DOC_FILES); do \
		install -D -m 644 $$file $(call staged,$(DATADIR)/doc/cleave/)$$file; \
	done
	@$(REFRESH_LINKER)

uninstall:
	rm -f $(foreach name,cleave cleave-view,$(call staged,$(BINDIR)/$(name)))
	rm -f $(foreach name,$(notdir $(HELPERS)),$(call staged,$(HELPER_DIR)/$(name)))
	rm -f $(foreach file,$(wildcard include/cleave/*.h),$(call staged,$(INCLUDEDIR)/$(file:include/%=%)))
	into=$(call staged,$(LIBDIR)); for name in cleave cleave-sdl; do \
		rm -f "$$into/pkgconfig/$$name.pc"; \
		for end in a so so.$(ABI) so.$(VERSION); do rm -f "$$into/lib$$name.$$end"; done; \
	done
	rm -f $(foreach name,$(CMAKE_FILES),$(call staged,$(CMAKE_DIR)/$(name)))
	rm -f $(call staged,$(DATADIR)/man/man1/cleave.1) $(call staged,$(DATADIR)/cleave/scene.schema.json) \
		$(call staged,$(DATADIR)/bash-completion/completions/cleave)
	rm -f $(call staged,$(MIME_DIR)/packages/cleave.xml) $(call staged,$(DATADIR)/thumbnailers/cleave.thumbnailer)
	@$(REFRESH_MIME)
	! rmdir $(call staged,$(MIME_DIR)/packages) 2>/dev/null || \
		rm -f $(foreach name,$(MIME_DATABASE),$(call staged,$(MIME_DIR)/$(name)))
	for file in $(SHARED_FILES); do rm -f $(call staged,$(DATADIR)/cleave/)$$file; done
	for file in $(DOC_FILES); do rm -f $(call staged,$(DATADIR)/doc/cleave/)$$file; done
	for folder in $(call staged,$(DATADIR)/cleave) $(call staged,$(DATADIR)/doc/cleave) \
		$(call staged,$(INCLUDEDIR)/cleave) $(call staged,$(HELPER_DIR)) $(call staged,$(CMAKE_DIR)); do \
		[ ! -d "$$folder" ] || find "$$folder" -depth -type d -empty -delete; \
	done
	@$(REFRESH_LINKER)

RELEASE := cleave-$(VERSION)
RELEASE_FILES := $(wildcard Makefile README.md CHANGELOG.md LICENSE .ci .clang-format .clang-tidy .gitignore \
	MANIFEST.in pyproject.toml setup.py bench docs examples fuzz include maps mk packaging python src tests)

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/$(RELEASE).tar.gz --exclude=__pycache__ --sort=name --owner=0 --group=0 \
		--numeric-owner --mode=a+rX,go-w --transform='s,^,$(RELEASE)/,S' $(RELEASE_FILES)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/cleave PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	$(LINK) -shared -Wl,--no-as-needed $(LOADED_LIBRARIES:%=-l%) -o $(BUILD)/deb/loaded.so
	sh packaging/deb.sh $(BUILD) $(VERSION) $(ABI)
