// From the geometry's coordinates to the screen, LANES triangles at a time.
#ifndef CLV_RASTER_KERNEL_PROJECT_H
#define CLV_RASTER_KERNEL_PROJECT_H

#include "raster/kernel/tile.h"

enum { HALF_PIXEL = CLV_SUBPIXELS / 2 };

INLINE boxes all_boxes(clv_rect rect)
{
    return (boxes){all_ints(rect.left), all_ints(rect.top), all_ints(rect.right),
                   all_ints(rect.bottom)};
}

INLINE clv_rect box_in_lane(const boxes *all, int lane)
{
    return (clv_rect){all->left[lane], all->top[lane], all->right[lane], all->bottom[lane]};
}

INLINE void set_box_in_lane(boxes *all, int lane, clv_rect box)
{
    all->left[lane] = box.left;
    all->top[lane] = box.top;
    all->right[lane] = box.right;
    all->bottom[lane] = box.bottom;
}

INLINE boxes overlap(boxes a, boxes b)
{
    return (boxes){max_ints(a.left, b.left), max_ints(a.top, b.top), min_ints(a.right, b.right),
                   min_ints(a.bottom, b.bottom)};
}

INLINE points to_clip_space(const clv_source *source, points position)
{
    points near_eye = minus(position, all_points(source->anchor));
    return (points){dot_row(source->rows[0], near_eye) + source->rows[0][3],
                    dot_row(source->rows[1], near_eye) + source->rows[1][3],
                    dot_row(source->rows[2], near_eye) + source->rows[2][3]};
}

INLINE floats w_of(const clv_projection *projection, points clip)
{
    return projection->orthographic ? all_floats(1) : clip.z;
}

// Where all of some points are beyond the near plane, or beyond one side of `pixels` by more than
// `margin` in clip space.
INLINE ints all_outside(const clv_projection *projection, boxes pixels, const points *clip,
                        int count, floats margin)
{
    float centre_x = (float)projection->width / 2, centre_y = (float)projection->height / 2;
    floats left = to_floats(pixels.left - 1) - centre_x, top = to_floats(pixels.top - 1) - centre_y;
    floats right = to_floats(pixels.right + 1) - centre_x;
    floats bottom = to_floats(pixels.bottom + 1) - centre_y;
    ints before = ~(ints){0};
    boxes beyond = {before, before, before, before};
    for (const points *point = clip; point < clip + count; point++) {
        floats w = w_of(projection, *point);
        beyond.left &= point->x + margin < w * left;
        beyond.right &= point->x - margin > w * right;
        beyond.top &= point->y + margin < w * top;
        beyond.bottom &= point->y - margin > w * bottom;
        before &= point->z < projection->near_depth;
    }
    return beyond.left | beyond.right | beyond.top | beyond.bottom | before;
}

// Returns where the corner needs no clipping.
INLINE ints project_corner(const clv_source *source, shapes *shape, int corner)
{
    const clv_projection *projection = source->projection;
    points clip = to_clip_space(source, shape->position[corner]);
    floats inverse_w = 1 / w_of(projection, clip);
    floats x = clip.x * inverse_w, y = clip.y * inverse_w;
    ints inside = (clip.z >= projection->near_depth) & (clip.z <= projection->far_depth) &
                  (magnitude(x) <= (float)CLV_GUARD_BAND) & (magnitude(y) <= (float)CLV_GUARD_BAND);
    shape->clip[corner] = clip;
    shape->inverse_w[corner] = inverse_w;
    shape->screen.x[corner] =
        (round_to_ints(x * (float)CLV_SUBPIXELS) & inside) + projection->width * HALF_PIXEL;
    shape->screen.y[corner] =
        (round_to_ints(y * (float)CLV_SUBPIXELS) & inside) + projection->height * HALF_PIXEL;
    return inside;
}

// Twice the area, which doubles hold exactly.
INLINE doubles area_of(const snapped *screen, int half)
{
    const ints *x = screen->x, *y = screen->y;
    return widen_half(x[1] - x[0], half) * widen_half(y[2] - y[0], half) -
           widen_half(x[2] - x[0], half) * widen_half(y[1] - y[0], half);
}

// Sets `clockwise`, and returns where there is any area.
INLINE ints find_winding(snapped *screen)
{
    doubles areas[HALVES];
    CLV_UNROLL
    for (int half = 0; half < HALVES; half++)
        areas[half] = area_of(screen, half);
    ints winding = upper_words(areas);
    screen->clockwise = winding > 0;
    return (winding & INT32_MAX) != 0;
}

// In subpixels, within a scissor of pixels.
static clv_rect box_of_clipped(const clv_clipped *polygon, clv_rect scissor)
{
    clv_rect box = {INT32_MAX, INT32_MAX, INT32_MIN, INT32_MIN};
    for (const clv_snapped *at = polygon->corners; at < polygon->corners + polygon->count; at++)
        box = clv_rect_union(box, (clv_rect){at->x, at->y, at->x, at->y});
    return clv_rect_overlap(
        box, (clv_rect){scissor.left * CLV_SUBPIXELS, scissor.top * CLV_SUBPIXELS,
                        scissor.right * CLV_SUBPIXELS, scissor.bottom * CLV_SUBPIXELS});
}

// Clips the given lanes, sets their boxes, and returns those that have something left.
static lane_set clip_lanes(clv_tile *tile, size_t vector, lane_set lanes, const ints inside[3],
                           const boxes *scissors)
{
    shapes *shape = &tile->shapes[vector];
    const clv_projection *projection = tile->batch->source->projection;
    floats farthest = max_floats(magnitude(shape->clip[0].z), magnitude(shape->clip[1].z));
    floats margin = max_floats(farthest, magnitude(shape->clip[2].z)) / 64;
    ints unseen = all_outside(projection, *scissors, shape->clip, 3, margin);

    lane_set left = 0;
    for (lanes &= ~lanes_of(unseen); lanes; lanes &= lanes - 1) {
        int lane = first_of(lanes);
        clv_clip_corner corners[3];
        for (int i = 0; i < 3; i++) {
            // In floats, the edge of a vast triangle would miss the part of it that shows.
            clv_vec3 position = point_in_lane(&shape->position[i], lane);
            corners[i] = (clv_clip_corner){clv_map_point(&tile->batch->source->to_clip, position),
                                           inside[i][lane] != 0,
                                           {shape->screen.x[i][lane], shape->screen.y[i][lane]}};
        }
        clv_clipped *polygon = &tile->clipped[vector * LANES + lane];
        int64_t area = clv_clip_triangle(projection, corners, polygon);
        if (area)
            set_box_in_lane(&shape->box, lane,
                            box_of_clipped(polygon, box_in_lane(scissors, lane)));
        shape->screen.clockwise[lane] = -(area > 0);
        left |= (lane_set)(area != 0) << lane;
    }
    return left;
}

#endif
