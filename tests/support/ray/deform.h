// The oracle's own morphing and skinning: a vertex at a time, in double precision.
#ifndef CLV_TESTS_RAY_DEFORM_H
#define CLV_TESTS_RAY_DEFORM_H

#include "scene/scene.h"

typedef struct ray_posed_vertex {
    clv_vec3 position, normal; // In the world. The normal has any length.
    bool is_mirrored;
} ray_posed_vertex;

// One for each vertex of the node's mesh, which has a deformation. The caller frees them.
ray_posed_vertex *ray_deform(const clv_scene *scene, clv_node_id id, double time);

#endif
