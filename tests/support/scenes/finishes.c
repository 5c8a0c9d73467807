// A ball of each physically based finish, before a chequered wall.
#include "support/scenes/gallery.h"

enum { COLUMNS = 4, FINISHES = 12 };

static clv_material finish(int number, clv_texture_id stripes, clv_texture_id bumps)
{
    clv_material it = clv_material_default();
    it.color = (clv_color){0.95F, 0.7F, 0.3F, 1};
    it.roughness = number == 0 || number >= 8 ? 0.05F : 0.35F;
    it.metallic = number < 4 ? 1 : 0;
    it.transmission = number >= 8 && number < 11 ? 1 : 0;
    it.double_sided = number != 9;
    if (number == 1) {
        it.anisotropy = 0.8F;
        it.anisotropy_angle = 30;
    } else if (number == 2) {
        it.metallic_texture.sampler.texture = it.roughness_texture.sampler.texture = stripes;
        it.occlusion_texture.sampler.texture = stripes;
    } else if (number == 3 || number == 4) {
        it.normal_texture.sampler.texture = bumps;
        it.normal_texture.transform[0][0] = 2;
        it.clearcoat = (float)(number - 3);
    } else if (number == 5) {
        it.color = (clv_color){0.05F, 0.05F, 0.25F, 1};
        it.sheen_color = (clv_color){0.5F, 0.6F, 1, 1};
        it.sheen_roughness = 0.5F;
    } else if (number == 6) {
        it.color = (clv_color){0, 0, 0, 1};
        it.specular_color = (clv_color){2, 1, 0.5F, 1};
        it.specular_color_texture.sampler.texture = stripes;
    } else if (number == 7) {
        it.emissive = (clv_color){1, 0.2F, 0.1F, 1};
        it.emissive_strength = 3;
        it.emissive_texture.texture = stripes;
    } else if (number == 9) {
        it.color = (clv_color){1, 1, 1, 1};
        it.thickness = it.attenuation_distance = 1;
        it.attenuation_color = (clv_color){0.3F, 0.7F, 0.9F, 1};
    } else if (number == 10) {
        it.transmission_texture.sampler.texture = stripes;
    } else if (number == 11) {
        it.color = (clv_color){0.2F, 0.2F, 0.2F, 1};
        it.iridescence = 1;
        it.iridescence_ior = 1.9F;
    }
    return it;
}

void look_finishes(stage *s)
{
    clv_texture_id stripes =
        stage_chequer(s, 6, 4, (clv_color){1, 1, 1, 1}, (clv_color){0.4F, 0.5F, 0, 1});
    clv_texture_id bumps = stage_chequer(s, 6, 4, (clv_color){0.3F, 0.5F, 0.95F, 1},
                                         (clv_color){0.6F, 0.7F, 0.95F, 1});
    clv_material wall = clv_material_default();
    wall.texture.texture = stripes;
    stage_material(s, &wall);
    stage_square(s, stage_place(1.6, XYZ(0, 0, 0), XYZ(-0.6, -0.7, -0.6)));
    for (int i = 0; i < FINISHES; i++) {
        int row = i / COLUMNS, column = i % COLUMNS;
        clv_material material = finish(i, stripes, bumps);
        stage_material(s, &material);
        stage_shape(s, CLV_SPHERE, 16,
                    stage_place(1.1, XYZ(20, 0, 0), XYZ(1.2 * column - 1.8, 1.2 - 1.2 * row, 0)));
    }
}

// A blue sky over brown ground, a sun, and a lamp.
void look_finishes_outdoors(stage *s)
{
    enum { WIDTH = 32, HEIGHT = 16 };
    float pixels[HEIGHT][WIDTH][3];
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        memcpy(pixels[i / WIDTH][i % WIDTH],
               i == 4 * WIDTH + 27      ? (float[]){60, 55, 45}
               : i < WIDTH * HEIGHT / 2 ? (float[]){0.4F, 0.6F, 1}
                                        : (float[]){0.25F, 0.2F, 0.1F},
               sizeof pixels[0][0]);
    stage_require(s, clv_environment_set(s->scene, pixels[0][0], WIDTH, HEIGHT, &s->error));
    clv_light lamp = clv_light_default();
    lamp.type = CLV_POINT;
    lamp.position = XYZ(3, -1, 3);
    lamp.intensity = 0.4F;
    stage_require(s, clv_light_add(s->scene, &lamp, &s->error) != CLV_NONE);
    look_finishes(s);
}

// A box and a pane of glass, under a lamp between them.
void look_shadows(stage *s)
{
    stage_color(s, (clv_color){0.8F, 0.8F, 0.7F, 1});
    stage_shape(s, CLV_BOX, 0, stage_place(0.7, XYZ(0, 20, 0), XYZ(-0.4, -0.15, 0)));
    clv_material glass = finish(8, CLV_NONE, CLV_NONE);
    stage_material(s, &glass);
    stage_square(s, stage_place(0.4, XYZ(-50, 0, 0), XYZ(0.6, 0, 0)));
    clv_light lamp = clv_light_default();
    lamp.type = CLV_POINT;
    lamp.position = XYZ(0.2, 0.9, 0.2);
    lamp.intensity = 0.5F;
    stage_require(s, clv_light_add(s->scene, &lamp, &s->error) != CLV_NONE);
}
