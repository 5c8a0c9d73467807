// The surfaces that a drawing painted on each of the pixels that the audit looks into.
#ifndef CLV_COMPARE_AUDIT_HITS_H
#define CLV_COMPARE_AUDIT_HITS_H

#include "base/memory.h"
#include "render/draw.h"

// A pixel's surfaces in the order of painting. Those before `first_shown` were painted over.
typedef struct clv_hit_list {
    clv_probe_hit *hits;
    uint32_t count, first_shown;
} clv_hit_list;

clv_hit_list clv_hit_list_of(clv_probe_hit *hits, size_t count);

// Empty when zeroed.
typedef struct clv_hit_log {
    CLV_ARRAY(uint32_t) depths; // For each pixel of the picture, no fewer than its surfaces.
    int width;
    clv_probe probe; // Of the area that was last recorded. It points into the arrays below.
    CLV_ARRAY(uint32_t) counts;
    CLV_ARRAY(size_t) starts;
    CLV_ARRAY(clv_probe_hit) hits;
} clv_hit_log;

// Draws `frame` into `picture`, and fills the log's depths.
bool clv_hit_log_measure(clv_context *context, clv_hit_log *log, clv_renderer *renderer,
                         const clv_frame *frame, const clv_image *picture, clv_error *error);

// How many hits there would be room for in a record of `area`.
size_t clv_hit_log_size(const clv_hit_log *log, clv_rect area);

// Draws that frame again, spoiling `scratch`, and replaces the hits with those of `area`.
bool clv_hit_log_record(clv_context *context, clv_hit_log *log, clv_renderer *renderer,
                        const clv_frame *frame, const clv_image *scratch, clv_rect area,
                        clv_error *error);
void clv_hit_log_free(clv_context *context, clv_hit_log *log);

// For a pixel of the recorded area.
clv_hit_list clv_hit_log_at(const clv_hit_log *log, int x, int y);

#endif
