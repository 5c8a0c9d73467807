// The far plane, and vertex colours that are interpolated in linear light.
#include "exact/exact.h"

LOOP_TEST(the_far_plane_cuts_as_the_rays_say, 6)
{
    static void (*const cases[])(stage *) = {case_three_planes, case_cycle, case_ring};
    uint64_t seed = _i;
    viewpoint from = _i % 2 ? ORTHOGRAPHIC : FROM_OUTSIDE;
    stage *s = stage_for(from);
    cases[_i / 2](s);
    stage_compile(s, 0);
    clv_camera camera = camera_for(from, &seed);
    clv_view view = stage_view(&camera);
    clv_image whole = test_render(s->scene, &view);
    camera.far_distance = 4.5;
    ck_assert(pictures_differ(assert_exact(s->scene, &view), whole));
}

LOOP_TEST(the_far_plane_cuts_lines_points_and_sprites, 3)
{
    static const clv_topology kinds[] = {CLV_LINES, CLV_POINTS, CLV_SPRITES};
    const clv_vec3 ends[] = {{-1, 0, 1}, {1, 0, -1}};
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_primitives(s, kinds[_i], ends, NULL, 2, kinds[_i] == CLV_SPRITES ? 0.2F : 5);
    stage_compile(s, 0);
    clv_camera camera = stage_camera(XYZ(0, 0, 5), ORIGIN);
    camera.far_distance = 5;
    clv_view view = stage_view(&camera);
    for (int pass = 0; pass < 2; pass++, view.sort = CLV_SORT_PER_PIXEL) {
        clv_image picture = test_render(s->scene, &view);
        assert_point(picture, &camera, ends[0], 255, 0, 0);
        assert_point(picture, &camera, ends[1], 255, 255, 255);
    }
}

TEST(linear_and_encoded_vertex_colours_share_a_tree)
{
    const clv_color colors[] = {RED(1), GREEN(0.5F), {0.02F, 0.3F, 1, 1}};
    uint64_t seed = 1;
    stage *s = test_stage();
    for (int i = 0; i < 6; i++) {
        clv_material material = clv_material_default();
        material.linear_vertex_colors = i % 2;
        stage_material(s, &material);
        const clv_vec3 corners[] = {{-1, -1, i * 0.2}, {1, -1, -i * 0.2}, {i * 0.4 - 1, 1, 0}};
        stage_primitives(s, CLV_POLYGONS, corners, colors, 3, 1);
    }
    stage_compile(s, 0);
    clv_camera camera = camera_for(FROM_OUTSIDE, &seed);
    clv_view view = stage_view(&camera);
    assert_exact(s->scene, &view);
}
