// JPEG, GIF and WebP, read back by their libraries.
#include "support/bytes.h"
#include "support/picture.h"
#include "support/test.h"

#include "base/image.h"

#include <cleave/cleave.h>
#include <gif_lib.h>
#include <stdlib.h>
#include <webp/demux.h>

enum { WIDTH = 64, HEIGHT = 48, FRAMES = 3 };

// Ramps of 3,072 colours, under a square that moves. In the last frame the square is a hole.
static clv_image frame_at(int frame)
{
    clv_image image = test_image(WIDTH, HEIGHT);
    for (int y = 0; y < HEIGHT; y++)
        for (int x = 0; x < WIDTH; x++) {
            uint32_t color = x / 16 != frame || y >= 16 ? clv_pack_rgba(2 * x, 3 * y, 90, 255)
                             : frame + 1 < FRAMES       ? clv_pack_rgba(255, 255, 0, 255)
                                                        : 0;
            memcpy(clv_image_pixel(&image, x, y), &color, sizeof color);
        }
    return image;
}

static int largest_difference(clv_image a, clv_image b)
{
    int most = 0;
    for (int i = 0; i < 4 * WIDTH * HEIGHT; i++)
        if (i % 4 == 3 || a.pixels[i | 3])
            most = abs(a.pixels[i] - b.pixels[i]) > most ? abs(a.pixels[i] - b.pixels[i]) : most;
    return most;
}

static test_bytes movie_of(clv_picture_format format)
{
    test_bytes file = {0};
    clv_picture_def def = clv_picture_def_default();
    def.format = format;
    clv_movie *movie = clv_movie_create(test_context(), &def, test_writer(&file), &test_error);
    assert_ok(movie);
    for (int frame = 0; frame < FRAMES; frame++) {
        clv_image image = frame_at(frame), small = test_image(2, 2);
        assert_ok(clv_movie_add(movie, &image, &test_error));
        assert_fails(clv_movie_add(movie, &small, &test_error), CLV_ERROR_ARGUMENT, "2x2");
    }
    assert_ok(clv_movie_finish(movie, &test_error));
    assert_fails(clv_movie_finish(movie, &test_error), CLV_ERROR_STATE, "finished");
    clv_movie_destroy(movie);
    return file;
}

TEST(a_gif_loops_and_shows_each_frame)
{
    test_bytes file = movie_of(CLV_PICTURE_GIF);
    ck_assert_ptr_nonnull(memmem(file.data, file.size, "NETSCAPE2.0\3\1\0\0", 15));
    GifFileType *gif = DGifOpenFileName(test_write("a.gif", file.data, file.size), NULL);
    ck_assert(gif && DGifSlurp(gif) == GIF_OK && gif->ImageCount == FRAMES);
    clv_image canvas = test_image(WIDTH, HEIGHT);
    GraphicsControlBlock control = {.DisposalMode = DISPOSE_BACKGROUND};
    int hundredths = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        if (control.DisposalMode == DISPOSE_BACKGROUND)
            memset(canvas.pixels, 0, (size_t)4 * WIDTH * HEIGHT);
        DGifSavedExtensionToGCB(gif, frame, &control);
        hundredths += control.DelayTime;
        const SavedImage *saved = &gif->SavedImages[frame];
        GifImageDesc area = saved->ImageDesc;
        for (int i = 0; i < area.Width * area.Height; i++) {
            GifColorType color = area.ColorMap->Colors[saved->RasterBits[i]];
            if (saved->RasterBits[i] != control.TransparentColor)
                memcpy(
                    clv_image_pixel(&canvas, area.Left + i % area.Width, area.Top + i / area.Width),
                    (uint8_t[]){color.Red, color.Green, color.Blue, 255}, 4);
        }
        ck_assert_int_le(largest_difference(frame_at(frame), canvas), 10);
    }
    ck_assert_int_eq(hundredths, 10);
    DGifCloseFile(gif, NULL);
}
END_TEST

TEST(a_webp_loops_and_loses_nothing)
{
    test_bytes file = movie_of(CLV_PICTURE_WEBP);
    WebPAnimDecoder *decoder =
        WebPAnimDecoderNew(&(WebPData){(const uint8_t *)file.data, file.size}, NULL);
    WebPAnimInfo info;
    ck_assert(decoder && WebPAnimDecoderGetInfo(decoder, &info));
    ck_assert(info.loop_count == 0 && info.frame_count == FRAMES);
    int end = 0;
    for (int frame = 0; frame < FRAMES; frame++) {
        clv_image image = {NULL, WIDTH, HEIGHT, (ptrdiff_t)4 * WIDTH, CLV_RGBA};
        ck_assert(WebPAnimDecoderGetNext(decoder, &image.pixels, &end));
        ck_assert_int_eq(largest_difference(frame_at(frame), image), 0);
    }
    ck_assert_int_eq(end, 100);
    WebPAnimDecoderDelete(decoder);
}
END_TEST

LOOP_TEST(a_picture_reads_back_and_is_marked_until_it_is_edited, 4)
{
    static const char *const names[] = {"a.png", "a.jpg", "a.gif", "a.webp"};
    clv_picture_def def = clv_picture_def_default();
    def.format = (clv_picture_format)_i;
    def.dpi = 254;
    clv_image image = frame_at(_i == CLV_PICTURE_JPEG ? 9 : 2), back;
    test_bytes file = {0};
    assert_ok(clv_picture_write(test_context(), &image, &def, test_writer(&file), &test_error));
    const char *path = test_write(names[_i], file.data, file.size);
    ck_assert(clv_output_is_replaceable(path));
    if (_i != CLV_PICTURE_GIF) {
        assert_ok(clv_image_load(test_context(), path, &back, &test_error));
        ck_assert_int_le(largest_difference(image, back), _i == CLV_PICTURE_JPEG ? 4 : 0);
        clv_image_free(test_context(), &back);
    }
    if (_i == CLV_PICTURE_PNG)
        ck_assert_ptr_nonnull(memmem(file.data, file.size, "pHYs\0\0\x27\x10", 8));
    file.data[file.size / 2] ^= 1;
    ck_assert(!clv_output_is_replaceable(test_write(names[_i], file.data, file.size)));
}
END_TEST
