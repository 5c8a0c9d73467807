/// Exact order for another renderer: vertices that are split once, and indices for any eye.
///
///     clv_sorted_mesh *mesh = clv_sorted_mesh_create(scene, NULL, &error);
///     upload(clv_sorted_mesh_vertices(mesh));
///     // Then, for each frame:
///     if (clv_sorted_mesh_look_from(mesh, eye))
///         run_count = clv_sorted_mesh_fill(mesh, indices, runs);
#ifndef CLEAVE_SORTED_H
#define CLEAVE_SORTED_H

#include <cleave/scene.h>

typedef struct clv_sorted_def {
    size_t struct_size;
    double time;       ///< Seconds into the animation. Containers are fixed where they then stand.
    clv_layers layers; ///< Their polygons are put in one order.
    /// As in clv_compile_def, but to go past it is an error, since indices cannot sort samples.
    double max_growth;
} clv_sorted_def;

/// All layers at time 0, with a `max_growth` of 128.
CLV_API clv_sorted_def clv_sorted_def_default(void);
CLV_API clv_sorted_def *clv_sorted_def_init(clv_sorted_def *def, size_t size);
#define clv_sorted_def_default() CLV_DEFAULT(clv_sorted_def, sizeof(clv_sorted_def))

/// The visible polygons of a scene, split so that every eye has an order for them, with no
/// T-junction at any cut. It keeps nothing of the scene but ids.
typedef struct clv_sorted_mesh clv_sorted_mesh;

/// The scene must be compiled. Lines, points, sprites, and `screen` and `follow_eye` nodes are left
/// out, since their shapes depend on the view.
CLV_API clv_sorted_mesh *clv_sorted_mesh_create(const clv_scene *scene, const clv_sorted_def *def,
                                                clv_error *error);
CLV_API void clv_sorted_mesh_destroy(clv_sorted_mesh *mesh);

/// Only the library makes these, so they may gain fields.
typedef struct clv_vertices {
    clv_vec3 origin;         ///< Added to each position. Zero unless the scene lies far from it.
    const float *positions;  ///< x, y, z a vertex.
    const float *normals;    ///< x, y, z, of unit length.
    const float *uvs;        ///< u, v, with v running down the image; or NULL.
    const float *second_uvs; ///< Or NULL.
    const uint8_t *colors;   ///< Red, green, blue and alpha: sRGB, with straight alpha; or NULL.
    uint32_t vertex_count;
    uint32_t index_count;  ///< Three a triangle, and the same for every eye.
    uint32_t max_runs;     ///< No eye needs more runs than this.
    const float *tangents; ///< As in clv_mesh_def, and zero for a part that has none; or NULL.
} clv_vertices;

/// They never change, and last as long as the mesh.
CLV_API const clv_vertices *clv_sorted_mesh_vertices(const clv_sorted_mesh *mesh);

/// Orders the triangles from far to near for a perspective view from `eye`, or an orthographic one
/// along `direction`, in world coordinates. True the first time, and after that exactly when the
/// order has changed. They do not allocate.
CLV_API bool clv_sorted_mesh_look_from(clv_sorted_mesh *mesh, clv_vec3 eye);
CLV_API bool clv_sorted_mesh_look_along(clv_sorted_mesh *mesh, clv_vec3 direction);

/// Consecutive indices of one material: one draw call.
typedef struct clv_run {
    uint32_t first_index, index_count;
    clv_material_id material; ///< CLV_NONE for clv_material_default().
} clv_run;

/// Writes the present order as `index_count` indices and, unless `runs` is NULL, as up to
/// `max_runs` runs, and returns the number of runs. It does not allocate, and never reads what it
/// has written, so `indices` may be a mapped buffer.
CLV_API uint32_t clv_sorted_mesh_fill(const clv_sorted_mesh *mesh, uint32_t *indices,
                                      clv_run *runs);

#endif
