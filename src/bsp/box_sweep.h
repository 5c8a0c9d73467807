// An axis-aligned box that moves along a line, against one triangle.
#ifndef CLV_BSP_BOX_SWEEP_H
#define CLV_BSP_BOX_SWEEP_H

#include "scene/volumes.h"

// What closes on a surface at less than this many radians slides past it. Else what rests on a
// floor would catch on the edge of each triangle that it came to.
#define CLV_GRAZING 1e-5

typedef struct clv_moving_box {
    clv_vec3 centre, half_size, direction;
} clv_moving_box;

typedef struct clv_box_contact {
    double distance; // In lengths of the direction.
    clv_vec3 normal; // Of unit length, towards the box.
} clv_box_contact;

// False if the box never does more than brush the triangle. One that it overlaps from the start
// is met at 0 if it moves further in, and otherwise not at all.
bool clv_box_meets_triangle(const clv_moving_box *box, const clv_vec3 corners[3],
                            clv_box_contact *contact);

// The middle of what the box covers of a triangle that it touches, at `distance`.
clv_vec3 clv_box_touch_point(const clv_moving_box *box, double distance, const clv_vec3 corners[3]);

#endif
