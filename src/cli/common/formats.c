// The formats of pictures and figures, whose writers are in src/export. Those of models, for
// `cleave export`, have a table of their own in export/mesh/formats.c.
#include "cli/common/formats.h"

#include "cli/common/words.h"

static bool write_picture(const cli_frame *frame, clv_writer writer, clv_error *error)
{
    return clv_picture_write(frame->context, frame->image, &frame->picture, writer, error);
}

static bool write_svg(const cli_frame *frame, clv_writer writer, clv_error *error)
{
    return clv_svg_write(frame->scene, frame->view, &frame->def, writer, error);
}

static bool write_pdf(const cli_frame *frame, clv_writer writer, clv_error *error)
{
    return clv_pdf_write(frame->scene, frame->view, &frame->def, writer, error);
}

static bool write_raw(const cli_frame *frame, clv_writer writer, clv_error *error)
{
    const clv_image *image = frame->image;
    return writer.write(writer.user, image->pixels, (size_t)image->pitch * (size_t)image->height,
                        error);
}

static const cli_picture_format formats[] = {
    {.name = "png", .write = write_picture},
    {.name = "svg", .write = write_svg, .is_vector = true, .is_text = true},
    {.name = "pdf", .write = write_pdf, .is_vector = true},
    {.name = "jpg", .other_extension = "jpeg", .write = write_picture, .picture = CLV_PICTURE_JPEG},
    {.name = "gif", .picture = CLV_PICTURE_GIF, .is_movie = true, .holds_many = true},
    {.name = "webp", .picture = CLV_PICTURE_WEBP, .is_movie = true, .holds_many = true},
    {.name = "raw", .write = write_raw, .holds_many = true, .needs_sidecar = true},
};

const cli_picture_format *cli_picture_format_at(int index)
{
    return (size_t)index < CLI_COUNT_OF(formats) ? &formats[index] : NULL;
}
