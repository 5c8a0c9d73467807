// What the library and cleave-draco say to each other, after helper/wire.h's greeting. The library
// sends any number of STREAMs. The answer to each is FACES, an ATTRIBUTE for each it has, and END.
#ifndef CLV_IMPORT_GLTF_DRACO_WIRE_H
#define CLV_IMPORT_GLTF_DRACO_WIRE_H

#include "import/helper/wire.h"

enum {
    CLV_DRACO_STREAM = CLV_WIRE_OWN_TYPES,
    CLV_DRACO_FACES,     // uint32_t[][3], which a point cloud lacks. The index counts the vertices.
    CLV_DRACO_ATTRIBUTE, // clv_draco_layout, then a value for each vertex. The index is its id.
};

typedef struct clv_draco_layout {
    uint16_t type; // A clv_scalar.
    uint16_t width;
} clv_draco_layout;

#endif
