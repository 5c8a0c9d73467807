// The hierarchy of nodes, their keys of order, and the models that they include.
//
// One loop reads it depth first, through all the included scenes, with a stack on the heap.
#include "import/formats.h"
#include "import/json/reader.h"

#include <limits.h>

// The input that a node names as its "model".
typedef struct inclusion {
    clv_load load;
    clv_json_reader reader; // Zeroed unless it is a scene.
    char path[];
} inclusion;

// A node or a file whose children are being read. JSON values point to their parents, so the stack
// is a linked list, whose entries never move.
typedef struct level {
    struct level *outer;
    clv_json_reader *reader;
    inclusion *model; // For a file that the outer level includes.
    clv_json node, children;
    size_t children_read;
    clv_node_id id;
    clv_json_space space;
} level;

typedef struct stack {
    clv_context *context;
    clv_error *error;
    level *top;
} stack;

static bool read_flags(const clv_json *object, clv_node *def)
{
    return clv_json_bool(clv_json_member(object, "visible"), &def->visible) &&
           clv_json_bool(clv_json_member(object, "container"), &def->container) &&
           clv_json_bool(clv_json_member(object, "follow_eye"), &def->follow_eye) &&
           clv_json_bool(clv_json_member(object, "screen"), &def->screen) &&
           clv_json_bool(clv_json_member(object, "round"), &def->round) &&
           clv_json_bool(clv_json_member(object, "group"), &def->group) &&
           clv_json_bool(clv_json_member(object, "no_sort"), &def->no_sort) &&
           clv_json_bool(clv_json_member(object, "passable"), &def->passable);
}

static bool read_ordering(clv_json_reader *reader, const clv_json *object, clv_node *def)
{
    clv_json layer = clv_json_member(object, "layer");
    return clv_json_int(clv_json_member(object, "order"), INT_MIN, INT_MAX, &def->order) &&
           clv_json_int(clv_json_member(object, "bucket"), 0, 255, &def->bucket) &&
           clv_json_read_layers(reader, layer, &def->layers) &&
           (def->layers || !layer.value || clv_json_fail(&layer, "needs at least one layer"));
}

static bool read_node(level *own)
{
    static const char *const keys[] = {
        "polygon",   "uv",        "colors", "extrude",       "shape",      "lathe",     "segments",
        "line",      "width",     "point",  "sprite",        "size",       "model",     "children",
        "lights",    "cameras",   "name",   "material",      "visible",    "scale",     "rotate",
        "translate", "container", "keys",   "interpolation", "follow_eye", "passable",  "layer",
        "screen",    "order",     "bucket", "group",         "no_sort",    "animation", "explode",
        "round",     NULL};
    const clv_json *object = &own->node;
    clv_json_reader *reader = own->reader;
    clv_node def = clv_node_default();
    if (!clv_json_object(*object, keys) ||
        !clv_json_string(clv_json_member(object, "name"), &def.name) ||
        !clv_json_read_material(reader, clv_json_member(object, "material"), &def.material) ||
        !clv_json_vector(clv_json_member(object, "explode"), &def.explode) ||
        !read_flags(object, &def) || !read_ordering(reader, object, &def))
        return false;

    own->children = clv_json_member(object, "children");
    own->space = own->outer->space;
    own->space.is_screen |= def.screen;
    return (!clv_json_is_placed(object) || clv_json_choose_origin(object, &own->space.origin)) &&
           clv_json_read_geometry(reader, object, &own->space, &def) &&
           clv_json_add_placed(reader, object, own->outer->id, &def, &own->id) &&
           clv_json_read_viewing(reader, object, own->id);
}

static bool push(stack *levels, clv_json_reader *reader)
{
    level *added = clv_alloc(levels->context, 1, sizeof *added);
    if (!added)
        return clv_fail_memory(levels->error);
    *added = (level){.outer = levels->top, .reader = reader};
    levels->top = added;
    return true;
}

static bool begin_file(level *own, clv_load *load, clv_bytes text)
{
    if (!clv_json_begin_scene(own->reader, load, text))
        return false;
    own->id = load->node;
    own->children = clv_json_member(&own->reader->file, "nodes");
    return clv_json_choose_origin(&own->reader->file, &own->space.origin);
}

// A model that is no scene is read at once, and leaves a level with no children.
static bool push_model(stack *levels, const char *name)
{
    const level *holder = levels->top;
    clv_load *load = holder->reader->load;
    clv_path path;
    clv_load_find(load, load->path, name, &path); // Including it tells what is wrong.
    size_t size = strlen(path.text) + 1;
    inclusion *model = clv_alloc_zero(levels->context, 1, sizeof *model + size);
    if (!model || !push(levels, &model->reader)) {
        clv_free(levels->context, model);
        return clv_fail_memory(levels->error);
    }
    levels->top->model = model;
    memcpy(model->path, path.text, size);
    clv_bytes scene = {0};
    bool ok = clv_include_begin(load, holder->id, model->path, &model->load, &scene) &&
              (!scene.bytes || begin_file(levels->top, &model->load, scene));
    clv_free(levels->context, scene.bytes);
    return ok;
}

// A node's model goes on top of it, and so comes before its children.
static bool push_child(stack *levels)
{
    level *parent = levels->top;
    if (!push(levels, parent->reader))
        return false;
    level *own = levels->top;
    own->node = clv_json_item(&parent->children, parent->children_read++);
    const char *model = NULL;
    return read_node(own) && clv_json_string(clv_json_member(&own->node, "model"), &model) &&
           (model ? push_model(levels, model)
                  : clv_json_read_playback(own->reader, &own->node, CLV_NONE));
}

// Finishes the top level. After a failure, each include on the way out adds its place to the
// message.
static bool pop(stack *levels, bool ok)
{
    level *own = levels->top;
    if (ok && own->children.value && !json_is_array(own->children.value))
        ok = clv_json_expected(&own->children, "a list");
    if (own->model) {
        clv_json at = clv_json_member(&own->outer->node, "model");
        ok = ok && (!own->reader->load || clv_json_end_scene(own->reader));
        ok = clv_json_check(&at, clv_include_end(&own->model->load, ok));
        clv_node_id model = own->outer->reader->scene->nodes.items[own->outer->id].last_child;
        ok = ok && clv_json_read_playback(own->outer->reader, &own->outer->node, model);
        clv_json_free_reader(own->reader);
        clv_free(levels->context, own->model);
    }
    levels->top = own->outer;
    clv_free(levels->context, own);
    return ok;
}

static void remove_materials(clv_scene *scene, clv_node_id top)
{
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true))
        scene->nodes.items[id].def.material = CLV_NONE;
}

// Where a `model` node has a material, the nodes of that file give up theirs and so inherit it.
static void impose_materials(clv_scene *scene, clv_node_id top)
{
    int giver = INT_MAX; // The level of the outermost ancestor that has a material.
    for (clv_node_id id = top; id != CLV_NONE;) {
        const clv_scene_node *node = &scene->nodes.items[id];
        bool inherits = giver < node->level, imposed = inherits && node->def.is_file;
        if (imposed)
            remove_materials(scene, id);
        else if (!inherits)
            giver = node->def.material != CLV_NONE ? node->level : INT_MAX;
        id = clv_node_next(scene, id, top, !imposed);
    }
}

bool clv_read_json(clv_load *load, clv_bytes file)
{
    clv_json_reader reader = {0};
    stack levels = {load->context, load->error, NULL};
    bool ok = push(&levels, &reader) && begin_file(levels.top, load, file);
    while (levels.top) {
        bool has_more = levels.top->children_read < json_array_size(levels.top->children.value);
        ok = ok && has_more ? push_child(&levels) : pop(&levels, ok);
    }
    ok = ok && clv_json_end_scene(&reader);
    // Not until the end, since a later include of a model copies the nodes of an earlier one.
    if (ok)
        impose_materials(load->scene, load->node);
    clv_json_free_reader(&reader);
    return ok;
}
