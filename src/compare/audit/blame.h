// Working out, from what was painted on a pixel, which objects are to blame for its colour.
#ifndef CLV_COMPARE_AUDIT_BLAME_H
#define CLV_COMPARE_AUDIT_BLAME_H

#include "compare/audit/hits.h"
#include "compare/audit/relations.h"
#include "frame/snapshot.h"

// How an object of the exact frame was drawn. Both are NULL for one that was not.
typedef struct clv_suspect {
    const clv_draw_item *item;
    const clv_camera_pass *camera_pass;
    uint32_t noted_at; // Its place in the last stack that was noted, if it was in that.
} clv_suspect;

// Differing pixels that show the same surfaces in the same orders, and so are blamed together.
typedef struct clv_pixel_run {
    uint32_t first, count;
    clv_stack exact, sorted; // Of the first.
} clv_pixel_run;

// Empty when zeroed, but for its context. The functions are false when memory runs out.
typedef struct clv_inquiry {
    clv_context *context;
    const clv_snapshot *exact;
    CLV_ARRAY(clv_suspect) suspects; // By submission number.
    clv_relations relations;
    CLV_ARRAY(uint32_t) scratch;
    CLV_ARRAY(clv_probe_hit) last_noted;
    clv_pixel_run run;
    uint32_t charges; // Made for that run so far.
} clv_inquiry;

bool clv_inquiry_begin(clv_inquiry *inquiry, const clv_snapshot *exact);
void clv_inquiry_free(clv_inquiry *inquiry);

// Counts a differing pixel against each pair whose order in `sorted` changes what shows. That
// may wait until clv_inquiry_flush(), and the stacks must last until then. Between two flushes,
// pixels must come in rising order.
bool clv_inquiry_blame(clv_inquiry *inquiry, uint32_t pixel, clv_stack exact, clv_stack sorted);
bool clv_inquiry_flush(clv_inquiry *inquiry);

// Notes which objects lie behind which at any pixel of the exact picture.
bool clv_inquiry_note_order(clv_inquiry *inquiry, clv_stack exact);

#endif
