// Reading the values of an entity's keys.
#include "import/map/document.h"
#include "import/text.h"

// No sum or product of a few such numbers overflows a float.
static const double largest_number = 1e9;

static bool matches_one(const char *text, const char *pattern, size_t length)
{
    if (length && *pattern == '~') {
        text += *text == '_';
        pattern++;
        length--;
    }
    bool is_prefix = length && pattern[length - 1] == '*';
    length -= is_prefix;
    for (size_t i = 0; i < length; i++)
        if (clv_lower_case(text[i]) != pattern[i])
            return false;
    return is_prefix || !text[length];
}

// Gives the length of the first pattern, and moves on to the next.
static size_t next_pattern(const char **patterns)
{
    size_t length = strcspn(*patterns, "|");
    *patterns += length + ((*patterns)[length] == '|');
    return length;
}

bool clv_map_matches(const char *text, const char *patterns)
{
    for (const char *pattern = patterns; *pattern; pattern = patterns)
        if (matches_one(text, pattern, next_pattern(&patterns)))
            return true;
    return false;
}

const char *clv_without_textures_folder(const char *name)
{
    return clv_map_matches(name, "textures/*|textures\\*") ? name + strlen("textures/") : name;
}

const char *clv_map_text(const clv_map_document *document, uint32_t entity, const char *keys)
{
    if (entity == CLV_NONE)
        return "";
    const clv_map_entity *owner = &document->entities.items[entity];
    for (const char *key = keys; *key; key = keys) {
        size_t length = next_pattern(&keys);
        for (uint32_t i = owner->pair_count; i-- > 0;) { // Of a repeated key, the last counts.
            const clv_map_pair *pair = &document->pairs.items[owner->first_pair + i];
            if (*pair->value && matches_one(pair->key, key, length))
                return pair->value;
        }
    }
    return "";
}

bool clv_map_is_class(const clv_map_document *document, uint32_t entity, const char *patterns)
{
    return clv_map_matches(clv_map_text(document, entity, "classname"), patterns);
}

uint32_t clv_map_find_world(const clv_map_document *document)
{
    for (uint32_t i = 0; i < document->entities.count; i++)
        if (clv_map_is_class(document, i, "worldspawn"))
            return i;
    return CLV_NONE;
}

// -1 for text that is not a short list of numbers.
static int parse_numbers(const char *text, double values[CLV_MAP_NUMBERS])
{
    int count = 0;
    for (text += strspn(text, " \t"); *text; text += strspn(text, " \t")) {
        text = count < CLV_MAP_NUMBERS ? clv_parse_number(text, &values[count]) : NULL;
        if (!text || (*text && *text != ' ' && *text != '\t') ||
            !(fabs(values[count++]) <= largest_number))
            return -1;
    }
    return count;
}

int clv_map_numbers(const clv_map_document *document, uint32_t entity, const char *keys,
                    double values[CLV_MAP_NUMBERS])
{
    int count = parse_numbers(clv_map_text(document, entity, keys), values);
    count = CLV_MAX(count, 0);
    for (int i = count; i < CLV_MAP_NUMBERS; i++)
        values[i] = 0;
    return count;
}

double clv_map_number(const clv_map_document *document, uint32_t entity, const char *keys,
                      double otherwise)
{
    double values[CLV_MAP_NUMBERS];
    return clv_map_numbers(document, entity, keys, values) ? values[0] : otherwise;
}

bool clv_map_vector(const clv_map_document *document, uint32_t entity, const char *keys,
                    clv_vec3 *vector)
{
    double values[CLV_MAP_NUMBERS];
    bool found = clv_map_numbers(document, entity, keys, values) >= 3;
    *vector = found ? (clv_vec3){values[0], values[1], values[2]} : (clv_vec3){0, 0, 0};
    return found;
}

clv_vec3 clv_map_color(const clv_map_document *document, uint32_t entity, const char *keys)
{
    clv_vec3 color;
    if (!clv_map_vector(document, entity, keys, &color))
        return (clv_vec3){1, 1, 1};
    double full = color.x > 1 || color.y > 1 || color.z > 1 ? 255 : 1;
    return (clv_vec3){clv_clamp(color.x / full, 0, 1), clv_clamp(color.y / full, 0, 1),
                      clv_clamp(color.z / full, 0, 1)};
}

static int numbers_wanted(clv_map_pair pair)
{
    const char *key = pair.key;
    if (clv_map_matches(key, "delay") &&
        clv_map_matches(pair.value, "linear|inverse|inverse2|infinite|localmin|inverse2a"))
        return 0;
    if (clv_map_matches(key,
                        "_sun_mangle|_sunlight_mangle|_sun_angle|_sun2_mangle|_project_mangle"))
        return 2;
    if (clv_map_matches(key, "origin|angles|mangle|_color|_mincolor|_minlight_color|_sun_color|"
                             "_sunlight_color*|_sunlight2_color|_sunlight3_color|_sun2_color"))
        return 3;
    return clv_map_matches(
        key, "angle|light|_light|wait|delay|alpha|_alpha|renderamt|_minlight|"
             "_sunlight|_sunlight2|_sunlight_penumbra|_softangle|_falloff|"
             "_anglescale|_anglesense|_range|_gamma|_dist|_bouncescale|_dirtscale|"
             "_phong_angle|_lightmap_scale|_surface_offset|wateralpha|"
             "_phong_angle_concave|_project_fov|_bouncecolorscale|_dirtangle|_dirtgain|"
             "_dirtdepth|_maxlight|_light_alpha|_lightcolorscale|_light_channel_mask|"
             "_shadow_channel_mask|_object_channel_mask|"
             "_wateralpha|_slimealpha|_lavaalpha|_telealpha");
}

bool clv_map_check_keys(clv_load *load, const clv_map_document *document)
{
    for (size_t index = 0; index < document->entities.count; index++) {
        const clv_map_entity *entity = &document->entities.items[index];
        for (uint32_t i = 0; i < entity->pair_count; i++) {
            clv_map_pair pair = document->pairs.items[entity->first_pair + i];
            double values[CLV_MAP_NUMBERS];
            int count = parse_numbers(pair.value, values), wanted = numbers_wanted(pair);
            if (wanted && count && count < wanted &&
                !clv_load_warn(load, CLV_WARN_BAD_VALUE,
                               "line %u: entity %zu: \"%s\" is ignored: \"%.60s\" is not %s",
                               entity->line, index, pair.key, pair.value,
                               wanted == 1   ? "a number"
                               : wanted == 2 ? "a yaw and a pitch"
                                             : "three numbers"))
                return false;
        }
    }
    return true;
}
