// All that the viewer knows, which the window, the keys and the overlay share.
#ifndef CLV_VIEWER_APP_H
#define CLV_VIEWER_APP_H

#include "viewer/drop.h"
#include "viewer/loader.h"
#include "viewer/picture.h"

typedef struct keyboard {
    bool held[SDL_NUM_SCANCODES];
    bool tapped[SDL_NUM_SCANCODES]; // Down at any time since the last frame, however slow that was.
} keyboard;

typedef struct mouse {
    bool captured;  // The pointer is hidden, and every motion turns the head.
    bool scrubbing; // The button went down on the scrubber.
    int travel;     // Since the button went down. A click has next to none.
} mouse;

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

#endif
