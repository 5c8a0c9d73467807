// glTF's materials, and the extensions that add to them.
#include "base/gltf_material_keys.h"
#include "base/maths.h"
#include "frame/brdf.h"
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

// Specular-glossiness stands in for the base, and may not be mixed with the other extensions.
static const json_t *owner_of(const json_t *material, const char *name)
{
    bool is_glossy = clv_gltf_extension(material, CLV_GLTF_GLOSSY) != NULL;
    if (!name)
        return material;
    if (strcmp(name, CLV_GLTF_BASE) == 0)
        return is_glossy ? NULL : json_object_get(material, CLV_GLTF_BASE);
    bool is_allowed = !is_glossy || strcmp(name, CLV_GLTF_GLOSSY) == 0 ||
                      strcmp(name, "KHR_materials_emissive_strength") == 0;
    return is_allowed ? clv_gltf_extension(material, name) : NULL;
}

// Textures ---------------------------------------------------------------------------------------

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

static bool read_map(clv_gltf *gltf, const json_t *info, gltf_texture_ref *result)
{
    result->picture = (clv_image_source){0};
    result->sampler = clv_material_default().texture;
    clv_gltf_entry texture, sampler;
    return read_placing(gltf, info, &result->placing) &&
           clv_gltf_link(gltf, info, "index", CLV_GLTF_TEXTURES, &texture) &&
           clv_gltf_link(gltf, texture.json, "sampler", CLV_GLTF_SAMPLERS, &sampler) &&
           read_sampler(gltf, sampler.json, &result->sampler) &&
           clv_gltf_picture(gltf, texture, &result->name, &result->picture);
}

// The transform that gives `wanted` from the coordinates that a mesh holds. False if there is none.
static bool relate(const clv_gltf_placing *held, const clv_gltf_placing *wanted, float rows[2][3])
{
    const double(*from)[3] = held->rows;
    double determinant = from[0][0] * from[1][1] - from[0][1] * from[1][0];
    if (same_placing(held, wanted))
        return true;
    if (held->set != wanted->set || determinant == 0)
        return false;
    float found[2][3];
    for (int row = 0; row < 2; row++) {
        const double *to = wanted->rows[row];
        double of_u = (to[0] * from[1][1] - to[1] * from[1][0]) / determinant;
        double of_v = (to[1] * from[0][0] - to[0] * from[0][1]) / determinant;
        const double terms[3] = {of_u, of_v, to[2] - of_u * from[0][2] - of_v * from[1][2]};
        for (int column = 0; column < 3; column++) {
            if (!(fabs(terms[column]) <= FLT_MAX))
                return false;
            found[row][column] = (float)terms[column];
        }
    }
    memcpy(rows, found, sizeof found);
    return true;
}

// A mesh holds two sets of coordinates, each with the transform of its first texture baked in.
// `taken` says which have one. False if neither will do.
static bool choose_set(clv_gltf_material *made, bool taken[2], const clv_gltf_placing *wanted,
                       clv_slot slot, clv_material *def)
{
    for (uint32_t set = 0; set < 2; set++) {
        if (!taken[set])
            made->placings[set] = *wanted;
        if (slot < CLV_COLOR_SLOT_COUNT ? same_placing(&made->placings[set], wanted)
                                        : relate(&made->placings[set], wanted,
                                                 clv_material_texture_ref(def, slot)->transform)) {
            taken[set] = true;
            made->uses_second = taken[1];
            clv_material_sampler(def, slot)->uv_set = set;
            return true;
        }
    }
    return false;
}

static bool read_number(const clv_gltf *gltf, const json_t *owner, clv_gltf_number_key row,
                        clv_material *def)
{
    float *member = (float *)((char *)def + row.offset);
    double value = *member;
    if (!clv_gltf_number(gltf, owner, row.key, &value))
        return false;
    *member = (float)clv_clamp(value, row.least, row.most);
    return true;
}

// A lightmap here has one intensity, so any other goes into the colour.
static bool add_lightmap(clv_gltf_reader *reader, const json_t *json, bool taken[2],
                         clv_material *def, clv_gltf_material *made)
{
    clv_gltf *gltf = &reader->gltf;
    const json_t *info = clv_gltf_extension(json, CLV_GLTF_LIGHTMAP);
    gltf_texture_ref ref;
    double intensity = 1;
    if (!info)
        return true;
    if (!read_map(gltf, info, &ref) || !clv_gltf_number(gltf, info, "intensity", &intensity))
        return false;
    if (!ref.picture.name)
        return true;
    def->lightmap = ref.sampler;
    if (!choose_set(made, taken, &ref.placing, CLV_SLOT_LIGHTMAP, def))
        return clv_load_warn(gltf->load, CLV_WARN_UNSUPPORTED_FEATURE,
                             "left out a lightmap, which needs a third set of texture coordinates");
    double gain =
        clv_pow(clv_clamp(intensity, 0, 1e6) / CLV_LIGHTMAP_INTENSITY, 1 / CLV_LIGHTMAP_GAMMA);
    def->color =
        (clv_color){(float)CLV_MIN(def->color.r * gain, 1), (float)CLV_MIN(def->color.g * gain, 1),
                    (float)CLV_MIN(def->color.b * gain, 1), def->color.a};
    def->unlit = false;
    return clv_texture_batch_add(gltf->load, &reader->textures,
                                 &(clv_texture_request){.colors = ref.picture}, made->id,
                                 CLV_SLOT_LIGHTMAP);
}

// The batch gives the material its textures later. `glossiness` is for specular-glossiness.
static bool add_textures(clv_gltf_reader *reader, const json_t *json, double glossiness,
                         clv_material *def, clv_gltf_material *made)
{
    clv_gltf *gltf = &reader->gltf;
    bool taken[2] = {false, false};
    for (const clv_gltf_texture_key *row = clv_gltf_texture_keys;
         row < clv_gltf_texture_keys + CLV_COUNT_OF(clv_gltf_texture_keys); row++) {
        const json_t *info = json_object_get(owner_of(json, row->owner), row->key);
        if (!info || (def->unlit && row->slot != CLV_SLOT_COLOR) ||
            !clv_slot_matters(def, row->slot))
            continue;
        gltf_texture_ref ref;
        double most = row->slot == CLV_SLOT_OCCLUSION ? 1 : FLT_MAX;
        clv_gltf_number_key factor = {NULL, row->factor, row->offset, most == 1 ? 0 : -most, most};
        if (!read_map(gltf, info, &ref) || (row->factor && !read_number(gltf, info, factor, def)))
            return false;
        if (row->slot == CLV_SLOT_EMISSIVE && !ref.picture.name)
            def->emissive = (clv_color){0};
        if (!ref.picture.name)
            continue;
        *clv_material_sampler(def, row->slot) = ref.sampler;
        if (!choose_set(made, taken, &ref.placing, row->slot, def)) {
            if (!clv_load_warn(gltf->load, CLV_WARN_UNSUPPORTED_FEATURE,
                               "left out a %s, which needs a third set of texture coordinates",
                               row->key))
                return false;
            continue;
        }
        clv_texture_request request = {.colors = ref.picture};
        if (row->slot == CLV_SLOT_ROUGHNESS && owner_of(json, CLV_GLTF_GLOSSY)) {
            request = (clv_texture_request){.mask = ref.picture,
                                            .mask_use = CLV_MASK_GLOSSINESS,
                                            .glossiness = (float)glossiness};
            def->roughness = 1;
        }
        if (!clv_texture_batch_add(gltf->load, &reader->textures, &request, made->id, row->slot))
            return false;
    }
    return add_lightmap(reader, json, taken, def, made);
}

// Numbers ----------------------------------------------------------------------------------------

static clv_color encode(const double *linear, double factor, double most)
{
    float channels[3];
    for (int i = 0; i < 3; i++)
        channels[i] = (float)clv_srgb_encode(clv_clamp(linear[i] * factor, 0, most));
    return (clv_color){channels[0], channels[1], channels[2], 1};
}

static bool read_color(const clv_gltf *gltf, const json_t *owner, clv_gltf_number_key row,
                       clv_material *def)
{
    double linear[3];
    if (!json_object_get(owner, row.key))
        return true;
    if (!clv_gltf_numbers(gltf, owner, row.key, linear, 3))
        return false;
    *(clv_color *)((char *)def + row.offset) = encode(linear, 1, row.most);
    return true;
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

// A colour above 1, which the format forbids and programs write, goes into the strength.
static bool read_emission(const clv_gltf *gltf, const json_t *json, clv_material *def)
{
    double color[3] = {0};
    if (!clv_gltf_numbers(gltf, json, "emissiveFactor", color, 3))
        return false;
    double peak = CLV_MAX(CLV_MAX(color[0], color[1]), CLV_MAX(color[2], 1));
    def->emissive = encode(color, 1 / peak, 1);
    def->emissive_strength = (float)CLV_MIN(def->emissive_strength * peak, FLT_MAX);
    return true;
}

// With no limit to the index of refraction, the specular colour is the reflectance itself.
static bool read_glossy(const clv_gltf *gltf, const json_t *glossy, double *glossiness,
                        clv_material *def)
{
    if (!clv_gltf_number(gltf, glossy, "glossinessFactor", glossiness))
        return false;
    *glossiness = clv_clamp(*glossiness, 0, 1);
    def->roughness = (float)(1 - *glossiness);
    def->metallic = def->ior = 0;
    return read_color(
        gltf, glossy,
        (clv_gltf_number_key){NULL, "specularFactor", offsetof(clv_material, specular_color), 0, 1},
        def);
}

static bool read_finish(const clv_gltf *gltf, const json_t *json, double *glossiness,
                        clv_material *def)
{
    def->metallic = def->roughness = 1;
    for (size_t i = 0; i < CLV_COUNT_OF(clv_gltf_number_keys); i++)
        if (!read_number(gltf, owner_of(json, clv_gltf_number_keys[i].owner),
                         clv_gltf_number_keys[i], def))
            return false;
    for (size_t i = 0; i < CLV_COUNT_OF(clv_gltf_color_keys); i++)
        if (!read_color(gltf, owner_of(json, clv_gltf_color_keys[i].owner), clv_gltf_color_keys[i],
                        def))
            return false;
    def->ior = def->ior > 0 ? CLV_MAX(def->ior, 1) : 0;
    double radians = 0;
    if (!clv_gltf_number(gltf, owner_of(json, "KHR_materials_anisotropy"), "anisotropyRotation",
                         &radians))
        return false;
    def->anisotropy_angle = (float)(clv_clamp(radians, -1e30, 1e30) * 180 / CLV_PI);
    const json_t *glossy = owner_of(json, CLV_GLTF_GLOSSY);
    return read_emission(gltf, json, def) &&
           (!glossy || read_glossy(gltf, glossy, glossiness, def));
}

static bool add_material(clv_gltf_reader *reader, const json_t *json, clv_gltf_material *made)
{
    clv_gltf *gltf = &reader->gltf;
    clv_scene *scene = gltf->load->scene;
    clv_material def = clv_material_default();
    def.name = clv_gltf_name(json);
    def.linear_vertex_colors = true;
    def.double_sided = false;
    def.unlit = clv_gltf_extension(json, "KHR_materials_unlit") != NULL;
    double color[4] = {1, 1, 1, 1}, glossiness = 1;
    if (!clv_gltf_numbers(gltf, owner_of(json, CLV_GLTF_BASE), "baseColorFactor", color, 4) ||
        !clv_gltf_numbers(gltf, owner_of(json, CLV_GLTF_GLOSSY), "diffuseFactor", color, 4))
        return false;
    def.color = encode(color, 1, 1);
    if (!clv_gltf_flag(gltf, json, "doubleSided", &def.double_sided) ||
        !read_alpha(gltf, json, clv_clamp(color[3], 0, 1), &def) ||
        (!def.unlit && !read_finish(gltf, json, &glossiness, &def)))
        return false;
    *made = (clv_gltf_material){.is_made = true, .placings[0].rows = {{1}, {0, 1}}};
    made->id = clv_material_add(scene, &def, gltf->error);
    if (made->id == CLV_NONE || !add_textures(reader, json, glossiness, &def, made))
        return false;
    made->uses_tangents =
        !def.unlit &&
        (json_object_get(json, "normalTexture") || def.anisotropy > 0 ||
         json_object_get(owner_of(json, "KHR_materials_clearcoat"), "clearcoatNormalTexture"));
    return clv_material_set(scene, made->id, &def, gltf->error);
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
