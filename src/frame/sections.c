// Gives each object what the cutaways leave of its mesh, and adds the caps and their lines.
#include "frame/capture.h"
#include "scene/cutaways.h"
#include "section/hatching.h"

// Of the width of the outlines.
static const float hatch_share = 0.6F;

static uint32_t cutaways_of(const clv_capture *job, const clv_object *object)
{
    bool can_be_cut =
        !object->screen && !object->follows_eye && !clv_box_is_empty(object->mesh->bounds);
    return can_be_cut ? clv_cutaways_of(job->scene, &job->scene->nodes.items[object->node].def) : 0;
}

static bool list_objects(const clv_capture *job)
{
    clv_frame *frame = job->frame;
    for (size_t i = 0; i < frame->poses.objects.count; i++) {
        clv_object *object = &frame->objects.items[frame->poses.objects.items[i].object];
        object->in_view = cutaways_of(job, object) != 0;
    }
    if (!clv_capture_deform(job, CLV_ALL_LAYERS))
        return false;
    for (uint32_t i = 0; i < frame->objects.count; i++) {
        const clv_object *object = &frame->objects.items[i];
        clv_cut_object cut = {object->mesh, object->to_world, cutaways_of(job, object), i, NULL};
        if (cut.cutaways && object->layers &&
            !clv_capture_push(job, &frame->sectioner.objects, cut))
            return false;
    }
    return true;
}

// The polygons of a dynamic mesh need a container of their own.
static bool place_alone(clv_capture *job, clv_object *object)
{
    clv_placed_container container = {.to_world = object->to_world, .parent = object->container};
    object->lone_mesh = job->lone_mesh_count++;
    object->container = (uint32_t)job->frame->containers.count;
    return clv_capture_push(job, &job->frame->containers, container);
}

static const clv_cutaway *cutaway_of(const clv_capture *job, const clv_cap *cap)
{
    return &job->scene->cutaways[cap->plane / CLV_MAX_CUTAWAY_PLANES];
}

// A copy of the object that a cap belongs to, ready to be added.
static clv_object object_like(const clv_capture *job, const clv_cap *cap)
{
    const clv_frame *frame = job->frame;
    clv_object object = frame->objects.items[frame->sectioner.objects.items[cap->object].tag];
    object.leader = (uint32_t)frame->objects.count;
    return object;
}

static bool add_cap(clv_capture *job, const clv_cap *cap)
{
    clv_object object = object_like(job, cap);
    object.mesh = cap->mesh;
    object.is_outlined_cap = cutaway_of(job, cap)->outlined;
    clv_placed_cap placed = {cap->mesh,   object.to_world, object.layers,
                             object.node, object.material, cap->plane};
    return clv_capture_push(job, &job->frame->caps, placed) && place_alone(job, &object) &&
           clv_capture_add_object(job, &object);
}

static clv_mesh *make_lines(clv_context *context, const clv_cap_lines *lines, clv_color color)
{
    clv_mesh *mesh = clv_mesh_create(context);
    if (!mesh || !(mesh->corners = clv_alloc(context, lines->count, sizeof *mesh->corners)) ||
        !clv_vertices_resize(context, mesh->geometry.attributes,
                             clv_attribute_bit(CLV_POSITIONS) | clv_attribute_bit(CLV_COLORS),
                             lines->count)) {
        clv_release(mesh);
        return NULL;
    }
    mesh->topology = CLV_LINES;
    mesh->origin = lines->items[0];
    mesh->geometry.vertex_count = (uint32_t)lines->count;
    mesh->primitive_count = (uint32_t)lines->count / 2;
    for (uint32_t i = 0; i < lines->count; i++) {
        mesh->corners[i] = i;
        mesh->geometry.positions[i] = clv_narrow(clv_sub(lines->items[i], mesh->origin));
        mesh->geometry.colors[i] = clv_vertex_color(color);
    }
    clv_mesh_measure(mesh);
    return mesh;
}

// Takes the lines, and leaves none.
static bool add_lines(clv_capture *job, const clv_cap *cap, clv_cap_lines *lines, clv_color color,
                      float width)
{
    if (!lines->count)
        return true;
    clv_object object = object_like(job, cap);
    object.mesh = make_lines(job->context, lines, color);
    object.to_world = clv_affine_identity();
    object.material = object.lone_mesh = CLV_NONE;
    object.container = 0;
    object.size[0] = object.size[1] = width;
    lines->count = 0;
    bool ok = object.mesh ? clv_capture_hold(job, object.mesh) : clv_fail_memory(job->error);
    clv_release(object.mesh);
    return ok && clv_capture_add_object(job, &object);
}

// Where a part is outlined anyway, so are its caps. Elsewhere lines cost less than finding edges.
static bool decorate_cap(clv_capture *job, clv_hatcher *hatcher, uint32_t index,
                         clv_cap_lines *lines)
{
    const clv_cap *cap = &hatcher->sectioner->caps.items[index];
    const clv_cutaway *cutaway = cutaway_of(job, cap);
    clv_object object = object_like(job, cap);
    const clv_shading *shading = &job->snapshot->shadings.items[object.faces.sides[0]];
    clv_edge_style style = shading->outline;
    if (shading->color.a == 0 && style.edges == CLV_EDGES_NONE && job->view.opacity < 0)
        return true;
    bool refuses_edges = object.material != CLV_NONE &&
                         job->scene->materials.items[object.material].edges == CLV_EDGES_NONE;
    bool needs_outline = cutaway->outlined && style.edges == CLV_EDGES_NONE && !refuses_edges;
    if (cutaway->hatch_spacing > 0 && !clv_hatch_cap(hatcher, index, lines))
        return clv_fail_memory(job->error);
    if (!add_lines(job, cap, lines, style.color, style.width * hatch_share))
        return false;
    if (needs_outline && !clv_outline_cap(hatcher->sectioner, index, lines))
        return clv_fail_memory(job->error);
    return add_lines(job, cap, lines, style.color, style.width);
}

static bool add_caps(clv_capture *job)
{
    const clv_sectioner *sectioner = &job->frame->sectioner;
    if (!sectioner->caps.count)
        return true;
    clv_hatcher hatcher;
    clv_cap_lines lines = {0};
    bool ok = clv_hatcher_start(&hatcher, sectioner, job->scene) || clv_fail_memory(job->error);
    for (uint32_t i = 0; ok && i < sectioner->caps.count; i++)
        ok = add_cap(job, &sectioner->caps.items[i]);
    for (uint32_t i = 0; ok && i < sectioner->caps.count; i++)
        ok = decorate_cap(job, &hatcher, i, &lines);
    clv_hatcher_free(&hatcher);
    clv_array_free(job->context, &lines);
    return ok;
}

bool clv_capture_sections(clv_capture *job)
{
    clv_sectioner *sectioner = &job->frame->sectioner;
    sectioner->objects.count = 0;
    if (job->scene->cutaway_count && !list_objects(job))
        return false;
    if (!clv_sectioner_run(sectioner, job->scene))
        return clv_fail_memory(job->error);
    if (!add_caps(job))
        return false;
    for (size_t i = 0; i < sectioner->objects.count; i++) {
        const clv_cut_object *cut = &sectioner->objects.items[i];
        clv_object *object = &job->frame->objects.items[cut->tag];
        object->layers = cut->kept ? object->layers : 0;
        if (!cut->kept || cut->kept == cut->mesh)
            continue;
        object->mesh = cut->kept;
        if (object->mesh->topology == CLV_POLYGONS && object->lone_mesh == CLV_NONE &&
            !place_alone(job, object))
            return false;
    }
    return true;
}
