#include "cli/common/load.h"

#include "cli/common/clips.h"
#include "cli/common/heap.h"
#include "cli/common/message.h"
#include "cli/common/parts.h"

#include <math.h>

// The scene's bounds leave out what does.
static bool moves_with_camera(const clv_scene *scene)
{
    clv_node node = clv_node_default();
    for (clv_node_id id = 0; id < clv_scene_count(scene, CLV_NODES); id++)
        if (clv_node_get(scene, id, &node) && (node.screen || node.follow_eye))
            return true;
    return false;
}

static bool has_something_to_draw(const clv_scene *scene)
{
    clv_vec3 min, max;
    return clv_scene_bounds(scene, 0, &min, &max) || moves_with_camera(scene);
}

// The layers that --config defines must exist before an input names them, and then win over the
// input's own definitions. The files may be pipes, so they are read once and remembered.
typedef struct configured_layers {
    clv_layer layers[CLV_MAX_LAYERS];
    clv_layers defined;
} configured_layers;

static bool read_configs(clv_scene *scene, const cli_words *paths, configured_layers *config,
                         clv_error *error)
{
    config->defined = 0;
    for (size_t i = 0; i < paths->count; i++)
        if (!clv_scene_load_layers(scene, paths->items[i], &config->defined, error))
            return false;
    for (clv_layer_id id = 0; id < clv_scene_count(scene, CLV_LAYERS); id++) {
        config->layers[id] = clv_layer_default();
        clv_layer_get(scene, id, &config->layers[id]);
    }
    return true;
}

static bool restore_configs(clv_scene *scene, configured_layers *config, clv_error *error)
{
    for (clv_layer_id id = 0; id < CLV_MAX_LAYERS; id++) {
        if (!(config->defined >> id & 1))
            continue;
        config->layers[id].name = clv_scene_name(scene, CLV_LAYERS, id);
        if (clv_layer_define(scene, &config->layers[id], error) == CLV_NONE)
            return false;
    }
    return true;
}

static bool read_inputs(clv_scene *scene, const cli_options *options, clv_error *error)
{
    clv_load_def def = clv_load_def_default();
    def.allow = options->allowed.items;
    def.variant = options->variant;
    def.outside = options->outside;
    def.wads = options->wads.items;
    def.texture_folders = options->textures.items;
    def.palettes = options->palettes.items;
    for (size_t i = 0; i < options->inputs.count; i++)
        if (clv_scene_load(scene, CLV_ROOT, options->inputs.items[i], &def, error) == CLV_NONE)
            return false;
    return !options->inputs.count || has_something_to_draw(scene) ||
           cli_fail(error, "%s: there is nothing to draw", options->inputs.items[0]);
}

static bool set_environment(clv_scene *scene, const cli_options *options, clv_error *error)
{
    clv_settings settings = clv_settings_default();
    clv_settings_get(scene, &settings);
    if (!isnan(options->environment_angle))
        settings.environment_angle = (float)options->environment_angle;
    if (!isnan(options->environment_intensity))
        settings.environment_intensity = (float)options->environment_intensity;
    return clv_settings_set(scene, &settings, error) &&
           (!options->environment || clv_environment_load(scene, options->environment, error));
}

bool cli_load(clv_scene *scene, const cli_options *options, clv_error *error)
{
    configured_layers config;
    if (!read_configs(scene, &options->configs, &config, error) ||
        !read_inputs(scene, options, error) || !restore_configs(scene, &config, error) ||
        !set_environment(scene, options, error))
        return false;
    for (size_t i = 0; i < options->styles.count; i++)
        if (!clv_scene_style(scene, options->styles.items[i], error))
            return cli_fail(error, "--style: %s", error->message);
    return (!options->animation || cli_play_clip(scene, options->animation, error)) &&
           cli_show_inside(scene, options, error);
}

// The range of frames plays no part, so that the shards of an animation agree. 0 asks for a tree:
// other commands are about the tree or keep it, and the debug shadings show it.
static uint64_t pixels_to_draw(const cli_options *options)
{
    if (options->command != CLI_RENDER || options->shade >= CLV_SHADE_FRAGMENTS)
        return 0;
    return (uint64_t)options->size.width * (uint64_t)options->size.height *
           (uint64_t)options->frames;
}

clv_compile_def cli_compile_def(const cli_options *options, clv_sort sort)
{
    clv_compile_def def = clv_compile_def_default();
    def.effort = options->effort;
    def.max_growth = options->max_growth;
    def.sort = sort;
    def.pixels = pixels_to_draw(options);
    return def;
}

// So it is with a model that is smaller than the least float.
static bool has_only_polygons_at_one_point(const clv_scene *scene)
{
    clv_info info = clv_info_default();
    clv_vec3 min, max;
    return clv_scene_info(scene, &info, NULL) && !info.lines && !info.points &&
           clv_scene_bounds(scene, 0, &min, &max) && min.x == max.x && min.y == max.y &&
           min.z == max.z && clv_scene_duration(scene) == 0 && !moves_with_camera(scene);
}

bool cli_compile(clv_scene *scene, const cli_options *options, clv_sort sort, clv_error *error)
{
    clv_compile_def def = cli_compile_def(options, sort);
    cli_trim_heap();
    return clv_compile(scene, &def, error) &&
           (!has_only_polygons_at_one_point(scene) ||
            cli_fail(error,
                     "%s: there is nothing to draw: as floats, all its vertices are the same",
                     options->inputs.items[0]));
}

static bool holds_file(const clv_scene *scene, clv_node_id id, const char *extension)
{
    clv_node node = clv_node_default();
    return clv_node_get(scene, id, &node) && node.is_file &&
           cli_has_extension(node.name, extension);
}

// A compiled file keeps the nodes of the maps that it was built from.
static bool holds_source_map(const clv_scene *scene)
{
    for (clv_node_id id = 0; id < clv_scene_count(scene, CLV_NODES); id++) {
        if (!holds_file(scene, id, "map"))
            continue;
        clv_node_id above = id;
        while (above != CLV_NONE && !holds_file(scene, above, "clv"))
            above = clv_node_parent(scene, above);
        if (above == CLV_NONE)
            return true;
    }
    return false;
}

bool cli_wants_bake(const clv_scene *scene, const cli_options *options)
{
    if (options->no_bake || !clv_scene_needs_bake(scene))
        return false;
    if (options->command == CLI_BUILD)
        return true;
    if (options->command == CLI_EXPORT) // Only GLB holds lightmaps.
        return holds_source_map(scene) &&
               (options->format == CLI_UNSET
                    ? options->output && cli_has_extension(options->output, "glb")
                    : options->format == CLV_MODEL_GLB);
    // A file that was built with --no-bake is shown as it was built.
    return (options->command == CLI_RENDER || options->command == CLI_VIEW) &&
           options->shade == CLV_SHADE_LIT && holds_source_map(scene);
}

bool cli_report_warnings(const clv_scene *scene, const cli_options *options, uint32_t *reported,
                         clv_error *error)
{
    bool ok = true;
    for (; *reported < clv_scene_count(scene, CLV_WARNINGS); ++*reported) {
        clv_error refusal;
        if (cli_warn(options, &refusal, clv_scene_warning(scene, *reported), "%s",
                     clv_scene_name(scene, CLV_WARNINGS, *reported)))
            continue;
        if (!ok)
            cli_print_error(error); // Only the last is left to the caller, so that all are named.
        *error = refusal;
        ok = false;
    }
    return ok;
}
