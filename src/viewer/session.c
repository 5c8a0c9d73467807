#include "viewer/session.h"

#include "viewer/vector.h"

#include <stdarg.h>

void session_init(session *self, const cli_options *options)
{
    *self = (session){.options = *options,
                      .playing = options->frames > 1,
                      .layers = CLV_ALL_LAYERS,
                      .stale = STALE_PICTURE};
}

void session_free(session *self)
{
    clv_scene_destroy(self->scene);
    self->scene = NULL;
}

static void measure(session *self)
{
    clv_settings settings = clv_settings_default();
    clv_settings_get(self->scene, &settings);
    self->is_level = settings.is_level;
    self->pilot.up = vec_unit(self->options.up.given ? self->options.up.value : settings.up);
    clv_vec3 min, max;
    bool bounded = cli_framed_bounds(self->scene, self->options.time, &min, &max);
    double diagonal = bounded ? vec_length(vec_between(min, max)) : 0;
    self->pilot.scene_size = diagonal > 0 ? diagonal : 1;
    self->pilot.scene_centre = bounded ? vec_times(0.5, vec_step(min, 1, max)) : (clv_vec3){0};
    self->walker.resting = false;
}

bool session_adopt(session *self, clv_scene *scene, const cli_options *options, clv_error *error)
{
    bool afresh = !self->scene || options->inputs.items != self->options.inputs.items;
    cli_options next = afresh ? *options : self->options;
    next.size = self->options.size;
    cli_shot shot;
    if (!cli_shot_plan(scene, &next, &shot, error) ||
        (afresh && !cli_shot_warn(scene, &shot, error))) {
        clv_scene_destroy(scene);
        return false;
    }
    bool keep_camera = !afresh && !session_follows_scene(self) && !shot.scene_cameras;
    if (keep_camera)
        shot.camera = self->shot.camera;
    session_free(self);
    if (afresh)
        session_init(self, &next);
    self->scene = scene;
    self->shot = shot;
    self->shot.options = &self->options;
    measure(self);
    session_invalidate(self, STALE_PICTURE);
    return true;
}

void session_resize(session *self, int width, int height)
{
    if (width == self->options.size.width && height == self->options.size.height)
        return;
    self->options.size = (cli_size){width, height};
    cli_shot shot;
    clv_error ignored; // The old camera is good enough then.
    if (self->scene && !self->steered &&
        cli_shot_plan(self->scene, &self->options, &shot, &ignored))
        self->shot = shot;
    session_invalidate(self, STALE_MOVING);
}

bool session_follows_scene(const session *self)
{
    return !self->steered && (self->shot.scene_cameras || self->options.camera);
}

int session_frame(const session *self)
{
    cli_range range = self->options.frame_range;
    double count = (double)range.last - range.first + 1;
    return range.first + (int)fmod(self->played * self->options.fps, count);
}

// With no --frames to follow, the scene's own animation runs in a loop.
static double looped_time(const session *self)
{
    double duration = clv_scene_duration(self->scene);
    if (self->played == 0 || duration == 0)
        return self->options.time;
    // Whole milliseconds are short to print.
    return round(1000 * fmod(self->options.time + self->played, duration)) / 1000;
}

clv_view session_view(const session *self)
{
    clv_view view = cli_shot_view(&self->shot, session_frame(self));
    if (self->options.frames == 1)
        view.time = looped_time(self);
    if (self->steered) {
        view.camera = &self->pilot.camera;
        view.orbit = 0;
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

clv_camera session_camera(const session *self)
{
    if (self->steered)
        return self->pilot.camera;
    clv_view view = session_view(self);
    clv_camera camera = self->shot.camera;
    clv_camera_to_world(self->scene, view.time, &camera, NULL);
    if (view.orbit != 0)
        clv_camera_orbit(&camera, view.orbit);
    return camera;
}

void session_toggle_playing(session *self)
{
    bool animated = self->options.frames > 1 || clv_scene_duration(self->scene) > 0;
    self->playing = animated && !self->playing;
    session_notify(self, "%s",
                   !animated       ? "nothing is animated"
                   : self->playing ? "playing"
                                   : "paused");
}

void session_play(session *self, double seconds)
{
    if (!self->playing)
        return;
    self->played += seconds;
    self->walker.resting = false;
    session_invalidate(self, STALE_MOVING);
}

void session_invalidate(session *self, staleness stale)
{
    if (stale > self->stale)
        self->stale = stale;
}

void session_notify(session *self, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(self->notice, sizeof self->notice, format, arguments);
    va_end(arguments);
    self->notice_is_new = true;
    session_invalidate(self, STALE_OVERLAY);
}
