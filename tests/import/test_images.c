#include "kit.h"
#include "support/allocator.h"

#include <stdio.h> // jpeglib.h needs it.
#include <stdlib.h>

#include <jpeglib.h>
#include <zlib.h>

static void put_big(test_bytes *file, uint32_t value)
{
    PUT(file, uint8_t, (uint8_t)(value >> 24), (uint8_t)(value >> 16), (uint8_t)(value >> 8),
        (uint8_t)value);
}

static void put_chunk(test_bytes *file, const char *type, const void *bytes, size_t size)
{
    put_big(file, (uint32_t)size);
    put_bytes(file, type, 4);
    put_bytes(file, bytes, size);
    put_big(file,
            (uint32_t)crc32(0, (const Bytef *)file->data + file->size - size - 4, (uInt)size + 4));
}

typedef struct png_case {
    uint8_t depth, type, row[17];
    size_t row_size;
    uint32_t expected[2];
} png_case;

// One row, with a gamma of 1, which libpng's simplified calls would apply.
static test_bytes make_png(const png_case *form, uint32_t width)
{
    test_bytes file = {0}, header = {0};
    put_text(&file, "\x89PNG\r\n\x1A\n");
    put_big(&header, width);
    put_big(&header, 1);
    PUT(&header, uint8_t, form->depth, form->type, 0, 0, 0);
    put_chunk(&file, "IHDR", header.data, header.size);
    put_chunk(&file, "gAMA", "\0\x01\x86\xA0", 4);
    if (form->type == 3) {
        put_chunk(&file, "PLTE", "\x80\x40\x20\x01\x02\x03", 6);
        put_chunk(&file, "tRNS", "\x10", 1);
    }
    uint8_t packed[64];
    uLongf size = sizeof packed;
    ck_assert_int_eq(compress(packed, &size, form->row, form->row_size), Z_OK);
    put_chunk(&file, "IDAT", packed, size);
    put_chunk(&file, "IEND", "", 0);
    return file;
}

static const png_case pngs[] = {
    {8, 2, {0, 128, 64, 32, 1, 2, 3}, 7, {0xFF204080, 0xFF030201}},
    {16,
     6,
     {0, 128, 128, 64, 64, 32, 32, 16, 16, 1, 1, 2, 2, 3, 3, 4, 4},
     17,
     {0x10204080, 0x04030201}},
    {8, 4, {0, 128, 16, 1, 255}, 5, {0x10808080, 0xFF010101}},
    {1, 0, {0, 0x40}, 2, {0xFF000000, 0xFFFFFFFF}},
    {4, 3, {0, 0x01}, 2, {0x10204080, 0xFF030201}},
};

static clv_image load_image(test_bytes file)
{
    clv_image image;
    assert_ok(clv_image_load(test_context(), save("image.any", file), &image, &test_error));
    return image;
}

enum { LARGE_SIDE = 520 }; // Such a picture is inflated ahead of libpng, in several blocks.

static uint8_t large_png_index(int x, int y)
{
    return (uint8_t)((x * x + 3 * y) / 5 % 3 == 0);
}

// With a palette, and with its data in many chunks. `extra` bytes follow its rows.
static test_bytes make_large_png(size_t extra)
{
    static uint8_t rows[LARGE_SIDE + 1][1 + LARGE_SIDE], packed[sizeof rows];
    for (int y = 0; y < LARGE_SIDE; y++)
        for (int x = 0; x < LARGE_SIDE; x++)
            rows[y][1 + x] = large_png_index(x, y);
    uLongf size = sizeof packed;
    ck_assert_int_eq(compress(packed, &size, *rows, LARGE_SIDE * sizeof *rows + extra), Z_OK);
    test_bytes file = {0}, header = {0};
    put_text(&file, "\x89PNG\r\n\x1A\n");
    put_big(&header, LARGE_SIDE);
    put_big(&header, LARGE_SIDE);
    PUT(&header, uint8_t, 8, 3, 0, 0, 0);
    put_chunk(&file, "IHDR", header.data, header.size);
    put_chunk(&file, "PLTE", "\x80\x40\x20\x01\x02\x03", 6);
    put_chunk(&file, "tRNS", "\x10", 1);
    for (size_t at = 0; at < size; at += 100)
        put_chunk(&file, "IDAT", packed + at, CLV_MIN(size - at, 100));
    put_chunk(&file, "IEND", "", 0);
    return file;
}

LOOP_TEST(a_large_png_is_read_or_refused_as_a_small_one_is, 2)
{
    test_bytes file = make_large_png(7 * (size_t)_i);
    clv_image image = load_image(file);
    size_t wrong = 0;
    for (int y = 0; y < LARGE_SIDE; y++)
        for (int x = 0; x < LARGE_SIDE; x++)
            wrong +=
                clv_image_rgba(&image, x, y) != (large_png_index(x, y) ? 0xFF030201 : 0x10204080);
    ck_assert_uint_eq(wrong, 0);
    clv_image_free(test_context(), &image);

    ck_assert(!clv_image_load(test_context(), test_write("cut.png", file.data, file.size / 2),
                              &image, &test_error));
    ck_assert_ptr_nonnull(strstr(test_error.message, "cut short"));
    ((char *)memmem(file.data, file.size, "IDAT", 4))[4 + 100] ^= 1;
    ck_assert(!clv_image_load(test_context(), save("crc.png", file), &image, &test_error));
    ck_assert_ptr_nonnull(strstr(test_error.message, "CRC"));
}

static void assert_pixels(test_bytes file, const uint32_t *expected, int width, int height)
{
    clv_image image = load_image(file);
    ck_assert(image.width == width && image.height == height);
    for (int i = 0; i < width * height; i++)
        ck_assert_uint_eq(clv_image_rgba(&image, i % width, i / width), expected[i]);
    clv_image_free(test_context(), &image);
}

LOOP_TEST(a_png_gives_its_stored_values, COUNT(pngs))
{
    assert_pixels(make_png(&pngs[_i], 2), pngs[_i].expected, 2, 1);
}

static test_bytes make_jpeg(J_COLOR_SPACE space, int components, const uint8_t *pixel,
                            bool is_progressive)
{
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    unsigned char *bytes = NULL, row[8 * 4];
    unsigned long size = 0;
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = jpeg.image_height = 8;
    jpeg.input_components = components;
    jpeg.in_color_space = space;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 100, TRUE);
    if (is_progressive)
        jpeg_simple_progression(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (int i = 0; i < 8 * components; i++)
        row[i] = pixel[i % components];
    for (int y = 0; y < 8; y++)
        jpeg_write_scanlines(&jpeg, &(JSAMPROW){row}, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    test_bytes file = {0};
    put_bytes(&file, bytes, size);
    free(bytes);
    return file;
}

LOOP_TEST(a_jpeg_may_be_grey_rgb_or_cmyk, 3)
{
    static const J_COLOR_SPACE spaces[] = {JCS_GRAYSCALE, JCS_RGB, JCS_CMYK};
    static const int components[] = {1, 3, 4},
                     expected[][3] = {{200, 200, 200}, {200, 100, 50}, {100, 50, 25}};
    clv_image image =
        load_image(make_jpeg(spaces[_i], components[_i], (uint8_t[]){200, 100, 50, 128}, false));
    for (int channel = 0; channel < 3; channel++)
        ck_assert_int_le(abs(clv_image_pixel(&image, 7, 7)[channel] - expected[_i][channel]), 1);
    ck_assert_uint_eq(image.pixels[3], 255);
    clv_image_free(test_context(), &image);
}

// Two by two, with the bottom row first.
static test_bytes make_tga(bool in_runs)
{
    test_bytes file = {0};
    PUT(&file, uint8_t, 0, 0, in_runs ? 10 : 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 2, 0, 32, 8);
    if (in_runs)
        PUT(&file, uint8_t, 0x81, 1, 2, 3, 4, 0x01, 5, 6, 7, 8, 9, 10, 11, 12);
    else
        PUT(&file, uint8_t, 1, 2, 3, 4, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12);
    return file;
}

static test_bytes make_bmp(void)
{
    test_bytes file = {0};
    put_text(&file, "BM");
    PUT(&file, uint32_t, 58, 0, 54, 40, 1, 1, 0x180001, 0, 4, 0, 0, 0, 0, 0x010203);
    return file;
}

TEST(tga_and_bmp_come_top_row_first)
{
    const uint32_t expected[] = {0x08050607, 0x0C090A0B, 0x04010203, 0x04010203};
    assert_pixels(make_tga(false), expected, 2, 2);
    assert_pixels(make_tga(true), expected, 2, 2);
    assert_pixels(make_bmp(), (uint32_t[]){0xFF030201}, 1, 1);
}

static test_bytes make_sample(int which)
{
    return which == 0   ? make_png(&pngs[4], 2)
           : which == 1 ? make_jpeg(JCS_RGB, 3, (uint8_t[]){1, 2, 3}, false)
                        : make_tga(which == 3);
}

static void assert_image_refused(const char *path, clv_error_code code, const char *cause)
{
    clv_image image;
    ck_assert_msg(!clv_image_load(test_context(), path, &image, &test_error), "%s", cause);
    ck_assert_msg(test_error.code == code && strstr(test_error.message, path) &&
                      strstr(test_error.message, cause) && !image.pixels,
                  "%s", test_error.message);
    remove(path);
}

LOOP_TEST(every_cut_image_is_refused, 4)
{
    test_bytes file = make_sample(_i);
    static const size_t end_marks[] = {12, 2, 0, 0};
    for (size_t size = 0; size < file.size - end_marks[_i]; size++)
        assert_image_refused(test_write("cut", file.data, size), CLV_ERROR_FORMAT, "");
}

LOOP_TEST(an_image_that_lacks_only_its_end_mark_is_whole, 3)
{
    test_bytes file =
        _i == 2 ? make_jpeg(JCS_RGB, 3, (uint8_t[]){200, 100, 50}, true) : make_sample(_i);
    clv_image whole = load_image(file);
    file.size -= _i ? 2 : 12;
    assert_pixels(file, (const uint32_t *)whole.pixels, whole.width, whole.height);
    clv_image_free(test_context(), &whole);
}

TEST(a_progressive_jpeg_needs_every_scan)
{
    test_bytes file = make_jpeg(JCS_RGB, 3, (uint8_t[]){200, 100, 50}, true);
    for (size_t size = file.size / 2; size < file.size - 2; size++)
        assert_image_refused(test_write("cut", file.data, size), CLV_ERROR_FORMAT, "");
}

static const struct {
    uint8_t descriptor, alphas[2], extension_type;
    uint32_t expected[2];
} tgas[] = {
    {0x18, {7, 8}, 0, {0x08040506, 0x07010203}}, // From right to left.
    {0x00, {0, 0}, 0, {0xFF010203, 0xFF040506}},
    {0x00, {0, 255}, 0, {0x00010203, 0xFF040506}},
    {0x08, {9, 9}, 1, {0xFF010203, 0xFF040506}},
    {0x08, {51, 255}, 4, {0x33050A0F, 0xFF040506}}, // Premultiplied.
};

LOOP_TEST(a_tga_has_the_order_and_the_alpha_that_it_declares, COUNT(tgas))
{
    test_bytes file = {0};
    PUT(&file, uint8_t, 0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 32, tgas[_i].descriptor, 1,
        2, 3, tgas[_i].alphas[0], 4, 5, 6, tgas[_i].alphas[1]);
    if (tgas[_i].extension_type) {
        put_bytes(&file, (uint8_t[495]){[494] = tgas[_i].extension_type}, 495);
        PUT(&file, uint32_t, 26, 0);
        put_bytes(&file, "TRUEVISION-XFILE.", 18);
    }
    assert_pixels(file, tgas[_i].expected, 2, 1);
}

static const struct {
    uint8_t bytes[32];
    size_t size;
    uint32_t expected[2];
} rare_tgas[] = {
    // A colour map that starts at 7, after an id; and one beside true colours.
    {{1, 1, 1, 7, 0, 2, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 8, 0, 9, 1, 2, 3, 4, 5, 6, 8, 7},
     27,
     {0xFF040506, 0xFF010203}},
    {{0, 1, 2, 0, 0, 1, 0, 24, 0, 0, 0, 0, 2, 0, 1, 0, 24, 0, 9, 9, 9, 1, 2, 3, 4, 5, 6},
     27,
     {0xFF010203, 0xFF040506}},
    // 16 bits with an alpha bit that is used, and in a run with one that is not.
    {{0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 16, 1, 0, 0xFC, 0xE0, 3},
     22,
     {0xFF0000FF, 0x0000FF00}},
    {{0, 0, 10, 0, 0, 0, 0, 0, 0, 0, 0, 0, 2, 0, 1, 0, 16, 1, 0x81, 31, 0},
     21,
     {0xFFFF0000, 0xFFFF0000}},
};

LOOP_TEST(a_tga_may_have_any_colour_map_and_an_alpha_bit, COUNT(rare_tgas))
{
    test_bytes file = {0};
    put_bytes(&file, rare_tgas[_i].bytes, rare_tgas[_i].size);
    for (size_t size = 1; size < file.size; size++)
        assert_image_refused(test_write("cut", file.data, size), CLV_ERROR_FORMAT, "");
    assert_pixels(file, rare_tgas[_i].expected, 2, 1);
}

TEST(an_image_that_is_too_large_or_of_another_kind_is_named)
{
    assert_image_refused(save("a.png", make_png(&pngs[0], 16385)), CLV_ERROR_LIMIT, "16384");
    assert_image_refused(test_write_text("a.webp", "RIFF1234WEBP"), CLV_ERROR_FORMAT, "WebP");
    assert_image_refused(test_write_text("b.png", "<html></html>"), CLV_ERROR_FORMAT, "not a PNG");
}

static bool try_image(clv_context *context, void *path, clv_error *error)
{
    clv_image image;
    bool ok = clv_image_load(context, path, &image, error);
    clv_image_free(context, &image);
    return ok;
}

LOOP_TEST(images_survive_a_lack_of_memory, 3)
{
    test_fail_each_allocation(try_image, (void *)save("image", make_sample(_i)));
}
