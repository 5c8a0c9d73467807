// Decoding pictures from memory, with their stored values and no colour management.
#ifndef CLV_IMPORT_IMAGE_DECODE_H
#define CLV_IMPORT_IMAGE_DECODE_H

#include "base/error.h"

typedef enum clv_decode_goal {
    CLV_DECODE_SIZE,     // From the header alone.
    CLV_DECODE_PIXELS,   // Into a zeroed `image`. Call clv_image_free(), after a failure too.
    CLV_DECODE_IN_PLACE, // `image` is the caller's, and has the size that was found before.
} clv_decode_goal;

// Pixels are tightly packed RGBA. Any number of threads may decode at once.
typedef bool clv_decoder(clv_context *context, const uint8_t *bytes, size_t size,
                         clv_decode_goal goal, clv_image *image, clv_error *error);

clv_decoder clv_decode_png, clv_decode_jpeg, clv_decode_webp, clv_decode_tga_or_bmp;

// Tells the format by the bytes, since names often lie.
clv_decoder clv_decode_image;

// Checks a size that a header claims, and gives it to `image`. If the goal is pixels, it allocates
// them without touching them.
bool clv_decode_start(clv_context *context, int64_t width, int64_t height, clv_decode_goal goal,
                      clv_image *image, clv_error *error);

#endif
