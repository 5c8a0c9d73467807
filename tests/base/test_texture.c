#include "base/image.h"
#include "base/texture.h"
#include "support/test.h"

// Each channel of the next level, weighted by alpha, from a square of four texels.
static uint32_t mean_of_square(const uint32_t *top, int width)
{
    const uint32_t square[] = {top[0], top[1], top[width], top[width + 1]};
    uint32_t alpha = 0, mean = 0;
    for (int i = 0; i < 4; i++)
        alpha += square[i] >> 24;
    for (int shift = 0; shift < 24; shift += 8) {
        uint32_t sum = 0;
        for (int i = 0; i < 4; i++)
            sum += (square[i] >> shift & 255) * (256 * (square[i] >> 24) + 1);
        mean |= (sum + 128 * alpha + 2) / (256 * alpha + 4) << shift;
    }
    return mean | (alpha + 2) / 4 << 24;
}

LOOP_TEST(a_mipmap_is_the_weighted_mean_of_its_squares, 3)
{
    enum { WIDTH = 38, HEIGHT = 8 };
    uint32_t texels[WIDTH * HEIGHT];
    uint64_t seed = 9;
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        bool is_odd = _i == 2 && test_random(&seed) % 16 == 0;
        texels[i] = (test_random(&seed) & 0xFFFFFF) | (is_odd ? 7U : _i ? 100U : 255U) << 24;
    }
    clv_image image = {(uint8_t *)texels, WIDTH, HEIGHT, sizeof *texels * WIDTH, CLV_RGBA};
    clv_texture *texture;
    assert_ok(texture = clv_texture_create(test_context(), &image, &test_error));
    ck_assert(texture->has_alpha == (_i > 0));
    const uint32_t *next = texture->texels + texture->levels[1].first_texel;
    for (int y = 0; y < HEIGHT; y += 2)
        for (int x = 0; x < WIDTH; x += 2)
            ck_assert_uint_eq(*next++, mean_of_square(&texels[y * WIDTH + x], WIDTH));
    clv_release(texture);
}

LOOP_TEST(one_clear_texel_anywhere_gives_a_texture_alpha, 4)
{
    const int width = _i % 2 ? 5 : 1, height = _i / 2 ? 7 : 1;
    for (int clear = 0; clear < width * height; clear++) {
        uint32_t texels[5 * 7];
        memset(texels, 0xFF, sizeof texels);
        texels[clear] = 0xFE000000;
        clv_image image = {(uint8_t *)texels, width, height, (ptrdiff_t)4 * width, CLV_RGBA};
        clv_texture *texture;
        assert_ok(texture = clv_texture_create(test_context(), &image, &test_error));
        ck_assert(texture->has_alpha);
        clv_release(texture);
    }
}
