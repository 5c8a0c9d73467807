// 3MF: the package, a zip archive that follows the Open Packaging Conventions.
#include "import/3mf/document.h"
#include "import/formats.h"
#include "import/text.h"

#include <inttypes.h>

// Meshes pack to a fifth or a tenth, and regular lattices to a thirtieth.
enum { ALWAYS_ALLOWED_BYTES = 256 << 20, MOST_PACKING = 100 };
static const uint64_t MOST_UNPACKED_BYTES = 4ULL << 30;

enum { ALWAYS_ALLOWED_STEPS = 200000000, STEPS_A_BYTE = 200 };

// The conventions have names escaped in the archive too, but not every writer knows that.
uint32_t clv_3mf_find_part(const clv_3mf *document, const char *uri)
{
    uri += clv_starts_any_case(uri, "./");
    uint32_t part = clv_zip_find(document->zip, uri);
    if (part != CLV_NONE)
        return part;
    clv_path name;
    clv_uri_unescape(uri, &name);
    return clv_zip_find(document->zip, name.text);
}

bool clv_3mf_read_xml(clv_3mf *document, uint32_t part, const clv_xml_rule *rules, void *user)
{
    clv_xml xml = {
        .context = document->context, .error = document->error, .rules = rules, .user = user};
    bool ok = clv_xml_begin(&xml) &&
              clv_zip_stream(document->zip, part, clv_xml_writer(&xml), document->error);
    if (clv_xml_end(&xml, ok))
        return true;
    clv_error_prefix(document->error, "%s", clv_zip_name(document->zip, part));
    return false;
}

bool clv_3mf_require(clv_3mf *document, clv_3mf_ref ref, clv_3mf_kind kind)
{
    const clv_3mf_resource *resource = clv_3mf_at(document, ref);
    if (!document->parts[resource->part].is_parsed &&
        !clv_3mf_parse_model(document, resource->part))
        return false;
    return resource->kind == kind ||
           clv_fail(document->error, CLV_ERROR_FORMAT, "%s: there is no %s %" PRIu32,
                    clv_zip_name(document->zip, resource->part),
                    kind == CLV_3MF_OBJECT ? "object" : "slice stack", resource->id);
}

static bool start_relationship(clv_xml *xml)
{
    clv_3mf *document = xml->user;
    const char *type = clv_xml_attribute(xml, "Type"), *target = clv_xml_attribute(xml, "Target");
    if (document->root != CLV_NONE || !type || !target ||
        !clv_same_word(clv_path_base(type), "3dmodel"))
        return true;
    document->root = clv_3mf_find_part(document, target);
    return document->root != CLV_NONE ||
           clv_fail(xml->error, CLV_ERROR_FORMAT, "the package lacks its model, %s", target);
}

static bool find_root(clv_3mf *document)
{
    enum { RELATIONSHIPS = 1 };
    static const clv_xml_rule rules[] = {
        {CLV_XML_DOCUMENT, "Relationships", .state = RELATIONSHIPS},
        {RELATIONSHIPS, "Relationship", .start = start_relationship},
        {0}};
    uint32_t relationships = clv_zip_find(document->zip, "_rels/.rels");
    if (relationships != CLV_NONE && !clv_3mf_read_xml(document, relationships, rules, document))
        return false;
    if (document->root == CLV_NONE)
        document->root = clv_zip_find(document->zip, "3D/3dmodel.model");
    return document->root != CLV_NONE ||
           clv_fail(document->error, CLV_ERROR_FORMAT, "the archive holds no 3MF model");
}

static bool open_package(clv_3mf *document, clv_bytes file)
{
    uint64_t limit = CLV_MAX((uint64_t)file.size * MOST_PACKING, ALWAYS_ALLOWED_BYTES), size = 0;
    limit = CLV_MIN(limit, MOST_UNPACKED_BYTES);
    document->zip = clv_zip_open(document->context, file, limit, document->error);
    if (!document->zip)
        return false;
    for (uint32_t i = 0; i < clv_zip_count(document->zip); i++) {
        if (clv_zip_size(document->zip, i) > limit - size)
            return clv_fail(document->error, CLV_ERROR_LIMIT,
                            "it unpacks past the limit of %" PRIu64
                            " MiB for a package of its size",
                            limit >> 20);
        size += clv_zip_size(document->zip, i);
    }
    document->steps_left = ALWAYS_ALLOWED_STEPS + STEPS_A_BYTE * size;
    document->parts =
        clv_alloc_zero(document->context, clv_zip_count(document->zip), sizeof *document->parts);
    return document->parts || clv_fail_memory(document->error);
}

bool clv_read_3mf(clv_load *load, clv_bytes file)
{
    load->settings.up = (clv_vec3){0, 0, 1};
    clv_3mf document = {
        .load = load, .context = load->context, .error = load->error, .root = CLV_NONE};
    bool ok = open_package(&document, file) && find_root(&document) &&
              clv_3mf_parse_model(&document, document.root) &&
              clv_3mf_read_slicer_settings(&document) && clv_3mf_build(&document);
    clv_3mf_free(&document);
    return ok;
}
