// Writing a picture or a movie in any format.
#include "base/sized.h"
#include "export/picture/encoders.h"
#include "export/picture/jpeg.h"
#include "export/png.h"
#include "scene/checks.h"

static bool read_def(const clv_picture_def *given, clv_picture_def *def, clv_error *error)
{
    *def = clv_picture_def_default();
    return clv_sized_read(clv_picture_def, def, given, error) &&
           clv_check_enum("format", def->format, CLV_PICTURE_WEBP, error) &&
           (def->dpi == 0 || clv_check_range("dpi", def->dpi, 1, UINT16_MAX, error)) &&
           clv_check_range("quality", def->quality, 0, 100, error);
}

clv_movie *clv_movie_create(clv_context *context, const clv_picture_def *def, clv_writer writer,
                            clv_error *error)
{
    clv_movie movie = {.context = context, .writer = writer};
    if (!read_def(def, &movie.def, error) ||
        !clv_check_range("fps", movie.def.fps, 0.002, INFINITY, error))
        return NULL;
    if (movie.def.format != CLV_PICTURE_GIF && movie.def.format != CLV_PICTURE_WEBP) {
        clv_error_set(error, CLV_ERROR_ARGUMENT, "a movie is a GIF or a WebP");
        return NULL;
    }
    movie.encoder = movie.def.format == CLV_PICTURE_GIF ? &clv_gif_encoder : &clv_webp_encoder;
    clv_movie *made = clv_alloc_copy(context, &movie, 1, sizeof movie);
    if (!made)
        (void)clv_fail_memory(error);
    return made;
}

void clv_movie_destroy(clv_movie *movie)
{
    if (!movie)
        return;
    if (movie->state)
        movie->encoder->free_state(movie);
    clv_free(movie->context, movie);
}

static bool check_open(const clv_movie *movie, clv_error *error)
{
    return !movie->is_over ||
           clv_fail(error, CLV_ERROR_STATE, "the movie is finished, or has failed");
}

bool clv_movie_add(clv_movie *movie, const clv_image *image, clv_error *error)
{
    if (!check_open(movie, error) || !clv_image_check(image, error))
        return false;
    if (movie->frame_count && (image->width != movie->width || image->height != movie->height))
        return clv_fail(error, CLV_ERROR_ARGUMENT, "a frame of %dx%d follows frames of %dx%d",
                        image->width, image->height, movie->width, movie->height);
    movie->width = image->width;
    movie->height = image->height;
    movie->is_over = !(movie->frame_count || movie->encoder->start(movie, error)) ||
                     !movie->encoder->add(movie, image, error);
    movie->frame_count++;
    return !movie->is_over;
}

bool clv_movie_finish(clv_movie *movie, clv_error *error)
{
    if (!check_open(movie, error))
        return false;
    movie->is_over = true;
    return movie->frame_count ? movie->encoder->finish(movie, error)
                              : clv_fail(error, CLV_ERROR_STATE, "the movie has no frame");
}

bool clv_picture_write(clv_context *context, const clv_image *image, const clv_picture_def *def,
                       clv_writer writer, clv_error *error)
{
    clv_picture_def own;
    if (!read_def(def, &own, error) || !clv_image_check(image, error))
        return false;
    if (own.format == CLV_PICTURE_PNG)
        return clv_png_write_at(context, image, own.dpi, writer, error);
    if (own.format == CLV_PICTURE_JPEG)
        return clv_jpeg_write(context, image, &own, writer, error);
    clv_movie *movie = clv_movie_create(context, &own, writer, error);
    bool ok = movie && clv_movie_add(movie, image, error) && clv_movie_finish(movie, error);
    clv_movie_destroy(movie);
    return ok;
}
