// Records to and from the library. Only whole ones are sent, so that a FAILURE can follow at any
// moment, even from a crash halfway through describing a damaged mesh.
#include "helper/helper.h"

#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { SOCKET = STDIN_FILENO, FLUSH_BYTES = 1 << 16 };

static struct {
    char *bytes;
    size_t size, capacity;
} waiting;

// With the library gone there is nobody to tell, so these two just exit.
static void write_all(const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = write(SOCKET, (const char *)bytes + done, size - done);
        if (count <= 0)
            _exit(EXIT_FAILURE);
        done += (size_t)count;
    }
}

static void read_all(void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        ssize_t count = read(SOCKET, (char *)bytes + done, size - done);
        if (count <= 0)
            _exit(EXIT_FAILURE);
        done += (size_t)count;
    }
}

static sigset_t block_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static void pad(void)
{
    while (waiting.size % 8)
        waiting.bytes[waiting.size++] = 0;
}

static void flush(void)
{
    pad();
    sigset_t before = block_signals();
    write_all(waiting.bytes, waiting.size);
    sigprocmask(SIG_SETMASK, &before, NULL);
    waiting.size = 0;
}

void channel_put(const void *bytes, size_t size)
{
    if (size)
        memcpy(waiting.bytes + waiting.size, bytes, size);
    waiting.size += size;
}

void channel_begin(uint32_t type, uint32_t index, const char *name, size_t size)
{
    clv_wire_header header = {type, index, strlen(name) + 1, size};
    size_t room = sizeof header + clv_wire_padded(header.name_size) + clv_wire_padded(size);
    pad();
    if (room > waiting.capacity - waiting.size)
        flush();
    if (room > waiting.capacity) {
        free(waiting.bytes);
        waiting.capacity = room + FLUSH_BYTES;
        waiting.bytes = malloc(waiting.capacity);
    }
    channel_put(&header, sizeof header);
    channel_put(name, header.name_size);
    pad();
}

void channel_record(uint32_t type, uint32_t index, const char *name, const void *body, size_t size)
{
    channel_begin(type, index, name, size);
    channel_put(body, size);
}

static char *read_padded(size_t size)
{
    char *bytes = malloc(clv_wire_padded(size) + 1);
    read_all(bytes, clv_wire_padded(size));
    return bytes;
}

message channel_ask(void)
{
    flush();
    clv_wire_header header;
    read_all(&header, sizeof header);
    char *name = read_padded(header.name_size);
    return (message){header.type, name, read_padded(header.body_size), header.body_size};
}

void channel_fail(clv_wire_cause cause, const char *text)
{
    struct {
        clv_wire_header header;
        char name[1024];
    } record = {{CLV_WIRE_FAILURE, cause, sizeof record.name, 0}, ""};
    memcpy(record.name, text, strnlen(text, sizeof record.name - 1));
    block_signals();
    write_all(&record, sizeof record);
    _exit(EXIT_FAILURE);
}
