#include "geometry/triangle.h"

void clv_nearest_weights(const clv_vec3 corners[3], clv_vec3 point, double weights[3])
{
    clv_vec3 normal = clv_area_normal(corners);
    double sum = 0;
    bool inside = true;
    for (uint32_t i = 0; i < 3; i++) {
        clv_vec3 opposite[3] = {corners[(i + 1) % 3], corners[(i + 2) % 3], point};
        sum += weights[i] = clv_dot(clv_area_normal(opposite), normal);
        inside &= weights[i] > 0;
    }
    double record = INFINITY;
    for (uint32_t i = 0; i < 3; i++) {
        if (inside) {
            weights[i] /= sum;
            continue;
        }
        clv_vec3 edge = clv_sub(corners[(i + 1) % 3], corners[i]);
        clv_vec3 offset = clv_sub(point, corners[i]);
        double t = clv_clamp(clv_dot(offset, edge) / clv_dot(edge, edge), 0, 1);
        clv_vec3 gap = clv_sub(offset, clv_scale(edge, t));
        if (clv_dot(gap, gap) < record) {
            record = clv_dot(gap, gap);
            weights[i] = 1 - t;
            weights[(i + 1) % 3] = t;
            weights[(i + 2) % 3] = 0;
        }
    }
}

clv_box clv_geometry_box(const clv_geometry *geometry)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < geometry->triangle_count; i++)
        for (int k = 0; k < 3; k++)
            box = clv_box_include(
                box, clv_widen(geometry->positions[geometry->triangles[i].corners[k]]));
    return box;
}
