// JPEG, through libjpeg-turbo. Colour keeps its full resolution, or thin lines would bleed.
#include "export/picture/jpeg.h"

#include "base/image.h"
#include "export/mark.h"

#include <math.h>
#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs it.

#include <jerror.h>
#include <jpeglib.h>

enum { USUAL_QUALITY = 92, BLOCK_BYTES = 1 << 14, END_MARKER_BYTES = 2 };

typedef struct jpeg_encoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    clv_error *error;
    clv_buffer *file;
    bool over_white;
    JOCTET block[BLOCK_BYTES];
} jpeg_encoder;

static void on_error(j_common_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    clv_error_set(encoder->error,
                  jpeg->err->msg_code == JERR_OUT_OF_MEMORY ? CLV_ERROR_MEMORY
                                                            : CLV_ERROR_UNSUPPORTED,
                  "cannot make a JPEG: %s", message);
    longjmp(encoder->escape, 1);
}

static void start_block(j_compress_ptr jpeg)
{
    jpeg->dest->next_output_byte = ((jpeg_encoder *)jpeg->client_data)->block;
    jpeg->dest->free_in_buffer = BLOCK_BYTES;
}

static boolean keep_block(j_compress_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    clv_buffer_add(encoder->file, encoder->block, BLOCK_BYTES);
    start_block(jpeg);
    return TRUE;
}

static void keep_last_block(j_compress_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    clv_buffer_add(encoder->file, encoder->block, BLOCK_BYTES - jpeg->dest->free_in_buffer);
}

static void compress(struct jpeg_compress_struct *jpeg, const clv_image *image,
                     const clv_picture_def *def, JSAMPROW row)
{
    bool over_white = ((const jpeg_encoder *)jpeg->client_data)->over_white;
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = 3;
    jpeg->in_color_space = JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, def->quality ? def->quality : USUAL_QUALITY, TRUE);
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg->dct_method = JDCT_ISLOW; // Gives the same bytes on every instruction set.
    jpeg->optimize_coding = TRUE;
    if (def->dpi > 0) {
        jpeg->density_unit = 1;
        jpeg->X_density = jpeg->Y_density = (UINT16)lrint(def->dpi);
    }
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < image->height; y++) {
        for (int x = 0; x < image->width; x++) {
            uint32_t color = clv_image_rgba(image, x, y), alpha = over_white ? color >> 24 : 255;
            for (int channel = 0; channel < 3; channel++)
                row[3 * x + channel] =
                    (JSAMPLE)(255 - ((~color >> 8 * channel & 255) * alpha + 127) / 255);
        }
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
}

static bool try_to_compress(jpeg_encoder *encoder, const clv_image *image,
                            const clv_picture_def *def, JSAMPROW row)
{
    if (setjmp(encoder->escape))
        return false;
    jpeg_create_compress(&encoder->jpeg);
    encoder->jpeg.dest = &encoder->destination;
    compress(&encoder->jpeg, image, def, row);
    return !encoder->file->out_of_memory || clv_fail_memory(encoder->error);
}

bool clv_jpeg_encode(const clv_image *image, const clv_picture_def *def, bool over_white,
                     clv_buffer *file, clv_error *error)
{
    jpeg_encoder encoder = {.destination = {.init_destination = start_block,
                                            .empty_output_buffer = keep_block,
                                            .term_destination = keep_last_block},
                            .error = error,
                            .file = file,
                            .over_white = over_white};
    encoder.jpeg.err = jpeg_std_error(&encoder.errors);
    encoder.jpeg.client_data = &encoder;
    encoder.errors.error_exit = on_error;
    JSAMPROW row = clv_alloc(file->context, (size_t)image->width, 3);
    bool ok = row ? try_to_compress(&encoder, image, def, row) : clv_fail_memory(error);
    jpeg_destroy_compress(&encoder.jpeg);
    clv_free(file->context, row);
    return ok;
}

bool clv_jpeg_write(clv_context *context, const clv_image *image, const clv_picture_def *def,
                    clv_writer writer, clv_error *error)
{
    clv_buffer file = {.context = context};
    bool ok = clv_jpeg_encode(image, def, true, &file, error) &&
              clv_write_marked(file.bytes.items, file.bytes.count - END_MARKER_BYTES, CLV_MARK_JPEG,
                               writer, error);
    clv_buffer_free(&file);
    return ok;
}
