// Setting up what is interpolated across triangles.
#ifndef CLV_RASTER_KERNEL_SURFACE_H
#define CLV_RASTER_KERNEL_SURFACE_H

#include "raster/kernel/color.h"
#include "raster/kernel/depth_plane.h"

// The range is that of the corners, widened by `overshoot` times itself each way.
INLINE attribute attribute_of(const surfaces *surface, const floats corners[3], float overshoot)
{
    points along = times(surface->weight[0], corners[1] - corners[0]);
    points across = times(surface->weight[1], corners[2] - corners[0]);
    floats low = min_floats(min_floats(corners[0], corners[1]), corners[2]);
    floats high = max_floats(max_floats(corners[0], corners[1]), corners[2]);
    floats spare = (high - low) * overshoot;
    return (attribute){plus(along, across), corners[0], low - spare, high + spare};
}

// For what cannot leave 0 to `most`.
INLINE attribute bounded_attribute(const surfaces *surface, const floats corners[3], float most)
{
    attribute value = attribute_of(surface, corners, 1);
    value.low = clamp_floats(value.low, 0, most);
    value.high = clamp_floats(value.high, 0, most);
    return value;
}

// A pixel near the triangle keeps the numbers small. It must not depend on the tile.
INLINE void choose_origins(const clv_tile *tile, size_t vector, surfaces *surface)
{
    const shapes *shape = &tile->shapes[vector];
    const clv_projection *projection = tile->rules->projection;
    ints x = shape->screen.x[0], y = shape->screen.y[0];
    for (lane_set lanes = shape->clipped; lanes; lanes &= lanes - 1) {
        int lane = first_of(lanes);
        x[lane] = tile->clipped[vector * LANES + lane].corners[0].x;
        y[lane] = tile->clipped[vector * LANES + lane].corners[0].y;
    }
    surface->origin_x =
        clamp_floats(to_floats(x >> CLV_SUBPIXEL_BITS), 0, (float)projection->width);
    surface->origin_y =
        clamp_floats(to_floats(y >> CLV_SUBPIXEL_BITS), 0, (float)projection->height);
}

// A corner as (x w, y w, w), with x and y measured from the centre of the origin's pixel.
INLINE points from_origin(const clv_projection *projection, const surfaces *surface, points clip)
{
    floats w = w_of(projection, clip);
    return (points){clip.x - w * (surface->origin_x - (float)(projection->width - 1) / 2),
                    clip.y - w * (surface->origin_y - (float)(projection->height - 1) / 2), w};
}

// A clipped triangle can be vast beside the part of it that shows, which leaves floats few digits.
static void refine_weights(const clv_source *source, const shapes *shape, int lane,
                           surfaces *surface)
{
    const clv_projection *projection = source->projection;
    clv_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = point_in_lane(&shape->position[i], lane);
    clv_weights found =
        clv_weights_of(source, corners, surface->origin_x[lane] - (projection->width - 1) / 2.0,
                       surface->origin_y[lane] - (projection->height - 1) / 2.0);
    set_lane(&surface->weight[0], lane, found.of_corner[0]);
    set_lane(&surface->weight[1], lane, found.of_corner[1]);
    set_lane(&surface->total, lane, found.total);
    surface->volume[lane] = (float)found.volume;
}

// This solves for where a pixel's ray meets the triangle. It never divides by a corner's w, so it
// holds for a triangle that reaches behind the eye too.
INLINE void set_up_weights(const clv_tile *tile, size_t vector, surfaces *surface)
{
    const clv_projection *projection = tile->rules->projection;
    const points *clip = tile->shapes[vector].clip;
    choose_origins(tile, vector, surface);
    points first = from_origin(projection, surface, clip[0]);
    points to_second = minus(from_origin(projection, surface, clip[1]), first);
    points to_third = minus(from_origin(projection, surface, clip[2]), first);
    surface->weight[0] = cross(to_third, first);
    surface->weight[1] = cross(first, to_second);
    surface->total = cross(to_second, to_third);
    surface->volume = dot(first, surface->total);
    for (lane_set lanes = tile->shapes[vector].clipped; lanes; lanes &= lanes - 1)
        refine_weights(tile->batch->source, &tile->shapes[vector], first_of(lanes), surface);
}

// In view space, and not yet of unit length.
INLINE points corner_normals(const clv_source *source, const shapes *shape, int corner)
{
    points stored = load_points(source->geometry->normals, shape->vertex[corner]);
    return (points){dot_row(source->normal_rows[0], stored),
                    dot_row(source->normal_rows[1], stored),
                    dot_row(source->normal_rows[2], stored)};
}

INLINE void set_up_headlight(const clv_source *source, const shapes *shape, surfaces *surface)
{
    floats light[3];
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++) {
        points normal = corner_normals(source, shape, corner);
        floats facing =
            square_root(normal.z * normal.z / max_floats(dot(normal, normal), all_floats(1e-36F)));
        light[corner] = facing * (0.75F * UINT16_MAX) + 0.25F * UINT16_MAX;
    }
    attribute own = bounded_attribute(surface, light, UINT16_MAX);
    own.plane = plus(own.plane, times(surface->total, own.first));
    surface->headlight = own;
}

INLINE points negate_points_where(ints mask, points a)
{
    return (points){negate_where(mask, a.x), negate_where(mask, a.y), negate_where(mask, a.z)};
}

static void set_up_normals(const clv_source *source, const shapes *shape, surfaces *surface)
{
    CLV_UNROLL
    for (int corner = 0; corner < 3; corner++)
        surface->normals[corner] =
            negate_points_where(shape->back, corner_normals(source, shape, corner));
    surface->back = shape->back;
}

static void set_up_colors(const words corners[3], lane_set linear, surfaces *surface)
{
    for (int channel = 0; channel < 4; channel++) {
        floats values[3];
        for (int corner = 0; corner < 3; corner++)
            values[corner] = to_floats((ints)(corners[corner] >> 8 * channel & 255)) / 255;
        for (int corner = 0; linear && channel != ALPHA && corner < 3; corner++)
            values[corner] =
                pick_floats(mask_of(linear), srgb_decode(values[corner]), values[corner]);
        surface->color[channel] = bounded_attribute(surface, values, 1);
    }
}

static void set_up_vertex_colors(const clv_tile *tile, size_t vector, surfaces *surface)
{
    const shapes *shape = &tile->shapes[vector];
    const uint32_t *colors = tile->batch->source->geometry->colors;
    lane_set linear = 0;
    for (lane_set lanes = shape->live; lanes; lanes &= lanes - 1) {
        int lane = first_of(lanes);
        const clv_shader *shader = &tile->rules->shaders[tile->shaders[vector * LANES + lane]];
        linear |= (lane_set)shader->shading.linear_colors << lane;
    }
    words corners[3];
    for (int corner = 0; corner < 3; corner++)
        corners[corner] = colors ? gather(colors, load_ints(shape->vertex[corner])) : ~(words){0};
    set_up_colors(corners, linear, surface);
}

// By axis, and then by corner.
INLINE void load_uvs(const clv_uv *uvs, const shapes *shape, floats values[2][3])
{
    for (int corner = 0; corner < 3; corner++) {
        VECTOR_ALIGNED uint32_t indices[LANES];
        words pair[2] = {{0}, {0}};
        store_ints(indices, (ints)((words)load_ints(shape->vertex[corner]) * 2));
        if (uvs)
            load_pairs((const uint32_t *)uvs, indices, pair);
        values[0][corner] = (floats)pair[0];
        values[1][corner] = (floats)pair[1];
    }
}

static void set_up_uvs(const clv_uv *uvs, const shapes *shape, surfaces *surface, int set)
{
    floats values[2][3];
    load_uvs(uvs, shape, values);
    for (int axis = 0; axis < 2; axis++)
        surface->uv[set][axis] = attribute_of(surface, values[axis], 0);
}

// The way that u runs across each triangle. The bitangent is the way that v falls.
static void derive_tangents(const clv_uv *uvs, const shapes *shape, ints missing,
                            corner_tangents *found)
{
    floats uv[2][3];
    load_uvs(uvs, shape, uv);
    floats v_to_second = uv[1][1] - uv[1][0], v_to_third = uv[1][2] - uv[1][0];
    ints reversed = (uv[0][1] - uv[0][0]) * v_to_third < (uv[0][2] - uv[0][0]) * v_to_second;
    points along = negate_points_where(
        reversed, minus(times(minus(shape->position[1], shape->position[0]), v_to_third),
                        times(minus(shape->position[2], shape->position[0]), v_to_second)));
    along = times(along, 1 / max_floats(largest_part(along), all_floats(1e-37F)));
    for (points *own = found->corners; own < found->corners + 3; own++)
        *own =
            (points){pick_floats(missing, along.x, own->x), pick_floats(missing, along.y, own->y),
                     pick_floats(missing, along.z, own->z)};
    found->handedness =
        pick_floats(missing, negate_where(~reversed, all_floats(1)), found->handedness);
}

static void set_up_tangents(const clv_source *source, const shapes *shape, surfaces *surface,
                            int set)
{
    const clv_geometry *geometry = source->geometry;
    corner_tangents found = {0};
    for (int corner = 0; geometry->tangents && corner < 3; corner++) {
        words columns[4];
        load_columns(geometry->tangents, sizeof(clv_tangent), shape->vertex[corner], columns);
        found.corners[corner] =
            (points){(floats)columns[0], (floats)columns[1], (floats)columns[2]};
        found.handedness += (floats)columns[3];
    }
    ints missing = dot(found.corners[0], found.corners[0]) == 0;
    if (lanes_of(missing))
        derive_tangents(geometry->uvs[set], shape, missing, &found);
    corner_tangents *own = &surface->tangents[set];
    for (int corner = 0; corner < 3; corner++) {
        points stored = negate_points_where(shape->back, found.corners[corner]);
        own->corners[corner] = (points){dot_row(source->tangent_rows[0], stored),
                                        dot_row(source->tangent_rows[1], stored),
                                        dot_row(source->tangent_rows[2], stored)};
    }
    ints flipped = source->mirrored ? ~shape->back : shape->back;
    own->handedness = negate_where((found.handedness < 0) ^ flipped, all_floats(1));
}

static void set_up_surfaces(clv_tile *tile, size_t vector, uint32_t needs)
{
    const clv_source *source = tile->batch->source;
    shapes *shape = &tile->shapes[vector];
    surfaces *surface = &tile->surfaces.items[tile->first_surface / LANES + vector];
    needs &= ~shape->ready;
    shape->ready |= needs;
    if (needs & CLV_NEEDS_WEIGHTS)
        set_up_weights(tile, vector, surface);
    if (needs & CLV_NEEDS_DEPTH)
        set_up_depth(source, shape, surface);
    if (needs & CLV_NEEDS_RANK)
        set_up_ranks(tile->batch, shape, (uint32_t)vector * LANES, &surface->depth);
    if (needs & CLV_NEEDS_HEADLIGHT)
        set_up_headlight(source, shape, surface);
    if (needs & CLV_NEEDS_NORMALS)
        set_up_normals(source, shape, surface);
    if (needs & CLV_NEEDS_COLORS)
        set_up_vertex_colors(tile, vector, surface);
    if (needs & CLV_NEEDS_TINTS) {
        words tints = (words)load_ints(&tile->batch->tints[vector * LANES]);
        set_up_colors((words[]){tints, tints, tints}, 0, surface);
    }
    if (needs & CLV_NEEDS_UVS)
        set_up_uvs(source->geometry->uvs[0], shape, surface, 0);
    if (needs & CLV_NEEDS_SECOND_UVS)
        set_up_uvs(source->geometry->uvs[1], shape, surface, 1);
    if (needs & CLV_NEEDS_TANGENTS)
        set_up_tangents(source, shape, surface, 0);
    if (needs & CLV_NEEDS_SECOND_TANGENTS)
        set_up_tangents(source, shape, surface, 1);
}

// Sets up what the hits, which are of the batch in hand, need and do not have yet.
static void prepare(clv_tile *tile, const hit_list *list, uint32_t needs)
{
    // With many hits, finding the few vectors that have none costs more than it saves.
    uint64_t vectors = tile->live_vectors;
    if (list->count < 6 * (uint32_t)__builtin_popcountll(vectors)) {
        vectors = 0;
        for (uint32_t i = 0; i < list->count; i++)
            vectors |= (uint64_t)1 << (list->hits[i].surface - tile->first_surface) / LANES;
    }
    for (; vectors; vectors &= vectors - 1)
        if (needs & ~tile->shapes[first_of(vectors)].ready)
            set_up_surfaces(tile, (size_t)first_of(vectors), needs);
}

#endif
