// The keys of light that few maps use: channels, a lamp's own dirt and bounce, and projected
// textures. Those that the baker cannot follow are warnings.
#include "base/maths.h"
#include "import/map/map.h"
#include "import/text.h"

enum { USUAL_FIELD_OF_VIEW = 90 };

// A mask may be written as a signed or an unsigned number, and pass what other keys may hold.
uint32_t clv_map_channels(const clv_map *map, uint32_t entity, const char *keys, uint32_t otherwise)
{
    const char *text = clv_map_text(&map->document, entity, keys);
    int64_t mask;
    return clv_parse_integer(text + strspn(text, " \t"), &mask) ? (uint32_t)mask : otherwise;
}

// A positive flag turns dirt on, a negative one turns it off, and 0 leaves it as it is.
void clv_map_read_dirt(const clv_map *map, double flag, clv_light_options *options)
{
    double scale = clv_clamp(clv_map_number(&map->document, map->world, "~dirtscale", 1), 0, 100);
    if (flag != 0)
        options->dirt = flag > 0 ? (float)scale : 0;
}

static void read_own_dirt(const clv_map *map, uint32_t entity, clv_light_options *options)
{
    const clv_map_document *document = &map->document;
    clv_map_read_dirt(map, clv_map_number(document, entity, "~dirt", 0), options);
    double scale = clv_map_number(document, entity, "~dirtscale", 0);
    double gain = clv_map_number(document, entity, "~dirtgain", 0);
    double start = clv_map_number(document, entity, "~dirt_off_radius", -1);
    double end = clv_map_number(document, entity, "~dirt_on_radius", -1);
    if (options->dirt > 0 && scale > 0)
        options->dirt = (float)scale;
    if (gain > 0)
        options->dirt_gain = (float)gain;
    if (start >= 0 && end >= 0) {
        options->dirt_start = (float)start;
        options->dirt_end = (float)CLV_MAX(start, end);
    }
}

// Slides -----------------------------------------------------------------------------------------

static const char *slide_name(const clv_map *map, uint32_t entity)
{
    return clv_map_is_class(&map->document, entity, "light*")
               ? clv_map_text(&map->document, entity, "~project_texture")
               : "";
}

bool clv_map_load_slides(clv_map *map)
{
    for (uint32_t entity = 0, index; entity < map->document.entities.count; entity++) {
        const char *name = slide_name(map, entity);
        if (*name && strlen(name) <= CLV_LONGEST_TEXTURE_NAME &&
            !clv_map_try_texture(map, name, &index))
            return false;
    }
    return true;
}

// Forward and to the right, and the roll about the first.
static double aim_slide(const clv_map *map, uint32_t entity, clv_vec3 *forward, clv_vec3 *right)
{
    double angles[CLV_MAP_NUMBERS]; // Yaw, pitch upwards and roll.
    if (clv_map_numbers(&map->document, entity, "~project_mangle|~mangle", angles) < 2) {
        clv_vec3 given;
        if (!clv_map_vector(&map->document, entity, "angles", &given) &&
            clv_map_target_direction(map, entity, forward)) {
            *right = forward->x != 0 || forward->y != 0
                         ? clv_normalize((clv_vec3){forward->y, -forward->x, 0})
                         : clv_map_heading(-90, 0);
            return 0;
        }
        angles[0] = given.y;
        angles[1] = -given.x;
        angles[2] = given.z;
    }
    *forward = clv_map_heading(angles[0], angles[1]);
    *right = clv_map_heading(angles[0] - 90, 0);
    return angles[2];
}

// The field of view spans the longer side.
static void read_slide(const clv_map *map, uint32_t entity, const clv_map_texture *texture,
                       clv_light_options *options)
{
    clv_vec3 forward, level;
    double roll = aim_slide(map, entity, &forward, &level);
    clv_vec3 right = clv_add(clv_scale(level, clv_cos_degrees(roll)),
                             clv_scale(clv_cross(forward, level), clv_sin_degrees(roll)));
    double field = clv_map_number(&map->document, entity, "~project_fov", USUAL_FIELD_OF_VIEW);
    double focus =
        CLV_MAX(texture->width, texture->height) / clv_tan_degrees(clv_clamp(field, 1, 179) / 2);
    options->slide[0] = texture->lit;
    options->slide[1] = texture->fullbright;
    options->slide_axes[0] = clv_narrow(forward);
    options->slide_axes[1] = clv_narrow(clv_scale(right, focus / texture->width));
    options->slide_axes[2] =
        clv_narrow(clv_scale(clv_cross(forward, right), focus / texture->height));
}

// A lamp's options -------------------------------------------------------------------------------

static bool warn_of_texture(const clv_map *map, uint32_t entity, const char *key, const char *name,
                            const char *fault)
{
    return clv_load_warn(map->load, CLV_WARN_MISSING_TEXTURE,
                         "line %u: entity %u: \"%s\" is ignored: \"%.60s\" %s",
                         map->document.entities.items[entity].line, entity, key, name, fault);
}

static bool read_suns_sky(const clv_map *map, uint32_t entity, clv_light_options *options)
{
    const char *name = clv_map_text(&map->document, entity, "~suntexture");
    options->sky = *name ? clv_map_find_texture(map, name) : CLV_NONE;
    return !*name || options->sky != CLV_NONE ||
           warn_of_texture(map, entity, "_suntexture", name, "is on no face");
}

bool clv_map_read_light_options(const clv_map *map, uint32_t entity, clv_map_light *lamp)
{
    clv_light_options *options = &lamp->options;
    *options = clv_light_options_default(&map->level);
    options->bounce =
        (float)clv_clamp(clv_map_number(&map->document, entity, "~bouncescale", 1), 0, 100);
    read_own_dirt(map, entity, options);
    if (lamp->light.falloff == CLV_FALLOFF_SUN)
        return read_suns_sky(map, entity, options);
    options->channels = clv_map_channels(map, entity, "~light_channel_mask", CLV_USUAL_CHANNEL);
    options->shadow_channels =
        clv_map_channels(map, entity, "~shadow_channel_mask", options->channels);
    options->bleeds = clv_map_number(&map->document, entity, "~bleed", 0) > 0;
    const char *name = slide_name(map, entity);
    if (!*name)
        return true;
    uint32_t index = clv_map_find_texture(map, name);
    if (index == CLV_NONE || map->textures.items[index].state != CLV_FOUND ||
        map->textures.items[index].lit == CLV_NONE)
        return warn_of_texture(map, entity, "_project_texture", name, "was not found");
    read_slide(map, entity, &map->textures.items[index], options);
    return true;
}

// What is not followed ---------------------------------------------------------------------------

static bool is_set(const char *value)
{
    return value[strspn(value, "0. ")] != 0;
}

// Each is named once, for the first entity that has it.
bool clv_map_warn_of_light_keys(const clv_map *map)
{
    static const char *const keys[] = {"~autominlight",
                                       "~minlight_mottle",
                                       "~minlightmottle",
                                       "~sky_surface",
                                       "~sun_surface",
                                       "~surface_radiosity",
                                       "~surflight_radiosity",
                                       "~surflight_atten",
                                       "~surflight_color",
                                       "~surflight_minlight_scale",
                                       "~surflight_rescale",
                                       "~surflight_style",
                                       "~surflight_targetname",
                                       "~surflightskydist",
                                       "~lmscale",
                                       "~world_units_per_luxel"};
    const clv_map_document *document = &map->document;
    for (size_t i = 0; i < CLV_COUNT_OF(keys); i++)
        for (uint32_t entity = 0; entity < document->entities.count; entity++) {
            bool is_followed = entity == map->world && !strcmp(keys[i], "~world_units_per_luxel");
            if (is_followed || !is_set(clv_map_text(document, entity, keys[i])))
                continue;
            if (!clv_load_warn(map->load, CLV_WARN_UNSUPPORTED_FEATURE,
                               "line %u: entity %u: the light is baked without \"_%s\"",
                               document->entities.items[entity].line, entity, keys[i] + 1))
                return false;
            break;
        }
    return true;
}
