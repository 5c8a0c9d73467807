// Drawing a frame, one camera at a time.
#include "render/draw.h"

#include "base/context.h"
#include "base/error.h"
#include "base/image.h"
#include "base/pool.h"
#include "base/sized.h"
#include "render/renderer.h"

typedef struct drawing {
    clv_renderer *renderer;
    const clv_snapshot *snapshot;
    const clv_image *target;
    const clv_probe *probe;
    bool begun;         // The picture has its background.
    size_t camera_pass; // The index of the one that is being drawn.
    clv_stats stats;
} drawing;

static const clv_camera_pass no_camera;

static bool draw_camera_pass(drawing *job, const clv_camera_pass *camera_pass,
                             clv_framebuffer framebuffer)
{
    clv_renderer *renderer = job->renderer;
    clv_tile_schedule *schedule =
        &renderer->schedules.items[camera_pass == &no_camera ? 0 : job->camera_pass + 1];
    int threads = renderer->simulated_threads ? renderer->simulated_threads : job->stats.threads;
    const clv_view *view = &job->snapshot->view;
    bool observed = job->probe || clv_numbers_fragments(view);
    framebuffer.samples = view->samples;
    if (view->shade == CLV_SHADE_OVERDRAW)
        framebuffer.background = (clv_color){0, 0, 0, 1};
    clv_camera_plan camera = {.context = renderer->context,
                              .kernels = renderer->kernels,
                              .snapshot = job->snapshot,
                              .camera_pass = camera_pass,
                              .textures = renderer->shown.items,
                              .shadows = &renderer->shadows,
                              .reference = view->reference || observed,
                              .painter_only = observed,
                              .framebuffer = framebuffer,
                              .tile_side = clv_tile_side(framebuffer.image.width,
                                                         framebuffer.image.height, view->samples),
                              .plans = renderer->plans.items + camera_pass->passes.first,
                              .places = job->stats.places};
    if (!clv_shadows_draw(renderer->context, renderer->kernels, job->snapshot, camera_pass,
                          &renderer->shadows) ||
        !clv_plan_states(&camera) ||
        !clv_plan_steps(&camera, &renderer->walk, &renderer->spare_steps,
                        renderer->workers->tile) ||
        !clv_schedule_tiles(schedule, &camera, threads))
        return false;
    job->stats.places = camera.places;
    job->stats.depth_buffer |= camera.framebuffer.has_depth;
    for (uint32_t i = 0; i < camera.plan_count; i++)
        job->stats.used_tree |= camera.plans[i].pass.method == CLV_METHOD_TREES;

    for (int i = 0; i < job->stats.threads; i++) {
        clv_recorder *recorder = &renderer->workers[i].recorder;
        recorder->probe = camera_pass->draws_texture ? NULL : job->probe;
        recorder->left = camera_pass->x;
        recorder->top = camera_pass->y;
        recorder->camera_pass = (uint16_t)job->camera_pass;
    }
    clv_draw_tiles(&camera, schedule, renderer->workers);
    bool drawn = true;
    for (int i = 0; i < job->stats.threads; i++)
        drawn &= !renderer->workers[i].out_of_memory;
    return drawn;
}

static bool draw_texture(drawing *job, size_t index)
{
    clv_renderer *renderer = job->renderer;
    const clv_camera_pass *camera_pass = &job->snapshot->camera_passes.items[index];
    int width = camera_pass->frustum.width, height = camera_pass->frustum.height;
    if (!clv_array_reserve(renderer->context, &renderer->texels, (size_t)width * (size_t)height))
        return false;
    clv_image image = {(uint8_t *)renderer->texels.items, width, height, (ptrdiff_t)width * 4,
                       CLV_RGBA};
    return draw_camera_pass(
               job, camera_pass,
               (clv_framebuffer){image, .clears = true, .background = camera_pass->background}) &&
           clv_renderer_keep_texture(renderer, index, &image);
}

static bool draw_background(drawing *job)
{
    job->begun = true;
    return draw_camera_pass(
        job, &no_camera,
        (clv_framebuffer){*job->target, .clears = true, .background = job->snapshot->background});
}

static void describe_camera(const clv_frustum *frustum, clv_stats *stats)
{
    clv_affine in_place = clv_affine_identity(),
               to_camera = clv_frustum_to_camera(frustum, &in_place);
    memcpy(stats->view, to_camera.m, sizeof to_camera.m);
    stats->view[3][3] = 1;
    double(*projection)[4] = stats->projection;
    clv_affine shear = clv_shear_map(&frustum->shear, in_place, clv_shear_point);
    for (int i = 0; i < 3; i++) {
        projection[0][i] = 2 * frustum->scale / frustum->width * shear.m[0][i];
        projection[1][i] = 2 * frustum->scale / frustum->height * shear.m[1][i];
    }
    projection[2][2] = -1;
    projection[2][3] =
        frustum->orthographic ? -frustum->near_distance - 1 : -2 * frustum->near_distance;
    projection[3][2] = frustum->orthographic ? 0 : -1;
    projection[3][3] = frustum->orthographic ? 1 : 0;
}

static bool draw_viewport(drawing *job, const clv_camera_pass *camera_pass)
{
    clv_framebuffer framebuffer = {*job->target, .clears = camera_pass->has_background,
                                   .background = camera_pass->background};
    framebuffer.image.pixels = clv_image_pixel(job->target, camera_pass->x, camera_pass->y);
    framebuffer.image.width = camera_pass->frustum.width;
    framebuffer.image.height = camera_pass->frustum.height;
    if (!job->begun) {
        describe_camera(&camera_pass->frustum, &job->stats);
        bool fills = camera_pass->frustum.width == job->target->width &&
                     camera_pass->frustum.height == job->target->height;
        if (!fills && !draw_background(job))
            return false;
        framebuffer.clears = true;
        framebuffer.background =
            camera_pass->has_background ? camera_pass->background : job->snapshot->background;
        job->begun = true;
    }
    return draw_camera_pass(job, camera_pass, framebuffer);
}

static bool draw_camera_passes(drawing *job)
{
    for (size_t i = 0; i < job->snapshot->camera_passes.count; i++) {
        const clv_camera_pass *camera_pass = &job->snapshot->camera_passes.items[i];
        job->camera_pass = i;
        if (!(camera_pass->draws_texture ? draw_texture(job, i) : draw_viewport(job, camera_pass)))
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
    if (!clv_renderer_prepare(job->renderer, job->snapshot, kernels) || !draw_camera_passes(job))
        return clv_fail_memory(error);
    add_counts(job);
    job->stats.draw_ms = clv_now_ms() - start;
    return true;
}

bool clv_draw(clv_renderer *renderer, const clv_frame *frame, const clv_image *target,
              clv_stats *stats, clv_error *error)
{
    drawing job = {renderer, clv_frame_snapshot(frame), .target = target};
    if (!clv_sized_check(clv_stats, stats, error) || !draw(&job, error))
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
    if (!clv_sized_read(clv_view, &sized, view, error))
        return false;
    sized.width = target->width;
    sized.height = target->height;
    return clv_frame_capture(renderer->frame, scene, &sized, error) &&
           clv_draw(renderer, renderer->frame, target, stats, error);
}
