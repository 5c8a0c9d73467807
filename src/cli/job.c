#include "cli/job.h"

#include "cli/common/load.h"

static bool show_warnings(cli_job *job)
{
    return cli_report_warnings(job->scene, job->options, &job->warnings_shown, &job->error);
}

bool cli_job_load(cli_job *job)
{
    if (job->scene)
        return true;
    double start_ms = cli_now_ms();
    job->scene = clv_scene_create(job->context, &job->error);
    if (!job->scene)
        return false;
    if (!cli_load(job->scene, job->options, &job->error)) {
        // What was dropped on the way may be why there is nothing to draw.
        cli_options lenient = *job->options;
        lenient.strict = false;
        cli_report_warnings(job->scene, &lenient, &job->warnings_shown, &job->error);
        return false;
    }
    job->times.load_ms = cli_now_ms() - start_ms;
    return show_warnings(job);
}

bool cli_job_compile(cli_job *job, clv_sort sort)
{
    double start_ms = cli_now_ms();
    if (!cli_compile(job->scene, job->options, sort, &job->error))
        return false;
    job->times.compile_ms = cli_now_ms() - start_ms;
    if (cli_wants_bake(job->scene, job->options)) {
        start_ms = cli_now_ms();
        if (!clv_bake(job->scene, &job->error))
            return false;
        job->times.bake_ms = cli_now_ms() - start_ms;
    }
    return show_warnings(job);
}

bool cli_job_warn_if_empty(cli_job *job, const clv_stats *stats, int frame)
{
    if (!stats->empty || job->warned_empty)
        return true;
    job->warned_empty = true;
    const cli_options *options = job->options;
    char which[32] = "the picture";
    if (options->frames > 1)
        snprintf(which, sizeof which, "frame %d", frame);
    return cli_warn(options, &job->error, CLV_WARN_EMPTY_PICTURE,
                    "%s: %s is empty: nothing is in view (--view iso frames the whole scene)",
                    options->inputs.items[0], which);
}

static bool warn(void *user, clv_warning warning, const char *message)
{
    const cli_job *job = user;
    clv_error unused; // Under --strict the library fails with the message itself.
    return cli_warn(job->options, &unused, warning, "%s", message);
}

clv_export_def cli_job_export_def(cli_job *job)
{
    clv_export_def def = clv_export_def_default();
    def.on_warning = warn;
    def.user = job;
    def.page_width = job->options->page.millimetres[0];
    def.page_height = job->options->page.millimetres[1];
    return def;
}
