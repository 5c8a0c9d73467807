// What one call of clv_scene_load() remembers, so that it reads nothing twice.
#ifndef CLV_IMPORT_CACHE_H
#define CLV_IMPORT_CACHE_H

#include "scene/animation/clips.h"
#include "scene/names.h"

// Ids by name. Empty when zeroed.
typedef struct clv_index {
    clv_names names;
    CLV_ARRAY(uint32_t) ids; // In the order of `names`.
} clv_index;

// Where the name is in `ids`, or CLV_NONE.
static inline uint32_t clv_index_find(const clv_index *index, const char *name)
{
    return clv_names_find(&index->names, name);
}

// Appends a name, and returns the copy that it keeps; NULL when memory runs out.
const char *clv_index_add(clv_context *context, clv_index *index, const char *name, uint32_t id);

void clv_index_free(clv_context *context, clv_index *index);

// The texels of a scene's first textures, so that each is added up once. Empty when zeroed.
typedef struct clv_texel_tally {
    size_t textures;
    uint64_t texels;
} clv_texel_tally;

// The names in folders; see path.c. Empty when zeroed.
typedef struct clv_listings {
    clv_names folders;
    clv_names keys, spellings; // Each entry as its folder's id and folded name, and as it is.
    bool lacked_memory;        // So a name may have been missed, and the load must fail.
} clv_listings;

typedef struct clv_load_cache {
    clv_index inputs;                // The node that holds each file.
    CLV_ARRAY(clv_playing) playings; // What each of those played when it had been read.
    clv_index textures;              // CLV_NONE for one that could not be made.
    clv_texel_tally tally;
    bool has_variant; // Some model has the one that was asked for.
    clv_listings listings;
} clv_load_cache;

void clv_load_cache_free(clv_context *context, clv_load_cache *cache);

#endif
