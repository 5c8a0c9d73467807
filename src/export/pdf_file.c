#include "export/pdf_file.h"

#include "base/pool.h"
#include "base/vector.h"
#include "export/deflate.h"

#include <inttypes.h>
#include <zlib.h>

enum { BLOCK_BYTES = 1 << 17 };

static bool count_and_write(void *user, const void *bytes, size_t count, clv_error *error)
{
    clv_pdf_file *file = user;
    file->sent += count;
    return file->marked.write(file->marked.user, bytes, count, error);
}

static uint64_t offset_of(const clv_pdf_file *file)
{
    return file->sent + file->out.used;
}

void clv_pdf_open(clv_pdf_file *file, clv_context *context, clv_writer writer)
{
    *file = (clv_pdf_file){.context = context};
    file->marked = clv_marker_begin(&file->marker, writer);
    clv_stream_open(&file->out, writer.write ? (clv_writer){count_and_write, file} : writer);
    // The high bytes tell other programs that the file is not text.
    clv_stream_text(&file->out, "%PDF-1.4\n%\xC0\xC1\xC2\xC3\n");
}

uint32_t clv_pdf_begin(clv_pdf_file *file)
{
    file->out_of_memory |= !clv_array_push(file->context, &file->offsets, offset_of(file));
    clv_stream_printf(&file->out, "%zu 0 obj\n", file->offsets.count);
    return (uint32_t)file->offsets.count;
}

void clv_pdf_end(clv_pdf_file *file)
{
    clv_stream_text(&file->out, "\nendobj\n");
}

void clv_pdf_end_stream(clv_pdf_file *file, const clv_buffer *bytes)
{
    file->out_of_memory |= bytes->out_of_memory;
    clv_stream_printf(&file->out, "/Length %zu>>\nstream\n", bytes->bytes.count);
    if (bytes->bytes.count)
        clv_stream_bytes(&file->out, bytes->bytes.items, bytes->bytes.count);
    clv_stream_text(&file->out, "\nendstream");
    clv_pdf_end(file);
}

typedef struct block_deflater {
    clv_deflater *deflate;
    const clv_buffer *plain;
    clv_deflated *blocks;
    size_t count;
} block_deflater;

static size_t block_size(const block_deflater *job, size_t index)
{
    return CLV_MIN(job->plain->bytes.count - index * BLOCK_BYTES, BLOCK_BYTES);
}

static void deflate_block(void *data, size_t index, int worker)
{
    (void)worker;
    const block_deflater *job = data;
    job->blocks[index] =
        job->deflate(job->plain->context, job->plain->bytes.items + index * BLOCK_BYTES,
                     block_size(job, index), index + 1 == job->count);
}

// As a zlib stream (RFC 1950).
static void join_blocks(const block_deflater *job, clv_buffer *packed)
{
    clv_buffer_add(packed, "\x78\x01", 2);
    uLong adler = 1;
    for (size_t i = 0; i < job->count; i++) {
        const clv_deflated *block = &job->blocks[i];
        packed->out_of_memory |= !block->bytes;
        clv_buffer_add(packed, block->bytes, block->bytes ? block->size : 0);
        adler = adler32_combine(adler, block->adler, (z_off_t)block_size(job, i));
        clv_free(packed->context, block->bytes);
    }
    for (int shift = 24; shift >= 0; shift -= 8)
        clv_buffer_add(packed, &(uint8_t){(uint8_t)(adler >> shift)}, 1);
}

void clv_pdf_deflate(clv_deflater *deflate, const clv_buffer *plain, clv_buffer *packed)
{
    size_t count = (plain->bytes.count + BLOCK_BYTES - 1) / BLOCK_BYTES;
    block_deflater job = {deflate, plain, clv_alloc(plain->context, count, sizeof *job.blocks),
                          count};
    packed->out_of_memory |= !job.blocks || plain->out_of_memory;
    if (!packed->out_of_memory) {
        clv_parallel_for(plain->context, count, deflate_block, &job);
        join_blocks(&job, packed);
    }
    clv_free(plain->context, job.blocks);
}

void clv_pdf_end_deflated(clv_pdf_file *file, const clv_buffer *bytes)
{
    enum { LEAST_BYTES = 256 }; // Fewer would not pay for their Huffman code.
    if (bytes->bytes.count < LEAST_BYTES) {
        clv_pdf_end_stream(file, bytes);
        return;
    }
    clv_buffer packed = {.context = file->context};
    clv_pdf_deflate(clv_deflate_text, bytes, &packed);
    clv_stream_text(&file->out, "/Filter/FlateDecode");
    clv_pdf_end_stream(file, &packed);
    clv_buffer_free(&packed);
}

bool clv_pdf_close(clv_pdf_file *file, uint32_t catalog, clv_error *error)
{
    uint64_t table = offset_of(file);
    size_t count = file->offsets.count + 1;
    clv_stream_printf(&file->out, "xref\n0 %zu\n0000000000 65535 f \n", count);
    for (size_t i = 0; i < file->offsets.count; i++)
        clv_stream_printf(&file->out, "%010" PRIu64 " 00000 n \n", file->offsets.items[i]);
    clv_stream_printf(&file->out, "trailer\n<</Size %zu/Root %u 0 R>>\n", count, catalog);
    clv_array_free(file->context, &file->offsets);
    return (!file->out_of_memory || clv_fail_memory(error)) &&
           clv_stream_finish(&file->out, error) &&
           (table < CLV_MOST_PDF_BYTES ||
            clv_fail(error, CLV_ERROR_LIMIT, "a PDF holds at most 10 GB")) &&
           clv_marker_end_pdf(&file->marker, table, error);
}
