// Bytes that are gathered in memory, for a part of a file whose size or form is needed first.
#ifndef CLV_EXPORT_BUFFER_H
#define CLV_EXPORT_BUFFER_H

#include "base/error.h"
#include "base/memory.h"

// The caller sets `context`, and zeroes the rest.
typedef struct clv_buffer {
    clv_context *context;
    CLV_ARRAY(uint8_t) bytes;
    bool out_of_memory; // Something was lost.
} clv_buffer;

static inline void clv_buffer_add(clv_buffer *buffer, const void *bytes, size_t count)
{
    if (!clv_array_reserve(buffer->context, &buffer->bytes, buffer->bytes.count + count)) {
        buffer->out_of_memory = true;
    } else if (count) {
        memcpy(buffer->bytes.items + buffer->bytes.count, bytes, count);
        buffer->bytes.count += count;
    }
}

static inline bool clv_buffer_write(void *user, const void *bytes, size_t count, clv_error *error)
{
    clv_buffer *buffer = user;
    clv_buffer_add(buffer, bytes, count);
    return !buffer->out_of_memory || clv_fail_memory(error);
}

static inline clv_writer clv_buffer_writer(clv_buffer *buffer)
{
    return (clv_writer){clv_buffer_write, buffer};
}

static inline void clv_buffer_free(clv_buffer *buffer)
{
    clv_array_free(buffer->context, &buffer->bytes);
}

#endif
