// Moving a view state's camera. The first move takes it over from the options or the scene.
#ifndef CLV_VIEWER_NAVIGATE_H
#define CLV_VIEWER_NAVIGATE_H

#include "viewer/view_state.h"

// Turns the head in a level or on foot, and otherwise orbits the target. Degrees.
void navigate_turn(view_state *self, double right, double up);

// Whether turning is of the head.
bool navigate_is_first_person(const view_state *self);

// By shares of the picture's height.
void navigate_pan(view_state *self, double right, double up);

// Closes in on the target or, in the first person, goes forward.
void navigate_zoom(view_state *self, double notches);

// Follows the held keys, and gravity, for a time.
void navigate_advance(view_state *self, move_input input, double seconds);

// Whether navigate_advance() would change anything.
bool navigate_is_moving(const view_state *self, move_input input);

void navigate_toggle_walking(view_state *self);

// Brings the whole scene into view.
void navigate_frame(view_state *self);

// Gives the camera back.
void navigate_reset(view_state *self);

// Moves a camera that the user has moved too little to be seen, so that its coordinates are short
// in decimal.
void navigate_round(view_state *self);

#endif
