// Seeded random scenes against the rays, with trees and without, and with some of their meshes
// dynamic. CLEAVE_SEEDS=N tries N times as many.
#include "exact/exact.h"
#include "support/dynamic.h"

#include <stdlib.h>

// About one scene in a hundred has any.
enum { MOST_ON_EDGES = 3 };

static int runs(int rounds)
{
    const char *factor = getenv("CLEAVE_SEEDS");
    return rounds * VIEWPOINT_COUNT * (factor ? (int)strtol(factor, NULL, 10) : 1);
}

static void try_scene(int run, void (*build)(stage *, uint64_t *), bool some_dynamic)
{
    uint64_t seed = run;
    viewpoint from = (viewpoint)(run % VIEWPOINT_COUNT);
    int round = run / VIEWPOINT_COUNT;
    stage *s = stage_for(from);
    build(s, &seed);
    for (clv_node_id id = 0; some_dynamic && id < clv_scene_count(s->scene, CLV_NODES); id++)
        if (test_random(&seed) % 3 == 0)
            make_node_dynamic(s, id);
    clv_camera camera = camera_for(from, &seed);
    clv_view view = stage_view(&camera);
    view.samples = round % 3 == 1 ? 4 : 1;
    view.shade = round % 3 == 2 ? CLV_SHADE_HEADLIGHT : CLV_SHADE_UNLIT;
    view.opacity = test_random(&seed) % 4 == 0 ? 0.4F : -1;
    view.cull = test_random(&seed) % 8 == 0 ? CLV_CULL_NONE : CLV_CULL_AUTO;
    if (some_dynamic) {
        stage_compile(s, 0);
        assert_exact_but_for(MOST_ON_EDGES, s->scene, &view);
        return;
    }
    stage_compile_without_trees(s);
    clv_image treeless = test_render(s->scene, &view);
    stage_compile(s, 0);
    if (pictures_differ(treeless, assert_exact_but_for(MOST_ON_EDGES, s->scene, &view)))
        assert_like_rays_but_for(MOST_ON_EDGES, s->scene, &view, treeless);
}

static void triangles(stage *s, uint64_t *seed)
{
    random_loose(s, seed, CLV_POLYGONS, 120, 2);
}

static void shapes(stage *s, uint64_t *seed)
{
    random_shapes(s, seed, 10);
}

static void blocks(stage *s, uint64_t *seed)
{
    if (test_random(seed) % 2)
        stage_enter(s, random_place(seed, 1, 0.1), false);
    random_blocks(s, seed, 14);
}

static void sprites_and_lines(stage *s, uint64_t *seed)
{
    random_shapes(s, seed, 4);
    random_loose(s, seed, CLV_POLYGONS, 12, 2.5);
    random_loose(s, seed, CLV_SPRITES, 30, 1);
    random_loose(s, seed, CLV_LINES, 30, 2.5);
    random_loose(s, seed, CLV_POINTS, 30, 0);
}

static void containers(stage *s, uint64_t *seed)
{
    random_shapes(s, seed, 2);
    random_loose(s, seed, CLV_POLYGONS, 12, 2.5);
    random_containers(s, seed, 8);
}

// Faces of the world and of its containers share planes.
static void blocks_in_containers(stage *s, uint64_t *seed)
{
    for (int i = 0; i < 4; i++) {
        stage_enter(s, stage_at(ORIGIN), i % 2);
        random_blocks(s, seed, 3);
        stage_leave(s);
    }
}

#define RANDOM_TEST(build)                                                                         \
    LOOP_TEST(random_##build##_match_the_rays, runs(3))                                            \
    {                                                                                              \
        try_scene(_i, build, false);                                                               \
    }                                                                                              \
    END_TEST                                                                                       \
    LOOP_TEST(random_##build##_match_the_rays_when_some_are_dynamic, runs(2))                      \
    {                                                                                              \
        try_scene(_i, build, true);                                                                \
    }                                                                                              \
    END_TEST

RANDOM_TEST(triangles)
RANDOM_TEST(shapes)
RANDOM_TEST(blocks)
RANDOM_TEST(sprites_and_lines)
RANDOM_TEST(containers)
RANDOM_TEST(blocks_in_containers)
