#include "bsp/hull_sweep.h"

#include "geometry/clip.h"

enum { MOST_PENDING = 256 };

// In the level's units: more than the rounding of a plane, and how far past its end a path is
// followed to see whether it sinks in by that much.
static const double nudge = 1.0 / 64, look_ahead = 256;

// A point in the hull -----------------------------------------------------------------------------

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

// Smaller shapes ---------------------------------------------------------------------------------

// The player's box can cover a smaller one from the middle or from either end of each axis.
enum { COVERS = 3 * 3 * 3 };

// In the level's units: how far to each side of a surface its two sides are looked at.
static const double probe_depth = 0.25;

typedef struct small_shape {
    const clv_volumes_def *def;
    clv_moving_box box;
    double radius;
    clv_vec3 middle, half_size; // Of the hull's own box.
} small_shape;

static clv_vec3 to_place(clv_vec3 half_size, int place)
{
    static const double sides[3] = {0, 1, -1};
    return (clv_vec3){half_size.x * sides[place % 3], half_size.y * sides[place / 3 % 3],
                      half_size.z * sides[place / 9]};
}

// The hull's point for a cover of the box at `centre`. It leaves out a sliver, so as to be clear of
// what the box rests on.
static clv_vec3 cover_of(const small_shape *self, clv_vec3 centre, int cover)
{
    clv_vec3 spare = clv_add(clv_sub(self->half_size, self->box.half_size),
                             (clv_vec3){2 * nudge, 2 * nudge, 2 * nudge});
    return clv_add(clv_sub(centre, self->middle), to_place(spare, cover));
}

static bool is_wall(const clv_volumes_def *def, clv_vec3 point)
{
    return def->volume_count &&
           clv_tree_contents(def, def->volumes[0].root, point) == CLV_CONTENTS_SOLID;
}

static bool is_free(const small_shape *self, clv_vec3 point)
{
    return clv_tree_contents(self->def, self->def->hull.root, point) != CLV_CONTENTS_SOLID;
}

// Whether a box may overlap the solid of the level's own tree. It errs towards yes.
static bool may_touch_wall(const clv_volumes_def *def, clv_vec3 centre, clv_vec3 half_size)
{
    int32_t pending[MOST_PENDING], *top = pending;
    if (def->volume_count)
        *top++ = def->volumes[0].root;
    for (uint64_t steps = 4 * (uint64_t)def->node_count; top > pending; steps--) {
        int32_t child = *--top;
        if (child == clv_volume_leaf(CLV_CONTENTS_SOLID) || !steps ||
            top + 2 > pending + MOST_PENDING)
            return true;
        if (child < 0)
            continue;
        clv_plane plane = clv_plane_widen(def->nodes[child].plane);
        double height = clv_plane_distance(plane, centre);
        double reach = clv_reach_along(plane.normal, half_size);
        if (height >= -reach)
            *top++ = def->nodes[child].children[0];
        if (height < reach)
            *top++ = def->nodes[child].children[1];
    }
    return false;
}

// Whether the box at `centre` rests against a face with this normal. It may be a clip brush's, or a
// wall's that is not drawn.
static bool touches_face(const small_shape *self, clv_vec3 centre, clv_vec3 normal)
{
    clv_vec3 step = clv_scale(normal, probe_depth), half = self->box.half_size;
    for (int cover = 0; cover < COVERS; cover++)
        if (is_free(self, clv_sub(cover_of(self, centre, cover), step)))
            return false;
    for (int cover = 0; cover < COVERS; cover++) {
        clv_vec3 point = cover_of(self, centre, cover);
        if (is_free(self, clv_add(point, step)) &&
            !may_touch_wall(self->def, clv_add(clv_sub(point, step), self->middle),
                            self->half_size))
            return true;
    }
    // Only points are certain: a box may reach past each plane of a leaf and still miss the leaf.
    clv_vec3 core = {CLV_MAX(half.x - nudge, 0), CLV_MAX(half.y - nudge, 0),
                     CLV_MAX(half.z - nudge, 0)};
    for (int place = 0; place < COVERS; place++) {
        clv_vec3 point = clv_add(centre, to_place(core, place));
        if (is_wall(self->def, clv_sub(point, step)) && !is_wall(self->def, clv_add(point, step)))
            return true;
    }
    return false;
}

// A plane of the hull, moved back by the player's reach, is that of the brush which it came from.
static bool meets_face(const small_shape *self, clv_plane plane, double end,
                       clv_box_contact *contact)
{
    const clv_moving_box *box = &self->box;
    if (clv_dot(plane.normal, box->direction) > 0)
        plane = clv_plane_flip(plane);
    double height = clv_plane_distance(plane, clv_sub(box->centre, self->middle)) +
                    clv_reach_along(plane.normal, clv_sub(self->half_size, box->half_size));
    double distance = CLV_MAX(height - self->radius, 0) / -clv_dot(plane.normal, box->direction);
    clv_vec3 touching = clv_sub(clv_add(box->centre, clv_scale(box->direction, distance)),
                                clv_scale(plane.normal, CLV_MIN(height, self->radius)));
    if (height < -nudge || !(distance <= end) || !touches_face(self, touching, plane.normal))
        return false;
    *contact = (clv_box_contact){distance, clv_normalize(plane.normal)};
    return true;
}

// The planes to try are those at which its covers stop.
static bool small_shape_meets_hull(const small_shape *self, double end, clv_box_contact *contact)
{
    const clv_volume_node *entries[COVERS];
    int count = 0;
    clv_vec3 direction = self->box.direction;
    double reach = end + (self->radius > 0 ? look_ahead : 1) / clv_length(direction);
    for (int cover = 0; cover < COVERS; cover++) {
        clv_vec3 from = cover_of(self, self->box.centre, cover);
        if (!is_free(self, from))
            continue;
        entries[count] = trace_point(self->def, from, direction, reach).entry;
        if (!entries[count])
            return false;
        int first = 0;
        while (entries[first] != entries[count])
            first++;
        count += first == count;
    }
    bool meets = false;
    for (int i = 0; i < count; i++)
        meets |= meets_face(self, clv_plane_widen(entries[i]->plane),
                            meets ? contact->distance : end, contact);
    return meets;
}

// Any shape --------------------------------------------------------------------------------------

bool clv_box_meets_hull(const clv_moving_box *box, double radius, const clv_volumes_def *def,
                        double end, clv_box_contact *contact)
{
    clv_box own = clv_box_widen(def->hull.box);
    small_shape part = {def, *box, radius, clv_box_centre(own), {0, 0, 0}};
    part.half_size = clv_sub(own.max, part.middle);
    clv_vec3 spare = clv_sub(box->half_size, part.half_size);
    bool is_smaller = CLV_MIN(spare.x, CLV_MIN(spare.y, spare.z)) < -nudge;
    spare = (clv_vec3){CLV_MAX(spare.x, 0), CLV_MAX(spare.y, 0), CLV_MAX(spare.z, 0)};
    part.box.half_size = clv_sub(box->half_size, spare);
    int loose_axes = (spare.x > nudge) | (spare.y > nudge) << 1 | (spare.z > nudge) << 2;
    bool meets = false;
    for (int corner = 0; corner < 8; corner++) {
        part.box.centre = clv_add(box->centre, to_corner(spare, corner));
        clv_box_contact found;
        if (corner & ~loose_axes ||
            !(is_smaller ? small_shape_meets_hull(&part, end, &found)
                         : point_meets_hull(def, clv_sub(part.box.centre, part.middle),
                                            box->direction, end, &found)))
            continue;
        *contact = found;
        end = found.distance;
        meets = true;
    }
    return meets;
}
