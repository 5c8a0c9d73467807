#include "import/deformable.h"

#include <float.h>

enum { MAX_MOVES = 50000000 };

bool clv_count_moves(clv_load *load, uint64_t count)
{
    return (load->moves += CLV_MIN(count, MAX_MOVES + 1)) <= MAX_MOVES ||
           clv_fail(load->error, CLV_ERROR_LIMIT,
                    "joints and morph targets move vertices past the limit of %d times", MAX_MOVES);
}

bool clv_deformable_start_skin(clv_load *load, clv_deformable *deformable, size_t vertex_count,
                               uint32_t influence_count)
{
    if (!clv_count_moves(load, vertex_count * ((influence_count + (uint64_t)3) / 4)))
        return false;
    size_t count = vertex_count * influence_count;
    deformable->context = load->context;
    deformable->influence_count = influence_count;
    deformable->joints = clv_alloc_zero(load->context, count, sizeof *deformable->joints);
    deformable->weights = clv_alloc_zero(load->context, count, sizeof *deformable->weights);
    return (deformable->joints && deformable->weights) || clv_fail_memory(load->error);
}

bool clv_deformable_repair_weights(clv_load *load, clv_deformable *deformable, size_t vertex_count)
{
    const float rounding = 1e-4F; // Programs work out the last weight as 1 less the others.
    bool is_sound = true;
    for (size_t i = 0; i < vertex_count * deformable->influence_count; i++) {
        float *weight = &deformable->weights[i];
        is_sound &= *weight >= -rounding && *weight <= FLT_MAX;
        *weight = *weight > 0 && *weight <= FLT_MAX ? *weight : 0;
    }
    return is_sound || clv_load_warn(load, CLV_WARN_BAD_VALUE,
                                     "ignored weights of joints that are negative or not finite");
}

bool clv_deformable_start_targets(clv_load *load, clv_deformable *deformable, size_t count)
{
    if (count > CLV_MAX_TARGETS)
        return clv_fail(load->error, CLV_ERROR_LIMIT, "%zu morph targets are past the limit of %d",
                        count, CLV_MAX_TARGETS);
    deformable->context = load->context;
    deformable->target_count = (uint32_t)count;
    return true;
}

clv_vec3f *clv_deformable_add_deltas(clv_load *load, clv_deformable *deformable, uint32_t target,
                                     clv_deformed kind, size_t vertex_count)
{
    float ***targets = &deformable->targets[kind];
    if (!*targets)
        *targets = clv_alloc_zero(load->context, deformable->target_count, sizeof **targets);
    clv_vec3f *deltas = *targets ? clv_alloc(load->context, vertex_count, sizeof *deltas) : NULL;
    if (deltas)
        (*targets)[target] = &deltas->x;
    else
        (void)clv_fail_memory(load->error);
    return deltas;
}

void clv_deformable_describe(const clv_deformable *deformable, clv_mesh_def *def)
{
    def->joints = deformable->joints;
    def->joint_weights = deformable->weights;
    def->influence_count = deformable->influence_count;
    def->target_positions = (const float *const *)deformable->targets[CLV_DEFORMED_POSITIONS];
    def->target_normals = (const float *const *)deformable->targets[CLV_DEFORMED_NORMALS];
    def->target_tangents = (const float *const *)deformable->targets[CLV_DEFORMED_TANGENTS];
    def->target_count = deformable->target_count;
}

void clv_deformable_clear(clv_deformable *deformable)
{
    clv_context *context = deformable->context;
    if (!context)
        return;
    clv_free(context, deformable->joints);
    clv_free(context, deformable->weights);
    for (clv_deformed kind = 0; kind < CLV_DEFORMED_KINDS; kind++) {
        for (uint32_t i = 0; deformable->targets[kind] && i < deformable->target_count; i++)
            clv_free(context, deformable->targets[kind][i]);
        clv_free(context, (const void *)deformable->targets[kind]);
    }
    *deformable = (clv_deformable){0};
}
