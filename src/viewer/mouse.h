// What the mouse does.
#ifndef CLV_VIEWER_MOUSE_H
#define CLV_VIEWER_MOUSE_H

#include "viewer/app.h"

// Ignores events that are not the mouse's.
void mouse_handle(viewer *app, const SDL_Event *event);

#endif
