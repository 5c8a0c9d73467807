#include "kit.h"

#include "support/program.h"

#include <unistd.h>

// In DirectX's text format, whose z Assimp mirrors along with the winding.
static const char *write_l_shape(const char *faces)
{
    test_bytes text = {0};
    put_text(&text,
             "xof 0303txt 0032\nMesh {\n6;\n0;0;0;,2;0;0;,2;1;0;,1;1;0;,1;2;0;,0;2;0;;\n%s\n}\n",
             faces);
    return save("L shape.X", text);
}

TEST(a_concave_face_from_assimp_keeps_its_area)
{
    model m = load(write_l_shape("1;\n6;5,4,3,2,1,0;;"));
    assert_near(facing_area(m), XYZ(0, 0, 3));
    for (size_t i = 0; i < m.count; i++)
        ck_assert_double_ge(facing_area((model){m.scene, &m.pieces[i], 1}).z, 0);
    ck_assert(m.pieces[0].material.double_sided);
}

TEST(what_assimp_makes_of_a_damaged_file_is_refused)
{
    assert_refused(write_l_shape("2;\n3;0,1,2;,0;;"), CLV_ERROR_FORMAT, "face 2");
    assert_refused(test_write_text("a.dae", "<?xml version='1.0'?><COLLADA><asset>"),
                   CLV_ERROR_FORMAT, "Assimp cannot read it");
}

static const char *write_collada(const char *phong)
{
    write_png("Wood grain.png", (uint32_t[]){0xFF0000FF, 0xFF00FF00}, 2);
    test_bytes text = {0};
    put_text(
        &text,
        "<?xml version='1.0'?><COLLADA version='1.4.1'>"
        "<library_images><image "
        "id='i'><init_from>art/wood%%20grain.png</init_from></image></library_images>"
        "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><phong>%s</phong>"
        "</technique></profile_COMMON></effect></library_effects>"
        "<library_materials><material id='m' name='paint'><instance_effect "
        "url='#e'/></material></library_materials>"
        "<library_cameras><camera id='c' "
        "name='c'><optics><technique_common><perspective><xfov>90</xfov>"
        "<aspect_ratio>2</aspect_ratio></perspective></technique_common></optics></camera></"
        "library_cameras>"
        "<library_lights><light id='l'><technique_common><directional><color>4 2 0</color>"
        "</directional></technique_common></light></library_lights>"
        "<library_geometries><geometry id='g'><mesh>"
        "<source id='p'><float_array id='a' count='9'>0 0 0 1 0 0 0 1 0</float_array>"
        "<technique_common><accessor source='#a' count='3' stride='3'><param name='X' "
        "type='float'/>"
        "<param name='Y' type='float'/><param name='Z' "
        "type='float'/></accessor></technique_common></source>"
        "<vertices id='v'><input semantic='POSITION' source='#p'/></vertices>"
        "<triangles count='1' material='s'><input semantic='VERTEX' source='#v' offset='0'/>"
        "<input semantic='TEXCOORD' source='#p' offset='0'/><p>0 1 "
        "2</p></triangles></mesh></geometry></library_geometries>"
        "<library_visual_scenes><visual_scene id='w'>"
        "<node id='tile'><translate>0 0 5</translate><instance_geometry url='#g'><bind_material>"
        "<technique_common><instance_material symbol='s' target='#m'/></technique_common>"
        "</bind_material></instance_geometry></node>"
        "<node id='eye'><translate>1 2 3</translate><instance_camera url='#c'/></node>"
        "<node id='sun'><instance_light url='#l'/></node></visual_scene></library_visual_scenes>"
        "<scene><instance_visual_scene url='#w'/></scene></COLLADA>",
        phong);
    return save("a.dae", text);
}

static const char textured[] = "<diffuse><texture texture='i' texcoord='uv'/></diffuse>";

TEST(assimp_gives_nodes_materials_cameras_and_lights)
{
    model m = load(write_collada("<diffuse><color>0.5 0.25 1 1</color></diffuse><transparent>"
                                 "<color>1 1 1 1</color></transparent>"
                                 "<transparency><float>0.75</float></transparency>"));
    ck_assert_str_eq(m.pieces[0].name, "tile");
    assert_near(m.pieces[0].corners[1].at, XYZ(1, 0, 5));
    assert_color(m.pieces[0].material.color, 0.5, 0.25, 1, 0.75);
    clv_camera camera = clv_camera_default();
    ck_assert(clv_camera_get(m.scene, clv_scene_find(m.scene, CLV_CAMERAS, "eye"), &camera));
    assert_ok(clv_camera_to_world(m.scene, 0, &camera, &test_error));
    assert_near(camera.eye, XYZ(1, 2, 3));
    assert_near(camera.target, XYZ(1, 2, 2));
    ck_assert_double_eq_tol(camera.fov, 53.13, 0.01);
    assert_color(m.scene->lights.items[0].color, 1, 0.7354, 0, 1);
    ck_assert(m.scene->lights.items[0].intensity == 1);
}

TEST(a_texture_from_assimp_is_found_and_not_darkened)
{
    model m = load(write_collada(textured));
    assert_color(m.pieces[0].material.color, 1, 1, 1, 1);
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[1], 0xFF00FF00);
    assert_uv(corner_at(m, XYZ(0, 1, 5)).uvs[0], 0, 0);
    assert_uv(corner_at(m, XYZ(1, 0, 5)).uvs[0], 1, 1);
}

TEST(the_adapter_survives_a_lack_of_memory)
{
    assert_survives_lack_of_memory(write_collada(textured));
}

TEST(every_image_that_a_material_names_is_among_the_scenes_files)
{
    model m = load(write_collada("<ambient><texture texture='i' texcoord='uv'/></ambient>"));
    ck_assert_uint_eq(m.scene->textures.count, 0);
    ck_assert(clv_scene_find(m.scene, CLV_FILES, test_path("Wood grain.png")) != CLV_NONE);
}

TEST(nodes_from_assimp_nest_thousands_deep)
{
    enum { LEVELS = 2000 };
    test_bytes text = {0};
    put_text(&text, "xof 0303txt 0032\n");
    for (int i = 0; i < LEVELS; i++)
        put_text(&text,
                 "Frame f%d {\nFrameTransformMatrix {\n1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 1, 0, "
                 "0, 1;;\n}\n",
                 i);
    put_text(&text, "Mesh {\n3;\n0;0;0;,1;0;0;,0;1;0;;\n1;\n3;0,1,2;;\n}\n");
    for (int i = 0; i < LEVELS; i++)
        put_text(&text, "}\n");
    corner_at(load(save("deep.x", text)), XYZ(LEVELS, 1, 0));
}

// A LightWave scene names other models, in any format.
static const char *write_scene_of(const char *name)
{
    test_bytes text = {0};
    put_text(&text, "LWSC\n3\n\nLoadObjectLayer 1 %s\n", name);
    return save("upload/scene.lws", text);
}

TEST(assimp_reads_only_the_models_own_files)
{
    make_folder("upload");
    make_folder("private");
    test_write_text("upload/own.raw", "0 0 0 1 0 0 0 1 0\n");
    const char *secret = test_write_text("private/secret.raw", "0 0 0 1 0 0 0 1 0\n");
    model m = load(write_scene_of("own.raw"));
    ck_assert_uint_eq(m.count, 1);
    ck_assert(clv_scene_find(m.scene, CLV_FILES, test_path("upload/own.raw")) != CLV_NONE);

    ck_assert_int_eq(symlink(secret, test_path("upload/link.raw")), 0);
    const char *names[] = {"../private/secret.raw", secret, "link.raw"};
    for (int i = 0; i < COUNT(names); i++) {
        const char *path = write_scene_of(names[i]);
        assert_refused(path, CLV_ERROR_IO, "--allow");
        ck_assert_int_eq(test_shell("cleave info upload/scene.lws --strict --allow private").status,
                         0);
    }
}

#define DXF_FACE "0\r\n3DFACE\r\n10\r\n0\r\n11\r\n1\r\n22\r\n1\r\n"
#define DXF_START "  0\r\nSECTION\r\n  2\r\nENTITIES\r\n" DXF_FACE DXF_FACE
#define SMD_FACE "skin\n0 0 0 0 0 0 1 0 0\n0 1 0 0 0 0 1 0 0\n0 0 1 0 0 0 1 0 0\n"
#define AC_OBJECT                                                                                  \
    "OBJECT poly\nnumvert 3\n0 0 0\n1 0 0\n0 1 0\nnumsurf 1\nSURF 0x10\nrefs 3\n0 0 0\n1 0 0\n"    \
    "2 0 0\nkids 0\n"
#define ASE_OBJECT                                                                                 \
    "*GEOMOBJECT {\n*NODE_NAME \"{\"\n*MESH {\n*MESH_NUMVERTEX 3\n*MESH_NUMFACES 1\n"              \
    "*MESH_VERTEX_LIST {\n*MESH_VERTEX 0 0 0 0\n*MESH_VERTEX 1 1 0 0\n*MESH_VERTEX 2 0 1 0\n}\n"   \
    "*MESH_FACE_LIST {\n*MESH_FACE 0: A: 0 B: 1 C: 2\n}\n}\n"

// A name, a file that is cut short, and what makes it whole.
static const char *const cuts[][3] = {
    {"a.dxf", DXF_START, "0\r\nENDSEC\r\n  0\r\nEOF\r\n\x1a"},
    {"b.DXF", DXF_START "0\r\nTEXT\r\n1\r\nEOF\r\n", "0\r\nENDSEC\r\n0\r\nEOF\r\n999\r\nbye"},
    {"c.dxf", DXF_START "0\r\nENDS", "EC\r\n"},
    {"a.ase", "*3DSMAX_ASCIIEXPORT 200\n" ASE_OBJECT "}\n" ASE_OBJECT, "}\n"},
    {"a.ac", "AC3Db\nOBJECT world\nkids 2\n" AC_OBJECT, AC_OBJECT},
    {"a.smd",
     "version 1\nnodes\n0 \"a\" -1\nend\nskeleton\ntime 0\n0 0 0 0 0 0 "
     "0\nend\ntriangles\n" SMD_FACE,
     SMD_FACE "end\n// The end.\n"},
};

LOOP_TEST(a_file_without_its_end_is_refused, COUNT(cuts))
{
    test_bytes text = {0};
    put_text(&text, "%s", cuts[_i][1]);
    assert_refused(save(cuts[_i][0], text), CLV_ERROR_FORMAT, "cut short");
    put_text(&text, "%s", cuts[_i][2]);
    clv_scene *scene = new_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, save(cuts[_i][0], text), NULL, &test_error) !=
              CLV_NONE);
    ck_assert_uint_eq(model_at(scene, 0).count, 2);
}

TEST(other_formats_with_a_known_end_are_checked_too)
{
    const char half_life[80] = {'I', 'D', 'S', 'T', 10, [72] = 81};
    assert_refused(test_write("a.mdl", half_life, sizeof half_life), CLV_ERROR_FORMAT, "cut short");
    assert_refused(test_write_text("a.ifc", "ISO-10303-21;\nHEADER;\n"), CLV_ERROR_FORMAT,
                   "cut short");
    assert_refused(test_write_text("a.cob", "Caligari V00.01ALH\n"), CLV_ERROR_FORMAT, "cut short");
    assert_refused(test_write_text("a.md5mesh", "MD5Version 10\nmesh {\n"), CLV_ERROR_FORMAT,
                   "cut short");
}

TEST(a_failure_on_ifc4_names_the_schema)
{
    assert_refused(test_write_text("a.ifc", "ISO-10303-21;\nHEADER;\nFILE_SCHEMA(('IFC4'));\n"
                                            "ENDSEC;\nDATA;\nENDSEC;\nEND-ISO-10303-21;\n"),
                   CLV_ERROR_FORMAT, "it is IFC4");
}
