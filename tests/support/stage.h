// A kit for describing test scenes in a few lines. A stage is a scene and a pen: each thing is
// added under the current parent, in the current material.
//
// It uses only the core's public API, and not Check, so programs that are cross-compiled can use
// it too. A call that fails prints why and aborts.
#ifndef CLV_TESTS_STAGE_H
#define CLV_TESTS_STAGE_H

#include <cleave/compile.h>
#include <cleave/render.h>

typedef struct stage {
    clv_context *context;
    clv_scene *scene;
    clv_node_id parent;
    clv_material_id material;
    clv_error error;
} stage;

stage *stage_create(clv_context *context);
void stage_destroy(stage *self);

// For a call that was given `&self->error`.
void stage_require(const stage *self, bool succeeded);

// Builds the trees. A `max_growth` of 0 takes the default.
void stage_compile(stage *self, double max_growth);
void stage_compile_without_trees(stage *self);

// Short ways to write values ---------------------------------------------------------------------

#define XYZ(x, y, z) ((clv_vec3){x, y, z})
#define ORIGIN XYZ(0, 0, 0)
#define RED(alpha) ((clv_color){1, 0, 0, alpha})
#define GREEN(alpha) ((clv_color){0, 1, 0, alpha})
#define BLUE(alpha) ((clv_color){0, 0, 1, alpha})

// Scales evenly, turns by degrees about x, y and z, and moves.
clv_affine stage_place(double scale, clv_vec3 degrees, clv_vec3 translation);
clv_affine stage_at(clv_vec3 translation);

// A perspective camera with y up or, when it looks along y, -z up.
clv_camera stage_camera(clv_vec3 eye, clv_vec3 target);

// Small, unlit, and one sample a pixel. The view keeps the pointer.
clv_view stage_view(const clv_camera *camera);

// The pen ----------------------------------------------------------------------------------------

clv_material_id stage_material(stage *self, const clv_material *material);
clv_material_id stage_color(stage *self, clv_color color);

// Adds a texture of `cells` x `cells` squares, each `texels` wide, with `first` at its top left.
clv_texture_id stage_chequer(stage *self, int cells, int texels, clv_color first, clv_color second);

// Adds a node that becomes the parent of what follows, until stage_leave().
clv_node_id stage_enter(stage *self, clv_affine place, bool container);
void stage_leave(stage *self);

// Makes a node's channel run from one value at time 0 to another at time 1.
void stage_animate(stage *self, clv_node_id node, clv_channel channel, clv_vec3 from, clv_vec3 to);

// Things -----------------------------------------------------------------------------------------

clv_node_id stage_mesh(stage *self, const clv_mesh_def *def, clv_affine place);
clv_node_id stage_shape(stage *self, clv_shape shape, int segments, clv_affine place);

// The square [-1, 1] x [-1, 1] in z = 0, which faces +z and shows a texture once.
clv_node_id stage_square(stage *self, clv_affine place);
clv_node_id stage_polygon(stage *self, const clv_vec3 *corners, uint32_t count);

// Loose triangles, lines, points or sprites. `size` is in pixels or, for sprites, in world units.
// `colors` has one for each of the `count` vertices, or is NULL.
clv_node_id stage_primitives(stage *self, clv_topology topology, const clv_vec3 *vertices,
                             const clv_color *colors, uint32_t count, float size);

#endif
