// A view's outlines, as lines to draw over its picture.
#ifndef CLV_VECTOR_OUTLINES_H
#define CLV_VECTOR_OUTLINES_H

#include "frame/overlay.h"
#include "frame/snapshot.h"

// Appends the outlines that the snapshot's view asks for, to be drawn over the shot's picture. All
// that is hidden has been cut from them, and each dash is a line.
bool clv_outline_overlay(clv_context *context, const clv_snapshot *snapshot, const clv_shot *shot,
                         clv_overlay_lines *lines, clv_error *error);

#endif
