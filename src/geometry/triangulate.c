// Ear clipping, after Meisters. An ear is a convex corner whose triangle holds no other corner.
// Only a corner that is not convex can spoil an ear, and a k-d tree finds those. Clipping an ear
// changes only its neighbours, so a queue replaces the search for the next. A face of n corners
// takes n log n steps as a rule, and n sqrt(n) if its triangles must be long and thin.
#include "geometry/triangulate.h"

#include "base/sort.h"

#include <float.h>

// How often a face that has run out of ears is searched anew, before it is clipped regardless.
enum { MAX_SEARCHES = 8 };

typedef struct face_point {
    double x, y;
} face_point;

typedef struct corner {
    face_point at;
    uint32_t vertex, previous, next;
    uint32_t ticket;    // Its latest place in the queue. Earlier ones no longer count.
    bool edge_is_input; // The edge to `next`.
    bool is_gone;
} corner;

typedef struct extent {
    face_point min, max;
} extent;

struct clv_triangulator {
    corner *corners;
    // The corners that were not convex at first, as clv_keyed() values in k-d order: the middle
    // of a range splits it, and has the range's box at the same index.
    uint64_t *blockers, *spare;
    extent *boxes;
    uint32_t *queue;
    uint32_t head, tail;
    uint32_t blocker_count, remaining;
    uint32_t survivor; // Some corner that is not gone.
    double tolerance;  // A corner this close to a line counts as lying on it.
    clv_triangle_list list;
};

clv_triangulator *clv_triangulator_create(clv_context *context, uint32_t max_corners)
{
    // The queue holds each corner once, and two more for each that is clipped.
    size_t count = max_corners, queue_size = 3 * count;
    size_t bytes = sizeof(clv_triangulator) + queue_size * sizeof(uint32_t) +
                   count * (sizeof(corner) + 2 * sizeof(uint64_t) + sizeof(extent));
    clv_triangulator *face = clv_alloc(context, 1, bytes);
    if (!face)
        return NULL;
    face->corners = (corner *)(face + 1);
    face->blockers = (uint64_t *)(face->corners + count);
    face->spare = face->blockers + count;
    face->boxes = (extent *)(face->spare + count);
    face->queue = (uint32_t *)(face->boxes + count);
    return face;
}

static bool coincide(face_point a, face_point b)
{
    return a.x == b.x && a.y == b.y;
}

// Positive if `p` is to the left of the line from `a` to `b`.
static double side(face_point a, face_point b, face_point p)
{
    return (b.x - a.x) * (p.y - a.y) - (b.y - a.y) * (p.x - a.x);
}

// What side() gives for a point at the tolerance, or a little more.
static double slack(const clv_triangulator *face, face_point a, face_point b)
{
    return face->tolerance * (fabs(b.x - a.x) + fabs(b.y - a.y));
}

static bool is_convex(const clv_triangulator *face, const corner *tip)
{
    face_point before = face->corners[tip->previous].at, after = face->corners[tip->next].at;
    return side(after, before, tip->at) > slack(face, after, before);
}

clv_vec3 clv_polygon_normal(const clv_vec3f *positions, const uint32_t *vertices, uint32_t count)
{
    clv_vec3 sum = {0, 0, 0}, last = sum, first = clv_widen(positions[vertices ? vertices[0] : 0]);
    for (uint32_t i = 1; i < count; i++) {
        clv_vec3 spoke = clv_sub(clv_widen(positions[vertices ? vertices[i] : i]), first);
        sum = clv_add(sum, clv_cross(last, spoke));
        last = spoke;
    }
    return sum;
}

// Lays the corners out as they look from along the normal, which is exact if that is an axis.
static void flatten(clv_triangulator *face, const clv_vec3f *positions, const uint32_t *vertices,
                    uint32_t count, clv_vec3 normal)
{
    clv_vec3 aside = fabs(normal.x) < 0.5 ? (clv_vec3){1, 0, 0} : (clv_vec3){0, 1, 0};
    clv_vec3 y_axis = clv_normalize(clv_cross(normal, aside)), x_axis = clv_cross(y_axis, normal);
    clv_vec3 first = clv_widen(positions[vertices[0]]);
    double magnitude = 0;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 position = clv_widen(positions[vertices[i]]), offset = clv_sub(position, first);
        face->corners[i] = (corner){.at = {clv_dot(offset, x_axis), clv_dot(offset, y_axis)},
                                    .vertex = vertices[i],
                                    .previous = i ? i - 1 : count - 1,
                                    .next = i + 1 < count ? i + 1 : 0,
                                    .edge_is_input = true};
        magnitude = CLV_MAX(magnitude, fabs(position.x) + fabs(position.y) + fabs(position.z));
    }
    face->tolerance = magnitude * FLT_EPSILON;
    face->remaining = count;
    face->survivor = 0;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range.
static void build_tree(clv_triangulator *face, uint32_t first, uint32_t end)
{
    if (first == end)
        return;
    extent box = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (uint32_t i = first; i < end; i++) {
        face_point at = face->corners[(uint32_t)face->blockers[i]].at;
        box = (extent){{CLV_MIN(box.min.x, at.x), CLV_MIN(box.min.y, at.y)},
                       {CLV_MAX(box.max.x, at.x), CLV_MAX(box.max.y, at.y)}};
    }
    bool is_wide = box.max.x - box.min.x > box.max.y - box.min.y;
    for (uint32_t i = first; i < end; i++) {
        uint32_t index = (uint32_t)face->blockers[i];
        face_point at = face->corners[index].at;
        face->blockers[i] = clv_keyed(clv_float_key((float)(is_wide ? at.x : at.y)), index);
    }
    clv_sort_keyed(face->blockers + first, face->spare, end - first);
    uint32_t middle = first + (end - first) / 2;
    face->boxes[middle] = box;
    build_tree(face, first, middle);
    build_tree(face, middle + 1, end);
}

// A triangle, counter-clockwise, with the margin of each edge and a box round it all.
typedef struct ear {
    face_point at[3];
    double slack[3];
    extent box;
} ear;

static bool touches(const ear *shape, extent box)
{
    if (box.min.x > shape->box.max.x || box.max.x < shape->box.min.x ||
        box.min.y > shape->box.max.y || box.max.y < shape->box.min.y)
        return false;
    for (int i = 0; i < 3; i++) {
        face_point from = shape->at[i], to = shape->at[(i + 1) % 3];
        face_point leftmost = {to.y > from.y ? box.min.x : box.max.x,
                               to.x > from.x ? box.max.y : box.min.y};
        if (side(from, to, leftmost) < -shape->slack[i])
            return false;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): each call halves the range.
static bool is_blocked(const clv_triangulator *face, const ear *shape, uint32_t first, uint32_t end)
{
    uint32_t middle = first + (end - first) / 2;
    if (first == end || !touches(shape, face->boxes[middle]))
        return false;
    const corner *other = &face->corners[(uint32_t)face->blockers[middle]];
    face_point at = other->at;
    if (!other->is_gone && !coincide(at, shape->at[0]) && !coincide(at, shape->at[1]) &&
        !coincide(at, shape->at[2]) && touches(shape, (extent){at, at}))
        return true;
    return is_blocked(face, shape, first, middle) || is_blocked(face, shape, middle + 1, end);
}

static bool is_ear(const clv_triangulator *face, const corner *tip)
{
    if (!is_convex(face, tip))
        return false;
    if (!face->blocker_count)
        return true;
    face_point a = face->corners[tip->previous].at, b = tip->at, c = face->corners[tip->next].at;
    double margin = face->tolerance;
    ear shape = {
        {a, b, c},
        {slack(face, a, b), slack(face, b, c), slack(face, c, a)},
        {{CLV_MIN(a.x, CLV_MIN(b.x, c.x)) - margin, CLV_MIN(a.y, CLV_MIN(b.y, c.y)) - margin},
         {CLV_MAX(a.x, CLV_MAX(b.x, c.x)) + margin, CLV_MAX(a.y, CLV_MAX(b.y, c.y)) + margin}}};
    return !is_blocked(face, &shape, 0, face->blocker_count);
}

static void unlink_corner(clv_triangulator *face, corner *gone)
{
    face->corners[gone->previous].next = gone->next;
    face->corners[gone->next].previous = gone->previous;
    gone->is_gone = true;
    face->survivor = gone->previous;
    face->remaining--;
}

// Removes what has no area from the edge that leaves a corner: a repeated corner, or the tip of a
// spike. Returns the corner from which that edge then leaves.
static uint32_t tidy_edge(clv_triangulator *face, uint32_t from)
{
    while (face->remaining > 2) {
        corner *start = &face->corners[from], *end = &face->corners[start->next];
        if (coincide(start->at, end->at) || coincide(face->corners[start->previous].at, end->at)) {
            from = start->previous;
            unlink_corner(face, start);
        } else if (coincide(start->at, face->corners[end->next].at)) {
            unlink_corner(face, end);
        } else {
            break;
        }
    }
    return from;
}

static void enqueue(clv_triangulator *face, uint32_t index)
{
    face->corners[index].ticket = face->tail;
    face->queue[face->tail++] = index;
}

// Starts the queue and the tree afresh, from the corners that remain.
static void search(clv_triangulator *face)
{
    face->head = face->tail = face->blocker_count = 0;
    uint32_t index = face->survivor;
    for (uint32_t i = 0; i < face->remaining; i++) {
        index = face->corners[index].next;
        enqueue(face, index);
        if (!is_convex(face, &face->corners[index]))
            face->blockers[face->blocker_count++] = index;
    }
    build_tree(face, 0, face->blocker_count);
}

// The neighbours go to the back of the queue, so each round halves a convex stretch, and no corner
// gathers a fan of slivers.
static void clip(clv_triangulator *face, corner *tip)
{
    corner *before = &face->corners[tip->previous], *after = &face->corners[tip->next];
    bool closes = face->remaining == 3 && after->edge_is_input;
    if (side(before->at, tip->at, after->at) != 0)
        clv_append_triangle(face->list, before->vertex, tip->vertex, after->vertex,
                            before->edge_is_input | tip->edge_is_input << 1 | closes << 2);
    before->edge_is_input = false;
    unlink_corner(face, tip);
    uint32_t from = tidy_edge(face, tip->previous);
    enqueue(face, face->corners[from].next);
    enqueue(face, from);
}

static void clip_ears(clv_triangulator *face)
{
    for (; face->head < face->tail && face->remaining > 2; face->head++) {
        corner *tip = &face->corners[face->queue[face->head]];
        if (!tip->is_gone && tip->ticket == face->head && is_ear(face, tip))
            clip(face, tip);
    }
}

static void make_fan(const uint32_t *vertices, uint32_t count, clv_triangle_list list)
{
    for (uint32_t i = 1; i + 1 < count; i++)
        clv_append_triangle(list, vertices[0], vertices[i], vertices[i + 1],
                            (i == 1) | 2 | (i + 2 == count) << 2);
}

void clv_triangulate(clv_triangulator *face, const clv_vec3f *positions, const uint32_t *vertices,
                     uint32_t count, clv_triangle_list list)
{
    clv_vec3 normal = clv_polygon_normal(positions, vertices, count);
    if (clv_dot(normal, normal) == 0) {
        make_fan(vertices, count, list); // It has no plane to be concave in.
        return;
    }
    face->list = list;
    flatten(face, positions, vertices, count, clv_normalize(normal));
    for (uint32_t i = 0; i < count; i++)
        if (!face->corners[i].is_gone)
            tidy_edge(face, i);

    for (int searches = 0; searches < MAX_SEARCHES && face->remaining > 2; searches++) {
        search(face);
        clip_ears(face);
        face->tolerance = 0; // What is left is finer than the tolerance, or crosses itself.
    }
    while (face->remaining > 2) {
        clip(face, &face->corners[face->survivor]);
        clip_ears(face);
    }
}
