// One track of keys: checking it, and reading it at a time.
#ifndef CLV_SCENE_ANIMATION_TRACK_H
#define CLV_SCENE_ANIMATION_TRACK_H

#include "base/vector.h"

#include <cleave/animation.h>

// What a track sets. The two kinds of rotation share a slot.
typedef enum clv_track_slot {
    CLV_TRANSLATION_SLOT,
    CLV_ROTATION_SLOT,
    CLV_SCALE_SLOT,
    CLV_WEIGHTS_SLOT,
    CLV_TRACK_SLOTS,
    CLV_PLACING_SLOTS = CLV_WEIGHTS_SLOT, // Those that move the node.
} clv_track_slot;

static inline clv_track_slot clv_track_slot_of(clv_channel channel)
{
    return channel == CLV_TRANSLATION ? CLV_TRANSLATION_SLOT
           : channel == CLV_SCALE     ? CLV_SCALE_SLOT
           : channel == CLV_WEIGHTS   ? CLV_WEIGHTS_SLOT
                                      : CLV_ROTATION_SLOT;
}

// The numbers of one value.
static inline size_t clv_track_width(const clv_track *track)
{
    return track->channel == CLV_WEIGHTS    ? track->weight_count
           : track->channel == CLV_ROTATION ? 4
                                            : 3;
}

static inline size_t clv_track_value_count(const clv_track *track)
{
    return clv_track_width(track) * track->key_count * (track->interpolation == CLV_CUBIC ? 3 : 1);
}

static inline double clv_track_end(const clv_track *track)
{
    return track->times[track->key_count - 1];
}

// All but its `clip`.
bool clv_track_check(const clv_track *track, clv_error *error);

// A moment in a track.
typedef struct clv_track_cursor {
    const clv_track *track; // NULL where there is none, which reads as no change.
    uint32_t key;
    bool is_between; // That key and the next, at the fraction `t`.
    double t;
} clv_track_cursor;

// The track is NULL, or has keys.
clv_track_cursor clv_track_seek(const clv_track *track, double time);

// One number of the value. Past the track's width it is `otherwise`.
double clv_track_number(const clv_track_cursor *at, uint32_t index, double otherwise);

// x, y, z, w, of any length.
typedef struct clv_quaternion {
    double at[4];
} clv_quaternion;

// For either kind of rotation.
clv_quaternion clv_track_quaternion(const clv_track_cursor *at);

// Along the shorter arc, at a steady speed (Shoemake, 1985).
clv_quaternion clv_slerp(clv_quaternion from, clv_quaternion to, double t);

// Scales, then rotates, then translates.
clv_affine clv_affine_pose(clv_vec3 scale, clv_quaternion rotation, clv_vec3 translation);

#endif
