// Shading a physically based material.
//
// That is costly, so it runs on the packed pixels of packing.h.
#ifndef CLV_RASTER_KERNEL_SHADE_LIT_H
#define CLV_RASTER_KERNEL_SHADE_LIT_H

#include "raster/kernel/brdf.h"
#include "raster/kernel/shade_simple.h"

// So many vectors go through the stages together, within the first-level cache.
enum { ROUND_VECTORS = 12 };

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a thread has one, grouped by stage.
typedef struct lit_job {
    const clv_tile *tile;
    const clv_shader *shader;
    bool is_even; // See shade_even_points().
    packed_patches packed;
    // By colour slot, for those that read the capture.
    shorts captured[CLV_COLOR_SLOT_COUNT][2][GROUP_PATCHES + 1];
    shorts red_blue[GROUP_PATCHES + 1], green_alpha[GROUP_PATCHES + 1]; // The results.

    size_t first, count; // The vectors of this round.
    lit_points lit[ROUND_VECTORS];
    pixel_uvs uvs[2][ROUND_VECTORS];
    packed_pixels texels;
    const clv_detail_map *last_read; // What `texels` holds, if anything.
} lit_job;

INLINE bool reads_capture(const clv_texture_map *map)
{
    return map->source == CLV_TEXELS_COLOR || map->source == CLV_TEXELS_DEPTH;
}

static void pack_capture(lit_job *job, clv_slot slot, const hit_list *list, const patch_id *ids,
                         uint32_t count)
{
    memset(job->captured[slot], 0, sizeof job->captured[slot]);
    for (uint32_t i = 0; i < count; i++) {
        patch at = patch_at(job->tile, list, ids[i]);
        stamp_color texel = read_capture(job->tile, job->shader->shading.maps[slot].source, &at);
        shorts halves[2] = {texel.red_blue, texel.green_alpha};
        for (int half = 0; half < 2; half++) // In 8.8 bits, as a filtered texel is.
            store_packed((uint32_t *)job->captured[slot][half] + job->packed.starts[i],
                         (ints)(halves[half] - (halves[half] >> 8)), lanes_of_patch(list, ids[i]));
    }
}

// Interpolating ----------------------------------------------------------------------------------

INLINE points between_corners(const lane_group *group, const points corners[3], points weights)
{
    return plus(plus(times(own_points(group, &corners[0]), weights.x),
                     times(own_points(group, &corners[1]), weights.y)),
                times(own_points(group, &corners[2]), weights.z));
}

INLINE floats interpolated(const lane_group *group, const attribute *value)
{
    floats rise = on_plane(group, own_points(group, &value->plane)) * group->per_total;
    return min_floats(
        max_floats(rise + own_floats(group, value->first), own_floats(group, value->low)),
        own_floats(group, value->high));
}

INLINE void interpolate_colors(const clv_shading *shading, const lane_group *group,
                               material_values *to)
{
    const attribute *channels = group->surface->color;
    rgb color = {interpolated(group, &channels[RED]), interpolated(group, &channels[GREEN]),
                 interpolated(group, &channels[BLUE])};
    color =
        rgb_product(shading->linear_colors ? color : decoded(color), all_rgb(shading->brdf.color));
    set_floats(group, &to->color.r, color.r);
    set_floats(group, &to->color.g, color.g);
    set_floats(group, &to->color.b, color.b);
    set_floats(group, &to->alpha, interpolated(group, &channels[ALPHA]));
}

// The z of its position holds the inverse depth, until find_rays().
INLINE void interpolate_depth(const lane_group *group, lit_points *to)
{
    const depth_planes *planes = &group->surface->depth;
    floats inverse_depth = on_plane(group, own_points(group, &planes->inverse_depth));
    set_floats(group, &to->place.position.z,
               min_floats(max_floats(inverse_depth, own_floats(group, planes->farthest)),
                          own_floats(group, planes->nearest)));
}

INLINE void interpolate_group(lit_job *job, size_t index, lane_group group)
{
    const surfaces *surface = group.surface;
    const clv_shading *shading = &job->shader->shading;
    uint32_t needs = job->shader->needs;
    lit_points *to = &job->lit[index];
    // A pixel's centre may lie outside the triangle, where a normal would stray and sparkle.
    floats second = on_plane(&group, own_points(&group, &surface->weight[0])) * group.per_total;
    floats third = on_plane(&group, own_points(&group, &surface->weight[1])) * group.per_total;
    points weights = {clamp_floats(1 - second - third, 0x1p-20F, 1), clamp_floats(second, 0, 1),
                      clamp_floats(third, 0, 1)};
    set_points(&group, &to->normal, between_corners(&group, surface->normals, weights));
    if (needs & CLV_NEEDS_UVS)
        interpolate_uvs(&group, surface->uv[0], &job->uvs[0][index]);
    if (needs & CLV_NEEDS_SECOND_UVS)
        interpolate_uvs(&group, surface->uv[1], &job->uvs[1][index]);
    if (shading->brdf.features & CLV_USES_TANGENTS) {
        const corner_tangents *tangents = &surface->tangents[shading->brdf.tangent_set];
        set_points(&group, &to->tangent, between_corners(&group, tangents->corners, weights));
        set_floats(&group, &to->handedness, own_floats(&group, tangents->handedness));
    }
    if (shading->brdf.features & CLV_HAS_VOLUME) {
        ints back = (ints)own_floats(&group, (floats)surface->back);
        to->back = group.is_first ? back : pick_ints(group.mask, back, to->back);
    }
    if (needs & CLV_NEEDS_COLORS)
        interpolate_colors(shading, &group, &to->material);
    if (needs & CLV_NEEDS_DEPTH)
        interpolate_depth(&group, to);
}

// From a pixel to its ray.
typedef struct ray_rule {
    clv_pixel_rays pixels;
    float reference;
    bool orthographic, placed;
} ray_rule;

INLINE ray_rule ray_rule_of(const clv_projection *projection, bool placed)
{
    return (ray_rule){clv_pixel_rays_of(projection), (float)projection->reference,
                      projection->orthographic, placed};
}

INLINE void find_rays(ray_rule rule, floats x, floats y, lit_points *to)
{
    floats down = (y - rule.pixels.centre[1]) * rule.pixels.per_pixel[1];
    floats left = (rule.pixels.centre[0] - x) * rule.pixels.per_pixel[0] - down * rule.pixels.slant;
    to->toward_eye =
        rule.orthographic ? all_points((clv_vec3f){0, 0, 1}) : (points){left, down, all_floats(1)};
    if (!rule.placed)
        return;
    floats inverse_depth = to->place.position.z;
    to->place.position = rule.orthographic
                             ? (points){-left, -down, inverse_depth - rule.reference}
                             : times(to->toward_eye, -rule.reference / (inverse_depth + 1));
}

static void interpolate_round(lit_job *job)
{
    const clv_tile *tile = job->tile;
    const ray_rule rays =
        ray_rule_of(tile->rules->projection, job->shader->needs & CLV_NEEDS_DEPTH);
    for (size_t i = 0; i < job->count; i++) {
        if (!job->is_even)
            start_material(&job->shader->shading.brdf, &job->lit[i].material);
        pixel_vector pixels = pixel_vector_of(tile, &job->packed, job->first + i);
        interpolate_group(job, i, take_group(tile, &pixels, true));
        while (pixels.left)
            interpolate_group(job, i, take_group(tile, &pixels, false));
        find_rays(rays, pixels.x, pixels.y, &job->lit[i]);
    }
}

// Textures ---------------------------------------------------------------------------------------

INLINE pixel_uvs transformed(const float rows[2][3], const pixel_uvs *from)
{
    const uv_slopes *slopes = &from->slopes;
    pixel_uvs to = *from;
    CLV_UNROLL
    for (int axis = 0; axis < 2; axis++) {
        const float *row = rows[axis];
        to.uv[axis] = from->uv[0] * row[0] + from->uv[1] * row[1] + row[2];
        to.slopes.across[axis] = slopes->across[0] * row[0] + slopes->across[1] * row[1];
        to.slopes.down[axis] = slopes->down[0] * row[0] + slopes->down[1] * row[1];
    }
    return to;
}

INLINE void read_round_with(lit_job *job, const clv_detail_map *detail, bool has_lookups,
                            sampler map)
{
    bool moves = !clv_same_transform(detail->transform, clv_no_transform.transform);
    for (size_t i = 0; !has_lookups && i < job->count; i++) {
        pixel_uvs at = job->uvs[map.uv_set][i];
        if (moves)
            at = transformed(detail->transform, &at);
        set_lookup(&job->texels, i, lookup_from(&map, &at));
    }
    read_packed(&map, &job->texels, job->count * LANES);
}

// Textures of one size are mostly read at the same places, and one may serve several slots.
static void read_round(lit_job *job, const clv_detail_map *detail)
{
    const clv_detail_map *last = job->last_read;
    bool has_lookups = last && have_same_lookups(&last->map, &detail->map) &&
                       clv_same_transform(last->transform, detail->transform);
    job->last_read = detail;
    if (has_lookups && last->map.texture == detail->map.texture)
        return;
    sampler map = sampler_of(&detail->map, false);
    WITH_SAMPLER(read_round_with, map, job, detail, has_lookups);
}

INLINE void apply_texels_as(lit_job *job, const clv_detail_map *map, clv_slot slot)
{
    const clv_detail_map own = *map;
    const float per_step = 1.0F / (255 << 8);
    for (size_t i = 0; i < job->count; i++) {
        words red_blue = (words)job->texels.red_blue[i],
              green_alpha = (words)job->texels.green_alpha[i];
        rgb texel = {to_floats((ints)(red_blue & UINT16_MAX)),
                     to_floats((ints)(green_alpha & UINT16_MAX)),
                     to_floats((ints)(red_blue >> 16))};
        apply_texel(&job->shader->shading.brdf, slot, &own, rgb_times(texel, all_floats(per_step)),
                    to_floats((ints)(green_alpha >> 16)) * per_step, &job->lit[i].material);
    }
}

// Each slot gets a loop of its own, which unpacks only the channels that it uses.
static void apply_texels(lit_job *job, const clv_detail_map *map)
{
#define SLOT_CASE(slot, ...)                                                                       \
    case slot:                                                                                     \
        apply_texels_as(job, map, slot);                                                           \
        break;
    switch (map->slot) {
        CLV_TEXTURE_SLOTS(SLOT_CASE)
    case CLV_SLOT_COUNT:
        break;
    }
}

static void apply_maps(lit_job *job)
{
    const clv_shading *shading = &job->shader->shading;
    clv_detail_map colors[CLV_COLOR_SLOT_COUNT];
    job->last_read = NULL;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++) {
        if (shading->maps[slot].source == CLV_TEXELS_NONE)
            continue;
        colors[slot] = clv_no_transform;
        colors[slot].slot = slot;
        colors[slot].map = shading->maps[slot];
        if (reads_capture(&colors[slot].map)) {
            size_t size = job->count * sizeof(shorts);
            memcpy(job->texels.red_blue, job->captured[slot][0] + job->first, size);
            memcpy(job->texels.green_alpha, job->captured[slot][1] + job->first, size);
            job->last_read = NULL;
        } else {
            read_round(job, &colors[slot]);
        }
        apply_texels(job, &colors[slot]);
    }
    for (uint32_t i = 0; i < shading->detail_count; i++) {
        read_round(job, &job->shader->details[i]);
        apply_texels(job, &job->shader->details[i]);
    }
    job->last_read = NULL;
}

// The result -------------------------------------------------------------------------------------

static void pack_round(lit_job *job)
{
    const clv_shading *shading = &job->shader->shading;
    clv_tonemap tonemap = job->tile->rules->illumination.tonemap;
    bool is_glass = clv_shading_is_glass(shading), varies = alpha_varies(shading) && !job->is_even;
    floats opacity = all_floats(shading->color.a);
    for (size_t i = 0; i < job->count; i++) {
        const lit_points *at = &job->lit[i];
        floats alpha = varies ? clamp_floats(at->material.alpha, 0, 1) * opacity : opacity;
        rgb toned = tone_mapped(at->radiance, tonemap);
        stamp_color color;
        if (is_glass) {
            color = pack_glass(glass_of(toned, at->transmittance, alpha));
        } else {
            alpha *= (float)UINT16_MAX;
            toned = rgb_times(encoded(toned), alpha);
            color = (stamp_color){pair_of(toned.r, toned.b), pair_of(toned.g, alpha)};
        }
        job->red_blue[job->first + i] = color.red_blue;
        job->green_alpha[job->first + i] = color.green_alpha;
    }
}

static void shade_lit(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                      uint32_t count, stamp_color *colors)
{
    const clv_shading *shading = &list->shader->shading;
    const clv_illumination *light = &tile->rules->illumination;
    lit_job job;
    job.tile = tile;
    job.shader = list->shader;
    job.is_even = is_basic(&shading->brdf, light) && !shading->brdf.features &&
                  !(job.shader->needs & (CLV_NEEDS_COLORS | CLV_NEEDS_UVS | CLV_NEEDS_SECOND_UVS));
    size_t vectors = (pack_pixels(&job.packed, list, ids, count) + LANES - 1) / LANES;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        if (reads_capture(&shading->maps[slot]))
            pack_capture(&job, slot, list, ids, count);
    for (job.first = 0; job.first < vectors; job.first += job.count) {
        job.count = CLV_MIN(vectors - job.first, ROUND_VECTORS);
        interpolate_round(&job);
        if (job.shader->needs & (CLV_NEEDS_UVS | CLV_NEEDS_SECOND_UVS))
            apply_maps(&job);
        if (job.is_even)
            shade_even_points(&shading->brdf, light, job.lit, job.count);
        else
            shade_points(&shading->brdf, light, job.lit, job.count);
        pack_round(&job);
    }
    job.red_blue[vectors] = job.green_alpha[vectors] = (shorts){0};
    unpack_colors(&job.packed, job.red_blue, job.green_alpha, list, ids, count, colors);
}

#endif
