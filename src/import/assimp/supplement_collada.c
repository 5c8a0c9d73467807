// The hidden nodes of a Collada file, and the spaces that Assimp stumbles on.
#include "import/assimp/supplement.h"
#include "import/text.h"
#include "import/xml.h"

typedef struct collada_reader {
    clv_load *load;
    clv_names hidden;
    CLV_ARRAY(char *) open_nodes; // Their names.
} collada_reader;

static bool hide(collada_reader *r, const char *name)
{
    return clv_names_set(r->load->context, &r->hidden, (uint32_t)r->hidden.entries.count, name) ||
           clv_fail_memory(r->load->error);
}

// Assimp names a node by its id, or else by its sid.
static bool start_node(clv_xml *xml)
{
    collada_reader *r = xml->user;
    const char *id = clv_xml_attribute(xml, "id");
    return (clv_array_push(xml->context, &r->open_nodes, NULL) &&
            (r->open_nodes.items[r->open_nodes.count - 1] =
                 clv_string_copy(xml->context, id ? id : clv_xml_attribute(xml, "sid")))) ||
           clv_fail_memory(xml->error);
}

static bool end_node(clv_xml *xml)
{
    collada_reader *r = xml->user;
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
    collada_reader *r = xml->user;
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
static bool read_collada(collada_reader *r, clv_bytes file)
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

// Moves the space before the first number of such elements to after their last.
static void move_spaces(clv_bytes file, const char *tag)
{
    const char *end = file.bytes + file.size;
    for (char *at = file.bytes; (at = memmem(at, (size_t)(end - at), tag, strlen(tag)));) {
        at += strcspn(at, ">");
        at += *at == '>';
        size_t spaces = strspn(at, " \t\r\n"), length = strcspn(at + spaces, "<");
        memmove(at, at + spaces, length);
        memset(at + length, ' ', spaces);
    }
}

// Assimp refuses a colour that starts with a space, and misreads the weights of such a skin.
void clv_prepare_collada(clv_bytes file)
{
    move_spaces(file, "<color");
    move_spaces(file, "<vcount");
    move_spaces(file, "<v>");
}

bool clv_supplement_collada(clv_load *load, clv_bytes file, clv_assimp_model *model)
{
    collada_reader r = {.load = load};
    bool ok = read_collada(&r, file);
    for (size_t i = 0; i < model->nodes.count; i++)
        if (clv_names_find(&r.hidden, model->nodes.items[i].name) != CLV_NONE)
            model->nodes.items[i].visibility |= CLV_WIRE_HIDDEN;
    while (r.open_nodes.count)
        clv_free(load->context, r.open_nodes.items[--r.open_nodes.count]);
    clv_array_free(load->context, &r.open_nodes);
    clv_names_free(load->context, &r.hidden);
    return ok;
}
