// What each texture does, and which way a normal map leans.
#include "base/material_tables.h"
#include "kit.h"

static clv_material everything(void)
{
    clv_material it = clv_material_default();
    it.color = (clv_color){0.9F, 0.6F, 0.3F, 1};
    it.metallic = it.transmission = it.clearcoat = it.clearcoat_roughness = it.anisotropy = 0.5F;
    it.sheen_roughness = it.iridescence = 0.8F;
    it.sheen_color = GREY(0.5F);
    it.specular_color = GREY(2);
    it.thickness = it.attenuation_distance = 1;
    it.attenuation_color = GREY(0.5F);
    it.iridescence_thickness_min = 0;
    return it;
}

static clv_image ball_of(stage *s, const clv_material *material)
{
    add_sun(s, XYZ(1, 1, 1), 1);
    stage_material(s, material);
    stage_shape(s, CLV_SPHERE, 24, stage_place(1.9, ORIGIN, ORIGIN));
    return shoot(s, lit_view());
}

LOOP_TEST(a_texture_multiplies_its_number_by_its_channel, 10)
{
    static const struct {
        clv_slot slot;
        int channel;
        size_t number;
    } cases[] = {
#define CASE(slot, channel, member) {CLV_SLOT_##slot, channel, offsetof(clv_material, member)}
        CASE(ROUGHNESS, 1, roughness),
        CASE(METALLIC, 2, metallic),
        CASE(SPECULAR, 3, specular),
        CASE(TRANSMISSION, 0, transmission),
        CASE(THICKNESS, 1, thickness),
        CASE(CLEARCOAT, 0, clearcoat),
        CASE(CLEARCOAT_ROUGHNESS, 1, clearcoat_roughness),
        CASE(SHEEN_ROUGHNESS, 3, sheen_roughness),
        CASE(IRIDESCENCE, 0, iridescence),
        CASE(IRIDESCENCE_THICKNESS, 1, iridescence_thickness_max),
    };
    int texel[4] = {255, 255, 255, 255};
    texel[cases[_i].channel] = 102;
    stage *s = lit_stage(1);
    clv_material plain = everything(), mapped = plain, scaled = plain;
    clv_material_sampler(&mapped, cases[_i].slot)->texture =
        add_texel(s, texel[0], texel[1], texel[2], texel[3]);
    *(float *)((char *)&scaled + cases[_i].number) *= 0.4F;
    clv_image picture = ball_of(s, &mapped);
    assert_close(picture, ball_of(lit_stage(1), &scaled), 1);
    ck_assert(pictures_differ(picture, ball_of(lit_stage(1), &plain)));
}

TEST(occlusion_dims_the_environment_and_not_the_lights)
{
    stage *s = lit_stage(1);
    clv_material it = everything(), open = it;
    it.occlusion_texture.sampler.texture = add_texel(s, 51, 255, 255, 255);
    it.occlusion_strength = 0.5F;
    assert_close(ball_of(s, &it), ball_of(lit_stage(0.6F), &open), 1);
}

enum {
    PLAIN,
    FILE_TANGENTS,
    MIRRORED_UVS,
    MIRRORED_NODE,
    TURNED_TEXTURE,
    FROM_BEHIND,
    SECOND_UVS,
    WAYS
};

static void add_square(stage *s, const float *normals, int way)
{
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    static const float upright[] = {0, 1, 1, 1, 1, 0, 0, 0}, mirrored[] = {1, 1, 0, 1, 0, 0, 1, 0};
    static const float tangents[] = {0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1, 0, 1, 0, -1};
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 4;
    def.positions = positions;
    def.normals = normals;
    def.uvs = way == MIRRORED_UVS ? mirrored : upright;
    def.second_uvs = mirrored;
    def.tangents = way == FILE_TANGENTS ? tangents : NULL;
    def.face_sizes = &def.vertex_count;
    def.face_count = 1;
    stage_mesh(s, &def,
               clv_affine_place(XYZ(way == MIRRORED_NODE ? -1 : 1, 1, 1),
                                XYZ(0, way == FROM_BEHIND ? 180 : 0, 0), ORIGIN));
}

// The texel is (0.6, 0.2, 0.77): to the right, and a little up. A container keeps its own
// coordinates.
LOOP_TEST(a_normal_map_leans_as_the_texture_lies, 2 * WAYS)
{
    static const float leans[WAYS][2] = {{0.6F, 0.2F},  {0.2F, 0.6F},  {-0.6F, 0.2F}, {-0.6F, 0.2F},
                                         {-0.2F, 0.6F}, {0.6F, -0.2F}, {-0.6F, 0.2F}};
    int way = _i % WAYS;
    stage *mapped = lit_stage(0.7F), *bent = lit_stage(0.7F);
    clv_material it = clv_material_default();
    stage_material(bent, &it);
    float x = leans[way][0], y = leans[way][1], z = 0.7725F;
    add_square(bent, (float[]){x, y, z, x, y, z, x, y, z, x, y, z}, PLAIN);
    it.normal_texture.sampler.texture = add_texel(mapped, 204, 153, 226, 255);
    it.normal_texture.sampler.uv_set = way == SECOND_UVS;
    if (way == TURNED_TEXTURE)
        memcpy(it.normal_texture.transform, (float[]){0, -3, 0, 3, 0, 0}, sizeof(float[6]));
    stage_material(mapped, &it);
    bool mirrors_container = _i >= WAYS && way == MIRRORED_NODE;
    stage_enter(mapped, clv_affine_place(XYZ(mirrors_container ? -1 : 1, 1, 1), ORIGIN, ORIGIN),
                _i >= WAYS);
    add_square(mapped, NULL, mirrors_container ? PLAIN : way);
    assert_close(shoot(mapped, lit_view()), shoot(bent, lit_view()), 1);
}
