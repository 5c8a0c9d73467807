// How the time of a frame grows with threads, and with what a scene holds.
#include "peer/support.h"
#include "scenes.h"

#include <math.h>
#include <stdlib.h>

static const char growth_heading[] = "case|small|ten times|ratio|by CPU";

// Prints the times of the two, and their ratio.
static void measure_pair(const char *name, bench_animation first, bench_animation second,
                         bool inverse)
{
    bench_candidate candidates[] = {bench_animation_start(&first), bench_animation_start(&second)};
    bench_time_in_turns(candidates, 2, bench.frames);
    bench_time over = candidates[!inverse].time, under = candidates[inverse].time;
    bench_row("%s|%.2f|%.2f|%.2fx|%.2fx", name, candidates[0].time.wall, candidates[1].time.wall,
              over.wall / under.wall, over.cpu / under.cpu);
    bench_animation_finish(&first, bench_text("%s 1", name));
    bench_animation_finish(&second, bench_text("%s 2", name));
}

static clv_scene *compiled(clv_scene *scene)
{
    bench_require(clv_compile(scene, NULL, &bench_error));
    return scene;
}

BENCH_SECTION(17, threads, "All the threads against one, by the walk of the tree")
{
    clv_context *alone = bench_context_of(1);
    bench_heading(bench_text("scene|1 thread|%d threads|faster|by CPU", bench.threads));
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));) {
        clv_scene *scene = compiled(bench_load(bench_test_scene_path(next)));
        clv_camera camera = bench_test_scene_camera(next);
        for (int xray = 0; xray < 2; xray++) {
            bench_animation all = bench_test_scene_orbit(next, scene, &camera, xray), one = all;
            one.context = alone;
            measure_pair(bench_text("%s%s", next->name, xray ? " x-ray" : ""), one, all, true);
        }
        clv_scene_destroy(scene);
    }
}

static clv_node node_of(clv_scene *scene, void (*generate)(bench_mesh *mesh))
{
    bench_mesh mesh = {0};
    generate(&mesh);
    clv_node node = clv_node_default();
    node.mesh = bench_mesh_move_to(&mesh, scene);
    return node;
}

static clv_node shape_node(clv_scene *scene, clv_shape shape, clv_color color)
{
    clv_material material = clv_material_default();
    material.color = color;
    clv_node node = clv_node_default();
    node.material = bench_require_id(clv_material_add(scene, &material, &bench_error));
    node.mesh = bench_require_id(clv_mesh_add_shape(scene, shape, 0, &bench_error));
    return node;
}

static clv_camera camera_at(clv_vec3 eye)
{
    clv_camera camera = clv_camera_default();
    camera.eye = eye;
    return camera;
}

// A rock before a block, and `extra` more rocks in the same tree, round the point (0, 0, `depth`).
static clv_scene *rocks(int extra, double depth)
{
    clv_scene *scene = bench_scene();
    clv_node rock = node_of(scene, bench_rock);
    bench_place(scene, rock, 1, (clv_vec3){0, 0, 0});
    bench_place(scene, shape_node(scene, CLV_BOX, (clv_color){0.6F, 0.7F, 0.8F, 1}), 8,
                (clv_vec3){0, 0, -5.5});
    for (int i = 0; i < extra; i++)
        bench_place(scene, rock, 1, (clv_vec3){3 * cos(i), 3 * sin(i), depth + i * 0.5});
    return compiled(scene);
}

BENCH_SECTION(18, hidden, "A scene ten times as large, whose extra part does not show")
{
    static const struct {
        const char *name;
        double depth;
    } places[] = {{"hidden", -16}, {"unseen", 10}};
    clv_camera camera = camera_at((clv_vec3){0, 0.5, 3.2});
    clv_scene *small = rocks(0, 0);
    bench_heading(growth_heading);
    for (size_t i = 0; i < BENCH_COUNT_OF(places); i++) {
        clv_scene *large = rocks(9, places[i].depth);
        for (int exact = 1; exact >= 0; exact--) {
            bench_animation first = {
                .scene = small, .view = bench_view(&camera), .orbit = BENCH_ORBIT_DEGREES};
            first.view.sort = exact ? CLV_SORT_EXACT : CLV_SORT_FRONT_TO_BACK;
            bench_animation second = first;
            second.scene = large;
            measure_pair(bench_text("%s, %s", places[i].name, exact ? "walk" : "depth"), first,
                         second, false);
        }
        clv_scene_destroy(large);
    }
}

// A glass knot, among whose planes the sprites and containers must find their places.
static clv_scene *glass_knot(void)
{
    clv_scene *scene = bench_scene();
    clv_node knot = node_of(scene, bench_knot);
    knot.material = shape_node(scene, CLV_BOX, (clv_color){0.3F, 0.5F, 1, 0.4F}).material;
    bench_place(scene, knot, 1, (clv_vec3){0, 0, 0});
    return scene;
}

static const clv_vec3 crowd_reach = {2, 0.8, 1.5};

static clv_scene *sprites(uint32_t count)
{
    unsigned short seed[3] = {4, 5, 6};
    float *positions = peer_allocate(count, 3 * sizeof(float));
    for (size_t i = 0; i < count; i++) {
        clv_vec3 at = bench_scatter(seed, crowd_reach);
        memcpy(positions + 3 * i, (float[]){(float)at.x, (float)at.y, (float)at.z},
               sizeof(float[3]));
    }
    clv_scene *scene = glass_knot();
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = CLV_SPRITES;
    def.vertex_count = count;
    def.positions = positions;
    clv_node node = shape_node(scene, CLV_BOX, (clv_color){1, 0.4F, 0.1F, 0.5F});
    node.mesh = bench_require_id(clv_mesh_add(scene, &def, &bench_error));
    node.sprite_size[0] = node.sprite_size[1] = 0.015F;
    bench_place(scene, node, 1, (clv_vec3){0, 0, 0});
    free(positions);
    return compiled(scene);
}

static void animate(clv_scene *scene, clv_node_id node, clv_channel channel, clv_vec3 to)
{
    const double times[] = {0, 1}, values[] = {0, 0, 0, to.x, to.y, to.z};
    clv_track track = clv_track_default();
    track.times = times;
    track.values = values;
    track.key_count = 2;
    track.channel = channel;
    bench_require(clv_node_animate(scene, node, &track, &bench_error));
}

static clv_scene *containers(uint32_t count)
{
    unsigned short seed[3] = {7, 8, 9};
    clv_scene *scene = glass_knot();
    clv_node cube = shape_node(scene, CLV_BOX, (clv_color){1, 0.4F, 0.1F, 0.5F});
    for (uint32_t i = 0; i < count; i++) {
        clv_node_id id = bench_place(scene, cube, 0.06, bench_scatter(seed, crowd_reach));
        animate(scene, id, CLV_TRANSLATION, bench_scatter(seed, (clv_vec3){5, 5, 5}));
        animate(scene, id, CLV_DEGREES, bench_scatter(seed, (clv_vec3){180, 180, 180}));
    }
    return compiled(scene);
}

// From `count` / 10 to `count`, and from there to ten times as many.
static void measure_crowds(clv_scene *(*make)(uint32_t count), uint32_t count, const char *name)
{
    clv_camera camera = camera_at((clv_vec3){0, 2.6, 4.4});
    bench_heading(growth_heading);
    for (uint32_t few = count / 10; few <= count; few *= 10) {
        clv_scene *small = make(few), *large = make(10 * few);
        bench_animation first = {.scene = small,
                                 .view = bench_view(&camera),
                                 .orbit = BENCH_ORBIT_DEGREES,
                                 .seconds = 1};
        bench_animation second = first;
        second.scene = large;
        measure_pair(bench_text("%u %s", (unsigned)few, name), first, second, false);
        clv_scene_destroy(small);
        clv_scene_destroy(large);
    }
}

BENCH_SECTION(19, sprites, "Translucent sprites in and round a glass knot")
{
    measure_crowds(sprites, 100000, "sprites");
}

BENCH_SECTION(20, containers, "Glass cubes that tumble through a glass knot and each other")
{
    measure_crowds(containers, 1000, "cubes");
}

typedef struct glass_figure {
    clv_scene *scene;
    size_t bytes;
} glass_figure;

static glass_figure glass_cubes(uint32_t count, double side)
{
    unsigned short seed[3] = {7, 8, 9};
    clv_scene *scene = bench_scene();
    clv_node cube = shape_node(scene, CLV_BOX, (clv_color){1, 0.4F, 0.1F, 0.5F});
    cube.container = true;
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 degrees = bench_scatter(seed, (clv_vec3){90, 90, 90});
        cube.transform = clv_affine_place((clv_vec3){side, side, side}, degrees,
                                          bench_scatter(seed, (clv_vec3){0.5, 0.5, 0.5}));
        bench_require_id(clv_node_add(scene, CLV_ROOT, &cube, &bench_error));
    }
    return (glass_figure){compiled(scene), 0};
}

// The better of this and `best`. Nothing is kept from one figure to the next, so none warms up.
static bench_time time_figure(glass_figure *figure, bench_time best)
{
    clv_camera camera = camera_at((clv_vec3){0.9, 0.7, 1.5});
    clv_view view = bench_view(&camera);
    bench_time start = bench_now();
    bench_require(
        clv_svg_write(figure->scene, &view, NULL, bench_counter(&figure->bytes), &bench_error));
    bench_time took = bench_since(start);
    return (bench_time){fmin(took.wall, best.wall), fmin(took.cpu, best.cpu)};
}

BENCH_SECTION(41, glass, "An SVG of 10,000 glass cubes in a unit cube, and one of 100,000")
{
    static const struct {
        const char *name;
        double sides[2];
    } cases[] = {{"same volume", {0.01, 0.00464}}, {"same size", {0.01, 0.01}}};
    bench_heading("cubes|10,000|100,000|ratio|by CPU|MB|MB");
    for (size_t i = 0; i < BENCH_COUNT_OF(cases); i++) {
        glass_figure figures[] = {glass_cubes(10000, cases[i].sides[0]),
                                  glass_cubes(100000, cases[i].sides[1])};
        bench_time few = {INFINITY, INFINITY}, many = few;
        for (int round = 0; round < bench.rounds; round++) {
            few = time_figure(&figures[0], few);
            many = time_figure(&figures[1], many);
        }
        bench_row("%s|%.0f|%.0f|%.1fx|%.1fx|%.0f|%.0f", cases[i].name, few.wall, many.wall,
                  many.wall / few.wall, many.cpu / few.cpu, (double)figures[0].bytes / 1e6,
                  (double)figures[1].bytes / 1e6);
        clv_scene_destroy(figures[0].scene);
        clv_scene_destroy(figures[1].scene);
    }
}
