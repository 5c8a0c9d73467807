// The keys that cut the scene open and take it apart.
#ifndef CLV_VIEWER_INSIDE_H
#define CLV_VIEWER_INSIDE_H

#include "viewer/view_state.h"

// Cuts across x, y or z, from either side, or not at all. It adds to the sections of the options.
void inside_cycle_section(view_state *self, int step);

// By a percentage of the scene's box.
void inside_move_section(view_state *self, int percent);

void inside_explode_by(view_state *self, double step);

// Does to a scene that was loaded again what these keys had done to the last.
void inside_restore(view_state *self);

#endif
