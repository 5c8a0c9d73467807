// The shadow on the ground. All else stands above the ground, so it is painted first, and it tints
// the background as glass would.
#ifndef CLV_RASTER_KERNEL_GROUND_H
#define CLV_RASTER_KERNEL_GROUND_H

#include "raster/kernel/framebuffer.h"
#include "raster/kernel/shade_lit.h"

// Finds where the pixels' rays meet the ground. Returns how much of its shadow shows there.
INLINE floats meet_ground(const clv_ground *ground, ray_rule rule, floats x, floats y, receiver *at)
{
    points aim = {(x - rule.centre[0]) * rule.per_pixel, (rule.centre[1] - y) * rule.per_pixel,
                  all_floats(-1)};
    points none = all_points((clv_vec3f){0, 0, 0}), up = all_points(ground->up),
           centre = all_points(ground->centre);
    points start = rule.orthographic ? (points){aim.x, aim.y, none.z} : none;
    points step = rule.orthographic ? (points){none.x, none.y, aim.z} : aim;
    floats descent = dot(step, up), distance = dot(minus(centre, start), up) / descent;
    ints meets = (descent < 0) & (distance > (rule.orthographic ? -1e9F : 0)) & (distance < 1e9F);
    *at = (receiver){plus(start, times(step, (floats)((ints)distance & meets))), up};
    points away = minus(at->position, centre);
    floats left =
        clamp_floats(1 - (square_root(dot(away, away)) - ground->radius) / ground->fade, 0, 1);
    return (floats)((ints)(left * left * (3 - 2 * left)) & meets);
}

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

static void draw_ground(clv_tile *tile, const clv_pass_rules *rules)
{
    const clv_illumination *light = &rules->illumination;
    const ray_rule rule = ray_rule_of(rules->projection, true);
    for (int block = 0; block < tile->bands * tile->columns; block++)
        for (int stamp = 0; stamp < BLOCK_STAMPS; stamp++) {
            receiver at;
            floats strength =
                meet_ground(&light->shadows.ground, rule,
                            tile->pixel_x[block % tile->columns][stamp % COLUMN_STAMPS],
                            tile->pixel_y[block / tile->columns * BLOCK_STAMPS + stamp], &at);
            if (!lanes_of(strength > 0))
                continue;
            if (!tile->filled)
                fill(tile);
            stamp_color shadow =
                pack_glass(glass_of(grey(all_floats(0)), ground_visibility(light, &at), strength));
            ints shaded = (ints)shadow.green_alpha != CLEAR_GLASS;
            stamp_color *first =
                &tile->color[(size_t)block * (size_t)tile->samples * BLOCK_STAMPS + (size_t)stamp];
            blend(first, shadow, shaded, TRANSMIT);
            for (size_t sample = 1; sample < (size_t)tile->samples; sample++)
                first[sample * BLOCK_STAMPS] = *first; // Nothing has been drawn, so they are alike.
        }
}

#endif
