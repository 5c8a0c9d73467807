#include "scene/resolve.h"

#include "scene/edit.h"

void clv_resolver_start(clv_resolver *resolver, const clv_scene *scene, double time)
{
    resolver->scene = scene;
    resolver->time = time;
    resolver->sampled = (clv_sampled_nodes){0};
    resolver->knows_screen = false;
    memset(resolver->ids, 0xFF, sizeof resolver->ids);
}

static const clv_scene_node *node_at(const clv_resolver *resolver, clv_node_id id)
{
    return &resolver->scene->nodes.items[id];
}

static int slot_of(const clv_resolver *resolver, clv_node_id id)
{
    int level = node_at(resolver, id)->level, within_span = level % CLV_RESOLVER_SPAN;
    return within_span ? within_span : CLV_RESOLVER_SPAN + level / CLV_RESOLVER_SPAN;
}

static bool is_missing(const clv_resolver *resolver, clv_node_id id)
{
    return id != CLV_NONE && resolver->ids[slot_of(resolver, id)] != id;
}

void clv_resolver_seed(clv_resolver *resolver, clv_node_id id, const clv_resolved_node *node)
{
    int slot = slot_of(resolver, id);
    resolver->ids[slot] = id;
    resolver->nodes[slot] = *node;
}

// The parent is in the cache.
static void inherit(clv_resolver *resolver, clv_node_id id)
{
    const clv_scene_node *node = node_at(resolver, id);
    clv_resolved_node own = {clv_affine_identity(), (clv_layers)1 << CLV_LAYER_WORLD,
                             .material = CLV_NONE};
    if (node->parent != CLV_NONE)
        own = resolver->nodes[slot_of(resolver, node->parent)];
    clv_affine to_parent =
        clv_sampled_to_parent(resolver->scene, resolver->sampled, id, resolver->time);
    bool leaves_world = resolver->knows_screen && node->def.screen && !own.screen;
    own.to_world = leaves_world ? to_parent : clv_affine_compose(&own.to_world, &to_parent);
    own.layers = clv_node_layers(resolver->scene, node, own.layers);
    if (node->def.material != CLV_NONE)
        own.material = node->def.material;
    own.hidden |= !node->def.visible;
    own.screen |= node->def.screen;
    own.follows_eye |= node->def.follow_eye;
    clv_resolver_seed(resolver, id, &own);
}

// The nearest checkpoint above the node, or a nearer ancestor, is in the cache.
static void resolve_span(clv_resolver *resolver, clv_node_id id)
{
    clv_node_id path[CLV_RESOLVER_SPAN];
    int count = 0;
    for (; is_missing(resolver, id); id = node_at(resolver, id)->parent)
        path[count++] = id;
    while (count > 0)
        inherit(resolver, path[--count]);
}

// Transforms are composed from the root down, so that every walk of the hierarchy rounds alike.
const clv_resolved_node *clv_resolve_node(clv_resolver *resolver, clv_node_id id)
{
    clv_node_id checkpoints[CLV_RESOLVER_CHECKPOINTS];
    int count = 0;
    for (clv_node_id at = id; is_missing(resolver, at); at = node_at(resolver, at)->parent)
        if (slot_of(resolver, at) >= CLV_RESOLVER_SPAN)
            checkpoints[count++] = at;
    while (count > 0)
        resolve_span(resolver, checkpoints[--count]);
    resolve_span(resolver, id);
    return &resolver->nodes[slot_of(resolver, id)];
}

clv_affine clv_node_to_world(const clv_scene *scene, clv_node_id id, double time)
{
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, time);
    return clv_resolve_node(&resolver, id)->to_world;
}

bool clv_node_world(const clv_scene *scene, clv_node_id id, double time, clv_affine *to_world,
                    clv_error *error)
{
    if (!clv_check_id(scene, CLV_NODES, id, error) || !clv_check_time(time, error))
        return false;
    *to_world = clv_node_to_world(scene, id, time);
    return true;
}
