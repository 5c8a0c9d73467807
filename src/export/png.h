// The PNG writer, for the exporters.
#ifndef CLV_EXPORT_PNG_H
#define CLV_EXPORT_PNG_H

#include "export/mark.h"

// As clv_png_write(), which gives CLV_MARK_PICTURE.
bool clv_png_write_marked(clv_context *context, const clv_image *image, clv_mark_kind mark,
                          clv_writer writer, clv_error *error);

// As clv_png_write(), and records the pixels to the inch unless they are 0.
bool clv_png_write_at(clv_context *context, const clv_image *image, double dpi, clv_writer writer,
                      clv_error *error);

#endif
