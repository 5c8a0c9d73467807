// The scraps of the surfaces as a planar map: neighbours share their points, and know each other.
#ifndef CLV_VECTOR_PLANAR_MAP_H
#define CLV_VECTOR_PLANAR_MAP_H

#include "base/numbering.h"
#include "vector/visibility.h"

// In pixels. Points this close are one, and a point this close to an edge lies on it.
#define CLV_WELD (1.0 / 512)

typedef struct clv_stone {
    const clv_face *face;
    uint32_t level;
    uint32_t group; // Rises in the order of drawing, like the next.
    uint32_t path;
    uint32_t first_side, side_count;
} clv_stone;

// The edge that leaves a point, on its way round a stone.
typedef struct clv_stone_side {
    uint32_t from, to;
    uint32_t across; // A stone of the same level or, failing that, an opaque one; or CLV_NONE.
} clv_stone_side;

typedef struct clv_mosaic {
    const clv_figure *figure;
    clv_numbering cells; // Of a fine grid. Each holds the point of its number.
    CLV_ARRAY(clv_vec3) points;
    CLV_ARRAY(clv_stone) stones; // In the order of drawing.
    CLV_ARRAY(clv_stone_side) sides;
} clv_mosaic;

// False when memory runs out, like the next. Free it either way.
bool clv_mosaic_lay(clv_mosaic *mosaic, const clv_figure *figure);

// Finds or adds the point at a place.
bool clv_mosaic_point(clv_mosaic *mosaic, clv_vec3 at, uint32_t *point);

clv_box clv_mosaic_box(const clv_mosaic *mosaic, const clv_stone *stone);

// The line along a side, moved `inset` pixels into its stone. A side on the viewport's border stays
// where it is, since nothing shows beyond it.
clv_plane clv_mosaic_inset(const clv_mosaic *mosaic, const clv_stone_side *side, double inset);

void clv_mosaic_free(clv_mosaic *mosaic);

// Whether it is opaque and drawn before all else, whatever lies in front of it.
static inline bool clv_stone_comes_first(const clv_stone *stone)
{
    return stone->group == 0;
}

#endif
