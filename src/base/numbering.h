// Numbers distinct keys from 0, in the order in which they are first seen.
#ifndef CLV_BASE_NUMBERING_H
#define CLV_BASE_NUMBERING_H

#include "base/hash.h"
#include "base/vector.h"

typedef struct clv_key {
    uint64_t words[3];
} clv_key;

// Empty when zeroed.
typedef struct clv_numbering {
    CLV_ARRAY(clv_key) keys; // By number.
    clv_hash_table table;
} clv_numbering;

// Gives a new key the next number. False when memory runs out.
bool clv_number(clv_context *context, clv_numbering *numbering, clv_key key, uint32_t *number);

// CLV_NONE for a key that has no number.
uint32_t clv_number_find(const clv_numbering *numbering, clv_key key);

// Leaves it empty.
void clv_numbering_free(clv_context *context, clv_numbering *numbering);

// Equal for equal points, with -0 equal to 0.
static inline clv_key clv_point_key(clv_vec3 point)
{
    clv_key key;
    point = clv_add(point, (clv_vec3){0, 0, 0});
    memcpy(&key, &point, sizeof key);
    return key;
}

static inline clv_vec3 clv_key_point(clv_key key)
{
    clv_vec3 point;
    memcpy(&point, &key, sizeof point);
    return point;
}

#endif
