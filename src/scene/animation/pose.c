#include "scene/animation/pose.h"

#include "scene/animation/skin.h"
#include "scene/dynamic.h"

#include <assert.h>

// No number on the way to a posed position is greater, so none overflows.
#define MAX_MAGNITUDE 1e36
// Of those magnitudes, what rounding may add to a position for each target and joint that moves it.
#define ROUNDING 3e-7

static double magnitude_of(clv_vec3 v)
{
    return fabs(v.x) + fabs(v.y) + fabs(v.z);
}

static double magnitude_of_box(clv_box box)
{
    return magnitude_of(box.min) + magnitude_of(box.max);
}

// Returns the number of targets that have any weight.
static uint32_t bound_morphs(clv_pose *pose, const float *weights)
{
    const clv_deformation *deformation = pose->mesh->deformation;
    uint32_t used = 0;
    for (uint32_t i = 0; i < deformation->target_count; i++) {
        if (weights[i] == 0)
            continue;
        const clv_box *box = &deformation->target_boxes[i];
        bool flips = weights[i] < 0;
        pose->morphed.min =
            clv_add(pose->morphed.min, clv_scale(flips ? box->max : box->min, weights[i]));
        pose->morphed.max =
            clv_add(pose->morphed.max, clv_scale(flips ? box->min : box->max, weights[i]));
        used++;
    }
    return used;
}

// `index` is into the skin's joints.
static clv_affine skin_to_world(const clv_pose *pose, clv_resolver *resolver, uint32_t index)
{
    const clv_scene_node *skinned = &resolver->scene->nodes.items[pose->skinned];
    clv_affine map;
    if (index < skinned->binds->joint_count)
        map = clv_affine_compose(&clv_resolve_node(resolver, skinned->joints[index])->to_world,
                                 &skinned->binds->inverse_binds[index]);
    else
        map = clv_resolve_node(resolver, pose->node)->to_world;
    clv_vec3 origin = clv_map_point(&map, pose->mesh->origin);
    for (int row = 0; row < 3; row++)
        map.m[row][3] = clv_component(origin, row);
    return map;
}

clv_affine clv_pose_joint_to_world(const clv_pose *pose, clv_resolver *resolver, uint32_t joint)
{
    assert(pose->skinned != CLV_NONE && joint < pose->mesh->deformation->joint_count);
    return skin_to_world(pose, resolver, pose->mesh->deformation->joints[joint]);
}

// The pose's own map has only a diagonal and a translation.
static double from_world(const clv_pose *pose, int axis, double coordinate)
{
    return (coordinate - pose->to_world.m[axis][3]) / pose->to_world.m[axis][axis];
}

static clv_vec3 point_from_world(const clv_pose *pose, clv_vec3 point)
{
    return (clv_vec3){from_world(pose, 0, point.x), from_world(pose, 1, point.y),
                      from_world(pose, 2, point.z)};
}

static clv_box box_from_world(const clv_pose *pose, clv_box box)
{
    clv_vec3 first = point_from_world(pose, box.min);
    return clv_box_include((clv_box){first, first}, point_from_world(pose, box.max));
}

clv_joint_matrix clv_pose_joint_matrix(const clv_pose *pose, clv_resolver *resolver, uint32_t joint)
{
    clv_affine map = clv_pose_joint_to_world(pose, resolver, joint);
    clv_joint_matrix matrix = {0};
    for (int row = 0; row < 3; row++) {
        double scale = 1 / pose->to_world.m[row][row];
        for (int column = 0; column < 3; column++)
            matrix.columns[column][row] = (float)(map.m[row][column] * scale);
        matrix.columns[3][row] = (float)from_world(pose, row, map.m[row][3]);
    }
    return matrix;
}

// A skinned vertex is a weighted mean of its images under its joints, so the box round those holds
// it. Returns the magnitude of the matrices' translations, which is not finite if any entry is not.
static double place_skin(clv_pose *pose, clv_resolver *resolver)
{
    const clv_deformation *deformation = pose->mesh->deformation;
    clv_box bounds = clv_box_empty(), translations = clv_box_empty();
    double largest = 0, total = 0;
    int64_t mirrored = 0;
    for (uint32_t joint = 0; joint < deformation->joint_count; joint++) {
        clv_affine map = clv_pose_joint_to_world(pose, resolver, joint);
        clv_box own = clv_pose_morph_box(pose, deformation->joint_boxes[joint]);
        bounds = clv_box_union(bounds, clv_map_box(&map, own));
        translations = clv_box_include(translations, clv_affine_column(&map, 3));
        double size = magnitude_of(clv_affine_row(&map, 0)) +
                      magnitude_of(clv_affine_row(&map, 1)) + magnitude_of(clv_affine_row(&map, 2));
        largest = CLV_MAX(largest, size);
        total += size + magnitude_of(clv_affine_column(&map, 3));
        double determinant = clv_affine_determinant(&map);
        mirrored += (determinant < 0) - (determinant > 0);
    }
    // The meshes of one skin get the same origin, so the vertices that they share round alike.
    uint32_t middle = resolver->scene->nodes.items[pose->skinned].binds->joint_count / 2;
    clv_affine anchor = skin_to_world(pose, resolver, middle);
    int exponent = 0;
    if (isnormal(largest))
        frexp(largest, &exponent);
    double scale = ldexp(1, exponent);
    pose->to_world = (clv_affine){{{mirrored > 0 ? -scale : scale, 0, 0, anchor.m[0][3]},
                                   {0, scale, 0, anchor.m[1][3]},
                                   {0, 0, scale, anchor.m[2][3]}}};
    pose->bounds = box_from_world(pose, bounds);
    return isfinite(total) && isfinite(scale) ? magnitude_of_box(box_from_world(pose, translations))
                                              : INFINITY;
}

bool clv_pose_start(clv_pose *pose, clv_resolver *resolver, clv_node_id id, float *weights)
{
    const clv_scene *scene = resolver->scene;
    const clv_mesh *mesh = clv_scene_mesh(scene, scene->nodes.items[id].def.mesh);
    const clv_deformation *deformation = mesh->deformation;
    *pose =
        (clv_pose){.mesh = mesh, .node = id, .skinned = deformation->joint_count ? id : CLV_NONE};
    while (pose->skinned != CLV_NONE && !scene->nodes.items[pose->skinned].binds)
        pose->skinned = scene->nodes.items[pose->skinned].parent;

    clv_node_weights(scene, id, resolver->time, weights, deformation->target_count);
    double steps = 8.0 + bound_morphs(pose, weights) + deformation->influence_count;
    double magnitude = magnitude_of_box(clv_pose_morph_box(pose, clv_mesh_local_bounds(mesh)));
    if (pose->skinned != CLV_NONE) {
        magnitude += place_skin(pose, resolver);
    } else {
        pose->origin = mesh->origin;
        pose->to_world = clv_resolve_node(resolver, id)->to_world;
        pose->bounds = clv_pose_morph_box(pose, mesh->bounds);
    }
    pose->bounds = clv_box_grow(pose->bounds, ROUNDING * steps * magnitude);
    return magnitude < MAX_MAGNITUDE;
}

clv_attribute_set clv_pose_attributes(const clv_mesh *mesh)
{
    return clv_vertices_attributes(mesh->geometry.attributes) &
           (clv_attribute_bit(CLV_POSITIONS) | clv_attribute_bit(CLV_NORMALS) |
            clv_attribute_bit(CLV_TANGENTS));
}

// The poser ---------------------------------------------------------------------------------------

bool clv_poser_start(clv_poser *poser, clv_resolver *resolver, clv_node_id id)
{
    poser->resolver = resolver;
    bool shows = clv_pose_start(&poser->pose, resolver, id, poser->weights);
    size_t cached = CLV_MIN(poser->pose.mesh->deformation->joint_count, CLV_POSER_JOINTS);
    memset(poser->cached_joints, 0xFF, cached * sizeof *poser->cached_joints);
    return shows;
}

static const clv_joint_matrix *cached_matrix(void *data, uint32_t joint)
{
    clv_poser *poser = data;
    uint32_t line = joint % CLV_POSER_JOINTS;
    if (poser->cached_joints[line] != joint) {
        poser->cached_joints[line] = joint;
        poser->matrices[line] = clv_pose_joint_matrix(&poser->pose, poser->resolver, joint);
    }
    return &poser->matrices[line];
}

static clv_deformer deformer_of(const clv_poser *poser, const clv_joint_matrix *matrices)
{
    const clv_mesh *mesh = poser->pose.mesh;
    return (clv_deformer){&mesh->geometry, mesh->deformation, poser->weights, matrices};
}

clv_vec3f clv_poser_position(clv_poser *poser, uint32_t vertex)
{
    clv_deformer deformer = deformer_of(poser, NULL);
    return clv_deform_position(&deformer, vertex,
                               poser->pose.skinned == CLV_NONE ? NULL : cached_matrix, poser);
}

clv_mesh *clv_poser_make_mesh(const clv_poser *poser)
{
    const clv_pose *pose = &poser->pose;
    clv_context *context = poser->resolver->scene->context;
    uint32_t count = pose->skinned == CLV_NONE ? 0 : pose->mesh->deformation->joint_count;
    clv_joint_matrix *matrices = clv_alloc(context, count, sizeof *matrices);
    clv_mesh *posed =
        matrices ? clv_mesh_create_posed(context, pose->mesh, clv_pose_attributes(pose->mesh))
                 : NULL;
    if (posed) {
        for (uint32_t joint = 0; joint < count; joint++)
            matrices[joint] = clv_pose_joint_matrix(pose, poser->resolver, joint);
        clv_deformer deformer = deformer_of(poser, count ? matrices : NULL);
        clv_deform_blocks(&deformer, 0, clv_block_count(posed->geometry.vertex_count),
                          &posed->geometry);
        posed->origin = pose->origin;
        clv_mesh_refit(context, posed);
    }
    clv_free(context, matrices);
    return posed;
}
