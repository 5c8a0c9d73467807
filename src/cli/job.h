// One run of a command, and the steps that the commands share.
#ifndef CLV_CLI_JOB_H
#define CLV_CLI_JOB_H

#include "cli/common/message.h"
#include "cli/common/stats.h"

typedef struct cli_job {
    const cli_options *options;
    clv_context *context;
    clv_scene *scene; // NULL until cli_job_load(), unless the caller has one already.
    uint32_t warnings_shown;
    bool warned_empty;
    cli_times times;
    clv_error error; // Filled by whatever returns false or CLI_FAILURE, and printed by main().
} cli_job;

// Reads the inputs. This is quick next to cli_job_compile(), so a command checks its camera and
// opens its output in between, and a mistake in either costs no wait.
bool cli_job_load(cli_job *job);

// Builds the trees that views with `sort` need, and bakes light if the command calls for it.
bool cli_job_compile(cli_job *job, clv_sort sort);

// Warns of the first frame that shows nothing.
bool cli_job_warn_if_empty(cli_job *job, const clv_stats *stats, int frame);

// Passes the warnings of the library's writers on to the user.
clv_export_def cli_job_export_def(cli_job *job);

static inline cli_status cli_status_of(bool ok)
{
    return ok ? CLI_SUCCESS : CLI_FAILURE;
}

// The commands, a file each.
cli_status cli_build(cli_job *job);
cli_status cli_render(cli_job *job);
cli_status cli_info(cli_job *job);
cli_status cli_diff(cli_job *job);
cli_status cli_audit(cli_job *job);
cli_status cli_export(cli_job *job);

// For `cleave info --tree`, once the scene is loaded.
bool cli_print_tree(cli_job *job);

// Becomes the viewer, with the words after argv[0]. It returns only if that fails.
void cli_view(char **argv, clv_error *error);

#endif
