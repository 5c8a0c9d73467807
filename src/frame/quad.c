#include "frame/quad.h"

// Counter-clockwise from the bottom left.
static const double signs[4][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, 1}};

typedef struct end {
    clv_vec3 position;
    clv_uv uv;
    uint32_t color;
} end;

static inline end end_of(const clv_draw_item *item, const clv_affine *to_view, uint32_t vertex)
{
    const clv_geometry *geometry = &item->geometry;
    return (end){clv_map_point(to_view, clv_widen(geometry->positions[vertex])),
                 geometry->uvs[0] ? geometry->uvs[0][vertex] : (clv_uv){0, 0},
                 geometry->colors ? geometry->colors[vertex] : UINT32_MAX};
}

static end between(end from, end to, double t)
{
    end mixed = {clv_lerp(from.position, to.position, t),
                 {(float)(from.uv.u + t * (to.uv.u - from.uv.u)),
                  (float)(from.uv.v + t * (to.uv.v - from.uv.v))},
                 0};
    for (int shift = 0; shift < 32; shift += 8) {
        double low = from.color >> shift & 255, high = to.color >> shift & 255;
        mixed.color |= (uint32_t)lrint(low + t * (high - low)) << shift;
    }
    return mixed;
}

static bool clip_line(end ends[2], clv_plane plane)
{
    double first = clv_plane_distance(plane, ends[0].position);
    double second = clv_plane_distance(plane, ends[1].position);
    if (first >= 0 && second >= 0)
        return true;
    if (!(first > 0 || second > 0))
        return false;
    ends[second < 0] = between(ends[0], ends[1], first / (first - second));
    return true;
}

// If so, it lies well within all the planes below.
static inline bool is_in_view(const clv_frustum *frustum, clv_vec3 point)
{
    double w = frustum->orthographic ? 1 : -point.z;
    return clv_frustum_has_depth(frustum, -point.z) &&
           CLV_MAX(fabs(point.x), fabs(point.y)) * frustum->scale <=
               CLV_MIN(frustum->width, frustum->height) * w * 0.99;
}

// An end that lay far off the screen would leave no digits for the width of the band.
static __attribute__((noinline)) bool clip_to_view(const clv_frustum *frustum, end ends[2],
                                                   double pixels)
{
    if (!clip_line(ends, (clv_plane){{0, 0, -1}, -frustum->near_distance}) ||
        !clip_line(ends, (clv_plane){{0, 0, 1}, frustum->far_distance}))
        return false;
    for (int side = 0; side < 4; side++) {
        double sign = side & 1 ? 1 : -1;
        double reach = ((side < 2 ? frustum->width : frustum->height) + pixels) / frustum->scale;
        clv_plane plane = {
            {side < 2 ? sign : 0, side < 2 ? 0 : sign, frustum->orthographic ? 0 : -reach},
            frustum->orthographic ? reach : 0};
        if (!clip_line(ends, plane))
            return false;
    }
    return true;
}

// A band from one end to the other that reaches half its width past each.
static bool band(const clv_frustum *frustum, end ends[2], double pixels, clv_quad *quad)
{
    if (!(is_in_view(frustum, ends[0].position) && is_in_view(frustum, ends[1].position)) &&
        !clip_to_view(frustum, ends, pixels))
        return false;
    clv_vec3 from = clv_lift(frustum, ends[0].position, pixels);
    clv_vec3 to = clv_lift(frustum, ends[1].position, pixels);
    double from_w = frustum->orthographic ? 1 : -from.z, to_w = frustum->orthographic ? 1 : -to.z;
    // In pixels, once it is multiplied by scale / (from_w to_w).
    clv_vec3 run = {to.x * from_w - from.x * to_w, to.y * from_w - from.y * to_w, 0};
    double length = sqrt(run.x * run.x + run.y * run.y), half_width = pixels / 2 / frustum->scale;
    clv_vec3 along = length * frustum->scale > 1e-6 * from_w * to_w
                         ? clv_scale(run, half_width / length)
                         : (clv_vec3){half_width, 0, 0};
    clv_vec3 across = {-along.y, along.x, 0};
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        int which = signs[i][0] > 0;
        clv_vec3 out = clv_add(clv_scale(along, signs[i][0]), clv_scale(across, signs[i][1]));
        quad->corners[i] = clv_add(which ? to : from, clv_scale(out, which ? to_w : from_w));
        quad->uvs[i] = ends[which].uv;
        quad->colors[i] = ends[which].color;
    }
    return true;
}

static bool sprite(const clv_frustum *frustum, const clv_draw_item *item, end centre,
                   clv_quad *quad)
{
    double half_width = item->size[0] / 2.0 * (1 + frustum->shear.x_by_x);
    double half_height = item->size[1] / 2.0;
    for (int i = 0; i < 4; i++) {
        clv_vec3 out = {signs[i][0] * half_width, signs[i][1] * half_height, 0};
        quad->corners[i] = clv_add(centre.position, out);
        quad->uvs[i] = (clv_uv){signs[i][0] > 0 ? 1.0F : 0.0F, signs[i][1] < 0 ? 1.0F : 0.0F};
        quad->colors[i] = centre.color;
    }
    return clv_frustum_has_depth(frustum, -centre.position.z);
}

bool clv_quad_of(const clv_frustum *frustum, const clv_draw_item *item, const clv_affine *to_view,
                 uint32_t primitive, clv_quad *quad)
{
    bool is_line = item->topology == CLV_LINES;
    const uint32_t *corners = item->corners + (size_t)primitive * (is_line ? 2 : 1);
    end first = end_of(item, to_view, corners[0]);
    if (item->topology == CLV_SPRITES)
        return sprite(frustum, item, first, quad);
    end ends[2] = {first, is_line ? end_of(item, to_view, corners[1]) : first};
    return band(frustum, ends, item->size[0], quad);
}

clv_vec3 clv_disc_corner(const clv_quad *quad, uint32_t corner)
{
    // Half of the cosines, times the radius that gives the polygon its area.
    static const double cosines[CLV_DISC_CORNERS] = {
        0.5065,  0.46794,  0.35815,  0.19383,  0, -0.19383, -0.35815, -0.46794,
        -0.5065, -0.46794, -0.35815, -0.19383, 0, 0.19383,  0.35815,  0.46794};
    const clv_vec3 *square = quad->corners;
    clv_vec3 across = clv_scale(clv_sub(square[1], square[0]), 0.5 + cosines[corner]);
    clv_vec3 up = clv_scale(clv_sub(square[3], square[0]),
                            0.5 + cosines[(corner + CLV_DISC_CORNERS * 3 / 4) % CLV_DISC_CORNERS]);
    return clv_add(square[0], clv_add(across, up));
}

bool clv_disc_quad_of(const clv_frustum *frustum, const clv_draw_item *item,
                      const clv_affine *to_view, uint32_t index, clv_quad *quad)
{
    if (!clv_quad_of(frustum, item, to_view, index / CLV_DISC_QUADS, quad))
        return false;
    clv_quad square = *quad;
    for (uint32_t i = 0; i < 4; i++)
        quad->corners[i] = clv_disc_corner(&square, i ? index % CLV_DISC_QUADS * 2 + i : 0);
    return true;
}
