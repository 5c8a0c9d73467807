// The viewer: a window, and the loop that keeps it up to date and otherwise sleeps.
#ifndef CLV_VIEWER_VIEWER_H
#define CLV_VIEWER_VIEWER_H

#include "viewer/app.h"

// Opens the window and starts to load. The options' strings must outlive the viewer. Close it
// whatever the result.
bool viewer_open(viewer *self, const cli_options *options, clv_error *error);
void viewer_close(viewer *self);

// Waits for something to do, for at most `patience_ms` unless that is negative, and does it. It
// fails if the window cannot be drawn in, or if the first scene cannot be built.
bool viewer_step(viewer *self, int patience_ms, clv_error *error);

#endif
