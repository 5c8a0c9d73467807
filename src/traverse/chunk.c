// Putting a chunk in order, with no branch that depends on the eye.
//
// A node's fragments are stored as own, front, back. The painter wants front, own, back or else
// back, own, front. Either is the stored order with two neighbouring ranges swapped, and the moves
// that the swaps give a fragment simply add up.
#include "traverse/batch.h"

_Static_assert((int)CLV_CHUNK_FRAGMENTS <= (int)CLV_BATCH_SIZE, "a chunk must fit in a batch");

// Notes by how much more each fragment moves than the one before it, modulo 256.
static void find_moves(const clv_placement *placement, const clv_packed_subtree *chunk,
                       uint8_t *restrict changes)
{
    const clv_packed_node *nodes = placement->body->tables.nodes + chunk->first_node;
    const clv_planef *planes = placement->source.planes + chunk->first_node;
    uint8_t first = (uint8_t)chunk->first_fragment;
    for (size_t i = 0, count = chunk->node_count; i < count; i++) {
        const uint8_t *starts = nodes[i].starts;
        uint8_t own = starts[0] - first, front = starts[1] - first;
        uint8_t back = starts[2] - first, end = starts[3] - first;
        // All ones, or else 0.
        uint8_t front_first = -clv_eye_is_behind(&placement->source, planes[i]);
        uint8_t own_moves = (front_first & (back - front)) | (~front_first & (end - back));
        uint8_t front_moves = own_moves - (front_first & (back - own));
        uint8_t back_moves = ~front_first & (own - back);
        changes[own] += own_moves;
        changes[front] += front_moves - own_moves;
        changes[back] += back_moves - front_moves;
        changes[end] -= back_moves;
    }
}

// `order` has the fragments' offsets from `first`.
static void add_in_order(clv_walker *walker, uint32_t first, const uint8_t *order, uint32_t count,
                         clv_rect scissor)
{
    const clv_body *body = clv_walker_placement(walker)->body;
    const clv_packed_fragment *fragments = body->tables.fragments + first;
    const clv_triangle *triangles = body->fragment_triangles + first;
    const clv_vec3f *positions = body->geometry.positions, *normals = body->geometry.normals;
    clv_batch *batch = &walker->batch;
    size_t slot = batch->count;
    // Backwards, it is the fragment before that says whether they share a leaf.
    bool backwards = clv_walks_near_first(walker);
    uint8_t last = 0;
    for (size_t i = 0; i < count; i++, slot++) {
        size_t offset = order[i];
        uint8_t mark = fragments[offset].mark;
        batch->primitives[slot] = first + (uint32_t)offset;
        batch->scissors[slot] = scissor;
        walker->marks[slot] =
            backwards ? (mark & CLV_FACES_IN) | (last & CLV_CONTINUES_LEAF) : mark;
        last = mark;
        __builtin_prefetch(&positions[triangles[offset].corners[0]]);
        __builtin_prefetch(&normals[triangles[offset].corners[0]]);
    }
    batch->count = (uint32_t)slot;
}

void clv_walk_chunk(clv_walker *walker, const clv_packed_subtree *chunk, clv_rect scissor)
{
    const clv_placement *placement = clv_walker_placement(walker);
    uint32_t first = chunk->first_fragment, count = chunk->end_fragment - first;
    uint8_t changes[CLV_CHUNK_FRAGMENTS + 1] = {0}, order[CLV_CHUNK_FRAGMENTS] = {0}, move = 0;
    find_moves(placement, chunk, changes);
    walker->nodes += chunk->node_count;
    const clv_packed_fragment *fragments = placement->body->tables.fragments + first;
    bool backwards = clv_walks_near_first(walker);
    for (uint32_t offset = 0; offset < count; offset++) {
        move += changes[offset];
        uint8_t place = (uint8_t)(offset + move + fragments[offset].move);
        order[backwards ? count - 1 - place : place] = (uint8_t)offset;
    }

    // The batch is filled, but no leaf is parted.
    uint32_t fitting = CLV_MIN(count, CLV_BATCH_SIZE - walker->batch.count);
    while (fitting && fitting < count &&
           fragments[order[fitting - backwards]].mark & CLV_CONTINUES_LEAF)
        fitting--;
    add_in_order(walker, first, order, fitting, scissor);
    if (fitting < count) {
        clv_walker_flush(walker);
        add_in_order(walker, first, order + fitting, count - fitting, scissor);
    }
}
