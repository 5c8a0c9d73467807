#include "render/probe.h"

// Otherwise it is a backdrop or an overlay.
static bool is_in_world(const clv_draw_pass *pass)
{
    return !pass->screen && pass->layer != CLV_LAYER_BACKGROUND && pass->layer != CLV_LAYER_SKYBOX;
}

static clv_probe_hit hit_of(const clv_recorder *recorder, uint64_t rank, float inverse_depth,
                            bool opaque)
{
    double depth = clv_depth_at(recorder->projection, inverse_depth) / recorder->projection->unit;
    return (clv_probe_hit){
        (uint32_t)(rank >> 32),         (uint32_t)rank, (float)depth, recorder->camera_pass,
        (uint8_t)recorder->pass->layer, opaque};
}

static void record_sample(void *user, int x, int y, uint64_t rank, float inverse_depth, bool opaque)
{
    const clv_recorder *recorder = user;
    const clv_probe *probe = recorder->probe;
    x += recorder->left;
    y += recorder->top;
    if (x < probe->area.left || x >= probe->area.right || y < probe->area.top ||
        y >= probe->area.bottom)
        return;
    size_t pixel = clv_probe_pixel(probe, x, y);
    if (probe->fronts) {
        if (is_in_world(recorder->pass))
            probe->fronts[pixel] = hit_of(recorder, rank, inverse_depth, opaque);
        return;
    }
    if (probe->hits) {
        size_t at = probe->starts[pixel] + probe->counts[pixel];
        if (at == probe->starts[pixel + 1])
            return;
        probe->hits[at] = hit_of(recorder, rank, inverse_depth, opaque);
    }
    probe->counts[pixel]++;
}

clv_sample_callback *clv_recorder_callback(const clv_recorder *recorder)
{
    return recorder->probe ? record_sample : NULL;
}

static clv_rect area_in_viewport(const clv_recorder *recorder)
{
    clv_rect area = recorder->probe->area;
    return (clv_rect){area.left - recorder->left, area.top - recorder->top,
                      area.right - recorder->left, area.bottom - recorder->top};
}

static int step_down(int pixel)
{
    return pixel / CLV_TILE_STEP * CLV_TILE_STEP;
}

clv_rect clv_recorder_part(const clv_recorder *recorder, clv_rect tile)
{
    if (!recorder->probe)
        return tile;
    clv_rect part = clv_rect_overlap(tile, area_in_viewport(recorder));
    if (clv_rect_is_empty(part))
        return part;
    return clv_rect_overlap(tile, (clv_rect){step_down(part.left), step_down(part.top),
                                             step_down(part.right + CLV_TILE_STEP - 1),
                                             step_down(part.bottom + CLV_TILE_STEP - 1)});
}

void clv_recorder_forget(const clv_recorder *recorder, clv_rect part)
{
    const clv_probe *probe = recorder->probe;
    if (!probe || !probe->hits)
        return;
    part = clv_rect_overlap(part, area_in_viewport(recorder));
    for (int y = part.top; y < part.bottom; y++) {
        for (int x = part.left; x < part.right; x++) {
            size_t pixel = clv_probe_pixel(probe, recorder->left + x, recorder->top + y);
            const clv_probe_hit *hits = probe->hits + probe->starts[pixel];
            uint32_t *count = &probe->counts[pixel];
            while (*count && hits[*count - 1].camera_pass == recorder->camera_pass)
                --*count;
        }
    }
}
