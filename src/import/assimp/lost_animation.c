// Telling that a file is animated, in the formats of which Assimp reads one still frame.
#include "import/assimp/animation.h"
#include "import/assimp/chunk.h"
#include "import/scalar.h"
#include "import/text.h"

// Past the end of the file, it is 0.
static uint64_t number_at(clv_bytes file, uint64_t offset, clv_scalar type)
{
    if (offset > file.size || file.size - offset < clv_scalar_size(type))
        return 0;
    return (uint64_t)clv_scalar_read((const uint8_t *)file.bytes + offset, type, false);
}

static uint64_t word_at(clv_bytes file, uint64_t offset)
{
    return number_at(file, offset, CLV_UINT32);
}

static bool starts_with(clv_bytes file, const char *text)
{
    return file.size >= strlen(text) && memcmp(file.bytes, text, strlen(text)) == 0;
}

// In Quake, one frame may be a group of them, as a flame's is. It follows the skins, which may be
// groups too, the texture coordinates and the triangles.
static bool starts_with_frame_group(clv_bytes file)
{
    enum { SKINS = 48, WIDTH = 52, HEIGHT = 56, VERTICES = 60, TRIANGLES = 64, HEADER = 84 };
    uint64_t at = HEADER, texels = word_at(file, WIDTH) * word_at(file, HEIGHT);
    if (texels > UINT32_MAX)
        return false;
    for (uint64_t skin = 0; skin < word_at(file, SKINS) && at < file.size; skin++)
        at += word_at(file, at) ? 8 + CLV_MIN(word_at(file, at + 4), INT32_MAX) * (4 + texels)
                                : 4 + texels;
    at += 12 * word_at(file, VERTICES) + 16 * word_at(file, TRIANGLES);
    return word_at(file, at) && word_at(file, at + 4) > 1;
}

static bool header_counts_frames(clv_bytes file)
{
    static const struct {
        const char *signature;
        uint32_t offset, of_a_still; // Where the count is, and the most that it is with no motion.
    } headers[] = {
        {"IDPO", 68, 1}, {"MDL2", 68, 1}, {"MDL3", 68, 1},
        {"MDL4", 68, 1}, {"MDL5", 68, 1}, {"IDP2", 40, 1},
        {"IDP3", 76, 1}, {"IDPC", 76, 1}, {"INTERQUAKEMODEL", 84, 0},
    };
    for (size_t i = 0; i < CLV_COUNT_OF(headers); i++)
        if (starts_with(file, headers[i].signature))
            return word_at(file, headers[i].offset) > headers[i].of_a_still;
    return false;
}

// A block has a code, a size, an address of 4 or 8 bytes and two more words. "AC" is an action.
static bool has_blender_action(clv_bytes file)
{
    enum { HEADER = 12, POINTER_SIZE = 7, BYTE_ORDER_MARK = 8 };
    if (file.size < HEADER || file.bytes[BYTE_ORDER_MARK] != 'v')
        return false;
    uint64_t head = file.bytes[POINTER_SIZE] == '-' ? 24 : 20;
    for (uint64_t at = HEADER; at + head <= file.size; at += head + word_at(file, at + 4))
        if (memcmp(file.bytes + at, "AC\0", 4) == 0)
            return true;
    return false;
}

static bool is_animated(const char *path, clv_bytes file)
{
    static const struct {
        const char *extension, *word;
    } texts[] = {
        {"x3d", "Interpolator"},  {"x3db", "Interpolator"}, {"ogex", "Track"},
        {"gltf", "\"channels\""}, {"glb", "\"channels\""}, // Of version 1.
    };
    const char *extension = clv_path_extension(path);
    for (size_t i = 0; i < CLV_COUNT_OF(texts); i++)
        if (clv_same_word(extension, texts[i].extension))
            return clv_bytes_hold(file, texts[i].word);
    // Unreal keeps the frames in NAME_a.3d, which starts with their count.
    if (clv_same_word(extension, "3d") && extension - path > 3 &&
        clv_same_word(extension - 3, "_a.3d"))
        return number_at(file, 0, CLV_UINT16) > 1;
    if (starts_with(file, "BLENDER"))
        return has_blender_action(file);
    return header_counts_frames(file) ||
           (starts_with(file, "IDPO") && starts_with_frame_group(file));
}

bool clv_warn_of_lost_animation(clv_load *load, clv_bytes file)
{
    return !is_animated(load->path, file) ||
           clv_load_warn(load, CLV_WARN_UNSUPPORTED_ANIMATION,
                         "left out its animation, which Assimp does not read in this format");
}
