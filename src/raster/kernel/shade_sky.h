// Shading a sky: each pixel shows what lies in its direction, wherever the surface is.
#ifndef CLV_RASTER_KERNEL_SHADE_SKY_H
#define CLV_RASTER_KERNEL_SHADE_SKY_H

#include "raster/kernel/fog.h"
#include "raster/kernel/shade_simple.h"

typedef struct sky_job {
    const clv_shader *shader;
    uint32_t count;
    float per_pixel; // The angle that a pixel spans, in the middle of the view.
    points directions[GROUP_PATCHES];
    lane_set covered[GROUP_PATCHES];
    packed_pixels pixels;
} sky_job;

static void find_directions(sky_job *job, const clv_tile *tile, const hit_list *list,
                            const patch_id *ids)
{
    const clv_projection *projection = tile->rules->projection;
    const clv_vec3f *axes = job->shader->sky_axes;
    clv_pixel_rays rays =
        projection->orthographic ? (clv_pixel_rays){0} : clv_pixel_rays_of(projection);
    job->per_pixel = rays.per_pixel[1];
    for (uint32_t i = 0; i < job->count; i++) {
        patch at = patch_at(tile, list, ids[i]);
        float left = at.surface->origin_x[at.lane] - rays.centre[0];
        float top = at.surface->origin_y[at.lane] - rays.centre[1];
        floats rise = (at.y + top) * -rays.per_pixel[1];
        points ray = {(at.x + left) * rays.per_pixel[0] - rise * rays.slant, rise, all_floats(-1)};
        job->directions[i] = (points){dot(all_points(axes[0]), ray), dot(all_points(axes[1]), ray),
                                      dot(all_points(axes[2]), ray)};
        job->covered[i] = lanes_of_patch(list, ids[i]);
    }
}

// One level of detail serves a whole picture, whose coordinates change by `slope` for each radian.
INLINE sampler sky_sampler(const sky_job *job, const clv_texture *texture, clv_wrap wrap,
                           float slope, ints *detail)
{
    clv_texture_map map = {.texture = texture,
                           .wrap_u = wrap,
                           .wrap_v = wrap,
                           .filter = job->shader->shading.texture.filter};
    sampler own = sampler_of(&map, false);
    uv_slopes slopes = {.across = {all_floats(slope)}, .per_total = all_floats(job->per_pixel)};
    *detail = level_of_detail(&own, &slopes);
    return own;
}

INLINE stamp_color picked(ints mask, stamp_color yes, stamp_color no)
{
    return (stamp_color){(shorts)pick_ints(mask, (ints)yes.red_blue, (ints)no.red_blue),
                         (shorts)pick_ints(mask, (ints)yes.green_alpha, (ints)no.green_alpha)};
}

// The box ----------------------------------------------------------------------------------------

typedef struct box_place {
    ints side;
    floats uv[2];
} box_place;

INLINE box_place place_on_box(points way)
{
    floats x = magnitude(way.x), y = magnitude(way.y), z = magnitude(way.z);
    ints is_z = (z > x) & (z > y), is_y = ~is_z & (y > x);
    floats depth = pick_floats(is_z, way.z, pick_floats(is_y, way.y, way.x));
    ints is_back = depth < 0;
    floats right =
        pick_floats(is_z, -way.y, negate_where(is_back, pick_floats(is_y, way.x, -way.y)));
    floats down = pick_floats(is_z, negate_where(is_back, way.x), -way.z);
    floats half = 0.5F / magnitude(depth);
    return (box_place){(is_z & 4) | (is_y & 2) | (is_back & 1),
                       {right * half + 0.5F, down * half + 0.5F}};
}

static void shade_box(sky_job *job, stamp_color *colors)
{
    box_place places[GROUP_PATCHES];
    for (uint32_t i = 0; i < job->count; i++)
        places[i] = place_on_box(job->directions[i]);
    job->pixels.whole = false;
    for (int side = 0; side < CLV_SKY_SIDES; side++) {
        ints detail;
        sampler map =
            sky_sampler(job, job->shader->sky->sides[side], CLV_WRAP_CLAMP, 0.5F, &detail);
        size_t packed = 0;
        for (uint32_t i = 0; i < job->count; i++) {
            lane_set lanes = job->covered[i] & lanes_of(places[i].side == side);
            job->pixels.patches[i].lanes = 0;
            if (lanes)
                packed = pack_lookup(&job->pixels, packed, i,
                                     (lookup){{wrap(places[i].uv[0], CLV_WRAP_CLAMP),
                                               wrap(places[i].uv[1], CLV_WRAP_CLAMP)},
                                              detail},
                                     lanes);
        }
        if (packed)
            read_packed(&map, &job->pixels, packed);
        for (uint32_t i = 0; packed && i < job->count; i++)
            if (job->pixels.patches[i].lanes)
                colors[i] =
                    picked(places[i].side == side, unpack_texels(&job->pixels, i), colors[i]);
    }
}

// Clouds -----------------------------------------------------------------------------------------

// Quake squashes a sphere to a third of its height, which draws the clouds out toward the horizon.
INLINE points on_flat_sphere(points way)
{
    return normalize((points){way.x, way.y, way.z * 3});
}

// Near 0, which is where the sines of a sky's angles are.
INLINE floats arc_cosine(floats x)
{
    static const float terms[] = {1, 1.0F / 6, 3.0F / 40, 15.0F / 336};
    return 1.5707963F - x * POLYNOMIAL(terms, x * x);
}

// The eye stands on a world of radius 1, and the clouds lie on a shell of `radius` round it.
INLINE points on_shell(points way, float radius)
{
    way = normalize(way);
    floats reach = (square_root(way.z * way.z + (radius * radius - 1)) - way.z) / radius;
    return (points){arc_cosine(way.x * reach), arc_cosine(way.y * reach), way.z};
}

INLINE stamp_color with_cloud(stamp_color behind, stamp_color texel, clv_cloud_blend blend)
{
    switch (blend) {
    case CLV_CLOUD_OVER:
        return between(behind, texel, alpha_of(texel));
    case CLV_CLOUD_ADD:
        return mix(behind, texel, (shorts){0}, ADD);
    case CLV_CLOUD_MULTIPLY:
        return product(behind, texel);
    default:
        return texel;
    }
}

static void shade_clouds(sky_job *job, bool well_covered, stamp_color *colors)
{
    enum { WORLD_RADIUS = 4096 };
    const clv_sky *sky = job->shader->sky;
    float radius = 1 + sky->cloud_height / WORLD_RADIUS;
    bool is_flat = sky->cloud_height == 0;
    for (uint32_t i = 0; i < job->count; i++)
        job->directions[i] =
            is_flat ? on_flat_sphere(job->directions[i]) : on_shell(job->directions[i], radius);
    job->pixels.whole = well_covered;
    for (const clv_sky_layer *cloud = sky->clouds; cloud < sky->clouds + sky->cloud_count;
         cloud++) {
        ints detail;
        float slope = cloud->scale[0] * (is_flat ? 1.0F / 3 : 1 - 1 / radius);
        sampler map = sky_sampler(job, cloud->texture, CLV_WRAP_REPEAT, slope, &detail);
        size_t packed = 0;
        for (uint32_t i = 0; i < job->count; i++) {
            const points *at = &job->directions[i];
            lookup place = {{place_along(&map, 0, at->x * cloud->scale[0] + cloud->offset[0]),
                             place_along(&map, 1, at->y * cloud->scale[1] + cloud->offset[1])},
                            detail};
            packed = pack_lookup(&job->pixels, packed, i, place, job->covered[i]);
        }
        read_packed(&map, &job->pixels, packed);
        for (uint32_t i = 0; i < job->count; i++)
            colors[i] = with_cloud(colors[i], unpack_texels(&job->pixels, i), cloud->blend);
    }
}

static void shade_sky(const clv_tile *tile, const hit_list *list, const patch_id *ids,
                      uint32_t count, stamp_color *colors)
{
    const clv_shader *shader = list->shader;
    sky_job job;
    job.shader = shader;
    job.count = count;
    find_directions(&job, tile, list, ids);
    memset(colors, 0, count * sizeof *colors);
    if (shader->sky->sides[0])
        shade_box(&job, colors);
    if (shader->sky->cloud_count)
        shade_clouds(&job, is_well_covered(list), colors);
    stamp_color base = base_color(shader), fog = pack(all_shades(shader->fog.color));
    for (uint32_t i = 0; i < count; i++) {
        colors[i] =
            product(base, (stamp_color){colors[i].red_blue, colors[i].green_alpha | FULL_ALPHA});
        if (shader->fog.over_sky > 0)
            colors[i] = fogged(colors[i], fog, all_floats(1 - shader->fog.over_sky));
    }
}

#endif
