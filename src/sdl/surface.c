// Drawing into an SDL_Surface of any format. Like a user's code, it sees only the public API.
#include <cleave/sdl.h>

#include <SDL.h>
#include <stdio.h>

// A frame to draw or, without one, a scene and a view.
typedef struct surface_drawing {
    clv_renderer *renderer;
    const clv_frame *frame;
    const clv_scene *scene;
    const clv_view *view;
    clv_stats *stats;
    clv_error *error;
} surface_drawing;

static bool fail(const surface_drawing *job, clv_error_code code, const char *cause)
{
    if (job->error) {
        job->error->code = code;
        snprintf(job->error->message, sizeof job->error->message, "SDL surface: %s", cause);
    }
    return false;
}

// The mask of the byte at an offset within a 32-bit pixel.
static Uint32 mask_of_byte(int offset)
{
    return SDL_SwapLE32(0xFFU << 8 * offset);
}

bool clv_sdl_image(const SDL_Surface *surface, clv_image *image)
{
    static const int offsets[][3] = {[CLV_RGBA] = {0, 1, 2},
                                     [CLV_BGRA] = {2, 1, 0},
                                     [CLV_ARGB] = {1, 2, 3},
                                     [CLV_ABGR] = {3, 2, 1}};
    if (!surface || surface->format->BytesPerPixel != 4)
        return false;
    const SDL_PixelFormat *format = surface->format;
    for (clv_channels order = CLV_RGBA; order <= CLV_ABGR; order++) {
        const int *at = offsets[order];
        if (format->Rmask == mask_of_byte(at[0]) && format->Gmask == mask_of_byte(at[1]) &&
            format->Bmask == mask_of_byte(at[2])) {
            *image = (clv_image){surface->pixels, surface->w, surface->h, surface->pitch, order};
            return true;
        }
    }
    return false;
}

static bool draw_image(const surface_drawing *job, const clv_image *image)
{
    return job->frame
               ? clv_draw(job->renderer, job->frame, image, job->stats, job->error)
               : clv_render(job->renderer, job->scene, job->view, image, job->stats, job->error);
}

// SDL's own conversion goes through 3-3-2 colour, and cannot write less than a byte a pixel.
static void store_indexed(const clv_image *picture, SDL_Surface *surface)
{
    int bits = surface->format->BitsPerPixel;
    bool low_first = SDL_PIXELORDER(surface->format->format) == SDL_BITMAPORDER_4321;
    for (int y = 0; y < surface->h; y++) {
        const Uint8 *from = picture->pixels + y * picture->pitch;
        Uint8 *row = (Uint8 *)surface->pixels + (ptrdiff_t)y * surface->pitch;
        Uint32 index = 0;
        for (int x = 0; x < surface->w; x++, from += 4) {
            if (x == 0 || memcmp(from, from - 4, 4) != 0)
                index = SDL_MapRGBA(surface->format, from[0], from[1], from[2], from[3]);
            int shift = low_first ? x * bits % 8 : 8 - bits - x * bits % 8;
            Uint8 *byte = &row[x * bits / 8];
            *byte = (Uint8)((*byte & ~(((1U << bits) - 1) << shift)) | index << shift);
        }
    }
}

static bool store(const surface_drawing *job, const clv_image *picture, SDL_Surface *surface)
{
    if (SDL_ISPIXELFORMAT_INDEXED(surface->format->format))
        store_indexed(picture, surface);
    else if (SDL_ConvertPixels(surface->w, surface->h, SDL_PIXELFORMAT_RGBA32, picture->pixels,
                               (int)picture->pitch, surface->format->format, surface->pixels,
                               surface->pitch) != 0)
        return fail(job, CLV_ERROR_UNSUPPORTED, SDL_GetError());
    return true;
}

static bool draw_converted(const surface_drawing *job, SDL_Surface *surface)
{
    SDL_Surface *spare =
        SDL_CreateRGBSurfaceWithFormat(0, surface->w, surface->h, 32, SDL_PIXELFORMAT_RGBA32);
    if (!spare)
        return fail(job, CLV_ERROR_MEMORY, SDL_GetError());
    clv_image picture = {spare->pixels, spare->w, spare->h, spare->pitch, CLV_RGBA};
    bool drawn = draw_image(job, &picture) && store(job, &picture, surface);
    SDL_FreeSurface(spare);
    return drawn;
}

static bool draw_surface(const surface_drawing *job, SDL_Surface *surface)
{
    if (!surface)
        return fail(job, CLV_ERROR_ARGUMENT, "it is NULL");
    if (SDL_LockSurface(surface) != 0)
        return fail(job, CLV_ERROR_UNSUPPORTED, SDL_GetError());
    clv_image image;
    bool drawn = !surface->pixels ? fail(job, CLV_ERROR_ARGUMENT, "it has no pixels")
                 : clv_sdl_image(surface, &image) ? draw_image(job, &image)
                                                  : draw_converted(job, surface);
    SDL_UnlockSurface(surface);
    return drawn;
}

bool clv_sdl_draw(clv_renderer *renderer, const clv_frame *frame, SDL_Surface *surface,
                  clv_stats *stats, clv_error *error)
{
    return draw_surface(&(surface_drawing){renderer, frame, NULL, NULL, stats, error}, surface);
}

bool clv_sdl_render(clv_renderer *renderer, const clv_scene *scene, const clv_view *view,
                    SDL_Surface *surface, clv_stats *stats, clv_error *error)
{
    return draw_surface(&(surface_drawing){renderer, NULL, scene, view, stats, error}, surface);
}
