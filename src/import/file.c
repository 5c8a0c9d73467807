// Reading whole files.
#include "base/pool.h"
#include "import/import.h"
#include "import/text.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with_errno(clv_error *error)
{
    char buffer[128];
    return clv_fail(error, CLV_ERROR_IO, "cannot be read: %s",
                    strerror_r(errno, buffer, sizeof buffer));
}

enum { BLOCK_BYTES = 2 << 20 }; // A huge page.

typedef struct block_reading {
    int descriptor;
    char *bytes;
    atomic_bool fell_short;
} block_reading;

static void read_block(void *data, size_t index, int worker)
{
    (void)worker;
    block_reading *job = data;
    size_t first = index * BLOCK_BYTES;
    if (pread(job->descriptor, job->bytes + first, BLOCK_BYTES, (off_t)first) != BLOCK_BYTES)
        job->fell_short = true;
}

// Reads the whole blocks of a large file on every core, and returns the place after them. If
// anything goes wrong that is 0, and read() then finds out what.
static size_t read_blocks(clv_context *context, block_reading *job, size_t likely_size)
{
    size_t count = likely_size / BLOCK_BYTES, size = count * BLOCK_BYTES;
    if (count < 2)
        return 0;
    clv_parallel_for(context, count, read_block, job);
    return !job->fell_short && lseek(job->descriptor, (off_t)size, SEEK_SET) >= 0 ? size : 0;
}

// A pipe has no size, so this goes by what read() says.
static bool read_to_end(clv_context *context, int descriptor, size_t likely_size, clv_bytes *file,
                        clv_error *error)
{
    for (size_t room = 0;;) {
        if (file->size == room) {
            char *bytes =
                clv_array_grow(context, file->bytes, &room, CLV_MAX(likely_size, room) + 1, 1);
            if (!bytes || file->size == room)
                return clv_fail_memory(error);
            file->bytes = bytes;
            if (!file->size)
                file->size =
                    read_blocks(context, &(block_reading){descriptor, bytes, false}, likely_size);
        }
        ssize_t got = read(descriptor, file->bytes + file->size, room - file->size);
        if (got == 0)
            break;
        if (got < 0 && errno != EINTR)
            return fail_with_errno(error);
        file->size += (size_t)CLV_MAX(got, 0);
    }
    file->bytes[file->size] = 0;
    return file->size || clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
}

// A clone made without Git LFS has a few lines of text in place of each large file.
static bool check_is_fetched(clv_bytes file, clv_error *error)
{
    return !clv_starts_any_case(file.bytes, "version https://git-lfs.") ||
           clv_fail(error, CLV_ERROR_FORMAT, "is only a Git LFS pointer: run \"git lfs pull\"");
}

// A device may never end, and a pipe may never start.
static bool check_kind(mode_t mode, bool allow_pipe, clv_error *error)
{
    if (S_ISDIR(mode))
        return clv_fail(error, CLV_ERROR_IO, "is a folder, not a file");
    return S_ISREG(mode) || (allow_pipe && S_ISFIFO(mode)) ||
           clv_fail(error, CLV_ERROR_IO, "is not an ordinary file");
}

// With O_NONBLOCK among the flags, a pipe is refused. The kind is checked before opening, which can
// disturb a device, and again after, since the name may have changed hands. -1 for a failure.
static int open_file(int folder, const char *name, int flags, size_t *size, clv_error *error)
{
    bool allow_pipe = !(flags & O_NONBLOCK);
    struct stat status;
    if (!(fstatat(folder, name, &status, flags & O_NOFOLLOW ? AT_SYMLINK_NOFOLLOW : 0) == 0 ||
          fail_with_errno(error)) ||
        !check_kind(status.st_mode, allow_pipe, error))
        return -1;
    int descriptor = openat(folder, name, flags | O_RDONLY | O_CLOEXEC | O_NOCTTY);
    if (((descriptor >= 0 && fstat(descriptor, &status) == 0) || fail_with_errno(error)) &&
        check_kind(status.st_mode, allow_pipe, error)) {
        *size = (size_t)status.st_size;
        return descriptor;
    }
    if (descriptor >= 0)
        close(descriptor);
    return -1;
}

// O_NOFOLLOW guards only the last part of a path, so each folder is opened from the one before.
static int open_without_links(const char *path, size_t *size, clv_error *error)
{
    const int flags = O_PATH | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC;
    clv_path parts;
    snprintf(parts.text, sizeof parts.text, "%s", path);
    char *name = parts.text + 1;
    int folder = open("/", flags);
    bool ok = folder >= 0 || fail_with_errno(error);
    for (char *slash; ok && (slash = strchr(name, '/')); name = slash + 1) {
        *slash = 0;
        int inner = openat(folder, name, flags);
        ok = inner >= 0 || fail_with_errno(error);
        close(folder);
        folder = inner;
    }
    if (!ok)
        return -1;
    int descriptor = open_file(folder, name, O_NONBLOCK | O_NOFOLLOW, size, error);
    close(folder);
    return descriptor;
}

static bool read_and_close(clv_context *context, int descriptor, size_t likely_size,
                           clv_bytes *file, clv_error *error)
{
    *file = (clv_bytes){0};
    if (descriptor < 0)
        return false;
    bool ok = read_to_end(context, descriptor, likely_size, file, error) &&
              check_is_fetched(*file, error);
    close(descriptor);
    if (!ok) {
        clv_free(context, file->bytes);
        *file = (clv_bytes){0};
    }
    return ok;
}

bool clv_read_whole_file(clv_context *context, const char *path, clv_bytes *file, clv_error *error)
{
    size_t size = 0;
    int descriptor = open_file(AT_FDCWD, path, 0, &size, error);
    return read_and_close(context, descriptor, size, file, error);
}

bool clv_copy_whole_file(clv_context *context, clv_bytes contents, clv_bytes *file,
                         clv_error *error)
{
    *file = (clv_bytes){0};
    if (!contents.size)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
    clv_bytes copy = {clv_alloc(context, contents.size + 1, 1), contents.size};
    if (!copy.bytes)
        return clv_fail_memory(error);
    memcpy(copy.bytes, contents.bytes, copy.size);
    copy.bytes[copy.size] = 0;
    if (check_is_fetched(copy, error))
        *file = copy;
    else
        clv_free(context, copy.bytes);
    return file->bytes != NULL;
}

bool clv_read_ordinary_file(clv_context *context, const char *path, clv_bytes *file,
                            clv_error *error)
{
    size_t size = 0;
    int descriptor = open_file(AT_FDCWD, path, O_NONBLOCK, &size, error);
    return read_and_close(context, descriptor, size, file, error);
}

bool clv_read_without_links(clv_context *context, const char *path, clv_bytes *file,
                            clv_error *error)
{
    size_t size = 0;
    int descriptor = open_without_links(path, &size, error);
    return read_and_close(context, descriptor, size, file, error);
}

bool clv_mmap_file(const char *path, bool without_links, clv_bytes *file, clv_error *error)
{
    *file = (clv_bytes){0};
    size_t size = 0;
    int descriptor = without_links ? open_without_links(path, &size, error)
                                   : open_file(AT_FDCWD, path, O_NONBLOCK, &size, error);
    if (descriptor < 0)
        return false;
    void *bytes = size ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, descriptor, 0) : NULL;
    bool ok = (size || clv_fail(error, CLV_ERROR_FORMAT, "the file is empty")) &&
              (bytes != MAP_FAILED || fail_with_errno(error));
    close(descriptor);
    if (ok)
        *file = (clv_bytes){bytes, size};
    return ok;
}

void clv_munmap_file(clv_bytes file)
{
    munmap(file.bytes, file.size);
}

bool clv_file_starts_with(const char *path, const char *signature)
{
    struct stat status;
    size_t length = strlen(signature);
    char start[16];
    // The files of /proc, some of which lose what is read from them, have a size of 0.
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || (size_t)status.st_size < length)
        return false;
    int descriptor = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC | O_NOCTTY);
    if (descriptor < 0)
        return false;
    bool matches = read(descriptor, start, CLV_MIN(length, sizeof start)) == (ssize_t)length &&
                   memcmp(start, signature, length) == 0;
    close(descriptor);
    return matches;
}
