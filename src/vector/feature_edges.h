// Chooses the edges to outline: borders, creases and silhouettes. Triangles are neighbours wherever
// their corners coincide, in one mesh or not, and their winding does not matter.
#ifndef CLV_VECTOR_FEATURE_EDGES_H
#define CLV_VECTOR_FEATURE_EDGES_H

#include "vector/projected_scene.h"

// Appends the whole edges that `style` asks for. False when memory runs out.
bool clv_find_feature_edges(const clv_projected_scene *scene, const clv_outline *style,
                            clv_strokes *edges);

#endif
