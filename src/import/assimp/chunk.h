// Reading within a file, or a chunk of a 3DS or a LightWave one. What lies past its end is 0.
#ifndef CLV_IMPORT_ASSIMP_CHUNK_H
#define CLV_IMPORT_ASSIMP_CHUNK_H

#include "import/import.h"
#include "import/scalar.h"

static inline bool clv_bytes_hold(clv_bytes bytes, const char *text)
{
    return memmem(bytes.bytes, bytes.size, text, strlen(text)) != NULL;
}

// Leaves nothing if there is less.
static inline clv_bytes clv_chunk_skip(clv_bytes bytes, size_t size)
{
    size = CLV_MIN(size, bytes.size);
    return (clv_bytes){bytes.bytes + size, bytes.size - size};
}

// NULL if it does not end within the bytes. In LightWave's files, it is padded to an even size.
static inline const char *clv_chunk_string(clv_bytes *bytes, bool is_padded)
{
    const char *text = bytes->bytes, *end = memchr(text, 0, bytes->size);
    size_t size = end ? (size_t)(end - text) + 1 : bytes->size;
    *bytes = clv_chunk_skip(*bytes, size + (is_padded && size % 2));
    return end ? text : NULL;
}

static inline double clv_chunk_number(clv_bytes bytes, size_t at, clv_scalar type, bool big_endian)
{
    return at + clv_scalar_size(type) <= bytes.size
               ? clv_scalar_read(bytes.bytes + at, type, big_endian)
               : 0;
}

static inline clv_vec3 clv_chunk_vector(clv_bytes bytes, size_t at, bool big_endian)
{
    return (clv_vec3){clv_chunk_number(bytes, at, CLV_FLOAT32, big_endian),
                      clv_chunk_number(bytes, at + 4, CLV_FLOAT32, big_endian),
                      clv_chunk_number(bytes, at + 8, CLV_FLOAT32, big_endian)};
}

#endif
