#include "vector/screen_bvh.h"

#include "vector/screen_polygon.h"

#include <assert.h>

enum { LEAF_BOXES = 4 };

bool clv_screen_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                          clv_bvh *index)
{
    return clv_bvh_build(context, boxes, count, LEAF_BOXES, index);
}

void clv_screen_query_box(clv_screen_query *query, const clv_bvh *index, clv_box box)
{
    query->index = index;
    query->box = box;
    query->line = (clv_plane){{0, 0, 0}, 0};
    query->radius = 0;
    query->stack[0] = query->next = query->end = 0;
    query->depth = index->nodes.count > 0;
    query->steps = 0;
}

void clv_screen_query_segment(clv_screen_query *query, const clv_bvh *index, const clv_vec3 ends[2],
                              double radius, double floor)
{
    clv_box box = clv_box_of_points(ends, 2);
    clv_screen_query_box(query, index,
                         (clv_box){{box.min.x - radius, box.min.y - radius, floor},
                                   {box.max.x + radius, box.max.y + radius, INFINITY}});
    query->line = clv_line2d(ends[0], ends[1]);
    query->radius = radius;
}

static inline bool meets(clv_screen_query *query, const clv_boxf *narrow)
{
    const clv_box *wanted = &query->box;
    clv_box box = clv_box_widen(*narrow);
    query->steps++;
    if ((box.min.x > wanted->max.x) | (box.max.x < wanted->min.x) | (box.min.y > wanted->max.y) |
        (box.max.y < wanted->min.y) | (box.max.z < wanted->min.z))
        return false;
    if (query->radius == 0)
        return true;
    clv_vec3 normal = query->line.normal, size = clv_sub(box.max, box.min);
    return fabs(clv_plane_distance(query->line, clv_box_centre(box))) <=
           (fabs(normal.x) * size.x + fabs(normal.y) * size.y) / 2 + query->radius;
}

bool clv_screen_query_next(clv_screen_query *query, uint32_t *found)
{
    const clv_bvh *index = query->index;
    for (;;) {
        while (query->next < query->end) {
            *found = index->order[query->next++];
            if (meets(query, &index->boxes[*found]))
                return true;
        }
        if (!query->depth)
            return false;
        uint32_t at = query->stack[--query->depth];
        const clv_bvh_node *cluster = &index->nodes.items[at];
        if (!meets(query, &cluster->box))
            continue;
        if (cluster->count > LEAF_BOXES) {
            assert(query->depth + 2 <= CLV_COUNT_OF(query->stack));
            query->stack[query->depth++] = cluster->second_child;
            query->stack[query->depth++] = at + 1;
        } else {
            query->next = cluster->first;
            query->end = cluster->first + cluster->count;
        }
    }
}
