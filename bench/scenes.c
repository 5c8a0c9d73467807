#include "scenes.h"

static const bench_test_scene test_scenes[] = {
    {"teapot", "teapot/teapot.obj", NULL, {0.2, 4, 6.5}, {0.2, 1.3, 0}, 45, 0, false},
    {"bunny", "bunny/bunny.obj", NULL, {-0.017, 0.15, 0.24}, {-0.017, 0.105, 0}, 45, 0, false},
    {"engine",
     "2CylinderEngine/2CylinderEngine.glb",
     NULL,
     {200, 220, 580},
     {0, -55, 0},
     45,
     0,
     false},
    {"sponza", "sponza/Sponza.gltf", NULL, {-8, 2, -0.3}, {-7, 2.15, -0.3}, 60, 0.1, true},
    {"dragon",
     "dragon/dragon_202k.ply",
     NULL,
     {-0.006, 0.16, 0.24},
     {-0.006, 0.12, 0},
     45,
     0,
     false},
    {"knot", NULL, bench_knot, {0, 2.6, 3.4}, {0, -0.2, 0}, 45, 0, false},
    {"rock", NULL, bench_rock, {0, 1, 3.1}, {0, 0, 0}, 45, 0, false},
    {"works", NULL, bench_works, {1, 1.8, 4.8}, {0, 0, 0}, 45, 0, false},
    {"hall", NULL, bench_hall, {-11, 2, -0.3}, {-10, 2.15, -0.3}, 60, 0.1, true},
};

const bench_test_scene bench_stack_of_quads = {
    .name = "quads", .generate = bench_quads, .eye = {0, 0, 3}, .fov = 45};

const bench_test_scene bench_large_dragon = {.name = "dragon-871k",
                                             .file = "dragon/dragon_871k.ply",
                                             .eye = {-0.006, 0.16, 0.24},
                                             .target = {-0.006, 0.12, 0},
                                             .fov = 45};

const bench_test_scene *bench_next_test_scene(const bench_test_scene *last)
{
    const bench_test_scene *end = test_scenes + BENCH_COUNT_OF(test_scenes);
    for (const bench_test_scene *next = last ? last + 1 : test_scenes; next < end; next++)
        if (!next->file == !bench.data && bench_wants_scene(next->name))
            return next;
    return NULL;
}

const char *bench_test_scene_path(const bench_test_scene *test_scene)
{
    if (test_scene->file)
        return bench_text("%s/models/%s", bench.data, test_scene->file);
    bench_mesh mesh = {0};
    test_scene->generate(&mesh);
    return bench_mesh_move_to_file(&mesh, test_scene->name, test_scene->is_interior);
}

clv_camera bench_test_scene_camera(const bench_test_scene *test_scene)
{
    clv_camera camera = clv_camera_default();
    camera.eye = test_scene->eye;
    camera.target = test_scene->target;
    camera.up.y = 1;
    camera.fov = test_scene->fov;
    camera.near_distance = test_scene->near_distance;
    return camera;
}

clv_cull bench_test_scene_cull(const bench_test_scene *test_scene)
{
    return test_scene->file && strstr(test_scene->file, ".gl") ? CLV_CULL_AUTO : CLV_CULL_BACK;
}

bench_animation bench_test_scene_orbit(const bench_test_scene *test_scene, const clv_scene *scene,
                                       const clv_camera *camera, bool xray)
{
    bench_animation orbit = {
        .scene = scene, .view = bench_view(camera), .orbit = BENCH_ORBIT_DEGREES};
    orbit.view.opacity = xray ? 0.5F : -1;
    orbit.view.cull = xray ? CLV_CULL_AUTO : bench_test_scene_cull(test_scene);
    return orbit;
}
