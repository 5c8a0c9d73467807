// Loading an input: choosing its reader, following includes, and undoing a load that fails.
#include "base/sized.h"
#include "import/access.h"
#include "import/cache.h"
#include "import/formats.h"
#include "import/lighting.h"
#include "import/memory_files.h"
#include "import/text.h"
#include "import/twins/twins.h"

#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

bool clv_load_warn(clv_load *load, clv_warning warning, const char *format, ...)
{
    char text[sizeof load->error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return clv_scene_warn(load->scene, load->error, warning, "%s: %s", load->path, text);
}

// False if it is missing.
static bool find_identity(clv_load *load)
{
    struct stat status = {0};
    clv_bytes contents = {0};
    bool exists =
        load->memory ? (!load->includer || clv_access_allows(load->includer->access, load->path)) &&
                           clv_memory_file(load->memory, load->path, &contents, NULL)
                     : stat(load->path, &status) == 0;
    load->identity[0] = status.st_dev;
    load->identity[1] = load->memory ? (uintptr_t)contents.bytes : status.st_ino;
    return exists;
}

static bool check_includers(clv_load *load)
{
    if (!find_identity(load))
        return true; // Reading it gives the message.
    int depth = 0;
    for (const clv_load *above = load->includer; above; above = above->includer, depth++)
        if (memcmp(above->identity, load->identity, sizeof load->identity) == 0)
            return clv_fail(load->error, CLV_ERROR_FORMAT, "the scene includes itself");
    return depth <= CLV_MAX_NESTING ||
           clv_fail(load->error, CLV_ERROR_LIMIT, "scenes are included past the limit of %d levels",
                    CLV_MAX_NESTING);
}

static bool add_file_node(clv_load *load, clv_node_id parent)
{
    clv_node node = clv_node_default();
    node.name = clv_path_base(load->path);
    node.is_file = true;
    load->node = clv_node_add(load->scene, parent, &node, load->error);
    if (load->node == CLV_NONE)
        return false;
    uint32_t noted = clv_scene_find(load->scene, CLV_FILES, load->path);
    load->scene->nodes.items[load->node].path = clv_scene_name(load->scene, CLV_FILES, noted);
    return true;
}

// The caller's own input may be a pipe. One that is included is a file that its includer names.
static bool read_contents(clv_load *load, clv_bytes *file)
{
    if (!clv_scene_note_file(load->scene, load->path, load->error))
        return false;
    if (load->includer)
        return clv_access_read(load->context, load->includer->access, load->path, file,
                               load->error);
    clv_bytes given;
    return load->memory ? clv_memory_file(load->memory, load->path, &given, load->error) &&
                              clv_copy_whole_file(load->context, given, file, load->error)
                        : clv_read_whole_file(load->context, load->path, file, load->error);
}

static clv_pack *open_pack(clv_load *load)
{
    const clv_access *outer = load->includer ? load->includer->access : NULL;
    clv_path real;
    if (outer && !clv_access_locate(outer, load->file_path, &real)) {
        (void)clv_access_refuse(load->error);
        return NULL;
    }
    clv_bytes given;
    if (load->memory)
        return clv_memory_file(load->memory, load->file_path, &given, load->error)
                   ? clv_pack_of_bytes(load->context, given, load->error)
                   : NULL;
    return clv_pack_open(load->context, outer ? real.text : load->file_path, outer != NULL,
                         load->error);
}

// A pack's own path stands for its only level.
static bool read_from_pack(clv_load *load, size_t pack_length, clv_bytes *file)
{
    clv_path path;
    snprintf(path.text, sizeof path.text, "%.*s", (int)pack_length, load->path);
    if (!clv_scene_note_file(load->scene, path.text, load->error) ||
        !clv_scene_note_file(load->scene, load->path, load->error))
        return false;
    load->file_path =
        clv_scene_name(load->scene, CLV_FILES, clv_scene_find(load->scene, CLV_FILES, path.text));
    if (clv_input_format_of(load->path)->kind != CLV_INPUT_LEVEL)
        return clv_fail(load->error, CLV_ERROR_UNSUPPORTED,
                        "only .bsp and .map files are read from a pack");
    clv_pack *pack = clv_access_confine(load, true) ? open_pack(load) : NULL;
    load->member = load->path + pack_length + 1;
    return pack && clv_access_mount(load, load->file_path, pack) &&
           (load->path[pack_length] || clv_pack_only_level(pack, &load->member, load->error)) &&
           clv_pack_read(pack, load->member, file, load->error);
}

// A level's model may lie in a pack that the level has mounted.
static bool is_packed_model(const clv_load *load, size_t pack_length)
{
    clv_path pack;
    snprintf(pack.text, sizeof pack.text, "%.*s", (int)pack_length, load->path);
    return pack_length && load->includer && clv_access_pack(load->includer->access, pack.text) &&
           clv_input_format_of(load->path)->kind == CLV_INPUT_MODEL;
}

static bool open_input(clv_load *load, clv_node_id parent, clv_bytes *file)
{
    load->file_path = load->path;
    load->settings = clv_settings_default();
    for (int kind = 0; kind < CLV_DEFAULT_MATERIALS; kind++)
        load->default_materials[kind] = CLV_NONE;
    const clv_input_format *format = clv_input_format_of(load->path);
    size_t pack_length = clv_pack_path_length(load->path);
    bool is_packed = is_packed_model(load, pack_length);
    if (!is_packed && (pack_length || clv_has_pack_extension(load->path)))
        return check_includers(load) &&
               read_from_pack(load, pack_length ? pack_length : strlen(load->path), file) &&
               add_file_node(load, parent);
    bool is_users_own = format->kind == CLV_INPUT_SCENE &&
                        !(load->includer && clv_access_is_confined(load->includer->access));
    return check_includers(load) && read_contents(load, file) &&
           (format->read == clv_read_with_assimp ||
            clv_check_encoding(file->bytes, file->size, load->error)) &&
           (is_users_own ? clv_access_trust(load)
            : is_packed  ? clv_access_confine_packed(load)
                         : clv_access_confine(load, format->kind == CLV_INPUT_LEVEL)) &&
           add_file_node(load, parent);
}

// A scene may mean a model to be invisible, but nobody asks for a picture of one.
static bool is_lone_model(const clv_load *load)
{
    return load->is_first && clv_input_format_of(load->path)->kind == CLV_INPUT_MODEL;
}

static bool read_input(clv_load *load, clv_node_id parent)
{
    clv_bytes file = {0};
    bool ok =
        open_input(load, parent, &file) && clv_input_format_of(load->path)->read(load, file) &&
        (clv_input_format_of(load->path)->kind != CLV_INPUT_MODEL || clv_settle_twins(load)) &&
        (!is_lone_model(load) || clv_repair_zero_opacity(load)) &&
        (!load->is_first || clv_settings_set(load->scene, &load->settings, load->error));
    // Assimp reads some of its formats in UTF-16, and for the rest does not name the cause.
    if (!ok && file.bytes && load->error->code == CLV_ERROR_FORMAT)
        (void)clv_check_encoding(file.bytes, file.size, load->error);
    clv_free(load->context, file.bytes);
    return ok;
}

static clv_node_id load_or_undo(clv_load *load, clv_node_id parent)
{
    clv_mark mark;
    clv_scene_mark(load->scene, &mark);
    bool ok = read_input(load, parent) &&
              (!load->def->variant || load->cache->has_variant ||
               clv_load_warn(load, CLV_WARN_UNKNOWN_NAME, "there is no variant \"%s\"",
                             load->def->variant));
    if (load->cache->listings.lacked_memory ||
        (load->memory && clv_memory_files_lacked_memory(load->memory)))
        ok = clv_fail_memory(load->error);
    clv_access_free(load->context, load->access);
    if (ok)
        return load->node;
    clv_scene_roll_back(load->scene, &mark);
    clv_error_prefix(load->error, "%s", load->path);
    return CLV_NONE;
}

// Under any path to it, a file is the same input. But its folder decides what its names mean, and
// its own name is its node's.
static void identify_input(const clv_load *included, char *key, size_t size)
{
    clv_path file, folder, folder_path;
    clv_path_folder(included->path, &folder_path);
    clv_access_identify(included->includer->access, included->path, &file);
    clv_access_identify_folder(folder_path.text, &folder);
    snprintf(key, size, "%s\n%s\n%s", file.text, folder.text, clv_path_base(included->path));
}

// The first includer may have chosen another clip since.
static bool copy_input(clv_load *load, uint32_t known, clv_node_id parent)
{
    const clv_playing *playing = &load->cache->playings.items[known];
    clv_node_id copy =
        clv_node_copy(load->scene, load->cache->inputs.ids.items[known], parent, load->error);
    return copy != CLV_NONE && (clv_node_animator(load->scene, copy) == CLV_NONE ||
                                clv_node_blend(load->scene, copy, &playing->from, &playing->to,
                                               playing->share, load->error));
}

bool clv_include_begin(clv_load *load, clv_node_id parent, const char *path, clv_load *included,
                       clv_bytes *scene)
{
    *included = (clv_load){.scene = load->scene,
                           .context = load->context,
                           .def = load->def,
                           .error = load->error,
                           .path = path,
                           .node = CLV_NONE, // And so it stays for a copy.
                           .includer = load,
                           .memory = load->memory,
                           .cache = load->cache};
    const clv_index *inputs = &load->cache->inputs;
    char key[3 * sizeof(clv_path)];
    identify_input(included, key, sizeof key);
    uint32_t known = clv_index_find(inputs, key);
    if (known < inputs->ids.count)
        return copy_input(load, known, parent);
    return clv_input_format_of(path)->kind == CLV_INPUT_SCENE ? open_input(included, parent, scene)
                                                              : read_input(included, parent);
}

bool clv_include_end(clv_load *included, bool ok)
{
    clv_index *inputs = &included->cache->inputs;
    clv_access_free(included->context, included->access);
    if (!ok) {
        clv_error_prefix(included->error, "%s", included->path);
        return false;
    }
    char key[3 * sizeof(clv_path)];
    identify_input(included, key, sizeof key);
    clv_playing playing = {clv_playback_default(), clv_playback_default(), 0};
    clv_node_get_playback(included->scene, included->node, &playing.from, &playing.to,
                          &playing.share);
    return included->node == CLV_NONE ||
           (clv_array_push(included->context, &included->cache->playings, playing) &&
            clv_index_add(included->context, inputs, key, included->node)) ||
           clv_fail_memory(included->error);
}

static bool holds_a_file(const clv_scene *scene)
{
    for (clv_node_id id = 0; id < scene->nodes.count; id++)
        if (clv_node_exists(scene, id) && scene->nodes.items[id].def.is_file)
            return true;
    return false;
}

// `contents` is NULL for a load from the disk.
static clv_node_id load_input(clv_scene *scene, clv_node_id parent, const char *path,
                              const clv_bytes *contents, const clv_load_def *callers_def,
                              clv_error *error)
{
    clv_load_def def = clv_load_def_default();
    if (!clv_sized_read(clv_load_def, &def, callers_def, error))
        return CLV_NONE;
    clv_error own_error = {0};
    clv_load_cache cache = {0};
    clv_load load = {.scene = scene,
                     .context = scene->context,
                     .def = &def,
                     .error = &own_error,
                     .path = path,
                     .cache = &cache,
                     .is_first = !holds_a_file(scene)};
    if (contents)
        load.memory = clv_memory_files_create(scene->context, &def, path, *contents);
    bool is_ready = contents ? load.memory || clv_fail_memory(&own_error)
                             : clv_access_check_def(&def, &own_error);
    clv_node_id node = is_ready ? load_or_undo(&load, parent) : CLV_NONE;
    clv_memory_files_destroy(load.memory);
    clv_load_cache_free(scene->context, &cache);
    if (node == CLV_NONE && error)
        *error = own_error;
    return node;
}

clv_node_id clv_scene_load(clv_scene *scene, clv_node_id parent, const char *path,
                           const clv_load_def *def, clv_error *error)
{
    return load_input(scene, parent, path ? path : "", NULL, def, error);
}

clv_node_id clv_scene_load_memory(clv_scene *scene, clv_node_id parent, const char *name,
                                  const void *bytes, size_t size, const clv_load_def *def,
                                  clv_error *error)
{
    if (!name || !*clv_path_base(name) || (size && !bytes)) {
        (void)clv_fail(error, CLV_ERROR_ARGUMENT,
                       "a load from memory needs bytes, and a name such as \"ship.glb\"");
        return CLV_NONE;
    }
    return load_input(scene, parent, name, &(clv_bytes){(char *)(size ? bytes : ""), size}, def,
                      error);
}
