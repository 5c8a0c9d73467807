// Wavefront OBJ: parse.c reads the statements, mtl.c the materials, and obj.c makes objects of
// them. ending.c tells a file that was cut short, and blocks.c only makes parse.c faster.
#ifndef CLV_IMPORT_OBJ_OBJ_H
#define CLV_IMPORT_OBJ_OBJ_H

#include "import/cache.h"
#include "import/obj/elements.h"
#include "import/textures.h"

// The caller frees `obj`, which starts zeroed, after a failure too.
bool clv_obj_parse(clv_load *load, clv_bytes file, clv_obj *obj);

// What the parser saw of a file, besides its elements.
typedef struct clv_obj_ending {
    clv_scanner text;
    uint64_t primitive_count;
    bool names_material, uses_last_vertex;
    bool loses_color; // The last vertex has none, though others do.
} clv_obj_ending;

// Fails if the file was cut short, and warns if it may have been.
bool clv_obj_check_ending(clv_load *load, const clv_obj *obj, const clv_obj_ending *ending);

// A `map_` statement.
typedef struct clv_mtl_map {
    char *path; // NULL for none.
    double scale[3], offset[3], bump_scale;
    clv_mask channel; // Of an opacity map.
    bool clamp;
    bool changes_range; // By `-mm`.
} clv_mtl_map;

enum {
    CLV_MTL_COLOR,
    CLV_MTL_OPACITY,
    CLV_MTL_EMISSIVE,
    CLV_MTL_ROUGHNESS,
    CLV_MTL_METALLIC,
    CLV_MTL_SPECULAR,
    CLV_MTL_BUMP,
    CLV_MTL_MAPS
};

typedef struct clv_mtl {
    clv_material def;
    clv_mtl_map maps[CLV_MTL_MAPS];
    double opacity, transparency;        // `d` and `Tr`; NaN if not given.
    clv_material_id id;                  // CLV_NONE until a face uses it.
    double roughness, metallic, ambient; // `Pr`, `Pm` and `Ka`, likewise.
    int illumination;
    const char *unread_map; // A statement whose picture is not drawn, or NULL.
    bool is_from_blender;
} clv_mtl;

// The colour and opacity maps become one texture, which this one places.
static inline const clv_mtl_map *clv_mtl_main_map(const clv_mtl *mtl)
{
    return &mtl->maps[mtl->maps[CLV_MTL_COLOR].path ? CLV_MTL_COLOR : CLV_MTL_OPACITY];
}

// The materials of all of a model's libraries. Empty when zeroed.
typedef struct clv_mtl_set {
    CLV_ARRAY(clv_mtl) materials;
    clv_index names, files;
    clv_texture_batch textures;
    size_t bad_lines;
    bool lacks_a_file;
} clv_mtl_set;

// clv_load_note() for a name as these files write it.
bool clv_obj_note(clv_load *load, const char *referrer, clv_word name);

// Reads the libraries that one `mtllib` statement names. A missing one is a warning.
bool clv_mtl_read(clv_load *load, clv_word names, clv_mtl_set *set);

// Reads the library that has the model's own name, if there is one.
bool clv_mtl_read_namesake(clv_load *load, clv_mtl_set *set);

// Adds a material to the scene at its first use. One that is not defined gives NULL and a warning.
bool clv_mtl_use(clv_load *load, clv_mtl_set *set, clv_word name, const clv_mtl **material);

void clv_mtl_free(clv_context *context, clv_mtl_set *set);

#endif
