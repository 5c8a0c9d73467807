#include "scene/extent.h"

#include "geometry/clip.h"
#include "scene/cutaways.h"
#include "scene/resolve.h"

// A prime, so that the moments do not fall in step with something that spins.
enum { MOMENTS = 97 };

// At those moments, a mesh with more vertices than this is represented by the corners of its box.
// One that deforms has looser boxes, one for each joint, and so keeps its vertices for longer.
enum { MAX_MOVING_VERTICES = 1024, MAX_POSED_VERTICES = 8192 };

typedef struct tour {
    const clv_scene *scene;
    clv_scope scope;
    clv_resolver *at_start;
    clv_cloud_visitor *visit;
    void *data;
} tour;

static bool stands_in_world(const clv_scene_node *node)
{
    return node->def.visible && !node->def.screen && !node->def.follow_eye;
}

static clv_affine mesh_to_world(const clv_mesh *mesh, const clv_resolved_node *node)
{
    clv_affine to_node = clv_affine_translation(mesh->origin);
    return clv_affine_compose(&node->to_world, &to_node);
}

// Visits each run of vertices that start within the scope's box.
static void visit_runs(const tour *trip, const clv_cloud *cloud, const clv_cloud *at_start)
{
    clv_cloud run = *cloud;
    for (uint32_t first = 0, end = 0; first < cloud->count; first = ++end) {
        for (; end < cloud->count; end++) {
            clv_vec3 point = clv_cloud_point(at_start, end);
            if (!clv_boxes_meet(*trip->scope.within, (clv_box){point, point}))
                break;
        }
        run.first = first;
        run.count = end - first;
        if (run.count)
            trip->visit(trip->data, &run);
    }
}

static void visit_corners(const tour *trip, clv_cloud cloud, const clv_affine *at_start)
{
    clv_box box = cloud.bounds;
    clv_affine to_mesh;
    if (trip->scope.within && clv_affine_invert(at_start, &to_mesh))
        box = clv_box_intersect(box, clv_map_box(&to_mesh, *trip->scope.within));
    if (clv_box_is_empty(box))
        return;
    clv_vec3f corners[8];
    for (int i = 0; i < 8; i++)
        corners[i] = clv_narrow(clv_box_corner(box, i));
    cloud.points = corners;
    cloud.poser = NULL;
    cloud.count = 8;
    trip->visit(trip->data, &cloud);
}

// Gives a cloud the pose of its node. False if that does not show.
static bool pose_cloud(clv_cloud *cloud, clv_poser *poser, clv_resolver *resolver, clv_node_id id)
{
    bool shows = clv_poser_start(poser, resolver, id);
    const clv_pose *pose = &poser->pose;
    clv_affine to_pose = clv_affine_translation(pose->origin);
    cloud->poser = poser;
    cloud->to_world = clv_affine_compose(&pose->to_world, &to_pose);
    cloud->bounds = clv_pose_local_bounds(pose);
    return shows;
}

static void visit_joint_boxes(const tour *trip, clv_cloud cloud)
{
    const clv_poser *poser = cloud.poser;
    const clv_deformation *deformation = cloud.mesh->deformation;
    for (uint32_t joint = 0; joint < deformation->joint_count; joint++) {
        cloud.to_world = clv_pose_joint_to_world(&poser->pose, poser->resolver, joint);
        cloud.bounds = clv_pose_morph_box(&poser->pose, deformation->joint_boxes[joint]);
        visit_corners(trip, cloud, NULL);
    }
}

// Posers are large, so only those who need them have them on the stack.
__attribute__((noinline)) static void visit_posed(const tour *trip, clv_resolver *resolver,
                                                  clv_node_id id, clv_cloud cloud)
{
    clv_poser posers[2];
    clv_cloud at_start = cloud;
    if (!pose_cloud(&cloud, &posers[0], resolver, id))
        return;
    bool is_later = resolver != trip->at_start, is_skinned = posers[0].pose.skinned != CLV_NONE;
    if (trip->scope.within) {
        if (pose_cloud(&at_start, &posers[1], trip->at_start, id))
            visit_runs(trip, &cloud, &at_start);
    } else if (!is_later || cloud.count <= MAX_POSED_VERTICES) {
        trip->visit(trip->data, &cloud);
    } else if (is_skinned) {
        visit_joint_boxes(trip, cloud);
    } else {
        visit_corners(trip, cloud, NULL);
    }
}

// The planes of a node's cutaways that have just one, in a cloud's coordinates. Returns their
// count.
static uint32_t list_planes(const tour *trip, const clv_node *node, const clv_cloud *cloud,
                            clv_plane *planes)
{
    uint32_t count = 0;
    for (uint32_t rest = trip->scope.follows_cutaways ? clv_cutaways_of(trip->scene, node) : 0;
         rest; rest &= rest - 1) {
        const clv_cutaway *cutaway = &trip->scene->cutaways[__builtin_ctz(rest)];
        if (cutaway->plane_count == 1)
            planes[count++] =
                clv_plane_pull_back(&cloud->to_world, clv_plane_of_half_space(cutaway->kept[0]));
    }
    return count;
}

static uint32_t sides_kept(const clv_plane *planes, uint32_t count, clv_vec3 point)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++)
        kept |= (uint32_t)(clv_plane_distance(planes[i], point) >= 0) << i;
    return kept;
}

// Visits the vertices that the planes keep, and then the corners of the primitives that they cut.
static void visit_kept(const tour *trip, clv_cloud cloud, const clv_plane *planes, uint32_t count)
{
    const clv_mesh *mesh = cloud.mesh;
    const clv_vec3f *positions = cloud.points;
    uint32_t all = (1U << count) - 1, vertex_count = cloud.count;
    for (uint32_t end = 0; cloud.first < vertex_count; cloud.first = ++end) {
        while (end < vertex_count && sides_kept(planes, count, clv_widen(positions[end])) == all)
            end++;
        cloud.count = end - cloud.first;
        if (cloud.count)
            trip->visit(trip->data, &cloud);
    }
    clv_vec3f narrow[CLV_MAX_FRAGMENT_CORNERS];
    cloud.points = narrow;
    cloud.first = 0;
    for (size_t i = 0; mesh->topology <= CLV_LINES && i < mesh->primitive_count; i++) {
        clv_vec3 corners[2][CLV_MAX_FRAGMENT_CORNERS];
        uint32_t some = 0, every = all;
        for (size_t k = 0; k < 3; k++) {
            corners[0][k] =
                clv_widen(positions[mesh->corners ? mesh->corners[2 * i + k % 2]
                                                  : mesh->geometry.triangles[i].corners[k]]);
            uint32_t kept = sides_kept(planes, count, corners[0][k]);
            some |= kept;
            every &= kept;
        }
        if (some != all || every == all)
            continue;
        cloud.count = 3;
        for (uint32_t k = 0; k < count && cloud.count; k++)
            cloud.count =
                clv_clip_polygon(corners[k % 2], cloud.count, planes[k], corners[!(k % 2)]);
        for (uint32_t k = 0; k < cloud.count; k++)
            narrow[k] = clv_narrow(corners[count % 2][k]);
        if (cloud.count)
            trip->visit(trip->data, &cloud);
    }
}

static void visit_mesh(const tour *trip, clv_resolver *resolver, clv_node_id id)
{
    const clv_node *node = &trip->scene->nodes.items[id].def;
    const clv_mesh *mesh = clv_scene_mesh(trip->scene, node->mesh);
    const clv_resolved_node *resolved = clv_resolve_node(resolver, id);
    clv_cloud cloud = {.points = mesh->geometry.positions,
                       .count = mesh->geometry.vertex_count,
                       .bounds = clv_mesh_local_bounds(mesh),
                       .to_world = mesh_to_world(mesh, resolved),
                       .mesh = mesh,
                       .material = resolved->material,
                       .width = node->width};
    for (int axis = 0; mesh->topology == CLV_SPRITES && axis < 2; axis++)
        cloud.half_size[axis] =
            node->sprite_size[axis] * clv_length(clv_affine_column(&cloud.to_world, axis)) / 2;
    if (mesh->deformation) {
        visit_posed(trip, resolver, id, cloud);
        return;
    }
    clv_cloud at_start = cloud;
    if (trip->scope.within)
        at_start.to_world = mesh_to_world(mesh, clv_resolve_node(trip->at_start, id));
    clv_plane planes[CLV_MAX_CUTAWAYS];
    uint32_t plane_count = list_planes(trip, node, &cloud, planes);
    if (resolver != trip->at_start && cloud.count > MAX_MOVING_VERTICES)
        visit_corners(trip, cloud, &at_start.to_world);
    else if (trip->scope.within)
        visit_runs(trip, &cloud, &at_start);
    else if (plane_count)
        visit_kept(trip, cloud, planes, plane_count);
    else
        trip->visit(trip->data, &cloud);
}

static void visit_subtree(const tour *trip, clv_resolver *resolver, clv_node_id top)
{
    for (clv_node_id id = top; id != CLV_NONE;) {
        const clv_scene_node *node = &trip->scene->nodes.items[id];
        if (stands_in_world(node) && clv_node_shows_mesh(&node->def))
            visit_mesh(trip, resolver, id);
        id = clv_node_next(trip->scene, id, top, stands_in_world(node));
    }
}

static bool may_change(const clv_scene *scene, const clv_scene_node *node)
{
    return clv_motion_places(node->motion) ||
           (scene->explode_keys.count > 1 && clv_node_explodes(&node->def)) ||
           (node->def.mesh != CLV_NONE && clv_scene_mesh(scene, node->def.mesh)->deformation);
}

// `top` may change, and no ancestor does.
static void visit_later(const tour *trip, clv_node_id top)
{
    clv_node_id parent = trip->scene->nodes.items[top].parent;
    clv_resolver later;
    for (int moment = 1; moment <= MOMENTS; moment++) {
        clv_resolver_start(&later, trip->scene,
                           trip->scope.time + trip->scope.seconds * moment / MOMENTS);
        if (parent != CLV_NONE)
            clv_resolver_seed(&later, parent, clv_resolve_node(trip->at_start, parent));
        visit_subtree(trip, &later, top);
    }
}

void clv_scene_visit_clouds(const clv_scene *scene, clv_scope scope, clv_cloud_visitor *visit,
                            void *data)
{
    // No moment is spent after the last key.
    if (scope.seconds > 0)
        scope.seconds = clv_clamp(clv_scene_motion_end(scene) - scope.time, 0, scope.seconds);
    clv_resolver at_start;
    clv_resolver_start(&at_start, scene, scope.time);
    tour trip = {scene, scope, &at_start, visit, data};
    visit_subtree(&trip, &at_start, CLV_ROOT);
    for (clv_node_id id = CLV_ROOT; scope.seconds != 0 && id != CLV_NONE;) {
        const clv_scene_node *node = &scene->nodes.items[id];
        bool changes = may_change(scene, node);
        if (changes)
            visit_later(&trip, id);
        id = clv_node_next(scene, id, CLV_ROOT, stands_in_world(node) && !changes);
    }
}

clv_box clv_cloud_bounds(const clv_cloud *cloud)
{
    clv_box box = clv_map_box(&cloud->to_world, cloud->bounds);
    double rounding = 1e-6 * clv_box_diagonal(box) + 1e-12 * clv_length(clv_box_centre(box));
    return clv_box_grow(box, rounding);
}

static void include_cloud(void *data, const clv_cloud *cloud)
{
    clv_box box = clv_box_empty(), *all = data;
    double radius = clv_length((clv_vec3){cloud->half_size[0], cloud->half_size[1], 0});
    if (cloud->count > 8 && clv_box_holds(*all, clv_box_grow(clv_cloud_bounds(cloud), radius)))
        return;
    for (uint32_t i = 0; i < cloud->count; i++)
        box = clv_box_include(box, clv_cloud_point(cloud, i));
    clv_vec3 margin = {radius, radius, radius};
    *all = clv_box_union(*all, (clv_box){clv_sub(box.min, margin), clv_add(box.max, margin)});
}

clv_box clv_scene_extent(const clv_scene *scene, clv_scope scope)
{
    clv_box box = clv_box_empty();
    clv_scene_visit_clouds(scene, scope, include_cloud, &box);
    return box;
}

bool clv_scene_bounds(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max)
{
    return clv_node_bounds(scene, CLV_ROOT, time, min, max);
}

bool clv_node_bounds(const clv_scene *scene, clv_node_id id, double time, clv_vec3 *min,
                     clv_vec3 *max)
{
    clv_box box = clv_box_empty();
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, time);
    if (clv_node_exists(scene, id))
        visit_subtree(&(tour){scene, {.time = time}, &resolver, include_cloud, &box}, &resolver,
                      id);
    if (clv_box_is_empty(box))
        return false;
    *min = box.min;
    *max = box.max;
    return true;
}
