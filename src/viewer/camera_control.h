// Moving a camera: looking, orbiting, panning, zooming and flying. Plain arithmetic, with no SDL.
#ifndef CLV_VIEWER_CAMERA_CONTROL_H
#define CLV_VIEWER_CAMERA_CONTROL_H

#include <cleave/scene.h>

typedef struct camera_control {
    clv_camera camera; // In world coordinates, with its `up` set.
    clv_vec3 up;       // The world's, of unit length. Turning keeps the horizon level with it.
    clv_vec3 scene_centre;
    double scene_size; // The diagonal of the scene's box.
} camera_control;

// What the held keys ask for. Each direction is -1, 0 or 1.
typedef struct move_input {
    int forward, right, up;
    int turn_right, turn_up;
    bool hurry;
} move_input;

bool move_input_is_still(move_input input);

// Both turn the line of sight by degrees, and stop just short of straight up and down. Looking
// keeps the eye in place, and orbiting the target.
void camera_control_look(camera_control *self, double right, double up);
void camera_control_orbit(camera_control *self, double right, double up);

// Drags what is at the target's depth across the picture, by shares of the picture's height.
void camera_control_pan(camera_control *self, double right, double up);

// Each notch of the wheel closes in on the target by a fixed ratio.
void camera_control_zoom(camera_control *self, double notches);

// Moves the eye and the target together.
void camera_control_shift(camera_control *self, clv_vec3 by);

// The level direction, of unit length or zero, in which the keys ask to go.
clv_vec3 camera_control_heading(const camera_control *self, move_input input);

// Flies along the line of sight, through anything, at a speed in proportion to the scene's size.
void camera_control_fly(camera_control *self, move_input input, double seconds);

#endif
