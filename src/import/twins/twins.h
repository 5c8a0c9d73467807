// Twins are faces that have the same corners, are wound opposite ways, and look different. That is
// how a format with one material a face gives a sheet two colours. Drawn from both sides, the later
// twin would hide the other, so each is made one-sided.
#ifndef CLV_IMPORT_TWINS_TWINS_H
#define CLV_IMPORT_TWINS_TWINS_H

#include "import/import.h"

// For a model that has just been read. It compares meshes that have the same transform.
bool clv_settle_twins(clv_load *load);

// One of the meshes that are compared.
typedef struct clv_twin_search {
    const clv_mesh *mesh;
    clv_material_id material;
    bool is_textured;

    // The result. The caller frees it.
    bool *is_twin; // For each triangle, if the next is not 0.
    uint32_t twin_count;
} clv_twin_search;

// False when memory runs out. Two closed solids that only touch have no twins: neither's inside
// shows.
bool clv_find_twins(clv_context *context, clv_twin_search *meshes, size_t count);

#endif
