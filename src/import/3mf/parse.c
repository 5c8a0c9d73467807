// Reading a model part: its objects, lattices, slices and build.
#include "import/3mf/parse.h"

#include "import/text.h"

#include <inttypes.h>
#include <stdio.h>

#define PUSH(xml, array, ...)                                                                      \
    (clv_array_push((xml)->context, array, __VA_ARGS__) || clv_fail_memory((xml)->error))

static clv_3mf_object *open_object(const clv_xml *xml)
{
    return &((clv_3mf_parser *)xml->user)->open->object;
}

// References -------------------------------------------------------------------------------------

bool clv_3mf_define(clv_xml *xml, clv_3mf_kind kind)
{
    clv_3mf_parser *parser = xml->user;
    uint32_t id;
    clv_3mf_ref ref;
    if (!clv_xml_index(xml, "id", &id) ||
        !clv_3mf_refer(parser->document, parser->part, id, kind == CLV_3MF_OBJECT, &ref))
        return false;
    parser->open = clv_3mf_at(parser->document, ref);
    if (parser->open->kind != CLV_3MF_UNDEFINED)
        return clv_fail(xml->error, CLV_ERROR_FORMAT, "id %" PRIu32 " is used twice", id);
    parser->open->kind = kind;
    return true;
}

static bool read_ref_into(clv_xml *xml, const char *name, uint32_t part, bool is_object,
                          clv_3mf_ref *ref)
{
    uint32_t id;
    *ref = CLV_NONE;
    return clv_xml_index_or(xml, name, CLV_NONE, &id) &&
           (id == CLV_NONE ||
            clv_3mf_refer(((clv_3mf_parser *)xml->user)->document, part, id, is_object, ref));
}

bool clv_3mf_read_ref(clv_xml *xml, const char *name, clv_3mf_ref *ref)
{
    return read_ref_into(xml, name, ((clv_3mf_parser *)xml->user)->part, false, ref);
}

// The part that an attribute names, or else this one.
static bool read_part(clv_xml *xml, const char *name, uint32_t *part)
{
    const clv_3mf_parser *parser = xml->user;
    const char *path = clv_xml_attribute(xml, name);
    *part = path && *path ? clv_3mf_find_part(parser->document, path) : parser->part;
    return *part != CLV_NONE ||
           clv_fail(xml->error, CLV_ERROR_FORMAT, "the package lacks %s", path);
}

static bool read_vertex_index(clv_xml *xml, const char *name, size_t count, uint32_t *vertex)
{
    return clv_xml_index(xml, name, vertex) &&
           (*vertex < count ||
            clv_fail(xml->error, CLV_ERROR_FORMAT, "there is no vertex %" PRIu32 ": it has %zu",
                     *vertex, count));
}

// `names` are those of the indices. Without the first the property is `usual`, and without any of
// the others the first stands for all.
static bool read_property(clv_xml *xml, const char *const *names, int count, clv_3mf_property usual,
                          clv_3mf_property *property)
{
    clv_3mf_ref group;
    uint32_t indices[3] = {0};
    bool has_all = true;
    if (!clv_3mf_read_ref(xml, "pid", &group))
        return false;
    for (int i = 0; i < count; i++) {
        if (!clv_xml_index_or(xml, names[i], CLV_NONE, &indices[i]))
            return false;
        has_all &= indices[i] != CLV_NONE;
    }
    *property = usual;
    if (indices[0] == CLV_NONE && (group == CLV_NONE || usual.group != CLV_NONE))
        return true;
    property->group = group == CLV_NONE ? usual.group : group;
    for (int i = 0; i < 3; i++)
        property->indices[i] = indices[0] == CLV_NONE ? 0 : indices[has_all && i < count ? i : 0];
    return true;
}

static const char *const DEFAULT_INDEX[] = {"pindex"}, *const CORNER_INDICES[] = {"p1", "p2", "p3"};
static const clv_3mf_property NO_PROPERTY = {CLV_NONE, {CLV_NONE, CLV_NONE, CLV_NONE}};

// The model --------------------------------------------------------------------------------------

static bool is_read(const char *uri)
{
    static const char *const names[] = {
        "/3dmanufacturing/core/",       "/3dmanufacturing/material/",
        "/3dmanufacturing/production/", "/3dmanufacturing/beamlattice/",
        "/3dmanufacturing/slice/",      "/3dmanufacturing/trianglesets/",
        "/3dmanufacturing/2013/01",     "/3dmanufacturing/booleanoperations/",
    };
    for (size_t i = 0; i < CLV_COUNT_OF(names); i++)
        if (strstr(uri, names[i]))
            return true;
    return false;
}

// Only an editor or a printer must refuse what requires an extension that it lacks.
static bool check_extension(clv_xml *xml, const char *uri)
{
    clv_3mf *document = ((clv_3mf_parser *)xml->user)->document;
    if (is_read(uri))
        return true;
    if (strstr(uri, "/securecontent/"))
        return clv_fail(xml->error, CLV_ERROR_UNSUPPORTED, "the package is encrypted");
    if (!*document->unknown_extension)
        snprintf(document->unknown_extension, sizeof document->unknown_extension, "%s", uri);
    return clv_load_warn(document->load, CLV_WARN_UNSUPPORTED_EXTENSION,
                         "ignored the required extension %s", uri);
}

static bool lists_word(const char *list, const char *word)
{
    for (size_t length; *(list += strspn(list, " ")); list += length) {
        length = strcspn(list, " ");
        if (length == strlen(word) && memcmp(list, word, length) == 0)
            return true;
    }
    return false;
}

static bool read_namespaces(clv_xml *xml)
{
    enum { MOST_NAMESPACES = 256 };
    const char *required = clv_xml_attribute(xml, "requiredextensions");
    clv_names *foreign = &xml->foreign_prefixes;
    int count = 0;
    for (const char **at = xml->attributes; *at && count < MOST_NAMESPACES; at += 2) {
        if (!clv_starts_any_case(*at, "xmlns:"))
            continue;
        count++;
        const char *prefix = *at + strlen("xmlns:"), *uri = at[1];
        if (required && lists_word(required, prefix) && !check_extension(xml, uri))
            return false;
        if (!strstr(uri, "/3dmanufacturing/") &&
            !clv_names_set(xml->context, foreign, (uint32_t)foreign->entries.count, prefix))
            return clv_fail_memory(xml->error);
    }
    return true;
}

static bool start_model(clv_xml *xml)
{
    static const char *const units[] = {"millimeter", "micron", "centimeter", "inch",
                                        "foot",       "meter",  NULL};
    static const double millimetres[] = {1, 0.001, 10, 25.4, 304.8, 1000};
    const clv_3mf_parser *parser = xml->user;
    int unit = 0;
    bool ok = clv_xml_choice(xml, "unit", units, &unit) && read_namespaces(xml);
    parser->document->parts[parser->part].millimetres = millimetres[unit];
    return ok;
}

// The file has the matrix of row vectors.
static bool read_instance(clv_xml *xml, clv_3mf_instances *instances)
{
    clv_xml_number_list *numbers = &((clv_3mf_parser *)xml->user)->numbers;
    clv_3mf_instance instance = {.transform = clv_affine_identity()};
    uint32_t part;
    if (!read_part(xml, ":path", &part) ||
        !read_ref_into(xml, "objectid", part, true, &instance.object) ||
        !clv_xml_numbers(xml, "transform", numbers))
        return false;
    if (instance.object == CLV_NONE)
        return clv_xml_unexpected(xml, "objectid", "an id");
    if (numbers->count && numbers->count != 12)
        return clv_xml_unexpected(xml, "transform", "12 numbers");
    if (instances->count == CLV_MAX_NODES)
        return clv_fail(xml->error, CLV_ERROR_LIMIT, "the nodes are past the limit of %d",
                        CLV_MAX_NODES);
    for (size_t i = 0; i < numbers->count; i++)
        instance.transform.m[i % 3][i / 3] = numbers->items[i];
    return PUSH(xml, instances, instance);
}

static bool start_item(clv_xml *xml)
{
    const clv_3mf_parser *parser = xml->user;
    return parser->part != parser->document->root || read_instance(xml, &parser->document->items);
}

// Objects ----------------------------------------------------------------------------------------

static bool has_value(const clv_xml *xml, const char *name, const char *value)
{
    const char *text = clv_xml_attribute(xml, name);
    return text && clv_same_word(text, value);
}

static bool start_object(clv_xml *xml)
{
    if (!clv_3mf_define(xml, CLV_3MF_OBJECT))
        return false;
    clv_3mf_object *object = open_object(xml);
    object->is_modifier = has_value(xml, "type", "other");
    object->is_open = has_value(xml, "type", "support") || has_value(xml, "type", "surface");
    object->is_low_resolution = has_value(xml, ":meshresolution", "lowres");
    object->name = clv_string_copy(xml->context, clv_xml_attribute(xml, "name"));
    uint32_t part;
    return (object->name || clv_fail_memory(xml->error)) &&
           read_property(xml, DEFAULT_INDEX, 1, NO_PROPERTY, &object->property) &&
           read_part(xml, ":slicepath", &part) &&
           read_ref_into(xml, ":slicestackid", part, false, &object->slice_stack);
}

// Cura marks its modifiers in the model itself.
static bool start_metadata(clv_xml *xml)
{
    ((clv_3mf_parser *)xml->user)->reads_modifier_flag =
        has_value(xml, "name", "cura:anti_overhang_mesh") ||
        has_value(xml, "name", "cura:infill_mesh") || has_value(xml, "name", "cura:cutting_mesh");
    return true;
}

static bool end_metadata(clv_xml *xml)
{
    if (((clv_3mf_parser *)xml->user)->reads_modifier_flag &&
        clv_same_word(xml->text.items, "true"))
        open_object(xml)->is_modifier = true;
    return true;
}

// The type of an object that has components means nothing.
static bool start_components(clv_xml *xml)
{
    open_object(xml)->is_modifier = false;
    return true;
}

static bool start_component(clv_xml *xml)
{
    return read_instance(xml, &open_object(xml)->components);
}

// A union looks as its operands do together.
static bool start_boolean_shape(clv_xml *xml)
{
    open_object(xml)->has_boolean =
        clv_xml_attribute(xml, "operation") && !has_value(xml, "operation", "union");
    return start_component(xml);
}

static bool start_vertex(clv_xml *xml)
{
    clv_vec3 at;
    return clv_xml_number(xml, "x", &at.x) && clv_xml_number(xml, "y", &at.y) &&
           clv_xml_number(xml, "z", &at.z) && PUSH(xml, &open_object(xml)->vertices, at);
}

static bool start_triangle(clv_xml *xml)
{
    static const char *const names[] = {"v1", "v2", "v3"};
    clv_3mf_object *object = open_object(xml);
    for (int i = 0; i < 3; i++) {
        uint32_t vertex;
        if (!read_vertex_index(xml, names[i], object->vertices.count, &vertex) ||
            !PUSH(xml, &object->corners, vertex))
            return false;
    }
    if (!xml->attributes[2 * CLV_COUNT_OF(names)])
        return true;
    while (object->properties.count < object->corners.count / 3)
        if (!PUSH(xml, &object->properties, object->property))
            return false;
    return read_property(xml, CORNER_INDICES, 3, object->property,
                         &object->properties.items[object->properties.count - 1]);
}

// Beam lattices ----------------------------------------------------------------------------------

static const char *const CAPS[] = {"sphere", "hemisphere", "butt", NULL};

static bool read_radius(clv_xml *xml, const char *name, double fallback, double *radius)
{
    return clv_xml_number_or(xml, name, fallback, radius) &&
           ((*radius >= 0 && isfinite(*radius)) || clv_xml_unexpected(xml, name, "a length"));
}

static bool start_lattice(clv_xml *xml)
{
    enum { NO_BALLS, SOME_BALLS, ALL_BALLS };
    static const char *const ball_modes[] = {"none", "mixed", "all", NULL};
    static const char *const clippings[] = {"none", "inside", "outside", NULL};
    clv_3mf_parser *parser = xml->user;
    clv_3mf_lattice *lattice = &open_object(xml)->lattice;
    clv_3mf_beam *beam = &parser->usual_beam;
    *beam = (clv_3mf_beam){0};
    int balls = NO_BALLS;
    if (!read_radius(xml, "radius", NAN, &beam->radii[0]) ||
        !read_radius(xml, "minlength", 0, &parser->least_length) ||
        !read_radius(xml, ":ballradius", 0, &parser->ball_radius) ||
        !clv_xml_choice(xml, "cap", CAPS, &beam->caps[0]) ||
        !clv_xml_choice(xml, ":ballmode", ball_modes, &balls) ||
        !clv_xml_choice(xml, "clippingmode", clippings, &lattice->clipping) ||
        !clv_xml_choice(xml, "clipping", clippings, &lattice->clipping) || // In the first drafts.
        !read_ref_into(xml, "clippingmesh", parser->part, true, &lattice->clipping_mesh) ||
        !read_property(xml, DEFAULT_INDEX, 1, open_object(xml)->property, &beam->property))
        return false;
    parser->has_balls = balls != NO_BALLS;
    lattice->usual_ball =
        (clv_3mf_ball){0, balls == ALL_BALLS ? parser->ball_radius : 0, beam->property};
    return lattice->clipping == CLV_3MF_KEEP_ALL || lattice->clipping_mesh != CLV_NONE ||
           clv_xml_unexpected(xml, "clippingmesh", "an id");
}

static bool start_beam(clv_xml *xml)
{
    const clv_3mf_parser *parser = xml->user;
    const clv_points *vertices = &open_object(xml)->vertices;
    const clv_3mf_beam *usual = &parser->usual_beam;
    clv_3mf_beam beam = {.caps = {usual->caps[0], usual->caps[0]}};
    if (!read_vertex_index(xml, "v1", vertices->count, &beam.vertices[0]) ||
        !read_vertex_index(xml, "v2", vertices->count, &beam.vertices[1]) ||
        !read_radius(xml, "r1", usual->radii[0], &beam.radii[0]) ||
        !read_radius(xml, "r2", beam.radii[0], &beam.radii[1]) ||
        !clv_xml_choice(xml, "cap1", CAPS, &beam.caps[0]) ||
        !clv_xml_choice(xml, "cap2", CAPS, &beam.caps[1]) ||
        !read_property(xml, CORNER_INDICES, 2, usual->property, &beam.property))
        return false;
    double length =
        clv_length(clv_sub(vertices->items[beam.vertices[1]], vertices->items[beam.vertices[0]]));
    return !isnormal(length) || length < parser->least_length ||
           PUSH(xml, &open_object(xml)->lattice.beams, beam);
}

static bool start_ball(clv_xml *xml)
{
    const clv_3mf_parser *parser = xml->user;
    clv_3mf_object *object = open_object(xml);
    clv_3mf_ball ball;
    return read_vertex_index(xml, "vindex", object->vertices.count, &ball.vertex) &&
           read_radius(xml, "r", parser->ball_radius, &ball.radius) &&
           read_property(xml, (const char *[]){"p"}, 1, parser->usual_beam.property,
                         &ball.property) &&
           (!parser->has_balls || PUSH(xml, &object->lattice.balls, ball));
}

// Slices -----------------------------------------------------------------------------------------

static clv_3mf_slice_stack *open_stack(const clv_xml *xml)
{
    return &((clv_3mf_parser *)xml->user)->open->stack;
}

static bool start_stack(clv_xml *xml)
{
    return clv_3mf_define(xml, CLV_3MF_SLICE_STACK) &&
           clv_xml_number_or(xml, "zbottom", 0, &open_stack(xml)->bottom);
}

static bool start_stack_ref(clv_xml *xml)
{
    uint32_t part;
    clv_3mf_ref stack;
    return read_part(xml, "slicepath", &part) &&
           read_ref_into(xml, "slicestackid", part, false, &stack) &&
           (stack != CLV_NONE || clv_xml_unexpected(xml, "slicestackid", "an id")) &&
           PUSH(xml, &open_stack(xml)->stacks, stack);
}

static bool start_slice(clv_xml *xml)
{
    clv_3mf_slice slice = {.end = open_stack(xml)->segments.count};
    ((clv_3mf_parser *)xml->user)->slice_vertices.count = 0;
    return clv_xml_number(xml, "ztop", &slice.top) && PUSH(xml, &open_stack(xml)->slices, slice);
}

static bool start_slice_vertex(clv_xml *xml)
{
    clv_vec3 at = {0};
    return clv_xml_number(xml, "x", &at.x) && clv_xml_number(xml, "y", &at.y) &&
           (clv_is_finite(at) || clv_fail(xml->error, CLV_ERROR_FORMAT, "it is not finite")) &&
           PUSH(xml, &((clv_3mf_parser *)xml->user)->slice_vertices, at);
}

static bool start_polygon(clv_xml *xml)
{
    clv_3mf_parser *parser = xml->user;
    return read_vertex_index(xml, "startv", parser->slice_vertices.count, &parser->pen);
}

static bool start_segment(clv_xml *xml)
{
    clv_3mf_parser *parser = xml->user;
    clv_3mf_slice_stack *stack = open_stack(xml);
    clv_vec3 from = parser->slice_vertices.items[parser->pen];
    if (!read_vertex_index(xml, "v2", parser->slice_vertices.count, &parser->pen))
        return false;
    clv_vec3 to = parser->slice_vertices.items[parser->pen];
    clv_3mf_segment segment = {{from.x, from.y}, {to.x, to.y}, NO_PROPERTY};
    stack->slices.items[stack->slices.count - 1].end++;
    return read_property(xml, CORNER_INDICES, 2, NO_PROPERTY, &segment.property) &&
           PUSH(xml, &stack->segments, segment);
}

// The grammar ------------------------------------------------------------------------------------

// clang-format off
enum {
    MODEL = 1, RESOURCES, BUILD, OBJECT, METADATA, COMPONENTS, BOOLEAN_SHAPE, MESH, VERTICES,
    TRIANGLES, LATTICE, BEAMS, BALLS, STACK, SLICE, SLICE_VERTICES, POLYGON, BASE_MATERIALS, COLORS,
    COORDINATES, COMPOSITES, MULTIS, DISPLAY,
};

// The commonest come first.
static const clv_xml_rule rules[] = {
    {TRIANGLES, "triangle", .start = start_triangle},
    {VERTICES, "vertex", .start = start_vertex},
    {BEAMS, "beam", .start = start_beam},
    {COLORS, "color", .start = clv_3mf_start_color},
    {COORDINATES, "tex2coord", .start = clv_3mf_start_coordinate},
    {POLYGON, "segment", .start = start_segment},
    {SLICE_VERTICES, "vertex", .start = start_slice_vertex},

    {CLV_XML_DOCUMENT, "model", .state = MODEL, .start = start_model},
    {MODEL, "resources", .state = RESOURCES},
    {MODEL, "build", .state = BUILD},
    {BUILD, "item", .start = start_item},

    {RESOURCES, "object", .state = OBJECT, .start = start_object},
    {OBJECT, "metadatagroup", .state = METADATA},
    {METADATA, "metadata", .start = start_metadata, .end = end_metadata, .keeps_text = true},
    {OBJECT, "components", .state = COMPONENTS, .start = start_components},
    {COMPONENTS, "component", .start = start_component},
    {OBJECT, "booleanshape", .state = BOOLEAN_SHAPE, .start = start_boolean_shape},
    {BOOLEAN_SHAPE, "boolean", .start = start_component},
    {OBJECT, "mesh", .state = MESH},
    {OBJECT, "displacementmesh", .state = MESH},
    {MESH, "vertices", .state = VERTICES},
    {MESH, "triangles", .state = TRIANGLES},
    {MESH, "beamlattice", .state = LATTICE, .start = start_lattice},
    {LATTICE, "beams", .state = BEAMS},
    {LATTICE, "balls", .state = BALLS},
    {BALLS, "ball", .start = start_ball},

    {RESOURCES, "slicestack", .state = STACK, .start = start_stack},
    {STACK, "sliceref", .start = start_stack_ref},
    {STACK, "slice", .state = SLICE, .start = start_slice},
    {SLICE, "vertices", .state = SLICE_VERTICES},
    {SLICE, "polygon", .state = POLYGON, .start = start_polygon},

    {RESOURCES, "basematerials", .state = BASE_MATERIALS, .start = clv_3mf_start_base_materials},
    {BASE_MATERIALS, "base", .start = clv_3mf_start_base},
    {RESOURCES, "colorgroup", .state = COLORS, .start = clv_3mf_start_colors},
    {RESOURCES, "texture2d", .start = clv_3mf_start_texture},
    {RESOURCES, "texture2dgroup", .state = COORDINATES, .start = clv_3mf_start_coordinates},
    {RESOURCES, "compositematerials", .state = COMPOSITES, .start = clv_3mf_start_composites},
    {COMPOSITES, "composite", .start = clv_3mf_start_composite},
    {RESOURCES, "multiproperties", .state = MULTIS, .start = clv_3mf_start_multis},
    {MULTIS, "multi", .start = clv_3mf_start_multi},
    {RESOURCES, "pbspeculardisplayproperties", .state = DISPLAY, .start = clv_3mf_start_display},
    {RESOURCES, "pbmetallicdisplayproperties", .state = DISPLAY, .start = clv_3mf_start_display},
    {RESOURCES, "translucentdisplayproperties", .state = DISPLAY, .start = clv_3mf_start_display},
    {DISPLAY, "pbspecular", .start = clv_3mf_start_finish},
    {DISPLAY, "pbmetallic", .start = clv_3mf_start_finish},
    {DISPLAY, "translucent", .start = clv_3mf_start_finish},
    {0},
};
// clang-format on

bool clv_3mf_parse_model(clv_3mf *document, uint32_t part)
{
    clv_3mf_parser parser = {.document = document, .part = part};
    document->parts[part].is_parsed = true;
    bool ok = clv_3mf_read_xml(document, part, rules, &parser);
    clv_array_free(document->context, &parser.numbers);
    clv_array_free(document->context, &parser.constituents);
    clv_array_free(document->context, &parser.slice_vertices);
    return ok;
}
