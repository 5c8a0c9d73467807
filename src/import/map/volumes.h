// Gathering the volumes of one model of a level: see scene/volumes.h.
#ifndef CLV_IMPORT_MAP_VOLUMES_H
#define CLV_IMPORT_MAP_VOLUMES_H

#include "import/map/map.h"
#include "scene/volumes.h"

// Empty when zeroed, but for `map`.
typedef struct clv_volume_builder {
    clv_map *map;
    CLV_ARRAY(clv_volume_node) nodes;
    CLV_ARRAY(clv_volume) volumes;
    CLV_ARRAY(clv_barrier) barriers;
    CLV_ARRAY(clv_vec3f) corners;
    clv_volume hull;
    clv_light_grid grid; // Borrowed.
} clv_volume_builder;

static inline clv_planef clv_volume_plane(clv_plane plane)
{
    return (clv_planef){clv_narrow(plane.normal), (float)plane.offset};
}

// These fill in the load's error when they fail. A brush is some facets of a polyhedron.
bool clv_builder_add_brush(clv_volume_builder *builder, const clv_polyhedron *shape,
                           uint32_t first_facet, uint32_t facet_count, const clv_map_side *sides,
                           clv_contents contents);
bool clv_builder_add_barrier(clv_volume_builder *builder, clv_winding face);

// Gives all that it has to the node of a model, or for CLV_NONE of the world, and starts afresh.
bool clv_builder_finish_model(clv_volume_builder *builder, uint32_t model);
void clv_builder_free(clv_volume_builder *builder);

#endif
