// The game as a whole: what starts it, one step of it, and what the player sees.
#include "game.h"

// Nothing that the game does afterwards needs another compile.
bool game_start(game *self, const char *level, const char *character)
{
    if (clv_scene_load(self->scene, CLV_ROOT, level, NULL, &self->error) == CLV_NONE)
        return false;
    player_start(self);
    return actors_start(self, character) && fountain_start(self) && hud_start(self) &&
           clv_compile(self->scene, NULL, &self->error) && game_step(self, (controls){0}, 0);
}

bool game_step(game *self, controls input, double seconds)
{
    self->time += seconds;
    if (!game_is_won(self))
        self->play_time = self->time;
    return player_step(self, input, seconds) && actors_step(self, seconds) && fountain_step(self) &&
           hud_step(self);
}

bool game_is_won(const game *self)
{
    return self->gem_count && self->gems_taken == self->gem_count;
}

clv_view game_view(const game *self, int width, int height, clv_camera *camera)
{
    *camera = player_camera(&self->player);
    clv_view view = clv_view_default();
    view.width = width;
    view.height = height;
    view.camera = camera;
    view.time = self->time;
    view.pixel_scale = (float)height / 200; // So the HUD is laid out once, for any window.
    view.immediates = &self->fountain.spray;
    view.immediate_count = self->fountain.water != CLV_NONE;
    return view;
}

controls game_autopilot(const game *self, double seconds)
{
    for (int i = 0; i < self->gem_count; i++) {
        if (self->gems[i].node == CLV_NONE)
            continue;
        double turn = turn_towards(self->player.position, self->player.yaw, self->gems[i].position);
        return (controls){.forward = fabs(turn) < 0.5, .turn = clamp(turn, 3 * seconds)};
    }
    return (controls){0};
}
