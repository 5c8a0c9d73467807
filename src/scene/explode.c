#include "scene/explode.h"

#include "scene/checks.h"

double clv_explode_factor(const clv_scene *scene, double time)
{
    const clv_explode_key *keys = scene->explode_keys.items;
    size_t count = scene->explode_keys.count, next = 0;
    for (size_t end = count; next < end;) {
        size_t middle = (next + end) / 2;
        if (keys[middle].time <= time)
            next = middle + 1;
        else
            end = middle;
    }
    if (next == 0 || next == count)
        return count ? keys[next ? count - 1 : 0].factor : 0;
    clv_explode_key from = keys[next - 1], to = keys[next];
    return from.factor + (to.factor - from.factor) * (time - from.time) / (to.time - from.time);
}

bool clv_scene_set_explode_keys(clv_scene *scene, const clv_explode_key *keys, size_t count,
                                clv_error *error)
{
    for (size_t i = 0; i < count; i++) {
        if (!clv_check_time(keys[i].time, error) ||
            !clv_check_range("the factor", keys[i].factor, -1e6, 1e6, error))
            return false;
        if (i && keys[i].time < keys[i - 1].time)
            return clv_fail(error, CLV_ERROR_ARGUMENT,
                            "%g is earlier than the key before it, at %g", keys[i].time,
                            keys[i - 1].time);
    }
    if (!clv_array_resize(scene->context, &scene->explode_keys, count))
        return clv_fail_memory(error);
    if (count)
        memcpy(scene->explode_keys.items, keys, count * sizeof *keys);
    return true;
}
