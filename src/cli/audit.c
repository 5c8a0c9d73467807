// cleave audit
#include "cli/common/json.h"
#include "cli/common/views.h"
#include "cli/naming.h"
#include "cli/output.h"

#include <inttypes.h>

enum { PAIRS_SHOWN = 20 };

// The frame with the most wrong pixels.
typedef struct audit_result {
    clv_audit *audit;
    const clv_audit_report *report;
    int frame;
    clv_view view;
} audit_result;

static bool examine(cli_job *job, const cli_views *views, int frame, audit_result *found)
{
    found->frame = frame;
    found->view = cli_view_of_frame(views, frame);
    found->report = clv_audit_run(found->audit, job->scene, &found->view, &job->error);
    return found->report;
}

static bool find_worst(cli_job *job, const cli_views *views, audit_result *found)
{
    cli_range range = job->options->frame_range;
    int worst = range.first;
    uint64_t most = 0, covered = 0;
    int frame = range.first;
    do {
        if (!examine(job, views, frame, found))
            return false;
        if (found->report->pixels > most) {
            most = found->report->pixels;
            worst = frame;
        }
        covered += found->report->covered;
        cli_progress_frames("Auditing", range, frame);
    } while (frame++ < range.last);
    if (!covered &&
        !cli_warn(job->options, &job->error, CLV_WARN_EMPTY_PICTURE,
                  "%s: the picture is empty: nothing is in view", job->options->inputs.items[0]))
        return false;
    return worst == range.last || examine(job, views, worst, found);
}

static bool write_heat_map(cli_job *job, const clv_audit_report *report, clv_writer writer)
{
    clv_image heat;
    if (!clv_image_allocate(job->context, report->exact.width, report->exact.height, &heat,
                            &job->error))
        return false;
    bool ok = clv_heat_map(&report->exact, &report->sorted, &heat, &job->error) &&
              clv_png_write(job->context, &heat, writer, &job->error);
    clv_image_free(job->context, &heat);
    return ok;
}

static json_t *pairs_as_json(const clv_audit *audit)
{
    json_t *pairs = json_array();
    const clv_audit_pair *pair;
    for (uint32_t i = 0; (pair = clv_audit_pair_at(audit, i)); i++)
        cli_json_append(&pairs,
                        json_pack("{so so sI ss}", "a", cli_json_text(pair->a_name), "b",
                                  cli_json_text(pair->b_name), "pixels", (json_int_t)pair->pixels,
                                  "cause", clv_cause_name(pair->cause)));
    return pairs;
}

static json_t *as_json(const audit_result *found)
{
    json_t *object = json_object();
    cli_json_set(&object, "sort", json_string(clv_sort_name(found->view.sort)));
    cli_json_set_count(&object, "pixels", found->report->pixels);
    cli_json_set_count(&object, "covered", found->report->covered);
    cli_json_set(&object, "max", json_integer(found->report->max));
    cli_json_set(&object, "frame", json_integer(found->frame));
    cli_json_set(&object, "time", json_real(found->view.time));
    cli_json_set(&object, "orbit", json_real(found->view.orbit));
    cli_json_set(&object, "pairs", pairs_as_json(found->audit));
    return object;
}

static void print_pair(FILE *to, const clv_audit_pair *pair)
{
    static const char *const remedies[] = {
        [CLV_CAUSE_ORDER] = "only need another order",
        [CLV_CAUSE_CYCLE] = "are part of a cycle",
        [CLV_CAUSE_INTERLEAVED] = "need triangles sorted",
        [CLV_CAUSE_INTERSECT] = "intersect",
    };
    fprintf(to, "%10" PRIu64 "  %-24s ", pair->pixels, remedies[pair->cause]);
    cli_print_plain(to, pair->a_name);
    fputs(" and ", to);
    cli_print_plain(to, pair->a == pair->b ? "itself" : pair->b_name);
    fputc('\n', to);
}

static void print_table(FILE *to, const cli_options *options, const audit_result *found)
{
    const clv_audit_report *report = found->report;
    const char *sort = clv_sort_name(found->view.sort);
    if (!report->pixels) {
        fprintf(to, "Sort '%s' gives the exact picture%s.\n", sort,
                options->frames > 1 ? " in every frame" : "");
        return;
    }
    if (options->frames > 1)
        fprintf(to, "The worst view is frame %d, at %g s and %g degrees (--frame-range %d).\n",
                found->frame, found->view.time, found->view.orbit, found->frame);
    fprintf(to, "Sort '%s' gets %" PRIu64 " of %" PRIu64 " covered pixels wrong", sort,
            report->pixels, report->covered);
    if (report->covered)
        fprintf(to, " (%.3g%%)", 100.0 * (double)report->pixels / (double)report->covered);
    fprintf(to, ", by up to %d/255.\n", report->max);
    if (report->pair_count)
        fprintf(to, "\n%10s  %-24s %s\n", "Pixels", "The two", "Objects");
    for (uint32_t i = 0; i < report->pair_count && i < PAIRS_SHOWN; i++)
        print_pair(to, clv_audit_pair_at(found->audit, i));
    if (report->pair_count > PAIRS_SHOWN)
        fprintf(to, "and %" PRIu32 " more pairs, which --json lists\n",
                report->pair_count - PAIRS_SHOWN);
}

static bool print_finding(cli_job *job, const audit_result *found)
{
    FILE *to = cli_report_stream(job->options);
    if (job->options->json)
        return cli_json_print(to, as_json(found), &job->error);
    print_table(to, job->options, found);
    return true;
}

static bool run_audit(cli_job *job, const cli_views *views, cli_output *heat_map)
{
    audit_result found = {.audit = clv_audit_create(job->context, &job->error)};
    bool ok = found.audit && find_worst(job, views, &found) &&
              (!job->options->output || write_heat_map(job, found.report, heat_map->writer)) &&
              print_finding(job, &found) && cli_flush_stdout(&job->error);
    clv_audit_destroy(found.audit);
    return ok;
}

cli_status cli_audit(cli_job *job)
{
    const cli_options *options = job->options;
    const char *path = options->output;
    cli_views views;
    cli_output output = {0};
    bool ok =
        cli_check_extension(options, "png", &job->error) && cli_job_load(job) &&
        cli_views_choose(job->scene, options, &views, &job->error) &&
        cli_views_warn(job->scene, &views, &job->error) &&
        (!path || (cli_output_check(job, path) && cli_output_open(job, path, true, &output))) &&
        cli_job_compile(job, CLV_SORT_EXACT) && run_audit(job, &views, &output);
    return cli_status_of(cli_output_close(job, &output, ok));
}
