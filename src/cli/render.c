// cleave render
#include "cli/buffers.h"
#include "cli/common/formats.h"
#include "cli/common/views.h"
#include "cli/naming.h"
#include "cli/output.h"

// A run of frames on its way out.
typedef struct sequence {
    cli_job *job;
    const cli_picture_format *format;
    cli_name name;
    cli_views views;
    cli_output output;
    char path[CLI_NUMBERED_PATH_MAX]; // Of that output.
    clv_movie *movie;                 // Likewise, once it has a frame.
    clv_renderer *renderer;
    clv_image image;
} sequence;

static bool is_numbered(const sequence *run)
{
    return run->name.number_at != CLI_UNSET;
}

static bool choose_name(sequence *run)
{
    const cli_options *options = run->job->options;
    clv_error *error = &run->job->error;
    int format;
    if (!cli_choose_format(options, 0, &format, error))
        return false;
    run->format = cli_picture_format_at(format);
    if (options->output)
        return cli_name_parse(options->output, &run->name, error);
    return cli_name_default(options, run->format->name,
                            options->frames > 1 && !run->format->holds_many, &run->name, error);
}

// Each file is checked again as it is finished, which also covers the frames past these.
static bool check_names(sequence *run)
{
    enum { MOST_CHECKED = 100000 };
    cli_range range = run->job->options->frame_range;
    int more = is_numbered(run) ? range.last - range.first : 0;
    for (int i = 0; i <= more && i < MOST_CHECKED; i++) {
        cli_name_frame(&run->name, range.first + i, run->path);
        if (!cli_output_check(run->job, run->path))
            return false;
    }
    return true;
}

static bool close_output(sequence *run, bool ok)
{
    cli_job *job = run->job;
    ok = ok && (!run->movie || clv_movie_finish(run->movie, &job->error));
    clv_movie_destroy(run->movie);
    run->movie = NULL;
    // A file may have appeared while the frame was drawn.
    ok = cli_output_close(job, &run->output, ok && cli_output_check(job, run->path));
    return ok && (!run->format->needs_sidecar || job->options->output ||
                  clv_output_mark(job->context, run->path, &job->error));
}

static bool open_output(sequence *run, int frame)
{
    cli_job *job = run->job;
    char *path = run->path;
    cli_name_frame(&run->name, frame, path);
    if (!cli_output_open(job, path, !run->format->is_text, &run->output))
        return false;
    cli_range range = job->options->frame_range;
    bool holds_many = run->format->holds_many || cli_output_is_stream(&run->output);
    return range.first == range.last || is_numbered(run) || holds_many ||
           cli_fail(&job->error, "%s: %d frames need a number in the name, as in f%%04d.%s", path,
                    range.last - range.first + 1, run->format->name);
}

static bool make_renderer(sequence *run)
{
    cli_job *job = run->job;
    cli_size size = job->options->size;
    run->renderer = clv_renderer_create(job->context, &job->error);
    return run->renderer &&
           clv_image_allocate(job->context, size.width, size.height, &run->image, &job->error);
}

static bool write_frame(sequence *run, const clv_view *view)
{
    cli_job *job = run->job;
    cli_frame frame = {job->context,
                       job->scene,
                       view,
                       &run->image,
                       cli_job_export_def(job),
                       clv_picture_def_default()};
    frame.picture.format = run->format->picture;
    frame.picture.dpi = job->options->dpi;
    frame.picture.fps = job->options->fps;
    frame.picture.quality = job->options->quality;
    if (!run->format->is_movie)
        return run->format->write(&frame, run->output.writer, &job->error);
    if (!run->movie)
        run->movie =
            clv_movie_create(job->context, &frame.picture, run->output.writer, &job->error);
    return run->movie && clv_movie_add(run->movie, &run->image, &job->error);
}

// A figure finds its own order, so it need not wait for a tree.
static clv_sort raster_sort(const sequence *run)
{
    return run->format->is_vector ? CLV_SORT_PER_PIXEL : run->job->options->sort;
}

// A figure is rasterised too, roughly, since that is what tells its statistics and whether it is
// empty. For the second a thumbnail will do, if anything shows in it.
static bool rasterise(sequence *run, const clv_view *view, clv_stats *stats)
{
    enum { SHRINK = 8 };
    cli_job *job = run->job;
    if (run->format->is_vector && !job->options->stats) {
        clv_view small = *view;
        clv_image thumbnail = run->image;
        small.width = thumbnail.width = (thumbnail.width + SHRINK - 1) / SHRINK;
        small.height = thumbnail.height = (thumbnail.height + SHRINK - 1) / SHRINK;
        if (!small.outline.lines_only)
            small.outline.edges = CLV_EDGES_NONE;
        if (!clv_render(run->renderer, job->scene, &small, &thumbnail, stats, &job->error))
            return false;
        if (!stats->empty)
            return true;
    }
    return clv_render(run->renderer, job->scene, view, &run->image, stats, &job->error);
}

static bool make_frame(sequence *run, int frame)
{
    cli_job *job = run->job;
    clv_view view = cli_view_of_frame(&run->views, frame);
    clv_stats stats = clv_stats_default();
    clv_view raster = view;
    raster.sort = raster_sort(run);
    raster.samples = run->format->is_vector ? 1 : view.samples;
    if (!rasterise(run, &raster, &stats) || !cli_job_warn_if_empty(job, &stats, frame))
        return false;
    double start_ms = cli_now_ms();
    if (!write_frame(run, &view) || !cli_buffers_write(job, run->renderer, &view, frame))
        return false;
    job->times.write_ms = cli_now_ms() - start_ms;
    return !job->options->stats ||
           cli_print_frame_stats(frame, &view, &stats, &job->times, &job->error);
}

// The first frame's output is already open.
static bool make_frames(sequence *run)
{
    cli_range range = run->job->options->frame_range;
    for (int frame = range.first; make_frame(run, frame); frame++) {
        if (frame == range.last)
            return true;
        cli_progress_frames("Rendering", range, frame);
        if (is_numbered(run) && !(close_output(run, true) && open_output(run, frame + 1)))
            break;
    }
    return false;
}

cli_status cli_render(cli_job *job)
{
    const cli_options *options = job->options;
    sequence run = {.job = job};
    bool ok = choose_name(&run) && cli_job_load(job) &&
              cli_views_choose(job->scene, options, &run.views, &job->error) &&
              cli_views_warn(job->scene, &run.views, &job->error) && check_names(&run) &&
              cli_buffers_check(job) && open_output(&run, options->frame_range.first) &&
              make_renderer(&run) && cli_job_compile(job, raster_sort(&run)) && make_frames(&run);
    ok = close_output(&run, ok);
    clv_image_free(job->context, &run.image);
    clv_renderer_destroy(run.renderer);
    return cli_status_of(ok);
}
