#include "bsp/ray_query.h"

#include "bsp/box_sweep.h"
#include "geometry/triangle.h"

enum { MOST_STEPS = 64 };

// A sphere touches what is within this fraction of its radius from its surface.
#define TOUCHING 1e-12
#define PARALLEL 0.9994 // The cosine of 2 degrees.

static void set_shear(clv_ray_query *query)
{
    clv_vec3 d = query->direction;
    int axis = fabs(d.x) >= fabs(d.y) ? 0 : 1;
    axis = fabs(clv_component(d, axis)) >= fabs(d.z) ? axis : 2;
    query->along = clv_scale(clv_unit_axis(axis), 1 / clv_component(d, axis));
    for (int i = 0; i < 2; i++) {
        int other = (axis + 1 + i) % 3;
        query->across[i] =
            clv_sub(clv_unit_axis(other), clv_scale(query->along, clv_component(d, other)));
    }
}

bool clv_ray_query_start(clv_ray_query *query, const clv_geometry *geometry,
                         const clv_scales *scales, const clv_affine *placement,
                         const clv_ray_segment *ray, double radius)
{
    *query = (clv_ray_query){.geometry = geometry,
                             .ray = ray,
                             .placement = placement,
                             .radius = radius,
                             .scales = scales,
                             .origin = ray->origin,
                             .direction = ray->direction,
                             .reach = {radius, radius, radius},
                             .end = ray->end};
    if (placement) {
        const clv_affine *inverse = &query->inverse;
        if (!clv_affine_invert(placement, &query->inverse))
            return false;
        query->origin = clv_map_point(inverse, ray->origin);
        query->direction = clv_map_direction(inverse, ray->direction);
        query->reach = (clv_vec3){radius * clv_length(clv_affine_row(inverse, 0)),
                                  radius * clv_length(clv_affine_row(inverse, 1)),
                                  radius * clv_length(clv_affine_row(inverse, 2))};
    }
    if (!isnormal(clv_dot(query->direction, query->direction)) || !clv_is_finite(query->origin))
        return false;
    set_shear(query);
    return true;
}

void clv_ray_query_make_box(clv_ray_query *query, clv_vec3 half_size)
{
    query->is_box = true;
    query->reach = query->half_size = half_size;
    if (query->placement) {
        clv_box box = clv_map_box(&query->inverse, (clv_box){clv_scale(half_size, -1), half_size});
        query->reach = clv_scale(clv_sub(box.max, box.min), 0.5);
    }
}

static clv_ray_interval within_slab(clv_ray_interval interval, double low, double high, double rate)
{
    return clv_ray_interval_where(clv_ray_interval_where(interval, -low, rate), high, -rate);
}

clv_ray_interval clv_ray_query_box(const clv_ray_query *query, const clv_boxf *box,
                                   clv_ray_interval interval)
{
    clv_vec3 ends[2] = {clv_widen(box->min), clv_widen(box->max)};
    double margin = clv_rounding_along((clv_vec3){1, 1, 1}, clv_extent_of(ends, 2));
    clv_vec3 reach = clv_add(query->reach, (clv_vec3){margin, margin, margin});
    clv_vec3 low = clv_sub(clv_sub(ends[0], reach), query->origin);
    clv_vec3 high = clv_sub(clv_add(ends[1], reach), query->origin);
    interval = within_slab(interval, low.x, high.x, query->direction.x);
    interval = within_slab(interval, low.y, high.y, query->direction.y);
    return within_slab(interval, low.z, high.z, query->direction.z);
}

// Two hits this close in t lie in the same place.
static double tie_between(const clv_hit_plane *a, const clv_hit_plane *b)
{
    if (a->rate == 0 || b->rate == 0)
        return 0;
    double gap = fabs(clv_dot(a->normal, b->normal)) > PARALLEL
                     ? clv_coplanar_within(a->tolerance, b->tolerance)
                     : CLV_MIN(a->tolerance.own, b->tolerance.own);
    return gap / CLV_MAX(a->rate, b->rate);
}

static void offer(clv_ray_query *query, const clv_triangle_hit *hit, clv_hit_plane plane)
{
    const clv_ray_segment *ray = query->ray;
    if (!(hit->distance >= ray->start && hit->distance <= query->end))
        return;
    if (query->found) {
        double lead = query->hit.distance - hit->distance;
        if (fabs(lead) <= tie_between(&plane, &query->plane) ? hit->triangle <= query->hit.triangle
                                                             : lead < 0)
            return;
    }
    if (ray->accepts && !ray->accepts(ray->user, hit))
        return;
    query->found = true;
    query->hit = *hit;
    query->plane = plane;
    double tie = plane.rate == 0 ? 0 : query->scales->epsilon / plane.rate;
    query->end = CLV_MIN(ray->end, hit->distance + tie);
}

// The watertight test of Woop, Benthin and Wald (2013): two triangles compute the same number for
// the edge that they share, but for its sign.
static void try_ray(clv_ray_query *query, const clv_vec3 corners[3], uint32_t triangle)
{
    clv_vec3 offsets[3];
    double x[3], y[3];
    for (int i = 0; i < 3; i++) {
        offsets[i] = clv_sub(corners[i], query->origin);
        x[i] = clv_dot(offsets[i], query->across[0]);
        y[i] = clv_dot(offsets[i], query->across[1]);
    }
    double u = x[1] * y[2] - y[1] * x[2], v = x[2] * y[0] - y[2] * x[0];
    double w = x[0] * y[1] - y[0] * x[1], sum = u + v + w;
    if (((u < 0 || v < 0 || w < 0) && (u > 0 || v > 0 || w > 0)) || sum == 0)
        return;
    clv_triangle_hit hit = {.triangle = triangle, .weights = {u / sum, v / sum, w / sum}};
    for (int i = 0; i < 3; i++)
        hit.distance += hit.weights[i] * clv_dot(offsets[i], query->along);
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    double rate = clv_dot(normal, query->direction);
    hit.from_behind = rate > 0;
    offer(query, &hit,
          (clv_hit_plane){clv_triangle_tolerance(query->scales, corners), normal, fabs(rate)});
}

// The distance from a point on a line to a triangle is a convex function of t. So Newton's method
// never steps past the first touch, and a sphere that is not closing now never will be.
static void try_sphere(clv_ray_query *query, clv_vec3 corners[3], uint32_t triangle)
{
    const clv_ray_segment *ray = query->ray;
    for (int i = 0; i < 3; i++)
        corners[i] =
            clv_sub(query->placement ? clv_map_point(query->placement, corners[i]) : corners[i],
                    ray->origin);
    clv_triangle_hit hit = {.distance = ray->start, .triangle = triangle};
    double least_rate = CLV_GRAZING * clv_length(ray->direction);
    for (int step = 0; hit.distance <= query->end; step++) {
        clv_vec3 centre = clv_scale(ray->direction, hit.distance);
        clv_nearest_weights(corners, centre, hit.weights);
        clv_vec3 gap = clv_sub(clv_blend_corners(corners, hit.weights), centre);
        double length = clv_length(gap), rate = clv_dot(gap, ray->direction) / length;
        if (!(rate > least_rate))
            return;
        double next = hit.distance + (length - query->radius) / rate;
        if (length <= query->radius * (1 + TOUCHING) || next == hit.distance ||
            step == MOST_STEPS) {
            bool mirrored = query->placement && clv_affine_determinant(query->placement) < 0;
            hit.from_behind = (clv_dot(gap, clv_area_normal(corners)) > 0) != mirrored;
            offer(query, &hit, (clv_hit_plane){0});
            return;
        }
        hit.distance = next;
    }
}

static void try_box(clv_ray_query *query, const clv_vec3 given[3], uint32_t triangle)
{
    clv_vec3 corners[3];
    for (int i = 0; i < 3; i++)
        corners[i] = query->placement ? clv_map_point(query->placement, given[i]) : given[i];
    clv_moving_box box = {query->ray->origin, query->half_size, query->ray->direction};
    clv_box_contact contact;
    if (!clv_box_meets_triangle(&box, corners, &contact))
        return;
    bool mirrored = query->placement && clv_affine_determinant(query->placement) < 0;
    double facing = clv_dot(contact.normal, clv_normalize(clv_area_normal(corners)));
    offer(query,
          &(clv_triangle_hit){.distance = contact.distance,
                              .triangle = triangle,
                              .from_behind = (mirrored ? -facing : facing) < -CLV_GRAZING},
          (clv_hit_plane){0});
    if (query->found && query->hit.triangle == triangle)
        query->box_normal = contact.normal;
}

void clv_ray_query_corners(clv_ray_query *query, const clv_vec3 corners[3], uint32_t triangle)
{
    if (query->is_box)
        try_box(query, corners, triangle);
    else if (query->radius > 0)
        try_sphere(query, (clv_vec3[]){corners[0], corners[1], corners[2]}, triangle);
    else
        try_ray(query, corners, triangle);
}

void clv_ray_query_triangle(clv_ray_query *query, uint32_t triangle)
{
    clv_vec3 corners[3];
    clv_triangle_corners(query->geometry, triangle, corners);
    clv_ray_query_corners(query, corners, triangle);
}

// The walk that takes a query through a tree, near side first. It tries whole triangles, so the
// cuts play no part and no ray can slip through one.

typedef struct tree_visit {
    clv_subtree subtree;
    uint32_t bound; // CLV_NONE within a small subtree.
    clv_ray_interval interval;
} tree_visit;

static void try_fragments(clv_ray_query *query, const clv_tree *tree, uint32_t first, uint32_t end)
{
    for (uint32_t i = first; i < end; i++)
        clv_ray_query_triangle(query, tree->fragments[i].triangle);
}

// `bound` is NULL unless the node's fragments are boxed in runs.
static void try_node(clv_ray_query *query, const clv_tree *tree, const clv_tree_node *node,
                     const clv_tree_bound *bound, clv_ray_interval interval)
{
    uint32_t first = node->first_fragment, end = node[1].first_fragment;
    if (!bound) {
        try_fragments(query, tree, first, end);
        return;
    }
    for (uint32_t run = bound->first_run; first < end; first += CLV_CHUNK_FRAGMENTS, run++)
        if (clv_ray_query_needs(query, clv_ray_query_box(query, &tree->runs[run], interval)))
            try_fragments(query, tree, first, CLV_MIN(first + CLV_CHUNK_FRAGMENTS, end));
}

// How far past a plane the query's centre can be while it touches what is on the near side.
static double margin_of(const clv_ray_query *query, clv_plane plane)
{
    double scale = query->placement && query->radius > 0
                       ? clv_length(clv_plane_pull_back(&query->inverse, plane).normal)
                       : 1;
    return query->radius * scale + 2.0 * query->scales->epsilon;
}

// Tries a node's own fragments, and pushes the children that the query reaches.
static tree_visit *enter(clv_ray_query *query, const clv_tree *tree, tree_visit at, tree_visit *top)
{
    const clv_tree_node *node = &tree->nodes[at.subtree.first];
    const clv_tree_bound *bound =
        clv_subtree_is_large(tree, at.subtree) ? &tree->bounds[at.bound] : NULL;
    if (clv_tree_is_leaf(node)) {
        try_node(query, tree, node, bound, at.interval);
        return top;
    }
    clv_plane plane = clv_plane_widen(tree->planes[node->plane]);
    double start = clv_plane_distance(plane, query->origin), margin = margin_of(query, plane);
    double rate = clv_dot(plane.normal, query->direction);
    tree_visit children[2] = {
        {clv_subtree_child(tree, at.subtree, false), bound ? at.bound + 1 : CLV_NONE,
         clv_ray_interval_where(at.interval, margin + start, rate)},
        {clv_subtree_child(tree, at.subtree, true), bound ? bound->back : CLV_NONE,
         clv_ray_interval_where(at.interval, margin - start, -rate)}};
    clv_ray_interval both = {CLV_MAX(children[0].interval.start, children[1].interval.start),
                             CLV_MIN(children[0].interval.end, children[1].interval.end)};
    if (clv_ray_query_needs(query, both))
        try_node(query, tree, node, bound, both);
    for (int i = 0; i < 2; i++) {
        const tree_visit *child = &children[i ^ (rate < 0)];
        if (!clv_subtree_is_empty(child->subtree) && clv_ray_query_needs(query, child->interval))
            *top++ = *child;
    }
    return top;
}

void clv_ray_query_tree(clv_ray_query *query, const clv_tree *tree)
{
    tree_visit stack[CLV_MAX_TREE_DEPTH + 1], *top = stack;
    if (tree->node_count)
        *top++ = (tree_visit){{0, tree->node_count}, 0, {query->ray->start, query->end}};
    while (top > stack) {
        tree_visit at = *--top;
        if (at.bound != CLV_NONE)
            at.interval = clv_ray_query_box(query, &tree->bounds[at.bound].box, at.interval);
        if (clv_ray_query_needs(query, at.interval))
            top = enter(query, tree, at, top);
    }
}
