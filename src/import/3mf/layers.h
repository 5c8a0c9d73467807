// What a property means at the corners of a triangle: layers of colour and texture, and their
// blend.
#ifndef CLV_IMPORT_3MF_LAYERS_H
#define CLV_IMPORT_3MF_LAYERS_H

#include "import/3mf/document.h"
#include "import/textures.h"

typedef struct clv_3mf_corner {
    clv_vec3 position;
    clv_vec3f normal;    // Zero to have one made.
    uint32_t members[2]; // Its property lies between these two of the group,
    float share;         // so far toward the second.
    uint32_t slot;       // Corners that may be one vertex should have the same number here.
} clv_3mf_corner;

typedef struct clv_3mf_layer {
    clv_3mf_ref texture; // CLV_NONE for a layer of colour.
    bool is_material, multiplies;
    clv_color colors[3];
    clv_uv uvs[3];
} clv_3mf_layer;

// From the bottom up.
typedef struct clv_3mf_layers {
    clv_3mf_layer items[CLV_3MF_MAX_LAYERS + 1];
    int count;
    const char *name; // Of its base material, or NULL.
    const clv_3mf_finish *finish;
} clv_3mf_layers;

// Appends a group's layers. One that the package lacks is left out, and sets `is_lacking`.
bool clv_3mf_add_layers(clv_3mf *document, clv_3mf_ref group, const clv_3mf_corner corners[3],
                        clv_3mf_layers *layers, bool *is_lacking);

// The blend of the first `count` layers, which have no textures, at a corner.
clv_color clv_3mf_blend_corner(const clv_3mf_layers *layers, int count, int corner);

// The layers as one picture. Their textures must lie alike, and their colours be even. It is left
// without `bytes` if an image is damaged, or it would read more than `texels_left`. Free `bytes`.
bool clv_3mf_blend_images(clv_3mf *document, const clv_3mf_layers *layers, uint64_t *texels_left,
                          clv_image_source *picture);

#endif
