// The mark by which cleave knows its own output: a file ends with a checksum of all the bytes
// before it, in a form that its format ignores. So a copy keeps the mark, and any edit undoes it.
//     clv_marker marker;
//     write_body(clv_marker_begin(&marker, writer), error) &&
//         clv_marker_end(&marker, CLV_MARK_SVG, error);
#ifndef CLV_EXPORT_MARK_H
#define CLV_EXPORT_MARK_H

#include <cleave/base.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

typedef enum clv_mark_kind {
    CLV_MARK_PICTURE, // A PNG's last two chunks: tEXt and IEND.
    CLV_MARK_TEXTURE, // The same for a model's image, so that neither replaces the other.
    CLV_MARK_SVG,
    CLV_MARK_MTL,
    CLV_MARK_JPEG, // A comment, and the marker that ends the file.
    CLV_MARK_GIF,  // Likewise.
    CLV_MARK_WEBP, // A chunk, which the size at the start of the file must count.
} clv_mark_kind;

typedef struct clv_marker {
    XXH3_state_t state;
    clv_writer next;
} clv_marker;

// Returns a writer that sums what it passes on to `next`.
clv_writer clv_marker_begin(clv_marker *marker, clv_writer next);

// Writes the mark, which ends the file.
bool clv_marker_end(clv_marker *marker, clv_mark_kind mark, clv_error *error);

// All three steps, for a file that is in memory.
bool clv_write_marked(const void *bytes, size_t count, clv_mark_kind mark, clv_writer writer,
                      clv_error *error);

size_t clv_mark_size(clv_mark_kind mark);

// As clv_marker_end() for a PDF, whose last lines must say where its table of objects starts. The
// mark comes before them, and covers them too.
#define CLV_MOST_PDF_BYTES UINT64_C(10000000000)
bool clv_marker_end_pdf(clv_marker *marker, uint64_t table_offset, clv_error *error);

// Whether `path` is a regular file, and no link to one, that ends with a true `mark`.
bool clv_has_mark(const char *path, clv_mark_kind mark);

#endif
