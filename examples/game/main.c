// Find the gems:  game maps/court.map maps/walker.glb [SECONDS]
//
// The mouse or the arrows turn, W, A, S and D walk, space jumps, and Escape ends. Given SECONDS,
// the game plays itself in a small window, as fast as it can, and fails unless it wins in time.
#include "game.h"

#include <SDL.h>
#include <cleave/sdl.h>
#include <stdio.h>
#include <stdlib.h>

static bool fail(game *self, const char *message)
{
    snprintf(self->error.message, sizeof self->error.message, "%s", message);
    return false;
}

// False when the player leaves.
static bool read_controls(controls *input, double seconds)
{
    for (SDL_Event event; SDL_PollEvent(&event);)
        if (event.type == SDL_QUIT)
            return false;
    const Uint8 *held = SDL_GetKeyboardState(NULL);
    int across, down;
    SDL_GetRelativeMouseState(&across, &down);
    *input =
        (controls){.forward = (held[SDL_SCANCODE_W] | held[SDL_SCANCODE_UP]) -
                              (held[SDL_SCANCODE_S] | held[SDL_SCANCODE_DOWN]),
                   .right = held[SDL_SCANCODE_D] - held[SDL_SCANCODE_A],
                   .turn = 2.5 * seconds * (held[SDL_SCANCODE_LEFT] - held[SDL_SCANCODE_RIGHT]) -
                           across / 400.0,
                   .look_up = -down / 400.0,
                   .jump = held[SDL_SCANCODE_SPACE]};
    return !held[SDL_SCANCODE_ESCAPE];
}

static bool draw(game *self, clv_renderer *renderer, SDL_Window *window)
{
    SDL_Surface *surface = SDL_GetWindowSurface(window); // A resize replaces it.
    if (!surface)
        return fail(self, SDL_GetError());
    clv_camera camera;
    clv_view view = game_view(self, surface->w, surface->h, &camera);
    view.samples = 1;
    return clv_sdl_render(renderer, self->scene, &view, surface, NULL, &self->error) &&
           (SDL_UpdateWindowSurface(window) == 0 || fail(self, SDL_GetError()));
}

static bool play(game *self, clv_renderer *renderer, SDL_Window *window, double demo_seconds)
{
    bool is_demo = demo_seconds > 0, has_won = false;
    SDL_SetRelativeMouseMode(is_demo ? SDL_FALSE : SDL_TRUE);
    for (Uint32 last = SDL_GetTicks(); !is_demo || (self->time < demo_seconds && !has_won);) {
        Uint32 now = SDL_GetTicks();
        double seconds = is_demo ? 1.0 / 20 : fmin((now - last) / 1000.0, 0.05);
        last = now;
        controls input;
        if (!read_controls(&input, seconds))
            return true;
        if (!game_step(self, is_demo ? game_autopilot(self, seconds) : input, seconds) ||
            !draw(self, renderer, window))
            return false;
        if (!has_won && game_is_won(self)) {
            has_won = true;
            printf("You found all %d gems in %.1f seconds.\n", self->gem_count, self->time);
            SDL_SetWindowTitle(window, "You found them all");
        }
    }
    return has_won || fail(self, "Time is up.");
}

static bool show(game *self, clv_renderer *renderer, double demo_seconds)
{
    // The pixels are in main memory already; this keeps SDL from sending them through OpenGL.
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, "0");
    int scale = demo_seconds > 0 ? 16 : 60;
    SDL_Window *window =
        SDL_Init(SDL_INIT_VIDEO) != 0
            ? NULL
            : SDL_CreateWindow("Find the gems", SDL_WINDOWPOS_UNDEFINED, SDL_WINDOWPOS_UNDEFINED,
                               16 * scale, 9 * scale, SDL_WINDOW_RESIZABLE);
    bool ok = window ? play(self, renderer, window, demo_seconds) : fail(self, SDL_GetError());
    SDL_Quit();
    return ok;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc > 4) {
        fprintf(stderr, "Usage: %s LEVEL CHARACTER [SECONDS]\n", argv[0]);
        return 2;
    }
    static game self;
    clv_context *context = clv_context_create(NULL, &self.error);
    self.scene = context ? clv_scene_create(context, &self.error) : NULL;
    clv_renderer *renderer = self.scene ? clv_renderer_create(context, &self.error) : NULL;
    bool ok = renderer && game_start(&self, argv[1], argv[2]) &&
              clv_bake(self.scene, &self.error) &&
              show(&self, renderer, argc == 4 ? strtod(argv[3], NULL) : 0);
    if (!ok)
        fprintf(stderr, "%s\n", self.error.message);
    clv_renderer_destroy(renderer);
    clv_scene_destroy(self.scene);
    clv_context_destroy(context);
    return ok ? 0 : 1;
}
