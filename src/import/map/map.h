// Reading a Quake map: the state that the passes share, and the passes in their order.
//
//     document -> properties -> solids -> the void -> polygons -> lightmap layout
//              -> nodes, lights, cameras, volumes
//
// A compiled level gets its polygons and its lightmap from src/import/bsp/, and shares the rest.
// A pass that fails has filled in the load's error.
#ifndef CLV_IMPORT_MAP_MAP_H
#define CLV_IMPORT_MAP_MAP_H

#include "import/map/cells.h"
#include "import/map/library.h"
#include "import/map/polyhedron.h"
#include "import/map/script.h"
#include "import/textures.h"
#include "scene/level.h"
#include "scene/texture_effect.h"

// What a face or a brush is made of, as Quake's "contents", from the least solid to the most.
typedef enum clv_map_contents {
    CLV_MAP_CONTENTS_CUTOUT,
    CLV_MAP_CONTENTS_MIST, // It looks solid, but can be walked into.
    CLV_MAP_CONTENTS_WATER,
    CLV_MAP_CONTENTS_TELEPORTER,
    CLV_MAP_CONTENTS_SLIME,
    CLV_MAP_CONTENTS_LAVA,
    CLV_MAP_CONTENTS_GLASS,
    CLV_MAP_CONTENTS_SOLID,
    CLV_MAP_CONTENTS_SKY,
} clv_map_contents;

static inline bool clv_is_liquid(clv_map_contents contents)
{
    return contents >= CLV_MAP_CONTENTS_WATER && contents <= CLV_MAP_CONTENTS_LAVA;
}

typedef enum clv_game_family {
    CLV_GAME_QUAKE, // And any .map that is not Quake 3's.
    CLV_GAME_HALF_LIFE,
    CLV_GAME_QUAKE_2,
    CLV_GAME_QUAKE_3,
} clv_game_family;

// The numbers of a Quake 2 face. Quake 3 has the same for liquids, mist, sky and tools.
enum {
    CLV_Q2_LAVA = 8,
    CLV_Q2_SLIME = 16,
    CLV_Q2_WATER = 32,
    CLV_Q2_MIST = 64,
    CLV_Q2_PLAYER_CLIP = 0x10000,
    CLV_Q2_DETAIL = 0x8000000,
    CLV_Q2_TOOL_CONTENTS =
        0x8000 | 0x10000 | 0x20000 | 0x1000000, // Area portal, two clips, origin.
};

enum {
    CLV_Q2_EMITS = 1,
    CLV_Q2_SKY = 4,
    CLV_Q2_WARPS = 8,
    CLV_Q2_THIRD_OPAQUE = 16,
    CLV_Q2_TWO_THIRDS_OPAQUE = 32,
    CLV_Q2_FLOWS = 64,
    CLV_Q2_NO_DRAW = 128,
    CLV_Q2_TOOL_FLAGS = 128 | 256 | 512, // No draw, hint, skip.
    CLV_Q2_ALPHA_TEST = 1 << 25,
};

// How a surface's texture moves, as bits.
enum { CLV_MAP_WARPS = 1, CLV_MAP_FLOWS = 2, CLV_MAP_MOTIONS = 4 };

typedef struct clv_map_texture {
    const char *name; // As the map first spells it.
    clv_map_contents contents;
    bool is_tool;              // It is never drawn, and was not looked for.
    clv_texture_id lit;        // The grid, if it is missing.
    clv_texture_id fullbright; // Or CLV_NONE.
    double width, height;      // Of one repeat, in the texels of a projection.
    enum { CLV_FOUND, CLV_NOT_FOUND, CLV_NO_PALETTE, CLV_NO_WAL_PALETTE } state;
    bool is_indexed, ignores_alpha;
    const clv_script *script;     // Or NULL.
    clv_texture_id sky_layers[2]; // Quake's, from the back; or CLV_NONE.
    const char *next_frame;       // The name that follows it in Quake 2's cycle, or NULL.
    float frame_rate;
    uint32_t flags, content_bits; // Quake 2's numbers, for the faces that have none.
    // `lit` and `fullbright` with their effects, for each motion and then as a sky. CLV_NONE until
    // they are needed.
    clv_texture_id shown[CLV_MAP_MOTIONS + 1][2];
} clv_map_texture;

enum { CLV_USUAL_SMOOTH_ANGLE = 89 };

// What an entity's keys say about its brushes.
typedef struct clv_entity_properties {
    uint32_t model;   // The entity whose node holds them: itself, or CLV_NONE for the world.
    clv_node_id node; // Once it is added, if the entity is a model that shows anything.
    clv_map_contents contents;
    float opacity;
    float shadow_opacity; // Negative if it is the same.
    // The sharpest convex and concave edges that light is smoothed across, or 0 if it is not set.
    float smooth_angles[2];
    uint32_t smooth_group, glow_group; // 0 for none.
    clv_vec3f minimum_light;
    clv_surface_options light_options;
    bool has_own_light; // Its options or its shadow's opacity are not the usual ones.
    clv_vec3 shift;     // From where a compiled level stores its brushes to where they stand.
    bool is_hidden, moves, is_passable, casts_shadows, shows_inside, is_additive;
    bool is_structural;   // Its brushes can seal the map.
    uint32_t first_probe; // Of the vertices that measure its model's light; or CLV_NONE.
    uint32_t light_flags; // CLV_SURFACE_NO_DIRT and its kin.
} clv_entity_properties;

// All that decides how a face is drawn and baked. Equal ones share a mesh.
typedef struct clv_map_surface {
    uint32_t model;
    uint32_t light_entity; // Its entity if that `has_own_light`, and else CLV_NONE.
    uint32_t texture;      // Among the map's; CLV_NONE for a face that is not drawn.
    clv_map_contents contents;
    uint32_t bake_flags; // CLV_SURFACE_LIT and its kin.
    uint32_t motion;
    float opacity, smooth_angle; // The second is for patches and models.
    clv_vec3f minimum_light;
    bool is_two_sided, is_passable, is_additive;
    // These two do not part meshes.
    uint32_t entity, smooth_group;
} clv_map_surface;

typedef struct clv_solid {
    const clv_map_brush *brush;
    uint32_t model;
    clv_map_contents contents;
    uint32_t first_facet, facet_count;
    clv_box box;
    bool hides; // It is seen, or is a liquid, which merges with its neighbours even unseen.
    bool seals, stops_walkers;
    bool stops_light; // With the faces that are not drawn.
} clv_solid;

// What a side that is not drawn makes of its brush. Of several, the last in this list counts.
typedef enum clv_tool_kind {
    CLV_TOOL_WALL,    // As caulk: nothing else changes.
    CLV_TOOL_NOTHING, // As a hint or a trigger.
    CLV_TOOL_CLIP,    // It stops only walkers.
} clv_tool_kind;

typedef enum clv_cell_kind {
    CLV_CELL_OPEN,
    CLV_CELL_VOID,
    CLV_CELL_SOLID,
    CLV_CELL_SEAL, // It keeps the void out, but hides nothing: a fence, or a crack.
    CLV_CELL_KINDS
} clv_cell_kind;

typedef struct clv_map_vertex {
    clv_vec3 position;
    clv_uv uv;
    double chart[2]; // Its place in its chart: in world units, and then in the lightmap's uv.
} clv_map_vertex;

typedef struct clv_map_polygon {
    clv_map_surface surface;
    uint32_t first_vertex, vertex_count;
    clv_vec3f normal;  // Zero for a patch's.
    uint32_t emission; // The light that Quake 2's numbers say it gives.
} clv_map_polygon;

// Vertices that share a rectangle of the lightmap: a face, or a patch.
typedef struct clv_chart {
    uint32_t first_vertex, vertex_count;
} clv_chart;

typedef struct clv_map {
    clv_load *load;
    clv_game_family game;
    bool is_compiled;
    clv_map_document document;
    CLV_ARRAY(clv_map_document) externals; // By name. One that could not be read is empty.
    clv_names external_names;
    uint32_t world;         // The worldspawn entity, or CLV_NONE.
    clv_node_id world_node; // For a map that has none.
    clv_names targets;      // Each entity's targetname.
    clv_entity_properties *properties;
    float liquid_opacity[CLV_MAP_CONTENTS_LAVA + 1];

    clv_library library;
    CLV_ARRAY(clv_map_texture) textures;
    clv_index texture_sources; // The first texture that was made from each lump or image.
    clv_names texture_names;   // In lower case.
    clv_names kept_names;      // Those of textures that the document does not hold.
    clv_index next_frames;     // From a texture's key to one of those, as a compiled level says.
    clv_texture_id grid, black, white;
    clv_scripts scripts;
    CLV_ARRAY(clv_script *) kept_scripts;
    clv_texture_id sky_box;
    bool has_sought_sky_box;

    clv_map_surface *side_surfaces;
    CLV_ARRAY(clv_solid) solids;
    clv_polyhedron shapes; // Of all the solids.
    clv_cells cells;
    uint8_t *cell_kinds; // A clv_cell_kind for each.
    bool is_sealed;
    clv_polyhedron blockers; // Faces that are not drawn, but cast shadows.

    CLV_ARRAY(clv_map_vertex) vertices;
    CLV_ARRAY(clv_map_polygon) polygons;
    clv_vec3f *normals; // By vertex; NULL if every polygon keeps its own.
    CLV_ARRAY(clv_chart) charts;

    clv_level level; // Its arrays are the next five.
    CLV_ARRAY(clv_level_light) lights;
    CLV_ARRAY(uint8_t) light_styles;
    CLV_ARRAY(clv_light_options) light_options;
    CLV_ARRAY(clv_level_surface) surfaces;
    CLV_ARRAY(clv_surface_options) surface_options;
    uint64_t shadow_triangles; // Of models.
    bool is_lit;
    const char *patterns[CLV_LIGHT_STYLES]; // None is empty.
    char *joined_patterns;                  // Those that move, as in clv_texture_effect.
} clv_map;

// For `return clv_map_push(...)`.
#define clv_map_push(map, array, ...)                                                              \
    (clv_array_push((map)->load->context, &(map)->array, __VA_ARGS__) ||                           \
     clv_fail_memory((map)->load->error))

// map.c: the passes that come before the polygons, and after them. Free the map whatever the
// result.
clv_map clv_map_begin(clv_load *load);
bool clv_map_read_entities(clv_map *map, clv_bytes text);
bool clv_map_open_library(clv_map *map, bool needs_wads);
bool clv_map_add_to_scene(clv_map *map);
void clv_map_free(clv_map *map);

// textures.c
typedef struct clv_texture_key {
    char text[CLV_LONGEST_TEXTURE_NAME + 1];
} clv_texture_key;

clv_texture_key clv_texture_key_of(const char *name);
bool clv_map_is_tool(const char *name);

// The index of a texture, which is loaded when first asked for; or CLV_NONE. The name must last.
uint32_t clv_map_load_texture(clv_map *map, const char *name);
uint32_t clv_map_find_texture(const clv_map *map, const char *name);

// Loads one that the level can do without, whose index is then CLV_NONE.
bool clv_map_try_texture(clv_map *map, const char *name, uint32_t *index);

// Has one texture follow another in Quake 2's cycle, whatever their files say. Call it before
// they are loaded.
bool clv_map_chain_frames(clv_map *map, const char *name, const char *next);

// The image file of a texture, or "".
bool clv_map_find_image(clv_map *map, const char *name, clv_path *found);

// One texel of black (0) or white (255).
bool clv_map_flat_texture(clv_map *map, uint8_t grey, clv_texture_id *id);

bool clv_map_warn_of_textures(const clv_map *map);

// scripted.c. An image that is missing gives CLV_NONE.
bool clv_map_load_scripted(clv_map *map, const clv_script *script, clv_map_texture *texture);
bool clv_map_load_script_image(clv_map *map, clv_script_word image, clv_texture_id *id);

// Appends the files that a Quake 3 texture will need, for clv_preload_textures().
bool clv_map_list_images(clv_map *map, const char *name, clv_names *paths);

// effects.c: a surface's lit and fullbright textures; and a new texture with another's texels.
bool clv_map_shown_textures(clv_map *map, const clv_map_surface *surface, clv_texture_id shown[2]);
bool clv_map_add_effect(clv_map *map, clv_texture_id still, const clv_texture_effect *effect,
                        clv_texture_id *id);

// sky.c
bool clv_map_make_sky(clv_map *map, uint32_t texture, clv_texture_id *sky);
void clv_map_read_fog(const clv_map *map);

// styles.c
bool clv_map_read_styles(clv_map *map);
uint8_t clv_map_style_of(const clv_map *map, uint32_t entity);

static inline bool clv_map_style_moves(const clv_map *map, int style)
{
    return map->patterns[style][1] != 0;
}

// lights.c and quake3_lights.c. Light that Quake 3's tools drop as too faint is so here too, if
// each of their units is CLV_QUAKE_3_LIGHT of these.
#define CLV_QUAKE_3_LIGHT 0.5

typedef struct clv_map_light {
    clv_level_light light;
    clv_light_options options;
    uint8_t style;
} clv_map_light;

bool clv_map_add_light(clv_map *map, const clv_map_light *lamp);
bool clv_map_gather_quake3_lights(clv_map *map);

// light_options.c: the keys that few maps use. The textures that lamps project are loaded first.
bool clv_map_load_slides(clv_map *map);
bool clv_map_read_light_options(const clv_map *map, uint32_t entity, clv_map_light *lamp);
void clv_map_read_dirt(const clv_map *map, double flag, clv_light_options *options);
uint32_t clv_map_channels(const clv_map *map, uint32_t entity, const char *keys,
                          uint32_t otherwise);
bool clv_map_warn_of_light_keys(const clv_map *map);

// atlas.c: lays rectangles side by side, in a picture that is about square.
typedef struct clv_atlas_rect {
    uint32_t size[2], corner[2]; // In texels.
} clv_atlas_rect;

bool clv_pack_atlas(clv_context *context, clv_atlas_rect *rects, size_t count, uint32_t sides[2]);

// patches.c: the point of a grid of control points that is so many steps from its corner.
enum { CLV_PATCH_STEPS = 8 }; // Across a span of three points.

typedef struct clv_patch_grid {
    const clv_control_point *points;
    uint32_t rows, columns;
} clv_patch_grid;

clv_control_point clv_patch_point(clv_patch_grid grid, uint32_t down, uint32_t across);

// surfaces.c
bool clv_map_read_properties(clv_map *map);
bool clv_map_surface_of(clv_map *map, uint32_t entity, const clv_map_side *side,
                        clv_map_surface *surface);

// Restates a projection in repeats of a surface's texture, counted from near a point.
clv_texture_axes clv_map_projection(const clv_map *map, const clv_map_surface *surface,
                                    clv_texture_axes given, clv_vec3 near);

bool clv_map_make_solids(clv_map *map);
bool clv_map_find_outside(clv_map *map);
bool clv_map_remove_hidden_faces(clv_map *map);
bool clv_map_tessellate_patches(clv_map *map);
bool clv_map_smooth_normals(clv_map *map);
bool clv_map_gather_lights(clv_map *map);
bool clv_map_lay_out_lightmap(clv_map *map);
bool clv_map_add_nodes(clv_map *map);
bool clv_map_add_cameras(clv_map *map);
bool clv_map_add_entities(clv_map *map);
bool clv_map_add_volumes(clv_map *map);

// surfaces.c, for a side that clv_map_surface_of() has left undrawn.
clv_tool_kind clv_map_tool_kind(const clv_map *map, const clv_map_side *side);

// outside.c: adds to `kept` the parts of a face that a sealed map shows. False when memory runs
// out.
bool clv_map_keep_inside(clv_map *map, clv_winding face, clv_vec3 normal, clv_polyhedron *kept);

// nodes.c: the node of a model, or for CLV_NONE of the world. It is added if need be.
clv_node_id clv_map_node_of(clv_map *map, uint32_t model);

// Lists a mesh for the baker.
bool clv_map_add_level_surface(clv_map *map, clv_level_surface surface,
                               clv_surface_options options);

// external.c and models.c: what entities take from other files.
bool clv_map_expand_externals(clv_map *map);
bool clv_map_place_models(clv_map *map);
const char *clv_map_model_name(const clv_map *map,
                               uint32_t entity); // "" unless it is a misc_model.
// Where a file that an entity names is, or should have been.
bool clv_map_find_file(clv_map *map, const char *name, clv_path *found);
clv_affine clv_map_placement(const clv_map *map, uint32_t entity, const char *scale_keys,
                             const char *angles_keys, const char *yaw_keys);

// model_shadows.c: the first comes before the lightmap is laid out, and the second once an entity's
// model stands in its place.
bool clv_map_reserve_probes(clv_map *map);
bool clv_map_add_model_shadow(clv_map *map, uint32_t entity);

// entities.c: which way entities point.
clv_vec3 clv_map_heading(double yaw, double rise);

bool clv_map_index_targets(clv_map *map);

// The direction from an entity to its target. False if it has none, or stands on it.
bool clv_map_target_direction(const clv_map *map, uint32_t entity, clv_vec3 *direction);

#endif
