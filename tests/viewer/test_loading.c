// Reloading, dropped files, and a map's light.
#include "cli/common/parse.h"
#include "support/program.h"
#include "viewer/driver.h"
#include "viewer/navigate.h"

#include <semaphore.h>

#define RENDER "cleave render --size " SIZE " "

static void drop(const char *first, const char *second)
{
    const char *paths[] = {first, second};
    static SDL_Event event = {.type = SDL_DROPFILE};
    for (int i = 0; i < 2 && paths[i]; i++) {
        event.drop.file = SDL_strdup(paths[i]); // Whoever takes the event frees it.
        SDL_PushEvent(&event);
    }
    SDL_PushEvent(&(SDL_Event){.type = SDL_DROPCOMPLETE});
}

static const char *write_triangle(const char *name, int reach)
{
    char text[128];
    snprintf(text, sizeof text, "mtllib t.mtl\nusemtl m\nv 0 0 0\nv %d 0 0\nv 0 1 0\nf 1 2 3\n",
             reach);
    return test_write_text(name, text);
}

TEST(a_save_reloads_and_keeps_the_camera_and_the_modes)
{
    viewer *app = open_viewer(write_panes("a.json", "red", ""), "--no-hud");
    tap(app, LEFT);
    tap(app, V);
    clv_image before = window_picture(app);
    clv_vec3 eye = view_state_camera(&app->state).eye;
    write_panes("a.json", "lime", "");
    while (!pictures_differ(before, window_picture(app)))
        continue;
    ck_assert_double_eq(view_state_camera(&app->state).eye.x, eye.x);
    ck_assert_int_eq(app->state.options.shade, CLV_SHADE_HEADLIGHT);
    assert_command_draws_the_window(app);
}
END_TEST

LOOP_TEST(a_large_model_changes_to_its_tree_unless_it_is_to_have_none, 2)
{
    const char *path =
        test_write_text("ball.json", "{\"nodes\": [{\"shape\": \"sphere\", \"segments\": 144}]}");
    viewer *app =
        open_viewer(path, "--no-hud", "--opacity", "0.5", "--effort", _i ? "none" : "auto");
    ck_assert_int_eq(app->renderer.stats.used_tree, !_i);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(a_framed_camera_stays_when_the_model_grows)
{
    viewer *app = open_viewer(write_triangle("t.obj", 1), "--no-hud");
    clv_vec3 eye = view_state_camera(&app->state).eye;
    write_triangle("t.obj", 50);
    step_until(app, app->state.control.scene_size > 10);
    ck_assert_double_eq(view_state_camera(&app->state).eye.x, eye.x);
    assert_command_draws_the_window(app);
}
END_TEST

TEST(a_file_that_the_input_uses_is_watched_even_before_it_exists)
{
    viewer *app = open_viewer(write_triangle("t.obj", 1), "--no-hud");
    ck_assert_ptr_nonnull(strstr(test_read(test_path("err.txt")).data, "t.mtl"));
    const char *materials[] = {"newmtl m\nKd 1 0 0\n", "newmtl m\nKd 0 0 1\n"};
    for (int i = 0; i < 2; i++) {
        clv_image before = window_picture(app);
        test_write_text("t.mtl", materials[i]);
        while (!pictures_differ(before, window_picture(app)))
            continue;
        assert_same_picture(rendered_by(RENDER "t.obj"), window_picture(app), materials[i]);
    }
}
END_TEST

LOOP_TEST(a_broken_save_keeps_the_last_good_scene, 2)
{
    viewer *app = open_viewer(write_panes("a.json", "red", ""), "--no-hud");
    clv_image good = window_picture(app);
    test_shell(_i ? "rm a.json" : "printf '{\"cleave\": 1,\\n oops' >a.json");
    step_until(app, app->fault.code != CLV_OK);
    assert_same_picture(good, window_picture(app), "after a broken save");
    ck_assert_ptr_nonnull(strstr(test_read(test_path("err.txt")).data, "a.json"));
    ck_assert_str_eq(SDL_GetWindowTitle(app->window), "a.json (error) - cleave");

    write_panes("a.json", "lime", "");
    step_until(app, app->fault.code == CLV_OK);
    assert_same_picture(rendered_by(RENDER "a.json"), window_picture(app), "after mending it");
    ck_assert_str_eq(SDL_GetWindowTitle(app->window), "a.json - cleave");
}
END_TEST

TEST(files_dropped_together_become_the_scene)
{
    viewer *app = open_viewer(write_panes("a.json", "red", ""), "--no-hud", FRONT);
    drop(write_triangle("t.obj", 1), write_triangle("u.obj", -2));
    step_until(app, app->state.options.inputs.count == 2);
    assert_same_picture(rendered_by(RENDER "t.obj u.obj"), window_picture(app), "after a drop");
    ck_assert_str_eq(SDL_GetWindowTitle(app->window), "t.obj, u.obj - cleave");
    write_triangle("u.obj", -50);
    step_until(app, app->state.control.scene_size > 10);
}
END_TEST

TEST(a_bad_drop_leaves_the_old_scene_working)
{
    viewer *app = open_viewer(write_triangle("t.obj", 1));
    drop(test_write_text("cut.glb", "glTF"), NULL);
    step_until(app, strstr(app->state.notice, "cut.glb"));
    ck_assert_str_eq(SDL_GetWindowTitle(app->window), "t.obj - cleave");
    write_triangle("t.obj", 50);
    step_until(app, app->state.control.scene_size > 10);
}
END_TEST

// A floor, and a light above it.
static const char *write_map(void)
{
    clv_image stone = test_image(2, 2);
    assert_ok(clv_png_save(test_context(), &stone, test_path("stone.png"), &test_error));
    return test_write_text("floor.map",
                           "{\n\"classname\" \"worldspawn\"\n{\n"
                           "( -99 0 0 ) ( -99 1 0 ) ( -99 0 1 ) stone 0 0 0 1 1\n"
                           "( 99 0 0 ) ( 99 0 1 ) ( 99 1 0 ) stone 0 0 0 1 1\n"
                           "( 0 -99 0 ) ( 0 -99 1 ) ( 1 -99 0 ) stone 0 0 0 1 1\n"
                           "( 0 99 0 ) ( 1 99 0 ) ( 0 99 1 ) stone 0 0 0 1 1\n"
                           "( 0 0 -16 ) ( 1 0 -16 ) ( 0 1 -16 ) stone 0 0 0 1 1\n"
                           "( 0 0 0 ) ( 0 1 0 ) ( 1 0 0 ) stone 0 0 0 1 1\n}\n}\n"
                           "{\n\"classname\" \"light\"\n\"origin\" \"60 0 30\"\n}\n"
                           "{\n\"classname\" \"info_player_start\"\n\"origin\" \"-80 0 24\"\n}\n");
}

TEST(a_map_is_baked_when_its_light_is_first_wanted)
{
    viewer *app = open_viewer(write_map(), "--no-hud", "--shade", "headlight");
    ck_assert(clv_scene_needs_bake(app->state.scene));
    tap_with(app, SDL_SCANCODE_V, KMOD_LSHIFT);
    step_until(app, !clv_scene_needs_bake(app->state.scene));
    assert_same_picture(rendered_by(RENDER "floor.map"), window_picture(app), "lit");
}
END_TEST

static sem_t update_came, update_taken;

// Holds the loader still until the test has looked.
static void hand_over(void)
{
    sem_post(&update_came);
    sem_wait(&update_taken);
}

TEST(a_map_comes_unlit_first_and_progress_is_reported)
{
    cli_options options;
    const char *words[] = {"view", write_map(), "--textures", test_path(".")};
    assert_ok(cli_options_parse(CLI_VIEW, 4, (char **)words, &options, &test_error));
    sem_init(&update_came, false, 0);
    sem_init(&update_taken, false, 0);
    loader *builder = loader_create(&options, hand_over, &test_error);
    assert_ok(builder);
    char story[256] = "";
    bool worked_between = false;
    for (bool busy = true; busy || !strstr(story, " lit"); sem_post(&update_taken)) {
        sem_wait(&update_came);
        loader_update update = loader_take(builder);
        if (update.scene)
            cli_append(story, sizeof story, clv_scene_needs_bake(update.scene) ? " unlit" : " lit");
        if (update.draft)
            cli_append(story, sizeof story, " draft");
        loader_draft_destroy(update.draft);
        clv_scene_destroy(update.scene);
        busy = update.progress.task[0];
        worked_between |= busy && !update.scene && story[0];
    }
    loader_destroy(builder);
    cli_options_free(&options);
    ck_assert(strncmp(story, " unlit", 6) == 0 && strstr(story, " draft lit") && worked_between);
}
END_TEST

TEST(a_map_captures_the_mouse_until_escape)
{
    viewer *app = open_viewer(write_map(), "--no-bake");
    ck_assert(app->mouse.captured);
    tap(app, ESCAPE);
    ck_assert(!app->mouse.captured);
    drag(app, SDL_BUTTON_LEFT, (SDL_Point){100, 140}, (SDL_Point){100, 140});
    ck_assert(app->mouse.captured);
    ck_assert_ptr_nonnull(strstr(app->state.notice, "stone"));
}
END_TEST

TEST(a_character_who_falls_out_starts_again)
{
    viewer *app = open_viewer(write_map(), "--no-bake");
    tap(app, G);
    ck_assert(app->state.walking);
    navigate_advance(&app->state, (move_input){.forward = 1}, 5);
    ck_assert(!app->state.walking);
    ck_assert_double_eq(view_state_camera(&app->state).eye.x, -80);
}
END_TEST

TEST(walking_in_the_sample_level_stays_on_its_floors)
{
    viewer *app = open_viewer("maps/atrium.map", "--no-bake");
    clv_vec3 start = view_state_camera(&app->state).eye;
    tap(app, G);
    step_until(app, app->state.character.resting);
    ck_assert_double_eq_tol(view_state_camera(&app->state).eye.z, start.z, 20);

    uint64_t seed = 1;
    for (int leg = 0; leg < 200; leg++) {
        navigate_turn(&app->state, test_uniform(&seed, -90, 90), 0);
        navigate_advance(&app->state, (move_input){.forward = 1, .up = leg % 4 == 0, .hurry = true},
                         1);
        ck_assert_msg(app->state.walking, "fell out on leg %d", leg);
    }
}
END_TEST
