#include "bake/sample_point.h"

#include "base/sort.h"
#include "geometry/triangle.h"

// In texels. Filtering reads the corners of the square that a point is in, and then those are
// blurred with their neighbours.
static const double seen_within = 1.42, needed_within = 2.84;

// What rounding of the second uvs can do, in texels.
static const double slack = 0.01;

static clv_vec3 incentre(const clv_vec3 corners[3])
{
    double weights[3], perimeter = 0;
    for (int k = 0; k < 3; k++)
        perimeter += weights[k] = clv_length(clv_sub(corners[(k + 1) % 3], corners[(k + 2) % 3]));
    return perimeter > 0 ? clv_scale(clv_blend_corners(corners, weights), 1 / perimeter)
                         : corners[0];
}

static void find_steps(clv_footprint *self)
{
    clv_vec3 a = clv_sub(self->texels[1], self->texels[0]),
             b = clv_sub(self->texels[2], self->texels[0]);
    clv_vec3 first = clv_sub(self->corners[1], self->corners[0]),
             second = clv_sub(self->corners[2], self->corners[0]);
    double area = clv_cross(a, b).z;
    if (fabs(area) <= slack * CLV_MAX(clv_length(a), clv_length(b)))
        return;
    self->facing = clv_normalize(clv_cross(first, second));
    self->across = clv_scale(clv_sub(clv_scale(first, b.y), clv_scale(second, a.y)), 1 / area);
    self->down = clv_scale(clv_sub(clv_scale(second, a.x), clv_scale(first, b.x)), 1 / area);
}

clv_footprint clv_footprint_of(const clv_baker *baker, uint32_t triangle)
{
    const clv_geometry *geometry = &baker->receivers;
    const clv_surface_options *options = clv_options_of(baker, &geometry->triangles[triangle]);
    bool is_probe =
        clv_surface_of(baker, &geometry->triangles[triangle])->flags & CLV_SURFACE_PROBE;
    clv_footprint self = {.source = {baker, options->channels, options->model, is_probe}};
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = geometry->triangles[triangle].corners[k];
        clv_uv uv = geometry->uvs[1][vertex];
        self.texels[k] = (clv_vec3){clv_clamp(uv.u, 0, 1) * baker->level->width - 0.5,
                                    clv_clamp(uv.v, 0, 1) * baker->level->height - 0.5, 0};
        self.corners[k] = clv_widen(geometry->positions[vertex]);
        self.normals[k] = clv_widen(geometry->normals[vertex]);
    }
    self.facing = self.normals[0];
    self.middle = incentre(self.corners);
    find_steps(&self);
    return self;
}

// In texels.
static double squared_distance(const clv_footprint *footprint, clv_vec3 point)
{
    double weights[3];
    clv_nearest_weights(footprint->texels, point, weights);
    clv_vec3 gap = clv_sub(point, clv_blend_corners(footprint->texels, weights));
    return clv_dot(gap, gap);
}

// Goes from one point towards another, but stops short of any wall.
static clv_vec3 approach(clv_ray_source source, clv_vec3 from, clv_vec3 to)
{
    clv_vec3 direction = clv_normalize(clv_sub(to, from));
    double length = clv_length(clv_sub(to, from));
    clv_triangle_hit hit;
    if (length == 0 || !clv_trace_nearest(source, from, direction, length + CLV_LIFT, &hit))
        return to;
    return clv_add(from, clv_scale(direction, CLV_MAX(hit.distance - CLV_LIFT, 0)));
}

clv_sample_point clv_sample_point_at(const clv_baker *baker, const clv_footprint *footprint,
                                     uint32_t texel, double dx, double dy)
{
    uint32_t row = texel / baker->level->width, column = texel % baker->level->width;
    clv_vec3 point = {column + dx, row + dy, 0};
    double weights[3];
    clv_nearest_weights(footprint->texels, point, weights);
    clv_vec3 lift = clv_scale(footprint->facing, CLV_LIFT);
    clv_vec3 nearest = clv_blend_corners(footprint->corners, weights);
    clv_sample_point found = {clv_add(nearest, lift),
                              clv_normalize(clv_blend_corners(footprint->normals, weights))};
    if (weights[0] > slack && weights[1] > slack && weights[2] > slack)
        return found;
    // A point on the edge may lie in a wall, so the approach starts a little way in.
    clv_vec3 inwards = clv_sub(footprint->middle, nearest);
    double share = clv_clamp(2 / clv_length(inwards), 0, 1);
    clv_vec3 beyond = clv_sub(point, clv_blend_corners(footprint->texels, weights));
    clv_vec3 rest =
        clv_add(clv_scale(footprint->across, beyond.x), clv_scale(footprint->down, beyond.y));
    found.position = approach(footprint->source, clv_add(found.position, clv_scale(inwards, share)),
                              clv_add(found.position, rest));
    return found;
}

static void claim_for(clv_baker *baker, uint32_t triangle)
{
    clv_footprint footprint = clv_footprint_of(baker, triangle);
    clv_box box = clv_box_empty();
    for (int k = 0; k < 3; k++)
        box = clv_box_include(box, footprint.texels[k]);
    int width = (int)baker->level->width, height = (int)baker->level->height;
    int left = (int)floor(box.min.x + slack), right = (int)ceil(box.max.x - slack);
    int top = (int)floor(box.min.y + slack), bottom = (int)ceil(box.max.y - slack);
    for (int y = CLV_MAX(top - 1, 0); y <= CLV_MIN(bottom + 1, height - 1); y++)
        for (int x = CLV_MAX(left - 1, 0); x <= CLV_MIN(right + 1, width - 1); x++) {
            double square = squared_distance(&footprint, (clv_vec3){x, y, 0});
            if (square > needed_within * needed_within) {
                x += (int)(sqrt(square) - needed_within); // None of these can be near enough.
                continue;
            }
            clv_texel *texel = &baker->texels[(size_t)y * width + x];
            if (texel->owner == CLV_NONE || square < texel->distance) {
                texel->owner = triangle;
                texel->distance = (float)square;
            }
            texel->is_seen |= square < seen_within * seen_within && x >= CLV_MAX(left, 1) &&
                              x <= CLV_MIN(right, width - 2) && y >= CLV_MAX(top, 1) &&
                              y <= CLV_MIN(bottom, height - 2);
        }
}

bool clv_bake_claim(clv_baker *baker)
{
    size_t count = (size_t)baker->level->width * baker->level->height;
    baker->texels = clv_alloc(baker->context, count, sizeof *baker->texels);
    baker->owned = clv_alloc(baker->context, count, 2 * sizeof *baker->owned);
    if (!baker->texels || !baker->owned)
        return false;
    for (size_t i = 0; i < count; i++)
        baker->texels[i] = (clv_texel){.owner = CLV_NONE, .openness = 1};
    for (uint32_t i = 0; i < baker->receivers.triangle_count; i++)
        claim_for(baker, i);
    for (uint32_t i = 0; i < count; i++)
        if (baker->texels[i].owner != CLV_NONE)
            baker->owned[baker->owned_count++] = clv_keyed(baker->texels[i].owner, i);
    clv_sort_keyed(baker->owned, baker->owned + count, baker->owned_count);
    return true;
}
