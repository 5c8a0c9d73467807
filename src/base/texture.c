#include "base/texture.h"

#include "base/error.h"
#include "base/image.h"
#include "base/vector.h"

// Colours are weighted by alpha, so that whatever a clear texel holds does not bleed into the rest.
static uint32_t average(const uint32_t *texels, int row_length, int columns, int rows)
{
    uint32_t sum[3] = {0}, alpha_sum = 0, weight_sum = 0;
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < columns; x++) {
            uint32_t texel = texels[y * row_length + x], alpha = texel >> 24;
            uint32_t weight = 256 * alpha + 1;
            for (int channel = 0; channel < 3; channel++)
                sum[channel] += weight * (texel >> 8 * channel & 255);
            alpha_sum += alpha;
            weight_sum += weight;
        }
    if (!weight_sum)
        return 0;
    uint32_t count = (uint32_t)(columns * rows), half = weight_sum / 2;
    return clv_pack_rgba((sum[0] + half) / weight_sum, (sum[1] + half) / weight_sum,
                         (sum[2] + half) / weight_sum, (alpha_sum + count / 2) / count);
}

typedef uint32_t four_texels __attribute__((vector_size(16)));

static four_texels load_texels(const uint32_t *at)
{
    four_texels texels;
    memcpy(&texels, at, sizeof texels);
    return texels;
}

// Makes four texels from two rows of eight, two channels to an addition. False, since that is no
// weighted average, if the alphas within some square differ.
static inline bool average_squares(const uint32_t *top, const uint32_t *bottom, bool has_alpha,
                                   uint32_t *out)
{
    const uint32_t pair = 0x00FF00FF, half = 0x00020002;
    four_texels t0 = load_texels(top), t1 = load_texels(top + 4);
    four_texels b0 = load_texels(bottom), b1 = load_texels(bottom + 4);
    four_texels a = {t0[0], t0[2], t1[0], t1[2]}, b = {t0[1], t0[3], t1[1], t1[3]};
    four_texels c = {b0[0], b0[2], b1[0], b1[2]}, d = {b0[1], b0[3], b1[1], b1[3]};
    four_texels even = (a & pair) + (b & pair) + (c & pair) + (d & pair);
    four_texels odd = (a >> 8 & pair) + (b >> 8 & pair) + (c >> 8 & pair) + (d >> 8 & pair);
    four_texels mean = ((even + half) >> 2 & pair) | ((odd + half) >> 2 & pair) << 8;
    memcpy(out, &mean, sizeof mean);
    if (!has_alpha)
        return true;
    four_texels unlike = (a ^ b) | (a ^ c) | (a ^ d);
    return (unlike[0] | unlike[1] | unlike[2] | unlike[3]) >> 24 == 0;
}

static bool are_opaque(const uint32_t *texels, size_t count)
{
    four_texels common = ~(four_texels){0};
    size_t i = 0;
    for (; i + 4 <= count; i += 4)
        common &= load_texels(texels + i);
    for (; i < count; i++)
        common &= texels[i];
    return (common[0] & common[1] & common[2] & common[3]) >> 24 == 255;
}

// Where a side is odd, texels take in three of the level above, so that none is left out.
static void shrink(clv_texture *texture, clv_mip_level from, clv_mip_level to)
{
    int columns = from.width - 2 * (to.width - 1), rows = from.height - 2 * (to.height - 1);
    bool even = columns == 2 && rows == 2;
    for (int y = 0; y < to.height; y++) {
        const uint32_t *in = texture->texels + from.first_texel + (size_t)2 * y * from.width;
        uint32_t *out = texture->texels + to.first_texel + (size_t)y * to.width;
        // Looking for alpha here reads the first level from memory only once.
        if (from.first_texel == 0 && !texture->has_alpha)
            texture->has_alpha = !are_opaque(in, (size_t)rows * (size_t)from.width);
        bool has_alpha = texture->has_alpha;
        for (int x = 0; x < to.width; x += 4, in += 8, out += 4) {
            size_t count = (size_t)CLV_MIN(to.width - x, 4);
            if (even && count == 4 && average_squares(in, in + from.width, has_alpha, out))
                continue;
            for (size_t i = 0; i < count; i++)
                out[i] = average(in + 2 * i, from.width, columns, rows);
        }
    }
}

void clv_texture_make_mipmaps(clv_texture *texture)
{
    texture->has_alpha = !are_opaque(texture->texels, 1);
    for (int level = 1; level < texture->level_count; level++)
        shrink(texture, texture->levels[level - 1], texture->levels[level]);
}

void clv_texture_fill(clv_texture *texture, const clv_image *image)
{
    uint32_t *out = texture->texels;
    bool is_packed = image->channels == CLV_RGBA && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__;
    const clv_image from = *image; // A copy, which no store through `out` can change.
    for (int y = 0; y < from.height; y++, out += from.width) {
        if (is_packed)
            memcpy(out, clv_image_pixel(&from, 0, y), (size_t)from.width * sizeof *out);
        for (int x = 0; !is_packed && x < from.width; x++)
            out[x] = clv_image_rgba(&from, x, y);
    }
    clv_texture_make_mipmaps(texture);
}

static void free_texels(clv_context *context, void *texture)
{
    clv_free(context, ((clv_texture *)texture)->texels);
}

static uint32_t lay_out_levels(clv_texture *texture, int width, int height)
{
    uint32_t texel_count = 0;
    for (;; width = CLV_MAX(width / 2, 1), height = CLV_MAX(height / 2, 1)) {
        texture->levels[texture->level_count++] = (clv_mip_level){width, height, texel_count};
        texel_count += (uint32_t)(width * height);
        if (width == 1 && height == 1)
            return texel_count;
    }
}

clv_texture *clv_texture_allocate(clv_context *context, int width, int height, clv_error *error)
{
    clv_texture *texture = clv_shared_create(context, sizeof *texture, free_texels);
    uint32_t texel_count = texture ? lay_out_levels(texture, width, height) : 0;
    if (texture)
        texture->texels = clv_alloc(context, (size_t)texel_count + 1, sizeof *texture->texels);
    if (!texture || !texture->texels) {
        clv_release(texture);
        (void)clv_fail_memory(error);
        return NULL;
    }
    texture->texels[texel_count] = 0;
    return texture;
}

clv_texture *clv_texture_create(clv_context *context, const clv_image *image, clv_error *error)
{
    if (!clv_image_check(image, error))
        return NULL;
    clv_texture *texture = clv_texture_allocate(context, image->width, image->height, error);
    if (texture)
        clv_texture_fill(texture, image);
    return texture;
}

clv_vec3 clv_texture_bilinear(const clv_texture *texture, double u, double v, double unit)
{
    clv_mip_level size = texture->levels[0];
    double x = clv_clamp(u * size.width - 0.5, 0, size.width - 1);
    double y = clv_clamp(v * size.height - 0.5, 0, size.height - 1);
    clv_vec3 sum = {0, 0, 0};
    for (int corner = 0; corner < 4; corner++) {
        int column = (int)x + corner % 2, row = (int)y + corner / 2;
        double share = (1 - fabs(x - column)) * (1 - fabs(y - row));
        if (share > 0) { // The others may lie past the edge.
            uint32_t texel = texture->texels[(size_t)row * size.width + column];
            clv_vec3 color = {(texel & 255) / unit, (texel >> 8 & 255) / unit,
                              (texel >> 16 & 255) / unit};
            sum = clv_add(sum, clv_scale(color, share));
        }
    }
    return sum;
}
