// The bitmaps of a display list, as the writers of figures store them.
#ifndef CLV_EXPORT_FIGURE_IMAGE_H
#define CLV_EXPORT_FIGURE_IMAGE_H

#include "export/buffer.h"

#include <cleave/display_list.h>

// It shares the list's colours, which must not be changed through it.
clv_image clv_image_of_bitmap(const clv_display_list *list, uint32_t bitmap);

// Replaces a lossless encoding of an image's red, green and blue by a JPEG file, if that is less
// than half its size. Returns whether it did.
bool clv_prefer_jpeg(const clv_image *image, clv_buffer *encoded);

#endif
