// The ways to see a view state's draw order. A `step` is 1 for the next choice and -1 for the last.
#ifndef CLV_VIEWER_INSPECT_H
#define CLV_VIEWER_INSPECT_H

#include "viewer/view_state.h"

// The sort of the `world` layer, by the options or else by the scene.
clv_sort inspect_sort(const view_state *self);

void inspect_cycle_sort(view_state *self, int step);
void inspect_cycle_opacity(view_state *self, int step);
void inspect_cycle_shade(view_state *self, int step);

// All layers, then each one that holds something, alone.
void inspect_cycle_layer(view_state *self, int step);

void inspect_toggle_tint(view_state *self);

// Leaves the camera behind to go on culling, or lets it go.
void inspect_toggle_frozen(view_state *self);

// Replays the frame from its first fragment, or puts the scrubber away.
void inspect_toggle_replay(view_state *self);
void inspect_replay(view_state *self, double seconds);

// Holds the scrubber at a number of fragments, or moves it by some. The first move brings it out
// at the end of the frame.
void inspect_scrub_to(view_state *self, double fragments);
void inspect_scrub_by(view_state *self, double fragments);

// Tells the scrubber how many fragments the frame that was just drawn has.
void inspect_count_fragments(view_state *self, uint64_t total);

#endif
