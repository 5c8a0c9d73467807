#include "bake/slide.h"

#include "scene/scene.h"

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
        sum = clv_add(sum, clv_texture_bilinear(clv_scene_texture(scene, options->slide[i]),
                                                (1 + along[1] / along[0]) / 2,
                                                (1 + along[2] / along[0]) / 2, 255));
    return sum;
}
