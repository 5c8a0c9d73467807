// Copies the view's immediates into the frame, as objects.
#include "base/sized.h"
#include "frame/capture.h"
#include "scene/edit.h"

#include <inttypes.h>

static uint32_t corners_of(clv_topology topology)
{
    return topology == CLV_POLYGONS ? 3 : topology == CLV_LINES ? 2 : 1;
}

// The caller's array may be of an older, smaller clv_immediate.
static clv_immediate immediate_at(const clv_view *view, uint32_t index)
{
    clv_immediate whole = {0};
    memcpy(&whole, (const char *)view->immediates + index * view->immediate_size,
           view->immediate_size);
    return whole;
}

static bool check_immediate(const clv_scene *scene, const clv_immediate *given, clv_error *error)
{
    if (!clv_check_enum("an immediate's topology", given->topology, CLV_SPRITES, error) ||
        !clv_check_id_or_none(scene, CLV_MATERIALS, given->material, error) ||
        !clv_check_layers(scene, given->layers, error) ||
        !clv_check_size("width", given->width, error) ||
        !clv_check_size("a sprite's width", given->sprite_size[0], error) ||
        !clv_check_size("a sprite's height", given->sprite_size[1], error))
        return false;
    if (given->vertex_count % corners_of(given->topology))
        return clv_fail(error, CLV_ERROR_ARGUMENT,
                        "%" PRIu32 " vertices are not a multiple of %" PRIu32, given->vertex_count,
                        corners_of(given->topology));
    if (given->vertex_count && !given->positions)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "vertices need positions");
    for (uint32_t i = 0; i < given->vertex_count; i++)
        if (!clv_check_vector("a position", given->positions[i], error) ||
            (given->colors && !clv_check_color("a colour", given->colors[i], error)))
            return false;
    for (size_t i = 0; given->uvs && i < 2 * (size_t)given->vertex_count; i++)
        if (!isfinite(given->uvs[i]))
            return clv_fail(error, CLV_ERROR_ARGUMENT, "uvs must be finite, not %g", given->uvs[i]);
    return true;
}

static bool check_immediates(const clv_capture *job, size_t *vertex_count)
{
    const clv_view *view = &job->view;
    if (!view->immediates)
        return clv_fail(job->error, CLV_ERROR_ARGUMENT, "immediate_count needs immediates");
    if (!clv_size_is_known(view->immediate_size, sizeof(clv_immediate)))
        return clv_fail(job->error, CLV_ERROR_ARGUMENT,
                        "a clv_view has an immediate_size of %zu, and this library's is %zu: "
                        "start it from clv_view_default()",
                        view->immediate_size, sizeof(clv_immediate));
    uint64_t primitives = 0;
    for (uint32_t i = 0; i < view->immediate_count; i++) {
        clv_immediate given = immediate_at(view, i);
        primitives += given.vertex_count / corners_of(given.topology);
        if (!clv_check_primitive_count(primitives, job->error) ||
            !check_immediate(job->scene, &given, job->error)) {
            clv_error_prefix(job->error, "immediates[%" PRIu32 "]", i);
            return false;
        }
        *vertex_count += given.vertex_count;
    }
    return true;
}

// One origin for all, so that those which share a vertex round it alike.
static clv_vec3 choose_origin(const clv_view *view)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < view->immediate_count; i++) {
        clv_immediate given = immediate_at(view, i);
        for (uint32_t k = 0; k < given.vertex_count; k++)
            box = clv_box_include(box, given.positions[k]);
    }
    return clv_box_centre(box);
}

// Every mesh counts its vertices from 0, so one list of corners and one of triangles serve all.
// Immediates are unlit, so one list of normals does too.
static bool make_room(const clv_capture *job, size_t vertex_count)
{
    clv_frame *frame = job->frame;
    if (!clv_capture_resize(job, &frame->immediates, job->view.immediate_count) ||
        !clv_capture_resize(job, &frame->positions, vertex_count + 1) ||
        !clv_capture_resize(job, &frame->normals, vertex_count + 1) ||
        !clv_capture_resize(job, &frame->uvs, vertex_count + 1) ||
        !clv_capture_resize(job, &frame->colors, vertex_count) ||
        !clv_capture_resize(job, &frame->corners, vertex_count) ||
        !clv_capture_resize(job, &frame->triangles, vertex_count / 3))
        return false;
    for (uint32_t i = 0; i < vertex_count; i++) {
        frame->corners.items[i] = i;
        frame->normals.items[i] = (clv_vec3f){0, 0, 1};
    }
    frame->positions.items[vertex_count] = frame->normals.items[vertex_count] = (clv_vec3f){0};
    for (uint32_t i = 0; i < vertex_count / 3; i++)
        frame->triangles.items[i] = (clv_triangle){{3 * i, 3 * i + 1, 3 * i + 2}, 0};
    return true;
}

static clv_mesh copy_mesh(const clv_frame *frame, const clv_immediate *given, clv_vec3 origin,
                          size_t first_vertex)
{
    clv_mesh mesh = {.topology = given->topology,
                     .origin = origin,
                     .geometry = {.positions = frame->positions.items + first_vertex,
                                  .vertex_count = given->vertex_count},
                     .primitive_count = given->vertex_count / corners_of(given->topology)};
    clv_geometry *geometry = &mesh.geometry;
    if (given->topology == CLV_POLYGONS) {
        geometry->normals = frame->normals.items;
        geometry->triangles = frame->triangles.items;
        geometry->triangle_count = mesh.primitive_count;
    } else {
        mesh.corners = frame->corners.items;
    }
    for (uint32_t i = 0; i < given->vertex_count; i++)
        geometry->positions[i] = clv_narrow(clv_sub(given->positions[i], origin));
    if (given->uvs)
        geometry->uvs[0] = memcpy(frame->uvs.items + first_vertex, given->uvs,
                                  given->vertex_count * sizeof(clv_uv));
    if (given->colors) {
        geometry->colors = frame->colors.items + first_vertex;
        for (uint32_t i = 0; i < given->vertex_count; i++)
            geometry->colors[i] = clv_vertex_color(given->colors[i]);
    }
    clv_mesh_measure(&mesh);
    return mesh;
}

static float size_of(const clv_immediate *given, int axis)
{
    return given->topology == CLV_SPRITES && given->sprite_size[axis] > 0 ? given->sprite_size[axis]
                                                                          : given->width;
}

bool clv_capture_immediates(clv_capture *job)
{
    clv_frame *frame = job->frame;
    size_t vertex_count = 0, first_vertex = 0;
    if (!job->view.immediate_count)
        return true;
    if (!check_immediates(job, &vertex_count) || !make_room(job, vertex_count))
        return false;
    clv_vec3 origin = choose_origin(&job->view);
    for (uint32_t i = 0; i < job->view.immediate_count; i++) {
        clv_immediate given = immediate_at(&job->view, i);
        if (!given.vertex_count)
            continue;
        frame->immediates.items[i] = copy_mesh(frame, &given, origin, first_vertex);
        first_vertex += given.vertex_count;
        clv_object object = {.mesh = &frame->immediates.items[i],
                             .to_world = clv_affine_identity(),
                             .layers = given.layers ? given.layers & clv_defined_layers(job->scene)
                                                    : clv_layer_bit(CLV_LAYER_IMMEDIATE),
                             .node = CLV_NONE,
                             .mesh_id = CLV_NONE,
                             .material = given.material,
                             .container = frame->containers.count ? 0 : CLV_NONE,
                             .lone_mesh = CLV_NONE,
                             .leader = (uint32_t)frame->objects.count,
                             .bucket = CLV_DEFAULT_BUCKET,
                             .size = {size_of(&given, 0), size_of(&given, 1)}};
        clv_capture_scale_marks(job, &object);
        if (!clv_capture_add_object(job, &object))
            return false;
    }
    return true;
}
