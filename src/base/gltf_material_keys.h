// Where glTF keeps each member of a material, for the reader and the writer alike.
#ifndef CLV_BASE_GLTF_MATERIAL_KEYS_H
#define CLV_BASE_GLTF_MATERIAL_KEYS_H

#include "base/material_tables.h"

// The object of a material that holds a key: NULL for the material itself, one of these, or an
// extension.
#define CLV_GLTF_BASE "pbrMetallicRoughness"
#define CLV_GLTF_GLOSSY "KHR_materials_pbrSpecularGlossiness"

typedef struct clv_gltf_number_key {
    const char *owner, *key;
    size_t offset; // Of a float in clv_material, or of a clv_color.
    double least, most;
} clv_gltf_number_key;

static const clv_gltf_number_key clv_gltf_number_keys[] = {
    {CLV_GLTF_BASE, "metallicFactor", offsetof(clv_material, metallic), 0, 1},
    {CLV_GLTF_BASE, "roughnessFactor", offsetof(clv_material, roughness), 0, 1},
    {"KHR_materials_emissive_strength", "emissiveStrength",
     offsetof(clv_material, emissive_strength), 0, FLT_MAX},
    {"KHR_materials_ior", "ior", offsetof(clv_material, ior), 0, FLT_MAX},
    {"KHR_materials_specular", "specularFactor", offsetof(clv_material, specular), 0, 1},
    {"KHR_materials_transmission", "transmissionFactor", offsetof(clv_material, transmission), 0,
     1},
    {"KHR_materials_volume", "thicknessFactor", offsetof(clv_material, thickness), 0, FLT_MAX},
    {"KHR_materials_volume", "attenuationDistance", offsetof(clv_material, attenuation_distance), 0,
     FLT_MAX},
    {"KHR_materials_clearcoat", "clearcoatFactor", offsetof(clv_material, clearcoat), 0, 1},
    {"KHR_materials_clearcoat", "clearcoatRoughnessFactor",
     offsetof(clv_material, clearcoat_roughness), 0, 1},
    {"KHR_materials_sheen", "sheenRoughnessFactor", offsetof(clv_material, sheen_roughness), 0, 1},
    {"KHR_materials_iridescence", "iridescenceFactor", offsetof(clv_material, iridescence), 0, 1},
    {"KHR_materials_iridescence", "iridescenceIor", offsetof(clv_material, iridescence_ior), 1,
     FLT_MAX},
    {"KHR_materials_iridescence", "iridescenceThicknessMinimum",
     offsetof(clv_material, iridescence_thickness_min), 0, FLT_MAX},
    {"KHR_materials_iridescence", "iridescenceThicknessMaximum",
     offsetof(clv_material, iridescence_thickness_max), 0, FLT_MAX},
    {"KHR_materials_anisotropy", "anisotropyStrength", offsetof(clv_material, anisotropy), 0, 1},
};

static const clv_gltf_number_key clv_gltf_color_keys[] = {
    {"KHR_materials_specular", "specularColorFactor", offsetof(clv_material, specular_color), 0,
     1e12},
    {"KHR_materials_volume", "attenuationColor", offsetof(clv_material, attenuation_color), 0, 1},
    {"KHR_materials_sheen", "sheenColorFactor", offsetof(clv_material, sheen_color), 0, 1},
};

typedef struct clv_gltf_texture_key {
    const char *owner, *key;
    clv_slot slot;
    const char *factor; // A number that stands beside the texture's index, and where it goes.
    size_t offset;
} clv_gltf_texture_key;

// The first that wants a set of texture coordinates to itself gets it.
static const clv_gltf_texture_key clv_gltf_texture_keys[] = {
    {CLV_GLTF_BASE, "baseColorTexture", .slot = CLV_SLOT_COLOR},
    {CLV_GLTF_GLOSSY, "diffuseTexture", .slot = CLV_SLOT_COLOR},
    {NULL, "emissiveTexture", .slot = CLV_SLOT_EMISSIVE},
    {NULL, "normalTexture", CLV_SLOT_NORMAL, "scale", offsetof(clv_material, normal_scale)},
    {CLV_GLTF_BASE, "metallicRoughnessTexture", .slot = CLV_SLOT_ROUGHNESS},
    {CLV_GLTF_BASE, "metallicRoughnessTexture", .slot = CLV_SLOT_METALLIC},
    {CLV_GLTF_GLOSSY, "specularGlossinessTexture", .slot = CLV_SLOT_ROUGHNESS},
    {CLV_GLTF_GLOSSY, "specularGlossinessTexture", .slot = CLV_SLOT_SPECULAR_COLOR},
    {NULL, "occlusionTexture", CLV_SLOT_OCCLUSION, "strength",
     offsetof(clv_material, occlusion_strength)},
    {"KHR_materials_specular", "specularTexture", .slot = CLV_SLOT_SPECULAR},
    {"KHR_materials_specular", "specularColorTexture", .slot = CLV_SLOT_SPECULAR_COLOR},
    {"KHR_materials_transmission", "transmissionTexture", .slot = CLV_SLOT_TRANSMISSION},
    {"KHR_materials_volume", "thicknessTexture", .slot = CLV_SLOT_THICKNESS},
    {"KHR_materials_clearcoat", "clearcoatTexture", .slot = CLV_SLOT_CLEARCOAT},
    {"KHR_materials_clearcoat", "clearcoatRoughnessTexture", .slot = CLV_SLOT_CLEARCOAT_ROUGHNESS},
    {"KHR_materials_clearcoat", "clearcoatNormalTexture", CLV_SLOT_CLEARCOAT_NORMAL, "scale",
     offsetof(clv_material, clearcoat_normal_scale)},
    {"KHR_materials_sheen", "sheenColorTexture", .slot = CLV_SLOT_SHEEN_COLOR},
    {"KHR_materials_sheen", "sheenRoughnessTexture", .slot = CLV_SLOT_SHEEN_ROUGHNESS},
    {"KHR_materials_iridescence", "iridescenceTexture", .slot = CLV_SLOT_IRIDESCENCE},
    {"KHR_materials_iridescence", "iridescenceThicknessTexture",
     .slot = CLV_SLOT_IRIDESCENCE_THICKNESS},
    {"KHR_materials_anisotropy", "anisotropyTexture", .slot = CLV_SLOT_ANISOTROPY},
};

// This extension is a texture, and an `intensity` that multiplies it in linear light. Here a texel
// of 128 is full light, which is (255 / 128) to the power of the gamma.
#define CLV_GLTF_LIGHTMAP "MOZ_lightmap"
#define CLV_LIGHTMAP_GAMMA 2.2
#define CLV_LIGHTMAP_INTENSITY 4.555

#endif
