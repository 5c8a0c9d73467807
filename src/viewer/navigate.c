#include "viewer/navigate.h"

#include "viewer/vector.h"

#include <stdlib.h>

#define KEY_TURN_DEGREES 100.0 // A second.
#define WHEEL_FLIGHT_SECONDS 0.1

static camera_control *take_controls(view_state *self)
{
    self->control.camera = view_state_camera(self);
    self->camera_moved = true;
    view_state_invalidate(self, STALE_MOVING);
    return &self->control;
}

bool navigate_is_first_person(const view_state *self)
{
    return self->is_level || self->walking;
}

void navigate_turn(view_state *self, double right, double up)
{
    (navigate_is_first_person(self) ? camera_control_look
                                    : camera_control_orbit)(take_controls(self), right, up);
}

void navigate_pan(view_state *self, double right, double up)
{
    if (!self->walking)
        camera_control_pan(take_controls(self), right, up);
}

void navigate_zoom(view_state *self, double notches)
{
    if (!navigate_is_first_person(self) || view_state_camera(self).ortho > 0)
        camera_control_zoom(take_controls(self), notches);
    else if (!self->walking)
        camera_control_fly(take_controls(self), (move_input){.forward = 1},
                           notches * WHEEL_FLIGHT_SECONDS);
}

static bool has_fallen_out(const camera_control *control)
{
    return vec_dot(vec_between(control->camera.eye, control->scene_centre), control->up) >
           control->scene_size;
}

static void walk(view_state *self, move_input input, double seconds)
{
    character_advance(&self->character, &self->control, self->scene, view_state_view(self).time,
                      input, seconds);
    if (has_fallen_out(&self->control)) {
        navigate_reset(self);
        view_state_notify(self, "fell out of the scene");
    }
}

bool navigate_is_moving(const view_state *self, move_input input)
{
    return !move_input_is_still(input) || (self->walking && !self->character.resting);
}

void navigate_advance(view_state *self, move_input input, double seconds)
{
    if (!navigate_is_moving(self, input))
        return;
    take_controls(self);
    double degrees = KEY_TURN_DEGREES * seconds;
    if (input.turn_right || input.turn_up)
        navigate_turn(self, input.turn_right * degrees, input.turn_up * degrees);
    if (self->walking)
        walk(self, input, seconds);
    else
        camera_control_fly(&self->control, input, seconds);
}

void navigate_toggle_walking(view_state *self)
{
    if (self->walking) {
        self->walking = false;
        view_state_notify(self, "flying");
        return;
    }
    double drop =
        character_floor_distance(take_controls(self), self->scene, view_state_view(self).time);
    self->walking = drop > 0;
    // A model may be in any unit, so its character is as tall as the eye now stands.
    self->character = (character){.height = self->is_level ? CHARACTER_LEVEL_HEIGHT : drop};
    view_state_notify(self, "%s", self->walking ? "walking" : "there is no floor below to walk on");
}

void navigate_frame(view_state *self)
{
    clv_framing framing = cli_framing_of(self->scene, &self->options);
    framing.zoom = 1; // The camera's field of view has it already.
    framing.time = view_state_view(self).time;
    clv_camera camera = view_state_camera(self);
    camera.up = self->options.up.value;
    if (camera.ortho > 0)
        camera.ortho = -1;
    clv_error error;
    if (!clv_camera_frame(self->scene, &framing, &camera, &error) ||
        !clv_camera_to_world(self->scene, framing.time, &camera, &error)) {
        view_state_notify(self, "%.200s", error.message);
        return;
    }
    take_controls(self)->camera = camera;
    self->walking = false;
}

void navigate_reset(view_state *self)
{
    self->camera_moved = self->walking = false;
    view_state_invalidate(self, STALE_PICTURE);
}

static double rounded(double value, int decimals)
{
    char text[400]; // Room for any double.
    snprintf(text, sizeof text, "%.*f", decimals, value);
    return strtod(text, NULL) + 0.0; // Adding zero takes the sign off -0.
}

static void round_point(clv_vec3 *point, int decimals)
{
    *point = (clv_vec3){rounded(point->x, decimals), rounded(point->y, decimals),
                        rounded(point->z, decimals)};
}

void navigate_round(view_state *self)
{
    if (!self->camera_moved)
        return;
    clv_camera *camera = &self->control.camera;
    double scale = fmin(vec_length(vec_between(camera->eye, camera->target)),
                        camera->ortho > 0 ? camera->ortho : self->control.scene_size);
    int decimals = (int)fmax(0, fmin(ceil(5 - log10(scale)), 40));
    round_point(&camera->eye, decimals);
    round_point(&camera->target, decimals);
    camera->ortho = rounded(camera->ortho, decimals);
}
