// SVG beside gl2ps, which sorts OpenGL's feedback buffer with a BSP tree of its own.
#include "peer/peer.h"
#include "peer/support.h"
#include "scenes.h"

#include <GL/osmesa.h>
#include <gl2ps.h>
#include <stdlib.h>

enum {
    SIDE = 600,
    MOST_PEER_TRIANGLES = 100000, // Past this, gl2ps takes minutes and gigabytes.
    FEEDBACK_FLOATS_A_TRIANGLE = 64,
    MOST_PARTS = 2,
};

typedef struct figure_part {
    const char *path;
    clv_color color;
    peer_model *model;
} figure_part;

// Both candidates start from meshes in memory, and end with the bytes in memory.
typedef struct figure {
    figure_part parts[MOST_PARTS];
    int part_count;
    clv_camera camera;
    bool lit, culls;
    clv_scene *scene;
    size_t triangles, own_bytes, peer_bytes;
} figure;

static void run_cleave(void *data, double progress)
{
    (void)progress;
    figure *job = data;
    clv_view view = clv_view_default();
    view.width = view.height = SIDE;
    view.camera = &job->camera;
    view.shade = job->lit ? CLV_SHADE_LIT : CLV_SHADE_UNLIT;
    view.cull = job->culls ? CLV_CULL_BACK : CLV_CULL_NONE;
    bench_require(
        clv_svg_write(job->scene, &view, NULL, bench_counter(&job->own_bytes), &bench_error));
}

static void draw_part(const figure *job, const figure_part *drawn, const peer_pose *pose)
{
    const peer_model *model = drawn->model;
    glBegin(GL_TRIANGLES);
    for (size_t i = 0; i < model->triangle_count; i++) {
        const uint32_t *corners = model->triangles[i];
        double facing = clv_dot(clv_widen(model->vertices[corners[0]].normal), pose->forward);
        float light = job->lit ? (float)(0.25 + 0.75 * fabs(facing)) : 1;
        clv_color color = drawn->color;
        glColor4f(color.r * light, color.g * light, color.b * light, color.a);
        for (int k = 0; k < 3; k++) {
            clv_vec3 at = clv_sub(clv_widen(model->vertices[corners[k]].position), pose->eye);
            glVertex3d(clv_dot(at, pose->right), clv_dot(at, pose->up),
                       -clv_dot(at, pose->forward));
        }
    }
    glEnd();
}

static void run_gl2ps(void *data, double progress)
{
    (void)progress;
    figure *job = data;
    peer_pose pose =
        peer_pose_at(&(peer_view){.eye = job->camera.eye, .target = job->camera.target}, 0);
    double distance = clv_length(clv_sub(job->camera.eye, job->camera.target));
    double near = distance / 10, top = near * tan(job->camera.fov * M_PI / 360);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    glFrustum(-top, top, -top, top, near, 10 * distance);
    (job->culls ? glEnable : glDisable)(GL_CULL_FACE);
    glEnable(GL_BLEND);
    char *text = NULL;
    FILE *file = open_memstream(&text, &job->peer_bytes);
    GLint viewport[] = {0, 0, SIDE, SIDE};
    if (!file || gl2psBeginPage("", "", viewport, GL2PS_SVG, GL2PS_BSP_SORT,
                                GL2PS_BEST_ROOT | GL2PS_SILENT, GL_RGBA, 0, NULL, 0, 0, 0,
                                (GLint)job->triangles * FEEDBACK_FLOATS_A_TRIANGLE, file,
                                "") != GL2PS_SUCCESS)
        peer_fail("gl2ps cannot begin a page");
    for (int i = 0; i < job->part_count; i++)
        draw_part(job, &job->parts[i], &pose);
    if (gl2psEndPage() != GL2PS_SUCCESS || fclose(file))
        peer_fail("gl2ps cannot end the page");
    free(text);
}

static void load(figure *job)
{
    job->scene = bench_scene();
    for (int i = 0; i < job->part_count; i++) {
        figure_part *next = &job->parts[i];
        next->model = peer_model_load(next->path, false);
        job->triangles += next->model->triangle_count;
        clv_material material = clv_material_default();
        material.color = next->color;
        clv_material_id paint =
            bench_require_id(clv_material_add(job->scene, &material, &bench_error));
        clv_node_id id =
            bench_require_id(clv_scene_load(job->scene, CLV_ROOT, next->path, NULL, &bench_error));
        for (clv_node node = clv_node_default(); clv_node_get(job->scene, id, &node); id++) {
            node.material = paint;
            bench_require(clv_node_set(job->scene, id, &node, &bench_error));
        }
    }
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_PER_PIXEL; // A figure needs no tree.
    bench_require(clv_compile(job->scene, &def, &bench_error));
}

static void measure(const char *name, figure job)
{
    load(&job);
    bench_candidate both[] = {{.run = run_cleave, .data = &job}, {.run = run_gl2ps, .data = &job}};
    bool with_peer = bench.peers && job.triangles <= MOST_PEER_TRIANGLES;
    bench_time_in_turns(both, 1 + with_peer, 1);
    double own_kb = (double)job.own_bytes / 1000, peer_kb = (double)job.peer_bytes / 1000;
    if (with_peer)
        bench_row("%s|%zu|%.0f|%.0f|%.1f|%.1f|%.1fx|%.1fx", name, job.triangles, own_kb, peer_kb,
                  both[0].time.wall, both[1].time.wall, both[1].time.wall / both[0].time.wall,
                  both[1].time.cpu / both[0].time.cpu);
    else
        bench_row("%s|%zu|%.0f|-|%.1f|-|-|-", name, job.triangles, own_kb, both[0].time.wall);
    for (int i = 0; i < job.part_count; i++)
        peer_model_free(job.parts[i].model);
    clv_scene_destroy(job.scene);
}

static figure ring_and_rod(void)
{
    bench_mesh ring = {0}, rod = {0};
    bench_ring(&ring);
    bench_rod(&rod);
    figure job = {
        .parts = {{bench_mesh_move_to_file(&ring, "ring", false), {0.2F, 0.45F, 0.9F, 0.5F}, NULL},
                  {bench_mesh_move_to_file(&rod, "rod", false), {0.8F, 0.15F, 0.1F, 1}, NULL}},
        .part_count = 2,
        .camera = clv_camera_default()};
    job.camera.eye = (clv_vec3){1.6, 1.8, 3};
    return job;
}

BENCH_SECTION(40, svg, "A 600x600 SVG, against gl2ps with its best BSP sort")
{
    static uint32_t window[SIDE * SIDE];
    OSMesaContext context = OSMesaCreateContext(OSMESA_RGBA, NULL);
    if (!context || !OSMesaMakeCurrent(context, window, GL_UNSIGNED_BYTE, SIDE, SIDE))
        peer_fail("OSMesa gives no context");
    bench_heading("scene|triangles|kB|gl2ps kB|ms|gl2ps ms|faster|by CPU");
    figure ring = ring_and_rod();
    for (int lit = 0; lit < 2 && bench_wants_scene("ring"); lit++) {
        ring.lit = lit;
        measure(lit ? "ring, lit" : "ring, unlit", ring);
    }
    for (const bench_test_scene *next = NULL; (next = bench_next_test_scene(next));)
        if (!next->is_interior)
            measure(next->name,
                    (figure){.parts = {{bench_test_scene_path(next), {0.8F, 0.8F, 0.8F, 1}, NULL}},
                             .part_count = 1,
                             .camera = bench_test_scene_camera(next),
                             .lit = true,
                             .culls = bench_test_scene_cull(next) == CLV_CULL_BACK});
    OSMesaDestroyContext(context);
}
