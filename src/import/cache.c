#include "import/cache.h"

const char *clv_index_add(clv_context *context, clv_index *index, const char *name, uint32_t id)
{
    if (!clv_array_reserve(context, &index->ids, index->ids.count + 1))
        return NULL;
    const char *kept = clv_names_set(context, &index->names, (uint32_t)index->ids.count, name);
    if (kept)
        index->ids.items[index->ids.count++] = id;
    return kept;
}

void clv_index_free(clv_context *context, clv_index *index)
{
    clv_names_free(context, &index->names);
    clv_array_free(context, &index->ids);
}

void clv_load_cache_free(clv_context *context, clv_load_cache *cache)
{
    clv_index_free(context, &cache->inputs);
    clv_array_free(context, &cache->playings);
    clv_index_free(context, &cache->textures);
    clv_names_free(context, &cache->listings.folders);
    clv_names_free(context, &cache->listings.keys);
    clv_names_free(context, &cache->listings.spellings);
}
