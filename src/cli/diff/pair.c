// Comparing one picture with the one that was expected, and updating that.
#include "cli/diff/diff.h"
#include "cli/output.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_absent(const char *path)
{
    return access(path, F_OK) != 0 && errno == ENOENT;
}

static bool open_output(cli_job *job, const diff_paths *paths, const char *path, cli_output *output)
{
    *output = (cli_output){0};
    return (!paths->folders || diff_make_parents(path, &job->error)) &&
           cli_output_open(job, path, true, output);
}

static bool pour(FILE *from, clv_writer to, clv_error *error)
{
    char bytes[1 << 16];
    for (size_t count; (count = fread(bytes, 1, sizeof bytes, from));)
        if (!to.write(to.user, bytes, count, error))
            return false;
    return true;
}

// The file's own bytes, so that its format and its metadata stay as they are.
static bool update(cli_job *job, const diff_paths *paths, diff_result *result)
{
    const char *from = cli_extension(paths->actual), *to = cli_extension(paths->expected);
    if (!cli_has_extension(paths->expected, from))
        return cli_fail(&job->error, "%s: --update cannot copy a .%s file to a .%s name",
                        paths->expected, from, to);
    if (is_absent(paths->expected) && lstat(paths->expected, &(struct stat){0}) == 0)
        return cli_fail(&job->error, "%s: is a link to nothing, which --update does not follow",
                        paths->expected);
    if (paths->folders && !diff_protect(&paths->folders->actual, paths->expected, &job->error))
        return false;
    FILE *actual = fopen(paths->actual, "rb");
    cli_output output = {0};
    bool ok = actual && open_output(job, paths, paths->expected, &output) &&
              pour(actual, output.writer, &job->error);
    if (!actual || ferror(actual))
        ok = cli_fail(&job->error, "%s: cannot read: %s", paths->actual, strerror(errno));
    if (actual)
        fclose(actual);
    result->state = DIFF_UPDATED;
    return cli_output_close(job, &output, ok);
}

static bool write_picture(cli_job *job, const diff_paths *paths, const clv_image *expected,
                          const clv_image *actual)
{
    // In a folder, the picture's name is cleave's choice.
    if (paths->folders && !(diff_protect_operands(job, paths->folders, paths->picture) &&
                            cli_protect_users_file(paths->picture, &job->error)))
        return false;
    clv_image picture;
    if (!clv_compare_picture(job->context, expected, actual, job->options->tolerance, &picture,
                             &job->error))
        return false;
    cli_output output;
    bool ok = open_output(job, paths, paths->picture, &output) &&
              clv_png_write(job->context, &picture, output.writer, &job->error);
    clv_image_free(job->context, &picture);
    return cli_output_close(job, &output, ok);
}

static bool judge(cli_job *job, const diff_paths *paths, const clv_image *expected,
                  const clv_image *actual, diff_result *result)
{
    const cli_options *options = job->options;
    result->difference = clv_difference_default();
    if (!clv_compare(expected, actual, options->tolerance, &result->difference, &job->error))
        return false;
    result->compared = true;
    result->expected_size = (cli_size){expected->width, expected->height};
    result->actual_size = (cli_size){actual->width, actual->height};
    bool passed = expected->width == actual->width && expected->height == actual->height &&
                  result->difference.pixels <= (uint64_t)options->max_pixels;
    result->state = passed ? DIFF_PASSED : DIFF_DIFFERS;
    return !paths->picture || (passed && paths->folders) ||
           write_picture(job, paths, expected, actual);
}

bool diff_pair(cli_job *job, const diff_paths *paths, diff_result *result)
{
    if (paths->folders && is_absent(paths->actual)) {
        result->state = DIFF_MISSING;
        return true;
    }
    bool updating = job->options->update;
    bool is_new = (paths->folders || updating) && is_absent(paths->expected);
    result->state = DIFF_NEW;
    clv_image expected = {0}, actual = {0};
    // Even a new picture is read, so that a damaged one never becomes the expected one.
    bool ok = (is_new || clv_image_load(job->context, paths->expected, &expected, &job->error)) &&
              clv_image_load(job->context, paths->actual, &actual, &job->error) &&
              (is_new || judge(job, paths, &expected, &actual, result));
    clv_image_free(job->context, &expected);
    clv_image_free(job->context, &actual);
    return ok && (!updating || result->state == DIFF_PASSED || update(job, paths, result));
}
