// Which side of a plane each fragment of a node goes to.
#ifndef CLV_BSP_BUILDER_SPLIT_H
#define CLV_BSP_BUILDER_SPLIT_H

#include "bsp/builder/fragments.h"

// A bit for each side that a fragment reaches.
typedef enum clv_plane_side { CLV_IN_PLANE, CLV_IN_FRONT, CLV_BEHIND, CLV_ACROSS } clv_plane_side;

static inline clv_plane_side clv_sides_of(clv_distance_range range, double tolerance)
{
    return (range.high > tolerance) * CLV_IN_FRONT | (range.low < -tolerance) * CLV_BEHIND;
}

// The caller gives both arrays room for every fragment.
typedef struct clv_split {
    clv_fragment_list fragments;
    float widest; // At least the tolerance of every fragment. A split lowers it to the greatest.
    clv_planef plane;
    uint8_t *sides;   // A clv_plane_side for each fragment.
    size_t counts[4]; // By clv_plane_side.
    uint32_t *near;   // The fragments that touch the plane and are nearly parallel to it.
    size_t near_count;
    bool too_many_cuts; // A fragment that has CLV_MAX_CUTS would get another.
} clv_split;

// Fills in `plane` and all that follows it.
void clv_split_by(clv_split *split, clv_planef plane);

// Whether each child gets fewer fragments than the node has, which is why a build ends.
static inline bool clv_split_makes_progress(const clv_split *split)
{
    return split->counts[CLV_IN_PLANE] ||
           (split->counts[CLV_IN_FRONT] && split->counts[CLV_BEHIND]);
}

// If the split would part surfaces that overlap in one plane, splits by their plane instead.
void clv_keep_coplanar_together(clv_split *split);

#endif
