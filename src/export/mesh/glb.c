// Writes a model as binary glTF: one mesh, with a primitive for each run.
#include "base/maths.h"
#include "export/mesh/gltf.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "GLB is written straight from memory");

enum { HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8, GLTF_VERSION = 2 };

// A chunk is gathered in memory, since its length comes before it.
typedef struct chunk {
    clv_context *context;
    CLV_ARRAY(char) bytes;
} chunk;

static bool append(void *user, const void *bytes, size_t count, clv_error *error)
{
    chunk *to = user;
    if (!count)
        return true;
    if (!clv_array_reserve(to->context, &to->bytes, to->bytes.count + count))
        return clv_fail_memory(error);
    memcpy(to->bytes.items + to->bytes.count, bytes, count);
    to->bytes.count += count;
    return true;
}

static bool pad(chunk *to, const char filling[3], clv_error *error)
{
    return append(to, filling, clv_gltf_padded(to->bytes.count) - to->bytes.count, error);
}

// glTF wants unit length, even where a part has no tangent and so no use for one.
static void settle_tangent(float values[4])
{
    clv_vec3 given = {values[0], values[1], values[2]};
    clv_vec3f unit = clv_narrow(clv_length(given) > 0 ? clv_normalize(given) : (clv_vec3){1, 0, 0});
    memcpy(values, (float[]){unit.x, unit.y, unit.z, values[3] < 0 ? -1 : 1}, sizeof(float[4]));
}

static bool append_attribute(const clv_model *model, clv_gltf_attribute attribute, chunk *to,
                             clv_error *error)
{
    const clv_vertices *from = &model->mesh->vertices;
    const float *const arrays[] = {from->positions,  from->normals, from->uvs,
                                   from->second_uvs, NULL,          from->tangents};
    float linear[256];
    for (int level = 0; level < 256; level++)
        linear[level] = (float)clv_srgb_decode(level / 255.0);
    size_t width = clv_gltf_width(model, attribute);
    for (size_t i = 0; i < model->vertices.count; i++) {
        size_t first = model->vertices.items[i] * width;
        float values[4] = {0};
        if (arrays[attribute])
            memcpy(values, arrays[attribute] + first, width * sizeof *values);
        for (size_t k = 0; attribute == CLV_GLTF_COLOR && k < 4; k++)
            values[k] =
                k < 3 ? linear[from->colors[first + k]] : (float)from->colors[first + k] / 255;
        if (attribute <= CLV_GLTF_NORMAL || attribute == CLV_GLTF_TANGENT) {
            clv_vec3f turned =
                clv_narrow(clv_model_turn(model, (clv_vec3){values[0], values[1], values[2]}));
            memcpy(values, &turned, sizeof turned);
        }
        if (attribute == CLV_GLTF_TANGENT)
            settle_tangent(values);
        if (!append(to, values, width * sizeof *values, error))
            return false;
    }
    return true;
}

typedef struct layout {
    chunk data;
    size_t *view_bytes, view_count;
    size_t view_start;
} layout;

static bool end_view(layout *binary, clv_error *error)
{
    binary->view_bytes[binary->view_count++] = binary->data.bytes.count - binary->view_start;
    binary->view_start = clv_gltf_padded(binary->data.bytes.count);
    return pad(&binary->data, "\0\0", error);
}

static bool lay_out(const clv_model *model, layout *binary, clv_error *error)
{
    chunk *data = &binary->data;
    for (int attribute = 0; attribute < CLV_GLTF_ATTRIBUTES; attribute++)
        if (clv_gltf_width(model, attribute) &&
            !(append_attribute(model, attribute, data, error) && end_view(binary, error)))
            return false;
    if (!append(data, model->indices.items, model->indices.count * sizeof(uint32_t), error) ||
        !end_view(binary, error))
        return false;
    for (uint32_t i = 0; i < model->textures.keys.count; i++)
        if (!clv_model_write_texture(model, i, (clv_writer){append, data}, error) ||
            !end_view(binary, error))
            return false;
    return true;
}

static bool describe(const clv_model *model, const layout *binary, chunk *json, clv_error *error)
{
    clv_stream out;
    clv_stream_open(&out, (clv_writer){append, json});
    clv_gltf_describe(model, binary->view_bytes, binary->view_count, &out);
    return clv_stream_finish(&out, error) && pad(json, "   ", error);
}

static void write_chunk(const chunk *from, const char type[4], clv_stream *out)
{
    uint32_t length = (uint32_t)from->bytes.count;
    clv_stream_bytes(out, &length, sizeof length);
    clv_stream_bytes(out, type, 4);
    clv_stream_bytes(out, from->bytes.items, length);
}

static bool write_file(const chunk *json, const chunk *data, clv_writer writer, clv_error *error)
{
    size_t total = HEADER_BYTES + 2 * CHUNK_HEADER_BYTES + json->bytes.count + data->bytes.count;
    if (total > UINT32_MAX)
        return clv_fail(error, CLV_ERROR_LIMIT, "%zu bytes are past GLB's limit of 4 GiB", total);
    const uint32_t header[] = {GLTF_VERSION, (uint32_t)total};
    clv_stream out;
    clv_stream_open(&out, writer);
    clv_stream_text(&out, "glTF");
    clv_stream_bytes(&out, header, sizeof header);
    write_chunk(json, "JSON", &out);
    write_chunk(data, "BIN", &out);
    return clv_stream_finish(&out, error);
}

// Blending in glTF always takes the alpha of the texture and of the vertices as it is.
static bool loses_alpha_mode(const clv_model *model)
{
    for (size_t i = 0; i < model->materials.count; i++) {
        const clv_material *material = &model->materials.items[i];
        uint32_t texture = material->texture.texture;
        bool varies = model->material_keys.keys.items[i].words[CLV_HAS_VERTEX_ALPHA] ||
                      (texture != CLV_NONE && clv_model_texture(model, texture)->has_alpha);
        if (varies && material->color.a < 1 && material->alpha != CLV_ALPHA_BLEND)
            return true;
    }
    return false;
}

bool clv_glb_write(const clv_model *model, clv_writer writer, clv_error *error)
{
    clv_context *context = model->scene->context;
    size_t most_views = CLV_GLTF_ATTRIBUTES + 1 + model->textures.keys.count;
    layout binary = {.data.context = context,
                     .view_bytes = clv_alloc(context, most_views, sizeof *binary.view_bytes)};
    chunk json = {.context = context};
    bool ok = (binary.view_bytes || clv_fail_memory(error)) &&
              clv_export_warn(model->def, loses_alpha_mode(model), CLV_WARN_EXPORT_MATERIALS,
                              "a translucent glTF material cannot cut out or ignore alpha: it is "
                              "blended",
                              error) &&
              lay_out(model, &binary, error) && describe(model, &binary, &json, error) &&
              write_file(&json, &binary.data, writer, error);
    clv_free(context, binary.view_bytes);
    clv_array_free(context, &binary.data.bytes);
    clv_array_free(context, &json.bytes);
    return ok;
}
