#include "scene/animation/deform.h"

#include "geometry/triangle.h"

#include <assert.h>

#define INLINE static inline __attribute__((always_inline))

_Static_assert(CLV_BLOCK_VERTICES % 3 == 0 && CLV_BLOCK_VERTICES % 4 == 0,
               "a block is whole triangles, and whole vectors");

// Vectors -----------------------------------------------------------------------------------------

INLINE clv_column column_of(clv_vec3f v)
{
    return (clv_column){v.x, v.y, v.z, 0};
}

INLINE void store(clv_vec3f *to, clv_column v)
{
    memcpy(to, &v, sizeof *to);
}

INLINE clv_column yzx(clv_column v)
{
    return (clv_column){v[1], v[2], v[0], v[3]};
}

// Where it has no direction that floats can find, the one that it had at rest.
INLINE void store_unit(clv_vec3f *to, clv_column v, const clv_vec3f *at_rest)
{
    clv_column squares = v * v;
    float square = squares[0] + squares[1] + squares[2];
    if (__builtin_expect(square > 1e-36F && square < 1e36F, true))
        store(to, v / sqrtf(square));
    else
        *to = *at_rest;
}

// Skinning ----------------------------------------------------------------------------------------

INLINE clv_joint_matrix weigh(const clv_joint_matrix *matrix, float weight)
{
    const clv_column *c = matrix->columns;
    return (clv_joint_matrix){{c[0] * weight, c[1] * weight, c[2] * weight, c[3] * weight}};
}

INLINE clv_joint_matrix add(clv_joint_matrix a, clv_joint_matrix b)
{
    return (clv_joint_matrix){{a.columns[0] + b.columns[0], a.columns[1] + b.columns[1],
                               a.columns[2] + b.columns[2], a.columns[3] + b.columns[3]}};
}

INLINE clv_column map_direction(const clv_joint_matrix *m, clv_vec3f v)
{
    return m->columns[0] * v.x + m->columns[1] * v.y + m->columns[2] * v.z;
}

INLINE clv_column map_point(const clv_joint_matrix *m, clv_vec3f v)
{
    return map_direction(m, v) + m->columns[3];
}

// By the cofactors, which keep it at right angles to a surface that is stretched or sheared. They
// are the cross products of the columns, and the three share their last shuffle.
INLINE clv_column map_normal(const clv_joint_matrix *m, clv_vec3f v)
{
    clv_column a = m->columns[0], b = m->columns[1], c = m->columns[2];
    clv_column a1 = yzx(a), b1 = yzx(b), c1 = yzx(c);
    return yzx((b * c1 - b1 * c) * v.x + (c * a1 - c1 * a) * v.y + (a * b1 - a1 * b) * v.z);
}

// A block's vertices after morphing. An absent kind is NULL.
typedef struct vertex_block {
    uint32_t first, count;
    const clv_vec3f *values[CLV_DEFORMED_KINDS];
} vertex_block;

INLINE void skin_by(const clv_deformer *deformer, vertex_block block, uint32_t width,
                    const clv_geometry *out)
{
    const clv_joint_matrix *matrices = deformer->matrices;
    const clv_influence *by = deformer->deformation->influences + (size_t)block.first * width;
    const clv_geometry rest = *deformer->rest, to = *out;
    for (uint32_t i = 0, vertex = block.first; i < block.count; i++, vertex++, by += width) {
        clv_joint_matrix blend = weigh(&matrices[by[0].joint], by[0].weight);
#pragma GCC unroll 4
        for (uint32_t k = 1; k < width; k++)
            blend = add(blend, weigh(&matrices[by[k].joint], by[k].weight));
        store(&to.positions[vertex], map_point(&blend, block.values[CLV_DEFORMED_POSITIONS][i]));
        if (block.values[CLV_DEFORMED_NORMALS])
            store_unit(&to.normals[vertex],
                       map_normal(&blend, block.values[CLV_DEFORMED_NORMALS][i]),
                       &rest.normals[vertex]);
        if (block.values[CLV_DEFORMED_TANGENTS])
            store_unit(&to.tangents[vertex].direction,
                       map_direction(&blend, block.values[CLV_DEFORMED_TANGENTS][i]),
                       &rest.tangents[vertex].direction);
    }
}

static void skin(const clv_deformer *deformer, vertex_block block, const clv_geometry *out)
{
    uint32_t width = deformer->deformation->influence_count;
    assert(width > 0);
    if (width == 4) // The usual number gets a loop of its own.
        skin_by(deformer, block, 4, out);
    else
        skin_by(deformer, block, width, out);
}

static void store_unskinned(const clv_geometry *rest, vertex_block block, const clv_geometry *out)
{
    memcpy(out->positions + block.first, block.values[CLV_DEFORMED_POSITIONS],
           block.count * sizeof(clv_vec3f));
    for (uint32_t i = 0, vertex = block.first; i < block.count; i++, vertex++) {
        if (block.values[CLV_DEFORMED_NORMALS])
            store_unit(&out->normals[vertex], column_of(block.values[CLV_DEFORMED_NORMALS][i]),
                       &rest->normals[vertex]);
        if (block.values[CLV_DEFORMED_TANGENTS])
            store_unit(&out->tangents[vertex].direction,
                       column_of(block.values[CLV_DEFORMED_TANGENTS][i]),
                       &rest->tangents[vertex].direction);
    }
}

// In doubles, since the square of an area soon leaves the range of a float.
static void face_flat(const clv_geometry *rest, vertex_block block, const clv_geometry *out)
{
    assert(block.count % 3 == 0);
    for (uint32_t first = block.first; first < block.first + block.count; first += 3) {
        const clv_vec3f *at = out->positions + first;
        clv_vec3 normal =
            clv_area_normal((clv_vec3[]){clv_widen(at[0]), clv_widen(at[1]), clv_widen(at[2])});
        double length = clv_length(normal);
        out->normals[first] = out->normals[first + 1] = out->normals[first + 2] =
            length > 0 ? clv_narrow(clv_scale(normal, 1 / length)) : rest->normals[first];
    }
}

// Morphing ----------------------------------------------------------------------------------------

typedef union block_values {
    clv_vec3f vertices[CLV_BLOCK_VERTICES];
    clv_column vectors[3 * CLV_BLOCK_VERTICES / 4];
} block_values;

static void add_deltas(block_values *to, const clv_morph_block *morph, float weight)
{
    for (size_t i = 0; i < sizeof to->vectors / sizeof(clv_column); i++) {
        clv_column deltas;
        memcpy(&deltas, (const char *)morph->deltas + i * sizeof deltas, sizeof deltas);
        to->vectors[i] += deltas * weight;
    }
}

// Points the block at its copy in `room`, unless it does already.
static void copy_to_room(vertex_block *block, clv_deformed kind, block_values *room)
{
    if (block->values[kind] == room->vertices)
        return;
    memcpy(room, block->values[kind], block->count * sizeof(clv_vec3f));
    memset(room->vertices + block->count, 0, sizeof *room - block->count * sizeof(clv_vec3f));
    block->values[kind] = room->vertices;
}

static vertex_block morph(const clv_deformer *deformer, uint32_t index, const clv_geometry *out,
                          block_values room[CLV_DEFORMED_KINDS])
{
    const clv_geometry *rest = deformer->rest;
    const clv_deformation *deformation = deformer->deformation;
    uint32_t first = index * CLV_BLOCK_VERTICES;
    vertex_block block = {first,
                          CLV_MIN(rest->vertex_count - first, CLV_BLOCK_VERTICES),
                          {rest->positions + first,
                           rest->normals && !deformation->is_flat ? rest->normals + first : NULL,
                           NULL}};
    if (rest->tangents) {
        block_values *directions = &room[CLV_DEFORMED_TANGENTS];
        *directions = (block_values){0};
        for (uint32_t i = 0; i < block.count; i++) {
            directions->vertices[i] = rest->tangents[first + i].direction;
            out->tangents[first + i].handedness = rest->tangents[first + i].handedness;
        }
        block.values[CLV_DEFORMED_TANGENTS] = directions->vertices;
    }
    for (uint32_t i = deformation->first_morphs[index]; i < deformation->first_morphs[index + 1];
         i++) {
        const clv_morph_block *next = &deformation->morphs[i];
        if (deformer->weights[next->target] == 0 || !block.values[next->kind])
            continue;
        copy_to_room(&block, next->kind, &room[next->kind]);
        add_deltas(&room[next->kind], next, deformer->weights[next->target]);
    }
    return block;
}

// Both --------------------------------------------------------------------------------------------

void clv_deform_blocks(const clv_deformer *deformer, uint32_t first, uint32_t end,
                       const clv_geometry *out)
{
    assert(end <= clv_block_count(deformer->rest->vertex_count));
    block_values room[CLV_DEFORMED_KINDS];
    for (uint32_t index = first; index < end; index++) {
        vertex_block block = morph(deformer, index, out, room);
        if (deformer->matrices)
            skin(deformer, block, out);
        else
            store_unskinned(deformer->rest, block, out);
        if (deformer->deformation->is_flat)
            face_flat(deformer->rest, block, out);
    }
}

clv_vec3f clv_deform_position(const clv_deformer *deformer, uint32_t vertex,
                              clv_matrix_lookup *lookup, void *data)
{
    const clv_deformation *deformation = deformer->deformation;
    const uint32_t *morphs = deformation->first_morphs + vertex / CLV_BLOCK_VERTICES;
    clv_vec3f position = deformer->rest->positions[vertex];
    for (uint32_t i = morphs[0]; i < morphs[1]; i++) {
        const clv_morph_block *next = &deformation->morphs[i];
        float weight = deformer->weights[next->target];
        if (next->kind == CLV_DEFORMED_POSITIONS && weight != 0)
            store(&position, column_of(position) +
                                 column_of(next->deltas[vertex % CLV_BLOCK_VERTICES]) * weight);
    }
    if (!lookup)
        return position;
    uint32_t width = deformation->influence_count;
    const clv_influence *by = deformation->influences + (size_t)vertex * width;
    clv_joint_matrix blend = weigh(lookup(data, by[0].joint), by[0].weight);
    for (uint32_t k = 1; k < width; k++)
        blend = add(blend, weigh(lookup(data, by[k].joint), by[k].weight));
    store(&position, map_point(&blend, position));
    return position;
}
