// The BSP tree of a merged mesh, laid out for drawing. The mesh does not know of it, so a mesh can
// be drawn before its tree is built, or with none.
#ifndef CLV_COMPILED_MESH_TREE_H
#define CLV_COMPILED_MESH_TREE_H

#include "bsp/build.h"
#include "compiled/merge.h"
#include "compiled/walk_tables.h"

// Immutable, and shared as its mesh is.
typedef struct clv_mesh_tree {
    clv_shared shared;
    const clv_merged_mesh *merged; // The tree holds on to it.
    clv_tree tree;
    clv_walk_tables tables;
    clv_triangle *fragment_triangles; // A copy of each fragment's triangle, to save a cache miss.
} clv_mesh_tree;

// The caller releases it. NULL on failure.
const clv_mesh_tree *clv_mesh_tree_build(clv_context *context, const clv_merged_mesh *merged,
                                         clv_tree_options options, clv_error *error);

// The steps before and after building, for a tree that is read from a file. The first gives an
// empty tree, or NULL when memory runs out. The second needs a sound one.
clv_mesh_tree *clv_mesh_tree_create(clv_context *context, const clv_merged_mesh *merged);
bool clv_mesh_tree_lay_out(clv_context *context, clv_mesh_tree *bsp, clv_error *error);

#endif
