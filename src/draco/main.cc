// cleave-draco, the helper program that runs libdraco, as import/gltf/draco_wire.h describes. The
// library has no C interface.
extern "C" {
#include "helper/helper.h"
}
#include "import/gltf/draco_wire.h"

#include <draco/attributes/attribute_octahedron_transform.h>
#include <draco/attributes/attribute_quantization_transform.h>
#include <draco/compression/attributes/normal_compression_utils.h>
#include <draco/compression/decode.h>

#include <cstdlib>

using draco::PointAttribute;
using draco::PointIndex;

// As clv_scalar numbers it.
static uint16_t scalar_of(draco::DataType type)
{
    if (type >= draco::DT_INT8 && type <= draco::DT_UINT32)
        return type - draco::DT_INT8;
    return type == draco::DT_FLOAT32 ? 6 : type == draco::DT_FLOAT64 ? 7 : UINT16_MAX;
}

static void begin_attribute(const PointAttribute &attribute, uint32_t count, draco::DataType type,
                            int width)
{
    clv_draco_layout layout = {scalar_of(type), uint16_t(width)};
    channel_begin(CLV_DRACO_ATTRIBUTE, attribute.unique_id(), "",
                  sizeof layout + size_t(count) * width * draco::DataTypeLength(type));
    channel_put(&layout, sizeof layout);
}

static const int32_t *integers_at(const PointAttribute &attribute, uint32_t point)
{
    return reinterpret_cast<const int32_t *>(attribute.GetAddressOfMappedIndex(PointIndex(point)));
}

// Quantised values become floats here and not in the library, whose build may fuse the
// multiplication and the addition, and so round differently on another machine.
static void send_attribute(const PointAttribute &attribute, uint32_t count)
{
    draco::AttributeQuantizationTransform grid;
    draco::AttributeOctahedronTransform octahedron;
    draco::OctahedronToolBox normals;
    int width = attribute.num_components();
    if (grid.InitFromAttribute(attribute)) {
        float step = grid.range() / float((uint32_t(1) << grid.quantization_bits()) - 1);
        begin_attribute(attribute, count, draco::DT_FLOAT32, width);
        for (uint32_t point = 0; point < count; point++)
            for (int i = 0; i < width; i++) {
                float value = float(integers_at(attribute, point)[i]) * step + grid.min_value(i);
                channel_put(&value, sizeof value);
            }
    } else if (octahedron.InitFromAttribute(attribute) &&
               normals.SetQuantizationBits(octahedron.quantization_bits())) {
        begin_attribute(attribute, count, draco::DT_FLOAT32, 3);
        for (uint32_t point = 0; point < count; point++) {
            const int32_t *packed = integers_at(attribute, point);
            float normal[3];
            normals.QuantizedOctahedralCoordsToUnitVector(packed[0], packed[1], normal);
            channel_put(normal, sizeof normal);
        }
    } else {
        begin_attribute(attribute, count, attribute.data_type(), width);
        for (uint32_t point = 0; point < count; point++)
            channel_put(attribute.GetAddressOfMappedIndex(PointIndex(point)),
                        size_t(width) * draco::DataTypeLength(attribute.data_type()));
    }
}

static void send_faces(const draco::PointCloud &points)
{
    const auto *mesh = dynamic_cast<const draco::Mesh *>(&points);
    uint32_t count = mesh ? mesh->num_faces() : 0;
    channel_begin(CLV_DRACO_FACES, points.num_points(), "", count * sizeof(uint32_t[3]));
    for (uint32_t face = 0; face < count; face++)
        for (PointIndex corner : mesh->face(draco::FaceIndex(face))) {
            uint32_t vertex = corner.value();
            channel_put(&vertex, sizeof vertex);
        }
}

static void answer(const message &stream)
{
    draco::DecoderBuffer buffer;
    buffer.Init(stream.body, stream.size);
    draco::Decoder decoder;
    for (int type = 0; type < draco::GeometryAttribute::NAMED_ATTRIBUTES_COUNT; type++)
        decoder.SetSkipAttributeTransform(draco::GeometryAttribute::Type(type));
    auto decoded = decoder.DecodePointCloudFromBuffer(&buffer); // Or a mesh, which is one too.
    if (!decoded.ok())
        channel_fail(CLV_WIRE_REFUSED, decoded.status().error_msg());
    const draco::PointCloud &points = *decoded.value();
    send_faces(points);
    for (int i = 0; i < points.num_attributes(); i++)
        send_attribute(*points.attribute(i), points.num_points());
    channel_record(CLV_WIRE_END, 0, "", nullptr, 0);
}

int main()
{
    sandbox_enter("cleave-draco");
    channel_record(CLV_WIRE_HELLO, CLV_WIRE_VERSION, "", nullptr, 0);
    for (;;) {
        message stream = channel_ask();
        answer(stream);
        free(stream.name);
        free(stream.body);
    }
}
