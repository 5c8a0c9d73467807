// How a node keeps its tracks: its own, and those of each clip.
#ifndef CLV_SCENE_ANIMATION_TRACK_SET_H
#define CLV_SCENE_ANIMATION_TRACK_SET_H

#include "base/memory.h"
#include "scene/animation/track.h"

// A track, followed by the times and values that it points to.
typedef struct clv_keyframes {
    clv_shared shared;
    clv_track track;
    double numbers[];
} clv_keyframes;

// Copies of a node share it until one of them is changed.
typedef struct clv_motion {
    clv_shared shared;
    // None is empty. The node's own come first and then each clip's, in the order of the slots.
    CLV_ARRAY(const clv_keyframes *) tracks;
    uint32_t slot_counts[CLV_TRACK_SLOTS];
} clv_motion;

// These three accept NULL.

static inline bool clv_motion_places(const clv_motion *motion)
{
    return motion && motion->tracks.count > motion->slot_counts[CLV_WEIGHTS_SLOT];
}

static inline bool clv_motion_has_weights(const clv_motion *motion)
{
    return motion && motion->slot_counts[CLV_WEIGHTS_SLOT];
}

static inline bool clv_motion_has_clips(const clv_motion *motion)
{
    return motion && motion->tracks.items[motion->tracks.count - 1]->track.clip != CLV_NONE;
}

#endif
