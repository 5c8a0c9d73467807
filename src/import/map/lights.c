// Gathering what baking needs: light entities, glowing surfaces, and the world's own keys.
#include "base/maths.h"
#include "import/map/map.h"

enum {
    USUAL_POWER = 300,
    USUAL_CONE = 40,
    QUAKE_2_CONE = 20,
    MOST_LIGHTS = 65536,
    GLOW_SPACING = 128
};

// A light that fades out sooner than this lights nothing. Neverball uses such entities for coins.
enum { SHORTEST_REACH = 16 };

// It makes one of Half-Life's lights about as bright, across a room, as one of Quake's.
enum { HALF_LIFE_GAIN = 3 };

static bool reaches_far(clv_level_light light)
{
    return light.falloff != CLV_FALLOFF_LINEAR || fabsf(light.power) >= SHORTEST_REACH * light.fade;
}

bool clv_map_add_light(clv_map *map, const clv_map_light *lamp)
{
    if (!reaches_far(lamp->light))
        return true;
    if (map->lights.count == MOST_LIGHTS)
        return clv_fail(map->load->error, CLV_ERROR_LIMIT, "has more than the limit of %d lights",
                        MOST_LIGHTS);
    return clv_map_push(map, lights, lamp->light) &&
           clv_map_push(map, light_options, lamp->options) &&
           clv_map_push(map, light_styles, clv_map_style_moves(map, lamp->style) ? lamp->style : 0);
}

static double positive(const clv_map *map, uint32_t entity, const char *keys, double otherwise)
{
    double value = clv_map_number(&map->document, entity, keys, 0);
    return value > 0 ? CLV_MAX(value, 1e-6) : otherwise;
}

// A white light, with the defaults that the world's keys set.
static clv_level_light plain_light(const clv_map *map)
{
    double angle_scale = clv_map_number(&map->document, map->world, "~anglescale|~anglesense", 0.5);
    return (clv_level_light){.direction = {0, 0, -1},
                             .color = {1, 1, 1},
                             .power = USUAL_POWER,
                             .fade = (float)positive(map, map->world, "~dist", 1),
                             .cos_outer = -1,
                             .cos_inner = -1,
                             .angle_scale = (float)clv_clamp(angle_scale, 0, 1)};
}

static clv_map_light plain_lamp(const clv_map *map)
{
    return (clv_map_light){plain_light(map), clv_light_options_default(&map->level), 0};
}

static double read_delay(const clv_map_document *document, uint32_t entity)
{
    static const char *const names[] = {"linear",   "inverse",  "inverse2",
                                        "infinite", "localmin", "inverse2a"};
    for (size_t i = 0; i < CLV_COUNT_OF(names); i++)
        if (clv_map_matches(clv_map_text(document, entity, "~delay"), names[i]))
            return (double)i;
    return clv_map_number(document, entity, "~delay", 0);
}

// Half-Life writes "red green blue brightness" for a light that falls off as the square.
static void read_power(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    const clv_map_document *document = &map->document;
    double values[CLV_MAP_NUMBERS], delay = read_delay(document, entity);
    int count = clv_map_numbers(document, entity, "light|_light", values);
    light->color =
        clv_narrow(clv_map_color(document, entity, count >= 3 ? "light|_light" : "~color"));
    light->fade *= (float)positive(map, entity, "~wait", 1);
    if (count >= 3) {
        light->falloff = CLV_FALLOFF_SOFT_SQUARE;
        light->power = (float)(HALF_LIFE_GAIN * (count == 4 ? values[3] : 255));
        return;
    }
    if (values[0] != 0) // To the game, 0 is no value at all.
        light->power = (float)values[0];
    if (delay >= 0 && delay <= CLV_FALLOFF_SOFT_SQUARE)
        light->falloff = (uint32_t)delay;
    double reach = positive(map, entity, "~falloff", 0);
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
    if (clv_map_vector(document, entity, "~mangle", &angles)) {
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

// `angle` is the whole of a cone, and `_cone` the part from its axis. In Half-Life that is where
// the light starts to fade, and `_cone2` where it ends.
static void read_cone(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    double usual = map->document.is_quake2 ? QUAKE_2_CONE : USUAL_CONE;
    double cone = positive(map, entity, "~cone", positive(map, entity, "~angle", usual) / 2);
    double outer = positive(map, entity, "_cone2", cone);
    double inner = CLV_MIN(cone, positive(map, entity, "~softangle", 360) / 2);
    outer = CLV_MIN(outer, 180);
    light->cos_outer = (float)clv_cos_degrees(outer);
    light->cos_inner = (float)clv_cos_degrees(CLV_MIN(inner, outer));
}

static float spread_of(double penumbra)
{
    return (float)clv_tan_degrees(clv_clamp(penumbra, 0, 80));
}

// The light then ends a little past its target, by the radius of its cone there.
static void fade_past_target(const clv_map *map, uint32_t entity, clv_level_light *light)
{
    const clv_map_document *document = &map->document;
    uint32_t target = clv_names_find(&map->targets, clv_map_text(document, entity, "target"));
    clv_vec3 to;
    if (light->falloff != CLV_FALLOFF_LINEAR || positive(map, entity, "~falloff", 0) > 0 ||
        light->cos_outer <= 0 || !clv_map_vector(document, target, "origin", &to))
        return;
    double cosine = light->cos_outer,
           distance = clv_length(clv_sub(to, clv_widen(light->position)));
    double reach = distance * (1 + sqrt(1 - cosine * cosine) / cosine);
    light->fade = (float)(fabsf(light->power) / CLV_MAX(reach, 1));
}

static clv_level_light light_of(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    clv_level_light light = plain_light(map);
    clv_vec3 origin, direction;
    clv_map_vector(document, entity, "origin", &origin);
    light.position = clv_narrow(origin);
    read_power(map, entity, &light);
    double angle_scale = clv_map_number(document, entity, "~anglescale|~anglesense", -1);
    if (angle_scale >= 0 && angle_scale <= 1)
        light.angle_scale = (float)angle_scale;
    bool is_aimed = read_direction(map, entity, &direction);
    if (is_aimed)
        light.direction = clv_narrow(direction);
    bool is_environment = clv_map_is_class(document, entity, "light_environment");
    if (is_environment || clv_map_number(document, entity, "~sun", 0) > 0) {
        light.power /=
            is_environment && light.falloff == CLV_FALLOFF_SOFT_SQUARE ? HALF_LIFE_GAIN : 1;
        light.falloff = CLV_FALLOFF_SUN;
        if (!is_aimed && clv_length(origin) > 0)
            light.direction = clv_narrow(clv_normalize(clv_scale(origin, -1)));
        light.spread = spread_of(clv_map_number(document, entity, "deviance|_deviance", 0));
    } else if (is_aimed) {
        read_cone(map, entity, &light);
        if (positive(map, map->world, "~spotlightautofalloff", 0) > 0)
            fade_past_target(map, entity, &light);
    }
    return light;
}

// `_deviance` scatters copies of a lamp through a cube, to soften its shadows. The compilers share
// out its power among them, unless it is linear or a minimum.
static bool scatter_light(clv_map *map, uint32_t entity, clv_map_light lamp)
{
    clv_level_light *light = &lamp.light;
    enum { USUAL_COPIES = 16, MOST_COPIES = 64 };
    // Multiples of these fill a cube evenly: the powers of 1 / x, where x^4 = x + 1.
    static const clv_vec3 steps = {0.8191725134, 0.6710436067, 0.5497004779};
    double reach = light->falloff == CLV_FALLOFF_SUN ? 0 : positive(map, entity, "~deviance", 0);
    int copies =
        reach > 0 ? (int)clv_clamp(positive(map, entity, "~samples", USUAL_COPIES), 1, MOST_COPIES)
                  : 1;
    if (light->falloff != CLV_FALLOFF_LINEAR && light->falloff != CLV_FALLOFF_MINIMUM)
        light->power /= (float)copies;
    clv_vec3 centre = clv_widen(light->position);
    for (int i = 0; i < copies; i++) {
        clv_vec3 at = clv_scale(steps, i);
        at = clv_sub(at, (clv_vec3){round(at.x), round(at.y), round(at.z)});
        light->position = clv_narrow(clv_add(centre, clv_scale(at, 2 * reach)));
        if (!clv_map_add_light(map, &lamp))
            return false;
    }
    return true;
}

// Glowing surfaces -------------------------------------------------------------------------------

typedef struct surface_light {
    clv_map_light lamp;
    float offset; // From the surface.
    bool is_set, is_spot;
    uint32_t group;                   // Unless it is 0, entities of another group do not get it.
    const struct surface_light *next; // Of the same texture.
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
        clv_map_light lamp = source->lamp;
        clv_vec3 normal = clv_normalize(clv_winding_area(piece));
        lamp.light.position = clv_narrow(clv_add(centre, clv_scale(normal, source->offset)));
        if (source->is_spot)
            lamp.light.direction = clv_narrow(normal);
        return clv_map_add_light(map, &lamp);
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
    uint32_t group = map->properties[polygon->surface.entity].glow_group;
    if (group && source.group && group != source.group)
        source.is_set = false;
    if (!source.is_set && polygon->emission)
        source = (surface_light){.lamp = plain_lamp(map), .offset = 2, .is_set = true};
    if (polygon->emission) { // That falls off as the square, so its reach goes by its root.
        const char *key = polygon->surface.contents == CLV_MAP_CONTENTS_SKY ? "~surflightskyscale"
                                                                            : "~surflightscale";
        double scale = clv_map_number(&map->document, map->world, key, 1);
        source.lamp.light.power =
            (float)CLV_MIN(6 * sqrt(polygon->emission * CLV_MAX(scale, 0)), USUAL_POWER);
    }
    if (!source.is_set || !reaches_far(source.lamp.light))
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

// Spread evenly, as the seeds of a sunflower are.
static bool add_dome_of_suns(clv_map *map, clv_map_light sun, bool is_upper)
{
    enum { SUNS = 64 };
    const double golden_angle = 137.50776405003785;
    sun.light.power /= SUNS;
    sun.light.spread = 0;
    for (int i = 0; i < SUNS; i++) {
        double height = (i + 0.5) / SUNS;
        clv_vec3 way = clv_scale(clv_map_heading(i * golden_angle, 0), sqrt(1 - height * height));
        sun.light.direction = clv_narrow((clv_vec3){way.x, way.y, is_upper ? -height : height});
        if (!clv_map_add_light(map, &sun))
            return false;
    }
    return true;
}

// The tools make a dome of many suns, which light a floor at a slant. One that has nothing of its
// own is gathered with the bounced light, which is far quicker.
static bool add_dome(clv_map *map, clv_map_light dome, bool is_upper)
{
    if (!(dome.light.power > 0))
        return true;
    map->is_lit = true;
    const clv_light_options *own = &dome.options;
    if (own->dirt != map->level.dirt || own->sky != CLV_NONE ||
        clv_map_style_moves(map, dome.style))
        return add_dome_of_suns(map, dome, is_upper);
    clv_vec3f *sum = is_upper ? &map->level.skylight : &map->level.groundlight;
    double on_floor = (1 - dome.light.angle_scale / 2.0) * dome.light.power;
    *sum = clv_narrow(clv_add(clv_widen(*sum), clv_scale(clv_widen(dome.light.color), on_floor)));
    return true;
}

// A light with a `_surface` is only the pattern for that texture's lights.
static bool read_entity(clv_map *map, uint32_t entity, surface_light *pattern,
                        const surface_light **emitters)
{
    const clv_map_document *document = &map->document;
    bool starts_off = *clv_map_text(document, entity, "targetname") &&
                      (int64_t)clv_map_number(document, entity, "spawnflags", 0) & 1;
    if (starts_off || clv_map_number(document, entity, "~nostaticlight", 0) > 0)
        return true;
    clv_map_light lamp = {.light = light_of(map, entity), .style = clv_map_style_of(map, entity)};
    bool is_upper_dome = positive(map, entity, "~sunlight2", 0) > 0;
    bool is_dome = is_upper_dome || positive(map, entity, "~sunlight3", 0) > 0;
    if (is_dome)
        lamp.light.falloff = CLV_FALLOFF_SUN;
    if (!clv_map_read_light_options(map, entity, &lamp))
        return false;
    if (is_dome)
        return add_dome(map, lamp, is_upper_dome);
    const char *surface = clv_map_text(document, entity, "~surface");
    if (!*surface || !strcmp(surface, "0"))
        return scatter_light(map, entity, lamp);
    uint32_t texture = clv_map_find_texture(map, surface);
    bool is_spot = clv_map_number(document, entity, "~surface_spotlight", 0) > 0;
    if (is_spot)
        read_cone(map, entity, &lamp.light);
    if (texture == CLV_NONE || !reaches_far(lamp.light))
        return true;
    *pattern = (surface_light){lamp,
                               (float)positive(map, entity, "~surface_offset", 2),
                               true,
                               is_spot,
                               map->properties[entity].glow_group,
                               emitters[texture]};
    emitters[texture] = pattern;
    return true;
}

static clv_map_light worlds_sun(const clv_map *map, const char *power_keys, const char *color_keys,
                                const char *dirt_key)
{
    clv_map_light sun = plain_lamp(map);
    sun.light.falloff = CLV_FALLOFF_SUN;
    sun.light.power = (float)positive(map, map->world, power_keys, 0);
    sun.light.color = clv_narrow(clv_map_color(&map->document, map->world, color_keys));
    clv_map_read_dirt(map, clv_map_number(&map->document, map->world, dirt_key, 0), &sun.options);
    return sun;
}

static bool add_sun(clv_map *map, const char *power_keys, const char *color_keys,
                    const char *angle_keys)
{
    const clv_map_document *document = &map->document;
    clv_map_light sun = worlds_sun(map, power_keys, color_keys, "~sunlight_dirt");
    sun.light.spread = spread_of(clv_map_number(document, map->world, "~sunlight_penumbra", 0));
    double angles[CLV_MAP_NUMBERS];
    if (clv_map_numbers(document, map->world, angle_keys, angles) >= 2)
        sun.light.direction = clv_narrow(clv_map_heading(angles[0], angles[1]));
    return sun.light.power == 0 || clv_map_add_light(map, &sun);
}

static void read_bounce(const clv_map_document *document, uint32_t world, clv_level *level)
{
    double count = clv_map_number(document, world, "~bounce", 0);
    if (!(count > 0))
        return;
    level->bounce = (float)clv_clamp(clv_map_number(document, world, "~bouncescale", 1), 0, 100);
    level->bounce_color =
        (float)clv_clamp(clv_map_number(document, world, "~bouncecolorscale", 0), 0, 1);
    level->more_bounces = (uint32_t)clv_clamp(count, 1, CLV_MOST_BOUNCES) - 1;
    level->styles_bounce = clv_map_number(document, world, "~bouncestyled", 0) > 0;
}

static void read_worlds_dirt(clv_map *map)
{
    enum { WIDEST_ANGLE = 88 }; // The tools' default, which is as good as 90.
    const clv_map_document *document = &map->document;
    clv_level *level = &map->level;
    clv_light_options all = {0}, least = {0};
    clv_map_read_dirt(map, clv_map_number(document, map->world, "~dirt|~dirty", 0), &all);
    clv_map_read_dirt(map, clv_map_number(document, map->world, "~minlight_dirt", 0), &least);
    double angle = positive(map, map->world, "~dirtangle", WIDEST_ANGLE);
    level->dirt = all.dirt;
    level->minimum_dirt = least.dirt;
    level->dirt_depth = (float)positive(map, map->world, "~dirtdepth", 0);
    level->dirt_gain = (float)positive(map, map->world, "~dirtgain", 0);
    level->dirt_angle = angle < WIDEST_ANGLE ? (float)CLV_MAX(angle, 1) : 0;
}

static bool read_world(clv_map *map)
{
    uint32_t world = map->world;
    map->level.scale = (float)positive(map, world, "~range", 0.5);
    // The game's own light is too dark to see a level by, and players turn their screens up.
    map->level.gamma = (float)positive(map, world, "~gamma", 2);
    read_bounce(&map->document, world, &map->level);
    read_worlds_dirt(map);
    map->is_lit = positive(map, world, "~minlight|~light", 0) > 0;
    return add_dome(map,
                    worlds_sun(map, "~sunlight2", "~sunlight2_color|~sunlight_color2",
                               "~sunlight2_dirt"),
                    true) &&
           add_dome(map,
                    worlds_sun(map, "~sunlight3", "~sunlight3_color|~sunlight_color3",
                               "~sunlight2_dirt"),
                    false) &&
           add_sun(map, "~sunlight|~sun_light", "~sunlight_color|~sun_color",
                   "~sunlight_mangle|~sun_mangle|~sun_angle") &&
           add_sun(map, "~sun2", "~sun2_color", "~sun2_mangle");
}

bool clv_map_gather_lights(clv_map *map)
{
    if (!clv_map_load_slides(map))
        return false;
    clv_context *context = map->load->context;
    surface_light *patterns = clv_alloc(context, map->document.entities.count, sizeof *patterns);
    const surface_light **emitters =
        clv_alloc_zero(context, map->textures.count, sizeof(surface_light *));
    bool ok = patterns && emitters ? read_world(map) : clv_fail_memory(map->load->error);
    for (uint32_t i = 0; ok && i < map->document.entities.count; i++)
        if (clv_map_is_class(&map->document, i, "light*"))
            ok = read_entity(map, i, &patterns[i], emitters);
    for (size_t i = 0; ok && i < map->polygons.count; i++) {
        const clv_map_polygon *polygon = &map->polygons.items[i];
        const surface_light *source = emitters[polygon->surface.texture];
        ok = light_polygon(map, polygon, source ? *source : (surface_light){0});
        while (ok && source && !polygon->emission && (source = source->next))
            ok = light_polygon(map, polygon, *source);
    }
    clv_free(context, patterns);
    clv_free(context, emitters);
    map->is_lit |= map->lights.count > 0;
    return ok && (!map->is_lit || clv_map_warn_of_light_keys(map));
}
