#include "frame/draw/watch.h"

static void note_sample(void *user, int x, int y, uint64_t rank, float nearness, bool opaque)
{
    const clv_watch *watch = user;
    const clv_probe *probe = watch->probe;
    x += watch->left;
    y += watch->top;
    if (x < probe->area.left || x >= probe->area.right || y < probe->area.top ||
        y >= probe->area.bottom)
        return;
    size_t pixel = clv_probe_pixel(probe, x, y);
    if (probe->hits) {
        size_t at = probe->starts[pixel] + probe->counts[pixel];
        if (at == probe->starts[pixel + 1])
            return;
        double depth = clv_depth_at(watch->optics, nearness) / watch->optics->unit;
        probe->hits[at] = (clv_probe_hit){(uint32_t)(rank >> 32), (uint32_t)rank, (float)depth,
                                          watch->shot, opaque};
    }
    probe->counts[pixel]++;
}

clv_witness *clv_watch_witness(const clv_watch *watch)
{
    return watch->probe ? note_sample : NULL;
}

static clv_rect area_in_viewport(const clv_watch *watch)
{
    clv_rect area = watch->probe->area;
    return (clv_rect){area.left - watch->left, area.top - watch->top, area.right - watch->left,
                      area.bottom - watch->top};
}

static int step_down(int pixel)
{
    return pixel / CLV_TILE_STEP * CLV_TILE_STEP;
}

clv_rect clv_watch_part(const clv_watch *watch, clv_rect tile)
{
    if (!watch->probe)
        return tile;
    clv_rect part = clv_rect_overlap(tile, area_in_viewport(watch));
    if (clv_rect_is_empty(part))
        return part;
    return clv_rect_overlap(tile, (clv_rect){step_down(part.left), step_down(part.top),
                                             step_down(part.right + CLV_TILE_STEP - 1),
                                             step_down(part.bottom + CLV_TILE_STEP - 1)});
}

void clv_watch_forget(const clv_watch *watch, clv_rect part)
{
    const clv_probe *probe = watch->probe;
    if (!probe || !probe->hits)
        return;
    part = clv_rect_overlap(part, area_in_viewport(watch));
    for (int y = part.top; y < part.bottom; y++) {
        for (int x = part.left; x < part.right; x++) {
            size_t pixel = clv_probe_pixel(probe, watch->left + x, watch->top + y);
            const clv_probe_hit *hits = probe->hits + probe->starts[pixel];
            uint32_t *count = &probe->counts[pixel];
            while (*count && hits[*count - 1].shot == watch->shot)
                --*count;
        }
    }
}
