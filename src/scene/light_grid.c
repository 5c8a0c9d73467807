#include "scene/light_grid.h"

#include "base/vector.h"

bool clv_light_grid_is_sound(const clv_light_grid *grid)
{
    const clv_lattice *lattice = &grid->lattice;
    clv_vec3 step = clv_widen(lattice->step);
    double count = (double)lattice->counts[0] * lattice->counts[1] * lattice->counts[2];
    return !grid->point_count ||
           (count == (double)grid->point_count && clv_is_finite(clv_widen(lattice->origin)) &&
            clv_is_finite(step) && step.x > 0 && step.y > 0 && step.z > 0);
}

bool clv_light_grid_sample(const clv_light_grid *grid, clv_vec3 point, clv_vec3 *light)
{
    const clv_lattice *lattice = &grid->lattice;
    clv_vec3 offset = clv_sub(point, clv_widen(lattice->origin)), sum = {0, 0, 0};
    double total = 0;
    for (int corner = 0; grid->point_count && corner < 8; corner++) {
        double share = 1, index = 0;
        for (int axis = 3; axis-- > 0;) {
            double place =
                clv_component(offset, axis) / clv_component(clv_widen(lattice->step), axis);
            double line = floor(place) + (corner >> axis & 1);
            share *= line >= 0 && line < lattice->counts[axis] ? 1 - fabs(place - line) : 0;
            index = index * lattice->counts[axis] + line;
        }
        if (!(share > 0) || !grid->points[(size_t)index].is_open)
            continue;
        const uint8_t *own = grid->points[(size_t)index].light;
        sum = clv_add(sum, clv_scale((clv_vec3){own[0], own[1], own[2]}, share));
        total += share;
    }
    if (total > 0)
        *light = clv_scale(sum, 1 / total);
    return total > 0;
}
