// An ordinary rasteriser draws the exports as the ray caster sees the scene.
#include "export/client.h"
#include "support/picture.h"
#include "support/ray/ray.h"
#include "support/scenes/cases.h"
#include "support/test.h"

// No pixel is excused here, however close to an edge.
static void assert_like_rays_strictly(const clv_scene *scene, const clv_view *view,
                                      clv_image picture)
{
    ray_caster *caster = ray_caster_create(scene, view);
    ray_verdict verdict = ray_judge(caster, &picture, 2, NULL);
    ray_caster_destroy(caster);
    ck_assert_int_gt(verdict.covered, 1000);
    ck_assert_msg((verdict.wrong + verdict.excused) * 200 <= verdict.covered,
                  "%ld and %ld of %ld pixels differ", verdict.wrong, verdict.excused,
                  verdict.covered);
}

static void shapes_through_each_other(stage *s)
{
    uint64_t seed = 5;
    for (int i = 0; i < 8; i++) {
        stage_color(s, (clv_color){(float)(i & 1), (float)(i >> 1 & 1), (float)(i >> 2) * 0.7F,
                                   i % 4 == 3 ? 1 : 0.4F});
        stage_shape(s, (clv_shape)(i % 6), 16, random_place(&seed, 2, 0.8));
    }
}

static void two_faced_shapes(stage *s)
{
    clv_material material = clv_material_default();
    material.back = stage_color(s, BLUE(0.6F));
    material.color = RED(0.3F);
    stage_material(s, &material);
    stage_shape(s, CLV_TORUS, 16, stage_place(3, XYZ(40, 0, 0), ORIGIN));
    material.back = CLV_NONE;
    material.double_sided = false;
    stage_material(s, &material);
    stage_shape(s, CLV_BOX, 0, clv_affine_place(XYZ(-2, 1, 1), ORIGIN, ORIGIN));
}

static void (*const cases[])(stage *s) = {case_crossing,
                                          case_three_planes,
                                          case_cycle,
                                          case_one_mesh,
                                          case_cards,
                                          case_vertex_alpha,
                                          case_coplanar,
                                          case_cubes_through_each_other,
                                          two_faced_shapes,
                                          case_nested_containers,
                                          shapes_through_each_other};

static clv_view view_for(const clv_camera *camera)
{
    clv_view view = stage_view(camera);
    view.width = 200;
    view.height = 160;
    view.time = 0.45;
    return view;
}

static void assert_glb_is_in_order(stage *s, const clv_view *view)
{
    test_bytes file = {0};
    assert_ok(
        clv_model_write(s->scene, view, CLV_MODEL_GLB, NULL, test_writer(&file), &test_error));
    glb parsed = glb_parse(file);
    assert_like_rays_strictly(s->scene, view, client_draw_glb(&parsed, view->width, view->height));
}

LOOP_TEST(a_glb_is_in_order_for_its_camera, sizeof cases / sizeof *cases)
{
    stage *s = test_stage();
    cases[_i](s);
    stage_compile(s, 0);
    for (int ortho = 0; ortho < 2; ortho++) {
        clv_camera camera = stage_camera(ortho ? XYZ(-2.1, -1.3, -4) : XYZ(1.5, 2.1, 4), ORIGIN);
        camera.ortho = ortho ? 3.7 : 0;
        camera.near_distance = 0.1;
        clv_view view = view_for(&camera);
        assert_glb_is_in_order(s, &view);
    }
}

TEST(a_glb_far_from_the_origin_keeps_its_shape_and_its_x_ray)
{
    stage *s = test_stage();
    stage_enter(s, stage_at(XYZ(4e6, -3e6, 5e6)), false);
    shapes_through_each_other(s);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(4e6 + 1, -3e6 + 2, 5e6 + 4), XYZ(4e6, -3e6, 5e6));
    camera.near_distance = 0.1;
    clv_view view = view_for(&camera);
    view.opacity = 0.25F;
    assert_glb_is_in_order(s, &view);
}

TEST(one_sorted_mesh_serves_every_eye)
{
    stage *s = test_stage();
    shapes_through_each_other(s);
    stage_compile(s, 0);
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, NULL, &test_error);
    assert_ok(mesh);
    uint64_t seed = 3;
    for (int i = 0; i < 6; i++) {
        clv_vec3 eye = random_point(&seed, i % 3 == 1 ? 1 : 4);
        clv_camera camera = stage_camera(eye, ORIGIN);
        camera.ortho = i % 3 == 2 ? 4 : 0;
        camera.near_distance = 0.1;
        if (camera.ortho > 0)
            clv_sorted_mesh_look_along(mesh, XYZ(-eye.x, -eye.y, -eye.z));
        else
            clv_sorted_mesh_look_from(mesh, eye);
        clv_view view = view_for(&camera);
        assert_like_rays_strictly(s->scene, &view, client_draw_mesh(s->scene, mesh, &view));
    }
    clv_sorted_mesh_destroy(mesh);
}
