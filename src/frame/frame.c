// The public face of a frame.
#include "base/context.h"
#include "base/sized.h"
#include "frame/capture.h"

clv_frame *clv_frame_create(clv_context *context, clv_error *error)
{
    clv_frame *frame = clv_alloc_zero(context, 1, sizeof *frame);
    if (frame)
        frame->context = frame->sectioner.context = context;
    else
        (void)clv_fail_memory(error);
    return frame;
}

static void empty(clv_frame *frame)
{
    for (size_t i = 0; i < frame->held.count; i++)
        clv_release(frame->held.items[i]);
    frame->held.count = frame->objects.count = frame->containers.count = frame->lights.count = 0;
    frame->caps.count = 0;
    clv_overlay_vertices *overlay = &frame->overlay;
    overlay->positions.count = overlay->colors.count = overlay->corners.count = 0;
    overlay->item_count = 0;
    clv_snapshot *snapshot = &frame->snapshot;
    snapshot->view = (clv_view){0};
    snapshot->camera_passes.count = snapshot->passes.count = snapshot->items.count = 0;
    snapshot->instances.count = snapshot->placed_parts.count = 0;
    snapshot->shadings.count = snapshot->details.count = snapshot->lights.count = 0;
    snapshot->casters.count = 0;
    snapshot->has_outlines = false;
    snapshot->skies.count = 0;
    clv_frame_drop_lightmaps(frame, true);
    snapshot->culled_items = snapshot->state_changes = 0;
}

void clv_frame_destroy(clv_frame *frame)
{
    if (!frame)
        return;
    empty(frame);
    clv_frame_poses_free(frame->context, &frame->poses);
    clv_frame_level_free(frame->context, &frame->level);
    clv_sectioner_free(&frame->sectioner);
    clv_frame_drop_lightmaps(frame, false);
    const clv_snapshot *snapshot = &frame->snapshot;
    const void *arrays[] = {snapshot->camera_passes.items,
                            snapshot->passes.items,
                            snapshot->items.items,
                            snapshot->instances.items,
                            snapshot->placed_parts.items,
                            snapshot->shadings.items,
                            snapshot->details.items,
                            snapshot->skies.items,
                            frame->lightmaps.items,
                            snapshot->lights.items,
                            snapshot->casters.items,
                            frame->held.items,
                            frame->caps.items,
                            frame->lone_meshes.items,
                            frame->immediates.items,
                            frame->positions.items,
                            frame->normals.items,
                            frame->uvs.items,
                            frame->colors.items,
                            frame->corners.items,
                            frame->triangles.items,
                            frame->ancestors.items,
                            frame->objects.items,
                            frame->containers.items,
                            frame->listed_objects.items,
                            frame->lights.items,
                            frame->cameras.items,
                            frame->camera_order.items,
                            frame->rank_of_node.items,
                            frame->shading_of_material.items,
                            frame->pairs.items,
                            frame->indices.items,
                            frame->overlay.positions.items,
                            frame->overlay.colors.items,
                            frame->overlay.corners.items};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(frame->context, arrays[i]);
    clv_free(frame->context, frame);
}

bool clv_capture_hold(const clv_capture *job, const void *object)
{
    if (!clv_capture_push(job, &job->frame->held, object))
        return false;
    clv_retain(object);
    return true;
}

static uint64_t count_state_changes(const clv_snapshot *snapshot)
{
    uint64_t changes = 0;
    for (size_t i = 1; i < snapshot->items.count; i++) {
        const clv_item *last = &snapshot->items.items[i - 1].item;
        const clv_item *next = &snapshot->items.items[i].item;
        changes += next->pipeline_key != last->pipeline_key || next->material != last->material;
    }
    return changes;
}

static bool capture(clv_capture *job)
{
    const clv_view *view = &job->view;
    if (!clv_capture_check_view(job) || !clv_capture_hold(job, job->compiled) ||
        !clv_capture_begin_shadings(job) || !clv_capture_objects(job) || !clv_capture_lights(job) ||
        !clv_capture_level_light(job))
        return false;
    const clv_settings *settings = &job->scene->settings;
    job->snapshot->fog_density =
        view->no_fog || view->shade != CLV_SHADE_LIT ? 0 : settings->fog_density;
    job->snapshot->sky_fog = settings->sky_fog;
    job->snapshot->fog_color = settings->fog_color;
    // Immediates come and go, and the background must not follow them.
    job->snapshot->background = clv_capture_background(job);
    return clv_capture_immediates(job) &&
           (view->sort != CLV_SORT_DIRECT || clv_capture_rank_nodes(job)) &&
           clv_capture_camera_passes(job);
}

bool clv_frame_begin_capture(clv_frame *frame, const clv_scene *scene, const clv_view *view,
                             clv_error *error)
{
    clv_snapshot *snapshot = &frame->snapshot;
    clv_capture job = {.frame = frame,
                       .snapshot = snapshot,
                       .context = frame->context,
                       .scene = scene,
                       .compiled = clv_compiled_of(scene),
                       .view = clv_view_default(),
                       .error = error};
    empty(frame);
    if (!clv_sized_read(clv_view, &job.view, view, error) || !capture(&job))
        return false;
    snapshot->view = job.view;
    snapshot->view.camera = snapshot->view.cull_camera = NULL;
    snapshot->view.background = NULL;
    snapshot->view.immediates = NULL;
    snapshot->view.immediate_count = 0;
    return true;
}

void clv_frame_end_capture(clv_frame *frame, bool ok, double milliseconds)
{
    if (!ok)
        empty(frame);
    frame->snapshot.state_changes = count_state_changes(&frame->snapshot);
    frame->snapshot.capture_ms = milliseconds;
}

clv_context *clv_frame_context(const clv_frame *frame)
{
    return frame->context;
}

const clv_snapshot *clv_frame_snapshot(const clv_frame *frame)
{
    return &frame->snapshot;
}

const clv_item *clv_frame_item(const clv_frame *frame, uint32_t index)
{
    return index < frame->snapshot.items.count ? &frame->snapshot.items.items[index].item : NULL;
}

static void ray_through(const clv_frustum *frustum, double x, double y, clv_vec3 *origin,
                        clv_vec3 *direction)
{
    clv_vec3 aim = clv_unshear_point(&frustum->shear,
                                     (clv_vec3){(x - frustum->width / 2.0) / frustum->scale,
                                                (frustum->height / 2.0 - y) / frustum->scale, -1});
    clv_vec3 across = clv_add(clv_scale(frustum->right, aim.x), clv_scale(frustum->up, aim.y));
    clv_vec3 start = frustum->orthographic ? clv_add(frustum->eye, across) : frustum->eye;
    clv_vec3 step = frustum->orthographic ? frustum->forward : clv_add(frustum->forward, across);
    *origin = clv_add(start, clv_scale(step, frustum->near_distance));
    *direction = clv_normalize(step);
}

bool clv_frame_ray(const clv_frame *frame, double x, double y, clv_vec3 *origin,
                   clv_vec3 *direction)
{
    for (size_t i = frame->snapshot.camera_passes.count; i-- > 0;) {
        const clv_camera_pass *camera_pass = &frame->snapshot.camera_passes.items[i];
        double across = x - camera_pass->x, down = y - camera_pass->y;
        if (!camera_pass->draws_texture && across >= 0 && across < camera_pass->frustum.width &&
            down >= 0 && down < camera_pass->frustum.height) {
            ray_through(&camera_pass->frustum, across, down, origin, direction);
            return true;
        }
    }
    return false;
}
