// The bytes that a glTF file refers to: URIs, buffers, views and images.
#include "import/gltf/document.h"
#include "import/text.h"

#include <inttypes.h>
#include <stdio.h>

// -1 for what is not a digit.
static int base64_digit(char c)
{
    if (c >= 'A' && c <= 'Z')
        return c - 'A';
    if (c >= 'a' && c <= 'z')
        return c - 'a' + 26;
    if (c >= '0' && c <= '9')
        return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

static bool decode_data_uri(const clv_gltf *gltf, const char *uri, clv_bytes *data)
{
    static const char marker[] = ";base64,";
    const char *at = strstr(uri, marker);
    if (!at)
        return clv_gltf_fail(gltf, "its data URI is not in base64");
    at += strlen(marker);
    data->bytes = clv_alloc(gltf->load->context, strlen(at) / 4 + 1, 3);
    if (!data->bytes)
        return clv_fail_memory(gltf->error);
    uint32_t bits = 0;
    for (int bit_count = 0; *at && *at != '='; at++) {
        int digit = base64_digit(*at);
        if (digit < 0 && (unsigned char)*at > ' ')
            return clv_gltf_fail(gltf, "its data URI is damaged at character %td", at - uri + 1);
        if (digit < 0)
            continue;
        bits = bits << 6 | (uint32_t)digit;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            data->bytes[data->size++] = (char)(bits >> bit_count);
        }
    }
    return true;
}

static bool is_data_uri(const char *uri)
{
    return clv_starts_any_case(uri, "data:");
}

static bool read_buffer(clv_gltf *gltf, const char *uri, clv_bytes *data)
{
    if (is_data_uri(uri))
        return decode_data_uri(gltf, uri, data);
    clv_path path;
    clv_load_find_uri(gltf->load, uri, &path);
    if (clv_load_read(gltf->load, path.text, data))
        return true;
    clv_error_prefix(gltf->error, "%s", path.text);
    return false;
}

static const char *uri_of(const json_t *object)
{
    return json_string_value(json_object_get(object, "uri"));
}

static bool open_buffer(clv_gltf *gltf, clv_gltf_entry buffer, clv_span *span)
{
    const char *uri = uri_of(buffer.json);
    clv_bytes *data = &gltf->buffers[buffer.index];
    if (uri && !data->bytes && !read_buffer(gltf, uri, data))
        return false;
    if (!uri && (buffer.index != 0 || !gltf->binary_chunk.bytes))
        return clv_gltf_fail(gltf, "it has no uri, and is not a GLB file's binary chunk");
    *span = uri ? (clv_span){(const uint8_t *)data->bytes, data->size} : gltf->binary_chunk;
    uint64_t length = 0;
    return clv_gltf_size(gltf, buffer.json, "byteLength", &length) &&
           (length <= span->size ||
            clv_gltf_fail(gltf, "%s is cut short: it has %zu of its %" PRIu64 " bytes",
                          uri && !is_data_uri(uri) ? uri : "the data", span->size, length));
}

static bool open_view(clv_gltf *gltf, const json_t *view, clv_span *span, uint64_t *stride)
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
    *span = (clv_span){span->bytes + offset, length};
    return true;
}

bool clv_gltf_view(clv_gltf *gltf, const json_t *object, clv_span *span, uint64_t *stride)
{
    *span = (clv_span){0};
    *stride = 0;
    clv_gltf_entry view;
    return clv_gltf_link(gltf, object, "bufferView", CLV_GLTF_VIEWS, &view) &&
           (!view.json || open_view(gltf, view.json, span, stride) || clv_gltf_blame(gltf, view));
}

bool clv_gltf_picture(clv_gltf *gltf, clv_gltf_entry image, clv_path *name, clv_picture *picture)
{
    const char *uri = uri_of(image.json);
    *picture = (clv_picture){.name = name->text};
    if (uri && !is_data_uri(uri)) {
        clv_load_find_uri(gltf->load, uri, name);
        return true;
    }
    snprintf(name->text, sizeof name->text, "images[%" PRIu32 "]", image.index);
    clv_bytes *data = &gltf->images[image.index];
    if (uri && !data->bytes && !decode_data_uri(gltf, uri, data))
        return clv_gltf_blame(gltf, image);
    clv_span span = {(const uint8_t *)data->bytes, data->size};
    uint64_t stride;
    if (!uri && !clv_gltf_view(gltf, image.json, &span, &stride))
        return clv_gltf_blame(gltf, image);
    picture->bytes = span.bytes ? (const void *)span.bytes : "";
    picture->size = span.size;
    return true;
}
