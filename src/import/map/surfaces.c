// How a face is drawn, as its entity's keys, its texture and Quake 2's numbers decide.
#include "import/map/map.h"
#include "import/text.h"

// Half-Life's modes in which `renderamt` is an opacity: colour, texture, glow and additive.
static bool is_blending_mode(double mode)
{
    return mode == 1 || mode == 2 || mode == 3 || mode == 5;
}

// To the game, an alpha of 0 is no alpha at all.
static float read_opacity(const clv_map *map, uint32_t entity, const char *keys, float otherwise)
{
    double alpha = clv_map_number(&map->document, entity, keys, 0);
    return alpha > 0 ? (float)CLV_MIN(alpha, 1) : otherwise;
}

static clv_vec3f read_minimum_light(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    if (map->game == CLV_GAME_QUAKE_3) {
        double least = CLV_MAX(clv_map_number(document, entity, "_minlight", 0),
                               clv_map_number(document, entity, "_ambient|ambient", 0));
        return clv_narrow(clv_scale(clv_map_color(document, entity, "_color"),
                                    CLV_MAX(least, 0) * CLV_QUAKE_3_LIGHT));
    }
    const char *keys = entity == map->world ? "~minlight|~light" : "_minlight";
    double level = clv_clamp(clv_map_number(document, entity, keys, 0), 0, INFINITY);
    if (document->is_quake2 && level <= 2) // There 1 is full light.
        level *= 128;
    return clv_narrow(
        clv_scale(clv_map_color(document, entity, "~minlight_color|~mincolor"), level));
}

static uint32_t read_group(const clv_map_document *document, uint32_t entity, const char *key)
{
    return (uint32_t)(int32_t)clv_map_number(document, entity, key, 0);
}

static void read_smoothing(const clv_map_document *document, uint32_t entity,
                           clv_entity_properties *properties)
{
    double usual = clv_map_number(document, entity, "_phong", 0) > 0 ? CLV_USUAL_SMOOTH_ANGLE : 0;
    double convex = clv_map_number(document, entity, "_phong_angle", 0);
    double concave = clv_map_number(document, entity, "_phong_angle_concave", 0);
    properties->smooth_angles[0] = (float)(convex > 0 ? CLV_MIN(convex, 180) : usual);
    properties->smooth_angles[1] = (float)clv_clamp(concave, 0, 180);
    properties->smooth_group = read_group(document, entity, "_phong_group");
}

// The tools count `_maxlight` in texels of the lightmap, at the usual range.
static clv_surface_options read_surface_options(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    uint32_t own = entity == map->world ? CLV_NONE : entity;
    double most = clv_map_number(document, own, "_maxlight", 0);
    most = most > 0 ? most : clv_map_number(document, map->world, "~maxlight", 0);
    clv_surface_options options = clv_surface_options_default();
    options.channels = clv_map_channels(map, own, "_object_channel_mask", CLV_USUAL_CHANNEL);
    options.maximum = (float)(2 * most);
    options.saturation =
        (float)clv_clamp(clv_map_number(document, entity, "_lightcolorscale", 1), 0, 1);
    return options;
}

static void read_shadows(const clv_map_document *document, uint32_t entity,
                         clv_entity_properties *properties)
{
    double shadow = clv_map_number(document, entity, "_shadow", 0);
    bool has_own_channels = properties->light_options.channels != CLV_USUAL_CHANNEL;
    bool on_all = shadow > 0 || properties->model == CLV_NONE ||
                  clv_map_number(document, entity, "_switchableshadow", 0) > 0;
    uint32_t only =
        (clv_map_number(document, entity, "_shadowself|_selfshadow", 0) > 0
             ? CLV_SURFACE_SHADOWS_SELF
             : 0) |
        (clv_map_number(document, entity, "_shadowworldonly", 0) > 0 ? CLV_SURFACE_SHADOWS_WORLD
                                                                     : 0);
    properties->casts_shadows = shadow >= 0 && (on_all || only || has_own_channels);
    properties->light_flags |= (on_all ? 0 : only) | (has_own_channels ? CLV_SURFACE_NO_BOUNCE : 0);
    properties->shadow_opacity =
        (float)CLV_MIN(clv_map_number(document, entity, "_light_alpha", -1), 1);
}

// A compiled level has its light already.
static void read_lighting(const clv_map *map, uint32_t entity, clv_entity_properties *properties)
{
    uint32_t source = map->is_compiled ? CLV_NONE : entity;
    clv_surface_options own = read_surface_options(map, source),
                        usual = read_surface_options(map, CLV_NONE);
    properties->light_options = own;
    properties->glow_group = read_group(&map->document, source, "_surflight_group");
    read_smoothing(&map->document, source, properties);
    read_shadows(&map->document, source, properties);
    properties->has_own_light = own.channels != usual.channels || own.maximum != usual.maximum ||
                                own.saturation != usual.saturation ||
                                properties->shadow_opacity >= 0;
}

static uint32_t read_light_flags(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    uint32_t own = entity == map->world ? CLV_NONE : entity;
    return (clv_map_number(document, own, "_dirt", 0) < 0 ? CLV_SURFACE_NO_DIRT : 0) |
           (clv_map_number(document, own, "_bounce", 0) < 0 ? CLV_SURFACE_NO_BOUNCE : 0) |
           (clv_map_number(document, own, "_light_twosided", 0) > 0 ? CLV_SURFACE_BOTH_SIDES : 0) |
           (clv_map_number(document, own, "_lightignore", 0) > 0 ? CLV_SURFACE_ONLY_MINIMUM : 0) |
           (clv_map_number(document, map->world, "~minlight_dirt", 1) <= 0
                ? CLV_SURFACE_CLEAN_MINIMUM
                : 0) |
           (clv_map_number(document, map->world, "~addmin", 0) > 0 ? CLV_SURFACE_ADDS_MINIMUM : 0);
}

static clv_entity_properties properties_of(const clv_map *map, uint32_t entity,
                                           clv_vec3f world_minimum)
{
    const clv_map_document *document = &map->document;
    bool joins_world = clv_map_is_class(document, entity, "worldspawn|func_group|func_detail*");
    bool is_illusion = clv_map_is_class(document, entity, "func_illusionary*|func_detail_illus*");
    clv_vec3f minimum = read_minimum_light(map, entity);
    clv_entity_properties properties = {
        .model = joins_world ? CLV_NONE : entity,
        .node = CLV_NONE,
        .first_probe = CLV_NONE,
        .contents = is_illusion ? CLV_MAP_CONTENTS_MIST : CLV_MAP_CONTENTS_SOLID,
        .opacity = read_opacity(map, entity, "alpha|_alpha", 1),
        .minimum_light = {CLV_MAX(minimum.x, world_minimum.x), CLV_MAX(minimum.y, world_minimum.y),
                          CLV_MAX(minimum.z, world_minimum.z)},
        .moves = clv_map_is_class(document, entity,
                                  "func_door*|func_plat*|func_train*|func_tracktrain|func_button|"
                                  "func_rot*|rotate_*|func_bobbing|func_pendulum|func_water|"
                                  "func_pushable|momentary_*"),
        .is_passable = is_illusion || (map->game == CLV_GAME_HALF_LIFE &&
                                       clv_map_is_class(document, entity, "func_water")),
        .is_structural = clv_map_is_class(document, entity, "worldspawn|func_group"),
        .light_flags = read_light_flags(map, entity),
        .shows_inside = clv_map_number(document, entity, "_mirrorinside", 0) > 0,
        .is_additive = clv_map_number(document, entity, "rendermode", 0) == 5};
    read_lighting(map, entity, &properties);
    if (is_blending_mode(clv_map_number(document, entity, "rendermode", 0)))
        properties.opacity =
            (float)clv_clamp(clv_map_number(document, entity, "renderamt", 0) / 255, 0, 1);
    properties.is_hidden =
        properties.opacity < 1.0F / 512 ||
        clv_map_is_class(document, entity,
                         "trigger_*|func_areaportal|func_ladder|func_monsterclip");
    return properties;
}

bool clv_map_read_properties(clv_map *map)
{
    map->properties =
        clv_alloc(map->load->context, map->document.entities.count, sizeof *map->properties);
    if (!map->properties)
        return clv_fail_memory(map->load->error);
    clv_vec3f world_minimum = read_minimum_light(map, map->world);
    for (uint32_t i = 0; i < map->document.entities.count; i++)
        map->properties[i] = properties_of(map, i, world_minimum);

    float *opacity = map->liquid_opacity;
    float water = read_opacity(map, map->world, "_wateralpha|wateralpha", 1);
    opacity[CLV_MAP_CONTENTS_WATER] = water;
    opacity[CLV_MAP_CONTENTS_SLIME] =
        read_opacity(map, map->world, "_slimealpha|slimealpha", water);
    opacity[CLV_MAP_CONTENTS_TELEPORTER] =
        read_opacity(map, map->world, "_telealpha|telealpha", water);
    opacity[CLV_MAP_CONTENTS_LAVA] = read_opacity(map, map->world, "_lavaalpha|lavaalpha", 1);
    return true;
}

static clv_map_contents contents_by_numbers(uint32_t content_bits, uint32_t flags,
                                            clv_map_contents by_name)
{
    return flags & CLV_Q2_SKY            ? CLV_MAP_CONTENTS_SKY
           : content_bits & CLV_Q2_LAVA  ? CLV_MAP_CONTENTS_LAVA
           : content_bits & CLV_Q2_SLIME ? CLV_MAP_CONTENTS_SLIME
           : content_bits & CLV_Q2_WATER ? CLV_MAP_CONTENTS_WATER
           : flags & CLV_Q2_ALPHA_TEST   ? CLV_MAP_CONTENTS_CUTOUT
           : content_bits & CLV_Q2_MIST  ? CLV_MAP_CONTENTS_MIST
                                         : by_name;
}

static float opacity_of(const clv_map *map, clv_map_contents contents, uint32_t flags, float entity)
{
    return contents == CLV_MAP_CONTENTS_SKY   ? 1
           : entity < 1                       ? entity
           : flags & CLV_Q2_THIRD_OPAQUE      ? 0.33F
           : flags & CLV_Q2_TWO_THIRDS_OPAQUE ? 0.66F
           : clv_is_liquid(contents)          ? map->liquid_opacity[contents]
                                              : 1;
}

static uint32_t bake_flags_of(clv_map_contents contents, bool casts_shadows)
{
    uint32_t shadows = casts_shadows ? CLV_SURFACE_SHADOWS : 0;
    switch (contents) {
    case CLV_MAP_CONTENTS_SKY:
        return CLV_SURFACE_SKY | CLV_SURFACE_SHADOWS;
    case CLV_MAP_CONTENTS_LAVA:
    case CLV_MAP_CONTENTS_TELEPORTER:
        return 0; // They glow.
    case CLV_MAP_CONTENTS_WATER:
    case CLV_MAP_CONTENTS_SLIME:
        return CLV_SURFACE_LIT | CLV_SURFACE_BOTH_SIDES;
    case CLV_MAP_CONTENTS_GLASS:
        return CLV_SURFACE_LIT | CLV_SURFACE_BOTH_SIDES | shadows;
    case CLV_MAP_CONTENTS_CUTOUT:
        return CLV_SURFACE_LIT | CLV_SURFACE_CUTOUT | shadows;
    default:
        return CLV_SURFACE_LIT | shadows;
    }
}

// Quake 2's skies carry the flag that elsewhere means not to draw.
static bool is_tool_by_numbers(uint32_t content_bits, uint32_t flags)
{
    return content_bits & CLV_Q2_TOOL_CONTENTS ||
           (flags & CLV_Q2_TOOL_FLAGS && !(flags & CLV_Q2_SKY));
}

clv_tool_kind clv_map_tool_kind(const clv_map *map, const clv_map_side *side)
{
    bool is_quake3 = map->game == CLV_GAME_QUAKE_3;
    uint32_t index = clv_map_find_texture(map, side->texture);
    const clv_map_texture *texture = index == CLV_NONE ? NULL : &map->textures.items[index];
    uint32_t content_bits = is_quake3 ? 0 : side->contents, flags = is_quake3 ? 0 : side->flags;
    if (texture && !content_bits && !flags) {
        content_bits = texture->content_bits;
        flags = texture->flags;
    }
    if (is_tool_by_numbers(content_bits, flags))
        return content_bits & CLV_Q2_PLAYER_CLIP                           ? CLV_TOOL_CLIP
               : is_tool_by_numbers(content_bits, flags & ~CLV_Q2_NO_DRAW) ? CLV_TOOL_NOTHING
                                                                           : CLV_TOOL_WALL;
    const char *name = clv_path_base(side->texture);
    if (clv_map_matches(name, is_quake3 ? "caulk*" : "caulk*|skip|null|bevel|nodraw"))
        return CLV_TOOL_WALL;
    uint32_t parameters =
        texture && texture->script ? texture->script->parameters : CLV_SCRIPT_NOT_SOLID;
    bool is_solid = parameters & CLV_SCRIPT_PLAYER_CLIP || !(parameters & CLV_SCRIPT_NOT_SOLID);
    if (clv_map_matches(name, "trigger|aaatrigger|hint*|origin|areaportal|monsterclip|botclip"))
        return CLV_TOOL_NOTHING;
    return is_solid || clv_map_matches(name, "clip|playerclip|weapclip|full*|metalclip|invisible|"
                                             "cushion|slick|nodrawsolid")
               ? CLV_TOOL_CLIP
               : CLV_TOOL_NOTHING;
}

// A shader has the last word on all but what its entity decides.
static void apply_script(const clv_script *script, clv_map_surface *surface)
{
    surface->motion = 0;
    surface->is_two_sided = script->is_two_sided;
    surface->is_passable |=
        script->parameters & CLV_SCRIPT_NOT_SOLID && !(script->parameters & CLV_SCRIPT_PLAYER_CLIP);
    if (surface->contents == CLV_MAP_CONTENTS_SKY)
        return;
    surface->bake_flags &= ~(uint32_t)CLV_SURFACE_LIT;
    if (script->has_lightmap || script->has_vertex_light)
        surface->bake_flags |= CLV_SURFACE_LIT;
    if (script->base.blend != CLV_STAGE_REPLACES)
        surface->bake_flags &= ~(uint32_t)CLV_SURFACE_SHADOWS;
}

// The key may end in a digit, so that an entity can list several.
static bool is_excluded_from_minimum(const clv_map_document *document, uint32_t entity,
                                     const char *texture)
{
    const clv_map_entity *owner = &document->entities.items[entity];
    for (uint32_t i = 0; i < owner->pair_count; i++) {
        clv_map_pair pair = document->pairs.items[owner->first_pair + i];
        if (clv_map_matches(pair.key, "_minlight_exclude*") && clv_same_word(pair.value, texture))
            return true;
    }
    return false;
}

bool clv_map_surface_of(clv_map *map, uint32_t entity, const clv_map_side *side,
                        clv_map_surface *surface)
{
    const clv_entity_properties *properties = &map->properties[entity];
    bool has_numbers = map->is_compiled || map->game != CLV_GAME_QUAKE_3;
    uint32_t content_bits = has_numbers ? side->contents : 0, flags = has_numbers ? side->flags : 0;
    *surface = (clv_map_surface){.texture = CLV_NONE, .contents = CLV_MAP_CONTENTS_SOLID};
    if (is_tool_by_numbers(content_bits, flags))
        return true;
    uint32_t index = clv_map_load_texture(map, side->texture);
    if (index == CLV_NONE)
        return false;
    const clv_map_texture *texture = &map->textures.items[index];
    if (!map->is_compiled && !content_bits && !flags) {
        content_bits = texture->content_bits;
        flags = texture->flags;
    }
    clv_map_contents contents = contents_by_numbers(content_bits, flags, texture->contents);
    float opacity = opacity_of(map, contents, flags, properties->opacity);
    if (contents == CLV_MAP_CONTENTS_SOLID || contents == CLV_MAP_CONTENTS_MIST)
        contents = opacity < 1 ? CLV_MAP_CONTENTS_GLASS : CLV_MIN(contents, properties->contents);
    bool is_fluid = clv_is_liquid(contents) || content_bits & CLV_Q2_MIST ||
                    texture->contents == CLV_MAP_CONTENTS_MIST;
    bool warps = clv_is_liquid(texture->contents) || flags & CLV_Q2_WARPS;
    *surface = (clv_map_surface){
        .model = properties->model,
        .light_entity = properties->has_own_light ? entity : CLV_NONE,
        .texture = texture->is_tool || is_tool_by_numbers(content_bits, flags) ? CLV_NONE : index,
        .contents = contents,
        .bake_flags = bake_flags_of(contents, properties->casts_shadows) | properties->light_flags,
        .motion = (warps ? CLV_MAP_WARPS : 0) | (flags & CLV_Q2_FLOWS ? CLV_MAP_FLOWS : 0),
        .opacity = opacity,
        .minimum_light = properties->minimum_light,
        .is_two_sided = is_fluid || properties->shows_inside,
        .is_passable = is_fluid || properties->is_passable,
        .is_additive = properties->is_additive,
        .entity = entity,
        .smooth_group = properties->smooth_group};
    // To Quake 2's tools, the value of a face that gives no light is its group.
    if (!surface->smooth_group && has_numbers && !(flags & CLV_Q2_EMITS))
        surface->smooth_group = side->value;
    if (is_excluded_from_minimum(&map->document, entity, side->texture))
        surface->minimum_light = (clv_vec3f){0, 0, 0};
    if (texture->script)
        apply_script(texture->script, surface);
    return true;
}

// Whole periods are dropped to keep floats precise.
static clv_plane in_repeats(clv_plane axis, double size, double period, clv_vec3 near)
{
    clv_plane scaled = {clv_scale(axis.normal, 1 / size), axis.offset / size};
    scaled.offset -= period * floor(clv_plane_distance(scaled, near) / period);
    return scaled;
}

clv_texture_axes clv_map_projection(const clv_map *map, const clv_map_surface *surface,
                                    clv_texture_axes given, clv_vec3 near)
{
    enum { LIQUID_SIDE = 64 }; // The games take that for granted.
    const clv_map_texture *texture = &map->textures.items[surface->texture];
    bool warps =
        surface->motion & CLV_MAP_WARPS || (texture->script && texture->script->base.warp > 0);
    double width = warps && texture->is_indexed ? LIQUID_SIDE : texture->width;
    double height = warps && texture->is_indexed ? LIQUID_SIDE : texture->height;
    double period = warps ? 2 : 1; // A wave is two repeats long.
    return (clv_texture_axes){in_repeats(given.u, given.in_texels ? width : 1, period, near),
                              in_repeats(given.v, given.in_texels ? height : 1, period, near),
                              false};
}
