// Shading on full vectors.
//
// A patch of a small triangle covers a third of its lanes or less. So the covered pixels of a group
// of patches are packed side by side, each with its triangle's number, and a permutation brings
// each lane its own triangle's values. The arithmetic is that of patch.h, and so are the results.
#ifndef CLV_RASTER_KERNEL_PACKING_H
#define CLV_RASTER_KERNEL_PACKING_H

#include "raster/kernel/texture.h"

typedef struct packed_patches {
    // For each pixel, its surface less `first_surface` in the high 16 bits, and then a byte each
    // for its row and column in the tile.
    ints pixels[GROUP_PATCHES + 1];
    uint16_t starts[GROUP_PATCHES]; // The first pixel of each patch.
    uint32_t first_surface;
} packed_patches;

// Returns how many pixels there are.
static size_t pack_pixels(packed_patches *to, const hit_list *list, const patch_id *ids,
                          size_t count)
{
    ints in_block[BLOCK_STAMPS];
    CLV_UNROLL
    for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
        ints number = lane_numbers() + stamp * LANES;
        in_block[stamp] = (number & (BLOCK_WIDTH - 1)) | (ints)((words)number / BLOCK_WIDTH << 8);
    }
    uint32_t first_surface = to->first_surface = list->hits[ids[0] / BLOCK_STAMPS].surface;
    int32_t *pixels = (int32_t *)to->pixels;
    size_t packed = 0;
    for (size_t i = 0; i < count; i++) {
        hit own = list->hits[ids[i] / BLOCK_STAMPS];
        // A list's hits are of at most as many neighbouring batches.
        _Static_assert(MAX_HITS * CLV_BATCH_SIZE < 1 << 15, "a surface's offset needs more bits");
        uint32_t corner = (own.surface - first_surface) << 16 | own.where.band * LANES << 8 |
                          own.where.column * BLOCK_WIDTH;
        to->starts[i] = (uint16_t)packed;
        packed += store_packed(pixels + packed, in_block[ids[i] % BLOCK_STAMPS] + (int32_t)corner,
                               lanes_of_patch(list, ids[i]));
    }
    store_ints(pixels + packed, all_ints(pixels[packed - 1]));
    return packed;
}

// Gives each patch its own pixels' colours.
INLINE void unpack_colors(const packed_patches *from, const shorts *red_blue,
                          const shorts *green_alpha, const hit_list *list, const patch_id *ids,
                          size_t count, stamp_color *colors)
{
    for (size_t i = 0; i < count; i++) {
        lane_set lanes = lanes_of_patch(list, ids[i]);
        size_t first = from->starts[i];
        colors[i] =
            (stamp_color){(shorts)load_packed((const uint32_t *)red_blue + first, lanes),
                          (shorts)load_packed((const uint32_t *)green_alpha + first, lanes)};
    }
}

// Interpolating ----------------------------------------------------------------------------------

typedef struct pixel_vector {
    words surfaces; // As in a hit.
    floats x, y;    // In the viewport.
    lane_set left;  // Those that no group has taken yet.
} pixel_vector;

INLINE pixel_vector pixel_vector_of(const clv_tile *tile, const packed_patches *from, size_t index)
{
    ints pixels = from->pixels[index];
    return (pixel_vector){(words)(pixels >> 16) + from->first_surface,
                          to_floats((pixels & 255) + tile->rect.left),
                          to_floats((pixels >> 8 & 255) + tile->rect.top), ALL_LANES};
}

// Those lanes of a vector whose triangles lie in one `surfaces`.
typedef struct lane_group {
    ints lanes; // Each pixel's triangle in `surface`.
    ints mask;
    floats x, y; // From the triangle's origin.
    points total;
    floats per_total;
    const surfaces *surface;
    bool is_first; // It may write the other lanes too.
} lane_group;

INLINE floats own_floats(const lane_group *group, floats all)
{
    return permute_floats(all, group->lanes);
}

INLINE points own_points(const lane_group *group, const points *all)
{
    return (points){own_floats(group, all->x), own_floats(group, all->y),
                    own_floats(group, all->z)};
}

INLINE floats on_plane(const lane_group *group, points plane)
{
    return group->x * plane.x + plane.z + group->y * plane.y;
}

INLINE void set_floats(const lane_group *group, floats *to, floats value)
{
    *to = group->is_first ? value : pick_floats(group->mask, value, *to);
}

INLINE void set_points(const lane_group *group, points *to, points value)
{
    set_floats(group, &to->x, value.x);
    set_floats(group, &to->y, value.y);
    set_floats(group, &to->z, value.z);
}

// Most vectors have just one.
INLINE lane_group take_group(const clv_tile *tile, pixel_vector *pixels, bool is_first)
{
    words vectors = pixels->surfaces / LANES;
    uint32_t vector = vectors[is_first ? 0 : first_of(pixels->left)];
    lane_group group; // An initialiser would have gcc clear it first.
    group.surface = &tile->surfaces.items[vector];
    group.lanes = (ints)pixels->surfaces;
    group.mask = vectors == vector;
    group.is_first = is_first;
    group.x = pixels->x - own_floats(&group, group.surface->origin_x);
    group.y = pixels->y - own_floats(&group, group.surface->origin_y);
    group.total = own_points(&group, &group.surface->total);
    group.per_total = 1 / on_plane(&group, group.total);
    pixels->left &= ~lanes_of(group.mask);
    return group;
}

typedef struct pixel_uvs {
    floats uv[2];
    uv_slopes slopes;
} pixel_uvs;

INLINE void interpolate_uvs(const lane_group *group, const attribute uv[2], pixel_uvs *to)
{
    CLV_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        points plane = own_points(group, &uv[axis].plane);
        floats rise = on_plane(group, plane) * group->per_total;
        set_floats(group, &to->uv[axis], rise + own_floats(group, uv[axis].first));
        set_floats(group, &to->slopes.across[axis], plane.x - rise * group->total.x);
        set_floats(group, &to->slopes.down[axis], plane.y - rise * group->total.y);
    }
    set_floats(group, &to->slopes.per_total, group->per_total);
}

INLINE lookup lookup_from(const sampler *map, const pixel_uvs *at)
{
    lookup found;
    CLV_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        floats coordinate = nudged(map, at->uv[axis]);
        if (map->flow)
            coordinate += flow_along(map->flow, axis, at->uv[!axis]);
        found.uv[axis] = place_along(map, axis, coordinate);
    }
    found.detail = level_of_detail(map, &at->slopes);
    return found;
}

#endif
