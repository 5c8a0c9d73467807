// The numbers, colours and textures that a material has.
//
// A row names a member of clv_material, which is also its key in JSON and in styles, and the tag of
// its record in a .clv file. With a row, a member gets its default, and is checked, read and
// stored. What it does to the light is for src/frame/brdf.c and src/raster/kernel/material.h to
// say.
#ifndef CLV_BASE_MATERIAL_TABLES_H
#define CLV_BASE_MATERIAL_TABLES_H

#include <cleave/scene.h>
#include <float.h>

// Then the default, the least and the most.
#define CLV_MATERIAL_NUMBERS(ROW)                                                                  \
    ROW(roughness, "rghn", 0.6F, 0, 1)                                                             \
    ROW(metallic, "metl", 0, 0, 1)                                                                 \
    ROW(emissive_strength, "emst", 1, 0, FLT_MAX)                                                  \
    ROW(normal_scale, "nrsc", 1, -FLT_MAX, FLT_MAX)                                                \
    ROW(occlusion_strength, "ocst", 1, 0, 1)                                                       \
    ROW(ior, "iofr", 1.5F, 0, FLT_MAX)                                                             \
    ROW(specular, "spec", 1, 0, 1)                                                                 \
    ROW(transmission, "trns", 0, 0, 1)                                                             \
    ROW(thickness, "thck", 0, 0, FLT_MAX)                                                          \
    ROW(attenuation_distance, "atds", 0, 0, FLT_MAX)                                               \
    ROW(clearcoat, "coat", 0, 0, 1)                                                                \
    ROW(clearcoat_roughness, "corg", 0, 0, 1)                                                      \
    ROW(clearcoat_normal_scale, "cons", 1, -FLT_MAX, FLT_MAX)                                      \
    ROW(sheen_roughness, "shrg", 0, 0, 1)                                                          \
    ROW(iridescence, "irid", 0, 0, 1)                                                              \
    ROW(iridescence_ior, "irio", 1.3F, 1, FLT_MAX)                                                 \
    ROW(iridescence_thickness_min, "irmn", 100, 0, FLT_MAX)                                        \
    ROW(iridescence_thickness_max, "irmx", 400, 0, FLT_MAX)                                        \
    ROW(anisotropy, "anis", 0, 0, 1)                                                               \
    ROW(anisotropy_angle, "anan", 0, -FLT_MAX, FLT_MAX)

// Then the default, a grey, and the most that a channel may be.
#define CLV_MATERIAL_COLORS(ROW)                                                                   \
    ROW(specular_color, "spcl", 1, FLT_MAX)                                                        \
    ROW(attenuation_color, "atcl", 1, 1)                                                           \
    ROW(sheen_color, "shcl", 0, 1)

// A texture's row starts with its slot. Every kind of shading reads the colour slots, each of which
// is a clv_sampler.
#define CLV_COLOR_SLOTS(ROW)                                                                       \
    ROW(CLV_SLOT_COLOR, texture, "ctex")                                                           \
    ROW(CLV_SLOT_EMISSIVE, emissive_texture, "etex")                                               \
    ROW(CLV_SLOT_LIGHTMAP, lightmap, "ltex")

// Each is a clv_texture_ref. Neighbours that are one texture, as glTF packs them, are read once.
#define CLV_DETAIL_SLOTS(ROW)                                                                      \
    ROW(CLV_SLOT_ROUGHNESS, roughness_texture, "rgtx")                                             \
    ROW(CLV_SLOT_METALLIC, metallic_texture, "mttx")                                               \
    ROW(CLV_SLOT_OCCLUSION, occlusion_texture, "octx")                                             \
    ROW(CLV_SLOT_NORMAL, normal_texture, "nrtx")                                                   \
    ROW(CLV_SLOT_SPECULAR, specular_texture, "sptx")                                               \
    ROW(CLV_SLOT_SPECULAR_COLOR, specular_color_texture, "sctx")                                   \
    ROW(CLV_SLOT_TRANSMISSION, transmission_texture, "trtx")                                       \
    ROW(CLV_SLOT_THICKNESS, thickness_texture, "thtx")                                             \
    ROW(CLV_SLOT_CLEARCOAT, clearcoat_texture, "cotx")                                             \
    ROW(CLV_SLOT_CLEARCOAT_ROUGHNESS, clearcoat_roughness_texture, "crtx")                         \
    ROW(CLV_SLOT_CLEARCOAT_NORMAL, clearcoat_normal_texture, "cntx")                               \
    ROW(CLV_SLOT_SHEEN_COLOR, sheen_color_texture, "shtx")                                         \
    ROW(CLV_SLOT_SHEEN_ROUGHNESS, sheen_roughness_texture, "srtx")                                 \
    ROW(CLV_SLOT_IRIDESCENCE, iridescence_texture, "irtx")                                         \
    ROW(CLV_SLOT_IRIDESCENCE_THICKNESS, iridescence_thickness_texture, "ittx")                     \
    ROW(CLV_SLOT_ANISOTROPY, anisotropy_texture, "antx")

#define CLV_TEXTURE_SLOTS(ROW) CLV_COLOR_SLOTS(ROW) CLV_DETAIL_SLOTS(ROW)

#define CLV_SLOT_ENUMERATOR(slot, member, tag) slot,
typedef enum clv_slot { CLV_TEXTURE_SLOTS(CLV_SLOT_ENUMERATOR) CLV_SLOT_COUNT } clv_slot;

#define CLV_COLOR_SLOT_COUNT CLV_SLOT_ROUGHNESS

#define CLV_SLOT_NAME(slot, member, tag) #member,
static inline const char *clv_slot_name(clv_slot slot)
{
    static const char *const names[] = {CLV_TEXTURE_SLOTS(CLV_SLOT_NAME)};
    return names[slot];
}

// As with strchr(), the result may be changed only if the material may.
#define CLV_SLOT_OFFSET(slot, member, tag) offsetof(clv_material, member),
static inline clv_sampler *clv_material_sampler(const clv_material *material, clv_slot slot)
{
    static const size_t offsets[] = {CLV_TEXTURE_SLOTS(CLV_SLOT_OFFSET)};
    return (clv_sampler *)((const char *)material + offsets[slot]);
}

// For a detail slot.
static inline clv_texture_ref *clv_material_texture_ref(const clv_material *material, clv_slot slot)
{
    return (clv_texture_ref *)clv_material_sampler(material, slot);
}

#endif
