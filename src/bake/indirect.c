// The light that comes from all around: skylight, bounced light, and the darkening of corners.
//
// Each texel of a 3 x 3 block looks in directions of its own, and encoding averages such blocks.
// That gives nine times the rays for nothing, and leaves no noise where the light is even
// (Keller and Heidrich's interleaved sampling).
#include "bake/sample_point.h"
#include "bake/trace.h"
#include "base/maths.h"

enum { SETS = 9, RAYS = CLV_HEMISPHERE_RAYS / SETS, DIRT_DEPTH = 128, BRIGHTEST_BOUNCE = 512 };

static clv_vec3 reflectance_of(const clv_baker *baker, const clv_level_surface *surface)
{
    const clv_vec3 grey = {0.5, 0.5, 0.5};
    clv_vec3 mean = clv_texel_color(clv_texture_mean(clv_texture_of(baker, surface)));
    return clv_scale(clv_lerp(grey, mean, baker->level->bounce_color), baker->level->bounce);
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
    size_t index = y * level->width + x;
    clv_vec3 arriving =
        clv_widen(baker->bouncing ? baker->bouncing[index] : baker->texels[index].direct);
    if (baker->bounced)
        arriving = clv_add(arriving, clv_widen(baker->bounced[index]));
    // Without the cap, the glare right beside a lamp would speckle the room.
    return clv_multiply(clv_cap(arriving, BRIGHTEST_BOUNCE), reflectance_of(baker, surface));
}

typedef struct gathered_light {
    clv_vec3 light;
    double openness;
} gathered_light;

static gathered_light gather(clv_ray_source source, clv_vec3 from, const clv_vec3 directions[RAYS],
                             bool wants_light)
{
    const clv_baker *baker = source.baker;
    double sky = baker->style ? 0 : 1, openness = 0;
    clv_vec3 skylight = clv_scale(clv_widen(baker->level->skylight), sky), sum = {0, 0, 0};
    clv_vec3 groundlight = clv_scale(clv_widen(baker->level->groundlight), sky);
    double depth = baker->level->dirt_depth > 0 ? baker->level->dirt_depth : DIRT_DEPTH;
    for (int ray = 0; ray < RAYS; ray++) {
        clv_triangle_hit hit;
        if (clv_trace_nearest(source, from, directions[ray], wants_light ? INFINITY : depth,
                              &hit) &&
            !(clv_hit_surface(baker, &hit)->flags & CLV_SURFACE_SKY)) {
            if (wants_light)
                sum = clv_add(sum, bounced_from(baker, &hit));
            openness += CLV_MIN(hit.distance / depth, 1);
            continue;
        }
        sum = clv_add(sum, directions[ray].z > 0 ? skylight : groundlight);
        openness++;
    }
    return (gathered_light){clv_scale(sum, wants_light ? 1.0 / RAYS : 0), openness / RAYS};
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

static gathered_light gather_at(const clv_footprint *footprint, uint32_t index, bool wants_light)
{
    const clv_baker *baker = footprint->source.baker;
    uint32_t width = baker->level->width;
    size_t set = index / width % 3 * 3 + index % width % 3;
    clv_sample_point point = clv_sample_point_at(baker, footprint, index, 0, 0);
    clv_vec3 directions[RAYS];
    aim_rays(&baker->hemisphere[set * RAYS], point.normal, footprint->facing, directions);
    return gather(footprint->source, point.position, directions, wants_light);
}

void clv_bake_occlusion(const clv_baker *baker, clv_texel_run run)
{
    clv_footprint footprint = clv_footprint_of(baker, run.triangle);
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t index = (uint32_t)run.texels[i];
        baker->texels[index].openness = (float)gather_at(&footprint, index, false).openness;
    }
}

void clv_bake_indirect(const clv_baker *baker, clv_texel_run run)
{
    clv_footprint footprint = clv_footprint_of(baker, run.triangle);
    bool wants_light = footprint.source.channels & CLV_USUAL_CHANNEL;
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t index = (uint32_t)run.texels[i];
        gathered_light found = gather_at(&footprint, index, wants_light);
        baker->texels[index].gathered = clv_narrow(found.light);
        if (!baker->dirt_comes_first)
            baker->texels[index].openness = (float)found.openness;
    }
}

// Points that are even over a disc, raised to the hemisphere, weigh light by its cosine.
void clv_bake_aim_hemisphere(clv_baker *baker, double degrees)
{
    double radius = degrees > 0 && degrees < 90 ? clv_sin_degrees(degrees) : 1;
    for (int i = 0; i < SETS * RAYS; i++) {
        clv_vec3 point = clv_scale(clv_disc_point(i, SETS * RAYS), radius);
        point.z = sqrt(1 - clv_dot(point, point));
        baker->hemisphere[i % SETS * RAYS + i / SETS] = point;
    }
}
