// The WAD reader, and each way of turning a texture's indices into pixels.
#include "fuzz.h"

#include "import/map/wad.h"

static void decode(clv_context *context, clv_indexed_image indexed)
{
    static const uint8_t palette[CLV_PALETTE_BYTES] = {0};
    if (!indexed.palette)
        indexed.palette = palette;
    clv_error error;
    clv_image image;
    fuzz_require(clv_image_allocate(context, indexed.width, indexed.height, &image, &error),
                 &error);
    const clv_texel_rule rule = {.has_holes = true, .has_fullbrights = true};
    clv_texels_lit(&indexed, rule, &image);
    clv_texels_fullbright(&indexed, rule, &image);
    image.width /= 2;
    clv_texels_sky(&indexed, CLV_SKY_FRONT, &image);
    clv_texels_sky(&indexed, CLV_SKY_BOTH, &image);
    clv_image_free(context, &image);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clv_wad wad;
    if (!clv_wad_open(bytes, size, &wad, NULL))
        return 0;
    clv_context *context = fuzz_context();
    for (uint32_t i = 0; i < wad.lump_count; i++) {
        clv_lump lump = clv_wad_lump(&wad, i);
        clv_indexed_image indexed;
        if (lump.kind == CLV_LUMP_TEXTURE && clv_wad_image(&lump, &indexed, NULL))
            decode(context, indexed);
    }
    clv_context_destroy(context);
    return 0;
}
