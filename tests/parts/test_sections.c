// Sections, judged by the volume that the cut surface encloses and by the pixels of its caps.
#include "support/allocator.h"
#include "support/picture.h"
#include "support/test.h"

#include "base/vector.h"
#include "support/bytes.h"

#include <cleave/cleave.h>

static uint32_t cut(stage *s, const char *planes)
{
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.outlined = false;
    assert_ok(clv_cutaway_parse(s->scene, planes, &cutaway, &test_error));
    uint32_t id = clv_cutaway_add(s->scene, &cutaway, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

// Of what an export would hold. It is the same about any point only if the surface is closed.
static double volume_about(const stage *s, clv_vec3 apex)
{
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, NULL, &test_error);
    assert_ok(mesh);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    static uint32_t indices[1 << 18];
    ck_assert_uint_le(vertices->index_count, 1 << 18);
    clv_sorted_mesh_look_from(mesh, apex);
    clv_sorted_mesh_fill(mesh, indices, NULL);
    double volume = 0;
    for (uint32_t i = 0; i < vertices->index_count; i += 3) {
        clv_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] =
                clv_sub(clv_widen(((const clv_vec3f *)vertices->positions)[indices[i + k]]), apex);
        volume += clv_dot(corners[0], clv_cross(corners[1], corners[2])) / 6;
    }
    clv_sorted_mesh_destroy(mesh);
    return volume;
}

static double closed_volume(const stage *s)
{
    double volume = volume_about(s, XYZ(3, 5, 7));
    ck_assert_double_eq_tol(volume_about(s, XYZ(-4, -2, -6)), volume, 1e-4);
    return volume;
}

// The square from -1 to 1, 40 pixels wide, from +z.
static clv_image front_picture(const stage *s)
{
    clv_camera camera = stage_camera(XYZ(0, 0, 5), XYZ(0, 0, 0));
    camera.ortho = 2;
    clv_view view = stage_view(&camera);
    view.width = view.height = 40;
    view.cull = CLV_CULL_BACK;
    return test_render(s->scene, &view);
}

static const struct {
    const char *first, *second;
    double volume;
} cube_cuts[] = {
    {"z<0", NULL, 0.5},
    {"Z >= 25%", NULL, 0.75},
    {"x<y", NULL, 0.5},
    {"x + y + z < -0.5", NULL, 1.0 / 6},
    {"2*x < 0.5", "-y > 0", 0.375},
    {"x<0 or z<0", NULL, 0.75},
    {"x<0 | y<0 | z<0", NULL, 0.875},
    {"x<0 or z<0", "y<0.25", 0.5625},
    {"z<0.5", NULL, 1},
    {"z>0.5 or x<0", NULL, 0.5},
};

LOOP_TEST(a_cut_cube_is_closed_and_has_the_right_volume, sizeof cube_cuts / sizeof *cube_cuts)
{
    stage *s = test_stage();
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    cut(s, cube_cuts[_i].first);
    if (cube_cuts[_i].second)
        cut(s, cube_cuts[_i].second);
    ck_assert_double_eq_tol(closed_volume(s), cube_cuts[_i].volume, 1e-4);
}
END_TEST

LOOP_TEST(the_two_sides_of_any_plane_add_up, 12)
{
    stage *s = test_stage();
    clv_affine place =
        clv_affine_place(XYZ(_i % 2 ? -2 : 2, 3, 1.5), XYZ(17 * _i, 29 * _i, 0), XYZ(0.1, 0, 0));
    stage_shape(s, _i % 3 ? CLV_TORUS : CLV_SPHERE, 12, place);
    stage_compile(s, 0);
    double whole = closed_volume(s), sum = 0;
    clv_cutaway cutaway = clv_cutaway_default();
    uint32_t id = clv_cutaway_add(s->scene, &cutaway, &test_error);
    cutaway.plane_count = 1;
    for (int sign = -1; sign <= 1; sign += 2) {
        cutaway.kept[0] =
            (clv_half_space){XYZ(sign * 0.1 * _i, sign, sign * (_i % 4)), sign * 0.02 * _i};
        assert_ok(clv_cutaway_set(s->scene, id, &cutaway, &test_error));
        double part = closed_volume(s);
        ck_assert(part > 0.02 * whole && part < 0.98 * whole);
        sum += part;
    }
    ck_assert_double_eq_tol(sum, whole, 1e-4);
}
END_TEST

TEST(holes_stay_holes_and_inner_parts_show_in_any_order)
{
    stage *s = test_stage();
    stage_color(s, GREEN(1));
    stage_shape(s, CLV_BOX, 0, stage_place(0.15, XYZ(0, 0, 0), XYZ(0.75, 0, 0)));
    stage_color(s, RED(1));
    stage_shape(s, CLV_TORUS, 24, stage_place(2, XYZ(90, 0, 0), XYZ(0, 0, 0)));
    stage_compile(s, 0);
    cut(s, "z<0.01");
    clv_image picture = front_picture(s);
    assert_pixel(picture, 20, 20, 255, 255, 255);
    assert_pixel(picture, 5, 20, 255, 0, 0);
    assert_pixel(picture, 35, 20, 0, 255, 0);
}
END_TEST

// The sides of the cube from -0.5 to 0.5, each a mesh of its own and `shrink` too small.
static void add_sides(stage *s, int count, double shrink)
{
    static const int corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const clv_box cube = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    for (int side = 0; side < count; side++) {
        clv_vec3 points[4];
        for (int k = 0; k < 4; k++)
            points[k] = clv_lerp(clv_box_corner(cube, corners[side][k]),
                                 clv_box_corner(cube, corners[side][(k + 2) % 4]), shrink);
        stage_polygon(s, points, 4);
    }
}

LOOP_TEST(only_a_closed_surface_gets_a_cap_though_it_may_have_cracks, 6)
{
    stage *s = test_stage();
    int sides = 4 + _i % 3; // A pipe, a cup, or a cube.
    stage_color(s, RED(1));
    add_sides(s, sides, _i < 3 ? 0 : 1e-3);
    stage_compile(s, 0);
    cut(s, "z<0");
    int other = sides == 6 ? 0 : 255;
    assert_pixel(front_picture(s), 20, 20, 255, other, other);
}
END_TEST

TEST(a_section_of_named_parts_cuts_lines_and_lets_rays_through)
{
    stage *s = test_stage();
    stage_color(s, BLUE(1));
    stage_square(s, stage_at(XYZ(0, 0, -1)));
    clv_node_id group = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    stage_color(s, RED(1));
    clv_node_id box = stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1, 0.8, 0}, {1, 0.8, 0}}, NULL, 2, 4);
    clv_node node = clv_node_default();
    clv_node_get(s->scene, group, &node);
    node.name = "Lid";
    assert_ok(clv_node_set(s->scene, group, &node, &test_error));
    stage_compile(s, 0);
    assert_ok(clv_cutaway_select(s->scene, cut(s, "x<0"), "lid", &test_error));
    clv_image picture = front_picture(s);
    for (int y = 4; y <= 20; y += 16) {
        assert_pixel(picture, 15, y, 255, 0, 0);
        assert_pixel(picture, 25, y, 0, 0, 255);
    }
    for (int side = -1; side <= 1; side += 2) {
        clv_ray ray = clv_ray_default();
        ray.origin = XYZ(0.2 * side, 0, 5);
        ray.direction = XYZ(0, 0, -1);
        clv_hit hit = clv_hit_default();
        assert_ok(clv_scene_cast_ray(s->scene, &ray, &hit, &test_error));
        ck_assert(hit.node != CLV_NONE && (hit.node == box) == (side < 0));
    }
}
END_TEST

TEST(a_frame_follows_a_moving_plane_with_no_compile)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_SPHERE, 12, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    uint32_t id = cut(s, "z<0");
    clv_camera camera = stage_camera(XYZ(1, 1, 2), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    clv_image picture = test_image(view.width, view.height), earlier = picture;
    const char *const planes[] = {"z<0.2", "z<0.1", "z<9", "x<0 or y<0"};
    for (int i = 0; i < 8; i++) {
        clv_cutaway cutaway = clv_cutaway_default();
        assert_ok(clv_cutaway_parse(s->scene, planes[i / 2], &cutaway, &test_error));
        assert_ok(clv_cutaway_set(s->scene, id, &cutaway, &test_error));
        picture = test_image(view.width, view.height);
        assert_ok(clv_render(renderer, s->scene, &view, &picture, NULL, &test_error));
        assert_same_picture(test_render(s->scene, &view), picture, planes[i / 2]);
        ck_assert(pictures_differ(earlier, picture) == !(i % 2));
        earlier = picture;
    }
    clv_renderer_destroy(renderer);
}
END_TEST

TEST(bad_planes_are_refused)
{
    const char *const texts[] = {"",    "z",           "z<",      "z=0",   "w<0",
                                 "1<2", "z<0 and x<0", "z<1e999", "z<0,5", "x<0|x<1|x<2|x<3|x<4"};
    clv_cutaway cutaway = clv_cutaway_default();
    clv_scene *scene = test_stage()->scene;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_fails(clv_cutaway_parse(scene, texts[i], &cutaway, &test_error), CLV_ERROR_ARGUMENT,
                     "expected");
    for (int i = 0; i < CLV_MAX_CUTAWAYS; i++)
        assert_ok(clv_cutaway_add(scene, NULL, &test_error) != CLV_NONE);
    assert_fails(clv_cutaway_add(scene, NULL, &test_error) != CLV_NONE, CLV_ERROR_LIMIT,
                 "16 sections");
}
END_TEST

static bool make_figure(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    clv_scene *scene = clv_scene_create(context, error);
    clv_frame *frame = scene ? clv_frame_create(context, error) : NULL;
    clv_node node = clv_node_default();
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.hatch_spacing = 0.1;
    clv_picture_def gif = clv_picture_def_default();
    gif.format = CLV_PICTURE_GIF;
    bool ok = frame && (node.mesh = clv_mesh_add_shape(scene, CLV_TORUS, 4, error)) != CLV_NONE &&
              clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE &&
              clv_scene_explode(scene, &(clv_explode_key){0, 1}, 1, error) &&
              clv_cutaway_parse(scene, "y<0.01 or x<0.02", &cutaway, error) &&
              clv_cutaway_add(scene, &cutaway, error) != CLV_NONE &&
              clv_cutaway_select(scene, 0, "/*", error) && clv_compile(scene, NULL, error) &&
              clv_frame_capture(frame, scene, NULL, error) &&
              clv_picture_write(context, &(clv_image){(uint8_t[]){1, 2, 3, 255}, 1, 1, 4, CLV_RGBA},
                                &gif, test_null_writer(), error);
    clv_frame_destroy(frame);
    clv_scene_destroy(scene);
    return ok;
}

TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(test_fail_each_allocation(make_figure, NULL), 100);
}
END_TEST
