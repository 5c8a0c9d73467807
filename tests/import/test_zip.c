// Zip archives, and the loading of libraries on demand.
#include "base/library.h"
#include "import/kit.h"
#include "import/zip.h"
#include "support/allocator.h"
#include "support/zip.h"

static const test_member members[] = {{.name = "Maps/One.txt", .bytes = "first"},
                                      {.name = "empty", .bytes = ""},
                                      {.name = "two\\2.txt", .bytes = "second"},
                                      {0}};

static clv_zip *open_zip(test_bytes file, uint64_t limit)
{
    return clv_zip_open(test_context(), (clv_bytes){file.data, file.size}, limit, &test_error);
}

static void assert_member(clv_zip *zip, const char *name, const char *text)
{
    clv_bytes file;
    ck_assert_uint_ne(clv_zip_find(zip, name), CLV_NONE);
    assert_ok(clv_zip_read(zip, clv_zip_find(zip, name), &file, &test_error));
    ck_assert_str_eq(file.bytes, text);
    ck_assert_uint_eq(file.size, strlen(text));
    clv_free(test_context(), file.bytes);
}

static void assert_first_refused(test_bytes archive, uint64_t limit, clv_error_code code)
{
    clv_zip *zip = open_zip(archive, limit);
    assert_ok(zip);
    clv_bytes file;
    ck_assert(!clv_zip_read(zip, 0, &file, &test_error));
    ck_assert_int_eq(test_error.code, code);
    clv_zip_close(zip);
}

TEST(zip_members_are_found_however_their_names_are_spelt)
{
    clv_zip *zip = open_zip(test_zip(members), 100);
    assert_ok(zip);
    ck_assert_uint_eq(clv_zip_count(zip), 3);
    ck_assert_str_eq(clv_zip_name(zip, 0), "Maps/One.txt");
    assert_member(zip, "/maps\\ONE.txt", "first");
    assert_member(zip, "empty", "");
    assert_member(zip, "two/2.txt", "second");
    ck_assert_uint_eq(clv_zip_find(zip, "one.txt"), CLV_NONE);
    clv_zip_close(zip);
}

TEST(the_limit_of_a_zip_counts_all_that_is_read)
{
    clv_zip *zip = open_zip(test_zip(members), 10);
    assert_member(zip, "maps/one.txt", "first");
    assert_member(zip, "maps/one.txt", "first");
    clv_bytes file;
    ck_assert(!clv_zip_read(zip, 0, &file, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    clv_zip_close(zip);
}

TEST(a_zip_member_is_held_to_its_size_and_checksum)
{
    test_member lying[] = {{"a", "12345678", 0, 4}, {0}};
    assert_first_refused(test_zip(lying), 100, CLV_ERROR_FORMAT);
    lying[0].stated_size = 9;
    assert_first_refused(test_zip(lying), 100, CLV_ERROR_FORMAT);
    lying[0].stated_size = 4000000000;
    assert_first_refused(test_zip(lying), 100, CLV_ERROR_LIMIT);

    test_bytes file = test_zip(members);
    file.data[14] ^= 1;
    ((char *)memmem(file.data, file.size, "PK\1\2", 4))[16] ^= 1;
    assert_first_refused(file, 100, CLV_ERROR_FORMAT);
    file.size -= 10;
    ck_assert(!open_zip(file, 100));
    ck_assert_ptr_nonnull(strstr(test_error.message, "cut short"));
}

static bool read_first(clv_context *context, void *data, clv_error *error)
{
    const test_bytes *archive = data;
    clv_zip *zip = clv_zip_open(context, (clv_bytes){archive->data, archive->size}, 100, error);
    clv_bytes file = {0};
    bool ok = zip && clv_zip_read(zip, 0, &file, error);
    clv_free(context, file.bytes);
    clv_zip_close(zip);
    return ok;
}

TEST(a_zip_survives_a_lack_of_memory)
{
    test_bytes archive = test_zip(members);
    ck_assert_uint_gt(test_fail_each_allocation(read_first, &archive), 3);
}

TEST(a_missing_library_or_function_is_named)
{
    void *function;
    const char *name = "zip_no";
    ck_assert(!clv_load_functions("libnone.so.1", &name, 1, &function, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_UNSUPPORTED);
    ck_assert_ptr_nonnull(strstr(test_error.message, "libnone.so.1"));
    ck_assert(!clv_load_functions(CLV_SONAME_zip, &name, 1, &function, &test_error));
    ck_assert_ptr_nonnull(strstr(test_error.message, "which has zip_no()"));
}
