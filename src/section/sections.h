// Applies a scene's cutaways to its meshes. What is cut becomes a dynamic mesh, so it needs no
// tree.
//
//     bodies.c     groups the meshes into bodies, and keeps what need not be cut again
//     shells.c     finds a body's connected surfaces, and which of them enclose a solid
//     loops.c      traces where a plane meets those
//     untangle.c   rids the loops of spikes and curls
//     caps.c       fills the loops, and leaves their holes
//     split.c      cuts a mesh by the planes, and drops what they remove
//     hatching.c   draws lines on the caps
#ifndef CLV_SECTION_SECTIONS_H
#define CLV_SECTION_SECTIONS_H

#include "scene/scene.h"

typedef struct clv_cut_object {
    const clv_mesh *mesh;
    clv_affine to_world; // From the coordinates of `mesh->bounds`.
    uint32_t cutaways;   // As from clv_cutaways_of().
    uint32_t tag;        // The caller's own.
    // Set by clv_sectioner_run(): `mesh` itself, a dynamic mesh in its coordinates, or NULL.
    const clv_mesh *kept;
} clv_cut_object;

// The face that a plane makes in a solid.
typedef struct clv_cap {
    const clv_mesh *mesh; // Dynamic, with its object's coordinates and attributes.
    uint32_t object;
    uint32_t plane; // CLV_MAX_CUTAWAY_PLANES times its cutaway, plus its place there.
    double size;    // The diagonal of the solid's whole cross-section, in the world.
} clv_cap;

// The caller sets `context` and zeroes the rest. The meshes that it gives last until the next run.
typedef struct clv_sectioner {
    clv_context *context;
    CLV_ARRAY(clv_cut_object) objects; // The caller lists them, in input order.
    // From large to small. Drawn in this order, the cap of a part within another lies on top.
    CLV_ARRAY(clv_cap) caps;
    CLV_ARRAY(struct clv_body *) bodies;
} clv_sectioner;

// False when memory runs out.
bool clv_sectioner_run(clv_sectioner *sectioner, const clv_scene *scene);
void clv_sectioner_free(clv_sectioner *sectioner);

#endif
