// Output files that appear whole or not at all. The bytes go to a draft in the target's folder,
// which a rename then puts in place.
#include "base/file.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MAX_LINKS = 40 }; // As many as Linux follows.

struct clv_file {
    clv_context *context;
    int descriptor;  // Negative once it is closed.
    int write_errno; // Of the first write that failed.
    bool committed;
    bool is_new;           // The target did not exist.
    bool draft_exists;     // The draft has its name, and is ours to remove.
    char path[PATH_MAX];   // As the caller gave it, for messages.
    char target[PATH_MAX]; // The same, with symbolic links followed.
    char draft[PATH_MAX];  // Empty for what is written in place.
};

static bool fail_to_write(const char *path, int cause, clv_error *error)
{
    clv_error_set(error, CLV_ERROR_IO, "cannot write: %s", strerror(cause));
    clv_error_prefix(error, "%s", path);
    return false;
}

const char *clv_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

// The functions that return bool and take no clv_error leave the cause in errno.

// Puts `name` in place of the last part of `path`, or of all of it if `name` is absolute.
static bool replace_name(char path[PATH_MAX], const char *name)
{
    size_t kept = name[0] == '/' ? 0 : (size_t)(clv_file_name(path) - path);
    size_t size = strlen(name) + 1;
    if (kept + size > PATH_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(path + kept, name, size);
    return true;
}

// /dev/stdout and /dev/fd/N lead to such links. Renaming over what they name would leave the
// descriptor, and whoever shares it, on the old file.
static bool is_descriptor_link(const struct stat *link)
{
    struct stat descriptors;
    return stat("/proc/self/fd", &descriptors) == 0 && link->st_dev == descriptors.st_dev;
}

// Stops at a descriptor's link. A target that does not exist yet gets a mode of 0.
static bool follow_links(char path[PATH_MAX], struct stat *status)
{
    for (int links = 0; links <= MAX_LINKS; links++) {
        if (lstat(path, status) != 0) {
            status->st_mode = 0;
            return errno == ENOENT && path[0];
        }
        if (!S_ISLNK(status->st_mode) || is_descriptor_link(status))
            return true;
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next - 1);
        if (length < 0)
            return false;
        next[length] = '\0';
        if (!replace_name(path, next))
            return false;
    }
    errno = ELOOP;
    return false;
}

// Random, since machines that share a folder may share process ids too.
static bool name_draft(clv_file *file)
{
    uint64_t noise;
    if (getentropy(&noise, sizeof noise) != 0)
        return false;
    char name[32];
    snprintf(name, sizeof name, ".cleave-%016" PRIx64, noise);
    memcpy(file->draft, file->target, PATH_MAX);
    return replace_name(file->draft, name);
}

static bool open_draft(clv_file *file)
{
    char folder[PATH_MAX];
    memcpy(folder, file->target, PATH_MAX);
    if (!name_draft(file) || !replace_name(folder, "."))
        return false;
    // A nameless file can be given a name only through /proc, and NFS has no such files.
    if (access("/proc/self/fd", X_OK) == 0)
        file->descriptor = open(folder, O_TMPFILE | O_WRONLY | O_CLOEXEC, 0666);
    if (file->descriptor < 0) {
        file->descriptor = open(file->draft, O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666);
        file->draft_exists = file->descriptor >= 0;
    }
    return file->descriptor >= 0;
}

// As far as the user and the file system allow: neither is a reason to lose the output.
static void inherit_permissions(int descriptor, const struct stat *old)
{
    bool same_group = fchown(descriptor, old->st_uid, old->st_gid) == 0 ||
                      fchown(descriptor, (uid_t)-1, old->st_gid) == 0;
    fchmod(descriptor, old->st_mode & (same_group ? 0777 : 0707));
}

static bool open_file(clv_file *file, const char *path)
{
    struct stat old;
    if (!replace_name(file->path, path) || !replace_name(file->target, path) ||
        !follow_links(file->target, &old))
        return false;
    file->is_new = !old.st_mode;
    if (file->is_new)
        return open_draft(file);
    if (!S_ISREG(old.st_mode)) {
        // A shell has already emptied a redirected file, unless it was told to append.
        int append = S_ISLNK(old.st_mode) ? O_APPEND : 0;
        file->descriptor = open(file->target, O_WRONLY | O_NOCTTY | O_CLOEXEC | append);
        return file->descriptor >= 0;
    }
    // A rename would replace even a read-only file.
    if (access(file->target, W_OK) != 0 || !open_draft(file))
        return false;
    inherit_permissions(file->descriptor, &old);
    return true;
}

clv_file *clv_file_create(clv_context *context, const char *path, clv_error *error)
{
    clv_file *file = clv_alloc_zero(context, 1, sizeof *file);
    if (!file) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    file->context = context;
    file->descriptor = -1;
    if (open_file(file, path))
        return file;
    fail_to_write(path, errno, error);
    clv_file_destroy(file);
    return NULL;
}

void clv_file_destroy(clv_file *file)
{
    if (!file)
        return;
    if (file->descriptor >= 0)
        close(file->descriptor);
    if (file->draft_exists)
        unlink(file->draft);
    clv_free(file->context, file);
}

static bool append_bytes(void *user, const void *bytes, size_t count, clv_error *error)
{
    clv_file *file = user;
    for (size_t done = 0; done < count && !file->write_errno;) {
        ssize_t written = write(file->descriptor, (const char *)bytes + done, count - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            file->write_errno = written == 0 ? ENOSPC : errno;
    }
    return !file->write_errno || fail_to_write(file->path, file->write_errno, error);
}

clv_writer clv_file_writer(clv_file *file)
{
    return (clv_writer){append_bytes, file};
}

static bool close_draft(clv_file *file)
{
    if (file->draft[0] && !file->draft_exists) {
        char link[32];
        snprintf(link, sizeof link, "/proc/self/fd/%d", file->descriptor);
        if (linkat(AT_FDCWD, link, AT_FDCWD, file->draft, AT_SYMLINK_FOLLOW) != 0)
            return false;
        file->draft_exists = true;
    }
    // A network file system may report a full disk only now.
    int closed = close(file->descriptor);
    file->descriptor = -1;
    return closed == 0;
}

bool clv_file_close(clv_file *file, clv_error *error)
{
    if (!file->write_errno && file->descriptor >= 0 && !close_draft(file))
        file->write_errno = errno;
    return !file->write_errno || fail_to_write(file->path, file->write_errno, error);
}

bool clv_file_commit(clv_file *file, clv_error *error)
{
    if (file->committed)
        return clv_fail(error, CLV_ERROR_ARGUMENT, "%s: already committed", file->path);
    if (!clv_file_close(file, error))
        return false;
    if (file->draft_exists && rename(file->draft, file->target) != 0) {
        file->write_errno = errno;
        return fail_to_write(file->path, file->write_errno, error);
    }
    file->draft_exists = false;
    file->committed = true;
    return true;
}

// The old file takes the draft's name, where it stays until the clv_file is destroyed. Not every
// file system can do this.
static bool exchange(const clv_file *file)
{
    return file->draft_exists && !file->is_new &&
           renameat2(AT_FDCWD, file->draft, AT_FDCWD, file->target, RENAME_EXCHANGE) == 0;
}

static void take_back(const clv_file *file)
{
    if (file->is_new)
        unlink(file->target);
    else
        exchange(file);
}

bool clv_file_commit_all(clv_file *const *files, size_t count, clv_error *error)
{
    for (size_t i = 0; i < count; i++)
        if (!clv_file_close(files[i], error))
            return false;
    size_t done = 0;
    while (done < count && (exchange(files[done]) || clv_file_commit(files[done], error)))
        done++;
    for (size_t i = 0; done < count && i < done; i++)
        take_back(files[i]);
    return done == count;
}

const char *clv_file_draft_path(const clv_file *file)
{
    return file->draft[0] ? file->draft : NULL;
}
