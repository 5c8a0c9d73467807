// cleave diff
#include "cli/diff/diff.h"

#include "cli/naming.h"
#include "cli/output.h"

#include <stdlib.h>
#include <unistd.h>

static bool compare_files(cli_job *job, diff_results *results)
{
    const cli_options *options = job->options;
    diff_paths paths = {options->inputs.items[0], options->inputs.items[1], options->output, NULL};
    return cli_check_extension(options, "png", &job->error) &&
           diff_add_name(results, paths.actual, &job->error) &&
           diff_pair(job, &paths, &results->items[0]);
}

static bool compare_member(cli_job *job, const diff_operands *operands, diff_result *result)
{
    const cli_options *options = job->options;
    char expected[PATH_MAX], actual[PATH_MAX], picture[PATH_MAX];
    diff_paths paths = {expected, actual, options->output ? picture : NULL, operands};
    const char *ending = cli_has_extension(result->name, "png") ? "" : ".png";
    return diff_join(expected, options->inputs.items[0], result->name, "", &job->error) &&
           diff_join(actual, options->inputs.items[1], result->name, "", &job->error) &&
           (!paths.picture ||
            diff_join(picture, options->output, result->name, ending, &job->error)) &&
           diff_pair(job, &paths, result);
}

static bool list_folders(cli_job *job, diff_results *results)
{
    const cli_options *options = job->options;
    const char *expected = options->inputs.items[0], *actual = options->inputs.items[1];
    if (cli_is_stdout(options->output))
        return cli_fail(&job->error, "--output: two folders need a folder for their differences");
    bool to_be_made = options->update && access(expected, F_OK) != 0;
    if (!(to_be_made || diff_list_folder(expected, options->output, results, &job->error)) ||
        !diff_list_folder(actual, options->output, results, &job->error))
        return false;
    // A comparison of nothing would pass whatever had gone wrong before it.
    return results->count ||
           cli_fail(&job->error, "there are no pictures in %s or in %s", expected, actual);
}

// One bad file does not keep the others from being compared.
static bool compare_folders(cli_job *job, diff_operands *operands, diff_results *results)
{
    const char *const *folders = job->options->inputs.items;
    if (!list_folders(job, results) ||
        !diff_identify(folders[0], results, &operands->expected, &job->error) ||
        !diff_identify(folders[1], results, &operands->actual, &job->error))
        return false;
    for (size_t i = 0; i < results->count; i++) {
        diff_result *result = &results->items[i];
        cli_progress(NULL, "Comparing", (double)i / (double)results->count);
        if (compare_member(job, operands, result))
            continue;
        cli_print_error(&job->error);
        result->state = DIFF_ERROR;
        result->problem = strdup(job->error.message);
        if (!result->problem)
            return cli_fail_memory(&job->error);
    }
    return true;
}

static cli_status verdict(cli_job *job, const diff_results *results)
{
    size_t errors = diff_count(results, DIFF_ERROR);
    if (errors)
        cli_set_error(&job->error, "%zu of %zu pictures could not be compared", errors,
                      results->count);
    return errors ? CLI_FAILURE : diff_count_failures(results) ? CLI_FOUND_FAULT : CLI_SUCCESS;
}

// By now -o and --update have made their files, which may be what --junit names too.
static bool write_junit(cli_job *job, const diff_operands *operands, const diff_results *results)
{
    const cli_options *options = job->options;
    if (options->output && cli_same_file(options->output, options->junit))
        return cli_fail(&job->error, "%s: is named by both -o and --junit", options->junit);
    return diff_protect_operands(job, operands, options->junit) && diff_write_junit(job, results);
}

cli_status cli_diff(cli_job *job)
{
    const cli_options *options = job->options;
    bool in_folders =
        diff_is_folder(options->inputs.items[0]) || diff_is_folder(options->inputs.items[1]);
    diff_results results = {0};
    diff_operands operands = {0};
    bool ok =
        diff_protect_operands(job, &operands, options->output) &&
        diff_protect_operands(job, &operands, options->junit) &&
        (in_folders ? compare_folders(job, &operands, &results) : compare_files(job, &results)) &&
        (!options->junit || write_junit(job, &operands, &results)) &&
        diff_report(job, &results, in_folders);
    cli_status status = ok ? verdict(job, &results) : CLI_FAILURE;
    diff_free(&results);
    free(operands.expected.ids);
    free(operands.actual.ids);
    return status;
}
