// What one camera shows, with its order worked out. The steps that make.h lists fill it in.
#ifndef CLV_VECTOR_VISIBILITY_H
#define CLV_VECTOR_VISIBILITY_H

#include "vector/display_list.h"
#include "vector/strokes.h"

enum { CLV_MOST_LEVELS = 1 << 20 };

// A convex part of a face that shows, at one level.
typedef struct clv_scrap {
    uint32_t face, level;
    uint32_t first_corner, corner_count;
} clv_scrap;

typedef struct clv_scraps {
    CLV_ARRAY(clv_scrap) scraps;
    CLV_ARRAY(clv_vec3) corners;
} clv_scraps;

// Fills in the scrap's `first_corner`. False when memory runs out.
bool clv_scraps_add(clv_context *context, clv_scraps *all, clv_scrap scrap,
                    const clv_vec3 *corners);
void clv_scraps_free(clv_context *context, clv_scraps *all);

static inline const clv_vec3 *clv_scrap_corners(const clv_scraps *all, const clv_scrap *scrap)
{
    return all->corners.items + scrap->first_corner;
}

typedef struct clv_figure {
    clv_context *context;
    clv_sketch sketch;
    // By face. Bit k is set if no surface like it goes on across the edge that leaves corner k.
    uint32_t *contours;
    uint32_t *facets; // By face: the first face of its facet.
    // By subject: it hides something translucent, so it is drawn among the levels and not first.
    atomic_bool *raised;
    bool is_stacked;
    clv_scraps peeled;
    clv_strokes strokes;
} clv_figure;

void clv_figure_free(clv_figure *figure);

// False when memory runs out.
bool clv_figure_find_contours(clv_figure *figure);

// Fills in `peeled` or, if that is too much work, sets `is_stacked` and leaves it to the next.
bool clv_figure_peel(clv_figure *figure, clv_error *error);
bool clv_figure_stack(clv_figure *figure, clv_error *error);

// Fills `pile` with pieces of the faces, from far to near. The caller frees it either way.
bool clv_pile_sort(const clv_figure *figure, clv_scraps *pile, clv_error *error);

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

// Writes the surfaces, with the marks in their places among them. False when memory runs out.
bool clv_figure_write(const clv_figure *figure, bool uses_groups, clv_display_list *list);

#endif
