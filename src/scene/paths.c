// Each node's path: the labels from the root down to it. A label is a name without the characters
// that mean something in a pattern or a rule, and is numbered if a sibling has it too.
#include "base/numbering.h"
#include "scene/pattern.h"
#include "scene/resolve.h"

#include <assert.h>
#include <stdio.h>
#include <wctype.h>

typedef struct namesakes {
    uint32_t count, listed;
} namesakes;

typedef struct path_lister {
    const clv_scene *scene;
    locale_t utf8;
    clv_numbering labels;        // By parent, in any letter case.
    CLV_ARRAY(namesakes) uses;   // Of each of those.
    CLV_ARRAY(size_t) path_ends; // By level.
    CLV_ARRAY(char) path;
} path_lister;

static const char *name_of(const clv_scene *scene, const clv_node *node)
{
    const char *mesh = clv_scene_name(scene, CLV_MESHES, node->mesh);
    return node->name[0] ? node->name : mesh && mesh[0] ? mesh : "node";
}

// Appends a node's label to the path, and finds its namesakes. A clash of hashes would only number
// a label that needs no number.
static bool append_label(path_lister *walk, const clv_scene_node *node, namesakes **uses)
{
    clv_context *context = walk->scene->context;
    clv_key key = {{node->parent, 0, 1}};
    for (const char *at = name_of(walk->scene, &node->def); *at;) {
        const char *start = at;
        uint32_t code;
        bool is_plain =
            clv_text_next(&at, &code) && !strchr("/#*?[]\\:=", *start) && (code != ' ' || *at);
        code = is_plain ? code : '_';
        code = walk->utf8 ? towlower_l(code, walk->utf8) : (uint32_t)clv_lower_case((char)code);
        key.words[1] = clv_hash_step(key.words[1], code);
        key.words[2] = clv_hash_step(key.words[2], key.words[1]);
        size_t length = is_plain ? (size_t)(at - start) : 1;
        assert(length > 0);
        if (!clv_array_append(context, &walk->path, is_plain ? start : "_", length))
            return false;
    }
    uint32_t number;
    if (!clv_number(context, &walk->labels, key, &number) ||
        (number == walk->uses.count && !clv_array_push(context, &walk->uses, (namesakes){0})))
        return false;
    *uses = &walk->uses.items[number];
    return true;
}

static bool count_namesakes(path_lister *walk)
{
    const clv_scene *scene = walk->scene;
    for (clv_node_id id = CLV_ROOT; (id = clv_node_next(scene, id, CLV_ROOT, true)) != CLV_NONE;) {
        namesakes *uses;
        walk->path.count = 0;
        if (!append_label(walk, &scene->nodes.items[id], &uses))
            return false;
        uses->count++;
    }
    return clv_array_push(scene->context, &walk->path_ends, 0);
}

// The path is that of the node before this one in input order.
static bool step_to(path_lister *walk, const clv_scene_node *node)
{
    clv_context *context = walk->scene->context;
    walk->path_ends.count = (size_t)node->level;
    walk->path.count = walk->path_ends.items[node->level - 1];
    namesakes *uses;
    if (!clv_array_push(context, &walk->path, '/') || !append_label(walk, node, &uses))
        return false;
    char number[16] = "";
    if (uses->count > 1)
        snprintf(number, sizeof number, "#%u", ++uses->listed);
    return clv_array_append(context, &walk->path, number, strlen(number) + 1) &&
           clv_array_push(context, &walk->path_ends, walk->path.count - 1);
}

static clv_tree_entry entry_of(const path_lister *walk, clv_resolver *resolver, clv_node_id id)
{
    const clv_scene_node *node = &walk->scene->nodes.items[id];
    const clv_resolved_node *resolved = clv_resolve_node(resolver, id);
    clv_tree_entry entry = {walk->path.items, id, (uint32_t)node->level, resolved->material,
                            .hidden = resolved->hidden || node->def.mesh_hidden};
    if (node->def.mesh != CLV_NONE) {
        const clv_mesh *mesh = clv_scene_mesh(walk->scene, node->def.mesh);
        entry.primitive_count = mesh->primitive_count;
        entry.topology = mesh->topology;
    }
    return entry;
}

bool clv_scene_list_tree(const clv_scene *scene,
                         void (*visit)(void *user, const clv_tree_entry *entry), void *user,
                         clv_error *error)
{
    path_lister walk = {.scene = scene, .utf8 = clv_utf8_locale()};
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    bool ok = count_namesakes(&walk);
    for (clv_node_id id = CLV_ROOT;
         ok && (id = clv_node_next(scene, id, CLV_ROOT, true)) != CLV_NONE;) {
        ok = step_to(&walk, &scene->nodes.items[id]);
        clv_tree_entry entry = entry_of(&walk, &resolver, id);
        if (ok)
            visit(user, &entry);
    }
    if (walk.utf8)
        freelocale(walk.utf8);
    clv_numbering_free(scene->context, &walk.labels);
    clv_array_free(scene->context, &walk.uses);
    clv_array_free(scene->context, &walk.path_ends);
    clv_array_free(scene->context, &walk.path);
    return ok || clv_fail_memory(error);
}
