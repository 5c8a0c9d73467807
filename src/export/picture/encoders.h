// The encoders behind clv_movie. What they are given has been checked.
#ifndef CLV_EXPORT_PICTURE_ENCODERS_H
#define CLV_EXPORT_PICTURE_ENCODERS_H

#include "base/error.h"
#include "base/image.h"
#include "base/memory.h"
#include "export/mark.h"

#include <cleave/export.h>
#include <math.h>

typedef struct clv_movie_encoder {
    // Sets `state` before the first frame is added, as far as it gets.
    bool (*start)(clv_movie *movie, clv_error *error);
    bool (*add)(clv_movie *movie, const clv_image *image, clv_error *error);
    bool (*finish)(clv_movie *movie, clv_error *error);
    void (*free_state)(clv_movie *movie);
} clv_movie_encoder;

extern const clv_movie_encoder clv_gif_encoder, clv_webp_encoder;

struct clv_movie {
    clv_context *context;
    clv_picture_def def;
    clv_writer writer;
    const clv_movie_encoder *encoder;
    void *state; // The encoder's, or NULL.
    int width, height;
    uint32_t frame_count; // Not counting one that is being added.
    bool is_over;         // Finished, or failed.
};

// When a frame starts, in whole ticks. Rounding the times and not the delays keeps the mean rate.
static inline double clv_movie_tick(const clv_movie *movie, uint32_t frame, double ticks_a_second,
                                    double least_delay)
{
    return floor(frame * fmax(ticks_a_second / movie->def.fps, least_delay) + 0.5);
}

#endif
