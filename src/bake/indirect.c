// The light that comes from all around: skylight, one bounce, and the darkening of corners.
//
// Each texel of a 3 x 3 block looks in directions of its own, and encoding averages such blocks.
// That gives nine times the rays for nothing, and leaves no noise where the light is even
// (Keller and Heidrich's interleaved sampling).
#include "bake/sample_point.h"
#include "bake/trace.h"

enum { SETS = 9, RAYS = CLV_HEMISPHERE_RAYS / SETS, DIRT_DEPTH = 128, BRIGHTEST_BOUNCE = 512 };

// Half of the light, in half of the texture's hue. The true colours of a game's textures are so
// dark that they would pass on next to nothing.
static clv_vec3 reflectance_of(const clv_baker *baker, const clv_level_surface *surface)
{
    clv_vec3 mean = clv_texel_color(clv_texture_mean(clv_texture_of(baker, surface)));
    clv_vec3 hue = clv_scale(mean, 1 / CLV_MAX(clv_peak(mean), 0.01));
    return clv_scale(clv_add(hue, (clv_vec3){1, 1, 1}), 0.25 * baker->level->bounce);
}

static clv_vec3 bounced_from(const clv_baker *baker, const clv_triangle_hit *hit)
{
    const clv_level *level = baker->level;
    const clv_level_surface *surface = clv_hit_surface(baker, hit);
    if (level->bounce <= 0 || hit->from_behind ||
        (surface->flags & (CLV_SURFACE_LIT | CLV_SURFACE_NO_BOUNCE | CLV_SURFACE_ONLY_MINIMUM)) !=
            CLV_SURFACE_LIT)
        return (clv_vec3){0, 0, 0};
    clv_uv uv = clv_hit_uv(baker, hit, 1);
    size_t x = (size_t)clv_clamp((double)uv.u * level->width, 0, level->width - 1);
    size_t y = (size_t)clv_clamp((double)uv.v * level->height, 0, level->height - 1);
    // Without the cap, the glare right beside a lamp would speckle the room.
    clv_vec3 arriving =
        clv_cap(clv_widen(baker->texels[y * level->width + x].direct), BRIGHTEST_BOUNCE);
    return clv_multiply(arriving, reflectance_of(baker, surface));
}

static void gather_texel(const clv_baker *baker, clv_vec3 from, const clv_vec3 directions[RAYS],
                         clv_texel *texel)
{
    clv_vec3 skylight = clv_widen(baker->level->skylight), sum = {0, 0, 0};
    clv_vec3 groundlight = clv_widen(baker->level->groundlight);
    double depth = baker->level->dirt_depth > 0 ? baker->level->dirt_depth : DIRT_DEPTH;
    double length =
        baker->level->bounce > 0 || clv_peak(clv_add(skylight, groundlight)) > 0 ? INFINITY : depth;
    double openness = 0;
    for (int ray = 0; ray < RAYS; ray++) {
        clv_triangle_hit hit;
        if (clv_trace_nearest(baker, from, directions[ray], length, &hit) &&
            !(clv_hit_surface(baker, &hit)->flags & CLV_SURFACE_SKY)) {
            sum = clv_add(sum, bounced_from(baker, &hit));
            openness += CLV_MIN(hit.distance / depth, 1);
            continue;
        }
        sum = clv_add(sum, directions[ray].z > 0 ? skylight : groundlight);
        openness++;
    }
    texel->gathered = clv_narrow(clv_scale(sum, 1.0 / RAYS));
    texel->openness = (float)(openness / RAYS);
}

// A smoothed normal leans, and the rays that would then enter the face are mirrored out of it.
static void aim_rays(const clv_vec3 hemisphere[RAYS], clv_vec3 normal, clv_vec3 facing,
                     clv_vec3 directions[RAYS])
{
    clv_affine turn = clv_turn_z_to(clv_length(normal) > 0 ? normal : facing);
    for (int ray = 0; ray < RAYS; ray++) {
        clv_vec3 direction = clv_map_direction(&turn, hemisphere[ray]);
        double depth = CLV_MIN(clv_dot(direction, facing), 0);
        directions[ray] = clv_sub(direction, clv_scale(facing, 2 * depth));
    }
}

void clv_bake_indirect(const clv_baker *baker, clv_texel_run run)
{
    clv_footprint footprint = clv_footprint_of(baker, run.triangle);
    uint32_t width = baker->level->width;
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t index = (uint32_t)run.texels[i];
        size_t set = index / width % 3 * 3 + index % width % 3;
        clv_sample_point point = clv_sample_point_at(baker, &footprint, index, 0, 0);
        clv_vec3 directions[RAYS];
        aim_rays(&baker->hemisphere[set * RAYS], point.normal, footprint.facing, directions);
        gather_texel(baker, point.position, directions, &baker->texels[index]);
    }
}

// Points that are even over a disc, raised to the hemisphere, weigh light by its cosine.
void clv_bake_aim_hemisphere(clv_baker *baker)
{
    for (int i = 0; i < SETS * RAYS; i++) {
        clv_vec3 point = clv_disc_point(i, SETS * RAYS);
        point.z = sqrt(1 - clv_dot(point, point));
        baker->hemisphere[i % SETS * RAYS + i / SETS] = point;
    }
}
