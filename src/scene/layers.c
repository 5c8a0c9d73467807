// Layers, and the names of their sorts.
#include "base/sized.h"
#include "scene/edit.h"
#include "scene/words.h"

static const char *const sort_names[] = {
    [CLV_SORT_AUTO] = "auto",
    [CLV_SORT_EXACT] = "exact",
    [CLV_SORT_PER_PIXEL] = "per-pixel",
    [CLV_SORT_STATE] = "state",
    [CLV_SORT_BACK_TO_FRONT] = "back-to-front",
    [CLV_SORT_FRONT_TO_BACK] = "front-to-back",
    [CLV_SORT_CENTROID] = "centroid",
    [CLV_SORT_FIXED] = "fixed",
    [CLV_SORT_UNSORTED] = "unsorted",
    [CLV_SORT_NORMAL] = "normal",
    [CLV_SORT_DIRECT] = "direct",
    NULL,
};

const char *clv_sort_name(clv_sort sort)
{
    return (unsigned)sort < CLV_COUNT_OF(sort_names) ? sort_names[sort] : NULL;
}

bool clv_sort_parse(const char *name, clv_sort *sort, clv_error *error)
{
    int index;
    if (!clv_choose(name ? name : "", sort_names, &index, error))
        return false;
    *sort = (clv_sort)index;
    return true;
}

static bool check_pass(const clv_pass *pass, clv_error *error)
{
    if (pass->sort == CLV_SORT_AUTO || pass->sort == CLV_SORT_DIRECT)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "the sort \"%s\" is for views, not for layers",
                        clv_sort_name(pass->sort));
    return clv_check_enum("sort", pass->sort, CLV_SORT_DIRECT, error);
}

static bool check_layer(clv_layer_id id, const clv_layer *layer, clv_error *error)
{
    if (!layer->name || !layer->name[0])
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a layer needs a name");
    if (id >= CLV_MAX_LAYERS)
        return clv_fail(error, CLV_ERROR_LIMIT, "layer \"%s\" is past the limit of %d layers",
                        layer->name, CLV_MAX_LAYERS);
    return check_pass(&layer->opaque, error) && check_pass(&layer->transparent, error);
}

clv_layer_id clv_layer_define(clv_scene *scene, const clv_layer *layer, clv_error *error)
{
    clv_layer def = clv_layer_default();
    if (!clv_sized_read(clv_layer, &def, layer, error))
        return CLV_NONE;
    clv_layer_id id = clv_scene_find(scene, CLV_LAYERS, def.name);
    if (id == CLV_NONE) {
        id = clv_scene_count(scene, CLV_LAYERS);
    } else {
        def = scene->layers.items[id]; // For the fields that the caller does not know.
        clv_sized_copy(&def, layer);
    }
    bool stored = check_layer(id, &def, error) &&
                  clv_scene_store(scene, CLV_LAYERS, &scene->layers, id, def, error);
    return stored ? id : CLV_NONE;
}

bool clv_layer_get(const clv_scene *scene, clv_layer_id id, clv_layer *layer)
{
    return id < scene->layers.count && clv_sized_write(clv_layer, layer, &scene->layers.items[id]);
}

clv_layer clv_builtin_layer(clv_layer_id id)
{
    static const struct {
        const char *name;
        int opaque_order, transparent_order;
        clv_sort sort;
    } builtins[] = {
        [CLV_LAYER_WORLD] = {"world", 20, 30, CLV_SORT_EXACT},
        [CLV_LAYER_BACKGROUND] = {"background", 10, 10, CLV_SORT_FIXED},
        [CLV_LAYER_SKYBOX] = {"skybox", 24, 24, CLV_SORT_UNSORTED},
        [CLV_LAYER_FIXED] = {"fixed", 40, 40, CLV_SORT_FIXED},
        [CLV_LAYER_IMMEDIATE] = {"immediate", 50, 51, CLV_SORT_UNSORTED},
        [CLV_LAYER_UI] = {"ui", 60, 60, CLV_SORT_FIXED},
    };
    clv_layer layer = clv_layer_default();
    layer.name = builtins[id].name;
    layer.opaque.order = builtins[id].opaque_order;
    layer.transparent.order = builtins[id].transparent_order;
    layer.opaque.sort = layer.transparent.sort = builtins[id].sort;
    return layer;
}

bool clv_scene_add_builtin_layers(clv_scene *scene, clv_error *error)
{
    for (clv_layer_id id = 0; id <= CLV_LAYER_UI; id++) {
        clv_layer layer = clv_builtin_layer(id);
        if (clv_layer_define(scene, &layer, error) == CLV_NONE)
            return false;
    }
    return true;
}
