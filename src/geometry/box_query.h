// Going through the items of a BVH whose boxes meet a box.
#ifndef CLV_GEOMETRY_BOX_QUERY_H
#define CLV_GEOMETRY_BOX_QUERY_H

#include "geometry/bvh.h"

typedef struct clv_box_query {
    const clv_bvh *bvh;
    clv_box box;
    uint32_t next, end; // What is left of the leaf in hand.
    uint32_t depth, stack[CLV_BVH_DEPTH + 1];
} clv_box_query;

static inline void clv_box_query_start(clv_box_query *query, const clv_bvh *bvh, clv_box box)
{
    query->bvh = bvh;
    query->box = box;
    query->next = query->end = query->stack[0] = 0;
    query->depth = bvh->nodes.count > 0;
}

// False past the last.
static inline bool clv_box_query_next(clv_box_query *query, uint32_t *item)
{
    const clv_bvh *bvh = query->bvh;
    for (;;) {
        while (query->next < query->end) {
            *item = bvh->order[query->next++];
            if (clv_boxes_meet(query->box, clv_box_widen(bvh->boxes[*item])))
                return true;
        }
        if (!query->depth)
            return false;
        uint32_t index = query->stack[--query->depth];
        const clv_bvh_node *node = &bvh->nodes.items[index];
        if (!clv_boxes_meet(query->box, clv_box_widen(node->box)))
            continue;
        if (node->count <= bvh->leaf_size) {
            query->next = node->first;
            query->end = node->first + node->count;
        } else {
            query->stack[query->depth++] = node->second_child;
            query->stack[query->depth++] = index + 1;
        }
    }
}

#endif
