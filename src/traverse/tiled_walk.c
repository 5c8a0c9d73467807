// The walk through the large subtrees, whose boxes decide what is visited at all.
//
// In the painter's order it takes a node's far child, the node's own fragments, and then its near
// child. Near to far it is the same walk backwards.
#include "traverse/batch.h"

// A chunk, or else the own fragments of a subtree's root.
typedef struct work_unit {
    clv_bounded branch;
    clv_packed_subtree packed;
    clv_rect rect; // Where the boxes of the subtree and of all above it overlap.
} work_unit;

// The walk runs this far ahead of the batch, so that a unit's memory arrives while those before it
// are drawn.
enum { LOOK_AHEAD = 8 };
typedef struct unit_queue {
    work_unit units[LOOK_AHEAD];
    uint32_t added, taken;
} unit_queue;

static void prefetch_unit(const clv_body *body, const work_unit *next)
{
    const clv_tree *tree = &body->tree;
    const clv_packed_subtree *packed = &next->packed;
    uint32_t first = packed->first_fragment, end = packed->end_fragment;
    if (packed->kind == CLV_SUBTREE_CHUNK) {
        uint32_t end_node = packed->first_node + packed->node_count;
        clv_prefetch(body->tables.nodes + packed->first_node, body->tables.nodes + end_node);
        clv_prefetch(tree->planes + packed->first_node, tree->planes + end_node);
        clv_prefetch(body->tables.fragments + first, body->tables.fragments + end);
    } else {
        const clv_tree_node *root = &tree->nodes[next->branch.nodes.first];
        clv_prefetch(root, root + 2);
    }
    if (end - first > CLV_CHUNK_FRAGMENTS)
        return; // Its runs may be culled.
    clv_prefetch(body->fragment_triangles + first, body->fragment_triangles + end);
    clv_prefetch(tree->fragments + first, tree->fragments + end + 1);
    if (packed->first_cut < packed->end_cut)
        clv_prefetch(tree->cuts + packed->first_cut, tree->cuts + packed->end_cut);
}

static void take_unit(clv_walker *walker, unit_queue *queue)
{
    const work_unit *next = &queue->units[queue->taken++ % LOOK_AHEAD];
    clv_rect scissor = clv_rect_overlap(next->rect, walker->rect);
    if (next->packed.kind != CLV_SUBTREE_CHUNK)
        clv_walk_sublists(walker, next->branch, &next->packed, next->rect);
    else if (!clv_walker_hides(walker, scissor, INFINITY) && !clv_rect_is_empty(scissor))
        clv_walk_chunk(walker, &next->packed, scissor);
}

static void add_unit(clv_walker *walker, unit_queue *queue, const work_unit *next)
{
    if (next->packed.first_fragment == next->packed.end_fragment)
        return;
    prefetch_unit(clv_walker_placement(walker)->body, next);
    queue->units[queue->added++ % LOOK_AHEAD] = *next;
    if (queue->added - queue->taken == LOOK_AHEAD)
        take_unit(walker, queue);
}

static inline clv_packed_subtree packed_of(const clv_body *body, clv_bounded branch)
{
    return branch.bound == CLV_NONE ? clv_pack_subtree(&body->tree, &body->tables, branch)
                                    : body->tables.subtrees[branch.bound];
}

// As clv_bounded_child(), without reading a node.
static inline clv_bounded child_of(const work_unit *parent, bool back)
{
    clv_subtree nodes = parent->branch.nodes;
    clv_bounded child = {back ? (clv_subtree){parent->packed.back, nodes.end}
                              : (clv_subtree){nodes.first + 1, parent->packed.back},
                         CLV_NONE};
    if (parent->packed.is_large && !clv_subtree_is_empty(child.nodes))
        child.bound = back ? parent->packed.bound.back : parent->branch.bound + 1;
    return child;
}

static clv_bounded branch_of(const clv_step *step)
{
    return (clv_bounded){{step->first, step->end}, step->bound};
}

void clv_walk_node(clv_walker *walker)
{
    clv_bounded branch = branch_of(walker->step);
    clv_packed_subtree packed = packed_of(clv_walker_placement(walker)->body, branch);
    clv_walk_sublists(walker, branch, &packed,
                      clv_rect_overlap(walker->step->rect, walker->tile_rect));
}

// A node whose first child is being walked.
typedef struct waiting {
    work_unit own;
    clv_bounded second_child;
} waiting;

void clv_walk_subtree(clv_walker *walker)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_body *body = placement->body;
    const clv_box_list bounds = {body->tables.subtrees, sizeof(clv_packed_subtree),
                                 body->tree.bound_count};
    waiting stack[CLV_MAX_TREE_DEPTH];
    unit_queue queue;
    queue.added = queue.taken = 0;
    clv_bounded branch = branch_of(walker->step);
    clv_rect rect = clv_rect_overlap(walker->step->rect, walker->tile_rect);
    for (size_t depth = 0;;) {
        float inverse_depth;
        if (!clv_subtree_is_empty(branch.nodes) &&
            (branch.bound == CLV_NONE ||
             clv_walker_sees(walker, bounds, branch.bound, &rect, &inverse_depth))) {
            waiting *top = &stack[depth];
            top->own = (work_unit){branch, packed_of(body, branch), rect};
            walker->nodes++;
            if (top->own.packed.kind == CLV_SUBTREE_NODE) {
                bool back_first = clv_eye_is_behind(&placement->source, top->own.packed.plane) ==
                                  clv_walks_near_first(walker);
                branch = child_of(&top->own, back_first);
                top->second_child = child_of(&top->own, !back_first);
                depth++;
                continue;
            }
            add_unit(walker, &queue, &top->own);
        }
        if (!depth)
            break;
        const waiting *parent = &stack[--depth];
        add_unit(walker, &queue, &parent->own);
        rect = parent->own.rect;
        branch = parent->second_child;
    }
    while (queue.taken < queue.added)
        take_unit(walker, &queue);
}
