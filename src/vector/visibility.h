// What one camera shows, with its order worked out. The steps that figure.h lists fill it in.
#ifndef CLV_VECTOR_VISIBILITY_H
#define CLV_VECTOR_VISIBILITY_H

#include "base/error.h"
#include "vector/projected_scene.h"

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

#endif
