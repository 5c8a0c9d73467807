// Comparing two pictures pixel by pixel, and drawing the result.
#include <cleave/compare.h>

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "base/sized.h"
#include "compare/pixels.h"

enum {
    UNMATCHED = 256, // The distance at a pixel that only one picture has: past any tolerance.
    GUTTER = 4,      // Pixels between panels.
};

static bool has_pixel(const clv_image *image, int x, int y)
{
    return x < image->width && y < image->height;
}

static int distance_at(const clv_image *a, const clv_image *b, int x, int y)
{
    if (!has_pixel(a, x, y) || !has_pixel(b, x, y))
        return has_pixel(a, x, y) || has_pixel(b, x, y) ? UNMATCHED : 0;
    return clv_rgba_distance(clv_image_rgba(a, x, y), clv_image_rgba(b, x, y));
}

static bool check_arguments(const clv_image *expected, const clv_image *actual, int tolerance,
                            clv_error *error)
{
    if (tolerance < 0 || tolerance > 255)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "the tolerance must be from 0 to 255, not %d",
                        tolerance);
    return clv_image_check(expected, error) && clv_image_check(actual, error);
}

bool clv_compare(const clv_image *expected, const clv_image *actual, int tolerance,
                 clv_difference *difference, clv_error *error)
{
    if (!clv_sized_check(clv_difference, difference, error) ||
        !check_arguments(expected, actual, tolerance, error))
        return false;
    int width = CLV_MAX(expected->width, actual->width);
    int height = CLV_MAX(expected->height, actual->height);
    int left = width, right = 0;
    clv_difference found = clv_difference_default();
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            int distance = distance_at(expected, actual, x, y);
            found.max = CLV_MAX(found.max, CLV_MIN(distance, 255));
            if (distance <= tolerance)
                continue;
            if (!found.pixels++)
                found.y = y;
            left = CLV_MIN(left, x);
            right = CLV_MAX(right, x);
            found.x = left;
            found.width = right - left + 1;
            found.height = y - found.y + 1;
        }
    }
    clv_sized_copy(difference, &found);
    return true;
}

static uint32_t marked_pixel(const clv_image *expected, const clv_image *actual, int tolerance,
                             int x, int y)
{
    int distance = distance_at(expected, actual, x, y);
    if (distance)
        return clv_pack_rgba(255, distance > tolerance ? 0 : 208, 0, 255);
    return has_pixel(expected, x, y) ? clv_rgba_faded(clv_image_rgba(expected, x, y)) : 0;
}

static void copy_panel(const clv_image *picture, int left, const clv_image *panel)
{
    for (int y = 0; y < panel->height; y++)
        for (int x = 0; x < panel->width; x++)
            clv_put_rgba(picture, left + x, y, clv_image_rgba(panel, x, y));
}

bool clv_compare_picture(clv_context *context, const clv_image *expected, const clv_image *actual,
                         int tolerance, clv_image *picture, clv_error *error)
{
    *picture = (clv_image){0};
    if (!check_arguments(expected, actual, tolerance, error))
        return false;
    int width = CLV_MAX(expected->width, actual->width);
    int height = CLV_MAX(expected->height, actual->height);
    int step = 3 * width + 2 * GUTTER <= CLV_MAX_IMAGE_SIDE ? width + GUTTER : 0;
    if (!clv_image_allocate(context, 2 * step + width, height, picture, error))
        return false;
    if (step) {
        copy_panel(picture, 0, expected);
        copy_panel(picture, step, actual);
    }
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            clv_put_rgba(picture, 2 * step + x, y, marked_pixel(expected, actual, tolerance, x, y));
    return true;
}
