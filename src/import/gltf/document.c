// Opening a glTF file: the chunks of a GLB, and the JSON.
#include "import/gltf/document.h"

#include "import/text.h"

#include <inttypes.h>
#include <stdlib.h>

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

// The UTF-16 code unit of an escape such as \u00e9, or 0.
static unsigned escaped_unit(const char *at)
{
    char digits[5] = "";
    if (at[0] == '\\' && at[1] == 'u')
        strncat(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? (unsigned)strtoul(digits, NULL, 16) : 0;
}

// Browsers put up with half of a surrogate pair, and with bytes that are not UTF-8. Both come of
// cutting a name to a length. Each is replaced by something as long, so that places stay right.
static void mend_characters(char *text, size_t size)
{
    for (char *at = text; at < text + size;) {
        unsigned surrogate = escaped_unit(at) & 0xFC00;
        if (surrogate == 0xD800 && (escaped_unit(at + 6) & 0xFC00) == 0xDC00) {
            at += 12;
        } else if (surrogate == 0xD800 || surrogate == 0xDC00) {
            at = mempcpy(at, "\\uFFFD", 6);
        } else if ((unsigned char)*at < 0x80) {
            at += at[0] == '\\' && at[1] == '\\' ? 2 : 1;
        } else {
            const char *next = at;
            clv_text_next(&next, NULL);
            if (next == at + 1)
                *at = '?';
            at += next - at;
        }
    }
}

static bool parse(clv_gltf *gltf, clv_gltf_span text)
{
    // Some programs write a name with the zeros that padded it. It ends at the first.
    const size_t flags = JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL;
    const char *start = (const char *)text.bytes, *end = start + text.size;
    start = CLV_MIN(clv_skip_byte_order_mark(start), end);
    size_t size = (size_t)(end - start);
    json_error_t fault;
    gltf->root = json_loadb(start, size, flags, &fault);
    if (!gltf->root) {
        char *mended = clv_alloc_zero(gltf->load->context, size + 1, 1);
        if (!mended)
            return clv_fail_memory(gltf->error);
        mend_characters(memcpy(mended, start, size), size);
        gltf->root = json_loadb(mended, size, flags, &fault);
        clv_free(gltf->load->context, mended);
    }
    if (gltf->root)
        return true;
    if (json_error_code(&fault) == json_error_premature_end_of_input)
        return clv_gltf_fail(gltf, "line %d: the file is cut short", fault.line);
    return clv_gltf_fail(gltf, "line %d, column %d: %s", fault.line, fault.column, fault.text);
}

static bool check_version(clv_gltf *gltf)
{
    const json_t *asset = json_object_get(gltf->root, "asset"),
                 *field = json_object_get(asset, "version");
    const char *least = json_string_value(json_object_get(asset, "minVersion"));
    const char *version = json_string_value(field);
    gltf->is_version_1 = version ? version[0] == '1' : json_number_value(field) == 1;
    if (!version)
        return clv_gltf_fail(gltf, "it is not glTF: it has no asset.version");
    if (least && strverscmp(least, "2.1") >= 0)
        return clv_fail(gltf->error, CLV_ERROR_UNSUPPORTED,
                        "it requires glTF version %s, which is not supported", least);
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
    gltf->unpacked_views =
        clv_alloc_zero(load->context, clv_gltf_count(gltf, CLV_GLTF_VIEWS), sizeof(clv_gltf_span));
    if (!gltf->buffers || !gltf->unpacked_views || !gltf->images || !gltf->has_sound_patches)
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
    clv_free(context, gltf->unpacked_views);
    clv_free(context, gltf->has_sound_patches);
    json_decref(gltf->root);
}
