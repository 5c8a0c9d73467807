// judge INPUT... [OPTION...]
//
// Holds the renderer to the ray caster on any input. It takes the options of `cleave render`, but
// shades with the headlight unless told `unlit`, uses no mipmaps, and draws only the `world` layer
// unless told others. -o saves the rays'
// picture of the worst frame, with wrong pixels in magenta and unstable ones in yellow.
#include "cli/common/load.h"
#include "cli/common/message.h"
#include "cli/common/parse.h"
#include "cli/common/views.h"
#include "support/ray/ray.h"

#include <math.h>

#define ALLOWED_A_MILLION 20.0

typedef struct trial {
    cli_options options;
    clv_context *context;
    clv_scene *scene;
    clv_renderer *renderer;
    clv_frame *frame;
    clv_image picture, marks;
    ray_verdict total;
    long most_wrong;
    clv_error error;
} trial;

// The ray caster has to be told what the renderer chooses for itself.
static bool settle_camera(trial *job, clv_view *view, clv_camera *camera)
{
    if (!clv_camera_to_world(job->scene, view->time, camera, &job->error))
        return false;
    clv_camera_orbit(camera, view->orbit);
    view->orbit = 0;
    view->camera = camera;
    clv_vec3 start, ahead;
    if (!clv_frame_capture(job->frame, job->scene, view, &job->error))
        return false;
    clv_frame_ray(job->frame, view->width / 2.0, view->height / 2.0, &start, &ahead);
    camera->near_distance = (start.x - camera->eye.x) * ahead.x +
                            (start.y - camera->eye.y) * ahead.y +
                            (start.z - camera->eye.z) * ahead.z;
    return true;
}

static bool judge_frame(trial *job, const cli_views *views, int frame)
{
    clv_view view = cli_view_of_frame(views, frame);
    view.shade = view.shade == CLV_SHADE_UNLIT ? CLV_SHADE_UNLIT : CLV_SHADE_HEADLIGHT;
    view.filter = view.filter == CLV_FILTER_NEAREST ? CLV_FILTER_NEAREST : CLV_FILTER_LINEAR;
    if (!job->options.layers)
        view.layers = (clv_layers)1 << CLV_LAYER_WORLD;
    clv_camera camera = views->camera;
    if (!settle_camera(job, &view, &camera) ||
        !clv_draw(job->renderer, job->frame, &job->picture, NULL, &job->error))
        return false;
    ray_caster *caster = ray_caster_create(job->scene, &view);
    ray_verdict verdict = ray_judge(caster, &job->picture, 2, &job->marks);
    ray_caster_destroy(caster);

    job->total.covered += verdict.covered;
    job->total.wrong += verdict.wrong;
    job->total.on_edges += verdict.on_edges;
    job->total.excused += verdict.excused;
    if (verdict.wrong > 0)
        printf("frame %d: %ld wrong, the worst at %d,%d by %.1f\n", frame, verdict.wrong, verdict.x,
               verdict.y, verdict.difference);
    if (verdict.wrong < job->most_wrong || !job->options.output)
        return true;
    job->most_wrong = verdict.wrong;
    return clv_png_save(job->context, &job->marks, job->options.output, &job->error);
}

static bool prepare(trial *job)
{
    const cli_options *options = &job->options;
    clv_error *error = &job->error;
    job->context = clv_context_create(NULL, error);
    if (!job->context)
        return false;
    job->scene = clv_scene_create(job->context, error);
    job->renderer = clv_renderer_create(job->context, error);
    job->frame = clv_frame_create(job->context, error);
    int width = options->size.width, height = options->size.height;
    return job->scene && job->renderer && job->frame &&
           clv_image_allocate(job->context, width, height, &job->picture, error) &&
           clv_image_allocate(job->context, width, height, &job->marks, error) &&
           cli_load(job->scene, options, error) &&
           cli_compile(job->scene, options, options->sort, error);
}

static bool judge(trial *job)
{
    cli_views views;
    if (!prepare(job) || !cli_views_choose(job->scene, &job->options, &views, &job->error))
        return false;
    cli_range range = job->options.frame_range;
    for (int frame = range.first; frame <= range.last; frame++)
        if (!judge_frame(job, &views, frame))
            return false;
    return true;
}

static void tidy(trial *job)
{
    clv_image_free(job->context, &job->picture);
    clv_image_free(job->context, &job->marks);
    clv_frame_destroy(job->frame);
    clv_renderer_destroy(job->renderer);
    clv_scene_destroy(job->scene);
    clv_context_destroy(job->context);
    cli_options_free(&job->options);
}

int main(int argc, char **argv)
{
    trial job = {0};
    bool judged =
        cli_options_parse(CLI_RENDER, argc, argv, &job.options, &job.error) && judge(&job);
    tidy(&job);
    if (!judged) {
        cli_print_error(&job.error);
        return CLI_FAILURE;
    }
    double rate = 1e6 * (double)job.total.wrong / fmax((double)job.total.covered, 1);
    printf("%ld wrong (%ld on edges) of %ld covered pixels: %.1f a million; %ld more differ but "
           "are unstable\n",
           job.total.wrong, job.total.on_edges, job.total.covered, rate, job.total.excused);
    return rate > ALLOWED_A_MILLION ? CLI_FOUND_FAULT : CLI_SUCCESS;
}
