// What a level is made of besides what it shows: the contents and the light of its space, and the
// surfaces that stop a walker unseen. They belong to a node, in whose coordinates they are, and
// move with it.
#ifndef CLV_SCENE_VOLUMES_H
#define CLV_SCENE_VOLUMES_H

#include "geometry/bvh.h"
#include "scene/light_grid.h"

#include <cleave/level.h>

// The child in front comes first. A negative one is a leaf: see clv_volume_leaf().
typedef struct clv_volume_node {
    clv_planef plane;
    int32_t children[2];
} clv_volume_node;

// A solid-leaf BSP tree that holds within a box. A convex brush is a chain of nodes.
typedef struct clv_volume {
    clv_boxf box;
    int32_t root; // As a child.
} clv_volume;

// A convex polygon that is solid from the front, and is not drawn.
typedef struct clv_barrier {
    uint32_t first_corner, corner_count;
} clv_barrier;

// Trees may share nodes, and those of a damaged file may form a cycle, so a walk counts its steps.
typedef struct clv_volumes_def {
    const clv_volume_node *nodes;
    const clv_volume *volumes;
    const clv_barrier *barriers;
    const clv_vec3f *corners;
    uint32_t node_count, volume_count, barrier_count, corner_count;

    // Quake and Half-Life keep their clip brushes only in a clipping hull: the tree of the points
    // at which this box would overlap something solid. There is none if the box has no size.
    clv_volume hull;

    clv_light_grid grid;
} clv_volumes_def;

enum { CLV_LEAF_VOLUMES = 4 };

typedef struct clv_volumes {
    clv_shared shared;
    clv_volumes_def def;
    clv_bvh volume_bvh, barrier_bvh;
    clv_box bounds; // Of the volumes and the barriers.
} clv_volumes;

static inline int32_t clv_volume_leaf(clv_contents contents)
{
    return -1 - (int32_t)contents;
}

static inline bool clv_has_hull(const clv_volumes_def *def)
{
    return def->hull.box.min.x < def->hull.box.max.x;
}

// Gives a node that has none a copy of `def`. It checks every index and number, so they may come
// from a file.
bool clv_node_set_volumes(clv_scene *scene, clv_node_id id, const clv_volumes_def *def,
                          clv_error *error);

// The same with another node's, which may be NULL.
bool clv_node_share_volumes(clv_scene *scene, clv_node_id id, const clv_volumes *volumes,
                            clv_error *error);
void clv_node_drop_volumes(clv_scene *scene, clv_node_id id);

clv_contents clv_tree_contents(const clv_volumes_def *def, int32_t root, clv_vec3 point);

#endif
