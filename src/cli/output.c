// Where a command's bytes go: standard output, or a draft that becomes the file once it is whole.
// What the bytes are is for common/formats.c to say.
#include "cli/output.h"

#include <errno.h>
#include <limits.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

// For the signal handler: a copy, since the handler may run while the file is being freed.
static char draft_path[PATH_MAX];
static atomic_bool has_draft;

static bool fail_stdout(clv_error *error)
{
    cli_set_error(error, "standard output: cannot write: %s", strerror(errno));
    error->code = CLV_ERROR_IO;
    return false;
}

static bool write_stdout(void *user, const void *bytes, size_t count, clv_error *error)
{
    (void)user;
    return fwrite(bytes, 1, count, stdout) == count || fail_stdout(error);
}

bool cli_flush_stdout(clv_error *error)
{
    return (fflush(stdout) == 0 && !ferror(stdout)) || fail_stdout(error);
}

bool cli_output_open(cli_job *job, const char *path, bool binary, cli_output *output)
{
    *output = (cli_output){0};
    if (cli_is_stdout(path)) {
        if (binary && isatty(STDOUT_FILENO))
            return cli_fail(&job->error, "standard output is a terminal; redirect it, or name a "
                                         "file with -o");
        output->writer.write = write_stdout;
        return true;
    }
    output->file = clv_file_create(job->context, path, &job->error);
    if (!output->file)
        return false;
    output->writer = clv_file_writer(output->file);
    if (!cli_output_is_stream(output)) {
        snprintf(draft_path, sizeof draft_path, "%s", clv_file_draft_path(output->file));
        has_draft = true;
    }
    return true;
}

bool cli_output_is_stream(const cli_output *output)
{
    return !output->file || !clv_file_draft_path(output->file);
}

bool cli_output_close(cli_job *job, cli_output *output, bool ok)
{
    if (ok && output->writer.write)
        ok = output->file ? clv_file_commit(output->file, &job->error)
                          : cli_flush_stdout(&job->error);
    clv_file_destroy(output->file);
    has_draft = false;
    *output = (cli_output){0};
    return ok;
}

bool cli_output_check(cli_job *job, const char *path)
{
    return cli_protect_inputs(job->scene, job->options, path, &job->error) &&
           (job->options->output || cli_protect_users_file(path, &job->error));
}

FILE *cli_report_stream(const cli_options *options)
{
    cli_progress_clear();
    return cli_is_stdout(options->output) || cli_is_stdout(options->junit) ? stderr : stdout;
}

static void die_tidily(int number)
{
    if (has_draft)
        unlink(draft_path);
    cli_progress_clear();
    // Dying of the signal itself tells a shell's loop to stop too.
    signal(number, SIG_DFL);
    raise(number);
}

void cli_handle_signals(void)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    static const int endings[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < CLI_COUNT_OF(endings); i++) {
        struct sigaction before, tidy = {.sa_handler = die_tidily};
        if (sigaction(endings[i], NULL, &before) == 0 && before.sa_handler != SIG_IGN) // nohup
            sigaction(endings[i], &tidy, NULL);
    }
}
