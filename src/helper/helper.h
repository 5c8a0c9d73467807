// What the helper programs share. Each serves one load, over the socket that is its standard input.
// Whatever goes wrong ends it, so nothing here returns an error.
#ifndef CLV_HELPER_HELPER_H
#define CLV_HELPER_HELPER_H

#include "import/helper/wire.h"

// channel.c

// Starts a record, and channel_put() then gives exactly `size` bytes for its body.
void channel_begin(uint32_t type, uint32_t index, const char *name, size_t size);
void channel_put(const void *bytes, size_t size);

// A whole record.
void channel_record(uint32_t type, uint32_t index, const char *name, const void *body, size_t size);

typedef struct message {
    uint32_t type;
    char *name, *body; // To be freed.
    size_t size;
} message;

// Sends what is waiting, and gives the library's reply.
message channel_ask(void);

// Tells the library why, and exits. A signal handler may call it, with a `text` of "".
__attribute__((noreturn)) void channel_fail(clv_wire_cause cause, const char *text);

// sandbox.c

// From here on a crash or a passed limit is reported, and no file can be opened. A program that
// cleave did not start says so and exits.
void sandbox_enter(const char *program);

#endif
