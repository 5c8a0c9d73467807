// A character controller: gravity, steps, jumps and sliding along walls, by sweeping spheres
// through the scene.
#ifndef CLV_VIEWER_CHARACTER_H
#define CLV_VIEWER_CHARACTER_H

#include "viewer/camera_control.h"

// How far a Quake player's eye is above the floor.
#define CHARACTER_LEVEL_HEIGHT 46.0

typedef struct character {
    double height;     // Of the eye above the floor. All lengths and speeds are in proportion.
    double rise_speed; // Negative while falling.
    bool grounded;
    bool resting; // Nothing will change until a key is pressed or the scene moves.
} character;

// The distance from the eye down to a floor, or 0 if there is none.
double character_floor_distance(const camera_control *control, const clv_scene *scene, double time);

// Walks through a compiled scene as it stands at `time`. `wish.up` jumps.
void character_advance(character *self, camera_control *control, const clv_scene *scene,
                       double time, move_input input, double seconds);

#endif
