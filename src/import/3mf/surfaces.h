// Gathering an object's triangles into meshes, one for each way that they look.
#ifndef CLV_IMPORT_3MF_SURFACES_H
#define CLV_IMPORT_3MF_SURFACES_H

#include "import/3mf/layers.h"

// A corner's `slot` is below this, or is a vertex of the object.
enum { CLV_3MF_LEAST_SLOTS = 1024 };

// Empty when zeroed, but for `document`.
typedef struct clv_3mf_surfaces {
    clv_3mf *document;
    clv_texture_batch textures;
    clv_numbering all_looks, material_keys, blend_keys;
    clv_indices materials;
    CLV_ARRAY(clv_image_source) blends; // Textures that are made of several layers.
    uint64_t blended_texels;
    uint64_t triangle_count; // Over all objects.

    // Of the open object:
    const clv_3mf_resource *object;
    clv_numbering looks;
    CLV_ARRAY(struct clv_3mf_surface) surfaces; // By look.
    clv_indices slots;                          // The last vertex that had each.
    double metres;                              // Its least extent.
    const clv_3mf_finish *translucent;          // The last that it had, which gave `opacity`.
    float opacity;
    bool lacks_property;
} clv_3mf_surfaces;

bool clv_3mf_open_object(clv_3mf_surfaces *surfaces, const clv_3mf_resource *object);

// Adds a convex face. `group` may be CLV_NONE.
bool clv_3mf_add_face(clv_3mf_surfaces *surfaces, clv_3mf_ref group, const clv_3mf_corner *corners,
                      uint32_t count);

// Adds the open object's meshes to the scene.
bool clv_3mf_close_object(clv_3mf_surfaces *surfaces, clv_submeshes *parts);

void clv_3mf_surfaces_free(clv_3mf_surfaces *surfaces);

// lattice.c and slices.c: these add the faces of the open object.
bool clv_3mf_add_lattice(clv_3mf_surfaces *surfaces);
bool clv_3mf_add_slices(clv_3mf_surfaces *surfaces);

#endif
