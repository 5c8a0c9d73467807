#include "scene/assets.h"

#include "base/error.h"

#include <inttypes.h>

clv_asset *clv_assets_search(const clv_assets *assets, uint32_t id)
{
    size_t low = 0;
    for (size_t high = assets->count; low < high;) {
        size_t middle = (low + high) / 2;
        if (assets->items[middle].id < id)
            low = middle + 1;
        else
            high = middle;
    }
    bool found = low < assets->count && assets->items[low].id == id && !assets->items[low].removed;
    return found ? &assets->items[low] : NULL;
}

uint32_t clv_assets_add(clv_context *context, clv_assets *assets, clv_names *names,
                        const char *name, const void *object, clv_error *error)
{
    if (assets->next_id == CLV_NONE) {
        (void)clv_fail(error, CLV_ERROR_LIMIT, "the scene has given out all %" PRIu32 " ids",
                       assets->next_id);
        return CLV_NONE;
    }
    if (!clv_array_reserve(context, assets, assets->count + 1) ||
        !clv_names_set(context, names, (uint32_t)assets->count, name)) {
        (void)clv_fail_memory(error);
        return CLV_NONE;
    }
    assets->items[assets->count++] =
        (clv_asset){.object = clv_retain(object), .id = assets->next_id};
    return assets->next_id++;
}

void clv_asset_replace(clv_asset *asset, const void *object)
{
    clv_retain(object);
    clv_release(asset->object);
    clv_release(asset->effect);
    asset->object = object;
    asset->effect = NULL;
}

static void close_gaps(clv_context *context, clv_assets *assets, clv_names *names)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < assets->count; i++) {
        if (assets->items[i].removed)
            continue;
        if (kept < i)
            clv_names_move(names, i, kept);
        assets->items[kept++] = assets->items[i];
    }
    assets->count = kept;
    assets->removed_count = 0;
    clv_names_truncate(context, names, kept);
}

void clv_assets_remove(clv_context *context, clv_assets *assets, clv_names *names, clv_asset *asset)
{
    clv_asset_replace(asset, NULL);
    asset->removed = true;
    clv_names_set(context, names, clv_asset_index(assets, asset), "");
    if (++assets->removed_count > assets->count / 2)
        close_gaps(context, assets, names);
}

void clv_assets_truncate(clv_context *context, clv_assets *assets, clv_names *names,
                         uint32_t first_id)
{
    while (assets->count && assets->items[assets->count - 1].id >= first_id) {
        const clv_asset *last = &assets->items[--assets->count];
        assets->removed_count -= last->removed;
        clv_release(last->object);
        clv_release(last->effect);
    }
    assets->next_id = first_id;
    clv_names_truncate(context, names, (uint32_t)assets->count);
}
