#include "viewer/view_state.h"

#include "cli/common/clips.h"
#include "viewer/vector.h"

#include <stdarg.h>

void view_state_init(view_state *self, const cli_options *options)
{
    *self = (view_state){.options = *options,
                         .playing = options->frames > 1,
                         .layers = CLV_ALL_LAYERS,
                         .stale = STALE_PICTURE};
}

void view_state_free(view_state *self)
{
    clv_scene_destroy(self->scene);
    self->scene = NULL;
}

static void measure(view_state *self)
{
    clv_settings settings = clv_settings_default();
    clv_settings_get(self->scene, &settings);
    self->is_level = settings.is_level;
    self->control.up = vec_unit(self->options.up.given ? self->options.up.value : settings.up);
    clv_vec3 min, max;
    bool bounded = cli_framed_bounds(self->scene, self->options.time, &min, &max);
    double diagonal = bounded ? vec_length(vec_between(min, max)) : 0;
    self->control.scene_size = diagonal > 0 ? diagonal : 1;
    self->control.scene_centre = bounded ? vec_times(0.5, vec_step(min, 1, max)) : (clv_vec3){0};
    self->character.resting = false;
}

bool view_state_adopt(view_state *self, clv_scene *scene, const cli_options *options,
                      clv_error *error)
{
    bool afresh = !self->scene || options->inputs.items != self->options.inputs.items;
    cli_options next = afresh ? *options : self->options;
    next.size = self->options.size;
    if (!afresh && self->clip[0] && !cli_play_clip(scene, self->clip, &(clv_error){0}))
        self->clip[0] = '\0'; // The file has lost it.
    cli_views views;
    if (!cli_views_choose(scene, &next, &views, error) ||
        (afresh && !cli_views_warn(scene, &views, error))) {
        clv_scene_destroy(scene);
        return false;
    }
    bool keep_camera = !afresh && !view_state_follows_scene(self) && !views.scene_cameras;
    if (keep_camera)
        views.camera = self->views.camera;
    view_state_free(self);
    if (afresh)
        view_state_init(self, &next);
    self->scene = scene;
    self->views = views;
    self->views.options = &self->options;
    measure(self);
    view_state_invalidate(self, STALE_PICTURE);
    return true;
}

void view_state_resize(view_state *self, int width, int height)
{
    if (width == self->options.size.width && height == self->options.size.height)
        return;
    self->options.size = (cli_size){width, height};
    cli_views views;
    clv_error ignored; // The old camera is good enough then.
    if (self->scene && !self->camera_moved &&
        cli_views_choose(self->scene, &self->options, &views, &ignored))
        self->views = views;
    view_state_invalidate(self, STALE_MOVING);
}

bool view_state_follows_scene(const view_state *self)
{
    return !self->camera_moved && (self->views.scene_cameras || self->options.camera);
}

int view_state_frame(const view_state *self)
{
    cli_range range = self->options.frame_range;
    double count = (double)range.last - range.first + 1;
    return range.first + (int)fmod(self->played * self->options.fps, count);
}

// With no --frames to follow, the scene's own animation runs in a loop.
static double looped_time(const view_state *self)
{
    double duration = clv_scene_duration(self->scene);
    if (self->played == 0)
        return self->options.time;
    if (duration == 0) // A level's textures move without end.
        duration = INFINITY;
    // Whole milliseconds are short to print.
    return round(1000 * fmod(self->options.time + self->played, duration)) / 1000;
}

clv_view view_state_view(const view_state *self)
{
    clv_view view = cli_view_of_frame(&self->views, view_state_frame(self));
    if (self->options.frames == 1)
        view.time = looped_time(self);
    if (self->camera_moved) {
        view.camera = &self->control.camera;
        view.orbit = 0;
        // From outside, a level would be lost in its own fog.
        view.no_fog = self->options.no_fog || vec_length(vec_between(self->control.camera.eye,
                                                                     self->control.scene_centre)) >
                                                  self->control.scene_size / 2;
    }
    if (self->layers != CLV_ALL_LAYERS)
        view.layers = self->layers;
    if (self->scrubber.on)
        view.fragment_limit = (int64_t)self->scrubber.shown;
    if (self->frozen.on) {
        view.cull_camera = &self->frozen.camera;
        view.immediates = &self->frozen.outline;
        view.immediate_count = 1;
    }
    return view;
}

clv_camera view_state_camera(const view_state *self)
{
    if (self->camera_moved)
        return self->control.camera;
    clv_view view = view_state_view(self);
    clv_camera camera = self->views.camera;
    clv_camera_to_world(self->scene, view.time, &camera, NULL);
    if (view.orbit != 0)
        clv_camera_orbit(&camera, view.orbit);
    return camera;
}

void view_state_toggle_playing(view_state *self)
{
    bool animated = self->options.frames > 1 || clv_scene_duration(self->scene) > 0 ||
                    clv_scene_has_moving_textures(self->scene);
    self->playing = animated && !self->playing;
    view_state_notify(self, "%s",
                      !animated       ? "nothing is animated"
                      : self->playing ? "playing"
                                      : "paused");
}

void view_state_play(view_state *self, double seconds)
{
    if (!self->playing)
        return;
    self->played += seconds;
    self->character.resting = false;
    view_state_invalidate(self, STALE_MOVING);
}

void view_state_invalidate(view_state *self, staleness stale)
{
    if (stale > self->stale)
        self->stale = stale;
}

void view_state_notify(view_state *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->notice, sizeof self->notice, format, arguments);
    va_end(arguments);
    self->notice_is_new = true;
    view_state_invalidate(self, STALE_OVERLAY);
}
