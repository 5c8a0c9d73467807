// All numbers are little-endian.
#include "import/map/wad.h"
#include "base/image.h"
#include "import/text.h"

enum { HEADER_BYTES = 12, ENTRY_BYTES = 32, TEXTURE_HEADER_BYTES = 40 };
enum { TYPE_PALETTE = 0x40, TYPE_HALF_LIFE_TEXTURE = 0x43, TYPE_QUAKE_TEXTURE = 0x44 };

// Lumps may share bytes, but not so freely that a small file unpacks to any size.
enum { MOST_SHARING = 4 };

static uint64_t number_at(const uint8_t *at)
{
    return at[0] | (uint64_t)at[1] << 8 | (uint64_t)at[2] << 16 | (uint64_t)at[3] << 24;
}

bool clv_wad_open(const void *bytes, size_t size, clv_wad *wad, clv_error *error)
{
    const uint8_t *header = bytes;
    if (size < HEADER_BYTES || (memcmp(header, "WAD2", 4) != 0 && memcmp(header, "WAD3", 4) != 0))
        return clv_fail(error, CLV_ERROR_FORMAT, "is not a WAD2 or WAD3 file");
    uint64_t count = number_at(header + 4), directory = number_at(header + 8), total = 0;
    if (directory + count * ENTRY_BYTES > size)
        return clv_fail(error, CLV_ERROR_FORMAT, "is cut short: its directory is past its end");
    *wad = (clv_wad){header, header + directory, size, (uint32_t)count, header[3] == '3'};
    for (uint32_t i = 0; i < wad->lump_count; i++) {
        const uint8_t *entry = wad->directory + (size_t)i * ENTRY_BYTES;
        total += number_at(entry + 4);
        if (number_at(entry) + number_at(entry + 4) > size)
            return clv_fail(error, CLV_ERROR_FORMAT, "is cut short: lump %u is past its end", i);
    }
    return total / MOST_SHARING <= size ||
           clv_fail(error, CLV_ERROR_FORMAT, "is damaged: its lumps overlap");
}

clv_lump clv_wad_lump(const clv_wad *wad, uint32_t index)
{
    const uint8_t *entry = wad->directory + (size_t)index * ENTRY_BYTES;
    clv_lump lump = {.bytes = wad->bytes + number_at(entry),
                     .size = (size_t)number_at(entry + 4),
                     .is_compressed = entry[13] != 0,
                     .has_own_palette = wad->has_own_palettes};
    for (int i = 0; i < CLV_WAD_NAME && entry[16 + i]; i++)
        lump.name[i] = (char)clv_lower_case((char)entry[16 + i]);
    if (entry[12] == (wad->has_own_palettes ? TYPE_HALF_LIFE_TEXTURE : TYPE_QUAKE_TEXTURE))
        lump.kind = CLV_LUMP_TEXTURE;
    else if (entry[12] == TYPE_PALETTE && lump.size == CLV_PALETTE_BYTES && !lump.is_compressed)
        lump.kind = CLV_LUMP_PALETTE;
    return lump;
}

bool clv_wad_image(const clv_lump *lump, clv_indexed_image *image, clv_error *error)
{
    if (lump->is_compressed)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "compressed lumps are not read");
    if (lump->size < TEXTURE_HEADER_BYTES)
        return clv_fail(error, CLV_ERROR_FORMAT, "its header is cut short");
    uint64_t width = number_at(lump->bytes + 16), height = number_at(lump->bytes + 20);
    if (!clv_image_check_size((int64_t)width, (int64_t)height, error))
        return false;
    uint64_t texels = number_at(lump->bytes + 24);
    if (texels < TEXTURE_HEADER_BYTES || texels + width * height > lump->size)
        return clv_fail(error, CLV_ERROR_FORMAT, "its texels lie outside its lump");
    *image = (clv_indexed_image){lump->bytes + texels, NULL, (int)width, (int)height};
    if (!lump->has_own_palette)
        return true;
    uint64_t palette = number_at(lump->bytes + 36) + (width / 8) * (height / 8) + 2;
    if (palette + CLV_PALETTE_BYTES > lump->size)
        return clv_fail(error, CLV_ERROR_FORMAT, "its palette lies outside its lump");
    image->palette = lump->bytes + palette;
    return true;
}

// Texels -----------------------------------------------------------------------------------------

enum { SKY_HOLE = 0, FIRST_FULLBRIGHT = 224, HOLE = 255 };

static const uint8_t black[3] = {0, 0, 0};

static uint8_t index_at(const clv_indexed_image *image, int x, int y)
{
    return image->indices[(size_t)y * image->width + x];
}

static const uint8_t *color_of(const clv_indexed_image *image, uint8_t index)
{
    return image->palette + (size_t)3 * index;
}

static void put(const clv_image *image, int x, int y, const uint8_t color[3], uint8_t alpha)
{
    uint8_t *pixel = clv_image_pixel(image, x, y);
    memcpy(pixel, color, 3);
    pixel[3] = alpha;
}

static bool is_hole(uint8_t index, clv_texel_rule rule)
{
    return rule.has_holes && index == HOLE;
}

static bool is_fullbright(uint8_t index, clv_texel_rule rule)
{
    return rule.has_fullbrights && index >= FIRST_FULLBRIGHT && !is_hole(index, rule);
}

// Filtering mixes in the colour of a hole, which palettes make pink or blue. So a hole takes the
// index of a solid neighbour, where it has one. The picture repeats after `width`.
static uint8_t index_near_hole(const clv_indexed_image *image, int width, int x, int y)
{
    static const int steps[8][2] = {{1, 0}, {-1, 0}, {0, 1},  {0, -1},
                                    {1, 1}, {-1, 1}, {1, -1}, {-1, -1}};
    uint8_t hole = index_at(image, x, y), index = hole;
    for (int i = 0; i < 8 && index == hole; i++)
        index = index_at(image, (x + steps[i][0] + width) % width,
                         (y + steps[i][1] + image->height) % image->height);
    return index;
}

void clv_texels_lit(const clv_indexed_image *from, clv_texel_rule rule, const clv_image *to)
{
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++) {
            bool is_clear = is_hole(index_at(from, x, y), rule);
            uint8_t index =
                is_clear ? index_near_hole(from, from->width, x, y) : index_at(from, x, y);
            bool is_black = is_fullbright(index, rule) || is_hole(index, rule);
            put(to, x, y, is_black ? black : color_of(from, index), is_clear ? 0 : 255);
        }
}

bool clv_texels_fullbright(const clv_indexed_image *from, clv_texel_rule rule, const clv_image *to)
{
    bool any = false;
    for (int y = 0; y < from->height; y++)
        for (int x = 0; x < from->width; x++) {
            uint8_t index = index_at(from, x, y);
            put(to, x, y, is_fullbright(index, rule) ? color_of(from, index) : black, 255);
            any |= is_fullbright(index, rule);
        }
    return any;
}

void clv_texels_sky(const clv_indexed_image *from, clv_sky_part part, const clv_image *to)
{
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++) {
            uint8_t front = index_at(from, x, y), back = index_at(from, x + to->width, y);
            if (part == CLV_SKY_FRONT && front == SKY_HOLE)
                put(to, x, y, color_of(from, index_near_hole(from, to->width, x, y)), 0);
            else
                put(to, x, y,
                    color_of(from, part == CLV_SKY_BACK || front == SKY_HOLE ? back : front), 255);
        }
}

// Dark enough that the brightest light, which doubles it, does not wash it out.
void clv_texels_grid(const clv_image *to)
{
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++) {
            uint8_t grey = x == 0 || y == 0 ? 72 : x % 16 == 0 || y % 16 == 0 ? 100 : 124;
            put(to, x, y, (const uint8_t[]){grey, grey, grey}, 255);
        }
}
