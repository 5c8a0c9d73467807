// What the tests of animation share.
#ifndef CLV_TESTS_ANIMATION_KIT_H
#define CLV_TESTS_ANIMATION_KIT_H

#include "scene/animation/pose.h"
#include "support/picture.h"
#include "support/scenes/characters.h"
#include "support/test.h"

void assert_within(clv_vec3 actual, clv_vec3 expected, double tolerance);
#define assert_near(actual, expected) assert_within(actual, expected, 1e-6)

// Where a point in the coordinates of the named node under `top` is in the world.
clv_vec3 point_of(const stage *s, clv_node_id top, const char *name, double time, clv_vec3 point);

// The named clip, once through.
clv_playback playback_of(const stage *s, clv_node_id id, const char *name);
void play(stage *s, clv_node_id id, const char *name);

// A node's mesh in its pose. The caller releases it.
clv_mesh *posed_mesh(const clv_scene *scene, clv_node_id id, double time, clv_pose *pose);

#endif
