// An object that a reader is putting together, and what every model format shares in adding one.
#ifndef CLV_IMPORT_MESH_BUILDER_H
#define CLV_IMPORT_MESH_BUILDER_H

#include "base/origin.h"
#include "import/deformable.h"

// The colour of a surface that has none. It shows on a white page.
#define CLV_DEFAULT_GREY 0.8F

// Room for the name of an object. A longer one is cut.
enum { CLV_NAME_BYTES = 1024 };

typedef CLV_ARRAY(uint32_t) clv_indices;
typedef CLV_ARRAY(clv_vec3) clv_points;
typedef CLV_ARRAY(clv_color) clv_colors;

// Empty when zeroed. An attribute has no entries, or one a position.
typedef struct clv_mesh_builder {
    clv_vec3 origin; // See clv_choose_origin().
    clv_points positions;
    CLV_ARRAY(clv_vec3f) normals;
    CLV_ARRAY(clv_uv) uvs, second_uvs;
    CLV_ARRAY(clv_tangent) tangents;
    clv_colors colors;
    clv_indices corners[CLV_POINTS + 1]; // By topology.
    clv_indices face_sizes;
    clv_deformable deformable;
    bool is_faceted; // The normals that it lacks are flat, whatever the crease angle.
} clv_mesh_builder;

// Zero, unless the points lie so far from it that floats would lose their shape. All the objects of
// a file share one origin, so that their common corners stay equal.
clv_vec3 clv_choose_origin(const clv_points *points);
clv_vec3 clv_choose_surveyed_origin(const clv_survey *survey);

// For a mesh that has none: white under vertex colours, and otherwise grey. CLV_NONE on failure.
clv_material_id clv_default_material(clv_load *load, clv_mesh_id id);

// Makes each position, in turn, a corner.
bool clv_mesh_builder_use_all(clv_load *load, clv_mesh_builder *builder, clv_topology topology);

// A mesh of the scene, and its material.
typedef struct clv_submesh {
    clv_mesh_id mesh;
    clv_material_id material;
} clv_submesh;

typedef CLV_ARRAY(clv_submesh) clv_submeshes;

// Adds a mesh for each topology that the builder has, and appends them to `parts`. With no name
// they take the file's. With no material they are white under vertex colours, and otherwise grey.
bool clv_mesh_builder_finish(clv_load *load, const clv_mesh_builder *builder, const char *name,
                             clv_material_id material, clv_submeshes *parts);

// The same, with each mesh drawn by a new child of `parent`.
bool clv_mesh_builder_add(clv_load *load, const clv_mesh_builder *builder, clv_node_id parent,
                          const char *name, clv_material_id material);

// Adds `node`, which draws one part itself, and several through children that have its name.
clv_node_id clv_add_model_node(clv_load *load, clv_node_id parent, clv_node node,
                               const clv_submesh *parts, size_t count);

// Empties the arrays, but keeps their memory and the origin.
void clv_mesh_builder_clear(clv_mesh_builder *builder);
void clv_mesh_builder_free(clv_context *context, clv_mesh_builder *builder);

// A linear channel as sRGB, held between 0 and 1.
float clv_encode_channel(double linear);

// What stands for full strength among channels of which this is the largest.
static inline float clv_color_unit(float most)
{
    return most >= 2 * 255 ? 65535.0F : most >= 2 ? 255.0F : 1.0F;
}

// Repairs two habits of programs: counting to 255 in decimals that should end at 1, and writing an
// alpha that they do not use as 0.
bool clv_repair_vertex_colors(clv_load *load, clv_colors *colors);

// The steps of that, for colours that are not kept as a list.
typedef struct clv_color_range {
    float most, most_alpha;
} clv_color_range;

static inline void clv_color_range_include(clv_color_range *range, clv_color color)
{
    range->most = fmaxf(fmaxf(range->most, color.r), fmaxf(color.g, color.b));
    range->most_alpha = fmaxf(range->most_alpha, color.a);
}

static inline clv_color clv_repair_color(clv_color color, clv_color_range range)
{
    float unit = clv_color_unit(range.most);
    return (clv_color){color.r / unit, color.g / unit, color.b / unit,
                       range.most_alpha > 0 ? color.a / clv_color_unit(range.most_alpha) : 1};
}

bool clv_warn_of_color_range(clv_load *load, clv_color_range range);

// The roughness whose highlight is as wide as that of a Phong exponent.
float clv_roughness_of_shininess(double exponent);

// Whether the scene's limit allows so many more triangles, lines or points. The second says why
// not.
bool clv_has_room(const clv_load *load, uint64_t count);
bool clv_check_room(const clv_load *load, uint64_t count, const char *what);

#endif
