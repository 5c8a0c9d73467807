#include "import/map/script.h"

#include "import/map/document.h"
#include "import/text.h"

#include <stdio.h>

enum { LONGEST_WORD = 255 };

static const double largest_number = 1e6;

// Words ------------------------------------------------------------------------------------------

static bool is_blank(char c)
{
    return c && (unsigned char)c <= ' ';
}

static const char *skip_comment(const char *at)
{
    if (at[0] == '/' && at[1] == '/')
        return at + strcspn(at, "\r\n");
    if (at[0] != '/' || at[1] != '*')
        return at;
    const char *end = strstr(at + 2, "*/");
    return end ? end + 2 : at + strlen(at);
}

// Empty at the end of the text and, `within_line`, at the end of a line or at a brace.
static clv_script_word take_word(const char **text, bool within_line)
{
    const char *at = *text, *before;
    do {
        before = at;
        while (is_blank(*at) && !(within_line && (*at == '\n' || *at == '\r')))
            at++;
        at = skip_comment(at);
    } while (at != before);
    *text = at;
    if (*at == '{' || *at == '}') {
        *text += !within_line;
        return (clv_script_word){at, !within_line};
    }
    bool is_quoted = *at == '"';
    const char *start = at + is_quoted, *end = start;
    if (is_quoted)
        end += strcspn(start, "\"\r\n");
    while (!is_quoted && *end && !is_blank(*end) && *end != '}' &&
           !(end[0] == '/' && end[1] == '/'))
        end++;
    *text = end + (is_quoted && *end == '"');
    // Two bare quotes must not read as the end of the text.
    return (clv_script_word){start,
                             (int)CLV_MIN(CLV_MAX(end - start, is_quoted && *start), LONGEST_WORD)};
}

static bool is(clv_script_word word, const char *patterns)
{
    char text[LONGEST_WORD + 1];
    memcpy(text, word.text, (size_t)word.length);
    text[word.length] = 0;
    return clv_map_matches(text, patterns);
}

static clv_script_word take_argument(const char **text)
{
    return take_word(text, true);
}

// Brackets count for nothing, and what is no number for 0.
static float take_number(const char **text)
{
    clv_script_word word = take_argument(text);
    if (is(word, "(|)"))
        word = take_argument(text);
    double value;
    return word.length && clv_parse_number(word.text + (*word.text == '('), &value) &&
                   fabs(value) <= largest_number
               ? (float)value
               : 0;
}

static float take_share(const char **text)
{
    return (float)clv_clamp(take_number(text), 0, 1);
}

static clv_color take_color(const char **text, float alpha)
{
    float red = take_share(text), green = take_share(text), blue = take_share(text);
    return (clv_color){red, green, blue, alpha};
}

// Stages -----------------------------------------------------------------------------------------

static clv_stage_blend take_blend(const char **text)
{
    clv_script_word source = take_argument(text), behind = take_argument(text);
    if (is(source, "add|gl_add"))
        return CLV_STAGE_ADDS;
    if (is(source, "gl_dst_color"))
        return is(behind, "gl_src_color") ? CLV_STAGE_MODULATES
               : is(behind, "gl_one")     ? CLV_STAGE_BRIGHTENS
                                          : CLV_STAGE_MULTIPLIES;
    if (is(source, "filter") || (is(source, "gl_zero") && is(behind, "gl_src_color")))
        return CLV_STAGE_MULTIPLIES;
    if (is(source, "gl_zero"))
        return CLV_STAGE_DARKENS;
    if (is(behind, "gl_zero") || !source.length)
        return CLV_STAGE_REPLACES;
    if (is(source, "gl_src_alpha") && is(behind, "gl_one"))
        return CLV_STAGE_ADDS_BY_ALPHA;
    return is(source, "blend|gl_src_alpha|gl_one_minus_src_alpha") ||
                   is(behind, "gl_one_minus_src_alpha")
               ? CLV_STAGE_COVERS
               : CLV_STAGE_ADDS;
}

static void take_images(const char **text, int most, clv_script_stage *stage)
{
    stage->image_count = 0;
    for (clv_script_word word; stage->image_count < most && (word = take_argument(text)).length;) {
        stage->is_lightmap = is(word, "$lightmap");
        if (is(word, "$*|*white"))
            return;
        stage->images[stage->image_count++] = word;
    }
}

static void take_coordinate_change(const char **text, clv_script_stage *stage)
{
    clv_script_word kind = take_argument(text);
    float numbers[2];
    numbers[0] = take_number(text);
    numbers[1] = take_number(text);
    stage->moves |= !is(kind, "scale|transform");
    for (int axis = 0; axis < 2; axis++) {
        double factor = is(kind, "scale") ? numbers[axis] : 1;
        double speed = stage->scroll[axis] + (is(kind, "scroll") ? numbers[axis] : 0);
        stage->scale[axis] =
            (float)clv_clamp(stage->scale[axis] * factor, -largest_number, largest_number);
        stage->scroll[axis] = (float)clv_clamp(speed * factor, -largest_number, largest_number);
    }
    if (is(kind, "turb"))
        stage->warp = CLV_MIN(fabsf(numbers[1]), CLV_LIQUID_WARP);
}

static void read_stage_line(const char **text, clv_script_word keyword, clv_script_stage *stage)
{
    if (is(keyword, "map|clampmap")) {
        stage->clamps = is(keyword, "clampmap");
        take_images(text, 1, stage);
    } else if (is(keyword, "animmap")) {
        stage->frame_rate = take_number(text);
        take_images(text, CLV_MAX_STAGE_IMAGES, stage);
    } else if (is(keyword, "blendfunc")) {
        stage->blend = take_blend(text);
    } else if (is(keyword, "tcmod")) {
        take_coordinate_change(text, stage);
    } else if (is(keyword, "tcgen|texgen")) {
        stage->is_reflection = is(take_argument(text), "environment");
    } else if (is(keyword, "rgbgen")) {
        clv_script_word kind = take_argument(text);
        stage->takes_vertex_light = is(kind, "vertex|exactvertex|lightingdiffuse");
        if (is(kind, "const"))
            stage->color = take_color(text, stage->color.a);
    } else if (is(keyword, "alphagen") && is(take_argument(text), "const")) {
        stage->color.a = take_share(text);
    }
    stage->tests_alpha |= is(keyword, "alphafunc");
    stage->writes_depth |= is(keyword, "depthwrite");
    stage->is_detail |= is(keyword, "detail");
}

static const clv_script_stage plain_stage = {.color = {1, 1, 1, 1}, .scale = {1, 1}};

// Some scripts put several keywords on a line, so the words that are left over are tried too.
static void read_stage(const char **text, clv_script *script)
{
    clv_script_stage stage = plain_stage;
    for (clv_script_word word; (word = take_word(text, false)).length && !is(word, "}");)
        read_stage_line(text, word, &stage);
    if (script->stage_count < CLV_MAX_STAGES)
        script->stages[script->stage_count++] = stage;
}

// Shaders ----------------------------------------------------------------------------------------

static uint32_t parameter_of(clv_script_word word)
{
    static const char *const names[] = {"nodraw", "sky",  "nonsolid", "water",
                                        "slime",  "lava", "fog",      "playerclip"};
    for (size_t i = 0; i < CLV_COUNT_OF(names); i++)
        if (is(word, names[i]))
            return 1U << i;
    return 0;
}

static void take_sun(const char **text, clv_script *script)
{
    clv_vec3 color;
    color.x = fabsf(take_number(text));
    color.y = fabsf(take_number(text));
    color.z = fabsf(take_number(text));
    script->sun_color = clv_normalize(color);
    script->sun_light = take_number(text);
    script->sun_yaw = take_number(text);
    script->sun_rise = take_number(text);
}

static void take_sky(const char **text, clv_script *script)
{
    enum { USUAL_CLOUD_HEIGHT = 512 };
    clv_script_word box = take_argument(text);
    script->parameters |= CLV_SCRIPT_SKY;
    script->sky_box = is(box, "-|full|half") ? (clv_script_word){0} : box;
    float height = take_number(text);
    script->cloud_height = height > 0 ? height : USUAL_CLOUD_HEIGHT;
}

static void read_line(const char **text, clv_script_word keyword, clv_script *script)
{
    if (is(keyword, "surfaceparm"))
        script->parameters |= parameter_of(take_argument(text));
    else if (is(keyword, "cull"))
        script->is_two_sided = is(take_argument(text), "none|disable|twosided|back*");
    else if (is(keyword, "skyparms"))
        take_sky(text, script);
    else if (is(keyword, "fogparms"))
        script->fog_color = take_color(text, 1);
    else if (is(keyword, "qer_editorimage"))
        script->editor_image = take_argument(text);
    else if (is(keyword, "q3map_surfacelight"))
        script->surface_light = take_number(text);
    else if (is(keyword, "q3map_skylight"))
        script->sky_light = take_number(text);
    else if (is(keyword, "q3map_sun|q3map_sunext|sun"))
        take_sun(text, script);
}

// The picture that a wall is known by stands still, and is neither a reflection nor fine grain.
// Over a stage that hides the rest, the same holds whichever comes first.
static int prominence_of(const clv_script_stage *stage, bool is_opaque)
{
    bool is_grain = stage->is_detail || stage->blend == CLV_STAGE_MODULATES;
    bool adds = stage->blend == CLV_STAGE_ADDS || stage->blend == CLV_STAGE_ADDS_BY_ALPHA;
    return stage->is_lightmap
               ? 0
               : 1 + 16 * (stage->image_count > 0) + 8 * !is_grain + 4 * !stage->is_reflection +
                     (is_opaque ? 2 * !stage->moves + !adds : 0);
}

static bool glows(const clv_script_stage *stage, const clv_script_stage *base)
{
    return stage->blend == CLV_STAGE_ADDS && stage->image_count == 1 && !stage->is_reflection &&
           !stage->moves && stage->scale[0] == base->scale[0] &&
           stage->scale[1] == base->scale[1] &&
           stage->color.r + stage->color.g + stage->color.b == 3;
}

static void summarise(clv_script *script)
{
    const clv_script_stage *stages = script->stages, *end = stages + script->stage_count;
    const clv_script_stage *base = &plain_stage, *last_light = NULL;
    bool is_opaque = false;
    for (const clv_script_stage *stage = stages; stage < end; stage++) {
        is_opaque |= stage->blend == CLV_STAGE_REPLACES && !stage->tests_alpha;
        if (stage->is_lightmap && !stage->is_reflection)
            last_light = stage;
    }
    for (int i = 0, best = 0; i < script->stage_count; i++)
        if (prominence_of(&stages[i], is_opaque) > best) {
            best = prominence_of(&stages[i], is_opaque);
            base = &stages[i];
        }
    script->base = *base;
    script->base.tests_alpha = !is_opaque && script->stage_count && stages->tests_alpha;
    if (is_opaque || (script->base.tests_alpha &&
                      (stages->blend == CLV_STAGE_REPLACES || stages->writes_depth))) {
        script->base.blend = CLV_STAGE_REPLACES;
        script->base.color.a = 1;
    }
    // Light on what only adds or multiplies would fall on all that lies behind it.
    if (script->base.blend > CLV_STAGE_COVERS)
        return;
    script->has_lightmap = last_light != NULL;
    script->has_vertex_light = !last_light && base->takes_vertex_light;
    for (const clv_script_stage *stage = stages; stage < end && base != &plain_stage; stage++)
        if (stage > base && (!last_light || stage > last_light) && glows(stage, base))
            script->glow = stage->images[0];
}

bool clv_scripts_find(const clv_scripts *scripts, const char *name, clv_script *script)
{
    uint32_t id = clv_names_find(&scripts->names, name);
    if (id == CLV_NONE)
        return false;
    *script = (clv_script){0};
    const char *text = scripts->bodies.items[id];
    for (clv_script_word word; (word = take_word(&text, false)).length && !is(word, "}");)
        if (is(word, "{"))
            read_stage(&text, script);
        else
            read_line(&text, word, script);
    summarise(script);
    return true;
}

// Files ------------------------------------------------------------------------------------------

static bool add_shader(clv_context *context, clv_scripts *scripts, clv_script_word name,
                       const char *body)
{
    char key[LONGEST_WORD + 1] = {0};
    for (int i = 0; i < name.length; i++)
        key[i] = (char)(name.text[i] == '\\' ? '/' : clv_lower_case(name.text[i]));
    return clv_names_set(context, &scripts->names, (uint32_t)scripts->bodies.count,
                         clv_without_textures_folder(key)) &&
           clv_array_push(context, &scripts->bodies, body);
}

bool clv_scripts_add(clv_context *context, clv_scripts *scripts, char *text)
{
    if (!clv_array_push(context, &scripts->texts, text)) {
        clv_free(context, text);
        return false;
    }
    const char *at = clv_skip_byte_order_mark(text);
    size_t depth = 0;
    for (clv_script_word word, last = {0}; (word = take_word(&at, false)).length; last = word) {
        bool opens = word.length == 1 && *word.text == '{';
        if (opens && !depth && !add_shader(context, scripts, last, at))
            return false;
        depth += opens;
        depth -= depth && word.length == 1 && *word.text == '}';
    }
    return true;
}

static bool read_file(clv_load *load, const char *path, clv_scripts *scripts)
{
    clv_bytes file;
    if (clv_load_read(load, path, &file))
        return clv_scripts_add(load->context, scripts, file.bytes) || clv_fail_memory(load->error);
    clv_error cause = *load->error;
    if (cause.code == CLV_ERROR_MEMORY || cause.code == CLV_ERROR_LIMIT)
        return false;
    // Games ship empty scripts, to hide those of earlier packs.
    return strstr(cause.message, "is empty") ||
           clv_load_warn(load, CLV_WARN_MISSING_MATERIAL, "%s: %s", path, cause.message);
}

bool clv_scripts_open(clv_load *load, clv_game *game, clv_scripts *scripts)
{
    clv_names paths = {0};
    bool ok = clv_game_list_scripts(load, game, &paths);
    for (size_t i = 0; ok && i < paths.entries.count; i++)
        ok = read_file(load, paths.entries.items[i].text, scripts);
    clv_names_free(load->context, &paths);
    return ok;
}

void clv_scripts_free(clv_context *context, clv_scripts *scripts)
{
    for (size_t i = 0; i < scripts->texts.count; i++)
        clv_free(context, scripts->texts.items[i]);
    clv_array_free(context, &scripts->texts);
    clv_array_free(context, &scripts->bodies);
    clv_names_free(context, &scripts->names);
}
