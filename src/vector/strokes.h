// The strokes that a sketch shows.
//
//     edges.c   chooses the edges to outline
//     trace.c   cuts strokes where faces come in front of them
//     chain.c   puts strokes end to end
#ifndef CLV_VECTOR_STROKES_H
#define CLV_VECTOR_STROKES_H

#include "base/error.h"
#include "vector/projected_scene.h"

// Appends the whole edges that `style` asks for. False when memory runs out.
bool clv_find_edges(const clv_sketch *sketch, const clv_outline *style, clv_strokes *edges);

// What a translucent surface does to a stroke behind it. One that is seen raises its level, so
// that the stroke passes under those in front.
typedef enum clv_glass {
    CLV_GLASS_TINTS,  // It changes its colour, so the stroke can be drawn over the picture.
    CLV_GLASS_COUNTS, // It leaves its colour, since the stroke is drawn under it.
    CLV_GLASS_UNSEEN, // Nothing: only strokes are drawn.
} clv_glass;

// Appends what shows of each of `whole`. `dash_hidden` keeps what is hidden too, as dashed.
bool clv_trace_strokes(const clv_sketch *sketch, const clv_strokes *whole, clv_glass glass,
                       bool dash_hidden, clv_strokes *shown, clv_error *error);

// Sorts strokes for drawing: by falling level, lines before outlines, dashed before solid, and then
// by style. Within a style each starts where the last ended, if any can, and none comes twice.
// False when memory runs out.
bool clv_chain_strokes(clv_context *context, clv_strokes *strokes);

// Whether `next` carries on the line of `last`, in the same style.
bool clv_stroke_continues(const clv_stroke *last, const clv_stroke *next);
bool clv_stroke_same_style(const clv_stroke *a, const clv_stroke *b);

// Fills `shown` with the outlines, traced and chained. Unless they are to be drawn over a picture
// that has the scene's lines already, those are included.
bool clv_outline_strokes(const clv_sketch *sketch, const clv_outline *style, clv_glass glass,
                         clv_strokes *shown, clv_error *error);

// A dashed line's ink and gap, in widths of at least one pixel.
enum { CLV_DASH_INK = 4, CLV_DASH_GAP = 3 };

// Work that grows with the square of the overlap is refused past this many steps.
static inline uint64_t clv_sketch_budget(size_t things)
{
    return 400000000 + 4000 * (uint64_t)things;
}

// The same for the pieces that such work keeps in memory.
static inline size_t clv_sketch_piece_limit(size_t things)
{
    return 2000000 + 16 * things;
}

#endif
