// What is drawn over the picture: figures, modes, messages, progress, the scrubber and key help.
#ifndef CLV_VIEWER_OVERLAY_H
#define CLV_VIEWER_OVERLAY_H

#include "viewer/app.h"

void overlay_draw(const viewer *app, SDL_Surface *surface);

// Whether a row of pixels is on the scrubber's bar, were it shown.
bool overlay_is_on_bar(cli_size window, int y);

// How far along the bar a column is: from 0 to 1 between its ends.
double overlay_bar_share(cli_size window, int x);

#endif
