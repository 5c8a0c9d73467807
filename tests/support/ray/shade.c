// Textures, colours and blending, in real numbers.
#include "support/ray/world.h"

static double unit_clamp(double value)
{
    return ray_clamp(value, 0, 1);
}

static int wrap(double texel, int size, clv_wrap mode)
{
    if (mode == CLV_WRAP_CLAMP)
        return (int)ray_clamp(texel, 0, size - 1);
    int period = mode == CLV_WRAP_MIRROR ? 2 * size : size;
    int place = ((int)fmod(texel, period) + period) % period;
    return place < size ? place : period - 1 - place;
}

static void add_texel(const ray_map *map, double x, double y, double weight, double sum[4])
{
    int column = wrap(x, map->width, map->sampler.wrap_u);
    int row = wrap(y, map->height, map->sampler.wrap_v);
    uint32_t texel = map->texels[row * map->width + column];
    for (int k = 0; k < 4; k++)
        sum[k] += weight * (texel >> 8 * k & 255) / 255;
}

static void read_texture(const ray_map *map, const ray_corner *point, double texel[4])
{
    for (int k = 0; k < 4; k++)
        texel[k] = map->texels ? 0 : 1;
    const double *uv = point->uv[map->sampler.uv_set];
    double x = uv[0] * map->width, y = uv[1] * map->height;
    if (!map->texels || !isfinite(x + y))
        return;
    if (map->sampler.filter == CLV_FILTER_NEAREST) {
        const double nudge = 0x1p-19; // As docs/pixels.md says.
        add_texel(map, floor(x + nudge * map->width), floor(y + nudge * map->height), 1, texel);
        return;
    }
    double left = floor(x - 0.5), top = floor(y - 0.5);
    double across = x - 0.5 - left, down = y - 0.5 - top;
    add_texel(map, left, top, (1 - across) * (1 - down), texel);
    add_texel(map, left + 1, top, across * (1 - down), texel);
    add_texel(map, left, top + 1, (1 - across) * down, texel);
    add_texel(map, left + 1, top + 1, across * down, texel);
}

static double vertex_level(const ray_material *material, const ray_corner *point, int channel)
{
    if (!material->linear_colors)
        return unit_clamp(point->color[channel]);
    double linear = unit_clamp(point->linear_color[channel]);
    return linear <= 0.0031308 ? 12.92 * linear : 1.055 * pow(linear, 1 / 2.4) - 0.055;
}

bool ray_shade(const ray_material *material, const ray_corner *point, bool contrary,
               double color[4])
{
    double texel[4], glow[4];
    read_texture(&material->texture, point, texel);
    read_texture(&material->emissive_texture, point, glow);
    double light = material->headlight ? unit_clamp(point->light) : 1;
    for (int k = 0; k < 3; k++)
        color[k] =
            unit_clamp(material->color[k] * vertex_level(material, point, k) * light * texel[k] +
                       material->emissive[k] * glow[k]);
    double alpha = unit_clamp(point->color[3]) * texel[3];
    color[3] = material->color[3] * (material->alpha == CLV_ALPHA_BLEND ? alpha : 1);
    double excess = alpha - material->cutoff;
    bool flipped = contrary && fabs(excess) < 1.0 / 255;
    return material->alpha != CLV_ALPHA_CUTOUT || (excess >= -1e-9) != flipped;
}

void ray_blend(ray_color *behind, const double color[4], clv_blend blend)
{
    double alpha = color[3];
    for (int k = 0; k < 4; k++) {
        double *channel = &behind->channels[k];
        double source = k < 3 ? color[k] * alpha : alpha;
        if (blend == CLV_BLEND_OVER)
            *channel = source + *channel * (1 - alpha);
        else if (blend == CLV_BLEND_ADD)
            *channel = fmin(*channel + source, 1);
        else
            *channel *= source + 1 - alpha;
    }
}
