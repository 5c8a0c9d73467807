// What a node inherits from its ancestors, found without recursion and without allocating.
#ifndef CLV_SCENE_RESOLVE_H
#define CLV_SCENE_RESOLVE_H

#include "scene/animation/motion.h"
#include "scene/scene.h"

// Each flag is set if the node or any ancestor has it.
typedef struct clv_resolved_node {
    clv_affine to_world; // It knows nothing of `follow_eye`, nor usually of `screen`.
    clv_layers layers;
    clv_material_id material;
    bool hidden, screen, follows_eye;
} clv_resolved_node;

// Results of clv_node_to_parent() that were worked out beforehand. There are none when zeroed.
typedef struct clv_sampled_nodes {
    const uint32_t *places; // By node: an index into the next, or CLV_NONE.
    const clv_affine *to_parents;
} clv_sampled_nodes;

static inline clv_affine clv_sampled_to_parent(const clv_scene *scene, clv_sampled_nodes sampled,
                                               clv_node_id id, double time)
{
    return sampled.places && sampled.places[id] != CLV_NONE ? sampled.to_parents[sampled.places[id]]
                                                            : clv_node_to_parent(scene, id, time);
}

enum {
    CLV_RESOLVER_SPAN = 64,
    CLV_RESOLVER_CHECKPOINTS = CLV_MAX_LEVEL / CLV_RESOLVER_SPAN + 1,
    CLV_RESOLVER_SLOTS = CLV_RESOLVER_SPAN + CLV_RESOLVER_CHECKPOINTS,
};

// A cache of the path to the last node: its last 64 levels, and every 64th level as a checkpoint.
// Nodes that are resolved in input order take constant time on average, however deep they lie.
typedef struct clv_resolver {
    const clv_scene *scene;
    double time;
    // These two may be set once it is started.
    clv_sampled_nodes sampled;
    bool knows_screen; // A `screen` node then starts afresh from the viewport, as it is drawn.
    clv_node_id ids[CLV_RESOLVER_SLOTS];
    clv_resolved_node nodes[CLV_RESOLVER_SLOTS];
} clv_resolver;

// The scene's nodes must not change while the resolver is in use.
void clv_resolver_start(clv_resolver *resolver, const clv_scene *scene, double time);

// Supplies a result that is known already, such as that of a node which never moves.
void clv_resolver_seed(clv_resolver *resolver, clv_node_id id, const clv_resolved_node *node);

// The result lasts until the next call.
const clv_resolved_node *clv_resolve_node(clv_resolver *resolver, clv_node_id id);

#endif
