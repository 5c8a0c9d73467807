// The painter's walk as tree.h describes it, followed along one ray at a time.
#include "bsp/bound.h"
#include "bsp/fragment.h"
#include "bsp/model.h"
#include "support/fixture.h"

typedef struct crossing {
    double t;     // Negative if the ray misses the triangle.
    double slope; // The distance from the triangle's plane that a unit of t makes.
    uint32_t times_met;
    bool is_tiny; // Much of it is within tolerance of the planes round it, where order is not
                  // promised.
    double tolerance;
} crossing;

typedef struct walk {
    const model *self;
    clv_vec3 eye, direction;
    crossing *crossings; // By triangle.
    uint32_t previous;   // The triangle that was drawn last, if its order counts.
    size_t judged, misordered;
} walk;

static crossing cross_triangle(const walk *job, uint32_t triangle)
{
    clv_vec3 corners[3];
    clv_triangle_corners(&job->self->geometry, triangle, corners);
    clv_vec3 normal = clv_normalize(clv_area_normal(corners));
    double rate = clv_dot(normal, job->direction);
    double t = clv_dot(normal, clv_sub(corners[0], job->eye)) / rate;
    clv_vec3 point = clv_add(job->eye, clv_scale(job->direction, t));
    for (int i = 0; i < 3; i++)
        if (!(clv_dot(clv_area_normal((clv_vec3[]){corners[i], corners[(i + 1) % 3], point}),
                      normal) > 0))
            return (crossing){.t = -1};
    double size = sqrt(clv_length(clv_area_normal(corners)));
    double tolerance = clv_tolerance_in(&job->self->tree, corners);
    return (crossing){t, fabs(rate), 0, size < 100 * tolerance, tolerance};
}

static void judge(walk *job, uint32_t under, uint32_t over)
{
    const clv_triangle *triangles = job->self->geometry.triangles;
    crossing far = job->crossings[under], near = job->crossings[over];
    bool coplanar = triangles[under].part && triangles[under].part == triangles[over].part;
    double gap = fabs(far.t - near.t) * fmin(far.slope, near.slope);
    if (coplanar ||
        (gap > 2.5 * fmax(far.tolerance, near.tolerance) && !far.is_tiny && !near.is_tiny)) {
        job->judged++;
        job->misordered += coplanar ? over < under : far.t < near.t;
    }
}

static void draw(walk *job, uint32_t index)
{
    const clv_tree *tree = &job->self->tree;
    const clv_fragment *fragment = &tree->fragments[index];
    crossing *hit = &job->crossings[fragment->triangle];
    if (hit->t < 0)
        return;
    clv_vec3 point = clv_add(job->eye, clv_scale(job->direction, hit->t));
    for (uint32_t i = fragment->first_cut; i < fragment[1].first_cut; i++)
        if (clv_plane_distance(clv_kept_side(tree, tree->cuts[i]), point) < 0)
            return;
    hit->times_met++;
    if (job->previous != CLV_NONE)
        judge(job, job->previous, fragment->triangle);
    job->previous = fragment->triangle;
}

static void draw_leaf(walk *job, const clv_tree_node *node)
{
    for (int near_side = 0; near_side < 2; near_side++)
        for (uint32_t i = node->first_fragment; i < node[1].first_fragment; i++) {
            clv_vec3 corners[3];
            clv_triangle_corners(&job->self->geometry, job->self->tree.fragments[i].triangle,
                                 corners);
            bool shows_front = clv_dot(clv_area_normal(corners), job->direction) < 0;
            if (node->plane == CLV_UNSORTED_LEAF)
                job->previous = CLV_NONE;
            if ((shows_front == (i < node->first_back_facing)) == near_side)
                draw(job, i);
        }
}

static void draw_sublists(walk *job, const clv_tree_node *node)
{
    const clv_fragment *fragments = job->self->tree.fragments;
    uint32_t front = node->first_fragment, middle = node->first_back_facing, back = middle;
    for (uint32_t end = node[1].first_fragment; front < middle || back < end;) {
        bool takes_front =
            back == end || (front < middle && fragments[front].triangle < fragments[back].triangle);
        draw(job, takes_front ? front++ : back++);
    }
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MAX_TREE_DEPTH.
static void draw_subtree(walk *job, clv_subtree subtree)
{
    const clv_tree *tree = &job->self->tree;
    if (clv_subtree_is_empty(subtree))
        return;
    const clv_tree_node *node = &tree->nodes[subtree.first];
    if (clv_tree_is_leaf(node)) {
        draw_leaf(job, node);
        return;
    }
    bool eye_in_front =
        clv_plane_distance(clv_plane_widen(tree->planes[node->plane]), job->eye) > 0;
    draw_subtree(job, clv_subtree_child(tree, subtree, eye_in_front));
    draw_sublists(job, node);
    draw_subtree(job, clv_subtree_child(tree, subtree, !eye_in_front));
}

// From inside or outside the model, through a random point of a random triangle.
static void aim(walk *job, model *self, clv_box box)
{
    clv_vec3 corners[3];
    uint32_t triangle = (uint32_t)(test_random(&self->random) % self->geometry.triangle_count);
    clv_triangle_corners(&self->geometry, triangle, corners);
    clv_vec3 target = clv_lerp(corners[0], corners[1], test_uniform(&self->random, 0, 1));
    target = clv_lerp(corners[2], target, sqrt(test_uniform(&self->random, 0, 1)));
    job->eye = clv_add(clv_box_centre(box), model_random_point(self, clv_box_diagonal(box) / 2));
    job->direction = clv_normalize(clv_sub(target, job->eye));
}

size_t assert_walk_is_in_order(model *self, int rays)
{
    uint32_t count = self->geometry.triangle_count;
    walk job = {.self = self, .crossings = test_lend(count * sizeof(crossing))};
    clv_box box = clv_geometry_box(&self->geometry);
    size_t miscounted = 0;
    for (int ray = 0; ray < rays; ray++) {
        aim(&job, self, box);
        for (uint32_t i = 0; i < count; i++)
            job.crossings[i] = cross_triangle(&job, i);
        job.previous = CLV_NONE;
        draw_subtree(&job, (clv_subtree){0, self->tree.node_count});
        for (uint32_t i = 0; i < count; i++) {
            clv_vec3 corners[3];
            if (job.crossings[i].times_met == (job.crossings[i].t >= 0))
                continue;
            clv_triangle_corners(&self->geometry, i, corners);
            miscounted += !clv_is_needle(corners, clv_tolerance_in(&self->tree, corners));
        }
    }
    ck_assert_uint_eq(miscounted, 0);
    ck_assert_msg(job.misordered == 0, "%zu of %zu pairs are misordered", job.misordered,
                  job.judged);
    return job.judged;
}
