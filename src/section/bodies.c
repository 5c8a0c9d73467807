// Groups the objects into bodies, and cuts those whose meshes or planes have changed.
#include "base/pool.h"
#include "base/sort.h"
#include "scene/cutaways.h"
#include "scene/dynamic.h"
#include "section/body.h"

#include <float.h>

// Cutting one body -------------------------------------------------------------------------------

static void place_planes(clv_plane_set used, const clv_plane *given, const clv_mesh *mesh,
                         clv_section_planes *planes)
{
    clv_box box = clv_mesh_local_bounds(mesh);
    planes->used = used;
    for (; used; used &= used - 1) {
        uint32_t index = clv_first_plane(used);
        clv_plane plane = given[index];
        double reach = 0;
        for (int axis = 0; axis < 3; axis++)
            reach += fabs(clv_component(plane.normal, axis)) *
                     fmax(-clv_component(box.min, axis), clv_component(box.max, axis));
        planes->planes[index] = (clv_plane){plane.normal, clv_plane_distance(plane, mesh->origin)};
        planes->tolerances[index] = FLT_EPSILON * reach + 4 * DBL_EPSILON * fabs(plane.offset);
    }
}

void clv_body_planes_for(const clv_body *body, const clv_mesh *mesh, clv_section_planes *planes)
{
    place_planes(body->used, body->planes, mesh, planes);
}

static void forget_cut(clv_body *body)
{
    for (uint32_t i = 0; i < body->piece_count; i++) {
        clv_release(body->pieces[i].kept);
        body->pieces[i].kept = NULL;
    }
    while (body->caps.count)
        clv_release(body->caps.items[--body->caps.count].mesh);
    body->is_cut = false;
}

static void destroy_body(clv_body *body)
{
    if (!body)
        return;
    forget_cut(body);
    for (uint32_t i = 0; i < body->piece_count; i++)
        clv_release(body->pieces[i].mesh);
    clv_free(body->context, body->pieces);
    clv_free(body->context, body->shell_of_vertex);
    clv_array_free(body->context, &body->shells);
    clv_array_free(body->context, &body->caps);
    clv_free(body->context, body);
}

static void find_sides_of_shells(clv_body *body)
{
    for (size_t i = 0; i < body->shells.count; i++)
        body->shells.items[i].sides = (clv_plane_sides){0, 0};
    for (const clv_body_piece *piece = body->pieces; piece < body->pieces + body->piece_count;
         piece++) {
        const clv_geometry *geometry = &piece->mesh->geometry;
        clv_section_planes planes;
        clv_body_planes_for(body, piece->mesh, &planes);
        planes.used = body->capped;
        for (uint32_t i = 0; geometry->triangle_count && i < geometry->vertex_count; i++) {
            clv_plane_sides own = clv_sides_of_point(&planes, geometry->positions[i]);
            clv_shell *shell = &body->shells.items[body->shell_of_vertex[piece->first_vertex + i]];
            shell->sides.front |= own.front;
            shell->sides.back |= own.back;
        }
    }
}

static bool add_caps(clv_body *body, uint32_t plane)
{
    clv_loops loops = {0};
    bool ok = clv_trace_loops(body, plane, &loops) &&
              clv_untangle_loops(body->context, body->planes[plane].normal, &loops) &&
              clv_fill_loops(body, plane, &loops);
    clv_array_free(body->context, &loops.loops);
    clv_array_free(body->context, &loops.points);
    return ok;
}

static bool trim_cap(const clv_body *body, clv_cap *cap)
{
    clv_section_planes planes;
    clv_body_planes_for(body, cap->mesh, &planes);
    const clv_mesh *whole = cap->mesh;
    bool ok = clv_split_mesh(body->context, whole,
                             (clv_split_rule){&planes, clv_plane_bit(cap->plane), NULL, NULL},
                             &cap->mesh);
    clv_release(whole);
    return ok && (!cap->mesh || clv_mesh_make_dynamic(body->context, (clv_mesh *)cap->mesh, NULL));
}

static bool cut_piece(const clv_body *body, clv_body_piece *piece)
{
    clv_section_planes planes;
    clv_body_planes_for(body, piece->mesh, &planes);
    clv_split_rule rule = {.planes = &planes};
    if (body->capped) {
        rule.shells = body->shells.items;
        rule.shell_of_vertex = body->shell_of_vertex + piece->first_vertex;
    }
    return clv_split_mesh(body->context, piece->mesh, rule, &piece->kept) &&
           (!piece->kept || piece->kept == piece->mesh ||
            clv_mesh_make_dynamic(body->context, (clv_mesh *)piece->kept, NULL));
}

static bool cut_body(clv_body *body)
{
    if (body->capped) {
        if (!body->shell_of_vertex && !clv_find_shells(body))
            return false;
        find_sides_of_shells(body);
    }
    for (clv_plane_set rest = body->capped; rest; rest &= rest - 1)
        if (!add_caps(body, clv_first_plane(rest)))
            return false;
    for (size_t i = 0; i < body->caps.count; i++)
        if (!trim_cap(body, &body->caps.items[i]))
            return false;
    for (uint32_t i = 0; i < body->piece_count; i++)
        if (!cut_piece(body, &body->pieces[i]))
            return false;
    return true;
}

static void cut_if_stale(void *bodies, size_t index, int worker)
{
    (void)worker;
    clv_body *body = ((clv_body **)bodies)[index];
    body->is_cut = body->is_cut || cut_body(body);
}

// Listing the bodies -----------------------------------------------------------------------------

typedef struct body_finder {
    clv_sectioner *sectioner;
    const clv_scene *scene;
    clv_body **earlier; // Those of the last run that are not passed yet.
    size_t earlier_count;
    // For the run of objects in hand:
    clv_cut_object *objects;
    uint32_t count;
    clv_plane_set used, capped;
    clv_plane planes[CLV_SECTION_PLANES];
} body_finder;

static bool same_planes(const body_finder *job, const clv_body *body)
{
    for (clv_plane_set rest = job->used; rest; rest &= rest - 1) {
        clv_plane a = job->planes[clv_first_plane(rest)], b = body->planes[clv_first_plane(rest)];
        if (a.offset != b.offset || clv_length(clv_sub(a.normal, b.normal)) != 0)
            return false;
    }
    return job->used == body->used && job->capped == body->capped;
}

static bool share_body(const clv_cut_object *a, const clv_cut_object *b)
{
    for (int i = 0; i < 12; i++)
        if (a->to_world.m[i / 4][i % 4] != b->to_world.m[i / 4][i % 4])
            return false;
    return a->cutaways == b->cutaways;
}

static void take_run(body_finder *job, size_t first)
{
    job->objects = job->sectioner->objects.items + first;
    uint64_t vertices = job->objects->mesh->geometry.vertex_count;
    for (job->count = 1; first + job->count < job->sectioner->objects.count; job->count++) {
        vertices += job->objects[job->count].mesh->geometry.vertex_count;
        if (vertices > INT32_MAX || !share_body(job->objects, &job->objects[job->count]))
            break;
    }
    job->used = job->capped = 0;
    for (uint32_t rest = job->objects->cutaways; rest; rest &= rest - 1) {
        uint32_t id = (uint32_t)__builtin_ctz(rest);
        const clv_cutaway *cutaway = &job->scene->cutaways[id];
        for (uint32_t k = 0; k < cutaway->plane_count; k++) {
            uint32_t index = id * CLV_MAX_CUTAWAY_PLANES + k;
            job->planes[index] = clv_plane_pull_back(&job->objects->to_world,
                                                     clv_plane_of_half_space(cutaway->kept[k]));
            job->used |= clv_plane_bit(index);
            job->capped |= cutaway->capped ? clv_plane_bit(index) : 0;
        }
    }
}

// True if the boxes show that all of the run is kept, or that none is.
static bool decide_by_boxes(const body_finder *job)
{
    clv_plane_set clear_in_front = job->used, clear_behind = job->used;
    for (uint32_t i = 0; i < job->count; i++) {
        const clv_mesh *mesh = job->objects[i].mesh;
        clv_section_planes planes;
        place_planes(job->used, job->planes, mesh, &planes);
        for (int corner = 0; corner < 8; corner++) {
            clv_plane_sides sides = clv_sides_of_point(
                &planes, clv_narrow(clv_box_corner(clv_mesh_local_bounds(mesh), corner)));
            clear_in_front &= ~sides.back;
            clear_behind &= sides.back;
        }
    }
    bool keeps_all = clv_planes_keep(job->used, clear_in_front);
    for (uint32_t i = 0; i < job->count; i++)
        job->objects[i].kept = keeps_all ? job->objects[i].mesh : NULL;
    return keeps_all || !clv_planes_keep(job->used, ~clear_behind);
}

// A pose is changed in place from frame to frame, so its address says nothing.
static clv_body *take_earlier(body_finder *job, uint32_t first)
{
    for (; job->earlier_count && (*job->earlier)->first_object < first; job->earlier_count--)
        destroy_body(*job->earlier++);
    clv_body *body = job->earlier_count ? *job->earlier : NULL;
    if (!body || body->first_object != first || body->piece_count != job->count)
        return NULL;
    for (uint32_t i = 0; i < job->count; i++)
        if (body->pieces[i].mesh != job->objects[i].mesh || job->objects[i].mesh->base)
            return NULL;
    job->earlier++;
    job->earlier_count--;
    return body;
}

static clv_body *create_body(const body_finder *job, uint32_t first)
{
    clv_context *context = job->sectioner->context;
    clv_body *body = clv_alloc_zero(context, 1, sizeof *body);
    if (!body || !(body->pieces = clv_alloc(context, job->count, sizeof *body->pieces))) {
        clv_free(context, body);
        return NULL;
    }
    body->context = context;
    body->first_object = first;
    body->piece_count = job->count;
    for (uint32_t i = 0; i < job->count; i++) {
        const clv_mesh *mesh = clv_retain(job->objects[i].mesh);
        body->pieces[i] = (clv_body_piece){mesh, NULL, body->vertex_count};
        body->vertex_count += mesh->geometry.triangle_count ? mesh->geometry.vertex_count : 0;
    }
    return body;
}

static bool list_bodies(body_finder *job)
{
    clv_sectioner *sectioner = job->sectioner;
    for (uint32_t first = 0; first < sectioner->objects.count; first += job->count) {
        take_run(job, first);
        if (decide_by_boxes(job))
            continue;
        clv_body *body = take_earlier(job, first);
        body = body ? body : create_body(job, first);
        if (!body || !clv_array_push(sectioner->context, &sectioner->bodies, body)) {
            destroy_body(body);
            return false;
        }
        bool is_level = job->scene->settings.is_level;
        if (body->is_cut && same_planes(job, body) && body->is_level == is_level)
            continue;
        forget_cut(body);
        body->used = job->used;
        body->capped = job->capped;
        body->is_level = is_level;
        memcpy(body->planes, job->planes, sizeof body->planes);
    }
    return true;
}

// The results ------------------------------------------------------------------------------------

static bool report_body(clv_sectioner *sectioner, const clv_body *body)
{
    clv_cut_object *objects = sectioner->objects.items + body->first_object;
    for (uint32_t i = 0; i < body->piece_count; i++)
        objects[i].kept = body->pieces[i].kept;
    for (size_t i = 0; i < body->caps.count; i++) {
        clv_cap cap = body->caps.items[i];
        if (!cap.mesh)
            continue;
        // A cap's own `size` is in the body's units.
        double own = clv_box_diagonal(cap.mesh->bounds), placed = 0;
        clv_vec3 span = clv_sub(cap.mesh->bounds.max, cap.mesh->bounds.min);
        for (int axis = 0; axis < 3; axis++) {
            double side =
                clv_component(span, axis) * clv_length(clv_affine_column(&objects->to_world, axis));
            placed += side * side;
        }
        cap.size *= own > 0 ? sqrt(placed) / own : 0;
        cap.object += body->first_object;
        if (!clv_array_push(sectioner->context, &sectioner->caps, cap))
            return false;
    }
    return true;
}

static bool sort_caps(clv_sectioner *sectioner)
{
    size_t count = sectioner->caps.count;
    if (count < 2)
        return true;
    clv_cap *caps = clv_alloc_copy(sectioner->context, sectioner->caps.items, count, sizeof *caps);
    uint64_t *order = caps ? clv_alloc(sectioner->context, count, 2 * sizeof *order) : NULL;
    if (order) {
        for (uint32_t i = 0; i < count; i++)
            order[i] = clv_keyed(clv_float_key(-(float)fmin(caps[i].size, FLT_MAX)), i);
        clv_sort_keyed(order, order + count, count);
        for (size_t i = 0; i < count; i++)
            sectioner->caps.items[i] = caps[(uint32_t)order[i]];
    }
    clv_free(sectioner->context, caps);
    clv_free(sectioner->context, order);
    return order != NULL;
}

bool clv_sectioner_run(clv_sectioner *sectioner, const clv_scene *scene)
{
    clv_body **earlier = sectioner->bodies.items;
    body_finder job = {sectioner, scene, earlier, .earlier_count = sectioner->bodies.count};
    sectioner->bodies.items = NULL;
    sectioner->bodies.count = sectioner->bodies.capacity = sectioner->caps.count = 0;
    bool ok = list_bodies(&job);
    while (job.earlier_count)
        destroy_body(job.earlier[--job.earlier_count]);
    clv_free(sectioner->context, (const void *)earlier);
    clv_body **bodies = sectioner->bodies.items;
    if (ok && sectioner->bodies.count)
        clv_parallel_for(sectioner->context, sectioner->bodies.count, cut_if_stale, (void *)bodies);
    for (size_t i = 0; ok && i < sectioner->bodies.count; i++)
        ok = bodies[i]->is_cut && report_body(sectioner, bodies[i]);
    return ok && sort_caps(sectioner);
}

void clv_sectioner_free(clv_sectioner *sectioner)
{
    for (size_t i = 0; i < sectioner->bodies.count; i++)
        destroy_body(sectioner->bodies.items[i]);
    clv_array_free(sectioner->context, &sectioner->bodies);
    clv_array_free(sectioner->context, &sectioner->objects);
    clv_array_free(sectioner->context, &sectioner->caps);
}
