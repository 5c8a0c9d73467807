// Gives points in the picture that all but coincide one number, by a spatial hash of a fine grid.
#ifndef CLV_VECTOR_WELDER_H
#define CLV_VECTOR_WELDER_H

#include "base/memory.h"
#include "base/vector.h"

// In pixels. Points this close are one, and a point this close to an edge lies on it.
#define CLV_WELD_DISTANCE (1.0 / 512)

// Empty when zeroed.
typedef struct clv_welder {
    CLV_ARRAY(clv_vec3) points; // By number. Each is the first that came to its square of the grid.
    struct clv_weld_slot *slots;
    int slot_bits; // There are 2 to this power.
} clv_welder;

// Finds or adds the point at a place. False when memory runs out.
bool clv_welder_add(clv_context *context, clv_welder *welder, clv_vec3 at, uint32_t *point);

// Starts to load what welding that place will read.
void clv_welder_prefetch(const clv_welder *welder, clv_vec3 at);

void clv_welder_free(clv_context *context, clv_welder *welder);

#endif
