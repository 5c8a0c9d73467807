// Reading a Quake map: the state that the passes share, and the passes in their order.
//
//     document -> properties -> solids -> polygons -> lightmap layout -> nodes, lights, cameras
//
// A pass that fails has filled in the load's error.
#ifndef CLV_IMPORT_MAP_MAP_H
#define CLV_IMPORT_MAP_MAP_H

#include "import/cache.h"
#include "import/map/library.h"
#include "import/map/polyhedron.h"
#include "scene/level.h"

// What a face or a brush is made of, as Quake's "contents", from the least solid to the most.
typedef enum clv_contents {
    CLV_MAP_CONTENTS_CUTOUT,
    CLV_MAP_CONTENTS_MIST, // It looks solid, but can be walked into.
    CLV_MAP_CONTENTS_WATER,
    CLV_MAP_CONTENTS_TELEPORTER,
    CLV_MAP_CONTENTS_SLIME,
    CLV_MAP_CONTENTS_LAVA,
    CLV_MAP_CONTENTS_GLASS,
    CLV_MAP_CONTENTS_SOLID,
    CLV_MAP_CONTENTS_SKY,
} clv_contents;

static inline bool clv_is_liquid(clv_contents contents)
{
    return contents >= CLV_MAP_CONTENTS_WATER && contents <= CLV_MAP_CONTENTS_LAVA;
}

typedef struct clv_map_texture {
    const char *name; // As the map first spells it.
    clv_contents contents;
    bool is_tool;              // It is never drawn, and was not looked for.
    clv_texture_id lit;        // The grid, if it is missing.
    clv_texture_id fullbright; // Or CLV_NONE.
    double width, height;      // Of one repeat, in the texels of a projection.
    enum { CLV_FOUND, CLV_NOT_FOUND, CLV_NO_PALETTE } state;
} clv_map_texture;

// What an entity's keys say about its brushes.
typedef struct clv_entity_properties {
    uint32_t model;   // The entity whose node holds them: itself, or CLV_NONE for the world.
    clv_node_id node; // Once it is added, if the entity is a model that shows anything.
    clv_contents contents;
    float opacity, smooth_angle;
    clv_vec3f minimum_light;
    bool is_hidden, moves, is_passable, casts_shadows, shows_inside;
} clv_entity_properties;

// All that decides how a face is drawn and baked. Equal ones share a mesh.
typedef struct clv_map_surface {
    uint32_t model;
    uint32_t texture; // Among the map's; CLV_NONE for a face that is not drawn.
    clv_contents contents;
    uint32_t bake_flags; // CLV_SURFACE_LIT and its kin.
    float opacity, smooth_angle;
    clv_vec3f minimum_light;
    bool is_two_sided, is_passable;
} clv_map_surface;

typedef struct clv_solid {
    const clv_map_brush *brush;
    uint32_t model;
    clv_contents contents;
    uint32_t first_facet, facet_count;
    clv_box box;
} clv_solid;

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
    clv_map_document document;
    uint32_t world;    // The worldspawn entity, or CLV_NONE.
    clv_names targets; // Each entity's targetname.
    clv_entity_properties *properties;
    float liquid_opacity[CLV_MAP_CONTENTS_LAVA + 1];

    clv_library library;
    CLV_ARRAY(clv_map_texture) textures;
    clv_index texture_sources; // The first texture that was made from each lump or image.
    clv_names texture_names;   // In lower case.
    clv_texture_id grid;

    clv_map_surface *side_surfaces;
    CLV_ARRAY(clv_solid) solids;
    clv_polyhedron shapes; // Of all the solids.

    CLV_ARRAY(clv_map_vertex) vertices;
    CLV_ARRAY(clv_map_polygon) polygons;
    CLV_ARRAY(clv_chart) charts;

    clv_level level; // Its arrays are the next two.
    CLV_ARRAY(clv_level_light) lights;
    CLV_ARRAY(clv_level_surface) surfaces;
    bool is_lit;
} clv_map;

// For `return clv_map_push(...)`.
#define clv_map_push(map, array, ...)                                                              \
    (clv_array_push((map)->load->context, &(map)->array, __VA_ARGS__) ||                           \
     clv_fail_memory((map)->load->error))

// textures.c: the index of a texture, which is loaded when first asked for; or CLV_NONE.
uint32_t clv_map_load_texture(clv_map *map, const char *name);
uint32_t clv_map_find_texture(const clv_map *map, const char *name);
bool clv_map_warn_of_textures(const clv_map *map);

// surfaces.c
bool clv_map_read_properties(clv_map *map);
bool clv_map_surface_of(clv_map *map, uint32_t entity, const clv_map_side *side,
                        clv_map_surface *surface);

bool clv_map_make_solids(clv_map *map);
bool clv_map_remove_hidden_faces(clv_map *map);
bool clv_map_tessellate_patches(clv_map *map);
bool clv_map_gather_lights(clv_map *map);
bool clv_map_lay_out_lightmap(clv_map *map);
bool clv_map_add_nodes(clv_map *map);
bool clv_map_add_cameras(clv_map *map);
bool clv_map_add_entities(clv_map *map);

// entities.c: which way entities point.
clv_vec3 clv_map_heading(double yaw, double rise);

bool clv_map_index_targets(clv_map *map);

// The direction from an entity to its target. False if it has none, or stands on it.
bool clv_map_target_direction(const clv_map *map, uint32_t entity, clv_vec3 *direction);

#endif
