// The program that `cleave render` is timed against: one multisampled picture, by llvmpipe.
#include "peer/peer.h"
#include "peer/support.h"

#include <png.h>
#include <stdlib.h>

static clv_vec3 read_point(const char *text)
{
    double numbers[3];
    peer_read_numbers(text, ',', numbers, 3);
    return (clv_vec3){numbers[0], numbers[1], numbers[2]};
}

static void save(uint8_t *pixels, int width, int height, const char *path)
{
    // Dropping alpha leaves a quarter less to compress.
    for (size_t i = 0; i < (size_t)width * height; i++)
        memmove(pixels + 3 * i, pixels + 4 * i, 3);
    png_image png = {.version = PNG_IMAGE_VERSION,
                     .width = width,
                     .height = height,
                     .format = PNG_FORMAT_RGB,
                     .flags = PNG_IMAGE_FLAG_FAST};
    if (!png_image_write_to_file(&png, path, 0, pixels, 0, NULL))
        peer_fail("%s: %s", path, png.message);
}

int main(int argc, char **argv)
{
    if (argc != 10)
        peer_fail("usage: llvmpipe MODEL OUT.png WxH EYE TARGET FOV NEAR OPACITY THREADS");
    double size[2], fov, near, opacity, threads;
    peer_read_numbers(argv[3], 'x', size, 2);
    peer_read_numbers(argv[6], ',', &fov, 1);
    peer_read_numbers(argv[7], ',', &near, 1);
    peer_read_numbers(argv[8], ',', &opacity, 1);
    peer_read_numbers(argv[9], ',', &threads, 1);
    peer_view settings = {.width = peer_whole_number(size[0], CLV_MAX_IMAGE_SIDE),
                          .height = peer_whole_number(size[1], CLV_MAX_IMAGE_SIDE),
                          .threads = peer_whole_number(threads, INT16_MAX),
                          .samples = 4,
                          .eye = read_point(argv[4]),
                          .target = read_point(argv[5]),
                          .fov = fov,
                          .near_distance = near,
                          .opacity = (float)opacity};
    // A program that is about to end has no need to tear these two down.
    void *peer = peer_llvmpipe.create(peer_model_load(argv[1], false), &settings);
    uint8_t *pixels = peer_allocate((size_t)settings.width * settings.height, 4);
    peer_llvmpipe.draw(peer, 0);
    peer_llvmpipe.read(peer, pixels);
    save(pixels, settings.width, settings.height, argv[2]);
    free(pixels);
    return 0;
}
