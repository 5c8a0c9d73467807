// The straight segments of lines and outlines, and their chaining into polylines.
#ifndef CLV_VECTOR_STROKES_H
#define CLV_VECTOR_STROKES_H

#include "base/memory.h"
#include "base/vector.h"

typedef enum clv_tip {
    CLV_TIP_CUT,    // It stops there, as where something hides it.
    CLV_TIP_CAPPED, // It reaches half its width further.
    CLV_TIP_ABUTS,  // It goes on straight, in another style.
    CLV_TIP_JOINS,  // A joint of a translucent polyline, which must stay within a path.
} clv_tip;

// A straight segment of a line or an outline.
typedef struct clv_stroke {
    clv_vec3 ends[2];
    uint32_t color;
    float width;
    float tolerance; // As a face's.
    uint32_t item;
    uint32_t line_face;   // The face of a line of the scene, or CLV_NONE for an outline.
    uint32_t chain;       // Strokes that differ in this are never in one path.
    uint32_t depth_layer; // The translucent surfaces in front of it.
    uint8_t tips[2];      // Each a clv_tip.
    bool dashed;          // It is hidden.
    bool culled;          // None of its faces is drawn, so it shows only where it is dashed.
    bool depth_sorted;    // It meets a point or a line of another colour, so depth orders the two.
} clv_stroke;

typedef CLV_ARRAY(clv_stroke) clv_strokes;

// Sorts strokes for drawing: by falling depth layer, lines before outlines, dashed before solid,
// and then by style. Within a style each starts where the last ended, if any can, and none comes
// twice. False when memory runs out.
bool clv_chain_strokes(clv_context *context, clv_strokes *strokes);

// Whether `next` carries on the line of `last`, in the same style.
bool clv_stroke_continues(const clv_stroke *last, const clv_stroke *next);
bool clv_stroke_same_style(const clv_stroke *a, const clv_stroke *b);

// The pattern of a hidden outline, in widths of at least one pixel.
enum { CLV_DASH_LENGTH = 4, CLV_DASH_GAP = 3 };

#endif
