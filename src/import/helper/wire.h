// How the library and a helper program talk over a socket.
//
// Each side sends records: a header, a name that ends with a zero byte, and a body. The last two
// are padded to 8 bytes. Both programs are of one build, so numbers are in the machine's own form.
//
// The helper starts with HELLO, and finishes each answer with END. It may send FAILURE in place of
// any record, and then exits.
#ifndef CLV_IMPORT_HELPER_WIRE_H
#define CLV_IMPORT_HELPER_WIRE_H

#include <cleave/base.h>

enum { CLV_WIRE_VERSION = 4 };

enum {
    CLV_WIRE_HELLO,   // The index is the version.
    CLV_WIRE_FAILURE, // The index is a clv_wire_cause.
    CLV_WIRE_END,
    CLV_WIRE_OWN_TYPES, // Each helper numbers its own from here.
};

typedef enum clv_wire_cause {
    CLV_WIRE_REFUSED,     // The name is its library's message.
    CLV_WIRE_UNSUPPORTED, // The name is the whole message.
    CLV_WIRE_CRASHED,
    CLV_WIRE_OUT_OF_STACK,
    CLV_WIRE_OUT_OF_MEMORY,
    CLV_WIRE_OUT_OF_TIME,
} clv_wire_cause;

typedef struct clv_wire_header {
    uint32_t type, index;
    uint64_t name_size, body_size; // Without the padding.
} clv_wire_header;

static inline uint64_t clv_wire_padded(uint64_t size)
{
    return (size + 7) / 8 * 8;
}

#endif
