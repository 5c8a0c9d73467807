/// What a game needs of a level, be it a `.map`, a `.bsp` or a `.clv` that was built from one.
#ifndef CLEAVE_LEVEL_H
#define CLEAVE_LEVEL_H

#include <cleave/scene.h>

/// Tells `found` the name of each compiled level in a `.pak` or `.pk3`, such as "maps/start.bsp",
/// in the pack's order. To clv_scene_load(), its path is the pack's, a colon, and that name.
CLV_API bool clv_pack_list_levels(clv_context *context, const char *path,
                                  void (*found)(void *user, const char *name), void *user,
                                  clv_error *error);

/// Whether a sky, a liquid, an animated texture or a light style changes with a view's `time`.
/// These have no end, and clv_scene_duration() leaves them out.
CLV_API bool clv_scene_has_moving_textures(const clv_scene *scene);

// Contents ---------------------------------------------------------------------------------------

/// Where several overlap, the last of these counts.
typedef enum clv_contents {
    CLV_CONTENTS_AIR,
    CLV_CONTENTS_WATER, ///< A teleporter's surface holds it too.
    CLV_CONTENTS_SLIME,
    CLV_CONTENTS_LAVA,
    CLV_CONTENTS_SOLID, ///< Walls, doors, glass, the sky and clip brushes.
} clv_contents;

/// Tells what a point of the world is in, with animated nodes where they stand at `time`. Only
/// levels have contents. Those of an entity move with clv_entity_node(), and are not solid while
/// that is `passable`. It allocates nothing, and needs no clv_compile().
CLV_API bool clv_scene_contents(const clv_scene *scene, clv_vec3 point, double time,
                                clv_contents *contents, clv_error *error);

// Entities ---------------------------------------------------------------------------------------

/// Entities are of the kind CLV_ENTITIES, in the order of their files, and each is named by its
/// class. So clv_scene_find(scene, CLV_ENTITIES, "info_player_start") gives the first such.
typedef uint32_t clv_entity_id;

/// An entity's keys as the file spells them, from 0 on. NULL past the last, and for a bad id.
CLV_API const char *clv_entity_key(const clv_scene *scene, clv_entity_id id, uint32_t index);

/// The text of a key in any letter case, or NULL. Of a key that is repeated, the last counts.
CLV_API const char *clv_entity_value(const clv_scene *scene, clv_entity_id id, const char *key);

/// Reads up to `count` numbers from the start of a value, as the three of "origin", in any locale.
/// Returns how many it found, and leaves the rest of `numbers` alone.
CLV_API int clv_entity_numbers(const clv_scene *scene, clv_entity_id id, const char *key,
                               double *numbers, int count);

/// The node of an entity's brushes, as a door's, or model. CLV_NONE if it has none of its own, or
/// if the node has been removed.
CLV_API clv_node_id clv_entity_node(const clv_scene *scene, clv_entity_id id);

/// The node of the entity's file, whose coordinates its keys are in. CLV_NONE once that is removed.
CLV_API clv_node_id clv_entity_level(const clv_scene *scene, clv_entity_id id);

#endif
