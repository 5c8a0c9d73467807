# The viewer, and the tests that need SDL2.
ifdef HAVE_SDL
all: $(BUILD)/cleave-view
endif

VIEWER_PARTS := $(call objects_of,$(filter-out %/main.c,$(call sources_in,src/viewer)) \
	$(call sources_in,src/cli/common))

$(BUILD)/obj/src/viewer/%.o $(BUILD)/obj/tests/viewer/%.o $(BUILD)/obj/tests/sdl/%.o: \
	OWN_FLAGS += $(SDL_FLAGS)

VIEWER_INPUTS := $(BUILD)/obj/src/viewer/main.o $(VIEWER_PARTS) $(BUILD)/libcleave-sdl.a \
	$(BUILD)/libcleave.a
$(BUILD)/cleave-view: $(VIEWER_INPUTS)
	$(LINK) $^ $(SDL_LIBS) $(LIBRARY_LIBS) -o $@

$(BUILD)/tests/sdl $(BUILD)/tests/viewer: $(call objects_of,$(SDL_SOURCES))
$(BUILD)/tests/sdl $(BUILD)/tests/viewer: private OWN_LIBS += $(SDL_LIBS)
$(BUILD)/tests/viewer: $(VIEWER_PARTS)
test-viewer: $(BUILD)/cleave $(BUILD)/cleave-view
test-viewer: export LSAN_OPTIONS := suppressions="$(CURDIR)/tests/viewer/leaks.txt":print_suppressions=0
# SDL should not talk to the desktop of whoever runs the tests.
test-viewer: export DBUS_SESSION_BUS_ADDRESS := disabled:
test-viewer: export DBUS_SYSTEM_BUS_ADDRESS := disabled:
