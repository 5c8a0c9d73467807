#include "comparison.h"

#include "peer/support.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ISAS = 2 };

// A comparison means nothing if the two drew different things. Their colours may differ, since they
// read materials in their own ways, but not this share of the pixels that are left white.
static const double most_disagreement = 0.03;

typedef struct table {
    bench_comparison comparison;
    clv_isa isas[MOST_ISAS];
    size_t isa_count, rows;
    bench_time log_ratios[MOST_ISAS];
} table;

typedef struct running_peer {
    const peer_kind *kind;
    void *state;
} running_peer;

// Most users have AVX2 and no more, so it is reported beside AVX-512.
static void choose_isas(table *results)
{
    clv_isa best = bench.isa;
    for (clv_isa isa = CLV_ISA_SCALAR; bench.isa == CLV_ISA_AUTO && clv_isa_name(isa); isa++)
        if (clv_isa_available(isa))
            best = isa;
    results->isas[results->isa_count++] = best;
    if (bench.isa == CLV_ISA_AUTO && best == CLV_ISA_AVX512)
        results->isas[results->isa_count++] = CLV_ISA_AVX2;
}

peer_view bench_peer_view(const bench_test_scene *test_scene)
{
    return (peer_view){.width = bench.width,
                       .height = bench.height,
                       .threads = bench.threads,
                       .samples = 1,
                       .eye = test_scene->eye,
                       .target = test_scene->target,
                       .fov = test_scene->fov,
                       .near_distance = test_scene->near_distance,
                       .opacity = 1};
}

static void draw_running_peer(void *data, double progress)
{
    const running_peer *peer = data;
    peer->kind->draw(peer->state, BENCH_ORBIT_DEGREES * progress);
}

static void check_agreement(const running_peer *peer, const clv_image *ours, const char *name)
{
    size_t count = (size_t)ours->width * ours->height, differing = 0;
    clv_image theirs = *ours;
    theirs.pixels = peer_allocate(count, 4);
    peer->kind->read(peer->state, theirs.pixels);
    const uint8_t white[] = {255, 255, 255};
    for (size_t i = 0; i < count; i++)
        differing += !memcmp(ours->pixels + 4 * i, white, sizeof white) !=
                     !memcmp(theirs.pixels + 4 * i, white, sizeof white);
    bench_save(&theirs, bench_text("%s-%s", name, peer->kind->name));
    free(theirs.pixels);
    if ((double)differing > most_disagreement * (double)count)
        peer_fail("%s: cleave and %s disagree on whether %zu pixels are covered", name,
                  peer->kind->name, differing);
}

static void add_row(table *results, const char *name, const bench_candidate *candidates)
{
    bench_time peer = candidates[results->isa_count].time;
    const char *row = bench.peers ? bench_text("%s|%.2f", name, peer.wall) : name;
    for (size_t i = 0; i < results->isa_count; i++) {
        bench_time ours = candidates[i].time;
        if (!bench.peers) {
            row = bench_text("%s|%.2f|%.2f", row, ours.wall, ours.cpu);
            continue;
        }
        bench_time ratio = {peer.wall / ours.wall, peer.cpu / ours.cpu};
        row = bench_text("%s|%.2f|%.2fx|%.2fx", row, ours.wall, ratio.wall, ratio.cpu);
        results->log_ratios[i].wall += log(ratio.wall);
        results->log_ratios[i].cpu += log(ratio.cpu);
    }
    results->rows++;
    bench_row("%s", row);
}

static void measure_test_scene(table *results, const bench_test_scene *test_scene)
{
    const bench_comparison *comparison = &results->comparison;
    const char *path = bench_test_scene_path(test_scene);
    clv_scene *scene = bench_load(path);
    clv_compile_def def = clv_compile_def_default();
    def.sort = comparison->sort;
    bench_require(clv_compile(scene, &def, &bench_error));

    clv_camera camera = bench_test_scene_camera(test_scene);
    clv_view view = bench_view(&camera);
    view.samples = comparison->samples;
    view.sort = comparison->sort;
    view.opacity = comparison->xray ? 0.5F : -1;
    view.cull = comparison->xray ? CLV_CULL_AUTO : bench_test_scene_cull(test_scene);
    view.filter = comparison->peer->nearest_texel ? CLV_FILTER_NEAREST : CLV_FILTER_TRILINEAR;
    bench_animation animations[MOST_ISAS] = {0};
    bench_candidate candidates[MOST_ISAS + 1] = {0};
    for (size_t i = 0; i < results->isa_count; i++) {
        view.isa = results->isas[i];
        animations[i] =
            (bench_animation){.scene = scene, .view = view, .orbit = BENCH_ORBIT_DEGREES};
        candidates[i] = bench_animation_start(&animations[i]);
    }

    peer_view settings = bench_peer_view(test_scene);
    settings.samples = comparison->samples;
    settings.opacity = comparison->xray ? 0.5F : 1;
    peer_model *model = bench.peers ? peer_model_load(path, true) : NULL;
    running_peer peer = {comparison->peer,
                         model ? comparison->peer->create(model, &settings) : NULL};
    candidates[results->isa_count] = (bench_candidate){.run = draw_running_peer, .data = &peer};
    bench_time_in_turns(candidates, results->isa_count + bench.peers, bench.frames);
    if (model) {
        check_agreement(&peer, &animations[0].picture, test_scene->name);
        comparison->peer->destroy(peer.state);
        peer_model_free(model);
    }
    add_row(results, test_scene->name, candidates);
    for (size_t i = 0; i < results->isa_count; i++)
        bench_animation_finish(
            &animations[i], bench_text("%s-%s", test_scene->name, clv_isa_name(results->isas[i])));
    clv_scene_destroy(scene);
}

static void add_heading(const table *results)
{
    const char *cells =
        bench.peers ? bench_text("scene|%s", results->comparison.peer->name) : "scene";
    for (size_t i = 0; i < results->isa_count; i++)
        cells = bench_text("%s|%s|%s", cells, clv_isa_name(results->isas[i]),
                           bench.peers ? "faster|by CPU" : "CPU ms");
    bench_heading(cells);
}

static void add_mean(const table *results)
{
    const char *row = "geometric mean|";
    for (size_t i = 0; i < results->isa_count; i++)
        row = bench_text("%s||%.2fx|%.2fx", row,
                         exp(results->log_ratios[i].wall / (double)results->rows),
                         exp(results->log_ratios[i].cpu / (double)results->rows));
    bench_row("%s", row);
}

void bench_compare_frames(bench_comparison comparison)
{
    table results = {.comparison = comparison};
    choose_isas(&results);
    add_heading(&results);
    if (comparison.only)
        measure_test_scene(&results, comparison.only);
    for (const bench_test_scene *next = NULL;
         !comparison.only && (next = bench_next_test_scene(next));)
        measure_test_scene(&results, next);
    if (bench.peers && results.rows > 1)
        add_mean(&results);
}
