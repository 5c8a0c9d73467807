// Poses the meshes that have joints or morph targets. Each first gets loose bounds, which cost a
// few operations a joint, and its vertices are deformed only once a camera may see it.
#include "base/pool.h"
#include "frame/capture.h"
#include "scene/dynamic.h"

enum {
    NODES_A_JOB = 128,
    BLOCKS_A_JOB = 64,
    LARGE_MESH_BLOCKS = 4 * BLOCKS_A_JOB,
    MESHES_A_THREAD = 4, // With so many, the threads stay busy though each takes whole meshes.
};

static size_t jobs_for(size_t count, size_t each)
{
    return (count + each - 1) / each;
}

static void release_meshes(clv_frame_poses *poses, size_t kept)
{
    while (poses->meshes.count > kept)
        clv_release(poses->meshes.items[--poses->meshes.count]);
}

void clv_frame_poses_free(clv_context *context, clv_frame_poses *poses)
{
    release_meshes(poses, 0);
    clv_array_free(context, &poses->objects);
    clv_array_free(context, &poses->meshes);
    clv_array_free(context, &poses->weights);
    clv_array_free(context, &poses->matrices);
    clv_array_free(context, &poses->due);
    clv_array_free(context, &poses->moving);
    clv_array_free(context, &poses->places);
    clv_array_free(context, &poses->to_parents);
}

// Reading the tracks ------------------------------------------------------------------------------

static void sample_nodes(void *data, size_t index, int worker)
{
    (void)worker;
    const clv_capture *job = data;
    const clv_frame_poses *poses = &job->frame->poses;
    size_t end = CLV_MIN((index + 1) * NODES_A_JOB, poses->moving.count);
    for (size_t i = index * NODES_A_JOB; i < end; i++)
        poses->to_parents.items[i] =
            clv_node_to_parent(job->scene, poses->moving.items[i], job->view.time);
}

bool clv_capture_sample_tracks(clv_capture *job)
{
    const clv_scene *scene = job->scene;
    clv_frame_poses *poses = &job->frame->poses;
    poses->moving.count = poses->objects.count = 0;
    if (!scene->joint_count)
        return true;
    if (!clv_capture_resize(job, &poses->places, scene->nodes.count))
        return false;
    memset(poses->places.items, 0xFF, scene->nodes.count * sizeof *poses->places.items);
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE;) {
        const clv_scene_node *node = &scene->nodes.items[id];
        if (node->def.visible && clv_motion_places(node->motion)) {
            poses->places.items[id] = (uint32_t)poses->moving.count;
            if (!clv_capture_push(job, &poses->moving, id))
                return false;
        }
        id = clv_node_next(scene, id, CLV_ROOT, node->def.visible);
    }
    if (!clv_capture_resize(job, &poses->to_parents, poses->moving.count))
        return false;
    clv_parallel_for(job->context, jobs_for(poses->moving.count, NODES_A_JOB), sample_nodes, job);
    job->sampled = (clv_sampled_nodes){poses->places.items, poses->to_parents.items};
    return true;
}

// Bounding ----------------------------------------------------------------------------------------

static void start_resolver(const clv_capture *job, clv_resolver *resolver)
{
    clv_resolver_start(resolver, job->scene, job->view.time);
    resolver->sampled = job->sampled;
    resolver->knows_screen = true;
}

static float *weights_of(const clv_frame_poses *poses, const clv_posed_object *posed)
{
    return poses->weights.items + posed->first_weight;
}

static void bound_object(void *data, size_t index, int worker)
{
    (void)worker;
    const clv_capture *job = data;
    clv_frame *frame = job->frame;
    clv_posed_object *posed = &frame->poses.objects.items[index];
    clv_object *object = &frame->objects.items[posed->object];
    clv_resolver resolver;
    start_resolver(job, &resolver);
    bool shows =
        clv_pose_start(&posed->pose, &resolver, object->node, weights_of(&frame->poses, posed));
    memcpy(&posed->stand_in, object->mesh, sizeof posed->stand_in);
    posed->stand_in.bounds = shows ? posed->pose.bounds : clv_box_empty();
    object->mesh = &posed->stand_in;
    object->to_world = posed->pose.to_world;
    if (object->lone_mesh != CLV_NONE)
        frame->containers.items[object->container].to_world = object->to_world;
}

bool clv_capture_bound_poses(const clv_capture *job)
{
    clv_frame_poses *poses = &job->frame->poses;
    size_t weights = 0, count = poses->objects.count;
    for (size_t i = 0; i < count; i++) {
        clv_posed_object *posed = &poses->objects.items[i];
        posed->first_weight = weights;
        weights += job->frame->objects.items[posed->object].mesh->deformation->target_count;
    }
    release_meshes(poses, count);
    while (poses->meshes.count < count)
        if (!clv_capture_push(job, &poses->meshes, NULL))
            return false;
    if (!count)
        return true;
    if (!clv_capture_resize(job, &poses->weights, weights + 1))
        return false;
    clv_parallel_for(job->context, count, bound_object, (void *)job);
    return true;
}

// Deforming ---------------------------------------------------------------------------------------

typedef struct deforming {
    clv_deformer deformer;
    const clv_geometry *out;
    uint32_t block_count;
} deforming;

static void deform_blocks(void *data, size_t index, int worker)
{
    (void)worker;
    const deforming *work = data;
    uint32_t first = (uint32_t)index * BLOCKS_A_JOB;
    clv_deform_blocks(&work->deformer, first, CLV_MIN(first + BLOCKS_A_JOB, work->block_count),
                      work->out);
}

static uint32_t matrix_count_of(const clv_pose *pose)
{
    return pose->skinned == CLV_NONE ? 0 : pose->mesh->deformation->joint_count;
}

static void deform(const clv_capture *job, const clv_posed_object *posed, bool on_all_threads)
{
    clv_frame *frame = job->frame;
    const clv_pose *pose = &posed->pose;
    clv_joint_matrix *matrices = frame->poses.matrices.items + posed->first_matrix;
    clv_resolver resolver;
    start_resolver(job, &resolver);
    for (uint32_t joint = 0; joint < matrix_count_of(pose); joint++)
        matrices[joint] = clv_pose_joint_matrix(pose, &resolver, joint);

    clv_mesh *mesh = posed->deformed;
    deforming work = {{&pose->mesh->geometry, pose->mesh->deformation,
                       weights_of(&frame->poses, posed), matrix_count_of(pose) ? matrices : NULL},
                      &mesh->geometry,
                      clv_block_count(mesh->geometry.vertex_count)};
    if (on_all_threads)
        clv_parallel_for(job->context, jobs_for(work.block_count, BLOCKS_A_JOB), deform_blocks,
                         &work);
    else
        clv_deform_blocks(&work.deformer, 0, work.block_count, work.out);
    mesh->origin = pose->origin;
    clv_mesh_refit(job->context, mesh);

    clv_object *object = &frame->objects.items[posed->object];
    object->mesh = mesh;
    if (object->lone_mesh != CLV_NONE)
        clv_lone_mesh_init(&frame->lone_meshes.items[object->lone_mesh], mesh);
}

static void deform_due(void *data, size_t index, int worker)
{
    (void)worker;
    const clv_capture *job = data;
    const clv_frame_poses *poses = &job->frame->poses;
    deform(job, &poses->objects.items[poses->due.items[index]], false);
}

// The last frame's serves again, if it was made for the same mesh.
static bool take_mesh(const clv_capture *job, size_t index)
{
    clv_frame_poses *poses = &job->frame->poses;
    const clv_mesh *base = poses->objects.items[index].pose.mesh;
    clv_mesh **kept = &poses->meshes.items[index];
    if (!*kept || (*kept)->base != base || !clv_has_one_owner(*kept)) {
        clv_release(*kept);
        *kept = clv_mesh_create_posed(job->context, base, clv_pose_attributes(base));
    }
    poses->objects.items[index].deformed = *kept;
    return *kept || clv_fail_memory(job->error);
}

bool clv_capture_deform(const clv_capture *job, clv_layers layers)
{
    clv_frame_poses *poses = &job->frame->poses;
    size_t matrices = 0;
    poses->due.count = 0;
    for (uint32_t i = 0; i < poses->objects.count; i++) {
        clv_posed_object *posed = &poses->objects.items[i];
        const clv_object *object = &job->frame->objects.items[posed->object];
        if (posed->deformed || !object->in_view || !(object->layers & layers))
            continue;
        posed->first_matrix = matrices;
        matrices += matrix_count_of(&posed->pose);
        if (!take_mesh(job, i) || !clv_capture_push(job, &poses->due, i))
            return false;
    }
    if (!poses->due.count)
        return true;
    if (!clv_capture_resize(job, &poses->matrices, matrices + 1))
        return false;
    // Large meshes take turns, each with every thread, and the rest are deformed side by side.
    bool are_many = poses->due.count >= MESHES_A_THREAD * (size_t)clv_thread_count(job->context);
    size_t small = 0;
    for (size_t i = 0; i < poses->due.count; i++) {
        const clv_posed_object *posed = &poses->objects.items[poses->due.items[i]];
        if (are_many || clv_block_count(posed->deformed->geometry.vertex_count) < LARGE_MESH_BLOCKS)
            poses->due.items[small++] = poses->due.items[i];
        else
            deform(job, posed, true);
    }
    clv_parallel_for(job->context, small, deform_due, (void *)job);
    return true;
}

bool clv_capture_deform_all(const clv_capture *job, clv_layers layers)
{
    const clv_frame_poses *poses = &job->frame->poses;
    for (size_t i = 0; i < poses->objects.count; i++) {
        clv_object *object = &job->frame->objects.items[poses->objects.items[i].object];
        object->in_view = !clv_box_is_empty(object->mesh->bounds); // Until a camera culls it.
    }
    return clv_capture_deform(job, layers);
}
