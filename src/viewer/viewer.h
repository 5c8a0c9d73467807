// The viewer: a window, and the loop that keeps it up to date and otherwise sleeps.
#ifndef CLV_VIEWER_VIEWER_H
#define CLV_VIEWER_VIEWER_H

#include "viewer/drop.h"
#include "viewer/keys.h"
#include "viewer/loader.h"
#include "viewer/mouse.h"
#include "viewer/picture.h"

// It points into itself, so it must not be moved.
typedef struct viewer {
    SDL_Window *window;
    SDL_Surface *clean; // The last picture without the overlay, which can then change alone.
    loader *loader;
    picture_renderer renderer;
    view_state state;
    keyboard keyboard;
    mouse mouse;
    drops drops;

    loader_progress progress;
    clv_error fault; // Why the scene on show is not the one in the files, unless it is CLV_OK.
    bool shows_hud, shows_help;
    bool rough; // The picture on show is still to be refined.
    bool quitting;

    // On the clock of cli_now_ms().
    double advanced_ms; // When things last moved by themselves, or 0 while all is still.
    double next_frame_ms, refine_ms, notice_end_ms;
} viewer;

// Opens the window and starts to load. The options' strings must outlive the viewer. Close it
// whatever the result.
bool viewer_open(viewer *self, const cli_options *options, clv_error *error);
void viewer_close(viewer *self);

// Waits for something to do, for at most `patience_ms` unless that is negative, and does it. It
// fails if the window cannot be drawn in, or if the first scene cannot be built.
bool viewer_step(viewer *self, int patience_ms, clv_error *error);

#endif
