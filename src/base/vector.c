#include "base/vector.h"

static float round_down(double value)
{
    float nearest = (float)value;
    return nearest > value ? nextafterf(nearest, -INFINITY) : nearest;
}

clv_boxf clv_box_narrow(clv_box box)
{
    return (clv_boxf){{round_down(box.min.x), round_down(box.min.y), round_down(box.min.z)},
                      {-round_down(-box.max.x), -round_down(-box.max.y), -round_down(-box.max.z)}};
}

clv_box clv_map_box(const clv_affine *map, clv_box box)
{
    if (clv_box_is_empty(box))
        return box;
    clv_vec3 centre = clv_map_point(map, clv_box_centre(box));
    clv_vec3 half = clv_scale(clv_sub(box.max, box.min), 0.5);
    clv_vec3 extent = {clv_reach_along(clv_affine_row(map, 0), half),
                       clv_reach_along(clv_affine_row(map, 1), half),
                       clv_reach_along(clv_affine_row(map, 2), half)};
    return (clv_box){clv_sub(centre, extent), clv_add(centre, extent)};
}

clv_plane clv_plane_pull_back(const clv_affine *map, clv_plane plane)
{
    return (clv_plane){{clv_dot(plane.normal, clv_affine_column(map, 0)),
                        clv_dot(plane.normal, clv_affine_column(map, 1)),
                        clv_dot(plane.normal, clv_affine_column(map, 2))},
                       clv_plane_distance(plane, clv_affine_column(map, 3))};
}

clv_affine clv_affine_compose(const clv_affine *outer, const clv_affine *inner)
{
    clv_affine result;
    for (int row = 0; row < 3; row++) {
        for (int column = 0; column < 4; column++)
            result.m[row][column] =
                clv_dot(clv_affine_row(outer, row), clv_affine_column(inner, column));
        result.m[row][3] += outer->m[row][3];
    }
    return result;
}

double clv_affine_determinant(const clv_affine *map)
{
    return clv_dot(clv_affine_row(map, 0),
                   clv_cross(clv_affine_row(map, 1), clv_affine_row(map, 2)));
}

static clv_vec3 cofactor_row(const clv_affine *map, int row)
{
    return clv_cross(clv_affine_row(map, (row + 1) % 3), clv_affine_row(map, (row + 2) % 3));
}

bool clv_affine_invert(const clv_affine *map, clv_affine *inverse)
{
    double determinant = clv_affine_determinant(map);
    if (!isnormal(determinant))
        return false;
    clv_affine result;
    for (int column = 0; column < 3; column++)
        for (int row = 0; row < 3; row++)
            result.m[row][column] = clv_component(cofactor_row(map, column), row) / determinant;
    for (int row = 0; row < 3; row++)
        result.m[row][3] = -clv_dot(clv_affine_row(&result, row), clv_affine_column(map, 3));
    *inverse = result;
    return true;
}

clv_affine clv_affine_for_normals(const clv_affine *map)
{
    double sign = clv_affine_determinant(map) < 0 ? -1 : 1;
    clv_affine result = {0};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            result.m[row][column] = sign * clv_component(cofactor_row(map, row), column);
    return result;
}
