# The helper programs in which the library runs Assimp and Draco. Whatever links the library needs
# them. The one C++ file is in a helper, so the library links with no C++ runtime.
HELPERS := $(BUILD)/cleave-assimp $(BUILD)/cleave-draco
HELPER_OBJECTS := $(call objects_of,$(call sources_in,src/helper))
ASSIMP_OBJECTS := $(call objects_of,$(call sources_in,src/assimp))
all $(BUILD)/libcleave.a $(BUILD)/libcleave.so.$(VERSION): | $(HELPERS)

# A sanitizer's shadow memory would not fit in a helper's limit, nor its calls in the sandbox.
$(HELPER_OBJECTS) $(ASSIMP_OBJECTS): OWN_FLAGS += -fno-sanitize=all
$(ASSIMP_OBJECTS): | need/assimp
$(BUILD)/cleave-assimp: $(ASSIMP_OBJECTS) $(HELPER_OBJECTS)
	$(LINK) -fno-sanitize=all $^ $(call package_libs,assimp) -o $@

CXXFLAGS ?= -O2 -g
$(BUILD)/obj/src/draco/main.o: src/draco/main.cc $(BUILD)/toolchain | need/draco
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -Iinclude -Isrc -Wall -Wextra -Wshadow $(call package_flags,draco) $(CPPFLAGS) \
		$(CXXFLAGS) $(EXACT_FLAGS) -fPIC -MMD -MP -c $< -o $@
$(BUILD)/cleave-draco: $(BUILD)/obj/src/draco/main.o $(HELPER_OBJECTS)
	$(CXX) $(filter-out $(FLUSH_TO_ZERO),$(CXXFLAGS) $(LDFLAGS)) -fno-sanitize=all $^ \
		$(call package_libs,draco) -o $@

# places.c lists where the library looks for the helper. Here that is the build folder and then,
# in case that has moved, its own. mk/install.mk links again with other lists.
PLACES_SOURCE := src/import/places.c
PLACES_OBJECT := $(call objects_of,$(PLACES_SOURCE))
c_string = "$(subst ",\",$(subst \,\\,$1))"
places_flag = -DCLV_HELPER_PLACES=$(call shell_quote,$(call c_string,$1)$(comma)$(call c_string,$2)$(if $3,$(comma)$(call c_string,$3)))
comma := ,

BUILD_PLACES := $(call places_flag,$(abspath $(BUILD)),.)
$(PLACES_OBJECT) tidy/$(PLACES_SOURCE): OWN_FLAGS += $(BUILD_PLACES)
$(PLACES_OBJECT): $(BUILD)/places
$(BUILD)/places: FORCE
	@mkdir -p $(@D)
	@printf '%s\n' $(BUILD_PLACES) | cmp -s - $@ || printf '%s\n' $(BUILD_PLACES) >$@

# The tests of VTK files compress arrays themselves.
$(BUILD)/tests/import: private OWN_LIBS += $(call package_libs,liblz4 liblzma)
