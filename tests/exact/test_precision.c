// Views at the limits of a float: a distant eye, a vast floor, and polygons that are seen edge-on.
#include "exact/exact.h"
#include "support/random.h"

#include <math.h>
#include <stdlib.h>

static clv_vec3 along(clv_vec3 from, double steps, clv_vec3 step)
{
    return XYZ(from.x + steps * step.x, from.y + steps * step.y, from.z + steps * step.z);
}

static double length_of(clv_vec3 a)
{
    return hypot(a.x, hypot(a.y, a.z));
}

// Pixels that differ by more than rounding.
static int count_unlike(clv_image a, clv_image b)
{
    int count = 0;
    for (int i = 0; i < a.width * a.height; i++) {
        bool unlike = false;
        for (int k = 0; k < 3; k++)
            unlike |= abs(a.pixels[4 * i + k] - b.pixels[4 * i + k]) > 2;
        count += unlike;
    }
    return count;
}

static int count_drawn(clv_image picture)
{
    int count = 0;
    for (int i = 0; i < 4 * picture.width * picture.height; i += 4)
        count += memcmp(picture.pixels + i, "\xFF\xFF\xFF", 3) != 0;
    return count;
}

static void add_tangle(stage *s, uint64_t *seed)
{
    random_shapes(s, seed, 4);
    random_loose(s, seed, CLV_POLYGONS, 30, 2);
    case_coplanar(s);
}

// From far enough, perspective is an orthographic view.
LOOP_TEST(a_distant_eye_sees_the_order_that_a_near_one_does, 12)
{
    uint64_t seed = _i;
    stage *s = test_stage();
    add_tangle(s, &seed);
    random_loose(s, &seed, CLV_SPRITES, 20, 1);
    random_containers(s, &seed, 2);
    stage_compile(s, 0);
    clv_vec3 direction = random_point(&seed, 1);
    clv_camera camera = stage_camera(along(ORIGIN, 8 / length_of(direction), direction), ORIGIN);
    camera.ortho = 4;
    clv_view view = stage_view(&camera);
    clv_image expected = test_render(s->scene, &view);

    double distance = _i % 2 ? 1e6 : 1e9;
    camera.eye = along(ORIGIN, distance / length_of(direction), direction);
    if (_i % 3) {
        camera.ortho = 0;
        camera.fov = atan(2 / distance) * 360 / M_PI;
    }
    for (int sorted = 0; sorted < 2; sorted++) {
        view.sort = sorted ? CLV_SORT_PER_PIXEL : CLV_SORT_EXACT;
        ck_assert_int_le(count_unlike(expected, test_render(s->scene, &view)), 3);
    }
}
END_TEST

static clv_image picture_on_floor(int run, double width, clv_sort sort)
{
    uint64_t seed = run;
    stage *s = test_stage();
    stage_enter(s, stage_place(0.2, ORIGIN, ORIGIN), false);
    if (sort == CLV_SORT_PER_PIXEL) {
        add_tangle(s, &seed);
    } else {
        for (int i = 0; i < 6; i++) {
            stage_color(s, i % 2 ? RED(1) : BLUE(1));
            stage_shape(s, CLV_TORUS, 0, random_place(&seed, 2, 1));
        }
    }
    stage_leave(s);
    stage_color(s, GREEN(1));
    stage_square(s, stage_place(width, XYZ(-90, 0, 0), ORIGIN));
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(0.3, 1.2, 0.5), ORIGIN);
    camera.ortho = run % 2;
    clv_view view = stage_view(&camera);
    view.sort = sort;
    return test_render(s->scene, &view);
}

LOOP_TEST(a_vast_floor_leaves_the_order_of_samples_alone, 8)
{
    clv_sort sort = _i < 4 ? CLV_SORT_PER_PIXEL : CLV_SORT_FRONT_TO_BACK;
    ck_assert_int_le(count_unlike(picture_on_floor(_i, 10, sort), picture_on_floor(_i, 1e5, sort)),
                     3);
}
END_TEST

// Its corners all lie on the horizon, and one of its edges passes under the eye.
LOOP_TEST(a_vast_floor_shows_as_the_rays_see_it, 3)
{
    stage *s = test_stage();
    double reach = _i == 0 ? 1e5 : _i == 1 ? 1e7 : 1e9;
    const clv_vec3 corners[] = {XYZ(-reach, 0, -reach), XYZ(-reach, 0, reach),
                                XYZ(reach, 0, reach)};
    stage_color(s, GREEN(1));
    stage_polygon(s, corners, 3);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(0.5, 1.5, 1.1), XYZ(0, 0.3, 0));
    clv_view view = stage_view(&camera);
    assert_exact(s->scene, &view);
}
END_TEST

// The corners of a polygon in the plane of the eye, the origin and `aside`.
LOOP_TEST(a_polygon_seen_edge_on_shows_nothing, 8)
{
    uint64_t seed = _i;
    for (int round = 0; round < 12; round++) {
        clv_vec3 eye = along(XYZ(0, 0, 5), 1, random_point(&seed, 2));
        clv_vec3 aside = random_point(&seed, 3);
        double reach = round % 4 ? 0.3 : 3; // The longer passes the eye.
        const clv_vec3 corners[] = {along(aside, reach, eye), along(aside, -0.2, eye),
                                    along(along(ORIGIN, -0.9, aside), -reach, eye),
                                    along(along(ORIGIN, -0.7, aside), 0.25, eye)};
        stage *s = test_stage();
        stage_color(s, RED(1));
        stage_polygon(s, corners, 4);
        stage_compile(s, 0);
        clv_camera camera = stage_camera(eye, ORIGIN);
        camera.ortho = _i % 2 ? 5 : 0;
        clv_view view = stage_view(&camera);
        view.samples = 16;
        view.cull = CLV_CULL_NONE;
        view.sort = _i % 4 < 2 ? CLV_SORT_EXACT : CLV_SORT_PER_PIXEL;
        ck_assert_int_eq(count_drawn(test_render(s->scene, &view)), 0);
    }
}
END_TEST

// Two squares that fill the view, joined by a riser that is seen edge-on.
LOOP_TEST(a_step_seen_edge_on_leaves_no_crack, 4)
{
    uint64_t seed = _i;
    for (int round = 0; round < 12; round++) {
        stage *s = test_stage();
        stage_enter(s, stage_place(1, XYZ(0, 0, test_uniform(&seed, 0, 360)), ORIGIN), false);
        stage_color(s, (clv_color){0, 0, 0, 1});
        const double profile[4][2] = {{-9, 0}, {0, 0}, {0, -1.3}, {9, -1.3}};
        for (int i = 0; i < 3; i++) {
            const double *from = profile[i], *to = profile[i + 1];
            const clv_vec3 corners[] = {XYZ(from[0], -9, from[1]), XYZ(to[0], -9, to[1]),
                                        XYZ(to[0], 9, to[1]), XYZ(from[0], 9, from[1])};
            stage_polygon(s, corners, 4);
        }
        stage_compile(s, 0);
        clv_camera camera = stage_camera(XYZ(0, 0, 5), random_point(&seed, 0.3));
        clv_view view = stage_view(&camera);
        view.samples = 16;
        view.cull = CLV_CULL_NONE;
        clv_image picture = test_render(s->scene, &view);
        int brightest = 0;
        for (int i = 0; i < picture.width * picture.height; i++)
            brightest |= picture.pixels[4 * (size_t)i];
        ck_assert_int_eq(brightest, 0);
    }
}
END_TEST
