// Scenes that show materials, lights, layers and cameras.
#include "support/scenes/gallery.h"

#include "scene/texture_effect.h"

static const clv_color white = {1, 1, 1, 1}, slate = {0.2F, 0.25F, 0.35F, 1},
                       orange = {1, 0.55F, 0.1F, 1};

void look_still_life(stage *s)
{
    stage_color(s, (clv_color){0.8F, 0.8F, 0.75F, 1});
    stage_square(s, stage_place(1.6, XYZ(-90, 0, 0), XYZ(0, -0.5, 0)));
    stage_color(s, (clv_color){0.9F, 0.25F, 0.2F, 1});
    stage_shape(s, CLV_SPHERE, 0, stage_place(1.3, ORIGIN, XYZ(0.5, 0.1, 0.4)));
    stage_color(s, (clv_color){0.25F, 0.5F, 0.9F, 1});
    stage_shape(s, CLV_BOX, 0, stage_place(1.1, XYZ(0, 20, 0), XYZ(-0.6, 0.1, 0.2)));
    stage_color(s, (clv_color){0.3F, 0.75F, 0.35F, 1});
    stage_shape(s, CLV_CONE, 0, stage_place(1.5, ORIGIN, XYZ(0.6, 0.3, -0.7)));
}

static void add_lamp(stage *s, clv_light_type type, clv_color color, clv_vec3 position)
{
    clv_light light = clv_light_default();
    light.type = type;
    light.color = color;
    light.position = position;
    light.direction = XYZ(-position.x, -position.y, -position.z);
    light.range = 5;
    light.angle = 25;
    stage_require(s, clv_light_add(s->scene, &light, &s->error) != CLV_NONE);
}

void look_lamps(stage *s)
{
    look_still_life(s);
    clv_settings settings = clv_settings_default();
    settings.environment_intensity = 0;
    stage_require(s, clv_settings_set(s->scene, &settings, &s->error));
    add_lamp(s, CLV_AMBIENT, slate, XYZ(0, 1, 0));
    add_lamp(s, CLV_DIRECTIONAL, (clv_color){0.2F, 0.4F, 0.6F, 1}, XYZ(3, 1, -1));
    add_lamp(s, CLV_POINT, orange, XYZ(-1, 0.2, 1.4));
    add_lamp(s, CLV_SPOT, white, XYZ(1.5, 2, 1));
}

static clv_material chequered(stage *s, int cells, int texels, clv_color first, clv_color second)
{
    clv_material material = clv_material_default();
    material.texture.texture = stage_chequer(s, cells, texels, first, second);
    return material;
}

// A square over which the first uvs run from `low` to `high`, and the second from 0 to 1.
static void add_tiled_square(stage *s, float low, float high, clv_affine place)
{
    static const float positions[] = {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0};
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 4;
    def.positions = positions;
    def.uvs = (float[]){low, high, high, high, high, low, low, low};
    def.second_uvs = (float[]){0, 1, 1, 1, 1, 0, 0, 0};
    def.face_sizes = &def.vertex_count;
    def.face_count = 1;
    stage_mesh(s, &def, place);
}

void look_floor(stage *s)
{
    clv_material floor = chequered(s, 2, 4, white, slate);
    stage_material(s, &floor);
    add_tiled_square(s, 0, 60, stage_place(30, XYZ(-90, 0, 0), XYZ(0, 1.2, 0)));
}

// One of six places that face +z, in two rows.
static clv_affine tile(int index, double degrees)
{
    return stage_place(0.8, XYZ(0, degrees, 0),
                       XYZ(1.8 * (index % 3 - 1), index < 3 ? 0.9 : -0.9, 0));
}

void look_wraps(stage *s)
{
    clv_material material = chequered(s, 2, 3, orange, slate);
    for (int i = 0; i < 6; i++) {
        material.texture.wrap_u = (clv_wrap)(i % 3);
        material.texture.wrap_v = (clv_wrap)((i + i / 3) % 3);
        material.texture.filter = i < 3 ? CLV_FILTER_NEAREST : CLV_FILTER_LINEAR;
        stage_material(s, &material);
        add_tiled_square(s, -1, 2, tile(i, 0));
    }
}

void look_materials(stage *s)
{
    clv_material materials[6];
    for (int i = 0; i < 3; i++) {
        materials[i] = chequered(s, 2, 2, orange, BLUE(0));
        materials[i].alpha = (clv_alpha)i;
    }
    materials[3] = materials[4] = materials[5] = clv_material_default();
    materials[3].color = slate;
    materials[3].emissive = orange;
    materials[3].emissive_texture.texture = stage_chequer(s, 2, 8, white, slate);
    materials[4] = chequered(s, 2, 8, white, orange);
    materials[4].lightmap.texture = stage_chequer(s, 2, 1, (clv_color){0.6F, 0.6F, 0.6F, 1}, slate);
    materials[4].lightmap.wrap_u = materials[4].lightmap.wrap_v = CLV_WRAP_CLAMP;
    materials[4].lightmap.uv_set = 1;
    materials[5].back = stage_color(s, GREEN(1));
    for (int i = 0; i < 6; i++) {
        stage_material(s, &materials[i]);
        add_tiled_square(s, 0, 2, tile(i, i == 5 ? 160 : 0));
    }
    stage_color(s, (clv_color){0.6F, 0.7F, 0.8F, 1});
    stage_square(s, clv_affine_place(XYZ(3, 0.4, 1), ORIGIN, XYZ(0, 1, -0.5)));
}

// Square tiles and others, under lightmaps that are coarse or fine, darken and overbrighten.
void look_lightmaps(stage *s)
{
    for (int i = 0; i < 6; i++) {
        int texels = i % 2 ? 3 : 32;
        clv_material material = chequered(s, 2, texels, slate, orange);
        material.color = i == 2 ? (clv_color){0.5F, 0.8F, 1, 1} : white;
        material.lightmap = (clv_sampler){stage_chequer(s, 2 + 3 * (i / 2), 1, white, slate),
                                          CLV_WRAP_CLAMP, CLV_WRAP_CLAMP, CLV_FILTER_LINEAR, 1};
        if (i >= 3) {
            material.emissive = (clv_color){0.1F, 0.9F, 0.5F, 1};
            material.emissive_texture.texture = stage_chequer(s, 2, texels, white, RED(1));
        }
        stage_material(s, &material);
        add_tiled_square(s, 0, 2, tile(i, 20));
    }
}

// Three skies, a liquid, a flip book and a light style, in fog.
void look_level(stage *s)
{
    const clv_color veil = {1, 1, 1, 0.25F};
    clv_texture_id coarse = stage_chequer(s, 2, 16, slate, orange);
    clv_texture_id fine = stage_chequer(s, 5, 3, veil, BLUE(1));
    const clv_texture_id sides[CLV_SKY_SIDES] = {coarse, fine, fine, coarse, coarse, fine};
    const clv_cloud_layer clouds[] = {{coarse, CLV_CLOUD_OPAQUE, {9, 9}, {0.1F, 0.2F}},
                                      {fine, CLV_CLOUD_OVER, {7, 5}, {0.3F, 0}},
                                      {coarse, CLV_CLOUD_MULTIPLY, {3, 3}, {0, 0}},
                                      {fine, CLV_CLOUD_ADD, {2, 2}, {0, 1}}};
    const clv_styled_light lights[] = {
        {9, {40, 40, 40}, 0}, {9, {200, 0, 0}, 1}, {27, {0, 90, 0}, 1}};
    const clv_texture_effect effects[] = {
        {.sides = sides, .side_count = CLV_SKY_SIDES},
        {.clouds = clouds, .cloud_count = 2},
        {.clouds = clouds, .cloud_count = 4, .cloud_height = 4096},
        {.warp = 0.125F, .scroll = {0.5F, 0}},
        {.frames = sides, .frame_count = 3, .frame_rate = 5},
        {.lights = lights, .light_count = 3, .patterns = ",abcdz"}};
    for (int i = 0; i < 6; i++) {
        clv_material material = chequered(s, 4, 2, slate, white);
        material.unlit = true;
        stage_require(
            s, clv_texture_set_effect(s->scene, material.texture.texture, &effects[i], &s->error));
        stage_material(s, &material);
        add_tiled_square(s, 0, 2, tile(i, i ? 20 : 45));
    }
    clv_settings settings = clv_settings_default();
    settings.fog_density = 0.12F;
    settings.sky_fog = 0.25F;
    settings.fog_color = (clv_color){0.2F, 0.6F, 0.3F, 1};
    stage_require(s, clv_settings_set(s->scene, &settings, &s->error));
}

void look_blends(stage *s)
{
    clv_material material = chequered(s, 4, 8, (clv_color){0.7F, 0.7F, 0.7F, 1}, slate);
    stage_material(s, &material);
    stage_square(s, stage_place(3, ORIGIN, XYZ(0, 0, -0.3)));
    material = clv_material_default();
    material.color = orange;
    for (int i = 0; i < 6; i++) {
        material.blend = (clv_blend)(i % 3);
        material.color.a = i < 3 ? 1 : 0.5F;
        stage_material(s, &material);
        stage_square(s, tile(i, 35));
    }
}

static void put_in_layer(stage *s, clv_node_id id, clv_layer_id layer)
{
    clv_node node = clv_node_default();
    clv_node_get(s->scene, id, &node);
    node.layers = (clv_layers)1 << layer;
    node.follow_eye = layer == CLV_LAYER_SKYBOX;
    node.screen = layer == CLV_LAYER_UI;
    stage_require(s, clv_node_set(s->scene, id, &node, &s->error));
}

void look_layers(stage *s)
{
    look_still_life(s);
    clv_material sky = chequered(s, 8, 4, (clv_color){0.6F, 0.8F, 1, 1}, white);
    sky.unlit = true;
    stage_material(s, &sky);
    put_in_layer(s, stage_shape(s, CLV_BOX, 0, stage_at(ORIGIN)), CLV_LAYER_SKYBOX);
    stage_color(s, (clv_color){1, 1, 0, 0.6F});
    put_in_layer(s, stage_square(s, stage_place(1.1, XYZ(0, 30, 0), ORIGIN)), CLV_LAYER_FIXED);

    clv_material lens = clv_material_default();
    lens.unlit = true;
    for (int i = 0; i < 2; i++) {
        lens.color = i ? white : orange;
        lens.texture.texture = clv_texture_add(s->scene, i ? "@depth" : "@color", NULL, &s->error);
        stage_material(s, &lens);
        clv_affine place = stage_place(22, ORIGIN, XYZ(60 + 80 * i, 100, 0));
        put_in_layer(s, stage_square(s, place), CLV_LAYER_UI);
    }
}

static void add_camera(stage *s, const clv_camera *camera)
{
    stage_require(s, clv_camera_add(s->scene, camera, &s->error) != CLV_NONE);
}

void look_cameras(stage *s)
{
    look_still_life(s);
    clv_material monitor = clv_material_default();
    monitor.unlit = true;
    monitor.texture.texture = clv_texture_add(s->scene, "@above", NULL, &s->error);
    stage_material(s, &monitor);
    stage_square(s, stage_place(0.7, ORIGIN, XYZ(-1.2, 1.2, -1)));

    clv_camera whole = stage_camera(XYZ(1, 2, 4.5), XYZ(0, 0.3, 0));
    clv_camera inset = stage_camera(XYZ(-3, 1, -1), ORIGIN);
    clv_camera above = stage_camera(XYZ(0, 4, 0), ORIGIN);
    inset.priority = 1;
    memcpy(inset.viewport, (double[]){0.62, 0.05, 0.33, 0.33}, sizeof inset.viewport);
    inset.has_background = above.has_background = true;
    inset.background = above.background = slate;
    above.texture = "above";
    above.texture_width = above.texture_height = 48;
    add_camera(s, &inset);
    add_camera(s, &whole);
    add_camera(s, &above);

    clv_settings settings = clv_settings_default();
    settings.use_cameras = true;
    stage_require(s, clv_settings_set(s->scene, &settings, &s->error));
}
