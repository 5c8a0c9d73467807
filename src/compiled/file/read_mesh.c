// The section of a mesh. It is stored as the scene keeps it, so nothing is triangulated or smoothed
// again, and all that mesh.h promises must be checked here.
#include "compiled/file/read_mesh.h"

#include "compiled/file/read_animation.h"
#include "scene/dynamic.h"
#include "scene/edit.h"

#include <float.h>

// The first vertex whose value is not of its attribute's kind, or CLV_NONE.
static uint32_t find_bad_value(const clv_geometry *geometry, clv_attribute attribute)
{
    const float *numbers = geometry->attributes[attribute];
    const clv_vec3f *vectors = geometry->attributes[attribute];
    size_t width = clv_attribute_size(attribute) / sizeof *numbers;
    switch (clv_attribute_kind_of(attribute)) {
    case CLV_KIND_FLOATS:
    case CLV_KIND_TANGENT:
        for (size_t i = 0; i < geometry->vertex_count * width; i++)
            if (!(fabsf(numbers[i]) <= FLT_MAX))
                return (uint32_t)(i / width);
        break;
    case CLV_KIND_UNIT_VECTOR:
        for (uint32_t i = 0; i < geometry->vertex_count; i++)
            if (!(clv_dot(clv_widen(vectors[i]), clv_widen(vectors[i])) < 1.02))
                return i;
        break;
    case CLV_KIND_COLOR:
        break;
    }
    return CLV_NONE;
}

static bool read_attribute(clv_file_reader *in, clv_stored_array stored, clv_attribute attribute,
                           clv_geometry *geometry)
{
    const char *name = clv_attribute_name(attribute);
    if (stored.count != geometry->vertex_count)
        return clv_fail_file(in, "%u vertices have %zu %s", geometry->vertex_count, stored.count,
                             name);
    geometry->attributes[attribute] =
        clv_copy_stored_array(in, stored, clv_attribute_size(attribute));
    if (!geometry->attributes[attribute])
        return false;
    uint32_t bad = find_bad_value(geometry, attribute);
    return bad == CLV_NONE ||
           clv_fail_file(in, "%s: vertex %u has a value that is too great or not finite", name,
                         bad);
}

static bool read_vertices(clv_file_reader *in, const clv_stored_mesh *stored, clv_mesh *mesh)
{
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        bool is_wanted = attribute == CLV_NORMALS
                             ? mesh->topology == CLV_POLYGONS
                             : attribute == CLV_POSITIONS || stored->attributes[attribute].count;
        if (is_wanted &&
            !read_attribute(in, stored->attributes[attribute], attribute, &mesh->geometry))
            return false;
    }
    return true;
}

static bool check_corners(clv_file_reader *in, const uint32_t *corners, size_t count,
                          uint32_t vertices)
{
    for (size_t i = 0; i < count; i++)
        if (corners[i] >= vertices)
            return clv_fail_file(in, "there is no vertex %u", corners[i]);
    return true;
}

static bool read_triangles(clv_file_reader *in, const clv_stored_mesh *stored, clv_mesh *mesh)
{
    clv_geometry *geometry = &mesh->geometry;
    const size_t size = sizeof geometry->triangles->corners;
    const char *corners = stored->triangles.items;
    uint32_t count = geometry->triangle_count = mesh->primitive_count;
    if (stored->input_edges.count != count)
        return clv_fail_file(in, "%u triangles have %zu sets of edges", count,
                             stored->input_edges.count);
    mesh->input_edges = clv_copy_stored_array(in, stored->input_edges, 1);
    geometry->triangles = clv_alloc(in->scene->context, count, sizeof(clv_triangle));
    if (!mesh->input_edges || !geometry->triangles)
        return clv_fail_memory(in->error);
    for (uint32_t i = 0; i < count; i++) {
        memcpy(geometry->triangles[i].corners, corners + i * size, size);
        geometry->triangles[i].part = 0;
        if (!check_corners(in, geometry->triangles[i].corners, 3, geometry->vertex_count))
            return false;
        if (mesh->input_edges[i] > 7)
            return clv_fail_file(in, "triangle %u marks more than three edges", i);
    }
    return true;
}

static bool read_corners(clv_file_reader *in, clv_stored_array corners, clv_mesh *mesh)
{
    mesh->corners = clv_copy_stored_array(in, corners, sizeof *mesh->corners);
    return mesh->corners &&
           check_corners(in, mesh->corners, corners.count, mesh->geometry.vertex_count);
}

static bool read_counts(clv_file_reader *in, const clv_stored_mesh *stored, clv_mesh *mesh)
{
    size_t vertices = stored->attributes[CLV_POSITIONS].count;
    size_t primitives = mesh->topology == CLV_POLYGONS
                            ? stored->triangles.count
                            : stored->corners.count / clv_corners_a_primitive(mesh->topology);
    mesh->geometry.vertex_count = (uint32_t)vertices;
    mesh->primitive_count = (uint32_t)primitives;
    // Else a small mesh could be placed often enough to fill memory, and stay within the limits.
    return clv_check_primitive_count(primitives, in->error) &&
           (vertices <= 3 * primitives ||
            clv_fail_file(in, "the mesh has more vertices than corners"));
}

static bool read_into(clv_file_reader *in, const clv_stored_mesh *stored, clv_mesh *mesh)
{
    mesh->name = clv_string_copy(in->scene->context, stored->name);
    mesh->topology = stored->topology;
    mesh->origin = stored->origin;
    mesh->close_junctions = stored->close_junctions;
    if (!(mesh->name || clv_fail_memory(in->error)) ||
        !clv_check_enum("topology", mesh->topology, CLV_SPRITES, in->error) ||
        !clv_check_vector("origin", mesh->origin, in->error) || !read_counts(in, stored, mesh) ||
        !read_vertices(in, stored, mesh) ||
        !(mesh->topology == CLV_POLYGONS ? read_triangles(in, stored, mesh)
                                         : read_corners(in, stored->corners, mesh)) ||
        !clv_read_stored_deformation(in, &stored->deformation, mesh))
        return false;
    clv_mesh_measure(mesh);
    return !(stored->dynamic || mesh->deformation) ||
           clv_mesh_make_dynamic(in->scene->context, mesh, NULL) || clv_fail_memory(in->error);
}

bool clv_add_stored_mesh(clv_file_reader *in, const clv_stored_mesh *stored)
{
    clv_mesh *mesh = clv_mesh_create(in->scene->context);
    bool ok = (mesh || clv_fail_memory(in->error)) && read_into(in, stored, mesh) &&
              clv_note_id(in, CLV_MESHES, clv_scene_adopt_mesh(in->scene, mesh, in->error));
    clv_release(mesh);
    return ok;
}
