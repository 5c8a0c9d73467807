// WebP, through libwebp.
#include "base/library.h"
#include "import/image/decode.h"

#include <webp/decode.h>

#define WEBP_FUNCTIONS(X) X(WebPInitDecoderConfigInternal) X(WebPGetFeaturesInternal) X(WebPDecode)
CLV_LIBRARY(webp, CLV_SONAME_webp, WEBP_FUNCTIONS)

static bool check(VP8StatusCode status, clv_error *error)
{
    if (status == VP8_STATUS_OUT_OF_MEMORY)
        return clv_fail_memory(error);
    return status == VP8_STATUS_OK ||
           clv_fail(error, CLV_ERROR_FORMAT, "damaged WebP: %s",
                    status == VP8_STATUS_NOT_ENOUGH_DATA ? "it is cut short"
                                                         : "its pixels cannot be decoded");
}

bool clv_decode_webp(clv_context *context, const uint8_t *bytes, size_t size, clv_decode_goal goal,
                     clv_image *image, clv_error *error)
{
    webp_library webp;
    WebPDecoderConfig config;
    if (!load_webp(&webp, error))
        return false;
    if (!webp.WebPInitDecoderConfigInternal(&config, WEBP_DECODER_ABI_VERSION))
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "needs another version of libwebp");
    if (!check(webp.WebPGetFeaturesInternal(bytes, size, &config.input, WEBP_DECODER_ABI_VERSION),
               error))
        return false;
    if (config.input.has_animation)
        return clv_fail(error, CLV_ERROR_UNSUPPORTED, "animated WebP pictures are not supported");
    if (!clv_decode_start(context, config.input.width, config.input.height, goal, image, error))
        return false;
    if (goal == CLV_DECODE_SIZE)
        return true;
    config.output.colorspace = MODE_RGBA;
    config.output.is_external_memory = true;
    config.output.u.RGBA = (WebPRGBABuffer){image->pixels, 4 * image->width,
                                            4 * (size_t)image->width * (size_t)image->height};
    return check(webp.WebPDecode(bytes, size, &config), error);
}
