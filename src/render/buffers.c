// A visibility buffer (Burns and Hunt, 2013): the rasteriser says which triangle is on top at each
// pixel, and all else is worked out afterwards, in doubles, where the pixel's ray meets it.
#include "base/error.h"
#include "base/pool.h"
#include "base/sized.h"
#include "render/draw.h"
#include "render/renderer.h"

#include <cleave/buffers.h>

// An object has an item in each pass that draws it, and a hit tells only its submission and layer.
typedef struct item_link {
    uint32_t next; // Another item of the same object, or CLV_NONE.
    clv_layer_id layer;
} item_link;

typedef struct resolver {
    const clv_snapshot *snapshot;
    clv_buffers buffers;
    clv_probe_hit *fronts;
    size_t camera_pass;
    uint32_t *first_items; // By submission, for that camera pass.
    item_link *links;      // By item.
} resolver;

// What neighbouring pixels mostly share.
typedef struct seen_object {
    uint32_t submission;
    clv_layer_id layer;
    const clv_draw_item *item; // NULL if it counts as nothing.
    const clv_geometry *geometry;
    uint32_t first_triangle;
    clv_affine to_view, normals_to_world;
    bool mirrored;
} seen_object;

typedef struct surface_point {
    double depth;
    int32_t object, triangle;
    clv_vec3 normal;
} surface_point;

static const surface_point nothing = {INFINITY, -1, -1, {0, 0, 0}};

static const clv_frustum *frustum_of(const resolver *job)
{
    return &job->snapshot->camera_passes.items[job->camera_pass].frustum;
}

static bool is_sky(const clv_snapshot *snapshot, const clv_draw_item *item)
{
    uint32_t front = item->faces.sides[0];
    return front != CLV_NONE && snapshot->shadings.items[front].is_sky;
}

static seen_object find_object(const resolver *job, const clv_probe_hit *hit)
{
    const clv_snapshot *snapshot = job->snapshot;
    seen_object seen = {hit->submission, .layer = hit->layer};
    uint32_t index = job->first_items[hit->submission];
    while (index != CLV_NONE && job->links[index].layer != hit->layer)
        index = job->links[index].next;
    if (index == CLV_NONE || is_sky(snapshot, &snapshot->items.items[index]))
        return seen;
    seen.item = &snapshot->items.items[index];
    seen.geometry = &seen.item->geometry;
    const clv_affine *to_world = &seen.item->to_world;
    if (seen.item->part != CLV_NONE) {
        const clv_instance *instance = &snapshot->instances.items[seen.item->instance];
        seen.geometry = &instance->merged->geometry;
        seen.first_triangle = instance->merged->parts[seen.item->part].first_triangle;
        to_world = &instance->to_world;
    }
    seen.to_view = clv_frustum_to_view(frustum_of(job), to_world);
    seen.normals_to_world = clv_affine_for_normals(to_world);
    seen.mirrored = clv_affine_determinant(to_world) < 0;
    return seen;
}

static clv_vec3 normal_at(const seen_object *seen, const uint32_t corners[3],
                          const double weights[3], bool from_behind)
{
    const clv_geometry *geometry = seen->geometry;
    clv_vec3 at[3], smooth = {0, 0, 0};
    for (int k = 0; k < 3; k++) {
        at[k] = clv_widen(geometry->positions[corners[k]]);
        smooth = clv_add(smooth, clv_scale(clv_widen(geometry->normals[corners[k]]), weights[k]));
    }
    clv_vec3 face = clv_cross(clv_sub(at[1], at[0]), clv_sub(at[2], at[0]));
    face = clv_scale(face, from_behind ? -1 : 1);
    double agreement = clv_dot(smooth, face);
    clv_vec3 own = agreement == 0 ? face : clv_scale(smooth, agreement < 0 ? -1 : 1);
    return clv_map_direction(&seen->normals_to_world, own);
}

// Snapping lets a triangle cover a centre that lies just outside it. The weights are then clamped,
// since the plane of one that is seen edge-on may be met anywhere.
static void meet_triangle(const resolver *job, const seen_object *seen, uint32_t triangle, int x,
                          int y, surface_point *point)
{
    const clv_frustum *frustum = frustum_of(job);
    const uint32_t *corners = seen->geometry->triangles[triangle].corners;
    double across = (x + 0.5 - frustum->width / 2.0) / frustum->scale,
           up = (frustum->height / 2.0 - y - 0.5) / frustum->scale;
    clv_vec3 at[3]; // x and y are measured from the ray, and z is the depth.
    for (int k = 0; k < 3; k++) {
        clv_vec3 own =
            clv_map_point(&seen->to_view, clv_widen(seen->geometry->positions[corners[k]]));
        double w = frustum->orthographic ? 1 : -own.z;
        at[k] = (clv_vec3){own.x - across * w, own.y - up * w, -own.z};
    }
    double weights[3], area = 0, total = 0, depth = 0;
    for (int k = 0; k < 3; k++) {
        clv_vec3 next = at[(k + 1) % 3], last = at[(k + 2) % 3];
        area += weights[k] = next.x * last.y - next.y * last.x;
    }
    double on_plane = (weights[0] * at[0].z + weights[1] * at[1].z + weights[2] * at[2].z) / area;
    for (int k = 0; k < 3; k++) {
        total += weights[k] = CLV_MAX(area < 0 ? -weights[k] : weights[k], 0);
        depth += weights[k] * at[k].z;
    }
    if (isfinite(on_plane) && total > 0)
        point->depth = clv_clamp(depth / total, frustum->near_distance, frustum->far_distance);
    uint32_t index = triangle - seen->first_triangle;
    if (seen->item->source_triangles)
        index = seen->item->source_triangles[index];
    point->triangle = index == CLV_NONE ? -1 : (int32_t)index;
    if (!job->buffers.normal)
        return;
    for (int k = 0; k < 3; k++)
        weights[k] = total > 0 ? weights[k] / total : 1;
    clv_vec3 normal = normal_at(seen, corners, weights, (area < 0) != seen->mirrored);
    if (isnormal(clv_length(normal)))
        point->normal = clv_normalize(normal);
}

static void store(const clv_buffers *buffers, size_t pixel, const surface_point *point)
{
    if (buffers->depth)
        buffers->depth[pixel] = (float)point->depth;
    if (buffers->object)
        buffers->object[pixel] = point->object;
    if (buffers->triangle)
        buffers->triangle[pixel] = point->triangle;
    for (int axis = 0; buffers->normal && axis < 3; axis++)
        buffers->normal[3 * pixel + (size_t)axis] = (float)clv_component(point->normal, axis);
}

static void resolve_row(void *data, size_t y, int worker)
{
    (void)worker;
    const resolver *job = data;
    const clv_camera_pass *camera_pass = &job->snapshot->camera_passes.items[job->camera_pass];
    size_t pixel =
        ((size_t)camera_pass->y + y) * (size_t)job->snapshot->view.width + (size_t)camera_pass->x;
    seen_object seen = {.submission = CLV_NONE};
    for (int x = 0; x < camera_pass->frustum.width; x++, pixel++) {
        const clv_probe_hit *hit = &job->fronts[pixel];
        if (hit->submission == CLV_NONE || hit->camera_pass != (uint16_t)job->camera_pass) {
            if (camera_pass->has_background)
                store(&job->buffers, pixel, &nothing);
            continue;
        }
        if (hit->submission != seen.submission || hit->layer != seen.layer)
            seen = find_object(job, hit);
        surface_point point = nothing;
        if (seen.item) {
            clv_node_id node = seen.item->item.node;
            point = (surface_point){hit->depth, node == CLV_NONE ? -1 : (int32_t)node, -1,
                                    clv_scale(camera_pass->frustum.forward, -1)};
            if (seen.item->topology == CLV_POLYGONS)
                meet_triangle(job, &seen, hit->triangle, x, (int)y, &point);
        }
        store(&job->buffers, pixel, &point);
    }
}

static void clear_row(void *data, size_t y, int worker)
{
    (void)worker;
    const resolver *job = data;
    size_t width = (size_t)job->snapshot->view.width;
    for (size_t pixel = y * width; pixel < (y + 1) * width; pixel++) {
        job->fronts[pixel].submission = CLV_NONE;
        store(&job->buffers, pixel, &nothing);
    }
}

static void link_items(const resolver *job, size_t submission_count)
{
    const clv_snapshot *snapshot = job->snapshot;
    clv_range passes = snapshot->camera_passes.items[job->camera_pass].passes;
    for (size_t i = 0; i < submission_count; i++)
        job->first_items[i] = CLV_NONE;
    for (uint32_t i = passes.first; i < passes.first + passes.count; i++) {
        const clv_draw_pass *pass = &snapshot->passes.items[i];
        for (uint32_t k = pass->items.first; k < pass->items.first + pass->items.count; k++) {
            uint32_t *first = &job->first_items[snapshot->items.items[k].item.submission];
            // Passes may share their items.
            uint32_t listed = *first;
            while (listed != CLV_NONE && listed != k)
                listed = job->links[listed].next;
            if (listed == k)
                continue;
            job->links[k] = (item_link){*first, pass->layer};
            *first = k;
        }
    }
}

static bool fill(clv_renderer *renderer, resolver *job, clv_error *error)
{
    clv_context *context = renderer->context;
    const clv_snapshot *snapshot = job->snapshot;
    int width = snapshot->view.width, height = snapshot->view.height;
    size_t pixels = (size_t)width * (size_t)height, submission_count = 1;
    for (size_t i = 0; i < snapshot->items.count; i++)
        submission_count =
            CLV_MAX(submission_count, (size_t)snapshot->items.items[i].item.submission + 1);
    job->fronts = clv_alloc(context, pixels, sizeof *job->fronts);
    job->first_items = clv_alloc(context, submission_count, sizeof *job->first_items);
    job->links = clv_alloc(context, snapshot->items.count + 1, sizeof *job->links);
    clv_image unseen = {clv_alloc(context, pixels, 4), width, height, (ptrdiff_t)width * 4,
                        CLV_RGBA};
    bool ok =
        (job->fronts && job->first_items && job->links && unseen.pixels) || clv_fail_memory(error);
    if (ok) {
        clv_parallel_for(context, (size_t)height, clear_row, job);
        clv_probe probe = {{0, 0, width, height}, .fronts = job->fronts};
        ok = clv_draw_probed(renderer, renderer->frame, &unseen, &probe, error);
    }
    for (; ok && job->camera_pass < snapshot->camera_passes.count; job->camera_pass++) {
        if (snapshot->camera_passes.items[job->camera_pass].draws_texture)
            continue;
        link_items(job, submission_count);
        clv_parallel_for(context, (size_t)frustum_of(job)->height, resolve_row, job);
    }
    clv_free(context, unseen.pixels);
    clv_free(context, job->links);
    clv_free(context, job->first_items);
    clv_free(context, job->fronts);
    return ok;
}

bool clv_render_buffers(clv_renderer *renderer, const clv_scene *scene, const clv_view *view,
                        const clv_buffers *buffers, clv_error *error)
{
    resolver job = {clv_frame_snapshot(renderer->frame), .buffers = clv_buffers_default()};
    clv_view plain = clv_view_default();
    if (!clv_sized_read(clv_view, &plain, view, error) ||
        !clv_sized_read(clv_buffers, &job.buffers, buffers, error))
        return false;
    plain.samples = 1;
    plain.shade = CLV_SHADE_UNLIT;
    plain.shadows = plain.ground_shadow = false;
    plain.outline = clv_view_default().outline;
    plain.fragment_limit = -1;
    bool ok = clv_frame_capture(renderer->frame, scene, &plain, error);
    return ok && fill(renderer, &job, error);
}
