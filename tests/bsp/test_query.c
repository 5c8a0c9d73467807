// Rays and spheres through a tree, against trying every triangle and against known answers.
#include "bsp/model.h"

#include "bsp/ray_query.h"
#include "geometry/triangle.h"
#include "support/fixture.h"
#include "support/picture.h"

static clv_ray_segment ray_from(clv_vec3 origin, clv_vec3 direction)
{
    return (clv_ray_segment){.origin = origin, .direction = direction, .end = INFINITY};
}

// A compiled scene of the model's triangles, each a node of its own if `apart`.
static const clv_scene *scene_of(const model *self, bool apart)
{
    stage *s = test_stage();
    uint32_t count = self->geometry.triangle_count, step = apart ? 1 : count;
    clv_vec3 *corners = test_lend(sizeof(clv_vec3[3]) * count);
    for (uint32_t i = 0; i < count; i++)
        clv_triangle_corners(&self->geometry, i, corners + (size_t)3 * i);
    for (uint32_t i = 0; i < count; i += step)
        stage_primitives(s, CLV_POLYGONS, corners + (size_t)3 * i, NULL, 3 * step, 1);
    stage_compile(s, 0);
    return s->scene;
}

static clv_hit first_hit(const clv_scene *scene, clv_ray_segment path, double radius)
{
    clv_ray ray = clv_ray_default();
    ray.origin = path.origin;
    ray.direction = path.direction;
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_sweep_sphere(scene, &ray, radius, &hit, &test_error));
    return hit;
}

// Infinite for a miss.
static double sweep(const clv_scene *scene, clv_ray_segment path, double radius)
{
    clv_hit hit = first_hit(scene, path, radius);
    return hit.node == CLV_NONE ? INFINITY : hit.distance;
}

static bool is_odd(void *user, const clv_triangle_hit *hit)
{
    (void)user;
    return hit->triangle % 2;
}

// Rays and spheres, filtered or not, through a tree in place or stretched and mirrored.
LOOP_TEST(the_walk_misses_nothing, 8)
{
    model *self = model_create(_i);
    model_torus(self, 12);
    model_square(self, XYZ(0, 0, -0.5), 1, 10);
    model_soup(self, 60, 1, 0.4);
    model_build(self, CLV_EFFORT_FAST, 0);
    clv_affine stretch = clv_affine_place(XYZ(0.3, -2, 1), XYZ(20, 30, 40), XYZ(0.1, 0, 0));
    const clv_affine *placement = _i & 4 ? &stretch : NULL;
    int hits = 0, wrong = 0;
    for (int i = 0; i < 300; i++) {
        clv_vec3 origin = model_random_point(self, 1.5);
        clv_ray_segment ray = ray_from(origin, clv_sub(model_random_point(self, 1), origin));
        ray.start = i % 3 ? 0 : 0.3;
        ray.end = i % 5 ? INFINITY : 0.8;
        ray.accepts = _i & 2 ? is_odd : NULL;
        double radius = _i & 1 ? test_uniform(&self->random, 0, 0.2) : 0;
        clv_ray_query every;
        ck_assert(clv_ray_query_start(&every, &self->geometry, &self->tree.scales, placement, &ray,
                                      radius));
        clv_ray_query walk = every;
        for (uint32_t k = 0; k < self->geometry.triangle_count; k++)
            clv_ray_query_triangle(&every, k);
        clv_ray_query_tree(&walk, &self->tree);
        wrong += walk.found != every.found || fabs(walk.hit.distance - every.hit.distance) > 1e-9;
        hits += walk.found;
    }
    ck_assert_int_eq(wrong, 0);
    ck_assert(hits > 60 && hits < 300);
}
END_TEST

TEST(a_hit_tells_where_and_from_which_side)
{
    model *self = model_create(1);
    model_triangle(self, XYZ(0, 0, 0), XYZ(4, 0, 0), XYZ(0, 4, 0));
    const clv_scene *scene = scene_of(self, false);
    for (int side = -1; side <= 1; side += 2) {
        clv_ray_segment ray = ray_from(XYZ(1, 2, 3.0 * side), XYZ(0, 0, -2.0 * side));
        clv_hit hit = first_hit(scene, ray, 0);
        ck_assert(hit.distance == 3 && hit.from_behind == (side < 0));
        ck_assert(clv_same_point(hit.point, XYZ(1, 2, 0)));
    }
}
END_TEST

TEST(no_ray_slips_through_a_corner_or_an_edge)
{
    model *self = model_create(1);
    self->place = model_random_turn(self);
    model_sphere(self, 16);
    const clv_scene *scene = scene_of(self, false);
    int escaped = 0;
    for (uint32_t i = 0; i < self->geometry.triangle_count; i++) {
        clv_vec3 corners[3], origin = model_random_point(self, 0.5);
        clv_triangle_corners(&self->geometry, i, corners);
        for (int half = 0; half < 2; half++) {
            clv_vec3 target = clv_lerp(corners[0], corners[1], half / 2.0);
            escaped += isinf(sweep(scene, ray_from(origin, clv_sub(target, origin)), 0)) != 0;
        }
    }
    ck_assert_int_eq(escaped, 0);
}
END_TEST

TEST(of_coplanar_triangles_a_ray_meets_the_last)
{
    model *self = model_create(1);
    self->place = model_random_turn(self);
    for (int i = 0; i < 5; i++)
        model_square(self, XYZ(0, 0, 0), 1 - i * 0.1, 1);
    const clv_scene *scene = scene_of(self, true);
    for (int i = 0; i < 50; i++) {
        clv_vec3 origin = model_random_point(self, 2);
        clv_ray_segment ray =
            ray_from(origin, clv_sub(clv_map_point(&self->place, XYZ(0.3, 0.1, 0)), origin));
        // The ninth triangle's node is the last but one.
        ck_assert_uint_eq(first_hit(scene, ray, 0).node, clv_scene_count(scene, CLV_NODES) - 2);
    }
}
END_TEST

TEST(a_sphere_stops_at_a_face_an_edge_or_a_corner)
{
    model *self = model_create(1);
    model_square(self, XYZ(0, 0, 0), 1, 1);
    const clv_scene *scene = scene_of(self, false);
    const clv_vec3 down = {0, 0, -1};
    ck_assert_double_eq_tol(sweep(scene, ray_from(XYZ(0.5, 0, 20), down), 5), 15, 1e-9);
    ck_assert_double_eq_tol(sweep(scene, ray_from(XYZ(4, 0, 20), down), 5), 16, 1e-9);
    ck_assert_double_eq_tol(sweep(scene, ray_from(XYZ(3, 4, 20), down), 7), 14, 1e-9);
    ck_assert_double_infinite(sweep(scene, ray_from(XYZ(6.001, 0, 20), down), 5));
}
END_TEST

TEST(a_sphere_slides_along_a_floor_and_can_get_free)
{
    model *self = model_create(1);
    model_square(self, XYZ(0, 0, 0), 8, 16);
    const clv_scene *scene = scene_of(self, false);
    ck_assert_double_infinite(sweep(scene, ray_from(XYZ(-7, 0.3, 0.5), XYZ(1, 0.2, 0)), 0.5));
    ck_assert_double_infinite(sweep(scene, ray_from(XYZ(0, 0, 0.2), XYZ(0, 0, 1)), 0.5));
    ck_assert_double_eq(sweep(scene, ray_from(XYZ(0, 0, 0.2), XYZ(1, 0, -1)), 0.5), 0);
}
END_TEST
