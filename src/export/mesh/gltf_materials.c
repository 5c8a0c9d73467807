#include "export/mesh/gltf_materials.h"

#include "base/gltf_material_keys.h"
#include "base/maths.h"
#include "raster/shading.h"

// OpenGL's numbers, as glTF uses them.
enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };
static const int wraps[] = {
    [CLV_WRAP_REPEAT] = 10497, [CLV_WRAP_CLAMP] = 33071, [CLV_WRAP_MIRROR] = 33648};

static const char *const extensions[] = {
    "KHR_materials_anisotropy", "KHR_materials_clearcoat",    "KHR_materials_emissive_strength",
    "KHR_materials_ior",        "KHR_materials_iridescence",  "KHR_materials_sheen",
    "KHR_materials_specular",   "KHR_materials_transmission", "KHR_materials_volume",
    "KHR_materials_unlit",      "KHR_texture_transform",      CLV_GLTF_LIGHTMAP};
enum { ANISOTROPY = 0, UNLIT = 9, TEXTURE_TRANSFORM = 10, LIGHTMAP = 11 };

typedef struct material_writer {
    clv_stream *out;
    const clv_material *material;
    clv_material defaults;
    uint32_t first_map; // Each sampler of each material is a glTF texture and sampler of one index.
    uint32_t used;      // A bit for each extension.
    const char *comma;  // Before the next member.
} material_writer;

static const char *comma_unless_first(size_t index)
{
    return index ? "," : "";
}

static void start_member(material_writer *to, const char *key)
{
    clv_stream_printf(to->out, "%s\"%s\":", to->comma, key);
    to->comma = ",";
}

static uint32_t maps_before(const clv_material *material, clv_slot end)
{
    uint32_t count = 0;
    for (clv_slot slot = 0; slot < end; slot++)
        count += clv_material_sampler(material, slot)->texture != CLV_NONE;
    return count;
}

static float number_at(const clv_material *material, size_t offset)
{
    return *(const float *)((const char *)material + offset);
}

static clv_color color_at(const clv_material *material, size_t offset)
{
    return *(const clv_color *)((const char *)material + offset);
}

static void describe_linear(clv_color color, clv_stream *out)
{
    clv_stream_printf(out, "[%.7g,%.7g,%.7g", clv_srgb_decode(color.r), clv_srgb_decode(color.g),
                      clv_srgb_decode(color.b));
}

// glTF's transform scales and then rotates, so it has no shear.
static void describe_transform(material_writer *to, const float rows[2][3])
{
    double across = sqrt((double)rows[0][0] * rows[0][0] + (double)rows[1][0] * rows[1][0]);
    double area = (double)rows[0][0] * rows[1][1] - (double)rows[0][1] * rows[1][0];
    to->used |= 1 << TEXTURE_TRANSFORM;
    clv_stream_printf(
        to->out,
        ",\"extensions\":{\"%s\":{\"offset\":[%.9g,%.9g],\"rotation\":%.9g,\"scale\":[%.9g,%.9g]}}",
        extensions[TEXTURE_TRANSFORM], rows[0][2], rows[1][2],
        clv_atan2_degrees(-rows[1][0], rows[0][0]) * CLV_PI / 180, across,
        across > 0 ? area / across : rows[1][1]);
}

static void describe_map(material_writer *to, const clv_gltf_texture_key *row)
{
    const clv_material *material = to->material;
    start_member(to, row->key);
    clv_stream_printf(to->out, "{\"index\":%u,\"texCoord\":%u",
                      to->first_map + maps_before(material, row->slot),
                      clv_material_sampler(material, row->slot)->uv_set);
    if (row->factor)
        clv_stream_printf(to->out, ",\"%s\":%.7g", row->factor, number_at(material, row->offset));
    const clv_texture_ref *ref =
        row->slot < CLV_COLOR_SLOT_COUNT ? NULL : clv_material_texture_ref(material, row->slot);
    if (ref && !clv_same_transform(ref->transform, clv_no_transform.transform))
        describe_transform(to, ref->transform);
    clv_stream_text(to->out, "}");
}

static bool is_owner(const char *owner, const char *other)
{
    return owner && other ? strcmp(owner, other) == 0 : owner == other;
}

// Counts the members of an object that are not at their defaults and, with `prints`, prints them.
static int describe_members(material_writer *to, const char *owner, bool prints)
{
    const clv_material *material = to->material;
    int count = 0;
    for (size_t i = 0; i < CLV_COUNT_OF(clv_gltf_number_keys); i++) {
        const clv_gltf_number_key *row = &clv_gltf_number_keys[i];
        float value = number_at(material, row->offset);
        if (!is_owner(row->owner, owner) || value == number_at(&to->defaults, row->offset) ||
            (count++, !prints))
            continue;
        start_member(to, row->key);
        clv_stream_printf(to->out, "%.7g", value);
    }
    for (size_t i = 0; i < CLV_COUNT_OF(clv_gltf_color_keys); i++) {
        const clv_gltf_number_key *row = &clv_gltf_color_keys[i];
        clv_color color = color_at(material, row->offset),
                  plain = color_at(&to->defaults, row->offset);
        if (!is_owner(row->owner, owner) ||
            (color.r == plain.r && color.g == plain.g && color.b == plain.b) || (count++, !prints))
            continue;
        start_member(to, row->key);
        describe_linear(color, to->out);
        clv_stream_text(to->out, "]");
    }
    for (size_t i = 0; i < CLV_COUNT_OF(clv_gltf_texture_keys); i++) {
        const clv_gltf_texture_key *row = &clv_gltf_texture_keys[i];
        // The roughness has named the texture that it shares with the metalness.
        if (!is_owner(row->owner, owner) || row->slot == CLV_SLOT_METALLIC ||
            clv_material_sampler(material, row->slot)->texture == CLV_NONE)
            continue;
        count++;
        if (prints)
            describe_map(to, row);
    }
    return count;
}

static void describe_extensions(material_writer *to)
{
    const clv_material *material = to->material;
    int count = 0;
    for (int i = 0; i <= UNLIT; i++) {
        if (material->unlit ? i != UNLIT : !describe_members(to, extensions[i], false))
            continue;
        to->used |= 1U << i;
        clv_stream_printf(to->out, "%s\"%s\":{", count++ ? "," : ",\"extensions\":{",
                          extensions[i]);
        to->comma = "";
        describe_members(to, extensions[i], true);
        if (i == ANISOTROPY)
            clv_stream_printf(to->out, ",\"anisotropyRotation\":%.7g",
                              material->anisotropy_angle * CLV_PI / 180);
        clv_stream_text(to->out, "}");
    }
    if (material->lightmap.texture != CLV_NONE && !material->unlit) {
        to->used |= 1U << LIGHTMAP;
        clv_stream_printf(to->out, "%s\"%s\":{\"index\":%u,\"texCoord\":%u,\"intensity\":%g}",
                          count++ ? "," : ",\"extensions\":{", extensions[LIGHTMAP],
                          to->first_map + maps_before(material, CLV_SLOT_LIGHTMAP),
                          material->lightmap.uv_set, CLV_LIGHTMAP_INTENSITY);
    }
    clv_stream_text(to->out, count ? "}" : "");
}

static void describe_name(const char *name, clv_stream *out)
{
    clv_label label = clv_label_of(name ? name : "", "");
    clv_stream_text(out, "\"name\":\"");
    for (const char *at = label.text; *at; at++) {
        if (*at == '"' || *at == '\\')
            clv_stream_text(out, "\\");
        clv_stream_bytes(out, at, 1);
    }
    clv_stream_text(out, "\"");
}

static void describe_material(material_writer *to)
{
    const clv_material *material = to->material;
    clv_stream *out = to->out;
    clv_stream_text(out, "{");
    describe_name(material->name, out);
    clv_stream_text(out, ",\"" CLV_GLTF_BASE "\":{\"baseColorFactor\":");
    describe_linear(material->color, out);
    clv_stream_printf(out, ",%.7g]", material->color.a);
    to->comma = ",";
    describe_members(to, CLV_GLTF_BASE, true);
    clv_stream_text(out, "},\"emissiveFactor\":");
    describe_linear(material->emissive, out);
    clv_stream_text(out, "]");
    describe_members(to, NULL, true);
    if (material->color.a < 1 || material->alpha == CLV_ALPHA_BLEND)
        clv_stream_text(out, ",\"alphaMode\":\"BLEND\"");
    else if (material->alpha == CLV_ALPHA_CUTOUT)
        clv_stream_printf(out, ",\"alphaMode\":\"MASK\",\"alphaCutoff\":%.7g", material->cutoff);
    describe_extensions(to);
    clv_stream_printf(out, ",\"doubleSided\":%s}", material->double_sided ? "true" : "false");
}

static void describe_texture(clv_sampler sampler, uint32_t index, clv_stream *out)
{
    clv_stream_printf(out, "{\"source\":%u,\"sampler\":%u}", sampler.texture, index);
}

static void describe_sampler(clv_sampler sampler, uint32_t index, clv_stream *out)
{
    (void)index;
    int near = sampler.filter == CLV_FILTER_NEAREST ? NEAREST : LINEAR;
    bool mipmaps = sampler.filter == CLV_FILTER_AUTO || sampler.filter == CLV_FILTER_TRILINEAR;
    clv_stream_printf(out, "{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}", near,
                      mipmaps ? LINEAR_MIPMAP_LINEAR : near, wraps[sampler.wrap_u],
                      wraps[sampler.wrap_v]);
}

static void list_maps(const clv_model *model, const char *key,
                      void (*describe)(clv_sampler, uint32_t, clv_stream *), clv_stream *out)
{
    uint32_t next = 0;
    clv_stream_printf(out, ",\"%s\":[", key);
    for (size_t i = 0; i < CLV_SLOT_COUNT * model->materials.count; i++) {
        const clv_material *material = &model->materials.items[i / CLV_SLOT_COUNT];
        clv_sampler sampler = *clv_material_sampler(material, i % CLV_SLOT_COUNT);
        if (sampler.texture != CLV_NONE) {
            clv_stream_text(out, comma_unless_first(next));
            describe(sampler, next++, out);
        }
    }
    clv_stream_text(out, "]");
}

void clv_gltf_describe_materials(const clv_model *model, clv_stream *out)
{
    material_writer to = {out, .defaults = clv_material_default()};
    to.defaults.metallic = to.defaults.roughness = 1;
    clv_stream_text(out, ",\"materials\":[");
    for (size_t i = 0; i < model->materials.count; i++) {
        clv_stream_text(out, comma_unless_first(i));
        to.material = &model->materials.items[i];
        describe_material(&to);
        to.first_map += maps_before(to.material, CLV_SLOT_COUNT);
    }
    clv_stream_text(out, "]");
    for (size_t i = 0, listed = 0; i < CLV_COUNT_OF(extensions); i++)
        if (to.used >> i & 1)
            clv_stream_printf(out, "%s\"%s\"", listed++ ? "," : ",\"extensionsUsed\":[",
                              extensions[i]);
    clv_stream_text(out, to.used ? "]" : "");
    if (to.first_map) {
        list_maps(model, "textures", describe_texture, out);
        list_maps(model, "samplers", describe_sampler, out);
    }
}
