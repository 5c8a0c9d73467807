/// Errors, memory, threads and plain value types.
///
/// Errors. A call that can fail takes `clv_error *error` last, which may be NULL. On failure it
/// returns false, NULL or CLV_NONE, fills `error` and leaks nothing. The library never prints,
/// exits or keeps global state.
///
/// Ownership. What `clv_x_create` returns, you free with `clv_x_destroy`, which accepts NULL.
/// Strings and arrays that you pass are copied. Those that a getter returns are borrowed, and last
/// until their owner is next changed.
///
/// Threads. Any number of threads may use an object through const pointers. A call that takes a
/// non-const pointer needs the object to itself, except for clv_context, which is always shareable.
///
/// Growth. A struct gains fields only at its end, and only if the library knows the size that your
/// program was compiled with. It reads and writes no further than that. A field that you do not
/// know has its default in a new thing, and keeps its value in one that you change.
/// - A struct that starts with `struct_size` says its own size, so get it from its `_default()`,
///   even to have it filled. NULL in place of options means all defaults. A size that no such
///   struct can have, as 0, fails with CLV_ERROR_ARGUMENT, and one from newer headers than the
///   library with CLV_ERROR_UNSUPPORTED. A call that takes no `error` just returns false.
/// - The size of an array's elements is in the struct that points to it: `immediate_size`.
/// - What the library lends through a pointer, as clv_item, has the library's own size.
/// - No other struct ever changes. What clv_sampler, clv_pass or clv_outline would gain goes at the
///   end of the struct that holds it.
///
/// Defaults. `clv_x_init(&x, sizeof x)` fills that many bytes and returns `&x`. In C and C++,
/// `clv_x_default()` is a macro that calls it. Other languages find a function of that name too. It
/// cannot know its caller's size, so it always returns just the fields of version 0.2.0, with their
/// size in `struct_size`. A binding that declares later fields calls `clv_x_init()`.
#ifndef CLEAVE_BASE_H
#define CLEAVE_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#define CLV_VERSION "0.2.0"

#ifdef __cplusplus
#define CLV_API extern "C" __attribute__((visibility("default")))
#else
#define CLV_API __attribute__((visibility("default")))
#endif

/// The value of a temporary that `type`_init() has filled, given the caller's sizes.
#ifdef __cplusplus
#define CLV_DEFAULT(type, ...)                                                                     \
    type(*type##_init(const_cast<type *>(&static_cast<const type &>(type())), __VA_ARGS__))
#else
#define CLV_DEFAULT(type, ...) (*type##_init(&(type){0}, __VA_ARGS__))
#endif

/// The id of nothing.
#define CLV_NONE UINT32_MAX

/// Going past a limit fails at once with CLV_ERROR_LIMIT.
enum {
    /// Triangles, lines and points in a scene. A mesh counts for each node that draws it, but only
    /// once if it has 32 triangles or more and no `close_junctions`, since those nodes can share
    /// it.
    CLV_MAX_TRIANGLES = 50000000,
    CLV_MAX_INSTANCED_TRIANGLES = 2000000000, ///< The same, counting every instance.
    CLV_MAX_IMAGE_SIDE = 16384,               ///< Pixels on a side of a picture or a texture.
    CLV_MAX_TEXELS = 1 << 29,   ///< In a scene's textures, when an image is decoded for it.
    CLV_MAX_NESTING = 4096,     ///< Levels of nodes, or of included scenes.
    CLV_MAX_LAYERS = 64,        ///< In a scene, the built-in ones included.
    CLV_MAX_NODES = 2000000,    ///< In a scene, counting every copy.
    CLV_MAX_LIGHTS = 100000,    ///< In a scene, counting every copy.
    CLV_MAX_SHADOW_LIGHTS = 64, ///< That one camera sees, when they cast shadows.
    CLV_MAX_CORNERS = 250000,   ///< Of one face.
};

/// The version of the library in use, which may be newer than CLV_VERSION. A static string.
CLV_API const char *clv_version(void);

typedef enum clv_error_code {
    CLV_OK,
    CLV_ERROR_MEMORY,      ///< An allocation failed.
    CLV_ERROR_ARGUMENT,    ///< A value is out of range, or an id names nothing.
    CLV_ERROR_IO,          ///< A file could not be read or written.
    CLV_ERROR_FORMAT,      ///< A file is damaged, cut short or not what its name says.
    CLV_ERROR_UNSUPPORTED, ///< Valid, but beyond this version or this processor.
    CLV_ERROR_LIMIT,       ///< Past a stated limit.
    CLV_ERROR_STATE,       ///< The scene has geometry that clv_compile() has not seen.
    CLV_ERROR_CANCELLED,   ///< The progress callback asked to stop.
} clv_error_code;

typedef struct clv_error {
    clv_error_code code;
    char message[1020]; ///< The place, the fault and the value, on one line.
} clv_error;

/// Steps over one UTF-8 character of a string, or over one stray byte, whose `code` is U+FFFD, and
/// says whether it is safe to show. Control characters, line separators, bidirectional controls and
/// stray bytes are not. Errors and warnings hold none, but a name from a file may. `*text` must not
/// be at the string's end, and `code` may be NULL.
CLV_API bool clv_text_next(const char **text, uint32_t *code);

typedef struct clv_vec3 {
    double x, y, z;
} clv_vec3;

/// An affine map, by rows: x' = m[0][0] x + m[0][1] y + m[0][2] z + m[0][3].
typedef struct clv_affine {
    double m[3][4];
} clv_affine;

/// sRGB-encoded channels from 0 to 1, with straight alpha.
typedef struct clv_color {
    float r, g, b, a;
} clv_color;

/// The order of a pixel's four bytes in memory.
typedef enum clv_channels { CLV_RGBA, CLV_BGRA, CLV_ARGB, CLV_ABGR } clv_channels;

/// Pixels, top row first: 8-bit sRGB with straight alpha. The struct does not own them.
typedef struct clv_image {
    uint8_t *pixels;
    int width, height;
    ptrdiff_t pitch; ///< Bytes from one row to the next; negative for bottom-up memory.
    clv_channels channels;
} clv_image;

typedef struct clv_context_def {
    size_t struct_size;
    void *user; ///< Passed to each callback.
    /// Works like realloc, and like free when `bytes` is 0. It may fail, is called from any thread
    /// and must align as malloc does. NULL uses the C library.
    void *(*reallocate)(void *user, void *block, size_t bytes);
    /// Hears how far a long `task` has come, from 0 to 1; returning false cancels it. It is called
    /// from any thread, but from one at a time.
    bool (*progress)(void *user, const char *task, double done);
    int thread_count; ///< 0 uses every core. No result depends on it.
    uint8_t padding[4];
} clv_context_def;

/// All zero.
CLV_API clv_context_def clv_context_def_default(void);
CLV_API clv_context_def *clv_context_def_init(clv_context_def *def, size_t size);
#define clv_context_def_default() CLV_DEFAULT(clv_context_def, sizeof(clv_context_def))

/// An allocator and a pool of threads. It must outlive everything that is made from it. Calls that
/// overlap in time share it safely, but only one of them has the pool's help. A child of fork()
/// may go on using it, and starts threads of its own.
typedef struct clv_context clv_context;

CLV_API clv_context *clv_context_create(const clv_context_def *def, clv_error *error);
CLV_API void clv_context_destroy(clv_context *context);

/// Allocates tightly packed RGBA pixels, all zero. Free them with clv_image_free().
CLV_API bool clv_image_allocate(clv_context *context, int width, int height, clv_image *image,
                                clv_error *error);

/// Frees the pixels of an image that the library allocated, and zeroes the struct.
CLV_API void clv_image_free(clv_context *context, clv_image *image);

/// Where the bytes of a picture, a mesh or a compiled scene go.
typedef struct clv_writer {
    /// Takes all `count` bytes, or fills `error`, which is never NULL, and returns false. It is
    /// called on the thread that was given the writer, and not again after a failure.
    bool (*write)(void *user, const void *bytes, size_t count, clv_error *error);
    void *user;
} clv_writer;

/// A file that appears whole or not at all: until the commit, its path keeps what it had.
///
/// A symbolic link is followed, and a file that is replaced passes on its permissions. Devices,
/// pipes and open descriptors such as /dev/stdout are written in place.
typedef struct clv_file clv_file;

/// Fails at once if `path` cannot be written.
CLV_API clv_file *clv_file_create(clv_context *context, const char *path, clv_error *error);

/// Abandons what was not committed.
CLV_API void clv_file_destroy(clv_file *file);

/// Appends to the file, unbuffered, until it is committed. Its errors name the path.
CLV_API clv_writer clv_file_writer(clv_file *file);

/// Puts the file in place. It fails if any write did.
CLV_API bool clv_file_commit(clv_file *file, clv_error *error);

/// Most file systems hold an unfinished file without a name, so even a killed process leaves
/// nothing. Elsewhere it has this hidden one, which a signal handler may unlink. The string lasts
/// until the file is destroyed; it is NULL for what is written in place.
CLV_API const char *clv_file_draft_path(const clv_file *file);

#endif
