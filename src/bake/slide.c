#include "bake/slide.h"

#include "bake/trace.h"

// Bilinear, with u and v from 0 to 1.
static clv_vec3 sample(const clv_texture *texture, double u, double v)
{
    clv_mip_level size = texture->levels[0];
    double x = clv_clamp(u * size.width - 0.5, 0, size.width - 1);
    double y = clv_clamp(v * size.height - 0.5, 0, size.height - 1);
    clv_vec3 sum = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)x + corner % 2, row = (int)y + corner / 2;
        double share = (1 - fabs(x - column)) * (1 - fabs(y - row));
        if (share > 0)
            sum = clv_add(
                sum, clv_scale(clv_texel_color(texture->texels[(size_t)row * size.width + column]),
                               share));
    }
    return sum;
}

clv_vec3 clv_slide_color(const clv_scene *scene, const clv_light_options *options,
                         clv_vec3 direction)
{
    double along[3];
    for (int axis = 0; axis < 3; axis++)
        along[axis] = clv_dot(direction, clv_widen(options->slide_axes[axis]));
    clv_vec3 sum = {0, 0, 0};
    if (!(fabs(along[1]) < along[0] && fabs(along[2]) < along[0]))
        return sum;
    for (int i = 0; i < 2 && options->slide[i] != CLV_NONE; i++)
        sum = clv_add(sum, sample(clv_scene_texture(scene, options->slide[i]),
                                  (1 + along[1] / along[0]) / 2, (1 + along[2] / along[0]) / 2));
    return sum;
}
