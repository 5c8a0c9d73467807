// Rays, and moving spheres and boxes, through a compiled scene: each group is traced where its
// container stands, and each dynamic mesh and each level's barriers where their node does.
#include "compiled/query.h"

#include "base/sized.h"
#include "bsp/hull_sweep.h"
#include "compiled/lone_mesh.h"
#include "geometry/triangle.h"
#include "scene/animation/pose.h"
#include "scene/cutaways.h"
#include "scene/edit.h"
#include "scene/resolve.h"

typedef struct scene_query {
    const clv_scene *scene;
    const clv_compiled *compiled;
    clv_resolver *resolver;
    clv_ray ray;
    double radius; // Of a box, to its corners.
    clv_vec3 half_size;
    bool is_box;
    clv_ray_segment path;          // Of unit direction. It ends at the nearest hit so far.
    clv_compile_group group;       // The one that is being traced.
    const clv_node_id *part_nodes; // The node of each of its parts.
    uint64_t rank, rank_of_hit;    // A tie goes to the higher, in whatever order they are tried.
    clv_lone_mesh lone;
    clv_hit hit;
} scene_query;

static clv_node_id node_of(const scene_query *job, uint32_t triangle)
{
    uint32_t part = job->group.merged->geometry.triangles[triangle].part;
    return job->part_nodes[part];
}

static bool accepts(void *user, const clv_triangle_hit *hit)
{
    const scene_query *job = user;
    const clv_scene_node *nodes = job->scene->nodes.items;
    clv_node_id id = node_of(job, hit->triangle);
    if (job->ray.solids)
        return !nodes[id].def.passable;
    clv_vec3 point = clv_add(job->path.origin, clv_scale(job->path.direction, hit->distance));
    if (nodes[id].def.mesh_hidden ||
        !clv_cutaways_keep(job->scene, clv_cutaways_of(job->scene, &nodes[id].def), point))
        return false;
    while (id != CLV_NONE && nodes[id].def.visible)
        id = nodes[id].parent;
    return id == CLV_NONE;
}

// For a merged mesh that has no tree.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static void trace_cluster(clv_ray_query *query, const clv_merged_mesh *merged, uint32_t index)
{
    const clv_bvh_node *cluster = &merged->clusters[index];
    clv_ray_interval whole = {query->ray->start, query->end};
    if (!clv_ray_query_needs(query, clv_ray_query_box(query, &cluster->box, whole)))
        return;
    if (cluster->count > CLV_CLUSTER_TRIANGLES) {
        trace_cluster(query, merged, index + 1);
        trace_cluster(query, merged, cluster->second_child);
        return;
    }
    for (uint32_t i = 0; i < cluster->count; i++)
        clv_ray_query_triangle(query, merged->clustered[cluster->first + i]);
}

void clv_ray_query_group(clv_ray_query *query, const clv_compile_group *group)
{
    const clv_merged_mesh *merged = group->merged;
    if (group->bsp)
        clv_ray_query_tree(query, &group->bsp->tree);
    for (uint32_t i = 0; !group->bsp && i < merged->part_count; i++)
        if (merged->parts[i].triangle_count)
            trace_cluster(query, merged, merged->parts[i].root_cluster);
}

static bool start_query(const scene_query *job, const clv_geometry *geometry,
                        const clv_scales *scales, const clv_affine *placement, clv_ray_query *query)
{
    if (!clv_ray_query_start(query, geometry, scales, placement, &job->path, job->radius))
        return false;
    if (job->is_box)
        clv_ray_query_make_box(query, job->half_size);
    return true;
}

static clv_moving_box moving_box_of(const scene_query *job)
{
    return (clv_moving_box){job->path.origin, job->half_size, job->path.direction};
}

// `corners` are those of the triangle that the query found.
static void record_hit(scene_query *job, const clv_ray_query *query, clv_node_id node,
                       const clv_vec3 corners[3])
{
    const clv_affine *placement = query->placement;
    const clv_triangle_hit *hit = &query->hit;
    if (job->rank_of_hit > job->rank && hit->distance == job->path.end)
        return;
    job->rank_of_hit = job->rank;
    clv_hit *out = &job->hit;
    out->node = node;
    out->material = clv_inherited_material(job->scene, out->node);
    out->distance = job->path.end = hit->distance;
    out->point = clv_map_point(placement, clv_blend_corners(corners, hit->weights));
    out->from_behind = hit->from_behind;
    if (job->is_box) {
        clv_moving_box box = moving_box_of(job);
        clv_vec3 placed[3];
        for (int k = 0; k < 3; k++)
            placed[k] = clv_map_point(placement, corners[k]);
        out->point = clv_box_touch_point(&box, hit->distance, placed);
        out->normal = query->box_normal;
        return;
    }
    if (job->radius > 0) {
        clv_vec3 centre = clv_add(job->path.origin, clv_scale(job->path.direction, hit->distance));
        out->normal = clv_normalize(clv_sub(centre, out->point));
        return;
    }
    clv_affine turn = clv_affine_for_normals(placement);
    clv_vec3 normal = clv_normalize(clv_map_direction(&turn, clv_area_normal(corners)));
    out->normal = clv_scale(normal, hit->from_behind ? -1 : 1);
}

static void trace_group(scene_query *job, const clv_affine *to_world)
{
    const clv_merged_mesh *merged = job->group.merged;
    clv_affine to_container = clv_affine_translation(merged->origin);
    clv_affine placement = clv_affine_compose(to_world, &to_container);
    clv_ray_query query;
    if (!start_query(job, &merged->geometry, &merged->scales, &placement, &query))
        return;
    clv_ray_query_group(&query, &job->group);
    if (!query.found)
        return;
    clv_vec3 corners[3];
    clv_triangle_corners(&merged->geometry, query.hit.triangle, corners);
    record_hit(job, &query, node_of(job, query.hit.triangle), corners);
}

// NULL if the query does not meet what the node holds.
static const clv_affine *place_of(scene_query *job, clv_node_id node)
{
    const clv_resolved_node *resolved = clv_resolve_node(job->resolver, node);
    return resolved->screen || resolved->follows_eye ? NULL : &resolved->to_world;
}

static void try_group(scene_query *job, size_t index)
{
    job->group = job->compiled->groups.items[index];
    job->part_nodes = job->compiled->part_nodes.items + job->group.first_part_node;
    job->rank = index;
    const clv_affine *to_world = job->ray.layers & clv_layer_bit(job->group.layer)
                                     ? place_of(job, job->group.container)
                                     : NULL;
    if (to_world)
        trace_group(job, to_world);
}

bool clv_path_meets_box(const clv_ray_segment *path, clv_box box)
{
    double enters = 0, leaves = path->end;
    for (int axis = 0; axis < 3; axis++) {
        double from = clv_component(path->origin, axis),
               step = clv_component(path->direction, axis);
        double low = clv_component(box.min, axis) - from,
               high = clv_component(box.max, axis) - from;
        if (step == 0 && (low > 0 || high < 0))
            return false;
        if (step != 0) {
            enters = fmax(enters, fmin(low / step, high / step));
            leaves = fmin(leaves, fmax(low / step, high / step));
        }
    }
    return enters <= leaves;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static void trace_instances(scene_query *job, const clv_affine *to_world, uint32_t index)
{
    const clv_compiled *compiled = job->compiled;
    const clv_bvh_node *node = &compiled->instance_bvh.nodes.items[index];
    clv_box box = clv_map_box(to_world, clv_box_widen(node->box));
    if (!clv_path_meets_box(&job->path, clv_box_grow(box, job->radius)))
        return;
    if (node->count > CLV_LEAF_INSTANCES) {
        trace_instances(job, to_world, index + 1);
        trace_instances(job, to_world, node->second_child);
        return;
    }
    size_t first_group = compiled->groups.count - compiled->instance_count;
    for (uint32_t i = 0; i < node->count; i++)
        try_group(job, first_group + compiled->instance_bvh.order[node->first + i]);
}

static bool may_meet(const scene_query *job, const clv_affine *to_world, clv_box bounds)
{
    clv_box box = clv_map_box(to_world, bounds);
    return clv_path_meets_box(&job->path,
                              clv_box_grow(box, job->radius + 1e-5 * clv_box_diagonal(box)));
}

enum { CACHED_VERTICES = 512 };

// Neighbouring triangles share most of their vertices.
typedef struct posed_vertices {
    clv_poser poser;
    uint32_t cached[CACHED_VERTICES];
    clv_vec3f positions[CACHED_VERTICES];
} posed_vertices;

// Returns their box.
static clv_box pose_corners(posed_vertices *vertices, uint32_t triangle, clv_vec3 corners[3])
{
    clv_box box = clv_box_empty();
    for (int k = 0; k < 3; k++) {
        uint32_t vertex = vertices->poser.pose.mesh->geometry.triangles[triangle].corners[k];
        uint32_t line = vertex % CACHED_VERTICES;
        if (vertices->cached[line] != vertex)
            vertices->positions[line] = clv_poser_position(&vertices->poser, vertex);
        vertices->cached[line] = vertex;
        corners[k] = clv_widen(vertices->positions[line]);
        box = clv_box_include(box, corners[k]);
    }
    return box;
}

// A hierarchy for one query would cost more than trying each triangle. This has a large frame on
// the stack, which other queries are spared.
__attribute__((noinline)) static void trace_pose(scene_query *job, clv_node_id id)
{
    posed_vertices vertices;
    const clv_pose *pose = &vertices.poser.pose;
    if (!clv_poser_start(&vertices.poser, job->resolver, id) ||
        !may_meet(job, &pose->to_world, pose->bounds))
        return;
    memset(vertices.cached, 0xFF, sizeof vertices.cached);
    clv_affine to_pose = clv_affine_translation(pose->origin);
    clv_affine placement = clv_affine_compose(&pose->to_world, &to_pose);
    clv_scales scales = clv_single_scale(clv_pose_local_bounds(pose));
    clv_ray_query query;
    if (!start_query(job, NULL, &scales, &placement, &query))
        return;
    clv_vec3 corners[3];
    for (uint32_t i = 0; i < pose->mesh->geometry.triangle_count; i++) {
        clv_box box = pose_corners(&vertices, i, corners);
        clv_boxf narrow = {clv_narrow(box.min), clv_narrow(box.max)};
        clv_ray_interval whole = {job->path.start, query.end};
        if (job->radius == 0 ||
            clv_ray_query_needs(&query, clv_ray_query_box(&query, &narrow, whole)))
            clv_ray_query_corners(&query, corners, i);
    }
    if (!query.found)
        return;
    pose_corners(&vertices, query.hit.triangle, corners);
    record_hit(job, &query, node_of(job, query.hit.triangle), corners);
}

static void trace_dynamic_node(scene_query *job, clv_node_id id)
{
    const clv_scene_node *node = &job->scene->nodes.items[id];
    const clv_mesh *mesh = clv_scene_mesh(job->scene, node->def.mesh);
    const clv_affine *to_world = mesh->geometry.triangle_count ? place_of(job, id) : NULL;
    if (!to_world)
        return;
    const clv_resolved_node *resolved = clv_resolve_node(job->resolver, id);
    if (!(job->ray.layers & resolved->layers) ||
        (job->ray.solids ? node->def.passable : resolved->hidden) ||
        !(mesh->deformation || may_meet(job, to_world, mesh->bounds)))
        return;
    job->group =
        (clv_compile_group){.container = id, .merged = clv_lone_mesh_init(&job->lone, mesh)};
    job->part_nodes = &job->group.container;
    job->rank = UINT32_MAX + node->serial;
    if (mesh->deformation)
        trace_pose(job, id);
    else
        trace_group(job, to_world);
}

static void trace_compiled(scene_query *job)
{
    const clv_compiled *compiled = job->compiled;
    for (size_t i = 0; i < compiled->groups.count - compiled->instance_count; i++)
        try_group(job, i);
    for (size_t i = 0; i < compiled->instance_sets.count; i++) {
        clv_instance_set set = compiled->instance_sets.items[i];
        const clv_affine *resolved = place_of(job, set.container);
        if (!resolved)
            continue;
        clv_affine to_world = *resolved; // The resolver will overwrite its own.
        trace_instances(job, &to_world, set.root);
    }
}

// What a level does not draw ---------------------------------------------------------------------

// In the level's units. A drawn face has more to tell than a barrier in the same place.
static const double least_lead = 1.0 / 256;

// What starts inside a clip brush can leave it.
static bool is_front(void *user, const clv_triangle_hit *hit)
{
    (void)user;
    return !hit->from_behind;
}

// A triangle is known by its last corner. `struck` gets the corners of the query's hit.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static void trace_barriers(clv_ray_query *query, const clv_volumes *volumes, uint32_t index,
                           clv_vec3 struck[3])
{
    const clv_bvh_node *node = &volumes->barrier_bvh.nodes.items[index];
    clv_ray_interval whole = {query->ray->start, query->end};
    if (!clv_ray_query_needs(query, clv_ray_query_box(query, &node->box, whole)))
        return;
    if (node->count > CLV_LEAF_VOLUMES) {
        trace_barriers(query, volumes, index + 1, struck);
        trace_barriers(query, volumes, node->second_child, struck);
        return;
    }
    for (uint32_t i = 0; i < node->count; i++) {
        clv_barrier barrier = volumes->def.barriers[volumes->barrier_bvh.order[node->first + i]];
        const clv_vec3f *fan = &volumes->def.corners[barrier.first_corner];
        for (uint32_t k = 2; k < barrier.corner_count; k++) {
            clv_vec3 corners[3] = {clv_widen(fan[0]), clv_widen(fan[k - 1]), clv_widen(fan[k])};
            clv_ray_query_corners(query, corners, barrier.first_corner + k);
            if (query->found && query->hit.triangle == barrier.first_corner + k)
                memcpy(struck, corners, sizeof corners);
        }
    }
}

static bool keeps_boxes_aligned(const clv_affine *map)
{
    for (int row = 0; row < 3; row++) {
        clv_vec3 way = clv_normalize(clv_affine_row(map, row));
        if (fabs(way.x) + fabs(way.y) + fabs(way.z) > 1 + 1e-6)
            return false;
    }
    return true;
}

static void trace_hull(scene_query *job, const clv_ray_query *query, clv_node_id id)
{
    const clv_volumes_def *def = &job->scene->nodes.items[id].volumes->def;
    clv_moving_box local = {query->origin, job->is_box ? query->reach : (clv_vec3){0, 0, 0},
                            query->direction};
    double radius = job->is_box ? 0 : job->radius;
    clv_box_contact contact;
    if (!clv_has_hull(def) || (job->is_box && !keeps_boxes_aligned(&query->inverse)) ||
        !clv_box_meets_hull(&local, radius * clv_length(query->direction), def, job->path.end,
                            &contact))
        return;
    clv_vec3 normal =
        clv_normalize(clv_plane_pull_back(&query->inverse, (clv_plane){contact.normal, 0}).normal);
    clv_vec3 half = job->half_size;
    clv_vec3 to_surface = {half.x * ((normal.x < 0) - (normal.x > 0)),
                           half.y * ((normal.y < 0) - (normal.y > 0)),
                           half.z * ((normal.z < 0) - (normal.z > 0))};
    to_surface = clv_sub(to_surface, clv_scale(normal, radius));
    job->hit.node = id;
    job->hit.material = clv_inherited_material(job->scene, id);
    job->hit.distance = job->path.end = contact.distance;
    job->hit.point = clv_add(clv_add(job->path.origin, to_surface),
                             clv_scale(job->path.direction, contact.distance));
    job->hit.normal = normal;
    job->hit.from_behind = false;
}

static void trace_volumes(scene_query *job, clv_node_id id)
{
    const clv_scene_node *node = &job->scene->nodes.items[id];
    const clv_volumes *volumes = node->volumes;
    bool may_stop = volumes->def.barrier_count || clv_has_hull(&volumes->def);
    const clv_affine *to_world = may_stop && !node->def.passable ? place_of(job, id) : NULL;
    if (!to_world || !(job->ray.layers & clv_resolve_node(job->resolver, id)->layers) ||
        !may_meet(job, to_world, volumes->bounds))
        return;
    if (job->hit.node != CLV_NONE)
        job->path.end = job->hit.distance - least_lead * clv_length(clv_affine_column(to_world, 2));
    clv_scales scales = clv_single_scale(volumes->bounds);
    clv_ray_query query;
    if (!start_query(job, NULL, &scales, to_world, &query))
        return;
    clv_vec3 struck[3] = {{0}};
    if (volumes->def.barrier_count)
        trace_barriers(&query, volumes, 0, struck);
    if (query.found)
        record_hit(job, &query, id, struck);
    trace_hull(job, &query, id);
}

// Queries ----------------------------------------------------------------------------------------

static bool check_ray(const clv_ray *ray, double radius, clv_error *error)
{
    return clv_check_vector("the ray's origin", ray->origin, error) &&
           clv_check_direction("the ray's direction", ray->direction, error) &&
           clv_check_range("the ray's length", ray->length, 0, INFINITY, error) &&
           clv_check_time(ray->time, error) && clv_check_size("the radius", radius, error);
}

static bool sweep(scene_query job, const clv_ray *ray, clv_hit *hit, clv_error *error)
{
    const clv_scene *scene = job.scene;
    job.ray = clv_ray_default();
    job.hit = clv_hit_default();
    if (!clv_sized_read(clv_ray, &job.ray, ray, error) || !clv_sized_check(clv_hit, hit, error))
        return false;
    job.compiled = clv_compiled_of(scene);
    if (!clv_check_compiled(scene, error) || !check_ray(&job.ray, job.radius, error))
        return false;
    job.path = (clv_ray_segment){.origin = job.ray.origin,
                                 .direction = clv_normalize(job.ray.direction),
                                 .end = job.ray.length > 0 ? job.ray.length : INFINITY,
                                 .accepts = accepts,
                                 .user = &job};
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, job.ray.time);
    job.resolver = &resolver;
    if (job.compiled)
        trace_compiled(&job);
    for (clv_node_id id = scene->first_dynamic; id != CLV_NONE;
         id = scene->nodes.items[id].next_dynamic)
        trace_dynamic_node(&job, id);
    job.path.accepts = is_front;
    job.rank = UINT64_MAX;
    for (size_t i = 0; job.ray.solids && i < scene->volume_nodes.count; i++)
        trace_volumes(&job, scene->volume_nodes.items[i]);
    clv_sized_copy(hit, &job.hit);
    return true;
}

bool clv_scene_sweep_sphere(const clv_scene *scene, const clv_ray *ray, double radius, clv_hit *hit,
                            clv_error *error)
{
    return sweep((scene_query){.scene = scene, .radius = radius}, ray, hit, error);
}

bool clv_scene_sweep_box(const clv_scene *scene, const clv_ray *ray, clv_vec3 half_size,
                         clv_hit *hit, clv_error *error)
{
    for (int axis = 0; axis < 3; axis++)
        if (!clv_check_size("a box's half size", clv_component(half_size, axis), error))
            return false;
    double radius = clv_length(half_size);
    return sweep(
        (scene_query){
            .scene = scene, .radius = radius, .half_size = half_size, .is_box = radius > 0},
        ray, hit, error);
}

bool clv_scene_cast_ray(const clv_scene *scene, const clv_ray *ray, clv_hit *hit, clv_error *error)
{
    return clv_scene_sweep_sphere(scene, ray, 0, hit, error);
}
