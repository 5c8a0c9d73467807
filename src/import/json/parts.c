// The keys that show the inside of an assembly: "hide", "only", "explode" and "sections".
#include "import/json/reader.h"

// A pattern or a list of them, as a list that ends with NULL. The caller frees it.
static const char **read_patterns(const clv_json_reader *reader, clv_json at)
{
    bool is_list = json_is_array(at.value);
    size_t count = is_list ? json_array_size(at.value) : 1;
    const char **patterns =
        (const char **)clv_alloc_zero(reader->load->context, count + 1, sizeof *patterns);
    bool ok = patterns || clv_fail_memory(reader->error);
    for (size_t i = 0; ok && i < count; i++) {
        clv_json item = is_list ? clv_json_item(&at, i) : at;
        ok = clv_json_string(item, &patterns[i]) &&
             (patterns[i] || clv_json_expected(&item, "a pattern"));
    }
    if (ok)
        return patterns;
    clv_free(reader->load->context, (const void *)patterns);
    return NULL;
}

static bool read_hiding(const clv_json_reader *reader, const char *key,
                        __typeof__(clv_scene_hide) *apply)
{
    clv_json at = clv_json_member(&reader->file, key);
    if (!at.value)
        return true;
    const char **patterns = read_patterns(reader, at);
    bool ok = patterns && apply(reader->scene, reader->load->node, patterns, reader->error);
    clv_free(reader->load->context, (const void *)patterns);
    return ok;
}

static bool read_explode_key(void *keys, const clv_json *at)
{
    static const char *const names[] = {"time", "factor", NULL};
    clv_explode_key *key = (clv_explode_key *)keys + at->index;
    return clv_json_object(*at, names) &&
           ((clv_json_has(at, "time") && clv_json_has(at, "factor")) ||
            clv_json_fail(at, "a key needs a \"time\" and a \"factor\"")) &&
           clv_json_number(clv_json_member(at, "time"), &key->time) &&
           clv_json_number(clv_json_member(at, "factor"), &key->factor);
}

static bool read_explosion(const clv_json_reader *reader, clv_json at)
{
    if (!at.value)
        return true;
    bool is_list = json_is_array(at.value);
    size_t count = is_list ? json_array_size(at.value) : 1;
    clv_explode_key *keys = clv_alloc_zero(reader->load->context, count, sizeof *keys);
    bool ok =
        (keys || clv_fail_memory(reader->error)) &&
        (is_list ? clv_json_each_item(at, read_explode_key, keys)
                 : clv_json_number(at, &keys->factor)) &&
        clv_json_check(&at, clv_scene_explode(reader->scene, keys, (uint32_t)count, reader->error));
    clv_free(reader->load->context, keys);
    return ok;
}

static bool read_hatch(clv_json at, double *spacing)
{
    if (json_is_boolean(at.value)) {
        *spacing = json_is_true(at.value) ? -1 : 0;
        return true;
    }
    return clv_json_number(at, spacing) &&
           (*spacing >= 0 || clv_json_expected(&at, "true, false or a distance"));
}

static bool select_parts(const clv_json_reader *reader, clv_json at, uint32_t id)
{
    const char **patterns = read_patterns(reader, at);
    bool ok = patterns;
    for (size_t i = 0; ok && patterns[i]; i++)
        ok = clv_cutaway_select(reader->scene, id, patterns[i], reader->error);
    clv_free(reader->load->context, (const void *)patterns);
    return ok;
}

static bool read_section(void *data, const clv_json *object)
{
    static const char *const keys[] = {"keep", "parts", "hatch", "caps", "outline", NULL};
    const clv_json_reader *reader = data;
    clv_json keep = clv_json_member(object, "keep"), parts = clv_json_member(object, "parts");
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.everywhere = !parts.value;
    const char *text = NULL;
    if (!clv_json_object(*object, keys) || !clv_json_string(keep, &text) ||
        !(text || clv_json_fail(object, "a section needs a \"keep\", such as \"z<0\"")) ||
        !clv_json_check(&keep, clv_cutaway_parse(reader->scene, text, &cutaway, reader->error)) ||
        !read_hatch(clv_json_member(object, "hatch"), &cutaway.hatch_spacing) ||
        !clv_json_bool(clv_json_member(object, "caps"), &cutaway.capped) ||
        !clv_json_bool(clv_json_member(object, "outline"), &cutaway.outlined))
        return false;
    uint32_t id = clv_cutaway_add(reader->scene, &cutaway, reader->error);
    return clv_json_check(object, id != CLV_NONE) &&
           (!parts.value || select_parts(reader, parts, id));
}

// Like the settings, the last two count only in the first file.
bool clv_json_read_parts(clv_json_reader *reader)
{
    const clv_json *file = &reader->file;
    return read_hiding(reader, "only", clv_scene_show_only) &&
           read_hiding(reader, "hide", clv_scene_hide) &&
           (!reader->load->is_first ||
            (read_explosion(reader, clv_json_member(file, "explode")) &&
             clv_json_each_item(clv_json_member(file, "sections"), read_section, reader)));
}
