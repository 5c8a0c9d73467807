#include "export/figure_image.h"

#include "base/image.h"

#include <setjmp.h>
#include <stdio.h> // jpeglib.h needs it.

#include <jpeglib.h>

enum {
    QUALITY = 90,
    LEAST_BYTES = 2048, // A smaller image has little to gain, so it stays exact.
};

typedef struct jpeg_encoder {
    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_destination_mgr destination;
    jmp_buf escape;
    clv_buffer *out;
    JOCTET block[4096];
} jpeg_encoder;

clv_image clv_image_of_bitmap(const clv_display_list *list, uint32_t bitmap)
{
    clv_display_bitmap own = list->bitmaps[bitmap];
    return (clv_image){.pixels = (uint8_t *)(list->colors + own.first_color),
                       .width = (int)own.width,
                       .height = (int)own.height,
                       .pitch = 4 * (ptrdiff_t)own.width,
                       .channels = CLV_RGBA};
}

static void on_error(j_common_ptr jpeg)
{
    longjmp(((jpeg_encoder *)jpeg->client_data)->escape, 1);
}

static void start_block(j_compress_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    encoder->destination.next_output_byte = encoder->block;
    encoder->destination.free_in_buffer = sizeof encoder->block;
}

static boolean send_block(j_compress_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    clv_buffer_add(encoder->out, encoder->block, sizeof encoder->block);
    start_block(jpeg);
    return TRUE;
}

static void send_rest(j_compress_ptr jpeg)
{
    jpeg_encoder *encoder = jpeg->client_data;
    clv_buffer_add(encoder->out, encoder->block,
                   sizeof encoder->block - encoder->destination.free_in_buffer);
}

// The integer transform gives the same bytes with any instruction set. Colour keeps its full
// resolution, or the edges in a texture would smear.
static void write_pixels(jpeg_encoder *encoder, const clv_image *image)
{
    j_compress_ptr jpeg = &encoder->jpeg;
    jpeg->dest = &encoder->destination;
    jpeg->image_width = (JDIMENSION)image->width;
    jpeg->image_height = (JDIMENSION)image->height;
    jpeg->input_components = 4;
    jpeg->in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, QUALITY, TRUE);
    jpeg->dct_method = JDCT_ISLOW;
    jpeg->optimize_coding = TRUE;
    jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(jpeg, TRUE);
    for (int y = 0; y < image->height; y++)
        jpeg_write_scanlines(jpeg, &(JSAMPROW){clv_image_pixel(image, 0, y)}, 1);
    jpeg_finish_compress(jpeg);
}

// With these settings, the library can fail only for want of memory.
static bool try_to_write(jpeg_encoder *encoder, const clv_image *image)
{
    if (setjmp(encoder->escape))
        return false;
    jpeg_create_compress(&encoder->jpeg);
    write_pixels(encoder, image);
    return true;
}

bool clv_prefer_jpeg(const clv_image *image, clv_buffer *encoded)
{
    if (encoded->out_of_memory || encoded->bytes.count < LEAST_BYTES)
        return false;
    clv_buffer lossy = {.context = encoded->context};
    jpeg_encoder encoder = {.destination = {.init_destination = start_block,
                                            .empty_output_buffer = send_block,
                                            .term_destination = send_rest},
                            .out = &lossy};
    encoder.jpeg.client_data = &encoder;
    encoder.jpeg.err = jpeg_std_error(&encoder.errors);
    encoder.errors.error_exit = on_error;
    encoded->out_of_memory = !try_to_write(&encoder, image) || lossy.out_of_memory;
    jpeg_destroy_compress(&encoder.jpeg);
    bool is_better = !encoded->out_of_memory && 2 * lossy.bytes.count < encoded->bytes.count;
    clv_buffer_free(is_better ? encoded : &lossy);
    if (is_better)
        *encoded = lossy;
    return is_better;
}
