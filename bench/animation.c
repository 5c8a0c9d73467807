// cleave as a candidate.
#include "bench.h"

clv_context *bench_context_of(int threads)
{
    clv_context_def def = clv_context_def_default();
    def.thread_count = threads;
    clv_context *context = clv_context_create(&def, &bench_error);
    bench_require(context);
    return context;
}

clv_context *bench_context(void)
{
    static clv_context *context;
    if (!context)
        context = bench_context_of(bench.threads);
    return context;
}

clv_scene *bench_scene(void)
{
    clv_scene *scene = clv_scene_create(bench_context(), &bench_error);
    bench_require(scene);
    return scene;
}

clv_scene *bench_load(const char *path)
{
    clv_scene *scene = bench_scene();
    bench_require_id(clv_scene_load(scene, CLV_ROOT, path, NULL, &bench_error));
    return scene;
}

clv_view bench_view(const clv_camera *camera)
{
    clv_view view = clv_view_default();
    view.width = bench.width;
    view.height = bench.height;
    view.samples = 1;
    view.shade = CLV_SHADE_HEADLIGHT;
    view.camera = camera;
    view.isa = bench.isa;
    return view;
}

static void draw(void *data, double progress)
{
    bench_animation *animation = data;
    animation->view.orbit = animation->orbit * progress;
    animation->view.time = animation->seconds * progress;
    bench_require(clv_render(animation->renderer, animation->scene, &animation->view,
                             &animation->picture, &animation->stats, &bench_error));
}

bench_candidate bench_animation_start(bench_animation *animation)
{
    if (!animation->context)
        animation->context = bench_context();
    animation->stats = clv_stats_default();
    animation->renderer = clv_renderer_create(animation->context, &bench_error);
    bench_require(animation->renderer);
    bench_require(clv_image_allocate(animation->context, animation->view.width,
                                     animation->view.height, &animation->picture, &bench_error));
    return (bench_candidate){.run = draw, .data = animation};
}

void bench_save(const clv_image *picture, const char *name)
{
    if (bench.save)
        bench_require(clv_png_save(bench_context(), picture,
                                   bench_text("%s/%s-%s.png", bench.save, bench.section, name),
                                   &bench_error));
}

void bench_animation_finish(bench_animation *animation, const char *name)
{
    bench_save(&animation->picture, name);
    clv_image_free(animation->context, &animation->picture);
    clv_renderer_destroy(animation->renderer);
}

static bool count_bytes(void *total, const void *bytes, size_t count, clv_error *error)
{
    (void)bytes, (void)error;
    *(size_t *)total += count;
    return true;
}

clv_writer bench_counter(size_t *bytes)
{
    *bytes = 0;
    return (clv_writer){count_bytes, bytes};
}
