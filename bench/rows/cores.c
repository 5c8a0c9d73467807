// How a frame would scale on more cores than the machine has. One thread draws the jobs that many
// would be given, and their times are dealt out as the pool would deal them. All that a frame does
// outside those jobs counts as serial. The result is a bound: real cores share caches and memory.
#include "peer/support.h"
#include "render/renderer.h"
#include "scenes.h"

#include <stdlib.h>

enum { MOST_CORES = 64, SETTLING_FRAMES = 3 };

typedef struct simulation {
    double ms, serial_ms;
    size_t jobs;
} simulation;

// Each job goes to the core that is free first.
static simulation simulate(const clv_tile_schedule *schedule, double frame_ms, int cores)
{
    double busy[MOST_CORES] = {0}, serial = frame_ms, longest = 0;
    for (size_t turn = 0; turn < schedule->jobs.count; turn++) {
        double *first_free = busy, ms = clv_scheduled_job(schedule, turn)->ms;
        for (int core = 1; core < cores; core++)
            first_free = busy[core] < *first_free ? &busy[core] : first_free;
        *first_free += ms;
        longest = fmax(longest, *first_free);
        serial -= ms;
    }
    return (simulation){serial + longest, serial, schedule->jobs.count};
}

static simulation simulate_frame(bench_candidate frames, double progress, int cores)
{
    const bench_animation *animation = frames.data;
    bench_time start = bench_now();
    frames.run(frames.data, progress);
    return simulate(&animation->renderer->schedules.items[1], bench_since(start).wall, cores);
}

// Keeps the best of each frame, which is scheduled from the times of the one before it.
static void simulate_orbit(bench_animation animation, int cores, simulation *best)
{
    bench_candidate frames = bench_animation_start(&animation);
    animation.renderer->simulated_threads = cores;
    for (int i = 0; i < SETTLING_FRAMES; i++)
        frames.run(frames.data, -1.0 / bench.frames);
    for (int frame = 0; frame < bench.frames; frame++) {
        simulation own = simulate_frame(frames, (double)frame / bench.frames, cores);
        best[frame] = !best[frame].jobs || own.ms < best[frame].ms ? own : best[frame];
    }
    bench_animation_finish(&animation, bench_text("%d cores", cores));
}

static void measure_scaling(const char *name, bench_animation animation)
{
    static const int cores[] = {1, 16, MOST_CORES};
    size_t frames = (size_t)bench.frames;
    simulation *best = peer_allocate(BENCH_COUNT_OF(cores) * frames, sizeof *best);
    for (int round = 0; round < bench.rounds; round++)
        for (size_t i = 0; i < BENCH_COUNT_OF(cores); i++)
            simulate_orbit(animation, cores[i], best + i * frames);
    simulation sums[BENCH_COUNT_OF(cores)] = {0};
    for (size_t i = 0; i < BENCH_COUNT_OF(cores) * frames; i++) {
        simulation *sum = &sums[i / frames];
        *sum = (simulation){sum->ms + best[i].ms, sum->serial_ms + best[i].serial_ms,
                            sum->jobs + best[i].jobs};
    }
    bench_row("%s|%.2f|%.2f|%zu|%.1fx|%zu|%.1fx", name, sums[0].ms / bench.frames,
              sums[0].serial_ms / bench.frames, sums[1].jobs / frames, sums[0].ms / sums[1].ms,
              sums[2].jobs / frames, sums[0].ms / sums[2].ms);
    free(best);
}

BENCH_SECTION(17, cores, "A simulation of 16 and 64 cores, from the time of each job on one")
{
    clv_context *alone = bench_context_of(1);
    bench_heading("scene|1 core|serial|jobs|16 cores|jobs|64 cores");
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));) {
        clv_scene *scene = bench_load(bench_test_scene_path(next));
        bench_require(clv_compile(scene, NULL, &bench_error));
        clv_camera camera = bench_test_scene_camera(next);
        for (int xray = 0; xray < 2; xray++) {
            bench_animation animation = bench_test_scene_orbit(next, scene, &camera, xray);
            animation.context = alone;
            measure_scaling(bench_text("%s%s", next->name, xray ? " x-ray" : ""), animation);
        }
        clv_scene_destroy(scene);
    }
}
