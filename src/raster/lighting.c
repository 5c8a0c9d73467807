#include "raster/lighting.h"

#include "raster/isa/scalar.h"

#include "raster/kernel/lights.h"

clv_color clv_lit_color(clv_color color, float roughness, const clv_lit_point *point,
                        const clv_world_light *lights, size_t light_count)
{
    // With the point as the origin, floats are enough wherever it lies.
    clv_affine centred = clv_affine_translation(clv_scale(point->position, -1));
    lit_points at = {.normal = all_points(clv_narrow(point->normal)),
                     .toward_eye = all_points(clv_narrow(point->toward_eye))};
    light_sum sum = {{{0}}, {{0}}};
    for (size_t i = 0; i < light_count; i++) {
        clv_view_light view_light = clv_view_light_of(&lights[i], &centred, 1);
        add_light(&sum, &view_light, highlight_of(roughness), &at);
    }
    floats channels[3] = {{color.r}, {color.g}, {color.b}};
    apply_light_sum(&sum, channels);
    return (clv_color){channels[0][0], channels[1][0], channels[2][0], color.a};
}
