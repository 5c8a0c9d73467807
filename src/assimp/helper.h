// cleave-assimp, the program in which the library runs Assimp. It serves one load, over the socket
// that is its standard input, as import/assimp/wire.h describes. Whatever goes wrong ends it, so
// nothing here returns an error.
#ifndef CLV_ASSIMP_HELPER_H
#define CLV_ASSIMP_HELPER_H

#include "import/assimp/wire.h"

#include <assimp/cfileio.h>
#include <assimp/scene.h>

// channel.c

// Starts a record, and channel_put() then gives exactly `size` bytes for its body.
void channel_begin(clv_wire_type type, uint32_t index, const char *name, size_t size);
void channel_put(const void *bytes, size_t size);

// A whole record.
void channel_record(clv_wire_type type, uint32_t index, const char *name, const void *body,
                    size_t size);

typedef struct message {
    uint32_t type;
    char *name, *body; // To be freed.
    size_t size;
} message;

// Sends what is waiting, and gives the library's reply.
message channel_ask(void);

// Tells the library why, and exits. A signal handler may call it, with a `text` of "".
_Noreturn void channel_fail(clv_wire_cause cause, const char *text);

// sandbox.c

// From here on a crash or a passed limit is reported, and no file can be opened.
void sandbox_enter(void);

// files.c

// Assimp's callbacks for reading `input` and the files that it names. They take over the message.
struct aiFileIO *files_start(message input);
void files_finish(void);

// describe.c

void describe_scene(const struct aiScene *scene);

#endif
