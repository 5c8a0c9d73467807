#include "scene/extent.h"

#include "scene/resolve.h"

// A prime, so that the moments do not fall in step with something that spins.
enum { MOMENTS = 97 };

// At those moments, a mesh with more vertices than this is represented by the corners of its box.
enum { MAX_MOVING_VERTICES = 1024 };

typedef struct tour {
    const clv_scene *scene;
    double time, seconds;
    clv_cloud_visitor *visit;
    void *data;
} tour;

static bool stands_in_world(const clv_scene_node *node)
{
    return node->def.visible && !node->def.screen && !node->def.follow_eye;
}

static void visit_mesh(const tour *trip, clv_resolver *resolver, clv_node_id id, bool roughly)
{
    const clv_node *node = &trip->scene->nodes.items[id].def;
    const clv_mesh *mesh = trip->scene->meshes.items[node->mesh];
    clv_affine to_node = clv_affine_translation(mesh->origin);
    clv_cloud cloud = {.points = mesh->geometry.positions,
                       .count = mesh->geometry.vertex_count,
                       .to_world =
                           clv_affine_compose(&clv_resolve_node(resolver, id)->to_world, &to_node)};
    for (int axis = 0; mesh->topology == CLV_SPRITES && axis < 2; axis++)
        cloud.half_size[axis] = node->sprite_size[axis] / 2.0;
    clv_vec3f corners[8];
    if (roughly && cloud.count > MAX_MOVING_VERTICES) {
        for (int i = 0; i < 8; i++)
            corners[i] = clv_narrow(clv_sub(clv_box_corner(mesh->bounds, i), mesh->origin));
        cloud.points = corners;
        cloud.count = 8;
    }
    trip->visit(trip->data, &cloud);
}

static void visit_subtree(const tour *trip, clv_resolver *resolver, clv_node_id top, bool roughly)
{
    for (clv_node_id id = top; id != CLV_NONE;) {
        const clv_scene_node *node = &trip->scene->nodes.items[id];
        if (stands_in_world(node) && node->def.mesh != CLV_NONE)
            visit_mesh(trip, resolver, id, roughly);
        id = clv_node_next(trip->scene, id, top, stands_in_world(node));
    }
}

// `top` is animated, and no ancestor is.
static void visit_later(const tour *trip, clv_resolver *at_start, clv_node_id top)
{
    clv_node_id parent = trip->scene->nodes.items[top].parent;
    clv_resolver later;
    for (int moment = 1; moment <= MOMENTS; moment++) {
        clv_resolver_start(&later, trip->scene, trip->time + trip->seconds * moment / MOMENTS);
        if (parent != CLV_NONE)
            clv_resolver_seed(&later, parent, clv_resolve_node(at_start, parent));
        visit_subtree(trip, &later, top, true);
    }
}

void clv_scene_visit_clouds(const clv_scene *scene, double time, double seconds,
                            clv_cloud_visitor *visit, void *data)
{
    // No moment is spent after the last key.
    if (seconds > 0)
        seconds = clv_clamp(clv_scene_duration(scene) - time, 0, seconds);
    tour trip = {scene, time, seconds, visit, data};
    clv_resolver at_start;
    clv_resolver_start(&at_start, scene, time);
    visit_subtree(&trip, &at_start, CLV_ROOT, false);
    for (clv_node_id id = CLV_ROOT; seconds != 0 && id != CLV_NONE;) {
        const clv_scene_node *node = &scene->nodes.items[id];
        if (node->tracks)
            visit_later(&trip, &at_start, id);
        id = clv_node_next(scene, id, CLV_ROOT, stands_in_world(node) && !node->tracks);
    }
}

static void include_cloud(void *data, const clv_cloud *cloud)
{
    clv_box box = clv_box_empty(), *all = data;
    for (uint32_t i = 0; i < cloud->count; i++)
        box = clv_box_include(box, clv_map_point(&cloud->to_world, clv_widen(cloud->points[i])));
    double radius = clv_length((clv_vec3){cloud->half_size[0], cloud->half_size[1], 0});
    clv_vec3 margin = {radius, radius, radius};
    *all = clv_box_union(*all, (clv_box){clv_sub(box.min, margin), clv_add(box.max, margin)});
}

clv_box clv_scene_extent(const clv_scene *scene, double time, double seconds)
{
    clv_box box = clv_box_empty();
    clv_scene_visit_clouds(scene, time, seconds, include_cloud, &box);
    return box;
}

bool clv_scene_bounds(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max)
{
    clv_box box = clv_scene_extent(scene, time, 0);
    if (clv_box_is_empty(box))
        return false;
    *min = box.min;
    *max = box.max;
    return true;
}
