# cleave-assimp, the helper program in which the library runs Assimp. Whatever links the library
# needs it.
HELPER := $(BUILD)/cleave-assimp
HELPER_OBJECTS := $(call objects_of,$(call sources_in,src/assimp))
all $(BUILD)/libcleave.a $(BUILD)/libcleave.so.$(VERSION): | $(HELPER)

# A sanitizer's shadow memory would not fit in the helper's limit, nor its calls in the sandbox.
$(HELPER_OBJECTS): OWN_FLAGS += -fno-sanitize=all
$(HELPER_OBJECTS): | need/assimp
$(HELPER): $(HELPER_OBJECTS)
	$(LINK) -fno-sanitize=all $^ $(call package_libs,assimp) -o $@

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
