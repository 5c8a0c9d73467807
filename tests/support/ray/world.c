// The list of triangles, and how sprites, points and lines become triangles.
#include "support/ray/world.h"

#include <stdlib.h>

void *ray_resize(void *items, size_t count, size_t size)
{
    items = reallocarray(items, count + 1, size);
    if (!items)
        abort();
    return items;
}

void *ray_grow(void *items, size_t count, size_t size)
{
    bool full = (count & (count - 1)) == 0;
    return full ? ray_resize(items, 2 * count, size) : items;
}

void ray_world_free(ray_world *world)
{
    free(world->triangles);
    free(world->materials);
}

ray_corner ray_corner_mix(const ray_corner *corners, const double *weights, int count)
{
    ray_corner sum = {0};
    for (int i = 0; i < count; i++) {
        sum.at = ray_along(sum.at, weights[i], corners[i].at);
        sum.light += weights[i] * corners[i].light;
        for (int k = 0; k < 4; k++) {
            sum.color[k] += weights[i] * corners[i].color[k];
            sum.linear_color[k] += weights[i] * corners[i].linear_color[k];
            sum.uv[k / 2][k % 2] += weights[i] * corners[i].uv[k / 2][k % 2];
        }
    }
    return sum;
}

static double confine(double value, double a, double b, double c)
{
    double low = a < b ? a : b, high = a < b ? b : a;
    low = c < low ? c : low;
    high = c > high ? c : high;
    return ray_clamp(value, low - (high - low), high + (high - low));
}

ray_corner ray_corner_confine(ray_corner point, const ray_corner corners[3])
{
    point.light = confine(point.light, corners[0].light, corners[1].light, corners[2].light);
    for (int k = 0; k < 4; k++) {
        point.color[k] =
            confine(point.color[k], corners[0].color[k], corners[1].color[k], corners[2].color[k]);
        point.linear_color[k] = confine(point.linear_color[k], corners[0].linear_color[k],
                                        corners[1].linear_color[k], corners[2].linear_color[k]);
    }
    return point;
}

void ray_add_triangle(ray_world *world, const ray_triangle *triangle)
{
    world->triangles = ray_grow(world->triangles, world->triangle_count, sizeof *triangle);
    world->triangles[world->triangle_count++] = *triangle;
}

static void add_quad(ray_world *world, size_t front, const ray_corner quad[4], double slack)
{
    ray_add_triangle(world, &(ray_triangle){{quad[0], quad[1], quad[2]}, front, slack, 0});
    ray_add_triangle(world, &(ray_triangle){{quad[0], quad[2], quad[3]}, front, slack, 0});
}

// Counter-clockwise from the bottom left.
static const double quad_signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

void ray_add_sprite(ray_world *world, size_t front, ray_corner centre, double width, double height)
{
    ray_corner quad[4];
    for (int i = 0; i < 4; i++) {
        quad[i] = centre;
        quad[i].at.x += quad_signs[i][0] * width / 2;
        quad[i].at.y += quad_signs[i][1] * height / 2;
        quad[i].uv[0][0] = (1 + quad_signs[i][0]) / 2;
        quad[i].uv[0][1] = (1 - quad_signs[i][1]) / 2;
    }
    add_quad(world, front, quad, 0);
}

// Where a corner of a point or line shows, lifted toward the eye by half its width.
static ray_vector project_lifted(const ray_world *world, ray_vector at, double pixels)
{
    ray_vector shown = ray_project(world, at);
    shown.z -= pixels / 2 * ray_pixel_size(world, shown.z);
    return shown;
}

// A band from one end to the other, which reaches half its width past each.
static void add_band(ray_world *world, size_t front, const ray_corner ends[2], double pixels)
{
    ray_vector shown[2] = {project_lifted(world, ends[0].at, pixels),
                           project_lifted(world, ends[1].at, pixels)};
    ray_vector run = {shown[1].x - shown[0].x, shown[1].y - shown[0].y, 0};
    double length = ray_length(run);
    ray_vector along = length > 0 ? ray_unit(run) : (ray_vector){1, 0, 0};
    ray_vector across = {along.y, -along.x, 0};
    ray_corner quad[4];
    for (int i = 0; i < 4; i++) {
        int end = quad_signs[i][0] > 0;
        ray_vector corner = ray_along(shown[end], quad_signs[i][0] * pixels / 2, along);
        quad[i] = ends[end];
        quad[i].at = ray_unproject(world, ray_along(corner, quad_signs[i][1] * pixels / 2, across));
    }
    // The caps stretch the line's depths by half a width, which a renderer may do after clipping
    // it.
    double rise = world->orthographic ? shown[1].z - shown[0].z : 1 / shown[1].z - 1 / shown[0].z;
    add_quad(world, front, quad, fabs(rise) * pixels / (length + pixels));
}

void ray_add_point(ray_world *world, size_t front, ray_corner centre, double pixels)
{
    if (-centre.at.z > world->near_distance && -centre.at.z < world->far_distance)
        add_band(world, front, (ray_corner[]){centre, centre}, pixels);
}

// Keeps the part of a line that is deeper than `depth` or, with a `sign` of -1, less deep.
static bool clip_line(ray_corner ends[2], double depth, double sign)
{
    double past[2] = {sign * (-ends[0].at.z - depth), sign * (-ends[1].at.z - depth)};
    if (past[0] <= 0 && past[1] <= 0)
        return false;
    if (past[0] < 0 || past[1] < 0) {
        double share = past[0] / (past[0] - past[1]);
        ends[past[1] < 0] = ray_corner_mix(ends, (double[]){1 - share, share}, 2);
    }
    return true;
}

void ray_add_line(ray_world *world, size_t front, const ray_corner ends[2], double pixels)
{
    ray_corner kept[2] = {ends[0], ends[1]};
    if (clip_line(kept, world->near_distance, 1) && clip_line(kept, world->far_distance, -1))
        add_band(world, front, kept, pixels);
}
