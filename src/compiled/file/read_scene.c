// The sections that describe a scene. They are added as a caller would add them, so the scene's own
// functions check every value.
#include "base/image.h"
#include "compiled/file/input.h"
#include "scene/edit.h"

static bool same_pass(clv_pass a, clv_pass b)
{
    return a.order == b.order && a.sort == b.sort;
}

bool clv_read_layer(clv_input *in)
{
    clv_layer layer = clv_layer_default();
    if (!clv_take_fields(in, clv_layer_fields, &layer))
        return false;
    if (in->ids[CLV_LAYERS].count == CLV_MAX_LAYERS)
        return clv_fail_input(in, "there are more than %d layers", CLV_MAX_LAYERS);
    // A built-in layer that the file left alone keeps whatever the scene has made of it.
    clv_layer_id id = clv_scene_find(in->scene, CLV_LAYERS, layer.name);
    if (id > CLV_LAYER_UI || !same_pass(layer.opaque, clv_builtin_layer(id).opaque) ||
        !same_pass(layer.transparent, clv_builtin_layer(id).transparent))
        id = clv_layer_define(in->scene, &layer, in->error);
    return clv_note_id(in, CLV_LAYERS, id);
}

// A set whose last bit stands for no layer of the file is one of "all but" some.
static clv_layers resolve_layers(const clv_input *in, clv_layers layers)
{
    size_t count = in->ids[CLV_LAYERS].count;
    bool open =
        layers == CLV_ALL_LAYERS || (count < CLV_MAX_LAYERS && layers >> (CLV_MAX_LAYERS - 1));
    clv_layers resolved = open ? CLV_ALL_LAYERS : 0;
    for (clv_layer_id i = 0; i < count; i++) {
        clv_layers bit = clv_layer_bit(in->ids[CLV_LAYERS].items[i]);
        resolved = layers & clv_layer_bit(i) ? resolved | bit : resolved & ~bit;
    }
    return resolved;
}

bool clv_read_texture(clv_input *in)
{
    const char *name;
    int32_t size[2];
    if (!clv_take_text(in, &name) || !clv_take(in, size, sizeof size))
        return false;
    if (size[0] == 0 && size[1] == 0 && name[0] == '@')
        return clv_note_id(in, CLV_TEXTURES, clv_texture_add(in->scene, name, NULL, in->error));
    if (!clv_image_check_size(size[0], size[1], in->error))
        return false;
    clv_image image = {.width = size[0], .height = size[1], .pitch = (ptrdiff_t)size[0] * 4};
    image.pixels = (uint8_t *)clv_take_items(in, (size_t)image.height, (size_t)image.pitch);
    return image.pixels &&
           clv_note_id(in, CLV_TEXTURES, clv_texture_add(in->scene, name, &image, in->error));
}

bool clv_read_material(clv_input *in)
{
    clv_material material = clv_material_default();
    if (!clv_take_fields(in, clv_material_fields, &material))
        return false;
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!clv_resolve_id_or_none(in, CLV_TEXTURES,
                                    &clv_material_sampler(&material, slot)->texture))
            return false;
    if (!clv_array_push(in->scene->context, &in->backs, material.back))
        return clv_fail_memory(in->error);
    material.back = CLV_NONE;
    return clv_note_id(in, CLV_MATERIALS, clv_material_add(in->scene, &material, in->error));
}

bool clv_resolve_backs(clv_input *in)
{
    for (size_t i = 0; i < in->backs.count; i++) {
        if (!clv_resolve_id_or_none(in, CLV_MATERIALS, &in->backs.items[i])) {
            clv_error_prefix(in->error, "the back of material %zu", i);
            return false;
        }
        in->scene->materials.items[in->ids[CLV_MATERIALS].items[i]].back = in->backs.items[i];
    }
    return true;
}

static bool read_track(clv_input *in, clv_node_id node)
{
    clv_track track = clv_track_default();
    if (!clv_take_fields(in, clv_track_fields, &track))
        return false;
    double *numbers =
        clv_take_array(in, track.key_count + clv_track_value_count(&track), sizeof *numbers);
    if (!numbers)
        return false;
    track.times = numbers;
    track.values = numbers + track.key_count;
    bool ok = clv_node_animate(in->scene, node, &track, in->error);
    clv_free(in->scene->context, numbers);
    return ok;
}

static bool is_plain(const clv_node *node)
{
    clv_node plain = clv_node_default();
    for (const clv_field *field = clv_node_fields; field->kind != CLV_FIELD_END; field++)
        if (field->kind != CLV_FIELD_TEXT &&
            memcmp((const char *)node + field->offset, (char *)&plain + field->offset,
                   field->size) != 0)
            return false;
    return !node->name[0];
}

// The file's root needs a node of its own only if it does something.
static clv_node_id add_root(clv_input *in, clv_node root, bool is_animated)
{
    if (is_plain(&root) && !is_animated)
        return in->parent;
    root.container = root.is_file = true;
    return clv_node_add(in->scene, in->parent, &root, in->error);
}

bool clv_read_node(clv_input *in)
{
    clv_node node = clv_node_default();
    uint32_t parent, tracks;
    bool is_root = in->ids[CLV_NODES].count == 0;
    if (!clv_take(in, &parent, sizeof parent) || !clv_take_fields(in, clv_node_fields, &node) ||
        !clv_take(in, &tracks, sizeof tracks) ||
        !(is_root || clv_resolve_id(in, CLV_NODES, &parent)) ||
        !clv_resolve_id_or_none(in, CLV_MESHES, &node.mesh) ||
        !clv_resolve_id_or_none(in, CLV_MATERIALS, &node.material))
        return false;
    if (tracks > CLV_TRACK_SLOTS)
        return clv_fail_input(in, "a node has %u tracks", tracks);
    node.layers = resolve_layers(in, node.layers);
    clv_node_id id = is_root ? add_root(in, node, tracks > 0)
                             : clv_node_add(in->scene, parent, &node, in->error);
    bool ok = clv_note_id(in, CLV_NODES, id);
    for (uint32_t i = 0; ok && i < tracks; i++)
        ok = read_track(in, id);
    return ok;
}

bool clv_read_light(clv_input *in)
{
    clv_light light = clv_light_default();
    if (!clv_take_fields(in, clv_light_fields, &light) ||
        !clv_resolve_id(in, CLV_NODES, &light.node))
        return false;
    light.layers = resolve_layers(in, light.layers);
    return clv_light_add(in->scene, &light, in->error) != CLV_NONE;
}

bool clv_read_camera(clv_input *in)
{
    clv_camera camera = clv_camera_default();
    if (!clv_take_fields(in, clv_camera_fields, &camera))
        return false;
    if (camera.node == CLV_ROOT) // The root's transform does not move a camera.
        camera.node = in->parent;
    else if (!clv_resolve_id(in, CLV_NODES, &camera.node))
        return false;
    camera.layers = resolve_layers(in, camera.layers);
    if (!in->take_settings && !(camera.texture && camera.texture[0]))
        camera.standby = true; // The picture is the first file's.
    return clv_note_id(in, CLV_CAMERAS, clv_camera_add(in->scene, &camera, in->error));
}

bool clv_read_level(clv_input *in)
{
    clv_level level = {0};
    if (!clv_take_fields(in, clv_level_fields, &level) ||
        !clv_resolve_id(in, CLV_TEXTURES, &level.lightmap))
        return false;
    level.lights = clv_take_array(in, level.light_count, sizeof *level.lights);
    clv_level_surface *surfaces =
        level.lights ? clv_take_array(in, level.surface_count, sizeof *surfaces) : NULL;
    level.surfaces = surfaces;
    bool ok = surfaces != NULL;
    for (uint32_t i = 0; ok && i < level.surface_count; i++)
        ok = clv_resolve_id(in, CLV_MESHES, &surfaces[i].mesh) &&
             clv_resolve_id(in, CLV_TEXTURES, &surfaces[i].texture);
    ok = ok && clv_level_add(in->scene, &level, in->error);
    clv_free(in->scene->context, level.lights);
    clv_free(in->scene->context, surfaces);
    return ok;
}

bool clv_read_settings(clv_input *in)
{
    clv_settings settings = clv_settings_default();
    uint64_t brushes;
    if (!clv_take_fields(in, clv_settings_fields, &settings) ||
        !clv_take(in, &brushes, sizeof brushes) ||
        !clv_resolve_id_or_none(in, CLV_CAMERAS, &settings.start_camera))
        return false;
    settings.has_background = in->at < in->end && *in->at == 1;
    in->scene->brush_count += brushes;
    return !in->take_settings || clv_settings_set(in->scene, &settings, in->error);
}
