// Closing T-junctions.
#ifndef CLV_COMPILED_JUNCTION_H
#define CLV_COMPILED_JUNCTION_H

#include "compiled/merged_mesh.h"

// Among the parts whose meshes ask for it, gives corners that touch one position, and splits each
// edge of the input at the corners that lie on it. The pieces of a triangle take its place in the
// list. Where so many edges overlap that this would cost far more than the input's size, it changes
// nothing and sets `has_open_junctions`. False when memory runs out.
bool clv_close_junctions(clv_context *context, clv_merged_mesh *merged);

#endif
