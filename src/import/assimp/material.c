// Assimp's materials, which are lists of properties.
#include "import/assimp/adapter.h"
#include "import/blender.h"

#include <assimp/material.h> // For its constants alone.

typedef struct property_list {
    clv_load *load;
    const clv_assimp_model *model;
    clv_assimp_range properties;
} property_list;

// A material's reference to a texture.
typedef struct assimp_texture_ref {
    const char *reference;
    clv_path path;
    clv_image_source picture; // Has no name if there is no texture.
    clv_sampler sampler;
    clv_assimp_placing placing;
} assimp_texture_ref;

// Assimp's AI_MATKEY macros expand to `key`, `type` and `index`.
static const clv_assimp_property *find_property(const property_list *in, const char *key,
                                                unsigned type, unsigned index)
{
    for (size_t i = 0; i < in->properties.count; i++) {
        const clv_assimp_property *property =
            &in->model->properties.items[in->properties.first + i];
        if (property->value->texture_type == type && property->value->texture_index == index &&
            strcmp(property->key, key) == 0)
            return property;
    }
    return NULL;
}

// Leaves alone the values that the material does not have.
static void get_floats(const property_list *in, const char *key, unsigned type, unsigned index,
                       float *values, unsigned count)
{
    const clv_assimp_property *found = find_property(in, key, type, index);
    if (found)
        memcpy(values, found->value->numbers,
               CLV_MIN(count, found->value->number_count) * sizeof *values);
}

static int get_integer(const property_list *in, const char *key, unsigned type, unsigned index,
                       int fallback)
{
    const clv_assimp_property *found = find_property(in, key, type, index);
    return found && found->value->has_integer ? found->value->integer : fallback;
}

static const char *get_string(const property_list *in, const char *key, unsigned type,
                              unsigned index)
{
    const clv_assimp_property *found = find_property(in, key, type, index);
    return found ? found->text : "";
}

static clv_color get_color(const property_list *in, const char *key, unsigned type, unsigned index,
                           float fallback)
{
    float rgb[3] = {fallback, fallback, fallback};
    get_floats(in, key, type, index, rgb, 3);
    return (clv_color){(float)clv_clamp(rgb[0], 0, 1), (float)clv_clamp(rgb[1], 0, 1),
                       (float)clv_clamp(rgb[2], 0, 1), 1};
}

// An embedded image goes by its number, as in "*0", or by the name that it had as a file.
static const clv_record *find_embedded(const clv_assimp_model *model, const char *reference)
{
    const clv_record *images = model->images.items, *namesake = NULL;
    int64_t number;
    if (*reference == '*' && clv_parse_integer(reference + 1, &number))
        return number >= 0 && (uint64_t)number < model->images.count ? &images[number] : NULL;
    for (size_t i = 0; i < model->images.count; i++) {
        if (strcmp(images[i].name, reference) == 0)
            return &images[i];
        if (!namesake && strcmp(clv_path_base(images[i].name), clv_path_base(reference)) == 0)
            namesake = &images[i];
    }
    return namesake;
}

static void find_picture(const property_list *in, assimp_texture_ref *result)
{
    const char *reference = result->reference;
    const clv_record *image = find_embedded(in->model, reference);
    if (!image || !image->size) {
        clv_load_find_uri(in->load, reference, &result->path);
        result->picture = (clv_image_source){.name = result->path.text};
    } else if (image->index) {
        result->picture = (clv_image_source){reference, image->body, 0, (int)image->index,
                                             (int)(image->size / 4 / image->index)};
    } else {
        result->picture = (clv_image_source){reference, image->body, image->size, 0, 0};
    }
}

// The FBX reader keeps the maps that Assimp has no type for under keys such as "$raw.Bump|file".
static bool names_an_image(const clv_assimp_property *property)
{
    const char *bar = strrchr(property->key, '|');
    return *property->text && *property->text != '*' &&
           (strcmp(property->key, _AI_MATKEY_TEXTURE_BASE) == 0 ||
            (bar && strcmp(bar, "|file") == 0));
}

bool clv_assimp_note_images(clv_load *load, const clv_assimp_model *model)
{
    for (size_t i = 0; i < model->properties.count; i++) {
        const clv_assimp_property *property = &model->properties.items[i];
        if (names_an_image(property) && !clv_load_note_uri(load, property->text))
            return false;
    }
    return true;
}

static clv_wrap wrap_of(int mode)
{
    return mode == aiTextureMapMode_Wrap     ? CLV_WRAP_REPEAT
           : mode == aiTextureMapMode_Mirror ? CLV_WRAP_MIRROR
                                             : CLV_WRAP_CLAMP;
}

// Only LightWave's formats project their textures.
static clv_assimp_projection read_projection(const property_list *in, enum aiTextureType type,
                                             const float repeats[2])
{
    int mapping = get_integer(in, AI_MATKEY_MAPPING(type, 0), aiTextureMapping_UV);
    float axis[3] = {0, 0, 1};
    get_floats(in, AI_MATKEY_TEXMAP_AXIS(type, 0), axis, 3);
    uint32_t found = clv_names_find(&in->model->projector_names, get_string(in, AI_MATKEY_NAME));
    return (clv_assimp_projection){
        .mapping = mapping > aiTextureMapping_UV && mapping < aiTextureMapping_OTHER ? mapping : 0,
        .axis = axis[0] != 0   ? 0
                : axis[1] != 0 ? 1
                               : 2,
        .repeats = {repeats[0], repeats[1]},
        .projector = found == CLV_NONE ? NULL : &in->model->projectors.items[found]};
}

static void read_map(const property_list *in, enum aiTextureType type, assimp_texture_ref *result)
{
    float t[5] = {0, 0, 1, 1, 0}; // As in struct aiUVTransform.
    get_floats(in, AI_MATKEY_UVTRANSFORM(type, 0), t, 5);
    result->placing = (clv_assimp_placing){get_integer(in, AI_MATKEY_UVWSRC(type, 0), 0),
                                           {t[0], t[1]},
                                           {t[2], t[3]},
                                           t[4],
                                           read_projection(in, type, t + 2)};
    result->sampler = clv_material_default().texture;
    result->sampler.wrap_u = wrap_of(get_integer(in, AI_MATKEY_MAPPINGMODE_U(type, 0), 0));
    result->sampler.wrap_v = wrap_of(get_integer(in, AI_MATKEY_MAPPINGMODE_V(type, 0), 0));
    result->picture = (clv_image_source){0};
    result->reference = get_string(in, AI_MATKEY_TEXTURE(type, 0));
    if (*result->reference)
        find_picture(in, result);
}

// Formats and their writers disagree on which end of transparency is clear.
static bool read_opacity(const property_list *in, clv_material *def)
{
    float opacity = 1;
    get_floats(in, AI_MATKEY_OPACITY, &opacity, 1);
    def->color.a = opacity > 0 ? CLV_MIN(opacity, 1) : 1;
    return opacity > 0 ||
           clv_load_warn(in->load, CLV_WARN_ZERO_OPACITY,
                         "material \"%s\": took an opacity of 0 as opaque", def->name);
}

// Its Collada files have no shininess, and Assimp makes one up.
static void correct_for_blender(const property_list *in, clv_material *def)
{
    float shininess = NAN;
    get_floats(in, AI_MATKEY_SHININESS, &shininess, 1);
    def->color = clv_blender_color(def->color);
    def->emissive = clv_blender_color(def->emissive);
    def->roughness = strstr(in->model->writer, "FBX") && !isnan(shininess)
                         ? clv_blender_roughness(shininess, CLV_BLENDER_FBX_SHININESS)
                         : CLV_BLENDER_ROUGHNESS;
    // Both its exporters write the metalness as a share of reflection.
    float metallic = 0;
    get_floats(in, AI_MATKEY_REFLECTIVITY, &metallic, 1);
    def->metallic = metallic > 0 ? CLV_MIN(metallic, 1) : 0;
}

static void read_finish(const property_list *in, clv_material *def)
{
    float shininess = NAN;
    get_floats(in, AI_MATKEY_SHININESS, &shininess, 1);
    if (!isnan(shininess))
        def->roughness = clv_roughness_of_shininess(shininess);
    // Assimp makes up a roughness for any FBX material, but only a physically based one is
    // metallic.
    float metallic = NAN, roughness = def->roughness;
    get_floats(in, AI_MATKEY_METALLIC_FACTOR, &metallic, 1);
    get_floats(in, AI_MATKEY_ROUGHNESS_FACTOR, &roughness, 1);
    if (metallic >= 0 && roughness >= 0) {
        def->metallic = CLV_MIN(metallic, 1);
        def->roughness = CLV_MIN(roughness, 1);
    }
    if (get_integer(in, AI_MATKEY_BLEND_FUNC, aiBlendMode_Default) == aiBlendMode_Additive)
        def->blend = CLV_BLEND_ADD;
    def->unlit = get_integer(in, AI_MATKEY_SHADING_MODEL, 0) == aiShadingMode_Unlit;
}

static bool placed_alike(const clv_assimp_placing *a, const clv_assimp_placing *b)
{
    return a->set == b->set && a->shift[0] == b->shift[0] && a->shift[1] == b->shift[1] &&
           a->scale[0] == b->scale[0] && a->scale[1] == b->scale[1] && a->radians == b->radians &&
           a->projection.mapping == b->projection.mapping;
}

// A texture stands in for its number. CLV_SLOT_COUNT is for one that is not drawn.
static bool add_details(const property_list *in, clv_texture_batch *textures, bool is_placed,
                        clv_material *def, clv_assimp_material *material)
{
    bool is_from_blender = in->model->writer && clv_is_blender(in->model->writer);
    const struct {
        enum aiTextureType type;
        clv_slot slot;
        const char *name;
    } rows[] = {
        {aiTextureType_NORMALS, CLV_SLOT_NORMAL, "normal"},
        {aiTextureType_NORMAL_CAMERA, CLV_SLOT_NORMAL, "normal"},
        {aiTextureType_HEIGHT, CLV_SLOT_NORMAL, "bump"},
        {aiTextureType_DIFFUSE_ROUGHNESS, CLV_SLOT_ROUGHNESS, "roughness"},
        {aiTextureType_METALNESS, CLV_SLOT_METALLIC, "metalness"},
        {aiTextureType_AMBIENT_OCCLUSION, CLV_SLOT_OCCLUSION, "occlusion"},
        {aiTextureType_SPECULAR, CLV_SLOT_SPECULAR_COLOR, "specular"},
        {aiTextureType_SHININESS, is_from_blender ? CLV_SLOT_ROUGHNESS : CLV_SLOT_COUNT,
         "shininess"},
        {aiTextureType_REFLECTION, is_from_blender ? CLV_SLOT_METALLIC : CLV_SLOT_COUNT,
         "reflection"},
        {aiTextureType_DISPLACEMENT, CLV_SLOT_COUNT, "displacement"},
    };
    uint32_t filled = 0;
    for (size_t i = 0; i < CLV_COUNT_OF(rows); i++) {
        clv_slot slot = rows[i].slot;
        assimp_texture_ref ref;
        read_map(in, rows[i].type, &ref);
        if (!ref.picture.name || filled >> slot & 1)
            continue;
        if (slot == CLV_SLOT_COUNT ||
            (is_placed && !placed_alike(&material->placings[0], &ref.placing))) {
            if (!clv_load_warn(in->load, CLV_WARN_UNSUPPORTED_FEATURE, "left out a %s map",
                               rows[i].name))
                return false;
            continue;
        }
        filled |= 1U << slot;
        material->placings[0] = is_placed ? material->placings[0] : ref.placing;
        is_placed = true;
        *clv_material_sampler(def, slot) = ref.sampler;
        def->roughness = slot == CLV_SLOT_ROUGHNESS ? 1 : def->roughness;
        def->metallic = slot == CLV_SLOT_METALLIC ? 1 : def->metallic;
        clv_texture_request request = {.colors = ref.picture};
        if (slot == CLV_SLOT_NORMAL)
            request = (clv_texture_request){.mask = ref.picture, .mask_use = CLV_MASK_BUMP};
        if (!clv_texture_batch_add(in->load, textures, &request, material->id, slot))
            return false;
    }
    return clv_material_set(in->load->scene, material->id, def, in->load->error);
}

bool clv_assimp_add_material(clv_load *load, const clv_assimp_model *model, uint32_t index,
                             clv_texture_batch *textures, clv_assimp_material *material)
{
    const property_list in = {load, model, model->materials.items[index]};
    assimp_texture_ref base, mask, glow;
    read_map(&in, aiTextureType_DIFFUSE, &base);
    if (!base.picture.name)
        read_map(&in, aiTextureType_BASE_COLOR, &base);
    read_map(&in, aiTextureType_OPACITY, &mask);
    read_map(&in, aiTextureType_EMISSIVE, &glow);
    const assimp_texture_ref *main_map = base.picture.name ? &base : &mask;
    *material = (clv_assimp_material){
        true, CLV_NONE, {main_map->placing, glow.placing}, glow.picture.name != NULL};
    const char *name = get_string(&in, AI_MATKEY_NAME);
    // Assimp's 3DS reader makes up a dark one of its own.
    bool is_made_up =
        strcmp(name, AI_DEFAULT_MATERIAL_NAME) == 0 || strcmp(name, "%%%DEFAULT") == 0;
    if (is_made_up && !main_map->picture.name)
        return true;

    // In these formats a texture replaces the colour, which Assimp fills in with a grey.
    const clv_color white = {1, 1, 1, 1};
    clv_material def = clv_material_default();
    def.name = name;
    def.color =
        base.picture.name ? white : get_color(&in, AI_MATKEY_COLOR_DIFFUSE, CLV_DEFAULT_GREY);
    def.emissive = glow.picture.name ? white : get_color(&in, AI_MATKEY_COLOR_EMISSIVE, 0);
    def.texture = main_map->sampler;
    def.emissive_texture = glow.sampler;
    def.emissive_texture.uv_set = material->glows;
    read_finish(&in, &def);
    if (model->writer && clv_is_blender(model->writer))
        correct_for_blender(&in, &def);
    if (!read_opacity(&in, &def))
        return false;
    // A picture that is named twice is there for its alpha, which is used anyway.
    bool is_twice = strcmp(base.reference, mask.reference) == 0;
    clv_texture_request surface = {.colors = base.picture,
                                   .mask = is_twice ? (clv_image_source){0} : mask.picture};
    material->id = clv_material_add(load->scene, &def, load->error);
    return material->id != CLV_NONE &&
           clv_texture_batch_add(load, textures, &surface, material->id, CLV_SLOT_COLOR) &&
           clv_texture_batch_add(load, textures, &(clv_texture_request){.colors = glow.picture},
                                 material->id, CLV_SLOT_EMISSIVE) &&
           add_details(&in, textures, main_map->picture.name, &def, material);
}
