#include "export/mark.h"

#include "base/file.h"
#include "base/stream.h"
#include "base/vector.h"
#include "compiled/file/format.h"

#include <cleave/export.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

enum { TRAILER_BYTES = 80, BLOCK_BYTES = 1 << 15 };

typedef struct trailer {
    char bytes[TRAILER_BYTES];
    size_t size;
    size_t fixed; // The first bytes, which do not depend on the checksum.
} trailer;

static trailer text_trailer(const char *before, uint64_t sum, const char *after)
{
    trailer end = {.fixed = strlen(before)};
    end.size =
        (size_t)snprintf(end.bytes, sizeof end.bytes, "%s%016" PRIx64 "%s", before, sum, after);
    return end;
}

static trailer png_trailer(const char *before, uint64_t sum)
{
    static const char head[] = "\0\0\0\0tEXtSoftware",
                      last_chunk[] = "\0\0\0\0IEND\xAE\x42\x60\x82";
    trailer text = text_trailer(before, sum, "");
    trailer end = {.size = sizeof head + text.size, .fixed = sizeof head + text.fixed};
    memcpy(end.bytes, head, sizeof head);
    memcpy(end.bytes + sizeof head, text.bytes, text.size);
    end.bytes[3] = (char)(end.size - 8);
    uLong crc = crc32(0, (const Bytef *)end.bytes + 4, (uInt)end.size - 4);
    for (int shift = 24; shift >= 0; shift -= 8)
        end.bytes[end.size++] = (char)(crc >> shift);
    memcpy(end.bytes + end.size, last_chunk, sizeof last_chunk - 1);
    end.size += sizeof last_chunk - 1;
    return end;
}

// The text "cleave " and the sum, 23 bytes in all, between bytes that may be zeros.
static trailer framed_trailer(const char *head, size_t head_size, uint64_t sum, const char *tail,
                              size_t tail_size)
{
    trailer text = text_trailer("cleave ", sum, "");
    trailer end = {.size = head_size + text.size + tail_size, .fixed = head_size + text.fixed};
    memcpy(end.bytes, head, head_size);
    memcpy(end.bytes + head_size, text.bytes, text.size);
    memcpy(end.bytes + head_size + text.size, tail, tail_size);
    return end;
}

static trailer pdf_trailer(uint64_t sum, uint64_t table_offset)
{
    char after[TRAILER_BYTES / 2];
    snprintf(after, sizeof after, "\nstartxref\n%010" PRIu64 "\n%%%%EOF\n", table_offset);
    return text_trailer("% cleave ", sum ^ table_offset, after);
}

static trailer trailer_of(clv_mark_kind mark, uint64_t sum)
{
    if (mark == CLV_MARK_SVG)
        return text_trailer("<!-- cleave ", sum, " -->\n");
    if (mark == CLV_MARK_JPEG)
        return framed_trailer("\xFF\xFE\0\x19", 4, sum, "\xFF\xD9", 2);
    if (mark == CLV_MARK_GIF)
        return framed_trailer("!\xFE\x17", 3, sum, "\0;", 2);
    if (mark == CLV_MARK_WEBP)
        return framed_trailer("clvm\x18\0\0\0", 8, sum, "\n", 1);
    if (mark == CLV_MARK_MTL)
        return text_trailer("# cleave ", sum, "\n");
    return png_trailer(mark == CLV_MARK_TEXTURE ? "cleave texture " : "cleave ", sum);
}

static bool write_all(clv_writer writer, const trailer *end, clv_error *error)
{
    clv_stream out;
    clv_stream_open(&out, writer);
    clv_stream_bytes(&out, end->bytes, end->size);
    return clv_stream_finish(&out, error);
}

static bool sum_and_write(void *user, const void *bytes, size_t count, clv_error *error)
{
    clv_marker *marker = user;
    XXH3_64bits_update(&marker->state, bytes, count);
    return marker->next.write(marker->next.user, bytes, count, error);
}

clv_writer clv_marker_begin(clv_marker *marker, clv_writer next)
{
    *marker = (clv_marker){.next = next};
    XXH3_64bits_reset(&marker->state);
    return next.write ? (clv_writer){sum_and_write, marker} : next;
}

bool clv_marker_end(clv_marker *marker, clv_mark_kind mark, clv_error *error)
{
    trailer end = trailer_of(mark, XXH3_64bits_digest(&marker->state));
    return write_all(marker->next, &end, error);
}

bool clv_write_marked(const void *bytes, size_t count, clv_mark_kind mark, clv_writer writer,
                      clv_error *error)
{
    clv_marker marker;
    clv_stream out;
    clv_stream_open(&out, clv_marker_begin(&marker, writer));
    clv_stream_bytes(&out, bytes, count);
    return clv_stream_finish(&out, error) && clv_marker_end(&marker, mark, error);
}

size_t clv_mark_size(clv_mark_kind mark)
{
    return trailer_of(mark, 0).size;
}

bool clv_marker_end_pdf(clv_marker *marker, uint64_t table_offset, clv_error *error)
{
    trailer end = pdf_trailer(XXH3_64bits_digest(&marker->state), table_offset);
    return write_all(marker->next, &end, error);
}

// Reading marks ----------------------------------------------------------------------------------

typedef struct old_file {
    int descriptor; // Negative if there is no regular file to read.
    off_t size;
} old_file;

// A link is its maker's, wherever it leads. Even opening a pipe or a device would disturb it.
static old_file open_regular(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return (old_file){-1, 0};
    return (old_file){open(path, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC), status.st_size};
}

static void close_regular(old_file file)
{
    if (file.descriptor >= 0)
        close(file.descriptor);
}

static bool holds_at(old_file file, off_t offset, const void *expected, size_t size)
{
    char found[TRAILER_BYTES];
    return file.descriptor >= 0 && offset >= 0 &&
           pread(file.descriptor, found, size, offset) == (ssize_t)size &&
           memcmp(found, expected, size) == 0;
}

static bool sum_range(old_file file, off_t start, off_t end, uint64_t *sum)
{
    XXH3_state_t state = {0};
    XXH3_64bits_reset(&state);
    for (off_t done = start; done < end;) {
        char block[BLOCK_BYTES];
        ssize_t count =
            pread(file.descriptor, block, (size_t)CLV_MIN(end - done, BLOCK_BYTES), done);
        if (count <= 0)
            return false;
        XXH3_64bits_update(&state, block, (size_t)count);
        done += count;
    }
    *sum = XXH3_64bits_digest(&state);
    return file.descriptor >= 0;
}

static bool ends_with_mark(old_file file, clv_mark_kind mark)
{
    trailer end = trailer_of(mark, 0);
    off_t body = file.size - (off_t)end.size;
    uint64_t sum;
    if (!holds_at(file, body, end.bytes, end.fixed) || !sum_range(file, 0, body, &sum))
        return false;
    end = trailer_of(mark, sum);
    return holds_at(file, body, end.bytes, end.size);
}

static bool ends_with_pdf_mark(old_file file)
{
    char last_lines[sizeof "0123456789\n%%EOF\n"] = {0};
    trailer end = pdf_trailer(0, 0);
    off_t body = file.size - (off_t)end.size, length = sizeof last_lines - 1;
    uint64_t sum;
    if (!holds_at(file, body, end.bytes, end.fixed) ||
        pread(file.descriptor, last_lines, (size_t)length, file.size - length) != length ||
        !sum_range(file, 0, body, &sum))
        return false;
    end = pdf_trailer(sum, strtoull(last_lines, NULL, 10) % CLV_MOST_PDF_BYTES);
    return holds_at(file, body, end.bytes, end.size);
}

bool clv_has_mark(const char *path, clv_mark_kind mark)
{
    old_file file = open_regular(path);
    bool marked = ends_with_mark(file, mark);
    close_regular(file);
    return marked;
}

// As clv_file_checksum(), without holding the file in memory.
static bool sum_blocks(old_file file, off_t size, uint64_t *sum)
{
    XXH3_state_t state = {0};
    XXH3_64bits_reset(&state);
    for (off_t start = 0; start < size; start += CLV_CHECKSUM_BLOCK) {
        uint64_t block;
        if (!sum_range(file, start, CLV_MIN(start + CLV_CHECKSUM_BLOCK, size), &block))
            return false;
        XXH3_64bits_update(&state, &block, sizeof block);
    }
    *sum = XXH3_64bits_digest(&state);
    return true;
}

// That format has a checksum of its own.
static bool is_compiled_scene(old_file file)
{
    if (!holds_at(file, 0, CLV_FILE_MAGIC, CLV_MAGIC_BYTES))
        return false;
    bool is_version_1 = holds_at(file, CLV_MAGIC_BYTES, &(uint32_t){1}, sizeof(uint32_t));
    off_t body = file.size - CLV_CHECKSUM_BYTES;
    uint64_t sum;
    return (is_version_1 ? sum_range(file, 0, body, &sum) : sum_blocks(file, body, &sum)) &&
           holds_at(file, body, &sum, sizeof sum);
}

// Sidecars, for files whose every byte is data ---------------------------------------------------

static bool name_sidecar(const char *path, char sidecar[PATH_MAX])
{
    const char *name = clv_file_name(path);
    return snprintf(sidecar, PATH_MAX, "%.*s.%s.cleave", (int)(name - path), path, name) < PATH_MAX;
}

static trailer sidecar_of(uint64_t sum)
{
    return text_trailer("cleave ", sum, "\n");
}

static bool is_sidecar(old_file file)
{
    trailer text = sidecar_of(0);
    return file.size == (off_t)text.size && holds_at(file, 0, text.bytes, text.fixed);
}

static bool matches_sidecar(old_file file, const char *path)
{
    char name[PATH_MAX];
    if (!name_sidecar(path, name))
        return false;
    old_file sidecar = open_regular(name);
    uint64_t sum;
    bool matches = is_sidecar(sidecar) && sum_range(file, 0, file.size, &sum) &&
                   holds_at(sidecar, 0, sidecar_of(sum).bytes, (size_t)sidecar.size);
    close_regular(sidecar);
    return matches;
}

static bool is_absent(const char *path)
{
    return lstat(path, &(struct stat){0}) != 0;
}

bool clv_output_mark(clv_context *context, const char *path, clv_error *error)
{
    char name[PATH_MAX];
    if (!name_sidecar(path, name))
        return clv_fail(error, CLV_ERROR_IO, "%s: %s", path, strerror(ENAMETOOLONG));
    old_file data = open_regular(path), old = open_regular(name);
    uint64_t sum;
    bool summed = sum_range(data, 0, data.size, &sum), is_free = is_absent(name) || is_sidecar(old);
    close_regular(data);
    close_regular(old);
    if (!summed)
        return clv_fail(error, CLV_ERROR_IO, "%s: cannot be read as a regular file", path);
    if (!is_free)
        return clv_fail(error, CLV_ERROR_IO, "%s: exists, and cleave did not write it", name);
    trailer text = sidecar_of(sum);
    clv_file *file = clv_file_create(context, name, error);
    bool ok =
        file && write_all(clv_file_writer(file), &text, error) && clv_file_commit(file, error);
    clv_file_destroy(file);
    return ok;
}

bool clv_output_is_replaceable(const char *path)
{
    if (is_absent(path))
        return true;
    old_file file = open_regular(path);
    bool is_own = ends_with_mark(file, CLV_MARK_PICTURE) || ends_with_mark(file, CLV_MARK_SVG) ||
                  ends_with_mark(file, CLV_MARK_JPEG) || ends_with_mark(file, CLV_MARK_GIF) ||
                  ends_with_mark(file, CLV_MARK_WEBP) || ends_with_pdf_mark(file) ||
                  is_compiled_scene(file) || matches_sidecar(file, path);
    close_regular(file);
    return is_own;
}
