// The attributes that a vertex may have, and what is done alike to each of them.
#ifndef CLV_BASE_ATTRIBUTES_H
#define CLV_BASE_ATTRIBUTES_H

#include "base/vector.h"

// The bitangent is `handedness` times normal x direction. A zero direction stands for none.
typedef struct clv_tangent {
    clv_vec3f direction;
    float handedness;
} clv_tangent;

// How a value is held, mixed and placed, and what it is in a part that lacks the attribute.
typedef enum clv_attribute_kind {
    CLV_KIND_FLOATS,      // Finite, and 0 where lacking. Of these, transforms move only positions.
    CLV_KIND_UNIT_VECTOR, // A clv_vec3f, which is 0 where lacking.
    CLV_KIND_TANGENT,     // A clv_tangent: floats, which transforms turn.
    CLV_KIND_COLOR,       // As from clv_pack_rgba(), and white where lacking.
} clv_attribute_kind;

// A row gives the attribute; its member of clv_mesh_def; the tag of its record in a .clv file; its
// kind; and the bytes of one value.
//
// With a row, an attribute is taken from the caller, welded, split at creases, merged, interpolated
// where a polygon gains a corner, and stored.
#define CLV_VERTEX_ATTRIBUTES(ROW)                                                                 \
    ROW(CLV_POSITIONS, positions, "posn", CLV_KIND_FLOATS, sizeof(clv_vec3f))                      \
    ROW(CLV_NORMALS, normals, "norm", CLV_KIND_UNIT_VECTOR, sizeof(clv_vec3f))                     \
    ROW(CLV_UVS, uvs, "uvs0", CLV_KIND_FLOATS, sizeof(clv_uv))                                     \
    ROW(CLV_SECOND_UVS, second_uvs, "uvs1", CLV_KIND_FLOATS, sizeof(clv_uv))                       \
    ROW(CLV_COLORS, colors, "rgba", CLV_KIND_COLOR, sizeof(uint32_t))                              \
    ROW(CLV_TANGENTS, tangents, "tang", CLV_KIND_TANGENT, sizeof(clv_tangent))

#define CLV_ATTRIBUTE_ENUMERATOR(attribute, ...) attribute,
typedef enum clv_attribute {
    CLV_VERTEX_ATTRIBUTES(CLV_ATTRIBUTE_ENUMERATOR) CLV_ATTRIBUTE_COUNT
} clv_attribute;

#define CLV_ATTRIBUTE_NAME(attribute, member, ...) #member,
static inline const char *clv_attribute_name(clv_attribute attribute)
{
    static const char *const names[] = {CLV_VERTEX_ATTRIBUTES(CLV_ATTRIBUTE_NAME)};
    return names[attribute];
}

#define CLV_ATTRIBUTE_KIND(attribute, member, tag, kind, size) kind,
static inline clv_attribute_kind clv_attribute_kind_of(clv_attribute attribute)
{
    static const clv_attribute_kind kinds[] = {CLV_VERTEX_ATTRIBUTES(CLV_ATTRIBUTE_KIND)};
    return kinds[attribute];
}

#define CLV_ATTRIBUTE_SIZE(attribute, member, tag, kind, size) size,
static inline size_t clv_attribute_size(clv_attribute attribute)
{
    static const size_t sizes[] = {CLV_VERTEX_ATTRIBUTES(CLV_ATTRIBUTE_SIZE)};
    return sizes[attribute];
}

// Room for all of one vertex.
#define CLV_ATTRIBUTE_BYTES(attribute, member, tag, kind, size) char member[size];
typedef struct clv_whole_vertex {
    CLV_VERTEX_ATTRIBUTES(CLV_ATTRIBUTE_BYTES)
} clv_whole_vertex;

typedef uint32_t clv_attribute_set;

static inline clv_attribute_set clv_attribute_bit(clv_attribute attribute)
{
    return 1U << attribute;
}

// Gives `count` values the default of the attribute's kind.
void clv_attribute_clear(clv_attribute attribute, void *values, size_t count);

// to[i] = from[sources[i]]
void clv_attribute_gather(clv_attribute attribute, void *to, const void *from,
                          const uint32_t *sources, size_t count);

// Moves tangents with their surface. A mirror changes their handedness.
void clv_tangents_turn(clv_tangent *tangents, size_t count, const clv_affine *map);

// The values of some vertices, by attribute. An absent attribute's are NULL.
typedef void *clv_vertex_arrays[CLV_ATTRIBUTE_COUNT];

static inline void *clv_vertex_value(const clv_vertex_arrays arrays, clv_attribute attribute,
                                     size_t vertex)
{
    return (char *)arrays[attribute] + vertex * clv_attribute_size(attribute);
}

clv_attribute_set clv_vertices_attributes(const clv_vertex_arrays arrays);

// Allocates or resizes the arrays of `set`, for `count` vertices and one of zeros after them. When
// memory runs out, this and the next are false, and the arrays are fit only to be freed.
bool clv_vertices_resize(clv_context *context, clv_vertex_arrays arrays, clv_attribute_set set,
                         size_t count);

// Replaces the vertices by `count` others, of which the nth is a copy of vertex `sources[n]`.
bool clv_vertices_reorder(clv_context *context, clv_vertex_arrays arrays, const uint32_t *sources,
                          size_t count);

void clv_vertices_free(clv_context *context, clv_vertex_arrays arrays);

// A point between two or three vertices, by its barycentric coordinates.
typedef struct clv_vertex_mix {
    int count;
    uint32_t vertices[3];
    double weights[3];
} clv_vertex_mix;

// Sets all of a vertex but its position, which the caller knows more exactly.
void clv_vertices_interpolate(const clv_vertex_arrays to, size_t vertex,
                              const clv_vertex_arrays from, const clv_vertex_mix *mix);

#endif
