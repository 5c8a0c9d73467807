// misc_model: an entity that shows a model from another file.
#include "import/formats.h"
#include "import/map/map.h"

#include <stdio.h>

enum { CLIPS_ITSELF = 2 }; // A spawn flag of Quake 3's tools.

typedef struct known_model {
    clv_node_id node; // Of its file, or CLV_NONE if that cannot be read.
    bool is_y_up;
} known_model;

typedef struct model_placer {
    clv_map *map;
    clv_names names;
    CLV_ARRAY(known_model) models; // By name.
} model_placer;

bool clv_map_find_file(clv_map *map, const char *name, clv_path *found)
{
    if (!clv_game_find(map->load, &map->library.game, name, (const char *[]){"", NULL}, found))
        return false;
    if (*found->text || clv_load_find(map->load, map->load->file_path, name, found))
        return true;
    // One that lies where a game keeps it is refused, with the way to allow it.
    clv_path above;
    for (int steps = 1; steps <= CLV_MOST_FOLDERS_UP; steps++)
        if (!strncmp(name, "models/", strlen("models/")) && !strstr(name, "..") &&
            clv_find_above(map->load, steps, "models", &above) &&
            snprintf(found->text, sizeof found->text, "%.2000s/%.2000s", above.text,
                     name + strlen("models/")) > 0)
            break;
    return true;
}

clv_affine clv_map_placement(const clv_map *map, uint32_t entity, const char *scale_keys,
                             const char *angles_keys, const char *yaw_keys)
{
    const clv_map_document *document = &map->document;
    clv_vec3 origin, angles, scale; // The angles are pitch, yaw and roll.
    clv_map_vector(document, entity, "origin", &origin);
    if (!clv_map_vector(document, entity, angles_keys, &angles) || clv_length(angles) == 0)
        angles.y = clv_map_number(document, entity, yaw_keys, 0);
    if (!clv_map_vector(document, entity, scale_keys, &scale)) {
        double all = clv_map_number(document, entity, scale_keys, 0);
        scale = all != 0 ? (clv_vec3){all, all, all} : (clv_vec3){1, 1, 1};
    }
    return clv_affine_place(scale, (clv_vec3){angles.z, angles.x, angles.y}, origin);
}

// A model that cannot be read leaves a warning, and the map loads without it.
static bool read_model(clv_map *map, clv_node_id holder, const char *name, known_model *model)
{
    clv_load *load = map->load, included;
    clv_path path;
    clv_bytes unused = {0};
    if (!clv_map_find_file(map, name, &path))
        return false;
    if (clv_input_format_of(path.text)->kind != CLV_INPUT_MODEL)
        return clv_load_warn(load, CLV_WARN_UNSUPPORTED_FEATURE, "%s is left out: it is no model",
                             path.text);
    if (clv_include_end(&included,
                        clv_include_begin(load, holder, path.text, &included, &unused))) {
        // Only a copy of what was read under another name has no settings.
        *model =
            (known_model){load->scene->nodes.items[holder].last_child, included.settings.up.z == 0};
        return true;
    }
    clv_error fault = *load->error;
    return fault.code != CLV_ERROR_MEMORY && fault.code != CLV_ERROR_LIMIT &&
           fault.code != CLV_ERROR_CANCELLED &&
           clv_load_warn(load, CLV_WARN_MISSING_FILE, "a model is left out: %s", fault.message);
}

static bool fill_holder(model_placer *self, clv_node_id holder, const char *name,
                        known_model *model)
{
    clv_load *load = self->map->load;
    uint32_t known = clv_names_find(&self->names, name);
    if (known < self->models.count) {
        *model = self->models.items[known];
        return model->node == CLV_NONE ||
               clv_node_copy(load->scene, model->node, holder, load->error) != CLV_NONE;
    }
    return read_model(self->map, holder, name, model) &&
           ((clv_names_set(load->context, &self->names, (uint32_t)self->models.count, name) &&
             clv_array_push(load->context, &self->models, *model)) ||
            clv_fail_memory(load->error));
}

static bool place_model(model_placer *self, uint32_t entity, const char *name)
{
    clv_map *map = self->map;
    clv_scene *scene = map->load->scene;
    clv_error *error = map->load->error;
    clv_node_id holder = clv_map_node_of(map, entity);
    known_model model = {.node = CLV_NONE};
    if (holder == CLV_NONE || !fill_holder(self, holder, name, &model))
        return false;
    if (model.node == CLV_NONE) {
        map->properties[entity].node = CLV_NONE;
        return clv_node_remove(scene, holder, error);
    }
    bool is_solid =
        (int64_t)clv_map_number(&map->document, entity, "spawnflags", 0) & CLIPS_ITSELF &&
        map->game == CLV_GAME_QUAKE_3;
    for (clv_node_id id = holder; id != CLV_NONE; id = clv_node_next(scene, id, holder, true))
        scene->nodes.items[id].def.passable = !is_solid;
    static const clv_affine y_to_z = {{{1, 0, 0, 0}, {0, 0, -1, 0}, {0, 1, 0, 0}}};
    clv_node node = scene->nodes.items[holder].def;
    node.transform =
        clv_map_placement(map, entity, "modelscale_vec|modelscale|scale", "angles|mangle", "angle");
    if (model.is_y_up)
        node.transform = clv_affine_compose(&node.transform, &y_to_z);
    return clv_node_set(scene, holder, &node, error) && clv_map_add_model_shadow(map, entity);
}

const char *clv_map_model_name(const clv_map *map, uint32_t entity)
{
    const clv_map_document *document = &map->document;
    const char *name = clv_map_text(document, entity, "model|mdl");
    return *name != '*' && !document->entities.items[entity].has_shapes &&
                   clv_map_is_class(document, entity, "misc_model")
               ? name
               : "";
}

// Quake 3's compiler has made faces of its models already.
bool clv_map_place_models(clv_map *map)
{
    const clv_map_document *document = &map->document;
    bool has_faces = map->is_compiled && map->game == CLV_GAME_QUAKE_3;
    model_placer self = {.map = map};
    bool ok = true;
    for (uint32_t entity = 0; ok && !has_faces && entity < document->entities.count; entity++) {
        const char *name = clv_map_model_name(map, entity);
        if (*name)
            ok = place_model(&self, entity, name);
    }
    clv_names_free(map->load->context, &self.names);
    clv_array_free(map->load->context, &self.models);
    return ok;
}
