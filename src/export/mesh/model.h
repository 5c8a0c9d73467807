// A scene's polygons in order for one view, as the writers of model files want them.
#ifndef CLV_EXPORT_MESH_MODEL_H
#define CLV_EXPORT_MESH_MODEL_H

#include "base/numbering.h"
#include "base/stream.h"
#include "export/mesh/sorted.h"
#include "export/report.h"
#include "frame/frustum.h"
#include "scene/edit.h"

// Consecutive triangles of one material. Each run has vertices of its own, since many readers copy
// all the vertices that a primitive could refer to.
typedef struct clv_model_run {
    uint32_t first_index, index_count;
    uint32_t first_vertex, vertex_count;
    uint32_t material; // An index into `materials`.
} clv_model_run;

// The words of a key in `material_keys`.
// The last has 1 for a back face, and above that the bits of a float that scales the thickness.
enum { CLV_MATERIAL_ID, CLV_HAS_VERTEX_ALPHA, CLV_SIDE_AND_SCALE };

// How much of a physically based material a format has a place for.
typedef enum clv_finish { CLV_FINISH_NONE, CLV_FINISH_MTL, CLV_FINISH_GLTF } clv_finish;

typedef struct clv_model {
    const clv_scene *scene;
    const clv_export_def *def;
    clv_finish finish;
    clv_view view;
    clv_frustum frustum;
    clv_sorted_mesh *mesh;
    bool is_turned; // A level is, so that it stands on glTF's +y.
    clv_axes axes;  // The file's x, y and z, if so.
    CLV_ARRAY(clv_model_run) runs;
    CLV_ARRAY(uint32_t) vertices; // Each is one of the mesh's.
    CLV_ARRAY(uint32_t) indices;  // Counted from the run's first vertex.
    // Those in use, with the view's options applied. A sampler's `texture` is an index into
    // `textures`, and an alpha that could only be 1 is CLV_ALPHA_IGNORE.
    CLV_ARRAY(clv_material) materials;
    clv_numbering material_keys;
    clv_numbering textures; // By the scene's id, and then 1 for a lightmap as occlusion.
} clv_model;

// Free it whether this succeeds or not.
bool clv_model_arrange(clv_model *model, clv_finish finish, const clv_scene *scene,
                       const clv_view *view, const clv_export_def *def, clv_error *error);
void clv_model_free(clv_model *model);

const clv_texture *clv_model_texture(const clv_model *model, uint32_t index);
bool clv_model_write_texture(const clv_model *model, uint32_t index, clv_writer writer,
                             clv_error *error);

// From the scene's coordinates to the file's.
static inline clv_vec3 clv_model_turn(const clv_model *model, clv_vec3 vector)
{
    const clv_axes *axes = &model->axes;
    return model->is_turned ? (clv_vec3){clv_dot(axes->right, vector), clv_dot(axes->up, vector),
                                         clv_dot(axes->front, vector)}
                            : vector;
}

// With the mesh's origin added.
clv_vec3 clv_model_position(const clv_model *model, uint32_t vertex);

// Significant digits that lose nothing of such a position.
int clv_model_digits(const clv_model *model);

bool clv_glb_write(const clv_model *model, clv_writer writer, clv_error *error);
bool clv_ply_write(const clv_model *model, clv_writer writer, clv_error *error);

// This has no material library.
bool clv_obj_write(const clv_model *model, clv_writer writer, clv_error *error);

// Writes `*file`, which is open at `path`, and commits it together with its library and images. It
// may destroy the file, and then leaves NULL.
bool clv_obj_save(const clv_model *model, const char *path, clv_file **file, clv_error *error);

#endif
