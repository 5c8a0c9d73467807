// The lights of a Quake 3 map, as its compiler understands them: lamps that fade with the square of
// the distance, surfaces that shine, and the sun and the glow of its skies.
#include "base/maths.h"
#include "import/map/map.h"

#include <assert.h>
#include <stdio.h>

enum { USUAL_POWER = 300, USUAL_RADIUS = 64, IS_LINEAR = 1, IGNORES_ANGLE = 2 };
enum { PHOTONS_A_UNIT = 7500, LINEAR_PHOTONS = 8000, SQUARE_LAW_UNIT = 128 };

// Neverball uses lamps for coins, so such faint ones alone leave a map evenly lit.
enum { LARGEST_COIN = 10 };

// Shining surfaces are gathered into one light for each cell of a grid.
enum { SMALLEST_CELL = 128, MOST_CELLS = 4096, MOST_STEPS = 32 };

// A surface gives this share of its `surface_light` to a point that sees nothing else.
static const double surface_share = 0.75;

// Of the same, the share that a floor gets from the suns which `sky_light` is divided among.
static const double sky_share = 0.6;

static clv_vec3f at_full_brightness(clv_vec3 color)
{
    double peak = CLV_MAX(color.x, CLV_MAX(color.y, color.z));
    return peak > 0 ? clv_narrow(clv_scale(color, 1 / peak)) : (clv_vec3f){1, 1, 1};
}

static bool add_light(clv_map *map, clv_level_light light, uint8_t style)
{
    return clv_map_add_light(
        map, &(clv_map_light){light, clv_light_options_default(&map->level), style});
}

static clv_level_light light_of(clv_falloff falloff, double power)
{
    return (clv_level_light){.falloff = falloff,
                             .direction = {0, 0, -1},
                             .color = {1, 1, 1},
                             .power = (float)(power * CLV_QUAKE_3_LIGHT),
                             .fade = 1,
                             .cos_outer = -1,
                             .cos_inner = -1,
                             .angle_scale = 1};
}

// Lamps ------------------------------------------------------------------------------------------

// A spot lights a disc of `radius` at its target.
static void aim(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    const clv_map_document *document = &map->document;
    clv_vec3 direction, target;
    if (!clv_map_target_direction(map, entity, &direction))
        return;
    clv_map_vector(document,
                   clv_names_find(&map->targets, clv_map_text(document, entity, "target")),
                   "origin", &target);
    double distance = clv_length(clv_sub(target, clv_widen(light->position)));
    double radius = clv_map_number(document, entity, "radius", 0);
    radius = (radius > 0 ? radius : USUAL_RADIUS) + 16;
    light->direction = clv_narrow(direction);
    light->cos_outer = (float)clv_cos_degrees(clv_atan2_degrees(radius, distance));
    light->cos_inner = (float)clv_cos_degrees(clv_atan2_degrees(CLV_MAX(radius - 32, 0), distance));
}

static bool add_lamp(clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    double power = clv_map_number(document, entity, "_light|light", 0);
    double scale = clv_map_number(document, entity, "scale", 0);
    double photons = (power != 0 ? power : USUAL_POWER) * (scale != 0 ? scale : 1) * PHOTONS_A_UNIT;
    int64_t flags = (int64_t)clv_map_number(document, entity, "spawnflags", 0);
    clv_level_light light =
        flags & IS_LINEAR
            ? light_of(CLV_FALLOFF_LINEAR, photons / LINEAR_PHOTONS)
            : light_of(CLV_FALLOFF_INVERSE_SQUARE, photons / SQUARE_LAW_UNIT / SQUARE_LAW_UNIT);
    if (flags & IS_LINEAR) {
        double fade = clv_map_number(document, entity, "fade", 0);
        light.fade = (float)((fade > 0 ? fade : 1) * CLV_QUAKE_3_LIGHT);
    }
    light.angle_scale = flags & (IS_LINEAR | IGNORES_ANGLE) ? 0 : 1;
    clv_vec3 origin;
    clv_map_vector(document, entity, "origin", &origin);
    light.position = clv_narrow(origin);
    light.color = at_full_brightness(clv_map_color(document, entity, "_color"));
    aim(map, entity, &light);
    map->is_lit |= photons > LARGEST_COIN * PHOTONS_A_UNIT;
    return add_light(map, light, clv_map_style_of(map, entity));
}

// Surfaces ---------------------------------------------------------------------------------------

// Sums over the bits of surface in a cell that have one texture and face about the same way.
typedef struct emitter {
    uint32_t texture;
    double area;
    clv_vec3 moment, area_normal;
} emitter;

typedef struct emitter_grid {
    double cell;
    clv_names keys;
    CLV_ARRAY(emitter) emitters;
} emitter_grid;

static bool add_bit(clv_map *map, emitter_grid *grid, uint32_t texture, clv_vec3 at,
                    clv_vec3 area_normal)
{
    int across, up;
    clv_dominant_axes(clv_normalize(area_normal), &across, &up);
    int axis = 3 - across - up;
    char key[128];
    snprintf(key, sizeof key, "%u %d %d %d %d", texture,
             2 * axis + (clv_component(area_normal, axis) < 0), (int)floor(at.x / grid->cell),
             (int)floor(at.y / grid->cell), (int)floor(at.z / grid->cell));
    uint32_t id = clv_names_find(&grid->keys, key);
    if (id == CLV_NONE) {
        id = (uint32_t)grid->emitters.count;
        if (!clv_names_set(map->load->context, &grid->keys, id, key) ||
            !clv_array_push(map->load->context, &grid->emitters, (emitter){.texture = texture}))
            return clv_fail_memory(map->load->error);
    }
    assert(grid->emitters.items && id < grid->emitters.count);
    emitter *sum = &grid->emitters.items[id];
    sum->area += clv_length(area_normal);
    sum->moment = clv_add(sum->moment, clv_scale(at, clv_length(area_normal)));
    sum->area_normal = clv_add(sum->area_normal, area_normal);
    return true;
}

// By the centres of the triangles that cutting each side into equal steps makes.
static bool add_triangle(clv_map *map, emitter_grid *grid, uint32_t texture, clv_vec3 first,
                         clv_vec3 second, clv_vec3 third)
{
    clv_vec3 along = clv_sub(second, first), across = clv_sub(third, first);
    double longest = CLV_MAX(clv_length(along), clv_length(across));
    int steps = (int)clv_clamp(ceil(2 * longest / grid->cell), 1, MOST_STEPS);
    clv_vec3 area_normal = clv_scale(clv_cross(along, across), 0.5 / steps / steps);
    for (int i = 0; i < steps * steps && clv_length(area_normal) > 0; i++) {
        int column = i % steps, row = i / steps;
        double u = (column + 1.0 / 3) / steps, v = (row + 1.0 / 3) / steps;
        bool is_flipped = column + row >= steps;
        clv_vec3 at = clv_add(clv_scale(along, is_flipped ? 1 - u : u),
                              clv_scale(across, is_flipped ? 1 - v : v));
        if (!add_bit(map, grid, texture, clv_add(first, at), area_normal))
            return false;
    }
    return true;
}

static bool fill_grid(clv_map *map, emitter_grid *grid)
{
    for (size_t i = 0; i < map->polygons.count && grid->emitters.count <= MOST_CELLS; i++) {
        const clv_map_polygon *polygon = &map->polygons.items[i];
        const clv_script *script = map->textures.items[polygon->surface.texture].script;
        if (!script || !(script->surface_light > 0) || script->parameters & CLV_SCRIPT_SKY)
            continue;
        const clv_map_vertex *at = &map->vertices.items[polygon->first_vertex];
        for (uint32_t k = 2; k < polygon->vertex_count; k++)
            if (!add_triangle(map, grid, polygon->surface.texture, at[0].position,
                              at[k - 1].position, at[k].position))
                return false;
    }
    return true;
}

static clv_vec3f hue_of(const clv_map *map, const clv_map_texture *texture)
{
    clv_texture_id id = texture->fullbright != CLV_NONE ? texture->fullbright : texture->lit;
    uint32_t mean = clv_texture_mean(clv_scene_texture(map->load->scene, id));
    return at_full_brightness((clv_vec3){mean & 255, mean >> 8 & 255, mean >> 16 & 255});
}

// A disc of this area gives its axis light / (1 + (d / radius)^2). The soft square law is near
// that.
static bool add_emitter(clv_map *map, const emitter *sum)
{
    const clv_map_texture *texture = &map->textures.items[sum->texture];
    double radius = sqrt(sum->area / CLV_PI);
    clv_level_light light =
        light_of(CLV_FALLOFF_SOFT_SQUARE, 4 * surface_share * texture->script->surface_light);
    clv_vec3 normal = clv_normalize(sum->area_normal);
    light.fade = (float)(SQUARE_LAW_UNIT / CLV_MAX(radius / 2, 1e-3));
    light.position =
        clv_narrow(clv_add(clv_scale(sum->moment, 1 / sum->area), clv_scale(normal, 4)));
    light.color = hue_of(map, texture);
    if (!texture->script->is_two_sided) {
        light.direction = clv_narrow(normal);
        light.cos_outer = -0.1F;
        light.cos_inner = 1;
    }
    return add_light(map, light, 0);
}

static bool add_surfaces(clv_map *map)
{
    emitter_grid grid = {.cell = SMALLEST_CELL};
    bool ok = fill_grid(map, &grid);
    while (ok && grid.emitters.count > MOST_CELLS && grid.cell < CLV_MAP_EXTENT) {
        grid.cell *= 2;
        grid.emitters.count = 0;
        clv_names_truncate(map->load->context, &grid.keys, 0);
        ok = fill_grid(map, &grid);
    }
    for (size_t i = 0; ok && i < grid.emitters.count; i++)
        ok = add_emitter(map, &grid.emitters.items[i]);
    clv_names_free(map->load->context, &grid.keys);
    clv_array_free(map->load->context, &grid.emitters);
    return ok;
}

// Skies ------------------------------------------------------------------------------------------

static bool add_sky(clv_map *map, const clv_map_texture *texture)
{
    const clv_script *script = texture->script;
    double glow = script->sky_light > 0 ? sky_share * script->sky_light
                                        : surface_share * CLV_MAX(script->surface_light, 0);
    clv_vec3f *skylight = &map->level.skylight;
    if (glow * CLV_QUAKE_3_LIGHT > CLV_MAX(skylight->x, CLV_MAX(skylight->y, skylight->z)))
        *skylight =
            clv_narrow(clv_scale(clv_widen(hue_of(map, texture)), glow * CLV_QUAKE_3_LIGHT));
    map->is_lit |= glow > 0;
    clv_level_light sun = light_of(CLV_FALLOFF_SUN, script->sun_light);
    sun.color = clv_narrow(script->sun_color);
    sun.direction = clv_narrow(clv_scale(clv_map_heading(script->sun_yaw, script->sun_rise), -1));
    return !(script->sun_light > 0) || add_light(map, sun, 0);
}

bool clv_map_gather_quake3_lights(clv_map *map)
{
    const clv_map_document *document = &map->document;
    // The game shows 64 of its units as a texture's own colours, which a lightmap's 128 does here.
    map->level.scale = (float)(2 / CLV_QUAKE_3_LIGHT);
    double gamma = clv_map_number(document, map->world, "_gamma", 0);
    map->level.gamma = (float)(gamma > 0 ? gamma : 1);
    map->is_lit = clv_map_number(document, map->world, "_minlight|_ambient|ambient", 0) > 0;
    bool ok = add_surfaces(map);
    for (size_t i = 0; ok && i < map->textures.count; i++) {
        const clv_map_texture *texture = &map->textures.items[i];
        if (texture->script && !texture->is_tool && texture->contents == CLV_MAP_CONTENTS_SKY)
            ok = add_sky(map, texture);
    }
    map->is_lit |= map->lights.count > 0;
    for (uint32_t i = 0; ok && i < document->entities.count; i++)
        if (clv_map_is_class(document, i, "light"))
            ok = add_lamp(map, i);
    return ok;
}
