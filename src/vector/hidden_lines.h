// Hidden-line removal, after Roberts, "Machine Perception of Three-Dimensional Solids" (1963): a
// convex face occludes one interval of a segment, so the intervals say all that happens to it.
#ifndef CLV_VECTOR_HIDDEN_LINES_H
#define CLV_VECTOR_HIDDEN_LINES_H

#include "base/error.h"
#include "vector/projected_scene.h"

// What a translucent surface does to a stroke behind it. One that is seen raises its depth layer,
// so that the stroke passes under those in front.
typedef enum clv_translucency {
    CLV_TRANSLUCENT_TINTS,   // It changes its colour, so the stroke can be drawn over the picture.
    CLV_TRANSLUCENT_COUNTS,  // It leaves its colour, since the stroke is drawn under it.
    CLV_TRANSLUCENT_IGNORED, // Nothing: only strokes are drawn.
} clv_translucency;

// Appends what shows of each of `whole`. `dash_hidden` keeps what is hidden too, as dashed.
bool clv_remove_hidden_lines(const clv_projected_scene *scene, const clv_strokes *whole,
                             clv_translucency translucency, bool dash_hidden, clv_strokes *shown,
                             clv_error *error);

#endif
