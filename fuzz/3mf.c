// The 3MF reader. Few changes to an archive would pass its checksums, so the input is what that
// holds: a model and then, after a form feed, a slicer's settings.
#include "model.h"

#include <zlib.h>

enum { MOST_BYTES = 1 << 14 };

typedef struct archive {
    uint8_t file[MOST_BYTES + 1024], directory[512];
    size_t size, directory_size;
} archive;

static void put(uint8_t *at, size_t value)
{
    for (int i = 0; i < 4; i++)
        at[i] = (uint8_t)(value >> 8 * i);
}

static void store(archive *zip, const char *name, const uint8_t *bytes, size_t size)
{
    uint8_t *local = zip->file + zip->size, *central = zip->directory + zip->directory_size;
    size_t length = strlen(name);
    put(local, 0x04034B50);
    put(local + 14, crc32(0, bytes, (uInt)size));
    put(local + 18, size);
    put(local + 22, size);
    put(local + 26, length);
    memcpy(mempcpy(local + 30, name, length), bytes, size);
    put(central, 0x02014B50);
    memcpy(central + 6, local + 4, 26);
    put(central + 42, zip->size);
    memcpy(central + 46, local + 30, length);
    zip->size += 30 + length + size;
    zip->directory_size += 46 + length;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const uint8_t tga[] = {0, 0, 2, 0,  0, 0, 0, 0, 0,   0, 0, 0,   2,
                                  0, 1, 0, 32, 8, 9, 9, 9, 255, 0, 0, 255, 128};
    if (size > MOST_BYTES)
        return 0;
    const uint8_t *feed = memchr(bytes, '\f', size);
    size_t model_size = feed ? (size_t)(feed - bytes) : size;
    archive zip = {0};
    store(&zip, "3D/3dmodel.model", bytes, model_size);
    store(&zip, "image", tga, sizeof tga);
    store(&zip, feed ? "Metadata/model_settings.config" : "unused", feed ? feed + 1 : bytes,
          feed ? size - model_size - 1 : 0);
    uint8_t *end = mempcpy(zip.file + zip.size, zip.directory, zip.directory_size);
    put(end, 0x06054B50);
    put(end + 8, 3 << 16 | 3);
    put(end + 12, zip.directory_size);
    put(end + 16, zip.size);
    fuzz_model(clv_read_3mf, zip.file, (size_t)(end - zip.file) + 22);
    return 0;
}
