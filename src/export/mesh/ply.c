// Writes a model as ASCII PLY. The format has no materials, so they go into the vertex colours.
#include "export/mesh/model.h"

static void write_header(const clv_model *model, clv_stream *out)
{
    const char *real = clv_model_digits(model) > 9 ? "double" : "float";
    clv_stream_printf(out,
                      "ply\nformat ascii 1.0\ncomment Faces are in order from far to near.\n"
                      "element vertex %zu\nproperty %s x\nproperty %s y\nproperty %s z\n"
                      "property float nx\nproperty float ny\nproperty float nz\n",
                      model->vertices.count, real, real, real);
    if (model->mesh->vertices.uvs)
        clv_stream_text(out, "property float s\nproperty float t\n");
    clv_stream_printf(out,
                      "property uchar red\nproperty uchar green\nproperty uchar blue\n"
                      "property uchar alpha\n"
                      "element face %zu\nproperty list uchar uint vertex_indices\nend_header\n",
                      model->indices.count / 3);
}

static void write_color(const clv_model *model, const clv_material *material, uint32_t vertex,
                        clv_stream *out)
{
    const clv_sorted_mesh *mesh = model->mesh;
    uint32_t texture = material->texture.texture;
    uint32_t mean =
        texture == CLV_NONE ? UINT32_MAX : clv_texture_mean(clv_model_texture(model, texture));
    const float base[] = {material->color.r, material->color.g, material->color.b,
                          material->color.a};
    int levels[4];
    for (int k = 0; k < 4; k++) {
        double level = mesh->geometry.colors ? mesh->vertices.colors[4 * (size_t)vertex + k] : 255;
        level *= (mean >> 8 * k & 255) / 255.0;
        if (k == 3 && material->alpha != CLV_ALPHA_BLEND)
            level = 255;
        levels[k] = (int)clv_clamp(level * base[k] + 0.5, 0, 255);
    }
    clv_stream_printf(out, " %d %d %d %d\n", levels[0], levels[1], levels[2], levels[3]);
}

static void write_vertices(const clv_model *model, const clv_model_run *run, clv_stream *out)
{
    const clv_sorted_mesh *mesh = model->mesh;
    int digits = clv_model_digits(model);
    for (uint32_t i = 0; i < run->vertex_count; i++) {
        uint32_t vertex = model->vertices.items[run->first_vertex + i];
        clv_vec3 at = clv_model_position(model, vertex);
        clv_vec3f normal = mesh->geometry.normals[vertex];
        clv_stream_printf(out, "%.*g %.*g %.*g %.6g %.6g %.6g", digits, at.x, digits, at.y, digits,
                          at.z, normal.x, normal.y, normal.z);
        if (mesh->geometry.uvs[0])
            clv_stream_printf(out, " %.8g %.8g", mesh->geometry.uvs[0][vertex].u,
                              1.0 - mesh->geometry.uvs[0][vertex].v);
        write_color(model, &model->materials.items[run->material], vertex, out);
    }
}

static void write_faces(const clv_model *model, const clv_model_run *run, clv_stream *out)
{
    const uint32_t *corners = model->indices.items + run->first_index;
    uint32_t base = run->first_vertex;
    for (uint32_t i = 0; i < run->index_count; i += 3)
        clv_stream_printf(out, "3 %u %u %u\n", base + corners[i], base + corners[i + 1],
                          base + corners[i + 2]);
}

bool clv_ply_write(const clv_model *model, clv_writer writer, clv_error *error)
{
    if (!clv_export_warn(model->def, model->textures.keys.count > 0, CLV_WARN_EXPORT_TEXTURES,
                         "PLY holds no textures: each gives its mean colour", error))
        return false;
    clv_stream out;
    clv_stream_open(&out, writer);
    write_header(model, &out);
    for (size_t i = 0; i < model->runs.count; i++)
        write_vertices(model, &model->runs.items[i], &out);
    for (size_t i = 0; i < model->runs.count; i++)
        write_faces(model, &model->runs.items[i], &out);
    return clv_stream_finish(&out, error);
}
