#include "gltf_kit.h"

#include <stdio.h>

#define NORMALIZED ",'normalized':true"

TEST(gltf_is_the_same_in_each_container)
{
    gltf g = gltf_start();
    model m = load(gltf_save(&g, ONE_NODE "," TRIANGLE));
    assert_near(facing_area(m), XYZ(0, 0, 0.5));
    ck_assert(!m.pieces[0].material.double_sided);
    assert_same_geometry(m, load(glb_save(&g, ONE_NODE "," TRIANGLE)));
    assert_same_geometry(m, load(save("misnamed.GLTF", test_read(test_path("a.glb")))));
    test_bytes text = {0};
    put_text(&text,
             "\xEF\xBB\xBF{'asset':{'version':'2.0'},\r\n'buffers':[{'byteLength':36.0,'uri':"
             "'data:;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA'}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,"
             "'componentType':5126,'type':'VEC3','count':3,'sparse':null}]," ONE_NODE "," TRIANGLE
             "}");
    assert_same_geometry(m, load(save_json("b.gltf", text)));
}

TEST(integer_positions_normals_and_uvs_are_decoded)
{
    gltf g = gltf_start();
    ACCESSOR(&g, SHORT, int16_t, "VEC3", 3, "", 0, 0, 0, -300, 0, 0, 0, 7, 0);
    ACCESSOR(&g, BYTE, int8_t, "VEC3", 3, NORMALIZED, 0, 0, -128, 127, 0, 0, 0, 127, 0);
    ACCESSOR(&g, USHORT, uint16_t, "VEC2", 2, NORMALIZED, 0, 0, 65535, 13107, 0, 0);
    model m = load(gltf_save(&g, "'extensionsRequired':['KHR_mesh_quantization']," ONE_NODE
                                 "," MESH("'POSITION':2,'NORMAL':3,'TEXCOORD_0':4", "")));
    assert_near(corner_at(m, XYZ(0, 0, 0)).normal, XYZ(0, 0, -1));
    assert_uv(corner_at(m, XYZ(-300, 0, 0)).uvs[0], 1, 0.2);
}

TEST(gltf_vertex_colours_are_linear_and_rgb_ones_opaque)
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0.5F, 0, 1, 0, 0, 0, 0, 0, 0);
    ACCESSOR(&g, UBYTE, uint8_t, "VEC4", 4, NORMALIZED, 128, 0, 255, 51, 0, 0, 0, 0, 0, 0, 0, 0);
    model m = load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':0,'COLOR_0':2", "")));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(188, 0, 255, 255));
    assert_color(m.pieces[0].material.color, 1, 1, 1, 1);
    m = load(gltf_save(&g, "'materials':[{'alphaMode':'BLEND'}]," ONE_NODE
                           "," MESH("'POSITION':0,'COLOR_0':3", ",'material':0")));
    ck_assert_uint_eq(m.pieces[0].corners[0].color, clv_pack_rgba(188, 0, 255, 51));
    m = load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':0,'COLOR_0':3", "")));
    ck_assert_uint_eq(m.pieces[0].corners[0].color >> 24, 255); // The default material is opaque.
}

TEST(interleaved_and_sparse_accessors_are_read)
{
    gltf g = gltf_start();
    gltf_view(&g, (float[]){9, 0, 0, 0, 9, 1, 0, 0, 9, 0, 1, 0}, 48, ",'byteStride':16");
    gltf_view(&g, (uint8_t[]){1, 2}, 2, "");
    gltf_view(&g, (float[]){5, 0, 0, 0, 6, 0}, 24, "");
#define VECTORS "'componentType':5126,'type':'VEC3','count':3"
#define PATCHES(count)                                                                             \
    "'sparse':{'count':" count                                                                     \
    ",'indices':{'bufferView':3,'componentType':5121},'values':{'bufferView':4}}"
    put_text(&g.accessors, ",{'bufferView':2,'byteOffset':4," VECTORS
                           "," PATCHES("1") "},{" VECTORS "," PATCHES("2") "}");
    assert_near(facing_area(load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':2", "")))),
                XYZ(0, 0, 2.5));
    assert_near(facing_area(load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':3", "")))),
                XYZ(0, 0, 15));
}

// By mode, the x of each corner, which is its vertex's number.
static const char *const corners_by_mode[] = {"5 4 3 2 1 0 ",    "54 32 10 ", "54 43 32 21 10 05 ",
                                              "54 43 32 21 10 ", "543 210 ",  "543 423 321 201 ",
                                              "435 325 215 105 "};

LOOP_TEST(each_gltf_mode_gives_its_primitives, COUNT(corners_by_mode))
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0, 0, 0, 1, 1, 0, 2, 4, 0, 3, 9, 0, 4, 16, 0, 5, 25,
             0);
    ACCESSOR(&g, UINT, uint32_t, "SCALAR", 1, "", 5, 4, 3, 2, 1, 0);
    test_bytes members = {0}, actual = {0};
    put_text(&members, ONE_NODE "," MESH("'POSITION':2", ",'indices':3,'mode':%d"), _i);
    model m = load(gltf_save(&g, members.data));
    for (size_t i = 0; i < m.count; i++)
        for (int k = 0; k < m.pieces[i].size; k++)
            put_text(&actual, "%g%s", m.pieces[i].corners[k].at.x,
                     k + 1 == m.pieces[i].size ? " " : "");
    ck_assert_str_eq(actual.data, corners_by_mode[_i]);
}

TEST(a_primitive_may_use_part_of_a_shared_array)
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 9, 9, 9, 0, 2, 0, 9, 9, 9, 0, 0, 0, 2, 0, 0);
    ACCESSOR(&g, FLOAT, float, "VEC2", 2, "", 9, 9, 1, 1, 9, 9, 3, 3, 4, 4);
    ACCESSOR(&g, UBYTE, uint8_t, "SCALAR", 1, "", 3, 4, 1);
    model m = load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':2,'TEXCOORD_0':3", ",'indices':4")));
    assert_near(facing_area(m), XYZ(0, 0, 2));
    assert_uv(corner_at(m, XYZ(2, 0, 0)).uvs[0], 4, 4);
}

TEST(morph_targets_take_the_weights_of_the_node_or_the_mesh)
{
    model m = load(gltf_plain("'nodes':[{'mesh':0},{'mesh':0,'weights':[2]},{'mesh':0}],'meshes':[{"
                              "'weights':[0.5],'primitives':[{'attributes':{'POSITION':0},"
                              "'targets':[{'POSITION':0}]}]}]"));
    assert_near(m.pieces[0].corners[1].at, XYZ(1.5, 0, 0));
    assert_near(m.pieces[1].corners[1].at, XYZ(3, 0, 0));
    assert_near(m.pieces[2].corners[1].at, XYZ(1.5, 0, 0));
    ck_assert_uint_eq(m.scene->meshes.count, 1);
}

// A rectangle of 2 by 1 with UVs and byte colours, as draco_transcoder 1.5.5 packs it.
static const char *write_draco(int vertex_count, int stream_size)
{
    test_bytes text = {0};
    put_text(&text,
             "{'asset':{'version':'2.0'},'extensionsRequired':['KHR_draco_mesh_compression'],"
             "'buffers':[{'byteLength':192,'uri':'data:application/octet-stream;base64,"
             "RFJBQ08CAgEBAAAABAICAgAAAR//ARH/ARH/AREDAAAA/wAAAQAAAQICBAEAAQEACQMAAQIBAwkCAAIC"
             "AQEBAQNpASABGAEE/5MBBAUAVHOiaAAAAAD/AAAAAQEBAAwDASABEB8BEAMAFJAIwP8BIAAAAAAA/wcA"
             "AAAAAAAAAAAAAAAAAAAAAEALBQEBAAsDARABEBsBIAMAUJEmAC8DIDMCAAAAAQEgAAAAAP8DAAAAAAAA"
             "AAAAAAAAgD8KAAAA'}],'bufferViews':[{'buffer':0,'byteLength':%d}],'accessors':["
             "{'componentType':5125,'count':6,'type':'SCALAR'},"
             "{'componentType':5126,'count':%d,'type':'VEC3'},"
             "{'componentType':5121,'count':%d,'type':'VEC4','normalized':true},"
             "{'componentType':5126,'count':%d,'type':'VEC2'}],'materials':[{}]," ONE_NODE "," MESH(
                 "'POSITION':1,'COLOR_0':2,'TEXCOORD_0':3",
                 ",'indices':0,'material':0,'extensions':{'KHR_draco_mesh_compression':{"
                 "'bufferView':0,'attributes':{'COLOR_0':0,'POSITION':1,'TEXCOORD_0':2}}}") "}",
             stream_size, vertex_count, vertex_count, vertex_count);
    return save_json("draco.gltf", text);
}

TEST(draco_is_decoded)
{
    model m = load(write_draco(4, 192));
    assert_near(facing_area(m), XYZ(0, 0, 2));
    assert_uv(corner_at(m, XYZ(2, 0, 0)).uvs[0], 1, 1);
    assert_uv(corner_at(m, XYZ(0, 1, 0)).uvs[0], 0, 0);
    ck_assert_uint_eq(corner_at(m, XYZ(2, 0, 0)).color, clv_pack_rgba(0, 255, 0, 255));
    ck_assert_uint_eq(corner_at(m, XYZ(0, 1, 0)).color, clv_pack_rgba(255, 255, 255, 51));
    assert_survives_lack_of_memory(write_draco(4, 192));
    assert_refused(write_draco(4, 100), CLV_ERROR_FORMAT, "Draco");
    assert_same_geometry(load(write_draco(3, 192)), m); // The stream's count wins.
}

#define BAD_ACCESSOR(members) "{'bufferView':0,'componentType':5126,'type':'VEC3'," members "}"

// A third accessor, the rest of the file, and the fault.
static const char *const damaged[][3] = {
    {BAD_ACCESSOR("'count':4"), MESH("'POSITION':2", ""), "accessors[2]: it needs 48 bytes"},
    {BAD_ACCESSOR("'count':3,'byteOffset':4"), MESH("'POSITION':2", ""), "it needs 40 bytes"},
    {BAD_ACCESSOR("'count':-1"), MESH("'POSITION':2", ""), "count must be a whole number"},
    {BAD_ACCESSOR("'count':2"), MESH("'POSITION':0,'NORMAL':2", ""), "NORMAL has 2 elements"},
    {"{'componentType':1}", MESH("'POSITION':2", ""), "1 is not a componentType"},
    {"{'bufferView':0,'componentType':5121,'type':'SCALAR','count':3,'byteOffset':12}",
     MESH("'POSITION':0", ",'indices':2"), "meshes[0]: primitives[0]: there is no vertex 128"},
    {"{}", MESH("'POSITION':1", ""), "POSITION cannot have 2 components"},
    {"{}", MESH("'POSITION':3", ""), "there is no accessors[3]: the file has 3"},
    {"{}", MESH("'POSITION':0", ",'mode':7"), "7 is not a mode"},
    {"{}", MESH("'POSITION':0", ",'material':'red'"), "must be a number"},
    {"{}", "'meshes':[7]", "meshes[0] must be an object"},
    {"{}", "'meshes':[,]", "line 4, column"},
};

LOOP_TEST(a_damaged_gltf_mesh_is_refused_with_its_place, COUNT(damaged))
{
    gltf g = gltf_start();
    put_text(&g.accessors, ",%s", damaged[_i][0]);
    test_bytes members = {0};
    put_text(&members, ONE_NODE ",%s", damaged[_i][1]);
    assert_refused(gltf_save(&g, members.data), CLV_ERROR_FORMAT, damaged[_i][2]);
}

TEST(a_gltf_past_the_limit_is_refused_by_its_counts)
{
    gltf g = gltf_start();
    put_text(&g.accessors, ",{'componentType':5126,'type':'VEC3','count':2000000000}");
    assert_refused(gltf_save(&g, ONE_NODE "," MESH("'POSITION':2", "")), CLV_ERROR_LIMIT,
                   "50000000");
}

TEST(primitives_that_share_an_accessor_count_towards_the_limit_before_any_is_read)
{
    gltf g = gltf_start();
    put_text(&g.accessors, ",{'componentType':5121,'type':'SCALAR','count':90000000}");
#define LARGE "{'attributes':{'POSITION':0},'indices':2}"
    assert_refused(gltf_save(&g, ONE_NODE ",'meshes':[{'primitives':[" LARGE "," LARGE "]}]"),
                   CLV_ERROR_LIMIT, "60000000 triangles");
}

TEST(a_gltf_buffer_must_be_there_and_whole)
{
    const char *path = gltf_plain(ONE_NODE "," TRIANGLE);
    test_write_text("a b.bin", "short");
    assert_refused(path, CLV_ERROR_FORMAT, "a%20b.bin is cut short: it has 5 of its 60 bytes");
    remove(test_path("a b.bin"));
    assert_refused(path, CLV_ERROR_IO, "a b.bin");
}

LOOP_TEST(every_cut_gltf_is_refused, 2)
{
    gltf g = gltf_start();
    assert_every_cut_refused((_i ? glb_save : gltf_save)(&g, ONE_NODE "," TRIANGLE), 0);
}

TEST(an_extension_that_is_not_supported_is_named)
{
    load_warned(gltf_plain("'extensionsUsed':['KHR_materials_dispersion']," ONE_NODE "," TRIANGLE),
                "KHR_materials_dispersion");
    load_warned(gltf_plain("'extensionsUsed':['KHR_animation_pointer'],"
                           "'extensionsRequired':['KHR_animation_pointer']," ONE_NODE "," TRIANGLE),
                "KHR_animation_pointer");
    assert_refused(gltf_plain("'extensionsRequired':['EXT_other_compression']"),
                   CLV_ERROR_UNSUPPORTED, "EXT_other_compression");
    assert_refused(test_write_text("b.gltf", "{\"asset\":{\"version\":\"3.0\"}}"),
                   CLV_ERROR_UNSUPPORTED, "version 3.0");
}

TEST(a_primitive_without_normals_is_flat)
{
    gltf g = gltf_start();
    ACCESSOR(&g, FLOAT, float, "VEC3", 3, "", 0, 0, 0, 0, 1, 0, -1, 0, 0, 4, 0, 1);
    ACCESSOR(&g, UBYTE, uint8_t, "SCALAR", 1, "", 0, 1, 2, 1, 0, 3);
    model m = load(gltf_save(&g, ONE_NODE "," MESH("'POSITION':2", ",'indices':3")));
    for (int k = 0; k < 3; k++) {
        assert_near(m.pieces[0].corners[k].normal, XYZ(0, 0, 1));
        assert_near(m.pieces[1].corners[k].normal, clv_normalize(XYZ(-1, 0, 4)));
    }
    ck_assert(m.pieces[0].material.linear_vertex_colors);
}
