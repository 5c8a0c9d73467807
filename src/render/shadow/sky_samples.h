// Choosing the directions from which the environment's shadow maps are drawn.
#ifndef CLV_RENDER_SHADOW_SKY_SAMPLES_H
#define CLV_RENDER_SHADOW_SKY_SAMPLES_H

#include "raster/illumination.h"

// Sets `toward_light` and `weight` in each map, and finds the mean radiance. Returns false, with
// the maps left alone, if there is no light from all round.
bool clv_sample_sky(const clv_illumination *light, clv_shadow_map *maps, uint32_t count,
                    float mean_radiance[3]);

#endif
