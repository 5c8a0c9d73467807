// What the parts of the JSON scene reader share.
#ifndef CLV_IMPORT_JSON_READER_H
#define CLV_IMPORT_JSON_READER_H

#include "import/json/value.h"

typedef struct clv_json_shape {
    int shape, segments;
    clv_mesh_id mesh;
} clv_json_shape;

// One scene file that is being read. It points into itself, so it must stay where it is.
typedef struct clv_json_reader {
    clv_load *load;
    clv_scene *scene;
    clv_error *error;
    clv_json_source source;
    clv_json file;
    clv_texture_id first_texture;
    // A name means the file's own material, whatever other files call theirs.
    clv_names material_names;
    clv_material_id first_material;   // The scene's id for the first of those names.
    CLV_ARRAY(clv_json_shape) shapes; // Nodes share these, so that containers can share trees.
    bool has_picture_camera;
} clv_json_reader;

// The coordinates that a node's points are written in.
typedef struct clv_json_space {
    clv_vec3 origin; // Taken from each point before that is rounded to floats.
    bool is_screen;  // A point may leave out its z.
} clv_json_space;

// scene.c ----------------------------------------------------------------------------------------

// Reads what comes before the nodes of a file. The reader must be freed even if this fails.
bool clv_json_begin_scene(clv_json_reader *reader, clv_load *load, clv_bytes text);

// Reads what comes after them.
bool clv_json_end_scene(clv_json_reader *reader);

// It accepts a reader that is zeroed.
void clv_json_free_reader(clv_json_reader *reader);

// materials.c ------------------------------------------------------------------------------------

// Changes what the keys of `object` mention, apart from those that refer to textures and materials.
bool clv_json_apply_material(const clv_json *object, clv_material *material);

bool clv_json_read_materials(clv_json_reader *reader, clv_json table);

// A material's name, or an object that is one.
bool clv_json_read_material(clv_json_reader *reader, clv_json at, clv_material_id *id);

// layers.c ---------------------------------------------------------------------------------------

bool clv_json_define_layers(clv_json_reader *reader, clv_json table);

// A name, or a list of them.
bool clv_json_read_layers(clv_json_reader *reader, clv_json at, clv_layers *layers);

// cameras_lights.c -------------------------------------------------------------------------------

// The "lights" and "cameras" of `object`, in the coordinates of `node`.
bool clv_json_read_viewing(clv_json_reader *reader, const clv_json *object, clv_node_id node);

// placing.c --------------------------------------------------------------------------------------

// Whether a node's coordinates may differ from its parent's.
bool clv_json_is_placed(const clv_json *object);

// Adds `def` under `parent`, where the placing and the keys of `object` put it.
bool clv_json_add_placed(clv_json_reader *reader, const clv_json *object, clv_node_id parent,
                         clv_node *def, clv_node_id *id);

// parts.c ----------------------------------------------------------------------------------------

// The file's "hide", "only", "explode" and "sections", once it has all its nodes.
bool clv_json_read_parts(clv_json_reader *reader);

// playback.c -------------------------------------------------------------------------------------

// The "animation" of a node, for the node of its model, which is CLV_NONE if it has none.
bool clv_json_read_playback(clv_json_reader *reader, const clv_json *object, clv_node_id model);

// points.c ---------------------------------------------------------------------------------------

// A point in the mesh's coordinates: the space's origin is taken from it.
bool clv_json_point(clv_json at, const clv_json_space *space, clv_vec3f *point);

// The origin for the points of a node and of the descendants that share its coordinates.
bool clv_json_choose_origin(const clv_json *object, clv_vec3 *origin);

// geometry.c -------------------------------------------------------------------------------------

// Gives `def` the mesh that a node's keys describe, if any, and its size.
bool clv_json_read_geometry(clv_json_reader *reader, const clv_json *object,
                            const clv_json_space *space, clv_node *def);

// polygon.c --------------------------------------------------------------------------------------

// Adds the polygon whose corners are the vertices of `def`, with the node's "uv" and "extrude".
bool clv_json_add_polygon(clv_json_reader *reader, const clv_json *object, clv_mesh_def def,
                          clv_mesh_id *id);

#endif
