// Drawing a frame, shot by shot.
#include "base/context.h"
#include "base/error.h"
#include "base/image.h"
#include "base/pool.h"
#include "frame/draw/renderer.h"

typedef struct drawing {
    clv_renderer *renderer;
    const clv_snapshot *snapshot;
    const clv_image *target;
    const clv_probe *probe;
    bool begun; // The picture has its background.
    uint16_t shots_drawn;
    clv_stats stats;
} drawing;

static bool draw_stage(drawing *job, const clv_shot *shot, clv_canvas canvas)
{
    clv_renderer *renderer = job->renderer;
    const clv_view *view = &job->snapshot->view;
    bool watched = job->probe || clv_numbers_fragments(view);
    canvas.samples = view->samples;
    if (view->shade == CLV_SHADE_OVERDRAW)
        canvas.background = (clv_color){0, 0, 0, 1};
    clv_stage stage = {.context = renderer->context,
                       .kernels = renderer->kernels,
                       .snapshot = job->snapshot,
                       .shot = shot,
                       .textures = renderer->shown.items,
                       .reference = view->reference || watched,
                       .painter_only = watched,
                       .canvas = canvas,
                       .tile_side =
                           clv_tile_side(canvas.image.width, canvas.image.height, view->samples),
                       .plans = renderer->plans.items + shot->passes.first,
                       .places = job->stats.places};
    if (!clv_stage_rule(&stage) ||
        !clv_stage_list(&stage, &renderer->guests, &renderer->spare_steps, renderer->workers->tile))
        return false;
    job->stats.places = stage.places;
    job->stats.depth_buffer |= stage.canvas.has_depth;

    for (int i = 0; i < job->stats.threads; i++) {
        clv_watch *watch = &renderer->workers[i].watch;
        watch->probe = shot->draws_texture ? NULL : job->probe;
        watch->left = shot->x;
        watch->top = shot->y;
        watch->shot = job->shots_drawn;
    }
    clv_draw_tiles(&stage, renderer->workers);
    job->shots_drawn++;
    bool drawn = true;
    for (int i = 0; i < job->stats.threads; i++)
        drawn &= !renderer->workers[i].out_of_memory;
    return drawn;
}

static bool draw_texture(drawing *job, size_t index)
{
    clv_renderer *renderer = job->renderer;
    const clv_shot *shot = &job->snapshot->shots.items[index];
    int width = shot->lens.width, height = shot->lens.height;
    if (!clv_array_reserve(renderer->context, &renderer->texels, (size_t)width * (size_t)height))
        return false;
    clv_image image = {(uint8_t *)renderer->texels.items, width, height, (ptrdiff_t)width * 4,
                       CLV_RGBA};
    return draw_stage(job, shot,
                      (clv_canvas){image, .clears = true, .background = shot->background}) &&
           clv_renderer_keep_texture(renderer, index, &image);
}

static bool draw_background(drawing *job)
{
    job->begun = true;
    return draw_stage(
        job, &(clv_shot){0},
        (clv_canvas){*job->target, .clears = true, .background = job->snapshot->background});
}

static void describe_camera(const clv_lens *lens, clv_stats *stats)
{
    clv_affine in_place = clv_affine_identity(), to_view = clv_lens_to_view(lens, &in_place);
    memcpy(stats->view, to_view.m, sizeof to_view.m);
    stats->view[3][3] = 1;
    double(*projection)[4] = stats->projection;
    projection[0][0] = 2 * lens->scale / lens->width;
    projection[1][1] = 2 * lens->scale / lens->height;
    projection[2][2] = -1;
    projection[2][3] = lens->orthographic ? -lens->near_distance - 1 : -2 * lens->near_distance;
    projection[3][2] = lens->orthographic ? 0 : -1;
    projection[3][3] = lens->orthographic ? 1 : 0;
}

static bool draw_viewport(drawing *job, const clv_shot *shot)
{
    clv_canvas canvas = {*job->target, .clears = shot->has_background,
                         .background = shot->background};
    canvas.image.pixels = clv_image_pixel(job->target, shot->x, shot->y);
    canvas.image.width = shot->lens.width;
    canvas.image.height = shot->lens.height;
    if (!job->begun) {
        describe_camera(&shot->lens, &job->stats);
        bool fills =
            shot->lens.width == job->target->width && shot->lens.height == job->target->height;
        if (!fills && !draw_background(job))
            return false;
        canvas.clears = true;
        canvas.background = shot->has_background ? shot->background : job->snapshot->background;
        job->begun = true;
    }
    return draw_stage(job, shot, canvas);
}

static bool draw_shots(drawing *job)
{
    for (size_t i = 0; i < job->snapshot->shots.count; i++) {
        const clv_shot *shot = &job->snapshot->shots.items[i];
        if (!(shot->draws_texture ? draw_texture(job, i) : draw_viewport(job, shot)))
            return false;
    }
    return job->begun || draw_background(job);
}

static void add_counts(drawing *job)
{
    clv_stats *stats = &job->stats;
    stats->capture_ms = job->snapshot->capture_ms;
    stats->items = job->snapshot->items.count;
    stats->culled_items = job->snapshot->culled_items;
    stats->state_changes = job->snapshot->state_changes;
    stats->empty = true;
    for (int i = 0; i < stats->threads; i++) {
        const clv_worker *worker = &job->renderer->workers[i];
        stats->nodes += worker->nodes;
        stats->fragments += worker->counts.fragments;
        stats->sorted_samples += worker->counts.sorted_samples;
        stats->empty &= !worker->counts.covered;
    }
}

static bool draw(drawing *job, clv_error *error)
{
    double start = clv_now_ms();
    const clv_view *view = &job->snapshot->view;
    const clv_image *target = job->target;
    if (!view->width)
        return clv_fail(error, CLV_ERROR_STATE, "the frame holds no snapshot");
    if (!clv_image_check(target, error))
        return false;
    if (target->width != view->width || target->height != view->height)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "the target is %dx%d, but the view is %dx%d",
                        target->width, target->height, view->width, view->height);
    job->stats = clv_stats_default();
    job->stats.isa = view->isa;
    job->stats.threads = clv_threads_running(job->renderer->context);
    const clv_kernels *kernels = clv_kernels_for(&job->stats.isa);
    if (!kernels)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "this processor cannot run %s",
                        clv_isa_name(view->isa));
    if (!clv_renderer_prepare(job->renderer, job->snapshot, kernels) || !draw_shots(job))
        return clv_fail_memory(error);
    add_counts(job);
    job->stats.draw_ms = clv_now_ms() - start;
    return true;
}

bool clv_draw(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
              clv_stats *stats, clv_error *error)
{
    drawing job = {renderer, clv_frame_snapshot(frame), .target = target};
    if (!draw(&job, error))
        return false;
    clv_sized_copy(stats, &job.stats);
    return true;
}

bool clv_draw_probed(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
                     const clv_probe *probe, clv_error *error)
{
    drawing job = {renderer, clv_frame_snapshot(frame), target, .probe = probe};
    return draw(&job, error);
}

bool clv_render(clv_renderer *renderer, const clv_scene *scene, const clv_view *view,
                const clv_image *target, clv_stats *stats, clv_error *error)
{
    if (!clv_image_check(target, error))
        return false;
    clv_view sized = clv_view_default();
    clv_sized_copy(&sized, view);
    sized.width = target->width;
    sized.height = target->height;
    return clv_frame_capture(renderer->frame, scene, &sized, error) &&
           clv_draw(renderer, renderer->frame, target, stats, error);
}
