// SDL gives positions in the window's points, of which each is several pixels on a HiDPI display.
#include "viewer/mouse.h"

#include "viewer/actions.h"
#include "viewer/inspect.h"
#include "viewer/keys.h"
#include "viewer/navigate.h"
#include "viewer/overlay.h"

#define LOOK_DEGREES 0.15 // A point of motion.
#define ORBIT_DEGREES 0.35
enum { CLICK_TRAVEL = 3 };

static SDL_Point pixel_at(const viewer *app, int x, int y)
{
    int width, height;
    SDL_GetWindowSize(app->window, &width, &height);
    cli_size pixels = app->state.options.size;
    return (SDL_Point){x * pixels.width / width, y * pixels.height / height};
}

static void scrub(viewer *app, SDL_Point pixel)
{
    view_state *shown = &app->state;
    inspect_scrub_to(shown, overlay_bar_share(shown->options.size, pixel.x) *
                                (double)shown->scrubber.total);
}

static void press(viewer *app, SDL_Point pixel)
{
    const view_state *shown = &app->state;
    app->mouse.travel = 0;
    app->mouse.scrubbing = shown->scrubber.on && app->shows_hud && !app->mouse.captured &&
                           overlay_is_on_bar(shown->options.size, pixel.y);
    if (app->mouse.scrubbing)
        scrub(app, pixel);
}

static void release(viewer *app, SDL_Point pixel)
{
    cli_size size = app->state.options.size;
    if (app->mouse.captured) {
        action_pick(app, size.width / 2.0, size.height / 2.0);
    } else if (!app->mouse.scrubbing && app->mouse.travel <= CLICK_TRAVEL) {
        action_pick(app, pixel.x + 0.5, pixel.y + 0.5);
        action_capture_mouse(app, navigate_is_first_person(&app->state));
    }
    app->mouse.scrubbing = false;
}

static void move(viewer *app, const SDL_MouseMotionEvent *motion)
{
    view_state *shown = &app->state;
    bool left = motion->state & SDL_BUTTON_LMASK;
    bool pans = motion->state & (SDL_BUTTON_RMASK | SDL_BUTTON_MMASK) ||
                (left && keys_input(&app->keyboard).hurry && !app->mouse.captured);
    int travel = SDL_abs(motion->xrel) + SDL_abs(motion->yrel);
    if (left)
        app->mouse.travel = SDL_min(app->mouse.travel + travel, CLICK_TRAVEL + 1);
    if (travel == 0)
        return;
    if (app->mouse.scrubbing) {
        scrub(app, pixel_at(app, motion->x, motion->y));
    } else if (pans) {
        int height;
        SDL_GetWindowSize(app->window, NULL, &height);
        navigate_pan(shown, (double)motion->xrel / height, (double)-motion->yrel / height);
    } else if (app->mouse.captured || (left && app->mouse.travel > CLICK_TRAVEL)) {
        double degrees = navigate_is_first_person(shown) ? LOOK_DEGREES : ORBIT_DEGREES;
        navigate_turn(shown, degrees * motion->xrel, degrees * -motion->yrel);
    }
}

void mouse_handle(viewer *app, const SDL_Event *event)
{
    const SDL_MouseButtonEvent *button = &event->button;
    if (!app->state.scene)
        return;
    if (event->type == SDL_MOUSEMOTION)
        move(app, &event->motion);
    else if (event->type == SDL_MOUSEWHEEL && event->wheel.preciseY != 0)
        navigate_zoom(&app->state, event->wheel.preciseY);
    else if (event->type == SDL_MOUSEBUTTONDOWN && button->button == SDL_BUTTON_LEFT)
        press(app, pixel_at(app, button->x, button->y));
    else if (event->type == SDL_MOUSEBUTTONUP && button->button == SDL_BUTTON_LEFT)
        release(app, pixel_at(app, button->x, button->y));
}
