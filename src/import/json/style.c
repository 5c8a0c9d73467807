// Style rules, "GLOB:key=value,...". Their keys are read by the code that reads a scene's
// materials.
#include "import/json/reader.h"
#include "import/textures.h"
#include "scene/restyle.h"
#include "scene/words.h"

typedef struct parsed_rule {
    clv_scene *scene;
    clv_json keys;
    const char *pattern;
    clv_texture_id textures[CLV_SLOT_COUNT];
    clv_material_id back;
} parsed_rule;

static char *trim(char *text)
{
    text += strspn(text, " \t");
    char *end = text + strlen(text);
    while (end > text && (end[-1] == ' ' || end[-1] == '\t'))
        *--end = 0;
    return text;
}

// Names may hold colons, and so may values: it is the last one before the first value.
static char *find_separator(char *text)
{
    char *separator = strchr(text, ':');
    for (char *at = separator; at && *at && *at != '='; at++)
        if (*at == ':')
            separator = at;
    return separator;
}

// A key with no value is true.
static bool add_pair(const clv_json *keys, char *pair, clv_error *error)
{
    char *equals = strchr(pair, '=');
    if (equals)
        *equals = 0;
    const char *key = trim(pair);
    if (!key[0])
        return !equals || clv_fail(error, CLV_ERROR_ARGUMENT, "a value has no key");
    if (clv_json_has(keys, key))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "%s is given twice", key);
    json_t *value = equals ? json_string_nocheck(trim(equals + 1)) : json_true();
    return json_object_set_new_nocheck(keys->value, key, value) == 0 || clv_fail_memory(error);
}

// The rule points into `text`, which this cuts up.
static bool parse(char *text, parsed_rule *out, clv_error *error)
{
    char *separator = find_separator(text), *rest = NULL;
    if (!separator || separator == text)
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "expected GLOB:key=value,... as in \"*:opacity=0.5\"");
    *separator = 0;
    out->pattern = trim(text);
    for (char *pair = strtok_r(separator + 1, ",", &rest); pair; pair = strtok_r(NULL, ",", &rest))
        if (!add_pair(&out->keys, pair, error))
            return false;
    return json_object_size(out->keys.value) > 0 ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "expected key=value after the colon");
}

static bool is_none(const char *name)
{
    return !name[0] || clv_same_word(name, "none");
}

static clv_texture_id add_texture(clv_scene *scene, const char *name, clv_error *error)
{
    if (name[0] == '@')
        return clv_texture_add(scene, name, NULL, error);
    clv_image image = {0};
    bool loaded = clv_scene_note_file(scene, name, error) &&
                  clv_image_load(scene->context, name, &image, error) &&
                  clv_check_texels(scene, &(clv_texel_tally){0},
                                   (uint64_t)image.width * (uint64_t)image.height, error);
    clv_texture_id id = loaded ? clv_texture_add(scene, name, &image, error) : CLV_NONE;
    clv_image_free(scene->context, &image);
    return id;
}

static bool find_texture(parsed_rule *style, clv_slot slot, clv_error *error)
{
    clv_json at = clv_json_member(&style->keys, clv_slot_name(slot));
    const char *name = "";
    if (!clv_json_string(at, &name))
        return false;
    style->textures[slot] = is_none(name) ? CLV_NONE : add_texture(style->scene, name, error);
    return clv_json_check(&at, is_none(name) || style->textures[slot] != CLV_NONE);
}

static bool find_references(parsed_rule *style, clv_error *error)
{
    clv_json back = clv_json_member(&style->keys, "back");
    const char *back_name = "";
    if (!clv_json_string(back, &back_name))
        return false;
    style->back = clv_scene_find(style->scene, CLV_MATERIALS, back_name);
    if (style->back == CLV_NONE && !is_none(back_name))
        return clv_json_fail(&back, "there is no material \"%s\"", back_name);
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!find_texture(style, slot, error))
            return false;
    return true;
}

// The keys have been tried before, so this cannot fail.
static void change(void *user, clv_material *material)
{
    const parsed_rule *style = user;
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (clv_json_has(&style->keys, clv_slot_name(slot)))
            clv_material_sampler(material, slot)->texture = style->textures[slot];
    if (clv_json_has(&style->keys, "back"))
        material->back = style->back;
    (void)clv_json_apply_material(&style->keys, material);
}

static bool apply(parsed_rule *style, clv_error *error)
{
    // A bad key is an error even in a rule that matches nothing.
    clv_material trial = clv_material_default();
    if (!clv_json_apply_material(&style->keys, &trial) || !find_references(style, error))
        return false;
    clv_pattern pattern;
    bool matched;
    bool ok =
        clv_pattern_open(&pattern, style->scene, style->pattern, error) &&
        clv_scene_restyle(style->scene, &(clv_restyle){&pattern, change, style}, &matched, error);
    clv_pattern_close(&pattern);
    return ok && (matched || clv_scene_warn(style->scene, error, CLV_WARN_UNKNOWN_NAME,
                                            "the style \"%s\" matches no file, node, mesh or "
                                            "material",
                                            style->pattern));
}

bool clv_scene_style(clv_scene *scene, const char *rule, clv_error *error)
{
    clv_error fault;
    clv_json_source source = {.error = &fault};
    parsed_rule style = {.scene = scene, .keys = {.source = &source, .value = json_object()}};
    char *copy = clv_string_copy(scene->context, rule);
    clv_mark mark;
    clv_scene_mark(scene, &mark);
    bool ok = ((copy && style.keys.value) || clv_fail_memory(&fault)) &&
              parse(copy, &style, &fault) && apply(&style, &fault);
    if (!ok) {
        clv_scene_roll_back(scene, &mark);
        clv_error_set(error, fault.code, "\"%.200s\": %s", rule ? rule : "", fault.message);
    }
    clv_free(scene->context, copy);
    json_decref(style.keys.value);
    return ok;
}
