#include "bsp/ray_query.h"

#include "geometry/triangle.h"

enum { MOST_STEPS = 64 };

// A sphere touches what is within this fraction of its radius from its surface.
#define TOUCHING 1e-12
// A sphere that closes on a triangle at less than this many radians slides past it. Else one that
// rests on a floor would catch on the edge of each triangle that it came to.
#define GRAZING 1e-5
#define PARALLEL 0.9994 // The cosine of 2 degrees.

static clv_vec3 unit_axis(int axis)
{
    return (clv_vec3){axis == 0, axis == 1, axis == 2};
}

static void set_shear(clv_ray_query *tracer)
{
    clv_vec3 d = tracer->direction;
    int axis = fabs(d.x) >= fabs(d.y) ? 0 : 1;
    axis = fabs(clv_component(d, axis)) >= fabs(d.z) ? axis : 2;
    tracer->along = clv_scale(unit_axis(axis), 1 / clv_component(d, axis));
    for (int i = 0; i < 2; i++) {
        int other = (axis + 1 + i) % 3;
        tracer->across[i] =
            clv_sub(unit_axis(other), clv_scale(tracer->along, clv_component(d, other)));
    }
}

bool clv_ray_query_start(clv_ray_query *tracer, const clv_geometry *geometry,
                         const clv_scales *scales, const clv_affine *placement,
                         const clv_ray_segment *ray, double radius)
{
    *tracer = (clv_ray_query){.geometry = geometry,
                              .ray = ray,
                              .placement = placement,
                              .radius = radius,
                              .scales = scales,
                              .origin = ray->origin,
                              .direction = ray->direction,
                              .reach = {radius, radius, radius},
                              .end = ray->end};
    if (placement) {
        const clv_affine *inverse = &tracer->inverse;
        if (!clv_affine_invert(placement, &tracer->inverse))
            return false;
        tracer->origin = clv_map_point(inverse, ray->origin);
        tracer->direction = clv_map_direction(inverse, ray->direction);
        tracer->reach = (clv_vec3){radius * clv_length(clv_affine_row(inverse, 0)),
                                   radius * clv_length(clv_affine_row(inverse, 1)),
                                   radius * clv_length(clv_affine_row(inverse, 2))};
    }
    if (!isnormal(clv_dot(tracer->direction, tracer->direction)) || !clv_is_finite(tracer->origin))
        return false;
    set_shear(tracer);
    return true;
}

static clv_ray_interval within_slab(clv_ray_interval stretch, double low, double high, double rate)
{
    return clv_ray_interval_where(clv_ray_interval_where(stretch, -low, rate), high, -rate);
}

clv_ray_interval clv_ray_query_box(const clv_ray_query *tracer, const clv_boxf *box,
                                   clv_ray_interval stretch)
{
    clv_vec3 ends[2] = {clv_widen(box->min), clv_widen(box->max)};
    double margin = clv_rounding_along((clv_vec3){1, 1, 1}, clv_extent_of(ends, 2));
    clv_vec3 reach = clv_add(tracer->reach, (clv_vec3){margin, margin, margin});
    clv_vec3 low = clv_sub(clv_sub(ends[0], reach), tracer->origin);
    clv_vec3 high = clv_sub(clv_add(ends[1], reach), tracer->origin);
    stretch = within_slab(stretch, low.x, high.x, tracer->direction.x);
    stretch = within_slab(stretch, low.y, high.y, tracer->direction.y);
    return within_slab(stretch, low.z, high.z, tracer->direction.z);
}

// Two hits this close in t lie in the same place.
static double tie_between(const clv_hit_plane *a, const clv_hit_plane *b)
{
    if (a->rate == 0 || b->rate == 0)
        return 0;
    double gap = fabs(clv_dot(a->normal, b->normal)) > PARALLEL
                     ? clv_coplanar_within(a->tolerance, b->tolerance)
                     : CLV_MIN(a->tolerance.own, b->tolerance.own);
    return gap / CLV_MAX(a->rate, b->rate);
}

static void offer(clv_ray_query *tracer, const clv_triangle_hit *hit, clv_hit_plane struck)
{
    const clv_ray_segment *ray = tracer->ray;
    if (!(hit->distance >= ray->start && hit->distance <= tracer->end))
        return;
    if (tracer->found) {
        double lead = tracer->hit.distance - hit->distance;
        if (fabs(lead) <= tie_between(&struck, &tracer->struck)
                ? hit->triangle <= tracer->hit.triangle
                : lead < 0)
            return;
    }
    if (ray->accepts && !ray->accepts(ray->user, hit))
        return;
    tracer->found = true;
    tracer->hit = *hit;
    tracer->struck = struck;
    double tie = struck.rate == 0 ? 0 : tracer->scales->epsilon / struck.rate;
    tracer->end = CLV_MIN(ray->end, hit->distance + tie);
}

// The watertight test of Woop, Benthin and Wald (2013): two triangles compute the same number for
// the edge that they share, but for its sign.
static void try_ray(clv_ray_query *tracer, const clv_vec3 corners[3], uint32_t triangle)
{
    clv_vec3 offsets[3];
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        offsets[i] = clv_sub(corners[i], tracer->origin);
        x[i] = clv_dot(offsets[i], tracer->across[0]);
        y[i] = clv_dot(offsets[i], tracer->across[1]);
    }
    double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0];
    double w = x[0] * y[1] - y[0] * x[1], sum = u + v + w;
    if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || sum == 0)
        return;
    clv_triangle_hit hit = {.triangle = triangle, .weights = {u / sum, v / sum, w / sum}};
    for (int i = 0; i < 3; i++)
        hit.distance += hit.weights[i] * clv_dot(offsets[i], tracer->along);
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    double rate = clv_dot(normal, tracer->direction);
    hit.from_behind = rate > 0;
    offer(tracer, &hit,
          (clv_hit_plane){clv_triangle_tolerance(tracer->scales, corners), normal, fabs(rate)});
}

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

// The distance from a point on a line to a triangle is a convex function of t. So Newton's method
// never steps past the first touch, and a sphere that is not closing now never will be.
static void try_sphere(clv_ray_query *tracer, clv_vec3 corners[3], uint32_t triangle)
{
    const clv_ray_segment *ray = tracer->ray;
    for (int i = 0; i < 3; i++)
        corners[i] =
            clv_sub(tracer->placement ? clv_map_point(tracer->placement, corners[i]) : corners[i],
                    ray->origin);
    clv_triangle_hit hit = {.distance = ray->start, .triangle = triangle};
    double least_rate = GRAZING * clv_length(ray->direction);
    for (int step = 0; hit.distance <= tracer->end; step++) {
        clv_vec3 centre = clv_scale(ray->direction, hit.distance);
        clv_nearest_weights(corners, centre, hit.weights);
        clv_vec3 gap = clv_sub(clv_blend_corners(corners, hit.weights), centre);
        double length = clv_length(gap), rate = clv_dot(gap, ray->direction) / length;
        if (!(rate > least_rate))
            return;
        double next = hit.distance + (length - tracer->radius) / rate;
        if (length <= tracer->radius * (1 + TOUCHING) || next == hit.distance ||
            step == MOST_STEPS) {
            bool mirrored = tracer->placement && clv_affine_determinant(tracer->placement) < 0;
            hit.from_behind = (clv_dot(gap, clv_area_normal(corners)) > 0) != mirrored;
            offer(tracer, &hit, (clv_hit_plane){0});
            return;
        }
        hit.distance = next;
    }
}

void clv_ray_query_triangle(clv_ray_query *tracer, uint32_t triangle)
{
    clv_vec3 corners[3];
    clv_triangle_corners(tracer->geometry, triangle, corners);
    if (tracer->radius > 0)
        try_sphere(tracer, corners, triangle);
    else
        try_ray(tracer, corners, triangle);
}
