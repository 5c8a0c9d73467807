// Hashing, and a hash table with linear probing. No result depends on a hash, only the time taken.
#ifndef CLV_BASE_HASH_H
#define CLV_BASE_HASH_H

#include "base/memory.h"

static inline uint64_t clv_hash_step(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * 0x9E3779B97F4A7C15U;
    return hash ^ hash >> 32;
}

// It holds indices into the caller's own array of items, and is never more than half full. Zero it
// and then reset it before use.
typedef struct clv_hash_table {
    uint32_t *slots;   // An index, or CLV_NONE.
    size_t slot_count; // A power of 2.
} clv_hash_table;

// Empties the table, and gives it room for `count` items. When memory runs out, it is false and
// changes nothing.
bool clv_hash_table_reset(clv_context *context, clv_hash_table *table, size_t count);

void clv_hash_table_free(clv_context *context, clv_hash_table *table);

static inline size_t clv_hash_table_room(const clv_hash_table *table)
{
    return table->slot_count / 2;
}

static inline void clv_hash_table_prefetch(const clv_hash_table *table, uint64_t hash)
{
    __builtin_prefetch(&table->slots[hash & (table->slot_count - 1)]);
}

// Whether the item at `index` is the one that is wanted.
typedef bool clv_hash_match(const void *wanted, uint32_t index);

// The slot that holds the wanted item's index, or the empty one in which the caller may put it.
__attribute__((always_inline)) static inline uint32_t *
clv_hash_table_slot(const clv_hash_table *table, uint64_t hash, clv_hash_match *matches,
                    const void *wanted)
{
    for (;; hash++) {
        uint32_t *slot = &table->slots[hash & (table->slot_count - 1)];
        if (*slot == CLV_NONE || matches(wanted, *slot))
            return slot;
    }
}

#endif
