#include "geometry/normals/weld.h"

#include "base/hash.h"
#include "base/sort.h"

enum { MAX_WORDS = sizeof(clv_whole_vertex) / sizeof(uint32_t) };

static inline int describe(const clv_geometry *geometry, uint32_t vertex, bool in_full,
                           uint32_t *words)
{
    int count = 0;
#pragma GCC unroll 32
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        if (attribute != CLV_POSITIONS && !(in_full && geometry->attributes[attribute]))
            continue;
        const void *value = clv_vertex_value(geometry->attributes, attribute, vertex);
        if (clv_attribute_kind_of(attribute) == CLV_KIND_COLOR)
            words[count++] = *(const uint32_t *)value;
        else
            for (size_t i = 0; i < clv_attribute_size(attribute) / sizeof(float); i++)
                words[count++] = clv_float_key(((const float *)value)[i]);
    }
    return count;
}

bool clv_weld(clv_context *context, const clv_geometry *geometry, bool in_full, uint32_t *first)
{
    size_t size = 4;
    while (size < (size_t)geometry->vertex_count * 3 / 2 + 1)
        size *= 2;
    uint32_t *table = clv_alloc(context, size, sizeof *table);
    if (!table)
        return false;
    memset(table, 0xFF, size * sizeof *table);
    for (uint32_t vertex = 0; vertex < geometry->vertex_count; vertex++) {
        uint32_t words[MAX_WORDS], others[MAX_WORDS];
        int count = describe(geometry, vertex, in_full, words);
        uint64_t hash = 0;
        for (int i = 0; i < count; i++)
            hash = clv_hash_step(hash, words[i]);
        size_t slot = hash & (size - 1);
        for (; table[slot] != CLV_NONE; slot = (slot + 1) & (size - 1)) {
            describe(geometry, table[slot], in_full, others);
            if (memcmp(words, others, count * sizeof *words) == 0)
                break;
        }
        if (table[slot] == CLV_NONE)
            table[slot] = vertex;
        first[vertex] = table[slot];
    }
    clv_free(context, table);
    return true;
}
