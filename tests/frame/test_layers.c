// Layers, their passes, and the depth that carries between them.
#include "base/material_tables.h"
#include "kit.h"

#include <cleave/import.h>

static clv_node_id layered(stage *s, const char *name, double z, clv_color color, clv_layers layers)
{
    clv_node_id id = colored_card(s, name, z, color);
    EDIT_NODE(s, id, it.layers = layers);
    return id;
}

static bool has_depth_buffer(stage *s, clv_view view)
{
    stage_compile(s, 0);
    clv_renderer *renderer = clv_renderer_create(s->context, NULL);
    clv_image picture = test_image(SIDE, SIDE);
    clv_stats stats = clv_stats_default();
    assert_ok(clv_render(renderer, s->scene, &view, &picture, &stats, &test_error));
    clv_renderer_destroy(renderer);
    return stats.depth_buffer;
}

TEST(the_built_in_passes_run_in_their_order)
{
    stage *s = test_stage();
    layered(s, "8", 0, RED(1), LAYER(CLV_LAYER_UI));
    layered(s, "7", 0, RED(0.5F), LAYER(CLV_LAYER_IMMEDIATE));
    layered(s, "6", 0, RED(1), LAYER(CLV_LAYER_IMMEDIATE));
    layered(s, "5", 0, RED(1), LAYER(CLV_LAYER_FIXED));
    layered(s, "4", 0, RED(0.5F), 0);
    layered(s, "3", 0, RED(1), LAYER(CLV_LAYER_SKYBOX));
    layered(s, "2", 0, RED(1), 0);
    layered(s, "1", 0, RED(0.5F), LAYER(CLV_LAYER_BACKGROUND));
    ck_assert_str_eq(sequence(s, front_view(CLV_SORT_AUTO)), "12345678");
}

TEST(a_layer_can_be_moved_at_run_time_with_no_rebuild)
{
    stage *s = test_stage();
    layered(s, "r", 1, RED(0.5F), define_layer(s, "smoke", 25, CLV_SORT_UNSORTED));
    colored_card(s, "b", 0, BLUE(0.5F));
    clv_view view = front_view(CLV_SORT_AUTO);
    assert_middle(s, view, BLUE_OVER_RED);
    define_layer(s, "smoke", 35, CLV_SORT_EXACT);
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, RED_OVER_BLUE);
    define_layer(s, "world", 36, CLV_SORT_FIXED);
    assert_pixel(test_render(s->scene, &view), MIDDLE, MIDDLE, BLUE_OVER_RED);
}

TEST(cull_bin_lines_move_a_layer)
{
    stage *s = test_stage();
    layered(s, "r", 1, RED(0.5F), LAYER(CLV_LAYER_FIXED));
    colored_card(s, "b", 0, BLUE(0.5F));
    assert_middle(s, front_view(CLV_SORT_AUTO), RED_OVER_BLUE);
    const char *path = test_write_text("bins.prc", "win-size 1 1\ncull-bin fixed 15 unsorted\n");
    assert_ok(clv_scene_load_bins(s->scene, path, &test_error));
    assert_middle(s, front_view(CLV_SORT_AUTO), BLUE_OVER_RED);
}

TEST(layers_of_one_order_run_as_they_were_defined)
{
    stage *s = test_stage();
    clv_layers first = define_layer(s, "z", 30, CLV_SORT_UNSORTED);
    layered(s, "c", 0, RED(0.5F), define_layer(s, "a", 30, CLV_SORT_UNSORTED));
    layered(s, "b", 0, RED(0.5F), first);
    colored_card(s, "a", 0, RED(0.5F));
    ck_assert_str_eq(sequence(s, front_view(CLV_SORT_AUTO)), "abc");
}

TEST(an_object_is_drawn_in_each_of_its_layers)
{
    stage *s = test_stage();
    clv_layers extra = define_layer(s, "again", 45, CLV_SORT_EXACT);
    EDIT_NODE(s, stage_enter(s, stage_at(XYZ(0, 0, 0)), false), it.layers = extra | 1);
    colored_card(s, "r", 0, RED(0.5F));
    clv_view view = front_view(CLV_SORT_AUTO);
    assert_middle(s, view, 255, 64, 64);
    view.layers = extra;
    assert_middle(s, view, 255, 128, 128);
    view.layers = 0;
    assert_middle(s, view, 255, 255, 255);
}

static const clv_sort some_sorts[] = {CLV_SORT_EXACT, CLV_SORT_PER_PIXEL, CLV_SORT_STATE,
                                      CLV_SORT_CENTROID};

LOOP_TEST(depth_carries_from_layer_to_layer, 16)
{
    stage *s = test_stage();
    clv_view view = front_view(some_sorts[_i % 4]);
    colored_card(s, "wall", 0, RED(1));
    clv_material_id wall = s->material;
    clv_layers later = define_layer(s, "later", 45, some_sorts[_i / 4]);
    layered(s, "behind", -1, GREEN(1), later);
    clv_material_id behind = s->material;
    layered(s, "before", 1, BLUE(0.5F), later);
    assert_middle(s, view, 128, 0, 128);
    EDIT_MATERIAL(s, behind, it.depth_test = false);
    assert_middle(s, view, 0, 128, 128);
    EDIT_MATERIAL(s, behind, it.depth_test = true);
    EDIT_MATERIAL(s, wall, it.depth_write = CLV_OFF);
    assert_middle(s, view, 0, 128, 128);
}

LOOP_TEST(an_earlier_layer_hides_the_world, 4)
{
    stage *s = test_stage();
    layered(s, "near", 1, RED(1), define_layer(s, "early", 15, CLV_SORT_STATE));
    colored_card(s, "far", 0, GREEN(1));
    colored_card(s, "pane", 0.5, BLUE(0.5F));
    assert_middle(s, front_view(some_sorts[_i]), 255, 0, 0);
}

TEST(a_translucent_surface_that_writes_depth_hides_what_follows)
{
    stage *s = test_stage();
    colored_card(s, "r", 1, RED(0.5F));
    EDIT_MATERIAL(s, s->material, it.depth_write = CLV_ON);
    colored_card(s, "b", 0, BLUE(0.5F));
    assert_middle(s, front_view(CLV_SORT_UNSORTED), 255, 128, 128);
    assert_middle(s, front_view(CLV_SORT_BACK_TO_FRONT), RED_OVER_BLUE);
}

// The skybox runs between them, so the two passes of the world cannot be drawn as one.
TEST(a_layers_exact_passes_hide_each_other_across_another_layer)
{
    stage *s = test_stage();
    colored_card(s, "hidden", -1, GREEN(0.5F));
    colored_card(s, "wall", 0, RED(1));
    colored_card(s, "pane", 0, BLUE(0.5F));
    layered(s, "sky", 5, GREEN(1), LAYER(CLV_LAYER_SKYBOX));
    assert_middle(s, front_view(CLV_SORT_AUTO), 128, 0, 128);
}

LOOP_TEST(background_and_skybox_lie_behind_everything, 8)
{
    stage *s = test_stage();
    clv_view view = front_view(some_sorts[_i / 2]);
    layered(s, "sky", 5, BLUE(1), LAYER(_i % 2 ? CLV_LAYER_SKYBOX : CLV_LAYER_BACKGROUND));
    assert_middle(s, view, 0, 0, 255);
    colored_card(s, "pane", -1, RED(0.5F));
    assert_middle(s, view, 128, 0, 128);
    colored_card(s, "wall", -1000, GREEN(1));
    assert_middle(s, view, 128, 128, 0);
}

TEST(ui_lies_in_front_and_goes_by_order_alone)
{
    stage *s = test_stage();
    colored_card(s, "wall", 5, GREEN(1));
    clv_node_id label = layered(s, "label", -1, RED(1), LAYER(CLV_LAYER_UI));
    layered(s, "panel", -2, BLUE(0.5F), LAYER(CLV_LAYER_UI));
    assert_middle(s, front_view(CLV_SORT_AUTO), 128, 0, 128);
    EDIT_NODE(s, label, it.order = 1);
    assert_middle(s, front_view(CLV_SORT_AUTO), 255, 0, 0);
}

TEST(a_depth_buffer_is_made_only_when_a_pass_needs_one)
{
    stage *s = test_stage();
    colored_card(s, "wall", 0, RED(1));
    colored_card(s, "pane", 1, BLUE(0.5F));
    ck_assert(!has_depth_buffer(s, front_view(CLV_SORT_EXACT)));
    ck_assert(has_depth_buffer(s, front_view(CLV_SORT_NORMAL)));
    layered(s, "later", 2, GREEN(0.5F), LAYER(CLV_LAYER_FIXED));
    ck_assert(has_depth_buffer(s, front_view(CLV_SORT_EXACT)));
}

TEST(a_skybox_follows_the_eye)
{
    stage *s = test_stage();
    stage_color(s, BLUE(1));
    EDIT_NODE(s, stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0))), it.follow_eye = true,
              it.layers = LAYER(CLV_LAYER_SKYBOX));
    stage_color(s, RED(1));
    stage_square(s, stage_place(1e5, XYZ(0, 0, 0), XYZ(5e5, 0, -1e6)));
    clv_camera camera = stage_camera(XYZ(5e5, 0, 0), XYZ(5e5, 0, -1e6));
    camera.near_distance = 0;
    clv_view view = front_view(CLV_SORT_AUTO);
    view.camera = &camera;
    clv_image picture = shoot(s, view);
    assert_pixel(picture, MIDDLE, MIDDLE, 255, 0, 0);
    assert_pixel(picture, 0, 0, 0, 0, 255);
}

// Covers the pixels from (2, 4) up to (8, 10).
static clv_node_id overlay(stage *s, clv_color color)
{
    stage_color(s, color);
    clv_node_id id = stage_square(s, stage_place(3, XYZ(0, 0, 0), XYZ(5, 7, 0)));
    EDIT_NODE(s, id, it.screen = true);
    return id;
}

LOOP_TEST(screen_nodes_are_placed_in_pixels_in_front_and_unlit, 2)
{
    stage *s = test_stage();
    stage_enter(s, stage_at(XYZ(100, 0, 0)), false);
    EDIT_NODE(s, overlay(s, RED(1)), it.layers = _i ? LAYER(CLV_LAYER_UI) : 0);
    EDIT_MATERIAL(s, s->material, it.double_sided = false);
    stage_leave(s);
    EDIT_MATERIAL(s, stage_color(s, BLUE(0.5F)), it.unlit = true);
    stage_square(s, stage_place(5, XYZ(0, 0, 0), XYZ(0, 0, 9)));
    clv_view view = front_view(CLV_SORT_AUTO);
    view.shade = CLV_SHADE_LIT;
    clv_image picture = shoot(s, view);
    assert_pixel(picture, 2, 4, 255, 0, 0);
    assert_pixel(picture, 7, 9, 255, 0, 0);
    assert_pixel(picture, 1, 4, 128, 128, 255);
    assert_pixel(picture, 7, 10, 128, 128, 255);
}

TEST(a_screen_node_of_the_background_is_a_backdrop)
{
    stage *s = test_stage();
    stage_color(s, BLUE(0.5F));
    stage_square(s, stage_place(5, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    EDIT_NODE(s, overlay(s, RED(1)), it.layers = LAYER(CLV_LAYER_BACKGROUND));
    assert_pixel(shoot(s, front_view(CLV_SORT_AUTO)), 5, 7, 128, 0, 128);
}

TEST(the_colour_capture_holds_what_ran_before_order_22)
{
    stage *s = test_stage();
    colored_card(s, "wall", 0, (clv_color){1, 0.5F, 0, 1});
    layered(s, "after", 1, BLUE(1), define_layer(s, "after", 23, CLV_SORT_UNSORTED));
    show_texture(s, "@color", (clv_color){0.5F, 1, 1, 1});
    card(s, "glass", 2);
    assert_middle(s, front_view(CLV_SORT_AUTO), 128, 128, 0);
    define_layer(s, "after", 21, CLV_SORT_UNSORTED);
    assert_middle(s, front_view(CLV_SORT_AUTO), 0, 0, 255);
}

TEST(the_depth_capture_grows_lighter_with_distance)
{
    stage *s = test_stage();
    stage_square(s, stage_place(0.5, XYZ(0, 0, 0), XYZ(-1, 0, 5)));
    stage_square(s, stage_place(0.5, XYZ(0, 0, 0), XYZ(1, 0, 2)));
    stage_square(s, stage_place(0.5, XYZ(0, 0, 0), XYZ(0, 1, 0)));
    show_texture(s, "@depth", WHITE(1));
    stage_square(s, stage_place(2, XYZ(0, 0, 0), XYZ(0, 0, 9)));
    clv_image picture = shoot(s, front_view(CLV_SORT_AUTO));
    assert_pixel(picture, 10, MIDDLE, 128, 128, 128);
    assert_pixel(picture, 30, MIDDLE, 204, 204, 204);
    assert_pixel(picture, MIDDLE, 10, 255, 255, 255);
    assert_pixel(picture, MIDDLE, 35, 255, 255, 255);
}

// Nothing else here needs the depth buffer, so it is kept only if the slot is seen to read it.
LOOP_TEST(every_colour_slot_can_read_the_depth, CLV_COLOR_SLOT_COUNT)
{
    stage *s = test_stage();
    stage_square(s, stage_place(0.5, XYZ(0, 0, 0), XYZ(-1, 0, 9)));
    stage_square(s, stage_place(0.5, XYZ(0, 0, 0), XYZ(1, 0, 0)));
    clv_material material = clv_material_default();
    float glow = _i == CLV_SLOT_EMISSIVE ? 1 : 0;
    material.color = (clv_color){1 - glow, 1 - glow, 1 - glow, 1};
    material.emissive = (clv_color){glow, glow, glow, 1};
    material.depth_test = false;
    material.roughness = 1;
    clv_material_sampler(&material, _i)->texture = clv_texture_add(s->scene, "@depth", NULL, NULL);
    stage_material(s, &material);
    stage_square(s, stage_place(2, XYZ(0, 0, 0), XYZ(0, 0, 9.5)));
    clv_view view = front_view(CLV_SORT_AUTO);
    view.shade = CLV_SHADE_LIT;
    clv_image picture = shoot(s, view);
    const uint8_t *row = picture.pixels + MIDDLE * picture.pitch;
    ck_assert_int_lt(row[40] + 100, row[120]); // The red of pixels 10 and 30.
}

LOOP_TEST(immediates_last_one_frame_and_obey_depth, 2)
{
    stage *s = test_stage();
    if (_i)
        define_layer(s, "immediate", 50, CLV_SORT_EXACT);
    stage_color(s, RED(1));
    stage_square(s, stage_at(XYZ(-1, 0, 0)));
    clv_vec3 triangle[] = {{-9, -9, -1}, {9, -9, -1}, {0, 9, -1}};
    clv_vec3 line[] = {{-2, 0.55, 1}, {2, 0.55, 1}}, point = {1.05, -1.05, 1};
    const clv_color greens[] = {GREEN(1), GREEN(1), GREEN(1)};
    clv_immediate immediates[] = {
        {line, NULL, 2, CLV_LINES, stage_color(s, BLUE(0.5F)), .width = 3},
        {triangle, greens, 3, CLV_POLYGONS, CLV_NONE, .width = 1},
        {NULL, NULL, 0, CLV_LINES, CLV_NONE, .width = 1},
        {&point, NULL, 1, CLV_POINTS, stage_color(s, BLUE(1)), .width = 3}};
    clv_view view = front_view(CLV_SORT_AUTO);
    view.shade = CLV_SHADE_HEADLIGHT;
    view.immediates = immediates;
    view.immediate_count = 4;
    clv_image picture = shoot(s, view);
    assert_pixel(picture, 10, MIDDLE, 255, 0, 0);
    assert_pixel(picture, 30, MIDDLE, 0, 255, 0);
    assert_pixel(picture, 10, 13, 128, 0, 128);
    assert_pixel(picture, 30, 15, 0, 128, 128);
    assert_pixel(picture, 30, 16, 0, 255, 0);
    assert_pixel(picture, 31, 31, 0, 0, 255);
    assert_pixel(shoot(s, front_view(CLV_SORT_AUTO)), 30, MIDDLE, 255, 255, 255);
}

LOOP_TEST(the_passes_of_a_layer_may_have_different_sorts, 16)
{
    stage *s = test_stage();
    clv_layer world = clv_layer_default();
    world.name = "world";
    world.opaque.sort = some_sorts[_i % 4];
    world.transparent.sort = some_sorts[_i / 4];
    assert_ok(clv_layer_define(s->scene, &world, &test_error) == CLV_LAYER_WORLD);
    stage_color(s, BLUE(0.5F));
    stage_square(s, stage_place(1, XYZ(45, 0, 0), XYZ(0, 0, 0)));
    colored_card(s, "wall", 0, RED(1));
    clv_image picture = shoot(s, front_view(CLV_SORT_AUTO));
    assert_pixel(picture, MIDDLE, MIDDLE - 1, 128, 0, 128);
    assert_pixel(picture, MIDDLE, MIDDLE, 255, 0, 0);
}

TEST(a_transparent_pass_that_runs_first_is_painted_over)
{
    stage *s = test_stage();
    clv_layer world = clv_layer_default();
    world.name = "world";
    world.transparent.order = 19;
    assert_ok(clv_layer_define(s->scene, &world, &test_error) == CLV_LAYER_WORLD);
    colored_card(s, "pane", 1, BLUE(0.5F));
    colored_card(s, "wall", 0, RED(1));
    assert_middle(s, front_view(CLV_SORT_AUTO), 255, 0, 0);
}

// Within an exact layer, order alone decides, so neither setting has any effect there.
LOOP_TEST(depth_settings_show_a_pane_through_a_wall_only_with_a_depth_buffer, 8)
{
    stage *s = test_stage();
    colored_card(s, "pane", 0, BLUE(0.5F));
    EDIT_MATERIAL(s, s->material, it.depth_test = _i % 2);
    colored_card(s, "wall", 1, RED(1));
    EDIT_MATERIAL(s, s->material, it.depth_write = _i % 2 ? CLV_OFF : CLV_AUTO);
    clv_sort sort = some_sorts[_i / 2];
    if (sort == CLV_SORT_EXACT || sort == CLV_SORT_PER_PIXEL)
        assert_middle(s, front_view(sort), 255, 0, 0);
    else
        assert_middle(s, front_view(sort), 128, 0, 128);
}
