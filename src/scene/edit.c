#include "scene/edit.h"

#include <inttypes.h>

bool clv_check_id(const clv_scene *scene, clv_kind kind, uint32_t id, clv_error *error)
{
    static const char *const nouns[CLV_KINDS] = {"texture", "material", "mesh",  "node",
                                                 "light",   "camera",   "layer", "warning",
                                                 "file",    "entity"};
    return clv_scene_name(scene, kind, id) ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "there is no %s %" PRIu32 "%s", nouns[kind], id,
                    id < clv_scene_count(scene, kind) ? ": it has been removed" : "");
}

bool clv_check_id_or_none(const clv_scene *scene, clv_kind kind, uint32_t id, clv_error *error)
{
    return id == CLV_NONE || clv_check_id(scene, kind, id, error);
}

bool clv_check_layers(const clv_scene *scene, clv_layers layers, clv_error *error)
{
    size_t count = scene->layers.count;
    return layers == CLV_ALL_LAYERS || count == CLV_MAX_LAYERS || layers >> count == 0 ||
           clv_fail(error, CLV_ERROR_ARGUMENT, "there is no layer %d",
                    63 - __builtin_clzll(layers));
}

bool clv_scene_keep_name(clv_scene *scene, clv_kind kind, uint32_t id, const char **name,
                         clv_error *error)
{
    *name = clv_names_set(scene->context, &scene->names[kind], id, *name);
    return *name || clv_fail_memory(error);
}
