// What FBX, Collada, 3DS and LightWave files say that Assimp alone would lose.
#include "base/maths.h"
#include "import/kit.h"

// FBX --------------------------------------------------------------------------------------------

#define FBX_TRIANGLE(id)                                                                           \
    "Geometry: " id "0, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: 0,0,0,1,0,0,1,2,3\n}\n"     \
    "PolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"                                                     \
    "LayerElementMaterial: 0 {\nMappingInformationType: \"AllSame\"\n"                             \
    "ReferenceInformationType: \"IndexToDirect\"\nMaterials: *1 {\na: 0\n}\n}\n"                   \
    "Layer: 0 {\nLayerElement: {\nType: \"LayerElementMaterial\"\nTypedIndex: 0\n}\n}\n}\n"
#define FBX_MODEL(id, properties)                                                                  \
    FBX_TRIANGLE(id)                                                                               \
    "Model: " id ", \"Model::n" id "\", \"Mesh\" {\nProperties70: {\n" properties "}\n}\n"
#define FBX_LINK(id, parent)                                                                       \
    "C: \"OO\"," id "," parent "\nC: \"OO\"," id "0," id "\nC: \"OO\",9," id "\n"
#define FBX_INT(name, value) "P: \"" name "\", \"int\", \"Integer\", \"\"," value "\n"
#define FBX_FLAG(name, value) "P: \"" name "\", \"" name "\", \"\", \"A\"," value "\n"

static model load_fbx(const char *creator, const char *settings, const char *objects,
                      const char *links)
{
    test_bytes text = {0};
    put_text(
        &text,
        "; FBX 7.4.0 project file\nFBXHeaderExtension: {\nFBXVersion: 7400\nCreator: \"%s\"\n}\n"
        "GlobalSettings: {\nProperties70: {\n%s}\n}\nObjects: {\n",
        creator, settings);
    put_bytes(&text, objects, strlen(objects));
    put_text(&text,
             "Material: 9, \"Material::m\", \"\" {\nShadingModel: \"phong\"\nProperties70: {\n"
             "P: \"DiffuseColor\", \"Color\", \"\", \"A\",0.215861,0.051269,0\n"
             "P: \"ShininessExponent\", \"Number\", \"\", \"A\",49\n}\n}\n}\nConnections: {\n%s}\n",
             links);
    return load(save("a.fbx", text));
}

TEST(an_fbx_file_stands_on_its_own_up_axis)
{
    const struct {
        const char *settings;
        clv_vec3 tip;
    } cases[] = {
        {FBX_INT("UpAxis", "1"), {1, 2, 3}},
        {FBX_INT("UpAxis", "2"), {1, 3, -2}},
        {FBX_INT("UpAxis", "2") FBX_INT("FrontAxis", "1") FBX_INT("FrontAxisSign", "1"),
         {-1, 3, 2}},
        {FBX_INT("UpAxis", "0") FBX_INT("UpAxisSign", "-1"), {2, -1, 3}},
    };
    for (int i = 0; i < COUNT(cases); i++)
        assert_near(load_fbx("", cases[i].settings, FBX_MODEL("1", ""), FBX_LINK("1", "0"))
                        .pieces[0]
                        .corners[2]
                        .at,
                    cases[i].tip);
}

TEST(hidden_fbx_objects_hide_the_children_that_inherit)
{
    model m = load_fbx("", "",
                       FBX_MODEL("1", FBX_FLAG("Visibility", "0"))
                           FBX_MODEL("2", FBX_FLAG("Visibility", "1"))
                               FBX_MODEL("3", FBX_FLAG("Visibility Inheritance", "0"))
                                   FBX_MODEL("4", "P: \"Show\", \"bool\", \"\", \"\",0\n"),
                       FBX_LINK("1", "0") FBX_LINK("2", "1") FBX_LINK("3", "1") FBX_LINK("4", "0"));
    ck_assert_uint_eq(m.count, 1);
    ck_assert_str_eq(m.pieces[0].name, "n3");
}

// A binary record is its end, the count and size of its values, its name, those, and its children.
static size_t open_record(test_bytes *file, const char *name, uint32_t count, test_bytes values)
{
    size_t start = file->size;
    PUT(file, uint32_t, 0, count, (uint32_t)values.size);
    PUT(file, uint8_t, (uint8_t)strlen(name));
    put_text(file, "%s", name);
    if (values.size)
        put_bytes(file, values.data, values.size);
    return start;
}

static void close_record(test_bytes *file, size_t start, bool has_children)
{
    if (has_children)
        put_bytes(file, (char[13]){0}, 13);
    memcpy(file->data + start, &(uint32_t){(uint32_t)file->size}, 4);
}

static void put_value(test_bytes *values, char type, const void *bytes, uint32_t size)
{
    PUT(values, char, type);
    if (type == 'S')
        PUT(values, uint32_t, size);
    if (type == 'd' || type == 'i')
        PUT(values, uint32_t, size / (type == 'd' ? 8 : 4), 0, size);
    put_bytes(values, bytes, size);
}

static void put_leaf(test_bytes *file, const char *name, char type, const void *bytes,
                     uint32_t size)
{
    test_bytes values = {0};
    put_value(&values, type, bytes, size);
    close_record(file, open_record(file, name, 1, values), false);
}

static size_t open_object(test_bytes *file, const char *kind, int64_t id)
{
    test_bytes values = {0};
    put_value(&values, 'L', &id, 8);
    put_value(&values, 'S', (char[]){(char)('0' + id), 0, 1, 'M'}, 4);
    put_value(&values, 'S', "Mesh", 4);
    return open_record(file, kind, 3, values);
}

TEST(a_binary_fbx_file_hides_objects_too)
{
    test_bytes file = {0}, none = {0};
    put_bytes(&file, "Kaydara FBX Binary  \0\x1a\0\xE8\x1C\0\0", 27);
    size_t section = open_record(&file, "FBXHeaderExtension", 0, none);
    put_leaf(&file, "FBXVersion", 'I', &(int32_t){7400}, 4);
    close_record(&file, section, true);
    section = open_record(&file, "Objects", 0, none);
    size_t object = open_object(&file, "Geometry", 3);
    put_leaf(&file, "Vertices", 'd', (double[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 72);
    put_leaf(&file, "PolygonVertexIndex", 'i', (int32_t[]){0, 1, -3}, 12);
    close_record(&file, object, true);
    for (int id = 1; id <= 2; id++) {
        object = open_object(&file, "Model", id);
        size_t properties = open_record(&file, "Properties70", 0, none);
        test_bytes values = {0};
        for (int i = 0; i < 4; i++)
            put_value(&values, 'S', i < 2 ? "Visibility" : "A", i < 2 ? 10 : (uint32_t)i - 2);
        put_value(&values, 'D', &(double){id - 1}, 8);
        close_record(&file, open_record(&file, "P", 5, values), false);
        close_record(&file, properties, true);
        close_record(&file, object, true);
    }
    close_record(&file, section, true);
    section = open_record(&file, "Connections", 0, none);
    const int64_t links[][2] = {{1, 0}, {2, 0}, {3, 1}, {3, 2}};
    for (int i = 0; i < COUNT(links); i++) {
        test_bytes values = {0};
        put_value(&values, 'S', "OO", 2);
        put_value(&values, 'L', &links[i][0], 8);
        put_value(&values, 'L', &links[i][1], 8);
        close_record(&file, open_record(&file, "C", 3, values), false);
    }
    close_record(&file, section, true);
    put_bytes(&file, (char[13]){0}, 13);
    model m = load(save("binary.fbx", file));
    ck_assert_uint_eq(m.count, 1);
    ck_assert_int_eq(m.pieces[0].name[strlen(m.pieces[0].name) - 1], '2');
}

// Collada ----------------------------------------------------------------------------------------

#define DAE_NODE(id, contents)                                                                     \
    "<node id='" id "'><instance_geometry url='#g'><bind_material><technique_common>"              \
    "<instance_material symbol='s' target='#m'/></technique_common></bind_material>"               \
    "</instance_geometry>" contents "</node>"
#define DAE_VISIBILITY(value)                                                                      \
    "<extra><technique profile='FCOLLADA'><visibility>" value "</visibility></technique></extra>"

static const char *write_collada(const char *asset, const char *nodes)
{
    test_bytes text = {0};
    put_text(&text, "<?xml version='1.0'?><COLLADA version='1.4.1'><asset>%s</asset>", asset);
    put_text(&text,
             "<library_effects><effect id='e'><profile_COMMON><technique sid='t'><lambert>"
             "<diffuse><color>\n 0.215861 0.051269 0 1 </color></diffuse></lambert></technique>"
             "</profile_COMMON></effect></library_effects><library_materials><material id='m'>"
             "<instance_effect url='#e'/></material></library_materials>");
    put_text(&text,
             "<library_geometries><geometry id='g'><mesh><source id='p'>"
             "<float_array id='a' count='9'>0 0 0 1 0 0 1 2 3</float_array><technique_common>"
             "<accessor source='#a' count='3' stride='3'><param name='X'/><param name='Y'/>"
             "<param name='Z'/></accessor></technique_common></source><vertices id='v'>"
             "<input semantic='POSITION' source='#p'/></vertices>"
             "<triangles count='1' material='s'><input semantic='VERTEX' source='#v' offset='0'/>"
             "<p>0 1 2</p></triangles></mesh></geometry></library_geometries>"
             "<library_visual_scenes><visual_scene id='w'>");
    put_bytes(&text, nodes, strlen(nodes));
    put_text(&text,
             "</visual_scene></library_visual_scenes><scene><instance_visual_scene url='#w'/>"
             "</scene></COLLADA>");
    return save("a.dae", text);
}

TEST(a_collada_file_stands_on_its_own_up_axis)
{
    model m = load(write_collada("<up_axis>\n  Z_UP\n</up_axis>", DAE_NODE("a", "")));
    assert_near(m.pieces[0].corners[2].at, XYZ(1, 3, -2));
    m = load(write_collada("<up_axis>X_UP</up_axis>", DAE_NODE("a", "")));
    assert_near(m.pieces[0].corners[2].at, XYZ(-2, 1, 3));
}

TEST(spaces_may_surround_a_collada_colour_and_its_writers_name)
{
    model m = load(
        write_collada("<contributor><authoring_tool> Blender 2.9 </authoring_tool></contributor>",
                      DAE_NODE("a", "")));
    ck_assert_double_eq_tol(m.pieces[0].material.color.r, 128.0 / 255, 1e-3);
}

TEST(hidden_collada_nodes_hide_their_children)
{
    const char *path = write_collada(
        "", DAE_NODE("a", DAE_NODE("b", DAE_VISIBILITY("1")) DAE_VISIBILITY("0.000000"))
                DAE_NODE("c", DAE_NODE("d", DAE_VISIBILITY("false")) DAE_VISIBILITY("1")));
    model m = load(path);
    ck_assert_uint_eq(m.count, 1);
    ck_assert_str_eq(m.pieces[0].name, "c");
}

// Blender ----------------------------------------------------------------------------------------

static clv_material mtl_material(const char *header, const char *more)
{
    test_bytes text = {0};
    put_text(&text, "%s\nnewmtl m\nKd 0.215861 0.051269 0\nNs 490\n%s", header, more);
    save("a.mtl", text);
    return load_text("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
        .pieces[0]
        .material;
}

TEST(one_material_from_blender_is_the_same_in_each_format)
{
    const clv_material materials[] = {
        mtl_material("# Blender 3.4.1 MTL File: 'None'", ""),
        load_fbx("Blender (stable FBX IO) - 3.4.1", "", FBX_MODEL("1", ""), FBX_LINK("1", "0"))
            .pieces[0]
            .material,
        load(write_collada(
                 "<contributor><authoring_tool>Blender 3.4.1</authoring_tool></contributor>",
                 DAE_NODE("a", "")))
            .pieces[0]
            .material};
    for (int i = 0; i < COUNT(materials); i++) {
        assert_color(materials[i].color, 128 / 255.0, 64 / 255.0, 0, 1);
        ck_assert_float_eq_tol(materials[i].roughness, i < 2 ? 0.3F : 0.5F, 1e-5F);
    }
    write_png("a.png", (uint32_t[]){UINT32_MAX}, 1);
    assert_color(mtl_material("# Blender MTL File", "map_Kd a.png\n").color, 1, 1, 1, 1);
}

TEST(colours_from_other_programs_are_srgb)
{
    assert_color(mtl_material("# Blender3D MTL File", "").color, 0.215861, 0.051269, 0, 1);
    assert_color(mtl_material("# Not from Blender", "").color, 0.215861, 0.051269, 0, 1);
    assert_color(
        load_fbx("FBX SDK", "", FBX_MODEL("1", ""), FBX_LINK("1", "0")).pieces[0].material.color,
        0.215861, 0.051269, 0, 1);
}

// 3DS --------------------------------------------------------------------------------------------

static size_t open_chunk(test_bytes *file, uint16_t type, const char *name)
{
    size_t start = file->size;
    PUT(file, uint16_t, type, 0, 0);
    if (name)
        put_bytes(file, name, strlen(name) + 1);
    return start;
}

static void close_chunk(test_bytes *file, size_t start)
{
    memcpy(file->data + start + 2, &(uint32_t){(uint32_t)(file->size - start)}, 4);
}

static void put_studio_mesh(test_bytes *file, const char *name, bool is_hidden)
{
    size_t object = open_chunk(file, 0x4000, name);
    if (is_hidden)
        close_chunk(file, open_chunk(file, 0x4010, NULL));
    size_t mesh = open_chunk(file, 0x4100, NULL), list = open_chunk(file, 0x4110, NULL);
    PUT(file, uint16_t, 3);
    PUT(file, float, 0, 0, 0, 1, 0, 0, 0, 0, 1);
    close_chunk(file, list);
    list = open_chunk(file, 0x4120, NULL);
    PUT(file, uint16_t, 1, 0, 1, 2, 0);
    close_chunk(file, list);
    close_chunk(file, mesh);
    close_chunk(file, object);
}

// The keyframer repeats the place that the editor gives.
static void put_studio_node(test_bytes *file, uint16_t type, const char *name, float y)
{
    size_t node = open_chunk(file, type, NULL), part = open_chunk(file, 0xB010, name);
    PUT(file, uint16_t, 0, 0, UINT16_MAX);
    close_chunk(file, part);
    part = open_chunk(file, 0xB020, NULL);
    PUT(file, uint16_t, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0);
    PUT(file, float, 0, y, 0);
    close_chunk(file, part);
    close_chunk(file, node);
}

LOOP_TEST(a_3ds_file_keeps_its_camera_and_hides_its_objects, 2)
{
    test_bytes file = {0};
    size_t all = open_chunk(&file, 0x4D4D, NULL), section = open_chunk(&file, 0x3D3D, NULL);
    put_studio_mesh(&file, "shown", false);
    put_studio_mesh(&file, "hidden", true);
    size_t object = open_chunk(&file, 0x4000, "cam"), part = open_chunk(&file, 0x4700, NULL);
    PUT(&file, float, 0, -10, 0, 0, 0, 0, 30, 40);
    close_chunk(&file, part);
    close_chunk(&file, object);
    close_chunk(&file, section);
    if (_i) {
        section = open_chunk(&file, 0xB000, NULL);
        put_studio_node(&file, 0xB002, "shown", 0);
        put_studio_node(&file, 0xB002, "hidden", 0);
        put_studio_node(&file, 0xB003, "cam", -10);
        close_chunk(&file, section);
    }
    close_chunk(&file, all);

    model m = load(save("a.3ds", file));
    ck_assert_uint_eq(m.count, 1);
    assert_color(m.pieces[0].material.color, 0.8, 0.8, 0.8, 1);
    clv_camera camera = clv_camera_default();
    ck_assert(clv_camera_get(m.scene, clv_scene_find(m.scene, CLV_CAMERAS, "cam"), &camera));
    assert_ok(clv_camera_to_world(m.scene, 0, &camera, &test_error));
    assert_near(camera.eye, XYZ(0, 0, 10));
    assert_near(camera.target, XYZ(0, 0, 0));
    assert_near(camera.up, XYZ(-0.5, sqrt(0.75), 0));
    ck_assert_double_eq_tol(clv_tan_degrees(camera.fov / 2), clv_tan_degrees(30) * 3 / 4, 1e-6);
}

// LightWave --------------------------------------------------------------------------------------

// Its numbers are big-endian. `width` is that of the size.
static void put_iff(test_bytes *file, const char *id, int width, const void *body, size_t size)
{
    put_text(file, "%s", id);
    while (width--)
        PUT(file, uint8_t, (uint8_t)(size >> 8 * width));
    put_bytes(file, body, size);
}

static void put_floats(test_bytes *file, const char *id, int width, const float *values,
                       size_t count)
{
    uint32_t words[10] = {0};
    memcpy(words, values, count * 4);
    for (size_t i = 0; i < count; i++)
        words[i] = __builtin_bswap32(words[i]);
    put_iff(file, id, width, words, count * 4 + (width == 2 ? 2 : 0));
}

// Each is of a triangle that crosses the seam, under a projector at (0, 1, 0) of size (4, 2, 8).
static const struct {
    char projection, axis;
    float heading;
    clv_uv uvs[3];
} mappings[] = {
    {0, 2, 0, {{0.75F, 0.5F}, {0.25F, 0.5F}, {0.75F, 0}}},
    {0, 1, 0, {{0.75F, 0.375F}, {0.25F, 0.375F}, {0.75F, 0.375F}}},
    {0, 2, (float)CLV_PI / 2, {{0.25F, 0.5F}, {0.25F, 0.5F}, {0.25F, 0}}},
    {1, 1, 0, {{1.75F, 0.5F}, {2.25F, 0.5F}, {1.75F, 0}}},
    {2, 1, 0, {{1.75F, 0.5F}, {2.25F, 0.5F}, {1.75F, 0.3041F}}},
    {3, 0, 0, {{0.75F, 0.5F}, {0.25F, 0.5F}, {0.75F, 0}}},
};

LOOP_TEST(lightwave_textures_are_projected, COUNT(mappings))
{
    write_png("a.png", (uint32_t[]){UINT32_MAX}, 1);
    test_bytes mapping = {0}, block = {0}, surface = {0}, form = {0}, file = {0};
    put_floats(&mapping, "CNTR", 2, (float[]){0, 1, 0}, 3);
    put_floats(&mapping, "SIZE", 2, (float[]){4, 2, 8}, 3);
    put_floats(&mapping, "ROTA", 2, (float[]){mappings[_i].heading, 0, 0}, 3);
    put_iff(&block, "IMAP", 2, "\x80\0CHAN\0\4COLRENAB\0\2\0\1", 20);
    put_iff(&block, "TMAP", 2, mapping.data, mapping.size);
    put_iff(&block, "PROJ", 2, (char[]){0, mappings[_i].projection}, 2);
    put_iff(&block, "AXIS", 2, (char[]){0, mappings[_i].axis}, 2);
    put_iff(&block, "IMAG", 2, "\0\1", 2);
    put_floats(&block, "WRPW", 2, (float[]){2}, 1);
    put_bytes(&surface, "s\0\0", 4);
    put_iff(&surface, "BLOK", 2, block.data, block.size);
    put_text(&form, "LWO2");
    put_iff(&form, "TAGS", 4, "s", 2);
    put_iff(&form, "LAYR", 4, (char[18]){0}, 18);
    put_floats(&form, "PNTS", 4, (float[]){1, 1, 1, -1, 1, 1, 1, 2, 1}, 9);
    put_iff(&form, "POLS", 4, "FACE\0\3\0\0\0\1\0\2", 12);
    put_iff(&form, "PTAG", 4, "SURF\0\0\0\0", 8);
    put_iff(&form, "CLIP", 4, "\0\0\0\1STIL\0\6a.png", 16);
    put_iff(&form, "SURF", 4, surface.data, surface.size);
    put_iff(&file, "FORM", 4, form.data, form.size);

    model m = load(save("a.lwo", file));
    const clv_vec3 corners[] = {{1, 1, -1}, {-1, 1, -1}, {1, 2, -1}};
    for (int i = 0; i < 3; i++)
        assert_uv(corner_at(m, corners[i]).uvs[0], mappings[_i].uvs[i].u, mappings[_i].uvs[i].v);
}

// AMF and X3D ------------------------------------------------------------------------------------

#define AMF_VERTEX(x, y, z)                                                                        \
    "<vertex><coordinates><x>" x "</x><y>" y "</y><z>" z "</z></coordinates></vertex>"

TEST(an_unpainted_amf_model_is_grey_and_has_z_up)
{
    model m = load_text(
        "a.amf",
        "<?xml version=\"1.0\"?><amf><object id=\"1\"><mesh><vertices>" AMF_VERTEX("0", "0", "0")
            AMF_VERTEX("1", "0", "0")
                AMF_VERTEX("0", "0", "1") "</vertices><volume><triangle><v1>0</v1><v2>1</v2><v3>2</"
                                          "v3></triangle></volume></mesh></object></amf>");
    assert_color(m.pieces[0].material.color, 0.8, 0.8, 0.8, 1);
    assert_near(m.scene->settings.up, XYZ(0, 0, 1));
}

TEST(an_x3d_texture_is_the_first_of_its_addresses)
{
    write_png("wood.png", (uint32_t[]){0xFF0000FF}, 1);
    model m = load_text(
        "a.x3d",
        "<?xml version='1.0'?><X3D><Scene><Shape><Box/><Appearance>"
        "<ImageTexture url='\"wood.png\" \"wood.gif\"'/></Appearance></Shape></Scene></X3D>");
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0], 0xFF0000FF);
}
