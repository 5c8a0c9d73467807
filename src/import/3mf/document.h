// What a 3MF package holds, as its XML says it. package.c finds the parts, parse.c and properties.c
// read a model part, and slicer.c what slicers say of it. build.c then adds it to the scene.
#ifndef CLV_IMPORT_3MF_DOCUMENT_H
#define CLV_IMPORT_3MF_DOCUMENT_H

#include "base/numbering.h"
#include "import/mesh_builder.h"
#include "import/xml.h"
#include "import/zip.h"

enum { CLV_3MF_MAX_LAYERS = 16 };

// A resource's place in the document, or CLV_NONE.
typedef uint32_t clv_3mf_ref;

typedef enum clv_3mf_kind {
    CLV_3MF_UNDEFINED, // Only named so far.
    CLV_3MF_OBJECT,
    CLV_3MF_SLICE_STACK,
    CLV_3MF_TEXTURE,
    CLV_3MF_DISPLAY,
    // The groups of properties.
    CLV_3MF_BASE_MATERIALS,
    CLV_3MF_COMPOSITES,
    CLV_3MF_COLORS,
    CLV_3MF_COORDINATES,
    CLV_3MF_MULTI,
} clv_3mf_kind;

// Properties -------------------------------------------------------------------------------------

// A group, and a member of it for each corner or end.
typedef struct clv_3mf_property {
    clv_3mf_ref group;
    uint32_t indices[3];
} clv_3mf_property;

typedef enum clv_3mf_tiling {
    CLV_3MF_WRAP,
    CLV_3MF_MIRROR,
    CLV_3MF_CLAMP,
    CLV_3MF_NO_TILING,
} clv_3mf_tiling;

typedef struct clv_3mf_texture {
    char *path;
    int tiling[2]; // clv_3mf_tiling, for u and v.
    bool is_nearest;
    bool is_looked_for;
    const clv_bytes *file; // NULL if the package lacks it.
} clv_3mf_texture;

// A display property.
typedef struct clv_3mf_finish {
    float roughness, metallic;
    bool is_translucent;
    clv_vec3 attenuation; // Of red, green and blue, for each metre.
} clv_3mf_finish;

typedef struct clv_3mf_base {
    char *name;
    clv_3mf_ref display; // Some files name it here, and not on the group.
} clv_3mf_base;

typedef struct clv_3mf_group {
    uint32_t count;
    clv_3mf_ref display, texture;
    clv_colors colors; // Of base materials and composites too.
    CLV_ARRAY(clv_3mf_base) bases;
    CLV_ARRAY(clv_uv) uvs;
    CLV_ARRAY(clv_3mf_finish) finishes;
    clv_indices layers;   // The groups that a multi-property blends.
    uint32_t multiplying; // Bit n is set if layer n multiplies.
    clv_indices indices;  // For each of its members, one in each layer.
} clv_3mf_group;

// Geometry ---------------------------------------------------------------------------------------

typedef enum clv_3mf_cap { CLV_3MF_SPHERE, CLV_3MF_HEMISPHERE, CLV_3MF_BUTT } clv_3mf_cap;

typedef enum clv_3mf_clipping {
    CLV_3MF_KEEP_ALL,
    CLV_3MF_KEEP_INSIDE,
    CLV_3MF_KEEP_OUTSIDE,
} clv_3mf_clipping;

typedef struct clv_3mf_beam {
    uint32_t vertices[2];
    double radii[2];
    int caps[2]; // clv_3mf_cap
    clv_3mf_property property;
} clv_3mf_beam;

typedef struct clv_3mf_ball {
    uint32_t vertex;
    double radius;
    clv_3mf_property property;
} clv_3mf_ball;

typedef struct clv_3mf_lattice {
    CLV_ARRAY(clv_3mf_beam) beams;
    CLV_ARRAY(clv_3mf_ball) balls;
    clv_3mf_ball usual_ball; // At each end that has no other. Its radius is 0 for none.
    int clipping;            // clv_3mf_clipping
    clv_3mf_ref clipping_mesh;
} clv_3mf_lattice;

typedef struct clv_3mf_segment {
    double from[2], to[2];
    clv_3mf_property property; // What it leaves as CLV_NONE is the object's.
} clv_3mf_segment;

typedef struct clv_3mf_slice {
    double top;
    size_t end; // Of its segments.
} clv_3mf_slice;

typedef struct clv_3mf_slice_stack {
    double bottom;
    CLV_ARRAY(clv_3mf_slice) slices;
    CLV_ARRAY(clv_3mf_segment) segments;
    clv_indices stacks; // Those that it is made of instead.
} clv_3mf_slice_stack;

// A component, or an item of the build.
typedef struct clv_3mf_instance {
    clv_3mf_ref object;
    clv_affine transform;
    bool is_modifier;
} clv_3mf_instance;

typedef CLV_ARRAY(clv_3mf_instance) clv_3mf_instances;

typedef struct clv_3mf_object {
    char *name;
    bool is_modifier; // It guides a slicer, and is not printed.
    bool is_open;     // A support or a surface, whose slices enclose nothing.
    bool is_low_resolution;
    bool has_boolean; // One that is not a union.
    clv_3mf_property property;
    clv_points vertices;
    clv_indices corners;
    CLV_ARRAY(clv_3mf_property) properties; // By triangle. Those past its end have the object's.
    CLV_ARRAY(bool) is_left_out;            // By triangle, or empty.
    clv_3mf_lattice lattice;
    clv_3mf_ref slice_stack;
    clv_3mf_instances components;

    // Once build.c has met it:
    bool is_entered, is_made;
    clv_submeshes parts;
    uint64_t node_count;
} clv_3mf_object;

// The document -----------------------------------------------------------------------------------

typedef struct clv_3mf_resource {
    clv_3mf_kind kind;
    uint32_t part, id;
    union {
        clv_3mf_object object;
        clv_3mf_slice_stack stack;
        clv_3mf_texture texture;
        clv_3mf_group group;
    };
} clv_3mf_resource;

// A member of the archive.
typedef struct clv_3mf_part {
    bool is_parsed;
    double millimetres; // In a model's unit.
    clv_bytes image;
} clv_3mf_part;

typedef struct clv_3mf {
    clv_load *load;
    clv_context *context;
    clv_error *error;
    clv_zip *zip;
    clv_3mf_part *parts;
    uint32_t root;
    CLV_ARRAY(clv_3mf_resource *) resources;
    clv_numbering ids; // Of the resources.
    clv_3mf_instances items;
    uint64_t steps_left;         // For clipping lattices and filling slices.
    char unknown_extension[128]; // The first that it requires, or "".
} clv_3mf;

static inline clv_3mf_resource *clv_3mf_at(const clv_3mf *document, clv_3mf_ref ref)
{
    return document->resources.items[ref];
}

// NULL unless there is such a resource, of this kind.
static inline clv_3mf_resource *clv_3mf_get(const clv_3mf *document, clv_3mf_ref ref,
                                            clv_3mf_kind kind)
{
    return ref != CLV_NONE && clv_3mf_at(document, ref)->kind == kind ? clv_3mf_at(document, ref)
                                                                      : NULL;
}

// document.c

// Finds a resource, or keeps a place for it. Objects are numbered apart, since some writers give a
// material the id of one.
bool clv_3mf_refer(clv_3mf *document, uint32_t part, uint32_t id, bool is_object, clv_3mf_ref *ref);
clv_3mf_ref clv_3mf_find_object(const clv_3mf *document, uint32_t part, uint32_t id);

// Fails once the work is out of all proportion to the package's size.
bool clv_3mf_spend(clv_3mf *document, uint64_t steps);

void clv_3mf_free(clv_3mf *document);

// package.c

// CLV_NONE if the package lacks it.
uint32_t clv_3mf_find_part(const clv_3mf *document, const char *uri);

bool clv_3mf_read_xml(clv_3mf *document, uint32_t part, const clv_xml_rule *rules, void *user);

// Reads the resource's part if need be, and fails unless it is of this kind.
bool clv_3mf_require(clv_3mf *document, clv_3mf_ref ref, clv_3mf_kind kind);

// parse.c, slicer.c and build.c

bool clv_3mf_parse_model(clv_3mf *document, uint32_t part);
bool clv_3mf_read_slicer_settings(clv_3mf *document);
bool clv_3mf_build(clv_3mf *document);

#endif
