// JPEG, through libjpeg-turbo.
#include "base/image.h"
#include "import/image/decode.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs it.

#include <jerror.h>
#include <jpeglib.h>

// Each scan of a progressive file is a pass over the whole picture. Encoders write about ten.
enum { MAX_SCANS = 256 };

typedef struct jpeg_decoder {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    clv_decode_goal goal;
    clv_error *error;
    bool lacks_end; // The library has made up an end marker.
} jpeg_decoder;

static void on_error(j_common_ptr jpeg)
{
    jpeg_decoder *decoder = jpeg->client_data;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    if (jpeg->err->msg_code == JERR_OUT_OF_MEMORY)
        (void)clv_fail_memory(decoder->error);
    else if (jpeg->err->msg_code == JERR_IMAGE_TOO_BIG)
        clv_image_check_size(decoder->jpeg.image_width, decoder->jpeg.image_height, decoder->error);
    else
        clv_error_set(decoder->error, CLV_ERROR_FORMAT, "damaged JPEG: %s",
                      decoder->lacks_end ? "it is cut short" : message);
    longjmp(decoder->escape, 1);
}

// The library only warns of lost data, and then makes up the missing pixels.
static void on_message(j_common_ptr jpeg, int level)
{
    int code = jpeg->err->msg_code;
    ((jpeg_decoder *)jpeg->client_data)->lacks_end |= code == JWRN_JPEG_EOF;
    if (level < 0 &&
        (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

// A cut within a scan is warned of, unless it is arithmetic-coded. One between scans is not.
static bool has_every_scan(const struct jpeg_decompress_struct *jpeg)
{
    bool has_all = !jpeg->arith_code;
    for (int component = 0; component < jpeg->num_components; component++) {
        has_all &= jpeg->comp_info[component].quant_table != NULL;
        for (int i = 0; jpeg->coef_bits && i < DCTSIZE2; i++)
            has_all &= jpeg->coef_bits[component][i] == 0;
    }
    return has_all;
}

static void on_progress(j_common_ptr jpeg)
{
    jpeg_decoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number <= MAX_SCANS)
        return;
    clv_error_set(decoder->error, CLV_ERROR_FORMAT, "damaged JPEG: more than %d scans", MAX_SCANS);
    longjmp(decoder->escape, 1);
}

// Files store the inks inverted, as Photoshop does.
static void convert_inks(uint8_t *pixel, int count)
{
    for (; count--; pixel += 4) {
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = (uint8_t)((pixel[channel] * pixel[3] + 127) / 255);
        pixel[3] = 255;
    }
}

static bool read_pixels(clv_context *context, jpeg_decoder *decoder, clv_image *image)
{
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    jpeg_read_header(jpeg, TRUE);
    if (decoder->lacks_end)
        on_error((j_common_ptr)jpeg);
    if (!clv_decode_start(context, jpeg->image_width, jpeg->image_height, decoder->goal, image,
                          decoder->error))
        return false;
    if (decoder->goal == CLV_DECODE_SIZE)
        return true;
    bool has_inks = jpeg->out_color_space == JCS_CMYK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg->dct_method = JDCT_ISLOW; // Gives the same pixels on every instruction set.
    jpeg_start_decompress(jpeg);
    for (int y = 0; y < image->height; y++) {
        JSAMPROW row = clv_image_pixel(image, 0, y);
        jpeg_read_scanlines(jpeg, &row, 1);
        if (has_inks)
            convert_inks(row, image->width);
    }
    if (decoder->lacks_end && !has_every_scan(jpeg))
        on_error((j_common_ptr)jpeg);
    return true;
}

static bool try_to_read(clv_context *context, jpeg_decoder *decoder, const uint8_t *bytes,
                        size_t size, clv_image *image)
{
    if (setjmp(decoder->escape))
        return false;
    jpeg_create_decompress(&decoder->jpeg);
    decoder->jpeg.progress = &decoder->progress;
    jpeg_mem_src(&decoder->jpeg, bytes, size);
    return read_pixels(context, decoder, image);
}

bool clv_decode_jpeg(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                     clv_image *image, clv_error *error)
{
    jpeg_decoder decoder = {.goal = goal, .error = error, .progress.progress_monitor = on_progress};
    decoder.jpeg.client_data = &decoder;
    decoder.jpeg.err = jpeg_std_error(&decoder.errors);
    decoder.errors.error_exit = on_error;
    decoder.errors.emit_message = on_message;
    bool ok = try_to_read(context, &decoder, bytes, size, image);
    jpeg_destroy_decompress(&decoder.jpeg);
    return ok;
}
