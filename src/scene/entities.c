#include "scene/entities.h"

#include "scene/edit.h"
#include "scene/words.h"

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

static const char *find_value(const clv_entity *entity, const char *key)
{
    const char *value = NULL;
    for (const char *at = entity->text; at != entity->text + entity->size; at = after(after(at)))
        if (clv_same_word(at, key))
            value = after(at);
    return value;
}

static bool has_whole_pairs(const clv_entity *entity)
{
    size_t ends = 0;
    for (size_t i = 0; i < entity->size; i++)
        ends += !entity->text[i];
    return ends % 2 == 0 && (!entity->size || !entity->text[entity->size - 1]);
}

static bool store(clv_scene *scene, clv_entity entity, clv_error *error)
{
    clv_scene_entity kept = {find_value(&entity, "classname"), entity, scene->nodes_made};
    clv_entity_id id = clv_scene_count(scene, CLV_ENTITIES);
    return clv_scene_store(scene, CLV_ENTITIES, &scene->entities, id, kept, error);
}

bool clv_entity_add(clv_scene *scene, clv_entity entity, clv_error *error)
{
    if (!has_whole_pairs(&entity))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "an entity has a key with no value");
    if (!clv_check_id_or_none(scene, CLV_NODES, entity.level, error) ||
        !clv_check_id_or_none(scene, CLV_NODES, entity.node, error))
        return false;
    entity.text = clv_alloc_copy(scene->context, entity.text, entity.size, 1);
    if (!entity.text)
        return clv_fail_memory(error);
    if (store(scene, entity, error))
        return true;
    clv_free(scene->context, entity.text);
    return false;
}

const char *clv_entity_key(const clv_scene *scene, clv_entity_id id, uint32_t index)
{
    if (id >= scene->entities.count)
        return NULL;
    const clv_entity *entity = &scene->entities.items[id].def;
    for (const char *at = entity->text; at != entity->text + entity->size; at = after(after(at)))
        if (index-- == 0)
            return at;
    return NULL;
}

const char *clv_entity_value(const clv_scene *scene, clv_entity_id id, const char *key)
{
    return key && id < scene->entities.count ? find_value(&scene->entities.items[id].def, key)
                                             : NULL;
}

static clv_node_id if_still_there(const clv_scene *scene, clv_entity_id id, clv_node_id node)
{
    return clv_node_exists(scene, node) &&
                   scene->nodes.items[node].serial < scene->entities.items[id].nodes_made
               ? node
               : CLV_NONE;
}

clv_node_id clv_entity_node(const clv_scene *scene, clv_entity_id id)
{
    return id < scene->entities.count
               ? if_still_there(scene, id, scene->entities.items[id].def.node)
               : CLV_NONE;
}

clv_node_id clv_entity_level(const clv_scene *scene, clv_entity_id id)
{
    return id < scene->entities.count
               ? if_still_there(scene, id, scene->entities.items[id].def.level)
               : CLV_NONE;
}
