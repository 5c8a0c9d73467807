// Keys and the mouse. After each change, the window must equal what its `cleave render` command
// draws, which tests the change and the command at once.
#include "support/bytes.h"
#include "viewer/command.h"
#include "viewer/driver.h"
#include "viewer/inspect.h"
#include "viewer/vector.h"

#include <stdlib.h>
#include <unistd.h>

#define PANES write_panes("it's here.json", "red", "")
#define CAMERAS                                                                                    \
    "'cameras': [{'name': 'main', 'eye': [1, 1, 4], 'target': [0, 0, 0], 'background': 'tan',"     \
    " 'layers': ['world']}, {'name': 'top', 'eye': [0, 4, 1], 'target': [0, 0, 0], 'priority': 1," \
    " 'viewport': [0.7, 0, 0.3, 0.3], 'background': 'black'}],"

static const SDL_Scancode changes[] = {
    SDL_SCANCODE_W, SDL_SCANCODE_A,  SDL_SCANCODE_S,    SDL_SCANCODE_D, SDL_SCANCODE_SPACE,
    SDL_SCANCODE_Z, SDL_SCANCODE_UP, SDL_SCANCODE_LEFT, SDL_SCANCODE_F, SDL_SCANCODE_O,
    SDL_SCANCODE_X, SDL_SCANCODE_V,  SDL_SCANCODE_L,    SDL_SCANCODE_I, SDL_SCANCODE_LEFTBRACKET};

LOOP_TEST(a_key_changes_the_picture_to_one_that_render_can_draw, CLI_COUNT_OF(changes))
{
    viewer *app = open_viewer(PANES, "--no-hud", FRONT);
    clv_image before = window_picture(app);
    tap_with(app, changes[_i], KMOD_NONE);
    ck_assert(pictures_differ(before, window_picture(app)));
    assert_command_draws_the_window(app);
}
END_TEST

static const char *const option_sets[][14] = {
    {"--aa", "16", "--view", "top", "--ortho", "fit", "--background", "#123456"},
    {"--camera", "top", "--fov", "30", "--near", "3.9", "--time", "0.25", "--cull", "back"},
    {"--style", "*pane:color=#0f0", "--style", "stone:opacity=0.2", "--layers", "world"},
    {"--edges", "all", "--edge-color", "red", "--sort", "centroid", "--reference", "--threads",
     "1"},
    {NULL},
};

LOOP_TEST(options_reach_the_window_and_the_command, CLI_COUNT_OF(option_sets))
{
    const char *words[20] = {write_panes("a.json", "red", CAMERAS), "--no-hud"};
    char command[512] = "cleave render a.json --size " SIZE;
    for (int i = 0; option_sets[_i][i]; i++) {
        words[2 + i] = option_sets[_i][i];
        cli_append(command, sizeof command, " '%s'", words[2 + i]);
    }
    viewer *app = open_viewer_on(words);
    assert_same_picture(rendered_by(command), window_picture(app), command);
    assert_command_draws_the_window(app);
    tap(app, LEFT);
    assert_command_draws_the_window(app);
    tap(app, HOME);
    assert_same_picture(rendered_by(command), window_picture(app), "after Home");
}
END_TEST

TEST(keys_explode_and_cut_an_assembly)
{
    viewer *app = open_viewer("maps/valve.json", "--no-hud", "--hatch");
    clv_image before = window_picture(app);
    tap(app, E);
    ck_assert(pictures_differ(before, window_picture(app)));
    tap(app, I);
    tap(app, RIGHTBRACKET);
    char *command = command_for(&app->state);
    ck_assert_msg(strstr(command, "--explode 0.125") && strstr(command, "--section 'x<51%'"), "%s",
                  command);
    free(command);
    before = window_picture(app);
    tap(app, F5);
    assert_same_picture(before, window_picture(app), "after a reload");
}
END_TEST

TEST(the_command_is_short_and_quoted)
{
    viewer *app = open_viewer(PANES, FRONT, "--stats", "-o", "shot.png");
    tap(app, X);
    tap(app, C);
    char expected[512];
    snprintf(expected, sizeof expected,
             "cleave render '%s'\\''s here.json' --eye 0,0,5 --target 0,0,0 --fov 45 --size " SIZE
             " --opacity 0.5\n",
             test_path("it"));
    ck_assert_str_eq(test_read(test_path("out.txt")).data, expected);
    ck_assert_ptr_nonnull(strstr(test_read(test_path("err.txt")).data, "\"draw_ms\""));
}
END_TEST

TEST(the_mouse_orbits_pans_and_zooms)
{
    viewer *app = open_viewer(PANES, "--no-hud", FRONT);
    const clv_camera *camera = &app->state.control.camera;
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){50, 50}, (SDL_Point){90, 70});
    ck_assert(camera->eye.x < 0 && camera->eye.y > 0);
    ck_assert_double_eq_tol(vec_length(camera->eye), 5, 1e-3);
    SDL_PushEvent(&(SDL_Event){.wheel = {.type = SDL_MOUSEWHEEL, .y = 1, .preciseY = 1}});
    step(app);
    ck_assert_double_lt(vec_length(camera->eye), 4.5);
    drag(app, SDL_BUTTON_RIGHT, (SDL_Point){50, 50}, (SDL_Point){90, 50});
    ck_assert_double_lt(camera->target.x, -0.5);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(a_click_names_what_is_under_it)
{
    viewer *app = open_viewer(PANES, FRONT);
    const SDL_Point places[] = {{80, 70}, {120, 70}, {199, 149}};
    for (int i = 0; i < 3; i++)
        drag(app, SDL_BUTTON_LEFT, places[i], places[i]);
    const char *printed = test_read(test_path("out.txt")).data;
    ck_assert_msg(strstr(printed, "object 'left pane', material 'rose', node 2, at -0.5") ==
                      printed,
                  "%s", printed);
    ck_assert_ptr_nonnull(strstr(printed, "\nobject 'right pane', material 'sky', node 3, at 0.5"));
    ck_assert_str_eq(app->state.notice, "nothing is there");
    ck_assert(!app->state.camera_moved);
}
END_TEST

TEST(a_click_passes_through_a_culled_face)
{
    viewer *app = open_viewer(PANES, "--eye", "3,0,-1", "--target", "0,0,0", "--cull", "back");
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){110, 70}, (SDL_Point){110, 70});
    ck_assert_ptr_null(strstr(app->state.notice, "right pane"));
    ck_assert_ptr_nonnull(strstr(app->state.notice, "left pane"));
}
END_TEST

TEST(moving_takes_one_sample_a_pixel_until_it_stops)
{
    viewer *app = open_viewer(PANES);
    ck_assert_int_eq(app->renderer.samples, 4);
    send_key(SDL_KEYDOWN, SDL_SCANCODE_A, KMOD_NONE);
    step_until(app, app->renderer.samples == 1);
    send_key(SDL_KEYUP, SDL_SCANCODE_A, KMOD_NONE);
    settle(app);
    ck_assert_int_eq(app->renderer.samples, 4);
}
END_TEST

TEST(a_busy_overlay_does_not_put_off_refining)
{
    viewer *app = open_viewer(PANES);
    tap(app, A);
    while (app->rough) {
        view_state_notify(&app->state, "busy");
        step(app);
    }
    ck_assert_int_eq(app->renderer.samples, 4);
}
END_TEST

TEST(each_choice_comes_round_again_and_shift_goes_back)
{
    viewer *app = open_viewer(PANES, "--no-hud");
    clv_image first = window_picture(app);
    const struct {
        SDL_Scancode key;
        int choices;
    } cycles[] = {
        {SDL_SCANCODE_O, 10}, {SDL_SCANCODE_X, 5}, {SDL_SCANCODE_V, 6}, {SDL_SCANCODE_L, 3}};
    for (size_t i = 0; i < CLI_COUNT_OF(cycles); i++) {
        for (int press = 0; press <= cycles[i].choices; press++)
            tap_with(app, cycles[i].key, KMOD_NONE);
        tap_with(app, cycles[i].key, KMOD_LSHIFT);
        assert_same_picture(first, window_picture(app), SDL_GetScancodeName(cycles[i].key));
    }
}
END_TEST

TEST(the_tint_marks_just_the_wrong_pixels)
{
    viewer *app = open_viewer(PANES, "--no-hud", FRONT);
    clv_image exact = window_picture(app);
    tap(app, T);
    assert_same_picture(exact, window_picture(app), "the exact order, tinted");
    tap(app, O);
    clv_image tinted = window_picture(app);
    uint64_t counted = app->renderer.wrong_pixels;
    tap(app, T);
    clv_image sorted = window_picture(app);

    clv_difference wrong = clv_difference_default(), marked = wrong;
    assert_ok(clv_compare(&exact, &sorted, 0, &wrong, &test_error));
    assert_ok(clv_compare(&tinted, &sorted, 0, &marked, &test_error));
    ck_assert_uint_gt(wrong.pixels, 1000);
    ck_assert_uint_eq(counted, wrong.pixels);
    ck_assert_uint_eq(marked.pixels, wrong.pixels);
}
END_TEST

TEST(the_scrubber_runs_from_the_background_to_the_whole_frame)
{
    viewer *app = open_viewer(PANES, "--no-hud", FRONT, "--layers", "world");
    const scrubber *bar = &app->state.scrubber;
    clv_image whole = window_picture(app);
    tap(app, COMMA);
    assert_same_picture(whole, window_picture(app), "with the scrubber at its end");
    tap(app, COMMA);
    ck_assert(bar->total > 4 && bar->shown == (double)bar->total - 1);
    inspect_scrub_to(&app->state, 0);
    clv_image blank = window_picture(app);
    assert_pixel(blank, 80, 70, 255, 255, 255);

    tap(app, R);
    tap(app, R);
    ck_assert(bar->running);
    step_until(app, bar->shown > 0);
    inspect_replay(&app->state, 100);
    ck_assert(bar->on && !bar->running);
    assert_same_picture(whole, window_picture(app), "the end of the replay");

    tap(app, F2);
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){20, 145}, (SDL_Point){100, 60});
    ck_assert_double_eq_tol(bar->shown, (double)bar->total / 2, 1);
    ck_assert(!app->state.camera_moved);
}
END_TEST

TEST(a_frozen_camera_goes_on_culling)
{
    viewer *app = open_viewer(PANES, "--no-hud", "--eye", "0,0,5", "--target", "0,0,9");
    tap(app, K);
    tap(app, F);
    settle(app);
    uint64_t culled = app->renderer.stats.culled_items;
    tap(app, K);
    settle(app);
    ck_assert_uint_eq(app->renderer.stats.culled_items, 0);
    ck_assert_uint_ge(culled, 3);
}
END_TEST

TEST(animation_plays_and_pauses)
{
    viewer *app = open_viewer(PANES, "--no-hud", FRONT);
    clv_image start = window_picture(app);
    tap(app, P);
    step_until(app, app->state.played > 0.1);
    tap(app, P);
    double played = app->state.played;
    ck_assert(pictures_differ(start, window_picture(app)));
    ck_assert_double_eq(app->state.played, played);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(a_key_steps_through_the_clips_and_a_reload_keeps_the_choice)
{
    test_bytes model = test_read("maps/walker.glb");
    viewer *app =
        open_viewer(test_write("w.glb", model.data, model.size), "--no-hud", "--animation", "Walk");
    const char *const words[] = {"Wave", "none", "Idle"};
    for (int i = 0; i < 3; i++) {
        tap(app, N);
        ck_assert_str_eq(app->state.clip, words[i]);
        ck_assert(app->state.playing == (i != 1));
    }
    tap_with(app, SDL_SCANCODE_N, KMOD_SHIFT);
    tap_with(app, SDL_SCANCODE_N, KMOD_SHIFT);
    tap(app, P);
    assert_command_draws_the_window(app);
    const clv_scene *before = app->state.scene;
    tap(app, F5);
    step_until(app, app->state.scene != before);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(frames_play_at_once_as_a_turntable)
{
    viewer *app = open_viewer(PANES, "--no-hud", "--frames", "1000", "--orbit", "3600");
    step_until(app, view_state_frame(&app->state) > 2);
    tap(app, P);
    assert_command_draws_the_window(app);
    tap(app, W);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(the_overlay_and_the_help_come_and_go)
{
    viewer *app = open_viewer(PANES, "--no-hud");
    clv_image plain = window_picture(app);
    const SDL_Scancode keys[] = {SDL_SCANCODE_H, SDL_SCANCODE_F1, SDL_SCANCODE_F2};
    for (int i = 0; i < 3; i++) {
        tap_with(app, keys[i], KMOD_NONE);
        ck_assert(pictures_differ(plain, window_picture(app)));
        tap_with(app, keys[i], KMOD_NONE);
        assert_same_picture(plain, window_picture(app), SDL_GetScancodeName(keys[i]));
    }
}
END_TEST

TEST(screenshots_have_no_overlay_and_replace_nothing)
{
    viewer *app = open_viewer(write_panes("a.json", "red", ""), "--background", "none");
    clv_image expected = rendered_by("cleave render a.json --background none --size " SIZE);
    ck_assert_int_eq(chdir(test_path(".")), 0);
    test_write_text("a-1.png", "mine");
    tap(app, F12);
    assert_same_picture(expected, read_picture(test_path("a-2.png")), "the screenshot");
    ck_assert_str_eq(test_read(test_path("a-1.png")).data, "mine");
}
END_TEST

TEST(a_screenshot_never_replaces_a_file_of_the_scene)
{
    const char *palette = test_write_text("palette.png", "mine");
    viewer *app = open_viewer(PANES, "--palette", palette, "-o", palette);
    tap(app, F12);
    ck_assert_ptr_nonnull(strstr(app->state.notice, "the scene is read from this file"));
    ck_assert_str_eq(test_read(palette).data, "mine");
}
END_TEST

TEST(the_title_and_the_command_hold_no_control_character)
{
    viewer *app = open_viewer(write_panes("a\302\233'.json", "red", ""));
    ck_assert_str_eq(SDL_GetWindowTitle(app->window), "a?'.json - cleave");
    tap(app, C);
    ck_assert_ptr_nonnull(strstr(test_read(test_path("out.txt")).data, "a\\302\\233\\047.json'"));
}
END_TEST

TEST(a_screenshot_that_cannot_be_saved_says_why)
{
    viewer *app = open_viewer(PANES, "-o", test_path("absent/shot.png"));
    tap(app, F12);
    ck_assert_ptr_nonnull(strstr(app->state.notice, "absent/shot.png"));
    ck_assert(!app->quitting);
    tap(app, Q);
    ck_assert(app->quitting);
}
END_TEST
