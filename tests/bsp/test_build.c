// What the builder promises beside order: size, depth, a budget, and the same tree every time.
#include "bsp/model.h"

#include "base/memory.h"
#include "bsp/check.h"
#include "bsp/fragment.h"
#include "support/allocator.h"

#include <pthread.h>

static const clv_tree_options usual = {CLV_EFFORT_FAST, 8};

static double growth_of(const model *self)
{
    return (double)self->tree.fragment_count / self->geometry.triangle_count;
}

#define assert_same_array(a, b, member, count)                                                     \
    ck_assert((a)->count == (b)->count &&                                                          \
              !memcmp((const void *)(a)->member, (b)->member, (a)->count * sizeof *(a)->member))

static void assert_same_shape(const clv_tree *a, const clv_tree *b)
{
    assert_same_array(a, b, nodes, node_count);
    assert_same_array(a, b, planes, plane_count);
}

TEST(no_triangles_make_no_nodes)
{
    model *self = model_create(1);
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_eq(self->tree.node_count + self->tree.bound_count + self->tree.depth, 0);
    model_triangle(self, XYZ(1, 2, 3), XYZ(1, 2, 3), XYZ(0, 0, 0));
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_eq(self->tree.node_count + self->tree.fragment_count, 0);
}
END_TEST

TEST(needles_are_kept_and_only_in_leaves)
{
    model *self = model_create(1);
    model_square(self, XYZ(0, 0, 0), 1, 4);
    for (int i = 0; i < 300; i++)
        model_triangle(self, XYZ(-1, i / 300.0, 0), XYZ(0, i / 300.0, 0), XYZ(1, i / 300.0, 0));
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_eq(self->tree.fragment_count, 332);
    ck_assert_uint_eq(self->tree.nodes[1].first_fragment, 32);
    ck_assert_uint_eq(self->tree.nodes[1].plane, CLV_CONVEX_LEAF);
}
END_TEST

TEST(a_convex_solid_is_one_leaf)
{
    model *self = model_create(1);
    model_sphere(self, 5);
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_eq(self->tree.node_count, 1);
    ck_assert_uint_eq(self->tree.nodes[0].plane, CLV_CONVEX_LEAF);
}
END_TEST

TEST(a_surface_grows_little_and_less_with_best_effort)
{
    model *self = model_create(1);
    self->place = model_random_turn(self);
    model_torus(self, 40);
    model_build(self, CLV_EFFORT_FAST, 0);
    double fast = growth_of(self);
    ck_assert_double_lt(fast, 1.5);
    ck_assert_uint_le(self->tree.depth, 64);
    model_build(self, CLV_EFFORT_BEST, 0);
    ck_assert_double_lt(growth_of(self), fast);
}
END_TEST

static void *build_walk_and_free(void *data)
{
    model *self = data;
    model_build(self, CLV_EFFORT_FAST, 8);
    ck_assert_uint_le(self->tree.depth, 32);
    ck_assert_double_lt(growth_of(self), 1.1);
    ck_assert_uint_gt(assert_walk_is_in_order(self, 20), 0);
    clv_tree_free(test_context(), &self->tree);
    return NULL;
}

// Splitting by the polygons' own planes would make a chain of either.
LOOP_TEST(a_sphere_and_parallel_squares_fit_a_small_stack, 2)
{
    model *self = model_create(1);
    if (_i == 0)
        model_sphere(self, 71);
    for (int i = 0; _i == 1 && i < 20000; i++)
        model_square(self, XYZ(0, 0, i * 1e-4 - 1), 1, 1);
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, (size_t)256 * 1024), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, build_walk_and_free, self), 0);
    pthread_join(thread, NULL);
    pthread_attr_destroy(&attributes);
}
END_TEST

TEST(triangles_that_all_cut_each_other_stop_at_the_budget)
{
    model *self = model_create(1);
    model_soup(self, 2000, 0.1, 1);
    model_build(self, CLV_EFFORT_FAST, 8);
    ck_assert_uint_le(self->tree.fragment_count, 100000);
    ck_assert_uint_gt(self->tree.fragment_count, 80000);
    ck_assert_uint_gt(model_unresolved(self), 0);
    assert_area_is_kept(self);
    assert_walk_is_in_order(self, 20);
    model_build(self, CLV_EFFORT_FAST, 70);
    ck_assert_uint_le(self->tree.fragment_count, 140000);
    ck_assert_uint_gt(self->tree.fragment_count, 100000);
}
END_TEST

TEST(a_tangle_gets_the_budget_that_the_rest_leaves)
{
    model *self = model_create(1);
    model_sphere(self, 80);
    self->place = stage_place(0.2, XYZ(0, 0, 0), XYZ(3, 0, 0));
    model_soup(self, 80, 0.1, 1);
    model_build(self, CLV_EFFORT_FAST, 1);
    ck_assert_uint_gt(self->tree.fragment_count, self->geometry.triangle_count + 80 * 20);
    ck_assert_uint_eq(model_unresolved(self), 0);
}
END_TEST

// With the larger soup the budget runs out, and is shared out again.
LOOP_TEST(threads_change_nothing, 2)
{
    model *self = model_create(1);
    model_torus(self, 40);
    model_soup(self, _i ? 1500 : 50, 0.2, 0.5);
    model_build(self, CLV_EFFORT_FAST, 8);
    ck_assert_int_eq(model_unresolved(self) > 0, _i);
    for (int threads = 1; threads <= 7; threads += 6) {
        test_heap heap = {0};
        clv_context *context = test_counting_context(&heap, threads);
        clv_tree tree;
        assert_ok(clv_tree_build(context, &self->geometry, usual, &tree, &test_error));
        assert_same_shape(&tree, &self->tree);
        assert_same_array(&tree, &self->tree, fragments, fragment_count);
        assert_same_array(&tree, &self->tree, cuts, cut_count);
        assert_same_array(&tree, &self->tree, bounds, bound_count);
        clv_tree_free(context, &tree);
        clv_context_destroy(context);
    }
}
END_TEST

TEST(the_order_of_the_input_changes_no_plane)
{
    model *self = model_create(1);
    model_torus(self, 20);
    model_soup(self, 100, 1, 0.3);
    model_soup(self, 100, 1e-4, 1e-4); // These share a cell of the Morton curve with others.
    model_build(self, CLV_EFFORT_FAST, 8);
    clv_triangle *triangles = self->geometry.triangles;
    for (uint32_t i = self->geometry.triangle_count; i > 1; i--) {
        clv_triangle *other = &triangles[test_random(&self->random) % i], last = triangles[i - 1];
        triangles[i - 1] = *other;
        *other = last;
    }
    clv_tree tree;
    assert_ok(clv_tree_build(test_context(), &self->geometry, usual, &tree, &test_error));
    assert_same_shape(&tree, &self->tree);
    clv_tree_free(test_context(), &tree);
}
END_TEST

typedef struct watcher {
    int calls, cancel_at;
    double done;
    bool went_back;
} watcher;

static bool watch(void *user, const char *task, double done)
{
    watcher *self = user;
    self->went_back |= done < self->done || done > 1 || !task[0];
    self->done = done;
    return ++self->calls != self->cancel_at;
}

LOOP_TEST(progress_rises_and_can_cancel, 2)
{
    model *self = model_create(1);
    model_torus(self, 50);
    watcher seen = {.cancel_at = _i ? 5 : 0};
    clv_context_def def = clv_context_def_default();
    def.user = &seen;
    def.progress = watch;
    clv_context *context = clv_context_create(&def, NULL);
    clv_tree tree;
    ck_assert_int_eq(clv_tree_build(context, &self->geometry, usual, &tree, &test_error), !_i);
    ck_assert(!seen.went_back);
    if (_i)
        ck_assert(test_error.code == CLV_ERROR_CANCELLED && seen.calls == 5 && !tree.nodes);
    else
        ck_assert(seen.calls > 5 && seen.done > 0.98);
    clv_tree_free(context, &tree);
    clv_context_destroy(context);
}
END_TEST

static bool build_and_check(clv_context *context, void *data, clv_error *error)
{
    const model *self = data;
    clv_tree tree;
    bool ok = clv_tree_build(context, &self->geometry, usual, &tree, error) &&
              clv_tree_check(context, &tree, &self->geometry, error);
    clv_tree_free(context, &tree);
    return ok;
}

TEST(any_allocation_may_fail)
{
    model *self = model_create(1);
    model_torus(self, 12);
    ck_assert_uint_gt(test_fail_each_allocation(build_and_check, self), 30);
}
END_TEST

TEST(both_sides_of_a_cut_get_the_same_corners)
{
    model *self = model_create(1);
    for (int round = 0; round < 100; round++) {
        clv_vec3f positions[3];
        for (int i = 0; i < 3; i++)
            positions[i] = clv_narrow(model_random_point(self, 1));
        clv_vec3 normal = clv_normalize(model_random_point(self, 1));
        clv_vec3 middle = clv_lerp(clv_widen(positions[0]), clv_widen(positions[1]), 0.4);
        clv_planef plane = {clv_narrow(normal), (float)-clv_dot(normal, middle)};
        clv_geometry geometry = {.positions = positions,
                                 .triangles = &(clv_triangle){.corners = {0, 1, 2}}};
        clv_tree tree = {.planes = &plane,
                         .fragments = (clv_fragment[]){{0, 0}, {0, 1}, {0, 2}},
                         .cuts = (clv_cut[]){clv_cut_make(0, false), clv_cut_make(0, true)}};
        clv_fragment_polygon front, back;
        clv_fragment_polygon_of(&tree, &geometry, 0, &front);
        clv_fragment_polygon_of(&tree, &geometry, 1, &back);
        ck_assert_uint_eq(front.count + back.count, 7);
        // The new edge comes last, and the two sides walk it in opposite directions.
        const clv_fragment_corner *a = &front.corners[front.count - 2],
                                  *b = &back.corners[back.count - 2];
        ck_assert(a[0].edge == CLV_EDGE_OF_CUT && b[0].edge == CLV_EDGE_OF_CUT);
        ck_assert(a[1].edge < 3 && b[1].edge < 3);
        ck_assert(clv_same_point(a[0].position, b[1].position));
        ck_assert(clv_same_point(a[1].position, b[0].position));
    }
}
END_TEST
