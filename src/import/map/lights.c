// Gathering what baking needs: light entities, glowing surfaces, and the world's own keys.
#include "base/maths.h"
#include "import/map/map.h"

enum { USUAL_POWER = 300, USUAL_CONE = 40, MOST_LIGHTS = 65536, GLOW_SPACING = 128 };

// A light that fades out sooner than this lights nothing. Neverball uses such entities for coins.
enum { SHORTEST_REACH = 16 };

// It makes one of Half-Life's lights about as bright, across a room, as one of Quake's.
enum { HALF_LIFE_GAIN = 3 };

static bool reaches_far(clv_level_light light)
{
    return light.falloff != CLV_FALLOFF_LINEAR || fabsf(light.power) >= SHORTEST_REACH * light.fade;
}

bool clv_map_add_light(clv_map *map, clv_level_light light, uint8_t style)
{
    if (!reaches_far(light))
        return true;
    if (map->lights.count == MOST_LIGHTS)
        return clv_fail(map->load->error, CLV_ERROR_LIMIT, "has more than the limit of %d lights",
                        MOST_LIGHTS);
    return clv_map_push(map, lights, light) &&
           clv_map_push(map, light_styles, clv_map_style_moves(map, style) ? style : 0);
}

static double positive(const clv_map *map, uint32_t entity, const char *keys, double otherwise)
{
    double value = clv_map_number(&map->document, entity, keys, 0);
    return value > 0 ? CLV_MAX(value, 1e-6) : otherwise;
}

// A white light, with the defaults that the world's keys set.
static clv_level_light plain_light(const clv_map *map)
{
    double angle_scale = clv_map_number(&map->document, map->world, "_anglescale|_anglesense", 0.5);
    return (clv_level_light){.direction = {0, 0, -1},
                             .color = {1, 1, 1},
                             .power = USUAL_POWER,
                             .fade = (float)positive(map, map->world, "_dist", 1),
                             .cos_outer = -1,
                             .cos_inner = -1,
                             .angle_scale = (float)clv_clamp(angle_scale, 0, 1)};
}

// Half-Life writes "red green blue brightness" for a light that falls off as the square.
static void read_power(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    const clv_map_document *document = &map->document;
    double values[CLV_MAP_NUMBERS], delay = clv_map_number(document, entity, "delay", 0);
    int count = clv_map_numbers(document, entity, "light|_light", values);
    light->color =
        clv_narrow(clv_map_color(document, entity, count >= 3 ? "light|_light" : "_color"));
    light->fade *= (float)positive(map, entity, "wait", 1);
    if (count >= 3) {
        light->falloff = CLV_FALLOFF_SOFT_SQUARE;
        light->power = (float)(HALF_LIFE_GAIN * (count == 4 ? values[3] : 255));
        return;
    }
    if (values[0] != 0) // To the game, 0 is no value at all.
        light->power = (float)values[0];
    if (delay >= 0 && delay <= CLV_FALLOFF_SOFT_SQUARE)
        light->falloff = (uint32_t)delay;
    double reach = positive(map, entity, "_falloff", 0);
    if (reach > 0 && light->falloff == CLV_FALLOFF_LINEAR)
        light->fade = (float)(fabsf(light->power) / reach);
}

// False for a light that points nowhere.
static bool read_direction(const clv_map *map, uint32_t entity, clv_vec3 *direction)
{
    const clv_map_document *document = &map->document;
    clv_vec3 angles;
    if (clv_map_target_direction(map, entity, direction))
        return true;
    if (clv_map_vector(document, entity, "mangle", &angles)) {
        *direction = clv_map_heading(angles.x, angles.y);
        return true;
    }
    if (!clv_map_is_class(document, entity, "light_spot|light_environment"))
        return false;
    clv_map_vector(document, entity, "angles", &angles);
    double pitch = clv_map_number(document, entity, "pitch", 0);
    *direction = clv_map_heading(angles.y, pitch != 0 ? pitch : angles.x);
    return true;
}

// Quake gives the whole angle of a cone, and Half-Life that from its axis.
static void read_cone(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    double outer = positive(map, entity, "_cone2", positive(map, entity, "angle", USUAL_CONE) / 2);
    double inner = positive(map, entity, "_cone", positive(map, entity, "_softangle", 360) / 2);
    outer = CLV_MIN(outer, 180);
    light->cos_outer = (float)clv_cos_degrees(outer);
    light->cos_inner = (float)clv_cos_degrees(CLV_MIN(inner, outer));
}

static float spread_of(double penumbra)
{
    return (float)clv_tan_degrees(clv_clamp(penumbra, 0, 80));
}

static clv_level_light light_of(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    clv_level_light light = plain_light(map);
    clv_vec3 origin, direction;
    clv_map_vector(document, entity, "origin", &origin);
    light.position = clv_narrow(origin);
    read_power(map, entity, &light);
    double angle_scale = clv_map_number(document, entity, "_anglescale|_anglesense", -1);
    if (angle_scale >= 0 && angle_scale <= 1)
        light.angle_scale = (float)angle_scale;
    bool is_aimed = read_direction(map, entity, &direction);
    if (is_aimed)
        light.direction = clv_narrow(direction);
    bool is_environment = clv_map_is_class(document, entity, "light_environment");
    if (is_environment || clv_map_number(document, entity, "_sun", 0) > 0) {
        light.power /=
            is_environment && light.falloff == CLV_FALLOFF_SOFT_SQUARE ? HALF_LIFE_GAIN : 1;
        light.falloff = CLV_FALLOFF_SUN;
        light.spread = spread_of(clv_map_number(document, entity, "deviance|_deviance", 0));
    } else if (is_aimed) {
        read_cone(map, entity, &light);
    }
    return light;
}

// Glowing surfaces -------------------------------------------------------------------------------

typedef struct surface_light {
    clv_level_light light;
    float offset; // From the surface.
    bool is_set, is_spot;
    uint8_t style;
} surface_light;

// Halves a polygon until the pieces are small, and puts a light before each.
// NOLINTNEXTLINE(misc-no-recursion): each call halves a side of the box.
static bool subdivide_emitter(clv_map *map, const surface_light *source, clv_winding piece)
{
    clv_box box = clv_winding_box(piece);
    clv_vec3 size = clv_sub(box.max, box.min), centre = {0, 0, 0};
    clv_vec3 axis = size.x >= size.y && size.x >= size.z ? (clv_vec3){1, 0, 0}
                    : size.y >= size.z                   ? (clv_vec3){0, 1, 0}
                                                         : (clv_vec3){0, 0, 1};
    if (clv_dot(size, axis) <= GLOW_SPACING) {
        for (uint32_t i = 0; i < piece.count; i++)
            centre = clv_add(centre, clv_scale(piece.corners[i], 1.0 / piece.count));
        clv_level_light light = source->light;
        clv_vec3 normal = clv_normalize(clv_winding_area(piece));
        light.position = clv_narrow(clv_add(centre, clv_scale(normal, source->offset)));
        if (source->is_spot)
            light.direction = clv_narrow(normal);
        return clv_map_add_light(map, light, source->style);
    }
    clv_plane middle = {axis, -clv_dot(axis, clv_box_centre(box))};
    bool ok = true;
    for (int side = 0; ok && side < 2; side++) {
        clv_points half = {0};
        ok = clv_winding_clip(map->load->context, piece, side ? clv_plane_flip(middle) : middle,
                              CLV_POLYHEDRON_EPSILON, &half)
                 ? subdivide_emitter(map, source, clv_winding_from(&half, 0))
                 : clv_fail_memory(map->load->error);
        clv_array_free(map->load->context, &half);
    }
    return ok;
}

static bool light_polygon(clv_map *map, const clv_map_polygon *polygon, surface_light source)
{
    if (!source.is_set && polygon->emission)
        source = (surface_light){.light = plain_light(map), .offset = 2, .is_set = true};
    if (polygon->emission) // That falls off as the square, so its reach goes by its root.
        source.light.power = (float)CLV_MIN(6 * sqrt(polygon->emission), USUAL_POWER);
    if (!source.is_set || !reaches_far(source.light))
        return true;
    clv_points corners = {0};
    bool ok = clv_array_resize(map->load->context, &corners, polygon->vertex_count);
    for (uint32_t i = 0; ok && i < polygon->vertex_count; i++)
        corners.items[i] = map->vertices.items[polygon->first_vertex + i].position;
    ok = ok ? subdivide_emitter(map, &source, clv_winding_from(&corners, 0))
            : clv_fail_memory(map->load->error);
    clv_array_free(map->load->context, &corners);
    return ok;
}

// Entities ---------------------------------------------------------------------------------------

// A light with a `_surface` is only the pattern for that texture's lights.
static bool read_entity(clv_map *map, uint32_t entity, surface_light *emitters)
{
    const clv_map_document *document = &map->document;
    bool starts_off = *clv_map_text(document, entity, "targetname") &&
                      (int64_t)clv_map_number(document, entity, "spawnflags", 0) & 1;
    if (starts_off || clv_map_number(document, entity, "_nostaticlight", 0) > 0)
        return true;
    clv_level_light light = light_of(map, entity);
    const char *surface = clv_map_text(document, entity, "_surface");
    if (!*surface || !strcmp(surface, "0"))
        return clv_map_add_light(map, light, clv_map_style_of(map, entity));
    uint32_t texture = clv_map_find_texture(map, surface);
    bool is_spot = clv_map_number(document, entity, "_surface_spotlight", 0) > 0;
    if (is_spot)
        read_cone(map, entity, &light);
    if (texture != CLV_NONE)
        emitters[texture] =
            (surface_light){light, (float)positive(map, entity, "_surface_offset", 2), true,
                            is_spot, clv_map_style_of(map, entity)};
    return true;
}

static bool read_world(clv_map *map)
{
    const clv_map_document *document = &map->document;
    uint32_t world = map->world;
    clv_level *level = &map->level;
    // The tools make the dome of many suns, which light a floor at a slant.
    double dome = 0.75 * positive(map, world, "_sunlight2", 0);
    level->skylight = clv_narrow(
        clv_scale(clv_map_color(document, world, "_sunlight2_color|_sunlight_color2"), dome));
    level->scale = (float)positive(map, world, "_range", 0.5);
    // The game's own light is too dark to see a level by, and players turn their screens up.
    level->gamma = (float)positive(map, world, "_gamma", 2);
    if (clv_map_number(document, world, "_bounce", 0) > 0)
        level->bounce = (float)positive(map, world, "_bouncescale", 1);
    if (clv_map_number(document, world, "_dirt", 0) > 0)
        level->dirt = (float)clv_clamp(positive(map, world, "_dirtscale", 1), 0, 1);
    map->is_lit = dome > 0 || positive(map, world, "_minlight|light", 0) > 0;

    clv_level_light sun = plain_light(map);
    sun.falloff = CLV_FALLOFF_SUN;
    sun.power = (float)positive(map, world, "_sunlight", 0);
    sun.color = clv_narrow(clv_map_color(document, world, "_sunlight_color"));
    sun.spread = spread_of(clv_map_number(document, world, "_sunlight_penumbra", 0));
    clv_vec3 angles;
    if (clv_map_vector(document, world, "_sunlight_mangle|_sun_mangle", &angles))
        sun.direction = clv_narrow(clv_map_heading(angles.x, angles.y));
    return sun.power == 0 || clv_map_add_light(map, sun, 0);
}

bool clv_map_gather_lights(clv_map *map)
{
    surface_light *emitters =
        clv_alloc_zero(map->load->context, map->textures.count, sizeof *emitters);
    bool ok = emitters ? read_world(map) : clv_fail_memory(map->load->error);
    for (uint32_t i = 0; ok && i < map->document.entities.count; i++)
        if (clv_map_is_class(&map->document, i, "light*"))
            ok = read_entity(map, i, emitters);
    for (size_t i = 0; ok && i < map->polygons.count; i++) {
        const clv_map_polygon *polygon = &map->polygons.items[i];
        ok = light_polygon(map, polygon, emitters[polygon->surface.texture]);
    }
    clv_free(map->load->context, emitters);
    map->is_lit |= map->lights.count > 0;
    return ok;
}
