#include "viewer/viewer.h"

#include "cli/common/load.h"
#include "viewer/actions.h"
#include "viewer/inside.h"
#include "viewer/inspect.h"
#include "viewer/keys.h"
#include "viewer/mouse.h"
#include "viewer/navigate.h"
#include "viewer/window.h"

#include <math.h>

enum {
    NOTICE_MS = 6000,
    LONGEST_ADVANCE_MS = 1000, // After a stall, the camera should not leap.
};

static void wake(void)
{
    SDL_PushEvent(&(SDL_Event){.type = SDL_USEREVENT});
}

bool viewer_open(viewer *self, const cli_options *options, clv_error *error)
{
    *self = (viewer){.shows_hud = !options->no_hud};
    view_state_init(&self->state, options);
    if (!window_open(self, error) ||
        !picture_renderer_init(&self->renderer, options->threads, error))
        return false;
    self->loader = loader_create(options, wake, error);
    return self->loader;
}

void viewer_close(viewer *self)
{
    // First, since the loader may be in the middle of a file that it cannot put down.
    window_close(self);
    picture_renderer_free(&self->renderer);
    view_state_free(&self->state);
    loader_destroy(self->loader);
    drops_free(&self->drops);
    SDL_Quit();
}

// Events -----------------------------------------------------------------------------------------

static void handle_window(viewer *self, const SDL_WindowEvent *event)
{
    if (event->event == SDL_WINDOWEVENT_EXPOSED)
        view_state_invalidate(&self->state, STALE_OVERLAY);
    else if (event->event == SDL_WINDOWEVENT_SIZE_CHANGED)
        view_state_invalidate(&self->state, STALE_MOVING);
    else if (event->event == SDL_WINDOWEVENT_FOCUS_LOST)
        action_capture_mouse(self, false);
}

static void handle_drop(viewer *self, const SDL_DropEvent *event)
{
    cli_options options = self->state.options;
    if (drops_handle(&self->drops, event, &options))
        loader_open(self->loader, &options);
}

static void handle(viewer *self, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_QUIT:
        self->quitting = true;
        break;
    case SDL_WINDOWEVENT:
        handle_window(self, &event->window);
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        keys_handle(self, &event->key);
        break;
    case SDL_DROPFILE:
    case SDL_DROPTEXT:
    case SDL_DROPCOMPLETE:
        handle_drop(self, &event->drop);
        break;
    default:
        mouse_handle(self, event);
    }
}

// Updates from the loader
// ---------------------------------------------------------------------------

static void show_fault(viewer *self, const loader_update *update)
{
    cli_print_error(&update->error);
    if (update->options.inputs.items == self->state.options.inputs.items)
        self->fault = update->error;
    else
        view_state_notify(&self->state, "%.200s", update->error.message);
    view_state_invalidate(&self->state, STALE_OVERLAY);
    window_set_title(self);
}

static void adopt(viewer *self, loader_update *update)
{
    view_state *shown = &self->state;
    bool afresh = !shown->scene || update->options.inputs.items != shown->options.inputs.items;
    if (!view_state_adopt(shown, update->scene, &update->options, &update->error))
        return;
    inside_restore(shown);
    self->fault.code = CLV_OK;
    window_set_title(self);
    if (afresh)
        action_capture_mouse(self, shown->is_level);
}

// They do not fit if their scene was never adopted. Then they are not missed either.
static void adopt_trees(viewer *self, clv_compile_job *trees)
{
    if (self->state.scene && clv_compile_job_apply(trees, self->state.scene, NULL))
        view_state_invalidate(&self->state, STALE_PICTURE);
    clv_compile_job_destroy(trees);
}

// A map is baked only once its light is going to be seen.
static void bake_if_now_lit(viewer *self, const loader_update *update)
{
    const view_state *shown = &self->state;
    bool was_skipped = !update->progress.task[0] && update->options.shade != CLV_SHADE_LIT;
    if (shown->scene && was_skipped && cli_wants_bake(shown->scene, &shown->options))
        loader_open(self->loader, &shown->options);
}

static bool take_update(viewer *self, clv_error *error)
{
    loader_update update = loader_take(self->loader);
    bool progressed = update.progress.done != self->progress.done ||
                      strcmp(update.progress.task, self->progress.task) != 0;
    if (progressed && (self->shows_hud || !self->state.scene))
        view_state_invalidate(&self->state, STALE_OVERLAY);
    self->progress = update.progress;
    if (update.scene)
        adopt(self, &update);
    if (update.trees)
        adopt_trees(self, update.trees);
    if (self->fault.code == CLV_OK && loader_draft_apply(update.draft, self->state.scene))
        view_state_invalidate(&self->state, STALE_PICTURE);
    loader_draft_destroy(update.draft);
    bake_if_now_lit(self, &update);
    if (update.error.code == CLV_OK)
        return true;
    if (!self->state.scene)
        return cli_fail(error, "%s", update.error.message);
    show_fault(self, &update);
    return true;
}

// Time -------------------------------------------------------------------------------------------

static bool is_hidden(const viewer *self)
{
    return SDL_GetWindowFlags(self->window) & SDL_WINDOW_MINIMIZED;
}

static bool is_moving(const viewer *self)
{
    const view_state *shown = &self->state;
    return shown->scene && !is_hidden(self) &&
           (shown->playing || shown->scrubber.running ||
            navigate_is_moving(shown, keys_input(&self->keyboard)));
}

static void advance(viewer *self, double now_ms)
{
    if (is_moving(self)) {
        double passed_ms =
            self->advanced_ms > 0 ? now_ms - self->advanced_ms : window_frame_ms(self);
        double seconds = fmin(passed_ms, LONGEST_ADVANCE_MS) / 1000;
        view_state_play(&self->state, seconds);
        navigate_advance(&self->state, keys_input(&self->keyboard), seconds);
        inspect_replay(&self->state, seconds);
    }
    keys_forget_taps(&self->keyboard);
    self->advanced_ms = is_moving(self) ? now_ms : 0;
}

static void run_timers(viewer *self, double now_ms)
{
    view_state *shown = &self->state;
    if (shown->notice_is_new)
        self->notice_end_ms = now_ms + NOTICE_MS;
    shown->notice_is_new = false;
    if (shown->notice[0] && now_ms >= self->notice_end_ms) {
        shown->notice[0] = '\0';
        view_state_invalidate(shown, STALE_OVERLAY);
    }
    if (self->rough && now_ms >= self->refine_ms && shown->stale != STALE_MOVING) {
        navigate_round(shown);
        view_state_invalidate(shown, STALE_PICTURE);
    }
}

// Over a rough picture, the overlay waits for the refined one.
static bool needs_refresh(const viewer *self)
{
    return self->state.stale > (self->rough ? STALE_OVERLAY : FRESH) && !is_hidden(self);
}

// When there will next be work even if no event comes, or INFINITY.
static double next_work_ms(const viewer *self)
{
    if (is_hidden(self))
        return INFINITY;
    if (needs_refresh(self) || is_moving(self))
        return self->next_frame_ms;
    double due_ms = fmin(self->rough ? self->refine_ms : INFINITY,
                         self->state.notice[0] ? self->notice_end_ms : INFINITY);
    return fmax(due_ms, self->next_frame_ms);
}

static void await_events(viewer *self, int patience_ms)
{
    double wait_ms = fmax(ceil(next_work_ms(self) - cli_now_ms()), 0);
    if (patience_ms >= 0)
        wait_ms = fmin(wait_ms, patience_ms);
    SDL_Event event;
    for (int got = SDL_WaitEventTimeout(&event, isinf(wait_ms) ? -1 : (int)wait_ms); got;
         got = SDL_PollEvent(&event))
        handle(self, &event);
}

bool viewer_step(viewer *self, int patience_ms, clv_error *error)
{
    await_events(self, patience_ms);
    if (!take_update(self, error))
        return false;
    double now_ms = cli_now_ms();
    if (self->quitting || now_ms < self->next_frame_ms)
        return true;
    advance(self, now_ms);
    run_timers(self, now_ms);
    if (!needs_refresh(self))
        return true;
    self->next_frame_ms = now_ms + floor(window_frame_ms(self));
    return window_refresh(self, error);
}
