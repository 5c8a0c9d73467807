#include "export/figure_image.h"

#include "export/picture/jpeg.h"

enum {
    QUALITY = 90,
    LEAST_BYTES = 2048, // A smaller image has little to gain, so it stays exact.
};

clv_image clv_image_of_bitmap(const clv_display_list *list, uint32_t bitmap)
{
    clv_display_bitmap own = list->bitmaps[bitmap];
    return (clv_image){.pixels = (uint8_t *)(list->colors + own.first_color),
                       .width = (int)own.width,
                       .height = (int)own.height,
                       .pitch = 4 * (ptrdiff_t)own.width,
                       .channels = CLV_RGBA};
}

bool clv_prefer_jpeg(const clv_image *image, clv_buffer *encoded)
{
    if (encoded->out_of_memory || encoded->bytes.count < LEAST_BYTES)
        return false;
    clv_buffer lossy = {.context = encoded->context};
    clv_picture_def def = clv_picture_def_default();
    def.quality = QUALITY;
    // With these settings, the library can fail only for want of memory.
    encoded->out_of_memory = !clv_jpeg_encode(image, &def, false, &lossy, NULL);
    bool is_better = !encoded->out_of_memory && 2 * lossy.bytes.count < encoded->bytes.count;
    clv_buffer_free(is_better ? encoded : &lossy);
    if (is_better)
        *encoded = lossy;
    return is_better;
}
