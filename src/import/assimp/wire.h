// What the library and cleave-assimp say to each other, after helper/wire.h's greeting.
//
//     library  IMPORT
//     helper   OPEN, any number of times. The library answers each with CONTENTS or MISSING.
//     helper   the records of a model, and END
//
// To carry something new, add a type here, write it in src/assimp/describe.c, read it in model.c
// and raise CLV_WIRE_VERSION.
#ifndef CLV_IMPORT_ASSIMP_WIRE_H
#define CLV_IMPORT_ASSIMP_WIRE_H

#include "import/helper/wire.h"

enum { CLV_WIRE_SETS = 8, CLV_WIRE_NUMBERS = 5 };

typedef enum clv_wire_type {
    CLV_WIRE_IMPORT = CLV_WIRE_OWN_TYPES, // The input's path and contents.
    CLV_WIRE_OPEN,                        // The name of another file.
    CLV_WIRE_CONTENTS,                    // Its bytes.
    CLV_WIRE_MISSING,

    // A model. A record refers only to earlier ones, by their place among those of their type.
    CLV_WIRE_SUMMARY,  // clv_wire_summary
    CLV_WIRE_IMAGE,    // An image file if the index is 0, or else rows of so many BGRA pixels.
    CLV_WIRE_MATERIAL, // Has the properties that follow it.
    CLV_WIRE_PROPERTY, // Named by its key: clv_wire_property, then text that ends with a zero byte.
    CLV_WIRE_MESH,     // Has the arrays that follow it. The index is its material, or CLV_NONE.
    CLV_WIRE_POSITIONS,  // clv_vec3[], before the mesh's other arrays.
    CLV_WIRE_NORMALS,    // float[][3]
    CLV_WIRE_COLORS,     // float[][4]. The index is the set.
    CLV_WIRE_UVS,        // float[][2]. The index is the set.
    CLV_WIRE_FACE_SIZES, // uint32_t[]
    CLV_WIRE_CORNERS,    // uint32_t[], the vertices of each face in turn.
    CLV_WIRE_NODE,       // clv_affine, then its meshes as uint32_t[]. The index is its parent, or
                         // CLV_NONE.
    CLV_WIRE_CAMERA,     // clv_wire_camera, named as its node is.
    CLV_WIRE_LIGHT,      // clv_wire_light, named as its node is. The index is an aiLightSourceType.

    CLV_WIRE_WRITER,     // The name is what the file says wrote it.
    CLV_WIRE_VISIBILITY, // Of the last node. The index has the bits below.

    // Of the last mesh, after its arrays.
    CLV_WIRE_BONE,   // Named as its node is: its inverse bind clv_affine, then clv_wire_weight[].
    CLV_WIRE_TARGET, // After the bones: clv_wire_target, then float[][3] for the positions and for
                     // the normals, as far as it has them.

    CLV_WIRE_CLIP, // Has the keys that follow it. The index counts channels that are not sent.
    CLV_WIRE_KEYS, // Of the named node: double[] of seconds, then the values as in clv_track.
                   // The index is the clv_channel.
    CLV_WIRE_MORPH_KEYS, // Of the named node: clv_wire_morph_key[], by rising time.
} clv_wire_type;

enum {
    CLV_WIRE_HIDDEN = 1,
    CLV_WIRE_OWN_VISIBILITY = 2, // It shows under a hidden parent.
};

typedef struct clv_wire_summary {
    uint32_t is_incomplete, animation_count;
} clv_wire_summary;

// Assimp does not always know whether it holds floats or an integer, so both readings are sent.
typedef struct clv_wire_property {
    uint32_t texture_type, texture_index;
    uint32_t has_integer, number_count;
    int32_t integer;
    float numbers[CLV_WIRE_NUMBERS];
} clv_wire_property;

typedef struct clv_wire_camera {
    clv_vec3 position, look_at, up;
    double horizontal_fov, aspect, orthographic_width;
} clv_wire_camera;

typedef struct clv_wire_weight {
    uint32_t vertex;
    float weight;
} clv_wire_weight;

typedef struct clv_wire_target {
    float weight;         // At rest.
    uint32_t is_relative; // Its values are added to the mesh's, and do not replace them.
} clv_wire_target;

typedef struct clv_wire_morph_key {
    double time, weight;
    uint64_t target;
} clv_wire_morph_key;

typedef struct clv_wire_light {
    clv_vec3 position, direction, diffuse, ambient;
    double inner_cone, outer_cone;
} clv_wire_light;

#endif
