#include "scene/animation/deform.h"

#include "geometry/triangle.h"

#include <assert.h>

#define INLINE static inline __attribute__((always_inline))

_Static_assert(CLV_BLOCK_VERTICES % 3 == 0 && CLV_BLOCK_VERTICES % 4 == 0,
               "a block is whole triangles, and whole vectors");

// Vectors -----------------------------------------------------------------------------------------

INLINE clv_float4 column_of(clv_vec3f v)
{
    return (clv_float4){v.x, v.y, v.z, 0};
}

INLINE clv_vec3f vector_of(clv_float4 v)
{
    return (clv_vec3f){v[0], v[1], v[2]};
}

INLINE clv_float4 yzx(clv_float4 v)
{
    return (clv_float4){v[1], v[2], v[0], v[3]};
}

// Four at a time, and apart from skinning, whose loop would otherwise wait for each square root.
// One that has no direction that floats can find takes that of its vertex at rest, which is
// `stride` floats after the last.
static void normalize(clv_float4 *vectors, uint32_t count, const float *at_rest, size_t stride)
{
    for (uint32_t i = count; i % 4; i++)
        vectors[i] = (clv_float4){1, 0, 0, 0};
    for (uint32_t i = 0; i < count; i += 4) {
        clv_float4 *v = vectors + i;
        clv_float4 a = v[0] * v[0], b = v[1] * v[1], c = v[2] * v[2], d = v[3] * v[3];
        clv_float4 ab = (clv_float4){a[0], b[0], a[1], b[1]} + (clv_float4){a[2], b[2], a[3], b[3]};
        clv_float4 cd = (clv_float4){c[0], d[0], c[1], d[1]} + (clv_float4){c[2], d[2], c[3], d[3]};
        clv_float4 squares =
            (clv_float4){ab[0], ab[1], cd[0], cd[1]} + (clv_float4){ab[2], ab[3], cd[2], cd[3]};
        clv_float4 factors = 1 / clv_sqrt4(squares);
        v[0] *= factors[0];
        v[1] *= factors[1];
        v[2] *= factors[2];
        v[3] *= factors[3];
        clv_mask4 is_sound = (squares > 1e-36F) & (squares < 1e36F);
        uint64_t halves[2];
        memcpy(halves, &is_sound, sizeof halves);
        for (uint32_t k = 0; (halves[0] & halves[1]) != UINT64_MAX && k < 4; k++)
            if (!is_sound[k])
                v[k] = column_of(*(const clv_vec3f *)(at_rest + (i + k) * stride));
    }
}

// Each store runs over into the next vertex, but for the last, since that may be another thread's.
static void store(clv_vec3f *to, const clv_float4 *vectors, uint32_t count)
{
    for (uint32_t i = 0; i + 1 < count; i++)
        memcpy((char *)to + i * sizeof *to, &vectors[i], sizeof *vectors);
    to[count - 1] = vector_of(vectors[count - 1]);
}

// Skinning ----------------------------------------------------------------------------------------

INLINE clv_joint_matrix weigh(const clv_joint_matrix *matrix, float weight)
{
    const clv_float4 *c = matrix->columns;
    return (clv_joint_matrix){{c[0] * weight, c[1] * weight, c[2] * weight, c[3] * weight}};
}

INLINE clv_joint_matrix add(clv_joint_matrix a, clv_joint_matrix b)
{
    return (clv_joint_matrix){{a.columns[0] + b.columns[0], a.columns[1] + b.columns[1],
                               a.columns[2] + b.columns[2], a.columns[3] + b.columns[3]}};
}

INLINE clv_float4 map_direction(const clv_joint_matrix *m, clv_vec3f v)
{
    return m->columns[0] * v.x + m->columns[1] * v.y + m->columns[2] * v.z;
}

INLINE clv_float4 map_point(const clv_joint_matrix *m, clv_vec3f v)
{
    return map_direction(m, v) + m->columns[3];
}

// By the cofactors, which keep it at right angles to a surface that is stretched or sheared. They
// are the cross products of the columns, and the three share their last shuffle.
INLINE clv_float4 map_normal(const clv_joint_matrix *m, clv_vec3f v)
{
    clv_float4 a = m->columns[0], b = m->columns[1], c = m->columns[2];
    clv_float4 a1 = yzx(a), b1 = yzx(b), c1 = yzx(c);
    return yzx((b * c1 - b1 * c) * v.x + (c * a1 - c1 * a) * v.y + (a * b1 - a1 * b) * v.z);
}

// A block's vertices after morphing. An absent kind is NULL.
typedef struct vertex_block {
    uint32_t first, count;
    const clv_vec3f *values[CLV_DEFORMED_KINDS];
} vertex_block;

// The same after skinning.
typedef clv_float4 block_results[CLV_DEFORMED_KINDS][CLV_BLOCK_VERTICES];

INLINE void skin_by(const clv_deformer *deformer, vertex_block block, uint32_t width,
                    block_results out)
{
    const clv_joint_matrix *matrices = deformer->matrices;
    const clv_influence *by = deformer->deformation->influences + (size_t)block.first * width;
    const clv_vec3f *positions = block.values[CLV_DEFORMED_POSITIONS];
    const clv_vec3f *normals = block.values[CLV_DEFORMED_NORMALS];
    const clv_vec3f *tangents = block.values[CLV_DEFORMED_TANGENTS];
    for (size_t i = 0; i < block.count; i++, by += width) {
        clv_joint_matrix blend = weigh(&matrices[by[0].joint], by[0].weight);
#pragma GCC unroll 4
        for (uint32_t k = 1; k < width; k++)
            blend = add(blend, weigh(&matrices[by[k].joint], by[k].weight));
        out[CLV_DEFORMED_POSITIONS][i] = map_point(&blend, positions[i]);
        if (normals)
            out[CLV_DEFORMED_NORMALS][i] = map_normal(&blend, normals[i]);
        if (tangents)
            out[CLV_DEFORMED_TANGENTS][i] = map_direction(&blend, tangents[i]);
    }
}

static void skin(const clv_deformer *deformer, vertex_block block, block_results out)
{
    uint32_t width = deformer->deformation->influence_count;
    assert(width > 0);
    if (width == 4) // The usual number gets a loop of its own.
        skin_by(deformer, block, 4, out);
    else
        skin_by(deformer, block, width, out);
}

static void leave_unskinned(vertex_block block, block_results out)
{
    for (clv_deformed kind = 0; kind < CLV_DEFORMED_KINDS; kind++)
        for (uint32_t i = 0; block.values[kind] && i < block.count; i++)
            out[kind][i] = column_of(block.values[kind][i]);
}

static void finish(const clv_geometry *rest, vertex_block block, block_results results,
                   const clv_geometry *out)
{
    uint32_t first = block.first, count = block.count;
    store(out->positions + first, results[CLV_DEFORMED_POSITIONS], count);
    if (block.values[CLV_DEFORMED_NORMALS]) {
        normalize(results[CLV_DEFORMED_NORMALS], count, (const float *)(rest->normals + first), 3);
        store(out->normals + first, results[CLV_DEFORMED_NORMALS], count);
    }
    if (!block.values[CLV_DEFORMED_TANGENTS])
        return;
    normalize(results[CLV_DEFORMED_TANGENTS], count, (const float *)(rest->tangents + first), 4);
    for (uint32_t i = 0; i < count; i++)
        out->tangents[first + i] = (clv_tangent){vector_of(results[CLV_DEFORMED_TANGENTS][i]),
                                                 rest->tangents[first + i].handedness};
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
    clv_float4 vectors[3 * CLV_BLOCK_VERTICES / 4];
} block_values;

static void add_deltas(block_values *to, const clv_morph_block *morph, float weight)
{
    for (size_t i = 0; i < sizeof to->vectors / sizeof(clv_float4); i++) {
        clv_float4 deltas;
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

static vertex_block morph(const clv_deformer *deformer, uint32_t index,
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
        for (uint32_t i = 0; i < block.count; i++)
            directions->vertices[i] = rest->tangents[first + i].direction;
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
        vertex_block block = morph(deformer, index, room);
        block_results results;
        if (deformer->matrices)
            skin(deformer, block, results);
        else
            leave_unskinned(block, results);
        finish(deformer->rest, block, results, out);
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
            position = vector_of(column_of(position) +
                                 column_of(next->deltas[vertex % CLV_BLOCK_VERTICES]) * weight);
    }
    if (!lookup)
        return position;
    uint32_t width = deformation->influence_count;
    const clv_influence *by = deformation->influences + (size_t)vertex * width;
    clv_joint_matrix blend = weigh(lookup(data, by[0].joint), by[0].weight);
    for (uint32_t k = 1; k < width; k++)
        blend = add(blend, weigh(lookup(data, by[k].joint), by[k].weight));
    return vector_of(map_point(&blend, position));
}
