// Several cameras, their viewports and textures, and lights.
#include "frame/snapshot.h"
#include "kit.h"
#include "support/fixture.h"

static clv_camera_id add_camera(stage *s, clv_camera camera)
{
    clv_settings settings = clv_settings_default();
    settings.use_cameras = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    clv_camera_id id = clv_camera_add(s->scene, &camera, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

static clv_camera camera_in(double x, double y, double width, double height, clv_layers layers)
{
    clv_camera camera = front_camera();
    memcpy(camera.viewport, (double[]){x, y, width, height}, sizeof camera.viewport);
    camera.layers = layers;
    return camera;
}

static clv_view scene_view(void)
{
    clv_view view = front_view(CLV_SORT_AUTO);
    view.camera = NULL;
    return view;
}

// A new layer, which holds one square of the current material that fills any view.
static clv_layers wall_layer(stage *s, const char *name)
{
    clv_layers layer = define_layer(s, name, 20, CLV_SORT_EXACT);
    EDIT_NODE(s, stage_square(s, stage_place(50, XYZ(0, 0, 0), XYZ(0, 0, 0))), it.layers = layer);
    return layer;
}

TEST(a_split_screen_leaves_no_gap_at_an_odd_width)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    add_camera(s, camera_in(0, 0, 0.5, 1, wall_layer(s, "left")));
    stage_color(s, BLUE(0.5F));
    add_camera(s, camera_in(0.5, 0, 0.5, 1, wall_layer(s, "right")));
    clv_view view = scene_view();
    view.width = 41;
    clv_image picture = shoot(s, view);
    for (int x = 0; x < 41; x++)
        assert_pixel(picture, x, 39, x < 21 ? 255 : 128, 128, x < 21 ? 128 : 255);
}

TEST(cameras_draw_by_priority_each_with_a_depth_of_its_own)
{
    stage *s = test_stage();
    clv_layers far = define_layer(s, "far", 20, CLV_SORT_STATE);
    EDIT_NODE(s, colored_card(s, "", -5, GREEN(1)), it.layers = far);
    clv_camera_id inset = add_camera(s, camera_in(0.5, 0, 0.5, 0.5, far));
    stage_color(s, RED(1));
    EDIT_CAMERA(s, add_camera(s, camera_in(0, 0, 1, 1, wall_layer(s, "near"))), it.priority = -1);
    clv_image picture = shoot(s, scene_view());
    assert_pixel(picture, 30, 10, 0, 255, 0);
    assert_pixel(picture, 21, 1, 255, 0, 0);

    EDIT_CAMERA(s, inset, it.has_background = true, it.background = BLUE(1));
    picture = shoot(s, scene_view());
    assert_pixel(picture, 20, 19, 0, 0, 255);
    assert_pixel(picture, 19, 19, 255, 0, 0);
    assert_pixel(picture, 20, 20, 255, 0, 0);

    EDIT_CAMERA(s, inset, it.priority = -2);
    assert_pixel(shoot(s, scene_view()), 30, 10, 255, 0, 0);
    EDIT_CAMERA(s, inset, it.priority = 0, it.standby = true);
    assert_pixel(shoot(s, scene_view()), 30, 10, 255, 0, 0);
}

TEST(a_viewport_of_no_pixels_draws_nothing)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    add_camera(s, camera_in(0.5, 0.5, 0.001, 0.5, wall_layer(s, "wall")));
    assert_middle(s, scene_view(), 255, 255, 255);
}

TEST(a_screen_node_counts_from_its_viewport)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    EDIT_NODE(s, stage_square(s, stage_at(XYZ(1, 1, 0))), it.screen = true);
    add_camera(s, camera_in(0.25, 0.5, 0.5, 0.5, CLV_ALL_LAYERS));
    clv_image picture = shoot(s, scene_view());
    assert_pixel(picture, 11, 21, 255, 0, 0);
    assert_pixel(picture, 12, 21, 255, 255, 255);
    assert_pixel(picture, 1, 1, 255, 255, 255);
}

TEST(the_background_is_the_views_or_the_cameras_or_the_scenes)
{
    stage *s = test_stage();
    clv_camera_id id = add_camera(s, front_camera());
    clv_settings settings = clv_settings_default();
    settings.background = RED(1);
    settings.start_camera = id;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    clv_view view = scene_view();
    assert_middle(s, view, 255, 0, 0);
    EDIT_CAMERA(s, id, it.has_background = true, it.background = GREEN(1));
    assert_middle(s, view, 0, 255, 0);
    view.background = &BLUE(1);
    assert_middle(s, view, 0, 0, 255);
}

TEST(with_no_camera_the_scene_is_framed)
{
    stage *s = test_stage();
    assert_middle(s, scene_view(), 255, 255, 255);
    stage_color(s, RED(1));
    stage_shape(s, CLV_SPHERE, 0, stage_place(1e-3, XYZ(0, 0, 0), XYZ(7, 8, 9)));
    clv_image picture = shoot(s, scene_view());
    assert_pixel(picture, 4, MIDDLE, 255, 0, 0);
    assert_pixel(picture, 0, MIDDLE, 255, 255, 255);
}

static clv_camera_id texture_camera(stage *s, const char *name, clv_layers layers)
{
    clv_camera camera = camera_in(0, 0, 1, 1, layers);
    camera.texture = name;
    camera.texture_width = camera.texture_height = 16;
    return add_camera(s, camera);
}

TEST(a_camera_draws_a_texture_the_right_way_up)
{
    stage *s = test_stage();
    clv_layers studio = define_layer(s, "studio", 20, CLV_SORT_EXACT);
    stage_color(s, RED(1));
    EDIT_NODE(s, stage_square(s, stage_at(XYZ(-1, 1, 0))), it.layers = studio);
    EDIT_CAMERA(s, texture_camera(s, "tv", studio), it.has_background = true,
                it.background = BLUE(1));
    show_texture(s, "@tv", WHITE(1));
    card(s, "monitor", 0);
    clv_camera camera = camera_in(0, 0, 1, 1, LAYER(CLV_LAYER_WORLD));
    clv_view view = scene_view();
    view.camera = &camera;
    clv_image picture = shoot(s, view);
    assert_pixel(picture, 14, 14, 255, 0, 0);
    assert_pixel(picture, 25, 14, 0, 0, 255);
    assert_pixel(picture, 14, 25, 0, 0, 255);
    assert_pixel(picture, 5, 5, 255, 255, 255);
}

TEST(a_texture_is_drawn_before_the_cameras_that_show_it)
{
    stage *s = test_stage();
    show_texture(s, "@second", (clv_color){0.5F, 1, 1, 1});
    add_camera(s, camera_in(0, 0, 1, 1, wall_layer(s, "shown")));
    show_texture(s, "@first", (clv_color){1, 0.5F, 1, 1});
    texture_camera(s, "second", wall_layer(s, "relay"));
    stage_color(s, (clv_color){1, 1, 0, 1});
    EDIT_CAMERA(s, texture_camera(s, "first", wall_layer(s, "source")), it.priority = 9);
    texture_camera(s, "unused", CLV_ALL_LAYERS);
    assert_middle(s, scene_view(), 128, 128, 0);
    ck_assert_uint_eq(clv_frame_snapshot(capture(s, scene_view()))->camera_passes.count, 3);
}

TEST(a_camera_that_sees_its_own_texture_comes_after_those_that_do_not)
{
    stage *s = test_stage();
    clv_layers room = LAYER(CLV_LAYER_WORLD);
    texture_camera(s, "mirror", room);
    stage_color(s, GREEN(1));
    texture_camera(s, "tv", wall_layer(s, "studio"));
    add_camera(s, camera_in(0, 0, 1, 1, room));
    show_texture(s, "@tv", WHITE(1));
    stage_square(s, stage_place(50, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    show_texture(s, "@mirror", (clv_color){1, 0.5F, 1, 1});
    card(s, "mirror", 1);
    assert_pixel(shoot(s, scene_view()), 11, 11, 0, 128, 0);
}

TEST(a_texture_that_no_camera_draws_is_left_out)
{
    stage *s = test_stage();
    show_texture(s, "@nobody", RED(1));
    card(s, "", 0);
    assert_middle(s, front_view(CLV_SORT_AUTO), 255, 0, 0);
}

static void assert_vector(clv_vec3 actual, clv_vec3 expected)
{
    ck_assert_msg(clv_length(clv_sub(actual, expected)) < 1e-9, "(%g, %g, %g) is not (%g, %g, %g)",
                  actual.x, actual.y, actual.z, expected.x, expected.y, expected.z);
}

TEST(a_pixels_ray_comes_from_the_last_camera_that_holds_it)
{
    stage *s = test_stage();
    add_camera(s, camera_in(0, 0, 1, 0.5, CLV_ALL_LAYERS));
    EDIT_CAMERA(s, add_camera(s, camera_in(0.5, 0, 0.5, 0.5, CLV_ALL_LAYERS)), it.ortho = 0,
                it.fov = 90, it.near_distance = 2);
    const clv_frame *frame = capture(s, scene_view());
    clv_vec3 origin, direction;
    ck_assert(clv_frame_ray(frame, 5, 5, &origin, &direction));
    assert_vector(origin, XYZ(-3, 1, 9.99));
    assert_vector(direction, XYZ(0, 0, -1));
    ck_assert(clv_frame_ray(frame, 20, 0, &origin, &direction));
    assert_vector(origin, XYZ(-2, 2, 8));
    assert_vector(direction, clv_normalize(XYZ(-1, 1, -1)));
    ck_assert(!clv_frame_ray(frame, 5, 20, &origin, &direction));
    ck_assert(!clv_frame_ray(frame, NAN, 5, &origin, &direction));
}

static clv_light_id add_light(stage *s, clv_light_type type, clv_color color, clv_layers layers)
{
    clv_light light = clv_light_default();
    light.type = type;
    light.node = s->parent;
    light.direction = XYZ(0, 0, -1);
    light.color = color;
    light.layers = layers;
    clv_light_id id = clv_light_add(s->scene, &light, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

static stage *matt_stage(void)
{
    stage *s = test_stage();
    EDIT_MATERIAL(s, stage_color(s, WHITE(1)), it.specular = 0);
    return s;
}

static stage *dark_stage(void)
{
    stage *s = matt_stage();
    clv_settings settings = clv_settings_default();
    settings.environment_intensity = 0;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    return s;
}

static clv_view lit_view(void)
{
    clv_view view = front_view(CLV_SORT_AUTO);
    view.shade = CLV_SHADE_LIT;
    view.tonemap = CLV_TONEMAP_NONE;
    view.background = memcpy(test_lend(sizeof(clv_color)), &GREEN(1), sizeof(clv_color));
    return view;
}

TEST(lights_shine_only_on_their_layers)
{
    stage *s = dark_stage();
    stage_square(s, stage_at(XYZ(-1, 1, 0)));
    clv_layers props = define_layer(s, "props", 20, CLV_SORT_EXACT);
    EDIT_NODE(s, stage_square(s, stage_at(XYZ(1, 1, 0))), it.layers = props);
    EDIT_NODE(s, stage_square(s, stage_at(XYZ(1, -1, 0))), it.layers = LAYER(CLV_LAYER_FIXED));
    add_light(s, CLV_DIRECTIONAL, RED(1), LAYER(CLV_LAYER_WORLD));
    add_light(s, CLV_AMBIENT, (clv_color){0, 0, 0.5F, 1}, LAYER(CLV_LAYER_WORLD) | props);
    clv_image picture = shoot(s, lit_view());
    assert_pixel(picture, 10, 10, 255, 0, 128);
    assert_pixel(picture, 30, 10, 0, 0, 128);
    assert_pixel(picture, 30, 30, 0, 0, 0);
}

TEST(a_light_turns_and_hides_with_its_node)
{
    stage *s = dark_stage();
    card(s, "", 0);
    clv_node_id arm = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    stage_animate(s, arm, CLV_DEGREES, XYZ(0, 0, 0), XYZ(0, 60, 0));
    add_light(s, CLV_DIRECTIONAL, RED(1), CLV_ALL_LAYERS);
    clv_view view = lit_view();
    assert_middle(s, view, 255, 0, 0);
    view.time = 1;
    assert_middle(s, view, 188, 0, 0); // cos 60, in sRGB.
    EDIT_NODE(s, arm, it.visible = false);
    assert_middle(s, view, 0, 0, 0);
}

TEST(a_spot_that_follows_the_eye_is_a_torch)
{
    stage *s = dark_stage();
    wall_layer(s, "wall");
    EDIT_NODE(s, stage_enter(s, stage_at(XYZ(0, 0, 0)), false), it.follow_eye = true);
    EDIT_LIGHT(s, add_light(s, CLV_SPOT, RED(1), CLV_ALL_LAYERS), it.angle = 6);
    clv_image picture = shoot(s, lit_view());
    assert_pixel(picture, MIDDLE, MIDDLE, 255, 0, 0);
    assert_pixel(picture, 5, MIDDLE, 0, 0, 0);
}

TEST(the_studio_moves_with_the_camera_and_shows_three_faces_apart)
{
    stage *s = matt_stage();
    stage_shape(s, CLV_BOX, 0, stage_place(2, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    clv_camera camera = front_camera();
    camera.eye = XYZ(5, 4, 5);
    clv_view view = lit_view();
    view.camera = &camera;
    clv_image picture = shoot(s, view);
    int top = picture.pixels[10 * picture.pitch + 80],
        left = picture.pixels[24 * picture.pitch + 52],
        right = picture.pixels[24 * picture.pitch + 108];
    ck_assert_int_gt(top, left + 15);
    ck_assert_int_gt(left, right + 15);
    ck_assert_int_gt(right, 100);
    view.orbit = 90;
    assert_pixel(shoot(s, view), 13, 24, left, picture.pixels[24 * picture.pitch + 53],
                 picture.pixels[24 * picture.pitch + 54]);
}

TEST(the_studio_leaves_a_white_model_neither_white_nor_black)
{
    stage *s = matt_stage();
    stage_shape(s, CLV_SPHERE, 0, stage_place(3.9, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    clv_view view = lit_view();
    view.background = &(clv_color){0.5F, 0.5F, 0.5F, 1};
    view.tonemap = CLV_TONEMAP_NEUTRAL;
    clv_image picture = shoot(s, view);
    int darkest = 255, lightest = 0;
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) {
        darkest = CLV_MIN(darkest, picture.pixels[4 * i]);
        lightest = CLV_MAX(lightest, picture.pixels[4 * i]);
    }
    ck_assert_msg(darkest > 80 && lightest > 230 && lightest < 246, "%d to %d", darkest, lightest);
}
