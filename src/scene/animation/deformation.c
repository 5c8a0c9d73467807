#include "scene/animation/deformation.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/sort.h"
#include "geometry/triangle.h"

#include <float.h>
#include <inttypes.h>

// Splitting vertices at creases may make three for each triangle, and each must have an index.
enum { MAX_INFLUENCES = 1000000000 };

typedef struct deformation_builder {
    clv_context *context;
    const clv_mesh_def *def;
    const clv_geometry *geometry;
    const uint32_t *sources;
    clv_deformation *made;
    CLV_ARRAY(clv_morph_block) morphs; // By target.
} deformation_builder;

bool clv_deformation_check(const clv_mesh_def *def, clv_error *error)
{
    if (def->target_count > CLV_MAX_TARGETS)
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "%" PRIu32 " morph targets are past the limit of %d", def->target_count,
                        CLV_MAX_TARGETS);
    if (!def->influence_count)
        return (!def->joints && !def->joint_weights) ||
               clv_fail(error, CLV_ERROR_ARGUMENT, "a mesh with joints needs an influence_count");
    if (def->vertex_count && (!def->joints || !def->joint_weights))
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "a mesh with an influence_count needs joints and joint_weights");
    uint64_t count = (uint64_t)def->vertex_count * def->influence_count;
    if (CLV_MAX(count, 3 * (uint64_t)def->index_count * def->influence_count) > MAX_INFLUENCES)
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "%" PRIu32 " joints a vertex take the mesh past the limit of %d in all",
                        def->influence_count, MAX_INFLUENCES);
    for (size_t i = 0; i < count; i++)
        if (!(def->joint_weights[i] >= 0 && def->joint_weights[i] <= FLT_MAX))
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "vertex %zu: a weight must be finite and not negative, not %g",
                            i / def->influence_count, def->joint_weights[i]);
    return true;
}

// Skin weights ------------------------------------------------------------------------------------

static uint32_t most_influences(const deformation_builder *b)
{
    uint32_t most = 1, given = b->def->influence_count;
    for (uint32_t vertex = 0; vertex < b->geometry->vertex_count; vertex++) {
        const float *weights = b->def->joint_weights + (size_t)b->sources[vertex] * given;
        uint32_t count = 0;
        for (uint32_t i = 0; i < given; i++)
            count += weights[i] > 0;
        most = CLV_MAX(most, count);
    }
    return most;
}

// Leaves the skin's own indices in `out`. Spare places repeat the first joint, with no weight.
static void read_influences(const deformation_builder *b, uint32_t source, clv_influence *out)
{
    uint32_t given = b->def->influence_count, count = 0;
    const float *weights = b->def->joint_weights + (size_t)source * given;
    const uint32_t *joints = b->def->joints + (size_t)source * given;
    double sum = 0;
    for (uint32_t i = 0; i < given; i++)
        sum += weights[i];
    for (uint32_t i = 0; i < given; i++)
        if (weights[i] > 0)
            out[count++] = (clv_influence){joints[i], (float)(weights[i] / sum)};
    if (!count)
        out[count++] = (clv_influence){CLV_NONE, 1};
    while (count < b->made->influence_count)
        out[count++] = (clv_influence){out[0].joint, 0};
}

// So that a pose costs no more than the mesh, however large its skin.
static bool list_used_joints(const deformation_builder *b, size_t count)
{
    clv_deformation *made = b->made;
    uint64_t *pairs = clv_alloc(b->context, count, 2 * sizeof *pairs);
    if (!pairs)
        return false;
    for (uint32_t i = 0; i < count; i++)
        pairs[i] = clv_keyed(made->influences[i].joint, i);
    clv_sort_keyed(pairs, pairs + count, count);
    CLV_ARRAY(uint32_t) joints = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        if (i == 0 || pairs[i] >> 32 != pairs[i - 1] >> 32)
            ok = clv_array_push(b->context, &joints, (uint32_t)(pairs[i] >> 32));
        made->influences[(uint32_t)pairs[i]].joint = (uint32_t)joints.count - 1;
    }
    made->joints = joints.items;
    made->joint_count = (uint32_t)joints.count;
    clv_free(b->context, pairs);
    return ok;
}

static bool read_skin_weights(const deformation_builder *b)
{
    clv_deformation *made = b->made;
    size_t width = made->influence_count = most_influences(b), count = b->geometry->vertex_count;
    made->influences = clv_alloc(b->context, count * width, sizeof *made->influences);
    if (!made->influences)
        return false;
    for (size_t vertex = 0; vertex < count; vertex++)
        read_influences(b, b->sources[vertex], made->influences + vertex * width);
    return list_used_joints(b, count * width);
}

// Morph targets -----------------------------------------------------------------------------------

// What is not finite counts as 0, as in the other attributes.
static clv_vec3f delta_of(const clv_vec3f *deltas, uint32_t index)
{
    return clv_is_finite(clv_widen(deltas[index])) ? deltas[index] : (clv_vec3f){0};
}

// `sources` is NULL for deltas that are in the order of the geometry's own vertices.
static bool add_morphs(deformation_builder *b, uint32_t target, clv_deformed kind,
                       const clv_vec3f *deltas, const uint32_t *sources)
{
    uint32_t count = deltas ? b->geometry->vertex_count : 0;
    for (uint32_t first = 0; first < count; first += CLV_BLOCK_VERTICES) {
        clv_morph_block morph = {
            .block = first / CLV_BLOCK_VERTICES, .target = target, .kind = kind};
        bool moves = false;
        for (uint32_t i = 0; i < CLV_MIN(count - first, CLV_BLOCK_VERTICES); i++) {
            clv_vec3f delta = delta_of(deltas, sources ? sources[first + i] : first + i);
            morph.deltas[i] = delta;
            moves |= delta.x != 0 || delta.y != 0 || delta.z != 0;
        }
        if (moves && !clv_array_push(b->context, &b->morphs, morph))
            return false;
    }
    return true;
}

// The mean normal of each vertex's triangles, at rest or with `moves` added to the positions.
static void face_vertices(const deformation_builder *b, const clv_vec3f *moves, clv_vec3 *normals)
{
    const clv_geometry *geometry = b->geometry;
    memset(normals, 0, geometry->vertex_count * sizeof *normals);
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        const uint32_t *vertices = geometry->triangles[i].corners;
        clv_vec3 corners[3];
        clv_triangle_corners(geometry, i, corners);
        for (int k = 0; moves && k < 3; k++)
            corners[k] = clv_add(corners[k], clv_widen(delta_of(moves, b->sources[vertices[k]])));
        clv_vec3 normal = clv_area_normal(corners);
        for (int k = 0; k < 3; k++)
            normals[vertices[k]] = clv_add(normals[vertices[k]], normal);
    }
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        normals[i] = clv_normalize(normals[i]);
}

static const clv_vec3f *deltas_of(const float *const *targets, uint32_t target)
{
    return targets ? (const clv_vec3f *)targets[target] : NULL;
}

// Normals that were made from the faces turn as each target turns those.
static bool derive_normals(deformation_builder *b)
{
    size_t count = b->geometry->vertex_count;
    clv_vec3 *at_rest = clv_alloc(b->context, count, 2 * sizeof *at_rest);
    clv_vec3f *turns = clv_alloc(b->context, count, sizeof *turns);
    bool ok = at_rest && turns;
    if (ok)
        face_vertices(b, NULL, at_rest);
    for (uint32_t target = 0; ok && target < b->def->target_count; target++) {
        const clv_vec3f *moves = deltas_of(b->def->target_positions, target);
        if (!moves)
            continue;
        face_vertices(b, moves, at_rest + count);
        for (size_t i = 0; i < count; i++)
            turns[i] = clv_narrow(clv_sub(at_rest[count + i], at_rest[i]));
        ok = add_morphs(b, target, CLV_DEFORMED_NORMALS, turns, NULL);
    }
    clv_free(b->context, at_rest);
    clv_free(b->context, turns);
    return ok;
}

static bool sort_morphs(const deformation_builder *b)
{
    size_t count = b->morphs.count;
    uint64_t *pairs = clv_alloc(b->context, count, 2 * sizeof *pairs);
    b->made->morphs = pairs ? clv_alloc(b->context, count, sizeof *b->made->morphs) : NULL;
    if (b->made->morphs) {
        for (uint32_t i = 0; i < count; i++)
            pairs[i] = clv_keyed(b->morphs.items[i].block, i);
        clv_sort_keyed(pairs, pairs + count, count);
        for (size_t i = 0; i < count; i++)
            b->made->morphs[i] = b->morphs.items[(uint32_t)pairs[i]];
        b->made->morph_count = (uint32_t)count;
    }
    clv_free(b->context, pairs);
    return b->made->morphs != NULL;
}

static bool read_targets(deformation_builder *b)
{
    const clv_mesh_def *def = b->def;
    const float *const *given[CLV_DEFORMED_KINDS] = {
        def->target_positions, def->normals && b->geometry->normals ? def->target_normals : NULL,
        def->tangents ? def->target_tangents : NULL};
    b->made->target_count = def->target_count;
    for (clv_deformed kind = 0; kind < CLV_DEFORMED_KINDS; kind++)
        for (uint32_t target = 0; target < def->target_count; target++)
            if (!add_morphs(b, target, kind, deltas_of(given[kind], target), b->sources))
                return false;
    bool has_made_normals = b->geometry->normals && !def->normals && !b->made->is_flat;
    return (!has_made_normals || derive_normals(b)) && sort_morphs(b);
}

// The whole ---------------------------------------------------------------------------------------

static void measure_joints(clv_deformation *deformation, const clv_geometry *geometry)
{
    clv_box *boxes = deformation->joint_boxes;
    for (uint32_t i = 0; i < deformation->joint_count; i++)
        boxes[i] = clv_box_empty();
    const clv_influence *influence = deformation->influences;
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++)
        for (uint32_t i = 0; i < deformation->influence_count; i++, influence++)
            boxes[influence->joint] =
                clv_box_include(boxes[influence->joint], clv_widen(geometry->positions[vertex]));
}

static void measure_targets(clv_deformation *deformation, uint32_t block_count)
{
    for (uint32_t i = 0; i < deformation->morph_count; i++) {
        const clv_morph_block *morph = &deformation->morphs[i];
        clv_box *box = &deformation->target_boxes[morph->target];
        for (int k = 0; morph->kind == CLV_DEFORMED_POSITIONS && k < CLV_BLOCK_VERTICES; k++)
            *box = clv_box_include(*box, clv_widen(morph->deltas[k]));
        deformation->first_morphs[morph->block + 1]++;
    }
    for (uint32_t block = 0; block < block_count; block++)
        deformation->first_morphs[block + 1] += deformation->first_morphs[block];
}

bool clv_deformation_measure(clv_context *context, clv_deformation *deformation,
                             const clv_geometry *geometry)
{
    uint32_t block_count = clv_block_count(geometry->vertex_count);
    deformation->joint_boxes = clv_alloc(context, deformation->joint_count, sizeof(clv_box));
    deformation->target_boxes = clv_alloc_zero(context, deformation->target_count, sizeof(clv_box));
    deformation->first_morphs = clv_alloc_zero(context, block_count + 1, sizeof(uint32_t));
    if (!deformation->joint_boxes || !deformation->target_boxes || !deformation->first_morphs)
        return false;
    measure_joints(deformation, geometry);
    measure_targets(deformation, block_count);
    return true;
}

clv_deformation *clv_deformation_create(clv_context *context, const clv_mesh_def *def,
                                        const clv_geometry *geometry, const uint32_t *sources)
{
    deformation_builder b = {
        context, def, geometry, sources, clv_alloc_zero(context, 1, sizeof *b.made), {0}};
    if (!b.made)
        return NULL;
    b.made->is_flat = clv_mesh_def_deforms_flat(def);
    bool ok = (!def->influence_count || read_skin_weights(&b)) &&
              (!def->target_count || read_targets(&b)) &&
              clv_deformation_measure(context, b.made, geometry);
    clv_array_free(context, &b.morphs);
    if (ok)
        return b.made;
    clv_deformation_destroy(context, b.made);
    return NULL;
}

void clv_deformation_destroy(clv_context *context, clv_deformation *deformation)
{
    if (!deformation)
        return;
    const void *blocks[] = {deformation->influences,
                            deformation->joints,
                            deformation->morphs,
                            deformation->joint_boxes,
                            deformation->target_boxes,
                            deformation->first_morphs,
                            deformation};
    for (size_t i = 0; i < CLV_COUNT_OF(blocks); i++)
        clv_free(context, blocks[i]);
}
