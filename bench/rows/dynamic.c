// Meshes that are updated in every frame. The update is timed, and working out the vertices is not.
#include "peer/peer.h"
#include "peer/support.h"
#include "scenes.h"

#include <math.h>
#include <stdlib.h>

enum { POSES = 4 };

// A ring round the y axis, 2 across, with waves that run along it.
typedef struct wavy_ring {
    clv_mesh_def poses[POSES];
} wavy_ring;

static clv_vec3 point_on_ring(double u, double v, int pose)
{
    double radius = 0.28 + 0.04 * sin(9 * u + 3 * v + 2 * M_PI * pose / POSES);
    double reach = 0.68 + radius * cos(v);
    return (clv_vec3){reach * cos(u), radius * sin(v), -reach * sin(u)};
}

static clv_mesh_def make_pose(uint32_t around, uint32_t across, int pose)
{
    const double step = 1e-4;
    uint32_t count = around * across, *indices = peer_allocate(count, 6 * sizeof *indices);
    clv_vec3f *positions = peer_allocate(count, sizeof *positions);
    clv_vec3f *normals = peer_allocate(count, sizeof *normals);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t row = i / across, ahead = (i + across) % count;
        uint32_t beside = row * across + (i + 1) % across, opposite = (beside + across) % count;
        double u = 2 * M_PI * row / around, v = 2 * M_PI * (i % across) / across;
        clv_vec3 at = point_on_ring(u, v, pose);
        positions[i] = clv_narrow(at);
        normals[i] =
            clv_narrow(clv_normalize(clv_cross(clv_sub(point_on_ring(u + step, v, pose), at),
                                               clv_sub(point_on_ring(u, v + step, pose), at))));
        memcpy(indices + 6 * (size_t)i, (uint32_t[]){i, ahead, opposite, i, opposite, beside},
               6 * sizeof *indices);
    }
    clv_mesh_def def = clv_mesh_def_default();
    def.dynamic = true;
    def.vertex_count = count;
    def.positions = &positions->x;
    def.normals = &normals->x;
    def.indices = indices;
    def.index_count = 6 * count;
    return def;
}

static wavy_ring make_ring(uint32_t around, uint32_t across)
{
    wavy_ring ring;
    for (int pose = 0; pose < POSES; pose++)
        ring.poses[pose] = make_pose(around, across, pose);
    return ring;
}

static void free_ring(wavy_ring *ring)
{
    for (int pose = 0; pose < POSES; pose++) {
        free((void *)ring->poses[pose].positions);
        free((void *)ring->poses[pose].normals);
        free((void *)ring->poses[pose].indices);
    }
}

// Updates `count` meshes from `first` on, and then draws.
typedef struct updating {
    clv_scene *scene;
    const wavy_ring *ring;
    bool gives_normals;
    clv_mesh_id first;
    uint32_t count, frame;
    bench_animation animation;
    bench_candidate drawing;
} updating;

static void update_and_draw(void *data, double progress)
{
    updating *job = data;
    clv_mesh_def def = job->ring->poses[job->frame++ % POSES];
    def.normals = job->gives_normals ? def.normals : NULL;
    for (uint32_t i = 0; i < job->count; i++)
        bench_require(clv_mesh_update(job->scene, job->first + i, &def, &bench_error));
    job->drawing.run(job->drawing.data, progress);
}

static bench_candidate start(updating *job, clv_view view, double orbit)
{
    job->animation = (bench_animation){.scene = job->scene, .view = view, .orbit = orbit};
    job->drawing = bench_animation_start(&job->animation);
    return (bench_candidate){.run = update_and_draw, .data = job};
}

static void add_ring(updating *job, float opacity, clv_affine place)
{
    clv_material material = clv_material_default();
    material.color = (clv_color){0.3F, 0.5F, 1, opacity};
    clv_node node = clv_node_default();
    node.transform = place;
    node.material = bench_require_id(clv_material_add(job->scene, &material, &bench_error));
    node.mesh = bench_require_id(clv_mesh_add(job->scene, job->ring->poses, &bench_error));
    bench_require_id(clv_node_add(job->scene, CLV_ROOT, &node, &bench_error));
    job->first = node.mesh - job->count++;
}

// One mesh against llvmpipe ----------------------------------------------------------------------

static peer_model peer_model_of(const clv_mesh_def *def, peer_batch *batch)
{
    *batch = (peer_batch){.count = def->index_count / 3, .two_sided = true};
    peer_model model = {peer_allocate(def->vertex_count, sizeof(peer_vertex)),
                        (uint32_t(*)[3])def->indices,
                        batch,
                        def->vertex_count,
                        batch->count,
                        1,
                        {{-1, -1, -1}, {1, 1, 1}}};
    for (uint32_t i = 0; i < def->vertex_count; i++)
        model.vertices[i] =
            (peer_vertex){((const clv_vec3f *)def->positions)[i],
                          ((const clv_vec3f *)def->normals)[i], .color = {77, 128, 255, 255}};
    return model;
}

static void draw_with_llvmpipe(void *peer, double progress)
{
    peer_llvmpipe.draw(peer, BENCH_ORBIT_DEGREES * progress);
}

// llvmpipe's mesh stands still, so it uploads no vertices and finds no centroids.
BENCH_SECTION(23, deforming,
              "A deforming translucent mesh of 100,000 triangles, against llvmpipe's inexact order")
{
    wavy_ring ring = make_ring(400, 125);
    clv_camera camera = clv_camera_default();
    camera.eye = (clv_vec3){0, 1.3, 2};
    updating jobs[2];
    bench_candidate candidates[3];
    for (int i = 0; i < 2; i++) {
        jobs[i] = (updating){bench_scene(), &ring, .gives_normals = i == 0};
        add_ring(&jobs[i], 0.5F, clv_affine_identity());
        candidates[i] = start(&jobs[i], bench_view(&camera), BENCH_ORBIT_DEGREES);
    }
    peer_batch batch;
    peer_model model = peer_model_of(ring.poses, &batch);
    peer_view settings = {bench.width, bench.height, bench.threads,  1,
                          camera.eye,  .fov = 45,    .opacity = 0.5F};
    void *peer = bench.peers ? peer_llvmpipe.create(&model, &settings) : NULL;
    candidates[2] = (bench_candidate){.run = draw_with_llvmpipe, .data = peer};
    bench_time_in_turns(candidates, 2 + bench.peers, bench.frames);
    bench_heading(peer ? "normals|llvmpipe|cleave|faster|by CPU" : "normals|cleave|CPU ms");
    for (int i = 0; i < 2; i++) {
        const char *name = jobs[i].gives_normals ? "given" : "made";
        bench_time cleave = candidates[i].time, other = candidates[2].time;
        if (peer)
            bench_row("%s|%.1f|%.1f|%.2fx|%.2fx", name, other.wall, cleave.wall,
                      other.wall / cleave.wall, other.cpu / cleave.cpu);
        else
            bench_row("%s|%.1f|%.1f", name, cleave.wall, cleave.cpu);
        bench_animation_finish(&jobs[i].animation, name);
        clv_scene_destroy(jobs[i].scene);
    }
    if (peer)
        peer_llvmpipe.destroy(peer);
    free(model.vertices);
    free_ring(&ring);
}

// A few in a large scene -------------------------------------------------------------------------

enum { FEW = 4 };

// Each is a quarter of the picture high, and stands close before what the camera sees there.
static clv_affine place_in_view(const clv_scene *scene, const clv_camera *camera, int index)
{
    clv_vec3 forward = clv_normalize(clv_sub(camera->target, camera->eye));
    clv_vec3 right = clv_normalize(clv_cross(forward, camera->up));
    double half_height = tan(camera->fov * M_PI / 360);
    clv_ray ray = clv_ray_default();
    ray.origin = camera->eye;
    ray.direction = clv_add(forward, clv_scale(right, half_height * 0.7 * (index - 1.5)));
    clv_hit hit = clv_hit_default();
    bench_require(clv_scene_cast_ray(scene, &ray, &hit, &bench_error));
    double depth = (hit.node == CLV_NONE ? 1 : hit.distance) / clv_length(ray.direction) * 0.8;
    double size = depth * half_height / 4;
    return clv_affine_place((clv_vec3){size, size, size}, (clv_vec3){50, 40, 30},
                            clv_add(ray.origin, clv_scale(ray.direction, depth)));
}

// Every other one is translucent.
static void time_few(const char *name, clv_scene *scene, clv_camera camera, clv_shade shade)
{
    wavy_ring ring = make_ring(64, 32);
    bench_require(clv_compile(scene, NULL, &bench_error) &&
                  clv_camera_to_world(scene, 0, &camera, &bench_error));
    clv_view view = bench_view(&camera);
    view.shade = shade;
    updating job = {scene, &ring, .gives_normals = true};
    clv_affine places[FEW];
    for (int i = 0; i < FEW; i++)
        places[i] = place_in_view(scene, &camera, i);
    bench_candidate alone = start(&job, view, 0);
    bench_time_in_turns(&alone, 1, bench.frames);
    for (int i = 0; i < FEW; i++)
        add_ring(&job, i % 2 ? 1 : 0.5F, places[i]);
    bench_candidate both = alone;
    bench_time_in_turns(&both, 1, bench.frames);
    bench_row("%s|%.1f|%.1f|%.2fx|%.2fx", name, alone.time.wall, both.time.wall,
              both.time.wall / alone.time.wall, both.time.cpu / alone.time.cpu);
    bench_animation_finish(&job.animation, name);
    clv_scene_destroy(scene);
    free_ring(&ring);
}

BENCH_SECTION(24, few_dynamic, "Four deforming meshes of 4,096 triangles in a static scene")
{
    bench_heading("scene|alone|with them|ratio|by CPU");
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));)
        if (next->is_interior)
            time_few(next->name, bench_load(bench_test_scene_path(next)),
                     bench_test_scene_camera(next), CLV_SHADE_HEADLIGHT);
    if (!bench_wants_scene("atrium"))
        return;
    clv_scene *level = bench_load("maps/atrium.map");
    clv_settings settings = clv_settings_default();
    clv_camera camera = clv_camera_default();
    bench_require(clv_bake(level, &bench_error) && clv_settings_get(level, &settings) &&
                  clv_camera_get(level, settings.start_camera, &camera));
    time_few("atrium", level, camera, CLV_SHADE_LIT);
}
