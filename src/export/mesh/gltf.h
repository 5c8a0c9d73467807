// The description in a GLB file, and the layout of the binary data that it refers to.
#ifndef CLV_EXPORT_MESH_GLTF_H
#define CLV_EXPORT_MESH_GLTF_H

#include "export/mesh/model.h"

// Each attribute that is in use has one buffer view of floats. The view of the indices follows
// them, and then one for each texture's PNG.
typedef enum clv_gltf_attribute {
    CLV_GLTF_POSITION,
    CLV_GLTF_NORMAL,
    CLV_GLTF_UV,
    CLV_GLTF_SECOND_UV,
    CLV_GLTF_COLOR,
    CLV_GLTF_TANGENT,
    CLV_GLTF_ATTRIBUTES,
} clv_gltf_attribute;

// Floats a vertex, or 0 if the model does not use the attribute.
uint32_t clv_gltf_width(const clv_model *model, clv_gltf_attribute attribute);

// Each view starts at a multiple of four bytes.
static inline size_t clv_gltf_padded(size_t bytes)
{
    return (bytes + 3) & ~(size_t)3;
}

// Writes the JSON for buffer views of the given lengths.
void clv_gltf_describe(const clv_model *model, const size_t *view_bytes, size_t view_count,
                       clv_stream *out);

#endif
