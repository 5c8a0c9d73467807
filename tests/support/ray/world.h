// What the ray caster sees: triangles in the camera's coordinates, in input order.
#ifndef CLV_TESTS_RAY_WORLD_H
#define CLV_TESTS_RAY_WORLD_H

#include "support/ray/ray.h"

#include <math.h>

// The eye is at the origin, x runs right, y up, and z is minus the depth.
typedef struct ray_vector {
    double x, y, z;
} ray_vector;

static inline ray_vector ray_along(ray_vector from, double steps, ray_vector step)
{
    return (ray_vector){from.x + steps * step.x, from.y + steps * step.y, from.z + steps * step.z};
}

static inline ray_vector ray_minus(ray_vector a, ray_vector b)
{
    return ray_along(a, -1, b);
}

static inline double ray_dot(ray_vector a, ray_vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline ray_vector ray_cross(ray_vector a, ray_vector b)
{
    return (ray_vector){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double ray_length(ray_vector a)
{
    return sqrt(ray_dot(a, a));
}

// Not a number becomes `low`.
static inline double ray_clamp(double value, double low, double high)
{
    return value > high ? high : value > low ? value : low;
}

static inline ray_vector ray_unit(ray_vector a)
{
    double length = ray_length(a);
    return length > 0 ? (ray_vector){a.x / length, a.y / length, a.z / length} : a;
}

typedef struct ray_map {
    const uint32_t *texels; // NULL for no texture. Red is the low byte.
    int width, height;
    clv_sampler sampler;
} ray_map;

typedef struct ray_material {
    bool shown;
    bool headlight, linear_colors;
    double color[4], emissive[3];
    ray_map texture, emissive_texture;
    clv_alpha alpha;
    double cutoff;
    clv_blend blend;
} ray_material;

typedef struct ray_corner {
    ray_vector at;
    double color[4], linear_color[4]; // One colour, mixed in each of the two ways.
    double uv[2][2];
    double light; // What the headlight leaves of the colour.
} ray_corner;

typedef struct ray_triangle {
    ray_corner corners[3]; // Counter-clockwise from the front.
    size_t front;          // Its material. The back's is the next.
    // How far the rules for drawing it leave its depth open or, in perspective, one over its depth.
    double slack;
    size_t stroke; // For a line, a number from 1 that only its polyline has.
} ray_triangle;

typedef struct ray_world {
    ray_triangle *triangles;
    ray_material *materials;
    size_t triangle_count, material_count;
    double diagonal; // Of the scene's box.
    ray_color background;
    int width, height, samples;
    bool orthographic;
    double scale; // Pixels for a unit of length, at a depth of 1.
    double near_distance, far_distance;
} ray_world;

void ray_world_gather(ray_world *world, const clv_scene *scene, const clv_view *view);
void ray_world_free(ray_world *world);

// The length that one pixel spans at a depth.
static inline double ray_pixel_size(const ray_world *world, double depth)
{
    return (world->orthographic ? 1 : depth) / world->scale;
}

// Where a point shows: x and y in pixels from the top left, and its depth as z.
static inline ray_vector ray_project(const ray_world *world, ray_vector at)
{
    double size = ray_pixel_size(world, -at.z);
    return (ray_vector){world->width / 2.0 + at.x / size, world->height / 2.0 - at.y / size, -at.z};
}

static inline ray_vector ray_unproject(const ray_world *world, ray_vector shown)
{
    double size = ray_pixel_size(world, shown.z);
    return (ray_vector){(shown.x - world->width / 2.0) * size,
                        (world->height / 2.0 - shown.y) * size, -shown.z};
}

// The sum of `count` corners, each times its weight.
ray_corner ray_corner_mix(const ray_corner *corners, const double *weights, int count);

// A pixel's centre may lie beside the triangle that it is shaded from. Its colour and light are
// then held to the corners' range, widened by its own length each way.
ray_corner ray_corner_confine(ray_corner point, const ray_corner corners[3]);

// These add what is not a polygon as two triangles that face the eye. `front` is the material.
void ray_add_sprite(ray_world *world, size_t front, ray_corner centre, double width, double height);
void ray_add_point(ray_world *world, size_t front, ray_corner centre, double pixels);
void ray_add_line(ray_world *world, size_t front, const ray_corner ends[2], double pixels);
void ray_add_triangle(ray_world *world, const ray_triangle *triangle);

// The colour of a surface, with straight alpha. False in a hole of a cut-out. `contrary` decides
// the other way where alpha is within one level of the cutoff.
bool ray_shade(const ray_material *material, const ray_corner *point, bool contrary,
               double color[4]);
void ray_blend(ray_color *behind, const double color[4], clv_blend blend);

enum { RAY_MAX_SAMPLES = 16 };

// Colours the samples of a pixel, which may be moved, and returns their number. Close calls go the
// other way if `contrary`. `covered` is set if a ray hits something, or else left alone.
int ray_cast_samples(ray_caster *caster, double x, double y, bool contrary, bool *covered,
                     ray_color colors[RAY_MAX_SAMPLES]);

// Whether a sample of the pixel is nearer to the edge of a triangle than snapping can move that.
bool ray_pixel_is_on_edge(const ray_caster *caster, int x, int y);

// Resizes an array, or ends the program.
void *ray_resize(void *items, size_t count, size_t size);

// Makes room for one more item in an array that only ever grew through this call.
void *ray_grow(void *items, size_t count, size_t size);

#endif
