// The formats that are read. A new one is a row here, and a file that defines its reader.
#ifndef CLV_IMPORT_FORMATS_H
#define CLV_IMPORT_FORMATS_H

#include "import/import.h"

// Adds the contents of a file, which is not empty, to the scene. A reader that fails frees only
// what is its own: the scene is rolled back for it, and the path is put before its message.
typedef bool clv_reader(clv_load *load, clv_bytes file);

typedef enum clv_input_kind {
    CLV_INPUT_MODEL,    // Made for other programs, whose habits may need repair.
    CLV_INPUT_LEVEL,    // Means what it says, even if that is to show nothing.
    CLV_INPUT_SCENE,    // The user's own: it may name any file, and include other inputs.
    CLV_INPUT_COMPILED, // Written by cleave.
} clv_input_kind;

#define CLV_INPUT_FORMATS(ROW)                                                                     \
    ROW("glb", clv_read_gltf, CLV_INPUT_MODEL)                                                     \
    ROW("gltf", clv_read_gltf, CLV_INPUT_MODEL)                                                    \
    ROW("vrm", clv_read_gltf, CLV_INPUT_MODEL)                                                     \
    ROW("obj", clv_read_obj, CLV_INPUT_MODEL)                                                      \
    ROW("off", clv_read_off, CLV_INPUT_MODEL)                                                      \
    ROW("ply", clv_read_ply, CLV_INPUT_MODEL)                                                      \
    ROW("stl", clv_read_stl, CLV_INPUT_MODEL)                                                      \
    ROW("3mf", clv_read_3mf, CLV_INPUT_MODEL)                                                      \
    ROW("vtk", clv_read_vtk, CLV_INPUT_MODEL)                                                      \
    ROW("vtp", clv_read_vtk_xml, CLV_INPUT_MODEL)                                                  \
    ROW("vtu", clv_read_vtk_xml, CLV_INPUT_MODEL)                                                  \
    ROW("xyz", clv_read_xyz, CLV_INPUT_MODEL)                                                      \
    ROW("xyzn", clv_read_xyz, CLV_INPUT_MODEL)                                                     \
    ROW("xyzrgb", clv_read_xyz, CLV_INPUT_MODEL)                                                   \
    ROW("pts", clv_read_xyz, CLV_INPUT_MODEL)                                                      \
    ROW("dxf", clv_read_dxf, CLV_INPUT_MODEL)                                                      \
    ROW("map", clv_read_map, CLV_INPUT_LEVEL)                                                      \
    ROW("bsp", clv_read_bsp, CLV_INPUT_LEVEL)                                                      \
    ROW("pak", clv_read_bsp, CLV_INPUT_LEVEL)                                                      \
    ROW("pk3", clv_read_bsp, CLV_INPUT_LEVEL)                                                      \
    ROW("json", clv_read_json, CLV_INPUT_SCENE)                                                    \
    ROW("clv", clv_read_compiled, CLV_INPUT_COMPILED)

#define CLV_DECLARE_READER(extension, read, kind) clv_reader read;
CLV_INPUT_FORMATS(CLV_DECLARE_READER)

// For every other extension.
clv_reader clv_read_with_assimp;

typedef struct clv_input_format {
    const char *extension; // NULL for Assimp's.
    clv_reader *read;
    clv_input_kind kind;
} clv_input_format;

// Goes by the extension, in any letter case. Never NULL.
const clv_input_format *clv_input_format_of(const char *path);

#endif
