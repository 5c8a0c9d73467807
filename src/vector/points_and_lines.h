// Lists points, sprites, lines and outlines. They hide no surface by cutting it: within their level
// they are painted over the surfaces, and over each other from far to near.
#ifndef CLV_VECTOR_POINTS_AND_LINES_H
#define CLV_VECTOR_POINTS_AND_LINES_H

#include "vector/display_list.h"
#include "vector/visibility.h"

// The points, sprites and strokes, in the order of drawing.
typedef struct clv_marks {
    uint32_t *order; // A stroke's index, or the number of strokes plus a scrap's.
    size_t count, next;
} clv_marks;

// False when memory runs out. The caller frees `order`.
bool clv_marks_sort(const clv_figure *figure, clv_marks *marks);

// Appends those that are left of `level` and above. False when memory runs out.
bool clv_marks_write(const clv_figure *figure, clv_marks *marks, uint32_t level,
                     clv_display_list *list);

#endif
