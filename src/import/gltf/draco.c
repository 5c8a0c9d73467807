// Primitives that KHR_draco_mesh_compression packs. libdraco decodes them, in a helper program.
#include "import/gltf/draco_wire.h"
#include "import/gltf/gltf.h"

#include <inttypes.h>

static bool decode(clv_gltf *gltf, clv_gltf_span stream, const clv_gltf_primitive *primitive)
{
    // A regular grid packs into almost nothing, so its counts raise the helper's limits too.
    uint64_t size =
        stream.size + primitive->attributes[CLV_GLTF_POSITION].count + primitive->indices.count / 3;
    clv_helper *helper = &gltf->draco;
    clv_record record;
    bool ok = clv_helper_begin(helper, gltf->load, "cleave-draco", "Draco") &&
              clv_helper_allow(helper, size) &&
              clv_helper_send(helper, CLV_DRACO_STREAM, "",
                              (clv_bytes){(char *)stream.bytes, stream.size});
    while (ok && (ok = clv_helper_receive(helper, &record)) && record.type != CLV_WIRE_END)
        continue;
    return ok;
}

static bool find_record(clv_bytes answer, uint32_t type, uint64_t id, clv_record *record)
{
    for (size_t at = 0; clv_record_next(answer, &at, record) == CLV_RECORD_WHOLE;)
        if (record->type == type && (type == CLV_DRACO_FACES || record->index == id))
            return true;
    return false;
}

// Draco widens integers to 32 bits, and their own type says what stands for 1. This is in place.
static void narrow(clv_draco_layout *layout, size_t count, clv_scalar type)
{
    uint8_t *values = (uint8_t *)(layout + 1);
    size_t size = clv_scalar_size(type);
    for (size_t i = 0; i < count * layout->width; i++)
        memmove(values + i * size, values + i * sizeof(int32_t), size);
    layout->type = type;
}

// The stream's count wins over the accessor's, which exporters often leave as it was before
// compression.
static bool point_accessor(clv_gltf *gltf, clv_record values, uint32_t count,
                           clv_accessor *accessor)
{
    clv_draco_layout *layout = (clv_draco_layout *)values.body;
    if (values.size < sizeof *layout || layout->type > CLV_FLOAT64 ||
        values.size - sizeof *layout <
            (uint64_t)count * layout->width * clv_scalar_size(layout->type))
        return clv_fail_answer(gltf->error, "Draco");
    if (layout->width < accessor->width)
        return clv_gltf_fail(gltf, "Draco attribute %" PRIu32 " has too few components",
                             values.index);
    if (layout->type == CLV_INT32 && accessor->type != CLV_FLOAT32)
        narrow(layout, count, accessor->type);
    *accessor = (clv_accessor){.count = count,
                               .width = accessor->width,
                               .data = (const uint8_t *)(layout + 1),
                               .stride = layout->width * clv_scalar_size(layout->type),
                               .type = (clv_scalar)layout->type,
                               .normalized = accessor->normalized};
    return true;
}

bool clv_gltf_decompress_attribute(clv_gltf *gltf, const clv_gltf_primitive *primitive,
                                   const char *key, clv_accessor *accessor)
{
    uint64_t id = UINT64_MAX;
    if (!clv_gltf_size(gltf, primitive->decoded_ids, key, &id))
        return false;
    if (id == UINT64_MAX || !accessor->width)
        return true;
    clv_record values;
    if (!find_record(clv_helper_answer(&gltf->draco), CLV_DRACO_ATTRIBUTE, id, &values))
        return clv_gltf_fail(gltf, "%s: the Draco data has no attribute %" PRIu64, key, id);
    return point_accessor(gltf, values, primitive->decoded_count, accessor);
}

static bool point_accessors(clv_gltf *gltf, const json_t *ids, clv_gltf_primitive *primitive)
{
    clv_record faces;
    if (!find_record(clv_helper_answer(&gltf->draco), CLV_DRACO_FACES, 0, &faces))
        return clv_fail_answer(gltf->error, "Draco");
    size_t face_count = faces.size / sizeof(uint32_t[3]);
    if (!clv_check_room(gltf->load, face_count ? face_count : faces.index, "triangles"))
        return false;
    primitive->indices = (clv_accessor){0};
    if (primitive->mode >= CLV_MODE_TRIANGLES) {
        primitive->mode = CLV_MODE_TRIANGLES; // A strip, too, comes out as a list.
        primitive->indices = (clv_accessor){(uint32_t)(3 * face_count), 1, faces.body,
                                            sizeof(uint32_t), .type = CLV_UINT32};
    }
    primitive->decoded_ids = ids;
    primitive->decoded_count = faces.index;
    for (int i = 0; i < CLV_GLTF_ATTRIBUTES; i++)
        if (!clv_gltf_decompress_attribute(gltf, primitive, primitive->keys[i],
                                           &primitive->attributes[i]))
            return false;
    return true;
}

bool clv_gltf_decompress(clv_gltf *gltf, clv_gltf_primitive *primitive)
{
    const json_t *extension = clv_gltf_extension(primitive->json, "KHR_draco_mesh_compression");
    if (!extension || primitive->attributes[CLV_GLTF_POSITION].data) // There is a plain copy.
        return true;
    clv_gltf_span stream;
    uint64_t stride;
    return clv_gltf_view(gltf, extension, &stream, &stride) &&
           (stream.size || clv_gltf_fail(gltf, "its Draco data has no bytes")) &&
           decode(gltf, stream, primitive) &&
           point_accessors(gltf, json_object_get(extension, "attributes"), primitive);
}
