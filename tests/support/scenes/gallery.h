// One small picture for each feature of the renderer, from which golden images and pinned hashes
// are made. It needs only the core.
#ifndef CLV_TESTS_GALLERY_H
#define CLV_TESTS_GALLERY_H

#include "support/stage.h"

// It points into itself, so it must not be moved.
typedef struct exhibit {
    const char *name;
    stage *stage;
    clv_camera camera;
    clv_color background;
    clv_view view;
} exhibit;

int gallery_size(void);

// Builds and compiles an exhibit on an empty stage.
void gallery_build(int index, stage *s, exhibit *shown);

// The same with no trees.
void gallery_build_treeless(int index, stage *s, exhibit *shown);

// The scenes of looks.c, which show materials, lights, layers and cameras.
void look_still_life(stage *s);
void look_lamps(stage *s);
void look_finishes(stage *s);
void look_finishes_outdoors(stage *s);
void look_shadows(stage *s);
void look_floor(stage *s);
void look_wraps(stage *s);
void look_materials(stage *s);
void look_lightmaps(stage *s);
void look_level(stage *s);
void look_blends(stage *s);
void look_layers(stage *s);
void look_cameras(stage *s);

#endif
