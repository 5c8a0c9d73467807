// The outlines of a view: as strokes for a figure, or as lines to draw over a picture.
#ifndef CLV_VECTOR_OUTLINES_H
#define CLV_VECTOR_OUTLINES_H

#include "frame/overlay.h"
#include "vector/hidden_lines.h"

// Fills `shown` with the outlines, and if asked the scene's lines: without what is hidden, and
// chained.
bool clv_outline_strokes(const clv_projected_scene *scene, const clv_outline *style,
                         bool with_lines, clv_translucency translucency, clv_strokes *shown,
                         clv_error *error);

// Appends the outlines that the snapshot's view asks for, to be drawn over the camera pass's
// picture. All that is hidden has been cut from them, and each dash is a line.
bool clv_outline_overlay(clv_context *context, const clv_snapshot *snapshot,
                         const clv_camera_pass *camera_pass, clv_overlay_lines *lines,
                         clv_error *error);

#endif
