/// Writing pictures, figures and meshes.
#ifndef CLEAVE_EXPORT_H
#define CLEAVE_EXPORT_H

#include <cleave/render.h>
#include <cleave/warnings.h>

/// Writes an 8-bit PNG: RGB if every pixel is opaque, else RGBA. The bytes depend on the pixels
/// alone.
CLV_API bool clv_png_write(clv_context *context, const clv_image *image, clv_writer writer,
                           clv_error *error);

/// The same, to a clv_file at `path`.
CLV_API bool clv_png_save(clv_context *context, const clv_image *image, const char *path,
                          clv_error *error);

typedef enum clv_picture_format {
    CLV_PICTURE_PNG,
    CLV_PICTURE_JPEG, ///< What is not opaque is laid over white.
    CLV_PICTURE_GIF,  ///< 255 colours a frame. A pixel under half opaque is clear, and any other
                      ///< opaque.
    CLV_PICTURE_WEBP,
} clv_picture_format;

typedef struct clv_picture_def {
    size_t struct_size;
    double dpi; ///< Pixels to the inch, which a PNG or a JPEG records: from 1 to 65,535, or 0.
    double fps; ///< Of a movie. A GIF plays no faster than 50, and a WebP than 1,000.
    clv_picture_format format;
    int quality; ///< From 1 to 100. With 0, a JPEG has 92 and a WebP is lossless.
} clv_picture_def;

/// A PNG with no `dpi`, at 30 frames a second.
CLV_API clv_picture_def clv_picture_def_default(void);
CLV_API clv_picture_def *clv_picture_def_init(clv_picture_def *def, size_t size);
#define clv_picture_def_default() CLV_DEFAULT(clv_picture_def, sizeof(clv_picture_def))

/// Writes one picture. GIF and WebP load their libraries, and fail with CLV_ERROR_UNSUPPORTED
/// without them.
CLV_API bool clv_picture_write(clv_context *context, const clv_image *image,
                               const clv_picture_def *def, clv_writer writer, clv_error *error);

/// A GIF or a WebP that plays in an endless loop. Add frames of one size, and then finish it, once.
/// After a failure it can only be destroyed.
typedef struct clv_movie clv_movie;

CLV_API clv_movie *clv_movie_create(clv_context *context, const clv_picture_def *def,
                                    clv_writer writer, clv_error *error);
CLV_API bool clv_movie_add(clv_movie *movie, const clv_image *image, clv_error *error);
CLV_API bool clv_movie_finish(clv_movie *movie, clv_error *error);
CLV_API void clv_movie_destroy(clv_movie *movie);

typedef struct clv_export_def {
    size_t struct_size;
    /// Hears of each thing that the format cannot hold, before what it concerns is written.
    /// Returning false makes it an error, CLV_ERROR_UNSUPPORTED. May be NULL.
    bool (*warn)(void *user, const char *message);
    void *user;
    /// The same with the warning's kind. If it is set, it is called in place of `warn`.
    bool (*on_warning)(void *user, clv_warning warning, const char *message);
    /// The page of an SVG or a PDF, in millimetres, from 1 to 5,080. The figure is scaled to fit,
    /// and centred. One that is 0 follows from the other; with both 0, there are 96 pixels to the
    /// inch.
    double page_width, page_height;
} clv_export_def;

/// All zero.
CLV_API clv_export_def clv_export_def_default(void);
CLV_API clv_export_def *clv_export_def_init(clv_export_def *def, size_t size);
#define clv_export_def_default() CLV_DEFAULT(clv_export_def, sizeof(clv_export_def))

/// Writes what `view` shows of a compiled scene as a vector figure, in exact order, with its
/// textures and smooth colours, and without what opaque surfaces hide. The bytes depend on the
/// scene and the view alone. The `world` layer needs no tree, and the view's `sort` is ignored.
/// Where faces overlap heavily, it warns, and may keep hidden faces and leave seams. A scene that
/// even so needs a million pieces fails with CLV_ERROR_LIMIT. Warnings and that limit come before
/// any byte is written.
CLV_API bool clv_svg_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                           clv_writer writer, clv_error *error);

/// The same figure as one page of PDF 1.4, with its transparency. It holds no date and no name.
CLV_API bool clv_pdf_write(const clv_scene *scene, const clv_view *view, const clv_export_def *def,
                           clv_writer writer, clv_error *error);

typedef enum clv_model_format { CLV_MODEL_GLB, CLV_MODEL_OBJ, CLV_MODEL_PLY } clv_model_format;

/// A format's extension, such as "glb", or NULL past the last. A static string.
CLV_API const char *clv_model_format_name(clv_model_format format);

/// Writes a compiled scene's polygons, split so that they are in order from far to near for the
/// camera of `view`. Nothing is culled. Of the view's other fields, only `time`, `orbit`, `layers`,
/// `opacity`, `cull` and `filter` count. An OBJ written this way has no material library.
CLV_API bool clv_model_write(const clv_scene *scene, const clv_view *view, clv_model_format format,
                             const clv_export_def *def, clv_writer writer, clv_error *error);

/// The same, to a clv_file at `path`. An OBJ gets its MTL file and its textures beside it, named
/// after it. They replace only those of an earlier export that are unedited and that neither the
/// scene nor another OBJ in the folder uses; otherwise they take the next free name. A failure
/// leaves all the old files.
CLV_API bool clv_model_save(const clv_scene *scene, const clv_view *view, clv_model_format format,
                            const clv_export_def *def, const char *path, clv_error *error);

/// Whether a program that chose the name `path` itself may write there: nothing has that name, or a
/// picture, figure or compiled scene that cleave wrote and that nobody has changed since. Each of
/// those ends with a checksum that shows it. A symbolic link is never replaceable.
CLV_API bool clv_output_is_replaceable(const char *path);

/// Makes a file with no room for a checksum, such as raw pixels, replaceable for as long as it
/// stays as it is. The checksum goes beside it, in `.NAME.cleave`.
CLV_API bool clv_output_mark(clv_context *context, const char *path, clv_error *error);

#endif
