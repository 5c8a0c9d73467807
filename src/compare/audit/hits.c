#include "compare/audit/hits.h"

#include "base/error.h"

clv_hit_list clv_hit_list_of(clv_probe_hit *hits, size_t count)
{
    clv_hit_list stack = {hits, (uint32_t)count, 0};
    for (uint32_t i = 0; i < stack.count; i++)
        if (hits[i].opaque)
            stack.first_shown = i;
    return stack;
}

bool clv_hit_log_measure(clv_context *context, clv_hit_log *log, clv_renderer *renderer,
                         const clv_frame *frame, const clv_image *picture, clv_error *error)
{
    size_t pixels = (size_t)picture->width * picture->height;
    if (!clv_array_resize(context, &log->depths, pixels))
        return clv_fail_memory(error);
    memset(log->depths.items, 0, pixels * sizeof *log->depths.items);
    log->width = picture->width;
    clv_probe probe = {{0, 0, picture->width, picture->height}, .counts = log->depths.items};
    return clv_draw_probed(renderer, frame, picture, &probe, error);
}

size_t clv_hit_log_size(const clv_hit_log *log, clv_rect area)
{
    size_t size = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++)
            size += log->depths.items[(size_t)y * log->width + x];
    return size;
}

bool clv_hit_log_record(clv_context *context, clv_hit_log *log, clv_renderer *renderer,
                        const clv_frame *frame, const clv_image *scratch, clv_rect area,
                        clv_error *error)
{
    size_t pixels = (size_t)(area.right - area.left) * (size_t)(area.bottom - area.top);
    if (!clv_array_resize(context, &log->counts, pixels) ||
        !clv_array_resize(context, &log->starts, pixels + 1))
        return clv_fail_memory(error);
    memset(log->counts.items, 0, pixels * sizeof *log->counts.items);
    size_t *start = log->starts.items;
    *start = 0;
    for (int y = area.top; y < area.bottom; y++)
        for (int x = area.left; x < area.right; x++, start++)
            start[1] = *start + log->depths.items[(size_t)y * log->width + x];
    // One more than it needs, so that the array exists.
    if (!clv_array_resize(context, &log->hits, *start + 1))
        return clv_fail_memory(error);
    log->probe = (clv_probe){area, log->counts.items, log->hits.items, log->starts.items, NULL};
    return clv_draw_probed(renderer, frame, scratch, &log->probe, error);
}

void clv_hit_log_free(clv_context *context, clv_hit_log *log)
{
    clv_array_free(context, &log->depths);
    clv_array_free(context, &log->counts);
    clv_array_free(context, &log->starts);
    clv_array_free(context, &log->hits);
}

clv_hit_list clv_hit_log_at(const clv_hit_log *log, int x, int y)
{
    size_t pixel = clv_probe_pixel(&log->probe, x, y);
    return clv_hit_list_of(log->hits.items + log->starts.items[pixel], log->counts.items[pixel]);
}
