// cleave build
#include "cli/naming.h"
#include "cli/output.h"

// A compiled file holds all that it was, so it may be built anew in its own place.
static bool rebuilds_itself(const cli_options *options, const char *path)
{
    const char *input = options->inputs.items[0];
    return (options->output || options->inputs.count == 1) && cli_has_extension(input, "clv") &&
           cli_same_file(input, path);
}

static bool may_write(cli_job *job, const char *path)
{
    if (!rebuilds_itself(job->options, path))
        return cli_output_check(job, path);
    return job->options->output || cli_protect_users_file(path, &job->error);
}

static bool print_stats(cli_job *job)
{
    clv_info info = clv_info_default();
    return clv_scene_info(job->scene, &info, &job->error) &&
           cli_print_build_stats(&info, &job->times, &job->error);
}

cli_status cli_build(cli_job *job)
{
    const cli_options *options = job->options;
    cli_name name;
    if (!cli_check_extension(options, "clv", &job->error) ||
        !cli_name_default(options, "clv", false, &name, &job->error) || !cli_job_load(job))
        return CLI_FAILURE;
    const char *path = options->output ? options->output : name.text;
    cli_output output = {0};
    bool ok = may_write(job, path) && cli_output_open(job, path, true, &output) &&
              cli_job_compile(job, CLV_SORT_EXACT);
    double start_ms = cli_now_ms();
    ok = ok && clv_scene_save(job->scene, output.writer, &job->error);
    job->times.write_ms = cli_now_ms() - start_ms;
    ok = ok && (!options->stats || print_stats(job));
    ok = ok && may_write(job, path); // A file may have appeared during the build.
    return cli_status_of(cli_output_close(job, &output, ok));
}
