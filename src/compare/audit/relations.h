// What is known of each pair of objects that overlap in the picture. Objects go by their
// submission numbers.
#ifndef CLV_COMPARE_AUDIT_RELATIONS_H
#define CLV_COMPARE_AUDIT_RELATIONS_H

#include "base/hash.h"
#include "base/vector.h"

typedef struct clv_relation {
    uint32_t objects[2];    // The lower number first.
    uint64_t first_counted; // The first pixel that was counted, and then its turn at that pixel.
    uint32_t tested[2];     // The triangles that were last found not to cross, by object.
    uint32_t last_pixel;    // The last that was counted, or CLV_NONE.
    uint32_t pixels;        // Those at which the two are out of order.
    uint32_t behind[2];     // How many of them belong to each object's lying behind the other.
    bool lies_behind[2];    // Anywhere in the exact picture.
    bool needs_order;       // No depth buffer settles it.
    bool crosses;           // Two of their misordered surfaces pass through each other.
    bool in_cycle;
} clv_relation;

// Empty when zeroed.
typedef struct clv_relations {
    CLV_ARRAY(clv_relation) all;
    clv_hash_table by_objects;
} clv_relations;

// Leaves them empty.
void clv_relations_free(clv_context *context, clv_relations *relations);

// Finds or adds the relation of two objects. It lasts until the next call. NULL when memory runs
// out.
clv_relation *clv_relation_of(clv_context *context, clv_relations *relations, uint32_t a,
                              uint32_t b);

// Among the pairs that need an order and have just one, marks those that are part of a cycle. False
// when memory runs out.
bool clv_relations_find_cycles(clv_context *context, clv_relations *relations,
                               uint32_t object_count);

#endif
