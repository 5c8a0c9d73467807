// Defining layers, and choosing them by name.
#include "import/json/reader.h"

#include <limits.h>

static bool read_pass(const clv_json *object, clv_pass *pass)
{
    clv_json sort = clv_json_member(object, "sort");
    const char *name = NULL;
    if (!clv_json_int(clv_json_member(object, "order"), INT_MIN, INT_MAX, &pass->order) ||
        !clv_json_string(sort, &name))
        return false;
    if (!name)
        return true;
    pass->compare = NULL;
    return clv_json_check(&sort, clv_sort_parse(name, &pass->sort, sort.source->error));
}

// What a layer says of both its passes, and then of this one.
static bool read_own_pass(const clv_json *layer, const char *key, clv_pass *pass)
{
    static const char *const keys[] = {"order", "sort", NULL};
    clv_json own = clv_json_member(layer, key);
    return read_pass(layer, pass) && clv_json_object(own, keys) && read_pass(&own, pass);
}

static bool define(void *data, const clv_json *entry)
{
    static const char *const keys[] = {"order", "sort", "opaque", "transparent", NULL};
    clv_json_reader *reader = data;
    clv_layer layer = clv_layer_default();
    clv_layer_get(reader->scene, clv_scene_find(reader->scene, CLV_LAYERS, entry->key), &layer);
    layer.name = entry->key;
    return clv_json_object(*entry, keys) && read_own_pass(entry, "opaque", &layer.opaque) &&
           read_own_pass(entry, "transparent", &layer.transparent) &&
           clv_json_check(entry,
                          clv_layer_define(reader->scene, &layer, reader->error) != CLV_NONE);
}

bool clv_json_define_layers(clv_json_reader *reader, clv_json table)
{
    return clv_json_each_member(table, define, reader);
}

typedef struct selection {
    clv_json_reader *reader;
    clv_layers layers;
} selection;

// A layer that is not defined is no error, since the program may define it later.
static bool select_layer(void *data, const clv_json *at)
{
    selection *chosen = data;
    clv_scene *scene = chosen->reader->scene;
    clv_layer layer = clv_layer_default();
    if (!clv_json_string(*at, &layer.name))
        return false;
    clv_layer_id id = clv_scene_find(scene, CLV_LAYERS, layer.name);
    if (id == CLV_NONE) {
        id = clv_layer_define(scene, &layer, chosen->reader->error);
        if (!clv_json_check(at, id != CLV_NONE) ||
            !clv_json_warn(at, CLV_WARN_UNKNOWN_NAME,
                           "the layer \"%s\" is not defined, so it gets the default passes",
                           layer.name))
            return false;
    }
    chosen->layers |= (clv_layers)1 << id;
    return true;
}

bool clv_json_read_layers(clv_json_reader *reader, clv_json at, clv_layers *layers)
{
    if (!at.value)
        return true;
    selection chosen = {reader, 0};
    bool ok = json_is_array(at.value) ? clv_json_each_item(at, select_layer, &chosen)
                                      : select_layer(&chosen, &at);
    *layers = chosen.layers;
    return ok;
}
