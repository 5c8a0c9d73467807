#include "viewer/window.h"

#include "viewer/actions.h"
#include "viewer/inspect.h"
#include "viewer/overlay.h"

enum { REFINE_MS = 150, LAST_MESSAGE_MS = 30, USUAL_REFRESH_RATE = 60 };

static bool is_driver(const char *name)
{
    return strcmp(SDL_GetCurrentVideoDriver(), name) == 0;
}

static bool start_video(clv_error *error)
{
    // Nothing needs tidying at a signal, and the default action is the only one that cannot hang.
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_VIDEO_ALLOW_SCREENSAVER, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    const char *advice = "'cleave render' draws the same picture to a file";
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return cli_fail(error, "there is no display (%s); %s", SDL_GetError(), advice);
    // SDL falls back on a driver that shows nothing, which is right only if it was asked for.
    const char *asked = SDL_getenv("SDL_VIDEODRIVER");
    if ((is_driver("offscreen") || is_driver("dummy")) && !(asked && *asked))
        return cli_fail(error, "there is no display; %s", advice);
    // X11 can show our memory directly. Wayland's surfaces have to go through OpenGL.
    if (is_driver("x11"))
        SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    // Held keys would otherwise bring up an input method's windows.
    SDL_StopTextInput();
    return true;
}

static const char *title_of(const viewer *app, char *text, size_t size)
{
    const cli_words *inputs = &app->state.options.inputs;
    text[0] = '\0';
    for (size_t i = 0; i < inputs->count; i++) {
        cli_append_plain(text, size - 32, i ? ", " : "");
        cli_append_plain(text, size - 32, cli_base_name(inputs->items[i]));
    }
    cli_append(text, size, "%s - cleave", app->fault.code != CLV_OK ? " (error)" : "");
    return text;
}

bool window_open(viewer *app, clv_error *error)
{
    if (!start_video(error))
        return false;
    char title[512];
    cli_size size = app->state.options.size;
    app->window = SDL_CreateWindow(title_of(app, title, sizeof title), SDL_WINDOWPOS_UNDEFINED,
                                   SDL_WINDOWPOS_UNDEFINED, size.width, size.height,
                                   SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    return app->window || cli_fail(error, "cannot open a window: %s", SDL_GetError());
}

void window_close(viewer *app)
{
    SDL_FreeSurface(app->clean);
    if (!app->window)
        return;
    // SDL wakes its own wait by a message to the window, on a second connection to the X server. If
    // the window goes before the server has read that, Xlib ends the program with an error.
    action_capture_mouse(app, false);
    SDL_HideWindow(app->window);
    SDL_Delay(LAST_MESSAGE_MS);
    SDL_DestroyWindow(app->window);
}

void window_set_title(const viewer *app)
{
    char title[512];
    SDL_SetWindowTitle(app->window, title_of(app, title, sizeof title));
}

double window_frame_ms(const viewer *app)
{
    SDL_DisplayMode mode;
    bool known = SDL_GetDesktopDisplayMode(SDL_GetWindowDisplayIndex(app->window), &mode) == 0 &&
                 mode.refresh_rate > 0;
    return 1000.0 / (known ? mode.refresh_rate : USUAL_REFRESH_RATE);
}

static void clear(SDL_Surface *surface)
{
    SDL_FillRect(surface, NULL, SDL_MapRGB(surface->format, 32, 36, 40));
}

// A view that cannot be drawn is no reason to stop, unless it is the one that was asked for.
static bool draw_picture(viewer *app, SDL_Surface *surface, clv_error *error)
{
    view_state *shown = &app->state;
    bool first = app->renderer.samples == 0;
    app->rough = shown->stale == STALE_MOVING && !first;
    if (!picture_renderer_draw(&app->renderer, shown, app->rough, surface, error)) {
        clear(surface);
        view_state_notify(shown, "%.200s", error->message);
        return !first;
    }
    inspect_count_fragments(shown, app->renderer.stats.places);
    app->refine_ms = cli_now_ms() + REFINE_MS;
    return true;
}

// A rough picture is soon replaced, so it is not worth keeping.
static void keep_clean(viewer *app, SDL_Surface *surface)
{
    SDL_FreeSurface(app->clean);
    app->clean = app->rough ? NULL : SDL_ConvertSurface(surface, surface->format, 0);
    if (app->clean)
        SDL_SetSurfaceBlendMode(app->clean, SDL_BLENDMODE_NONE);
}

bool window_refresh(viewer *app, clv_error *error)
{
    view_state *shown = &app->state;
    SDL_Surface *surface = SDL_GetWindowSurface(app->window);
    if (!surface)
        return cli_fail(error, "cannot draw in the window: %s", SDL_GetError());
    view_state_resize(shown, surface->w, surface->h);
    if (!shown->scene) {
        clear(surface);
    } else if (shown->stale == STALE_OVERLAY && app->clean) {
        SDL_BlitSurface(app->clean, NULL, surface, NULL);
    } else {
        if (!draw_picture(app, surface, error))
            return false;
        keep_clean(app, surface);
    }
    overlay_draw(app, surface);
    shown->stale = FRESH;
    // This fails only if the window has just been resized, and then an event is on its way.
    SDL_UpdateWindowSurface(app->window);
    return true;
}
