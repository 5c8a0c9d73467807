// Stepping through the clips of the scene's models.
#ifndef CLV_VIEWER_CLIPS_H
#define CLV_VIEWER_CLIPS_H

#include "viewer/view_state.h"

// Plays the next clip from its start, or with a `step` of -1 the one before. The rest pose comes
// after the last.
void clips_cycle(view_state *self, int step);

#endif
