# What the fuzz targets for levels and their files start from.
map_SEEDS := $(wildcard fuzz/seeds/*.map)
bsp_SEEDS := $(wildcard fuzz/seeds/*.bsp)
pak_SEEDS := $(wildcard fuzz/seeds/*.pak)
shader_SEEDS := $(wildcard fuzz/seeds/scripts/*.shader)
wad_SEEDS := $(wildcard fuzz/seeds/*.wad)
test-levels: $(BUILD)/cleave
