#include "viewer/driver.h"

#include "cli/common/parse.h"
#include "support/fixture.h"
#include "viewer/command.h"

#include <stdlib.h>
#include <unistd.h>

typedef struct run {
    viewer app;
    cli_options options;
    int error_output; // The one that the test began with.
} run;

static void end_run(void *object)
{
    run *ended = object;
    viewer_close(&ended->app);
    cli_options_free(&ended->options);
    // Sanitizers report as the process ends.
    dup2(ended->error_output, STDERR_FILENO);
}

viewer *open_viewer_on(const char *const *words)
{
    const char *argv[32] = {"view", "--size", SIZE};
    int argc = 3;
    while (*words)
        argv[argc++] = *words++;
    run *made = test_lend(sizeof *made);
    assert_ok(cli_options_parse(CLI_VIEW, argc, (char **)argv, &made->options, &test_error));
    setenv("SDL_VIDEODRIVER", "dummy", true);
    made->error_output = dup(STDERR_FILENO);
    ck_assert(freopen(test_path("out.txt"), "w", stdout));
    ck_assert(freopen(test_path("err.txt"), "w", stderr));
    setbuf(stderr, NULL);
    assert_ok(viewer_open(&made->app, &made->options, &test_error));
    test_defer(end_run, made);
    step_until(&made->app, made->app.state.scene);
    if (!made->app.state.playing)
        settle(&made->app);
    return &made->app;
}

void step(viewer *app)
{
    assert_ok(viewer_step(app, 10, &test_error));
}

void settle(viewer *app)
{
    do
        step(app);
    while (app->state.stale != FRESH || app->rough || app->progress.task[0]);
}

void send_key(Uint32 type, SDL_Scancode key, Uint16 modifiers)
{
    SDL_PushEvent(
        &(SDL_Event){.key = {.type = type, .keysym = {.scancode = key, .mod = modifiers}}});
}

void tap_with(viewer *app, SDL_Scancode key, Uint16 modifiers)
{
    send_key(SDL_KEYDOWN, key, modifiers);
    send_key(SDL_KEYUP, key, modifiers);
    do
        step(app);
    while (app->keyboard.tapped[key] && !app->quitting);
}

static void send_button(Uint32 type, Uint8 button, SDL_Point at)
{
    SDL_PushEvent(&(SDL_Event){.button = {.type = type, .button = button, .x = at.x, .y = at.y}});
}

void drag(viewer *app, Uint8 button, SDL_Point from, SDL_Point to)
{
    send_button(SDL_MOUSEBUTTONDOWN, button, from);
    SDL_PushEvent(&(SDL_Event){.motion = {.type = SDL_MOUSEMOTION,
                                          .state = SDL_BUTTON(button),
                                          .x = to.x,
                                          .y = to.y,
                                          .xrel = to.x - from.x,
                                          .yrel = to.y - from.y}});
    send_button(SDL_MOUSEBUTTONUP, button, to);
    step(app);
}

clv_image window_picture(viewer *app)
{
    settle(app);
    SDL_Surface *surface = SDL_GetWindowSurface(app->window);
    clv_image picture = test_image(surface->w, surface->h);
    ck_assert_int_eq(SDL_ConvertPixels(surface->w, surface->h, surface->format->format,
                                       surface->pixels, surface->pitch, SDL_PIXELFORMAT_RGBA32,
                                       picture.pixels, (int)picture.pitch),
                     0);
    return picture;
}

void assert_command_draws_the_window(viewer *app)
{
    clv_image shown = window_picture(app);
    char *command = command_for(&app->state);
    ck_assert_ptr_nonnull(command);
    assert_same_picture(rendered_by(command), shown, command);
    free(command);
}
