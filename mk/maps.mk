# What the fuzz targets for maps and WADs start from.
map_SEEDS := $(wildcard fuzz/seeds/*.map)
wad_SEEDS := $(wildcard fuzz/seeds/*.wad)
test-levels: $(BUILD)/cleave
