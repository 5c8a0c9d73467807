#include "cli/job.h"

#include "cli/common/load.h"
#include "cli/common/parse.h"
#include "cli/common/table.h"
#include "cli/common/views.h"
#include "python/scene.h"

#include <locale.h>
#include <stdlib.h>

struct clv_python_job {
    cli_options options;
    cli_views views;
    cli_job run;
    FILE *warnings;
    char *warnings_text;
    size_t warnings_size;
    // The command never calls setlocale(), and reads and writes its numbers accordingly.
    locale_t plain, callers;
};

static const char *kind_of(const cli_option *row)
{
    return row->read == cli_read_switch    ? "switch"
           : row->read == cli_read_word    ? "list"
           : row->read == cli_read_color   ? "color"
           : row->read == cli_read_size    ? "size"
           : row->read == cli_read_range   ? "range"
           : row->read == cli_read_factors ? "factors"
                                           : "plain";
}

bool clv_python_option_at(size_t row, clv_python_option *option)
{
    if (row >= cli_table_rows)
        return false;
    const cli_option *own = &cli_table[row];
    *option = (clv_python_option){own->name,
                                  own->value,
                                  own->help,
                                  kind_of(own),
                                  .for_render = cli_applies(own, CLI_RENDER),
                                  .for_build = cli_applies(own, CLI_BUILD),
                                  .for_export = cli_applies(own, CLI_EXPORT)};
    if (own->choice)
        cli_list_choices(own, "|", option->choices, sizeof option->choices);
    return true;
}

static void note_warning(void *user, clv_warning warning, const char *message)
{
    const clv_python_job *job = user;
    fprintf(job->warnings, "%s ", clv_warning_name(warning));
    cli_print_plain(job->warnings, message);
    fputc('\n', job->warnings);
}

const char *clv_python_job_warnings(clv_python_job *job)
{
    return fflush(job->warnings) == 0 ? job->warnings_text : "";
}

// Each call that reads or writes numbers lies between these two. `own` may be NULL.
static void enter(clv_python_job *job, const clv_python_scene *own)
{
    job->callers = uselocale(job->plain);
    job->run.scene = own ? own->scene : NULL;
    job->run.warnings_shown = own ? own->warnings_shown : 0;
}

static bool leave(clv_python_job *job, clv_python_scene *own, bool ok, clv_error *error)
{
    uselocale(job->callers);
    if (own)
        own->warnings_shown = job->run.warnings_shown;
    if (!ok)
        *error = job->run.error;
    return ok;
}

static bool read_options(clv_python_job *job, const char *const *inputs, const char *const *options)
{
    clv_error *error = &job->run.error;
    for (; *inputs; inputs++)
        if (!cli_options_add_input(&job->options, *inputs, error))
            return false;
    for (; *options; options += 2)
        if (!cli_options_set(&job->options, options[0], options[1], error))
            return false;
    return cli_options_finish(&job->options, error);
}

clv_python_job *clv_python_job_create(const char *command, const char *const *inputs,
                                      const char *const *options, clv_error *error)
{
    clv_python_job *job = calloc(1, sizeof *job);
    if (!job) {
        (void)cli_fail_memory(error);
        return NULL;
    }
    job->options = cli_options_default(strcmp(command, "build") == 0    ? CLI_BUILD
                                       : strcmp(command, "export") == 0 ? CLI_EXPORT
                                                                        : CLI_RENDER);
    job->options.on_warning = note_warning;
    job->options.warning_user = job;
    job->run.options = &job->options;
    job->warnings = open_memstream(&job->warnings_text, &job->warnings_size);
    job->plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if ((job->warnings && job->plain) || cli_fail_memory(error)) {
        enter(job, NULL);
        if (leave(job, NULL, read_options(job, inputs, options), error))
            return job;
    }
    clv_python_job_destroy(job);
    return NULL;
}

void clv_python_job_destroy(clv_python_job *job)
{
    if (job->plain)
        freelocale(job->plain);
    if (job->warnings)
        fclose(job->warnings);
    free(job->warnings_text);
    cli_options_free(&job->options);
    free(job);
}

void clv_python_job_plan(const clv_python_job *job, clv_python_plan *plan)
{
    const cli_options *options = &job->options;
    *plan = (clv_python_plan){options->size.width, options->size.height, options->frame_range.first,
                              options->frame_range.last, options->threads};
}

// Under --strict it stops at the first that is refused, where the command prints them all.
static bool pass_on_warnings(cli_job *run, const cli_options *options)
{
    uint32_t id = run->warnings_shown;
    run->warnings_shown = clv_scene_count(run->scene, CLV_WARNINGS);
    for (; id < run->warnings_shown; id++)
        if (!cli_warn(options, &run->error, clv_scene_warning(run->scene, id), "%s",
                      clv_scene_name(run->scene, CLV_WARNINGS, id)))
            return false;
    return true;
}

bool clv_python_job_load(clv_python_job *job, clv_python_scene *own, bool reads_inputs,
                         clv_error *error)
{
    cli_job *run = &job->run;
    cli_options options = job->options;
    if (!reads_inputs)
        options.inputs = (cli_words){0};
    else if (!clv_python_scene_reset(own, error))
        return false;
    enter(job, own);
    bool ok = cli_load(own->scene, &options, &run->error);
    if (reads_inputs)
        clv_python_scene_keep_trees(own);
    options.strict &= ok; // What was dropped on the way may be why there is nothing to draw.
    ok &= pass_on_warnings(run, &options);
    return leave(job, own, ok, error);
}

bool clv_python_job_run(clv_python_job *job, clv_python_scene *own, clv_context *context,
                        clv_error *error)
{
    cli_command command = job->options.command;
    clv_sort sort = command == CLI_RENDER ? job->options.sort : CLV_SORT_EXACT;
    if (!clv_python_scene_expect(own, cli_compile_def(&job->options, sort), error))
        return false;
    enter(job, own);
    job->run.context = context;
    cli_status status = command == CLI_RENDER  ? cli_render(&job->run)
                        : command == CLI_BUILD ? cli_build(&job->run)
                                               : cli_export(&job->run);
    return leave(job, own, status == CLI_SUCCESS, error);
}

bool clv_python_job_prepare(clv_python_job *job, clv_python_scene *own, clv_error *error)
{
    const cli_options *options = &job->options;
    cli_job *run = &job->run;
    if (!clv_python_scene_expect(own, cli_compile_def(options, options->sort), error))
        return false;
    enter(job, own);
    bool is_ready = own->is_settled && !cli_wants_bake(own->scene, options);
    bool ok = cli_views_choose(own->scene, options, &job->views, &run->error) &&
              cli_views_warn(own->scene, &job->views, &run->error) &&
              (is_ready || cli_job_compile(run, options->sort));
    own->is_settled |= ok;
    return leave(job, own, ok, error);
}

void clv_python_job_view(const clv_python_job *job, int frame, clv_view *view)
{
    *view = cli_view_of_frame(&job->views, frame);
}

bool clv_python_job_report(clv_python_job *job, int frame, const clv_stats *stats, clv_error *error)
{
    cli_job *run = &job->run;
    clv_view view = cli_view_of_frame(&job->views, frame);
    enter(job, NULL);
    bool ok = cli_job_warn_if_empty(run, stats, frame) &&
              (!job->options.stats ||
               cli_print_frame_stats(frame, &view, stats, &run->times, &run->error));
    return leave(job, NULL, ok, error);
}
