// The entities of the levels in a scene.
#ifndef CLV_SCENE_ENTITIES_H
#define CLV_SCENE_ENTITIES_H

#include <cleave/level.h>

typedef struct clv_entity {
    const char *text; // Keys and values in turn, each ended by a zero byte.
    size_t size;
    clv_node_id level, node; // Either may be CLV_NONE.
} clv_entity;

typedef struct clv_scene_entity {
    const char *name;
    clv_entity def;
    uint64_t nodes_made; // By then. A node with a later serial has only reused the id.
} clv_scene_entity;

// Copies an entity. It checks the text and the ids, so they may come from a file.
bool clv_entity_add(clv_scene *scene, clv_entity entity, clv_error *error);

#endif
