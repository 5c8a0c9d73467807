#include "vector/screen_bvh.h"

#include "vector/screen_polygon.h"

enum { LEAF_THINGS = 4 };

bool clv_hierarchy_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                         clv_clustering *index)
{
    uint32_t *order = clv_alloc(context, count, sizeof *order);
    *index = (clv_clustering){context, boxes, order, LEAF_THINGS, {0}};
    return boxes && order && clv_cluster_range(index, 0, count);
}

void clv_hierarchy_free(clv_clustering *index)
{
    if (!index->context)
        return;
    clv_free(index->context, index->boxes);
    clv_free(index->context, index->order);
    clv_array_free(index->context, &index->clusters);
    *index = (clv_clustering){0};
}

void clv_search_box(clv_search *search, const clv_clustering *index, clv_box box)
{
    search->index = index;
    search->box = box;
    search->line = (clv_plane){{0, 0, 0}, 0};
    search->reach = 0;
    search->stack[0] = search->next = search->end = 0;
    search->depth = index->clusters.count > 0;
    search->steps = 0;
}

void clv_search_segment(clv_search *search, const clv_clustering *index, const clv_vec3 ends[2],
                        double reach, double floor)
{
    clv_box box = clv_flat_box(ends, 2);
    clv_search_box(search, index,
                   (clv_box){{box.min.x - reach, box.min.y - reach, floor},
                             {box.max.x + reach, box.max.y + reach, INFINITY}});
    search->line = clv_flat_line(ends[0], ends[1]);
    search->reach = reach;
}

static inline bool meets(clv_search *search, const clv_boxf *narrow)
{
    const clv_box *wanted = &search->box;
    clv_box box = clv_box_widen(*narrow);
    search->steps++;
    if ((box.min.x > wanted->max.x) | (box.max.x < wanted->min.x) | (box.min.y > wanted->max.y) |
        (box.max.y < wanted->min.y) | (box.max.z < wanted->min.z))
        return false;
    if (search->reach == 0)
        return true;
    clv_vec3 normal = search->line.normal, size = clv_sub(box.max, box.min);
    return fabs(clv_plane_distance(search->line, clv_box_centre(box))) <=
           (fabs(normal.x) * size.x + fabs(normal.y) * size.y) / 2 + search->reach;
}

bool clv_search_next(clv_search *search, uint32_t *thing)
{
    const clv_clustering *index = search->index;
    for (;;) {
        while (search->next < search->end) {
            *thing = index->order[search->next++];
            if (meets(search, &index->boxes[*thing]))
                return true;
        }
        if (!search->depth)
            return false;
        uint32_t at = search->stack[--search->depth];
        const clv_cluster *cluster = &index->clusters.items[at];
        if (!meets(search, &cluster->box))
            continue;
        if (cluster->count > LEAF_THINGS) {
            search->stack[search->depth++] = cluster->second_child;
            search->stack[search->depth++] = at + 1;
        } else {
            search->next = cluster->first;
            search->end = cluster->first + cluster->count;
        }
    }
}
