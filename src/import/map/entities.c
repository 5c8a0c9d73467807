// Which way entities point, cameras at player starts, and keeping the entities in the scene.
#include "scene/entities.h"
#include "base/maths.h"
#include "import/map/map.h"
#include "import/text.h"

#include <stdio.h>

clv_vec3 clv_map_heading(double yaw, double rise)
{
    double level = clv_cos_degrees(rise);
    return (clv_vec3){level * clv_cos_degrees(yaw), level * clv_sin_degrees(yaw),
                      clv_sin_degrees(rise)};
}

bool clv_map_index_targets(clv_map *map)
{
    for (uint32_t i = 0; i < map->document.entities.count; i++)
        if (!clv_names_set(map->load->context, &map->targets, i,
                           clv_map_text(&map->document, i, "targetname")))
            return clv_fail_memory(map->load->error);
    return true;
}

bool clv_map_target_direction(const clv_map *map, uint32_t entity, clv_vec3 *direction)
{
    const clv_map_document *document = &map->document;
    uint32_t target = clv_names_find(&map->targets, clv_map_text(document, entity, "target"));
    clv_vec3 from, to;
    clv_map_vector(document, entity, "origin", &from);
    if (!clv_map_vector(document, target, "origin", &to) || clv_length(clv_sub(to, from)) == 0)
        return false;
    *direction = clv_normalize(clv_sub(to, from));
    return true;
}

// Cameras ----------------------------------------------------------------------------------------

enum { EYE_HEIGHT = 22, FIELD_OF_VIEW = 75, TARGET_DISTANCE = 128 };

// The first of these that a map has is where it is seen from.
static const struct {
    const char *name;
    bool is_player; // The eye is above the origin.
} classes[] = {{"info_player_start", true},  {"info_player_deathmatch", true},
               {"info_player_coop", true},   {"info_player_start2", true},
               {"info_intermission", false}, {"info_player_intermission", false}};

static clv_vec3 direction_of(const clv_map *map, uint32_t entity, bool is_player)
{
    clv_vec3 direction, angles; // Pitch, which is positive downwards, yaw and roll.
    if (!is_player && clv_map_target_direction(map, entity, &direction))
        return direction;
    if (!clv_map_vector(&map->document, entity, "mangle|angles", &angles))
        angles.y = clv_map_number(&map->document, entity, "angle", 0);
    return clv_map_heading(angles.y, -angles.x);
}

static bool add_camera(clv_map *map, uint32_t entity, size_t kind, uint32_t number)
{
    char name[64];
    snprintf(name, sizeof name, number > 1 ? "%s_%u" : "%s", classes[kind].name, number);
    clv_camera camera = clv_camera_default();
    camera.name = name;
    camera.node = map->load->node;
    camera.fov = FIELD_OF_VIEW;
    clv_map_vector(&map->document, entity, "origin", &camera.eye);
    camera.eye.z += classes[kind].is_player ? EYE_HEIGHT : 0;
    clv_vec3 direction = direction_of(map, entity, classes[kind].is_player);
    camera.target = clv_add(camera.eye, clv_scale(direction, TARGET_DISTANCE));
    camera.up = fabs(direction.z) > 0.99999 ? (clv_vec3){0, 1, 0} : (clv_vec3){0, 0, 1};
    clv_camera_id id = clv_camera_add(map->load->scene, &camera, map->load->error);
    if (map->load->settings.start_camera == CLV_NONE)
        map->load->settings.start_camera = id;
    return id != CLV_NONE;
}

bool clv_map_add_cameras(clv_map *map)
{
    for (size_t kind = 0; kind < CLV_COUNT_OF(classes); kind++)
        for (uint32_t entity = 0, count = 0; entity < map->document.entities.count; entity++)
            if (clv_map_is_class(&map->document, entity, classes[kind].name) &&
                !add_camera(map, entity, kind, ++count))
                return false;
    return true;
}

// The scene's entities ---------------------------------------------------------------------------

typedef CLV_ARRAY(char) entity_text;

static bool append_word(clv_context *context, entity_text *text, const char *word)
{
    size_t start = text->count, size = strlen(word) + 1;
    if (!clv_array_resize(context, text, start + size))
        return false;
    memcpy(text->items + start, word, size);
    return true;
}

static bool add_entity(clv_map *map, uint32_t index, entity_text *text)
{
    clv_load *load = map->load;
    const clv_map_entity *entity = &map->document.entities.items[index];
    text->count = 0;
    for (uint32_t i = 0; i < entity->pair_count; i++) {
        clv_map_pair pair = map->document.pairs.items[entity->first_pair + i];
        if (!append_word(load->context, text, pair.key) ||
            !append_word(load->context, text, pair.value))
            return clv_fail_memory(load->error);
    }
    clv_entity kept = {text->items, text->count, load->node, map->properties[index].node};
    return clv_entity_add(load->scene, kept, load->error);
}

bool clv_map_add_entities(clv_map *map)
{
    entity_text text = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < map->document.entities.count; i++)
        ok = map->document.entities.items[i].is_omitted || add_entity(map, i, &text);
    clv_array_free(map->load->context, &text);
    return ok;
}

int clv_entity_numbers(const clv_scene *scene, clv_entity_id id, const char *key, double *numbers,
                       int count)
{
    const char *text = clv_entity_value(scene, id, key);
    int found = 0;
    while (text && found < count) {
        double number;
        text = clv_parse_number(text + strspn(text, " \t"), &number);
        if (!text || !isfinite(number))
            break;
        numbers[found++] = number;
    }
    return found;
}
