# `make game` plays the example game. Its tests link with all of it but the window.
GAME_PARTS := $(call objects_of,$(filter-out %/main.c,$(wildcard examples/game/*.c)))

ifdef HAVE_SDL
.PHONY: game
game: $(BUILD)/game
	$< maps/court.map maps/walker.glb
endif

$(BUILD)/obj/examples/game/main.o: OWN_FLAGS += $(SDL_FLAGS)
$(BUILD)/game: $(BUILD)/obj/examples/game/main.o $(GAME_PARTS) $(BUILD)/libcleave-sdl.a \
		$(BUILD)/libcleave.a
	$(LINK) $^ $(SDL_LIBS) $(LIBRARY_LIBS) -o $@

$(BUILD)/obj/tests/game/%.o tidy/tests/game/%: OWN_FLAGS += -Iexamples
$(BUILD)/tests/game: $(GAME_PARTS)
test-game: $(BUILD)/game
test-game: export LSAN_OPTIONS := suppressions="$(CURDIR)/tests/viewer/leaks.txt":print_suppressions=0
test-game: export DBUS_SESSION_BUS_ADDRESS := disabled:
test-game: export DBUS_SYSTEM_BUS_ADDRESS := disabled:
