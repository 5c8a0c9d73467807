// Sorts the items of a pass. Each sort is a list of 32-bit keys, and stable radix sorts apply them
// from the last to the first, so the time is linear and ties keep input order.
//
// This serves only the sorts of whole items (CLV_METHOD_ITEMS), which are not exact. The exact
// order comes from traverse/walk.c, or sample by sample from raster/kernel/sort.h.
#include "base/sort.h"
#include "frame/capture.h"

typedef enum sort_key {
    KEY_END,
    KEY_CLASS,
    KEY_BUCKET,
    KEY_ORDER,
    KEY_PIPELINE,
    KEY_MATERIAL,
    KEY_SORTED, // 0 for `no_sort`.
    KEY_DEPTH_HIGH,
    KEY_DEPTH_LOW,
    KEY_RANK,
} sort_key;

enum { MOST_KEYS = 5 };

static const sort_key keys_of_sort[CLV_SORT_DIRECT + 1][MOST_KEYS] = {
    [CLV_SORT_STATE] = {KEY_BUCKET, KEY_PIPELINE, KEY_MATERIAL, KEY_DEPTH_HIGH, KEY_DEPTH_LOW},
    [CLV_SORT_BACK_TO_FRONT] = {KEY_SORTED, KEY_BUCKET, KEY_DEPTH_HIGH, KEY_DEPTH_LOW},
    [CLV_SORT_FRONT_TO_BACK] = {KEY_BUCKET, KEY_DEPTH_HIGH, KEY_DEPTH_LOW},
    [CLV_SORT_FIXED] = {KEY_ORDER},
    [CLV_SORT_DIRECT] = {KEY_RANK},
};

typedef struct sorting {
    const clv_frame *frame;
    const clv_pass *rule;
    clv_draw_item *items;
    uint32_t count;
    uint32_t *order; // Indices into `items`, with room for as many again.
} sorting;

// Orders as the depth does, with -0 equal to 0, and NaN as far as infinity.
static uint64_t depth_key(double depth)
{
    uint64_t bits;
    depth = isnan(depth) ? INFINITY : depth + 0.0;
    memcpy(&bits, &depth, sizeof bits);
    return bits >> 63 ? ~bits : bits | (uint64_t)1 << 63;
}

static uint32_t key_of(const sorting *job, const clv_item *item, sort_key key)
{
    const clv_object *object = &job->frame->objects.items[item->submission];
    bool far_first = job->rule->sort == CLV_SORT_BACK_TO_FRONT;
    if (far_first && object->no_sort && key != KEY_CLASS)
        return 0;
    // In the sorts by depth, a group's first object stands for all. Its members are neighbours in
    // input order, so equal keys keep them together.
    const clv_object *leader =
        job->rule->sort == CLV_SORT_STATE ? object : &job->frame->objects.items[object->leader];
    uint64_t depth = far_first ? ~depth_key(leader->depth) : depth_key(leader->depth);
    switch (key) {
    case KEY_CLASS:
        return item->pass_class;
    case KEY_BUCKET:
        return (uint32_t)leader->bucket;
    case KEY_ORDER:
        return clv_int_key(item->order);
    case KEY_PIPELINE:
        return (uint32_t)item->pipeline_key;
    case KEY_MATERIAL:
        return item->material;
    case KEY_DEPTH_HIGH:
        return (uint32_t)(depth >> 32);
    case KEY_DEPTH_LOW:
        return (uint32_t)depth;
    case KEY_RANK:
        return item->node == CLV_NONE ? CLV_NONE : job->frame->rank_of_node.items[item->node];
    default:
        return 1;
    }
}

// Items are large, so their keys are read in the order of memory, and only then gathered.
static void sort_by(const sorting *job, sort_key key)
{
    uint32_t *keys = job->order + job->count, differences = 0;
    for (uint32_t i = 0; i < job->count; i++) {
        keys[i] = key_of(job, &job->items[i].item, key);
        differences |= keys[i] ^ keys[0];
    }
    if (!differences)
        return;
    uint64_t *pairs = job->frame->pairs.items;
    for (uint32_t i = 0; i < job->count; i++)
        pairs[i] = clv_keyed(keys[job->order[i]], job->order[i]);
    clv_sort_keyed(pairs, pairs + job->count, job->count);
    for (uint32_t i = 0; i < job->count; i++)
        job->order[i] = (uint32_t)pairs[i];
}

static int by_callers_rule(void *data, uint32_t a, uint32_t b)
{
    const sorting *job = data;
    return job->rule->compare(job->rule->user, &job->items[a].item, &job->items[b].item);
}

// Follows each cycle of the permutation, so that every item moves once.
static void rearrange(const sorting *job)
{
    for (uint32_t start = 0; start < job->count; start++) {
        if (job->order[start] == start)
            continue;
        clv_draw_item first = job->items[start];
        for (uint32_t place = start, from; job->order[place] != place; place = from) {
            from = job->order[place];
            job->items[place] = from == start ? first : job->items[from];
            job->order[place] = place;
        }
    }
}

bool clv_capture_sort(const clv_capture *job, const clv_draw_pass *pass, const clv_pass *rule)
{
    clv_frame *frame = job->frame;
    uint32_t count = pass->items.count;
    if (pass->method != CLV_METHOD_ITEMS)
        return true;
    if (!clv_capture_resize(job, &frame->pairs, 2 * (size_t)count) ||
        !clv_capture_resize(job, &frame->indices, 2 * (size_t)count))
        return false;
    sorting sorter = {frame, rule, job->snapshot->items.items + pass->items.first, count,
                      frame->indices.items};
    for (uint32_t i = 0; i < count; i++)
        sorter.order[i] = i;
    if (rule->compare)
        clv_sort_indices(sorter.order, sorter.order + count, count, by_callers_rule, &sorter);
    for (int k = MOST_KEYS; k-- > 0;)
        if (keys_of_sort[rule->sort][k] != KEY_END)
            sort_by(&sorter, keys_of_sort[rule->sort][k]);
    if (!pass->translucent)
        sort_by(&sorter, KEY_CLASS);
    rearrange(&sorter);
    return true;
}

// Pushes a node's children so that the first to draw is on top, and returns how many there are.
static size_t push_children(const clv_scene_node *nodes, clv_node_id id, uint64_t *top)
{
    size_t count = 0;
    for (clv_node_id child = nodes[id].last_child; child != CLV_NONE;
         child = nodes[child].previous_sibling)
        top[count++] = clv_keyed(~clv_int_key(nodes[child].def.order), child);
    clv_sort_keyed(top, top + count, count);
    return count;
}

bool clv_capture_rank_nodes(const clv_capture *job)
{
    size_t count = job->scene->nodes.count;
    if (!clv_capture_resize(job, &job->frame->rank_of_node, count) ||
        !clv_capture_resize(job, &job->frame->pairs, 2 * count))
        return false;
    uint64_t *stack = job->frame->pairs.items; // Its second half is room for sorting.
    stack[0] = CLV_ROOT;
    for (size_t height = 1, rank = 0; height > 0; rank++) {
        clv_node_id id = (uint32_t)stack[--height];
        job->frame->rank_of_node.items[id] = (uint32_t)rank;
        height += push_children(job->scene->nodes.items, id, stack + height);
    }
    return true;
}
