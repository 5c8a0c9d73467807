// What lies in front of one face.
#ifndef CLV_VECTOR_COVER_H
#define CLV_VECTOR_COVER_H

#include "vector/visibility.h"

// In pixels. What comes no further than this into a polygon only touches it.
#define CLV_TOUCHING 1e-4

typedef struct clv_viewer {
    const clv_figure *figure;
    const clv_face *face;
    bool minds_glass; // Otherwise its level is of no account, and is given as 0.
    uint64_t steps;
} clv_viewer;

typedef struct clv_sight {
    const clv_face *hider; // An opaque face in front, or NULL.
    uint32_t level;
    bool shows; // Neither that nor the glass in front hides it.
} clv_sight;

clv_sight clv_cover_at(clv_viewer *viewer, clv_vec3 point);

// The lines that have what `hider` hides of the face in front of them all. Returns their number.
uint32_t clv_cover_lines(const clv_viewer *viewer, const clv_face *hider,
                         clv_plane lines[CLV_FLAT_CORNERS + 1]);

// A segment across which the sight may change: the end of a surface in front of the face, or where
// one passes through it.
typedef struct clv_divide {
    clv_vec3 ends[2];
    clv_plane line;
} clv_divide;

typedef CLV_ARRAY(clv_divide) clv_divides;

// Appends those that enter `cell`. False when memory runs out.
bool clv_cover_divides(clv_viewer *viewer, const clv_flat *cell, clv_divides *divides);

#endif
