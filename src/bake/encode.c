// From measured light to the lightmap's bytes.
#include "bake/baker.h"
#include "base/image.h"
#include "base/maths.h"

// For the texels that belong to no face.
enum { IDLE_GREY = 64 };

static ptrdiff_t neighbour_step(const clv_baker *baker, int which)
{
    return (ptrdiff_t)(which / 3 - 1) * baker->level->width + which % 3 - 1;
}

double clv_occlusion_at(const clv_baker *baker, const clv_texel *texel)
{
    if (!texel->is_seen)
        return 1 - texel->openness;
    double openness = 0;
    for (int i = 0; i < 9; i++)
        openness += texel[neighbour_step(baker, i)].openness;
    return 1 - openness / 9;
}

double clv_dirt_share(double occlusion, double scale, double gain)
{
    if (gain > 0 && gain != 1)
        occlusion = clv_pow(occlusion, gain);
    return CLV_MIN(scale * occlusion, 1);
}

static clv_vec3 light_of(const clv_baker *baker, const clv_texel *texel)
{
    const clv_level *level = baker->level;
    const clv_level_surface *surface =
        clv_surface_of(baker, &baker->receivers.triangles[texel->owner]);
    clv_vec3 least = clv_widen(surface->minimum), direct = clv_widen(texel->direct);
    if (surface->flags & CLV_SURFACE_ONLY_MINIMUM)
        return least;
    clv_vec3 gathered = {0, 0, 0};
    for (int i = 0; i < 9; i++)
        gathered = clv_add(gathered, clv_widen(texel[neighbour_step(baker, i)].gathered));
    double occlusion = surface->flags & CLV_SURFACE_NO_DIRT ? 0 : clv_occlusion_at(baker, texel);
    double clean = 1 - clv_dirt_share(occlusion, level->dirt, level->dirt_gain);
    clv_vec3 light = clv_add(clv_scale(direct, baker->dirt_comes_first ? 1 : clean),
                             clv_scale(gathered, clean / 9));
    if (level->minimum_dirt > level->dirt)
        clean = 1 - clv_dirt_share(occlusion, level->minimum_dirt, level->dirt_gain);
    least = clv_scale(clv_brightest(least, clv_widen(texel->least)),
                      surface->flags & CLV_SURFACE_CLEAN_MINIMUM ? 1 : clean);
    return surface->flags & CLV_SURFACE_ADDS_MINIMUM ? clv_add(light, least)
                                                     : clv_brightest(light, least);
}

static clv_vec3 graded_light_of(const clv_baker *baker, const clv_texel *texel)
{
    const clv_surface_options *options =
        clv_options_of(baker, &baker->receivers.triangles[texel->owner]);
    clv_vec3 light = light_of(baker, texel);
    if (options->maximum > 0)
        light = clv_cap(light, options->maximum);
    double peak = clv_peak(light);
    return options->saturation == 1
               ? light
               : clv_lerp((clv_vec3){peak, peak, peak}, light, options->saturation);
}

// The curve applies to the brightest channel, so that the hue stays.
static clv_vec3 expose(const clv_level *level, clv_vec3 light)
{
    clv_vec3 value = clv_cap(clv_scale(light, level->scale), 255);
    return clv_scale(value, clv_pow(clv_peak(value) / 255, 1 / CLV_MAX(level->gamma, 0.1) - 1));
}

static void put(uint8_t *pixel, clv_vec3 value)
{
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = (uint8_t)clv_clamp(clv_component(value, channel) + 0.5, 0, 255);
    pixel[3] = 255;
}

// A pixel that a face only partly covers reads the lightmap from a little way outside that face.
static clv_vec3 border_value(const clv_baker *baker, const clv_image *image, int x, int y)
{
    clv_vec3 sum = {0, 0, 0};
    int count = 0;
    for (int row = CLV_MAX(y - 1, 0); row <= CLV_MIN(y + 1, image->height - 1); row++)
        for (int column = CLV_MAX(x - 1, 0); column <= CLV_MIN(x + 1, image->width - 1); column++)
            if (baker->texels[(size_t)row * image->width + column].is_seen) {
                const uint8_t *pixel = clv_image_pixel(image, column, row);
                sum = clv_add(sum, (clv_vec3){pixel[0], pixel[1], pixel[2]});
                count++;
            }
    return count ? clv_scale(sum, 1.0 / count) : (clv_vec3){IDLE_GREY, IDLE_GREY, IDLE_GREY};
}

void clv_bake_encode(const clv_baker *baker, const clv_image *image)
{
    const clv_texel *texel = baker->texels;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, texel++)
            if (texel->is_seen && (texel->is_styled || !baker->style))
                put(clv_image_pixel(image, x, y),
                    expose(baker->level, graded_light_of(baker, texel)));
    texel = baker->texels;
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < image->width; x++, texel++)
            if (!texel->is_seen)
                put(clv_image_pixel(image, x, y), border_value(baker, image, x, y));
}
