// After Lauterbach et al., "Fast BVH Construction on GPUs" (2009): a range of sorted Morton codes
// is split where their highest differing bit changes. Sorting and boxing, which touch every item,
// run on every core.
#include "geometry/bvh.h"

#include "base/pool.h"
#include "base/sort.h"
#include "geometry/morton.h"

enum {
    CELLS_A_SIDE = 1 << CLV_MORTON_BITS,
    // From this depth on ranges are halved, which brings any count to a leaf in time.
    HALVING_DEPTH = CLV_BVH_DEPTH - 32,
    LARGE_TREE = 65536, // Threads share its sort. Of smaller trees, each thread sorts its own.
    NODES_A_JOB = 256,
    ITEMS_AHEAD = 1024,
};

typedef struct bvh_builder {
    clv_bvh *bvh;
    const uint32_t *starts;
    uint64_t *items, *spare; // clv_keyed() pairs of code and index.
} bvh_builder;

// Sorting along the Morton curve -----------------------------------------------------------------

typedef struct morton_grid {
    const clv_boxf *boxes;
    uint64_t *items;
    clv_box slice_boxes[CLV_MAX_SLICES]; // Of the centres.
    clv_vec3 corner;
    double cells_a_unit;
} morton_grid;

static inline clv_vec3 centre_of(const morton_grid *grid, size_t place)
{
    return clv_box_centre(clv_box_widen(grid->boxes[(uint32_t)grid->items[place]]));
}

static void box_centres(void *data, clv_slice slice)
{
    morton_grid *grid = data;
    clv_box box = clv_box_empty();
    for (size_t i = slice.first; i < slice.end; i++)
        box = clv_box_include(box, centre_of(grid, i));
    grid->slice_boxes[slice.index] = box;
}

static inline uint32_t spread_cell(double cell)
{
    return clv_morton_spread((uint32_t)clv_clamp(cell, 0, CELLS_A_SIDE - 1));
}

static void give_codes(void *data, clv_slice slice)
{
    const morton_grid *grid = data;
    for (size_t i = slice.first; i < slice.end; i++) {
        clv_vec3 cell = clv_scale(clv_sub(centre_of(grid, i), grid->corner), grid->cells_a_unit);
        uint32_t code = spread_cell(cell.x) << 2 | spread_cell(cell.y) << 1 | spread_cell(cell.z);
        grid->items[i] = clv_keyed(code << (32 - 3 * CLV_MORTON_BITS), (uint32_t)grid->items[i]);
    }
}

// Lays a grid of cubes over just these items, so that a crowd in one cell of a coarser grid is
// told apart.
static void sort_along_curve(const bvh_builder *job, uint32_t first, uint32_t end)
{
    clv_context *context = job->bvh->context;
    morton_grid grid = {.boxes = job->bvh->boxes, .items = job->items + first};
    clv_box box = clv_box_empty();
    for (size_t i = clv_parallel_slices(context, end - first, box_centres, &grid); i-- > 0;)
        box = clv_box_union(box, grid.slice_boxes[i]);
    clv_vec3 size = clv_sub(box.max, box.min);
    double side = CLV_MAX(size.x, CLV_MAX(size.y, size.z));
    grid.corner = box.min;
    grid.cells_a_unit = side > 0 ? CELLS_A_SIDE / side : 0;
    clv_parallel_slices(context, end - first, give_codes, &grid);
    clv_sort_keyed_in_parallel(context, grid.items, job->spare + first, end - first);
}

static void list_items(void *data, clv_slice slice)
{
    const bvh_builder *job = data;
    for (size_t i = slice.first; i < slice.end; i++)
        job->items[i] = clv_keyed(0, (uint32_t)i);
}

static void sort_small_tree(void *data, size_t tree, int worker)
{
    (void)worker;
    const bvh_builder *job = data;
    uint32_t first = job->starts[tree], end = job->starts[tree + 1];
    if (end - first > job->bvh->leaf_size && end - first < LARGE_TREE)
        sort_along_curve(job, first, end);
}

// Splitting --------------------------------------------------------------------------------------

static uint32_t code_at(const bvh_builder *job, uint32_t place)
{
    return (uint32_t)(job->items[place] >> 32);
}

static uint32_t choose_split(const bvh_builder *job, uint32_t first, uint32_t end, int depth)
{
    uint32_t middle = first + (end - first) / 2;
    if (depth >= HALVING_DEPTH)
        return middle;
    if (code_at(job, first) == code_at(job, end - 1)) // As they are before any sort.
        sort_along_curve(job, first, end);
    uint32_t differing = code_at(job, first) ^ code_at(job, end - 1);
    if (!differing)
        return middle;
    uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    uint32_t clear = first, set = end - 1;
    while (set - clear > 1) {
        uint32_t probe = clear + (set - clear) / 2;
        bool is_set = code_at(job, probe) & bit;
        set = is_set ? probe : set;
        clear = is_set ? clear : probe;
    }
    return set;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool add_nodes(const bvh_builder *job, uint32_t first, uint32_t end, int depth)
{
    clv_bvh *bvh = job->bvh;
    size_t index = bvh->nodes.count;
    clv_bvh_node node = {.first = first, .count = end - first};
    if (!clv_array_push(bvh->context, &bvh->nodes, node))
        return false;
    if (node.count <= bvh->leaf_size) {
        // Leaves come in order. This spares the searches that follow a cache miss at each probe.
        for (size_t i = first; i < end; i += CLV_CACHE_LINE / sizeof *job->items)
            __builtin_prefetch(&job->items[i + CLV_MIN(job->spare - job->items, ITEMS_AHEAD)]);
        return true;
    }
    uint32_t split = choose_split(job, first, end, depth);
    if (!add_nodes(job, first, split, depth + 1))
        return false;
    bvh->nodes.items[index].second_child = (uint32_t)bvh->nodes.count;
    return add_nodes(job, split, end, depth + 1);
}

// Boxing -----------------------------------------------------------------------------------------

static void fill_leaf(const bvh_builder *job, clv_bvh_node *leaf)
{
    const clv_bvh *bvh = job->bvh;
    clv_boxf box = bvh->boxes[(uint32_t)job->items[leaf->first]];
    for (uint32_t i = leaf->first, end = i + leaf->count; i < end; i++) {
        bvh->order[i] = (uint32_t)job->items[i];
        box = clv_boxf_union(box, bvh->boxes[bvh->order[i]]);
    }
    leaf->box = box;
}

static void fill_leaves(void *data, size_t index, int worker)
{
    (void)worker;
    const bvh_builder *job = data;
    const clv_bvh *bvh = job->bvh;
    size_t end = CLV_MIN((index + 1) * NODES_A_JOB, bvh->nodes.count);
    for (size_t i = index * NODES_A_JOB; i < end; i++)
        if (bvh->nodes.items[i].count <= bvh->leaf_size)
            fill_leaf(job, &bvh->nodes.items[i]);
}

static void box_nodes(bvh_builder *job)
{
    const clv_bvh *bvh = job->bvh;
    clv_bvh_node *nodes = bvh->nodes.items;
    clv_parallel_for(bvh->context, (bvh->nodes.count + NODES_A_JOB - 1) / NODES_A_JOB, fill_leaves,
                     job);
    for (size_t i = bvh->nodes.count; i-- > 0;)
        if (nodes[i].count > bvh->leaf_size)
            nodes[i].box = clv_boxf_union(nodes[i + 1].box, nodes[nodes[i].second_child].box);
}

static bool build_trees(bvh_builder *job, uint32_t tree_count, uint32_t *roots)
{
    clv_context *context = job->bvh->context;
    const uint32_t *starts = job->starts;
    if (clv_parallel_slices(context, starts[tree_count], list_items, job) > 1)
        clv_parallel_for(context, tree_count, sort_small_tree, job);
    for (uint32_t i = 0; i < tree_count; i++) {
        roots[i] = (uint32_t)job->bvh->nodes.count;
        if (starts[i] < starts[i + 1] && !add_nodes(job, starts[i], starts[i + 1], 1))
            return false;
    }
    box_nodes(job);
    return true;
}

bool clv_bvh_build_forest(clv_context *context, const clv_boxf *boxes, const uint32_t *starts,
                          uint32_t tree_count, uint32_t leaf_size, clv_bvh *bvh, uint32_t *roots)
{
    uint32_t count = starts[tree_count];
    *bvh = (clv_bvh){context, boxes, clv_alloc(context, count, sizeof *bvh->order), leaf_size, {0}};
    uint64_t *items = clv_alloc(context, count, 2 * sizeof *items);
    bool ok = boxes && bvh->order && items &&
              build_trees(&(bvh_builder){bvh, starts, items, items + count}, tree_count, roots);
    clv_free(context, items);
    return ok;
}

bool clv_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count, uint32_t leaf_size,
                   clv_bvh *bvh)
{
    uint32_t root;
    return clv_bvh_build_forest(context, boxes, (uint32_t[]){0, count}, 1, leaf_size, bvh, &root);
}

void clv_bvh_free(clv_bvh *bvh)
{
    clv_free(bvh->context, bvh->boxes);
    clv_free(bvh->context, bvh->order);
    clv_free(bvh->context, bvh->nodes.items);
    *bvh = (clv_bvh){0};
}
