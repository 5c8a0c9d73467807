// An animator: the clips of a node, and which of them it plays. Their tracks are with the nodes
// that they move: see motion.h.
#ifndef CLV_SCENE_ANIMATION_CLIPS_H
#define CLV_SCENE_ANIMATION_CLIPS_H

#include "base/memory.h"

#include <cleave/animation.h>

// Copies of a node share it until one of them is changed. It owns the names.
typedef struct clv_clip_list {
    clv_shared shared;
    CLV_ARRAY(clv_clip) clips;
    uint32_t autoplay_end; // One more than the last clip that has `autoplay`.
    double autoplay_duration;
} clv_clip_list;

// As clv_node_blend() takes them.
typedef struct clv_playing {
    clv_playback from, to;
    double share;
} clv_playing;

// Its node owns it.
typedef struct clv_animator {
    const clv_clip_list *list;
    clv_playing playing;
} clv_animator;

void clv_animator_destroy(clv_context *context, clv_animator *animator);

// The one whose clips a node's tracks belong to, or NULL.
const clv_animator *clv_animator_above(const clv_scene *scene, clv_node_id id);

// Makes a node that has no children an animator like `original`.
bool clv_node_copy_animator(clv_scene *scene, clv_node_id id, const clv_animator *original,
                            clv_error *error);

// These change a clip of the animator `id`, and are false when memory runs out.
bool clv_clip_set_autoplay(clv_scene *scene, clv_node_id id, uint32_t clip);
bool clv_clip_lengthen(clv_scene *scene, clv_node_id id, uint32_t clip, double end);

// The clip's time, given the scene's.
double clv_playback_time(const clv_clip_list *list, const clv_playback *playback, double time);

// The scene's time at which it comes to rest. A loop takes for ever, or else one round.
double clv_animator_end(const clv_animator *animator, bool loops_for_ever);

#endif
