#include "gltf_kit.h"

#define QUARTER_TURN "[0,0,0.70710678,0.70710678]" // About z.

static clv_vec3 tip_at(model m, size_t piece_index, double time)
{
    return model_at(m.scene, time).pieces[piece_index].corners[1].at;
}

TEST(a_gltf_name_may_be_padded_with_zeros)
{
    model m = load(gltf_plain("'nodes':[{'name':'arm\\u0000\\u0000','mesh':0}]," TRIANGLE));
    ck_assert_str_eq(m.pieces[0].name, "arm");
}

TEST(gltf_nodes_nest_and_share_their_meshes)
{
    model m = load(
        gltf_plain("'scene':1,'scenes':[{'nodes':[3]},{'nodes':[2,0]}],'nodes':["
                   "{'name':'arm','translation':[10,0,0],'rotation':" QUARTER_TURN
                   ",'scale':[2,1,1],'children':[1]},"
                   "{'name':'hand','mesh':0},{'mesh':0,'matrix':[1,0,0,0,0,1,0,0,0,0,1,0,4,5,6,1]},"
                   "{'mesh':0}]," TRIANGLE));
    ck_assert_uint_eq(m.count, 2);
    ck_assert_uint_eq(m.scene->meshes.count, 1);
    assert_near(tip_at(m, 0, 0), XYZ(5, 5, 6));
    assert_near(tip_at(m, 1, 0), XYZ(10, 2, 0));
    ck_assert_str_eq(m.pieces[0].name, "mesh0");
    ck_assert_str_eq(m.pieces[1].name, "hand");
}

TEST(gpu_instances_become_nodes)
{
    model m =
        load(gltf_plain("'nodes':[{'mesh':0,'scale':[2,2,2],'extensions':{"
                        "'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0}}}}]," TRIANGLE));
    ck_assert_uint_eq(m.count, 3);
    assert_near(tip_at(m, 1, 0), XYZ(4, 0, 0));
    assert_near(tip_at(m, 2, 0), XYZ(2, 2, 0));
}

static const char *write_chain(int length)
{
    test_bytes members = {0};
    put_text(&members, TRIANGLE ",'nodes':[");
    for (int i = 1; i < length; i++)
        put_text(&members, "{'children':[%d]},", i);
    put_text(&members, "{'mesh':0}]");
    return gltf_plain(members.data);
}

TEST(gltf_nodes_must_be_a_tree_within_the_limit)
{
    ck_assert_uint_eq(load(write_chain(CLV_MAX_NESTING)).count, 1);
    assert_refused(write_chain(CLV_MAX_NESTING + 1), CLV_ERROR_LIMIT, "4096 levels");
    assert_refused(
        gltf_plain("'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]"),
        CLV_ERROR_FORMAT, "cycle");
    assert_refused(gltf_plain("'nodes':[{'children':[1,1]},{}]"), CLV_ERROR_FORMAT, "has a parent");
    assert_refused(gltf_plain("'nodes':[{'rotation':[0,0,0,0]}]"), CLV_ERROR_FORMAT, "quaternion");
}

// Animation --------------------------------------------------------------------------------------

// Accessor 2 has the times 1 and 3. Then come two translations, six, and two rotations.
static const char *write_animated(const char *members)
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "SCALAR", 1, "", 1, 3);
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0, 0, 0, 0, 0, 8);
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 9, 9, 9, 0, 0, 0, 0, 4, 0, 0, 0, 0, 0, 0, 8, 9, 9, 9);
    ACCESSOR(&g, SHORT, int16_t, "VEC4", 4, ",'normalized':true", 0, 0, 0, 32767, 0, 0, 32767, 0);
    test_bytes text = {0};
    put_text(&text,
             "'nodes':[{'name':'twin','mesh':0,'scale':[2,2,2],'translation':[0,0,1]},"
             "{'name':'twin','mesh':0}]," TRIANGLE ",%s",
             members);
    return gltf_save(&g, text.data);
}

#define MOTION(node, path, output, interpolation)                                                  \
    "{'channels':[{'sampler':0,'target':{'node':" node ",'path':'" path "'}}],"                    \
    "'samplers':[{'input':2,'output':" output ",'interpolation':'" interpolation "'}]}"
#define ANIMATIONS(list) "'animations':[" list "]"

TEST(gltf_keys_are_linear_stepped_or_cubic)
{
    model m = load(write_animated(ANIMATIONS(MOTION("0", "translation", "3", "LINEAR"))));
    ck_assert(clv_scene_duration(m.scene) == 3);
    assert_near(tip_at(m, 0, 0), XYZ(2, 0, 0));
    assert_near(tip_at(m, 0, 1.5), XYZ(2, 0, 2));
    assert_near(tip_at(m, 0, 9), XYZ(2, 0, 8));
    assert_near(tip_at(m, 1, 9), XYZ(1, 0, 0)); // Its namesake stays.

    m = load(write_animated(ANIMATIONS(MOTION("0", "translation", "3", "STEP"))));
    assert_near(tip_at(m, 0, 2.9), XYZ(2, 0, 0));
    assert_near(tip_at(m, 0, 3), XYZ(2, 0, 8));

    // Halfway, a tangent counts for an eighth of the two seconds.
    m = load(write_animated(ANIMATIONS(MOTION("0", "translation", "4", "CUBICSPLINE"))));
    assert_near(tip_at(m, 0, 2), XYZ(2, 1, 4));
}

TEST(an_animated_node_keeps_what_is_not_animated)
{
    model m = load(write_animated(ANIMATIONS(MOTION("0", "rotation", "5", "LINEAR"))));
    assert_near(tip_at(m, 0, 2), XYZ(0, 2, 1));
    ck_assert(
        clv_node_is_container(&m.scene->nodes.items[clv_scene_find(m.scene, CLV_NODES, "twin")]));
}

static const char both[] = ANIMATIONS(MOTION("0", "translation", "3", "LINEAR") "," MOTION(
    "1", "translation", "3", "LINEAR") "," MOTION("0", "translation", "3", "STEP"));

TEST(animations_play_together_unless_they_clash)
{
    model m = load(write_animated(both));
    assert_near(tip_at(m, 0, 2), XYZ(2, 0, 4));
    assert_near(tip_at(m, 1, 2), XYZ(1, 0, 4));
}

TEST(animation_that_is_left_out_or_damaged_is_named)
{
    load_warned(write_animated(ANIMATIONS(MOTION("0", "weights", "2", "LINEAR"))), "morph");
    load_warned(write_animated(ANIMATIONS(MOTION("1", "pointer", "3", "STEP"))), "\"pointer\"");
    assert_refused(write_animated(ANIMATIONS(MOTION("0", "scale", "3", "CUBICSPLINE"))),
                   CLV_ERROR_FORMAT,
                   "animations[0]: channels[0]: output has 2 elements, and needs 6");
}

// Cameras and lights -----------------------------------------------------------------------------

static clv_camera camera_called(model m, const char *name)
{
    clv_camera camera = clv_camera_default();
    ck_assert_msg(clv_camera_get(m.scene, clv_scene_find(m.scene, CLV_CAMERAS, name), &camera),
                  "%s", name);
    assert_ok(clv_camera_to_world(m.scene, 0, &camera, &test_error));
    return camera;
}

static const char cameras[] =
    "'cameras':[{'name':'wide','type':'perspective','perspective':{'yfov':1,'aspectRatio':2,'znear'"
    ":0.5}},"
    "{'type':'orthographic','orthographic':{'xmag':9,'ymag':2}}],'nodes':[{'mesh':0},"
    "{'camera':0,'translation':[1,2,3],'rotation':" QUARTER_TURN "},{'camera':0,'name':'again'},"
    "{'camera':1}]," TRIANGLE;

TEST(gltf_cameras_keep_their_lens_and_wait_to_be_asked_for)
{
    model m = load(gltf_plain(cameras));
    clv_camera wide = camera_called(m, "wide");
    ck_assert_double_eq_tol(wide.fov, 57.29578, 1e-4);
    ck_assert(wide.ortho == 0 && wide.near_distance == 0.5 && wide.standby);
    assert_near(wide.eye, XYZ(1, 2, 3));
    assert_near(wide.target, XYZ(1, 2, 2));
    assert_near(wide.up, XYZ(-1, 0, 0));
    ck_assert(camera_called(m, "again").fov == wide.fov);
    ck_assert(camera_called(m, "camera2").ortho == 4);
    ck_assert(!m.scene->settings.use_cameras && m.scene->settings.start_camera == CLV_NONE);
    load_warned(gltf_plain("'cameras':[{'perspective':{'yfov':0}}],'nodes':[{'camera':0}]"),
                "camera0");
}

static const char *write_lit(const char *light)
{
    test_bytes text = {0};
    put_text(
        &text,
        "'extensions':{'KHR_lights_punctual':{'lights':[{%s}]}},'nodes':[{'mesh':0},"
        "{'translation':[0.5,0.5,10],'extensions':{'KHR_lights_punctual':{'light':0}}}]," TRIANGLE,
        light);
    return gltf_plain(text.data);
}

static clv_light light_of(const char *members)
{
    const clv_scene *scene = load(write_lit(members)).scene;
    ck_assert_uint_eq(scene->lights.count, 1);
    return scene->lights.items[0];
}

TEST(gltf_lights_are_dimmed_until_none_burns_out)
{
    clv_light sun = light_of("'type':'directional','color':[1,0.5,0],'intensity':1.5707963");
    ck_assert(sun.type == CLV_DIRECTIONAL && fabsf(sun.intensity - 0.5F) < 1e-6F);
    assert_color(sun.color, 1, 0.7354, 0, 1);
    assert_near(sun.direction, XYZ(0, 0, -1));
    ck_assert(light_of("'type':'directional','intensity':683").intensity == 1);

    clv_light spot = light_of("'type':'spot','intensity':54000,'range':30,"
                              "'spot':{'innerConeAngle':0.5,'outerConeAngle':1}");
    ck_assert(spot.type == CLV_SPOT && spot.inverse_square && spot.range == 30);
    assert_near(XYZ(spot.intensity, spot.inner_angle, spot.angle), XYZ(100, 28.648, 57.296));
    ck_assert_uint_eq(load(write_lit("'type':'point','intensity':0")).scene->lights.count, 0);
}

LOOP_TEST(gltf_nodes_survive_damage_and_a_lack_of_memory, 3)
{
    const char *path = _i == 0   ? write_animated(both)
                       : _i == 1 ? gltf_plain(cameras)
                                 : write_lit("'type':'spot'");
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}

LOOP_TEST(a_hidden_light_changes_nothing, 2)
{
    test_bytes text = {0};
    put_text(&text,
             "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'directional'},"
             "{'type':'directional','intensity':1000}]}}," TRIANGLE ",'nodes':[{'mesh':0},"
             "{'extensions':{'KHR_lights_punctual':{'light':0},"
             "'KHR_node_visibility':{'visible':%s}}},"
             "{'children':[3],'extensions':{'KHR_node_visibility':{'visible':false}}},"
             "{'extensions':{'KHR_lights_punctual':{'light':1}}}]",
             _i ? "true" : "false");
    const clv_scene *scene = load(gltf_plain(text.data)).scene;
    if (_i)
        ck_assert_float_eq_tol(scene->lights.items[0].intensity, 0.31831F, 1e-5F);
    for (size_t i = 0; !_i && i < scene->lights.count; i++)
        ck_assert(scene->lights.items[i].layers == 0);
}

TEST(a_gltf_camera_keeps_its_far_plane)
{
    model m = load(
        gltf_plain("'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1,'zfar':7}},"
                   "{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
                   "'nodes':[{'mesh':0},{'camera':0},{'camera':1}]," TRIANGLE));
    ck_assert(m.scene->cameras.items[0].far_distance == 7);
    ck_assert(m.scene->cameras.items[1].far_distance == 0);
}
