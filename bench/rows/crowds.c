// Crowds in a unit cube, round one translucent ring.
//
// The camera stands still, so llvmpipe can be given each point, sprite and line as two triangles
// that already face the eye. It sorts translucent crowds by centroid, and draws opaque ones, ring
// and all, with its depth buffer.
#include "peer/peer.h"
#include "peer/support.h"
#include "shapes.h"

#include <math.h>
#include <stdlib.h>

typedef struct crowd {
    const char *name;
    clv_topology topology; // Polygons stand for cubes, each in a container.
    uint32_t count;
    float size, opacity;
} crowd;

// The same things for both programs.
typedef struct crowd_scene {
    clv_scene *scene;
    peer_model model;
    peer_view settings;
} crowd_scene;

static const clv_vec3 eye = {0.9, 0.7, 1.5}, half_cube = {0.5, 0.5, 0.5};
static const double ring_scale = 0.4;

static clv_node node_in(clv_scene *scene, clv_color color)
{
    clv_material material = clv_material_default();
    material.color = color;
    clv_node node = clv_node_default();
    node.material = bench_require_id(clv_material_add(scene, &material, &bench_error));
    return node;
}

static void add_peer_triangle(peer_model *model, const clv_vec3 corners[3])
{
    clv_vec3 normal =
        clv_normalize(clv_cross(clv_sub(corners[1], corners[0]), clv_sub(corners[2], corners[0])));
    for (int i = 0; i < 3; i++) {
        model->triangles[model->triangle_count][i] = (uint32_t)model->vertex_count;
        model->vertices[model->vertex_count++] =
            (peer_vertex){clv_narrow(corners[i]), clv_narrow(normal), .color = {255, 100, 25, 255}};
        model->bounds = clv_box_include(model->bounds, corners[i]);
    }
    model->triangle_count++;
}

static void add_peer_quad(peer_model *model, clv_vec3 centre, clv_vec3 across, clv_vec3 up)
{
    clv_vec3 low = clv_sub(centre, up), high = clv_add(centre, up);
    add_peer_triangle(
        model, (clv_vec3[]){clv_sub(low, across), clv_add(low, across), clv_add(high, across)});
    add_peer_triangle(
        model, (clv_vec3[]){clv_sub(low, across), clv_add(high, across), clv_sub(high, across)});
}

static void add_ring(crowd_scene *both)
{
    bench_mesh ring = {0};
    bench_ring(&ring);
    for (uint32_t i = 0; i < ring.index_count; i += 3) {
        clv_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++) {
            const float *at = &ring.positions[3 * (size_t)ring.indices[i + k]];
            corners[k] = clv_scale((clv_vec3){at[0], at[1], at[2]}, ring_scale);
        }
        add_peer_triangle(&both->model, corners);
    }
    clv_node node = node_in(both->scene, (clv_color){0.3F, 0.5F, 1, 0.5F});
    node.mesh = bench_mesh_move_to(&ring, both->scene);
    bench_place(both->scene, node, ring_scale, (clv_vec3){0, 0, 0});
}

static void add_cubes(crowd_scene *both, crowd kind, clv_node node, unsigned short seed[3])
{
    node.mesh = bench_require_id(clv_mesh_add_shape(both->scene, CLV_BOX, 0, &bench_error));
    node.container = true;
    for (uint32_t i = 0; i < kind.count; i++) {
        clv_vec3 degrees = bench_scatter(seed, (clv_vec3){90, 90, 90});
        node.transform = clv_affine_place((clv_vec3){kind.size, kind.size, kind.size}, degrees,
                                          bench_scatter(seed, half_cube));
        bench_require_id(clv_node_add(both->scene, CLV_ROOT, &node, &bench_error));
        for (int face = 0; face < 6; face++) {
            clv_vec3 axes[3];
            for (int k = 0; k < 3; k++)
                axes[k] = clv_scale(clv_affine_column(&node.transform, (face + k) % 3),
                                    face < 3 ? 0.5 : -0.5);
            add_peer_quad(&both->model, clv_add(clv_affine_column(&node.transform, 3), axes[0]),
                          axes[1], axes[2]);
        }
    }
}

// Lines wander at random, a hundred segments at a time.
static void add_loose(crowd_scene *both, crowd kind, clv_node node, unsigned short seed[3])
{
    peer_pose pose = peer_pose_at(&both->settings, 0);
    bool lines = kind.topology == CLV_LINES;
    clv_vec3f *positions = peer_allocate((size_t)kind.count << lines, sizeof *positions);
    clv_vec3 to = {0, 0, 0};
    for (size_t i = 0; i < kind.count; i++) {
        clv_vec3 from = lines && i % 100 ? to : bench_scatter(seed, half_cube);
        to = lines ? clv_add(from, bench_scatter(seed, (clv_vec3){0.02, 0.02, 0.02})) : from;
        positions[i << lines] = clv_narrow(from);
        positions[(i << lines) + lines] = clv_narrow(to);
        double pixel = clv_dot(clv_sub(from, eye), pose.forward) * 2 *
                       tan(both->settings.fov * M_PI / 360) / bench.height;
        double half = kind.size / 2 * (kind.topology == CLV_SPRITES ? 1 : pixel);
        clv_vec3 across = lines ? clv_scale(clv_sub(to, from), 0.5) : clv_scale(pose.right, half);
        add_peer_quad(&both->model, clv_lerp(from, to, 0.5), across,
                      clv_scale(clv_normalize(clv_cross(across, pose.forward)), half));
    }
    clv_mesh_def def = clv_mesh_def_default();
    def.topology = kind.topology;
    def.vertex_count = kind.count << lines;
    def.positions = &positions->x;
    node.mesh = bench_require_id(clv_mesh_add(both->scene, &def, &bench_error));
    node.width = node.sprite_size[0] = node.sprite_size[1] = kind.size;
    bench_place(both->scene, node, 1, (clv_vec3){0, 0, 0});
    free(positions);
}

static crowd_scene make_crowd(crowd kind, bool with_ring)
{
    enum { RING_TRIANGLES = 2304 };
    size_t triangles =
        RING_TRIANGLES + (size_t)kind.count * (kind.topology == CLV_POLYGONS ? 12 : 2);
    crowd_scene both = {
        bench_scene(),
        {.vertices = peer_allocate(3 * triangles, sizeof(peer_vertex)),
         .triangles = peer_allocate(triangles, sizeof(uint32_t[3])),
         .bounds = clv_box_empty()},
        {bench.width, bench.height, bench.threads, 1, eye, .fov = 45, .opacity = kind.opacity}};
    unsigned short seed[3] = {4, 5, 6};
    if (with_ring)
        add_ring(&both);
    clv_node node = node_in(both.scene, (clv_color){1, 0.4F, 0.1F, kind.opacity});
    (kind.topology == CLV_POLYGONS ? add_cubes : add_loose)(&both, kind, node, seed);
    bench_require(clv_compile(both.scene, NULL, &bench_error));
    return both;
}

static void free_crowd(crowd_scene *both)
{
    clv_scene_destroy(both->scene);
    free(both->model.vertices);
    free(both->model.triangles);
}

static void draw_with_llvmpipe(void *peer, double progress)
{
    (void)progress;
    peer_llvmpipe.draw(peer, 0);
}

static clv_camera crowd_camera(void)
{
    clv_camera camera = clv_camera_default();
    camera.eye = eye;
    return camera;
}

static void time_crowd(crowd kind)
{
    crowd_scene both = make_crowd(kind, true);
    peer_batch all = {.count = both.model.triangle_count, .two_sided = true};
    both.model.batches = &all;
    both.model.batch_count = 1;
    void *peer = bench.peers ? peer_llvmpipe.create(&both.model, &both.settings) : NULL;
    clv_camera camera = crowd_camera();
    bench_animation ours = {.scene = both.scene, .view = bench_view(&camera)};
    bench_candidate candidates[] = {bench_animation_start(&ours),
                                    {.run = draw_with_llvmpipe, .data = peer}};
    bench_time_in_turns(candidates, 1 + bench.peers, bench.frames);
    bench_time cleave = candidates[0].time, other = candidates[1].time;
    if (peer) {
        bench_row("%s|%.1f|%.1f|%.2fx|%.2fx", kind.name, other.wall, cleave.wall,
                  other.wall / cleave.wall, other.cpu / cleave.cpu);
        peer_llvmpipe.destroy(peer);
    } else {
        bench_row("%s|%.1f|%.1f", kind.name, cleave.wall, cleave.cpu);
    }
    bench_animation_finish(&ours, kind.name);
    free_crowd(&both);
}

BENCH_SECTION(21, crowds, "Crowds round a translucent ring, against llvmpipe's inexact order")
{
    static const crowd kinds[] = {{"500000 points", CLV_POINTS, 500000, 2, 1},
                                  {"300000 sprites", CLV_SPRITES, 300000, 0.004F, 0.5F},
                                  {"100000 lines", CLV_LINES, 100000, 1, 1},
                                  {"10000 cubes", CLV_POLYGONS, 10000, 0.04F, 0.5F}};
    bench_heading(bench.peers ? "crowd|llvmpipe|cleave|faster|by CPU" : "crowd|cleave|CPU ms");
    for (size_t i = 0; i < BENCH_COUNT_OF(kinds); i++)
        time_crowd(kinds[i]);
}

BENCH_SECTION(22, smoke, "20,000 large sprites round a glass sphere, against the sprites alone")
{
    clv_camera camera = crowd_camera();
    crowd_scene scenes[2];
    bench_animation animations[2];
    bench_candidate candidates[2];
    for (int glass = 0; glass < 2; glass++) {
        scenes[glass] = make_crowd((crowd){"smoke", CLV_SPRITES, 20000, 0.1F, 0.05F}, false);
        clv_scene *scene = scenes[glass].scene;
        if (glass) {
            clv_node sphere = node_in(scene, (clv_color){0.3F, 0.5F, 1, 0.4F});
            sphere.mesh = bench_require_id(clv_mesh_add_shape(scene, CLV_SPHERE, 0, &bench_error));
            bench_place(scene, sphere, 0.8, (clv_vec3){0, 0, 0});
            bench_require(clv_compile(scene, NULL, &bench_error));
        }
        animations[glass] = (bench_animation){
            .scene = scene, .view = bench_view(&camera), .orbit = BENCH_ORBIT_DEGREES};
        candidates[glass] = bench_animation_start(&animations[glass]);
    }
    bench_time_in_turns(candidates, 2, bench.frames);
    bench_time alone = candidates[0].time, both = candidates[1].time;
    bench_heading("case|alone|with the sphere|ratio|by CPU");
    bench_row("smoke|%.1f|%.1f|%.2fx|%.2fx", alone.wall, both.wall, both.wall / alone.wall,
              both.cpu / alone.cpu);
    for (int glass = 0; glass < 2; glass++) {
        bench_animation_finish(&animations[glass], bench_text("smoke %d", glass));
        free_crowd(&scenes[glass]);
    }
}
