#include "import/map/wal.h"

#include "base/image.h"

typedef struct wal_header {
    char name[CLV_WAL_NAME];
    uint32_t width, height, mipmaps[4];
    char next_frame[CLV_WAL_NAME];
    uint32_t flags, contents, value;
} wal_header;

bool clv_wal_open(const void *bytes, size_t size, clv_wal *wal, clv_error *error)
{
    wal_header header;
    if (size < sizeof header)
        return clv_fail(error, CLV_ERROR_FORMAT, "its header is cut short");
    memcpy(&header, bytes, sizeof header);
    if (!clv_image_check_size(header.width, header.height, error))
        return false;
    if (header.mipmaps[0] < sizeof header ||
        header.mipmaps[0] + (uint64_t)header.width * header.height > size)
        return clv_fail(error, CLV_ERROR_FORMAT, "its texels lie outside the file");
    *wal = (clv_wal){.image = {(const uint8_t *)bytes + header.mipmaps[0], NULL, (int)header.width,
                               (int)header.height},
                     .flags = header.flags,
                     .contents = header.contents};
    memcpy(wal->next_frame, header.next_frame, CLV_WAL_NAME);
    return true;
}

const uint8_t *clv_palette_in(const void *bytes, size_t size)
{
    enum { PCX_MARK = 10, PCX_HEADER_BYTES = 128 };
    const uint8_t *file = bytes;
    bool is_pcx = size >= PCX_HEADER_BYTES + CLV_PALETTE_BYTES && *file == PCX_MARK;
    return is_pcx || size == CLV_PALETTE_BYTES ? file + size - CLV_PALETTE_BYTES : NULL;
}
