// Filling an index buffer for a moving eye: the exact order, beside a radix sort of centroids.
#include "peer/centroids.h"
#include "peer/support.h"
#include "scenes.h"

#include <stdlib.h>

typedef struct orderer {
    peer_view settings;
    clv_sorted_mesh *mesh;
    peer_sorter sorter;
    uint32_t *indices;
    clv_run *runs;
    uint32_t run_count;
} orderer;

static void run_cleave(void *data, double progress)
{
    orderer *job = data;
    clv_sorted_mesh_look_from(job->mesh,
                              peer_pose_at(&job->settings, progress * BENCH_ORBIT_DEGREES).eye);
    job->run_count = clv_sorted_mesh_fill(job->mesh, job->indices, job->runs);
}

static void run_radix(void *data, double progress)
{
    orderer *job = data;
    peer_sorter_sort(&job->sorter,
                     peer_pose_at(&job->settings, progress * BENCH_ORBIT_DEGREES).forward,
                     job->indices);
}

static void measure(const bench_test_scene *test_scene)
{
    const char *path = bench_test_scene_path(test_scene);
    clv_scene *scene = bench_load(path);
    bench_require(clv_compile(scene, NULL, &bench_error));
    peer_model *model = peer_model_load(path, true);
    orderer job = {.settings = {.eye = test_scene->eye, .target = test_scene->target},
                   .sorter = peer_sorter_make(model)};
    bench_time start = bench_now();
    job.mesh = clv_sorted_mesh_create(scene, NULL, &bench_error);
    bench_require(job.mesh);
    bench_time splitting = bench_since(start);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(job.mesh);
    job.indices = peer_allocate(CLV_MAX(vertices->index_count, 3 * model->triangle_count),
                                sizeof *job.indices);
    job.runs = peer_allocate(vertices->max_runs, sizeof *job.runs);
    bench_candidate both[] = {{.run = run_cleave, .data = &job}, {.run = run_radix, .data = &job}};
    bench_time_in_turns(both, 2, bench.frames);
    bench_row("%s|%zu|%u|%u|%.0f|%.2f|%.2f|%.1fx", test_scene->name, model->triangle_count,
              vertices->index_count / 3, job.run_count, splitting.wall, both[0].time.wall,
              both[1].time.wall, both[0].time.cpu / both[1].time.cpu);
    free(job.indices);
    free(job.runs);
    peer_sorter_free(&job.sorter);
    peer_model_free(model);
    clv_sorted_mesh_destroy(job.mesh);
    clv_scene_destroy(scene);
}

BENCH_SECTION(41, ordering, "An index buffer in exact order, against a radix sort of centroids")
{
    bench_heading("scene|triangles|split|runs|ms to split|ms an eye|radix ms|cost by CPU");
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));)
        measure(next);
}
