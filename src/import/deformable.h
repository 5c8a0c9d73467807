// What the readers of skins and morph targets share.
#ifndef CLV_IMPORT_DEFORMABLE_H
#define CLV_IMPORT_DEFORMABLE_H

#include "import/import.h"
#include "scene/animation/deformation.h"

// The skin weights and morph targets of a clv_mesh_builder, as clv_mesh_def takes them. Empty when
// zeroed.
typedef struct clv_deformable {
    clv_context *context; // Set once it holds anything.
    uint32_t *joints;
    float *weights;
    uint32_t influence_count, target_count;
    float **targets[CLV_DEFORMED_KINDS]; // NULL where no target has the kind.
} clv_deformable;

// A file may use one array many times over, so moves are counted before anything is allocated.
// A move is that of one vertex by one morph target, or by four joints.
bool clv_count_moves(clv_load *load, uint64_t count);

// Gives each vertex so many influences, all zero.
bool clv_deformable_start_skin(clv_load *load, clv_deformable *deformable, size_t vertex_count,
                               uint32_t influence_count);

// Takes a weight that is negative or not finite as 0, with a warning.
bool clv_deformable_repair_weights(clv_load *load, clv_deformable *deformable, size_t vertex_count);

// Sets `target_count`, unless that is past the limit.
bool clv_deformable_start_targets(clv_load *load, clv_deformable *deformable, size_t count);

// Room for the deltas of one kind of one target. NULL on failure.
clv_vec3f *clv_deformable_add_deltas(clv_load *load, clv_deformable *deformable, uint32_t target,
                                     clv_deformed kind, size_t vertex_count);

void clv_deformable_describe(const clv_deformable *deformable, clv_mesh_def *def);

// Frees all that it holds.
void clv_deformable_clear(clv_deformable *deformable);

#endif
