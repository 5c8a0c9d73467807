// The files that Assimp reads. The library finds and reads each, so that they are confined and
// noted as those of its own readers are.
#include "assimp/helper.h"

#include <stdlib.h>

// Assimp opens a file many times, if only to see that it exists, so the answers are kept.
typedef struct known_file {
    message contents;
    struct known_file *next;
} known_file;

static known_file *known_files;

typedef struct stream {
    struct aiFile calls;
    const char *bytes;
    size_t size, at;
} stream;

static size_t read_items(struct aiFile *file, char *items, size_t size, size_t count)
{
    stream *from = (stream *)file;
    size_t left = size ? (from->size - from->at) / size : 0;
    count = count < left ? count : left;
    if (count)
        memcpy(items, from->bytes + from->at, count * size);
    from->at += count * size;
    return count;
}

static size_t tell(struct aiFile *file)
{
    return ((stream *)file)->at;
}

static size_t tell_size(struct aiFile *file)
{
    return ((stream *)file)->size;
}

// A step back comes as an offset that wraps round.
static enum aiReturn seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    stream *in = (stream *)file;
    size_t base = origin == aiOrigin_SET ? 0 : origin == aiOrigin_CUR ? in->at : in->size;
    if (base + offset > in->size)
        return aiReturn_FAILURE;
    in->at = base + offset;
    return aiReturn_SUCCESS;
}

static const message *remember(message contents)
{
    known_file *file = malloc(sizeof *file);
    *file = (known_file){contents, known_files};
    known_files = file;
    return &file->contents;
}

static const message *fetch(const char *name)
{
    for (const known_file *file = known_files; file; file = file->next)
        if (strcmp(file->contents.name, name) == 0)
            return &file->contents;
    channel_record(CLV_WIRE_OPEN, 0, name, NULL, 0);
    message reply = channel_ask();
    free(reply.name);
    reply.name = strdup(name);
    return remember(reply);
}

static struct aiFile *open_file(struct aiFileIO *calls, const char *name, const char *mode)
{
    (void)calls;
    const message *contents = *mode == 'r' ? fetch(name) : NULL;
    if (!contents || contents->type == CLV_WIRE_MISSING)
        return NULL;
    stream *in = malloc(sizeof *in);
    *in = (stream){
        {.ReadProc = read_items, .TellProc = tell, .FileSizeProc = tell_size, .SeekProc = seek},
        contents->body,
        contents->size,
        0};
    return &in->calls;
}

static void close_file(struct aiFileIO *calls, struct aiFile *file)
{
    (void)calls;
    free(file);
}

struct aiFileIO *files_start(message input)
{
    static struct aiFileIO calls = {open_file, close_file, NULL};
    remember(input);
    return &calls;
}

void files_finish(void)
{
    while (known_files) {
        known_file *file = known_files;
        known_files = file->next;
        free(file->contents.name);
        free(file->contents.body);
        free(file);
    }
}
