// Handing a batch to the rasteriser.
//
// The walk has filled its slots in drawing order, except within convex leaves: which side of one a
// fragment is on is known only once it has been projected. A set of slots is one word.
#include "traverse/batch.h"

#include "base/image.h"
#include "traverse/slivers.h"

typedef struct slot_list {
    uint32_t count;
    uint8_t slots[CLV_BATCH_SIZE];
} slot_list;

static inline void list_set(slot_list *list, uint64_t set)
{
    uint32_t count = list->count;
    for (; set; set &= set - 1)
        list->slots[count++] = (uint8_t)__builtin_ctzll(set);
    list->count = count;
}

// The slots that have a mark. The product brings the low bits of eight bytes together in the top
// one.
static inline uint64_t marked(const clv_walker *walker, uint8_t mark)
{
    uint64_t set = 0;
    for (int first = 0; first < CLV_BATCH_SIZE; first += 8) {
        uint64_t marks;
        memcpy(&marks, walker->marks + first, sizeof marks);
        set |= ((marks / mark & 0x0101010101010101) * 0x0102040810204080 >> 56) << first;
    }
    return set;
}

// Within one side of a convex solid, only fragments of one sublist can overlap. So it is enough to
// bring those of the first side forward, in the few leaves where they are not yet.
static void list_in_order(const clv_walker *walker, clv_batch_visibility seen, slot_list *list)
{
    uint64_t near_side = seen.front ^ marked(walker, CLV_FACES_IN), left = seen.live;
    if (walker->side != CLV_BOTH_SIDES)
        left &= walker->side == CLV_NEAR_SIDE ? near_side : ~near_side;
    uint64_t early = clv_walks_near_first(walker) ? near_side : ~near_side;
    uint64_t continuing = left & early && left & ~early ? marked(walker, CLV_CONTINUES_LEAF) : 0;
    for (uint64_t overtaken = continuing & early & ~(early << 1); overtaken;) {
        uint64_t before = (overtaken & -overtaken) - 1, later_starts = ~continuing & ~before;
        uint64_t before_leaf = ((uint64_t)1 << (63 - __builtin_clzll(~continuing & before))) - 1;
        uint64_t after_leaf = later_starts | -later_starts;
        list_set(list, left & (before_leaf | (early & ~after_leaf)));
        list_set(list, left & ~before_leaf & ~early & ~after_leaf);
        left &= after_leaf;
        overtaken &= after_leaf;
    }
    list_set(list, left);
}

// Neighbouring numbers get unlike colours, none of them dark.
static uint32_t fragment_tint(uint32_t primitive)
{
    uint32_t mixed = (primitive + 1) * 0x9E3779B1U;
    mixed = (mixed ^ mixed >> 15) * 0x85EBCA6BU;
    return clv_pack_rgba(64 + (mixed >> 24) * 3 / 4, 64 + (mixed >> 16 & 255) * 3 / 4,
                         64 + (mixed >> 8 & 255) * 3 / 4, 255);
}

static void record(clv_walker *walker, clv_step step)
{
    walker->out_of_memory |= !clv_array_push(walker->plan->context, walker->record, step);
}

static void record_slot(clv_walker *walker, uint32_t slot)
{
    const clv_batch *batch = &walker->batch;
    clv_step step = *walker->step;
    step.rect = batch->scissors[slot];
    step.kind = batch->whole ? CLV_STEP_TRIANGLES : CLV_STEP_FRAGMENTS;
    step.first = clv_batch_item(batch, slot);
    step.end = step.first + 1;
    step.in_sort_mask = batch->in_sort_mask;
    record(walker, step);
}

void clv_walker_flush(clv_walker *walker)
{
    clv_batch *batch = &walker->batch;
    if (!batch->count)
        return;
    for (uint32_t slot = batch->count; slot % CLV_MAX_LANES; slot++) {
        batch->primitives[slot] = batch->primitives[0];
        batch->scissors[slot] = batch->scissors[0];
    }
    if (walker->plan->snapshot->view.shade == CLV_SHADE_FRAGMENTS)
        for (uint32_t slot = 0; slot < batch->count; slot++)
            batch->tints[slot] = fragment_tint(clv_batch_item(batch, slot));

    slot_list list;
    list.count = 0;
    clv_batch_visibility seen = walker->plan->kernels->set_up(walker->tile, batch);
    if (seen.slivers && !walker->record)
        seen.live &= ~clv_stray_slivers(walker->plan, walker->step->placement, batch, walker->rect,
                                        seen.slivers);
    list_in_order(walker, seen, &list);
    for (uint32_t i = 0; walker->record && i < list.count; i++)
        record_slot(walker, list.slots[i]);
    if (!walker->record && list.count)
        walker->plan->kernels->draw(walker->tile, list.slots, list.count);
    batch->count = 0;
    memset(walker->marks, 0, sizeof walker->marks);
}

void clv_walker_add_range(clv_walker *walker, uint32_t first, uint32_t end, bool backwards,
                          clv_rect scissor, uint8_t mark)
{
    clv_batch *batch = &walker->batch;
    uint32_t primitive = backwards ? end - 1 : first, step = backwards ? UINT32_MAX : 1;
    for (uint32_t left = end - first; left;) {
        if (batch->count == CLV_BATCH_SIZE)
            clv_walker_flush(walker);
        size_t slot = batch->count, some = CLV_MIN(left, CLV_BATCH_SIZE - batch->count);
        batch->count += some;
        left -= some;
        for (size_t full = slot + some; slot < full; slot++, primitive += step) {
            batch->primitives[slot] = primitive;
            batch->scissors[slot] = scissor;
            walker->marks[slot] = mark;
        }
    }
}

void clv_walker_mark_group(clv_walker *walker, clv_step_kind kind, clv_rect rect)
{
    const clv_kernels *kernels = walker->plan->kernels;
    clv_walker_flush(walker);
    if (walker->record)
        record(walker, (clv_step){rect, .kind = (uint8_t)kind});
    else
        (kind == CLV_STEP_OPEN ? kernels->open_group : kernels->close_group)(walker->tile);
}
