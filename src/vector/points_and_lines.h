// Lists points, sprites, lines and outlines. They hide no surface by cutting it: within their depth
// layer they are painted over the surfaces, and over each other from far to near.
#ifndef CLV_VECTOR_POINTS_AND_LINES_H
#define CLV_VECTOR_POINTS_AND_LINES_H

#include "vector/display_list.h"
#include "vector/visibility.h"

// Names the node and the material of a path's first face, until another differs.
static inline void clv_name_path(const clv_projected_scene *scene, const clv_face *face,
                                 bool is_first, clv_display_path *path)
{
    const clv_item *item = &clv_face_item(scene, face)->source->item;
    path->node = is_first || path->node == item->node ? item->node : CLV_NONE;
    path->material = is_first || path->material == item->material ? item->material : CLV_NONE;
}

// The points, sprites and strokes, in the order of drawing.
typedef struct clv_loose_order {
    uint32_t *order; // A stroke's index, or the number of strokes plus a fragment's.
    size_t count, next;
} clv_loose_order;

// False when memory runs out. The caller frees `order`.
bool clv_sort_points_and_lines(const clv_visibility *visibility, clv_loose_order *loose);

// Appends those that are left of `depth_layer` and above. False when memory runs out.
bool clv_list_points_and_lines(const clv_visibility *visibility, clv_loose_order *loose,
                               uint32_t depth_layer, clv_figure *figure);

#endif
