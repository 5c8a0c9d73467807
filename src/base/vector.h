// Vectors, planes, boxes and affine maps. Only operations that IEEE 754 rounds exactly are used,
// so the results are the same bits on every machine.
#ifndef CLV_BASE_VECTOR_H
#define CLV_BASE_VECTOR_H

#include <cleave/base.h>
#include <math.h>

#define CLV_MIN(a, b) ((a) < (b) ? (a) : (b))
#define CLV_MAX(a, b) ((a) > (b) ? (a) : (b))

// NaN gives `low`.
static inline double clv_clamp(double value, double low, double high)
{
    return value > low ? (value < high ? value : high) : low;
}

static inline clv_vec3 clv_add(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x + b.x, a.y + b.y, a.z + b.z};
}

static inline clv_vec3 clv_sub(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x - b.x, a.y - b.y, a.z - b.z};
}

static inline clv_vec3 clv_scale(clv_vec3 a, double factor)
{
    return (clv_vec3){a.x * factor, a.y * factor, a.z * factor};
}

static inline clv_vec3 clv_lerp(clv_vec3 from, clv_vec3 to, double t)
{
    return clv_add(from, clv_scale(clv_sub(to, from), t));
}

static inline double clv_dot(clv_vec3 a, clv_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

// How far a box reaches from its centre along a direction.
static inline double clv_reach_along(clv_vec3 direction, clv_vec3 half_size)
{
    return clv_dot((clv_vec3){fabs(direction.x), fabs(direction.y), fabs(direction.z)}, half_size);
}

static inline clv_vec3 clv_cross(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double clv_length(clv_vec3 a)
{
    return sqrt(clv_dot(a, a));
}

// The zero vector stays zero.
static inline clv_vec3 clv_normalize(clv_vec3 a)
{
    double length = clv_length(a);
    return length > 0 ? (clv_vec3){a.x / length, a.y / length, a.z / length} : a;
}

static inline bool clv_is_finite(clv_vec3 a)
{
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline clv_vec3 clv_unit_axis(int axis)
{
    return (clv_vec3){axis == 0, axis == 1, axis == 2};
}

static inline double clv_component(clv_vec3 a, int axis)
{
    return axis == 0 ? a.x : axis == 1 ? a.y : a.z;
}

// Bulk geometry is stored in floats and computed on in doubles.
typedef struct clv_vec3f {
    float x, y, z;
} clv_vec3f;

typedef struct clv_uv {
    float u, v;
} clv_uv;

static inline clv_vec3 clv_widen(clv_vec3f a)
{
    return (clv_vec3){a.x, a.y, a.z};
}

// gcc 12 drops the rounding of a pair of doubles that are narrowed together and then widened again.
// The volatile keeps it from pairing them.
static inline clv_vec3f clv_narrow(clv_vec3 a)
{
    volatile float y = (float)a.y;
    return (clv_vec3f){(float)a.x, y, (float)a.z};
}

// A point p is in front where normal . p + offset > 0.
typedef struct clv_plane {
    clv_vec3 normal;
    double offset;
} clv_plane;

typedef struct clv_planef {
    clv_vec3f normal;
    float offset;
} clv_planef;

static inline clv_plane clv_plane_widen(clv_planef plane)
{
    return (clv_plane){clv_widen(plane.normal), plane.offset};
}

static inline double clv_plane_distance(clv_plane plane, clv_vec3 point)
{
    return clv_dot(plane.normal, point) + plane.offset;
}

typedef struct clv_box {
    clv_vec3 min, max;
} clv_box;

typedef struct clv_boxf {
    clv_vec3f min, max;
} clv_boxf;

static inline clv_box clv_box_empty(void)
{
    return (clv_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
}

static inline bool clv_box_is_empty(clv_box box)
{
    return !(box.min.x <= box.max.x);
}

static inline clv_box clv_box_union(clv_box a, clv_box b)
{
    return (clv_box){
        {CLV_MIN(a.min.x, b.min.x), CLV_MIN(a.min.y, b.min.y), CLV_MIN(a.min.z, b.min.z)},
        {CLV_MAX(a.max.x, b.max.x), CLV_MAX(a.max.y, b.max.y), CLV_MAX(a.max.z, b.max.z)}};
}

static inline clv_box clv_box_include(clv_box box, clv_vec3 point)
{
    return clv_box_union(box, (clv_box){point, point});
}

static inline clv_box clv_box_of_points(const clv_vec3 *points, size_t count)
{
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < count; i++)
        box = clv_box_include(box, points[i]);
    return box;
}

static inline bool clv_box_holds(clv_box outer, clv_box inner)
{
    return outer.min.x <= inner.min.x && outer.min.y <= inner.min.y && outer.min.z <= inner.min.z &&
           outer.max.x >= inner.max.x && outer.max.y >= inner.max.y && outer.max.z >= inner.max.z;
}

static inline clv_box clv_box_intersect(clv_box a, clv_box b)
{
    clv_box both = {
        {CLV_MAX(a.min.x, b.min.x), CLV_MAX(a.min.y, b.min.y), CLV_MAX(a.min.z, b.min.z)},
        {CLV_MIN(a.max.x, b.max.x), CLV_MIN(a.max.y, b.max.y), CLV_MIN(a.max.z, b.max.z)}};
    return both.min.x <= both.max.x && both.min.y <= both.max.y && both.min.z <= both.max.z
               ? both
               : clv_box_empty();
}

static inline bool clv_boxes_meet(clv_box a, clv_box b)
{
    return a.min.x <= b.max.x && a.min.y <= b.max.y && a.min.z <= b.max.z && b.min.x <= a.max.x &&
           b.min.y <= a.max.y && b.min.z <= a.max.z;
}

static inline clv_box clv_box_grow(clv_box box, double margin)
{
    clv_vec3 step = {margin, margin, margin};
    return (clv_box){clv_sub(box.min, step), clv_add(box.max, step)};
}

static inline clv_vec3 clv_box_centre(clv_box box)
{
    return clv_scale(clv_add(box.min, box.max), 0.5);
}

static inline double clv_box_diagonal(clv_box box)
{
    return clv_box_is_empty(box) ? 0 : clv_length(clv_sub(box.max, box.min));
}

// `corner` runs from 0 to 7.
static inline clv_vec3 clv_box_corner(clv_box box, int corner)
{
    return (clv_vec3){corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                      corner & 4 ? box.max.z : box.min.z};
}

static inline clv_box clv_box_widen(clv_boxf box)
{
    return (clv_box){clv_widen(box.min), clv_widen(box.max)};
}

// Rounds outwards.
clv_boxf clv_box_narrow(clv_box box);

static inline clv_affine clv_affine_translation(clv_vec3 by)
{
    return (clv_affine){{{1, 0, 0, by.x}, {0, 1, 0, by.y}, {0, 0, 1, by.z}}};
}

static inline clv_affine clv_affine_identity(void)
{
    return clv_affine_translation((clv_vec3){0, 0, 0});
}

// A row of the linear part.
static inline clv_vec3 clv_affine_row(const clv_affine *map, int row)
{
    return (clv_vec3){map->m[row][0], map->m[row][1], map->m[row][2]};
}

// The image of an axis or, for column 3, of the origin.
static inline clv_vec3 clv_affine_column(const clv_affine *map, int column)
{
    return (clv_vec3){map->m[0][column], map->m[1][column], map->m[2][column]};
}

static inline clv_vec3 clv_map_direction(const clv_affine *map, clv_vec3 direction)
{
    return (clv_vec3){clv_dot(clv_affine_row(map, 0), direction),
                      clv_dot(clv_affine_row(map, 1), direction),
                      clv_dot(clv_affine_row(map, 2), direction)};
}

static inline clv_vec3 clv_map_point(const clv_affine *map, clv_vec3 point)
{
    return clv_add(clv_map_direction(map, point), clv_affine_column(map, 3));
}

// The box round the image of a box.
clv_box clv_map_box(const clv_affine *map, clv_box box);

// The plane whose distance at p is `plane`'s distance at map(p).
clv_plane clv_plane_pull_back(const clv_affine *map, clv_plane plane);

// Applies `inner` first.
clv_affine clv_affine_compose(const clv_affine *outer, const clv_affine *inner);

// Negative for a mirror.
double clv_affine_determinant(const clv_affine *map);

// False, with `inverse` untouched, for a map that flattens space.
bool clv_affine_invert(const clv_affine *map, clv_affine *inverse);

// The linear map that takes outward normals to outward normals, of some other length. It exists
// even where the inverse does not.
clv_affine clv_affine_for_normals(const clv_affine *map);

#endif
