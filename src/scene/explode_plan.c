// Choosing where each part of an exploded view goes.
#include "scene/animation/deformation.h"
#include "scene/explode.h"
#include "scene/resolve.h"

#include <float.h>

typedef struct exploded_node {
    clv_node_id part; // The first node of the part that its mesh belongs to, or CLV_NONE.
    clv_box box;      // For such a first node, that of the whole part.
    clv_vec3 moved;   // In the world, at a factor of 1.
} exploded_node;

static bool stands_as_parent(const clv_scene_node *node)
{
    clv_affine identity = clv_affine_identity();
    for (int column = 0; column < 4; column++)
        if (clv_length(clv_sub(clv_affine_column(&node->def.transform, column),
                               clv_affine_column(&identity, column))) != 0)
            return false;
    return !clv_motion_places(node->motion);
}

// A mesh with several materials is read as a run of nodes with one name, which must stay together.
static clv_node_id part_of(const clv_scene *scene, const exploded_node *plan, clv_node_id id)
{
    const clv_scene_node *nodes = scene->nodes.items, *node = &nodes[id];
    if (id == CLV_ROOT || !stands_as_parent(node))
        return id;
    const clv_scene_node *parent = &nodes[node->parent];
    const char *name = node->def.name;
    if (name[0] && plan[node->parent].part != CLV_NONE && strcmp(name, parent->def.name) == 0)
        return plan[node->parent].part;
    clv_node_id before = node->previous_sibling;
    bool continues = before != CLV_NONE && plan[before].part != CLV_NONE &&
                     stands_as_parent(&nodes[before]) && strcmp(name, nodes[before].def.name) == 0;
    return continues && (name[0] || (node->parent != CLV_ROOT && !parent->def.is_file))
               ? plan[before].part
               : id;
}

// Returns how many there are. A skinned mesh follows its joints alone, so it is none.
static uint32_t find_parts(const clv_scene *scene, bool joins_runs, exploded_node *plan,
                           clv_box *whole)
{
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    uint32_t count = 0;
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true)) {
        const clv_node *node = &scene->nodes.items[id].def;
        const clv_resolved_node *resolved = clv_resolve_node(&resolver, id);
        plan[id] = (exploded_node){CLV_NONE, clv_box_empty(), {0, 0, 0}};
        if (node->mesh == CLV_NONE || node->mesh_hidden || resolved->hidden || resolved->screen ||
            resolved->follows_eye)
            continue;
        const clv_mesh *mesh = clv_scene_mesh(scene, node->mesh);
        if (!mesh->primitive_count || (mesh->deformation && mesh->deformation->joint_count))
            continue;
        clv_box box = clv_map_box(&resolved->to_world, mesh->bounds);
        clv_node_id part = plan[id].part = joins_runs ? part_of(scene, plan, id) : id;
        count += part == id;
        plan[part].box = clv_box_union(plan[part].box, box);
        *whole = clv_box_union(*whole, box);
    }
    return count;
}

// A node moves with its parent, so its own vector is only the difference.
static void give_vectors(clv_scene *scene, exploded_node *plan, clv_vec3 centre)
{
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    for (clv_node_id id = CLV_ROOT; (id = clv_node_next(scene, id, CLV_ROOT, true)) != CLV_NONE;) {
        clv_scene_node *node = &scene->nodes.items[id];
        clv_affine to_parent;
        plan[id].moved = plan[node->parent].moved;
        if (plan[id].part == CLV_NONE ||
            !clv_affine_invert(&clv_resolve_node(&resolver, node->parent)->to_world, &to_parent))
            continue;
        clv_vec3 wanted = clv_sub(clv_box_centre(plan[plan[id].part].box), centre);
        clv_vec3 own = clv_map_direction(&to_parent, clv_sub(wanted, plan[id].moved));
        if (!(clv_length(own) <= FLT_MAX))
            continue;
        bool was_container = clv_node_is_container(node);
        node->def.explode = own;
        plan[id].moved = wanted;
        scene->geometry_version += clv_node_is_container(node) != was_container;
    }
}

// The factor must be 0.
static void plan_explosion(clv_scene *scene, exploded_node *plan)
{
    clv_box whole = clv_box_empty();
    // The materials of a lone mesh are all the parts that it has.
    if (find_parts(scene, true, plan, &whole) > 1 || find_parts(scene, false, plan, &whole) > 1)
        give_vectors(scene, plan, clv_box_centre(whole));
}

bool clv_scene_explode(clv_scene *scene, const clv_explode_key *keys, uint32_t count,
                       clv_error *error)
{
    bool needs_plan = count > 0;
    for (size_t id = 0; id < scene->nodes.count; id++)
        needs_plan &= !clv_node_explodes(&scene->nodes.items[id].def);
    exploded_node *plan =
        clv_alloc(scene->context, needs_plan ? scene->nodes.count : 0, sizeof *plan);
    bool ok = plan ? clv_scene_set_explode_keys(scene, keys, count, error) : clv_fail_memory(error);
    if (ok && needs_plan) {
        scene->explode_keys.count = 0;
        plan_explosion(scene, plan);
        scene->explode_keys.count = count;
    }
    clv_free(scene->context, plan);
    return ok;
}
