#include "support/ray/deform.h"

#include "scene/animation/deformation.h"
#include "scene/animation/motion.h"
#include "scene/animation/skin.h"

#include <stdlib.h>

static void *zeros(size_t count, size_t size)
{
    void *block = calloc(count + 1, size);
    if (!block)
        abort();
    return block;
}

static void morph(const clv_mesh *mesh, const float *weights, ray_posed_vertex *vertices)
{
    const clv_geometry *rest = &mesh->geometry;
    for (uint32_t i = 0; i < rest->vertex_count; i++) {
        vertices[i].position = clv_add(mesh->origin, clv_widen(rest->positions[i]));
        if (rest->normals)
            vertices[i].normal = clv_widen(rest->normals[i]);
    }
    for (uint32_t i = 0; i < mesh->deformation->morph_count; i++) {
        const clv_morph_block *block = &mesh->deformation->morphs[i];
        for (uint32_t k = 0, v = block->block * CLV_BLOCK_VERTICES;
             k < CLV_BLOCK_VERTICES && v < rest->vertex_count; k++, v++) {
            clv_vec3 delta = clv_scale(clv_widen(block->deltas[k]), weights[block->target]);
            if (block->kind == CLV_DEFORMED_POSITIONS)
                vertices[v].position = clv_add(vertices[v].position, delta);
            else if (block->kind == CLV_DEFORMED_NORMALS)
                vertices[v].normal = clv_add(vertices[v].normal, delta);
        }
    }
}

static clv_affine joint_matrix(const clv_scene *scene, clv_node_id id, uint32_t joint, double time)
{
    const clv_scene_node *holder = &scene->nodes.items[id];
    while (!holder->binds && holder->parent != CLV_NONE)
        holder = &scene->nodes.items[holder->parent];
    if (!holder->binds || joint >= holder->binds->joint_count)
        return clv_node_to_world(scene, id, time);
    clv_affine to_world = clv_node_to_world(scene, holder->joints[joint], time);
    return clv_affine_compose(&to_world, &holder->binds->inverse_binds[joint]);
}

static clv_affine blend(const clv_affine *matrices, const clv_influence *by, uint32_t count)
{
    clv_affine sum = {0};
    double total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += by[i].weight;
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < 12; k++)
            sum.m[k / 4][k % 4] += by[i].weight / total * matrices[by[i].joint].m[k / 4][k % 4];
    return sum;
}

ray_posed_vertex *ray_deform(const clv_scene *scene, clv_node_id id, double time)
{
    const clv_mesh *mesh = clv_scene_mesh(scene, scene->nodes.items[id].def.mesh);
    const clv_deformation *deformation = mesh->deformation;
    uint32_t count = mesh->geometry.vertex_count, width = deformation->influence_count;
    ray_posed_vertex *vertices = zeros(count, sizeof *vertices);
    float *weights = zeros(deformation->target_count, sizeof *weights);
    clv_affine *matrices = zeros(deformation->joint_count, sizeof *matrices);
    clv_node_weights(scene, id, time, weights, deformation->target_count);
    morph(mesh, weights, vertices);
    matrices[0] = clv_node_to_world(scene, id, time);
    for (uint32_t i = 0; i < deformation->joint_count; i++)
        matrices[i] = joint_matrix(scene, id, deformation->joints[i], time);
    for (uint32_t i = 0; i < count; i++) {
        clv_affine map = width ? blend(matrices, deformation->influences + (size_t)i * width, width)
                               : matrices[0];
        clv_affine for_normals = clv_affine_for_normals(&map);
        vertices[i] = (ray_posed_vertex){clv_map_point(&map, vertices[i].position),
                                         clv_map_direction(&for_normals, vertices[i].normal),
                                         clv_affine_determinant(&matrices[0]) < 0};
    }
    for (uint32_t i = 0; deformation->is_flat && i < count; i++) {
        const ray_posed_vertex *at = vertices + (i - i % 3);
        vertices[i].normal = clv_cross(clv_sub(at[1].position, at[0].position),
                                       clv_sub(at[2].position, at[0].position));
    }
    free(weights);
    free(matrices);
    return vertices;
}
