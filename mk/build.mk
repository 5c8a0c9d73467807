# The compiler's flags, the libraries and the `cleave` program. The other files here build on it.
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

VERSION := $(shell sed -n 's/^.define CLV_VERSION "\(.*\)"/\1/p' include/cleave/base.h)
# The number in the sonames. It rises only if a released program would stop working.
ABI := 1

# Pixels are the same everywhere only if each operation rounds as written. These come after CFLAGS,
# so that they win. The last is for gcc 12, which drops the rounding of paired casts to float.
EXACT_FLAGS := -fno-fast-math -ffp-contract=off -fno-math-errno -fno-tree-slp-vectorize
WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
SOURCE_FLAGS := -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(WARNINGS)
COMPILE = $(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) $(EXACT_FLAGS) -pthread -fPIC \
	-fvisibility=hidden -MMD -MP
# With these, the compiler would link in code that makes the whole process flush tiny floats to 0.
FLUSH_TO_ZERO := -Ofast -ffast-math -funsafe-math-optimizations
LINK = $(CC) $(filter-out $(FLUSH_TO_ZERO),$(CFLAGS) $(LDFLAGS)) -pthread

has_package = $(shell $(PKG_CONFIG) --exists $1 2>/dev/null && echo yes)
package_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $1 2>/dev/null))
package_libs = $(shell $(PKG_CONFIG) --libs $1 2>/dev/null)
sources_in = $(sort $(foreach folder,$1,$(wildcard $(folder)/*.c $(folder)/*/*.c)))
objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$1)
shell_quote = '$(subst ','\'',$1)'

# The core needs only libc and pthreads.
CORE_SOURCES := $(call sources_in,$(addprefix src/,base geometry scene section bsp bake compiled raster frame traverse vector render))
OUTER_SOURCES := $(call sources_in,src/import src/export src/compare)
LIBRARY_SOURCES := $(CORE_SOURCES) $(OUTER_SOURCES)
LIBRARY_PACKAGES := libpng libjpeg jansson zlib
# Not linked, but loaded when a file needs them: see src/base/library.h. The pkg-config names, for
# the headers, and the names that -l would take, each of which defines CLV_SONAME_name.
LOADED_PACKAGES := libdeflate libzip expat liblz4 liblzma libwebp libwebpmux libutf8proc
LOADED_LIBRARIES := deflate zip expat lz4 lzma webp webpmux gif utf8proc meshoptimizer
soname_of = $(shell objdump -p "$$($(CC) -print-file-name=lib$1.so)" 2>/dev/null | sed -n 's/ *SONAME *//p')
LIBRARY_FLAGS := $(call package_flags,assimp $(LIBRARY_PACKAGES) $(LOADED_PACKAGES)) \
	$(foreach name,$(LOADED_LIBRARIES),-DCLV_SONAME_$(name)='"$(or $(call soname_of,$(name)),lib$(name).so)"')
LIBRARY_LIBS := $(call package_libs,$(LIBRARY_PACKAGES)) -lm

# Empty without SDL2, and then its adaptor and the viewer are left out.
HAVE_SDL := $(call has_package,sdl2)
SDL_SOURCES := $(call sources_in,src/sdl)
SDL_FLAGS := $(call package_flags,sdl2)
SDL_LIBS := $(call package_libs,sdl2)

LIBRARIES := cleave $(if $(and $(HAVE_SDL),$(SDL_SOURCES)),cleave-sdl)

.PHONY: all run deps clean FORCE
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(BUILD)/cleave $(LIBRARIES:%=$(BUILD)/lib%.a) $(LIBRARIES:%=$(BUILD)/lib%.so)

run: all
	$(BUILD)/cleave render maps/machine.json -o $(BUILD)/machine.png
	@echo $(call shell_quote,$(abspath $(BUILD))/machine.png)

deps:
	@sh mk/deps.sh

clean:
	rm -rf $(BUILD)

# As a prerequisite, need/PACKAGE stops the build with advice in place of a compiler's error.
need/%: FORCE
	@$(PKG_CONFIG) --exists $* || { echo "The library '$*' is missing: run 'make deps'." >&2; exit 1; }
$(call objects_of,$(OUTER_SOURCES)): | $(addprefix need/,assimp $(LIBRARY_PACKAGES) $(LOADED_PACKAGES))

# This file changes when the compiler or a flag does, and then everything is built again.
TOOLCHAIN := $(call shell_quote,$(COMPILE) $(LDFLAGS))
$(BUILD)/toolchain: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' $(TOOLCHAIN) | cmp -s - $@ || printf '%s\n' $(TOOLCHAIN) >$@

$(BUILD)/obj/%.o: %.c $(BUILD)/toolchain
	@mkdir -p $(@D)
	$(COMPILE) $(LIBRARY_FLAGS) $(OWN_FLAGS) -c $< -o $@

$(BUILD)/obj/src/sdl/%.o: OWN_FLAGS += $(SDL_FLAGS)

$(BUILD)/libcleave-core.a: $(call objects_of,$(CORE_SOURCES))
$(BUILD)/libcleave.a $(BUILD)/libcleave.so.$(VERSION): $(call objects_of,$(LIBRARY_SOURCES))
$(BUILD)/libcleave-sdl.a $(BUILD)/libcleave-sdl.so.$(VERSION): $(call objects_of,$(SDL_SOURCES))
$(BUILD)/libcleave-sdl.so.$(VERSION): $(BUILD)/libcleave.so
$(BUILD)/libcleave.so.$(VERSION): private SHARED_LIBS = $(LIBRARY_LIBS)
$(BUILD)/libcleave-sdl.so.$(VERSION): private SHARED_LIBS = $(SDL_LIBS)

$(BUILD)/%.a:
	@rm -f $@
	@$(AR) rcs $@ $^

shared_flags = -shared -Wl,-soname,$1.so.$(ABI),--version-script=mk/exports.map
$(BUILD)/%.so.$(VERSION):
	$(LINK) $(call shared_flags,$*) $^ $(SHARED_LIBS) -o $@

$(BUILD)/%.so: $(BUILD)/%.so.$(VERSION)
	@ln -sf $(<F) $@.$(ABI)
	@ln -sf $(<F) $@

CLI_OBJECTS := $(call objects_of,$(call sources_in,src/cli))
$(BUILD)/cleave: $(CLI_OBJECTS) $(BUILD)/libcleave.a
	$(LINK) $^ $(LIBRARY_LIBS) -o $@
