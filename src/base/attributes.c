#include "base/attributes.h"

#include "base/memory.h"
#include "base/pool.h"

_Static_assert(CLV_ATTRIBUTE_COUNT <= 32, "a clv_attribute_set has a bit for each");

void clv_attribute_clear(clv_attribute attribute, void *values, size_t count)
{
    int byte = clv_attribute_kind_of(attribute) == CLV_KIND_COLOR ? 0xFF : 0;
    memset(values, byte, count * clv_attribute_size(attribute));
}

static inline void gather(char *to, const char *from, size_t size, const uint32_t *sources,
                          size_t count)
{
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + sources[i] * size, size);
}

// Each row gets a loop of its own, in which the size is a constant and memcpy() a move.
void clv_attribute_gather(clv_attribute attribute, void *to, const void *from,
                          const uint32_t *sources, size_t count)
{
#define ROW(row, member, tag, kind, size)                                                          \
    if (attribute == (row))                                                                        \
        gather(to, from, size, sources, count);
    CLV_VERTEX_ATTRIBUTES(ROW)
#undef ROW
}

clv_attribute_set clv_vertices_attributes(const clv_vertex_arrays arrays)
{
    clv_attribute_set set = 0;
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (arrays[attribute])
            set |= clv_attribute_bit(attribute);
    return set;
}

bool clv_vertices_resize(clv_context *context, clv_vertex_arrays arrays, clv_attribute_set set,
                         size_t count)
{
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        if (!(set & clv_attribute_bit(attribute)))
            continue;
        size_t size = clv_attribute_size(attribute);
        char *values = clv_realloc(context, arrays[attribute], count + 1, size);
        if (!values)
            return false;
        memset(values + count * size, 0, size);
        arrays[attribute] = values;
    }
    return true;
}

typedef struct attribute_gathering {
    clv_attribute attribute;
    char *to;
    const void *from;
    const uint32_t *sources;
} attribute_gathering;

static void gather_slice(void *data, clv_slice slice)
{
    const attribute_gathering *job = data;
    clv_attribute_gather(job->attribute, job->to + slice.first * clv_attribute_size(job->attribute),
                         job->from, job->sources + slice.first, slice.end - slice.first);
}

bool clv_vertices_reorder(clv_context *context, clv_vertex_arrays arrays, const uint32_t *sources,
                          size_t count)
{
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        void *old = arrays[attribute];
        if (!old)
            continue;
        arrays[attribute] = NULL;
        bool allocated = clv_vertices_resize(context, arrays, clv_attribute_bit(attribute), count);
        if (allocated)
            clv_parallel_slices(context, count, gather_slice,
                                &(attribute_gathering){attribute, arrays[attribute], old, sources});
        clv_free(context, old);
        if (!allocated)
            return false;
    }
    return true;
}

void clv_vertices_free(clv_context *context, clv_vertex_arrays arrays)
{
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        clv_free(context, arrays[attribute]);
        arrays[attribute] = NULL;
    }
}

static void mix_floats(const float *values, size_t width, const clv_vertex_mix *mix, float *out)
{
    for (size_t i = 0; i < width; i++) {
        double sum = 0;
        for (int k = 0; k < mix->count; k++)
            sum += values[mix->vertices[k] * width + i] * mix->weights[k];
        out[i] = (float)sum;
    }
}

static clv_vec3f mix_unit_vectors(const clv_vec3f *vectors, const clv_vertex_mix *mix)
{
    clv_vec3 sum = {0, 0, 0};
    for (int k = 0; k < mix->count; k++)
        sum = clv_add(sum, clv_scale(clv_widen(vectors[mix->vertices[k]]), mix->weights[k]));
    return clv_length(sum) > 0 ? clv_narrow(clv_normalize(sum)) : vectors[mix->vertices[0]];
}

static uint32_t mix_colors(const uint32_t *colors, const clv_vertex_mix *mix)
{
    uint32_t mixed = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        double sum = 0.5;
        for (int k = 0; k < mix->count; k++)
            sum += (colors[mix->vertices[k]] >> shift & 255) * mix->weights[k];
        mixed |= (uint32_t)clv_clamp(sum, 0, 255) << shift;
    }
    return mixed;
}

void clv_vertices_interpolate(const clv_vertex_arrays to, size_t vertex,
                              const clv_vertex_arrays from, const clv_vertex_mix *mix)
{
    for (clv_attribute attribute = CLV_POSITIONS + 1; attribute < CLV_ATTRIBUTE_COUNT;
         attribute++) {
        if (!from[attribute])
            continue;
        void *value = clv_vertex_value(to, attribute, vertex);
        switch (clv_attribute_kind_of(attribute)) {
        case CLV_KIND_FLOATS:
        case CLV_KIND_TANGENT:
            mix_floats(from[attribute], clv_attribute_size(attribute) / sizeof(float), mix, value);
            break;
        case CLV_KIND_UNIT_VECTOR:
            *(clv_vec3f *)value = mix_unit_vectors(from[attribute], mix);
            break;
        case CLV_KIND_COLOR:
            *(uint32_t *)value = mix_colors(from[attribute], mix);
            break;
        }
    }
}

void clv_tangents_turn(clv_tangent *tangents, size_t count, const clv_affine *map)
{
    float mirror = clv_affine_determinant(map) < 0 ? -1 : 1;
    for (clv_tangent *own = tangents; own < tangents + count; own++) {
        clv_vec3 turned = clv_map_direction(map, clv_widen(own->direction));
        own->direction =
            isnormal(clv_length(turned)) ? clv_narrow(clv_normalize(turned)) : (clv_vec3f){0};
        own->handedness *= mirror;
    }
}
