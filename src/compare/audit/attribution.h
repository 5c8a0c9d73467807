// Working out, from what was painted on a pixel, which objects cause its wrong colour.
#ifndef CLV_COMPARE_AUDIT_ATTRIBUTION_H
#define CLV_COMPARE_AUDIT_ATTRIBUTION_H

#include "compare/audit/hits.h"
#include "compare/audit/relations.h"
#include "frame/snapshot.h"

// How an object of the exact frame was drawn. Both are NULL for one that was not.
typedef struct clv_drawn_object {
    const clv_draw_item *item;
    const clv_camera_pass *camera_pass;
    uint32_t noted_at; // Its place in the last stack that was noted, if it was in that.
    bool is_loose;     // It has sprites, lines or points.
} clv_drawn_object;

// Differing pixels that show the same surfaces in the same orders, and so are counted together.
typedef struct clv_pixel_run {
    uint32_t first, count;
    clv_hit_list exact, sorted; // Of the first.
} clv_pixel_run;

// Empty when zeroed, but for its context. The functions are false when memory runs out.
typedef struct clv_attribution {
    clv_context *context;
    const clv_snapshot *exact;
    CLV_ARRAY(clv_drawn_object) objects_drawn; // By submission number.
    clv_relations relations;
    CLV_ARRAY(uint32_t) scratch;
    CLV_ARRAY(uint64_t) by_depth;
    clv_hash_table by_identity;
    CLV_ARRAY(clv_probe_hit) last_noted;
    clv_pixel_run run;
    uint32_t pairs_counted; // Made for that run so far.
} clv_attribution;

bool clv_attribution_begin(clv_attribution *attribution, const clv_snapshot *exact);
void clv_attribution_free(clv_attribution *attribution);

// Counts a differing pixel against each pair whose order in `sorted` changes what shows. That
// may wait until clv_attribution_flush(), and the stacks must last until then. Between two flushes,
// pixels must come in rising order.
bool clv_attribution_count_pixel(clv_attribution *attribution, uint32_t pixel, clv_hit_list exact,
                                 clv_hit_list sorted);
bool clv_attribution_flush(clv_attribution *attribution);

// Notes which objects lie behind which at any pixel of the exact picture.
bool clv_attribution_note_order(clv_attribution *attribution, clv_hit_list exact);

#endif
