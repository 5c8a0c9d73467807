// Reading a Quake map, pass by pass.
#include "import/map/map.h"

#include "import/formats.h"

static uint32_t find_world(const clv_map_document *document)
{
    for (uint32_t i = 0; i < document->entities.count; i++)
        if (clv_map_is_class(document, i, "worldspawn"))
            return i;
    return CLV_NONE;
}

static bool open_library(clv_map *map)
{
    return clv_library_open(map->load, clv_map_text(&map->document, map->world, "wad|_wad"),
                            clv_map_text(&map->document, map->world, "_tb_textures"),
                            &map->library);
}

// They are not drawn, but no output may replace them.
static bool note_models(clv_map *map)
{
    for (uint32_t i = 0; i < map->document.entities.count; i++) {
        const char *name = clv_map_text(&map->document, i, "model|_external_map");
        if (*name != '*' && !clv_load_note(map->load, map->load->path, name))
            return false;
    }
    return true;
}

static bool leave_for_baking(clv_map *map)
{
    clv_level level = map->level;
    level.lights = map->lights.items;
    level.light_count = (uint32_t)map->lights.count;
    level.surfaces = map->surfaces.items;
    level.surface_count = (uint32_t)map->surfaces.count;
    return !map->is_lit || clv_level_add(map->load->scene, &level, map->load->error);
}

static bool run_passes(clv_map *map, clv_bytes file)
{
    if (!clv_map_parse(map->load, file, &map->document))
        return false;
    map->world = find_world(&map->document);
    return clv_map_check_keys(map->load, &map->document) && clv_map_index_targets(map) &&
           clv_map_read_properties(map) && open_library(map) && note_models(map) &&
           clv_map_make_solids(map) && clv_map_remove_hidden_faces(map) &&
           clv_map_tessellate_patches(map) && clv_map_warn_of_textures(map) &&
           clv_map_gather_lights(map) && clv_map_lay_out_lightmap(map) && clv_map_add_nodes(map) &&
           clv_map_add_cameras(map) && clv_map_add_entities(map) && leave_for_baking(map);
}

static void free_map(clv_context *context, clv_map *map)
{
    clv_map_document_free(context, &map->document);
    clv_names_free(context, &map->targets);
    clv_free(context, map->properties);
    clv_library_free(context, &map->library);
    clv_array_free(context, &map->textures);
    clv_names_free(context, &map->texture_names);
    clv_index_free(context, &map->texture_sources);
    clv_free(context, map->side_surfaces);
    clv_array_free(context, &map->solids);
    clv_polyhedron_free(context, &map->shapes);
    clv_array_free(context, &map->vertices);
    clv_array_free(context, &map->polygons);
    clv_array_free(context, &map->charts);
    clv_array_free(context, &map->lights);
    clv_array_free(context, &map->surfaces);
}

bool clv_read_map(clv_load *load, clv_bytes file)
{
    clv_map map = {.load = load, .grid = CLV_NONE};
    load->settings.up = (clv_vec3){0, 0, 1};
    load->settings.is_level = true;
    bool ok = run_passes(&map, file);
    load->scene->brush_count += map.document.brushes.count;
    free_map(load->context, &map);
    return ok;
}
