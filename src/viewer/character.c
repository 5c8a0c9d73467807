// The character is a sphere round the head and chest, which hovers. Whatever passes under it is a
// step, and a smaller sphere feels for the floor below to keep it at its height.
#include "viewer/character.h"

#include "viewer/vector.h"

#include <cleave/compile.h>

// In eye heights and seconds. They give a Quake level the player that it was made for, who is about
// 30 units wide, climbs steps of 18, jumps 45 high and falls at 800 units a second squared.
#define RADIUS 0.33
#define CENTRE_HEIGHT 0.74
#define FEELER_RADIUS 0.16
#define STEP_HEIGHT 0.41
#define SKIN 0.002 // The gap that is kept from a surface, so that sliding does not graze it.
#define WALK_SPEED 5.0
#define RUN_SPEED 9.0
#define CLIMB_SPEED 9.0
#define JUMP_SPEED 5.9
#define GRAVITY 17.4

#define LONGEST_TICK_SECONDS (1.0 / 120)
enum { MOST_SLIDES = 3 };

typedef struct character_move {
    character *state;
    const clv_scene *scene;
    clv_ray ray; // Its origin is the sphere's centre.
    clv_vec3 up;
} character_move;

static clv_ray solid_ray(clv_vec3 origin, double time)
{
    clv_ray ray = clv_ray_default();
    ray.origin = origin;
    ray.time = time;
    ray.solids = true;
    return ray;
}

double character_floor_distance(const camera_control *control, const clv_scene *scene, double time)
{
    clv_ray ray = solid_ray(control->camera.eye, time);
    ray.direction = vec_times(-1, control->up);
    clv_hit hit = clv_hit_default();
    return clv_scene_cast_ray(scene, &ray, &hit, NULL) ? hit.distance : 0;
}

static bool sweep(character_move *job, clv_vec3 move, double radius, clv_hit *hit)
{
    job->ray.direction = move;
    job->ray.length = vec_length(move);
    *hit = clv_hit_default();
    return job->ray.length > 0 &&
           clv_scene_sweep_sphere(job->scene, &job->ray, radius * job->state->height, hit, NULL) &&
           hit->node != CLV_NONE;
}

// Moves as far as it can, and takes that off `move`. True if a surface stopped it.
static bool push(character_move *job, clv_vec3 *move, clv_vec3 *normal)
{
    clv_hit hit;
    bool stopped = sweep(job, *move, RADIUS, &hit);
    double share =
        stopped ? fmax(hit.distance - SKIN * job->state->height, 0) / vec_length(*move) : 1;
    job->ray.origin = vec_step(job->ray.origin, share, *move);
    *move = vec_times(1 - share, *move);
    *normal = hit.normal;
    return stopped;
}

// A level move stays level, or walls that lean would be ramps.
static void slide(character_move *job, clv_vec3 move, bool level)
{
    clv_vec3 wanted = move, normal;
    for (int i = 0; i < MOST_SLIDES && push(job, &move, &normal); i++) {
        normal = level ? vec_unit(vec_flatten(normal, job->up)) : normal;
        // Leaning a little away keeps rounding from meeting the same surface again.
        move = vec_step(vec_flatten(move, normal), 1e-6 * vec_length(move), normal);
        if (vec_dot(move, wanted) <= 0)
            break;
    }
}

// How far the character is above standing height: negative on a step, and INFINITY beyond `reach`.
static double clearance(character_move *job, double reach)
{
    double legs = (CENTRE_HEIGHT - FEELER_RADIUS) * job->state->height;
    clv_hit hit;
    bool felt = sweep(job, vec_times(-(legs + reach), job->up), FEELER_RADIUS, &hit);
    return felt ? hit.distance - legs : INFINITY;
}

static void stand_or_fall(character_move *job, double seconds)
{
    character *self = job->state;
    double loss = GRAVITY * self->height * seconds;
    double rise = (self->rise_speed - loss / 2) * seconds;
    double gap = clearance(job, self->grounded ? STEP_HEIGHT * self->height : fmax(-rise, 0));
    self->grounded = self->rise_speed <= 0 && isfinite(gap);
    if (self->grounded) {
        double most = CLIMB_SPEED * self->height * seconds;
        rise = fabs(gap) < SKIN * self->height ? 0 : fmax(-most, fmin(-gap, most));
    }

    double before = vec_dot(job->ray.origin, job->up);
    slide(job, vec_times(rise, job->up), false);
    double risen = vec_dot(job->ray.origin, job->up) - before;
    // Under a ceiling, or wedged in a cleft.
    bool stuck = rise != 0 && fabs(risen) < 0.01 * fabs(rise);
    self->rise_speed = self->grounded || stuck ? 0 : self->rise_speed - loss;
    self->resting = (self->grounded && rise == 0) || (stuck && (self->grounded || rise < 0));
}

void character_advance(character *self, camera_control *control, const clv_scene *scene,
                       double time, move_input input, double seconds)
{
    clv_vec3 centre =
        vec_step(control->camera.eye, (CENTRE_HEIGHT - 1) * self->height, control->up);
    character_move job = {self, scene, solid_ray(centre, time), control->up};
    clv_vec3 velocity = vec_times((input.hurry ? RUN_SPEED : WALK_SPEED) * self->height,
                                  camera_control_heading(control, input));
    int ticks = (int)ceil(seconds / LONGEST_TICK_SECONDS);
    for (int i = 0; i < ticks; i++) {
        if (input.up > 0 && (self->grounded || self->resting))
            *self = (character){.height = self->height, .rise_speed = JUMP_SPEED * self->height};
        slide(&job, vec_times(seconds / ticks, velocity), true);
        stand_or_fall(&job, seconds / ticks);
    }
    camera_control_shift(control, vec_between(centre, job.ray.origin));
}
