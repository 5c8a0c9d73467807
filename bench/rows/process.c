// What a user waits for: a new process that reads a model and writes a picture.
#include "scenes.h"

enum { RUNS = 2 };

static void run_program(void *arguments, double progress)
{
    (void)progress;
    bench_spawn(arguments);
}

static const char *point_text(clv_vec3 point)
{
    return bench_text("%g,%g,%g", point.x, point.y, point.z);
}

static const char *picture_path(const bench_test_scene *test_scene, const char *program)
{
    const char *folder = bench.save ? bench.save : bench_text("%s/bench", bench.build);
    return bench_text("%s/process-%s-%s.png", folder, test_scene->name, program);
}

static void measure_processes(const bench_test_scene *test_scene)
{
    const char *path = bench_test_scene_path(test_scene), *size = "512x512";
    const char *eye = point_text(test_scene->eye), *target = point_text(test_scene->target);
    const char *fov = bench_text("%g", test_scene->fov), *threads = bench_text("%d", bench.threads);
    const char *cull = bench_test_scene_cull(test_scene) == CLV_CULL_BACK ? "back" : "auto";
    // clang-format off
    const char *ours[] = {
        bench_text("%s/cleave", bench.build), "render", path, "-o", picture_path(test_scene, "cleave"),
        "--size", size, "--eye", eye, "--target", target, "--fov", fov, "--threads", threads,
        "--shade", "headlight", "--aa", "1", "--cull", cull, "--isa", clv_isa_name(bench.isa), NULL};
    const char *theirs[] = {
        bench_text("%s/bench/llvmpipe", bench.build), path, picture_path(test_scene, "llvmpipe"),
        size, eye, target, fov, threads, NULL};
    // clang-format on
    bench_candidate candidates[] = {{.run = run_program, .data = ours},
                                    {.run = run_program, .data = theirs}};
    bench_time_in_turns(candidates, 1 + bench.peers, RUNS);
    bench_time cleave = candidates[0].time, peer = candidates[1].time;
    if (bench.peers)
        bench_row("%s|%.1f|%.1f|%.2fx|%.2fx", test_scene->name, peer.wall, cleave.wall,
                  peer.wall / cleave.wall, peer.cpu / cleave.cpu);
    else
        bench_row("%s|%.1f|%.1f", test_scene->name, cleave.wall, cleave.cpu);
}

BENCH_SECTION(16, process, "A whole process from the model to a 512x512 PNG, the tree included")
{
    bench_heading(bench.peers ? "scene|llvmpipe|cleave|faster|by CPU" : "scene|cleave|CPU ms");
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));)
        measure_processes(next);
}
