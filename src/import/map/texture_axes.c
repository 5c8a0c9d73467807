#include "import/map/texture_axes.h"

#include "base/maths.h"

void clv_dominant_axes(clv_vec3 normal, int *across, int *up)
{
    // At 45 degrees a floor wins over a wall, and x over y, whatever rounding did to the normal.
    const double tie = 1e-9;
    double x = fabs(normal.x), y = fabs(normal.y), z = fabs(normal.z);
    bool is_floor = z + tie >= x && z + tie >= y;
    *across = !is_floor && x + tie >= y;
    *up = is_floor ? 1 : 2;
}

static clv_vec3 along(int axis, double length)
{
    return (clv_vec3){axis == 0 ? length : 0, axis == 1 ? length : 0, axis == 2 ? length : 0};
}

// Editors take a scale of 0 for 1.
static clv_plane scaled_axis(clv_vec3 direction, double scale, double shift)
{
    return (clv_plane){clv_scale(direction, scale != 0 ? 1 / scale : 1), shift};
}

clv_texture_axes clv_texture_axes_standard(clv_vec3 normal, const double shift[2], double degrees,
                                           const double scale[2])
{
    int across, up;
    clv_dominant_axes(normal, &across, &up);
    double sine = clv_sin_degrees(degrees), cosine = clv_cos_degrees(degrees);
    clv_vec3 right = clv_add(along(across, cosine), along(up, sine));
    clv_vec3 down = clv_sub(along(across, sine), along(up, cosine));
    return (clv_texture_axes){scaled_axis(right, scale[0], shift[0]),
                              scaled_axis(down, scale[1], shift[1]), true};
}

clv_texture_axes clv_texture_axes_valve(const double u[4], const double v[4], const double scale[2])
{
    return (clv_texture_axes){scaled_axis((clv_vec3){u[0], u[1], u[2]}, scale[0], u[3]),
                              scaled_axis((clv_vec3){v[0], v[1], v[2]}, scale[1], v[3]), true};
}

clv_texture_axes clv_texture_axes_matrix(clv_vec3 normal, const double u[3], const double v[3])
{
    bool is_level = fabs(normal.x) < 1e-6 && fabs(normal.y) < 1e-6;
    clv_vec3 right =
        is_level ? (clv_vec3){0, 1, 0} : clv_normalize((clv_vec3){-normal.y, normal.x, 0});
    clv_vec3 down = clv_cross(right, normal);
    return (clv_texture_axes){{clv_add(clv_scale(right, u[0]), clv_scale(down, u[1])), u[2]},
                              {clv_add(clv_scale(right, v[0]), clv_scale(down, v[1])), v[2]},
                              false};
}

clv_texture_axes clv_texture_axes_quark(clv_vec3 origin, clv_vec3 right, clv_vec3 up)
{
    const double texels = 128;
    clv_vec3 across = clv_sub(right, origin), down = clv_sub(origin, up);
    clv_vec3 normal = clv_cross(across, down);
    double square = clv_dot(normal, normal), scale = square > 0 ? texels / square : 0;
    clv_vec3 u = clv_scale(clv_cross(down, normal), scale),
             v = clv_scale(clv_cross(normal, across), scale);
    return (clv_texture_axes){{u, -clv_dot(u, origin)}, {v, -clv_dot(v, origin)}, true};
}

clv_texture_axes clv_texture_axes_repaired(clv_vec3 normal, clv_texture_axes axes)
{
    clv_vec3 along_which = clv_normalize(clv_cross(axes.u.normal, axes.v.normal));
    return fabs(clv_dot(along_which, normal)) > 1e-6
               ? axes
               : clv_texture_axes_standard(normal, (const double[]){0, 0}, 0,
                                           (const double[]){1, 1});
}
