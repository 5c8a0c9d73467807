#include "base/file.h"
#include "support/allocator.h"
#include "support/program.h"
#include "support/test.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static clv_file *start_file(const char *path, const char *text)
{
    clv_file *file = clv_file_create(test_context(), path, &test_error);
    assert_ok(file);
    clv_writer writer = clv_file_writer(file);
    assert_ok(writer.write(writer.user, text, strlen(text), &test_error));
    return file;
}

static void write_file(const char *path, const char *text)
{
    clv_file *file = start_file(path, text);
    assert_ok(clv_file_commit(file, &test_error));
    clv_file_destroy(file);
}

static const char *listing(void)
{
    return test_shell("ls -A | grep -v '^.std' | xargs").out.data;
}

TEST(a_file_keeps_its_old_bytes_until_the_commit)
{
    const char *path = test_write_text("out", "old");
    clv_file *file = start_file(path, "new");
    ck_assert_str_eq(test_read(path).data, "old");
    assert_ok(clv_file_commit(file, &test_error));
    ck_assert_str_eq(test_read(path).data, "new");
    ck_assert(!clv_file_commit(file, &test_error));
    clv_file_destroy(file);
    ck_assert_str_eq(listing(), "out\n");
}

TEST(an_abandoned_file_leaves_nothing)
{
    const char *path = test_write_text("kept", "old");
    clv_file_destroy(start_file(path, "new"));
    clv_file_destroy(start_file(test_path("fresh"), "new"));
    ck_assert_str_eq(test_read(path).data, "old");
    ck_assert_str_eq(listing(), "kept\n");
}

TEST(a_replaced_file_keeps_its_permissions)
{
    const char *path = test_write_text("private", "old");
    ck_assert_int_eq(chmod(path, 0640), 0);
    write_file(path, "new");
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    ck_assert_int_eq(status.st_mode & 0777, 0640);
}

TEST(links_are_written_through_even_to_a_file_that_is_yet_to_be)
{
    ck_assert_int_eq(symlink("second", test_path("first")), 0);
    ck_assert_int_eq(symlink("target", test_path("second")), 0);
    write_file(test_path("first"), "one");
    write_file(test_path("first"), "two");
    ck_assert_str_eq(test_read(test_path("target")).data, "two");
    ck_assert_int_eq(test_shell("test -L first && test -L second").status, 0);
}

TEST(a_pipe_is_written_in_place)
{
    const char *path = test_path("pipe");
    ck_assert_int_eq(mkfifo(path, 0600), 0);
    int reader = open(path, O_RDONLY | O_NONBLOCK);
    write_file(path, "through");
    char text[16] = "";
    ck_assert_int_eq(read(reader, text, sizeof text - 1), 7);
    ck_assert_str_eq(text, "through");
    close(reader);
    ck_assert_int_eq(test_shell("test -p pipe").status, 0);
}

TEST(an_open_descriptor_is_appended_to)
{
    const char *path = test_write_text("log", "first ");
    int descriptor = open(path, O_WRONLY | O_APPEND);
    char link[32];
    snprintf(link, sizeof link, "/dev/fd/%d", descriptor);
    write_file(link, "second ");
    ck_assert_int_eq(write(descriptor, "third", 5), 5);
    close(descriptor);
    ck_assert_str_eq(test_read(path).data, "first second third");
}

static const struct {
    const char *name, *cause;
} unwritable[] = {
    {"absent/out", "No such file or directory"},
    {".", "Is a directory"},
    {"loop", "Too many levels of symbolic links"},
};

LOOP_TEST(a_path_that_cannot_be_written_fails_at_once, 3)
{
    ck_assert_int_eq(symlink("loop", test_path("loop")), 0);
    const char *path = test_path(unwritable[_i].name);
    ck_assert_ptr_null(clv_file_create(test_context(), path, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_IO);
    ck_assert_ptr_nonnull(strstr(test_error.message, path));
    ck_assert_ptr_nonnull(strstr(test_error.message, unwritable[_i].cause));
}

static bool write_greeting(clv_context *context, void *path, clv_error *error)
{
    clv_file *file = clv_file_create(context, path, error);
    bool ok =
        file && clv_file_writer(file).write(file, "hi", 2, error) && clv_file_commit(file, error);
    clv_file_destroy(file);
    return ok;
}

TEST(a_file_survives_each_failed_allocation)
{
    ck_assert_uint_gt(test_fail_each_allocation(write_greeting, (void *)test_path("out")), 0);
    ck_assert_str_eq(test_read(test_path("out")).data, "hi");
}

TEST(a_set_that_cannot_be_put_in_place_is_taken_back)
{
    const char *paths[] = {test_write_text("old", "old"), test_path("new"), test_path("last")};
    clv_file *files[3];
    for (int i = 0; i < 3; i++)
        assert_ok(files[i] = clv_file_create(test_context(), paths[i], &test_error));
    ck_assert_int_eq(test_shell("mkdir last").status, 0);
    ck_assert(!clv_file_commit_all(files, 3, &test_error));
    for (int i = 0; i < 3; i++)
        clv_file_destroy(files[i]);
    ck_assert_str_eq(test_shell("cat old; ls -A | grep -v '^.std'").out.data, "oldlast\nold\n");
}
