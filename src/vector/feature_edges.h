// Chooses what to outline: borders, creases, silhouettes, and where surfaces pass through each
// other.
#ifndef CLV_VECTOR_FEATURE_EDGES_H
#define CLV_VECTOR_FEATURE_EDGES_H

#include "base/error.h"
#include "vector/projected_scene.h"

// Appends the whole edges that `style` asks for.
bool clv_find_feature_edges(const clv_projected_scene *scene, const clv_outline *style,
                            clv_strokes *edges, clv_error *error);

#endif
