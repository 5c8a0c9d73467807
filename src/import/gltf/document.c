// Opening a glTF file: the chunks of a GLB, and the JSON.
#include "import/gltf/document.h"

#include "import/text.h"

#include <inttypes.h>

enum { GLB_HEADER_BYTES = 12, CHUNK_HEADER_BYTES = 8 };

static uint32_t word_at(const uint8_t *at)
{
    return (uint32_t)clv_scalar_read(at, CLV_UINT32, false);
}

// Takes a chunk off the front of `rest`, and gives its contents if it is of the `type`.
static bool take_chunk(const clv_gltf *gltf, clv_gltf_span *rest, const char *type,
                       clv_gltf_span *contents)
{
    if (rest->size < CHUNK_HEADER_BYTES || word_at(rest->bytes) > rest->size - CHUNK_HEADER_BYTES)
        return clv_gltf_fail(gltf, "the file is cut short within its %s chunk", type);
    clv_gltf_span chunk = {rest->bytes + CHUNK_HEADER_BYTES, word_at(rest->bytes)};
    if (memcmp(rest->bytes + 4, type, 4) == 0)
        *contents = chunk;
    *rest = (clv_gltf_span){chunk.bytes + chunk.size, rest->size - CHUNK_HEADER_BYTES - chunk.size};
    return true;
}

static bool split_glb(clv_gltf *gltf, clv_gltf_span file, clv_gltf_span *text)
{
    if (file.size < GLB_HEADER_BYTES)
        return clv_gltf_fail(gltf, "the file is cut short within its header");
    uint32_t version = word_at(file.bytes + 4), length = word_at(file.bytes + 8);
    gltf->is_version_1 = version == 1;
    if (version != 2)
        return clv_fail(gltf->error, CLV_ERROR_UNSUPPORTED,
                        "it is GLB version %" PRIu32 ", which is not supported", version);
    if (length > file.size)
        return clv_gltf_fail(gltf, "the file is cut short: it has %zu of its %" PRIu32 " bytes",
                             file.size, length);
    clv_gltf_span rest = {file.bytes + GLB_HEADER_BYTES,
                          CLV_MAX(length, GLB_HEADER_BYTES) - GLB_HEADER_BYTES};
    text->size = 0;
    if (!take_chunk(gltf, &rest, "JSON", text))
        return false;
    while (text->size && !text->bytes[text->size - 1]) // The padding should be spaces.
        text->size--;
    return rest.size < CHUNK_HEADER_BYTES || take_chunk(gltf, &rest, "BIN", &gltf->binary_chunk);
}

static bool parse(clv_gltf *gltf, clv_gltf_span text)
{
    const char *start = (const char *)text.bytes, *end = start + text.size;
    start = CLV_MIN(clv_skip_byte_order_mark(start), end);
    json_error_t fault;
    // Some programs write a name with the zeros that padded it. It ends at the first.
    gltf->root =
        json_loadb(start, (size_t)(end - start), JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &fault);
    if (gltf->root)
        return true;
    if (json_error_code(&fault) == json_error_premature_end_of_input)
        return clv_gltf_fail(gltf, "line %d: the file is cut short", fault.line);
    return clv_gltf_fail(gltf, "line %d, column %d: %s", fault.line, fault.column, fault.text);
}

static bool check_version(clv_gltf *gltf)
{
    const json_t *field = json_object_get(json_object_get(gltf->root, "asset"), "version");
    const char *version = json_string_value(field);
    gltf->is_version_1 = version ? version[0] == '1' : json_number_value(field) == 1;
    if (!version)
        return clv_gltf_fail(gltf, "it is not glTF: it has no asset.version");
    return (version[0] == '2' && (version[1] == '.' || !version[1])) ||
           clv_fail(gltf->error, CLV_ERROR_UNSUPPORTED,
                    "it is glTF version %s, which is not supported", version);
}

bool clv_gltf_open(clv_load *load, clv_bytes file, clv_gltf *gltf)
{
    *gltf = (clv_gltf){.load = load, .error = load->error};
    clv_gltf_span text = {(const uint8_t *)file.bytes, file.size};
    bool is_glb = strncmp(file.bytes, "glTF", 4) == 0; // Whatever its name says.
    if ((is_glb && !split_glb(gltf, text, &text)) || !parse(gltf, text) || !check_version(gltf) ||
        !clv_gltf_find_tables(gltf))
        return false;
    gltf->buffers = clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_BUFFERS),
                                   sizeof(clv_gltf_span));
    gltf->images =
        clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_IMAGES), sizeof(clv_gltf_span));
    gltf->has_sound_patches =
        clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_ACCESSORS), sizeof(bool));
    if (!gltf->buffers || !gltf->images || !gltf->has_sound_patches)
        return clv_fail_memory(load->error);
    return clv_gltf_note_files(gltf);
}

void clv_gltf_close(clv_gltf *gltf)
{
    clv_helper_close(&gltf->draco);
    clv_context *context = gltf->load->context;
    for (size_t i = 0; i < gltf->blocks.count; i++)
        clv_free(context, gltf->blocks.items[i].bytes);
    clv_array_free(context, &gltf->blocks);
    clv_index_free(context, &gltf->block_keys);
    clv_free(context, gltf->buffers);
    clv_free(context, gltf->images);
    clv_free(context, gltf->has_sound_patches);
    json_decref(gltf->root);
}
