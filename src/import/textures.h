// Making the textures of a model's materials, all at once and on every core.
#ifndef CLV_IMPORT_TEXTURES_H
#define CLV_IMPORT_TEXTURES_H

#include "import/cache.h"
#include "import/import.h"

// An image file, or an image that lies in the model.
typedef struct clv_image_source {
    const char *name;  // The file's path, or a name for messages. NULL for none.
    const void *bytes; // NULL for a file. They must last until the batch is finished.
    size_t size;
    int width, height; // Above 0 if `bytes` are bare BGRA pixels.
} clv_image_source;

typedef enum clv_mask {
    CLV_MASK_OPACITY,    // Replaces the alpha: by its own if it has any, or else by its brightness.
    CLV_MASK_GLOSSINESS, // Gives a grey of 1 less its alpha times `glossiness`: a roughness.
    CLV_MASK_BUMP,       // Gives a normal map: as it is or, if it is grey, from its heights.
    CLV_MASK_RED,        // This and the next four replace the alpha by that channel.
    CLV_MASK_GREEN,
    CLV_MASK_BLUE,
    CLV_MASK_ALPHA,
    CLV_MASK_BRIGHTNESS,
} clv_mask;

typedef struct clv_texture_request {
    clv_image_source colors; // Without one the texture is white.
    clv_image_source mask;   // Optional. It is stretched to fit.
    clv_mask mask_use;
    float glossiness;
} clv_texture_request;

// Empty when zeroed.
typedef struct clv_texture_batch {
    CLV_ARRAY(struct clv_texture_job) jobs;
    CLV_ARRAY(struct clv_texture_use) uses;
} clv_texture_batch;

// Asks for the texture in one slot of a material. A request with no picture asks nothing.
bool clv_texture_batch_add(clv_load *load, clv_texture_batch *batch,
                           const clv_texture_request *request, clv_material_id material,
                           clv_slot slot);

// Gives the materials their textures. A picture that is missing or damaged is a warning.
bool clv_texture_batch_finish(clv_load *load, clv_texture_batch *batch);

void clv_texture_batch_free(clv_context *context, clv_texture_batch *batch);

// Decodes image files on every core, so that clv_load_texture() finds them ready.
bool clv_preload_textures(clv_load *load, const clv_names *paths);

// Fails if so many more texels would take the scene past CLV_MAX_TEXELS.
bool clv_check_texels(const clv_scene *scene, clv_texel_tally *tally, uint64_t more,
                      clv_error *error);

#endif
