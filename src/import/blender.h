// What Blender's exporters mean by their numbers, in OBJ, FBX and Collada alike. Its colours are
// linear, where other programs write sRGB, and its shininess is made from its roughness.
#ifndef CLV_IMPORT_BLENDER_H
#define CLV_IMPORT_BLENDER_H

#include "import/mesh_builder.h"
#include "import/text.h"

#define CLV_BLENDER_ROUGHNESS 0.5F // Of a new material.

// The shininess that it writes for a roughness of 0.
enum { CLV_BLENDER_MTL_SHININESS = 1000, CLV_BLENDER_FBX_SHININESS = 100 };

// `writer` starts with what a file says wrote it. Before version 2.5, which had no linear colours,
// that was "Blender3D" or "Blender v:".
static inline bool clv_is_blender(const char *writer)
{
    writer += strspn(writer, " \t\r\n");
    return (clv_starts_any_case(writer, "Blender") && !clv_starts_any_case(writer, "Blender3D") &&
            !clv_starts_any_case(writer, "Blender v:")) ||
           clv_starts_any_case(writer, "Collada Exporter for Blender");
}

static inline clv_color clv_blender_color(clv_color linear)
{
    return (clv_color){clv_encode_channel(linear.r), clv_encode_channel(linear.g),
                       clv_encode_channel(linear.b), linear.a};
}

static inline float clv_blender_roughness(double shininess, double most)
{
    return (float)(1 - sqrt(clv_clamp(shininess / most, 0, 1)));
}

#endif
