// What one camera shows, with its order worked out. The steps that figure.h lists fill it in.
#ifndef CLV_VECTOR_VISIBILITY_H
#define CLV_VECTOR_VISIBILITY_H

#include "base/error.h"
#include "vector/projected_scene.h"

// A convex part of a face that shows, at one depth layer.
typedef struct clv_face_fragment {
    uint32_t face, depth_layer;
    uint32_t first_corner, corner_count;
} clv_face_fragment;

typedef struct clv_face_fragments {
    CLV_ARRAY(clv_face_fragment) fragments;
    CLV_ARRAY(clv_vec3) corners;
} clv_face_fragments;

// Fills in the fragment's `first_corner`. False when memory runs out.
bool clv_face_fragments_add(clv_context *context, clv_face_fragments *all,
                            clv_face_fragment fragment, const clv_vec3 *corners);
bool clv_face_fragments_add_whole(const clv_projected_scene *scene, clv_face_fragments *all,
                                  uint32_t face, uint32_t depth_layer);
void clv_face_fragments_free(clv_context *context, clv_face_fragments *all);

static inline const clv_vec3 *clv_face_fragment_corners(const clv_face_fragments *all,
                                                        const clv_face_fragment *fragment)
{
    return all->corners.items + fragment->first_corner;
}

// How a fragment is filled.
typedef struct clv_look {
    uint32_t color;
    uint32_t paint; // One of the figure's, whose mean that is; or CLV_NONE.
} clv_look;

typedef struct clv_visibility {
    clv_context *context;
    clv_projected_scene scene;
    // By face. Bit k is set if no surface like it goes on across the edge that leaves corner k.
    uint32_t *contours;
    uint32_t *facets; // By face: the first face of its facet.
    uint32_t
        *patches; // The same for its patch: what goes on from it with no crease, in one texture.
    uint32_t *sheets; // The same for its sheet: all that is reached without crossing a contour.
    // By item: it hides something translucent, so it is drawn among the depth layers and not first.
    atomic_bool *hides_translucent;
    bool is_depth_sorted;
    bool has_whole_sheets; // It is, but most sheets are in one depth layer.
    clv_face_fragments visible;
    CLV_ARRAY(clv_look) looks; // By fragment.
    clv_strokes strokes;
} clv_visibility;

// A surface's fragments are drawn in groups, by this rising number. It is 0 for those that are
// opaque and come first, whatever lies in front of them.
uint64_t clv_group_key(const clv_visibility *visibility, const clv_face_fragment *fragment);

void clv_visibility_free(clv_visibility *visibility);

#endif
