// Draco-compressed primitives. Draco has no C interface, so Assimp decodes each from a GLB file of
// its own. That file calls the attributes sets of float colours, which Assimp does not alter.
#include "import/gltf/gltf.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>

#define DRACO "KHR_draco_mesh_compression"

// With numbers as its only variables, the JSON takes under half of this.
enum { JSON_BYTES = 4096, FLOATS_A_VERTEX = 4 };

enum { UINT16_CODE = 5123, UINT32_CODE = 5125, FLOAT_CODE = 5126 };

typedef struct text {
    char letters[JSON_BYTES];
    size_t length;
} text;

// The attributes that are in the stream. The first is the position.
typedef struct packing {
    clv_accessor *accessors[CLV_GLTF_ATTRIBUTES];
    uint64_t ids[CLV_GLTF_ATTRIBUTES];
    int count;
} packing;

CLV_PRINTF(2) static void append(text *json, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(json->letters + json->length, sizeof json->letters - json->length, format, arguments);
    va_end(arguments);
    json->length += strlen(json->letters + json->length);
}

static void append_attributes(text *json, const uint64_t *numbers, int count)
{
    append(json, "\"attributes\":{\"POSITION\":%" PRIu64, numbers[0]);
    for (int i = 1; i < count; i++)
        append(json, ",\"COLOR_%d\":%" PRIu64, i - 1, numbers[i]);
    append(json, "}");
}

// Assimp 5.2 loses 32-bit indices, so they are asked for only where 16 bits cannot do.
static bool needs_wide_indices(const packing *packed)
{
    return packed->accessors[0]->count > UINT16_MAX + 1;
}

static void describe(const packing *packed, uint32_t index_count, size_t stream_size, text *json)
{
    static const uint64_t accessors[CLV_GLTF_ATTRIBUTES] = {1, 2, 3, 4, 5};
    append(json, "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
                 "\"nodes\":[{\"mesh\":0}],\"extensionsUsed\":[\"" DRACO "\"],"
                 "\"extensionsRequired\":[\"" DRACO "\"],");
    append(json,
           "\"buffers\":[{\"byteLength\":%zu}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":%zu}],"
           "\"accessors\":[{\"componentType\":%d,\"type\":\"SCALAR\",\"count\":%" PRIu32 "}",
           stream_size, stream_size, needs_wide_indices(packed) ? UINT32_CODE : UINT16_CODE,
           index_count);
    for (int i = 0; i < packed->count; i++)
        append(json, ",{\"componentType\":%d,\"type\":\"VEC%d\",\"count\":%" PRIu32 "}", FLOAT_CODE,
               packed->accessors[i]->width, packed->accessors[i]->count);
    append(json, "],\"meshes\":[{\"primitives\":[{\"indices\":0,");
    append_attributes(json, accessors, packed->count);
    append(json, ",\"extensions\":{\"" DRACO "\":{\"bufferView\":0,");
    append_attributes(json, packed->ids, packed->count);
    append(json, "}}}]}]}");
    while (json->length % 4)
        append(json, " ");
}

static char *put_word(char *at, size_t word)
{
    for (int byte = 0; byte < 4; byte++)
        *at++ = (char)(word >> 8 * byte);
    return at;
}

static bool wrap(clv_context *context, const text *json, clv_gltf_span stream, clv_bytes *glb)
{
    const size_t head_bytes = 12 + 8 + 8, padded = (stream.size + 3) / 4 * 4;
    glb->size = head_bytes + json->length + padded;
    glb->bytes = clv_alloc_zero(context, glb->size, 1);
    if (!glb->bytes)
        return false;
    char *at = put_word(put_word(mempcpy(glb->bytes, "glTF", 4), 2), glb->size);
    at = mempcpy(mempcpy(put_word(at, json->length), "JSON", 4), json->letters, json->length);
    memcpy(mempcpy(put_word(at, padded), "BIN", 4), stream.bytes, stream.size);
    return true;
}

static void copy_attribute(const clv_assimp_mesh *mesh, int attribute, float *to)
{
    for (size_t i = 0; i < mesh->vertex_count; i++, to += FLOATS_A_VERTEX) {
        clv_vec3f position = clv_narrow(mesh->positions[i]);
        if (attribute)
            memcpy(to, mesh->colors[attribute - 1] + i * FLOATS_A_VERTEX,
                   FLOATS_A_VERTEX * sizeof *to);
        else
            memcpy(to, &position, sizeof position);
    }
}

// A stream need not say that its integers are fractions, since the accessor does.
static void point_accessor(clv_accessor *accessor, float *to)
{
    bool are_integers = false;
    for (size_t i = 0; i < accessor->count; i++)
        for (int component = 0; component < accessor->width; component++)
            are_integers |= fabsf(to[i * FLOATS_A_VERTEX + (size_t)component]) >= 2;
    float unit = (float)clv_scalar_unit(accessor->type);
    for (size_t i = 0; accessor->normalized && are_integers && i < accessor->count; i++)
        for (int component = 0; component < accessor->width; component++)
            to[i * FLOATS_A_VERTEX + (size_t)component] /= unit;
    *accessor = (clv_accessor){accessor->count, accessor->width, (const uint8_t *)to,
                               FLOATS_A_VERTEX * sizeof(float), .type = CLV_FLOAT32};
}

static bool is_whole(const clv_assimp_mesh *mesh, const packing *packed, uint32_t index_count)
{
    bool whole =
        mesh->vertex_count == packed->accessors[0]->count && mesh->face_count == index_count / 3;
    for (int i = 1; whole && i < packed->count; i++)
        whole = mesh->colors[i - 1] != NULL;
    for (size_t i = 0; whole && i < mesh->face_count; i++)
        whole = mesh->face_sizes[i] == 3;
    return whole;
}

static bool take_mesh(clv_gltf *gltf, const clv_assimp_model *model, const packing *packed,
                      clv_gltf_primitive *primitive)
{
    const clv_assimp_mesh *mesh = model->meshes.items;
    if (!model->meshes.count || !is_whole(mesh, packed, primitive->indices.count))
        return clv_gltf_fail(gltf, "it does not hold what its accessors count");
    size_t floats = mesh->vertex_count * FLOATS_A_VERTEX;
    uint32_t index_count = (uint32_t)mesh->corner_count;
    float *values = primitive->decoded =
        clv_alloc(gltf->load->context, floats * (size_t)packed->count + index_count, 4);
    if (!values)
        return clv_fail_memory(gltf->error);
    for (int i = 0; i < packed->count; i++, values += floats) {
        copy_attribute(mesh, i, values);
        point_accessor(packed->accessors[i], values);
    }
    if (index_count)
        memcpy(values, mesh->corners, index_count * sizeof(uint32_t));
    primitive->indices = (clv_accessor){index_count, 1, (const uint8_t *)values, sizeof(uint32_t),
                                        .type = CLV_UINT32};
    return true;
}

static bool find_packing(const clv_gltf *gltf, const json_t *ids, clv_gltf_primitive *primitive,
                         packing *packed)
{
    for (int i = 0; i < CLV_GLTF_ATTRIBUTES; i++) {
        if (!primitive->attributes[i].width || !json_object_get(ids, primitive->keys[i]))
            continue;
        packed->accessors[packed->count] = &primitive->attributes[i];
        if (!clv_gltf_size(gltf, ids, primitive->keys[i], &packed->ids[packed->count++]))
            return false;
    }
    return (packed->accessors[0] == &primitive->attributes[CLV_GLTF_POSITION] &&
            primitive->indices.width) ||
           clv_fail(gltf->error, CLV_ERROR_UNSUPPORTED, "it needs positions and indices");
}

static bool decode(clv_gltf *gltf, const json_t *extension, clv_gltf_primitive *primitive)
{
    packing packed = {0};
    clv_gltf_span stream;
    uint64_t stride;
    if (!find_packing(gltf, json_object_get(extension, "attributes"), primitive, &packed) ||
        !clv_gltf_view(gltf, extension, &stream, &stride))
        return false;
    if (!stream.size)
        return clv_gltf_fail(gltf, "it has no bytes");
    text json = {0};
    describe(&packed, primitive->indices.count, stream.size, &json);
    clv_bytes glb;
    if (!wrap(gltf->load->context, &json, stream, &glb))
        return clv_fail_memory(gltf->error);
    bool ok = clv_assimp_read_bytes(gltf->load, "primitive.glb", glb, &gltf->draco) &&
              take_mesh(gltf, &gltf->draco.model, &packed, primitive);
    if (!ok && gltf->error->code == CLV_ERROR_FORMAT && needs_wide_indices(&packed))
        clv_error_set(gltf->error, CLV_ERROR_UNSUPPORTED,
                      "the installed Assimp cannot decode a primitive of over 65536 vertices, and "
                      "this has %" PRIu32 "; save the model without Draco",
                      packed.accessors[0]->count);
    clv_free(gltf->load->context, glb.bytes);
    return ok;
}

bool clv_gltf_decompress(clv_gltf *gltf, clv_gltf_primitive *primitive)
{
    // A file may hold a plain copy as well.
    const json_t *extension = clv_gltf_extension(primitive->json, DRACO);
    if (!extension || clv_accessor_has_data(&primitive->attributes[CLV_GLTF_POSITION]) ||
        decode(gltf, extension, primitive))
        return true;
    clv_error_prefix(gltf->error, "Draco");
    return false;
}
