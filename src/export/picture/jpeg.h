// The JPEG encoder, for pictures and for the images in figures.
#ifndef CLV_EXPORT_PICTURE_JPEG_H
#define CLV_EXPORT_PICTURE_JPEG_H

#include "export/buffer.h"

#include <cleave/export.h>

// Appends a whole file, with no mark. Unless `over_white`, alpha is ignored.
bool clv_jpeg_encode(const clv_image *image, const clv_picture_def *def, bool over_white,
                     clv_buffer *file, clv_error *error);

// As clv_picture_write(), with what it has checked.
bool clv_jpeg_write(clv_context *context, const clv_image *image, const clv_picture_def *def,
                    clv_writer writer, clv_error *error);

#endif
