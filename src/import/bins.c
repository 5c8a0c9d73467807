// Configuration files, whose `cull-bin NAME ORDER TYPE` lines define layers.
#include "import/scanner.h"
#include "import/text.h"

#include <inttypes.h>
#include <limits.h>

static bool read_sort(clv_scanner *text, clv_sort *sort)
{
    if (!clv_scan_more(text))
        return clv_scan_unexpected(text, "a sort, such as \"fixed\"");
    char name[64];
    clv_word_copy(clv_scan_word(text), name, sizeof name);
    for (char *at = name; *at; at++)
        if (*at == '_')
            *at = '-';
    bool is_state = clv_same_word(name, "state-sorted");
    return clv_sort_parse(is_state ? "state" : name, sort, text->error) ||
           clv_scan_prefix_line(text);
}

static bool read_pass(clv_scanner *text, clv_pass *pass)
{
    int64_t order;
    if (!clv_scan_integer(text, &order))
        return false;
    if (order < INT_MIN || order > INT_MAX)
        return clv_scan_fail(text, "the order %" PRId64 " is out of range", order);
    pass->order = (int)order;
    return read_sort(text, &pass->sort) &&
           (!clv_scan_more(text) || clv_scan_unexpected(text, "the end of the line"));
}

static bool read_bin(clv_scene *scene, clv_scanner *text, clv_layers *defined)
{
    clv_layer layer = clv_layer_default();
    if (!clv_scan_more(text))
        return clv_scan_unexpected(text, "a layer's name");
    clv_word word = clv_scan_word(text);
    if (!read_pass(text, &layer.opaque))
        return false;
    char *name = clv_word_string(scene->context, word);
    if (!name)
        return clv_fail_memory(text->error);
    layer.name = strcmp(name, "default") == 0 ? "world" : name;
    layer.transparent = layer.opaque;
    clv_layer_id id = clv_layer_define(scene, &layer, text->error);
    clv_free(scene->context, name);
    if (id == CLV_NONE)
        return clv_scan_prefix_line(text);
    *defined |= (clv_layers)1 << id;
    return true;
}

static bool read_bins(clv_scene *scene, clv_bytes file, clv_layers *defined, clv_error *error)
{
    clv_scanner text;
    if (!clv_scan_text(file, &text, error))
        return false;
    for (; clv_scan_onward(&text); clv_scan_skip_line(&text))
        if (clv_word_is(clv_scan_word(&text), "cull-bin") && !read_bin(scene, &text, defined))
            return false;
    return true;
}

bool clv_scene_load_layers(clv_scene *scene, const char *path, clv_layers *defined,
                           clv_error *error)
{
    clv_mark mark;
    clv_scene_mark(scene, &mark);
    clv_error cause = {0};
    clv_bytes file = {0};
    clv_layers named = 0;
    // An empty file, the only one that reading calls a wrong format, simply defines nothing.
    bool ok = clv_scene_note_file(scene, path, &cause) &&
              (clv_read_whole_file(scene->context, path, &file, &cause)
                   ? read_bins(scene, file, &named, &cause)
                   : cause.code == CLV_ERROR_FORMAT);
    clv_free(scene->context, file.bytes);
    if (ok && defined)
        *defined |= named;
    if (ok)
        return true;
    clv_scene_roll_back(scene, &mark);
    return clv_fail(error, cause.code, "%s: %s", path, cause.message);
}

bool clv_scene_load_bins(clv_scene *scene, const char *path, clv_error *error)
{
    return clv_scene_load_layers(scene, path, NULL, error);
}
