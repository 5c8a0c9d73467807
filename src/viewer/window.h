// The viewer's window and its surface.
#ifndef CLV_VIEWER_WINDOW_H
#define CLV_VIEWER_WINDOW_H

#include "viewer/app.h"

// Starts SDL too. It fails when there is no display.
bool window_open(viewer *app, clv_error *error);
void window_close(viewer *app);

// Puts the input's name, and any fault, in the title.
void window_set_title(const viewer *app);

// How long the display shows a frame.
double window_frame_ms(const viewer *app);

// Draws what is stale, and shows it.
bool window_refresh(viewer *app, clv_error *error);

#endif
