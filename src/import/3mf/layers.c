#include "import/3mf/layers.h"

#include "base/image.h"
#include "base/maths.h"
#include "import/image/decode.h"

// Finding the layers -----------------------------------------------------------------------------

static bool find_image(clv_3mf *document, clv_3mf_texture *texture)
{
    if (texture->is_looked_for)
        return true;
    texture->is_looked_for = true;
    uint32_t part = clv_3mf_find_part(document, texture->path);
    if (part == CLV_NONE)
        return clv_load_warn(document->load, CLV_WARN_MISSING_TEXTURE,
                             "texture %s: the package lacks it", texture->path);
    clv_bytes *file = &document->parts[part].image;
    texture->file = file;
    if (file->bytes || clv_zip_read(document->zip, part, file, document->error))
        return true;
    clv_error_prefix(document->error, "%s", texture->path);
    return false;
}

static float between(float from, float to, float share)
{
    return share < 1 ? from + (to - from) * share : to;
}

static clv_color color_at(const clv_3mf_group *group, const clv_3mf_corner *corner)
{
    clv_color a = group->colors.items[corner->members[0]];
    clv_color b = group->colors.items[corner->members[1]];
    float share = corner->share;
    return (clv_color){between(a.r, b.r, share), between(a.g, b.g, share), between(a.b, b.b, share),
                       between(a.a, b.a, share)};
}

static clv_uv uv_at(const clv_3mf_group *group, const clv_3mf_corner *corner)
{
    clv_uv a = group->uvs.items[corner->members[0]], b = group->uvs.items[corner->members[1]];
    return (clv_uv){between(a.u, b.u, corner->share), between(a.v, b.v, corner->share)};
}

// NULL unless it is a group, and has each corner's members.
static const clv_3mf_resource *find_group(const clv_3mf *document, clv_3mf_ref ref,
                                          const clv_3mf_corner corners[3])
{
    const clv_3mf_resource *resource = clv_3mf_at(document, ref);
    if (resource->kind < CLV_3MF_BASE_MATERIALS)
        return NULL;
    for (int i = 0; i < 3; i++)
        if (CLV_MAX(corners[i].members[0], corners[i].members[1]) >= resource->group.count)
            return NULL;
    return resource;
}

static void take_finish(const clv_3mf *document, clv_3mf_ref ref, uint32_t member,
                        clv_3mf_layers *layers)
{
    const clv_3mf_resource *display = clv_3mf_get(document, ref, CLV_3MF_DISPLAY);
    if (display && display->group.count && !layers->finish)
        layers->finish = &display->group.finishes.items[CLV_MIN(member, display->group.count - 1)];
}

static bool add_texture_layer(clv_3mf *document, const clv_3mf_group *group,
                              const clv_3mf_corner corners[3], clv_3mf_layers *layers,
                              bool *is_lacking)
{
    clv_3mf_resource *image = clv_3mf_get(document, group->texture, CLV_3MF_TEXTURE);
    *is_lacking |= !image;
    if (!image || !find_image(document, &image->texture))
        return !image;
    clv_3mf_layer *layer = &layers->items[layers->count];
    *layer = (clv_3mf_layer){.texture = group->texture};
    for (int i = 0; i < 3; i++) {
        layer->uvs[i] = uv_at(group, &corners[i]);
        layer->colors[i] = (clv_color){1, 1, 1, 1};
    }
    layers->count += image->texture.file != NULL;
    return true;
}

static bool add_layer(clv_3mf *document, clv_3mf_ref ref, const clv_3mf_corner corners[3],
                      clv_3mf_layers *layers, bool *is_lacking)
{
    const clv_3mf_resource *resource = find_group(document, ref, corners);
    if (!resource || resource->kind == CLV_3MF_MULTI) {
        *is_lacking = true;
        return true;
    }
    const clv_3mf_group *group = &resource->group;
    uint32_t member = corners[0].members[0];
    take_finish(document, group->display, member, layers);
    if (resource->kind == CLV_3MF_COORDINATES)
        return add_texture_layer(document, group, corners, layers, is_lacking);
    if (resource->kind == CLV_3MF_BASE_MATERIALS) {
        layers->name = group->bases.items[member].name;
        take_finish(document, group->bases.items[member].display, member, layers);
    }
    clv_3mf_layer *layer = &layers->items[layers->count++];
    *layer = (clv_3mf_layer){.texture = CLV_NONE, .is_material = resource->kind != CLV_3MF_COLORS};
    for (int i = 0; i < 3; i++) {
        layer->colors[i] = color_at(group, &corners[i]);
        // The specification has the lowest colour opaque, so writers may leave its alpha at 0.
        if (layers->count == 1 && !layer->is_material && layer->colors[i].a == 0)
            layer->colors[i].a = 1;
    }
    return true;
}

bool clv_3mf_add_layers(clv_3mf *document, clv_3mf_ref group, const clv_3mf_corner corners[3],
                        clv_3mf_layers *layers, bool *is_lacking)
{
    const clv_3mf_resource *resource = find_group(document, group, corners);
    if (!resource || resource->kind != CLV_3MF_MULTI)
        return add_layer(document, group, corners, layers, is_lacking);
    const clv_3mf_group *multi = &resource->group;
    take_finish(document, multi->display, corners[0].members[0], layers);
    for (size_t i = 0; i < multi->layers.count; i++) {
        clv_3mf_corner own[3] = {corners[0], corners[1], corners[2]};
        for (int end = 0; end < 6; end++) {
            uint32_t *member = &own[end / 2].members[end % 2];
            *member = multi->indices.items[*member * multi->layers.count + i];
        }
        int place = layers->count;
        if (!add_layer(document, multi->layers.items[i], own, layers, is_lacking))
            return false;
        if (place && place < layers->count)
            layers->items[place].multiplies = multi->multiplying >> i & 1;
    }
    // A material is not multiplied, but covered.
    if (layers->count > 1 && layers->items[0].is_material && layers->items[1].multiplies) {
        memmove(layers->items, layers->items + 1, (size_t)--layers->count * sizeof *layers->items);
        layers->items[0].multiplies = layers->items[0].is_material = false;
        for (int i = 0; i < 3; i++)
            layers->items[0].colors[i].a = 1;
    }
    return true;
}

// Blending ---------------------------------------------------------------------------------------

typedef struct linear_color {
    clv_vec3 rgb;
    double alpha;
} linear_color;

// As in chapter 5 of the Materials and Properties Extension: the layers above a material are
// blended among themselves, and then laid over it.
static linear_color blend(const clv_3mf_layers *layers, int count, const linear_color *colors)
{
    bool has_material = count > 1 && layers->items[0].is_material;
    linear_color sum = colors[has_material];
    sum.alpha = has_material || count == 1 ? sum.alpha : 1;
    for (int i = has_material + 1; i < count; i++) {
        linear_color top = colors[i];
        if (layers->items[i].multiplies)
            sum = (linear_color){
                {sum.rgb.x * top.rgb.x, sum.rgb.y * top.rgb.y, sum.rgb.z * top.rgb.z},
                sum.alpha * top.alpha};
        else
            sum = (linear_color){clv_lerp(sum.rgb, top.rgb, top.alpha),
                                 top.alpha + sum.alpha * (1 - top.alpha)};
    }
    if (!has_material)
        return sum;
    double alpha = sum.alpha + colors[0].alpha * (1 - sum.alpha);
    return (linear_color){clv_lerp(colors[0].rgb, sum.rgb, alpha > 0 ? sum.alpha / alpha : 0),
                          alpha};
}

static linear_color decode_color(clv_color color)
{
    return (linear_color){
        {clv_srgb_decode(color.r), clv_srgb_decode(color.g), clv_srgb_decode(color.b)}, color.a};
}

clv_color clv_3mf_blend_corner(const clv_3mf_layers *layers, int count, int corner)
{
    if (count == 1)
        return layers->items[0].colors[corner];
    linear_color colors[CLV_COUNT_OF(layers->items)] = {0};
    for (int i = 0; i < count; i++)
        colors[i] = decode_color(layers->items[i].colors[corner]);
    linear_color sum = blend(layers, count, colors);
    return (clv_color){clv_encode_channel(sum.rgb.x), clv_encode_channel(sum.rgb.y),
                       clv_encode_channel(sum.rgb.z), (float)sum.alpha};
}

typedef struct srgb_tables {
    double linear[256];
    double bounds[256]; // The least linear value that rounds to each byte.
} srgb_tables;

static uint8_t encode_byte(const srgb_tables *tables, double linear)
{
    unsigned byte = 0;
    for (unsigned step = 128; step; step /= 2)
        byte += linear >= tables->bounds[byte + step] ? step : 0;
    return (uint8_t)byte;
}

// A smaller image is stretched to fit.
static void blend_texels(const clv_3mf_layers *layers, const clv_image *images, int width,
                         int height, uint8_t *bgra)
{
    srgb_tables tables;
    for (int i = 0; i < 256; i++) {
        tables.linear[i] = clv_srgb_decode(i / 255.0);
        tables.bounds[i] = clv_srgb_decode((i - 0.5) / 255);
    }
    linear_color colors[CLV_COUNT_OF(layers->items)] = {0};
    for (int i = 0; i < layers->count; i++)
        colors[i] = decode_color(layers->items[i].colors[0]);
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++, bgra += 4) {
            for (int i = 0; i < layers->count; i++) {
                if (!images[i].pixels)
                    continue;
                const uint8_t *texel =
                    clv_image_pixel(&images[i], (2 * x + 1) * images[i].width / (2 * width),
                                    (2 * y + 1) * images[i].height / (2 * height));
                colors[i] = (linear_color){
                    {tables.linear[texel[0]], tables.linear[texel[1]], tables.linear[texel[2]]},
                    texel[3] / 255.0};
            }
            linear_color sum = blend(layers, layers->count, colors);
            bgra[0] = encode_byte(&tables, sum.rgb.z);
            bgra[1] = encode_byte(&tables, sum.rgb.y);
            bgra[2] = encode_byte(&tables, sum.rgb.x);
            bgra[3] = (uint8_t)(sum.alpha * 255 + 0.5);
        }
}

static bool decode_layers(const clv_3mf *document, const clv_3mf_layers *layers,
                          clv_decode_goal goal, clv_image *images, clv_error *fault)
{
    for (int i = 0; i < layers->count; i++) {
        images[i] = (clv_image){0};
        if (layers->items[i].texture == CLV_NONE)
            continue;
        const clv_bytes *file = clv_3mf_at(document, layers->items[i].texture)->texture.file;
        if (!clv_decode_image(document->context, (const uint8_t *)file->bytes, file->size, goal,
                              &images[i], fault))
            return false;
    }
    return true;
}

bool clv_3mf_blend_images(clv_3mf *document, const clv_3mf_layers *layers, uint64_t *texels_left,
                          clv_image_source *picture)
{
    clv_image images[CLV_COUNT_OF(layers->items)] = {0};
    clv_error fault = {0};
    bool ok = decode_layers(document, layers, CLV_DECODE_SIZE, images, &fault);
    uint64_t image_count = 0;
    for (int i = 0; i < layers->count; i++) {
        picture->width = CLV_MAX(picture->width, images[i].width);
        picture->height = CLV_MAX(picture->height, images[i].height);
        image_count += images[i].width > 0;
    }
    uint64_t texels = (uint64_t)picture->width * (uint64_t)picture->height;
    if (ok && texels * image_count <= *texels_left) {
        *texels_left -= texels * image_count;
        if (decode_layers(document, layers, CLV_DECODE_PIXELS, images, &fault)) {
            uint8_t *pixels = clv_alloc(document->context, texels, 4);
            if (pixels)
                blend_texels(layers, images, picture->width, picture->height, pixels);
            fault.code = pixels ? CLV_OK : CLV_ERROR_MEMORY;
            picture->bytes = pixels;
        }
    }
    for (int i = 0; i < layers->count; i++)
        clv_image_free(document->context, &images[i]);
    return fault.code != CLV_ERROR_MEMORY || clv_fail_memory(document->error);
}
