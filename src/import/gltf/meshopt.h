// The codecs and filters of EXT_meshopt_compression and KHR_meshopt_compression.
#ifndef CLV_IMPORT_GLTF_MESHOPT_H
#define CLV_IMPORT_GLTF_MESHOPT_H

#include "base/error.h"

typedef enum clv_meshopt_mode {
    CLV_MESHOPT_ATTRIBUTES,
    CLV_MESHOPT_TRIANGLES,
    CLV_MESHOPT_INDICES,
} clv_meshopt_mode;

typedef enum clv_meshopt_filter {
    CLV_MESHOPT_NONE,
    CLV_MESHOPT_OCTAHEDRAL,
    CLV_MESHOPT_QUATERNION,
    CLV_MESHOPT_EXPONENTIAL,
    CLV_MESHOPT_COLOR,
} clv_meshopt_filter;

// It unpacks to `count` elements of `stride` bytes.
typedef struct clv_meshopt_stream {
    const uint8_t *bytes;
    size_t size;
    uint64_t count, stride;
    clv_meshopt_mode mode;
    clv_meshopt_filter filter;
} clv_meshopt_stream;

// Fails unless the mode and the filter allow the stride, and the bytes could hold the count.
bool clv_meshopt_check(const clv_meshopt_stream *stream, clv_error *error);

// For a stream that has passed the check.
bool clv_meshopt_decode(const clv_meshopt_stream *stream, uint8_t *elements, clv_error *error);

// The steps of that which are not libmeshoptimizer's.
bool clv_meshopt_decode_version_1(const clv_meshopt_stream *stream, uint8_t *elements);
void clv_meshopt_unfilter(const clv_meshopt_stream *stream, uint8_t *elements);

#endif
