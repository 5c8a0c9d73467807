// Accessors: typed arrays in a glTF file's buffers.
#include "import/gltf/document.h"

#include <inttypes.h>

enum { MAX_STRIDE = 4096 }; // The format allows 252.

static bool read_component_type(const clv_gltf *gltf, const json_t *object, clv_scalar *type)
{
    enum { FIRST_CODE = 5120 }; // OpenGL's codes run in the order of clv_scalar.
    uint64_t code = 0;
    if (!clv_gltf_size(gltf, object, "componentType", &code))
        return false;
    if (code < FIRST_CODE || code > FIRST_CODE + CLV_FLOAT32)
        return clv_gltf_fail(gltf, "%" PRIu64 " is not a componentType", code);
    *type = (clv_scalar)(code - FIRST_CODE);
    return true;
}

// Finds `count` elements of `size` bytes, which is not 0, in the view of `object`, if it has one.
static bool locate(clv_gltf *gltf, const json_t *object, uint64_t count, size_t size,
                   const uint8_t **data, size_t *stride)
{
    clv_gltf_span span;
    uint64_t offset = 0, view_stride;
    if (!clv_gltf_size(gltf, object, "byteOffset", &offset) ||
        !clv_gltf_view(gltf, object, &span, &view_stride))
        return false;
    if (view_stride && (view_stride < size || view_stride > MAX_STRIDE))
        return clv_gltf_fail(gltf, "a byteStride of %" PRIu64 " cannot hold elements of %zu bytes",
                             view_stride, size);
    *stride = view_stride ? view_stride : size;
    uint64_t end = count ? offset + (count - 1) * *stride + size : offset;
    if (span.bytes && end > span.size)
        return clv_gltf_fail(gltf, "it needs %" PRIu64 " bytes of a view that has %zu", end,
                             span.size);
    *data = span.bytes ? span.bytes + offset : NULL;
    return true;
}

static size_t element_size(const clv_accessor *accessor)
{
    return clv_scalar_size(accessor->type) * (size_t)accessor->width;
}

static double patch_index(const clv_accessor *accessor, uint32_t patch)
{
    clv_scalar type = accessor->patch_index_type;
    return clv_scalar_read(accessor->patch_indices + patch * clv_scalar_size(type), type, false);
}

static bool open_patches(clv_gltf *gltf, const json_t *sparse, clv_accessor *accessor)
{
    const json_t *indices = json_object_get(sparse, "indices");
    uint64_t count = 0;
    size_t stride;
    if (!clv_gltf_size(gltf, sparse, "count", &count))
        return false;
    if (!count)
        return true;
    if (count > accessor->count)
        return clv_gltf_fail(gltf, "sparse.count is more than the accessor's");
    if (!read_component_type(gltf, indices, &accessor->patch_index_type) ||
        !locate(gltf, indices, count, clv_scalar_size(accessor->patch_index_type),
                &accessor->patch_indices, &stride) ||
        !locate(gltf, json_object_get(sparse, "values"), count, element_size(accessor),
                &accessor->patches, &stride))
        return false;
    if (!accessor->patch_indices || !accessor->patches)
        return clv_gltf_fail(gltf, "sparse needs a bufferView of indices and one of values");
    accessor->patch_count = (uint32_t)count;
    return true;
}

// Any number of primitives may share an accessor, so this is done once for each.
static bool check_patches(clv_gltf *gltf, clv_gltf_entry entry, const clv_accessor *accessor)
{
    if (gltf->has_sound_patches[entry.index])
        return true;
    for (uint32_t patch = 0; patch < accessor->patch_count; patch++) {
        double index = patch_index(accessor, patch);
        if (!(index < accessor->count && index > (patch ? patch_index(accessor, patch - 1) : -1)))
            return clv_gltf_fail(gltf, "sparse indices must rise, and stay below the count");
    }
    gltf->has_sound_patches[entry.index] = true;
    return true;
}

static bool open_accessor(clv_gltf *gltf, const json_t *json, clv_accessor *accessor)
{
    static const char *const shapes[] = {"SCALAR", "VEC2", "VEC3", "VEC4", "MAT4", NULL};
    static const int widths[] = {1, 2, 3, 4, 16};
    uint64_t count = 0;
    int shape = 0;
    if (!read_component_type(gltf, json, &accessor->type) ||
        !clv_gltf_choice(gltf, json, "type", shapes, &shape) ||
        !clv_gltf_size(gltf, json, "count", &count) ||
        !clv_gltf_flag(gltf, json, "normalized", &accessor->normalized))
        return false;
    if (count > 3 * (uint64_t)CLV_MAX_TRIANGLES)
        return clv_fail(gltf->error, CLV_ERROR_LIMIT,
                        "a count of %" PRIu64 " is past the limit of %d triangles", count,
                        CLV_MAX_TRIANGLES);
    accessor->count = (uint32_t)count;
    accessor->width = widths[shape];
    return locate(gltf, json, count, element_size(accessor), &accessor->data, &accessor->stride) &&
           open_patches(gltf, json_object_get(json, "sparse"), accessor);
}

bool clv_gltf_accessor(clv_gltf *gltf, const json_t *object, const char *key, int least, int most,
                       clv_accessor *accessor)
{
    *accessor = (clv_accessor){0};
    clv_gltf_entry entry;
    if (!clv_gltf_link(gltf, object, key, CLV_GLTF_ACCESSORS, &entry))
        return false;
    if (!entry.json)
        return true;
    return (open_accessor(gltf, entry.json, accessor) && check_patches(gltf, entry, accessor) &&
            ((accessor->width >= least && accessor->width <= most) ||
             clv_gltf_fail(gltf, "%s cannot have %d components", key, accessor->width))) ||
           clv_gltf_blame(gltf, entry);
}

bool clv_accessor_check_count(const clv_gltf *gltf, const clv_accessor *accessor, const char *what,
                              uint64_t count)
{
    return !accessor->width || accessor->count == count ||
           clv_gltf_fail(gltf, "%s has %" PRIu32 " elements, and needs %" PRIu64, what,
                         accessor->count, count);
}

static const uint8_t *find_element(const clv_accessor *accessor, uint32_t index)
{
    for (uint32_t low = 0, high = accessor->patch_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        double found = patch_index(accessor, middle);
        if (found == index)
            return accessor->patches + middle * element_size(accessor);
        if (found < index)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data ? accessor->data + index * accessor->stride : NULL;
}

void clv_accessor_get(const clv_accessor *accessor, uint32_t index, double *values)
{
    const uint8_t *element = find_element(accessor, index);
    clv_scalar type = accessor->type;
    for (int i = 0; i < accessor->width; i++) {
        double value =
            element ? clv_scalar_read(element + (size_t)i * clv_scalar_size(type), type, false) : 0;
        if (accessor->normalized && type != CLV_FLOAT32)
            value = CLV_MAX(value / clv_scalar_unit(type), -1);
        values[i] = value;
    }
}
