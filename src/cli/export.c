// cleave export
#include "cli/common/views.h"
#include "cli/naming.h"
#include "cli/output.h"

static bool write_model(cli_job *job, const cli_views *views, clv_model_format format)
{
    const char *path = job->options->output;
    clv_view view = cli_view_of_frame(views, 0);
    clv_export_def def = cli_job_export_def(job);
    // Only the library knows which files go beside an OBJ.
    if (format == CLV_MODEL_OBJ && !cli_is_stdout(path))
        return cli_job_compile(job, CLV_SORT_EXACT) &&
               clv_model_save(job->scene, &view, format, &def, path, &job->error);
    cli_output output;
    bool ok = cli_output_open(job, path, format != CLV_MODEL_OBJ, &output) &&
              cli_job_compile(job, CLV_SORT_EXACT) &&
              clv_model_write(job->scene, &view, format, &def, output.writer, &job->error);
    return cli_output_close(job, &output, ok);
}

cli_status cli_export(cli_job *job)
{
    const cli_options *options = job->options;
    int format;
    cli_views views;
    return cli_status_of(cli_choose_format(options, CLI_UNSET, &format, &job->error) &&
                         cli_job_load(job) && cli_output_check(job, options->output) &&
                         cli_views_choose(job->scene, options, &views, &job->error) &&
                         write_model(job, &views, (clv_model_format)format));
}
