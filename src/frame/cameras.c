// Chooses the cameras of a frame, puts them in order, and works out their frustums.
#include "base/maths.h"
#include "base/sized.h"
#include "base/sort.h"
#include "frame/capture.h"

// The near distance of a camera that has none: a share of the scene's size or, where the camera
// looks at a detail of a vast scene, of the distance to that.
static const double near_share_of_scene = 1e-5, near_share_of_target = 1e-2;

// Each camera multiplies what a frame holds, so a small scene could ask for any amount of memory.
enum { MAX_DRAWN_TEXELS = CLV_MAX_IMAGE_SIDE * CLV_MAX_IMAGE_SIDE, MAX_LISTED = 4 * CLV_MAX_NODES };

typedef struct planner {
    clv_capture *job;
    clv_layers begun; // The layers for whose objects the textures have been, or are being, drawn.
    clv_layers ended;
    uint64_t texels; // That the cameras draw.
} planner;

// OpenCV counts from the centre of a pixel, and its y runs down.
static void calibrate(clv_frustum *frustum, const clv_intrinsics *given)
{
    frustum->orthographic = false;
    frustum->scale = given->fy;
    frustum->shear = (clv_shear){given->fx / given->fy - 1, -given->skew / given->fy,
                                 (given->cx - (frustum->width - 1) / 2.0) / given->fy,
                                 ((frustum->height - 1) / 2.0 - given->cy) / given->fy};
}

static clv_frustum frustum_for(const clv_capture *job, const clv_camera *camera, int width,
                               int height)
{
    clv_vec3 sight = clv_sub(camera->target, camera->eye);
    clv_frustum frustum = {.eye = camera->eye,
                           .forward = clv_normalize(sight),
                           .near_distance = camera->near_distance,
                           .far_distance =
                               camera->far_distance > 0 ? camera->far_distance : INFINITY,
                           .target_depth = clv_length(sight),
                           .width = width,
                           .height = height,
                           .orthographic = camera->ortho > 0};
    frustum.right = clv_normalize(clv_cross(frustum.forward, camera->up));
    frustum.up = clv_cross(frustum.right, frustum.forward);
    frustum.scale =
        height / (frustum.orthographic ? camera->ortho : 2 * clv_tan_degrees(camera->fov / 2));
    if (camera->intrinsics.fx != 0)
        calibrate(&frustum, &camera->intrinsics);
    if (frustum.near_distance == 0) {
        double by_scene = job->scene_size * near_share_of_scene;
        double by_target = clv_length(sight) * near_share_of_target;
        frustum.near_distance = by_scene > 0 ? CLV_MIN(by_scene, by_target) : by_target;
    }
    return frustum;
}

static bool place_camera(const clv_capture *job, clv_camera *camera)
{
    if (clv_camera_to_world(job->scene, job->view.time, camera, job->error))
        return true;
    if (camera->name && camera->name[0])
        clv_error_prefix(job->error, "camera \"%s\"", camera->name);
    return false;
}

static clv_layers layers_seen(const clv_capture *job, const clv_camera *camera)
{
    return camera->layers & job->view.layers & (job->layers_in_use[0] | job->layers_in_use[1]);
}

static bool add_camera_pass(const clv_capture *job, clv_camera_pass *camera_pass,
                            const clv_camera *camera)
{
    const clv_snapshot *listed = job->snapshot;
    if (CLV_MAX(listed->items.count, listed->placed_parts.count) + listed->lights.count >
        MAX_LISTED)
        return clv_fail(job->error, CLV_ERROR_LIMIT,
                        "the cameras together see past the limit of %d objects and lights",
                        MAX_LISTED);
    return clv_capture_passes(job, camera_pass, layers_seen(job, camera)) &&
           clv_capture_push(job, &job->snapshot->camera_passes, *camera_pass);
}

static bool add_texture_camera_pass(planner *plan, clv_camera_id id)
{
    const clv_capture *job = plan->job;
    clv_camera camera = job->scene->cameras.items[id];
    plan->texels += (uint64_t)camera.texture_width * (uint64_t)camera.texture_height;
    if (plan->texels > MAX_DRAWN_TEXELS)
        return clv_fail(job->error, CLV_ERROR_LIMIT,
                        "the cameras' textures are past the limit of %d texels in all",
                        MAX_DRAWN_TEXELS);
    if (!place_camera(job, &camera))
        return false;
    clv_camera_pass camera_pass = {
        .frustum = frustum_for(job, &camera, camera.texture_width, camera.texture_height),
        .draws_texture = true,
        .has_background = true,
        .background = camera.has_background ? camera.background : job->scene->settings.background};
    job->frame->cameras.items[id].camera_pass = (uint32_t)job->snapshot->camera_passes.count;
    return add_camera_pass(job, &camera_pass, &camera);
}

static bool add_textures_of(planner *plan, clv_layers layers);

// Cameras that see a layer which is still waiting for its textures are part of a cycle. They come
// last, so that they miss as little as possible.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than there are layers.
static bool add_textures_of_layer(planner *plan, clv_layers layer, bool cyclic)
{
    const clv_capture *job = plan->job;
    for (size_t i = 0; i < job->scene->cameras.count; i++) {
        clv_camera_id id = (uint32_t)job->frame->camera_order.items[i];
        clv_camera_use *use = &job->frame->cameras.items[id];
        clv_layers seen = layers_seen(job, &job->scene->cameras.items[id]);
        if (use->is_planned || !(use->shown_in & layer) ||
            (!cyclic && (seen & plan->begun & ~plan->ended)))
            continue;
        use->is_planned = true;
        if (!add_textures_of(plan, seen) || !add_texture_camera_pass(plan, id))
            return false;
    }
    return true;
}

// Adds a camera pass for each texture that the objects of these layers show.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than there are layers.
static bool add_textures_of(planner *plan, clv_layers layers)
{
    while (layers & ~plan->begun) {
        clv_layers layer = clv_layer_bit(clv_first_layer(layers & ~plan->begun));
        plan->begun |= layer;
        if (!add_textures_of_layer(plan, layer, false) || !add_textures_of_layer(plan, layer, true))
            return false;
        plan->ended |= layer;
    }
    return true;
}

// Rounds each edge on its own, so that viewports which meet leave no gap.
static int pixel_at(double fraction, int size)
{
    return (int)clv_clamp(floor(fraction * size + 0.5), 0, size);
}

// Their origin is the centre of the first pixel.
static void scale_intrinsics(clv_intrinsics *given, double scale)
{
    double shift = (scale - 1) / 2;
    *given = (clv_intrinsics){given->fx * scale, given->fy * scale, given->cx * scale + shift,
                              given->cy * scale + shift, given->skew * scale};
}

static bool add_picture_camera_pass(const clv_capture *job, clv_camera camera)
{
    const clv_view *view = &job->view;
    if (!place_camera(job, &camera))
        return false;
    if (view->orbit != 0)
        clv_camera_orbit(&camera, view->orbit);
    scale_intrinsics(&camera.intrinsics, view->pixel_scale);
    const double *port = camera.viewport;
    clv_camera_pass camera_pass = {.x = pixel_at(port[0], view->width),
                                   .y = pixel_at(port[1], view->height),
                                   .has_background = camera.has_background,
                                   .background =
                                       view->background ? *view->background : camera.background,
                                   .has_cull_frustum = view->cull_camera != NULL};
    int width = pixel_at(port[0] + port[2], view->width) - camera_pass.x;
    int height = pixel_at(port[1] + port[3], view->height) - camera_pass.y;
    if (!width || !height)
        return true;
    camera_pass.frustum = frustum_for(job, &camera, width, height);
    if (camera_pass.has_cull_frustum) {
        clv_camera culler = clv_camera_default();
        if (!clv_sized_read(clv_camera, &culler, view->cull_camera, job->error) ||
            !place_camera(job, &culler))
            return false;
        camera_pass.cull_frustum = frustum_for(job, &culler, width, height);
    }
    return add_camera_pass(job, &camera_pass, &camera);
}

static void note_shown_textures(const clv_capture *job, const clv_object *object)
{
    for (int side = 0; side < 2 && object->faces.sides[side] != CLV_NONE; side++) {
        for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++) {
            const clv_texture_map *map =
                &job->snapshot->shadings.items[object->faces.sides[side]].maps[slot];
            if (map->source == CLV_TEXELS_CAMERA)
                job->frame->cameras.items[map->camera_pass].shown_in |= object->layers;
        }
    }
}

// A texture with no camera pass is shown only by objects that no camera sees.
static void link_shadings_to_camera_passes(const clv_capture *job)
{
    for (size_t i = 0; i < job->snapshot->shadings.count; i++) {
        for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++) {
            clv_texture_map *map = &job->snapshot->shadings.items[i].maps[slot];
            if (map->source != CLV_TEXELS_CAMERA)
                continue;
            map->camera_pass = job->frame->cameras.items[map->camera_pass].camera_pass;
            if (map->camera_pass == CLV_NONE)
                map->source = CLV_TEXELS_NONE;
        }
    }
}

static bool list_cameras(const clv_capture *job)
{
    clv_frame *frame = job->frame;
    size_t count = job->scene->cameras.count;
    if (!clv_capture_resize(job, &frame->cameras, count) ||
        !clv_capture_resize(job, &frame->camera_order, 2 * count + 1))
        return false;
    bool any_texture = false;
    for (uint32_t id = 0; id < count; id++) {
        const clv_camera *camera = &job->scene->cameras.items[id];
        frame->cameras.items[id] = (clv_camera_use){.camera_pass = CLV_NONE};
        frame->camera_order.items[id] = clv_keyed(clv_int_key(camera->priority), id);
        any_texture |= camera->texture != NULL;
    }
    clv_sort_keyed(frame->camera_order.items, frame->camera_order.items + count, count);
    for (size_t i = 0; any_texture && i < frame->objects.count; i++)
        note_shown_textures(job, &frame->objects.items[i]);
    return true;
}

static bool draws_picture(const clv_camera *camera)
{
    return !camera->texture && !camera->standby;
}

// The layers that the scene's own cameras show in the picture. False if none of them draws it.
static bool has_picture_cameras(const clv_capture *job, clv_layers *seen)
{
    bool any = false;
    for (size_t id = 0; id < job->scene->cameras.count; id++) {
        const clv_camera *camera = &job->scene->cameras.items[id];
        any |= draws_picture(camera);
        *seen |= draws_picture(camera) ? layers_seen(job, camera) : 0;
    }
    return any;
}

static bool add_scene_cameras(planner *plan, clv_layers seen)
{
    const clv_capture *job = plan->job;
    if (!add_textures_of(plan, seen))
        return false;
    for (size_t i = 0; i < job->scene->cameras.count; i++) {
        const clv_camera *camera =
            &job->scene->cameras.items[(uint32_t)job->frame->camera_order.items[i]];
        if (draws_picture(camera) && !add_picture_camera_pass(job, *camera))
            return false;
    }
    return true;
}

static bool choose_camera(const clv_capture *job, clv_camera *camera)
{
    const clv_scene *scene = job->scene;
    if (job->view.camera)
        return clv_sized_read(clv_camera, camera, job->view.camera, job->error);
    if (scene->settings.start_camera != CLV_NONE)
        return clv_camera_get(scene, scene->settings.start_camera, camera);
    clv_vec3 min, max;
    if (!clv_scene_bounds(scene, job->view.time, &min, &max))
        return true;
    clv_framing framing = clv_framing_default();
    framing.aspect = (double)job->view.width / job->view.height;
    framing.time = job->view.time;
    framing.azimuth = scene->settings.azimuth;
    framing.elevation = scene->settings.elevation;
    framing.zoom = scene->settings.zoom;
    job->snapshot->fog_density = 0;
    return clv_camera_frame(scene, &framing, camera, job->error);
}

static bool add_camera_passes(planner *plan)
{
    const clv_capture *job = plan->job;
    const clv_settings *settings = &job->scene->settings;
    clv_layers seen = 0;
    if (!job->view.camera && settings->start_camera == CLV_NONE && settings->use_cameras &&
        has_picture_cameras(job, &seen))
        return add_scene_cameras(plan, seen);
    clv_camera camera = clv_camera_default();
    return choose_camera(job, &camera) && add_textures_of(plan, layers_seen(job, &camera)) &&
           add_picture_camera_pass(job, camera);
}

bool clv_capture_camera_passes(clv_capture *job)
{
    if (!list_cameras(job) || !add_camera_passes(&(planner){.job = job}))
        return false;
    link_shadings_to_camera_passes(job);
    return true;
}
