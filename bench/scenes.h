// The models that cleave and its peers draw, with their cameras.
#ifndef CLV_BENCH_SCENES_H
#define CLV_BENCH_SCENES_H

#include "shapes.h"

typedef struct bench_test_scene {
    const char *name;
    const char *file;                   // Under models/ in the data folder; or else
    void (*generate)(bench_mesh *mesh); // this makes it.
    clv_vec3 eye, target;
    double fov, near_distance;
    bool is_interior; // Textured, and seen from inside.
} bench_test_scene;

// Goes through the wanted test scenes: the real ones if there is data, and else the generated ones.
// Start with NULL, which it also returns after the last.
const bench_test_scene *bench_next_test_scene(const bench_test_scene *last);

// 32 squares that each fill the picture.
extern const bench_test_scene bench_stack_of_quads;

// Of 871,000 triangles. It needs the data folder.
extern const bench_test_scene bench_large_dragon;

// Writes the file first, if it is generated.
const char *bench_test_scene_path(const bench_test_scene *test_scene);

clv_camera bench_test_scene_camera(const bench_test_scene *test_scene);

// OBJ and PLY do not say which faces show, so like the peers cleave draws only their fronts.
clv_cull bench_test_scene_cull(const bench_test_scene *test_scene);

// By the walk of the tree. It keeps the pointers.
bench_animation bench_test_scene_orbit(const bench_test_scene *test_scene, const clv_scene *scene,
                                       const clv_camera *camera, bool xray);

#endif
