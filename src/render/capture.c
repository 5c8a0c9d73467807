// Capturing a frame joins two stages: src/frame takes the snapshot, and src/vector finds its
// outlines, which go back into it as an overlay.
#include "base/context.h"
#include "base/error.h"
#include "vector/outlines.h"

static bool add_outlines(clv_frame *frame, clv_error *error)
{
    const clv_snapshot *snapshot = clv_frame_snapshot(frame);
    const clv_outline *style = &snapshot->view.outline;
    if (!snapshot->has_outlines && !style->lines_only)
        return true;
    clv_context *context = clv_frame_context(frame);
    clv_overlay_lines lines = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < snapshot->camera_passes.count; i++) {
        const clv_camera_pass *camera_pass = &snapshot->camera_passes.items[i];
        if (camera_pass->draws_texture)
            continue;
        lines.count = 0;
        ok = clv_outline_overlay(context, snapshot, camera_pass, &lines, error) &&
             (clv_frame_add_overlay(frame, i, &lines, style->lines_only) || clv_fail_memory(error));
    }
    clv_array_free(context, &lines);
    return ok;
}

bool clv_frame_capture(clv_frame *frame, const clv_scene *scene, const clv_view *view,
                       clv_error *error)
{
    double start = clv_now_ms();
    bool ok = clv_frame_begin_capture(frame, scene, view, error) && add_outlines(frame, error);
    clv_frame_end_capture(frame, ok, clv_now_ms() - start);
    return ok;
}
