// The union of polygons of a planar map. Their edges are summed, so that two which run opposite
// ways cancel, and what is left is closed loops however the polygons overlap or were rounded.
#ifndef CLV_VECTOR_REGION_H
#define CLV_VECTOR_REGION_H

#include "vector/display_list.h"
#include "vector/planar_map.h"

// The caller fills in `map` and zeroes the rest. Calls are false when memory runs out.
typedef struct clv_planar_region {
    clv_planar_map *map;
    CLV_ARRAY(clv_half_edge) sides;
    CLV_ARRAY(clv_half_edge) loops; // Each side starts where the last ended, until a loop closes.
    // Working memory.
    CLV_ARRAY(clv_vec3) shapes[2];
    CLV_ARRAY(uint64_t) pairs;
    CLV_ARRAY(uint32_t) first_leaving; // By point; CLV_NONE between calls.
    CLV_ARRAY(uint32_t) next_leaving;
} clv_planar_region;

// Adds what of a cell lies in front of all the lines. `whole` says whether that is all of it, and
// may be NULL.
bool clv_region_add(clv_planar_region *region, const clv_planar_cell *cell, const clv_plane *lines,
                    size_t line_count, bool *whole);

// Cancels the sides, and lists those that are left in `loops`.
bool clv_region_trace(clv_planar_region *region);

// The end of the straight run of `loops` that starts at `first`. It stays within one loop.
size_t clv_region_run_end(const clv_planar_region *region, size_t first);

// Traces the region, adds its loops to the list's last path, and empties it.
bool clv_region_list(clv_planar_region *region, clv_figure *figure);

void clv_region_free(clv_planar_region *region);

#endif
