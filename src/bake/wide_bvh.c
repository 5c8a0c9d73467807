#include "bake/wide_bvh.h"

#include "base/sort.h"
#include "bsp/fragment.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

// Subtrees this small are halved by position, which gives tighter boxes than their planes do.
enum { SMALL_SUBTREE = 32 };

typedef struct wide_builder {
    clv_context *context;
    const clv_tree *tree;
    const clv_geometry *geometry;
    clv_wide_bvh *bvh;
    clv_box *boxes;          // Of each fragment.
    uint64_t *order, *spare; // The fragments, in the low halves.
} wide_builder;

// A range of `order`: a plain list, or else a subtree's fragments with or without its root's own.
typedef struct fragment_range {
    uint32_t first, end;
    clv_subtree subtree; // Empty for a list.
    clv_box box;
} fragment_range;

static fragment_range range_of(const wide_builder *self, uint32_t first, uint32_t end,
                               clv_subtree subtree)
{
    fragment_range result = {first, end, subtree, clv_box_empty()};
    if (end - first <= SMALL_SUBTREE ||
        (!clv_subtree_is_empty(subtree) && clv_tree_is_leaf(&self->tree->nodes[subtree.first])))
        result.subtree = (clv_subtree){0, 0};
    for (uint32_t i = first; i < end; i++)
        result.box = clv_box_union(result.box, self->boxes[(uint32_t)self->order[i]]);
    return result;
}

static fragment_range whole_subtree(const wide_builder *self, clv_subtree subtree)
{
    const clv_tree_node *nodes = self->tree->nodes;
    return range_of(self, nodes[subtree.first].first_fragment, nodes[subtree.end].first_fragment,
                    subtree);
}

static void halve_list(const wide_builder *self, fragment_range list, fragment_range halves[2])
{
    clv_box centres = clv_box_empty();
    for (uint32_t i = list.first; i < list.end; i++)
        centres = clv_box_include(centres, clv_box_centre(self->boxes[(uint32_t)self->order[i]]));
    clv_vec3 size = clv_sub(centres.max, centres.min);
    int axis = size.x >= size.y && size.x >= size.z ? 0 : size.y >= size.z ? 1 : 2;
    for (uint32_t i = list.first; i < list.end; i++) {
        uint32_t fragment = (uint32_t)self->order[i];
        double place = clv_component(clv_box_centre(self->boxes[fragment]), axis);
        self->order[i] = clv_keyed(clv_float_key((float)place), fragment);
    }
    clv_sort_keyed(self->order + list.first, self->spare, list.end - list.first);
    uint32_t leaves = (list.end - list.first + CLV_BVH_WIDTH - 1) / CLV_BVH_WIDTH;
    uint32_t middle = list.first + leaves / 2 * CLV_BVH_WIDTH;
    halves[0] = range_of(self, list.first, middle, list.subtree);
    halves[1] = range_of(self, middle, list.end, list.subtree);
}

// Either half may be empty.
static void halve(const wide_builder *self, fragment_range whole, fragment_range halves[2])
{
    if (clv_subtree_is_empty(whole.subtree)) {
        halve_list(self, whole, halves);
        return;
    }
    uint32_t own_end = self->tree->nodes[whole.subtree.first + 1].first_fragment;
    if (whole.first < own_end) {
        halves[0] = range_of(self, whole.first, own_end, (clv_subtree){0, 0});
        halves[1] = range_of(self, own_end, whole.end, whole.subtree);
        return;
    }
    for (int side = 0; side < 2; side++)
        halves[side] = whole_subtree(self, clv_subtree_child(self->tree, whole.subtree, side));
}

// The one that most rays meet, among those too large for a leaf; or -1.
static int widest_of(const fragment_range *ranges, int count)
{
    int widest = -1;
    double record = -1;
    for (int i = 0; i < count; i++) {
        clv_vec3 size = clv_sub(ranges[i].box.max, ranges[i].box.min);
        double area = size.x * size.y + size.y * size.z + size.z * size.x;
        if (ranges[i].end - ranges[i].first > CLV_BVH_WIDTH && area > record) {
            widest = i;
            record = area;
        }
    }
    return widest;
}

static bool add_leaf(const wide_builder *self, fragment_range list, uint32_t *child)
{
    clv_wide_leaf leaf = {0};
    for (uint32_t lane = 0; lane < list.end - list.first; lane++) {
        uint32_t fragment = (uint32_t)self->order[list.first + lane];
        clv_vec3 corners[3];
        leaf.triangles[lane] = self->tree->fragments[fragment].triangle;
        clv_triangle_corners(self->geometry, leaf.triangles[lane], corners);
        for (int axis = 0; axis < 3; axis++) {
            leaf.corner[axis][lane] = (float)clv_component(corners[0], axis);
            leaf.first[axis][lane] = (float)clv_component(clv_sub(corners[1], corners[0]), axis);
            leaf.second[axis][lane] = (float)clv_component(clv_sub(corners[2], corners[0]), axis);
        }
    }
    *child = (uint32_t)self->bvh->leaves.count | CLV_LEAF_BIT;
    return clv_array_push(self->context, &self->bvh->leaves, leaf);
}

// Halves `ranges[0]` until there are enough, and returns how many that made.
static int split_range(const wide_builder *self, fragment_range ranges[CLV_BVH_WIDTH])
{
    int count = 1;
    for (int widest; count < CLV_BVH_WIDTH && (widest = widest_of(ranges, count)) >= 0;) {
        fragment_range halves[2];
        halve(self, ranges[widest], halves);
        ranges[widest] = ranges[--count];
        for (int i = 0; i < 2; i++)
            if (halves[i].first < halves[i].end)
                ranges[count++] = halves[i];
    }
    return count;
}

static void set_limits(clv_wide_node *node, int lane, clv_box box)
{
    for (int axis = 0; axis < 3; axis++) {
        node->limits[0][axis][lane] = (float)clv_component(box.min, axis);
        node->limits[1][axis][lane] = (float)clv_component(box.max, axis);
    }
}

// A range that has yet to become a child of its node.
typedef struct pending_child {
    fragment_range range;
    uint32_t node;
    int lane;
} pending_child;
typedef CLV_ARRAY(pending_child) pending_stack;

static bool add_node(const wide_builder *self, fragment_range whole, pending_stack *pending,
                     uint32_t *child)
{
    fragment_range ranges[CLV_BVH_WIDTH] = {whole};
    int count = split_range(self, ranges);
    clv_wide_node node = {0};
    *child = (uint32_t)self->bvh->nodes.count;
    for (int lane = 0; lane < CLV_BVH_WIDTH; lane++) {
        set_limits(&node, lane, lane < count ? ranges[lane].box : clv_box_empty());
        if (lane < count &&
            !clv_array_push(self->context, pending, (pending_child){ranges[lane], *child, lane}))
            return false;
    }
    return clv_array_push(self->context, &self->bvh->nodes, node);
}

static bool add_nodes(const wide_builder *self)
{
    pending_stack pending = {0};
    uint32_t child;
    bool ok = add_node(self, whole_subtree(self, (clv_subtree){0, self->tree->node_count}),
                       &pending, &child);
    while (ok && pending.count) {
        pending_child next = pending.items[--pending.count];
        ok = next.range.end - next.range.first > CLV_BVH_WIDTH
                 ? add_node(self, next.range, &pending, &child)
                 : add_leaf(self, next.range, &child);
        self->bvh->nodes.items[next.node].children[next.lane] = child;
    }
    clv_array_free(self->context, &pending);
    return ok;
}

// The margin covers the rounding of a ray's floats.
static clv_box box_of(const wide_builder *self, uint32_t fragment)
{
    clv_fragment_polygon piece;
    clv_fragment_polygon_of(self->tree, self->geometry, fragment, &piece);
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < piece.count; i++)
        box = clv_box_include(box, piece.corners[i].position);
    return piece.count ? clv_box_grow(box, self->tree->scales.epsilon)
                       : (clv_box){{0, 0, 0}, {0, 0, 0}};
}

bool clv_wide_bvh_build(clv_context *context, const clv_tree *tree, const clv_geometry *geometry,
                        clv_wide_bvh *bvh)
{
    uint32_t count = tree->fragment_count;
    if (!count)
        return true;
    wide_builder self = {context,
                         tree,
                         geometry,
                         bvh,
                         clv_alloc(context, count, sizeof *self.boxes),
                         clv_alloc(context, count, sizeof *self.order),
                         clv_alloc(context, count, sizeof *self.spare)};
    bool ok = self.boxes && self.order && self.spare;
    for (uint32_t i = 0; ok && i < count; i++) {
        self.boxes[i] = box_of(&self, i);
        self.order[i] = i;
    }
    ok = ok && add_nodes(&self);
    clv_free(context, self.boxes);
    clv_free(context, self.order);
    clv_free(context, self.spare);
    return ok;
}

void clv_wide_bvh_free(clv_context *context, clv_wide_bvh *bvh)
{
    clv_array_free(context, &bvh->nodes);
    clv_array_free(context, &bvh->leaves);
}

// Casting a ray. Each lane rounds as a lone float would, so every processor agrees.

typedef int32_t four_flags __attribute__((vector_size(sizeof(clv_wide_floats))));

// Of a triangle's size. It closes the cracks that rounding would leave between neighbours.
static const float overlap = 1e-4F;

typedef struct wide_ray {
    const clv_ray_segment *ray;
    clv_wide_floats origin[3], direction[3], inverse[3];
    bool is_falling[3];
    float start, end;
} wide_ray;

typedef struct wide_visit {
    uint32_t child;
    float entry;
} wide_visit;

static clv_wide_floats four_of(float value)
{
    return (clv_wide_floats){value, value, value, value};
}

#ifdef __SSE2__
#define lesser _mm_min_ps
#define greater _mm_max_ps
#define lanes_of(flags) ((unsigned)_mm_movemask_ps((__m128)(flags)))
#else
static clv_wide_floats choose(four_flags take_first, clv_wide_floats first, clv_wide_floats second)
{
    return (clv_wide_floats)((take_first & (four_flags)first) | (~take_first & (four_flags)second));
}

static clv_wide_floats lesser(clv_wide_floats a, clv_wide_floats b)
{
    return choose(a < b, a, b);
}

static clv_wide_floats greater(clv_wide_floats a, clv_wide_floats b)
{
    return choose(a > b, a, b);
}

static unsigned lanes_of(four_flags flags)
{
    return (unsigned)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
}
#endif

static wide_ray wide_ray_of(const clv_ray_segment *ray)
{
    wide_ray self = {.ray = ray, .start = (float)ray->start, .end = (float)CLV_MIN(ray->end, 1e30)};
    const clv_vec3f origin = clv_narrow(ray->origin), direction = clv_narrow(ray->direction);
    const float starts[3] = {origin.x, origin.y, origin.z};
    const float rates[3] = {direction.x, direction.y, direction.z};
    for (int axis = 0; axis < 3; axis++) {
        float rate = fabsf(rates[axis]) > 1e-20F ? rates[axis] : 1e-20F; // No 0 times infinity.
        self.origin[axis] = four_of(starts[axis]);
        self.direction[axis] = four_of(rates[axis]);
        self.inverse[axis] = four_of(1 / rate);
        self.is_falling[axis] = rate < 0;
    }
    return self;
}

static inline clv_wide_floats crossing(const wide_ray *self, const clv_wide_node *node, int axis,
                                       bool is_exit)
{
    return (node->limits[self->is_falling[axis] != is_exit][axis] - self->origin[axis]) *
           self->inverse[axis];
}

// Pushes the children that the ray enters, with the nearest on top.
static inline wide_visit *enter(const wide_ray *self, const clv_wide_node *node, wide_visit *top)
{
    clv_wide_floats entry =
        greater(greater(crossing(self, node, 0, false), crossing(self, node, 1, false)),
                greater(crossing(self, node, 2, false), four_of(self->start)));
    clv_wide_floats exit =
        lesser(lesser(crossing(self, node, 0, true), crossing(self, node, 1, true)),
               lesser(crossing(self, node, 2, true), four_of(self->end)));
    const wide_visit *first = top;
    for (unsigned lanes = lanes_of(entry <= exit); lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        wide_visit *place = top++;
        for (; place > first && place[-1].entry < entry[lane]; place--)
            *place = place[-1];
        *place = (wide_visit){node->children[lane], entry[lane]};
    }
    return top;
}

static inline void cross(const clv_wide_floats a[3], const clv_wide_floats b[3],
                         clv_wide_floats product[3])
{
    product[0] = a[1] * b[2] - a[2] * b[1];
    product[1] = a[2] * b[0] - a[0] * b[2];
    product[2] = a[0] * b[1] - a[1] * b[0];
}

static inline clv_wide_floats dot(const clv_wide_floats a[3], const clv_wide_floats b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

// The test of Moller and Trumbore (1997).
static inline bool intersect_leaf(wide_ray *self, const clv_wide_leaf *leaf, clv_triangle_hit *hit)
{
    const clv_wide_floats offset[3] = {self->origin[0] - leaf->corner[0],
                                       self->origin[1] - leaf->corner[1],
                                       self->origin[2] - leaf->corner[2]};
    clv_wide_floats p[3], q[3];
    cross(self->direction, leaf->second, p);
    cross(offset, leaf->first, q);
    clv_wide_floats facing = dot(leaf->first, p), scale = 1 / facing;
    clv_wide_floats u = dot(offset, p) * scale, v = dot(self->direction, q) * scale;
    clv_wide_floats distance = dot(leaf->second, q) * scale;
    bool found = false;
    for (unsigned lanes = lanes_of((u >= -overlap) & (v >= -overlap) & (u + v <= 1 + overlap) &
                                   (distance >= self->start) & (distance < self->end));
         lanes; lanes &= lanes - 1) {
        int lane = __builtin_ctz(lanes);
        clv_triangle_hit offer = {distance[lane],
                                  leaf->triangles[lane],
                                  {1 - u[lane] - v[lane], u[lane], v[lane]},
                                  facing[lane] < 0};
        if (distance[lane] < self->end &&
            (!self->ray->accepts || self->ray->accepts(self->ray->user, &offer))) {
            *hit = offer;
            self->end = distance[lane];
            found = true;
        }
    }
    return found;
}

bool clv_wide_bvh_cast(const clv_wide_bvh *bvh, const clv_ray_segment *ray, bool any,
                       clv_triangle_hit *hit)
{
    wide_ray self = wide_ray_of(ray);
    wide_visit stack[(CLV_BVH_WIDTH - 1) * CLV_WIDE_BVH_DEPTH + 1], *top = stack;
    if (bvh->nodes.count)
        *top++ = (wide_visit){0, self.start};
    bool found = false;
    while (top > stack && !(any && found)) {
        wide_visit next = *--top;
        if (next.entry > self.end)
            continue;
        if (next.child & CLV_LEAF_BIT)
            found |= intersect_leaf(&self, &bvh->leaves.items[next.child & ~CLV_LEAF_BIT], hit);
        else
            top = enter(&self, &bvh->nodes.items[next.child], top);
    }
    return found;
}
