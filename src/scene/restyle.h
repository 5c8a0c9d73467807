// Changing the materials of things that are chosen by name.
#ifndef CLV_SCENE_RESTYLE_H
#define CLV_SCENE_RESTYLE_H

#include "scene/pattern.h"

typedef struct clv_restyle {
    const clv_pattern *pattern;
    void (*change)(void *user, clv_material *material); // It must leave the material valid.
    void *user;
} clv_restyle;

// Changes each material that matches. A node or mesh that matches, and all that lies under such a
// node, gets a changed copy of its material instead, so that the others who share it stay as they
// are. A copy keeps the name. `matched` tells whether anything did.
//
// A failure changes no old material or node, but may leave new materials: roll the scene back.
bool clv_scene_restyle(clv_scene *scene, const clv_restyle *style, bool *matched, clv_error *error);

#endif
