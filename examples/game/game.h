// A small game on the public API: find the gems in a level. Units are Quake's, and z is up.
//
// Start with game.c. Only main.c knows of SDL.
#ifndef GAME_H
#define GAME_H

#include <cleave/cleave.h>
#include <math.h>

#define PI 3.14159265358979323846

enum { MAX_DOORS = 32, MAX_GEMS = 9, DROPS = 400 };

// What the player does in one step.
typedef struct controls {
    double forward, right; // From -1 to 1.
    double turn, look_up;  // Radians.
    bool jump;
} controls;

typedef struct player {
    clv_vec3 position, velocity; // Of the middle of the body.
    double yaw, pitch;
    bool on_ground, wading;
} player;

typedef struct door {
    clv_node_id node;
    clv_vec3 centre;
    double gems_needed;
    double travel, raised;
} door;

typedef struct gem {
    clv_node_id node; // CLV_NONE once it is taken.
    clv_vec3 position;
} gem;

typedef struct guard {
    clv_node_id node; // CLV_NONE if the level has none.
    clv_vec3 position, goal, last_goal;
    double yaw;
    double greeting; // From 0, walking, to 1, waving.
    clv_playback walk, wave;
} guard;

typedef struct fountain {
    clv_mesh_id water; // CLV_NONE if the level has none.
    clv_vec3 min, max; // Of the pool.
    clv_vec3 drops[DROPS];
    clv_immediate spray;
} fountain;

typedef struct game {
    clv_scene *scene;
    clv_error error;
    double time;
    player player;
    door doors[MAX_DOORS];
    gem gems[MAX_GEMS];
    int door_count, gem_count, gems_taken;
    double play_time; // Stops with the last gem.
    guard guard;
    fountain fountain;
    clv_texture_id panel; // The HUD's.
} game;

// Those that return a bool fill in the game's error when they fail.

// `self` is all zeros but for an empty scene. The level's light is left for the caller to bake.
bool game_start(game *self, const char *level, const char *character);
bool game_step(game *self, controls input, double seconds);
bool game_is_won(const game *self);

// The view points to `camera`, which this fills in.
clv_view game_view(const game *self, int width, int height, clv_camera *camera);

// Plays as someone who heads straight for the next gem.
controls game_autopilot(const game *self, double seconds);

// The parts, each in the file of its name.
void player_start(game *self);
bool player_step(game *self, controls input, double seconds);
clv_camera player_camera(const player *self);
bool actors_start(game *self, const char *character);
bool actors_step(game *self, double seconds);
bool fountain_start(game *self);
bool fountain_step(game *self);
bool hud_start(game *self);
bool hud_step(game *self);

// Helpers ----------------------------------------------------------------------------------------

static inline double clamp(double value, double limit)
{
    return fmax(fmin(value, limit), -limit);
}

static inline clv_vec3 moved(clv_vec3 from, clv_vec3 way, double amount)
{
    return (clv_vec3){from.x + way.x * amount, from.y + way.y * amount, from.z + way.z * amount};
}

static inline clv_vec3 between(clv_vec3 a, clv_vec3 b)
{
    return moved(a, moved(b, a, -1), 0.5);
}

static inline double dot(clv_vec3 a, clv_vec3 b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline double distance(clv_vec3 a, clv_vec3 b)
{
    return sqrt(dot(moved(a, b, -1), moved(a, b, -1)));
}

// The shortest turn by which something at `from` that faces `yaw` comes to face `to`.
static inline double turn_towards(clv_vec3 from, double yaw, clv_vec3 to)
{
    return remainder(atan2(to.y - from.y, to.x - from.x) - yaw, 2 * PI);
}

static inline clv_vec3 entity_origin(const game *self, clv_entity_id id)
{
    double xyz[3] = {0};
    clv_entity_numbers(self->scene, id, "origin", xyz, 3);
    return (clv_vec3){xyz[0], xyz[1], xyz[2]};
}

#endif
