/// Finding where two pictures differ.
#ifndef CLEAVE_COMPARE_H
#define CLEAVE_COMPARE_H

#include <cleave/base.h>

typedef struct clv_difference {
    size_t struct_size;
    uint64_t pixels;         ///< How many differ by more than the tolerance.
    int max;                 ///< The largest difference in any channel, tolerated or not.
    int x, y, width, height; ///< The box round the pixels that were counted; all 0 for none.
    uint8_t padding[4];
} clv_difference;

CLV_API clv_difference clv_difference_default(void);
CLV_API clv_difference *clv_difference_init(clv_difference *difference, size_t size);
#define clv_difference_default() CLV_DEFAULT(clv_difference, sizeof(clv_difference))

/// Counts the pixels in which red, green, blue or alpha differs by more than `tolerance`, 0 to 255.
/// Pictures of unequal size are aligned at the top left, and a pixel that only one of them has
/// always counts, as a difference of 255. False means a bad argument, not a difference.
CLV_API bool clv_compare(const clv_image *expected, const clv_image *actual, int tolerance,
                         clv_difference *difference, clv_error *error);

/// Draws three panels from left to right: expected, actual, and a faded copy with the pixels that
/// count in red and the tolerated ones in yellow. If they would pass CLV_MAX_IMAGE_SIDE, it draws
/// only the last. Free the picture with clv_image_free().
CLV_API bool clv_compare_picture(clv_context *context, const clv_image *expected,
                                 const clv_image *actual, int tolerance, clv_image *picture,
                                 clv_error *error);

#endif
