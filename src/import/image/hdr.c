// Radiance pictures (Ward, "Real Pixels", 1991), as environments. Each row chooses its own
// encoding, which stb_image does not allow for.
#include "base/image.h"
#include "import/import.h"
#include "import/text.h"

#include <math.h>

// A run takes two bytes for each of four channels, and holds at most 127 pixels.
enum { MAX_PIXELS_A_BYTE = 16, EXPONENT_BIAS = 128 + 8 };

typedef struct hdr_reader {
    const uint8_t *at, *end;
    int width, height;
    clv_error *error;
} hdr_reader;

static bool need(const hdr_reader *reader, size_t size)
{
    return size <= (size_t)(reader->end - reader->at) ||
           clv_fail(reader->error, CLV_ERROR_FORMAT, "is cut short");
}

// NULL if the file ends within the line.
static const char *take_line(hdr_reader *reader)
{
    const uint8_t *line = reader->at, *end = memchr(line, '\n', (size_t)(reader->end - line));
    reader->at = end ? end + 1 : reader->end;
    return end ? (const char *)line : NULL;
}

// Reads "AXIS N", and returns what follows. Like `text`, that may be NULL.
static const char *parse_side(const char *text, const char *axis, int *side)
{
    int64_t value = 0;
    if (!text || !clv_starts_any_case(text, axis))
        return NULL;
    text += strlen(axis);
    text = clv_parse_integer(text + strspn(text, " "), &value);
    *side = (int)CLV_MIN(CLV_MAX(value, 0), INT32_MAX);
    return text && *side ? text + strspn(text, " ") : NULL;
}

static bool read_header(hdr_reader *reader)
{
    const char *line = take_line(reader);
    bool is_rgbe = line && clv_starts_any_case(line, "#?");
    for (; line && *line != '\n' && *line != '\r'; line = take_line(reader))
        if (clv_starts_any_case(line, "FORMAT="))
            is_rgbe &= clv_starts_any_case(line, "FORMAT=32-bit_rle_rgbe");
    const char *after_height = parse_side(take_line(reader), "-Y", &reader->height);
    if (!is_rgbe || !parse_side(after_height, "+X", &reader->width))
        return clv_fail(reader->error, CLV_ERROR_FORMAT,
                        "is not a Radiance picture (.hdr) of RGBE pixels, with rows from the top");
    return clv_image_check_size(reader->width, reader->height, reader->error) &&
           need(reader, (size_t)reader->width * (size_t)reader->height / MAX_PIXELS_A_BYTE);
}

// One channel of a row, into every fourth byte. A code above 128 repeats a byte, and another
// counts the bytes that follow.
static bool read_runs(hdr_reader *reader, uint8_t *channel)
{
    for (size_t x = 0; x < (size_t)reader->width;) {
        if (!need(reader, 1))
            return false;
        size_t code = *reader->at++, count = code > 128 ? code - 128 : code;
        size_t stored = code > 128 ? 1 : count;
        if (x + count > (size_t)reader->width)
            return clv_fail(reader->error, CLV_ERROR_FORMAT, "a run is longer than its row");
        if (!need(reader, stored))
            return false;
        for (size_t i = 0; i < count; i++)
            channel[4 * x++] = reader->at[code > 128 ? 0 : i];
        reader->at += stored;
    }
    return true;
}

static bool read_flat_row(hdr_reader *reader, uint8_t *row)
{
    size_t size = 4 * (size_t)reader->width;
    for (size_t i = 0; i < size; i += 4, reader->at += 4) {
        if (!need(reader, 4))
            return false;
        if (memcmp(reader->at, "\1\1\1", 3) == 0 && reader->at[3])
            return clv_fail(reader->error, CLV_ERROR_UNSUPPORTED,
                            "has the old run-length encoding, of whole pixels: save it again");
        memcpy(row + i, reader->at, 4);
    }
    return true;
}

// No pixel has only small mantissas, so a row of runs can start with 2, 2 and its width.
static bool read_row(hdr_reader *reader, uint8_t *row)
{
    if (!need(reader, 4))
        return false;
    const uint8_t *start = reader->at;
    if (start[0] != 2 || start[1] != 2 || start[2] >= 128)
        return read_flat_row(reader, row);
    if ((start[2] << 8 | start[3]) != reader->width)
        return clv_fail(reader->error, CLV_ERROR_FORMAT, "a row is not as wide as the picture");
    reader->at += 4;
    for (int channel = 0; channel < 4; channel++)
        if (!read_runs(reader, row + channel))
            return false;
    return true;
}

static bool read_pixels(hdr_reader *reader, uint8_t *row, float *pixels)
{
    for (int y = 0; y < reader->height; y++) {
        if (!read_row(reader, row))
            return false;
        for (const uint8_t *rgbe = row; rgbe < row + 4 * (size_t)reader->width; rgbe += 4) {
            float unit = rgbe[3] ? ldexpf(1, rgbe[3] - EXPONENT_BIAS) : 0;
            for (int channel = 0; channel < 3; channel++)
                *pixels++ = (float)rgbe[channel] * unit;
        }
    }
    return true;
}

static bool set_environment(clv_scene *scene, clv_bytes file, clv_error *error)
{
    const uint8_t *bytes = (const uint8_t *)file.bytes;
    hdr_reader reader = {bytes, bytes + file.size, .error = error};
    if (!read_header(&reader))
        return false;
    size_t width = (size_t)reader.width;
    uint8_t *row = clv_alloc_zero(scene->context, width, 4);
    float *pixels = clv_alloc(scene->context, width * (size_t)reader.height, sizeof(float[3]));
    bool ok = row && pixels
                  ? read_pixels(&reader, row, pixels) &&
                        clv_environment_set(scene, pixels, reader.width, reader.height, error)
                  : clv_fail_memory(error);
    clv_free(scene->context, row);
    clv_free(scene->context, pixels);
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
