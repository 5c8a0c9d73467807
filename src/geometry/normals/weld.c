#include "geometry/normals/weld.h"

#include "base/hash.h"
#include "base/sort.h"

// A position, a normal, two uvs and a colour.
enum { MAX_WORDS = 11 };

static inline int describe(const clv_geometry *geometry, uint32_t vertex, bool in_full,
                           uint32_t *words)
{
    clv_vec3f position = geometry->positions[vertex];
    int count = 0;
    words[count++] = clv_float_key(position.x);
    words[count++] = clv_float_key(position.y);
    words[count++] = clv_float_key(position.z);
    if (!in_full)
        return count;
    words[count++] = clv_float_key(geometry->normals[vertex].x);
    words[count++] = clv_float_key(geometry->normals[vertex].y);
    words[count++] = clv_float_key(geometry->normals[vertex].z);
    for (int set = 0; set < 2; set++)
        if (geometry->uvs[set]) {
            words[count++] = clv_float_key(geometry->uvs[set][vertex].u);
            words[count++] = clv_float_key(geometry->uvs[set][vertex].v);
        }
    if (geometry->colors)
        words[count++] = geometry->colors[vertex];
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
