// The background of the picture. Where nobody chose one it is white, unless all that the scene
// draws would vanish against white. Neither the camera nor the time has a say, so all frames agree.
#include "frame/capture.h"

static const clv_color dark_background = {0.25F, 0.25F, 0.25F, 1};

// A colour is pale if no channel is below this.
static const float pale = 0.9F;

// Of so many vertex colours or texels, the darkest one in OUTLIER_RATIO is passed over.
enum { MAX_SAMPLES = 1024, OUTLIER_RATIO = 50 };

// The darkest value of each channel. Colours that are wholly clear do not count.
static void darken_by_colors(const uint32_t *colors, size_t count, bool uses_alpha, float rgb[3])
{
    const uint64_t golden_fraction = 0x9E3779B9; // Spreads samples evenly, in step with no pattern.
    uint16_t histogram[3][256] = {0};
    size_t seen = 0;
    for (size_t i = 0; i < CLV_MIN(count, (size_t)MAX_SAMPLES); i++) {
        uint32_t color =
            colors[count <= MAX_SAMPLES ? i
                                        : (uint32_t)(i * golden_fraction) * (uint64_t)count >> 32];
        if (uses_alpha && color >> 24 == 0)
            continue;
        seen++;
        for (int channel = 0; channel < 3; channel++)
            histogram[channel][color >> 8 * channel & 255]++;
    }
    for (int channel = 0; channel < 3; channel++) {
        int value = 0;
        for (size_t darker = 0; value < 255; value++)
            if ((darker += histogram[channel][value]) > seen / OUTLIER_RATIO)
                break;
        rgb[channel] *= (float)value / 255;
    }
}

// What a camera or the frame draws into a texture may be of any colour.
static void darken_by_map(const clv_texture_map *map, bool uses_alpha, float rgb[3])
{
    if (map->source == CLV_TEXELS_STORED) {
        clv_mip_level level = map->texture->levels[0];
        darken_by_colors(map->texture->texels, (size_t)level.width * (size_t)level.height,
                         uses_alpha, rgb);
    } else if (map->source != CLV_TEXELS_NONE) {
        rgb[0] = rgb[1] = rgb[2] = 0;
    }
}

static bool shows_on_white(const clv_shading *shading, const clv_mesh *mesh, const float ambient[3])
{
    if (shading->blend != CLV_BLEND_OVER)
        return shading->blend == CLV_BLEND_MULTIPLY;
    float base[3] = {shading->color.r, shading->color.g, shading->color.b};
    float light_sum[3] = {shading->emissive.r, shading->emissive.g, shading->emissive.b};
    bool uses_alpha = shading->alpha != CLV_ALPHA_IGNORE;
    if (shading->vertex_colors)
        darken_by_colors(mesh->geometry.colors, mesh->geometry.vertex_count, uses_alpha, base);
    darken_by_map(&shading->texture, uses_alpha, base);
    darken_by_map(&shading->emissive_texture, false, light_sum);
    for (int channel = 0; channel < 3; channel++) {
        float least_light = shading->lighting == CLV_LIGHTING_NONE     ? 1
                            : shading->lighting == CLV_LIGHTING_LIGHTS ? ambient[channel]
                                                                       : 0;
        if (base[channel] * least_light + light_sum[channel] < pale)
            return true;
    }
    return false;
}

static bool look_alike(const clv_object *a, const clv_object *b)
{
    return a->mesh->geometry.colors == b->mesh->geometry.colors &&
           a->faces.sides[0] == b->faces.sides[0] && a->faces.sides[1] == b->faces.sides[1];
}

static bool vanishes_on_white(const clv_capture *job)
{
    float ambient[3];
    clv_capture_ambient(job, ambient);
    const clv_object *last_pale = NULL;
    for (size_t i = 0; i < job->frame->objects.count; i++) {
        const clv_object *object = &job->frame->objects.items[i];
        if (!(object->layers & job->view.layers) || (last_pale && look_alike(object, last_pale)))
            continue;
        for (int side = 0; side < 2 && object->faces.sides[side] != CLV_NONE; side++) {
            const clv_shading *shading = &job->snapshot->shadings.items[object->faces.sides[side]];
            if (shading->color.a == 0)
                continue;
            if (shows_on_white(shading, object->mesh, ambient))
                return false;
            last_pale = object;
        }
    }
    return last_pale != NULL;
}

static bool has_polygons(const clv_frame *frame)
{
    for (size_t i = 0; i < frame->objects.count; i++)
        if (frame->objects.items[i].mesh->topology == CLV_POLYGONS)
            return true;
    return false;
}

clv_color clv_capture_background(const clv_capture *job)
{
    const clv_view *view = &job->view;
    const clv_settings *settings = &job->scene->settings;
    if (view->background)
        return *view->background;
    bool is_outlined = job->snapshot->has_outlines && has_polygons(job->frame);
    bool is_free = !settings->has_background && clv_is_white(settings->background) &&
                   view->shade <= CLV_SHADE_UNLIT && !is_outlined;
    return is_free && vanishes_on_white(job) ? dark_background : settings->background;
}
