// Drawing a view state's picture, without the overlay.
#ifndef CLV_VIEWER_PICTURE_H
#define CLV_VIEWER_PICTURE_H

#include "viewer/view_state.h"

#include <SDL.h>

typedef struct picture_renderer {
    clv_context *context;
    clv_renderer *renderer;
    clv_frame *frame;         // What was last drawn.
    clv_image picture, exact; // Made when a tint or a screenshot first needs them.
    clv_stats stats;          // Of the last picture.
    int samples;              // That it took for a pixel.
    uint64_t wrong_pixels;    // That it tinted.
    int count;                // Of the pictures that --stats has reported.
} picture_renderer;

// Free it whatever the result.
bool picture_renderer_init(picture_renderer *self, int thread_count, clv_error *error);
void picture_renderer_free(picture_renderer *self);

// Fills a surface of the view state's size. A `rough` picture takes one sample a pixel.
bool picture_renderer_draw(picture_renderer *self, const view_state *shown, bool rough,
                           SDL_Surface *surface, clv_error *error);

// Saves the picture at full quality as a PNG file.
bool picture_renderer_save(picture_renderer *self, const view_state *shown, const char *path,
                           clv_error *error);

#endif
