#include "import/zip.h"

#include "base/library.h"
#include "scene/words.h"

#include <inttypes.h>
#include <pthread.h>
#include <zip.h>

// clang-format off
#define ZIP_FUNCTIONS(F)                                                                           \
    F(zip_source_buffer_create) F(zip_source_free) F(zip_open_from_source) F(zip_discard)          \
    F(zip_get_num_entries) F(zip_stat_index) F(zip_fopen_index) F(zip_fread) F(zip_fclose)         \
    F(zip_get_error) F(zip_file_get_error) F(zip_error_init) F(zip_error_fini)                     \
    F(zip_error_code_zip) F(zip_error_strerror)
// clang-format on
CLV_LIBRARY(zip, CLV_SONAME_zip, ZIP_FUNCTIONS)

typedef struct zip_member {
    const char *name; // libzip's.
    uint64_t size;
} zip_member;

struct clv_zip {
    clv_context *context;
    zip_library lib;
    pthread_mutex_t lock; // Over `archive`, its open members and `unpacked`.
    zip_t *archive;
    CLV_ARRAY(zip_member) members;
    clv_names keys; // By member.
    uint64_t limit, unpacked;
};

static bool fail_as(const clv_zip *zip, zip_error_t *cause, clv_error *error)
{
    switch (zip->lib.zip_error_code_zip(cause)) {
    case ZIP_ER_MEMORY:
        return clv_fail_memory(error);
    case ZIP_ER_NOZIP:
        return clv_fail(error, CLV_ERROR_FORMAT, "it is not a zip archive, or is cut short");
    case ZIP_ER_NOPASSWD:
    case ZIP_ER_ENCRNOTSUPP:
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "it is encrypted");
    case ZIP_ER_COMPNOTSUPP:
        return clv_fail(error, CLV_ERROR_UNSUPPORTED,
                        "its compression method is not supported: pack it again with deflate");
    default:
        return clv_fail(error, CLV_ERROR_FORMAT, "the archive is damaged: %s",
                        zip->lib.zip_error_strerror(cause));
    }
}

// A name that is too long for a path gets the key "", which is never found.
static void make_key(const char *name, clv_path *key)
{
    name += strspn(name, "/\\");
    size_t length = strlen(name) < sizeof key->text ? strlen(name) : 0;
    for (size_t i = 0; i < length; i++)
        key->text[i] = (char)(name[i] == '\\' ? '/' : clv_lower_case(name[i]));
    key->text[length] = 0;
}

static bool open_archive(clv_zip *zip, clv_bytes file, clv_error *error)
{
    const zip_library *lib = &zip->lib;
    zip_error_t cause;
    lib->zip_error_init(&cause);
    zip_source_t *source = lib->zip_source_buffer_create(file.bytes, file.size, 0, &cause);
    zip->archive = source ? lib->zip_open_from_source(source, ZIP_RDONLY, &cause) : NULL;
    bool ok = zip->archive || fail_as(zip, &cause, error);
    if (!ok)
        lib->zip_source_free(source);
    lib->zip_error_fini(&cause);
    return ok;
}

static bool list_members(clv_zip *zip, clv_error *error)
{
    int64_t count = zip->lib.zip_get_num_entries(zip->archive, 0);
    for (uint32_t i = 0; i < count; i++) {
        zip_stat_t status;
        if (zip->lib.zip_stat_index(zip->archive, i, 0, &status) != 0)
            return fail_as(zip, zip->lib.zip_get_error(zip->archive), error);
        zip_member member = {status.name ? status.name : "", status.size};
        clv_path key;
        make_key(member.name, &key);
        if (!clv_array_push(zip->context, &zip->members, member) ||
            !clv_names_set(zip->context, &zip->keys, i, key.text))
            return clv_fail_memory(error);
    }
    return true;
}

clv_zip *clv_zip_open(clv_context *context, clv_bytes file, uint64_t limit, clv_error *error)
{
    clv_zip *zip = clv_alloc_zero(context, 1, sizeof *zip);
    if (!zip) {
        (void)clv_fail_memory(error);
        return NULL;
    }
    zip->context = context;
    zip->limit = limit;
    pthread_mutex_init(&zip->lock, NULL);
    if (load_zip(&zip->lib, error) && open_archive(zip, file, error) && list_members(zip, error))
        return zip;
    clv_zip_close(zip);
    return NULL;
}

void clv_zip_close(clv_zip *zip)
{
    if (!zip)
        return;
    if (zip->archive)
        zip->lib.zip_discard(zip->archive);
    clv_array_free(zip->context, &zip->members);
    clv_names_free(zip->context, &zip->keys);
    pthread_mutex_destroy(&zip->lock);
    clv_free(zip->context, zip);
}

uint32_t clv_zip_count(const clv_zip *zip)
{
    return (uint32_t)zip->members.count;
}

const char *clv_zip_name(const clv_zip *zip, uint32_t member)
{
    return zip->members.items[member].name;
}

uint64_t clv_zip_size(const clv_zip *zip, uint32_t member)
{
    return zip->members.items[member].size;
}

uint32_t clv_zip_find(const clv_zip *zip, const char *name)
{
    clv_path key;
    make_key(name, &key);
    return clv_names_find(&zip->keys, key.text);
}

static bool check_limit(const clv_zip *zip, uint32_t member, uint64_t unpacked, clv_error *error)
{
    return clv_zip_size(zip, member) <= zip->limit - unpacked ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "with its %" PRIu64 " bytes, the archive unpacks past the limit of %" PRIu64,
                    clv_zip_size(zip, member), zip->limit);
}

// The stated size is what the limit was checked against, so it is held to. libzip compares the
// checksum once it is asked for more than there is.
static bool copy_member(clv_zip *zip, zip_file_t *source, uint64_t left, clv_writer writer,
                        clv_error *error)
{
    char piece[1 << 15];
    for (;;) {
        int64_t size = zip->lib.zip_fread(source, piece, sizeof piece);
        if (size < 0)
            return fail_as(zip, zip->lib.zip_file_get_error(source), error);
        if ((uint64_t)size > left || (size == 0 && left))
            return clv_fail(error, CLV_ERROR_FORMAT,
                            "the archive is damaged: a member is not of its stated size");
        if (size == 0)
            return true;
        if (!writer.write(writer.user, piece, (size_t)size, error))
            return false;
        left -= (uint64_t)size;
    }
}

static bool stream_member(clv_zip *zip, uint32_t member, clv_writer writer, clv_error *error)
{
    if (!check_limit(zip, member, zip->unpacked, error))
        return false;
    zip->unpacked += clv_zip_size(zip, member);
    zip_file_t *source = zip->lib.zip_fopen_index(zip->archive, member, 0);
    if (!source)
        return fail_as(zip, zip->lib.zip_get_error(zip->archive), error);
    bool ok = copy_member(zip, source, clv_zip_size(zip, member), writer, error);
    zip->lib.zip_fclose(source);
    return ok;
}

bool clv_zip_stream(clv_zip *zip, uint32_t member, clv_writer writer, clv_error *error)
{
    pthread_mutex_lock(&zip->lock);
    bool ok = stream_member(zip, member, writer, error);
    pthread_mutex_unlock(&zip->lock);
    return ok;
}

static bool append_piece(void *user, const void *bytes, size_t count, clv_error *error)
{
    (void)error;
    clv_bytes *file = user;
    memcpy(file->bytes + file->size, bytes, count);
    file->size += count;
    return true;
}

bool clv_zip_read(clv_zip *zip, uint32_t member, clv_bytes *file, clv_error *error)
{
    *file = (clv_bytes){0};
    if (!check_limit(zip, member, 0, error))
        return false;
    uint64_t size = clv_zip_size(zip, member);
    clv_bytes whole = {size < SIZE_MAX ? clv_alloc(zip->context, size + 1, 1) : NULL, 0};
    if (!whole.bytes)
        return clv_fail_memory(error);
    if (!clv_zip_stream(zip, member, (clv_writer){append_piece, &whole}, error)) {
        clv_free(zip->context, whole.bytes);
        return false;
    }
    whole.bytes[size] = 0;
    *file = whole;
    return true;
}
