// Reading a Quake map, pass by pass.
#include "import/map/map.h"

#include "import/formats.h"

// Drawn or not, no output may replace them.
static bool note_models(clv_map *map)
{
    for (uint32_t i = 0; i < map->document.entities.count; i++) {
        const char *name = clv_map_text(&map->document, i, "model|_external_map");
        if (*name != '*' && !clv_load_note(map->load, map->load->file_path, name))
            return false;
    }
    return true;
}

static bool is_quake3(const clv_map *map)
{
    for (uint32_t i = 0; i < map->document.entities.count; i++)
        if (clv_map_is_class(&map->document, i, "target_location|team_ctf_*|weapon_plasmagun"))
            return true;
    return map->document.is_quake3;
}

clv_map clv_map_begin(clv_load *load)
{
    load->settings.up = (clv_vec3){0, 0, 1};
    load->settings.is_level = true;
    return (clv_map){.load = load,
                     .cells.context = load->context,
                     .world_node = CLV_NONE,
                     .grid = CLV_NONE,
                     .black = CLV_NONE,
                     .white = CLV_NONE,
                     .sky_box = CLV_NONE,
                     .level.lightmap = CLV_NONE};
}

bool clv_map_read_entities(clv_map *map, clv_bytes text)
{
    if (!clv_map_parse(map->load, text, map->is_compiled, &map->document))
        return false;
    map->world = clv_map_find_world(&map->document);
    if (!note_models(map) || (!map->is_compiled && !(clv_map_omit(map->load, &map->document) &&
                                                     clv_map_expand_externals(map))))
        return false;
    if (!map->is_compiled && is_quake3(map))
        map->game = CLV_GAME_QUAKE_3;
    clv_map_read_fog(map);
    return clv_map_index_targets(map) && clv_map_read_properties(map) && clv_map_read_styles(map);
}

bool clv_map_open_library(clv_map *map, bool needs_wads)
{
    const clv_map_document *document = &map->document;
    map->library.lists_missing_wads = map->is_compiled;
    return clv_library_open(map->load,
                            needs_wads ? clv_map_text(document, map->world, "wad|_wad") : "",
                            clv_map_text(document, map->world, "_tb_textures"), &map->library) &&
           (map->game != CLV_GAME_QUAKE_3 ||
            clv_scripts_open(map->load, &map->library.game, &map->scripts));
}

bool clv_map_add_to_scene(clv_map *map)
{
    return clv_map_add_nodes(map) && clv_map_warn_of_textures(map) && clv_map_add_cameras(map) &&
           clv_map_place_models(map);
}

static bool leave_for_baking(clv_map *map)
{
    clv_level level = map->level;
    level.lights = map->lights.items;
    level.light_count = (uint32_t)map->lights.count;
    level.light_options = map->light_options.items;
    level.surface_options = map->surface_options.items;
    level.surfaces = map->surfaces.items;
    level.surface_count = (uint32_t)map->surfaces.count;
    for (size_t i = 0; i < map->light_styles.count; i++)
        if (map->light_styles.items[i]) {
            level.styles = map->light_styles.items;
            level.patterns = map->joined_patterns;
        }
    return !map->is_lit || clv_level_add(map->load->scene, &level, map->load->error);
}

static bool run_passes(clv_map *map, clv_bytes file)
{
    return clv_map_read_entities(map, file) && clv_map_check_keys(map->load, &map->document) &&
           clv_map_open_library(map, true) && clv_map_make_solids(map) &&
           clv_map_find_outside(map) && clv_map_remove_hidden_faces(map) &&
           clv_map_tessellate_patches(map) &&
           (map->game == CLV_GAME_QUAKE_3 ? clv_map_gather_quake3_lights(map)
                                          : clv_map_gather_lights(map)) &&
           clv_map_reserve_probes(map) && clv_map_smooth_normals(map) &&
           clv_map_lay_out_lightmap(map) && clv_map_add_to_scene(map) && clv_map_add_volumes(map) &&
           clv_map_add_entities(map) && leave_for_baking(map);
}

void clv_map_free(clv_map *map)
{
    clv_context *context = map->load->context;
    clv_map_document_free(context, &map->document);
    for (size_t i = 0; i < map->externals.count; i++)
        clv_map_document_free(context, &map->externals.items[i]);
    clv_array_free(context, &map->externals);
    clv_names_free(context, &map->external_names);
    clv_cells_free(&map->cells);
    clv_free(context, map->cell_kinds);
    clv_polyhedron_free(context, &map->blockers);
    clv_names_free(context, &map->targets);
    clv_free(context, map->properties);
    clv_library_free(context, &map->library);
    clv_array_free(context, &map->textures);
    clv_names_free(context, &map->texture_names);
    clv_index_free(context, &map->texture_sources);
    clv_names_free(context, &map->kept_names);
    clv_index_free(context, &map->next_frames);
    clv_scripts_free(context, &map->scripts);
    for (size_t i = 0; i < map->kept_scripts.count; i++)
        clv_free(context, map->kept_scripts.items[i]);
    clv_array_free(context, &map->kept_scripts);
    clv_array_free(context, &map->light_styles);
    clv_free(context, map->joined_patterns);
    clv_free(context, map->side_surfaces);
    clv_array_free(context, &map->solids);
    clv_polyhedron_free(context, &map->shapes);
    clv_array_free(context, &map->vertices);
    clv_array_free(context, &map->polygons);
    clv_array_free(context, &map->charts);
    clv_array_free(context, &map->lights);
    clv_array_free(context, &map->light_options);
    clv_array_free(context, &map->surfaces);
    clv_array_free(context, &map->surface_options);
    clv_free(context, map->normals);
}

bool clv_read_map(clv_load *load, clv_bytes file)
{
    clv_map map = clv_map_begin(load);
    bool ok = run_passes(&map, file);
    load->scene->brush_count += map.document.brushes.count;
    clv_map_free(&map);
    return ok;
}
