// The fast walk, which each tile does for itself. It gives the order of walk.c, but skips what lies
// outside the tile or behind what the tile has drawn, and reads the tree from packed tables.
#include "traverse/tiled_walk.h"

#include "base/image.h"

#include <assert.h>

// Whether nothing in `rect` that is no nearer than this can show.
static inline bool is_hidden(const clv_walker *walker, clv_rect rect, float inverse_depth)
{
    return !walker->record && walker->plan->kernels->is_hidden(walker->tile, rect, inverse_depth);
}

// Narrows `rect` to a box of the step's placement. False if nothing in the box can show.
static inline bool may_show(clv_walker *walker, clv_box_list boxes, uint32_t index, clv_rect *rect,
                            float *inverse_depth)
{
    clv_box_cache *cache = &walker->cache;
    uint32_t lanes = walker->plan->kernels->lanes, lane = index & (lanes - 1), first = index - lane;
    uint32_t group = (index >> __builtin_ctz(lanes)) % CLV_CACHED_GROUPS;
    const void *first_box = (const char *)boxes.items + (size_t)first * boxes.item_size;
    if (!(cache->filled >> group & 1) || cache->first_box[group] != first_box) {
        clv_plan_cull_boxes(walker->plan, clv_walker_placement(walker), boxes, first,
                            walker->tile_rect, &cache->projected[group]);
        cache->first_box[group] = first_box;
        cache->filled |= 1U << group;
    }
    *rect = clv_rect_overlap(*rect, clv_screen_box_of(&cache->projected[group], lane));
    *inverse_depth = cache->projected[group].inverse_depth[lane];
    return !clv_rect_is_empty(*rect) && !is_hidden(walker, *rect, *inverse_depth);
}

static inline void prefetch(const void *first, const void *end)
{
    const char *line = (const char *)first - (uintptr_t)first % CLV_CACHE_LINE;
    for (; line < (const char *)end; line += CLV_CACHE_LINE)
        __builtin_prefetch(line);
    __asm__ volatile(""); // gcc drops the calls to a function that does nothing but prefetch.
}

// A node's own fragments --------------------------------------------------------------------------

// Up to this many fragments are projected sooner than their box.
enum { FEW_FRAGMENTS = 8 };

// What is left of one of a node's sublists.
typedef struct sublist {
    uint32_t first, end;
    uint32_t run; // The one that `scissor` is for.
    clv_rect scissor;
} sublist;

// A node's fragments on their way into batches.
typedef struct sublist_merge {
    clv_walker *walker;
    const clv_tree_node *node;
    uint32_t first_run; // CLV_NONE if the node's runs are not culled.
    clv_rect rect;
    sublist lists[2];
} sublist_merge;

static uint32_t next_of(const sublist_merge *job, const sublist *list)
{
    return clv_walks_near_first(job->walker) ? list->end - 1 : list->first;
}

static bool sees_run(const sublist_merge *job, uint32_t run, clv_rect *scissor)
{
    const clv_tree *tree = &clv_walker_placement(job->walker)->bsp->tree;
    clv_box_list runs = {tree->runs, sizeof *tree->runs, tree->run_count};
    clv_rect rect = job->rect;
    float inverse_depth;
    if (job->first_run != CLV_NONE &&
        !may_show(job->walker, runs, job->first_run + run, &rect, &inverse_depth))
        return false;
    *scissor = clv_rect_overlap(rect, job->walker->rect);
    return !clv_rect_is_empty(*scissor);
}

// Drops the runs that cannot show from the head of a sublist. False if that leaves nothing.
static inline bool skip_unseen(sublist_merge *job, sublist *list)
{
    while (list->first < list->end) {
        uint32_t run = (next_of(job, list) - job->node->first_fragment) / CLV_CHUNK_FRAGMENTS;
        if (run == list->run || sees_run(job, run, &list->scissor)) {
            list->run = run;
            return true;
        }
        uint32_t start = job->node->first_fragment + run * CLV_CHUNK_FRAGMENTS;
        if (clv_walks_near_first(job->walker))
            list->end = CLV_MAX(start, list->first);
        else
            list->first = CLV_MIN(start + CLV_CHUNK_FRAGMENTS, list->end);
    }
    return false;
}

// Takes the rest of the run at the head of a sublist.
static void add_run(const sublist_merge *job, sublist *list, uint8_t mark)
{
    uint32_t start = job->node->first_fragment + list->run * CLV_CHUNK_FRAGMENTS;
    uint32_t first = CLV_MAX(list->first, start);
    uint32_t end = CLV_MIN(list->end, start + CLV_CHUNK_FRAGMENTS);
    bool backwards = clv_walks_near_first(job->walker);
    clv_walker_add_range(job->walker, first, end, backwards, list->scissor, mark);
    *(backwards ? &list->end : &list->first) = backwards ? first : end;
}

// Merges the two sublists into input order, or its reverse.
static void merge_sublists(sublist_merge job)
{
    const clv_fragment *fragments = job.walker->batch.source->fragments;
    bool backwards = clv_walks_near_first(job.walker);
    while (skip_unseen(&job, &job.lists[0]) && skip_unseen(&job, &job.lists[1])) {
        bool second = backwards != (fragments[next_of(&job, &job.lists[1])].triangle <
                                    fragments[next_of(&job, &job.lists[0])].triangle);
        sublist *list = &job.lists[second];
        clv_walker_add(job.walker, backwards ? --list->end : list->first++, list->scissor,
                       second ? CLV_FACES_IN : 0);
    }
    for (int second = 0; second < 2; second++)
        while (skip_unseen(&job, &job.lists[second]))
            add_run(&job, &job.lists[second], second ? CLV_FACES_IN : 0);
}

// The eye's side of the plane chooses the sublist, which is the back-face culling. An eye that is
// all but in the plane leaves the choice to each fragment.
static void choose_sublist(sublist_merge *job, const clv_placement *placement, clv_planef plane)
{
    const clv_source *source = &placement->source;
    double distance = clv_eye_distance(source, clv_plane_widen(plane));
    double sure = source->eye_weight > 0 ? 1000.0 * placement->merged->scales.epsilon : 1e-3;
    if (placement->one_sided && fabs(distance) > sure)
        job->lists[distance > 0].end = job->lists[distance > 0].first;
}

// The leaf's fragments are the sort mask of a group of their own, unless the step is in one
// already.
static void add_unsorted_leaf(sublist_merge job)
{
    clv_walker *walker = job.walker;
    if (walker->step->in_sort_mask) {
        merge_sublists(job);
        return;
    }
    clv_walker_mark_group(walker, CLV_STEP_OPEN, job.rect);
    walker->batch.in_sort_mask = true;
    merge_sublists(job);
    clv_walker_mark_group(walker, CLV_STEP_CLOSE, job.rect);
    walker->batch.in_sort_mask = false;
}

static void add_convex_leaf(sublist_merge job)
{
    clv_walker *walker = job.walker;
    clv_walker_flush(walker);
    for (int turn = 0; turn < 2; turn++) {
        walker->side = clv_walks_near_first(walker) == (turn == 0) ? CLV_NEAR_SIDE : CLV_FAR_SIDE;
        merge_sublists(job);
        clv_walker_flush(walker);
    }
    walker->side = CLV_BOTH_SIDES;
}

static void walk_sublists(clv_walker *walker, clv_bounded branch, const clv_packed_subtree *packed,
                          clv_rect rect)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_tree *tree = &placement->bsp->tree;
    const clv_tree_node *node = &tree->nodes[branch.nodes.first];
    bool has_runs =
        node[1].first_fragment - node->first_fragment > FEW_FRAGMENTS && packed->is_large;
    sublist_merge job = {walker,
                         node,
                         has_runs ? packed->bound.first_run : CLV_NONE,
                         rect,
                         {{node->first_fragment, node->first_back_facing, .run = CLV_NONE},
                          {node->first_back_facing, node[1].first_fragment, .run = CLV_NONE}}};
    if (node->plane == CLV_UNSORTED_LEAF) {
        add_unsorted_leaf(job);
    } else if (node->plane != CLV_CONVEX_LEAF) {
        choose_sublist(&job, placement, packed->plane);
        merge_sublists(job);
    } else if (placement->one_sided && job.lists[1].first == job.lists[1].end) {
        merge_sublists(job); // Only the near side can show.
    } else {
        add_convex_leaf(job);
    }
}

// Chunks ------------------------------------------------------------------------------------------
//
// Putting a chunk in order, with no branch that depends on the eye.
//
// A node's fragments are stored as own, front, back. The painter wants front, own, back or else
// back, own, front. Either is the stored order with two neighbouring ranges swapped, and the moves
// that the swaps give a fragment simply add up.

_Static_assert((int)CLV_CHUNK_FRAGMENTS <= (int)CLV_BATCH_SIZE, "a chunk must fit in a batch");

// Notes by how much more each fragment moves than the one before it, modulo 256.
static void find_moves(const clv_placement *placement, const clv_packed_subtree *chunk,
                       uint8_t *restrict changes)
{
    const clv_packed_node *nodes = placement->bsp->tables.nodes + chunk->first_node;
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
    const clv_mesh_tree *bsp = clv_walker_placement(walker)->bsp;
    const clv_merged_mesh *merged = bsp->merged;
    const clv_packed_fragment *fragments = bsp->tables.fragments + first;
    const clv_triangle *triangles = bsp->fragment_triangles + first;
    const clv_vec3f *positions = merged->geometry.positions, *normals = merged->geometry.normals;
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

static void walk_chunk(clv_walker *walker, const clv_packed_subtree *chunk, clv_rect scissor)
{
    const clv_placement *placement = clv_walker_placement(walker);
    uint32_t first = chunk->first_fragment, count = chunk->end_fragment - first;
    uint8_t changes[CLV_CHUNK_FRAGMENTS + 1] = {0}, order[CLV_CHUNK_FRAGMENTS] = {0}, move = 0;
    assert(count <= CLV_CHUNK_FRAGMENTS);
    find_moves(placement, chunk, changes);
    walker->nodes += chunk->node_count;
    const clv_packed_fragment *fragments = placement->bsp->tables.fragments + first;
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

// Large subtrees ----------------------------------------------------------------------------------
//
// The walk through the large subtrees, whose boxes decide what is visited at all.
//
// In the painter's order it takes a node's far child, the node's own fragments, and then its near
// child. Near to far it is the same walk backwards.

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

static void prefetch_unit(const clv_mesh_tree *bsp, const work_unit *next)
{
    const clv_tree *tree = &bsp->tree;
    const clv_packed_subtree *packed = &next->packed;
    uint32_t first = packed->first_fragment, end = packed->end_fragment;
    if (packed->kind == CLV_SUBTREE_CHUNK) {
        uint32_t end_node = packed->first_node + packed->node_count;
        prefetch(bsp->tables.nodes + packed->first_node, bsp->tables.nodes + end_node);
        prefetch(tree->planes + packed->first_node, tree->planes + end_node);
        prefetch(bsp->tables.fragments + first, bsp->tables.fragments + end);
    } else {
        const clv_tree_node *root = &tree->nodes[next->branch.nodes.first];
        prefetch(root, root + 2);
    }
    if (end - first > CLV_CHUNK_FRAGMENTS)
        return; // Its runs may be culled.
    prefetch(bsp->fragment_triangles + first, bsp->fragment_triangles + end);
    prefetch(tree->fragments + first, tree->fragments + end + 1);
    if (packed->first_cut < packed->end_cut)
        prefetch(tree->cuts + packed->first_cut, tree->cuts + packed->end_cut);
}

static void take_unit(clv_walker *walker, unit_queue *queue)
{
    const work_unit *next = &queue->units[queue->taken++ % LOOK_AHEAD];
    clv_rect scissor = clv_rect_overlap(next->rect, walker->rect);
    if (next->packed.kind != CLV_SUBTREE_CHUNK)
        walk_sublists(walker, next->branch, &next->packed, next->rect);
    else if (!is_hidden(walker, scissor, INFINITY) && !clv_rect_is_empty(scissor))
        walk_chunk(walker, &next->packed, scissor);
}

static void add_unit(clv_walker *walker, unit_queue *queue, const work_unit *next)
{
    if (next->packed.first_fragment == next->packed.end_fragment)
        return;
    prefetch_unit(clv_walker_placement(walker)->bsp, next);
    queue->units[queue->added++ % LOOK_AHEAD] = *next;
    if (queue->added - queue->taken == LOOK_AHEAD)
        take_unit(walker, queue);
}

static inline void find_packed(const clv_mesh_tree *bsp, clv_bounded branch,
                               clv_packed_subtree *packed)
{
    if (branch.bound == CLV_NONE)
        *packed = clv_pack_subtree(&bsp->tree, &bsp->tables, branch);
    else
        *packed = bsp->tables.subtrees[branch.bound];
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

static void walk_node(clv_walker *walker)
{
    clv_bounded branch = branch_of(walker->step);
    clv_packed_subtree packed;
    find_packed(clv_walker_placement(walker)->bsp, branch, &packed);
    walk_sublists(walker, branch, &packed, clv_rect_overlap(walker->step->rect, walker->tile_rect));
}

// A node whose first child is being walked.
typedef struct waiting {
    work_unit own;
    clv_bounded second_child;
} waiting;

static void walk_subtree(clv_walker *walker)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_mesh_tree *bsp = placement->bsp;
    const clv_box_list bounds = {bsp->tables.subtrees, sizeof(clv_packed_subtree),
                                 bsp->tree.bound_count};
    waiting stack[CLV_MAX_TREE_DEPTH];
    unit_queue queue;
    queue.added = queue.taken = 0;
    clv_bounded branch = branch_of(walker->step);
    clv_rect rect = clv_rect_overlap(walker->step->rect, walker->tile_rect);
    for (size_t depth = 0;;) {
        float inverse_depth;
        if (!clv_subtree_is_empty(branch.nodes) &&
            (branch.bound == CLV_NONE ||
             may_show(walker, bounds, branch.bound, &rect, &inverse_depth))) {
            assert(depth < CLV_MAX_TREE_DEPTH);
            waiting *top = &stack[depth];
            top->own.branch = branch;
            top->own.rect = rect;
            find_packed(bsp, branch, &top->own.packed);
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

// Clusters, for geometry with no tree -------------------------------------------------------------

static double centre_z(const clv_placement *placement, const clv_bvh_node *cluster)
{
    return clv_dot(clv_affine_row(&placement->to_view, 2),
                   clv_add(clv_widen(cluster->box.min), clv_widen(cluster->box.max)));
}

// Whether a box lies wholly outside one of the half-spaces that its container is cut to.
static bool is_cut_away(const clv_batch *batch, clv_boxf narrow)
{
    for (uint32_t i = 0; i < batch->clip_plane_count; i++) {
        const clv_clip_plane *clip = &batch->clip_planes[i];
        clv_box box = clv_box_widen(narrow);
        clv_vec3 centre = clv_box_centre(box), half = clv_sub(box.max, centre);
        clv_vec3 normal = clv_scale(clip->plane.normal, clip->keeps_back ? -1 : 1);
        double inside = clv_plane_distance(clip->plane, centre) * (clip->keeps_back ? -1 : 1);
        double reach = clv_dot(clv_extent_of(&normal, 1), half);
        // The kernels judge each corner in floats.
        double rounding = 1e-6 * (clv_length(centre) + clv_length(half) + fabs(clip->plane.offset));
        if (inside + reach < -(clip->epsilon + rounding))
            return true;
    }
    return false;
}

// The nearer child goes first, so that it may hide the other.
static void walk_clusters(clv_walker *walker)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_merged_mesh *merged = placement->merged;
    const clv_box_list boxes = {merged->clusters, sizeof *merged->clusters, merged->cluster_count};
    uint32_t stack[CLV_BVH_DEPTH + 1] = {walker->step->first};
    for (size_t depth = 1; depth > 0; walker->nodes++) {
        uint32_t index = stack[--depth];
        const clv_bvh_node *cluster = &merged->clusters[index];
        clv_rect rect = clv_rect_overlap(walker->step->rect, walker->tile_rect);
        float inverse_depth;
        if (!may_show(walker, boxes, index, &rect, &inverse_depth) ||
            is_cut_away(&walker->batch, cluster->box))
            continue;
        if (cluster->count <= CLV_CLUSTER_TRIANGLES) {
            uint32_t first = cluster->first, end = first + cluster->count;
            prefetch(merged->clustered_triangles + first, merged->clustered_triangles + end);
            rect = clv_rect_overlap(rect, walker->rect);
            if (!clv_rect_is_empty(rect))
                clv_walker_add_range(walker, first, end, false, rect, 0);
            continue;
        }
        uint32_t children[2] = {index + 1, cluster->second_child};
        bool second_nearer = centre_z(placement, &merged->clusters[children[1]]) >
                             centre_z(placement, &merged->clusters[children[0]]);
        stack[depth++] = children[!second_nearer];
        stack[depth++] = children[second_nearer];
    }
}

// Steps -------------------------------------------------------------------------------------------

// From dark blue to a light yellow that still shows on white.
static uint32_t order_tint(uint32_t place, uint64_t places)
{
    uint32_t share = (uint32_t)(place * (uint64_t)255 / CLV_MAX(places - 1, 1));
    return clv_pack_rgba(16 + share * 234 / 255, 16 + share * 214 / 255, 64 + share * 76 / 255,
                         255);
}

// The steps of a tree can all share a batch.
static clv_step_kind batch_kind(const clv_step *step)
{
    return step->kind == CLV_STEP_NODE ? CLV_STEP_SUBTREE : step->kind;
}

static bool joins_batch(const clv_walker *walker, const clv_step *next)
{
    const clv_step *last = walker->step;
    return last && !walker->record && batch_kind(next) == batch_kind(last) &&
           next->placement == last->placement && next->first_clip_plane == last->first_clip_plane &&
           next->clip_plane_count == last->clip_plane_count &&
           next->in_sort_mask == last->in_sort_mask;
}

static void start_batch(clv_walker *walker, const clv_step *step)
{
    const clv_plan *plan = walker->plan;
    const clv_placement *placement = &plan->placements.items[step->placement];
    bool clustered = step->kind == CLV_STEP_CLUSTERS;
    clv_batch *batch = &walker->batch;
    batch->source = &placement->source;
    batch->clip_planes =
        step->clip_plane_count ? &plan->clip_planes.items[step->first_clip_plane] : NULL;
    batch->clip_plane_count = step->clip_plane_count;
    batch->whole = clustered || step->kind == CLV_STEP_TRIANGLES || step->kind == CLV_STEP_QUADS;
    batch->in_sort_mask = step->in_sort_mask;
    batch->originals = clustered ? placement->merged->clustered : NULL;
    batch->copies = clustered                              ? placement->merged->clustered_triangles
                    : batch_kind(step) == CLV_STEP_SUBTREE ? placement->bsp->fragment_triangles
                    : step->kind == CLV_STEP_QUADS         ? plan->quads.triangles.items
                                                           : NULL;
    walker->cache.filled = 0;
}

static void add_primitives(clv_walker *walker, const clv_step *step)
{
    uint32_t tint = walker->places ? order_tint(step->place, walker->places) : 0;
    clv_rect scissor = walker->record ? clv_rect_overlap(step->rect, walker->rect) : walker->rect;
    for (uint32_t primitive = step->first; primitive < step->end; primitive++) {
        clv_walker_add(walker, primitive, scissor, 0);
        walker->batch.tints[walker->batch.count - 1] = tint;
    }
}

static void add_quads(clv_walker *walker, const clv_step *step)
{
    const clv_rect *rects = walker->plan->quads.rects.items;
    for (uint32_t first = step->first; first < step->end; first += 2) {
        clv_rect scissor = clv_rect_overlap(rects[first / 2], walker->rect);
        if (clv_rect_is_empty(scissor))
            continue;
        clv_walker_add(walker, first, scissor, 0);
        clv_walker_add(walker, first + 1, scissor, 0);
    }
}

static void take_step(clv_walker *walker, const clv_step *step)
{
    if (!joins_batch(walker, step)) {
        clv_walker_flush(walker);
        start_batch(walker, step);
    }
    walker->step = step;
    if (step->kind == CLV_STEP_TRIANGLES || step->kind == CLV_STEP_FRAGMENTS)
        add_primitives(walker, step);
    else if (step->kind == CLV_STEP_QUADS)
        add_quads(walker, step);
    else if (step->kind == CLV_STEP_SUBTREE)
        walk_subtree(walker);
    else if (step->kind == CLV_STEP_NODE)
        walk_node(walker);
    else if (step->kind == CLV_STEP_CLUSTERS)
        walk_clusters(walker);
    else
        clv_walker_mark_group(walker, step->kind, step->rect);
}

void clv_walk_tile(clv_walker *walker, const uint32_t *indices, size_t count)
{
    walker->step = NULL;
    for (size_t i = 0; i < count; i++) {
        const clv_step *step = &walker->plan->steps.items[indices ? indices[i] : i];
        if (!clv_rect_is_empty(clv_rect_overlap(step->rect, walker->rect)))
            take_step(walker, step);
    }
    clv_walker_flush(walker);
}
