#include "vector/face_shader.h"

#include "base/maths.h"
#include "raster/lighting.h"
#include "vector/colors.h"
#include "vector/screen_polygon.h"
#include "vector/texels.h"

static const clv_color white = {1, 1, 1, 1};

// A place on a face, as the weights of its corners.
typedef struct face_place {
    bool is_whole;         // Its textures give their means.
    clv_vec3 weights;      // Outside the face, some are negative.
    clv_vec3 inside;       // Those of a place nearby that is within it.
    clv_vec3 across, down; // How the first change from one pixel to the next.
} face_place;

// Setting up --------------------------------------------------------------------------------------

static clv_color through_curve(double (*curve)(double), clv_color color)
{
    return (clv_color){(float)curve(color.r), (float)curve(color.g), (float)curve(color.b),
                       color.a};
}

static void start_shader(clv_face_shader *shader, const clv_snapshot *snapshot,
                         const clv_projected_item *item, uint32_t shading)
{
    const clv_shading *own = &snapshot->shadings.items[shading];
    *shader = (clv_face_shader){.snapshot = snapshot,
                                .item = item,
                                .shading = own,
                                .details = clv_details_of(snapshot, own)};
}

static void set_color(clv_face_shader *shader, int corner, uint32_t packed)
{
    clv_color color = clv_unpack_color(packed);
    shader->colors[corner] =
        shader->shading->linear_colors ? through_curve(clv_srgb_decode, color) : color;
}

static clv_vec3 widen_uv(clv_uv uv)
{
    return (clv_vec3){uv.u, uv.v, 0};
}

void clv_shader_of_triangle(clv_face_shader *shader, const clv_snapshot *snapshot,
                            const clv_projected_item *item, uint32_t shading, uint32_t triangle,
                            const clv_vec3 corners[3], bool from_behind)
{
    start_shader(shader, snapshot, item, shading);
    const clv_geometry *geometry = item->geometry;
    const clv_frustum *frustum = &item->frustum;
    shader->from_behind = from_behind;
    shader->vertices = geometry->triangles[triangle].corners;
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = shader->vertices[k];
        shader->positions[k] = corners[k];
        clv_vec3 normal =
            clv_map_direction(&item->normals_to_world, clv_widen(geometry->normals[vertex]));
        shader->normals[k] =
            (clv_vec3){clv_dot(normal, frustum->right), clv_dot(normal, frustum->up),
                       -clv_dot(normal, frustum->forward)};
        for (int set = 0; set < 2; set++)
            if (geometry->uvs[set])
                shader->uvs[set][k] = widen_uv(geometry->uvs[set][vertex]);
        if (shader->shading->vertex_colors)
            set_color(shader, k, geometry->colors[vertex]);
    }
}

void clv_shader_of_quad(clv_face_shader *shader, const clv_snapshot *snapshot,
                        const clv_projected_item *item, const clv_quad *quad, uint32_t color)
{
    start_shader(shader, snapshot, item, item->source->faces.sides[0]);
    for (int k = 0; k < 3; k++) {
        shader->positions[k] = quad->corners[k + k / 2];
        shader->uvs[0][k] = shader->uvs[1][k] = widen_uv(quad->uvs[k + k / 2]);
        set_color(shader, k, color);
    }
}

// Where a mesh has none, the tangent is the way that u runs, and the bitangent the way that v
// falls.
static void find_tangents(clv_face_shader *shader)
{
    const clv_tangent *stored = shader->item->geometry->tangents;
    float handedness = 0;
    for (int k = 0; stored && k < 3; k++) {
        clv_tangent own = stored[shader->vertices[k]];
        shader->tangents[k] =
            clv_unshear_point(&shader->item->frustum.shear,
                              clv_map_direction(&shader->item->to_view, clv_widen(own.direction)));
        handedness += own.handedness;
    }
    if (clv_length(shader->tangents[0]) == 0) {
        const clv_vec3 *uvs = shader->uvs[shader->shading->brdf.tangent_set],
                       *at = shader->positions;
        handedness = clv_orient2d(uvs[0], uvs[1], uvs[2]) < 0 ? 1 : -1;
        clv_vec3 along = clv_sub(clv_scale(clv_sub(at[1], at[0]), uvs[2].y - uvs[0].y),
                                 clv_scale(clv_sub(at[2], at[0]), uvs[1].y - uvs[0].y));
        for (int k = 0; k < 3; k++)
            shader->tangents[k] = clv_scale(along, -handedness);
    }
    shader->handedness = (handedness < 0) != shader->item->mirrored ? -1 : 1;
}

// A corner weighs as much as the volume that a pixel's ray spans with the opposite edge.
void clv_face_shader_place(clv_face_shader *shader)
{
    const clv_frustum *frustum = &shader->item->frustum;
    for (int k = 0; k < 3; k++) {
        clv_vec3 from = shader->positions[(k + 1) % 3];
        clv_vec3 step = clv_sub(shader->positions[(k + 2) % 3], from);
        if (frustum->orthographic) {
            from.z = -1;
            step.z = 0;
        }
        clv_vec3 side = clv_cross(from, step);
        double across = side.x / frustum->scale, down = -side.y / frustum->scale;
        shader->weights[k] = (clv_vec3){
            across, down, -side.z - across * frustum->width / 2 - down * frustum->height / 2};
    }
    if (shader->shading->lighting == CLV_LIGHTING_LIGHTS &&
        shader->shading->brdf.features & CLV_USES_TANGENTS)
        find_tangents(shader);
}

// Textures ----------------------------------------------------------------------------------------

static clv_vec3 interpolate(const clv_vec3 corners[3], clv_vec3 weights)
{
    return clv_add(clv_scale(corners[0], weights.x),
                   clv_add(clv_scale(corners[1], weights.y), clv_scale(corners[2], weights.z)));
}

// `detail` may be NULL. A quad gets its fourth corner too. Returns their number.
static uint32_t uvs_of(const clv_face_shader *shader, const clv_texture_map *map,
                       const clv_detail_map *detail, clv_vec3 uvs[4])
{
    for (int k = 0; k < 3; k++) {
        clv_vec3 uv = uvs[k] = shader->uvs[map->uv_set][k];
        if (detail) {
            const float(*rows)[3] = detail->transform;
            uvs[k].x = uv.x * rows[0][0] + uv.y * rows[0][1] + rows[0][2];
            uvs[k].y = uv.x * rows[1][0] + uv.y * rows[1][1] + rows[1][2];
        }
    }
    uvs[3] = clv_sub(clv_add(uvs[1], uvs[2]), uvs[0]);
    return shader->vertices ? 3 : 4;
}

// As the rasteriser's flow_along().
static clv_vec3 flowed(const clv_flow *flow, clv_vec3 uv)
{
    return (clv_vec3){
        uv.x + flow->offset[0] + flow->warp * clv_sin_degrees(180 * uv.y + 360.0 * flow->phase),
        uv.y + flow->offset[1] + flow->warp * clv_sin_degrees(180 * uv.x + 360.0 * flow->phase), 0};
}

static clv_color read_map(const clv_face_shader *shader, const clv_texture_map *map,
                          const clv_detail_map *detail, const face_place *at, bool weighs_alpha)
{
    if (map->source != CLV_TEXELS_STORED)
        return white;
    clv_vec3 uvs[4];
    uint32_t count = uvs_of(shader, map, detail, uvs);
    if (!at->is_whole) {
        // Another face's texels lie next to those of a lightmap.
        clv_vec3 uv =
            interpolate(uvs, map == &shader->shading->lightmap ? at->inside : at->weights);
        return clv_filtered_texel(map, map->flows ? flowed(&map->flow, uv) : uv,
                                  interpolate(uvs, at->across), interpolate(uvs, at->down));
    }
    clv_color sum = {0};
    for (uint32_t first = 0; first + 3 <= count; first++)
        sum = clv_add_premultiplied(sum, clv_mean_texel(map, uvs + first, weighs_alpha), 1);
    return clv_mean_of_premultiplied(sum, (float)count - 2);
}

static clv_texel_bits bits_of(const clv_face_shader *shader, const clv_texture_map *map,
                              const clv_detail_map *detail)
{
    if (map->source != CLV_TEXELS_STORED)
        return (clv_texel_bits){UINT32_MAX, UINT32_MAX, true};
    clv_vec3 uvs[4];
    uint32_t count = uvs_of(shader, map, detail, uvs);
    return clv_texel_bits_in(map, map->flows ? (clv_box){{0, 0, 0}, {1, 1, 0}}
                                             : clv_box_of_points(uvs, count));
}

bool clv_shows_texture(const clv_face_shader *shader)
{
    const clv_shading *shading = shader->shading;
    for (uint32_t i = 0; i < CLV_COLOR_SLOT_COUNT + shading->detail_count; i++) {
        const clv_detail_map *detail =
            i < CLV_COLOR_SLOT_COUNT ? NULL : &shader->details[i - CLV_COLOR_SLOT_COUNT];
        clv_texel_bits bits = bits_of(shader, detail ? &detail->map : &shading->maps[i], detail);
        if (!bits.is_exact || bits.all != bits.any)
            return true;
    }
    return false;
}

clv_alpha_bounds clv_alpha_bounds_of(const clv_face_shader *shader, uint32_t whole)
{
    const clv_shading *shading = shader->shading;
    uint8_t alpha = (uint8_t)(whole >> 24);
    if (!clv_alpha_varies(shading))
        return (clv_alpha_bounds){alpha, alpha == 0};
    if (alpha > 0 && alpha < 255)
        return (clv_alpha_bounds){0, false};
    bool is_solid = alpha == 255 && !(shading->translucent && shading->detail_count);
    bool has_any = shading->color.a > 0 && !shading->vertex_colors;
    for (int k = 0; shading->vertex_colors && k < 3; k++) {
        is_solid &= shader->colors[k].a == 1 || shading->alpha == CLV_ALPHA_IGNORE;
        has_any |= shading->color.a > 0 && shader->colors[k].a > 0;
    }
    if (shading->alpha != CLV_ALPHA_IGNORE) {
        clv_texel_bits bits = bits_of(shader, &shading->texture, NULL);
        is_solid &= bits.all >> 24 == 255;
        has_any &= bits.any >> 24 > 0 && shading->cutoff <= 1;
    }
    return (clv_alpha_bounds){is_solid ? 255 : 0, alpha == 0 && !has_any};
}

// Shading -----------------------------------------------------------------------------------------

static clv_color vertex_color_at(const clv_face_shader *shader, clv_vec3 weights)
{
    if (!shader->shading->vertex_colors)
        return white;
    clv_color color = {0};
    for (int k = 0; k < 3; k++)
        color = clv_add_color(color, shader->colors[k], (float)clv_component(weights, k));
    return shader->shading->linear_colors ? through_curve(clv_srgb_encode, color) : color;
}

static clv_color with_alpha_rule(const clv_shading *shading, clv_color vertices, clv_color texels,
                                 bool is_whole)
{
    clv_color color = clv_multiply_colors(vertices, texels);
    // An alpha that equals the cutoff is kept, even if filtering has rounded it down.
    float least_kept = shading->cutoff * (1 - 0x1p-12F);
    if (shading->alpha == CLV_ALPHA_IGNORE)
        color.a = 1;
    else if (shading->alpha == CLV_ALPHA_CUTOUT && !is_whole)
        color.a = color.a < least_kept ? 0 : 1;
    else if (shading->alpha == CLV_ALPHA_CUTOUT)
        color.a = vertices.a < least_kept ? 0 : shading->cutoff > 0 ? texels.a : 1;
    return clv_multiply_colors(color, shading->color);
}

static float headlight_at(const clv_face_shader *shader, clv_vec3 weights)
{
    double facing = 0;
    for (int k = 0; k < 3; k++)
        facing += fabs(clv_normalize(shader->normals[k]).z) * clv_component(weights, k);
    return (float)(0.25 + 0.75 * facing);
}

// Places the point, and gives the light that falls on it.
static clv_illumination illuminate(const clv_face_shader *shader, const face_place *at,
                                   clv_lit_point *point)
{
    clv_illumination light = clv_illumination_of(shader->snapshot, shader->item->pass);
    light.casts_shadows = false;
    clv_vec3 position =
        clv_unshear_point(&shader->item->frustum.shear, interpolate(shader->positions, at->inside));
    point->position = clv_narrow(clv_scale(position, light.unit));
    point->normal = clv_narrow(clv_normalize(interpolate(shader->normals, at->inside)));
    point->toward_eye = shader->item->frustum.orthographic
                            ? (clv_vec3f){0, 0, 1}
                            : clv_narrow(clv_normalize(clv_scale(position, -1)));
    return light;
}

static clv_color level_light_at(const clv_face_shader *shader, const face_place *at)
{
    clv_color color = read_map(shader, &shader->shading->lightmap, NULL, at, false);
    if (shader->shading->adds_lights) {
        clv_lit_point point = {.from_behind = shader->from_behind};
        clv_illumination light = illuminate(shader, at, &point);
        color = clv_with_dynamic_light(&light, &point, color);
    }
    color.a = 1;
    return color;
}

// A whole face has no tangent, so no bump shows.
static clv_color lit(const clv_face_shader *shader, const face_place *at, clv_lit_point *point,
                     float alpha)
{
    const clv_shading *shading = shader->shading;
    clv_illumination light = illuminate(shader, at, point);
    if (!at->is_whole)
        point->tangent =
            (clv_tangent){clv_narrow(clv_normalize(interpolate(shader->tangents, at->inside))),
                          shader->handedness};
    point->texels[CLV_SLOT_EMISSIVE] =
        read_map(shader, &shading->emissive_texture, NULL, at, false);
    for (uint32_t i = 0; i < shading->detail_count; i++) {
        const clv_detail_map *detail = &shader->details[i];
        clv_color *texel = &point->texels[detail->slot];
        *texel = read_map(shader, &detail->map, detail, at, false);
        if (at->is_whole && detail->map.texture->has_alpha)
            texel->a = read_map(shader, &detail->map, detail, at, true).a;
    }
    return clv_lit_color(shading, shader->details, &light, point, alpha);
}

static uint32_t shade(const clv_face_shader *shader, const face_place *at)
{
    const clv_shading *shading = shader->shading;
    clv_color vertices = vertex_color_at(shader, at->inside);
    clv_color texels =
        read_map(shader, &shading->texture, NULL, at, shading->alpha != CLV_ALPHA_IGNORE);
    clv_color color = with_alpha_rule(shading, vertices, texels, at->is_whole);
    if (shading->lighting == CLV_LIGHTING_LIGHTS) {
        clv_lit_point point = {.from_behind = shader->from_behind,
                               .vertex_color = vertices,
                               .texels[CLV_SLOT_COLOR] = texels};
        return clv_quantize_color(lit(shader, at, &point, color.a));
    }
    if (shading->detail_count)
        color.a *= 1 - shading->clearing *
                           read_map(shader, &shader->details->map, shader->details, at, false).r;
    if (shading->lighting == CLV_LIGHTING_LIGHTMAP) {
        color = clv_brighten(clv_multiply_colors(color, level_light_at(shader, at)), 255.0F / 128);
    } else if (shading->lighting == CLV_LIGHTING_HEADLIGHT) {
        color = clv_brighten(color, headlight_at(shader, at->inside));
    }
    clv_color emission = clv_multiply_colors(
        shading->emissive, read_map(shader, &shading->emissive_texture, NULL, at, false));
    emission.a = 0;
    return clv_quantize_color(clv_add_color(color, emission, 1));
}

uint32_t clv_shade_whole(const clv_face_shader *shader)
{
    const clv_vec3 centre = {1.0 / 3, 1.0 / 3, 1.0 / 3};
    return shade(shader, &(face_place){.is_whole = true, .weights = centre, .inside = centre});
}

static double sum_of(clv_vec3 weights)
{
    return weights.x + weights.y + weights.z;
}

uint32_t clv_shade_at(const clv_face_shader *shader, double x, double y)
{
    const clv_vec3 *planes = shader->weights, point = {x, y, 1};
    clv_vec3 volumes = {clv_dot(planes[0], point), clv_dot(planes[1], point),
                        clv_dot(planes[2], point)};
    clv_vec3 across = {planes[0].x, planes[1].x, planes[2].x};
    clv_vec3 down = {planes[0].y, planes[1].y, planes[2].y};
    double per_total = 1 / sum_of(volumes);
    face_place at = {.weights = clv_scale(volumes, per_total)};
    if (!clv_is_finite(at.weights))
        return clv_shade_whole(shader);
    at.across = clv_scale(clv_sub(across, clv_scale(at.weights, sum_of(across))), per_total);
    at.down = clv_scale(clv_sub(down, clv_scale(at.weights, sum_of(down))), per_total);
    at.inside =
        (clv_vec3){CLV_MAX(at.weights.x, 0), CLV_MAX(at.weights.y, 0), CLV_MAX(at.weights.z, 0)};
    at.inside = clv_scale(at.inside, 1 / sum_of(at.inside));
    return shade(shader, &at);
}
