// The meshes of a scene, or its textures: shared objects that can be replaced and removed.
//
// An id is never given twice, so a stale one names nothing. So that memory stays flat all the same,
// an id is not an index: the entries are sorted by id, and the gaps are closed from time to time.
#ifndef CLV_SCENE_ASSETS_H
#define CLV_SCENE_ASSETS_H

#include "scene/names.h"

typedef struct clv_asset {
    const void *object;                     // A clv_shared that it owns, or NULL.
    const struct clv_shared_effect *effect; // Of a texture, or NULL. It goes with the object.
    uint32_t id;
    uint32_t uses; // Of a mesh: the nodes that draw it.
    bool removed;
} clv_asset;

// Empty when zeroed. The functions that take `names` keep them at the indices of their entries.
typedef struct clv_assets {
    clv_asset *items;
    size_t count, capacity;
    uint32_t next_id, removed_count;
} clv_assets;

clv_asset *clv_assets_search(const clv_assets *assets, uint32_t id);

// NULL if the id was removed, or never given. The result lasts until the next addition or removal.
static inline clv_asset *clv_assets_find(const clv_assets *assets, uint32_t id)
{
    bool is_index = id < assets->count && assets->items[id].id == id && !assets->items[id].removed;
    return is_index ? &assets->items[id] : clv_assets_search(assets, id);
}

static inline uint32_t clv_asset_index(const clv_assets *assets, const clv_asset *asset)
{
    return (uint32_t)(asset - assets->items);
}

// Becomes one more owner of `object`. CLV_NONE on failure.
uint32_t clv_assets_add(clv_context *context, clv_assets *assets, clv_names *names,
                        const char *name, const void *object, clv_error *error);

void clv_asset_replace(clv_asset *asset, const void *object);

// Takes logarithmic time on average, and allocates nothing.
void clv_assets_remove(clv_context *context, clv_assets *assets, clv_names *names,
                       clv_asset *asset);

// Undoes the adding of those from `first_id` on.
void clv_assets_truncate(clv_context *context, clv_assets *assets, clv_names *names,
                         uint32_t first_id);

#endif
