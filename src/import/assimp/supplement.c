#include "import/assimp/supplement.h"

#include "base/maths.h"
#include "import/scalar.h"
#include "import/text.h"
#include "import/xml.h"

#include <stdio.h>

typedef struct supplement_reader {
    clv_load *load;
    clv_assimp_model *model;
    clv_names hidden; // Of nodes, or in 3DS of meshes.
    size_t cameras_read, lights_read, meshes_read;
    CLV_ARRAY(char *) open_nodes; // Their names.
} supplement_reader;

static bool hide(supplement_reader *r, const char *name)
{
    return clv_names_set(r->load->context, &r->hidden, (uint32_t)r->hidden.entries.count, name) ||
           clv_fail_memory(r->load->error);
}

// Chunks -----------------------------------------------------------------------------------------

// Leaves nothing if there is less.
static clv_bytes skip(clv_bytes bytes, size_t size)
{
    size = CLV_MIN(size, bytes.size);
    return (clv_bytes){bytes.bytes + size, bytes.size - size};
}

// NULL if it does not end within the bytes. In LightWave's files, it is padded to an even size.
static const char *take_string(clv_bytes *bytes, bool is_padded)
{
    const char *text = bytes->bytes, *end = memchr(text, 0, bytes->size);
    size_t size = end ? (size_t)(end - text) + 1 : bytes->size;
    *bytes = skip(*bytes, size + (is_padded && size % 2));
    return end ? text : NULL;
}

static double number_at(clv_bytes bytes, size_t at, clv_scalar type, bool big_endian)
{
    return at + clv_scalar_size(type) <= bytes.size
               ? clv_scalar_read(bytes.bytes + at, type, big_endian)
               : 0;
}

static clv_vec3 vector_at(clv_bytes bytes, size_t at, bool big_endian)
{
    return (clv_vec3){number_at(bytes, at, CLV_FLOAT32, big_endian),
                      number_at(bytes, at + 4, CLV_FLOAT32, big_endian),
                      number_at(bytes, at + 8, CLV_FLOAT32, big_endian)};
}

// 3DS: cameras, spot lights and hidden objects ---------------------------------------------------

enum {
    STUDIO_MAIN = 0x4D4D,
    STUDIO_EDITOR = 0x3D3D,
    STUDIO_OBJECT = 0x4000,
    STUDIO_HIDDEN = 0x4010,
    STUDIO_MESH = 0x4100,
    STUDIO_LIGHT = 0x4600,
    STUDIO_SPOT = 0x4610,
    STUDIO_CAMERA = 0x4700,
};

// Moves past the next chunk of a type. Its size counts its header.
static bool take_studio_chunk(clv_bytes *rest, int type, clv_bytes *body)
{
    while (rest->size >= 6) {
        size_t size = CLV_MAX((size_t)number_at(*rest, 2, CLV_UINT32, false), 6);
        bool matches = number_at(*rest, 0, CLV_UINT16, false) == type;
        *body = skip((clv_bytes){rest->bytes, CLV_MIN(size, rest->size)}, 6);
        *rest = skip(*rest, size);
        if (matches)
            return true;
    }
    return false;
}

// It has a position, a target, a bank in degrees and a lens. 3D Studio takes 2400 over the lens as
// the degrees across a picture of 4:3.
static void read_studio_camera(clv_bytes chunk, clv_wire_camera *camera)
{
    camera->position = vector_at(chunk, 0, false);
    camera->look_at = clv_sub(vector_at(chunk, 12, false), camera->position);
    clv_vec3 ahead = clv_normalize(camera->look_at);
    clv_vec3 right = clv_normalize(clv_cross(ahead, (clv_vec3){0, 0, 1}));
    right = clv_length(right) > 0 ? right : (clv_vec3){1, 0, 0};
    double bank = clv_clamp(number_at(chunk, 24, CLV_FLOAT32, false), -1e6, 1e6);
    double lens = number_at(chunk, 28, CLV_FLOAT32, false);
    camera->up = clv_sub(clv_scale(clv_cross(right, ahead), clv_cos_degrees(bank)),
                         clv_scale(right, clv_sin_degrees(bank)));
    camera->horizontal_fov = (lens > 0 ? 2400 / lens : 45) * CLV_PI / 180;
    camera->aspect = 4.0 / 3;
}

static void read_studio_light(clv_bytes chunk, clv_wire_light *light)
{
    clv_bytes rest = skip(chunk, 12), spot;
    if (!take_studio_chunk(&rest, STUDIO_SPOT, &spot))
        return;
    light->direction = clv_sub(vector_at(spot, 0, false), light->position);
    light->outer_cone = number_at(spot, 16, CLV_FLOAT32, false) * CLV_PI / 180;
}

// Assimp lists cameras and lights in the file's order, and names a mesh by its place in that. The
// records are the library's own copy.
static bool read_studio_object(supplement_reader *r, clv_bytes object)
{
    take_string(&object, false);
    clv_bytes rest = object, chunk;
    if (take_studio_chunk(&rest, STUDIO_CAMERA, &chunk) &&
        r->cameras_read < r->model->cameras.count)
        read_studio_camera(chunk, (void *)r->model->cameras.items[r->cameras_read++].body);
    rest = object;
    if (take_studio_chunk(&rest, STUDIO_LIGHT, &chunk) && r->lights_read < r->model->lights.count)
        read_studio_light(chunk, (void *)r->model->lights.items[r->lights_read++].body);
    rest = object;
    if (!take_studio_chunk(&rest, STUDIO_MESH, &chunk))
        return true;
    char name[32];
    snprintf(name, sizeof name, "%zu", r->meshes_read++);
    return !take_studio_chunk(&object, STUDIO_HIDDEN, &chunk) || hide(r, name);
}

static bool read_studio(supplement_reader *r, clv_bytes file)
{
    clv_bytes all, editor, object;
    r->model->places_from_root = true;
    if (!take_studio_chunk(&file, STUDIO_MAIN, &all) ||
        !take_studio_chunk(&all, STUDIO_EDITOR, &editor))
        return true;
    while (take_studio_chunk(&editor, STUDIO_OBJECT, &object))
        if (!read_studio_object(r, object))
            return false;
    return true;
}

// LightWave: where textures are projected from ---------------------------------------------------

typedef struct iff_chunk {
    const char *id;
    clv_bytes body;
} iff_chunk;

// The size of a chunk has four bytes, and that of one within it two.
static bool take_iff_chunk(clv_bytes *rest, clv_scalar size_type, iff_chunk *chunk)
{
    size_t header = 4 + clv_scalar_size(size_type),
           size = (size_t)number_at(*rest, 4, size_type, true);
    if (rest->size < header)
        return false;
    *chunk = (iff_chunk){rest->bytes, {rest->bytes + header, CLV_MIN(size, rest->size - header)}};
    *rest = skip(*rest, header + size + size % 2);
    return true;
}

static bool has_id(iff_chunk chunk, const char *id)
{
    return memcmp(chunk.id, id, 4) == 0;
}

static bool find_subchunk(clv_bytes rest, const char *id, clv_bytes *body)
{
    for (iff_chunk chunk; take_iff_chunk(&rest, CLV_UINT16, &chunk);)
        if (has_id(chunk, id)) {
            *body = chunk.body;
            return true;
        }
    return false;
}

static clv_vec3 find_vector(clv_bytes rest, const char *id, clv_vec3 fallback)
{
    clv_bytes body;
    return find_subchunk(rest, id, &body) ? vector_at(body, 0, true) : fallback;
}

// Of the image layers that are on, Assimp gives first the lowest of colour, or else of another
// channel. `best` is the key by which that one sorts.
static void read_block(clv_bytes block, char best[32], clv_assimp_projector *projector)
{
    clv_bytes header, field, mapping = {block.bytes, 0};
    const char *ordinal = find_subchunk(block, "IMAP", &header) ? take_string(&header, true) : NULL;
    if (!ordinal ||
        (find_subchunk(header, "ENAB", &field) && !number_at(field, 0, CLV_UINT16, true)))
        return;
    char key[32] = "COLR";
    if (find_subchunk(header, "CHAN", &field) && field.size >= 4)
        key[0] = memcmp(field.bytes, "COLR", 4) == 0   ? 'C'
                 : memcmp(field.bytes, "DIFF", 4) == 0 ? 'D'
                                                       : 'Z';
    memcpy(key + 4, ordinal, strnlen(ordinal, sizeof key - 5));
    if (*best && strcmp(key, best) >= 0)
        return;
    memcpy(best, key, sizeof key);
    find_subchunk(block, "TMAP", &mapping);
    *projector = (clv_assimp_projector){find_vector(mapping, "CNTR", (clv_vec3){0, 0, 0}),
                                        find_vector(mapping, "SIZE", (clv_vec3){1, 1, 1}),
                                        find_vector(mapping, "ROTA", (clv_vec3){0, 0, 0})};
}

static bool read_surface(supplement_reader *r, clv_bytes rest)
{
    const char *name = take_string(&rest, true);
    take_string(&rest, true); // The surface that it derives from.
    clv_assimp_projector projector = {.size = {1, 1, 1}};
    char best[32] = "";
    for (iff_chunk chunk; take_iff_chunk(&rest, CLV_UINT16, &chunk);)
        if (has_id(chunk, "BLOK"))
            read_block(chunk.body, best, &projector);
    clv_context *context = r->load->context;
    return !name ||
           (clv_array_push(context, &r->model->projectors, projector) &&
            clv_names_set(context, &r->model->projector_names,
                          (uint32_t)r->model->projectors.count - 1, name)) ||
           clv_fail_memory(r->load->error);
}

static bool read_lightwave(supplement_reader *r, clv_bytes file)
{
    iff_chunk form, chunk;
    if (!take_iff_chunk(&file, CLV_UINT32, &form) || form.body.size < 4 ||
        memcmp(form.body.bytes, "LWOB", 4) == 0)
        return true;
    for (clv_bytes rest = skip(form.body, 4); take_iff_chunk(&rest, CLV_UINT32, &chunk);)
        if (has_id(chunk, "SURF") && !read_surface(r, chunk.body))
            return false;
    return true;
}

// Collada: hidden nodes --------------------------------------------------------------------------

// Assimp names a node by its id, or else by its sid.
static bool start_node(clv_xml *xml)
{
    supplement_reader *r = xml->user;
    const char *id = clv_xml_attribute(xml, "id");
    return (clv_array_push(xml->context, &r->open_nodes, NULL) &&
            (r->open_nodes.items[r->open_nodes.count - 1] =
                 clv_string_copy(xml->context, id ? id : clv_xml_attribute(xml, "sid")))) ||
           clv_fail_memory(xml->error);
}

static bool end_node(clv_xml *xml)
{
    supplement_reader *r = xml->user;
    clv_free(xml->context, r->open_nodes.items[--r->open_nodes.count]);
    return true;
}

static bool is_off(const char *text)
{
    double value;
    text += strspn(text, " \t\r\n");
    return clv_parse_number(text, &value) ? value == 0 : clv_starts_any_case(text, "false");
}

static bool end_visibility(clv_xml *xml)
{
    supplement_reader *r = xml->user;
    return !is_off(xml->text.items) || hide(r, r->open_nodes.items[r->open_nodes.count - 1]);
}

static bool hides_something(clv_bytes file)
{
    static const char tag[] = "<visibility";
    const char *end = file.bytes + file.size;
    for (const char *at = file.bytes; (at = memmem(at, (size_t)(end - at), tag, strlen(tag)));) {
        at += strcspn(at, ">");
        if (*at && is_off(at + 1))
            return true;
    }
    return false;
}

// The standard has no visibility. Maya, 3ds Max and the FBX SDK put it in a node's extras.
static bool read_collada(supplement_reader *r, clv_bytes file)
{
    enum { COLLADA = 1, SCENES, NODE, EXTRA, TECHNIQUE };
    static const clv_xml_rule rules[] = {
        {CLV_XML_DOCUMENT, "COLLADA", .state = COLLADA},
        {COLLADA, "library_visual_scenes", .state = SCENES},
        {COLLADA, "library_nodes", .state = NODE, .start = start_node, .end = end_node},
        {SCENES, "visual_scene", .state = NODE, .start = start_node, .end = end_node},
        {NODE, "node", .state = NODE, .start = start_node, .end = end_node},
        {NODE, "extra", .state = EXTRA},
        {EXTRA, "technique", .state = TECHNIQUE},
        {TECHNIQUE, "visibility", .end = end_visibility, .keeps_text = true},
        {0}};
    clv_load *load = r->load;
    clv_xml xml = {.context = load->context, .error = load->error, .rules = rules, .user = r};
    return !hides_something(file) ||
           clv_xml_end(&xml,
                       clv_xml_begin(&xml) &&
                           clv_xml_writer(&xml).write(&xml, file.bytes, file.size, load->error)) ||
           (load->error->code != CLV_ERROR_MEMORY &&
            clv_load_warn(load, CLV_WARN_BAD_VALUE, "hidden nodes may show: %s",
                          load->error->message));
}

// All formats ------------------------------------------------------------------------------------

static void hide_nodes(const supplement_reader *r)
{
    clv_assimp_node *nodes = r->model->nodes.items;
    for (size_t i = 0; i < r->model->nodes.count; i++) {
        bool inherits =
            !(nodes[i].visibility & CLV_WIRE_OWN_VISIBILITY) && nodes[i].parent != CLV_NONE;
        if (clv_names_find(&r->hidden, nodes[i].name) != CLV_NONE ||
            (inherits && nodes[nodes[i].parent].visibility & CLV_WIRE_HIDDEN))
            nodes[i].visibility |= CLV_WIRE_HIDDEN;
    }
}

// In 3DS, an object is hidden without its children.
static void hide_meshes(const supplement_reader *r)
{
    for (size_t i = 0; i < r->model->nodes.count; i++) {
        clv_assimp_node *node = &r->model->nodes.items[i];
        if (node->mesh_count &&
            clv_names_find(&r->hidden, r->model->meshes.items[node->meshes[0]].name) != CLV_NONE)
            node->visibility |= CLV_WIRE_HIDDEN;
    }
}

bool clv_assimp_supplement(clv_load *load, const char *extension, clv_bytes file,
                           clv_assimp_model *model)
{
    supplement_reader r = {.load = load, .model = model};
    bool is_lightwave = clv_same_word(extension, "lwo") || clv_same_word(extension, "lxo");
    bool ok = clv_same_word(extension, "3ds")   ? read_studio(&r, file)
              : clv_same_word(extension, "dae") ? read_collada(&r, file)
                                                : !is_lightwave || read_lightwave(&r, file);
    if (clv_same_word(extension, "blend"))
        model->writer = "Blender";
    if (clv_same_word(extension, "3ds"))
        hide_meshes(&r);
    else
        hide_nodes(&r);
    while (r.open_nodes.count)
        clv_free(load->context, r.open_nodes.items[--r.open_nodes.count]);
    clv_array_free(load->context, &r.open_nodes);
    clv_names_free(load->context, &r.hidden);
    return ok;
}
