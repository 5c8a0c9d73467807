// The structure of a PDF file (ISO 32000-1, section 7): numbered objects, streams, and the table
// that finds them. As with a clv_stream, the first failure sticks, and is reported at the end.
#ifndef CLV_EXPORT_PDF_FILE_H
#define CLV_EXPORT_PDF_FILE_H

#include "base/stream.h"
#include "export/buffer.h"
#include "export/deflate.h"
#include "export/mark.h"

// It must stay where it is once it is open.
typedef struct clv_pdf_file {
    clv_context *context;
    clv_stream out;
    clv_marker marker;
    clv_writer marked;
    uint64_t sent;               // The bytes that have left `out`.
    CLV_ARRAY(uint64_t) offsets; // Of each object, from number 1.
    bool out_of_memory;
} clv_pdf_file;

void clv_pdf_open(clv_pdf_file *file, clv_context *context, clv_writer writer);

// Starts the next object, and returns its number. Its text goes to `out`.
uint32_t clv_pdf_begin(clv_pdf_file *file);
void clv_pdf_end(clv_pdf_file *file);

// Each ends an object whose text so far is a dictionary that is still open. The first takes bytes
// that are already in the form that the dictionary names, and the second compresses them.
void clv_pdf_end_stream(clv_pdf_file *file, const clv_buffer *bytes);
void clv_pdf_end_deflated(clv_pdf_file *file, const clv_buffer *bytes);

// Appends the zlib stream of some bytes.
void clv_pdf_deflate(clv_deflater *deflate, const clv_buffer *plain, clv_buffer *packed);

// The low byte, as a channel of a colour. Some readers round that down to 8 bits, so it is a little
// high.
static inline int64_t clv_pdf_thousandths(uint32_t level)
{
    return ((level & 255) * 1000 + 254) / 255;
}

// Ends the file with its mark, and frees it. `catalog` is an object's number.
bool clv_pdf_close(clv_pdf_file *file, uint32_t catalog, clv_error *error);

#endif
