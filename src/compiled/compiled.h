// A scene's merged meshes, and which nodes they stand for.
#ifndef CLV_COMPILED_COMPILED_H
#define CLV_COMPILED_COMPILED_H

#include "compiled/layers.h"
#include "compiled/mesh_tree.h"

#include <cleave/compile.h>

// The polygons of one layer under one container, but not under another container within it. Hidden
// nodes are included, so that showing them needs no new tree.
//
// An instance is a group too: one node's mesh alone, as if the node were a container of nothing
// else.
typedef struct clv_compile_group {
    clv_node_id container; // Or CLV_ROOT. Its own mesh belongs to the group.
    clv_layer_id layer;
    const clv_merged_mesh *merged;
    const clv_mesh_tree *bsp; // NULL if it has no tree.
    uint32_t
        first_part_node; // Where `part_nodes` gives the node of each of the merged mesh's parts.
} clv_compile_group;

// Where one node's polygons lie in one layer.
typedef struct clv_part_ref {
    uint32_t group, part;
} clv_part_ref;

// What the groups with the same contents share.
typedef struct clv_compiled_mesh {
    const clv_merged_mesh *merged;
    const clv_mesh_tree *bsp; // NULL if it has no tree.
} clv_compiled_mesh;

// The instances under one container, which cannot move within it.
typedef struct clv_instance_set {
    clv_node_id container;
    uint32_t root; // Of their hierarchy, in `instance_bvh`.
} clv_instance_set;

enum { CLV_LEAF_INSTANCES = 4 };

typedef struct clv_compiled {
    clv_shared shared;
    uint64_t geometry_version;           // The scene's, when this was made.
    CLV_ARRAY(clv_compile_group) groups; // In the order that group.h gives.
    CLV_ARRAY(clv_node_id) part_nodes;
    CLV_ARRAY(clv_compiled_mesh) meshes; // Each once, in the order of the first group that has it.
    uint32_t *first_part_refs; // By node. One that has triangles has a part reference for each of
                               // its layers.
    clv_part_ref *part_refs;
    bool *is_instance; // By node, for those that had polygons when this was made.
    // For queries. The groups of instances are the last `instance_count`, and the nth of those is
    // the hierarchy's item n. Its box is in the coordinates of its container.
    uint32_t instance_count;
    CLV_ARRAY(clv_instance_set) instance_sets;
    clv_bvh instance_bvh;
} clv_compiled;

// For a node that has triangles, and is in `layers`, of which `layer` is one.
static inline clv_part_ref clv_part_of_node(const clv_compiled *compiled, clv_node_id node,
                                            clv_layers layers, clv_layer_id layer)
{
    int earlier = __builtin_popcountll(layers & (clv_layer_bit(layer) - 1));
    return compiled->part_refs[compiled->first_part_refs[node] + (uint32_t)earlier];
}

// NULL if the scene was never compiled, or has changed since.
static inline const clv_compiled *clv_compiled_of(const clv_scene *scene)
{
    const clv_compiled *compiled = scene->compiled;
    return compiled && compiled->geometry_version == scene->geometry_version ? compiled : NULL;
}

// The same, but NULL comes with CLV_ERROR_STATE.
const clv_compiled *clv_require_compiled(const clv_scene *scene, clv_error *error);

// Passes a scene that never had anything to compile, too.
static inline bool clv_check_compiled(const clv_scene *scene, clv_error *error)
{
    return !scene->geometry_version || clv_require_compiled(scene, error);
}

// Lets the next clv_compile() use these trees, as it does those that the scene has already.
// Until then the scene counts as changed.
bool clv_offer_trees(clv_scene *scene, const clv_mesh_tree *const *trees, size_t count,
                     clv_error *error);

// Makes the next clv_compile() choose anew which trees to build, besides those that `kept` has.
// That may be NULL. Merged meshes stay.
bool clv_drop_trees(clv_scene *scene, const clv_compiled *kept, clv_error *error);

// The most triangles for which CLV_EFFORT_AUTO builds trees, given the `pixels` of clv_compile_def.
uint64_t clv_affordable_triangles(uint64_t pixels);

#endif
