// Finding every hit of a ray, putting the hits in order, and blending them.
#include "support/ray/caster.h"

// As shares of scale_of(). Corners that lie this near a plane are in it, give or take the
// rounding of a float. Surfaces within the second distance may be drawn in either order.
#define COPLANAR 1e-7
#define CLOSE 1e-6

#define SNAP_PIXELS (1.0 / 256)

// Hits -------------------------------------------------------------------------------------------

// For the ray through `aim`, which is at depth 1: 1 if it meets the front of the triangle, -1 for
// the back, and 0 for a miss. The hit may lie behind the eye.
static int side_met(const cone *shape, ray_vector aim)
{
    int fronts = 0, backs = 0;
    for (int k = 0; k < 3; k++) {
        ray_vector side = shape->sides[k];
        double volume = ray_dot(side, aim);
        // A ray through an edge counts as a little to the right or, failing that, below.
        double sign = volume != 0 ? volume : side.x != 0 ? side.x : -side.y;
        fronts += sign > 0;
        backs += sign < 0;
    }
    return (fronts == 3) - (backs == 3);
}

// Where that ray meets the triangle's plane, each corner weighs as much as the volume that the ray
// spans with the opposite edge.
static void weigh(const cone *shape, ray_vector aim, double weights[3])
{
    double total = 0;
    for (int k = 0; k < 3; k++)
        total += weights[k] = ray_dot(shape->sides[k], aim);
    for (int k = 0; k < 3; k++)
        weights[k] /= total;
}

// Twice the area long.
static ray_vector normal_of(const ray_triangle *triangle)
{
    const ray_corner *corners = triangle->corners;
    return ray_cross(ray_minus(corners[1].at, corners[0].at),
                     ray_minus(corners[2].at, corners[0].at));
}

// The size of the scene or, if that is vast, of the triangle's surroundings: it and the view.
static double scale_of(const ray_world *world, const ray_triangle *triangle)
{
    double farthest = 0;
    for (int k = 0; k < 3; k++)
        farthest = fmax(farthest, ray_length(triangle->corners[k].at));
    return fmin(world->diagonal, 8 * farthest);
}

// A triangle is hit at the sample, but has one colour for the whole pixel: that at its centre.
static bool try_hit(const ray_caster *caster, size_t index, ray_vector aim, ray_vector centre,
                    bool contrary, hit *found)
{
    const cone *shape = &caster->cones[index];
    int side = side_met(shape, aim);
    if (side == 0)
        return false;
    const ray_world *world = &caster->world;
    const ray_triangle *triangle = &world->triangles[index];
    const ray_material *material = &world->materials[triangle->front + (side < 0)];
    double weights[3], depth = 0;
    weigh(shape, aim, weights);
    for (int k = 0; k < 3; k++)
        depth -= weights[k] * triangle->corners[k].at.z;
    if (!material->shown || !(depth > world->near_distance && depth < world->far_distance))
        return false;

    ray_vector direction = world->orthographic ? (ray_vector){0, 0, -1} : aim;
    double steepness = fabs(ray_dot(ray_unit(normal_of(triangle)), direction));
    *found = (hit){.triangle = index,
                   .depth = depth,
                   .slack = triangle->slack * (world->orthographic ? 1 : depth * depth) +
                            CLOSE * scale_of(world, triangle) / steepness,
                   .blend = material->blend};
    weigh(shape, centre, weights);
    ray_corner point = ray_corner_mix(triangle->corners, weights, 3);
    if (world->samples > 1)
        point = ray_corner_confine(point, triangle->corners);
    return ray_shade(material, &point, contrary, found->color);
}

// Order ------------------------------------------------------------------------------------------

// NOLINTNEXTLINE(misc-no-recursion): it swaps its arguments once at most.
static bool are_coplanar(const ray_world *world, const ray_triangle *a, const ray_triangle *b)
{
    // The larger one has the better-known plane.
    if (ray_length(normal_of(a)) < ray_length(normal_of(b)))
        return are_coplanar(world, b, a);
    ray_vector normal = ray_unit(normal_of(a));
    for (int k = 0; k < 3; k++)
        if (fabs(ray_dot(normal, ray_minus(b->corners[k].at, a->corners[0].at))) >
            COPLANAR * fmax(scale_of(world, a), scale_of(world, b)))
            return false;
    return true;
}

static bool lies_behind(const ray_world *world, const hit *a, const hit *b, bool contrary)
{
    if (fabs(a->depth - b->depth) > a->slack + b->slack)
        return a->depth > b->depth;
    if (are_coplanar(world, &world->triangles[a->triangle], &world->triangles[b->triangle]))
        return a->triangle < b->triangle;
    return (a->depth > b->depth) != contrary;
}

// Fills `hits`, far to near, and returns their number.
static size_t find_hits(ray_caster *caster, ray_vector sample, ray_vector centre, bool contrary)
{
    const ray_world *world = &caster->world;
    const cell *list = ray_cell_at(caster, sample);
    ray_vector aim = ray_unproject(world, sample), centre_aim = ray_unproject(world, centre);
    size_t count = 0;
    for (size_t i = 0; i < list->count; i++) {
        hit found;
        if (!try_hit(caster, list->triangles[i], aim, centre_aim, contrary, &found))
            continue;
        size_t place = count++;
        for (; place > 0 && lies_behind(world, &found, &caster->hits[place - 1], contrary); place--)
            caster->hits[place] = caster->hits[place - 1];
        caster->hits[place] = found;
    }
    return count;
}

// Pixels -----------------------------------------------------------------------------------------

static ray_vector sample_at(int samples, int index, ray_vector centre)
{
    // In sixteenths of a pixel, as docs/pixels.md lists them.
    static const int one[2] = {0, 0};
    static const int four[4][2] = {{-2, -6}, {6, -2}, {-6, 2}, {2, 6}};
    static const int sixteen[16][2] = {{1, 1},  {-1, -3}, {-3, 2}, {4, -1}, {-5, -2}, {2, 5},
                                       {5, 3},  {3, -5},  {-2, 6}, {0, -7}, {-4, -6}, {-6, 4},
                                       {-8, 0}, {7, -4},  {6, 7},  {-7, -8}};
    const int *offset = samples == 16 ? sixteen[index] : samples == 4 ? four[index % 4] : one;
    return (ray_vector){centre.x + offset[0] / 16.0, centre.y + offset[1] / 16.0, 1};
}

// Whether a ray passes within `reach` of an edge, at depth 1.
static bool grazes(const cone *shape, ray_vector aim, double reach)
{
    int fronts = 0, backs = 0;
    for (int k = 0; k < 3; k++) {
        ray_vector side = shape->sides[k];
        double distance = ray_dot(side, aim) / hypot(side.x, side.y);
        fronts += distance > reach;
        backs += distance < -reach;
    }
    return (fronts == 0 || backs == 0) && fronts + backs < 3;
}

bool ray_pixel_is_on_edge(const ray_caster *caster, int x, int y)
{
    const ray_world *world = &caster->world;
    for (int i = 0; i < world->samples; i++) {
        ray_vector sample = sample_at(world->samples, i, (ray_vector){x + 0.5, y + 0.5, 1});
        const cell *list = ray_cell_at(caster, sample);
        for (size_t k = 0; k < list->count; k++)
            if (grazes(&caster->cones[list->triangles[k]], ray_unproject(world, sample),
                       SNAP_PIXELS / world->scale))
                return true;
    }
    return false;
}

int ray_cast_samples(ray_caster *caster, double x, double y, bool contrary, bool *covered,
                     ray_color colors[RAY_MAX_SAMPLES])
{
    const ray_world *world = &caster->world;
    ray_vector centre = {x + 0.5, y + 0.5, 1};
    for (int i = 0; i < world->samples; i++) {
        size_t count = find_hits(caster, sample_at(world->samples, i, centre), centre, contrary);
        *covered |= count > 0;
        colors[i] = world->background;
        for (const hit *own = caster->hits; own < caster->hits + count; own++) {
            size_t stroke = world->triangles[own->triangle].stroke;
            if (!stroke || own + 1 == caster->hits + count ||
                world->triangles[own[1].triangle].stroke != stroke)
                ray_blend(&colors[i], own->color, own->blend);
        }
    }
    return world->samples;
}
