// What a press of a key can ask for.
#ifndef CLV_VIEWER_ACTIONS_H
#define CLV_VIEWER_ACTIONS_H

#include "viewer/app.h"

typedef enum action {
    ACTION_NONE,

    ACTION_QUIT,
    ACTION_RELEASE,
    ACTION_HELP,
    ACTION_HUD,
    ACTION_FULL_SCREEN,

    // These wait for a scene.
    ACTION_WALK,
    ACTION_FRAME,
    ACTION_RESET,
    ACTION_SORT,
    ACTION_OPACITY,
    ACTION_SHADE,
    ACTION_LAYER,
    ACTION_SECTION,
    ACTION_SECTION_BACK,
    ACTION_SECTION_ON,
    ACTION_EXPLODE,
    ACTION_TINT,
    ACTION_REPLAY,
    ACTION_SCRUB_BACK,
    ACTION_SCRUB_ON,
    ACTION_FREEZE,
    ACTION_PLAY,
    ACTION_CLIP,
    ACTION_COMMAND,
    ACTION_SCREENSHOT,
    ACTION_RELOAD,
} action;

void action_do(viewer *app, action asked, bool shift);

// Names what is at a pixel, in the overlay and on standard output.
void action_pick(viewer *app, double x, double y);

void action_capture_mouse(viewer *app, bool captured);

#endif
