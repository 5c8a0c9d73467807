// The decoders of pictures.
#include "fuzz.h"

#include "import/image/decode.h"

enum { MOST_PIXELS = 1 << 16 }; // More are allowed, but slow.

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    clv_context *context = fuzz_context();
    clv_error error = {0};
    clv_image header = {0}, image = {0};
    if (clv_decode_image(context, bytes, size, CLV_DECODE_SIZE, &header, &error) &&
        header.width * header.height <= MOST_PIXELS)
        clv_decode_image(context, bytes, size, CLV_DECODE_PIXELS, &image, &error);
    clv_image_free(context, &image);
    clv_context_destroy(context);
    return 0;
}
