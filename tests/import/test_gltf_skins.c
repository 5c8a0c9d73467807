// glTF's skins, morph targets and clips.
#include "gltf_kit.h"

#include <cleave/animation.h>

// Node 0 draws the triangle, and its own transform must play no part. Joint 0 is 3 along z. Joint 1
// is its child, 4 further along x, and its inverse bind matrix takes 1 from y.
#define SKELETON                                                                                   \
    "'nodes':[{'mesh':0,'skin':0,'translation':[100,0,0],'scale':[0,0,0]},"                        \
    "{'translation':[0,0,3],'children':[2]},{'translation':[4,0,0]}],"                             \
    "'skins':[{'joints':[1,2],'inverseBindMatrices':2}],"
#define SKINNED "'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':4"

static gltf start_skin(void)
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "MAT4", 16, "", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, //
             1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -1, 0, 1);
    return g;
}

// The corners follow joint 0, joint 1, and both by 1 to 4. A joint with no weight may be any.
static gltf weighed(int type)
{
    gltf g = start_skin();
    if (type == UBYTE)
        ACCESSOR(&g, UBYTE, uint8_t, "VEC4", 4, "", 0, 9, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
    else
        ACCESSOR(&g, USHORT, uint16_t, "VEC4", 4, "", 0, 999, 0, 0, 1, 0, 0, 0, 0, 0, 0, 1);
    if (type == UBYTE)
        ACCESSOR(&g, UBYTE, uint8_t, "VEC4", 4, ",'normalized':true", 255, 0, 0, 0, 255, 0, 0, 0, 0,
                 51, 0, 204);
    else if (type == USHORT)
        ACCESSOR(&g, USHORT, uint16_t, "VEC4", 4, ",'normalized':true", 65535, 0, 0, 0, 65535, 0, 0,
                 0, 0, 13107, 0, 52428);
    else // The first has none, and the last do not add up to 1.
        ACCESSOR(&g, FLOAT, float, "VEC4", 4, "", 0, 0, 0, 0, 1, 0, 0, 0, 0, 0.5F, 0, 2);
    return g;
}

static void assert_corners(model m, clv_vec3 first, clv_vec3 second, clv_vec3 third)
{
    assert_near(m.pieces[0].corners[0].at, first);
    assert_near(m.pieces[0].corners[1].at, second);
    assert_near(m.pieces[0].corners[2].at, third);
}

LOOP_TEST(joints_place_a_mesh_with_every_type_of_weight, 3)
{
    gltf g = weighed((int[]){UBYTE, USHORT, FLOAT}[_i]);
    assert_corners(load(gltf_save(&g, SKELETON MESH(SKINNED, ""))), XYZ(0, 0, 3), XYZ(5, -1, 3),
                   XYZ(3.2, 0.2, 3));
}

TEST(every_set_of_joints_counts)
{
    gltf g = weighed(UBYTE);
    ACCESSOR(&g, UBYTE, uint8_t, "VEC4", 4, "", 1, 1, 1, 1, 0, 0, 0, 0, 0, 0, 0, 0);
    ACCESSOR(&g, FLOAT, float, "VEC4", 4, "", 0.125F, 0.125F, 0.125F, 0.125F, 0, 0, 0, 0, 0, 0, 0,
             0);
    model m = load(gltf_save(&g, SKELETON MESH(SKINNED ",'JOINTS_1':5,'WEIGHTS_1':6,"
                                                       "'JOINTS_2':5,'WEIGHTS_2':6",
                                               "")));
    assert_corners(m, XYZ(2, -0.5, 3), XYZ(5, -1, 3), XYZ(3.2, 0.2, 3));
}

TEST(one_mesh_takes_several_skins_or_none_and_joints_may_be_outside_the_scene)
{
    gltf g = weighed(UBYTE);
    model m = load(
        gltf_save(&g, "'scenes':[{'nodes':[0,4]}],'nodes':[{'mesh':0,'skin':0,'children':[3]},"
                      "{'translation':[0,0,3],'children':[2],'mesh':0},{'translation':[4,0,0]},"
                      "{'mesh':0,'translation':[0,7,0]},{'mesh':0,'skin':1}],"
                      "'skins':[{'joints':[1,2]},{'joints':[2,1]}]," MESH(SKINNED, "")));
    ck_assert_uint_eq(m.count, 3);
    assert_near(m.pieces[0].corners[1].at, XYZ(5, 0, 3));
    assert_near(m.pieces[1].corners[1].at, XYZ(1, 7, 0));
    assert_near(m.pieces[2].corners[1].at, XYZ(1, 0, 3));
}

TEST(a_broken_skin_is_named)
{
    gltf g = weighed(UBYTE);
#define REFUSED(members, cause) assert_refused(gltf_save(&g, members), CLV_ERROR_FORMAT, cause)
#define NODES "'nodes':[{'mesh':0,'skin':0}],"
    REFUSED(NODES "'skins':[{'joints':[0]}]," MESH(SKINNED, ""),
            "nodes[0]: there is no joint 1: its skin has 1");
    REFUSED(NODES "'skins':[{'joints':[0,0,0],'inverseBindMatrices':2}]," MESH(SKINNED, ""),
            "skins[0]: inverseBindMatrices has 2 elements, and needs 3");
    REFUSED(NODES "'skins':[{'joints':[]}]," MESH(SKINNED, ""), "no joints");
    REFUSED(SKELETON MESH("'POSITION':0,'JOINTS_0':3", ""), "it has JOINTS_0, but no WEIGHTS_0");
    ACCESSOR(&g, FLOAT, float, "VEC4", 4, "", 1, 0, 0, 0, 1, -1, 0, 0, NAN, 1, 0, 0);
    load_warned(gltf_save(&g, SKELETON MESH("'POSITION':0,'JOINTS_0':3,'WEIGHTS_0':5", "")),
                "negative or not finite");
}

#define CLIP(name, node, path, output, interpolation)                                              \
    "{'name':'" name "','channels':[{'sampler':0,'target':{'node':" node ",'path':'" path "'}}],"  \
    "'samplers':[{'input':5,'output':" output ",'interpolation':'" interpolation "'}]}"

// The two targets each move a corner by its own position.
static const char *write_character(void)
{
    gltf g = weighed(UBYTE);
    ACCESSOR(&g, FLOAT, float, "SCALAR", 1, "", 0, 2);
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0, 0, 0, 0, 8, 0);
    ACCESSOR(&g, UBYTE, uint8_t, "SCALAR", 1, ",'normalized':true", 0, 0, 255, 51);
    ACCESSOR(&g, FLOAT, float, "SCALAR", 1, "", 9, 9, 0, 0, 4, 0, 0, 0, 0, 2, 9, 9);
    return gltf_save(&g, SKELETON "'meshes':[{'primitives':[{'attributes':{" SKINNED
                                  "},'targets':[{'POSITION':0},"
                                  "{'POSITION':0}]}],'weights':[0,1]}],'animations':[" //
                     CLIP("rise", "1", "translation", "6", "LINEAR") ","               //
                     CLIP("reach", "2", "translation", "6", "LINEAR") ","              //
                     CLIP("grow", "0", "weights", "7", "LINEAR") ","                   //
                     CLIP("bulge", "0", "weights", "8", "CUBICSPLINE") "]");
}

static clv_vec3 second_corner(clv_scene *scene, uint32_t clip)
{
    clv_playback playback = clv_playback_default();
    playback.clip = clip;
    assert_ok(clv_node_play(scene, CLV_ROOT, &playback, &test_error));
    return model_at(scene, 1).pieces[0].corners[1].at;
}

TEST(a_characters_clips_are_never_mixed)
{
    clv_scene *scene = load(write_character()).scene;
    assert_near(second_corner(scene, CLV_REST_POSE), XYZ(6, -1, 3));
    assert_near(second_corner(scene, CLV_AUTOPLAY), XYZ(6, 3, 0));
    assert_near(second_corner(scene, clv_clip_find(scene, CLV_ROOT, "rise")), XYZ(6, 3, 0));
    assert_near(second_corner(scene, 1), XYZ(2, 3, 3));
    assert_near(second_corner(scene, 2), XYZ(5.6, -1, 3));
    // Halfway, the first weight is an eighth of its tangent over two seconds, and the second is 1.
    assert_near(second_corner(scene, 3), XYZ(7, -1, 3));
}

TEST(the_characters_of_one_file_each_play_a_clip)
{
    gltf g = weighed(UBYTE);
    ACCESSOR(&g, FLOAT, float, "SCALAR", 1, "", 0, 2);
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0, 0, 0, 0, 8, 0);
    model m = load(gltf_save(
        &g, "'nodes':[{'mesh':0,'skin':0},{'mesh':0,'skin':1},{},{}],"
            "'skins':[{'joints':[2,2]},{'joints':[3,3]}]," MESH(SKINNED, "") ",'animations':[" //
        CLIP("a", "2", "translation", "6", "LINEAR") ","                                       //
        CLIP("b", "3", "translation", "6", "LINEAR") "]"));
    m = model_at(m.scene, 1);
    assert_near(m.pieces[0].corners[0].at, XYZ(0, 4, 0));
    assert_near(m.pieces[1].corners[0].at, XYZ(0, 4, 0));
}

TEST(a_node_does_not_take_its_parents_weights_but_its_primitives_do)
{
#define PRIMITIVE "{'attributes':{'POSITION':0},'targets':[{'POSITION':0}]}"
    model m = load(gltf_plain("'nodes':[{'mesh':0,'weights':[2],'children':[1]},{'mesh':0}],"
                              "'meshes':[{'primitives':[" PRIMITIVE "," PRIMITIVE "]}]"));
    for (int i = 0; i < 4; i++)
        assert_near(m.pieces[i].corners[1].at, XYZ(i < 2 ? 3 : 1, 0, 0));
}

TEST(gltf_characters_survive_damage_and_a_lack_of_memory)
{
    const char *path = write_character();
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}
