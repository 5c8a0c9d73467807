// Sections are added as a caller would add them, so the scene's own functions check every value.
#include "compiled/file/sections.h"

#include "base/image.h"
#include "compiled/file/read_animation.h"
#include "compiled/file/read_mesh.h"
#include "compiled/file/read_tree.h"
#include "scene/edit.h"
#include "scene/explode.h"

static bool same_pass(clv_pass a, clv_pass b)
{
    return a.order == b.order && a.sort == b.sort;
}

static bool add_layer(clv_file_reader *in, clv_layer layer)
{
    if (in->ids[CLV_LAYERS].count == CLV_MAX_LAYERS)
        return clv_fail_file(in, "there are more than %d layers", CLV_MAX_LAYERS);
    // A built-in layer that the file left alone keeps whatever the scene has made of it.
    clv_layer_id id = clv_scene_find(in->scene, CLV_LAYERS, layer.name);
    if (id > CLV_LAYER_UI || !same_pass(layer.opaque, clv_builtin_layer(id).opaque) ||
        !same_pass(layer.transparent, clv_builtin_layer(id).transparent))
        id = clv_layer_define(in->scene, &layer, in->error);
    return clv_note_id(in, CLV_LAYERS, id);
}

// A set whose last bit stands for no layer of the file is one of "all but" some.
static clv_layers resolve_layers(const clv_file_reader *in, clv_layers layers)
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

static bool add_texture(clv_file_reader *in, const clv_stored_texture *texture)
{
    const char *name = texture->name;
    int32_t width = texture->size[0], height = texture->size[1];
    if (width == 0 && height == 0 && name[0] == '@')
        return clv_note_id(in, CLV_TEXTURES, clv_texture_add(in->scene, name, NULL, in->error));
    if (!clv_image_check_size(width, height, in->error))
        return false;
    if (texture->texels.count != (size_t)width * (size_t)height)
        return clv_fail_file(in, "%d x %d is not %zu texels", width, height, texture->texels.count);
    clv_image image = {(uint8_t *)texture->texels.items, width, height, (ptrdiff_t)width * 4,
                       CLV_RGBA};
    clv_context *context = in->scene->context;
    if (!clv_array_reserve(context, &in->unfilled, in->unfilled.count + 1))
        return clv_fail_memory(in->error);
    clv_texture *made = clv_texture_allocate(context, width, height, in->error);
    clv_texture_id id = made ? clv_scene_adopt_texture(in->scene, name, made, in->error) : CLV_NONE;
    if (id != CLV_NONE)
        in->unfilled.items[in->unfilled.count++] = (clv_unfilled_texture){made, image};
    clv_release(made);
    return clv_note_id(in, CLV_TEXTURES, id);
}

static clv_texture_id *resolve_textures(clv_file_reader *in, clv_stored_array stored)
{
    clv_texture_id *ids = clv_copy_stored_array(in, stored, sizeof *ids);
    for (size_t i = 0; ids && i < stored.count; i++)
        if (!clv_resolve_id(in, CLV_TEXTURES, &ids[i])) {
            clv_free(in->scene->context, ids);
            return NULL;
        }
    return ids;
}

static bool add_effect(clv_file_reader *in, clv_stored_effect *stored)
{
    clv_texture_effect *effect = &stored->def;
    effect->frame_count = (uint32_t)stored->frames.count;
    effect->side_count = (uint32_t)stored->sides.count;
    effect->cloud_count = (uint32_t)stored->clouds.count;
    effect->light_count = (uint32_t)stored->lights.count;
    clv_cloud_layer *clouds = clv_copy_stored_array(in, stored->clouds, sizeof *clouds);
    bool ok = (effect->clouds = clouds) && clv_resolve_id(in, CLV_TEXTURES, &stored->texture) &&
              (effect->frames = resolve_textures(in, stored->frames)) &&
              (effect->sides = resolve_textures(in, stored->sides)) &&
              (effect->lights = clv_copy_stored_array(in, stored->lights, sizeof *effect->lights));
    for (uint32_t i = 0; ok && i < effect->cloud_count; i++)
        ok = clv_resolve_id(in, CLV_TEXTURES, &clouds[i].texture);
    ok = ok && clv_texture_set_effect(in->scene, stored->texture, effect, in->error);
    const void *arrays[] = {effect->frames, effect->sides, effect->clouds, effect->lights};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(in->scene->context, arrays[i]);
    return ok;
}

static bool add_material(clv_file_reader *in, clv_material material)
{
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!clv_resolve_id_or_none(in, CLV_TEXTURES,
                                    &clv_material_sampler(&material, slot)->texture))
            return false;
    if (!clv_array_push(in->scene->context, &in->backs, material.back))
        return clv_fail_memory(in->error);
    material.back = CLV_NONE;
    return clv_note_id(in, CLV_MATERIALS, clv_material_add(in->scene, &material, in->error));
}

static bool resolve_backs(clv_file_reader *in)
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

static bool is_plain(const clv_node *node)
{
    clv_section plain, given;
    clv_section_default(CLV_SECTION_NODE, &plain);
    given = plain;
    given.node.def = *node;
    for (const clv_field *field = clv_section_tables[CLV_SECTION_NODE].fields; field->tag; field++)
        if (!clv_field_is_default(field, &given, &plain))
            return false;
    return true;
}

// The file's root needs a node of its own only if it does something.
static clv_node_id add_root(clv_file_reader *in, clv_node root, bool is_animated)
{
    if (is_plain(&root) && !is_animated)
        return in->parent;
    root.container = root.is_file = true;
    return clv_node_add(in->scene, in->parent, &root, in->error);
}

static bool add_node(clv_file_reader *in, clv_stored_node *stored)
{
    clv_node *node = &stored->def;
    bool is_root = in->ids[CLV_NODES].count == 0;
    if (!(is_root || clv_resolve_id(in, CLV_NODES, &stored->parent)) ||
        !clv_resolve_id_or_none(in, CLV_MESHES, &node->mesh) ||
        !clv_resolve_id_or_none(in, CLV_MATERIALS, &node->material))
        return false;
    node->layers = resolve_layers(in, node->layers);
    // The file's cutaways come after its nodes, and after the scene's own.
    node->cutaways = in->take_settings ? node->cutaways << in->scene->cutaway_count : 0;
    for (int i = 0; i < CLV_PROBES; i++)
        if (!isfinite((double)stored->probes[i].u + stored->probes[i].v))
            return clv_fail_file(in, "a probe of its light is not finite");
    clv_node_id id = is_root ? add_root(in, *node, stored->is_animated)
                             : clv_node_add(in->scene, stored->parent, node, in->error);
    if (id != CLV_NONE && !is_root)
        memcpy(in->scene->nodes.items[id].probes, stored->probes, sizeof stored->probes);
    return clv_note_id(in, CLV_NODES, id);
}

static bool add_light(clv_file_reader *in, clv_light light)
{
    light.layers = resolve_layers(in, light.layers);
    return clv_resolve_id(in, CLV_NODES, &light.node) &&
           clv_light_add(in->scene, &light, in->error) != CLV_NONE;
}

static bool add_camera(clv_file_reader *in, clv_camera camera)
{
    if (camera.node == CLV_ROOT) // The root's transform does not move a camera.
        camera.node = in->parent;
    else if (!clv_resolve_id(in, CLV_NODES, &camera.node))
        return false;
    camera.layers = resolve_layers(in, camera.layers);
    if (!in->take_settings && !camera.texture[0])
        camera.standby = true; // The picture is the first file's.
    return clv_note_id(in, CLV_CAMERAS, clv_camera_add(in->scene, &camera, in->error));
}

// Free the level's options whatever the result.
static bool read_level_options(clv_file_reader *in, const clv_stored_level *stored,
                               clv_level *level)
{
    size_t lights = stored->light_options.count, surfaces = stored->surface_options.count;
    if ((lights && lights != level->light_count) || (surfaces && surfaces != level->surface_count))
        return clv_fail_file(in, "it has options for %zu lights and %zu surfaces", lights,
                             surfaces);
    clv_light_options *options =
        lights ? clv_copy_stored_array(in, stored->light_options, sizeof *options) : NULL;
    level->light_options = options;
    if (surfaces)
        level->surface_options =
            clv_copy_stored_array(in, stored->surface_options, sizeof *level->surface_options);
    bool ok = (options || !lights) && (level->surface_options || !surfaces);
    for (size_t i = 0; ok && i < lights; i++)
        ok = clv_resolve_id_or_none(in, CLV_TEXTURES, &options[i].slide[0]) &&
             clv_resolve_id_or_none(in, CLV_TEXTURES, &options[i].slide[1]);
    return ok;
}

static bool add_level(clv_file_reader *in, const clv_stored_level *stored)
{
    clv_level level = stored->def;
    if (!clv_resolve_id(in, CLV_TEXTURES, &level.lightmap))
        return false;
    if (stored->styles.count && stored->styles.count != stored->lights.count)
        return clv_fail_file(in, "%zu lights have %zu styles", stored->lights.count,
                             stored->styles.count);
    level.styles = stored->styles.count ? stored->styles.items : NULL;
    level.light_count = (uint32_t)stored->lights.count;
    level.surface_count = (uint32_t)stored->surfaces.count;
    level.lights = clv_copy_stored_array(in, stored->lights, sizeof *level.lights);
    clv_level_surface *surfaces =
        level.lights ? clv_copy_stored_array(in, stored->surfaces, sizeof *surfaces) : NULL;
    level.surfaces = surfaces;
    bool ok = surfaces != NULL;
    for (uint32_t i = 0; ok && i < level.surface_count; i++)
        ok = clv_resolve_id(in, CLV_MESHES, &surfaces[i].mesh) &&
             clv_resolve_id(in, CLV_TEXTURES, &surfaces[i].texture);
    ok =
        ok && read_level_options(in, stored, &level) && clv_level_add(in->scene, &level, in->error);
    clv_free(in->scene->context, level.light_options);
    clv_free(in->scene->context, level.surface_options);
    clv_free(in->scene->context, level.lights);
    clv_free(in->scene->context, surfaces);
    return ok;
}

static bool add_entity(clv_file_reader *in, const clv_stored_entity *stored)
{
    clv_entity entity = {stored->text.items, stored->text.count, stored->level, stored->node};
    return clv_resolve_id_or_none(in, CLV_NODES, &entity.level) &&
           clv_resolve_id_or_none(in, CLV_NODES, &entity.node) &&
           clv_entity_add(in->scene, entity, in->error);
}

static bool add_volumes(clv_file_reader *in, clv_stored_volumes *stored)
{
    if (!clv_resolve_id(in, CLV_NODES, &stored->node) ||
        !clv_resolve_id_or_none(in, CLV_NODES, &stored->like))
        return false;
    const clv_scene_node *nodes = in->scene->nodes.items;
    if (stored->like != CLV_NONE && !nodes[stored->node].volumes)
        return clv_node_share_volumes(in->scene, stored->node, nodes[stored->like].volumes,
                                      in->error);
    clv_volumes_def def = {clv_copy_stored_array(in, stored->nodes, sizeof *def.nodes),
                           clv_copy_stored_array(in, stored->volumes, sizeof *def.volumes),
                           clv_copy_stored_array(in, stored->barriers, sizeof *def.barriers),
                           clv_copy_stored_array(in, stored->corners, sizeof *def.corners),
                           (uint32_t)stored->nodes.count,
                           (uint32_t)stored->volumes.count,
                           (uint32_t)stored->barriers.count,
                           (uint32_t)stored->corners.count,
                           stored->hull,
                           {stored->lattice,
                            clv_copy_stored_array(in, stored->grid_points, sizeof *def.grid.points),
                            stored->grid_points.count}};
    bool ok = def.nodes && def.volumes && def.barriers && def.corners && def.grid.points &&
              clv_node_set_volumes(in->scene, stored->node, &def, in->error);
    const void *arrays[] = {def.nodes, def.volumes, def.barriers, def.corners, def.grid.points};
    for (size_t i = 0; i < CLV_COUNT_OF(arrays); i++)
        clv_free(in->scene->context, arrays[i]);
    return ok;
}

static bool add_environment(clv_file_reader *in, const clv_stored_settings *stored)
{
    int32_t width = stored->environment_size[0], height = stored->environment_size[1];
    if (!stored->environment.count)
        return true;
    if (width < 1 || height < 1 || stored->environment.count != (size_t)width * (size_t)height)
        return clv_fail_file(in, "%d x %d is not %zu pixels", width, height,
                             stored->environment.count);
    const float *pixels = clv_copy_stored_array(in, stored->environment, sizeof(float[3]));
    bool ok = pixels && clv_environment_set(in->scene, pixels, width, height, in->error);
    clv_free(in->scene->context, pixels);
    return ok;
}

static bool add_explode_keys(clv_file_reader *in, clv_stored_array stored)
{
    if (!stored.count)
        return true;
    const clv_explode_key *keys = clv_copy_stored_array(in, stored, sizeof *keys);
    bool ok = keys && clv_scene_set_explode_keys(in->scene, keys, stored.count, in->error);
    clv_free(in->scene->context, keys);
    return ok;
}

static bool add_settings(clv_file_reader *in, clv_stored_settings *stored)
{
    if (!clv_resolve_id_or_none(in, CLV_CAMERAS, &stored->def.start_camera))
        return false;
    in->scene->brush_count += stored->brush_count;
    return !in->take_settings ||
           (clv_settings_set(in->scene, &stored->def, in->error) && add_environment(in, stored) &&
            add_explode_keys(in, stored->explode_keys));
}

bool clv_add_section(clv_file_reader *in, clv_section_kind kind, clv_section *section)
{
    switch (kind) {
    case CLV_SECTION_LAYER:
        return add_layer(in, section->layer);
    case CLV_SECTION_TEXTURE:
        return add_texture(in, &section->texture);
    case CLV_SECTION_EFFECT:
        return add_effect(in, &section->effect);
    case CLV_SECTION_MATERIAL:
        return add_material(in, section->material);
    case CLV_SECTION_MESH:
        return clv_add_stored_mesh(in, &section->mesh);
    case CLV_SECTION_NODE:
        return add_node(in, &section->node);
    case CLV_SECTION_TRACK:
        return clv_add_stored_track(in, &section->track);
    case CLV_SECTION_CLIP:
        return clv_add_stored_clip(in, &section->clip);
    case CLV_SECTION_PLAYING:
        return clv_add_stored_playing(in, &section->playing);
    case CLV_SECTION_SKIN:
        return clv_add_stored_skin(in, &section->skin);
    case CLV_SECTION_CUTAWAY:
        return !in->take_settings ||
               clv_cutaway_add(in->scene, &section->cutaway, in->error) != CLV_NONE;
    case CLV_SECTION_LIGHT:
        return add_light(in, section->light);
    case CLV_SECTION_CAMERA:
        return add_camera(in, section->camera);
    case CLV_SECTION_LEVEL:
        return add_level(in, &section->level);
    case CLV_SECTION_ENTITY:
        return add_entity(in, &section->entity);
    case CLV_SECTION_VOLUMES:
        return add_volumes(in, &section->volumes);
    case CLV_SECTION_SETTINGS:
        return add_settings(in, &section->settings);
    case CLV_SECTION_TREE:
        return clv_add_stored_tree(in, &section->tree);
    case CLV_SECTION_KINDS:
        break;
    }
    return true;
}

bool clv_finish_sections(clv_file_reader *in)
{
    return resolve_backs(in) &&
           clv_offer_trees(in->scene, in->trees.items, in->trees.count, in->error);
}
