// What slicers keep beside the model: the names of objects, and which volumes only guide the
// slicing. PrusaSlicer has those as ranges of an object's triangles, and Bambu Studio and
// OrcaSlicer as its components.
#include "import/3mf/document.h"
#include "import/text.h"

typedef struct settings_reader {
    clv_3mf *document;
    clv_3mf_object *object; // NULL if the model has no such object.
    size_t parts_read;
    uint32_t first, last; // The triangles of the open volume.
} settings_reader;

static bool is_modifier(const char *type)
{
    static const char *const types[] = {"ParameterModifier", "NegativeVolume", "SupportEnforcer",
                                        "SupportBlocker",    "modifier_part",  "negative_part",
                                        "support_enforcer",  "support_blocker"};
    for (size_t i = 0; type && i < CLV_COUNT_OF(types); i++)
        if (strcmp(type, types[i]) == 0)
            return true;
    return false;
}

// NULL for metadata with another key.
static const char *value_of(const clv_xml *xml, const char *key)
{
    const char *own = clv_xml_attribute(xml, "key");
    return own && strcmp(own, key) == 0 ? clv_xml_attribute(xml, "value") : NULL;
}

static bool start_object(clv_xml *xml)
{
    settings_reader *reader = xml->user;
    clv_3mf *document = reader->document;
    uint32_t id;
    if (!clv_xml_index(xml, "id", &id))
        return false;
    clv_3mf_resource *resource =
        clv_3mf_get(document, clv_3mf_find_object(document, document->root, id), CLV_3MF_OBJECT);
    *reader =
        (settings_reader){.document = document, .object = resource ? &resource->object : NULL};
    return true;
}

static bool start_object_metadata(clv_xml *xml)
{
    clv_3mf_object *object = ((settings_reader *)xml->user)->object;
    const char *name = value_of(xml, "name");
    if (!object || !name || *object->name)
        return true;
    clv_free(xml->context, object->name);
    object->name = clv_string_copy(xml->context, name);
    return object->name || clv_fail_memory(xml->error);
}

// Parts come in the order of the components, and several may share a mesh and so an id.
static bool start_part(clv_xml *xml)
{
    settings_reader *reader = xml->user;
    size_t place = reader->parts_read++;
    uint32_t id;
    if (!reader->object || !is_modifier(clv_xml_attribute(xml, "subtype")))
        return true;
    clv_3mf_instances *components = &reader->object->components;
    if (!clv_xml_index(xml, "id", &id) || !clv_3mf_spend(reader->document, components->count))
        return false;
    for (size_t i = 0; i < components->count; i++) {
        clv_3mf_instance *component = &components->items[(place + i) % components->count];
        if (clv_3mf_at(reader->document, component->object)->id == id) {
            component->is_modifier = true;
            break;
        }
    }
    return true;
}

static bool start_volume(clv_xml *xml)
{
    settings_reader *reader = xml->user;
    return clv_xml_index(xml, "firstid", &reader->first) &&
           clv_xml_index(xml, "lastid", &reader->last);
}

static bool start_volume_metadata(clv_xml *xml)
{
    const settings_reader *reader = xml->user;
    clv_3mf_object *object = reader->object;
    const char *flag = value_of(xml, "modifier"); // Before there were types.
    if (!object || !(is_modifier(value_of(xml, "volume_type")) || (flag && *flag == '1')))
        return true;
    size_t count = object->corners.count / 3, end = CLV_MIN((size_t)reader->last + 1, count);
    while (object->is_left_out.count < count)
        if (!clv_array_push(xml->context, &object->is_left_out, false))
            return clv_fail_memory(xml->error);
    for (size_t i = reader->first; i < end; i++)
        object->is_left_out.items[i] = true;
    return clv_3mf_spend(reader->document, end - CLV_MIN(reader->first, end));
}

bool clv_3mf_read_slicer_settings(clv_3mf *document)
{
    enum { CONFIG = 1, OBJECT, VOLUME };
    static const clv_xml_rule rules[] = {{CLV_XML_DOCUMENT, "config", .state = CONFIG},
                                         {CONFIG, "object", .state = OBJECT, .start = start_object},
                                         {OBJECT, "metadata", .start = start_object_metadata},
                                         {OBJECT, "part", .start = start_part},
                                         {OBJECT, "volume", .state = VOLUME, .start = start_volume},
                                         {VOLUME, "metadata", .start = start_volume_metadata},
                                         {0}};
    static const char *const names[] = {"Metadata/Slic3r_PE_model.config",
                                        "Metadata/model_settings.config"};
    for (size_t i = 0; i < CLV_COUNT_OF(names); i++) {
        uint32_t part = clv_zip_find(document->zip, names[i]);
        settings_reader reader = {.document = document};
        if (part != CLV_NONE && !clv_3mf_read_xml(document, part, rules, &reader) &&
            !(document->error->code == CLV_ERROR_FORMAT &&
              clv_load_warn(document->load, CLV_WARN_BAD_VALUE, "modifiers may show: %s",
                            document->error->message)))
            return false;
    }
    return true;
}
