// The outlines of a tree's pieces, with every corner that a neighbour puts on their edges.
//
// Nothing is matched by distance. Each edge of a piece lies on a seam, which is either an edge of
// the input or a cut through one triangle, and all the pieces along a seam take all of its points.
#ifndef CLV_EXPORT_MESH_STITCH_H
#define CLV_EXPORT_MESH_STITCH_H

#include "base/numbering.h"
#include "compiled/mesh_tree.h"

typedef struct clv_stitch {
    uint32_t point;    // A number in `points`.
    uint32_t seam;     // Of the edge that leaves it.
    double weights[3]; // Of the corners of the fragment's triangle.
} clv_stitch;

typedef CLV_ARRAY(clv_stitch) clv_stitches;

// The caller fills in the first three, and zeroes the rest.
typedef struct clv_seams {
    clv_context *context;
    const clv_mesh_tree *bsp;
    clv_vec3 shift;       // Added to each position before it is rounded to floats.
    clv_numbering points; // By clv_point_key() of the rounded position.
    clv_numbering seams;
    uint32_t *point_of_vertex;
    clv_stitches corners;    // Of the pieces alone, fragment after fragment.
    uint32_t *first_corners; // By fragment, with one more at the end.
    uint32_t *stops;         // The points of each seam, in order along it.
    uint32_t *first_stops;   // By seam, with one more at the end.
    uint8_t *axes;           // By seam: the one along which its points are ordered.
} clv_seams;

// False when memory runs out, like the next. Free them either way.
bool clv_seams_find(clv_seams *seams);

// Replaces `ring` with a fragment's outline.
bool clv_seams_ring(const clv_seams *seams, uint32_t fragment, clv_stitches *ring);

void clv_seams_free(clv_seams *seams);

static inline clv_vec3 clv_seams_position(const clv_seams *seams, uint32_t point)
{
    return clv_key_point(seams->points.keys.items[point]);
}

#endif
