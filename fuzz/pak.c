// Quake's packs, and Quake 2's textures and palettes in them.
#include "fuzz.h"

#include "import/map/wal.h"
#include "import/pack.h"

static void decode(clv_context *context, clv_bytes file)
{
    static const uint8_t black[CLV_PALETTE_BYTES] = {0};
    const uint8_t *palette = clv_palette_in(file.bytes, file.size);
    clv_wal wal;
    if (!clv_wal_open(file.bytes, file.size, &wal, NULL))
        return;
    wal.image.palette = palette ? palette : black;
    clv_error error;
    clv_image image;
    fuzz_require(clv_image_allocate(context, wal.image.width, wal.image.height, &image, &error),
                 &error);
    clv_texels_lit(&wal.image, (clv_texel_rule){.has_holes = true}, &image);
    clv_image_free(context, &image);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    clv_pack *pack = clv_pack_of_bytes(context, (clv_bytes){(char *)bytes, size}, NULL);
    for (uint32_t i = 0; pack && i < clv_pack_count(pack); i++) {
        clv_bytes file;
        if (clv_pack_read(pack, clv_pack_name(pack, i), &file, NULL))
            decode(context, file);
        clv_free(context, file.bytes);
    }
    clv_pack_close(pack);
    clv_context_destroy(context);
    return 0;
}
