// Drawing the casters into one shadow map.
#ifndef CLV_RENDER_SHADOW_CASTING_H
#define CLV_RENDER_SHADOW_CASTING_H

#include "frame/snapshot.h"

// A caster that the camera's layers hold.
typedef struct clv_view_caster {
    const clv_geometry *geometry;
    clv_affine to_view;          // From its positions, and times the projection's unit.
    const clv_shading *sides[2]; // NULL for a side that is not drawn.
    bool is_opaque, has_tint;    // On some side.
} clv_view_caster;

clv_view_caster clv_view_caster_of(const clv_snapshot *snapshot, const clv_caster *caster,
                                   const clv_affine *to_view);

// Fills a map whose memory and coordinates are set. `vertices` has room for those of any caster.
void clv_cast_shadows(const clv_shadow_map *map, const clv_view_caster *casters, size_t count,
                      clv_vec3 *vertices);

#endif
