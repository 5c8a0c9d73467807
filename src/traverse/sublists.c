// One node's own fragments, where no chunk's tables cover them.
#include "traverse/batch.h"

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
    const clv_tree *tree = &clv_walker_placement(job->walker)->body->tree;
    clv_box_list runs = {tree->runs, sizeof *tree->runs, tree->run_count};
    clv_rect rect = job->rect;
    float inverse_depth;
    if (job->first_run != CLV_NONE &&
        !clv_walker_sees(job->walker, runs, job->first_run + run, &rect, &inverse_depth))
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
    double sure = source->eye_weight > 0 ? 1000.0 * placement->body->scales.epsilon : 1e-3;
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

void clv_walk_sublists(clv_walker *walker, clv_bounded branch, const clv_packed_subtree *packed,
                       clv_rect rect)
{
    const clv_placement *placement = clv_walker_placement(walker);
    const clv_tree *tree = &placement->body->tree;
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
