// The size of trees, and the time and memory that building them takes.
#include "scenes.h"

#include <stdio.h>

typedef struct built {
    clv_info info;
    bench_time time;
} built;

// Destroys the scene, since a second compilation would find nothing to do.
static built build(clv_scene *scene, clv_effort effort)
{
    clv_compile_def def = clv_compile_def_default();
    def.effort = effort;
    bench_time start = bench_now();
    bench_require(clv_compile(scene, &def, &bench_error));
    built result = {clv_info_default(), bench_since(start)};
    bench_require(clv_scene_info(scene, &result.info, &bench_error));
    clv_scene_destroy(scene);
    return result;
}

static void keep_faster(built *best, built next, int round)
{
    if (round == 0 || next.time.cpu < best->time.cpu)
        *best = next;
}

static void add_heading(void)
{
    bench_heading("scene|triangles|fragments each|depth|bytes each|ms|CPU us each");
}

static void add_row(const char *name, built result)
{
    double triangles = (double)result.info.triangles;
    bench_row("%s|%.0f|%.2f|%.0f|%.1f|%.0f|%.2f", name, triangles,
              (double)result.info.fragments / triangles, (double)result.info.depth,
              (double)result.info.tree_bytes / triangles, result.time.wall,
              1e3 * result.time.cpu / triangles);
}

static void build_test_scenes(clv_effort effort, int rounds)
{
    add_heading();
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));) {
        const char *path = bench_test_scene_path(next);
        built best = {0};
        for (int round = 0; round < rounds; round++)
            keep_faster(&best, build(bench_load(path), effort), round);
        add_row(next->name, best);
    }
}

BENCH_SECTION(30, build, "Building with --effort fast")
{
    build_test_scenes(CLV_EFFORT_FAST, bench.rounds);
}

BENCH_SECTION(31, best, "Building with --effort best, once")
{
    build_test_scenes(CLV_EFFORT_BEST, 1);
}

static clv_scene *ring_scene(int triangles)
{
    clv_scene *scene = bench_scene();
    bench_mesh mesh = {0};
    bench_rough_ring(&mesh, triangles);
    clv_node node = clv_node_default();
    node.mesh = bench_mesh_move_to(&mesh, scene);
    bench_place(scene, node, 1, (clv_vec3){0, 0, 0});
    return scene;
}

BENCH_SECTION(32, growth, "Building a rough ring of 100,000 triangles, and of a million")
{
    built small = {0}, large = {0};
    for (int round = 0; round < bench.rounds; round++) {
        keep_faster(&small, build(ring_scene(100000), CLV_EFFORT_FAST), round);
        keep_faster(&large, build(ring_scene(1000000), CLV_EFFORT_FAST), round);
    }
    add_heading();
    add_row("small", small);
    add_row("large", large);
    printf("\nTen times the triangles take %.1f times as long, and %.1f times the CPU time.\n",
           large.time.wall / small.time.wall, large.time.cpu / small.time.cpu);
}

static void build_in_process(const char *name, const char *path)
{
    const char *arguments[] = {
        bench_text("%s/cleave", bench.build), "build", path, "-o", "/dev/null", "--threads",
        bench_text("%d", bench.threads),      NULL};
    bench_time start = bench_now();
    double megabytes = bench_spawn(arguments);
    bench_time took = bench_since(start);
    bench_row("%s|%.0f|%.0f|%.0f", name, took.wall, took.cpu, megabytes);
}

BENCH_SECTION(33, memory, "The peak memory of `cleave build` on the hardest inputs, once")
{
    bench_heading("scene|ms|CPU ms|MB");
    bench_mesh mesh = {0};
    bench_soup(&mesh);
    build_in_process("soup of 20,000", bench_mesh_move_to_file(&mesh, "soup", false));
    if (bench.data) {
        build_in_process("dragon_871k", bench_text("%s/models/dragon/dragon_871k.ply", bench.data));
        return;
    }
    bench_rough_ring(&mesh, 871000);
    build_in_process("ring of 871,000", bench_mesh_move_to_file(&mesh, "ring", false));
}
