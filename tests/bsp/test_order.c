// Whatever the geometry, a tree keeps its area and walks in order.
#include "bsp/model.h"
#include "geometry/triangle.h"

static void assert_exact(model *self, int rays, size_t least_judged)
{
    model_build(self, CLV_EFFORT_FAST, 0);
    ck_assert_uint_eq(model_unresolved(self), 0);
    assert_area_is_kept(self);
    ck_assert_uint_ge(assert_walk_is_in_order(self, rays), least_judged);
}

LOOP_TEST(random_triangles, 8)
{
    model *self = model_create(_i);
    model_soup(self, 20 << _i / 2, 1, _i % 2 ? 1 : 0.4);
    assert_exact(self, 500, 50);
}
END_TEST

TEST(best_effort_is_as_exact)
{
    model *self = model_create(1);
    model_soup(self, 40, 1, 1);
    model_torus(self, 10);
    model_build(self, CLV_EFFORT_BEST, 0);
    assert_area_is_kept(self);
    ck_assert_uint_gt(assert_walk_is_in_order(self, 500), 500);
}
END_TEST

LOOP_TEST(solids_through_each_other, 4)
{
    model *self = model_create(_i);
    for (int i = 0; i < 4; i++) {
        clv_vec3 degrees = model_random_point(self, 180);
        self->place = stage_place(1, degrees, model_random_point(self, 0.5));
        (i % 2 ? model_sphere : model_torus)(self, 3 + 2 * _i);
    }
    assert_exact(self, 400, 400);
}
END_TEST

LOOP_TEST(any_size_and_place, 8)
{
    static const double scales[] = {1e-30, 1e-6, 1e6, 1e30};
    model *self = model_create(_i);
    double scale = scales[_i % 4], offset = _i < 4 ? 0 : 50 * scale;
    self->place = stage_place(scale, XYZ(10, 20, 30), XYZ(offset, -offset, offset));
    model_soup(self, 30, 1, 0.5);
    model_torus(self, 8);
    assert_exact(self, 300, 200);
}
END_TEST

TEST(sizes_a_million_million_apart)
{
    model *self = model_create(1);
    double size = 1e-6;
    for (int i = 0; i <= 12; i++) {
        model_soup(self, 15, size, size);
        size *= 10;
    }
    assert_exact(self, 1000, 500);
}
END_TEST

TEST(the_largest_floats)
{
    model *self = model_create(1);
    model_soup(self, 50, 2.9e38, 0.5e38);
    model_build(self, CLV_EFFORT_FAST, 0);
    assert_area_is_kept(self);
    assert_walk_is_in_order(self, 200);
}
END_TEST

LOOP_TEST(slivers_and_triangles_of_no_area, 4)
{
    model *self = model_create(_i);
    model_sphere(self, 6);
    for (int i = 0; i < 200; i++) {
        clv_vec3 a = model_random_point(self, 1), b = model_random_point(self, 1);
        clv_vec3 aside = model_random_point(self, ldexp(1, -(i % 40)));
        model_triangle(self, a, b, i % 10 ? clv_add(clv_lerp(a, b, 0.3), aside) : a);
    }
    assert_exact(self, 500, 200);
}
END_TEST

TEST(a_bent_quad)
{
    model *self = model_create(1);
    model_quad(self, XYZ(0, 0, 0), XYZ(1, 0, 0), XYZ(1, 1, 0.01), XYZ(0, 1, 0));
    assert_exact(self, 100, 0);
    ck_assert_uint_eq(self->tree.fragment_count, 2);
}
END_TEST

TEST(a_slanted_wall_away_from_the_origin)
{
    model *self = model_create(1);
    model_quad(self, XYZ(900, 500, 0), XYZ(960, 580, 0), XYZ(960, 580, 280), XYZ(900, 500, 280));
    assert_exact(self, 100, 0);
    ck_assert_uint_eq(self->tree.fragment_count, 2);
    ck_assert_uint_eq(self->tree.node_count, 1);
}
END_TEST

// They are from a hundredth of epsilon to a thousand epsilons apart, and some cross.
LOOP_TEST(nearly_coplanar_sheets, 6)
{
    model *self = model_create(_i);
    clv_affine turn = model_random_turn(self);
    double gap = 3e-8 * pow(10, _i);
    for (int i = 0; i < 12; i++) {
        clv_affine tilt = stage_place(1, model_random_point(self, 100 * gap), XYZ(0, 0, i * gap));
        self->place = clv_affine_compose(&turn, &tilt);
        model_square(self, XYZ(0, 0, 0), 1, 1 + i % 4);
    }
    assert_exact(self, 300, _i < 3 ? 0 : 1000);
}
END_TEST

TEST(sheets_a_millionth_of_the_diagonal_apart_stay_apart)
{
    model *self = model_create(1);
    self->place = stage_place(1, XYZ(0, 0, 0), XYZ(0.1, 0.2, 0));
    for (int i = 0; i < 10; i++)
        model_square(self, XYZ(0, 0, i * 1e-6 * sqrt(8)), 1, 1);
    model_build(self, CLV_EFFORT_FAST, 0);
    for (uint32_t i = 0; i < self->tree.node_count; i++)
        ck_assert_uint_le(clv_subtree_fragment_count(&self->tree, (clv_subtree){i, i + 1}), 2);
}
END_TEST

// The plane of a small triangle, rounded as its corners are, does not hold the large one under it.
LOOP_TEST(small_decals_on_tilted_walls, 30)
{
    model *self = model_create(_i);
    for (self->sheet = 1; self->sheet <= 3; self->sheet++) {
        clv_vec3 degrees = model_random_point(self, 180);
        self->place = stage_place(1, degrees, XYZ(_i % 3, _i % 3, _i % 3));
        for (int i = 0; i < 30; i++) {
            clv_vec3 centre = model_random_point(self, 0.9);
            double half = i % 10 == 5 ? 1 : ldexp(0.1, -(i % 8));
            model_square(self, XYZ(centre.x, centre.y, 0), i % 3 ? half : -half, 1);
        }
    }
    self->sheet = 0;
    model_soup(self, _i % 2 ? 30 : 0, 1, 0.5);
    assert_exact(self, 600, 400);
}
END_TEST

LOOP_TEST(fine_meshes_in_one_tilted_plane, 20)
{
    model *self = model_create(_i);
    self->place = model_random_turn(self);
    model_torus(self, 6);
    self->sheet = 1;
    for (int i = 0; i < 12; i++) {
        clv_vec3 centre = model_random_point(self, 0.8);
        centre.z = 0.1;
        model_square(self, centre, 0.01, 11);
        model_square(self, centre, i % 2 ? 0.01 : -0.01, 7);
    }
    assert_exact(self, 200, 100);
}
END_TEST

// A quarter turn by a rounded quaternion leaves a wall like this, and axis planes graze it.
LOOP_TEST(coplanar_squares_a_hair_off_an_axis, 24)
{
    model *self = model_create(_i);
    model_soup(self, 400, 1, 0.05);
    self->place = stage_place(1, model_random_point(self, ldexp(1e-4, _i % 12)), XYZ(0, 0, 0.3));
    self->sheet = 1;
    for (int i = 0; i < 40; i++) {
        clv_vec3 centre = model_random_point(self, 0.7);
        model_square(self, XYZ(centre.x, centre.y, 0), test_uniform(&self->random, -0.4, 0.4), 2);
        model_square(self, XYZ(centre.y, centre.x, 0), 0.001, 2);
    }
    assert_exact(self, 400, 200);
}
END_TEST

// The second copy is inside out, and the third is turned so that its triangles start elsewhere.
LOOP_TEST(duplicates_of_a_solid, 4)
{
    model *self = model_create(_i);
    self->place = model_random_turn(self);
    (_i % 2 ? model_sphere : model_torus)(self, 4 + 2 * _i);
    self->place = clv_affine_identity();
    uint32_t count = self->geometry.triangle_count;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(&self->geometry, i, corners);
        self->sheet = self->geometry.triangles[i].part = 1 + i;
        model_triangle(self, corners[1], corners[0], corners[2]);
        model_triangle(self, corners[1], corners[2], corners[0]);
    }
    assert_exact(self, 400, 800);
}
END_TEST

// A convex leaf could hold the whole solid, but for decals that face the other way.
LOOP_TEST(decals_on_a_small_convex_solid, 8)
{
    model *self = model_create(_i);
    model_triangle(self, XYZ(-100, -100, -100), XYZ(100, -100, -100), XYZ(0, 100, -100));
    clv_affine turn = model_random_turn(self);
    for (int side = 0; side < 6; side++) {
        clv_vec3 degrees = side < 4 ? XYZ(90.0 * side, 0, 0) : XYZ(0, 180.0 * side + 90, 0);
        clv_affine face = stage_place(1, degrees, XYZ(0, 0, 0));
        self->place = clv_affine_compose(&turn, &face);
        self->sheet = 1 + side;
        model_square(self, XYZ(0, 0, 1), 1, 1);
        model_square(self, XYZ(0.2, 0.1, 1), side == _i ? -0.5 : 0.5, 1);
    }
    assert_exact(self, 500, 500);
}
END_TEST
