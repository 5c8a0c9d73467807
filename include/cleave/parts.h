/// Showing the inside of an assembly: naming its parts, hiding them, cutting them open and moving
/// them apart. All of it belongs to the scene, so every view, figure and export shows it, and a
/// `.clv` file keeps it.
///
/// A pattern is a glob with `*`, `?` and `[...]`, in any letter case. It selects the meshes of each
/// file or node whose name or path it matches, with all below it, and each mesh whose own name or
/// material's name it matches. A leading `!` selects all the others. One that matches nothing adds
/// a warning.
#ifndef CLEAVE_PARTS_H
#define CLEAVE_PARTS_H

#include <cleave/compile.h>
#include <cleave/render.h>

// Paths ------------------------------------------------------------------------------------------

/// A node in the hierarchy. Only the library makes these, so they may gain fields.
typedef struct clv_tree_entry {
    /// Such as "/pump.glb/rotor/blade#3". As a pattern, it matches this node and no other.
    const char *path;
    clv_node_id node;
    uint32_t depth;           ///< 1 for a child of the root.
    clv_material_id material; ///< Its own or inherited one; CLV_NONE for the default.
    uint32_t primitive_count; ///< Of its own mesh.
    clv_topology topology;
    bool hidden; ///< Its own mesh does not show, for whatever reason.
} clv_tree_entry;

/// Reports every node but the root, in input order. An entry lasts until `visit` returns.
CLV_API bool clv_scene_list_tree(const clv_scene *scene,
                                 void (*visit)(void *user, const clv_tree_entry *entry), void *user,
                                 clv_error *error);

// Hiding -----------------------------------------------------------------------------------------

/// Sets `mesh_hidden` on what any of `patterns` selects among `top` and its descendants. The list
/// ends with NULL. No tree is rebuilt.
CLV_API bool clv_scene_hide(clv_scene *scene, clv_node_id top, const char *const *patterns,
                            clv_error *error);

/// The same for what none of them selects.
CLV_API bool clv_scene_show_only(clv_scene *scene, clv_node_id top, const char *const *patterns,
                                 clv_error *error);

// Sections ---------------------------------------------------------------------------------------

enum { CLV_MAX_CUTAWAYS = 16, CLV_MAX_CUTAWAY_PLANES = 4 };

/// The points p of the world where normal . p + offset > 0.
typedef struct clv_half_space {
    clv_vec3 normal;
    double offset;
} clv_half_space;

/// Cuts away all that is in none of its half-spaces: one side of a plane or, with two, a wedge.
/// What shows is what every cutaway keeps. `screen` and `follow_eye` nodes are never cut. Rays pass
/// through what is cut away, unless they look for `solids`.
typedef struct clv_cutaway {
    size_t struct_size;
    clv_half_space kept[CLV_MAX_CUTAWAY_PLANES];
    /// The distance between the lines that hatch its caps, in the world's units; 0 for none. A
    /// negative one is replaced by a 140th of the scene's diagonal.
    double hatch_spacing;
    uint32_t plane_count; ///< 0 cuts nothing.
    bool everywhere;      ///< Otherwise it cuts only the nodes that have its bit in `cutaways`.
    bool capped;          ///< Closed surfaces are solids, and get a face where they are cut.
    bool outlined;        ///< Its caps have outlines, even in a view that has none.
    uint8_t padding[1];
} clv_cutaway;

/// No planes and no hatching. It is `everywhere`, `capped` and `outlined`.
CLV_API clv_cutaway clv_cutaway_default(void);
CLV_API clv_cutaway *clv_cutaway_init(clv_cutaway *cutaway, size_t size);
#define clv_cutaway_default() CLV_DEFAULT(clv_cutaway, sizeof(clv_cutaway))

/// Sets the planes from what is to be kept: "z<0", "x + 2y > z - 1", or "x<0 or z<0" for all but a
/// wedge. In "z<40%" the bound is that far across the scene's box at time 0.
CLV_API bool clv_cutaway_parse(const clv_scene *scene, const char *text, clv_cutaway *cutaway,
                               clv_error *error);

/// Ids count from 0. Neither adding nor setting one needs a clv_compile(), and a frame cuts again
/// only the parts whose planes have moved.
CLV_API uint32_t clv_cutaway_add(clv_scene *scene, const clv_cutaway *cutaway, clv_error *error);
CLV_API bool clv_cutaway_get(const clv_scene *scene, uint32_t id, clv_cutaway *cutaway);
CLV_API bool clv_cutaway_set(clv_scene *scene, uint32_t id, const clv_cutaway *cutaway,
                             clv_error *error);

/// Makes a cutaway cut what a pattern selects, besides what earlier calls did, and nothing else.
CLV_API bool clv_cutaway_select(clv_scene *scene, uint32_t id, const char *pattern,
                                clv_error *error);

/// As clv_scene_cast_ray(), but it also meets the caps that `frame` made when it last captured
/// `scene`. Use it with clv_frame_ray() to pick in a sectioned view.
CLV_API bool clv_frame_cast_ray(const clv_frame *frame, const clv_scene *scene, const clv_ray *ray,
                                clv_hit *hit, clv_error *error);

// Exploded views ---------------------------------------------------------------------------------

typedef struct clv_explode_key {
    double time, factor;
} clv_explode_key;

/// Moves each node by its `explode` times a factor, which runs linearly from key to key. Times may
/// not fall, and with no keys the factor is 0.
///
/// If no node has an `explode` yet, each part that shows gets the vector from the centre of them
/// all to its own, so a factor of 1 doubles their distances. That calls for one clv_compile();
/// other factors then need none.
CLV_API bool clv_scene_explode(clv_scene *scene, const clv_explode_key *keys, uint32_t count,
                               clv_error *error);

#endif
