#include "bsp/box_sweep.h"

#include "geometry/clip.h"
#include "geometry/triangle.h"

static clv_vec3 axis_of(int axis)
{
    return (clv_vec3){axis == 0, axis == 1, axis == 2};
}

// Triangles --------------------------------------------------------------------------------------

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
    double reach =
        clv_dot((clv_vec3){fabs(axis.x), fabs(axis.y), fabs(axis.z)}, self->box->half_size);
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
    if (!try_axis(&self, clv_normalize(clv_area_normal(corners))) || !try_axis(&self, axis_of(0)) ||
        !try_axis(&self, axis_of(1)) || !try_axis(&self, axis_of(2)))
        return false;
    for (int i = 0; i < 3; i++) {
        clv_vec3 edge = clv_normalize(clv_sub(corners[(i + 1) % 3], corners[i]));
        for (int axis = 0; axis < 3; axis++)
            if (!try_axis(&self, clv_cross(edge, axis_of(axis))))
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
        clv_vec3 inwards = clv_scale(axis_of(side / 2), side % 2 ? -1 : 1);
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

// Clipping hulls ---------------------------------------------------------------------------------

enum { MOST_PENDING = 256 };

// In the level's units: more than the rounding of a plane, and how far past its end a path is
// followed to see whether it sinks in by that much.
static const double nudge = 1.0 / 64, look_ahead = 256;

typedef struct hull_span {
    int32_t child;
    const clv_volume_node *entry; // Whose plane the span starts in, or NULL.
    double start, end;
} hull_span;

// The first span in the solid, for a point that starts outside it. It has no entry if there is
// none.
static hull_span trace_point(const clv_volumes_def *def, clv_vec3 from, clv_vec3 direction,
                             double end)
{
    hull_span pending[MOST_PENDING], *top = pending;
    *top++ = (hull_span){def->hull.root, NULL, 0, end};
    double least_rate = CLV_GRAZING * clv_length(direction);
    for (uint64_t steps = 4 * (uint64_t)def->node_count; top > pending;) {
        hull_span span = *--top;
        for (; span.child >= 0 && steps && top < pending + MOST_PENDING; steps--) {
            const clv_volume_node *node = &def->nodes[span.child];
            clv_plane plane = clv_plane_widen(node->plane);
            double height = clv_plane_distance(plane, from),
                   rate = clv_dot(plane.normal, direction);
            if (fabs(rate) <= least_rate) {
                span.child = node->children[height < 0];
                continue;
            }
            double crossing = -height / rate;
            bool is_behind = (rate > 0) == (crossing >= span.start);
            if (crossing >= span.start && crossing < span.end) {
                *top++ = (hull_span){node->children[!is_behind], node, crossing, span.end};
                span.end = crossing;
            }
            span.child = node->children[is_behind];
        }
        if (span.child == clv_volume_leaf(CLV_CONTENTS_SOLID) && span.entry &&
            span.start < span.end)
            return span;
    }
    return (hull_span){0};
}

static clv_vec3 to_corner(clv_vec3 half_size, int corner)
{
    return clv_box_corner((clv_box){clv_scale(half_size, -1), half_size}, corner);
}

// A path that only touches the solid is free. So it is moved a little each way, and goes as far as
// the best of those.
static bool point_meets_hull(const clv_volumes_def *def, clv_vec3 from, clv_vec3 direction,
                             double end, clv_box_contact *contact)
{
    hull_span farthest = {.start = -1};
    for (int corner = 0; corner < 8; corner++) {
        clv_vec3 start = clv_add(from, to_corner((clv_vec3){nudge, nudge, nudge}, corner));
        if (clv_tree_contents(def, def->hull.root, start) == CLV_CONTENTS_SOLID)
            continue;
        hull_span span =
            trace_point(def, start, direction, end + look_ahead / clv_length(direction));
        if (!span.entry)
            return false;
        if (span.start > farthest.start)
            farthest = span;
    }
    if (!farthest.entry)
        return false;
    clv_plane plane = clv_plane_widen(farthest.entry->plane);
    double rate = clv_dot(plane.normal, direction);
    *contact = (clv_box_contact){CLV_MAX(-clv_plane_distance(plane, from) / rate, 0),
                                 clv_normalize(clv_scale(plane.normal, rate < 0 ? 1 : -1))};
    return contact->distance <= end;
}

// A larger box is the hull's own in each of its corners.
bool clv_box_meets_hull(const clv_moving_box *box, const clv_volumes_def *def, double end,
                        clv_box_contact *contact)
{
    clv_box own = clv_box_widen(def->hull.box);
    clv_vec3 middle = clv_box_centre(own);
    clv_vec3 spare = clv_sub(box->half_size, clv_sub(own.max, middle));
    if (CLV_MIN(spare.x, CLV_MIN(spare.y, spare.z)) < -nudge)
        return false;
    int loose_axes = (spare.x > nudge) | (spare.y > nudge) << 1 | (spare.z > nudge) << 2;
    bool meets = false;
    for (int corner = 0; corner < 8; corner++) {
        clv_vec3 from = clv_add(clv_sub(box->centre, middle), to_corner(spare, corner));
        clv_box_contact found;
        if (corner & ~loose_axes || !point_meets_hull(def, from, box->direction, end, &found))
            continue;
        *contact = found;
        end = found.distance;
        meets = true;
    }
    return meets;
}
