// Extends a path under its later neighbours, as a printer traps one ink under the next. It takes
// only ground that will be painted over, so the extension shows at no zoom.
#ifndef CLV_VECTOR_TRAPPING_H
#define CLV_VECTOR_TRAPPING_H

#include "vector/region.h"

typedef struct clv_bleed_stamp {
    uint64_t whole_in; // The last path that took all of the stone.
    uint64_t seen_in;  // The last band that came to it.
} clv_bleed_stamp;

// Starts zeroed, with a zeroed stamp for each stone.
typedef struct clv_bleeder {
    clv_bleed_stamp *stamps;
    uint64_t path, band; // Counts of those so far.
} clv_bleeder;

// Extends a region that holds the stones of one path under the later paths beside it.
bool clv_region_bleed(clv_region *region, clv_bleeder *bleeder, const clv_stone *of_path);

#endif
