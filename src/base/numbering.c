#include "base/numbering.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

enum { LEAST_ROOM = 32 };

typedef struct key_search {
    const clv_key *keys, *wanted;
} key_search;

static bool has_key(const void *data, uint32_t number)
{
    const key_search *search = data;
    return memcmp(&search->keys[number], search->wanted, sizeof(clv_key)) == 0;
}

static uint32_t *slot_for(const clv_numbering *numbering, const clv_key *key)
{
    return clv_hash_table_slot(&numbering->table, XXH3_64bits(key, sizeof *key), has_key,
                               &(key_search){numbering->keys.items, key});
}

static bool grow(clv_context *context, clv_numbering *numbering)
{
    size_t room = CLV_MAX(LEAST_ROOM, 4 * numbering->keys.count);
    if (!clv_hash_table_reset(context, &numbering->table, room))
        return false;
    for (uint32_t i = 0; i < numbering->keys.count; i++)
        *slot_for(numbering, &numbering->keys.items[i]) = i;
    return true;
}

bool clv_number(clv_context *context, clv_numbering *numbering, clv_key key, uint32_t *number)
{
    size_t count = numbering->keys.count;
    if (count >= CLV_NONE ||
        (count == clv_hash_table_room(&numbering->table) && !grow(context, numbering)))
        return false;
    uint32_t *slot = slot_for(numbering, &key);
    if (*slot == CLV_NONE) {
        if (!clv_array_push(context, &numbering->keys, key))
            return false;
        *slot = (uint32_t)count;
    }
    *number = *slot;
    return true;
}

uint32_t clv_number_find(const clv_numbering *numbering, clv_key key)
{
    return numbering->keys.count ? *slot_for(numbering, &key) : CLV_NONE;
}

void clv_numbering_free(clv_context *context, clv_numbering *numbering)
{
    clv_array_free(context, &numbering->keys);
    clv_hash_table_free(context, &numbering->table);
}
