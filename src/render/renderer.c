#include "render/renderer.h"

#include "base/error.h"
#include "base/pool.h"

clv_renderer *clv_renderer_create(clv_context *context, clv_error *error)
{
    clv_renderer *renderer = clv_alloc_zero(context, 1, sizeof *renderer);
    if (renderer) {
        uint8_t nothing[4] = {0};
        renderer->context = context;
        renderer->frame = clv_frame_create(context, NULL);
        renderer->clear =
            clv_texture_create(context, &(clv_image){nothing, 1, 1, 4, CLV_RGBA}, NULL);
        renderer->workers =
            clv_alloc_zero(context, (size_t)clv_thread_count(context), sizeof(clv_worker));
    }
    if (renderer && renderer->frame && renderer->clear && renderer->workers)
        return renderer;
    clv_renderer_destroy(renderer);
    (void)clv_fail_memory(error);
    return NULL;
}

static void drop_tiles(clv_renderer *renderer)
{
    for (int i = 0; renderer->workers && i < clv_thread_count(renderer->context); i++) {
        clv_worker *worker = &renderer->workers[i];
        if (worker->tile)
            renderer->kernels->destroy(worker->tile);
        worker->tile = NULL;
    }
}

void clv_renderer_destroy(clv_renderer *renderer)
{
    if (!renderer)
        return;
    clv_context *context = renderer->context;
    drop_tiles(renderer);
    for (size_t i = 0; i < renderer->plans.count; i++)
        clv_plan_free(&renderer->plans.items[i]);
    for (size_t i = 0; i < renderer->textures.count; i++)
        clv_release(renderer->textures.items[i]);
    for (size_t i = 0; i < renderer->schedules.count; i++)
        clv_tile_schedule_free(context, &renderer->schedules.items[i]);
    clv_array_free(context, &renderer->schedules);
    clv_array_free(context, &renderer->plans);
    clv_array_free(context, &renderer->spare_steps);
    clv_array_free(context, &renderer->textures);
    clv_array_free(context, &renderer->shown);
    clv_array_free(context, &renderer->texels);
    clv_traversal_free(context, &renderer->walk);
    clv_shadow_store_free(context, &renderer->shadows);
    clv_release(renderer->clear);
    clv_frame_destroy(renderer->frame);
    clv_free(context, renderer->workers);
    clv_free(context, renderer);
}

static bool prepare_workers(clv_renderer *renderer, const clv_kernels *kernels)
{
    if (renderer->kernels != kernels)
        drop_tiles(renderer);
    renderer->kernels = kernels;
    for (int i = 0, count = clv_threads_running(renderer->context); i < count; i++) {
        clv_worker *worker = &renderer->workers[i];
        *worker =
            (clv_worker){.tile = worker->tile ? worker->tile : kernels->create(renderer->context)};
        if (!worker->tile)
            return false;
    }
    return true;
}

bool clv_renderer_prepare(clv_renderer *renderer, const clv_snapshot *snapshot,
                          const clv_kernels *kernels)
{
    clv_context *context = renderer->context;
    // One more than it needs, so that the array exists.
    while (renderer->plans.count <= snapshot->passes.count)
        if (!clv_array_push(context, &renderer->plans, (clv_plan){.context = context}))
            return false;
    while (renderer->schedules.count <= snapshot->camera_passes.count)
        if (!clv_array_push(context, &renderer->schedules, (clv_tile_schedule){0}))
            return false;
    while (renderer->textures.count < snapshot->camera_passes.count)
        if (!clv_array_push(context, &renderer->textures, NULL))
            return false;
    if (!clv_array_resize(context, &renderer->shown, snapshot->camera_passes.count))
        return false;
    for (size_t i = 0; i < renderer->shown.count; i++)
        renderer->shown.items[i] = renderer->clear;
    return prepare_workers(renderer, kernels);
}

bool clv_renderer_keep_texture(clv_renderer *renderer, size_t camera_pass, const clv_image *image)
{
    clv_texture **texture = &renderer->textures.items[camera_pass];
    if (*texture && (*texture)->levels[0].width == image->width &&
        (*texture)->levels[0].height == image->height) {
        clv_texture_fill(*texture, image);
    } else {
        clv_release(*texture);
        *texture = clv_texture_create(renderer->context, image, NULL);
    }
    renderer->shown.items[camera_pass] = *texture;
    return *texture != NULL;
}
