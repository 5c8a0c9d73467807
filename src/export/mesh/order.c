// Puts a sorted mesh in order for an eye, and writes that order out.
#include "export/mesh/sorted.h"

// The new order is written over the old one, and compared with it on the way.
typedef struct listing {
    uint32_t *next;
    uint32_t differences;
} listing;

static inline void list_span(listing *list, uint32_t span)
{
    list->differences |= *list->next ^ span;
    *list->next++ = span;
}

// The far side of a convex solid, then its near side.
static inline void list_leaf(const clv_sorted_mesh *mesh, uint32_t node, clv_eye eye, listing *list)
{
    uint32_t first = mesh->first_spans[node], end = mesh->first_spans[node + 1];
    if (end - first == 1) {
        list_span(list, first);
        return;
    }
    for (int near = 0; near < 2; near++)
        for (uint32_t span = first; span < end; span++)
            if (clv_eye_is_in_front(eye, mesh->planes.items[span]) == near)
                list_span(list, span);
}

// A node whose far child is being walked.
typedef struct pending {
    uint32_t node;
    clv_subtree near;
} pending;

static bool walk(clv_sorted_mesh *mesh, clv_eye eye)
{
    const clv_tree *tree = &mesh->bsp->tree;
    pending stack[CLV_MAX_TREE_DEPTH];
    size_t depth = 0;
    listing list = {mesh->order, 0};
    for (clv_subtree at = {0, tree->node_count};;) {
        while (!clv_subtree_is_empty(at) && !clv_tree_is_leaf(&tree->nodes[at.first])) {
            clv_plane plane = clv_plane_widen(tree->planes[tree->nodes[at.first].plane]);
            bool in_front = clv_eye_is_in_front(eye, plane);
            stack[depth++] = (pending){at.first, clv_subtree_child(tree, at, !in_front)};
            at = clv_subtree_child(tree, at, in_front);
        }
        if (!clv_subtree_is_empty(at))
            list_leaf(mesh, at.first, eye, &list);
        if (!depth)
            return list.differences != 0;
        uint32_t node = stack[--depth].node;
        for (uint32_t span = mesh->first_spans[node]; span < mesh->first_spans[node + 1]; span++)
            list_span(&list, span);
        at = stack[depth].near;
    }
}

static bool faces(clv_sorted_mesh *mesh, clv_eye eye)
{
    bool is_first = !mesh->has_looked;
    mesh->has_looked = true;
    if (!mesh->merged)
        return is_first;
    eye.at = clv_sub(eye.at, clv_scale(mesh->merged->origin, eye.weight));
    return walk(mesh, eye) || is_first;
}

bool clv_sorted_mesh_look_from(clv_sorted_mesh *mesh, clv_vec3 eye)
{
    return faces(mesh, (clv_eye){eye, 1});
}

bool clv_sorted_mesh_look_along(clv_sorted_mesh *mesh, clv_vec3 direction)
{
    return faces(mesh, (clv_eye){clv_scale(direction, -1), 0});
}

uint32_t clv_sorted_mesh_fill(const clv_sorted_mesh *mesh, uint32_t *indices, clv_run *runs)
{
    uint32_t written = 0, run_count = 0;
    clv_run run = {0};
    for (size_t i = 0; i < mesh->spans.count; i++) {
        const clv_index_span *span = &mesh->spans.items[mesh->order[i]];
        if (!run_count || span->material != run.material) {
            if (runs && run_count)
                runs[run_count - 1] = run;
            run = (clv_run){written, 0, span->material};
            run_count++;
        }
        const uint32_t *from = mesh->indices.items + span->first_index;
        for (uint32_t k = 0; k < span->index_count; k += 3)
            memcpy(indices + written + k, from + k, 3 * sizeof *indices);
        written += span->index_count;
        run.index_count += span->index_count;
    }
    if (runs && run_count)
        runs[run_count - 1] = run;
    return run_count;
}
