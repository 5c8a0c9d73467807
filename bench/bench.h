// The benchmark: sections that each print one Markdown table. A section lives in bench/rows/,
// registers itself, and runs in a process of its own. Any failure ends that process.
//
//     BENCH_SECTION(50, teapots, "Teapots a second")
//     {
//         bench_heading("scene|ms");
//         bench_row("%s|%.2f", name, ms);
//     }
#ifndef CLV_BENCH_BENCH_H
#define CLV_BENCH_BENCH_H

#include <cleave/cleave.h>

#define BENCH_PRINTF __attribute__((format(printf, 1, 2)))
#define BENCH_COUNT_OF(array) (sizeof(array) / sizeof *(array))

typedef struct bench_options {
    const char *build;    // The folder of the programs, and of the files that are generated.
    const char *data;     // A folder that holds models/ and maps/, or NULL.
    const char *scenes;   // Patterns, separated by commas.
    const char *save;     // A folder for the last picture of each candidate, or NULL.
    const char *baseline; // Another release's `cleave`, or NULL.
    int width, height, threads;
    int frames, rounds;
    clv_isa isa; // CLV_ISA_AUTO reports the best and, if that is AVX-512, AVX2 as well.
    bool peers;
    const char *section; // The name of the one that is running.
} bench_options;

extern bench_options bench;

// Sections run by rising `rank`.
void bench_register(int rank, const char *name, const char *title, void (*run)(void));

#define BENCH_SECTION(rank, name, title)                                                           \
    static void section_##name(void);                                                              \
    __attribute__((constructor)) static void register_##name(void)                                 \
    {                                                                                              \
        bench_register(rank, #name, title, section_##name);                                        \
    }                                                                                              \
    static void section_##name(void)

bool bench_wants_scene(const char *name);

// For a call that was given `&bench_error`.
extern clv_error bench_error;
void bench_require(bool succeeded);
uint32_t bench_require_id(uint32_t id);

// The shared one has `bench.threads` threads.
clv_context *bench_context(void);
clv_context *bench_context_of(int threads);

// The string lasts as long as the process.
const char *bench_text(const char *format, ...) BENCH_PRINTF;

// Tables -----------------------------------------------------------------------------------------

// Cells are separated by '|'.
void bench_heading(const char *cells);
void bench_row(const char *format, ...) BENCH_PRINTF;

// Timing -----------------------------------------------------------------------------------------

// Milliseconds on the clock, and of processor time in all threads and ended children.
typedef struct bench_time {
    double wall, cpu;
} bench_time;

bench_time bench_now(void);
bench_time bench_since(bench_time start);

typedef struct bench_candidate {
    // Does the work for one of the frames. `progress` runs from 0 to below 1.
    void (*run)(void *data, double progress);
    void *data;
    bench_time time; // The result: the mean over the frames of each one's best round.
} bench_candidate;

// Runs `frames` frames of each candidate in turn, after one to warm up, `bench.rounds` times over.
void bench_time_in_turns(bench_candidate *candidates, size_t count, int frames);

// The same for candidates that each start a process, which nothing warms up. The time is the best
// of twice the rounds, less one: five by default.
void bench_time_processes(bench_candidate *candidates, size_t count);

// Runs a program, whose arguments end with NULL, and returns its peak memory in megabytes.
double bench_spawn(const char *const *arguments);

// Drawing with cleave ----------------------------------------------------------------------------

enum { BENCH_ORBIT_DEGREES = 30 };

// An empty scene, and one read from a file. Neither is compiled.
clv_scene *bench_scene(void);
clv_scene *bench_load(const char *path);

// At the benchmark's size, by headlight, with one sample a pixel. It keeps the pointer.
clv_view bench_view(const clv_camera *camera);

// A writer that only counts, from 0.
clv_writer bench_counter(size_t *bytes);

// Draws a compiled scene: `orbit` degrees and `seconds` of animation over the frames.
typedef struct bench_animation {
    const clv_scene *scene;
    clv_view view;
    double orbit, seconds;
    clv_context *context; // NULL takes bench_context().
    // Made by bench_animation_start(), and freed by bench_animation_finish():
    clv_renderer *renderer;
    clv_image picture;
    clv_stats stats;
} bench_animation;

bench_candidate bench_animation_start(bench_animation *animation);

// Saves the last picture as `name`, if pictures are wanted.
void bench_animation_finish(bench_animation *animation, const char *name);
void bench_save(const clv_image *picture, const char *name);

#endif
