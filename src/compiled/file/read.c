// Parsing a .clv file: its header, its checksum, its sections and their records.
#include "base/pool.h"
#include "compiled/file.h"
#include "compiled/file/sections.h"
#include "compiled/file/version_1.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

// The header and the checksum ---------------------------------------------------------------------

typedef struct block_hashing {
    const uint8_t *bytes;
    size_t size;
    uint64_t *hashes;
} block_hashing;

static void hash_block(void *data, size_t index, int worker)
{
    (void)worker;
    const block_hashing *job = data;
    size_t start = index * CLV_CHECKSUM_BLOCK;
    job->hashes[index] =
        XXH3_64bits(job->bytes + start, CLV_MIN(job->size - start, CLV_CHECKSUM_BLOCK));
}

bool clv_file_checksum(clv_context *context, uint32_t version, const void *bytes, size_t size,
                       uint64_t *checksum)
{
    if (version == 1) {
        *checksum = XXH3_64bits(bytes, size);
        return true;
    }
    size_t count = (size + CLV_CHECKSUM_BLOCK - 1) / CLV_CHECKSUM_BLOCK;
    block_hashing job = {bytes, size, clv_alloc(context, count, sizeof *job.hashes)};
    if (!job.hashes)
        return false;
    clv_parallel_for(context, count, hash_block, &job);
    *checksum = XXH3_64bits(job.hashes, count * sizeof *job.hashes);
    clv_free(context, job.hashes);
    return true;
}

static bool check_header(const uint8_t *bytes, size_t size, uint32_t *version, clv_error *error)
{
    if (size == 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is empty");
    if (memcmp(bytes, CLV_FILE_MAGIC, CLV_MIN(size, CLV_MAGIC_BYTES)) != 0)
        return clv_fail(error, CLV_ERROR_FORMAT, "not a .clv file: it starts with other bytes");
    if (size < CLV_HEADER_BYTES + CLV_CHECKSUM_BYTES)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is cut short, after %zu bytes", size);
    uint64_t stated_size;
    memcpy(version, bytes + CLV_MAGIC_BYTES, sizeof *version);
    memcpy(&stated_size, bytes + CLV_MAGIC_BYTES + sizeof *version, sizeof stated_size);
    if (*version > CLV_FILE_VERSION)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                        "the file is of version %" PRIu32
                        ", newer than the version %d that cleave %s reads",
                        *version, CLV_FILE_VERSION, CLV_VERSION);
    if (stated_size != size)
        return clv_fail(error, CLV_ERROR_FORMAT, "the file is %s: it has %zu bytes of %" PRIu64,
                        size < stated_size ? "cut short" : "too long", size, stated_size);
    return *version > 0 || clv_fail(error, CLV_ERROR_FORMAT, "there is no version 0");
}

static bool check_checksum(clv_context *context, uint32_t version, const uint8_t *bytes,
                           size_t size, clv_error *error)
{
    uint64_t checksum;
    size -= sizeof checksum;
    if (!clv_file_checksum(context, version, bytes, size, &checksum))
        return clv_fail_memory(error);
    return memcmp(&checksum, bytes + size, sizeof checksum) == 0 ||
           clv_fail(error, CLV_ERROR_FORMAT, "the file is damaged: its checksum is wrong");
}

// Records: a section is one, and so is each of its fields -----------------------------------------

typedef struct file_record {
    char tag[CLV_TAG_BYTES + 1]; // Fit to print.
    clv_file_cursor contents;
} file_record;

static bool take_record(clv_file_cursor *in, bool is_padded, file_record *record)
{
    *record = (file_record){0};
    uint64_t size;
    clv_stored_array contents = {0}, padding = {0};
    bool ok = clv_take(in, record->tag, CLV_TAG_BYTES) && clv_take(in, &size, sizeof size) &&
              clv_take_array(in, size, 1, &contents) &&
              clv_take_array(in, is_padded ? clv_record_padding(size) : 0, 1, &padding);
    for (int i = 0; i < CLV_TAG_BYTES; i++)
        if (record->tag[i] <= ' ' || record->tag[i] > '~')
            record->tag[i] = '?';
    if (ok)
        record->contents = (clv_file_cursor){contents.items, padding.items, in->error};
    return ok;
}

// As in PNG, the case of a tag's first letter says whether a reader can do without it.
static bool skip_unknown(const file_record *record)
{
    return (record->tag[0] >= 'a' && record->tag[0] <= 'z') ||
           clv_fail(record->contents.error, CLV_ERROR_UNSUPPORTED,
                    "it needs a newer release than cleave %s", CLV_VERSION);
}

static bool read_field(clv_file_cursor in, const clv_field *field, clv_section *section)
{
    size_t size = (size_t)(in.end - in.at);
    if (field->type != CLV_FIELD_ARRAY)
        return clv_take_field(&in, field, section) &&
               (in.at == in.end || clv_fail_file(&in, "its %zu bytes are too many", size));
    if (size == 0 || size % field->size != 0)
        return clv_fail_file(&in, "its %zu bytes are no array of items of %d", size, field->size);
    // The last item only ends the array.
    *(clv_stored_array *)((char *)section + field->offset) =
        (clv_stored_array){in.at, size / field->size - 1, field->size};
    return true;
}

static bool read_fields(clv_file_cursor *in, clv_section_kind kind, clv_section *section)
{
    while (in->at < in->end) {
        file_record record;
        bool ok = take_record(in, true, &record);
        const clv_field *field = clv_find_field(kind, record.tag);
        if (!ok || !(field ? read_field(record.contents, field, section) : skip_unknown(&record))) {
            clv_error_prefix(in->error, "record %s", record.tag);
            return false;
        }
    }
    return true;
}

static bool read_section(clv_file_reader *reader, uint32_t version, file_record *record)
{
    clv_section_kind kind = clv_find_section(record->tag);
    if (kind == CLV_SECTION_KINDS)
        return skip_unknown(record);
    if (kind != CLV_SECTION_TEXTURE)
        clv_fill_textures(reader);
    clv_section section;
    clv_section_default(kind, &section);
    if (version == 1)
        return clv_read_version_1(reader, &record->contents, kind, &section);
    return read_fields(&record->contents, kind, &section) &&
           clv_add_section(reader, kind, &section);
}

static bool read_sections(clv_file_reader *reader, uint32_t version, const uint8_t *file,
                          size_t size)
{
    clv_file_cursor in = {file + CLV_HEADER_BYTES, file + size - CLV_CHECKSUM_BYTES, reader->error};
    while (in.at < in.end) {
        const uint8_t *start = in.at;
        file_record record;
        if (!take_record(&in, version > 1, &record) || !read_section(reader, version, &record)) {
            clv_error_prefix(in.error, "section %s at byte %td", record.tag, start - file);
            return false;
        }
    }
    return clv_finish_sections(reader);
}

bool clv_file_read(clv_scene *scene, clv_node_id parent, const void *bytes, size_t size,
                   bool take_settings, clv_error *error)
{
    clv_context *context = scene->context;
    clv_file_reader reader = {
        .scene = scene, .parent = parent, .take_settings = take_settings, .error = error};
    uint32_t version;
    bool ok = check_header(bytes, size, &version, error) &&
              check_checksum(context, version, bytes, size, error) &&
              read_sections(&reader, version, bytes, size);
    if (!ok && error && error->code == CLV_ERROR_ARGUMENT)
        error->code = CLV_ERROR_FORMAT; // The bad value came from the file.

    clv_fill_textures(&reader);
    clv_array_free(context, &reader.unfilled);
    for (size_t i = 0; i < reader.trees.count; i++)
        clv_release(reader.trees.items[i]);
    clv_array_free(context, &reader.trees);
    clv_array_free(context, &reader.backs);
    for (int kind = 0; kind < CLV_KINDS; kind++)
        clv_array_free(context, &reader.ids[kind]);
    return ok;
}
