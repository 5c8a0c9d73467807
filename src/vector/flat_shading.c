#include "vector/flat_shading.h"

#include "base/maths.h"

#include "base/image.h"
#include "raster/lighting.h"
#include "vector/screen_polygon.h"

// A triangle is sampled at the centres of this many rows of smaller ones.
enum { SAMPLE_ROWS = 6, SAMPLES = SAMPLE_ROWS * SAMPLE_ROWS };

static const clv_color white = {1, 1, 1, 1};

static clv_color unpack(uint32_t color)
{
    return (clv_color){(float)(color & 255) / 255, (float)(color >> 8 & 255) / 255,
                       (float)(color >> 16 & 255) / 255, (float)(color >> 24) / 255};
}

static uint32_t level_of(float channel)
{
    return (uint32_t)(clv_clamp(channel, 0, 1) * 255 + 0.5);
}

uint32_t clv_quantize_color(clv_color color)
{
    return clv_pack_rgba(level_of(color.r), level_of(color.g), level_of(color.b),
                         level_of(color.a));
}

static clv_color multiply(clv_color a, clv_color b)
{
    return (clv_color){a.r * b.r, a.g * b.g, a.b * b.b, a.a * b.a};
}

static clv_color add_scaled(clv_color sum, clv_color part, float weight)
{
    return (clv_color){sum.r + part.r * weight, sum.g + part.g * weight, sum.b + part.b * weight,
                       sum.a + part.a * weight};
}

static clv_color brighten(clv_color color, float factor)
{
    return multiply(color, (clv_color){factor, factor, factor, 1});
}

static uint32_t texel_index(double coordinate, clv_wrap wrap, int32_t size)
{
    if (wrap == CLV_WRAP_REPEAT)
        coordinate -= floor(coordinate);
    else if (wrap == CLV_WRAP_MIRROR)
        coordinate = fabs(coordinate - 2 * floor(coordinate / 2 + 0.5));
    return (uint32_t)clv_clamp(coordinate * size, 0, size - 1);
}

// The mipmap in which the triangle covers about a texel a sample.
static clv_mip_level level_for(const clv_texture *texture, const clv_uv uvs[3])
{
    clv_vec3 corners[3];
    for (int k = 0; k < 3; k++)
        corners[k] = (clv_vec3){uvs[k].u, uvs[k].v, 0};
    double area = fabs(clv_area2d(corners, 3));
    const clv_mip_level *level = texture->levels;
    while (level + 1 < texture->levels + texture->level_count &&
           area * level->width * level->height > 2 * SAMPLES)
        level++;
    return *level;
}

// With `weighs_alpha`, what clear texels hold does not count.
static clv_color mean_texel(const clv_texture_map *map, const clv_uv uvs[3], bool weighs_alpha)
{
    if (map->source != CLV_TEXELS_STORED)
        return white;
    clv_mip_level level = level_for(map->texture, uvs);
    clv_color sum = {0};
    for (int i = 0; i < SAMPLES; i++) {
        // The half of a square grid that lies outside the triangle is turned into it.
        int row = i / SAMPLE_ROWS, column = i % SAMPLE_ROWS;
        double s = (column + 1.0 / 3) / SAMPLE_ROWS, t = (row + 1.0 / 3) / SAMPLE_ROWS;
        if (row + column >= SAMPLE_ROWS) {
            s = 1 - s;
            t = 1 - t;
        }
        uint32_t x = texel_index(uvs[0].u * (1 - s - t) + uvs[1].u * s + uvs[2].u * t, map->wrap_u,
                                 level.width);
        uint32_t y = texel_index(uvs[0].v * (1 - s - t) + uvs[1].v * s + uvs[2].v * t, map->wrap_v,
                                 level.height);
        clv_color texel = unpack(map->texture->texels[level.first_texel + y * level.width + x]);
        texel.a = weighs_alpha ? texel.a : 1;
        sum = add_scaled(sum, brighten(texel, texel.a), 1);
    }
    sum = brighten(sum, sum.a > 0 ? 1 / sum.a : 0);
    sum.a /= SAMPLES;
    return sum;
}

static clv_color with_alpha_rule(const clv_shading *shading, clv_color vertices, clv_color texels)
{
    clv_color color = multiply(vertices, texels);
    if (shading->alpha == CLV_ALPHA_IGNORE)
        color.a = 1;
    else if (shading->alpha == CLV_ALPHA_CUTOUT)
        color.a = vertices.a < shading->cutoff ? 0 : shading->cutoff > 0 ? texels.a : 1;
    return multiply(color, shading->color);
}

static clv_color mean_of_map(const clv_texture_map *map, const clv_geometry *geometry,
                             const uint32_t corners[3], bool weighs_alpha)
{
    clv_uv uvs[3] = {{0, 0}, {0, 0}, {0, 0}};
    for (int k = 0; k < 3 && geometry->uvs[map->uv_set]; k++)
        uvs[k] = geometry->uvs[map->uv_set][corners[k]];
    return mean_texel(map, uvs, weighs_alpha);
}

static clv_color headlit(const clv_projected_item *item, const uint32_t corners[3], clv_color color)
{
    double facing = 0;
    for (int k = 0; k < 3; k++) {
        clv_vec3 own = clv_widen(item->geometry->normals[corners[k]]);
        own = clv_normalize(clv_map_direction(&item->normals_to_world, own));
        facing += fabs(clv_dot(own, item->frustum.forward)) / 3;
    }
    return brighten(color, (float)(0.25 + 0.75 * facing));
}

// At the triangle's centre, with the mean of each texture. It has no tangent, so no bump shows.
static clv_color lit(const clv_snapshot *snapshot, const clv_projected_item *item,
                     const clv_shading *shading, const uint32_t corners[3], clv_lit_point *point,
                     float alpha)
{
    const clv_geometry *geometry = item->geometry;
    const clv_frustum *frustum = &item->frustum;
    clv_vec3 centre = {0, 0, 0}, normal = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        normal = clv_add(normal, clv_widen(geometry->normals[corners[k]]));
        centre = clv_add(centre, clv_widen(geometry->positions[corners[k]]));
    }
    centre = clv_map_point(&item->to_view, clv_scale(centre, 1.0 / 3));
    normal = clv_normalize(clv_map_direction(&item->normals_to_world, normal));
    point->normal =
        clv_narrow((clv_vec3){clv_dot(normal, frustum->right), clv_dot(normal, frustum->up),
                              -clv_dot(normal, frustum->forward)});
    point->position = clv_narrow(clv_scale(centre, item->pass->illumination.unit));
    point->toward_eye = frustum->orthographic ? (clv_vec3f){0, 0, 1}
                                              : clv_narrow(clv_normalize(clv_scale(centre, -1)));
    const clv_detail_map *details = clv_details_of(snapshot, shading);
    point->texels[CLV_SLOT_EMISSIVE] =
        mean_of_map(&shading->emissive_texture, geometry, corners, false);
    for (uint32_t i = 0; i < shading->detail_count; i++) {
        point->texels[details[i].slot] = mean_of_map(&details[i].map, geometry, corners, false);
        if (details[i].map.texture->has_alpha)
            point->texels[details[i].slot].a =
                mean_of_map(&details[i].map, geometry, corners, true).a;
    }
    clv_illumination light = clv_illumination_of(snapshot, item->pass);
    light.casts_shadows = false;
    return clv_lit_color(shading, details, &light, point, alpha);
}

static uint32_t with_emission(const clv_shading *shading, clv_color color, clv_color texels)
{
    clv_color emission = multiply(shading->emissive, texels);
    emission.a = 0;
    return clv_quantize_color(add_scaled(color, emission, 1));
}

static clv_color through_curve(double (*curve)(double), clv_color color)
{
    return (clv_color){(float)curve(color.r), (float)curve(color.g), (float)curve(color.b),
                       color.a};
}

static clv_color mean_of_vertices(const clv_shading *shading, const clv_geometry *geometry,
                                  const uint32_t *corners)
{
    clv_color mean = {0};
    for (int k = 0; k < 3; k++) {
        clv_color color = unpack(geometry->colors[corners[k]]);
        mean = add_scaled(
            mean, shading->linear_colors ? through_curve(clv_srgb_decode, color) : color, 1.0F / 3);
    }
    return shading->linear_colors ? through_curve(clv_srgb_encode, mean) : mean;
}

uint32_t clv_flat_shade_triangle(const clv_snapshot *snapshot, const clv_projected_item *item,
                                 const clv_shading *shading, uint32_t triangle, bool from_behind)
{
    const clv_geometry *geometry = item->geometry;
    const uint32_t *corners = geometry->triangles[triangle].corners;
    clv_color vertices =
        shading->vertex_colors ? mean_of_vertices(shading, geometry, corners) : white;
    clv_color texels =
        mean_of_map(&shading->texture, geometry, corners, shading->alpha != CLV_ALPHA_IGNORE);
    clv_color color = with_alpha_rule(shading, vertices, texels);
    if (shading->lighting == CLV_LIGHTING_LIGHTS) {
        clv_lit_point point = {
            .from_behind = from_behind, .vertex_color = vertices, .texels[CLV_SLOT_COLOR] = texels};
        return clv_quantize_color(lit(snapshot, item, shading, corners, &point, color.a));
    }
    if (shading->detail_count)
        color.a *=
            1 -
            shading->clearing *
                mean_of_map(&clv_details_of(snapshot, shading)->map, geometry, corners, false).r;
    if (shading->lighting == CLV_LIGHTING_LIGHTMAP)
        color = brighten(multiply(color, mean_of_map(&shading->lightmap, geometry, corners, false)),
                         255.0F / 128);
    else if (shading->lighting == CLV_LIGHTING_HEADLIGHT)
        color = headlit(item, corners, color);
    return with_emission(shading, color,
                         mean_of_map(&shading->emissive_texture, geometry, corners, false));
}

static clv_color mean_of_rectangle(const clv_texture_map *map, clv_uv from, clv_uv to,
                                   bool weighs_alpha)
{
    clv_color one = mean_texel(map, (clv_uv[]){from, {to.u, from.v}, to}, weighs_alpha);
    clv_color other = mean_texel(map, (clv_uv[]){from, {from.u, to.v}, to}, weighs_alpha);
    float alphas = one.a + other.a;
    clv_color sum = add_scaled(brighten(one, one.a), brighten(other, other.a), 1);
    sum.a = alphas / 2;
    return brighten(sum, alphas > 0 ? 1 / alphas : 0);
}

uint32_t clv_flat_shade_quad(const clv_shading *shading, uint32_t vertex_color, clv_uv from,
                             clv_uv to)
{
    clv_color texels =
        mean_of_rectangle(&shading->texture, from, to, shading->alpha != CLV_ALPHA_IGNORE);
    return with_emission(shading, with_alpha_rule(shading, unpack(vertex_color), texels),
                         mean_of_rectangle(&shading->emissive_texture, from, to, false));
}

uint32_t clv_tint_color(uint32_t below, uint32_t above, clv_blend blend)
{
    clv_color under = unpack(below), over = unpack(above);
    clv_color added = blend == CLV_BLEND_MULTIPLY ? multiply(over, under) : over;
    clv_color color =
        add_scaled(brighten(under, blend == CLV_BLEND_ADD ? 1 : 1 - over.a), added, over.a);
    color.a = under.a;
    return clv_quantize_color(color);
}
