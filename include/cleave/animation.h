/// Characters and other things that move: skins, morph targets and clips.
///
/// Load a model once, place copies of it, and drive each:
///
///     clv_node_id model = clv_scene_load(scene, CLV_ROOT, "guard.glb", NULL, &error);
///     clv_node_id guard = clv_node_copy(scene, model, CLV_ROOT, &error);
///     clv_playback walk = clv_playback_default();
///     walk.clip = clv_clip_find(scene, guard, "Walk");
///     walk.loop = true;
///     clv_node_play(scene, guard, &walk, &error);
///
/// A copy shares the meshes and the keys, and has its own skeleton and playback. A pose depends
/// only on the scene and a time, such as a view's or a ray's, so there is no step that advances it.
#ifndef CLEAVE_ANIMATION_H
#define CLEAVE_ANIMATION_H

#include <cleave/scene.h>

/// Going past a limit fails at once with CLV_ERROR_LIMIT.
enum {
    CLV_MAX_TARGETS = 8192,    ///< Morph targets of one mesh.
    CLV_MAX_JOINTS = 20000000, ///< In a scene, counting every copy of a skin.
};

// Nodes ------------------------------------------------------------------------------------------

/// The first node with exactly this name, in input order, among `top` and its descendants; or
/// CLV_NONE. It finds the joint of one copy, where clv_scene_find() would find the original's.
CLV_API clv_node_id clv_node_find(const clv_scene *scene, clv_node_id top, const char *name);

/// From a node's coordinates to the world's at `time`. It knows nothing of `screen` and
/// `follow_eye`.
CLV_API bool clv_node_world(const clv_scene *scene, clv_node_id id, double time,
                            clv_affine *to_world, clv_error *error);

// Skins and morph targets ------------------------------------------------------------------------

/// The nodes that move a mesh's vertices. A mesh's `joints` are indices into these arrays.
typedef struct clv_skin {
    size_t struct_size;
    const clv_node_id *joints;
    /// For each joint, from the mesh's coordinates to the joint's. NULL for identities.
    const clv_affine *inverse_binds;
    uint32_t joint_count;
    uint8_t padding[4];
} clv_skin;

/// All zero.
CLV_API clv_skin clv_skin_default(void);
CLV_API clv_skin *clv_skin_init(clv_skin *skin, size_t size);
#define clv_skin_default() CLV_DEFAULT(clv_skin, sizeof(clv_skin))

/// Gives a skin to a node, and to those of its descendants that have none; with no joints it is
/// removed. The joints alone then place a mesh that has `joints`, whatever its node's transform.
/// A vertex with no weight stays with the node, as does the share of a joint that the skin lacks.
///
/// A joint cannot be removed while a skin that stays needs it. In a copy of a node, the joints that
/// were copied too are the copies.
CLV_API bool clv_node_set_skin(clv_scene *scene, clv_node_id id, const clv_skin *skin,
                               clv_error *error);

/// False if the node has no skin of its own.
CLV_API bool clv_node_get_skin(const clv_scene *scene, clv_node_id id, clv_skin *skin);

/// Sets the weights of the morph targets of a node's mesh, and of its descendants that have none.
/// They hold unless a clip that is playing has others. Targets past `count` have a weight of 0.
/// This is clv_node_animate() with one key of CLV_WEIGHTS.
CLV_API bool clv_node_set_weights(clv_scene *scene, clv_node_id id, const double *weights,
                                  uint32_t count, clv_error *error);

// Clips ------------------------------------------------------------------------------------------

/// A clip is a named set of tracks, such as "Walk". The node that has clips is the animator of its
/// descendants, as a model's node is, and its clips count from 0 in the file's order.
///
/// The calls that read or play clips take the animator, or any node above it. This gives the one
/// that they use: the first among `id` and its descendants, or CLV_NONE.
CLV_API clv_node_id clv_node_animator(const clv_scene *scene, clv_node_id id);

typedef struct clv_clip {
    size_t struct_size;
    const char *name;
    double duration; ///< Seconds. A track that ends later lengthens it.
    bool autoplay;   ///< It plays until another is chosen.
    uint8_t padding[7];
} clv_clip;

/// All zero.
CLV_API clv_clip clv_clip_default(void);
CLV_API clv_clip *clv_clip_init(clv_clip *clip, size_t size);
#define clv_clip_default() CLV_DEFAULT(clv_clip, sizeof(clv_clip))

/// Adds a clip to this very node, and returns its index. To fill it, give that index as the `clip`
/// of tracks of the node and its descendants.
CLV_API uint32_t clv_clip_add(clv_scene *scene, clv_node_id id, const clv_clip *clip,
                              clv_error *error);

CLV_API uint32_t clv_clip_count(const clv_scene *scene, clv_node_id id);
CLV_API bool clv_clip_get(const clv_scene *scene, clv_node_id id, uint32_t index, clv_clip *clip);

/// The lowest index with exactly this name, or CLV_NONE, which cannot be played. "" finds nothing.
CLV_API uint32_t clv_clip_find(const clv_scene *scene, clv_node_id id, const char *name);

/// In place of a clip's index: all that have `autoplay`, the earlier winning; and none at all.
#define CLV_AUTOPLAY (CLV_NONE - 1)
#define CLV_REST_POSE (CLV_NONE - 2)

/// At the scene's time t, the clip's is `time` + `speed` (t - `start`). So a program can start a
/// clip and leave it to run, or set `time` in each frame with a `speed` of 0.
typedef struct clv_playback {
    size_t struct_size;
    double time, start, speed;
    uint32_t clip;
    bool loop; ///< Otherwise the first and the last pose hold.
    uint8_t padding[3];
} clv_playback;

/// CLV_AUTOPLAY at a speed of 1, once. A new animator plays this.
CLV_API clv_playback clv_playback_default(void);
CLV_API clv_playback *clv_playback_init(clv_playback *playback, size_t size);
#define clv_playback_default() CLV_DEFAULT(clv_playback, sizeof(clv_playback))

/// Plays a clip in place of what was playing. What it has no track for takes the node's own.
CLV_API bool clv_node_play(clv_scene *scene, clv_node_id id, const clv_playback *playback,
                           clv_error *error);

/// Plays a mix of two: `from` at a `share` of 0, and `to` at 1. Each node's translation, scale and
/// weights are mixed linearly, and its rotation along the shorter arc.
CLV_API bool clv_node_blend(clv_scene *scene, clv_node_id id, const clv_playback *from,
                            const clv_playback *to, double share, clv_error *error);

/// What was last given to one of those two. Any of the results may be NULL.
CLV_API bool clv_node_get_playback(const clv_scene *scene, clv_node_id id, clv_playback *from,
                                   clv_playback *to, double *share);

#endif
