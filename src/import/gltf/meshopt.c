#include "import/gltf/meshopt.h"

#include "base/library.h"

#include <inttypes.h>
#include <meshoptimizer.h>

#define MESHOPT_FUNCTIONS(X)                                                                       \
    X(meshopt_decodeVertexBuffer) X(meshopt_decodeIndexBuffer) X(meshopt_decodeIndexSequence)
CLV_LIBRARY(meshopt, CLV_SONAME_meshoptimizer, MESHOPT_FUNCTIONS)

// At best, two bits say that a byte is the same in 256 elements.
enum { BEST_RATIO = 1024, VERSION_1_ATTRIBUTES = 0xA1 };

static bool allows_stride(const clv_meshopt_stream *stream)
{
    uint64_t stride = stream->stride;
    if (stream->mode != CLV_MESHOPT_ATTRIBUTES)
        return (stride == 2 || stride == 4) && stream->filter == CLV_MESHOPT_NONE;
    if (stream->filter == CLV_MESHOPT_NONE || stream->filter == CLV_MESHOPT_EXPONENTIAL)
        return stride >= 4 && stride <= 256 && stride % 4 == 0;
    return stride == 8 || (stride == 4 && stream->filter != CLV_MESHOPT_QUATERNION);
}

bool clv_meshopt_check(const clv_meshopt_stream *stream, clv_error *error)
{
    if (!allows_stride(stream))
        return clv_fail(error, CLV_ERROR_FORMAT,
                        "its meshopt mode and filter cannot have a byteStride of %" PRIu64,
                        stream->stride);
    if (stream->mode == CLV_MESHOPT_TRIANGLES && stream->count % 3)
        return clv_fail(error, CLV_ERROR_FORMAT,
                        "%" PRIu64 " meshopt indices are not whole triangles", stream->count);
    return (stream->size && stream->count <= stream->size * BEST_RATIO / stream->stride) ||
           clv_fail(error, CLV_ERROR_FORMAT,
                    "%zu bytes of meshopt data cannot hold %" PRIu64 " elements", stream->size,
                    stream->count);
}

bool clv_meshopt_decode(const clv_meshopt_stream *stream, uint8_t *elements, clv_error *error)
{
    bool ok;
    meshopt_library library;
    if (stream->mode == CLV_MESHOPT_ATTRIBUTES && *stream->bytes == VERSION_1_ATTRIBUTES) {
        ok = clv_meshopt_decode_version_1(stream, elements);
    } else if (load_meshopt(&library, error)) {
        __typeof__(meshopt_decodeVertexBuffer) *const decoders[] = {
            library.meshopt_decodeVertexBuffer, library.meshopt_decodeIndexBuffer,
            library.meshopt_decodeIndexSequence};
        ok = decoders[stream->mode](elements, stream->count, stream->stride, stream->bytes,
                                    stream->size) == 0;
    } else {
        return false;
    }
    if (ok)
        clv_meshopt_unfilter(stream, elements);
    return ok || clv_fail(error, CLV_ERROR_FORMAT, "its meshopt data is damaged or cut short");
}
