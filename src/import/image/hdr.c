// Radiance pictures, as environments, through a private copy of stb_image.
#include "base/image.h"
#include "import/import.h"

#ifndef __clang_analyzer__ // Its code is not ours to check.
#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_STATIC
#endif
#define STBI_ONLY_HDR
#define STBI_NO_STDIO
#pragma GCC diagnostic ignored "-Wunused-function" // It declares what we leave out.
#pragma GCC diagnostic ignored "-Wunused-parameter"
#include <stb/stb_image.h>

// A run takes two bytes for each of four channels, and holds at most 127 pixels.
enum { MAX_PIXELS_A_BYTE = 16 };

typedef struct hdr_source {
    const char *at, *end;
    bool ran_out;
} hdr_source;

// Past the end of a file, stb_image would read empty runs for ever. Line feeds end its header, and
// then its rows.
static int read_bytes(void *user, char *bytes, int wanted)
{
    hdr_source *source = user;
    int size = (int)CLV_MIN(wanted, source->end - source->at);
    memcpy(bytes, source->at, (size_t)size);
    source->at += size;
    if (size == wanted || (size > 0 && wanted > 4)) // It asks for one pixel, or fills its buffer.
        return size;
    source->ran_out = true;
    memset(bytes, '\n', (size_t)wanted);
    return wanted;
}

static void skip_bytes(void *user, int count)
{
    hdr_source *source = user;
    source->at += CLV_MIN(CLV_MAX(count, 0), source->end - source->at);
}

static int is_at_end(void *user)
{
    return ((const hdr_source *)user)->at == ((const hdr_source *)user)->end;
}

static bool set_environment(clv_scene *scene, clv_bytes file, clv_error *error)
{
    static const stbi_io_callbacks callbacks = {read_bytes, skip_bytes, is_at_end};
    const hdr_source start = {file.bytes, file.bytes + file.size, false};
    hdr_source source = start;
    int width, height, channels;
    if (!stbi_info_from_callbacks(&callbacks, &source, &width, &height, &channels) || width < 1 ||
        height < 1)
        return clv_fail(error, CLV_ERROR_FORMAT,
                        "is not a Radiance picture (.hdr) of RGBE pixels, with rows from the top");
    if (!clv_image_check_size(width, height, error))
        return false;
    source = start;
    source.ran_out = (size_t)width * (size_t)height > file.size * MAX_PIXELS_A_BYTE;
    float *pixels = source.ran_out ? NULL
                                   : stbi_loadf_from_callbacks(&callbacks, &source, &width, &height,
                                                               &channels, 3);
    bool ok = source.ran_out ? clv_fail(error, CLV_ERROR_FORMAT, "is cut short")
              : !pixels      ? clv_fail(error, CLV_ERROR_FORMAT, "cannot be decoded: %s",
                                        stbi_failure_reason())
                             : clv_environment_set(scene, pixels, width, height, error);
    stbi_image_free(pixels);
    return ok;
}

bool clv_environment_load(clv_scene *scene, const char *path, clv_error *error)
{
    clv_bytes file = {0};
    bool ok = clv_scene_note_file(scene, path, error) &&
              clv_read_whole_file(scene->context, path, &file, error) &&
              set_environment(scene, file, error);
    clv_free(scene->context, file.bytes);
    if (!ok)
        clv_error_prefix(error, "%s", path);
    return ok;
}

bool clv_load_environment(clv_load *load, const char *path)
{
    clv_bytes file;
    bool ok = clv_load_read(load, path, &file) && set_environment(load->scene, file, load->error);
    clv_free(load->context, file.bytes);
    if (!ok)
        clv_error_prefix(load->error, "%s", path);
    return ok;
}
