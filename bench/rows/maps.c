// Quake maps: compiling, baking and drawing.
#include "bench.h"

#include <math.h>

typedef struct level {
    const char *name, *file;
} level;

static const level real_levels[] = {{"lq_e1m1", "e1/lq_e1m1.map"},
                                    {"e2m2", "e2/e2m2.map"},
                                    {"based", "misc/based.map"},
                                    {"start", "misc/start.map"},
                                    {"lqdm2", "dm/lqdm2.map"}};

// The mean and the worst time of a frame, over all the map's cameras.
static void tour(const clv_scene *scene, const char *name, double *mean, double *worst)
{
    uint32_t count = clv_scene_count(scene, CLV_CAMERAS);
    *mean = *worst = 0;
    for (clv_camera_id id = count; id-- > 0;) {
        clv_camera camera = clv_camera_default();
        clv_camera_get(scene, id, &camera);
        bench_animation renderer = {.scene = scene, .view = bench_view(&camera)};
        renderer.view.shade = CLV_SHADE_LIT;
        bench_candidate candidate = bench_animation_start(&renderer);
        bench_time_in_turns(&candidate, 1, 2);
        bench_animation_finish(&renderer, bench_text("%s %s", name, camera.name));
        *mean += candidate.time.wall / count;
        *worst = fmax(*worst, candidate.time.wall);
    }
}

static void measure(const char *name, const char *path)
{
    if (!bench_wants_scene(name))
        return;
    bench_time start = bench_now();
    clv_scene *scene = bench_load(path);
    bench_require(clv_compile(scene, NULL, &bench_error));
    bench_time unlit = bench_since(start);
    bench_require(clv_bake(scene, &bench_error));
    bench_time lit = bench_since(start);
    clv_info info = clv_info_default();
    bench_require(clv_scene_info(scene, &info, &bench_error));
    double mean, worst;
    tour(scene, name, &mean, &worst);
    bench_row("%s|%lu|%lu|%.2f|%.1f|%.1f|%.0f|%.0f", name, (unsigned long)info.brushes,
              (unsigned long)info.triangles, unlit.wall / 1000, lit.wall / 1000, lit.cpu / 1000,
              1000 / mean, 1000 / worst);
    clv_scene_destroy(scene);
}

BENCH_SECTION(45, maps, "Quake maps: seconds to compile, and lit frames a second from each camera")
{
    bench_heading("map|brushes|triangles|unlit s|lit s|lit CPU s|mean fps|worst fps");
    measure("atrium", "maps/atrium.map");
    for (size_t i = 0; bench.data && i < BENCH_COUNT_OF(real_levels); i++)
        measure(real_levels[i].name,
                bench_text("%s/maps/librequake/lq1/maps/src/%s", bench.data, real_levels[i].file));
}

static void measure_compiled(const char *name, const char *path)
{
    if (!bench_wants_scene(name))
        return;
    bench_time start = bench_now();
    clv_scene *scene = bench_load(path);
    bench_time loaded = bench_since(start);
    bench_require(clv_compile(scene, NULL, &bench_error));
    bench_time compiled = bench_since(start);
    double mean, worst;
    tour(scene, name, &mean, &worst);
    bench_row("%s|%.0f|%.0f|%.0f|%.0f", name, loaded.wall, compiled.wall, 1000 / mean,
              1000 / worst);
    clv_scene_destroy(scene);
}

BENCH_SECTION(46, levels, "Compiled levels: milliseconds to open, and lit frames a second")
{
    static const char *const names[] = {"e2m2.bsp", "based.bsp", "lqdm3.bsp", "start.bsp"};
    bench_heading("level|loaded ms|with trees ms|mean fps|worst fps");
    for (size_t i = 0; bench.data && i < BENCH_COUNT_OF(names); i++)
        measure_compiled(names[i],
                         bench_text("%s/maps/librequake/lq1/maps/%s", bench.data, names[i]));
}
