/// Reading models, maps, scenes and pictures from files.
#ifndef CLEAVE_IMPORT_H
#define CLEAVE_IMPORT_H

#include <cleave/scene.h>

typedef struct clv_load_def {
    size_t struct_size;
    /// More places for a map's textures. Each is NULL, or a list of paths that ends with NULL.
    const char *const *wads;
    const char *const *texture_folders;
    const char *const *palettes;
    float crease_angle; ///< For meshes without normals; see clv_mesh_def.
    /// More folders that models and maps may read from: NULL, or a list that ends with NULL.
    const char *const *allow;
    /// The name of the glTF material variant to show, or NULL. It is an error if a model has other
    /// variants but not this, and a warning if none has any.
    const char *variant;
    /// For clv_scene_load_memory(): gives the contents and `*size` of a file that the input names,
    /// or NULL if there is none. They are copied before the next call. It is called once for a
    /// path, from any thread but from one at a time, and must not use the scene. Paths start from
    /// the folder of the input's `name`, and have slashes and no "." or inner "..". May be NULL.
    const void *(*read_file)(void *user, const char *path, size_t *size);
    void *user;
    /// Keeps the faces of a sealed `.map` that point into the void, and warns of no leak.
    bool outside;
    uint8_t padding[7];
} clv_load_def;

/// No more places, and the `crease_angle` of a mesh.
CLV_API clv_load_def clv_load_def_default(void);
CLV_API clv_load_def *clv_load_def_init(clv_load_def *def, size_t size);
#define clv_load_def_default() CLV_DEFAULT(clv_load_def, sizeof(clv_load_def))

/// Adds a model, a level, a `.json` scene or a `.clv` file, known by its extension, under a new
/// child of `parent`, which it returns. The first file also gives the scene its settings. What is
/// missing or unsupported becomes one of the scene's warnings. After a failure the scene draws
/// what it drew before.
///
/// A model or a map reads only what lies, once links are resolved, under its own folder, a
/// `textures` folder beside it or an ancestor, or a folder of `def`; a level also reads its
/// game's WADs, packs, palette, skyboxes and shader scripts. One in a pack has a path such as
/// "pak0.pk3:maps/dm1.bsp". A `.json` scene may name any file, so load none that you do not trust.
CLV_API clv_node_id clv_scene_load(clv_scene *scene, clv_node_id parent, const char *path,
                                   const clv_load_def *def, clv_error *error);

/// The same from `size` bytes, which are not kept. `name` stands for their path, and its extension
/// tells their format. No file is read from the disk: `read_file` is asked for each, within the
/// same folders, and the paths in `def` are its paths too.
CLV_API clv_node_id clv_scene_load_memory(clv_scene *scene, clv_node_id parent, const char *name,
                                          const void *bytes, size_t size, const clv_load_def *def,
                                          clv_error *error);

/// The extensions that have a reader of their own, such as "glb", from 0 on; NULL past the last.
/// Assimp is tried for any other. A static string.
CLV_API const char *clv_input_extension(int index);

/// Defines a layer for each `cull-bin NAME ORDER TYPE` line of a file, and ignores the other lines.
CLV_API bool clv_scene_load_bins(clv_scene *scene, const char *path, clv_error *error);

/// The same, and on success adds to `*defined` each layer that the file names, changed or not.
CLV_API bool clv_scene_load_layers(clv_scene *scene, const char *path, clv_layers *defined,
                                   clv_error *error);

/// Reads an equirectangular Radiance picture (.hdr), and gives it to clv_environment_set().
CLV_API bool clv_environment_load(clv_scene *scene, const char *path, clv_error *error);

/// Applies a rule, "GLOB:key=value,...", to each input file, node, mesh and material whose name
/// matches in any letter case. The keys are a scene file's material keys. A pattern that matches
/// nothing adds a warning. No tree is rebuilt, and a failure changes nothing.
CLV_API bool clv_scene_style(clv_scene *scene, const char *rule, clv_error *error);

/// Reads a PNG, JPEG, WebP, TGA or BMP file as RGBA, with its stored values and no colour
/// management. Free the pixels with clv_image_free().
CLV_API bool clv_image_load(clv_context *context, const char *path, clv_image *image,
                            clv_error *error);

/// The same from `size` bytes.
CLV_API bool clv_image_load_memory(clv_context *context, const void *bytes, size_t size,
                                   clv_image *image, clv_error *error);

#endif
