#include "viewer/actions.h"

#include "cli/common/protect.h"
#include "viewer/clips.h"
#include "viewer/command.h"
#include "viewer/inside.h"
#include "viewer/inspect.h"
#include "viewer/navigate.h"
#include "viewer/pick.h"

#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

void action_capture_mouse(viewer *app, bool captured)
{
    if (captured == app->mouse.captured)
        return;
    // Where the pointer cannot be captured, dragging still turns the head.
    app->mouse.captured =
        SDL_SetRelativeMouseMode(captured ? SDL_TRUE : SDL_FALSE) == 0 && captured;
    view_state_invalidate(&app->state, STALE_OVERLAY);
}

// Whoever reads a pipe should have each line at once.
static void print_line(const char *text)
{
    cli_print_plain(stdout, text);
    putchar('\n');
    fflush(stdout);
}

void action_pick(viewer *app, double x, double y)
{
    view_state *shown = &app->state;
    clv_view view = view_state_view(shown);
    char text[1024];
    bool found = pick_describe(shown->scene, &view, app->renderer.frame, x, y, text, sizeof text);
    if (found)
        print_line(text);
    view_state_notify(shown, "%.250s", found ? text : "nothing is there");
}

static void print_command(view_state *shown)
{
    navigate_round(shown);
    char *line = command_for(shown);
    if (line) {
        print_line(line);
        SDL_SetClipboardText(line);
    }
    view_state_notify(shown, "%s", line ? "the command is printed and copied" : "out of memory");
    free(line);
}

// The first of NAME-1.png, NAME-2.png and so on that is free in the current folder.
static const char *unused_path(const char *input, char path[PATH_MAX])
{
    const char *name = cli_base_name(input);
    int stem = (int)(strlen(name) - strlen(cli_extension(name))) - (*cli_extension(name) != '\0');
    int number = 1;
    do
        snprintf(path, PATH_MAX, "%.*s-%d.png", stem, name, number++);
    while (lstat(path, &(struct stat){0}) == 0);
    return path;
}

static void save_screenshot(viewer *app)
{
    view_state *shown = &app->state;
    char spare[PATH_MAX];
    const char *path = shown->options.output ? shown->options.output
                                             : unused_path(shown->options.inputs.items[0], spare);
    navigate_round(shown);
    clv_error error;
    if (cli_protect_inputs(shown->scene, &shown->options, path, &error) &&
        picture_renderer_save(&app->renderer, shown, path, &error)) {
        print_line(path);
        view_state_notify(shown, "saved %.200s", path);
    } else {
        cli_print_error(&error);
        view_state_notify(shown, "%.200s", error.message);
    }
}

static void do_to_scene(viewer *app, action asked, bool shift)
{
    view_state *shown = &app->state;
    int step = shift ? -1 : 1;
    double fragments = shift ? SDL_ceil((double)shown->scrubber.total / 100) : 1;
    // clang-format off
    switch (asked) {
    case ACTION_WALK:       navigate_toggle_walking(shown); break;
    case ACTION_FRAME:      navigate_frame(shown); break;
    case ACTION_RESET:      navigate_reset(shown); break;
    case ACTION_SORT:       inspect_cycle_sort(shown, step); break;
    case ACTION_OPACITY:    inspect_cycle_opacity(shown, step); break;
    case ACTION_SHADE:      inspect_cycle_shade(shown, step); break;
    case ACTION_LAYER:      inspect_cycle_layer(shown, step); break;
    case ACTION_SECTION:    inside_cycle_section(shown, step); break;
    case ACTION_SECTION_BACK: inside_move_section(shown, shift ? -10 : -1); break;
    case ACTION_SECTION_ON: inside_move_section(shown, shift ? 10 : 1); break;
    case ACTION_EXPLODE:    inside_explode_by(shown, step / 8.0); break;
    case ACTION_TINT:       inspect_toggle_tint(shown); break;
    case ACTION_REPLAY:     inspect_toggle_replay(shown); break;
    case ACTION_SCRUB_BACK: inspect_scrub_by(shown, -fragments); break;
    case ACTION_SCRUB_ON:   inspect_scrub_by(shown, fragments); break;
    case ACTION_FREEZE:     inspect_toggle_frozen(shown); break;
    case ACTION_PLAY:       view_state_toggle_playing(shown); break;
    case ACTION_CLIP:       clips_cycle(shown, step); break;
    case ACTION_COMMAND:    print_command(shown); break;
    case ACTION_SCREENSHOT: save_screenshot(app); break;
    case ACTION_RELOAD:     loader_open(app->loader, &shown->options); break;
    default:                break;
    }
    // clang-format on
}

static void show(viewer *app, bool *part, bool shown)
{
    *part = shown;
    view_state_invalidate(&app->state, STALE_OVERLAY);
}

static void toggle_full_screen(SDL_Window *window)
{
    bool full = SDL_GetWindowFlags(window) & SDL_WINDOW_FULLSCREEN;
    SDL_SetWindowFullscreen(window, full ? 0 : SDL_WINDOW_FULLSCREEN_DESKTOP);
}

void action_do(viewer *app, action asked, bool shift)
{
    if (asked == ACTION_QUIT) {
        app->quitting = true;
    } else if (asked == ACTION_RELEASE) {
        action_capture_mouse(app, false);
        show(app, &app->shows_help, false);
    } else if (asked == ACTION_HELP) {
        show(app, &app->shows_help, !app->shows_help);
    } else if (asked == ACTION_HUD) {
        show(app, &app->shows_hud, !app->shows_hud);
    } else if (asked == ACTION_FULL_SCREEN) {
        toggle_full_screen(app->window);
    } else if (app->state.scene) {
        do_to_scene(app, asked, shift);
    }
}
