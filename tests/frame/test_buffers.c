// The buffers and calibrated cameras. The Python tests hold both to rays as well.
#include "kit.h"

#include <cleave/buffers.h>
#include <math.h>

typedef struct found {
    float depth[SIDE][SIDE], normal[SIDE][SIDE][3];
    int32_t object[SIDE][SIDE], triangle[SIDE][SIDE];
} found;

static found seen;

static void look(stage *s, clv_view view)
{
    clv_buffers buffers = clv_buffers_default();
    buffers.depth = (float *)seen.depth;
    buffers.object = (int32_t *)seen.object;
    buffers.triangle = (int32_t *)seen.triangle;
    buffers.normal = (float *)seen.normal;
    stage_compile(s, 0);
    clv_renderer *renderer = clv_renderer_create(s->context, &s->error);
    stage_require(s,
                  renderer && clv_render_buffers(renderer, s->scene, &view, &buffers, &s->error));
    clv_renderer_destroy(renderer);
}

TEST(the_buffers_tell_the_nearest_surface_however_clear)
{
    stage *s = test_stage();
    clv_node_id glass = colored_card(s, "glass", 1, RED(0.1F));
    colored_card(s, "wall", 0, BLUE(1));
    clv_view view = front_view(CLV_SORT_AUTO);
    view.outline.edges = CLV_EDGES_ALL;
    look(s, view);
    ck_assert_int_eq(seen.object[MIDDLE][MIDDLE], glass);
    ck_assert(seen.depth[MIDDLE][MIDDLE] == 9 && seen.normal[MIDDLE][MIDDLE][2] == 1);
    ck_assert_int_eq(seen.triangle[12][15] + seen.triangle[27][24], 1);
    ck_assert(isinf(seen.depth[0][0]) && seen.normal[0][0][2] == 0);
    ck_assert(seen.object[0][0] == -1 && seen.triangle[0][0] == -1);
}

TEST(a_calibrated_camera_draws_and_picks_as_opencv_projects)
{
    stage *s = test_stage();
    clv_node_id wall = card(s, "wall", 0);
    clv_camera camera = clv_camera_default();
    clv_affine pose = {{{1, 0, 0, 0}, {0, -1, 0, 0}, {0, 0, -1, 10}}};
    ck_assert(clv_camera_set_pose(&camera, &pose, &test_error));
    camera.intrinsics = (clv_intrinsics){.fx = 52, .fy = 102, .cx = 10, .cy = 25};
    clv_view view = front_view(CLV_SORT_AUTO);
    view.camera = &camera;
    look(s, view);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++)
            ck_assert((seen.object[y][x] == (int32_t)wall) ==
                      (x >= 5 && x <= 15 && y >= 15 && y <= 35));
    clv_vec3 origin, direction;
    ck_assert(clv_frame_ray(capture(s, view), 10.5 + 5.2, 25.5 - 10.2, &origin, &direction));
    ck_assert_double_eq_tol(direction.x / direction.z, -0.1, 1e-12);
    ck_assert_double_eq_tol(direction.y / direction.z, -0.1, 1e-12);

    pose.m[0][0] = 2;
    ck_assert(!clv_camera_set_pose(&camera, &pose, &test_error));
    camera.intrinsics.fy = NAN;
    assert_refused(s, view, CLV_ERROR_ARGUMENT, "fy");
}
