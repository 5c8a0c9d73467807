// Walking: a box that slides along walls, climbs steps, falls and wades.
#include "game.h"

static const clv_vec3 half_size = {16, 16, 28}, up = {0, 0, 1};
static const double speed = 220, gravity = 800, jump_speed = 270, step_height = 18, eye_height = 22;
static const double skin = 0.05; // The gap that is kept from what is touched.

void player_start(game *self)
{
    clv_entity_id start = clv_scene_find(self->scene, CLV_ENTITIES, "info_player_start");
    double degrees = 0;
    clv_entity_numbers(self->scene, start, "angle", &degrees, 1);
    self->player.yaw = degrees * PI / 180;
    self->player.position = moved(entity_origin(self, start), up, 5); // It is 24 above the floor.
}

// Goes as much of `way` as is free, and leaves the rest in it. `hit` says what stopped the box.
static bool advance(game *self, clv_vec3 *way, clv_hit *hit)
{
    clv_ray ray = clv_ray_default();
    ray.origin = self->player.position;
    ray.direction = *way;
    ray.length = sqrt(dot(*way, *way));
    ray.time = self->time;
    ray.solids = true;
    *hit = clv_hit_default();
    if (ray.length < 1e-6)
        return true;
    if (!clv_scene_sweep_box(self->scene, &ray, half_size, hit, &self->error))
        return false;
    double share = hit->node == CLV_NONE ? 1 : fmax(hit->distance - skin, 0) / ray.length;
    self->player.position = moved(ray.origin, *way, share);
    *way = moved(*way, *way, -share);
    return true;
}

static bool slide(game *self, clv_vec3 way)
{
    clv_hit hit;
    for (int bump = 0; bump < 4; bump++) {
        if (!advance(self, &way, &hit))
            return false;
        way = moved(way, hit.normal, -1.001 * dot(way, hit.normal));
    }
    return true;
}

// On the ground the box is lifted, slid and set down again, which takes it up a step.
static bool walk(game *self, double seconds)
{
    player *me = &self->player;
    double before = me->position.z;
    clv_vec3 lift = {0, 0, me->on_ground ? step_height : 0};
    clv_hit hit;
    if (!advance(self, &lift, &hit) ||
        !slide(self, (clv_vec3){me->velocity.x * seconds, me->velocity.y * seconds, 0}))
        return false;
    clv_vec3 fall = {0, 0, before - me->position.z + me->velocity.z * seconds};
    if (!advance(self, &fall, &hit))
        return false;
    me->on_ground = hit.normal.z > 0.7;
    if (hit.node != CLV_NONE)
        me->velocity.z = 0;
    return true;
}

bool player_step(game *self, controls input, double seconds)
{
    player *me = &self->player;
    me->yaw += input.turn;
    me->pitch = clamp(me->pitch + input.look_up, 1.5);
    clv_contents at_feet;
    if (!clv_scene_contents(self->scene, moved(me->position, up, 2 - half_size.z), self->time,
                            &at_feet, &self->error))
        return false;
    me->wading = at_feet == CLV_CONTENTS_WATER;
    double pace = (me->wading ? speed / 2 : speed) / fmax(hypot(input.forward, input.right), 1);
    me->velocity.x = pace * (input.forward * cos(me->yaw) + input.right * sin(me->yaw));
    me->velocity.y = pace * (input.forward * sin(me->yaw) - input.right * cos(me->yaw));
    me->velocity.z = input.jump && me->on_ground ? jump_speed : me->velocity.z - gravity * seconds;
    return walk(self, seconds);
}

clv_camera player_camera(const player *self)
{
    clv_camera camera = clv_camera_default();
    clv_vec3 ahead = {cos(self->yaw) * cos(self->pitch), sin(self->yaw) * cos(self->pitch),
                      sin(self->pitch)};
    camera.eye = moved(self->position, up, eye_height);
    camera.target = moved(camera.eye, ahead, 100);
    camera.fov = 65;
    camera.near_distance = 2;
    return camera;
}
