// The items that one camera draws, each with its map to view space and its place in the order.
#ifndef CLV_VECTOR_PROJECTED_ITEM_H
#define CLV_VECTOR_PROJECTED_ITEM_H

#include "frame/snapshot.h"

// A higher tier is in front of a lower one, whatever their depths. This is the tier of all that
// shares the depth buffer; backgrounds are below it, and overlays above.
enum { CLV_WORLD_TIER = 1 << 30 };

// An item of the shot, with what its primitives have in common.
typedef struct clv_subject {
    const clv_draw_item *item;
    const clv_draw_pass *pass;
    const clv_geometry *geometry;
    const uint8_t *input_edges; // NULL if every edge is one.
    clv_range primitives;
    clv_lens lens;
    clv_affine to_world, to_view, normals_to_world;
    bool mirrored;
    uint32_t tier;
    uint64_t rank; // Of surfaces in one plane, the higher is on top.
} clv_subject;

typedef CLV_ARRAY(clv_subject) clv_subjects;

// Appends a shot's items. `size` is the diagonal of the box round those that share the depth
// buffer. False when memory runs out.
bool clv_list_subjects(clv_context *context, const clv_snapshot *snapshot, const clv_shot *shot,
                       clv_subjects *subjects, double *size);

// How far a vertex is from the origin of its floats, as a distance in the world.
double clv_subject_reach(const clv_subject *subject, uint32_t vertex);

#endif
