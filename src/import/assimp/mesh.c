// Assimp's meshes.
#include "base/maths.h"
#include "import/assimp/adapter.h"

static bool read_faces(clv_context *context, const clv_assimp_mesh *mesh, clv_mesh_builder *builder)
{
    const uint32_t *corner = mesh->corners;
    for (size_t face = 0; face < mesh->face_count; face++) {
        uint32_t size = mesh->face_sizes[face];
        clv_indices *corners = &builder->corners[size == 1   ? CLV_POINTS
                                                 : size == 2 ? CLV_LINES
                                                             : CLV_POLYGONS];
        for (uint32_t i = 0; i < size; i++, corner++)
            if (!clv_array_push(context, corners, *corner))
                return false;
        if (size > 2 && !clv_array_push(context, &builder->face_sizes, size))
            return false;
    }
    return true;
}

// NULL if the mesh has none.
static const float *uvs_for(const clv_assimp_mesh *mesh, const clv_assimp_placing *placing)
{
    bool exists = placing->set > 0 && placing->set < CLV_WIRE_SETS && mesh->uvs[placing->set];
    return mesh->uvs[exists ? placing->set : 0];
}

// Assimp scales, turns about the middle of the image and then shifts, with v running up.
static void place_uvs(const clv_assimp_mesh *mesh, size_t count, const clv_assimp_placing *placing,
                      clv_uv *to)
{
    if (count && placing->projection.mapping) {
        clv_assimp_project(mesh, &placing->projection, to);
        return;
    }
    const float *from = uvs_for(mesh, placing);
    double degrees = isfinite(placing->radians) ? placing->radians * 180.0 / CLV_PI : 0;
    double sine = clv_sin_degrees(degrees), cosine = clv_cos_degrees(degrees);
    for (size_t i = 0; i < count; i++) {
        double u = (double)from[2 * i] * placing->scale[0] - 0.5;
        double v = (double)from[2 * i + 1] * placing->scale[1] - 0.5;
        to[i] = (clv_uv){(float)(0.5 + cosine * u - sine * v + placing->shift[0]),
                         (float)(0.5 - sine * u - cosine * v - placing->shift[1])};
    }
}

// NULL if it has none. Assimp gives zeros to AMF and Blender meshes that were never painted.
static const float *colors_of(const clv_assimp_mesh *mesh)
{
    for (size_t i = 0; mesh->colors[0] && i < 4 * mesh->vertex_count; i++)
        if (mesh->colors[0][i] != 0)
            return mesh->colors[0];
    return NULL;
}

static bool read_vertices(clv_context *context, const clv_assimp_mesh *mesh,
                          const clv_assimp_material *material, clv_mesh_builder *builder)
{
    size_t count = mesh->vertex_count;
    const clv_assimp_placing *placings = material->placings;
    bool uvs = placings[0].projection.mapping || uvs_for(mesh, &placings[0]);
    bool second_uvs = placings[1].projection.mapping || uvs_for(mesh, &placings[1]);
    const float *normals = mesh->normals, *colors = colors_of(mesh);
    if (!clv_array_resize(context, &builder->positions, count) ||
        !clv_array_resize(context, &builder->normals, normals ? count : 0) ||
        !clv_array_resize(context, &builder->colors, colors ? count : 0) ||
        !clv_array_resize(context, &builder->uvs, uvs ? count : 0) ||
        !clv_array_resize(context, &builder->second_uvs, second_uvs && material->glows ? count : 0))
        return false;
    for (size_t i = 0; i < count; i++) {
        builder->positions.items[i] = mesh->positions[i];
        if (normals)
            memcpy(&builder->normals.items[i], normals + 3 * i, sizeof(clv_vec3f));
        if (colors)
            memcpy(&builder->colors.items[i], colors + 4 * i, sizeof(clv_color));
    }
    place_uvs(mesh, builder->uvs.count, &material->placings[0], builder->uvs.items);
    place_uvs(mesh, builder->second_uvs.count, &material->placings[1], builder->second_uvs.items);
    return true;
}

bool clv_assimp_read_mesh(clv_load *load, const clv_assimp_mesh *mesh,
                          const clv_assimp_material *material, clv_mesh_builder *builder)
{
    if (!mesh->vertex_count)
        return true;
    if (!clv_check_room(load, mesh->face_count, "faces"))
        return false;
    if (!read_faces(load->context, mesh, builder) ||
        !read_vertices(load->context, mesh, material, builder))
        return clv_fail_memory(load->error);
    return clv_repair_vertex_colors(load, &builder->colors) &&
           (mesh->face_count || clv_mesh_builder_use_all(load, builder, CLV_POINTS));
}
