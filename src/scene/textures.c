// Adding, updating, reading and removing a scene's textures.
#include "base/image.h"
#include "scene/edit.h"
#include "scene/level.h"
#include "scene/texture_effect.h"

#include <inttypes.h>

clv_texture_id clv_scene_adopt_texture(clv_scene *scene, const char *name,
                                       const clv_texture *texture, clv_error *error)
{
    return clv_assets_add(scene->context, &scene->textures, &scene->names[CLV_TEXTURES], name,
                          texture, error);
}

clv_texture_id clv_texture_add(clv_scene *scene, const char *name, const clv_image *image,
                               clv_error *error)
{
    if (!image && name && name[0] == '@') {
        clv_texture_id twin = clv_scene_find(scene, CLV_TEXTURES, name);
        if (twin != CLV_NONE && !clv_scene_texture(scene, twin))
            return twin;
        return clv_scene_adopt_texture(scene, name, NULL, error);
    }
    const clv_texture *texture = clv_texture_create(scene->context, image, error);
    clv_texture_id id = texture ? clv_scene_adopt_texture(scene, name, texture, error) : CLV_NONE;
    clv_release(texture);
    return id;
}

static bool check_stored(const clv_scene *scene, clv_texture_id id, clv_error *error)
{
    return clv_check_id(scene, CLV_TEXTURES, id, error) &&
           (clv_scene_texture(scene, id) ||
            clv_fail(error, CLV_ERROR_STATE,
                     "the texture \"%s\" is drawn in each frame, and has no image of its own",
                     clv_scene_name(scene, CLV_TEXTURES, id)));
}

bool clv_texture_update(clv_scene *scene, clv_texture_id id, const clv_image *image,
                        clv_error *error)
{
    if (!check_stored(scene, id, error))
        return false;
    const clv_texture *texture = clv_texture_create(scene->context, image, error);
    if (!texture)
        return false;
    clv_asset_replace(clv_assets_find(&scene->textures, id), texture);
    clv_release(texture);
    return true;
}

bool clv_texture_read(const clv_scene *scene, clv_texture_id id, clv_image *image, clv_error *error)
{
    if (!check_stored(scene, id, error))
        return false;
    const clv_texture *texture = clv_scene_texture(scene, id);
    int width = texture->levels[0].width, height = texture->levels[0].height;
    if (!clv_image_allocate(scene->context, width, height, image, error))
        return false;
    uint8_t *out = image->pixels;
    for (size_t i = 0; i < (size_t)width * (size_t)height; i++)
        for (int channel = 0; channel < 4; channel++)
            *out++ = (uint8_t)(texture->texels[i] >> 8 * channel);
    return true;
}

bool clv_texture_remove(clv_scene *scene, clv_texture_id id, clv_error *error)
{
    if (!clv_check_id(scene, CLV_TEXTURES, id, error))
        return false;
    for (size_t i = 0; i < scene->materials.count; i++)
        for (clv_slot slot = 0; slot < CLV_SLOT_COUNT; slot++)
            if (clv_material_sampler(&scene->materials.items[i], slot)->texture == id)
                return clv_fail(error, CLV_ERROR_STATE,
                                "texture %" PRIu32 " is in use: it is the %s of material %zu", id,
                                clv_slot_name(slot), i);
    if (!clv_check_unused_by_levels(scene, CLV_TEXTURES, id, error) ||
        !clv_check_unused_by_effects(scene, id, error))
        return false;
    clv_assets_remove(scene->context, &scene->textures, &scene->names[CLV_TEXTURES],
                      clv_assets_find(&scene->textures, id));
    return true;
}
