#include "import/memory_files.h"

#include <pthread.h>

struct clv_memory_files {
    clv_context *context;
    const clv_load_def *def;
    pthread_mutex_t lock;
    clv_names paths;
    CLV_ARRAY(clv_bytes) contents; // NULL for a missing file. All but the first are copies.
    bool lacked_memory;
};

void clv_memory_path(const char *path, bool is_folder, clv_path *plain)
{
    char *text = plain->text;
    size_t end = *path == '/' || *path == '\\', fixed = end; // ".." removes nothing before `fixed`.
    text[0] = '/';
    for (size_t length; *(path += strspn(path, "/\\")); path += length) {
        length = strcspn(path, "/\\");
        bool is_dots = length <= 2 && strspn(path, ".") == length;
        if (is_dots && length == 2 && end > fixed) {
            for (end--; end > fixed && text[end - 1] != '/';)
                end--;
        } else if (!(is_dots && length == 1) && end + length + 1 < sizeof plain->text) {
            memcpy(text + end, path, length);
            end += length;
            text[end++] = '/';
            fixed = is_dots ? end : fixed;
        }
    }
    text[end - (end && !is_folder)] = 0;
}

static bool add(clv_memory_files *files, const char *plain, clv_bytes contents)
{
    uint32_t id = (uint32_t)files->contents.count;
    return clv_array_reserve(files->context, &files->contents, (size_t)id + 1) &&
           clv_names_set(files->context, &files->paths, id, plain) &&
           clv_array_push(files->context, &files->contents, contents);
}

clv_memory_files *clv_memory_files_create(clv_context *context, const clv_load_def *def,
                                          const char *path, clv_bytes input)
{
    clv_memory_files *files = clv_alloc_zero(context, 1, sizeof *files);
    if (!files)
        return NULL;
    files->context = context;
    files->def = def;
    pthread_mutex_init(&files->lock, NULL);
    clv_path plain;
    clv_memory_path(path, false, &plain);
    if (add(files, plain.text, input))
        return files;
    clv_memory_files_destroy(files);
    return NULL;
}

void clv_memory_files_destroy(clv_memory_files *files)
{
    if (!files)
        return;
    for (size_t i = 1; i < files->contents.count; i++)
        clv_free(files->context, files->contents.items[i].bytes);
    clv_array_free(files->context, &files->contents);
    clv_names_free(files->context, &files->paths);
    pthread_mutex_destroy(&files->lock);
    clv_free(files->context, files);
}

// False when memory runs out.
static bool fetch(clv_memory_files *files, const char *plain, clv_bytes *file)
{
    uint32_t id = clv_names_find(&files->paths, plain);
    if (id != CLV_NONE)
        *file = files->contents.items[id];
    const clv_load_def *def = files->def;
    if (id != CLV_NONE || !*plain || !def->read_file)
        return true;
    size_t size = 0;
    const void *given = def->read_file(def->user, plain, &size);
    clv_bytes copy = {given ? clv_alloc_copy(files->context, given, size, 1) : NULL, size};
    if ((given && !copy.bytes) || !add(files, plain, copy)) {
        clv_free(files->context, copy.bytes);
        return false;
    }
    *file = copy;
    return true;
}

bool clv_memory_file(clv_memory_files *files, const char *path, clv_bytes *file, clv_error *error)
{
    clv_path plain;
    clv_memory_path(path, false, &plain);
    *file = (clv_bytes){0};
    pthread_mutex_lock(&files->lock);
    bool fetched = !files->lacked_memory && fetch(files, plain.text, file);
    files->lacked_memory |= !fetched;
    pthread_mutex_unlock(&files->lock);
    if (!fetched)
        return clv_fail_memory(error);
    return file->bytes ||
           clv_fail(error, CLV_ERROR_IO, "cannot be read: the load is from memory, and %s",
                    files->def->read_file ? "read_file does not have it" : "has no read_file");
}

bool clv_memory_files_lacked_memory(const clv_memory_files *files)
{
    return files->lacked_memory;
}
