// Joining a level's meshes into one geometry, with a tree of what stops light. It is not the
// scene's tree, which also holds other inputs and lacks the doors.
#include "bake/baker.h"
#include "base/origin.h"
#include "bsp/build.h"

static const clv_mesh *mesh_of(const clv_baker *baker, uint32_t surface)
{
    return clv_scene_mesh(baker->scene, baker->level->surfaces[surface].mesh);
}

static clv_vec3 position_of(const clv_baker *baker, uint32_t surface, const clv_mesh *mesh,
                            uint32_t vertex)
{
    return clv_map_point(&baker->level->surface_options[surface].placement,
                         clv_add(mesh->origin, clv_widen(mesh->geometry.positions[vertex])));
}

static void append_triangles(clv_geometry *to, const clv_geometry *from, uint32_t first_vertex,
                             uint32_t surface)
{
    for (uint32_t i = 0; i < from->triangle_count; i++) {
        const uint32_t *corners = from->triangles[i].corners;
        to->triangles[to->triangle_count++] = (clv_triangle){
            {first_vertex + corners[0], first_vertex + corners[1], first_vertex + corners[2]},
            surface};
    }
}

static void append_surface(clv_baker *baker, uint32_t surface)
{
    const clv_mesh *mesh = mesh_of(baker, surface);
    const clv_geometry *from = &mesh->geometry;
    clv_geometry *to = &baker->receivers;
    uint32_t flags = baker->level->surfaces[surface].flags, first = to->vertex_count;
    const clv_uv *uvs[2] = {from->uvs[baker->level->surface_options[surface].uv_set], from->uvs[1]};
    for (uint32_t i = 0; i < from->vertex_count; i++) {
        to->positions[first + i] =
            clv_narrow(clv_sub(position_of(baker, surface, mesh, i), baker->centre));
        to->normals[first + i] = from->normals[i];
        for (int set = 0; set < 2; set++)
            if (uvs[set])
                to->uvs[set][first + i] = uvs[set][i];
    }
    to->vertex_count += from->vertex_count;
    if (flags & CLV_SURFACE_LIT && from->uvs[1])
        append_triangles(to, from, first, surface);
    if (flags & CLV_SURFACE_SHADOWS)
        append_triangles(&baker->blockers, from, first, surface);
}

static bool allocate(clv_baker *baker, size_t vertices, size_t triangles)
{
    clv_context *context = baker->context;
    clv_geometry *all = &baker->receivers;
    all->positions = clv_alloc_zero(context, vertices + 1, sizeof *all->positions);
    all->normals = clv_alloc_zero(context, vertices + 1, sizeof *all->normals);
    all->uvs[0] = clv_alloc_zero(context, vertices, sizeof(clv_uv));
    all->uvs[1] = clv_alloc_zero(context, vertices, sizeof(clv_uv));
    baker->blockers = *all;
    all->triangles = clv_alloc(context, triangles, sizeof *all->triangles);
    baker->blockers.triangles = clv_alloc(context, triangles, sizeof *all->triangles);
    return all->positions && all->normals && all->uvs[0] && all->uvs[1] && all->triangles &&
           baker->blockers.triangles;
}

static bool build_bvh(clv_baker *baker, clv_error *error)
{
    clv_tree_options options = {CLV_EFFORT_FAST, clv_compile_def_default().max_growth};
    clv_tree tree;
    bool ok = clv_tree_build(baker->context, &baker->blockers, options, &tree, error) &&
              (clv_wide_bvh_build(baker->context, &tree, &baker->blockers, &baker->bvh) ||
               clv_fail_memory(error));
    clv_tree_free(baker->context, &tree);
    return ok;
}

static clv_vec3 choose_centre(const clv_baker *baker, clv_vec3 usual)
{
    clv_survey survey;
    clv_survey_start(&survey);
    for (uint32_t i = 0; i < baker->level->surface_count; i++) {
        const clv_mesh *mesh = mesh_of(baker, i);
        for (uint32_t k = 0; k < mesh->geometry.vertex_count; k++)
            clv_survey_add(&survey, position_of(baker, i, mesh, k));
    }
    clv_vec3 centre = clv_survey_origin(&survey, usual);
    return (clv_vec3){floor(centre.x), floor(centre.y), floor(centre.z)};
}

bool clv_bake_assemble(clv_baker *baker, clv_error *error)
{
    clv_box box = clv_box_empty();
    size_t vertices = 0, triangles = 0;
    for (uint32_t i = 0; i < baker->level->surface_count; i++) {
        const clv_mesh *mesh = mesh_of(baker, i);
        box = mesh->geometry.vertex_count
                  ? clv_box_union(
                        box, clv_map_box(&baker->level->surface_options[i].placement, mesh->bounds))
                  : box;
        vertices += mesh->geometry.vertex_count;
        triangles += mesh->geometry.triangle_count;
    }
    if (triangles > CLV_MAX_TRIANGLES || !(clv_box_diagonal(box) < 1e9))
        return clv_fail(error, CLV_ERROR_LIMIT, "a map is too large to bake");
    if (!allocate(baker, vertices, triangles))
        return clv_fail_memory(error);
    baker->centre = choose_centre(baker, triangles ? clv_box_centre(box) : (clv_vec3){0, 0, 0});
    for (uint32_t i = 0; i < baker->level->surface_count; i++)
        append_surface(baker, i);
    baker->blockers.vertex_count = baker->receivers.vertex_count;
    return build_bvh(baker, error);
}
