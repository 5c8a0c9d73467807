// Keeping the outputs of `cleave diff` off the pictures that it compares.
#include "cli/common/protect.h"
#include "cli/diff/diff.h"

#include <stdlib.h>
#include <sys/stat.h>

static int by_id(const void *first, const void *second)
{
    const diff_file_id *a = first, *b = second;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static bool find_id(const char *path, diff_file_id *id)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return false;
    *id = (diff_file_id){status.st_dev, status.st_ino};
    return true;
}

bool diff_identify(const char *folder, const diff_results *results, diff_files *files,
                   clv_error *error)
{
    files->ids = calloc(results->count + 1, sizeof *files->ids);
    if (!files->ids)
        return cli_fail_memory(error);
    for (size_t i = 0; i < results->count; i++) {
        char path[PATH_MAX];
        // A path that is too long is reported with its picture.
        files->count += diff_join(path, folder, results->items[i].name, "", error) &&
                        find_id(path, &files->ids[files->count]);
    }
    qsort(files->ids, files->count, sizeof *files->ids, by_id);
    return true;
}

static bool refuse(const char *path, clv_error *error)
{
    return cli_fail(error, "%s: is being compared; choose another place for the output", path);
}

bool diff_protect(const diff_files *files, const char *path, clv_error *error)
{
    diff_file_id id;
    return !files->count || !find_id(path, &id) ||
           !bsearch(&id, files->ids, files->count, sizeof id, by_id) || refuse(path, error);
}

bool diff_protect_operands(cli_job *job, const diff_operands *operands, const char *path)
{
    const char *const *given = job->options->inputs.items;
    if (!path || cli_is_stdout(path))
        return true;
    if (cli_same_file(path, given[0]) || cli_same_file(path, given[1]))
        return refuse(path, &job->error);
    return diff_protect(&operands->expected, path, &job->error) &&
           diff_protect(&operands->actual, path, &job->error);
}
