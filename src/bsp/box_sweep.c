#include "bsp/box_sweep.h"

#include "geometry/clip.h"
#include "geometry/triangle.h"

// An overlap no deeper than this is only rounding, as between the triangles of one ramp.
static double slack_of(const clv_moving_box *box)
{
    return 0x1p-12 * CLV_MAX(box->half_size.x, CLV_MAX(box->half_size.y, box->half_size.z));
}

typedef struct axis_search {
    const clv_moving_box *box;
    clv_vec3 corners[3]; // From the box's centre.
    double slack, least_rate;
    double deep_from, deep_until; // While they overlap by more than the slack on every axis so far.
    clv_box_contact latest;       // The last axis on which they come to touch.
    clv_box_contact shallowest;   // The axis of least overlap at the start, and that overlap.
} axis_search;

// False if the axis keeps them apart for ever.
static bool try_axis(axis_search *self, clv_vec3 axis)
{
    if (!(clv_dot(axis, axis) > 1e-18)) // The edge is parallel to the box's.
        return true;
    axis = clv_normalize(axis);
    double rate = clv_dot(axis, self->box->direction);
    if (rate < 0) {
        axis = clv_scale(axis, -1);
        rate = -rate;
    }
    double reach = clv_reach_along(axis, self->box->half_size);
    double low = INFINITY, high = -INFINITY, slack = CLV_MIN(self->slack, reach / 2);
    for (int i = 0; i < 3; i++) {
        double along = clv_dot(axis, self->corners[i]);
        low = CLV_MIN(low, along - reach);
        high = CLV_MAX(high, along + reach);
    }
    if (CLV_MIN(-low, high) < self->shallowest.distance)
        self->shallowest =
            (clv_box_contact){CLV_MIN(-low, high), clv_scale(axis, -low <= high ? -1 : 1)};
    if (rate <= self->least_rate)
        return low + slack <= 0 && high - slack >= 0;
    if (low / rate > self->latest.distance)
        self->latest = (clv_box_contact){low / rate, clv_scale(axis, -1)};
    self->deep_from = CLV_MAX(self->deep_from, (low + slack) / rate);
    self->deep_until = CLV_MIN(self->deep_until, (high - slack) / rate);
    return self->deep_from <= self->deep_until;
}

// The separating-axis test for moving convex shapes (Ericson, "Real-Time Collision Detection",
// 5.5.8). The triangle's own normal comes first, and so wins a tie.
bool clv_box_meets_triangle(const clv_moving_box *box, const clv_vec3 corners[3],
                            clv_box_contact *contact)
{
    axis_search self = {.box = box,
                        .slack = slack_of(box),
                        .least_rate = CLV_GRAZING * clv_length(box->direction),
                        .deep_until = INFINITY,
                        .latest.distance = -INFINITY,
                        .shallowest.distance = INFINITY};
    for (int i = 0; i < 3; i++)
        self.corners[i] = clv_sub(corners[i], box->centre);
    if (!try_axis(&self, clv_normalize(clv_area_normal(corners))) ||
        !try_axis(&self, clv_unit_axis(0)) || !try_axis(&self, clv_unit_axis(1)) ||
        !try_axis(&self, clv_unit_axis(2)))
        return false;
    for (int i = 0; i < 3; i++) {
        clv_vec3 edge = clv_normalize(clv_sub(corners[(i + 1) % 3], corners[i]));
        for (int axis = 0; axis < 3; axis++)
            if (!try_axis(&self, clv_cross(edge, clv_unit_axis(axis))))
                return false;
    }
    *contact =
        self.latest.distance >= 0 ? self.latest : (clv_box_contact){0, self.shallowest.normal};
    return clv_dot(contact->normal, box->direction) < -self.least_rate;
}

clv_vec3 clv_box_touch_point(const clv_moving_box *box, double distance, const clv_vec3 corners[3])
{
    clv_vec3 centre = clv_add(box->centre, clv_scale(box->direction, distance));
    clv_vec3 parts[2][CLV_MAX_FRAGMENT_CORNERS + 1] = {{corners[0], corners[1], corners[2]}};
    uint32_t count = 3;
    for (int side = 0; side < 6 && count; side++) {
        clv_vec3 inwards = clv_scale(clv_unit_axis(side / 2), side % 2 ? -1 : 1);
        double reach = clv_component(box->half_size, side / 2) + slack_of(box);
        count = clv_clip_polygon(parts[side % 2], count,
                                 (clv_plane){inwards, reach - clv_dot(inwards, centre)},
                                 parts[(side + 1) % 2]);
    }
    if (!count) {
        double weights[3];
        clv_nearest_weights(corners, centre, weights);
        return clv_blend_corners(corners, weights);
    }
    clv_vec3 sum = {0, 0, 0};
    for (uint32_t i = 0; i < count; i++)
        sum = clv_add(sum, clv_sub(parts[0][i], parts[0][0]));
    return clv_add(parts[0][0], clv_scale(sum, 1.0 / count));
}
