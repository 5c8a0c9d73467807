#include "scene/pattern.h"

#include "scene/edit.h"
#include "scene/notes.h"
#include "scene/resolve.h"

#include <fnmatch.h>

// A pattern that does not start at the root may match the last labels of a path.
static void try_path(void *user, const clv_tree_entry *entry)
{
    const clv_pattern *pattern = user;
    const char *slash = entry->path;
    bool found = pattern->text[0] == '/' && clv_pattern_matches(pattern, slash);
    for (; pattern->text[0] != '/' && slash && !found; slash = strchr(slash + 1, '/')) {
        found = clv_pattern_matches(pattern, slash + 1);
        if (pattern->text[0] == '*')
            break;
    }
    pattern->matches_path[entry->node] = found;
}

bool clv_pattern_open(clv_pattern *pattern, const clv_scene *scene, const char *text,
                      clv_error *error)
{
    *pattern = (clv_pattern){scene, text, .utf8 = clv_utf8_locale()};
    pattern->earlier_locale = uselocale(pattern->utf8);
    if (!strpbrk(text, "/#"))
        return true;
    pattern->matches_path = clv_alloc_zero(scene->context, scene->nodes.count, sizeof(bool));
    return pattern->matches_path ? clv_scene_list_tree(scene, try_path, pattern, error)
                                 : clv_fail_memory(error);
}

void clv_pattern_close(clv_pattern *pattern)
{
    uselocale(pattern->earlier_locale);
    if (pattern->utf8)
        freelocale(pattern->utf8);
    clv_free(pattern->scene->context, pattern->matches_path);
}

// A name with brackets in it is also matched by itself.
bool clv_pattern_matches(const clv_pattern *pattern, const char *name)
{
    return name &&
           (fnmatch(pattern->text, name, FNM_CASEFOLD) == 0 || clv_same_word(pattern->text, name));
}

bool clv_pattern_matches_node(const clv_pattern *pattern, clv_node_id id)
{
    const clv_scene_node *node = &pattern->scene->nodes.items[id];
    return (pattern->matches_path && pattern->matches_path[id]) ||
           clv_pattern_matches(pattern, node->def.name) || clv_pattern_matches(pattern, node->path);
}

// Returns whether the pattern matched anything.
static bool select_by(const clv_pattern *pattern, clv_node_id top, bool inverts, bool *selected)
{
    const clv_scene *scene = pattern->scene;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    bool any = false;
    int matched_level = CLV_MAX_LEVEL + 1; // Of the outermost ancestor that matches.
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        const clv_scene_node *node = &scene->nodes.items[id];
        if (node->level <= matched_level)
            matched_level = clv_pattern_matches_node(pattern, id) ? node->level : CLV_MAX_LEVEL + 1;
        bool matches = node->level >= matched_level;
        if (!matches && node->def.mesh != CLV_NONE) {
            clv_material_id material = clv_resolve_node(&resolver, id)->material;
            matches =
                clv_pattern_matches(pattern, clv_scene_name(scene, CLV_MESHES, node->def.mesh)) ||
                clv_pattern_matches(pattern, clv_scene_name(scene, CLV_MATERIALS, material));
        }
        any |= matches;
        selected[id] |= node->def.mesh != CLV_NONE && matches != inverts;
    }
    return any;
}

bool *clv_select_meshes(clv_scene *scene, clv_node_id top, const char *const *patterns,
                        clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, top, error))
        return NULL;
    bool *selected = clv_alloc_zero(scene->context, scene->nodes.count, sizeof *selected);
    bool ok = selected || clv_fail_memory(error);
    for (; ok && patterns && *patterns; patterns++) {
        bool inverts = **patterns == '!';
        clv_pattern pattern;
        ok = clv_pattern_open(&pattern, scene, *patterns + inverts, error) &&
             (select_by(&pattern, top, inverts, selected) ||
              clv_scene_warn(scene, error, CLV_WARN_UNKNOWN_NAME,
                             "\"%s\" matches no file, node, mesh or material", pattern.text));
        clv_pattern_close(&pattern);
    }
    if (ok)
        return selected;
    clv_free(scene->context, selected);
    return NULL;
}

static bool hide(clv_scene *scene, clv_node_id top, const char *const *patterns, bool if_selected,
                 clv_error *error)
{
    bool *selected = clv_select_meshes(scene, top, patterns, error);
    if (!selected)
        return false;
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        clv_node *node = &scene->nodes.items[id].def;
        node->mesh_hidden |= node->mesh != CLV_NONE && selected[id] == if_selected;
    }
    clv_free(scene->context, selected);
    return true;
}

bool clv_scene_hide(clv_scene *scene, clv_node_id top, const char *const *patterns,
                    clv_error *error)
{
    return hide(scene, top, patterns, true, error);
}

bool clv_scene_show_only(clv_scene *scene, clv_node_id top, const char *const *patterns,
                         clv_error *error)
{
    return hide(scene, top, patterns, false, error);
}
