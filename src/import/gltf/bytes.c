// The bytes that a glTF file refers to: URIs, buffers, views and images.
#include "import/access.h"
#include "import/base64.h"
#include "import/gltf/document.h"
#include "import/gltf/meshopt.h"
#include "import/text.h"

#include <inttypes.h>
#include <stdio.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// Of all of a file's compressed views, which may share their bytes.
static const uint64_t MAX_UNPACKED_BYTES = 1U << 31;

// RFC 2397: the data may have escapes, whether or not it is in base64.
static bool decode_data_uri(const clv_gltf *gltf, const char *uri, clv_bytes *data)
{
    static const char marker[] = ";base64,";
    const char *comma = strchr(uri, ',');
    if (!comma)
        return clv_gltf_fail(gltf, "its data URI has no comma");
    const char *at = comma + 1;
    bool is_base64 =
        (size_t)(at - uri) > strlen(marker) && clv_starts_any_case(at - strlen(marker), marker);
    size_t size = strlen(at);
    data->bytes = clv_alloc(gltf->load->context, size + 1, 1);
    if (!data->bytes)
        return clv_fail_memory(gltf->error);
    const char *start = at;
    if (!is_base64 || strchr(at, '%')) {
        size = data->size = clv_percent_decode(at, data->bytes, size);
        start = data->bytes; // Base64 shrinks, so it can be decoded in place.
    }
    if (!is_base64)
        return true;
    clv_base64 text = {.at = start, .end = start + size};
    data->size = clv_base64_read(&text, data->bytes, SIZE_MAX);
    return text.at == text.end || clv_gltf_fail(gltf, "its data URI is damaged at character %td",
                                                (at - uri) + (text.at - start) + 1);
}

static bool is_data_uri(const char *uri)
{
    return clv_starts_any_case(uri, "data:");
}

static bool read_file(const clv_gltf *gltf, const char *path, clv_bytes *data)
{
    if (clv_load_read(gltf->load, path, data))
        return true;
    clv_error_prefix(gltf->error, "%s", path);
    return false;
}

// Reads each file, and decodes each data URI, once.
static bool open_uri(clv_gltf *gltf, const char *uri, clv_gltf_span *span)
{
    clv_context *context = gltf->load->context;
    clv_path path, key;
    if (is_data_uri(uri)) {
        XXH128_hash_t hash = XXH3_128bits(uri, strlen(uri));
        snprintf(key.text, sizeof key.text, "#%" PRIx64 " %" PRIx64, hash.high64, hash.low64);
    } else {
        clv_load_find_uri(gltf->load, uri, &path);
        clv_access_identify(gltf->load->access, path.text, &key);
    }
    uint32_t known = clv_index_find(&gltf->block_keys, key.text);
    size_t block = known == CLV_NONE ? gltf->blocks.count : gltf->block_keys.ids.items[known];
    if (known == CLV_NONE) {
        if (!clv_array_push(context, &gltf->blocks, (clv_bytes){0}))
            return clv_fail_memory(gltf->error);
        clv_bytes *data = &gltf->blocks.items[block];
        if (!(is_data_uri(uri) ? decode_data_uri(gltf, uri, data)
                               : read_file(gltf, path.text, data)))
            return false;
        if (!clv_index_add(context, &gltf->block_keys, key.text, (uint32_t)block))
            return clv_fail_memory(gltf->error);
    }
    *span = (clv_gltf_span){(const uint8_t *)gltf->blocks.items[block].bytes,
                            gltf->blocks.items[block].size};
    return true;
}

static const char *uri_of(const json_t *object)
{
    return json_string_value(json_object_get(object, "uri"));
}

static bool note_files_of(const clv_gltf *gltf, clv_gltf_table table)
{
    for (uint32_t i = 0; i < clv_gltf_count(gltf, table); i++) {
        const char *uri = uri_of(clv_gltf_at(gltf, table, i).json);
        if (uri && !is_data_uri(uri) && !clv_load_note_uri(gltf->load, uri))
            return false;
    }
    return true;
}

bool clv_gltf_note_files(const clv_gltf *gltf)
{
    return note_files_of(gltf, CLV_GLTF_BUFFERS) && note_files_of(gltf, CLV_GLTF_IMAGES);
}

static bool open_buffer(clv_gltf *gltf, clv_gltf_entry buffer, clv_gltf_span *span)
{
    const char *uri = uri_of(buffer.json);
    clv_gltf_span *data = &gltf->buffers[buffer.index];
    if (uri && !data->bytes && !open_uri(gltf, uri, data))
        return false;
    if (!uri && (buffer.index != 0 || !gltf->binary_chunk.bytes))
        return clv_gltf_fail(gltf, "it has no uri, and is not a GLB file's binary chunk");
    *span = uri ? *data : gltf->binary_chunk;
    uint64_t length = 0;
    return clv_gltf_size(gltf, buffer.json, "byteLength", &length) &&
           (length <= span->size ||
            clv_gltf_fail(gltf, "%s is cut short: it has %zu of its %" PRIu64 " bytes",
                          uri && !is_data_uri(uri) ? uri : "the data", span->size, length));
}

static bool open_range(clv_gltf *gltf, const json_t *view, clv_gltf_span *span, uint64_t *stride)
{
    uint64_t offset = 0, length = 0;
    clv_gltf_entry buffer;
    if (!clv_gltf_size(gltf, view, "byteOffset", &offset) ||
        !clv_gltf_size(gltf, view, "byteLength", &length) ||
        !clv_gltf_size(gltf, view, "byteStride", stride) ||
        !clv_gltf_link(gltf, view, "buffer", CLV_GLTF_BUFFERS, &buffer))
        return false;
    if (!buffer.json)
        return clv_gltf_fail(gltf, "it names no buffer");
    if (!open_buffer(gltf, buffer, span))
        return clv_gltf_blame(gltf, buffer);
    if (offset + length > span->size)
        return clv_gltf_fail(gltf, "it ends at byte %" PRIu64 " of a buffer of %zu",
                             offset + length, span->size);
    *span = (clv_gltf_span){span->bytes + offset, length};
    return true;
}

static bool unpack_view(clv_gltf *gltf, const json_t *packing, clv_gltf_span *span)
{
    static const char *const modes[] = {"ATTRIBUTES", "TRIANGLES", "INDICES", NULL};
    static const char *const filters[] = {"NONE",        "OCTAHEDRAL", "QUATERNION",
                                          "EXPONENTIAL", "COLOR",      NULL};
    clv_gltf_span packed;
    uint64_t count = 0, stride = 0;
    int mode = 0, filter = 0;
    if (!open_range(gltf, packing, &packed, &stride) ||
        !clv_gltf_size(gltf, packing, "count", &count) ||
        !clv_gltf_choice(gltf, packing, "mode", modes, &mode) ||
        !clv_gltf_choice(gltf, packing, "filter", filters, &filter))
        return false;
    clv_meshopt_stream stream = {packed.bytes,
                                 packed.size,
                                 count,
                                 stride,
                                 (clv_meshopt_mode)mode,
                                 (clv_meshopt_filter)filter};
    if (!clv_meshopt_check(&stream, gltf->error))
        return false;
    gltf->unpacked_bytes += count * stride;
    if (gltf->unpacked_bytes > MAX_UNPACKED_BYTES)
        return clv_fail(gltf->error, CLV_ERROR_LIMIT,
                        "meshopt data unpacks past the limit of %" PRIu64 " MB",
                        MAX_UNPACKED_BYTES >> 20);
    clv_context *context = gltf->load->context;
    clv_bytes block = {clv_alloc(context, count, stride), count * stride};
    if (!block.bytes || !clv_array_push(context, &gltf->blocks, block)) {
        clv_free(context, block.bytes);
        return clv_fail_memory(gltf->error);
    }
    *span = (clv_gltf_span){(const uint8_t *)block.bytes, block.size};
    return clv_meshopt_decode(&stream, (uint8_t *)block.bytes, gltf->error);
}

static bool open_view(clv_gltf *gltf, clv_gltf_entry view, clv_gltf_span *span, uint64_t *stride)
{
    const json_t *packing = clv_gltf_extension(view.json, "EXT_meshopt_compression");
    if (!packing)
        packing = clv_gltf_extension(view.json, "KHR_meshopt_compression");
    if (!packing)
        return open_range(gltf, view.json, span, stride);
    clv_gltf_span *unpacked = &gltf->unpacked_views[view.index];
    if (!unpacked->bytes && !unpack_view(gltf, packing, unpacked))
        return false;
    *span = *unpacked;
    return clv_gltf_size(gltf, view.json, "byteStride", stride);
}

bool clv_gltf_view(clv_gltf *gltf, const json_t *object, clv_gltf_span *span, uint64_t *stride)
{
    *span = (clv_gltf_span){0};
    *stride = 0;
    clv_gltf_entry view;
    return clv_gltf_link(gltf, object, "bufferView", CLV_GLTF_VIEWS, &view) &&
           (!view.json || open_view(gltf, view, span, stride) || clv_gltf_blame(gltf, view));
}

static bool find_image(clv_gltf *gltf, clv_gltf_entry image, clv_path *name,
                       clv_image_source *picture)
{
    const char *uri = uri_of(image.json);
    *picture = (clv_image_source){.name = name->text};
    if (uri && !is_data_uri(uri)) {
        clv_load_find_uri(gltf->load, uri, name);
        return true;
    }
    snprintf(name->text, sizeof name->text, "images[%" PRIu32 "]", image.index);
    clv_gltf_span *data = &gltf->images[image.index];
    if (uri && !data->bytes && !open_uri(gltf, uri, data))
        return clv_gltf_blame(gltf, image);
    clv_gltf_span span = *data;
    uint64_t stride;
    if (!uri && !clv_gltf_view(gltf, image.json, &span, &stride))
        return clv_gltf_blame(gltf, image);
    picture->bytes = span.bytes ? (const void *)span.bytes : "";
    picture->size = span.size;
    return true;
}

bool clv_gltf_picture(clv_gltf *gltf, clv_gltf_entry texture, clv_path *name,
                      clv_image_source *picture)
{
    // By preference. The last three cannot be decoded, and come up only to be warned of.
    const json_t *owners[] = {clv_gltf_extension(texture.json, "EXT_texture_webp"), texture.json,
                              clv_gltf_extension(texture.json, "KHR_texture_basisu"),
                              clv_gltf_extension(texture.json, "EXT_texture_avif"),
                              clv_gltf_extension(texture.json, "MSFT_texture_dds")};
    for (size_t i = 0; i < CLV_COUNT_OF(owners); i++) {
        clv_gltf_entry image;
        if (!clv_gltf_link(gltf, owners[i], "source", CLV_GLTF_IMAGES, &image))
            return clv_gltf_blame(gltf, texture);
        if (image.json)
            return find_image(gltf, image, name, picture);
    }
    snprintf(name->text, sizeof name->text, "textures[%" PRIu32 "]", texture.index);
    *picture = (clv_image_source){.name = texture.json ? name->text : NULL, .bytes = ""};
    return true;
}
