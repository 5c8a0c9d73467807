// Decoding pictures from memory, with their stored values and no colour management.
#ifndef CLV_IMPORT_IMAGE_DECODE_H
#define CLV_IMPORT_IMAGE_DECODE_H

#include "base/error.h"

typedef enum clv_decode_goal { CLV_DECODE_SIZE, CLV_DECODE_PIXELS } clv_decode_goal;

// Gives the size alone, from the header, or else tightly packed RGBA, which the caller frees with
// clv_image_free(), after a failure too. `image` starts zeroed. Any number of threads may decode at
// once.
typedef bool clv_decoder(clv_context *context, const uint8_t *bytes, size_t size,
                         clv_decode_goal goal, clv_image *image, clv_error *error);

clv_decoder clv_decode_png, clv_decode_jpeg, clv_decode_tga_or_bmp;

// Tells the format by the bytes, since names often lie.
clv_decoder clv_decode_image;

// Checks a size that a header claims, and gives it to `image`. If the goal is pixels, it allocates
// them without touching them.
bool clv_decode_start(clv_context *context, int64_t width, int64_t height, clv_decode_goal goal,
                      clv_image *image, clv_error *error);

#endif
