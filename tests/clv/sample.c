#include "clv/sample.h"

#include "compiled/file.h"
#include "scene/entities.h"
#include "scene/level.h"
#include "scene/scene.h"
#include "scene/texture_effect.h"
#include "scene/volumes.h"
#include "support/scenes/characters.h"

static clv_layers add_layer(stage *s)
{
    clv_layer layer = clv_layer_default();
    layer.name = "glow";
    layer.opaque = (clv_pass){.order = 25, .sort = CLV_SORT_STATE};
    layer.transparent = (clv_pass){.order = 35, .sort = CLV_SORT_CENTROID};
    clv_layer_id id = clv_layer_define(s->scene, &layer, &s->error);
    ck_assert_uint_eq(id, CLV_LAYER_UI + 1);
    return (clv_layers)1 << id;
}

// The first material's back is the second.
static void add_materials(stage *s)
{
    clv_texture_id chequer = stage_chequer(s, 2, 2, RED(1), BLUE(0.5F));
    stage_require(s, clv_texture_add(s->scene, "@mirror", NULL, &s->error) != CLV_NONE);
    clv_material material = clv_material_default();
    material.name = "gläss";
    material.color = (clv_color){0.9F, 0.8F, 0.7F, 0.6F};
    material.emissive = (clv_color){0.1F, 0.2F, 0.3F, 0};
    material.texture =
        (clv_sampler){chequer, CLV_WRAP_CLAMP, CLV_WRAP_MIRROR, CLV_FILTER_LINEAR, 1};
    material.emissive_texture.texture = material.lightmap.texture = chequer;
    material.alpha = CLV_ALPHA_CUTOUT;
    material.cutoff = 0.25F;
    material.blend = CLV_BLEND_MULTIPLY;
    material.roughness = 0.3F;
    material.depth_write = CLV_OFF;
    material.depth_test = material.double_sided = false;
    material.unlit = true;
    clv_material_id first = stage_material(s, &material);
    material.back = stage_color(s, GREEN(0.5F));
    stage_require(s, clv_material_set(s->scene, first, &material, &s->error));
}

static clv_node_id add_painted_triangle(stage *s)
{
    static const float positions[] = {-1, -1, 0.5F, 1, -1, -0.5F, 0, 1, 0};
    static const float uvs[] = {0, 0, 1, 0, 0, 1, 2, 2};
    const clv_color colors[] = {RED(1), GREEN(0.5F), BLUE(1)};
    clv_mesh_def def = clv_mesh_def_default();
    def.name = "painted";
    def.vertex_count = 3;
    def.origin = XYZ(0.25, 0, 0);
    def.positions = positions;
    def.uvs = uvs;
    def.second_uvs = uvs + 2;
    def.colors = colors;
    def.close_junctions = true;
    return stage_mesh(s, &def, stage_at(XYZ(0, 0, 0)));
}

static void add_nodes(stage *s, clv_layers glow)
{
    for (int i = 0; i < 3; i++)
        stage_square(s, stage_place(1, XYZ(i == 1 ? 80 : 0, i == 2 ? 70 : 0, 0), XYZ(0, 0, 0)));
    const clv_vec3 points[] = {{-1, 1.2, 0}, {1, 1.2, 0}};
    for (clv_topology topology = CLV_LINES; topology <= CLV_SPRITES; topology++)
        stage_primitives(s, topology, points, NULL, 2, topology == CLV_SPRITES ? 0.3F : 3);

    clv_node_id lift = stage_enter(s, stage_at(XYZ(0, 0, 0.3)), true);
    stage_animate(s, lift, CLV_TRANSLATION, XYZ(0, 0, 0), XYZ(0, 1, 0));
    static const double times[] = {0, 2}, turns[24] = {[7] = 1, [17] = 0.6, [19] = 0.8};
    clv_track track = {sizeof track, times, turns, 2, CLV_ROTATION, CLV_CUBIC, .clip = CLV_NONE};
    stage_require(s, clv_node_animate(s->scene, lift, &track, &s->error));
    s->material = 0;
    clv_node_id id = add_painted_triangle(s);
    stage_leave(s);

    clv_node node = clv_node_default();
    clv_node_get(s->scene, id, &node);
    node.name = "sail";
    node.layers = glow;
    node.bucket = 9;
    node.order = -4;
    node.group = node.no_sort = node.passable = true;
    stage_require(s, clv_node_set(s->scene, id, &node, &s->error));
    node = clv_node_default();
    node.visible = false;
    node.follow_eye = node.screen = node.is_file = true;
    stage_require(s, clv_node_add(s->scene, CLV_ROOT, &node, &s->error) != CLV_NONE);
}

static void add_light_and_camera(stage *s, clv_layers glow)
{
    clv_node_id tripod = stage_enter(s, stage_at(XYZ(0, 0, 1)), false);
    stage_leave(s);
    clv_light light = {sizeof light, "lamp", CLV_SPOT, tripod, {1, 2, 3}, {-1, -2, -3}, ~glow,
                       RED(1),       2,      30,       60,     20,        true,         {0}};
    stage_require(s, clv_light_add(s->scene, &light, &s->error) != CLV_NONE);
    clv_camera camera = {sizeof camera,
                         "side",
                         {1, 2, 4},
                         {0, 0.1, 0},
                         {0, 1, 1},
                         50,
                         3,
                         0.2,
                         {0.1, 0.2, 0.5, 0.6},
                         glow | 1,
                         "mirror",
                         8,
                         4,
                         tripod,
                         -2,
                         BLUE(1),
                         true,
                         true,
                         0,
                         {0, 0, 0, 0, 0}};
    clv_settings settings = {sizeof settings,
                             {0, 0, 1},
                             GREEN(1),
                             clv_camera_add(s->scene, &camera, &s->error),
                             true,
                             true,
                             false,
                             1,
                             .azimuth = NAN,
                             .elevation = NAN,
                             .zoom = 1};
    stage_require(s, settings.start_camera != CLV_NONE &&
                         clv_settings_set(s->scene, &settings, &s->error));
}

static void add_level(stage *s)
{
    const clv_level_light light = {
        .falloff = CLV_FALLOFF_SUN, .direction = {0, 0, -1}, .power = 300};
    const clv_level_surface surface = {.mesh = 1, .flags = CLV_SURFACE_SHADOWS, .opacity = 1};
    clv_level level = {.width = 16,
                       .height = 8,
                       .skylight = {1, 2, 3},
                       .bounce = 0.5F,
                       .dirt = 0.25F,
                       .scale = 2,
                       .gamma = 1.5F,
                       .light_count = 1,
                       .surface_count = 1,
                       .lights = &light,
                       .surfaces = &surface};
    stage_require(s, clv_level_add(s->scene, &level, &s->error));
    s->scene->brush_count = 7;
}

stage *sample_stage(void)
{
    stage *s = test_stage();
    clv_layers glow = add_layer(s);
    add_materials(s);
    add_nodes(s, glow);
    add_light_and_camera(s, glow);
    add_level(s);
    stage_compile(s, 0);
    return s;
}

stage *full_sample_stage(void)
{
    stage *s = sample_stage();
    stage_copy(s, stage_worm(s, stage_at(XYZ(1, 0, 0)), 40), stage_at(XYZ(-1, 0, 0)));
    static const char keys[] = "classname\0func_door";
    stage_require(s, clv_entity_add(s->scene, (clv_entity){keys, sizeof keys, 1, 2}, &s->error));
    const clv_texture_id frames[CLV_SKY_SIDES] = {0};
    const clv_texture_effect effect = {.frames = frames,
                                       .frame_count = 2,
                                       .frame_rate = 5,
                                       .scroll = {1, 2},
                                       .warp = 0.5F,
                                       .sides = frames,
                                       .side_count = CLV_SKY_SIDES,
                                       .clouds =
                                           &(clv_cloud_layer){0, CLV_CLOUD_ADD, {1, 2}, {3, 4}},
                                       .cloud_count = 1,
                                       .cloud_height = 512,
                                       .lights = &(clv_styled_light){3, {10, 20, 30}, 1},
                                       .light_count = 1,
                                       .patterns = ",az"};
    stage_require(s, clv_texture_set_effect(s->scene, 0, &effect, &s->error));

    const clv_volume_node water = {
        .plane.normal = {0, 0, 1},
        .children = {clv_volume_leaf(CLV_CONTENTS_AIR), clv_volume_leaf(CLV_CONTENTS_WATER)}};
    const clv_volume pool = {{{-1, -1, -1}, {1, 1, 1}}, 0};
    const clv_vec3f corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const clv_volumes_def volumes = {
        &water,
        &pool,
        &(clv_barrier){0, 3},
        corners,
        1,
        1,
        1,
        3,
        pool,
        {{{0, 0, 0}, {1, 1, 1}, {1, 1, 1}}, &(clv_grid_point){{1, 2, 3}, 1}, 1}};
    stage_require(s, clv_node_set_volumes(s->scene, 1, &volumes, &s->error));
    stage_require(s, clv_cutaway_add(s->scene, NULL, &s->error) != CLV_NONE);
    return s;
}

test_bytes saved(const clv_scene *scene)
{
    test_bytes file = {0};
    assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
    return file;
}

bool read_stored(clv_scene *scene, test_bytes file, clv_error *error)
{
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_DIRECT;
    return clv_file_read(scene, CLV_ROOT, file.data, file.size, true, error) &&
           clv_compile(scene, &def, error);
}

clv_info info_of(const clv_scene *scene)
{
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(scene, &info, &test_error));
    return info;
}

void assert_same_pictures(const clv_scene *a, const clv_scene *b)
{
    clv_camera camera = stage_camera(XYZ(2, 1.5, 4), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    view.time = 0.5;
    for (clv_sort sort = CLV_SORT_AUTO; sort <= CLV_SORT_DIRECT; sort++) {
        view.sort = sort;
        view.opacity = sort % 2 ? 0.5F : -1;
        view.shade = sort % 3 ? CLV_SHADE_LIT : CLV_SHADE_UNLIT;
        assert_same_picture(test_render(a, &view), test_render(b, &view), clv_sort_name(sort));
    }
}
