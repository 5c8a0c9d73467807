// The lines on caps: their outlines, and their hatching.
#ifndef CLV_SECTION_HATCHING_H
#define CLV_SECTION_HATCHING_H

#include "geometry/bvh.h"
#include "section/sections.h"

// Each line is two points of the world.
typedef CLV_ARRAY(clv_vec3) clv_cap_lines;

// These append, and are false when memory runs out.

bool clv_outline_cap(const clv_sectioner *sectioner, uint32_t cap, clv_cap_lines *lines);

typedef struct clv_hatcher {
    const clv_sectioner *sectioner;
    const clv_scene *scene;
    clv_bvh caps;      // In the world.
    uint8_t *patterns; // By object: 1 more than the pattern that its caps have, or 0.
    CLV_ARRAY(struct hatch_crossing) crossings;
    CLV_ARRAY(uint32_t) order;
} clv_hatcher;

// Free it whether this succeeds or not.
bool clv_hatcher_start(clv_hatcher *hatcher, const clv_sectioner *sectioner,
                       const clv_scene *scene);
void clv_hatcher_free(clv_hatcher *hatcher);

// Parts that touch get different patterns, and no line runs under a later cap.
bool clv_hatch_cap(clv_hatcher *hatcher, uint32_t cap, clv_cap_lines *lines);

#endif
