// A glTF file's JSON and the bytes that it refers to, with every type, index and length checked.
#ifndef CLV_IMPORT_GLTF_DOCUMENT_H
#define CLV_IMPORT_GLTF_DOCUMENT_H

#include "import/helper/helper.h"
#include "import/scalar.h"
#include "import/textures.h"

#include <jansson.h>

typedef enum clv_gltf_table {
    CLV_GLTF_ACCESSORS,
    CLV_GLTF_ANIMATIONS,
    CLV_GLTF_BUFFERS,
    CLV_GLTF_VIEWS,
    CLV_GLTF_CAMERAS,
    CLV_GLTF_IMAGES,
    CLV_GLTF_LIGHTS,
    CLV_GLTF_MATERIALS,
    CLV_GLTF_MESHES,
    CLV_GLTF_NODES,
    CLV_GLTF_SAMPLERS,
    CLV_GLTF_SCENES,
    CLV_GLTF_SKINS,
    CLV_GLTF_TEXTURES,
    CLV_GLTF_TABLES,
} clv_gltf_table;

// An object in one of the file's top-level arrays.
typedef struct clv_gltf_entry {
    const json_t *json; // NULL for none.
    clv_gltf_table table;
    uint32_t index;
} clv_gltf_entry;

typedef struct clv_gltf_span {
    const uint8_t *bytes;
    size_t size;
} clv_gltf_span;

typedef struct clv_gltf {
    clv_load *load;
    clv_error *error;
    bool is_version_1; // Which is another format, and is why it could not be opened.
    json_t *root;
    const json_t *tables[CLV_GLTF_TABLES];
    clv_gltf_span binary_chunk;      // Of a GLB file.
    clv_helper draco;                // One helper decodes all the compressed primitives.
    clv_gltf_span *buffers, *images; // What their URIs gave, read at first use.
    clv_gltf_span *unpacked_views;   // Those that meshopt packs, likewise.
    CLV_ARRAY(clv_bytes) blocks;     // Owns those bytes. URIs that give the same share a block.
    clv_index block_keys;
    uint64_t unpacked_bytes;
    bool *has_sound_patches; // For each accessor, once its sparse indices are checked.
} clv_gltf;

// Parses a .gltf or .glb file, which must outlast `gltf`. Close it after a failure too.
bool clv_gltf_open(clv_load *load, clv_bytes file, clv_gltf *gltf);
void clv_gltf_close(clv_gltf *gltf);

// Fields ------------------------------------------------------------------------------------------
// An `object` may be NULL. A field that is absent leaves the result as it was, and one of the wrong
// kind is an error.

bool clv_gltf_find_tables(clv_gltf *gltf);

static inline uint32_t clv_gltf_count(const clv_gltf *gltf, clv_gltf_table table)
{
    return (uint32_t)json_array_size(gltf->tables[table]);
}

static inline clv_gltf_entry clv_gltf_at(const clv_gltf *gltf, clv_gltf_table table, uint32_t index)
{
    return (clv_gltf_entry){json_array_get(gltf->tables[table], index), table, index};
}

// Puts the entry's place, such as "meshes[2]", before the message of a failed call.
void clv_gltf_place(const clv_gltf *gltf, clv_gltf_entry entry);

// Macros, so that static analysis can see the result.
#define clv_gltf_blame(gltf, entry) (clv_gltf_place(gltf, entry), false)
#define clv_gltf_fail(gltf, ...) clv_fail((gltf)->error, CLV_ERROR_FORMAT, __VA_ARGS__)

bool clv_gltf_number(const clv_gltf *gltf, const json_t *object, const char *key, double *value);
bool clv_gltf_numbers(const clv_gltf *gltf, const json_t *object, const char *key, double *values,
                      size_t count);
bool clv_gltf_size(const clv_gltf *gltf, const json_t *object, const char *key, uint64_t *value);
bool clv_gltf_flag(const clv_gltf *gltf, const json_t *object, const char *key, bool *value);
bool clv_gltf_array(const clv_gltf *gltf, const json_t *object, const char *key,
                    const json_t **array);

// A string from a list that ends with NULL, as its index.
bool clv_gltf_choice(const clv_gltf *gltf, const json_t *object, const char *key,
                     const char *const *choices, int *index);

// The entry that a number names. It is none if the number is absent.
bool clv_gltf_follow(const clv_gltf *gltf, const json_t *number, clv_gltf_table table,
                     clv_gltf_entry *entry);

static inline bool clv_gltf_link(const clv_gltf *gltf, const json_t *object, const char *key,
                                 clv_gltf_table table, clv_gltf_entry *entry)
{
    return clv_gltf_follow(gltf, json_object_get(object, key), table, entry);
}

// These give NULL for none.
static inline const json_t *clv_gltf_extension(const json_t *object, const char *name)
{
    return json_object_get(json_object_get(object, "extensions"), name);
}

static inline const char *clv_gltf_name(const json_t *object)
{
    return json_string_value(json_object_get(object, "name"));
}

// Bytes -------------------------------------------------------------------------------------------

// Notes the file of every buffer and image, used or not.
bool clv_gltf_note_files(const clv_gltf *gltf);

// The bytes of the "bufferView" of `object`, or none; and its stride, or 0.
bool clv_gltf_view(clv_gltf *gltf, const json_t *object, clv_gltf_span *span, uint64_t *stride);

// Where the image of a texture is. The picture's name lies in `name`, or is NULL for no texture.
bool clv_gltf_picture(clv_gltf *gltf, clv_gltf_entry texture, clv_path *name,
                      clv_image_source *picture);

// Accessors ---------------------------------------------------------------------------------------

typedef struct clv_accessor {
    uint32_t count;
    int width;           // The components of an element; 0 for an accessor that is absent.
    const uint8_t *data; // NULL stands for zeros.
    size_t stride;
    clv_scalar type;
    bool normalized;
    // The elements that a sparse accessor replaces, by rising index.
    uint32_t patch_count;
    clv_scalar patch_index_type;
    const uint8_t *patch_indices, *patches;
} clv_accessor;

// The accessor that `key` names, whose elements must have from `least` to `most` components.
bool clv_gltf_accessor(clv_gltf *gltf, const json_t *object, const char *key, int least, int most,
                       clv_accessor *accessor);

// Fails unless an accessor that is present has `count` elements.
bool clv_accessor_check_count(const clv_gltf *gltf, const clv_accessor *accessor, const char *what,
                              uint64_t count);

static inline bool clv_accessor_has_data(const clv_accessor *accessor)
{
    return accessor->data || accessor->patch_count;
}

// Writes `width` values.
void clv_accessor_get(const clv_accessor *accessor, uint32_t index, double *values);

// Whether its elements are just the values of `type` that lie at `data`, for a faster loop.
static inline bool clv_accessor_is_plain(const clv_accessor *accessor, clv_scalar type)
{
    return accessor->data && accessor->type == type && !accessor->patch_count &&
           (type == CLV_FLOAT32 || !accessor->normalized);
}

#endif
