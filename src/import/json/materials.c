// The keys of a material.
#include "import/json/reader.h"

static bool apply_color(const clv_json *object, clv_color *result)
{
    clv_color color = {result->r, result->g, result->b, 1};
    if (!clv_json_color(clv_json_member(object, "color"), &color))
        return false;
    // A colour with no alpha of its own leaves glass as clear as it was.
    float opacity = color.a < 1 ? 1 : result->a;
    if (!clv_json_float(clv_json_member(object, "opacity"), 0, 1, &opacity))
        return false;
    color.a *= opacity;
    *result = color;
    return true;
}

static bool apply_sampling(const clv_json *object, clv_sampler *sampler)
{
    static const char *const wraps[] = {"repeat", "clamp", "mirror", NULL};
    static const char *const filters[] = {"auto", "nearest", "linear", "trilinear", NULL};
    int wrap = -1, filter = (int)sampler->filter;
    if (!clv_json_choice(clv_json_member(object, "wrap"), wraps, &wrap) ||
        !clv_json_choice(clv_json_member(object, "filter"), filters, &filter))
        return false;
    if (wrap >= 0)
        sampler->wrap_u = sampler->wrap_v = (clv_wrap)wrap;
    sampler->filter = (clv_filter)filter;
    return true;
}

// `wrap` and `filter` are for the colour's texture, and for any other that is named beside them.
static bool apply_samplers(const clv_json *object, clv_material *material)
{
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if ((slot == CLV_SLOT_COLOR || clv_json_has(object, clv_slot_name(slot))) &&
            !apply_sampling(object, clv_material_sampler(material, slot)))
            return false;
    return true;
}

static bool apply_modes(const clv_json *object, clv_material *material)
{
    static const char *const blends[] = {"over", "add", "multiply", NULL};
    int blend = (int)material->blend;
    bool writes_depth = false;
    if (!clv_json_choice(clv_json_member(object, "blend"), blends, &blend) ||
        !clv_json_bool(clv_json_member(object, "depth_write"), &writes_depth))
        return false;
    material->blend = (clv_blend)blend;
    if (clv_json_has(object, "depth_write"))
        material->depth_write = writes_depth ? CLV_ON : CLV_OFF;
    if (clv_json_has(object, "cutoff"))
        material->alpha = CLV_ALPHA_CUTOUT;
    return true;
}

static bool apply_edges(const clv_json *object, clv_material *material)
{
    static const char *const sets[] = {"none", "crease", "all", "auto", NULL};
    int edges = (int)material->edges;
    if (!clv_json_choice(clv_json_member(object, "edges"), sets, &edges))
        return false;
    material->edges = (clv_edges)edges;
    material->has_edge_color |= clv_json_has(object, "edge_color");
    return clv_json_color(clv_json_member(object, "edge_color"), &material->edge_color) &&
           clv_json_float(clv_json_member(object, "edge_width"), 0, 1000, &material->edge_width);
}

static bool apply_surface(const clv_json *object, clv_material *material)
{
#define NUMBER(member, tag, value, least, most)                                                    \
    clv_json_float(clv_json_member(object, #member), least, most, &material->member) &&
#define COLOR(member, ...) clv_json_color(clv_json_member(object, #member), &material->member) &&
    return CLV_MATERIAL_NUMBERS(NUMBER) CLV_MATERIAL_COLORS(COLOR) true;
}

bool clv_json_apply_material(const clv_json *object, clv_material *material)
{
    // clang-format off
#define KEY(member, ...) #member,
    static const char *const keys[] = {
        "color", "opacity", "cutoff", "blend", "unlit", "back", "double_sided", "depth_test",
        "depth_write", "emissive", "filter", "wrap", "edges", "edge_color", "edge_width",
        CLV_MATERIAL_NUMBERS(KEY) CLV_MATERIAL_COLORS(KEY) CLV_TEXTURE_SLOTS(CLV_SLOT_NAME) NULL};
    // clang-format on
    return clv_json_object(*object, keys) && apply_color(object, &material->color) &&
           apply_samplers(object, material) && apply_modes(object, material) &&
           clv_json_color(clv_json_member(object, "emissive"), &material->emissive) &&
           clv_json_float(clv_json_member(object, "cutoff"), 0, 1, &material->cutoff) &&
           apply_surface(object, material) && apply_edges(object, material) &&
           clv_json_bool(clv_json_member(object, "unlit"), &material->unlit) &&
           clv_json_bool(clv_json_member(object, "double_sided"), &material->double_sided) &&
           clv_json_bool(clv_json_member(object, "depth_test"), &material->depth_test);
}

static bool read_texture(clv_json_reader *reader, clv_json at, clv_texture_id *id)
{
    const char *name = "";
    if (!clv_json_string(at, &name))
        return false;
    if (!name[0])
        return true;
    if (name[0] == '@') {
        *id = clv_texture_add(reader->scene, name, NULL, reader->error);
        return *id != CLV_NONE;
    }
    clv_path path;
    clv_load_find(reader->load, reader->load->path, name, &path); // Loading it tells what is wrong.
    return clv_json_check(&at, clv_load_texture(reader->load, path.text, id));
}

// NOLINTNEXTLINE(misc-no-recursion): a back has no back.
static bool read_keys(clv_json_reader *reader, const clv_json *object, clv_material *material)
{
    if (!clv_json_apply_material(object, material))
        return false;
    for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
        if (!read_texture(reader, clv_json_member(object, clv_slot_name(slot)),
                          &clv_material_sampler(material, slot)->texture))
            return false;
    return clv_json_read_material(reader, clv_json_member(object, "back"), &material->back);
}

static bool find_material(const clv_json_reader *reader, const char *name, clv_material_id *id)
{
    uint32_t index = clv_names_find(&reader->material_names, name);
    *id = reader->first_material + index;
    return index != CLV_NONE;
}

// NOLINTNEXTLINE(misc-no-recursion): a back has no back.
bool clv_json_read_material(clv_json_reader *reader, clv_json at, clv_material_id *id)
{
    if (!at.value)
        return true;
    if (json_is_string(at.value))
        return find_material(reader, json_string_value(at.value), id) ||
               clv_json_fail(&at, "there is no material \"%s\"", json_string_value(at.value));
    if (!json_is_object(at.value))
        return clv_json_expected(&at, "a material or its name");
    if (strcmp(at.key, "back") == 0 && clv_json_has(&at, "back"))
        return clv_json_fail(&at, "a back has no back of its own");
    clv_material material = clv_material_default();
    if (!read_keys(reader, &at, &material))
        return false;
    *id = clv_material_add(reader->scene, &material, reader->error);
    return clv_json_check(&at, *id != CLV_NONE);
}

static bool declare(void *data, const clv_json *entry)
{
    clv_json_reader *reader = data;
    if (!entry->key[0])
        return clv_json_fail(entry->parent, "a material needs a name");
    clv_names *names = &reader->material_names;
    if (!clv_names_set(reader->load->context, names, (uint32_t)names->entries.count, entry->key))
        return clv_fail_memory(reader->error);
    return clv_material_add(reader->scene, NULL, reader->error) != CLV_NONE;
}

static bool define(void *data, const clv_json *entry)
{
    clv_json_reader *reader = data;
    clv_material material = clv_material_default();
    material.name = entry->key;
    clv_material_id id;
    return find_material(reader, entry->key, &id) && read_keys(reader, entry, &material) &&
           clv_json_check(entry, clv_material_set(reader->scene, id, &material, reader->error));
}

// Every name gets its id first, since a `back` may be one that comes later.
bool clv_json_read_materials(clv_json_reader *reader, clv_json table)
{
    reader->first_material = clv_scene_count(reader->scene, CLV_MATERIALS);
    return clv_json_each_member(table, declare, reader) &&
           clv_json_each_member(table, define, reader);
}
