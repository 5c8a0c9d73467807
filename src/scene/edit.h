// What the functions that edit a scene share: checking ids, and storing named things.
#ifndef CLV_SCENE_EDIT_H
#define CLV_SCENE_EDIT_H

#include "scene/checks.h"
#include "scene/scene.h"

// False, with a message, for an id that names nothing.
bool clv_check_id(const clv_scene *scene, clv_kind kind, uint32_t id, clv_error *error);
bool clv_check_id_or_none(const clv_scene *scene, clv_kind kind, uint32_t id, clv_error *error);
bool clv_check_layers(const clv_scene *scene, clv_layers layers, clv_error *error);

// Gives thing `id` a copy of `*name`, and points `*name` at that.
bool clv_scene_keep_name(clv_scene *scene, clv_kind kind, uint32_t id, const char **name,
                         clv_error *error);

// Stores the struct `def` as item `id` of `array`, which is an old item or the next new one. False,
// with nothing changed, when memory runs out.
#define clv_scene_store(scene, kind, array, id, def, error)                                        \
    ((clv_array_reserve((scene)->context, array, (size_t)(id) + 1) || clv_fail_memory(error)) &&   \
     clv_scene_keep_name(scene, kind, id, &(def).name, error) &&                                   \
     ((array)->items[id] = (def), (array)->count = clv_scene_count(scene, kind), true))

// A built-in layer as a new scene has it.
clv_layer clv_builtin_layer(clv_layer_id id);

// The parts of creating a scene and of rolling it back that know about nodes and layers.
bool clv_scene_add_root(clv_scene *scene, clv_error *error);
bool clv_scene_add_builtin_layers(clv_scene *scene, clv_error *error);
void clv_scene_roll_back_nodes(clv_scene *scene, const clv_mark *mark);

// Frees a node's tracks, clips and skin.
void clv_node_free_animation(clv_scene *scene, clv_node_id id);

// Makes the nodes that draw a dynamic mesh draw another. False, with nothing changed, past a limit.
bool clv_scene_replace_mesh(clv_scene *scene, clv_mesh_id id, const clv_mesh *mesh,
                            clv_error *error);

// Whether a node's descendants, or it itself, draw polygons that are compiled. Unless
// `in_containers`, those that a container below it holds do not count.
bool clv_node_holds_polygons(const clv_scene *scene, clv_node_id top, bool in_containers);

// The directions that a scene with a given up calls right, up and front. They have unit length.
typedef struct clv_axes {
    clv_vec3 right, up, front;
} clv_axes;

clv_axes clv_axes_from_up(clv_vec3 up);

// Counter-clockwise about an axis of unit length.
clv_vec3 clv_turn_about(clv_vec3 vector, clv_vec3 axis, double degrees);

#endif
