// A small character, for the scenes that need one.
#ifndef CLV_TESTS_CHARACTERS_H
#define CLV_TESTS_CHARACTERS_H

#include "support/stage.h"

#include <cleave/animation.h>

// A tube in the pen's material, from y = -1 to 1 at rest. It is skinned to a chain of joints named
// "foot", "knee", "hip" and "head", and has two morph targets. Its clips each last a second: "bend"
// turns the joints, and plays by default; "swell" has weights, and stretches the knee.
//
// Returns the animator, which is a container. The mesh is on its child "body".
clv_node_id stage_worm(stage *s, clv_affine place, float crease_angle);

// Copies one to another place.
clv_node_id stage_copy(stage *s, clv_node_id original, clv_affine place);

// Glass and solid worms, in different poses, that pass through each other and a pane.
void case_worms(stage *s);

#endif
