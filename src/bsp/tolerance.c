#include "bsp/tolerance.h"

#include "base/pool.h"
#include "geometry/triangle.h"

#include <stdatomic.h>

enum { OCTAVES_APART = 3 }; // This many empty ones end a scale.

// Of its distance from the origin. A speck of a triangle holds its neighbours to no less, since
// their files seldom have more digits.
static const double least_limit = 1e-6;

// Surfaces a millionth of the diagonal apart must stay apart. But far from the origin, a triangle
// must still lie in its own plane once that is rounded to floats.
static float epsilon_for(clv_box box)
{
    if (clv_box_is_empty(box))
        return 0;
    double diagonal = clv_box_diagonal(box);
    double reach = clv_length(clv_box_centre(box)) + diagonal / 2;
    return nextafterf((float)CLV_MAX(0.8e-6 * diagonal, 0.3e-6 * reach), INFINITY);
}

// As frexp() gives it, without the call. Zero has the least of all.
static int exponent_of(double distance)
{
    uint64_t bits;
    memcpy(&bits, &distance, sizeof bits);
    return (int)(bits >> 52 & 0x7FF) - 1022;
}

static int octave_of(const clv_scales *scales, double distance)
{
    return CLV_MIN(CLV_MAX(scales->top_octave - exponent_of(distance), 0), CLV_OCTAVES - 1);
}

// Along the axis that it is greatest on.
static double reach_of(clv_vec3 point)
{
    return CLV_MAX(fabs(point.x), CLV_MAX(fabs(point.y), fabs(point.z)));
}

// Else the least geometry would have a tolerance of 0, which is divided by.
static float above_zero(double tolerance)
{
    return CLV_MAX((float)tolerance, 0x1p-149F);
}

typedef struct octave_census {
    const clv_geometry *geometry;
    const clv_scales *scales;
    _Atomic uint64_t occupied; // A bit an octave.
} octave_census;

static inline float reach_of_corner(clv_vec3f point)
{
    return CLV_MAX(fabsf(point.x), CLV_MAX(fabsf(point.y), fabsf(point.z)));
}

static void count_octaves(void *data, clv_slice slice)
{
    octave_census *job = data;
    const clv_vec3f *positions = job->geometry->positions;
    uint64_t occupied = 0;
    for (size_t i = slice.first; i < slice.end; i++) {
        const uint32_t *corners = job->geometry->triangles[i].corners;
        float a = reach_of_corner(positions[corners[0]]),
              b = reach_of_corner(positions[corners[1]]),
              c = reach_of_corner(positions[corners[2]]);
        occupied |= 1ULL << octave_of(job->scales, CLV_MAX(a, CLV_MAX(b, c)));
    }
    job->occupied |= occupied;
}

clv_scales clv_scales_of(clv_context *context, const clv_geometry *geometry, clv_box box)
{
    clv_scales scales = {.epsilon = epsilon_for(box)};
    if (clv_box_is_empty(box))
        return scales;
    scales.top_octave = exponent_of(CLV_MAX(reach_of(box.min), reach_of(box.max)));
    octave_census census = {.geometry = geometry, .scales = &scales};
    clv_parallel_slices(context, geometry->triangle_count, count_octaves, &census);
    float limit = scales.finest = scales.epsilon;
    for (int octave = 0, empty = 0; octave < CLV_OCTAVES; octave++) {
        if (empty >= OCTAVES_APART)
            limit = above_zero(ldexp(CLV_LIMIT_A_RADIUS, scales.top_octave - octave));
        scales.limits[octave] = limit;
        empty = census.occupied >> octave & 1 ? 0 : empty + 1;
        if (!empty)
            scales.finest = limit;
    }
    return scales;
}

clv_scales clv_single_scale(clv_box box)
{
    clv_scales scales = {.epsilon = epsilon_for(box)};
    scales.finest = scales.epsilon;
    for (int octave = 0; octave < CLV_OCTAVES; octave++)
        scales.limits[octave] = scales.epsilon;
    return scales;
}

float clv_limit_of_scale(const clv_scales *scales, clv_vec3 extent)
{
    return scales->limits[octave_of(scales, reach_of(extent))];
}

clv_tolerance clv_tolerance_at(const clv_scales *scales, clv_vec3 extent, double size)
{
    double of_scale = clv_limit_of_scale(scales, extent), of_size = size * CLV_LARGEST_DISTORTION;
    double own = CLV_MIN(of_scale, of_size);
    if (own == scales->epsilon)
        return (clv_tolerance){scales->epsilon, scales->epsilon, 0};
    double distance = clv_length(extent);
    own = CLV_MIN(CLV_MAX(own, CLV_ROUNDING * distance), scales->epsilon);
    double limit = CLV_MIN(of_scale, CLV_MAX(of_size, least_limit * distance));
    return (clv_tolerance){above_zero(own), above_zero(limit), 0};
}

clv_tolerance clv_triangle_tolerance(const clv_scales *scales, const clv_vec3 corners[3])
{
    clv_vec3 extent = clv_extent_of(corners, 3);
    clv_tolerance found = clv_tolerance_at(scales, extent, clv_longest_edge(corners));
    float rounding = (float)clv_rounding_along(clv_normalize(clv_area_normal(corners)), extent);
    found.rounding = CLV_MIN(rounding, found.own);
    return found;
}
