// Dynamic copies of a stage's meshes.
#ifndef CLV_TESTS_DYNAMIC_H
#define CLV_TESTS_DYNAMIC_H

#include "support/stage.h"

// A mesh of polygons as a caller would give it, but dynamic. The arrays last until the test ends.
clv_mesh_def dynamic_def_of(const stage *s, clv_mesh_id mesh);

// Makes a node that draws polygons draw a dynamic copy of them. Returns that, or else CLV_NONE.
clv_mesh_id make_node_dynamic(stage *s, clv_node_id node);

#endif
