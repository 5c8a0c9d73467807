// The PNG writer, read back by libpng.
#include "base/image.h"
#include "export/deflate.h"
#include "support/allocator.h"
#include "support/bytes.h"
#include "support/picture.h"
#include "support/test.h"

#include <cleave/export.h>
#include <png.h>
#include <stdlib.h>
#include <zlib.h>

enum { COLOR_TYPE_AT = 25 };

// Flat bands between bands of noise, so that both runs and literals are coded.
static clv_image banded(int width, int height, clv_channels channels, bool opaque)
{
    clv_image image = test_image(width, height);
    image.channels = channels;
    uint32_t noise = 1;
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            if ((x / 37 + y / 11) % 2 == 0)
                noise = noise * 1664525 + 1013904223;
            memcpy(clv_image_pixel(&image, x, y), &noise, 4);
            if (opaque)
                clv_image_pixel(&image, x, y)[clv_offsets_of(channels).a] = 255;
        }
    }
    return image;
}

static test_bytes encode(clv_context *context, clv_image image)
{
    test_bytes file = {0};
    assert_ok(clv_png_write(context, &image, test_writer(&file), &test_error));
    return file;
}

static clv_image decode(test_bytes file)
{
    png_image png = {.version = PNG_IMAGE_VERSION};
    ck_assert_msg(png_image_begin_read_from_memory(&png, file.data, file.size), "%s", png.message);
    png.format = PNG_FORMAT_RGBA;
    clv_image image = test_image((int)png.width, (int)png.height);
    ck_assert_msg(png_image_finish_read(&png, NULL, image.pixels, 0, NULL), "%s", png.message);
    ck_assert_msg(!png.warning_or_error, "%s", png.message);
    return image;
}

static const int sizes[][2] = {{1, 1}, {2, 3}, {17, 9}, {640, 200}, {CLV_MAX_IMAGE_SIDE, 7}};

LOOP_TEST(every_size_and_channel_order_reads_back_exactly, 5 * 2)
{
    bool opaque = _i % 2;
    for (clv_channels channels = CLV_RGBA; channels <= CLV_ABGR; channels++) {
        clv_image image = banded(sizes[_i / 2][0], sizes[_i / 2][1], channels, opaque);
        test_bytes file = encode(test_context(), image);
        ck_assert_int_eq(file.data[COLOR_TYPE_AT],
                         opaque ? PNG_COLOR_TYPE_RGB : PNG_COLOR_TYPE_RGBA);
        assert_same_picture(image, decode(file), "read back");
    }
}

// Few values, so that the predictor meets every order of its neighbours, and every tie.
TEST(every_neighbourhood_is_predicted_as_the_reader_does)
{
    static const uint8_t values[] = {0, 1, 2, 3, 4, 6, 85, 127, 128, 170, 254, 255};
    clv_image image = test_image(131, 100);
    uint32_t noise = 1;
    for (int i = 0; i < image.pitch * image.height; i++) {
        noise = noise * 1664525 + 1013904223;
        image.pixels[i] = values[(noise >> 16) % sizeof values];
    }
    assert_same_picture(image, decode(encode(test_context(), image)), "read back");
}

TEST(a_padded_bottom_up_window_is_written_alone)
{
    clv_image whole = banded(90, 60, CLV_BGRA, false);
    clv_image window = {clv_image_pixel(&whole, 5, 50), 70, 40, -whole.pitch, CLV_BGRA};
    assert_same_picture(window, decode(encode(test_context(), window)), "window");
}

TEST(one_translucent_pixel_keeps_the_alpha_channel)
{
    clv_image image = banded(33, 21, CLV_RGBA, true);
    clv_image_pixel(&image, 32, 20)[3] = 254;
    assert_same_picture(image, decode(encode(test_context(), image)), "last pixel");
}

TEST(the_bytes_depend_on_no_thread_count)
{
    clv_image image = banded(800, 400, CLV_RGBA, true);
    test_bytes files[2];
    for (int i = 0; i < 2; i++) {
        test_heap heap = {0};
        clv_context *context = test_counting_context(&heap, 1 + 4 * i);
        files[i] = encode(context, image);
        clv_context_destroy(context);
    }
    ck_assert(test_same_bytes(files[0], files[1]));
}

TEST(a_flat_picture_takes_under_a_hundredth_of_its_size)
{
    clv_image image = test_image(1280, 720);
    ck_assert_uint_lt(encode(test_context(), image).size, 1280 * 720 * 3 / 100);
}

TEST(a_bad_image_writes_nothing)
{
    clv_image image = test_image(4, 4);
    image.pitch = 8;
    test_bytes file = {0};
    ck_assert(!clv_png_write(test_context(), &image, test_writer(&file), &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_ARGUMENT);
    ck_assert_uint_eq(file.size, 0);
}

static bool save(clv_context *context, void *image, clv_error *error)
{
    return clv_png_save(context, image, test_path("out.png"), error);
}

TEST(saving_survives_each_failed_allocation)
{
    clv_image image = banded(300, 200, CLV_RGBA, true);
    ck_assert_uint_gt(test_fail_each_allocation(save, &image), 0);
    assert_same_picture(image, decode(test_read(test_path("out.png"))), "saved");
}

// Two blocks of the same bytes, joined, must inflate to both.
static size_t assert_inflates_from(clv_deflater *deflater, const uint8_t *bytes, size_t size)
{
    uint8_t *result = malloc(2 * size + 1);
    z_stream zlib = {.next_out = result, .avail_out = (uInt)(2 * size + 1)};
    ck_assert_int_eq(inflateInit2(&zlib, -MAX_WBITS), Z_OK);
    for (int last = 0; last < 2; last++) {
        clv_deflated block = deflater(test_context(), bytes, size, last);
        ck_assert_uint_eq(block.adler, adler32(1, bytes, (uInt)size));
        zlib.next_in = block.bytes;
        zlib.avail_in = (uInt)block.size;
        ck_assert_int_eq(inflate(&zlib, Z_NO_FLUSH), last ? Z_STREAM_END : Z_OK);
        ck_assert_uint_eq(zlib.avail_in, 0);
        clv_free(test_context(), block.bytes);
    }
    ck_assert_uint_eq(zlib.total_out, 2 * size);
    ck_assert(memcmp(result, bytes, size) == 0 && memcmp(result + size, bytes, size) == 0);
    size_t packed = zlib.total_in / 2;
    inflateEnd(&zlib);
    free(result);
    return packed;
}

static void assert_inflates(const uint8_t *bytes, size_t size)
{
    assert_inflates_from(clv_deflate, bytes, size);
    assert_inflates_from(clv_deflate_text, bytes, size);
}

// The last two periods are the longest that a match may reach across, and one more.
TEST(text_that_repeats_at_any_distance_is_stored_once)
{
    static const size_t periods[] = {2, 3, 4, 5, 7, 9, 100, 257, 1025, 24577, 32768, 32769};
    static uint8_t bytes[3 << 15];
    uint32_t state = 1;
    for (size_t k = 0; k < sizeof periods / sizeof *periods; k++) {
        size_t period = periods[k], size = 3 * period + 2000;
        size = size < sizeof bytes ? size : sizeof bytes;
        for (size_t i = 0; i < size; i++) {
            state = state * 1664525 + 1013904223;
            bytes[i] = i < period ? (uint8_t)(state >> 24) : bytes[i - period];
        }
        size_t packed = assert_inflates_from(clv_deflate_text, bytes, size);
        ck_assert((packed < period + size / 50 + 200) == (period <= 32768));
    }
}

TEST(runs_of_every_length_inflate)
{
    static uint8_t bytes[2200]; // Enough for every remainder that the longest matches can leave.
    memset(bytes, 255, sizeof bytes);
    for (size_t size = 1; size <= sizeof bytes; size += size < 40 ? 1 : 8)
        assert_inflates(bytes, size);
}

// Counts that grow as Fibonacci's numbers make the deepest Huffman tree.
TEST(a_code_that_would_be_too_deep_is_limited)
{
    static uint8_t bytes[1 << 18];
    size_t size = 0;
    for (size_t byte = 1, count = 1, next = 2; size + 2 * count <= sizeof bytes; byte++) {
        for (size_t i = 0; i < count; i++, size += 2)
            bytes[size] = (uint8_t)byte;
        next += count;
        count = next - count;
    }
    assert_inflates(bytes, size);
}
