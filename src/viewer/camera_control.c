// Moving a camera.
#include "viewer/camera_control.h"

#include "viewer/vector.h"

#define RADIANS_A_DEGREE (M_PI / 180)
#define STEEPEST_DEGREES 89.0
#define ZOOM_A_NOTCH 0.85
#define SECONDS_ACROSS_SCENE 7.0
#define HURRY_FACTOR 3.0

bool move_input_is_still(move_input input)
{
    return !input.forward && !input.right && !input.up && !input.turn_right && !input.turn_up;
}

static clv_vec3 sight_of(const camera_control *self)
{
    return vec_between(self->camera.eye, self->camera.target);
}

static clv_vec3 right_of(const camera_control *self)
{
    return vec_unit(vec_cross(sight_of(self), self->camera.up));
}

static clv_vec3 level_forward(const camera_control *self)
{
    clv_vec3 level = vec_flatten(vec_unit(sight_of(self)), self->up);
    // Looking straight up or down, only the picture's axes say which way is ahead.
    return vec_unit(vec_length(level) > 1e-6 ? level : vec_cross(self->up, right_of(self)));
}

// Levels the camera, and returns its turned line of sight.
static clv_vec3 turn(camera_control *self, double right, double up)
{
    clv_vec3 sight = sight_of(self), ahead = level_forward(self);
    double pitch = atan2(vec_dot(sight, self->up), vec_dot(sight, ahead)) / RADIANS_A_DEGREE;
    pitch = fmax(-STEEPEST_DEGREES, fmin(pitch + up, STEEPEST_DEGREES)) * RADIANS_A_DEGREE;
    double yaw = right * RADIANS_A_DEGREE;
    ahead = vec_step(vec_times(cos(yaw), ahead), sin(yaw), vec_cross(ahead, self->up));
    self->camera.up = self->up;
    return vec_times(vec_length(sight),
                     vec_step(vec_times(cos(pitch), ahead), sin(pitch), self->up));
}

void camera_control_look(camera_control *self, double right, double up)
{
    self->camera.target = vec_step(self->camera.eye, 1, turn(self, right, up));
}

void camera_control_orbit(camera_control *self, double right, double up)
{
    self->camera.eye = vec_step(self->camera.target, -1, turn(self, right, up));
}

void camera_control_shift(camera_control *self, clv_vec3 by)
{
    self->camera.eye = vec_step(self->camera.eye, 1, by);
    self->camera.target = vec_step(self->camera.target, 1, by);
}

void camera_control_pan(camera_control *self, double right, double up)
{
    const clv_camera *camera = &self->camera;
    clv_vec3 sight = sight_of(self), across = right_of(self);
    double height = camera->ortho > 0
                        ? camera->ortho
                        : 2 * vec_length(sight) * tan(camera->fov / 2 * RADIANS_A_DEGREE);
    clv_vec3 drag = vec_step(vec_times(right, across), up, vec_cross(across, vec_unit(sight)));
    camera_control_shift(self, vec_times(-height, drag));
}

// Keeps a length within the range in which a view of the scene still has digits to spare.
static double zoomed(const camera_control *self, double length, double notches)
{
    double least = fmin(length, 1e-5 * self->scene_size);
    double most = fmax(length, 1e3 * self->scene_size);
    return fmax(least, fmin(length * pow(ZOOM_A_NOTCH, notches), most));
}

void camera_control_zoom(camera_control *self, double notches)
{
    clv_camera *camera = &self->camera;
    clv_vec3 sight = sight_of(self);
    if (camera->ortho > 0)
        camera->ortho = zoomed(self, camera->ortho, notches);
    else
        camera->eye =
            vec_step(camera->target, -zoomed(self, vec_length(sight), notches), vec_unit(sight));
}

clv_vec3 camera_control_heading(const camera_control *self, move_input input)
{
    clv_vec3 ahead = level_forward(self);
    return vec_unit(
        vec_step(vec_times(input.forward, ahead), input.right, vec_cross(ahead, self->up)));
}

void camera_control_fly(camera_control *self, move_input input, double seconds)
{
    clv_vec3 course = vec_times(input.forward, vec_unit(sight_of(self)));
    course = vec_step(vec_step(course, input.right, right_of(self)), input.up, self->up);
    double speed = self->scene_size / SECONDS_ACROSS_SCENE * (input.hurry ? HURRY_FACTOR : 1);
    camera_control_shift(self, vec_times(speed * seconds, vec_unit(course)));
}
