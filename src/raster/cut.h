// The line that a cutting plane makes across a triangle on the screen, traced in double precision.
//
// The kernels find most such lines more cheaply. This is for a triangle that has been clipped, and
// for a plane that is seen almost edge-on: that parts near from far along one line of the screen,
// on which all the triangles that it cuts must agree.
#ifndef CLV_RASTER_CUT_H
#define CLV_RASTER_CUT_H

#include "raster/clip.h"

// A level line is given this tilt, so that it still has a crossing in each row.
#define CLV_LEAST_TILT 0x1p-30
// Moves a line this many pixels left, which sends all the samples that lie on it to one side.
#define CLV_CUT_NUDGE 0x1p-20

// In a row, the first pixel whose centre is on or past the line is floor(intercept + slope * row).
typedef struct clv_cut_line {
    double slope, intercept;
    bool front_is_left;
} clv_cut_line;

// A triangle, as it is and as it shows.
typedef struct clv_seen_triangle {
    clv_vec3 corners[3]; // In the geometry's coordinates.
    clv_weights weights; // From the viewport's centre.
    bool clipped;        // If so, `snapped` means nothing.
    clv_snapped snapped[3];
} clv_seen_triangle;

// False if the true line would take a fragment of the snapped triangle out of its box.
bool clv_trace_cut(const clv_source *source, const clv_seen_triangle *triangle, clv_plane plane,
                   clv_cut_line *line);

// A box, in subpixels, round all that the line leaves of another.
clv_rect clv_narrow_to_cut(clv_rect box, clv_cut_line line, bool keeps_right);

#endif
