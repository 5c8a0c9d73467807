# Builds the examples against an installed cleave. If it is not in a system folder, set
# PKG_CONFIG_PATH to PREFIX/lib/pkgconfig, and LD_LIBRARY_PATH to PREFIX/lib to run them.
CFLAGS ?= -O2 -Wall -Wextra
PROGRAMS = picture indices window golden game/game

all: $(PROGRAMS)

picture indices: PACKAGES = cleave
window: PACKAGES = cleave-sdl
golden: PACKAGES = cleave check

%: %.c
	$(CC) $(CFLAGS) $< $$(pkg-config --cflags --libs $(PACKAGES)) -o $@

game/game: $(wildcard game/*.[ch])
	$(CC) $(CFLAGS) game/*.c $$(pkg-config --cflags --libs cleave-sdl) -lm -o $@

clean:
	rm -f $(PROGRAMS)

.PHONY: all clean
