// The materials of a glTF document, with their textures and samplers.
#ifndef CLV_EXPORT_MESH_GLTF_MATERIALS_H
#define CLV_EXPORT_MESH_GLTF_MATERIALS_H

#include "export/mesh/model.h"

// Prints members of the root object, each after a comma. An image has its texture's index.
void clv_gltf_describe_materials(const clv_model *model, clv_stream *out);

#endif
