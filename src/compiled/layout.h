// Arranging a merged mesh's memory for drawing, which would otherwise spend much of its time on
// cache misses: input order often jumps about a model.
#ifndef CLV_COMPILED_LAYOUT_H
#define CLV_COMPILED_LAYOUT_H

#include "compiled/merged_mesh.h"

// Renumbers the vertices so that neighbours in space lie near each other, and fills in
// `clustered_triangles`. False when memory runs out.
bool clv_lay_out_clusters(clv_context *context, clv_merged_mesh *merged);

// Fills in `fragment_triangles` and `tables`, once the merged mesh has a sound tree.
bool clv_lay_out_fragments(clv_context *context, clv_merged_mesh *merged, clv_error *error);

#endif
