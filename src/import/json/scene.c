// A JSON scene as a whole: its syntax, its version and its settings.
#include "import/json/reader.h"
#include "import/text.h"
#include "scene/edit.h"

enum { FORMAT_VERSION = 1 };

// jansson stops at a fixed depth of values. A level of nodes takes two, a list and an object, and
// the file and a node's own keys take a few more.
enum { LEVELS_IN_A_FILE = (JSON_PARSER_MAX_DEPTH - 8) / 2 };

// Names the common habits that JSON forbids.
static const char *hint_for(const char *text, const json_error_t *fault)
{
    if (fault->position <= 0 || json_error_code(fault) == json_error_premature_end_of_input)
        return "";
    size_t end = (size_t)fault->position - 1;
    char last = text[end];
    while (end > 0 && strchr(" \t\r\n", text[end - 1]))
        end--;
    if ((last == ']' || last == '}') && end > 0 && text[end - 1] == ',')
        return " (no comma may follow the last item)";
    return last == '/' ? " (JSON has no comments, but the key \"comment\" is ignored)" : "";
}

static json_t *parse(clv_bytes file, clv_error *error)
{
    const char *text = clv_skip_byte_order_mark(file.bytes);
    json_error_t fault;
    json_t *root = json_loadb(text, file.size - (size_t)(text - file.bytes),
                              JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (root)
        return root;
    if (!fault.text[0] || json_error_code(&fault) == json_error_out_of_memory)
        (void)clv_fail_memory(error);
    else if (json_error_code(&fault) == json_error_stack_overflow)
        clv_error_set(error, CLV_ERROR_LIMIT,
                      "line %d: nested past the limit of %d levels of nodes in one JSON file; "
                      "a \"model\" can hold more",
                      fault.line, LEVELS_IN_A_FILE);
    else
        clv_error_set(error, CLV_ERROR_FORMAT, "line %d, column %d: %s%s", fault.line, fault.column,
                      fault.text, hint_for(text, &fault));
    return NULL;
}

static bool check_version(const clv_json *file)
{
    clv_json at = clv_json_member(file, "cleave");
    double version = FORMAT_VERSION;
    if (!clv_json_number(at, &version))
        return false;
    if (!at.value && clv_json_has(file, "asset"))
        return clv_json_fail(file, "this is glTF, not a scene: give it the extension .gltf");
    return version == FORMAT_VERSION ||
           clv_json_check(&at, clv_fail(at.source->error, CLV_ERROR_UNSUPPORTED,
                                        "only version %d of the scene format is known, not %g",
                                        FORMAT_VERSION, version));
}

static bool read_up(clv_json at, clv_vec3 *up)
{
    static const char *const names[] = {"x", "y", "z", "-x", "-y", "-z", NULL};
    if (json_is_array(at.value))
        return clv_json_vector(at, up) &&
               clv_json_check(&at, clv_check_direction("the direction", *up, at.source->error));
    int choice = 1;
    if (!clv_json_choice(at, names, &choice))
        return false;
    double xyz[3] = {0, 0, 0};
    xyz[choice % 3] = choice < 3 ? 1 : -1;
    *up = (clv_vec3){xyz[0], xyz[1], xyz[2]};
    return true;
}

static bool is_drawn_by_camera(const clv_scene *scene, const char *name)
{
    for (size_t id = 0; id < scene->cameras.count; id++)
        if (scene->cameras.items[id].texture && strcmp(scene->cameras.items[id].texture, name) == 0)
            return true;
    return false;
}

// Only the outermost file can tell, since any file may hold the camera.
static bool warn_of_undrawn_textures(clv_load *load, clv_texture_id first)
{
    const clv_scene *scene = load->scene;
    for (clv_texture_id id = first; !load->includer && id < scene->textures.next_id; id++) {
        const char *name = clv_scene_name(scene, CLV_TEXTURES, id);
        if (!clv_scene_texture(scene, id) && strcmp(name, "@color") != 0 &&
            strcmp(name, "@depth") != 0 && !is_drawn_by_camera(scene, name + 1) &&
            !clv_load_warn(load, CLV_WARN_UNKNOWN_NAME, "no camera draws the texture \"%s\"", name))
            return false;
    }
    return true;
}

static bool read_view(clv_json at, clv_settings *settings)
{
    static const char *const keys[] = {"azimuth", "elevation", "zoom", NULL};
    return !at.value ||
           (clv_json_object(at, keys) &&
            clv_json_number(clv_json_member(&at, "azimuth"), &settings->azimuth) &&
            clv_json_number(clv_json_member(&at, "elevation"), &settings->elevation) &&
            clv_json_number(clv_json_member(&at, "zoom"), &settings->zoom) &&
            clv_json_check(&at, clv_check_viewpoint(settings->azimuth, settings->elevation,
                                                    settings->zoom, at.source->error)));
}

bool clv_json_begin_scene(clv_json_reader *reader, clv_load *load, clv_bytes text)
{
    static const char *const keys[] = {
        "$schema", "cleave", "up",   "background", "environment", "materials", "layers",   "lights",
        "cameras", "nodes",  "view", "hide",       "only",        "explode",   "sections", NULL};
    *reader = (clv_json_reader){.load = load,
                                .scene = load->scene,
                                .error = load->error,
                                .source = {.error = load->error, .load = load},
                                .file = {&reader->source, .value = parse(text, load->error)},
                                .first_texture = clv_scene_count(load->scene, CLV_TEXTURES)};
    const clv_json *file = &reader->file;
    load->settings.has_background = clv_json_has(file, "background");
    return file->value && check_version(file) && clv_json_object(*file, keys) &&
           read_up(clv_json_member(file, "up"), &load->settings.up) &&
           read_view(clv_json_member(file, "view"), &load->settings) &&
           clv_json_color(clv_json_member(file, "background"), &load->settings.background) &&
           clv_json_define_layers(reader, clv_json_member(file, "layers")) &&
           clv_json_read_materials(reader, clv_json_member(file, "materials")) &&
           clv_json_read_viewing(reader, file, load->node);
}

// Like the other settings, it counts only in the first file.
static bool read_environment(const clv_json_reader *reader, clv_json at)
{
    static const char *const keys[] = {"file", "intensity", "angle", NULL};
    clv_load *load = reader->load;
    const char *name = "";
    if (!at.value)
        return true;
    if (!clv_json_object(at, keys) || !clv_json_string(clv_json_member(&at, "file"), &name) ||
        !clv_json_float(clv_json_member(&at, "intensity"), 0, 1e6,
                        &load->settings.environment_intensity) ||
        !clv_json_float(clv_json_member(&at, "angle"), -1e6, 1e6,
                        &load->settings.environment_angle))
        return false;
    if (!name[0] || !load->is_first)
        return true;
    clv_path path;
    clv_load_find(load, load->path, name, &path); // Loading it tells what is wrong.
    return clv_json_check(&at, clv_load_environment(load, path.text));
}

bool clv_json_end_scene(clv_json_reader *reader)
{
    reader->load->settings.use_cameras = reader->has_picture_camera;
    // The layers are defined again, to overrule the files that this one included.
    return clv_json_define_layers(reader, clv_json_member(&reader->file, "layers")) &&
           warn_of_undrawn_textures(reader->load, reader->first_texture) &&
           clv_json_read_parts(reader) &&
           read_environment(reader, clv_json_member(&reader->file, "environment"));
}

void clv_json_free_reader(clv_json_reader *reader)
{
    if (!reader->load)
        return;
    clv_names_free(reader->load->context, &reader->material_names);
    clv_array_free(reader->load->context, &reader->shapes);
    json_decref(reader->file.value);
}
