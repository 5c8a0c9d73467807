#include "viewer/picture.h"

#include "cli/common/stats.h"

#include <cleave/sdl.h>

bool picture_renderer_init(picture_renderer *self, int thread_count, clv_error *error)
{
    *self = (picture_renderer){.stats = clv_stats_default()};
    // Not the loader's context, or a build would take the threads away from the frames.
    clv_context_def def = clv_context_def_default();
    def.thread_count = thread_count;
    self->context = clv_context_create(&def, error);
    self->renderer = self->context ? clv_renderer_create(self->context, error) : NULL;
    self->frame = self->renderer ? clv_frame_create(self->context, error) : NULL;
    return self->frame;
}

void picture_renderer_free(picture_renderer *self)
{
    if (!self->context)
        return;
    clv_image_free(self->context, &self->picture);
    clv_image_free(self->context, &self->exact);
    clv_frame_destroy(self->frame);
    clv_renderer_destroy(self->renderer);
    clv_context_destroy(self->context);
}

static bool draw_image(picture_renderer *self, const view_state *shown, const clv_view *view,
                       clv_image *image, clv_error *error)
{
    if (image->width != view->width || image->height != view->height) {
        clv_image_free(self->context, image);
        if (!clv_image_allocate(self->context, view->width, view->height, image, error))
            return false;
    }
    return clv_frame_capture(self->frame, shown->scene, view, error) &&
           clv_draw(self->renderer, self->frame, image, &self->stats, error);
}

// Two sorts that stop halfway have nothing in common to compare.
static bool is_tinted(const view_state *shown)
{
    return shown->tint && !shown->scrubber.on;
}

static bool draw_picture(picture_renderer *self, const view_state *shown, const clv_view *view,
                         clv_error *error)
{
    if (!is_tinted(shown))
        return draw_image(self, shown, view, &self->picture, error);
    clv_view exact = *view;
    exact.sort = CLV_SORT_EXACT;
    return draw_image(self, shown, &exact, &self->exact, error) &&
           draw_image(self, shown, view, &self->picture, error) &&
           clv_tint_differences(&self->exact, &self->picture, &self->wrong_pixels, error);
}

static bool copy_picture(const clv_image *picture, SDL_Surface *surface, clv_error *error)
{
    SDL_Surface *source =
        SDL_CreateRGBSurfaceWithFormatFrom(picture->pixels, picture->width, picture->height, 32,
                                           (int)picture->pitch, SDL_PIXELFORMAT_RGBA32);
    bool copied = source && SDL_SetSurfaceBlendMode(source, SDL_BLENDMODE_NONE) == 0 &&
                  SDL_BlitSurface(source, NULL, surface, NULL) == 0;
    SDL_FreeSurface(source);
    return copied || cli_fail(error, "cannot draw in the window: %s", SDL_GetError());
}

static bool draw_surface(picture_renderer *self, const view_state *shown, const clv_view *view,
                         SDL_Surface *surface, clv_error *error)
{
    if (is_tinted(shown))
        return draw_picture(self, shown, view, error) &&
               copy_picture(&self->picture, surface, error);
    return clv_frame_capture(self->frame, shown->scene, view, error) &&
           clv_sdl_draw(self->renderer, self->frame, surface, &self->stats, error);
}

bool picture_renderer_draw(picture_renderer *self, const view_state *shown, bool rough,
                           SDL_Surface *surface, clv_error *error)
{
    clv_view view = view_state_view(shown);
    // Which fragments show, and so how they are numbered, depends on the samples.
    if (rough && !shown->scrubber.on)
        view.samples = 1;
    self->samples = view.samples;
    self->wrong_pixels = 0;
    return draw_surface(self, shown, &view, surface, error) &&
           (!shown->options.stats ||
            cli_print_frame_stats(self->count++, &view, &self->stats, &(cli_times){0}, error));
}

bool picture_renderer_save(picture_renderer *self, const view_state *shown, const char *path,
                           clv_error *error)
{
    clv_view view = view_state_view(shown);
    return draw_picture(self, shown, &view, error) &&
           clv_png_save(self->context, &self->picture, path, error);
}
