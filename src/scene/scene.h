// The inside of a scene, for the code that compiles, stores and captures it.
#ifndef CLV_SCENE_SCENE_H
#define CLV_SCENE_SCENE_H

#include "base/error.h"
#include "base/material_tables.h"
#include "base/texture.h"
#include "scene/animation/track_set.h"
#include "scene/assets.h"
#include "scene/mesh.h"
#include "scene/names.h"

#include <cleave/parts.h>

// The highest `level`. It is past CLV_MAX_NESTING, which does not count the nodes of files.
enum { CLV_MAX_LEVEL = 2 * CLV_MAX_NESTING + 8 };

enum { CLV_KINDS = CLV_ENTITIES + 1 };

enum { CLV_PROBES = 2 };

typedef struct clv_scene_node {
    clv_node def;
    clv_node_id parent, first_child, last_child, previous_sibling, next_sibling;
    clv_node_id previous_dynamic, next_dynamic; // Only if its mesh is dynamic.
    const clv_motion *motion;                   // NULL if it has no tracks.
    struct clv_animator *animator;              // NULL if it has no clips.
    const struct clv_bind_pose *binds;          // NULL if it has no skin.
    clv_node_id *joints;                        // Those of its skin.
    const struct clv_volumes *volumes;          // NULL unless it is a part of a level.
    // A level's model that casts a shadow cannot take the light of its floor. It takes the
    // brightest of these places in the lightmap. They are zero for any other node.
    clv_uv probes[CLV_PROBES];
    clv_node_id animated_by; // The nearest with an animator, itself included; or CLV_NONE.
    clv_node_id copy;        // CLV_NONE, except while clv_node_copy() runs.
    uint32_t joint_uses;     // How often skins list it.
    const char *path;        // Of the file that it holds, among the scene's files; or NULL.
    uint64_t serial;         // How many nodes the scene had made before it.
    clv_light_id first_light, end_light; // Its lights are among those with these ids.
    int16_t level;                       // The root's is 0.
    int16_t nesting;                     // The level, counting only nodes that are not files.
    bool may_hold_animator;              // False if neither it nor any descendant has one.
    bool removed; // The id is free for reuse, and `next_sibling` is the next such.
} clv_scene_node;

typedef struct clv_note {
    const char *text;
    int warning; // A clv_warning; 0 for a file.
} clv_note;

typedef CLV_ARRAY(clv_note) clv_notes;

// The scene owns every string and array that these point to, and no name is NULL.
struct clv_scene {
    clv_context *context;
    clv_settings settings;
    clv_assets textures, meshes; // By id through clv_scene_texture() and clv_scene_mesh().
    CLV_ARRAY(clv_material) materials;
    CLV_ARRAY(clv_scene_node) nodes;
    CLV_ARRAY(clv_light) lights;
    const struct clv_environment *environment; // NULL for the studio.
    CLV_ARRAY(clv_camera) cameras;
    CLV_ARRAY(clv_layer) layers;
    CLV_ARRAY(struct clv_scene_entity) entities;
    clv_cutaway cutaways[CLV_MAX_CUTAWAYS];
    uint32_t cutaway_count;
    CLV_ARRAY(clv_explode_key) explode_keys;
    clv_notes warnings, files;
    clv_names names[CLV_KINDS]; // The owners of the names, warnings and paths above.
    clv_node_id first_removed;
    clv_node_id first_dynamic; // The nodes that draw dynamic meshes are a list, in no order.
    CLV_ARRAY(clv_node_id) volume_nodes; // Those that have volumes, in no order.
    uint32_t live_nodes;
    uint64_t nodes_made;
    uint64_t joint_count;       // Over all skins.
    uint64_t primitive_count;   // Over all nodes.
    uint64_t stored_primitives; // The same, but a mesh that can be instanced counts once.
    // Rises with each edit that may change which polygons lie where in which container and layer.
    // Moving a container does not raise it, and nor does anything about a dynamic mesh.
    uint64_t geometry_version;
    // The trees. The scene only keeps them alive: a clv_shared that it releases when destroyed.
    const struct clv_compiled *compiled;
    CLV_ARRAY(struct clv_level) levels; // The maps that wait to be baked.
    uint64_t brush_count;               // Of all maps, drawn or not.
};

// The id must name one.
static inline const clv_mesh *clv_scene_mesh(const clv_scene *scene, clv_mesh_id id)
{
    return clv_assets_find(&scene->meshes, id)->object;
}

// Likewise. NULL for one that is drawn in each frame, whose name starts with '@'.
static inline const clv_texture *clv_scene_texture(const clv_scene *scene, clv_texture_id id)
{
    return clv_assets_find(&scene->textures, id)->object;
}

static inline bool clv_is_white(clv_color color)
{
    return color.r == 1 && color.g == 1 && color.b == 1 && color.a == 1;
}

static inline bool clv_node_explodes(const clv_node *node)
{
    return node->explode.x != 0 || node->explode.y != 0 || node->explode.z != 0;
}

static inline bool clv_node_shows_mesh(const clv_node *node)
{
    return node->mesh != CLV_NONE && !node->mesh_hidden;
}

static inline bool clv_node_is_container(const clv_scene_node *node)
{
    return node->def.container || node->def.follow_eye || node->def.screen ||
           clv_motion_places(node->motion) || clv_node_explodes(&node->def);
}

static inline bool clv_node_exists(const clv_scene *scene, clv_node_id id)
{
    return id < scene->nodes.count && !scene->nodes.items[id].removed;
}

static inline clv_layers clv_defined_layers(const clv_scene *scene)
{
    return CLV_ALL_LAYERS >> (CLV_MAX_LAYERS - scene->layers.count);
}

// A node's own layers or its parent's, without any that the scene has not defined.
static inline clv_layers clv_node_layers(const clv_scene *scene, const clv_scene_node *node,
                                         clv_layers inherited)
{
    return node->def.layers ? node->def.layers & clv_defined_layers(scene) : inherited;
}

// The node after `id` in input order among `top` and its descendants, or CLV_NONE. With `descend`
// false, the descendants of `id` are passed over.
clv_node_id clv_node_next(const clv_scene *scene, clv_node_id id, clv_node_id top, bool descend);

// The node's own, or else that of its nearest ancestor that has one, or CLV_NONE.
static inline clv_material_id clv_inherited_material(const clv_scene *scene, clv_node_id id)
{
    const clv_scene_node *nodes = scene->nodes.items;
    while (nodes[id].def.material == CLV_NONE && nodes[id].parent != CLV_NONE)
        id = nodes[id].parent;
    return nodes[id].def.material;
}

// From a node's coordinates to the world's. It knows nothing of `follow_eye`, and takes time in
// proportion to the node's level: for many nodes, see resolve.h.
clv_affine clv_node_to_world(const clv_scene *scene, clv_node_id id, double time);

// For a mesh that lost primitives for coordinates that are not finite. Call it before adopting one.
bool clv_warn_of_dropped(clv_scene *scene, const clv_mesh *mesh, uint32_t count, clv_error *error);

// Adds a mesh that is already built and sound, and becomes one more owner of it.
clv_mesh_id clv_scene_adopt_mesh(clv_scene *scene, const clv_mesh *mesh, clv_error *error);

// The same for a texture, which is NULL for a name that starts with '@'.
clv_texture_id clv_scene_adopt_texture(clv_scene *scene, const char *name,
                                       const clv_texture *texture, clv_error *error);

// How a scene stood at some moment. It owns nothing.
typedef struct clv_mark {
    uint32_t counts[CLV_KINDS];
    uint32_t cutaway_count;
    size_t level_count, explode_key_count;
    uint64_t nodes_made, geometry_version, brush_count;
    const struct clv_compiled *compiled;
    clv_settings settings;
    clv_pass passes[CLV_MAX_LAYERS][2];
} clv_mark;

void clv_scene_mark(const clv_scene *scene, clv_mark *mark);

// Removes all that was added since the mark, and restores the settings and the layers. Noted files
// stay, so that a watcher knows what to wait for. Other changes to older things are not undone,
// and those must not refer to newer ones. The trees stay valid unless they have been replaced.
void clv_scene_roll_back(clv_scene *scene, const clv_mark *mark);

#endif
