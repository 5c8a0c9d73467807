#include "vector/texels.h"

#include "vector/colors.h"
#include "vector/screen_polygon.h"

// A triangle is sampled at the centres of this many rows of smaller ones.
enum { SAMPLE_ROWS = 6, SAMPLES = SAMPLE_ROWS * SAMPLE_ROWS };

enum { MOST_TEXELS_A_BOX = 256 };

// In texels, where a texel's own place is a whole number. It is bounded, even if it is no number.
static int64_t texel_before(double place)
{
    return place > -1e15 && place < 1e15 ? (int64_t)floor(place) : 0;
}

static uint32_t wrapped(int64_t index, clv_wrap wrap, int64_t size)
{
    if (index >= 0 && index < size)
        return (uint32_t)index;
    if (wrap == CLV_WRAP_CLAMP)
        return index < 0 ? 0 : (uint32_t)size - 1;
    int64_t period = wrap == CLV_WRAP_MIRROR ? 2 * size : size;
    int64_t part = (index % period + period) % period;
    return (uint32_t)(part < size ? part : period - 1 - part);
}

static uint32_t texel_at(const clv_texture_map *map, const clv_mip_level *level, int64_t x,
                         int64_t y)
{
    return map->texture->texels[level->first_texel +
                                wrapped(y, map->wrap_v, level->height) * (size_t)level->width +
                                wrapped(x, map->wrap_u, level->width)];
}

static clv_color nearest(const clv_texture_map *map, const clv_mip_level *level, clv_vec3 uv)
{
    return clv_unpack_color(texel_at(map, level, texel_before(uv.x * level->width),
                                     texel_before(uv.y * level->height)));
}

static clv_color bilinear(const clv_texture_map *map, const clv_mip_level *level, clv_vec3 uv)
{
    double x = uv.x * level->width - 0.5, y = uv.y * level->height - 0.5;
    int64_t left = texel_before(x), top = texel_before(y);
    float right = (float)clv_clamp(x - (double)left, 0, 1);
    float lower = (float)clv_clamp(y - (double)top, 0, 1);
    clv_color sum = {0};
    for (int i = 0; i < 4; i++)
        sum = clv_add_color(sum, clv_unpack_color(texel_at(map, level, left + i % 2, top + i / 2)),
                            (i % 2 ? right : 1 - right) * (i / 2 ? lower : 1 - lower));
    return sum;
}

// The rasteriser's logarithm, which is straight between powers of two.
static double level_of_detail(const clv_texture *texture, clv_vec3 across, clv_vec3 down)
{
    const clv_mip_level *top = texture->levels;
    clv_vec3 steps[2] = {{across.x * top->width, across.y * top->height, 0},
                         {down.x * top->width, down.y * top->height, 0}};
    double squared = CLV_MAX(clv_dot(steps[0], steps[0]), clv_dot(steps[1], steps[1]));
    if (!(squared > 1))
        return 0;
    int exponent;
    double fraction = frexp(CLV_MIN(squared, 1e30), &exponent);
    return CLV_MIN((exponent - 2 + 2 * fraction) / 2, texture->level_count - 1);
}

clv_color clv_filtered_texel(const clv_texture_map *map, clv_vec3 uv, clv_vec3 across,
                             clv_vec3 down)
{
    const clv_mip_level *levels = map->texture->levels;
    // Pixels that lie on the border of two texels all take the later, whatever the rounding.
    if (map->filter == CLV_FILTER_NEAREST)
        return nearest(map, levels, clv_add(uv, (clv_vec3){0x1p-19, 0x1p-19, 0}));
    double detail =
        map->filter == CLV_FILTER_TRILINEAR ? level_of_detail(map->texture, across, down) : 0;
    int finer = (int)detail;
    float share = (float)(detail - finer);
    clv_color color = bilinear(map, &levels[finer], uv);
    return share > 0 ? clv_add_color(clv_add_color(color, color, -share),
                                     bilinear(map, &levels[finer + 1], uv), share)
                     : color;
}

// The first mipmap in which an area of coordinates has at most so many texels.
static const clv_mip_level *level_for(const clv_texture *texture, double area, double texels)
{
    const clv_mip_level *level = texture->levels;
    while (level + 1 < texture->levels + texture->level_count &&
           area * level->width * level->height > texels)
        level++;
    return level;
}

clv_color clv_mean_texel(const clv_texture_map *map, const clv_vec3 uvs[3], bool weighs_alpha)
{
    const clv_mip_level *level = level_for(map->texture, fabs(clv_area2d(uvs, 3)), 2 * SAMPLES);
    clv_vec3 sides[2] = {clv_sub(uvs[1], uvs[0]), clv_sub(uvs[2], uvs[0])};
    clv_color sum = {0};
    for (int i = 0; i < SAMPLES; i++) {
        // The half of a square grid that lies outside the triangle is turned into it.
        int row = i / SAMPLE_ROWS, column = i % SAMPLE_ROWS;
        double s = (column + 1.0 / 3) / SAMPLE_ROWS, t = (row + 1.0 / 3) / SAMPLE_ROWS;
        if (row + column >= SAMPLE_ROWS) {
            s = 1 - s;
            t = 1 - t;
        }
        clv_color texel = nearest(
            map, level, clv_add(uvs[0], clv_add(clv_scale(sides[0], s), clv_scale(sides[1], t))));
        texel.a = weighs_alpha ? texel.a : 1;
        sum = clv_add_premultiplied(sum, texel, 1);
    }
    return clv_mean_of_premultiplied(sum, SAMPLES);
}

// The texels that filtering reads along one axis. More than two repeats would add nothing.
static int64_t count_texels(double low, double high, int32_t size, int64_t *first)
{
    *first = texel_before(low * size - 0.5);
    int64_t count = texel_before(high * size + 0.5) - *first + 1;
    if (count > 0 && count <= 2 * (int64_t)size)
        return count;
    *first = 0;
    return size;
}

clv_texel_bits clv_texel_bits_in(const clv_texture_map *map, clv_box uvs)
{
    for (const clv_mip_level *level = map->texture->levels;; level++) {
        int64_t left, width = count_texels(uvs.min.x, uvs.max.x, level->width, &left);
        int64_t top, height = count_texels(uvs.min.y, uvs.max.y, level->height, &top);
        if (width * height > MOST_TEXELS_A_BOX)
            continue;
        clv_texel_bits bits = {UINT32_MAX, 0, level == map->texture->levels};
        for (int64_t y = top; y < top + height; y++) {
            for (int64_t x = left; x < left + width; x++) {
                uint32_t texel = texel_at(map, level, x, y);
                bits.all &= texel;
                bits.any |= texel;
            }
        }
        return bits;
    }
}
