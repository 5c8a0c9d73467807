// The shadow on the ground. All else stands above the ground, so it is painted first, and it tints
// the background as glass would.
#ifndef CLV_RASTER_KERNEL_GROUND_H
#define CLV_RASTER_KERNEL_GROUND_H

#include "raster/kernel/framebuffer.h"
#include "raster/kernel/shade_lit.h"

// The share of all the light that arrives.
static rgb ground_visibility(const clv_illumination *light, const receiver *at)
{
    rgb whole = diffuse_light(light, &at->normal);
    openness open =
        environment_visibility(&light->shadows.environment, at, all_points((clv_vec3f){0, 0, 0}));
    rgb blocked = partly(whole, grey(all_floats(0)), open.diffuse);
    for (uint32_t i = 0; i < light->light_count; i++) {
        points toward_light;
        floats share = arriving(&light->lights[i], &at->position, &toward_light);
        rgb own = rgb_times(all_rgb(light->lights[i].power),
                            clamp_floats(share * dot(at->normal, toward_light), 0, 1e12F));
        whole = rgb_sum(whole, own);
        blocked = rgb_sum(blocked, partly(own, grey(all_floats(0)),
                                          light_visibility(&light->shadows.lights[i], at)));
    }
    return share_of(blocked, whole);
}

static void shade_ground(const clv_illumination *light, int row)
{
    const clv_ground *ground = &light->shadows.ground;
    points start =
        plus(all_points(ground->corner), times(all_points(ground->down), all_floats((float)row)));
    for (int first = 0; first < ground->side; first += LANES) {
        receiver at = {
            plus(start, times(all_points(ground->across), to_floats(lane_numbers() + first))),
            all_points(ground->up)};
        rgb open = ground_visibility(light, &at);
        for (int lane = 0; lane < CLV_MIN(LANES, ground->side - first); lane++)
            ground->shade[row * ground->side + first + lane] =
                (clv_radiance){{1 - open.r[lane], 1 - open.g[lane], 1 - open.b[lane]}};
    }
}

// Finds where the pixels' rays meet the ground, in texels. Returns those that do.
INLINE ints meet_ground(const clv_ground *ground, ray_rule rule, floats *x, floats *y)
{
    clv_pixel_rays rays = rule.pixels;
    floats rise = (rays.centre[1] - *y) * rays.per_pixel[1];
    points aim = {(*x - rays.centre[0]) * rays.per_pixel[0] - rise * rays.slant, rise,
                  all_floats(-1)};
    points none = all_points((clv_vec3f){0, 0, 0}), up = all_points(ground->up);
    points start = minus(rule.orthographic ? (points){aim.x, aim.y, none.z} : none,
                         all_points(ground->corner));
    points step = rule.orthographic ? (points){none.x, none.y, aim.z} : aim;
    floats descent = -dot(step, up), distance = dot(start, up) / descent;
    points at = plus(start, times(step, distance)), across = all_points(ground->across);
    float last = (float)ground->side - 1;
    *x = dot(at, across) / dot(across, across);
    *y = dot(at, all_points(ground->down)) / dot(across, across);
    ints meets = (descent > 0) & (distance > (rule.orthographic ? -INFINITY : 0)) & (*x > 0) &
                 (*x < last) & (*y > 0) & (*y < last);
    *x = (floats)((ints)*x & meets);
    *y = (floats)((ints)*y & meets);
    return meets;
}

static void draw_ground(clv_tile *tile, const clv_pass_rules *rules)
{
    const clv_ground *ground = &rules->illumination.shadows.ground;
    const ray_rule rule = ray_rule_of(rules->projection, true);
    for (int block = 0; block < tile->bands * tile->columns; block++)
        for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
            floats x = tile->pixel_x[block % tile->columns][stamp % COLUMN_STAMPS];
            floats y = tile->pixel_y[block / tile->columns * BLOCK_STAMPS + stamp];
            if (!lanes_of(meet_ground(ground, rule, &x, &y)))
                continue;
            if (!tile->filled)
                fill(tile);
            rgb lost = read_radiance(ground->shade, (ints){0}, all_ints(ground->side), x, y);
            stamp_color shadow = pack_glass(
                (glass){grey(all_floats(0)), saturate((rgb){1 - lost.r, 1 - lost.g, 1 - lost.b})});
            stamp_color *first =
                &tile->color[(size_t)block * (size_t)tile->samples * BLOCK_STAMPS + (size_t)stamp];
            blend(first, shadow, (ints)shadow.green_alpha != CLEAR_GLASS, TRANSMIT);
            for (size_t sample = 1; sample < (size_t)tile->samples; sample++)
                first[sample * BLOCK_STAMPS] = *first; // Nothing has been drawn, so they are alike.
        }
}

#endif
