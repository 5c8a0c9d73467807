// The frame of a .clv file: its header, its checksum and its sequence of sections.
#include "compiled/file.h"
#include "compiled/file/input.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const struct {
    const char *tag;
    bool (*read)(clv_input *in);
} sections[] = {
    {"LAYR", clv_read_layer},  {"TEXR", clv_read_texture}, {"MATL", clv_read_material},
    {"MESH", clv_read_mesh},   {"NODE", clv_read_node},    {"LITE", clv_read_light},
    {"CAMR", clv_read_camera}, {"LEVL", clv_read_level},   {"SETS", clv_read_settings},
    {"TREE", clv_read_tree},
};

static bool check_frame(const uint8_t *bytes, size_t size, clv_error *error)
{
    if (size == 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
    if (memcmp(bytes, CLV_FILE_MAGIC, CLV_MIN(size, CLV_MAGIC_BYTES)) != 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "not a .clv file: it starts with other bytes");
    if (size < CLV_HEADER_BYTES + CLV_CHECKSUM_BYTES)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is cut short, after %zu bytes", size);
    uint32_t version;
    uint64_t stated_size, checksum;
    memcpy(&version, bytes + CLV_MAGIC_BYTES, sizeof version);
    memcpy(&stated_size, bytes + CLV_MAGIC_BYTES + sizeof version, sizeof stated_size);
    memcpy(&checksum, bytes + size - sizeof checksum, sizeof checksum);
    if (version > CLV_FILE_VERSION)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                        "the file is of version %" PRIu32
                        ", newer than the version %d that cleave %s reads",
                        version, CLV_FILE_VERSION, CLV_VERSION);
    if (stated_size != size)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is %s: it has %zu bytes of %" PRIu64,
                        size < stated_size ? "cut short" : "too long", size, stated_size);
    if (XXH3_64bits(bytes, size - sizeof checksum) != checksum)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is damaged: its checksum is wrong");
    return version > 0 || clv_fail(error, CLV_ERROR_FORMAT, "there is no version 0");
}

// Bytes that a section's reader leaves are a later release's additions.
static bool read_contents(clv_input *in, const char *tag)
{
    for (size_t i = 0; i < CLV_COUNT_OF(sections); i++)
        if (strcmp(tag, sections[i].tag) == 0)
            return sections[i].read(in);
    return (tag[0] >= 'a' && tag[0] <= 'z') ||
           clv_fail(in->error, CLV_ERROR_UNSUPPORTED, "it needs a newer release than cleave %s",
                    CLV_VERSION);
}

// Reads the section at `in->at`, and moves past it.
static bool read_section(clv_input *in, const uint8_t *file)
{
    const uint8_t *start = in->at, *file_end = in->end, *contents = NULL;
    char tag[CLV_TAG_BYTES + 1] = "";
    uint64_t size = 0;
    if (clv_take(in, tag, CLV_TAG_BYTES) && clv_take(in, &size, sizeof size))
        contents = clv_take_items(in, size, 1);
    for (int i = 0; i < CLV_TAG_BYTES; i++)
        if (tag[i] <= ' ' || tag[i] > '~')
            tag[i] = '?';
    if (contents) {
        in->end = in->at;
        in->at = contents;
        if (read_contents(in, tag)) {
            in->at = in->end;
            in->end = file_end;
            return true;
        }
    }
    clv_error_prefix(in->error, "section %s at byte %td", tag, start - file);
    return false;
}

bool clv_file_read(clv_scene *scene, clv_node_id parent, const void *bytes, size_t size,
                   bool take_settings, clv_error *error)
{
    if (!check_frame(bytes, size, error))
        return false;
    const uint8_t *file = bytes;
    clv_input in = {.at = file + CLV_HEADER_BYTES,
                    .end = file + size - CLV_CHECKSUM_BYTES,
                    .scene = scene,
                    .parent = parent,
                    .take_settings = take_settings,
                    .error = error};
    bool ok = true;
    while (ok && in.at < in.end)
        ok = read_section(&in, file);
    ok = ok && clv_resolve_backs(&in) &&
         clv_offer_trees(scene, in.trees.items, in.trees.count, error);
    if (!ok && error && error->code == CLV_ERROR_ARGUMENT)
        error->code = CLV_ERROR_FORMAT; // The bad value came from the file.

    for (size_t i = 0; i < in.trees.count; i++)
        clv_release(in.trees.items[i]);
    clv_array_free(scene->context, &in.trees);
    clv_array_free(scene->context, &in.backs);
    for (int kind = 0; kind < CLV_KINDS; kind++)
        clv_array_free(scene->context, &in.ids[kind]);
    return ok;
}
