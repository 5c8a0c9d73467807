// A scanline rasteriser with no tiles. A frame needs hundreds of small maps, so each thread draws
// whole ones, and most triangles cover a texel or none.
#include "render/shadow/casting.h"

#include "base/maths.h"
#include "geometry/clip.h"

// Nothing that is nearer to a lamp than this casts a shadow.
static const double near_distance = 1e-5;

// What a surface does to the light ----------------------------------------------------------------

static bool blocks_all(const clv_shading *shading)
{
    return shading && !shading->translucent;
}

static bool tints(const clv_shading *shading)
{
    return shading && shading->translucent && shading->blend != CLV_BLEND_ADD;
}

clv_view_caster clv_view_caster_of(const clv_snapshot *snapshot, const clv_caster *caster,
                                   const clv_affine *to_view)
{
    clv_view_caster own = {.geometry = &caster->mesh->geometry, .to_view = *to_view};
    for (int side = 0; side < 2 && caster->faces.sides[side] != CLV_NONE; side++) {
        own.sides[side] = &snapshot->shadings.items[caster->faces.sides[side]];
        own.is_opaque |= blocks_all(own.sides[side]);
        own.has_tint |= tints(own.sides[side]);
    }
    // An opaque surface casts a shadow from the side that is not drawn, too.
    if (!own.sides[1] && own.is_opaque)
        own.sides[1] = own.sides[0];
    return own;
}

// The light that a translucent surface passes where it has no gaps, before its texture.
static void find_transmittance(const clv_shading *shading, bool from_behind, float passed[3])
{
    const clv_brdf *brdf = &shading->brdf;
    const float colors[3] = {shading->color.r, shading->color.g, shading->color.b};
    for (int i = 0; i < 3; i++) {
        passed[i] = shading->blend == CLV_BLEND_MULTIPLY ? colors[i] * colors[i] : 0;
        if (!clv_shading_is_glass(shading))
            continue;
        passed[i] =
            brdf->color[i] * brdf->transmission * (1 - CLV_MIN(brdf->f0[i], 1) * brdf->specular);
        if (brdf->metallic < 1) // Otherwise a texture says where the metal is.
            passed[i] *= 1 - brdf->metallic;
        if (!from_behind)
            passed[i] *= (float)clv_pow(2, CLV_MAX(brdf->log_transmittance[i], -100));
    }
}

// Scan conversion --------------------------------------------------------------------------------

// One face of a map, and the triangle in hand.
typedef struct shadow_raster {
    const clv_shadow_map *map;
    bool tinting; // It draws into the tints, which have half the rows and columns.
    float *nearness;
    clv_shadow_tint *tints;
    int width, height;
    const clv_view_caster *caster;
    float passed[2][3]; // By side.

    const clv_shading *shading;
    int side;
    float alpha;
    const clv_texture_map *texture; // NULL if it has no say.
    clv_vec3 uv_planes[2];          // Over the nearness, in perspective.
    clv_mip_level level;
} shadow_raster;

// The plane (a, b, c) that has these values at the corners' x and y.
static clv_vec3 plane_through(const clv_vec3 at[3], double per_area, double first, double second,
                              double third)
{
    double a =
        ((second - first) * (at[2].y - at[0].y) - (third - first) * (at[1].y - at[0].y)) * per_area;
    double b =
        ((third - first) * (at[1].x - at[0].x) - (second - first) * (at[2].x - at[0].x)) * per_area;
    return (clv_vec3){a, b, first - a * at[0].x - b * at[0].y};
}

static uint32_t texel_at(const shadow_raster *job, int x, int y, float nearness)
{
    const clv_texture_map *map = job->texture;
    double per_w = job->map->kind == CLV_SHADOW_PARALLEL ? 1 : 1 / (double)nearness;
    clv_vec3 at = {x, y, 1};
    uint32_t column =
        clv_texel_index(clv_dot(job->uv_planes[0], at) * per_w, map->wrap_u, job->level.width);
    uint32_t row =
        clv_texel_index(clv_dot(job->uv_planes[1], at) * per_w, map->wrap_v, job->level.height);
    return map->texture->texels[job->level.first_texel + row * (uint32_t)job->level.width + column];
}

static void add_tint(const shadow_raster *job, int x, int y, float nearness, uint32_t texel,
                     float alpha)
{
    clv_shadow_tint *tint = &job->tints[y * job->width + x];
    int opaque_texel = 2 * (y * 2 * job->width + x); // That map has twice the resolution.
    if (alpha == 0 || nearness < job->nearness[opaque_texel])
        return;
    tint->farthest = tint->nearest == CLV_NO_CASTER ? nearness : CLV_MIN(tint->farthest, nearness);
    tint->nearest = CLV_MAX(tint->nearest, nearness);
    uint32_t product = 0;
    for (int i = 0; i < 3; i++) {
        float color = (float)(texel >> 8 * i & 255) / 255; // Its square will do for linear light.
        float passed = 1 - alpha + alpha * job->passed[job->side][i] * color * color;
        product |= (uint32_t)((float)(tint->transmittance >> 10 * i & 1023) * passed + 0.5F)
                   << 10 * i;
    }
    tint->transmittance = product;
}

static void draw_texel(const shadow_raster *job, int x, int y, float nearness)
{
    const clv_shading *shading = job->shading;
    uint32_t texel = job->texture ? texel_at(job, x, y, nearness) : UINT32_MAX;
    float alpha = job->alpha * (float)(texel >> 24) / 255;
    if (shading->alpha == CLV_ALPHA_CUTOUT && alpha < shading->cutoff)
        return;
    float *nearest = &job->nearness[y * job->width + x];
    if (job->tinting)
        add_tint(job, x, y, nearness, texel,
                 shading->color.a * (shading->alpha == CLV_ALPHA_BLEND ? alpha : 1));
    else
        *nearest = CLV_MAX(*nearest, nearness);
}

static void draw_span(const shadow_raster *job, int y, int left, int right, clv_vec3 plane)
{
    typedef float four_floats __attribute__((vector_size(16), aligned(4)));
    typedef int32_t four_ints __attribute__((vector_size(16)));
    float first = (float)(plane.x * left + plane.y * y + plane.z), slope = (float)plane.x;
    int x = left;
    if (job->tinting || job->shading->alpha == CLV_ALPHA_CUTOUT) {
        for (; x < right; x++)
            draw_texel(job, x, y, first + slope * (float)(x - left));
        return;
    }
    float *row = job->nearness + (ptrdiff_t)y * job->width;
    for (four_floats steps = {0, 1, 2, 3}; x + 4 <= right; x += 4, steps += 4) {
        four_floats own = first + slope * steps, old = *(four_floats *)(row + x);
        four_ints nearer = own > old;
        *(four_floats *)(row + x) =
            (four_floats)(((four_ints)own & nearer) | ((four_ints)old & ~nearer));
    }
    for (; x < right; x++)
        row[x] = CLV_MAX(row[x], first + slope * (float)(x - left));
}

// The first whole number that is not less, within the texels that may be drawn or just past them.
static int first_texel(double coordinate, int size)
{
    double last = size - 2, kept = coordinate > 1 ? CLV_MIN(coordinate, last) : 1;
    return (size - 2) - (int)(last - kept);
}

// Each edge is followed from its upper end, so neighbours neither overlap nor leave a gap.
static void scan(const shadow_raster *job, const clv_vec3 at[3], clv_vec3 plane)
{
    int top = at[1].y < at[0].y, bottom = !top, middle = 2;
    if (at[2].y < at[top].y) {
        middle = top;
        top = 2;
    } else if (at[2].y > at[bottom].y) {
        middle = bottom;
        bottom = 2;
    }
    const clv_vec3 ends[3] = {at[top], at[middle], at[bottom]};
    double long_slope = (ends[2].x - ends[0].x) / (ends[2].y - ends[0].y);
    for (int half = 0; half < 2; half++) {
        clv_vec3 from = ends[half], to = ends[half + 1];
        int y = first_texel(from.y, job->height), end = first_texel(to.y, job->height);
        double slope = y < end ? (to.x - from.x) / (to.y - from.y) : 0;
        for (; y < end; y++) {
            int one = first_texel(ends[0].x + (y - ends[0].y) * long_slope, job->width);
            int other = first_texel(from.x + (y - from.y) * slope, job->width);
            draw_span(job, y, CLV_MIN(one, other), CLV_MAX(one, other), plane);
        }
    }
}

static void find_texture(shadow_raster *job, const clv_vec3 at[3], const clv_vec3 uvs[3],
                         double per_area)
{
    const clv_texture *texture = job->texture->texture;
    double shares[3];
    for (int i = 0; i < 3; i++)
        shares[i] = job->map->kind == CLV_SHADOW_PARALLEL ? 1 : at[i].z;
    job->uv_planes[0] = plane_through(at, per_area, uvs[0].x * shares[0], uvs[1].x * shares[1],
                                      uvs[2].x * shares[2]);
    job->uv_planes[1] = plane_through(at, per_area, uvs[0].y * shares[0], uvs[1].y * shares[1],
                                      uvs[2].y * shares[2]);
    double share = fabs(clv_cross(clv_sub(uvs[1], uvs[0]), clv_sub(uvs[2], uvs[0])).z * per_area);
    const clv_mip_level *level = texture->levels;
    while (level + 1 < texture->levels + texture->level_count &&
           share * level->width * level->height > 16)
        level++;
    job->level = *level;
}

static bool misses_all_texels(const shadow_raster *job, const clv_vec3 at[3])
{
    double top = CLV_MIN(CLV_MIN(at[0].y, at[1].y), at[2].y),
           bottom = CLV_MAX(CLV_MAX(at[0].y, at[1].y), at[2].y);
    double left = CLV_MIN(CLV_MIN(at[0].x, at[1].x), at[2].x),
           right = CLV_MAX(CLV_MAX(at[0].x, at[1].x), at[2].x);
    return (int)(first_texel(top, job->height) == first_texel(bottom, job->height)) |
           (int)(first_texel(left, job->width) == first_texel(right, job->width));
}

// The corners are a texel's x and y, and a nearness. `weights` place each in the mesh's triangle.
static void draw_triangle(shadow_raster *job, const uint32_t vertices[3], const clv_vec3 at[3],
                          const clv_vec3 weights[3], bool mirrored)
{
    double area =
        (at[1].x - at[0].x) * (at[2].y - at[0].y) - (at[2].x - at[0].x) * (at[1].y - at[0].y);
    job->side = (area < 0) != mirrored;
    const clv_shading *shading = job->shading = job->caster->sides[job->side];
    if (!isnormal(area) || !(job->tinting ? tints(shading) : blocks_all(shading)))
        return;
    const clv_geometry *geometry = job->caster->geometry;
    const clv_uv *stored = geometry->uvs[shading->texture.uv_set];
    bool has_detail = job->tinting || shading->alpha == CLV_ALPHA_CUTOUT;
    job->texture = has_detail && stored && shading->texture.source == CLV_TEXELS_STORED
                       ? &shading->texture
                       : NULL;
    job->alpha = 1;
    for (int i = 0; has_detail && geometry->colors && i < 3; i++)
        job->alpha -= (float)(255 - (geometry->colors[vertices[i]] >> 24)) / (3 * 256);
    if (job->texture) {
        clv_vec3 us = {stored[vertices[0]].u, stored[vertices[1]].u, stored[vertices[2]].u};
        clv_vec3 vs = {stored[vertices[0]].v, stored[vertices[1]].v, stored[vertices[2]].v}, uvs[3];
        for (int i = 0; i < 3; i++)
            uvs[i] = (clv_vec3){clv_dot(us, weights[i]), clv_dot(vs, weights[i]), 0};
        find_texture(job, at, uvs, 1 / area);
    }
    scan(job, at, plane_through(at, 1 / area, at[0].z, at[1].z, at[2].z));
}

// Perspective ------------------------------------------------------------------------------------

static const clv_vec3 whole_triangle[3] = {{1, 0, 0}, {0, 1, 0}, {0, 0, 1}};

static clv_vec3 in_face(clv_vec3 point, int face)
{
    int axis = face / 2;
    double along = clv_component(point, axis);
    return (clv_vec3){clv_component(point, (axis + 1) % 3), clv_component(point, (axis + 2) % 3),
                      face % 2 ? -along : along};
}

static bool is_outside(const clv_vec3 corners[3], double reach)
{
    unsigned common = 31;
    for (int i = 0; i < 3; i++) {
        clv_vec3 at = corners[i];
        double side = at.z * reach;
        common &= (unsigned)((at.z < near_distance) | (at.x > side) << 1 | (-at.x > side) << 2 |
                             (at.y > side) << 3 | (-at.y > side) << 4);
    }
    return common != 0;
}

// The near plane cuts the triangle of the weights, which then place the corners.
static void draw_in_perspective(shadow_raster *job, const uint32_t vertices[3],
                                const clv_vec3 corners[3], bool mirrored)
{
    const clv_shadow_map *map = job->map;
    double focal = map->focal * (job->tinting ? 0.5 : 1), shift = job->tinting ? -0.25 : 0;
    if (is_outside(corners, map->width / (2.0 * map->focal)))
        return;
    clv_vec3 xs = {corners[0].x, corners[1].x, corners[2].x},
             ys = {corners[0].y, corners[1].y, corners[2].y};
    clv_vec3 zs = {corners[0].z, corners[1].z, corners[2].z}, weights[4], at[4];
    uint32_t count = 3;
    if (CLV_MIN(CLV_MIN(zs.x, zs.y), zs.z) < near_distance)
        count = clv_clip_polygon(whole_triangle, 3, (clv_plane){zs, -near_distance}, weights);
    else
        memcpy(weights, whole_triangle, sizeof whole_triangle);
    for (uint32_t i = 0; i < count; i++) {
        double nearness = 1 / CLV_MAX(clv_dot(zs, weights[i]), near_distance);
        at[i] = (clv_vec3){clv_dot(xs, weights[i]) * nearness * focal + job->width / 2.0 + shift,
                           clv_dot(ys, weights[i]) * nearness * focal + job->height / 2.0 + shift,
                           nearness};
    }
    for (uint32_t i = 2; i < count; i++) {
        const clv_vec3 part[3] = {at[0], at[i - 1], at[i]};
        if (!misses_all_texels(job, part))
            draw_triangle(job, vertices, part, (clv_vec3[]){weights[0], weights[i - 1], weights[i]},
                          mirrored);
    }
}

// A map ------------------------------------------------------------------------------------------

static void draw_face(shadow_raster *job, int face, const clv_vec3 *vertices, bool mirrored)
{
    const clv_shadow_map *map = job->map;
    const clv_geometry *geometry = job->caster->geometry;
    size_t before = (size_t)face * (size_t)map->width * (size_t)map->height;
    job->nearness = map->nearness + before;
    job->tints = map->tints ? map->tints + before / 4 : NULL;
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const uint32_t *corners = geometry->triangles[i].corners;
        clv_vec3 at[3] = {vertices[corners[0]], vertices[corners[1]], vertices[corners[2]]};
        if (map->kind == CLV_SHADOW_PARALLEL) {
            if (!misses_all_texels(job, at))
                draw_triangle(job, corners, at, whole_triangle, mirrored);
            continue;
        }
        for (int k = 0; map->kind == CLV_SHADOW_CUBE && k < 3; k++)
            at[k] = in_face(at[k], face);
        draw_in_perspective(job, corners, at, mirrored == (face % 2 != 0));
    }
}

static void draw_caster(shadow_raster *job, clv_vec3 *vertices)
{
    const clv_shadow_map *map = job->map;
    const clv_view_caster *caster = job->caster;
    clv_affine to_map;
    for (int row = 0; row < 3; row++) {
        bool halves = job->tinting && map->kind == CLV_SHADOW_PARALLEL && row < 2;
        for (int column = 0; column < 4; column++)
            to_map.m[row][column] = map->rows[row][column] * (halves ? 0.5 : 1);
        to_map.m[row][3] -= halves ? 0.25 : 0;
    }
    to_map = clv_affine_compose(&to_map, &caster->to_view);
    for (uint32_t i = 0; i < caster->geometry->vertex_count; i++)
        vertices[i] = clv_map_point(&to_map, clv_widen(caster->geometry->positions[i]));
    for (int side = 0; job->tinting && side < 2; side++)
        if (tints(caster->sides[side]))
            find_transmittance(caster->sides[side], side, job->passed[side]);
    for (int face = 0; face < (map->kind == CLV_SHADOW_CUBE ? 6 : 1); face++)
        draw_face(job, face, vertices, clv_affine_determinant(&to_map) < 0);
}

void clv_cast_shadows(const clv_shadow_map *map, const clv_view_caster *casters, size_t count,
                      clv_vec3 *vertices)
{
    size_t texels =
        (size_t)map->width * (size_t)map->height * (map->kind == CLV_SHADOW_CUBE ? 6 : 1);
    for (size_t i = 0; i < texels; i += 2)
        map->nearness[i] = map->nearness[i + 1] = CLV_NO_CASTER;
    for (size_t i = 0; map->tints && i < texels / 4; i++)
        map->tints[i] = (clv_shadow_tint){CLV_NO_CASTER, CLV_NO_CASTER, (1 << 30) - 1};
    // The opaque surfaces come first, so that no tint is taken from behind them.
    for (int tinting = 0; tinting < 2; tinting++) {
        shadow_raster job = {map, tinting, .width = map->width >> tinting,
                             .height = map->height >> tinting};
        for (job.caster = casters; job.caster < casters + count; job.caster++)
            if (tinting ? job.caster->has_tint : job.caster->is_opaque)
                draw_caster(&job, vertices);
    }
}
