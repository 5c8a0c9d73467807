// Extends a path under its later neighbours, as a printer traps one ink under the next. It takes
// only ground that will be painted over, so the extension shows at no zoom.
#ifndef CLV_VECTOR_TRAPPING_H
#define CLV_VECTOR_TRAPPING_H

#include "vector/region.h"

typedef struct clv_trap_visit {
    uint64_t whole_in; // The last path that took all of the cell.
    uint64_t seen_in;  // The last strip that came to it.
} clv_trap_visit;

// Starts zeroed, with a zeroed visit for each cell.
typedef struct clv_trapper {
    clv_trap_visit *visits;
    uint64_t path, strip; // Counts of those so far.
} clv_trapper;

// Extends a region that holds the cells of one path under the later paths beside it.
bool clv_region_trap(clv_planar_region *region, clv_trapper *trapper,
                     const clv_planar_cell *of_path);

#endif
