#include "base/hash.h"

bool clv_hash_table_reset(clv_context *context, clv_hash_table *table, size_t count)
{
    size_t slot_count = 2;
    while (slot_count / 2 < count)
        slot_count *= 2;
    uint32_t *slots = clv_alloc(context, slot_count, sizeof *slots);
    if (!slots)
        return false;
    clv_free(context, table->slots);
    *table = (clv_hash_table){memset(slots, 0xFF, slot_count * sizeof *slots), slot_count};
    return true;
}

void clv_hash_table_free(clv_context *context, clv_hash_table *table)
{
    clv_free(context, table->slots);
    *table = (clv_hash_table){0};
}
