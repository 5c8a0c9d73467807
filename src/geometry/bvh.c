// After Lauterbach et al., "Fast BVH Construction on GPUs" (2009): a range of sorted Morton codes
// is split where their highest differing bit changes.
#include "geometry/bvh.h"

#include "base/sort.h"

enum {
    CELLS_A_SIDE = 1024,
    // From this depth on ranges are halved, which brings any count to a leaf in time.
    HALVING_DEPTH = CLV_BVH_DEPTH - 32,
};

// Things as clv_keyed() pairs of code and index.
typedef struct curve {
    clv_bvh *clustering;
    uint64_t *things, *spare;
    uint32_t first_thing;
} curve;

static clv_vec3 centre_of(const curve *along, uint32_t place)
{
    return clv_box_centre(clv_box_widen(along->clustering->boxes[(uint32_t)along->things[place]]));
}

static uint32_t code_at(const curve *along, uint32_t place)
{
    return (uint32_t)(along->things[place] >> 32);
}

// Puts two zeros before each of ten bits.
static uint32_t spread_bits(double cell)
{
    uint32_t bits = (uint32_t)clv_clamp(cell, 0, CELLS_A_SIDE - 1);
    bits = (bits | bits << 16) & 0x030000FF;
    bits = (bits | bits << 8) & 0x0300F00F;
    bits = (bits | bits << 4) & 0x030C30C3;
    return (bits | bits << 2) & 0x09249249;
}

// Lays a grid of cubes over just these things, so that a crowd in one cell of a coarser grid is
// told apart.
static void sort_along_curve(const curve *along, uint32_t first, uint32_t end)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = first; i < end; i++)
        box = clv_box_include(box, centre_of(along, i));
    clv_vec3 size = clv_sub(box.max, box.min);
    double side = CLV_MAX(size.x, CLV_MAX(size.y, size.z));
    double cells_a_unit = side > 0 ? CELLS_A_SIDE / side : 0;
    for (uint32_t i = first; i < end; i++) {
        clv_vec3 cell = clv_scale(clv_sub(centre_of(along, i), box.min), cells_a_unit);
        uint32_t code = spread_bits(cell.x) << 2 | spread_bits(cell.y) << 1 | spread_bits(cell.z);
        along->things[i] = clv_keyed(code, (uint32_t)along->things[i]);
    }
    clv_sort_keyed(along->things + first, along->spare, end - first);
}

static uint32_t choose_split(const curve *along, uint32_t first, uint32_t end, int depth)
{
    uint32_t middle = first + (end - first) / 2;
    if (depth >= HALVING_DEPTH)
        return middle;
    if (code_at(along, first) == code_at(along, end - 1))
        sort_along_curve(along, first, end);
    uint32_t differing = code_at(along, first) ^ code_at(along, end - 1);
    if (!differing)
        return middle;
    uint32_t bit = 0x80000000U >> __builtin_clz(differing);
    uint32_t clear = first, set = end - 1;
    while (set - clear > 1) {
        uint32_t probe = clear + (set - clear) / 2;
        *(code_at(along, probe) & bit ? &set : &clear) = probe;
    }
    return set;
}

static clv_boxf join_boxes(clv_boxf a, clv_boxf b)
{
    clv_box both = clv_box_union(clv_box_widen(a), clv_box_widen(b));
    return (clv_boxf){clv_narrow(both.min), clv_narrow(both.max)};
}

static clv_boxf fill_leaf(const curve *along, uint32_t first, uint32_t end)
{
    const clv_bvh *clustering = along->clustering;
    clv_boxf box = clustering->boxes[(uint32_t)along->things[first]];
    for (uint32_t i = first; i < end; i++) {
        uint32_t thing = (uint32_t)along->things[i];
        clustering->order[along->first_thing + i] = thing;
        box = join_boxes(box, clustering->boxes[thing]);
    }
    return box;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool add_cluster(const curve *along, uint32_t first, uint32_t end, int depth)
{
    clv_bvh *clustering = along->clustering;
    size_t index = clustering->nodes.count;
    clv_bvh_node cluster = {.first = along->first_thing + first, .count = end - first};
    if (!clv_array_push(clustering->context, &clustering->nodes, cluster))
        return false;
    if (cluster.count <= clustering->leaf_size) {
        cluster.box = fill_leaf(along, first, end);
    } else {
        uint32_t split = choose_split(along, first, end, depth);
        if (!add_cluster(along, first, split, depth + 1))
            return false;
        cluster.second_child = (uint32_t)clustering->nodes.count;
        if (!add_cluster(along, split, end, depth + 1))
            return false;
        const clv_bvh_node *all = clustering->nodes.items;
        cluster.box = join_boxes(all[index + 1].box, all[cluster.second_child].box);
    }
    clustering->nodes.items[index] = cluster;
    return true;
}

bool clv_bvh_add_range(clv_bvh *clustering, uint32_t first, uint32_t count)
{
    if (!count)
        return true;
    uint64_t *things = clv_alloc(clustering->context, count, 2 * sizeof *things);
    if (!things)
        return false;
    for (uint32_t i = 0; i < count; i++)
        things[i] = clv_keyed(0, first + i);
    bool added = add_cluster(&(curve){clustering, things, things + count, first}, 0, count, 1);
    clv_free(clustering->context, things);
    return added;
}

bool clv_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count, uint32_t leaf_size,
                   clv_bvh *bvh)
{
    *bvh = (clv_bvh){context, boxes, clv_alloc(context, count, sizeof *bvh->order), leaf_size, {0}};
    return boxes && bvh->order && clv_bvh_add_range(bvh, 0, count);
}

void clv_bvh_free(clv_bvh *bvh)
{
    clv_free(bvh->context, bvh->boxes);
    clv_free(bvh->context, bvh->order);
    clv_free(bvh->context, bvh->nodes.items);
    *bvh = (clv_bvh){0};
}
