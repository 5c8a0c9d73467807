// What the readers of animations share.
#ifndef CLV_IMPORT_CLIPS_H
#define CLV_IMPORT_CLIPS_H

#include "import/import.h"

// Counts keys towards the limit. Channels may share theirs in a file, while each track has a copy.
bool clv_count_keys(clv_load *load, uint64_t count);

// A node's translation, rotation and scale, in the order of their slots.
typedef struct clv_rest_pose {
    double values[CLV_PLACING_SLOTS][4];
} clv_rest_pose;

clv_affine clv_rest_pose_map(const clv_rest_pose *pose);

// A linear track for a slot, with no keys.
clv_track clv_track_for_slot(clv_track_slot slot);

// Gives a node `transform`, and under that the pose as tracks of its own, for clips to override.
bool clv_hold_rest_pose(clv_load *load, clv_node_id id, const clv_affine *transform,
                        const clv_rest_pose *pose);

// Clips of different things are parts of one motion, and play together. One that would move what an
// earlier one does, or the same skeleton, is an alternative, such as "run" after "walk".
bool clv_choose_autoplay(clv_load *load);

#endif
