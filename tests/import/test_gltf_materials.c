#include "gltf_kit.h"

static const uint32_t texels[] = {0x400000FF, 0xFF00FF00};

// Texture 0 is a file, 1 is embedded, 2 is missing and 3 has a sampler. UV set 1 is all (2, 3).
static const char *write_material(const char *members, const char *sampler)
{
    test_bytes png = test_read(write_png("é x.png", texels, 2)), text = {0};
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "VEC2", 2, "", 2, 3, 2, 3, 2, 3);
    gltf_view(&g, png.data, png.size, "");
    put_text(&text,
             "'images':[{'uri':'%%C3%%A9%%20X.png'},{'bufferView':3},{'uri':'gone.png'}],"
             "'textures':[{'source':0},{'source':1},{'source':2},{'source':0,'sampler':0}],"
             "'samplers':[{%s}],'materials':[{%s}]," ONE_NODE
             "," MESH("'POSITION':0,'TEXCOORD_0':1,'TEXCOORD_1':2", ",'material':0"),
             sampler, members);
    return glb_save(&g, text.data);
}

static model with_material(const char *members)
{
    return load(write_material(members, ""));
}

static clv_material material_of(const char *members)
{
    return with_material(members).pieces[0].material;
}

#define PBR(members) "'pbrMetallicRoughness':{" members "}"
#define HALF_CLEAR PBR("'baseColorFactor':[0.5,0,1,0.5]")
#define EXTENSION(name, members) "'extensions':{'KHR_" name "':{" members "}}"

TEST(gltf_colours_are_encoded_and_alpha_modes_kept_apart)
{
    clv_material material = material_of("'name':'paint'," HALF_CLEAR);
    ck_assert_str_eq(material.name, "paint");
    assert_color(material.color, 0.7354, 0, 1, 1);
    ck_assert(material.alpha == CLV_ALPHA_IGNORE && !material.double_sided && !material.unlit);

    material = material_of("'alphaMode':'BLEND','doubleSided':true," HALF_CLEAR);
    ck_assert(material.alpha == CLV_ALPHA_BLEND && material.color.a == 0.5F &&
              material.double_sided);

    material = material_of("'alphaMode':'MASK','alphaCutoff':0.25," HALF_CLEAR);
    ck_assert(material.alpha == CLV_ALPHA_CUTOUT && material.color.a == 1 &&
              material.cutoff == 0.5F);
    ck_assert(material_of("'alphaMode':'MASK','alphaCutoff':0.75," HALF_CLEAR).cutoff > 1);
}

TEST(gltf_material_extensions_are_read)
{
    ck_assert(material_of(EXTENSION("materials_unlit", "")).unlit);
    clv_material it = material_of("'name':'plain'");
    ck_assert(it.metallic == 1 && it.roughness == 1 && it.ior == 1.5F && it.specular == 1);
    it = material_of("'emissiveFactor':[0.5,0,1]," EXTENSION("materials_emissive_strength",
                                                             "'emissiveStrength':20"));
    assert_color(it.emissive, 0.7354, 0, 1, 1);
    ck_assert(it.emissive_strength == 20);
    it = material_of(
        EXTENSION("materials_specular", "'specularFactor':0.5,'specularColorFactor':[4,1,0]"));
    assert_color(it.specular_color, 1.8248, 1, 0, 1);
    ck_assert(it.specular == 0.5F);
    ck_assert(material_of(EXTENSION("materials_ior", "'ior':2")).ior == 2);
    it = material_of(EXTENSION("materials_clearcoat",
                               "'clearcoatFactor':1,'clearcoatRoughnessFactor':0.25,"
                               "'clearcoatNormalTexture':{'index':0,'scale':-2}"));
    ck_assert(it.clearcoat == 1 && it.clearcoat_roughness == 0.25F &&
              it.clearcoat_normal_scale == -2);
    ck_assert_uint_eq(it.clearcoat_normal_texture.sampler.texture, 0);
    it = material_of(
        EXTENSION("materials_sheen", "'sheenColorFactor':[0.5,0,0],'sheenRoughnessFactor':0.5"));
    assert_color(it.sheen_color, 0.7354, 0, 0, 1);
    ck_assert(it.sheen_roughness == 0.5F);
    it = material_of(EXTENSION("materials_iridescence",
                               "'iridescenceFactor':1,'iridescenceThicknessMaximum':500"));
    ck_assert(it.iridescence == 1 && it.iridescence_thickness_min == 100 &&
              it.iridescence_thickness_max == 500);
    it = material_of(EXTENSION("materials_anisotropy",
                               "'anisotropyStrength':0.5,'anisotropyRotation':1.5707963"));
    ck_assert(it.anisotropy == 0.5F && fabsf(it.anisotropy_angle - 90) < 1e-4F);
    it = material_of(
        EXTENSION("materials_volume",
                  "'thicknessFactor':2,'attenuationDistance':3,'attenuationColor':[0.5,1,1]"));
    assert_color(it.attenuation_color, 0.7354, 1, 1, 1);
    ck_assert(it.thickness == 2 && it.attenuation_distance == 3);
}

TEST(specular_glossiness_becomes_a_non_metal_of_any_reflectance)
{
    clv_material it = material_of(EXTENSION(
        "materials_pbrSpecularGlossiness", "'diffuseFactor':[1,0,0,1],'diffuseTexture':{'index':0},"
                                           "'glossinessFactor':0.75,'specularFactor':[1,0.5,0]"));
    assert_color(it.color, 1, 0, 0, 1);
    assert_color(it.specular_color, 1, 0.7354, 0, 1);
    ck_assert(it.texture.texture == 0 && it.roughness == 0.25F && it.metallic == 0 && it.ior == 0);

    model m =
        with_material(EXTENSION("materials_pbrSpecularGlossiness",
                                "'glossinessFactor':0.5,'specularGlossinessTexture':{'index':0}"));
    it = m.pieces[0].material;
    ck_assert(it.roughness == 1);
    ck_assert_uint_eq(texture_of(m, it.roughness_texture.sampler)->texels[0], 0xFFDFDFDF);
    ck_assert_uint_eq(texture_of(m, it.roughness_texture.sampler)->texels[1], 0xFF808080);
    ck_assert(
        !memcmp(texture_of(m, it.specular_color_texture.sampler)->texels, texels, sizeof texels));
}

#define GLASS(members) EXTENSION("materials_transmission", "'transmissionFactor':1" members)

TEST(transmission_leaves_the_colour_and_the_alpha_alone)
{
    clv_material it =
        material_of("'alphaMode':'MASK'," GLASS(",'transmissionTexture':{'index':1}"));
    assert_color(it.color, 1, 1, 1, 1);
    ck_assert(it.alpha == CLV_ALPHA_CUTOUT && it.transmission == 1);
    ck_assert(it.transmission_texture.sampler.texture == 0 && it.texture.texture == CLV_NONE);
}

#define SCALED(scale) EXTENSION("texture_transform", "'offset':[1,0],'scale':" scale)

TEST(each_texture_keeps_its_own_coordinates_and_transform)
{
    model m = with_material(PBR("'baseColorTexture':{'index':0," SCALED(
        "[2,2]") "},'metallicRoughnessTexture':{'index':1}") ",'normalTexture':{'index':1,'scale':"
                                                             "0.5," SCALED("[8,4]") "},"
                                                                                    "'occlusionText"
                                                                                    "ure':{'index':"
                                                                                    "1,'texCoord':"
                                                                                    "1,'strength':"
                                                                                    "0.25}");
    clv_material it = m.pieces[0].material;
    ck_assert(it.normal_scale == 0.5F && it.occlusion_strength == 0.25F);
    const float transform[2][3] = {{4, 0, -3}, {0, 2, 0}};
    for (int i = 0; i < 6; i++)
        ck_assert_float_eq(it.normal_texture.transform[i / 3][i % 3], transform[i / 3][i % 3]);
    ck_assert(it.roughness_texture.transform[0][0] == 0.5F &&
              it.metallic_texture.transform[0][2] == -0.5F);
    ck_assert(it.normal_texture.sampler.uv_set == 0 && it.occlusion_texture.sampler.uv_set == 1);
    assert_uv(m.pieces[0].corners[0].uvs[1], 2, 3);
    load_warned(
        write_material(
            PBR("'baseColorTexture':{'index':0}") ",'normalTexture':{'index':0,'texCoord':1},"
                                                  "'occlusionTexture':{'index':0,'texCoord':2}",
            ""),
        "occlusionTexture");
}

TEST(gltf_images_are_files_or_embedded)
{
    model m = with_material(PBR("'baseColorTexture':{'index':0}") ",'emissiveFactor':[1,1,1],"
                                                                  "'emissiveTexture':{'index':1}");
    clv_material material = m.pieces[0].material;
    ck_assert_mem_eq(texture_of(m, material.texture)->texels, texels, sizeof texels);
    ck_assert_mem_eq(texture_of(m, material.emissive_texture)->texels, texels, sizeof texels);
    ck_assert_str_eq(clv_scene_name(m.scene, CLV_TEXTURES, 0), "é x.png");
    assert_uv(corner_at(m, XYZ(0, 1, 0)).uvs[material.emissive_texture.uv_set], 0, 1);
    load_warned(write_material(PBR("'baseColorTexture':{'index':2}"), ""), "gone.png");
}

TEST(gltf_samplers_give_wraps_and_filters)
{
    static const struct {
        const char *json;
        clv_sampler expected;
    } cases[] = {
        {"", {0, CLV_WRAP_REPEAT, CLV_WRAP_REPEAT, CLV_FILTER_AUTO, 0}},
        {"'wrapS':33071,'magFilter':9728",
         {0, CLV_WRAP_CLAMP, CLV_WRAP_REPEAT, CLV_FILTER_NEAREST, 0}},
        {"'wrapT':33648,'minFilter':9729",
         {0, CLV_WRAP_REPEAT, CLV_WRAP_MIRROR, CLV_FILTER_LINEAR, 0}},
        {"'minFilter':9986", {0, CLV_WRAP_REPEAT, CLV_WRAP_REPEAT, CLV_FILTER_AUTO, 0}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        model m = load(write_material(PBR("'baseColorTexture':{'index':3}"), cases[i].json));
        ck_assert_mem_eq(&m.pieces[0].material.texture, &cases[i].expected, sizeof(clv_sampler));
    }
}

TEST(uv_sets_and_texture_transforms_are_baked)
{
    model m = with_material(PBR("'baseColorTexture':{'index':0," EXTENSION(
        "texture_transform",
        "'offset':[10,20],'scale':[2,3],'rotation':1.5707963") "}") ",'emissiveFactor':[1,1,1],'"
                                                                    "emissiveTexture':{'index':0,'"
                                                                    "texCoord':1}");
    assert_uv(corner_at(m, XYZ(1, 0, 0)).uvs[0], 10, 18);
    assert_uv(corner_at(m, XYZ(0, 1, 0)).uvs[0], 13, 20);
    assert_uv(m.pieces[0].corners[0].uvs[m.pieces[0].material.emissive_texture.uv_set], 2, 3);
    ck_assert_uint_eq(m.scene->textures.count, 1);
    m = with_material(
        PBR("'baseColorTexture':{'index':0," EXTENSION("texture_transform", "'texCoord':1") "}"));
    assert_uv(m.pieces[0].corners[0].uvs[m.pieces[0].material.texture.uv_set], 2, 3);
}

TEST(a_damaged_gltf_material_is_refused_with_its_place)
{
    assert_refused(write_material("'alphaMode':'CLEAR'", ""), CLV_ERROR_FORMAT,
                   "materials[0]: alphaMode: \"CLEAR\" is not one of");
    assert_refused(write_material(PBR("'baseColorFactor':[1,1,1]"), ""), CLV_ERROR_FORMAT,
                   "baseColorFactor must be a list of 4 numbers");
}

TEST(gltf_materials_survive_damage_and_a_lack_of_memory)
{
    const char *path = write_material(
        PBR("'baseColorTexture':{'index':3}") ",'emissiveFactor':[1,1,1],'emissiveTexture':{'index'"
                                              ":"
                                              "2,'texCoord':1}," GLASS(
                                                  ",'transmissionTexture':{'index':1}"),
        "'wrapS':33071");
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}
