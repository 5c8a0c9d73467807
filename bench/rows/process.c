// What a user waits for: a new process that reads a model and writes a picture.
#include "scenes.h"

#include <math.h>

enum { MOST_WORDS = 24 };

typedef struct command_line {
    const char *words[MOST_WORDS]; // Up to a NULL.
} command_line;

typedef struct picture_job {
    const bench_test_scene *scene;
    const char *input, *size;
    double opacity;
} picture_job;

static void run_program(void *command, double progress)
{
    (void)progress;
    bench_spawn(((const command_line *)command)->words);
}

static const char *point_text(clv_vec3 point)
{
    return bench_text("%g,%g,%g", point.x, point.y, point.z);
}

static const char *picture_path(const picture_job *job, const char *program)
{
    const char *folder = bench.save ? bench.save : bench_text("%s/bench", bench.build);
    return bench_text("%s/%s-%s-%g-%s.png", folder, bench.section, job->scene->name, job->opacity,
                      program);
}

static const char *own_program(void)
{
    return bench_text("%s/cleave", bench.build);
}

static void add_option(command_line *command, const char *name, const char *value)
{
    const char **end = command->words;
    while (*end)
        end++;
    end[0] = name;
    end[1] = value;
}

// With the default shading, multisampling and effort.
static command_line cleave_command(const picture_job *job, const char *program, const char *label)
{
    const bench_test_scene *scene = job->scene;
    command_line command = {{program, "render", job->input}};
    add_option(&command, "-o", picture_path(job, label));
    add_option(&command, "--size", job->size);
    add_option(&command, "--eye", point_text(scene->eye));
    add_option(&command, "--target", point_text(scene->target));
    add_option(&command, "--fov", bench_text("%g", scene->fov));
    add_option(&command, "--threads", bench_text("%d", bench.threads));
    add_option(&command, "--isa", clv_isa_name(bench.isa));
    if (scene->near_distance > 0)
        add_option(&command, "--near", bench_text("%g", scene->near_distance));
    if (job->opacity < 1)
        add_option(&command, "--opacity", bench_text("%g", job->opacity));
    return command;
}

static command_line llvmpipe_command(const picture_job *job)
{
    const bench_test_scene *scene = job->scene;
    return (command_line){{bench_text("%s/bench/llvmpipe", bench.build), job->input,
                           picture_path(job, "llvmpipe"), job->size, point_text(scene->eye),
                           point_text(scene->target), bench_text("%g", scene->fov),
                           bench_text("%g", scene->near_distance), bench_text("%g", job->opacity),
                           bench_text("%d", bench.threads)}};
}

// Prints a row, and returns how many times faster ours is. Without a peer that is 1.
static double compare(const char *name, command_line ours, command_line peers, bool has_peer)
{
    bench_candidate candidates[] = {{.run = run_program, .data = &ours},
                                    {.run = run_program, .data = &peers}};
    bench_time_processes(candidates, 1 + has_peer);
    bench_time cleave = candidates[0].time, peer = candidates[has_peer].time;
    if (has_peer)
        bench_row("%s|%.1f|%.1f|%.2fx|%.2fx", name, peer.wall, cleave.wall, peer.wall / cleave.wall,
                  peer.cpu / cleave.cpu);
    else
        bench_row("%s||%.1f||", name, cleave.wall);
    return peer.wall / cleave.wall;
}

// The test scenes, and then the large one.
static const bench_test_scene *next_scene(const bench_test_scene *last)
{
    if (last == &bench_large_dragon)
        return NULL;
    const bench_test_scene *next = bench_next_test_scene(last);
    return next || !bench.data || !bench_wants_scene(bench_large_dragon.name) ? next
                                                                              : &bench_large_dragon;
}

static void compare_pictures(const char *work, double opacity)
{
    double product = 1;
    int count = 0;
    for (const bench_test_scene *scene = NULL; (scene = next_scene(scene)); count++) {
        picture_job job = {scene, bench_test_scene_path(scene), "1280x720", opacity};
        product *= compare(bench_text("%s, %s", scene->name, work),
                           cleave_command(&job, own_program(), "cleave"), llvmpipe_command(&job),
                           bench.peers);
    }
    if (count > 1 && bench.peers)
        bench_row("geometric mean, %s|||%.2fx|", work, pow(product, 1.0 / count));
}

BENCH_SECTION(16, process, "A whole process, from the model to a 1280x720 PNG")
{
    bench_heading("scene|llvmpipe|cleave|faster|by CPU");
    compare_pictures("opaque", 1);
    compare_pictures("x-ray", 0.5);
}

// Each program opens a file of its own building.
static command_line clv_command(picture_job job, const char *program, const char *label)
{
    const char *path = bench_text("%s/bench/%s-%s.clv", bench.build, job.scene->name, label);
    bench_spawn((const char *[]){program, "build", job.input, "-o", path, NULL});
    job.input = path;
    return cleave_command(&job, program, label);
}

BENCH_SECTION(17, clv, "A whole process, from a .clv file to a 64x64 PNG")
{
    bench_heading(bench.baseline ? "scene|baseline|cleave|faster|by CPU"
                                 : "scene|llvmpipe, from the model|cleave|faster|by CPU");
    for (const bench_test_scene *scene = NULL; (scene = next_scene(scene));) {
        picture_job job = {scene, bench_test_scene_path(scene), "64x64", 1};
        compare(scene->name, clv_command(job, own_program(), "cleave"),
                bench.baseline ? clv_command(job, bench.baseline, "baseline")
                               : llvmpipe_command(&job),
                bench.baseline || bench.peers);
    }
}
