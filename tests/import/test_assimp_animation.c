// Skins, morph targets and animations in Assimp's formats.
#include "kit.h"

#include <cleave/animation.h>

// clang-format off
#define SOURCE(id, kind, count, values, items, stride, params) \
    "<source id='" id "'><" kind "_array id='" id "a' count='" count "'>" values "</" kind "_array>" \
    "<technique_common><accessor source='#" id "a' count='" items "' stride='" stride "'>" params \
    "</accessor></technique_common></source>"
#define PARAM(name, type) "<param name='" name "' type='" type "'/>"
#define TWO_FLOATS(id, values) SOURCE(id, "float", "2", values, "2", "1", PARAM("X", "float"))
#define INPUT(semantic, id, offset) "<input semantic='" semantic "' source='#" id "' offset='" offset "'/>"

// A triangle whose corners follow "still", "arm", and both evenly. At rest "arm" is at z = 1 and is
// turned a quarter about z, and in two seconds it goes from z = 0 to 8.
static const char *write_skinned(bool has_bind_shape)
{
    test_bytes text = {0};
    put_text(&text,
        "<?xml version='1.0'?><COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh>"
        SOURCE("p", "float", "9", "0 0 0 1 0 0 0 1 0", "3", "3",
               PARAM("X", "float") PARAM("Y", "float") PARAM("Z", "float"))
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices><triangles count='1'>"
        INPUT("VERTEX", "v", "0") "<p>0 1 2</p></triangles></mesh></geometry></library_geometries>"
        "<library_controllers><controller id='c'><skin source='#g'>%s"
        SOURCE("j", "Name", "2", "still arm", "2", "1", PARAM("JOINT", "name"))
        SOURCE("m", "float", "32", "1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1 1 0 0 1 0 1 0 0 0 0 1 0 0 0 0 1",
               "2", "16", PARAM("TRANSFORM", "float4x4"))
        TWO_FLOATS("k", "1 0.5")
        "<joints>" INPUT("JOINT", "j", "0") INPUT("INV_BIND_MATRIX", "m", "0") "</joints>"
        "<vertex_weights count='3'>" INPUT("JOINT", "j", "0") INPUT("WEIGHT", "k", "1")
        "<vcount> 1 1 2 </vcount><v> 0 0 1 0 0 1 1 1 </v></vertex_weights></skin></controller>"
        "</library_controllers><library_animations><animation name='go'>"
        TWO_FLOATS("in", "0 2") TWO_FLOATS("out", "0 8")
        "<sampler id='s'>" INPUT("INPUT", "in", "0") INPUT("OUTPUT", "out", "0") "</sampler>"
        "<channel source='#s' target='arm/at.Z'/></animation></library_animations>"
        "<library_visual_scenes><visual_scene id='w'><node id='body'><instance_controller url='#c'/>"
        "</node><node id='still' sid='still' type='JOINT'/><node id='arm' sid='arm' type='JOINT'>"
        "<translate sid='at'>0 0 1</translate><rotate>0 0 1 90</rotate></node></visual_scene>"
        "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        has_bind_shape ? "<bind_shape_matrix>1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1</bind_shape_matrix>" : "");
    return save("a.dae", text);
}
// clang-format on

// One blend shape for the triangle's second corner, with the ids from `id` on, and its curve.
static void put_shape(test_bytes *objects, test_bytes *links, int id, const char *delta, int keys,
                      const char *times, const char *percents)
{
    put_text(objects,
             "Deformer: %d, \"SubDeformer::s%d\", \"BlendShapeChannel\" {\nDeformPercent: 0\n}\n"
             "Geometry: %d, \"Geometry::s%d\", \"Shape\" {\nIndexes: *1 {\na: 1\n}\n"
             "Vertices: *3 {\na: %s\n}\nNormals: *3 {\na: 0,0,0\n}\n}\n"
             "AnimationCurveNode: %d, \"AnimCurveNode::DeformPercent\", \"\" {\n}\n"
             "AnimationCurve: %d, \"AnimCurve::\", \"\" {\nKeyTime: *%d {\na: %s\n}\n"
             "KeyValueFloat: *%d {\na: %s\n}\n}\n",
             id, id, id + 1, id, delta, id + 2, id + 3, keys, times, keys, percents);
    put_text(links,
             "C: \"OO\",%d,3\nC: \"OO\",%d,%d\nC: \"OO\",%d,5\nC: \"OP\",%d,%d,\"DeformPercent\"\n"
             "C: \"OP\",%d,%d,\"d|DeformPercent\"\n",
             id, id + 1, id, id + 2, id + 2, id, id + 3, id + 2);
}

// The first target grows for two seconds. The second has a key in between, which the first lacks.
static const char *write_morphed(void)
{
    test_bytes text = {0}, links = {0};
    put_text(&text,
             "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\n}\nObjects: {\n"
             "Model: 1, \"Model::body\", \"Mesh\" {\nVersion: 232\n}\n"
             "Geometry: 2, \"Geometry::g\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,0,1,0\n}\n"
             "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n"
             "Deformer: 3, \"Deformer::shapes\", \"BlendShape\" {\nVersion: 100\n}\n"
             "AnimationStack: 4, \"AnimStack::go\", \"\" {\nProperties70: {\n"
             "P: \"LocalStop\", \"KTime\", \"Time\", \"\",92372316000\n}\n}\n"
             "AnimationLayer: 5, \"AnimLayer::base\", \"\" {\n}\n");
    put_shape(&text, &links, 10, "4,0,0", 2, "0,92372316000", "0,100");
    put_shape(&text, &links, 20, "0,0,2", 3, "0,46186158000,92372316000", "0,100,0");
    put_text(&text,
             "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",3,2\nC: \"OO\",5,4\n%s}\n",
             links.data);
    return save("a.fbx", text);
}

static model at_rest(model m)
{
    clv_playback rest = clv_playback_default();
    rest.clip = CLV_REST_POSE;
    assert_ok(clv_node_play(m.scene, CLV_ROOT, &rest, &test_error));
    return model_at(m.scene, 1);
}

TEST(bones_and_their_keys_come_through_assimp)
{
    model m = model_at(load(write_skinned(true)).scene, 1);
    ck_assert(clv_scene_duration(m.scene) == 2 && clv_clip_count(m.scene, CLV_ROOT) == 1);
    assert_near(m.pieces[0].corners[0].at, XYZ(0, 0, 0));
    assert_near(m.pieces[0].corners[1].at, XYZ(0, 2, 4));
    assert_near(m.pieces[0].corners[2].at, XYZ(-0.5, 1, 2));
    assert_near(at_rest(m).pieces[0].corners[1].at, XYZ(0, 2, 1));
}

// Later versions of Assimp may read this file rightly. What must not happen is that it collapses.
TEST(a_skin_with_no_bind_shape_keeps_its_size)
{
    clv_scene *scene = new_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, write_skinned(false), NULL, &test_error) != CLV_NONE);
    bool is_repaired = clv_scene_count(scene, CLV_WARNINGS) == 1;
    assert_near(model_at(scene, 1).pieces[0].corners[1].at,
                is_repaired ? XYZ(1, 0, 3) : XYZ(0, 2, 4));
}

TEST(morph_targets_and_their_keys_come_through_assimp)
{
    model m = model_at(load(write_morphed()).scene, 1);
    assert_near(m.pieces[0].corners[1].at, XYZ(3, 0, 2));
    assert_near(at_rest(m).pieces[0].corners[1].at, XYZ(1, 0, 0));
}

// A triangle in Quake's format, with single frames or with one group of them.
static const char *write_quake_model(int frames, bool grouped)
{
    test_bytes file = {0};
    put_text(&file, "IDPO");
    PUT(&file, int32_t, 6);
    PUT(&file, float, 1, 1, 1, 0, 0, 0, 9, 0, 0, 0);
    PUT(&file, int32_t, 1, 2, 2, 3, 1, grouped ? 1 : frames, 0, 0, 0);
    PUT(&file, int32_t, 0, 0x01010101, 0, 0, 0, 0, 1, 0, 0, 0, 1, 1, 0, 1, 2);
    if (grouped)
        PUT(&file, int32_t, 1, frames, 0, 0x090909);
    for (int i = 0; grouped && i < frames; i++)
        PUT(&file, float, (float)(i + 1) / 10);
    for (int i = 0; i < frames; i++) {
        if (!grouped)
            PUT(&file, int32_t, 0);
        PUT(&file, int32_t, 0, 0x090909, 'f', 0, 0, 0, 0, 1 + i, 0x100);
    }
    return save("a.mdl", file);
}

TEST(animation_that_assimp_does_not_read_is_named)
{
    ck_assert_uint_eq(load(write_quake_model(1, false)).count, 1);
    load_warned(write_quake_model(2, false), "left out its animation");
    load_warned(write_quake_model(2, true), "left out its animation");
}

LOOP_TEST(assimps_characters_survive_a_lack_of_memory, 2)
{
    assert_survives_lack_of_memory(_i ? write_morphed() : write_skinned(true));
}
