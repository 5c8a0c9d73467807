#include "frame/draw/watch.h"

#include "base/sort.h"

static void note_sample(void *user, int x, int y, uint64_t rank, float nearness, bool opaque)
{
    clv_watch *watch = user;
    uint32_t pixel = (uint32_t)((watch->top + y) * watch->picture_width + watch->left + x);
    if (!watch->probe->wanted[pixel])
        return;
    double depth = clv_depth_at(watch->optics, nearness) / watch->optics->unit;
    clv_probe_hit hit = {(uint32_t)(rank >> 32), (uint32_t)rank, (float)depth, opaque};
    watch->out_of_memory |= !clv_array_push(watch->context, &watch->pixels,
                                            clv_keyed(pixel, (uint32_t)watch->hits.count)) ||
                            !clv_array_push(watch->context, &watch->hits, hit);
}

clv_witness *clv_watch_begin(clv_watch *watch)
{
    watch->hits.count = watch->pixels.count = 0;
    watch->out_of_memory = false;
    return watch->probe ? note_sample : NULL;
}

bool clv_watch_report(clv_watch *watch)
{
    size_t count = watch->pixels.count;
    if (watch->out_of_memory || !count)
        return !watch->out_of_memory;
    if (!clv_array_reserve(watch->context, &watch->pixels, 2 * count) ||
        !clv_array_reserve(watch->context, &watch->hits, 2 * count))
        return false;
    uint64_t *pixels = watch->pixels.items;
    clv_probe_hit *sorted = watch->hits.items + count;
    clv_sort_keyed(pixels, pixels + count, count);
    for (size_t i = 0; i < count; i++)
        sorted[i] = watch->hits.items[(uint32_t)pixels[i]];

    bool heard = true;
    pthread_mutex_lock(watch->lock);
    for (size_t first = 0, end = 0; heard && first < count; first = end) {
        int pixel = (int)(pixels[first] >> 32);
        while (end < count && (int)(pixels[end] >> 32) == pixel)
            end++;
        heard = watch->probe->hear(watch->probe->user, pixel % watch->picture_width,
                                   pixel / watch->picture_width, sorted + first, end - first);
    }
    pthread_mutex_unlock(watch->lock);
    return heard;
}

void clv_watch_free(clv_watch *watch)
{
    clv_array_free(watch->context, &watch->hits);
    clv_array_free(watch->context, &watch->pixels);
}
