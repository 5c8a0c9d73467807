// The kernels against a plain shader in doubles, which integrates where they use fits and tables.
#include "kit.h"

enum { STEPS = 64 };

typedef struct plain_material {
    clv_vec3 color; // Linear.
    double roughness, metallic, clearcoat;
} plain_material;

// Pi times distribution times visibility, for a normal along z.
static double ggx(double roughness, clv_vec3 eye, clv_vec3 light)
{
    double a2 = pow(roughness, 4), along = clv_normalize(clv_add(eye, light)).z;
    double masking = light.z * sqrt(eye.z * eye.z * (1 - a2) + a2) +
                     eye.z * sqrt(light.z * light.z * (1 - a2) + a2);
    return a2 / pow(along * along * (a2 - 1) + 1, 2) * 0.5 / masking;
}

static double schlick(double f0, clv_vec3 eye, clv_vec3 light)
{
    return f0 + (1 - f0) * pow(1 - clv_dot(eye, clv_normalize(clv_add(eye, light))), 5);
}

// One of STEPS x STEPS directions that are spread by the cosine.
static clv_vec3 sample_direction(int index)
{
    int ring = index / STEPS;
    double radius = sqrt((ring + 0.5) / STEPS),
           turn = 2 * CLV_PI * (index % STEPS + ring * 0.382) / STEPS;
    return XYZ(radius * cos(turn), radius * sin(turn), sqrt(1 - radius * radius));
}

static double albedo(double f0, double roughness, clv_vec3 eye)
{
    double sum = 0;
    for (int i = 0; i < STEPS * STEPS; i++)
        sum += ggx(roughness, eye, sample_direction(i)) * schlick(f0, eye, sample_direction(i));
    return sum / (STEPS * STEPS);
}

typedef struct plain_shader {
    plain_material material;
    clv_vec3 eye;
    double whole, non_metal, coat; // Albedos: of a perfect mirror, and of the two non-metals.
} plain_shader;

static plain_shader shader_for(plain_material material, clv_vec3 eye)
{
    return (plain_shader){material, eye, albedo(1, material.roughness, eye),
                          albedo(0.04, material.roughness, eye),
                          schlick(0.04, eye, XYZ(-eye.x, -eye.y, eye.z))};
}

// Pi times the BRDF. Light that is masked comes out after all, tinted once more.
static double reflected(const plain_shader *shader, int channel, clv_vec3 light)
{
    const plain_material *it = &shader->material;
    double color = clv_component(it->color, channel), lobe = ggx(it->roughness, shader->eye, light);
    double again = 1 / shader->whole - 1;
    double metal = lobe * schlick(color, shader->eye, light) * (1 + color * again);
    double non_metal = lobe * schlick(0.04, shader->eye, light) * (1 + 0.04 * again) +
                       color * (1 - shader->non_metal * (1 + 0.04 * again));
    double coat = it->clearcoat * shader->coat;
    return (non_metal + (metal - non_metal) * it->metallic) * (1 - coat) +
           coat * ggx(0.4, shader->eye, light);
}

static plain_material random_material(uint64_t *random, int number)
{
    return (plain_material){
        XYZ(test_uniform(random, 0.05, 0.9), test_uniform(random, 0.05, 0.9), 0.5),
        test_uniform(random, 0.35, 1), number % 3 / 2.0, number % 4 == 0};
}

// A square that faces +z, and a view of it from `eye`.
static clv_view stage_sample(stage *s, plain_material plain, clv_vec3 eye)
{
    clv_material material = clv_material_default();
    material.color =
        (clv_color){(float)clv_srgb_encode(plain.color.x), (float)clv_srgb_encode(plain.color.y),
                    (float)clv_srgb_encode(plain.color.z), 1};
    material.roughness = (float)plain.roughness;
    material.metallic = (float)plain.metallic;
    material.clearcoat = (float)plain.clearcoat;
    material.clearcoat_roughness = 0.4F;
    stage_material(s, &material);
    stage_square(s, stage_at(ORIGIN));
    clv_view view = lit_view();
    *(clv_camera *)view.camera = stage_camera(clv_scale(eye, 3), ORIGIN);
    return view;
}

static clv_vec3 random_direction(uint64_t *random, double slope)
{
    return clv_normalize(
        XYZ(test_uniform(random, -slope, slope), test_uniform(random, -slope, slope), 1));
}

LOOP_TEST(a_light_is_reflected_as_the_plain_shader_says, 24)
{
    uint64_t random = (uint64_t)_i;
    clv_vec3 eye = random_direction(&random, 1), light = random_direction(&random, 1.5);
    plain_shader shader = shader_for(random_material(&random, _i), eye);
    stage *s = lit_stage(0);
    clv_light lamp = clv_light_default();
    lamp.type = _i % 2 ? CLV_POINT : CLV_DIRECTIONAL;
    lamp.position = clv_scale(light, 2);
    lamp.direction = clv_scale(light, -1);
    lamp.inverse_square = true;
    lamp.intensity = _i % 2 ? 2 : 0.5F;
    assert_ok(clv_light_add(s->scene, &lamp, &test_error) != CLV_NONE);
    clv_vec3 wanted = {reflected(&shader, 0, light), reflected(&shader, 1, light),
                       reflected(&shader, 2, light)};
    assert_light(shoot(s, stage_sample(s, shader.material, eye)), clv_scale(wanted, 0.5 * light.z),
                 4);
}

static clv_vec3 sky(clv_vec3 direction)
{
    return XYZ(0.5 + 0.4 * direction.x, 0.5 + 0.4 * direction.y,
               0.2 + 0.6 * direction.z * direction.z);
}

// A round lobe stands in for the true one, which costs a few levels.
LOOP_TEST(an_environment_is_reflected_as_the_plain_shader_says, 6)
{
    uint64_t random = (uint64_t)_i;
    clv_vec3 eye = random_direction(&random, 0.8), sum = ORIGIN;
    plain_shader shader = shader_for(random_material(&random, _i), eye);
    for (int i = 0; i < STEPS * STEPS; i++) {
        clv_vec3 light = sample_direction(i), radiance = sky(light);
        sum = clv_add(sum, XYZ(radiance.x * reflected(&shader, 0, light),
                               radiance.y * reflected(&shader, 1, light),
                               radiance.z * reflected(&shader, 2, light)));
    }
    stage *s = lit_stage(1);
    set_environment(s, 64, 32, sky);
    assert_light(shoot(s, stage_sample(s, shader.material, eye)),
                 clv_scale(sum, 1.0 / (STEPS * STEPS)), 6);
}

static clv_vec3 even_light(clv_vec3 direction)
{
    (void)direction;
    return XYZ(0.5, 0.5, 0.5);
}

// In even light a white thing vanishes, unless its material loses or makes energy.
LOOP_TEST(white_furnace, 2)
{
    stage *s = lit_stage((float)_i);
    clv_light ambient = clv_light_default();
    ambient.type = CLV_AMBIENT;
    ambient.intensity = 0.5F;
    if (_i)
        set_environment(s, 8, 4, even_light);
    else
        assert_ok(clv_light_add(s->scene, &ambient, &test_error) != CLV_NONE);
    clv_material white = clv_material_default();
    clv_material_id id = stage_material(s, &white);
    stage_shape(s, CLV_SPHERE, 24, stage_place(1.9, ORIGIN, ORIGIN));
    clv_view view = lit_view();
    view.background = &GREY((float)clv_srgb_encode(0.5));
    clv_image empty = shoot(lit_stage(1), view);
    uint64_t random = 1;
    for (int i = 0; i < 64; i++) {
        white.roughness = (float)(i % 5) / 4;
        white.metallic = (float)(i % 3) / 2;
        white.ior = (float)test_uniform(&random, 1, 2.5);
        white.specular = (float)test_uniform(&random, 0, 1);
        white.clearcoat = (float)(i >> 2 & 1);
        white.sheen_color = GREY((float)(i >> 3 & 1));
        white.sheen_roughness = white.clearcoat_roughness = (float)test_uniform(&random, 0, 1);
        white.anisotropy = (float)(i >> 4 & 1);
        white.transmission = (float)(i >> 5);
        assert_ok(clv_material_set(s->scene, id, &white, &test_error));
        assert_close(empty, shoot(s, view), 1);
    }
}

static clv_vec3 neutral(clv_vec3 color)
{
    double least = fmin(color.x, fmin(color.y, color.z));
    double offset = least < 0.08 ? least - 6.25 * least * least : 0.04;
    color = clv_sub(color, XYZ(offset, offset, offset));
    double peak = fmax(color.x, fmax(color.y, color.z)), mapped = 1 - 0.24 * 0.24 / (peak - 0.52);
    return peak < 0.76 ? color
                       : clv_lerp(clv_scale(color, mapped / peak), XYZ(mapped, mapped, mapped),
                                  1 - 1 / (0.15 * (peak - mapped) + 1));
}

LOOP_TEST(emission_is_exposed_and_tone_mapped, 6)
{
    stage *s = lit_stage(0);
    clv_material lamp = clv_material_default();
    lamp.emissive = (clv_color){1, 0.6F, 0.3F, 1};
    lamp.emissive_texture.texture = add_texel(s, 64, 64, 64, 255);
    lamp.emissive_strength = (float)(1 << 2 * _i);
    stage_material(s, &lamp);
    stage_square(s, stage_at(ORIGIN));
    clv_view view = lit_view();
    view.exposure = 0.75F;
    clv_vec3 light = clv_scale(XYZ(1, clv_srgb_decode(0.6), clv_srgb_decode(0.3)),
                               clv_srgb_decode(64 / 255.0) * lamp.emissive_strength * 0.75);
    assert_light(shoot(s, view), light, 1);
    view.tonemap = CLV_TONEMAP_NEUTRAL;
    assert_light(shoot(s, view), neutral(light), 1);
}

// The thickness at which a film's two reflections cancel is a quarter of the wavelength within it.
TEST(a_film_of_a_quarter_wave_is_a_coating_against_reflection)
{
    stage *s = lit_stage(1);
    set_environment(s, 8, 4, even_light);
    clv_material lens = clv_material_default();
    lens.color = GREY(0);
    lens.roughness = 0;
    lens.iridescence = 1;
    lens.iridescence_ior = 1.2247F;
    clv_material_id id = stage_material(s, &lens);
    stage_square(s, stage_at(ORIGIN));
    int greens[3];
    for (int quarters = 0; quarters < 3; quarters++) {
        lens.iridescence_thickness_max = (float)quarters * 550 / 4 / lens.iridescence_ior;
        assert_ok(clv_material_set(s->scene, id, &lens, &test_error));
        greens[quarters] = shoot(s, lit_view()).pixels[1];
    }
    ck_assert_int_eq(greens[0], (int)lround(255 * clv_srgb_encode(0.5 * 0.04)));
    ck_assert_int_lt(greens[1], 6);
    ck_assert_int_gt(greens[2], greens[0] - 3);
}

TEST(anisotropy_stretches_a_highlight_along_the_tangent)
{
    int seen[2];
    for (int turned = 0; turned < 2; turned++) {
        stage *s = lit_stage(0);
        add_sun(s, XYZ(0.6, 0, 1), 0.3F);
        clv_material brushed = clv_material_default();
        brushed.metallic = brushed.anisotropy = 1;
        brushed.roughness = 0.3F;
        brushed.anisotropy_angle = 90.0F * (float)turned;
        stage_material(s, &brushed);
        stage_square(s, stage_at(ORIGIN));
        seen[turned] = shoot(s, lit_view()).pixels[0];
    }
    ck_assert_int_gt(seen[0], 200);
    ck_assert_int_lt(seen[1], 40);
}
