// The hierarchy of nodes, and which of its edits call for new trees.
#include "base/sized.h"
#include "scene/animation/clips.h"
#include "scene/animation/skin.h"
#include "scene/edit.h"
#include "scene/volumes.h"

#include <inttypes.h>

static clv_scene_node *node_at(const clv_scene *scene, clv_node_id id)
{
    return &scene->nodes.items[id];
}

clv_node_id clv_node_next(const clv_scene *scene, clv_node_id id, clv_node_id top, bool descend)
{
    if (descend && node_at(scene, id)->first_child != CLV_NONE)
        return node_at(scene, id)->first_child;
    for (; id != top; id = node_at(scene, id)->parent)
        if (node_at(scene, id)->next_sibling != CLV_NONE)
            return node_at(scene, id)->next_sibling;
    return CLV_NONE;
}

clv_node_id clv_node_parent(const clv_scene *scene, clv_node_id id)
{
    return clv_node_exists(scene, id) ? node_at(scene, id)->parent : CLV_NONE;
}

clv_node_id clv_node_find(const clv_scene *scene, clv_node_id top, const char *name)
{
    clv_node_id id = name && *name && clv_node_exists(scene, top) ? top : CLV_NONE;
    while (id != CLV_NONE && strcmp(node_at(scene, id)->def.name, name) != 0)
        id = clv_node_next(scene, id, top, true);
    return id;
}

static uint32_t primitives_of(const clv_scene *scene, clv_mesh_id mesh)
{
    return mesh == CLV_NONE ? 0 : clv_scene_mesh(scene, mesh)->primitive_count;
}

// What so many nodes that draw a mesh add to `stored_primitives`.
static uint64_t cost_of_uses(const clv_mesh *mesh, uint64_t uses)
{
    return mesh->primitive_count * (clv_mesh_can_be_instanced(mesh) ? uses > 0 : uses);
}

// The same for one more node.
static uint64_t cost_of_use(const clv_scene *scene, clv_mesh_id id)
{
    const clv_asset *asset = id == CLV_NONE ? NULL : clv_assets_find(&scene->meshes, id);
    return asset ? cost_of_uses(asset->object, asset->uses + 1) -
                       cost_of_uses(asset->object, asset->uses)
                 : 0;
}

static void add_use(clv_scene *scene, clv_node_id id)
{
    clv_scene_node *node = node_at(scene, id);
    clv_mesh_id mesh = node->def.mesh;
    if (mesh == CLV_NONE)
        return;
    scene->primitive_count += primitives_of(scene, mesh);
    scene->stored_primitives += cost_of_use(scene, mesh);
    clv_assets_find(&scene->meshes, mesh)->uses++;
    if (!clv_scene_mesh(scene, mesh)->dynamic)
        return;
    node->previous_dynamic = CLV_NONE;
    node->next_dynamic = scene->first_dynamic;
    if (scene->first_dynamic != CLV_NONE)
        node_at(scene, scene->first_dynamic)->previous_dynamic = id;
    scene->first_dynamic = id;
}

static void remove_use(clv_scene *scene, clv_node_id id)
{
    const clv_scene_node *node = node_at(scene, id);
    clv_mesh_id mesh = node->def.mesh;
    if (mesh == CLV_NONE)
        return;
    clv_assets_find(&scene->meshes, mesh)->uses--;
    scene->stored_primitives -= cost_of_use(scene, mesh);
    scene->primitive_count -= primitives_of(scene, mesh);
    if (!clv_scene_mesh(scene, mesh)->dynamic)
        return;
    clv_node_id before = node->previous_dynamic, after = node->next_dynamic;
    *(before == CLV_NONE ? &scene->first_dynamic : &node_at(scene, before)->next_dynamic) = after;
    if (after != CLV_NONE)
        node_at(scene, after)->previous_dynamic = before;
}

static bool is_compiled(const clv_scene *scene, clv_mesh_id mesh)
{
    return mesh != CLV_NONE && clv_mesh_is_compiled(clv_scene_mesh(scene, mesh));
}

bool clv_node_holds_polygons(const clv_scene *scene, clv_node_id top, bool in_containers)
{
    for (clv_node_id id = top; id != CLV_NONE;) {
        bool counts = in_containers || id == top || !clv_node_is_container(node_at(scene, id));
        if (counts && is_compiled(scene, node_at(scene, id)->def.mesh))
            return true;
        id = clv_node_next(scene, id, top, counts);
    }
    return false;
}

static bool check_node(const clv_scene *scene, const clv_node *def, clv_error *error)
{
    for (int column = 0; column < 4; column++)
        if (!clv_check_vector("each column of a transform",
                              clv_affine_column(&def->transform, column), error))
            return false;
    return clv_check_id_or_none(scene, CLV_MESHES, def->mesh, error) &&
           clv_check_id_or_none(scene, CLV_MATERIALS, def->material, error) &&
           clv_check_layers(scene, def->layers, error) &&
           clv_check_range("bucket", def->bucket, -1, 255, error) &&
           clv_check_size("width", def->width, error) &&
           clv_check_vector("explode", def->explode, error) &&
           clv_check_size("a sprite's width", def->sprite_size[0], error) &&
           clv_check_size("a sprite's height", def->sprite_size[1], error);
}

// What some nodes would add to the scene, with levels counted from their parent.
typedef struct growth {
    uint64_t nodes, primitives, stored_primitives;
    int level, nesting;
} growth;

static bool check_primitives(const clv_scene *scene, uint64_t added, uint64_t stored,
                             clv_error *error)
{
    uint64_t total = scene->primitive_count + added;
    return clv_check_primitive_count(scene->stored_primitives + stored, error) &&
           (total <= CLV_MAX_INSTANCED_TRIANGLES ||
            clv_fail(error, CLV_ERROR_LIMIT,
                     "%" PRIu64
                     " triangles, counting every instance, are past the limit of %d billion",
                     total, CLV_MAX_INSTANCED_TRIANGLES / 1000000000));
}

bool clv_scene_replace_mesh(clv_scene *scene, clv_mesh_id id, const clv_mesh *mesh,
                            clv_error *error)
{
    clv_asset *asset = clv_assets_find(&scene->meshes, id);
    const clv_mesh *old = asset->object;
    const char *name = mesh->name;
    // For a smaller mesh these wrap round, and so do the sums.
    uint64_t added = ((uint64_t)mesh->primitive_count - old->primitive_count) * asset->uses;
    uint64_t stored = cost_of_uses(mesh, asset->uses) - cost_of_uses(old, asset->uses);
    if (!check_primitives(scene, added, stored, error) ||
        !clv_scene_keep_name(scene, CLV_MESHES, clv_asset_index(&scene->meshes, asset), &name,
                             error))
        return false;
    scene->primitive_count += added;
    scene->stored_primitives += stored;
    clv_asset_replace(asset, mesh);
    return true;
}

static bool check_growth(const clv_scene *scene, clv_node_id parent, growth added, clv_error *error)
{
    if (node_at(scene, parent)->nesting + added.nesting > CLV_MAX_NESTING ||
        node_at(scene, parent)->level + added.level > CLV_MAX_LEVEL)
        return clv_fail(error, CLV_ERROR_LIMIT, "nodes are nested past the limit of %d levels",
                        CLV_MAX_NESTING);
    if (scene->live_nodes + added.nodes > CLV_MAX_NODES)
        return clv_fail(error, CLV_ERROR_LIMIT, "%" PRIu64 " nodes are past the limit of %d",
                        scene->live_nodes + added.nodes, CLV_MAX_NODES);
    return check_primitives(scene, added.primitives, added.stored_primitives, error);
}

static void link_last(clv_scene *scene, clv_node_id id)
{
    clv_scene_node *node = node_at(scene, id), *parent = node_at(scene, node->parent);
    node->level = (int16_t)(parent->level + 1);
    node->nesting = (int16_t)(parent->nesting + !node->def.is_file);
    node->animated_by = parent->animated_by;
    node->previous_sibling = parent->last_child;
    if (parent->last_child == CLV_NONE)
        parent->first_child = id;
    else
        node_at(scene, parent->last_child)->next_sibling = id;
    parent->last_child = id;
}

static void unlink_node(clv_scene *scene, clv_node_id id)
{
    const clv_scene_node *node = node_at(scene, id);
    clv_scene_node *parent = node_at(scene, node->parent);
    clv_node_id before = node->previous_sibling, after = node->next_sibling;
    *(before == CLV_NONE ? &parent->first_child : &node_at(scene, before)->next_sibling) = after;
    *(after == CLV_NONE ? &parent->last_child : &node_at(scene, after)->previous_sibling) = before;
}

// Makes a node that has passed every check.
static clv_node_id insert(clv_scene *scene, clv_node_id parent, clv_node def, clv_error *error)
{
    bool reuses = scene->first_removed != CLV_NONE;
    clv_node_id id = reuses ? scene->first_removed : (clv_node_id)scene->nodes.count;
    if (!(clv_array_reserve(scene->context, &scene->nodes, (size_t)id + 1) ||
          clv_fail_memory(error)) ||
        !clv_scene_keep_name(scene, CLV_NODES, id, &def.name, error))
        return CLV_NONE;
    if (reuses)
        scene->first_removed = node_at(scene, id)->next_sibling;
    else
        scene->nodes.count++;

    *node_at(scene, id) = (clv_scene_node){.def = def,
                                           .parent = parent,
                                           .first_child = CLV_NONE,
                                           .last_child = CLV_NONE,
                                           .previous_sibling = CLV_NONE,
                                           .next_sibling = CLV_NONE,
                                           .animated_by = CLV_NONE,
                                           .copy = CLV_NONE,
                                           .serial = scene->nodes_made++};
    if (parent != CLV_NONE)
        link_last(scene, id);
    scene->live_nodes++;
    add_use(scene, id);
    scene->geometry_version += is_compiled(scene, def.mesh);
    return id;
}

bool clv_scene_add_root(clv_scene *scene, clv_error *error)
{
    return insert(scene, CLV_NONE, clv_node_default(), error) != CLV_NONE;
}

clv_node_id clv_node_add(clv_scene *scene, clv_node_id parent, const clv_node *node,
                         clv_error *error)
{
    clv_node def = clv_node_default();
    if (!clv_sized_read(clv_node, &def, node, error) ||
        !clv_check_id(scene, CLV_NODES, parent, error) || !check_node(scene, &def, error))
        return CLV_NONE;
    growth added = {1, primitives_of(scene, def.mesh), cost_of_use(scene, def.mesh), 1,
                    !def.is_file};
    return check_growth(scene, parent, added, error) ? insert(scene, parent, def, error) : CLV_NONE;
}

bool clv_node_get(const clv_scene *scene, clv_node_id id, clv_node *node)
{
    return clv_node_exists(scene, id) && clv_sized_write(clv_node, node, &node_at(scene, id)->def);
}

static bool same_transform(const clv_affine *a, const clv_affine *b)
{
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            if (a->m[row][column] != b->m[row][column])
                return false;
    return true;
}

// Whether the change from `old` put other polygons in some compile group, or moved them within it.
static bool changes_geometry(const clv_scene *scene, clv_node_id id, const clv_scene_node *old)
{
    const clv_scene_node *node = node_at(scene, id);
    if (node->def.mesh != old->def.mesh &&
        (is_compiled(scene, node->def.mesh) || is_compiled(scene, old->def.mesh)))
        return true;
    if (node->def.layers != old->def.layers)
        return clv_node_holds_polygons(scene, id, true);
    bool contains = clv_node_is_container(node);
    bool moves = !contains && !same_transform(&node->def.transform, &old->def.transform);
    return (moves || contains != clv_node_is_container(old)) &&
           clv_node_holds_polygons(scene, id, false);
}

bool clv_node_set(clv_scene *scene, clv_node_id id, const clv_node *node, clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, id, error))
        return false;
    clv_node def = node ? node_at(scene, id)->def : clv_node_default();
    if (!clv_sized_read(clv_node, &def, node, error) || !check_node(scene, &def, error))
        return false;
    clv_scene_node old = *node_at(scene, id);
    def.is_file = old.def.is_file;
    remove_use(scene, id);
    bool ok = check_primitives(scene, primitives_of(scene, def.mesh), cost_of_use(scene, def.mesh),
                               error) &&
              clv_scene_keep_name(scene, CLV_NODES, id, &def.name, error);
    if (ok)
        node_at(scene, id)->def = def;
    add_use(scene, id);
    scene->geometry_version += changes_geometry(scene, id, &old);
    return ok;
}

void clv_node_free_animation(clv_scene *scene, clv_node_id id)
{
    clv_release(node_at(scene, id)->motion);
    clv_animator_destroy(scene->context, node_at(scene, id)->animator);
    clv_node_unbind(scene, id);
}

static void discard_leaf(clv_scene *scene, clv_node_id id)
{
    clv_scene_node *node = node_at(scene, id);
    unlink_node(scene, id);
    scene->live_nodes--;
    remove_use(scene, id);
    scene->geometry_version += is_compiled(scene, node->def.mesh);
    clv_node_free_animation(scene, id);
    clv_node_drop_volumes(scene, id);
    *node = (clv_scene_node){.def = clv_node_default(),
                             .parent = CLV_NONE,
                             .first_child = CLV_NONE,
                             .next_sibling = scene->first_removed,
                             .removed = true};
    node->def.name = clv_names_set(scene->context, &scene->names[CLV_NODES], id, "");
    scene->first_removed = id;
}

// Frees a node and its descendants, children first.
static void discard(clv_scene *scene, clv_node_id top)
{
    for (clv_node_id id = top; !node_at(scene, top)->removed;) {
        while (node_at(scene, id)->last_child != CLV_NONE)
            id = node_at(scene, id)->last_child;
        clv_node_id parent = node_at(scene, id)->parent;
        discard_leaf(scene, id);
        id = parent;
    }
}

static bool lies_under(const clv_scene *scene, clv_node_id id, clv_node_id top)
{
    while (node_at(scene, id)->level > node_at(scene, top)->level)
        id = node_at(scene, id)->parent;
    return id == top;
}

static void detach_cameras(clv_scene *scene, clv_node_id top)
{
    for (size_t id = 0; id < scene->cameras.count; id++) {
        clv_camera *camera = &scene->cameras.items[id];
        // A camera that its node has flattened keeps the numbers that it was given.
        if (lies_under(scene, camera->node, top) && !clv_camera_to_world(scene, 0, camera, NULL))
            camera->node = CLV_ROOT;
    }
}

static void detach_lights_of_removed_nodes(clv_scene *scene)
{
    for (size_t id = 0; id < scene->lights.count; id++) {
        clv_light *light = &scene->lights.items[id];
        if (node_at(scene, light->node)->removed) {
            light->node = CLV_ROOT;
            light->layers = 0;
        }
    }
}

bool clv_node_remove(clv_scene *scene, clv_node_id id, clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, id, error))
        return false;
    if (id == CLV_ROOT)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "the root cannot be removed");
    if (!clv_check_joints_unused(scene, id, error))
        return false;
    detach_cameras(scene, id);
    discard(scene, id);
    detach_lights_of_removed_nodes(scene);
    return true;
}

void clv_scene_roll_back_nodes(clv_scene *scene, const clv_mark *mark)
{
    for (clv_node_id id = 0; id < scene->nodes.count; id++)
        if (clv_node_exists(scene, id) && node_at(scene, id)->serial >= mark->nodes_made)
            discard(scene, id);
    scene->nodes.count = mark->counts[CLV_NODES];
    scene->first_removed = CLV_NONE;
    for (clv_node_id id = (clv_node_id)scene->nodes.count; id-- > 0;)
        if (node_at(scene, id)->removed) {
            node_at(scene, id)->next_sibling = scene->first_removed;
            scene->first_removed = id;
        }
}

static growth growth_of(const clv_scene *scene, clv_node_id top)
{
    const clv_scene_node *first = node_at(scene, top);
    int level_above = first->level - 1, nesting_above = first->nesting - !first->def.is_file;
    growth sum = {0};
    for (clv_node_id id = top; id != CLV_NONE; id = clv_node_next(scene, id, top, true)) {
        const clv_scene_node *node = node_at(scene, id);
        sum.nodes++;
        sum.primitives += primitives_of(scene, node->def.mesh);
        sum.stored_primitives += cost_of_use(scene, node->def.mesh);
        sum.level = CLV_MAX(sum.level, node->level - level_above);
        sum.nesting = CLV_MAX(sum.nesting, node->nesting - nesting_above);
    }
    return sum;
}

static bool copy_lights(clv_scene *scene, clv_node_id from, clv_node_id to, clv_error *error)
{
    clv_light light = clv_light_default();
    for (clv_light_id id = node_at(scene, from)->first_light;
         id < node_at(scene, from)->end_light && clv_light_get(scene, id, &light); id++) {
        if (light.node != from)
            continue;
        light.node = to;
        if (clv_light_add(scene, &light, error) == CLV_NONE)
            return false;
    }
    return true;
}

// A part of a model that is copied out of it takes the model's clips along.
static const clv_animator *animator_for_copy(const clv_scene *scene, clv_node_id top,
                                             clv_node_id parent)
{
    const clv_scene_node *node = node_at(scene, top);
    if (node->animator || node->animated_by == node_at(scene, parent)->animated_by)
        return node->animator;
    for (clv_node_id id = top; id != CLV_NONE;
         id = clv_node_next(scene, id, top, !node_at(scene, id)->animator))
        if (!node_at(scene, id)->animator && clv_motion_has_clips(node_at(scene, id)->motion))
            return clv_animator_above(scene, top);
    return NULL;
}

static clv_node_id copy_node(clv_scene *scene, clv_node_id id, clv_node_id parent,
                             const clv_animator *animator, clv_error *error)
{
    clv_node_id copy = insert(scene, parent, node_at(scene, id)->def, error);
    if (copy == CLV_NONE || !copy_lights(scene, id, copy, error) ||
        !clv_node_share_volumes(scene, copy, node_at(scene, id)->volumes, error) ||
        (animator && !clv_node_copy_animator(scene, copy, animator, error)))
        return CLV_NONE;
    node_at(scene, copy)->path = node_at(scene, id)->path;
    memcpy(node_at(scene, copy)->probes, node_at(scene, id)->probes, sizeof(clv_uv[CLV_PROBES]));
    node_at(scene, id)->copy = copy;
    node_at(scene, copy)->motion = clv_retain(node_at(scene, id)->motion);
    return copy;
}

// The mark tells the originals from the copies, which matters when a node is copied into itself.
static clv_node_id copy_nodes(clv_scene *scene, clv_node_id top, clv_node_id parent,
                              const clv_mark *mark, clv_error *error)
{
    clv_node_id first = copy_node(scene, top, parent, animator_for_copy(scene, top, parent), error);
    clv_node_id last = first;
    int shift = node_at(scene, parent)->level + 1 - node_at(scene, top)->level;
    for (clv_node_id id = clv_node_next(scene, top, top, true);
         id != CLV_NONE && last != CLV_NONE;) {
        bool is_original = node_at(scene, id)->serial < mark->nodes_made;
        if (is_original) {
            while (node_at(scene, last)->level >= node_at(scene, id)->level + shift)
                last = node_at(scene, last)->parent;
            last = copy_node(scene, id, last, node_at(scene, id)->animator, error);
        }
        id = clv_node_next(scene, id, top, is_original);
    }
    return last == CLV_NONE ? CLV_NONE : first;
}

clv_node_id clv_node_copy(clv_scene *scene, clv_node_id id, clv_node_id parent, clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, id, error) ||
        !clv_check_id(scene, CLV_NODES, parent, error) ||
        !check_growth(scene, parent, growth_of(scene, id), error))
        return CLV_NONE;
    clv_mark mark;
    clv_scene_mark(scene, &mark);
    clv_node_id copy = copy_nodes(scene, id, parent, &mark, error);
    // A skin may name a joint that comes after it.
    for (clv_node_id at = id; at != CLV_NONE && copy != CLV_NONE;
         at = clv_node_next(scene, at, id, true))
        if (node_at(scene, at)->copy != CLV_NONE && !clv_node_copy_skin(scene, at, error))
            copy = CLV_NONE;
    for (clv_node_id at = id; at != CLV_NONE; at = clv_node_next(scene, at, id, true))
        node_at(scene, at)->copy = CLV_NONE;
    if (copy == CLV_NONE)
        clv_scene_roll_back(scene, &mark);
    return copy;
}
