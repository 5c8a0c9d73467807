// glTF's physically based materials, as near as colour, opacity and a highlight can come.
#include "base/maths.h"
#include "import/gltf/gltf.h"

#include <float.h>

// OpenGL's codes.
enum { NEAREST = 9728, LINEAR = 9729, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

enum { MODE_OPAQUE, MODE_MASK, MODE_BLEND };

// A material's reference to a texture.
typedef struct gltf_texture_ref {
    clv_path name;
    clv_image_source picture; // Has no name if there is no texture.
    clv_sampler sampler;
    clv_gltf_placing placing;
} gltf_texture_ref;

static clv_wrap wrap_of(uint64_t code)
{
    return code == CLAMP_TO_EDGE     ? CLV_WRAP_CLAMP
           : code == MIRRORED_REPEAT ? CLV_WRAP_MIRROR
                                     : CLV_WRAP_REPEAT;
}

static bool read_sampler(const clv_gltf *gltf, const json_t *json, clv_sampler *sampler)
{
    uint64_t wrap_s = 0, wrap_t = 0, magnify = 0, minify = 0;
    if (!clv_gltf_size(gltf, json, "wrapS", &wrap_s) ||
        !clv_gltf_size(gltf, json, "wrapT", &wrap_t) ||
        !clv_gltf_size(gltf, json, "magFilter", &magnify) ||
        !clv_gltf_size(gltf, json, "minFilter", &minify))
        return false;
    sampler->wrap_u = wrap_of(wrap_s);
    sampler->wrap_v = wrap_of(wrap_t);
    if (magnify == NEAREST || (!magnify && minify == NEAREST))
        sampler->filter = CLV_FILTER_NEAREST;
    else if (minify == NEAREST || minify == LINEAR)
        sampler->filter = CLV_FILTER_LINEAR;
    return true;
}

// Scales, rotates and then shifts. With v running down, the rotation turns u towards -v.
static bool read_placing(const clv_gltf *gltf, const json_t *info, clv_gltf_placing *placing)
{
    const json_t *transform = clv_gltf_extension(info, "KHR_texture_transform");
    double offset[2] = {0}, scale[2] = {1, 1}, radians = 0;
    uint64_t set = 0;
    if (!clv_gltf_size(gltf, info, "texCoord", &set) ||
        !clv_gltf_size(gltf, transform, "texCoord", &set) ||
        !clv_gltf_numbers(gltf, transform, "offset", offset, 2) ||
        !clv_gltf_numbers(gltf, transform, "scale", scale, 2) ||
        !clv_gltf_number(gltf, transform, "rotation", &radians))
        return false;
    double degrees = clv_clamp(radians, -FLT_MAX, FLT_MAX) * 180 / CLV_PI;
    double sine = clv_sin_degrees(degrees), cosine = clv_cos_degrees(degrees);
    *placing = (clv_gltf_placing){set,
                                  {{cosine * scale[0], sine * scale[1], offset[0]},
                                   {-sine * scale[0], cosine * scale[1], offset[1]}}};
    return true;
}

static bool same_placing(const clv_gltf_placing *a, const clv_gltf_placing *b)
{
    bool same = a->set == b->set;
    for (int i = 0; i < 6; i++)
        same &= a->rows[i / 3][i % 3] == b->rows[i / 3][i % 3];
    return same;
}

static bool read_map(clv_gltf *gltf, const json_t *owner, const char *key, gltf_texture_ref *result)
{
    const json_t *info = json_object_get(owner, key);
    result->picture = (clv_image_source){0};
    result->sampler = clv_material_default().texture;
    clv_gltf_entry texture, sampler;
    return read_placing(gltf, info, &result->placing) &&
           clv_gltf_link(gltf, info, "index", CLV_GLTF_TEXTURES, &texture) &&
           clv_gltf_link(gltf, texture.json, "sampler", CLV_GLTF_SAMPLERS, &sampler) &&
           read_sampler(gltf, sampler.json, &result->sampler) &&
           clv_gltf_picture(gltf, texture, &result->name, &result->picture);
}

static clv_color encode(const double *linear, double factor)
{
    return (clv_color){clv_encode_channel(linear[0] * factor),
                       clv_encode_channel(linear[1] * factor),
                       clv_encode_channel(linear[2] * factor), 1};
}

// A hole is where `alpha` times the texture's falls below the cutoff.
static bool read_alpha(const clv_gltf *gltf, const json_t *json, double alpha, clv_material *def)
{
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND", NULL};
    static const clv_alpha meanings[] = {CLV_ALPHA_IGNORE, CLV_ALPHA_CUTOUT, CLV_ALPHA_BLEND};
    int mode = MODE_OPAQUE;
    double cutoff = 0.5;
    if (!clv_gltf_choice(gltf, json, "alphaMode", modes, &mode) ||
        !clv_gltf_number(gltf, json, "alphaCutoff", &cutoff))
        return false;
    def->alpha = meanings[mode];
    def->color.a = mode == MODE_BLEND ? (float)alpha : 1;
    if (mode == MODE_MASK)
        def->cutoff = cutoff <= 0 ? 0 : cutoff > alpha ? 2 : (float)(cutoff / alpha);
    return true;
}

static bool read_surface(clv_gltf *gltf, const json_t *json, clv_material *def,
                         gltf_texture_ref *base)
{
    const json_t *glossy = clv_gltf_extension(json, "KHR_materials_pbrSpecularGlossiness");
    const json_t *pbr = glossy ? glossy : json_object_get(json, "pbrMetallicRoughness");
    double color[4] = {1, 1, 1, 1}, finish = 1;
    if (!clv_gltf_numbers(gltf, pbr, glossy ? "diffuseFactor" : "baseColorFactor", color, 4) ||
        !clv_gltf_number(gltf, pbr, glossy ? "glossinessFactor" : "roughnessFactor", &finish) ||
        !read_map(gltf, pbr, glossy ? "diffuseTexture" : "baseColorTexture", base))
        return false;
    // A texture that we do not read would scale the factor, by about this much.
    if (json_object_get(pbr, glossy ? "specularGlossinessTexture" : "metallicRoughnessTexture"))
        finish *= glossy ? 0.4 : 0.6;
    def->roughness = (float)clv_clamp(glossy ? 1 - finish : finish, 0, 1);
    def->color = encode(color, 1);
    def->unlit = clv_gltf_extension(json, "KHR_materials_unlit") != NULL;
    def->double_sided = false;
    return clv_gltf_flag(gltf, json, "doubleSided", &def->double_sided) &&
           read_alpha(gltf, json, clv_clamp(color[3], 0, 1), def);
}

static bool read_glow(clv_gltf *gltf, const json_t *json, clv_material *def, gltf_texture_ref *glow)
{
    double color[3] = {0}, strength = 1;
    if (def->unlit)
        json = NULL;
    if (!clv_gltf_numbers(gltf, json, "emissiveFactor", color, 3) ||
        !clv_gltf_number(gltf, clv_gltf_extension(json, "KHR_materials_emissive_strength"),
                         "emissiveStrength", &strength))
        return false;
    def->emissive = encode(color, strength);
    bool glows = def->emissive.r > 0 || def->emissive.g > 0 || def->emissive.b > 0;
    return read_map(gltf, glows ? json : NULL, "emissiveTexture", glow);
}

// Transmission becomes opacity. Clear glass keeps a quarter and turns a little grey, so that it
// shows on a white page; the deeper the tint, the more it keeps. Its texture goes into the base
// texture's alpha if it can.
static bool read_glass(clv_gltf *gltf, const json_t *json, clv_material *def,
                       gltf_texture_ref *base, gltf_texture_ref *clear, float *clearing)
{
    const json_t *glass = clv_gltf_extension(json, "KHR_materials_transmission");
    double factor = 0;
    if (!clv_gltf_number(gltf, glass, "transmissionFactor", &factor) ||
        !read_map(gltf, factor > 0 ? glass : NULL, "transmissionTexture", clear))
        return false;
    double weakest = CLV_MIN(def->color.r, CLV_MIN(def->color.g, def->color.b));
    *clearing = (float)(clv_clamp(factor, 0, 1) * (0.35 + 0.4 * weakest));
    if (clear->picture.name && !base->picture.name) {
        base->placing = clear->placing;
        base->sampler = clear->sampler;
    }
    if (def->alpha == CLV_ALPHA_CUTOUT || !same_placing(&base->placing, &clear->placing))
        clear->picture.name = NULL;
    if (clear->picture.name)
        return true;
    float dimming = (float)(1 - 0.3 * clv_clamp(factor, 0, 1) * weakest);
    def->color = (clv_color){def->color.r * dimming, def->color.g * dimming, def->color.b * dimming,
                             def->color.a * (1 - *clearing)};
    return true;
}

static bool add_material(clv_gltf_reader *reader, const json_t *json, clv_gltf_material *made)
{
    clv_gltf *gltf = &reader->gltf;
    clv_material def = clv_material_default();
    def.name = clv_gltf_name(json);
    def.linear_vertex_colors = true;
    gltf_texture_ref base, glow, clear;
    clv_texture_request surface = {0};
    float clearing;
    if (!read_surface(gltf, json, &def, &base) || !read_glow(gltf, json, &def, &glow) ||
        !read_glass(gltf, json, &def, &base, &clear, &clearing))
        return false;
    surface.colors = base.picture;
    if (clear.picture.name) {
        surface.mask = clear.picture;
        surface.mask_use = def.alpha == CLV_ALPHA_BLEND ? CLV_MASK_CLEARS_ALPHA : CLV_MASK_CLEARS;
        surface.clearing = clearing;
        def.alpha = CLV_ALPHA_BLEND;
    }
    made->placings[0] = base.placing;
    made->placings[1] = glow.placing;
    made->uses_second = glow.picture.name && !same_placing(&base.placing, &glow.placing);
    def.texture = base.sampler;
    def.emissive_texture = glow.sampler;
    def.emissive_texture.uv_set = made->uses_second;
    made->id = clv_material_add(gltf->load->scene, &def, gltf->error);
    made->is_made = true;
    return made->id != CLV_NONE &&
           clv_texture_batch_add(gltf->load, &reader->textures, &surface, made->id,
                                 CLV_SLOT_COLOR) &&
           clv_texture_batch_add(gltf->load, &reader->textures,
                                 &(clv_texture_request){.colors = glow.picture}, made->id,
                                 CLV_SLOT_EMISSIVE);
}

bool clv_gltf_use_material(clv_gltf_reader *reader, clv_gltf_entry entry,
                           const clv_gltf_material **material)
{
    static const clv_gltf_material none = {.id = CLV_NONE, .placings[0].rows = {{1}, {0, 1}}};
    *material = &none;
    if (!entry.json)
        return true;
    clv_gltf_material *made = &reader->materials[entry.index];
    *material = made;
    return made->is_made || add_material(reader, entry.json, made) ||
           clv_gltf_blame(&reader->gltf, entry);
}
