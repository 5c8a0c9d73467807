// glTF as the web ships it: meshopt, Draco, WebP and KTX2.
#include "base/library.h"
#include "import/gltf/document.h"
#include "import/gltf/meshopt.h"

#include "gltf_kit.h" // Last, since those headers name parameters as it names a type.

#include <meshoptimizer.h>
#include <webp/encode.h>

#define ENCODERS(X)                                                                                \
    X(meshopt_encodeVertexBuffer) X(meshopt_encodeIndexBuffer) X(meshopt_encodeIndexSequence)
CLV_LIBRARY(encoders, CLV_SONAME_meshoptimizer, ENCODERS)
#define WEBP_ENCODERS(X) X(WebPEncodeLosslessRGBA) X(WebPEncodeRGBA) X(WebPFree)
CLV_LIBRARY(webp_encoders, CLV_SONAME_webp, WEBP_ENCODERS)

// Adds a view whose plain copy would be in a buffer that has no bytes.
static void add_packed_view(gltf *g, const void *bytes, size_t size, const char *members)
{
    put_text(&g->views,
             "%s{'buffer':0,'byteLength':99999,'extensions':{'EXT_meshopt_compression':{"
             "'buffer':0,'byteOffset':%zu,'byteLength':%zu,%s}}}",
             g->view_count++ ? "," : "", g->buffer.size, size, members);
    put_bytes(&g->buffer, bytes, size);
    put_bytes(&g->buffer, "\0\0\0", -size % 4);
}

static const char *write_meshopt(bool as_triangles, const char *vertex_members, size_t missing)
{
    // Mantissas and exponents, for the rectangle from (0, 0) to (6, -0.5).
    const uint32_t corners[] = {0,          0,          0, 0x01000003, 0,          0,
                                0x01000003, 0xFFFFFFFF, 0, 0,          0xFFFFFFFF, 0};
    const unsigned indices[] = {0, 1, 2, 0, 2, 3};
    encoders_library meshopt;
    assert_ok(load_encoders(&meshopt, &test_error));
    uint8_t packed[1024];
    gltf g = {0};
    size_t size = meshopt.meshopt_encodeVertexBuffer(packed, sizeof packed, corners, 4, 12);
    add_packed_view(&g, packed, size - missing, vertex_members);
    size = (as_triangles ? meshopt.meshopt_encodeIndexBuffer
                         : meshopt.meshopt_encodeIndexSequence)(packed, sizeof packed, indices, 6);
    add_packed_view(&g, packed, size,
                    as_triangles ? "'mode':'TRIANGLES','count':6,'byteStride':2"
                                 : "'mode':'INDICES','count':6,'byteStride':2");
    put_text(&g.accessors, "{'bufferView':0,'componentType':5126,'type':'VEC3','count':4},"
                           "{'bufferView':1,'componentType':5123,'type':'SCALAR','count':6}");
    return glb_save(&g, "'extensionsRequired':['EXT_meshopt_compression']," ONE_NODE
                        "," MESH("'POSITION':0", ",'indices':1"));
}

#define FOUR_VERTICES "'mode':'ATTRIBUTES','filter':'EXPONENTIAL','count':4,'byteStride':12"

LOOP_TEST(meshopt_is_decoded, 2)
{
    const char *path = write_meshopt(_i, FOUR_VERTICES, 0);
    assert_near(facing_area(load(path)), XYZ(0, 0, -3));
    assert_survives_lack_of_memory(path);
    assert_survives_damage(path);
}

TEST(damaged_meshopt_is_refused)
{
    assert_refused(write_meshopt(true, FOUR_VERTICES, 1), CLV_ERROR_FORMAT,
                   "bufferViews[0]: its meshopt data is damaged");
    assert_refused(write_meshopt(true, "'count':4,'byteStride':10", 0), CLV_ERROR_FORMAT,
                   "byteStride of 10");
    assert_refused(write_meshopt(true, "'count':4,'byteStride':12,'filter':'QUATERNION'", 0),
                   CLV_ERROR_FORMAT, "byteStride of 12");
    assert_refused(write_meshopt(true, "'count':4,'byteStride':4,'mode':'TRIANGLES'", 0),
                   CLV_ERROR_FORMAT, "whole triangles");
    assert_refused(write_meshopt(true, "'count':1e9,'byteStride':12", 0), CLV_ERROR_FORMAT,
                   "cannot hold");
}

// As meshoptimizer 1.3 packs the values below. They fill two blocks, and take each channel mode.
static const char version_1[] =
    "{\"asset\":{\"version\":\"2.0\"},\"bufferViews\":[{\"extensions\":{\"KHR_meshopt_"
    "compression\":{"
    "\"buffer\":0,\"byteLength\":700,\"count\":270,\"byteStride\":16}}}],\"buffers\":[{\"uri\":"
    "\"data:;base64,"
    "oYGbmqoAAAAAAAECAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQICAQECAgEBAgIBAQIC"
    "AQECAgEBAgIBAQICQRAEQQIAiQwAiokwAIqJwACKiQADiokADIqJBQAAAP7/AgYKDhIWGh4iJiouMjY6"
    "HwA+QkZK0QBAP0A/QD9AP0A/QD9AP0BBQD9AP0A/QD9AP0A/QD9APUA/QD9AP0A/QD9AP0A/QEFAP0A/"
    "QD9AP0A/QD9AP0A9QD9AP0A/QD9AP0A/QD9AQUA/QD9AP0A/QD9AP0A/QD1AP0A/QD9AP0A/QD9AP0BB"
    "QD9AP0A/QD9AP0A/QD9APUA/QD9AP0A/QD9AP0A/QEFAP0A/QD9AP0A/QD9AP0A9QD9AP0A/QD9AP0A/"
    "QD9AQUA/QD9AP0A/QD9AP0A/QD1AP0A/QD9AP0A/QD9AP0BBQD9AP0A/QD9AP0A/QD9APUA/QD9AP0A/"
    "QD9AP0A/QEFAP0A/QD9AP0A/QD9AP0BVVVVVJmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZm"
    "ZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZmZqqqqqoDExMTExMTExMTExMTExMTExMTExMTExMT"
    "ExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMT"
    "ExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTExMTE6mbmv8AAQECAj1AP0A/QD9A"
    "P0A/QD9AAWZmZmACExMTExMTEwANnSbqUXLJBb59RvUxkgBJYXmTrcff9+7UuqKInVTLEvAzrHdouyT/"
    "H7zyGpTzewF47pUfWtSzOwAAAAAARQAA8AD/AAAAAAAHAAAAAAESAA=="
    "\"}]}";

TEST(version_1_of_the_meshopt_codec_is_decoded)
{
    clv_load input = {.context = test_context(), .error = &test_error};
    clv_gltf file;
    clv_gltf_span view;
    uint64_t stride;
    json_t *user = json_pack("{si}", "bufferView", 0);
    assert_ok(clv_gltf_open(&input, (clv_bytes){(char *)version_1, strlen(version_1)}, &file) &&
              clv_gltf_view(&file, user, &view, &stride));
    ck_assert_uint_eq(view.size, sizeof(uint32_t[270][4]));
    for (uint32_t i = 0; i < 270; i++) {
        const uint32_t expected[] = {i >> 3 | (i % 50 ? 0 : 0x4500) |
                                         (i < 20 ? i * i & 255 : 0) << 16,
                                     0xFF00F0 - (i >> 4 & 1) + i % 2 * 0x10020, (i * 7 & 3) << 15,
                                     i < 256 ? 7 : i * i * 2654435761U};
        ck_assert_msg(!memcmp(view.bytes + i * sizeof expected, expected, sizeof expected),
                      "vertex %u", i);
    }
    json_decref(user);
    clv_gltf_close(&file);
}

static const struct {
    clv_meshopt_filter filter;
    int16_t packed[4], plain[4];
} filtered[] = {
    {CLV_MESHOPT_OCTAHEDRAL, {0, 0, 511, -7}, {0, 0, 32767, -7}},
    {CLV_MESHOPT_OCTAHEDRAL, {-3, 0, 7, 1}, {-19660, 0, 26214, 1}},
    {CLV_MESHOPT_OCTAHEDRAL, {7, -4, 7, 1}, {19660, 0, -26214, 1}},
    {CLV_MESHOPT_QUATERNION, {0, 0, 0, 2047}, {0, 0, 0, 32767}},
    {CLV_MESHOPT_QUATERNION, {0, -2047, 0, 2045}, {0, 23170, 0, -23170}},
    {CLV_MESHOPT_COLOR, {5, 3, -2, 15}, {-21846, 13107, 17476, -1}}, // 10, 3, 4 and 15 of 15.
};

LOOP_TEST(meshopt_filters_are_undone, COUNT(filtered))
{
    int16_t element[4];
    memcpy(element, filtered[_i].packed, sizeof element);
    clv_meshopt_unfilter(
        &(clv_meshopt_stream){.count = 1, .stride = 8, .filter = filtered[_i].filter},
        (uint8_t *)element);
    for (int i = 0; i < 4; i++)
        ck_assert_int_eq(element[i], filtered[_i].plain[i]);
}

// A flat grid of 257 by 257 vertices, but for one corner at z = 511.
TEST(a_draco_primitive_may_have_over_65536_vertices)
{
    test_bytes text = {0};
    put_text(&text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'data:;base64,"
             "RFJBQ08CAgEBAAACgYQEgIAIAICACIACAP8BEYICAQIEA4E/QEAFAOBf4oH/AQEBBAsBQAEA/QMBAgUL"
             "0R8xIEL4+wMUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQUFBQU"
             "FBQUFBQUFBSIuoeA/AMBAQQLAUABAIH8AwEBAQFAAQAAAf8AAAEACQMAAAIBAQEBA4EC8T8EBP///+sE"
             "AwQu8MbExEjE8sbExMTExMTExMTExMTExMTExMTExMTExMTExMQ4Ohz9DyH/D/5fgAAAAAD/AQAAAAAA"
             "AAAAAAAAAAAAAID/Qwk="
             "'}],'bufferViews':[{'buffer':0,'byteLength':254}],'accessors':["
             "{'componentType':5126,'count':66049,'type':'VEC3'}]," ONE_NODE
             "," MESH("'POSITION':0", ",'mode':5,'extensions':{'KHR_draco_mesh_compression':{'"
                                      "bufferView':0,'attributes':{'POSITION':0}}}") "}");
    clv_scene *scene = new_scene();
    assert_ok(clv_scene_load(scene, CLV_ROOT, save_json("a.gltf", text), NULL, &test_error) !=
              CLV_NONE);
    ck_assert_uint_eq(scene->primitive_count, 131072);
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(scene, 0, &min, &max));
    assert_near(max, XYZ(256, 256, 511));
}

static const char *write_webp(const char *name, uint32_t color, bool is_lossless)
{
    webp_encoders_library webp;
    assert_ok(load_webp_encoders(&webp, &test_error));
    const uint32_t pixels[] = {color, color, color, color};
    uint8_t *bytes;
    size_t size = is_lossless
                      ? webp.WebPEncodeLosslessRGBA((const uint8_t *)pixels, 2, 2, 8, &bytes)
                      : webp.WebPEncodeRGBA((const uint8_t *)pixels, 2, 2, 8, 100, &bytes);
    const char *path = test_write(name, bytes, size);
    webp.WebPFree(bytes);
    return path;
}

LOOP_TEST(webp_is_a_texture_of_any_format, 2)
{
    test_bytes webp = test_read(write_webp("a.webp", clv_pack_rgba(200, 100, 50, 128), _i));
    test_write_text("a.mtl", "newmtl m\nmap_Kd a.webp\n");
    const char *path =
        test_write_text("a.obj", "mtllib a.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    model m = load(path);
    uint32_t texel = texture_of(m, m.pieces[0].material.texture)->texels[0];
    const int expected[] = {200, 100, 50, 128};
    for (int i = 0; i < 4; i++)
        ck_assert_int_le(abs((int)(texel >> 8 * i & 255) - expected[i]), _i ? 0 : 2);
    test_write("a.webp", webp.data, webp.size - 8);
    load_warned(path, "damaged WebP");
}

static const struct {
    const char *texture, *warning;
    uint32_t texel;
} sources[] = {
    {"'source':0,'extensions':{'EXT_texture_webp':{'source':1}}", NULL, 0xFF00FF00},
    {"'source':0,'extensions':{'KHR_texture_basisu':{'source':2}}", NULL, 0xFF0000FF},
    {"'extensions':{'KHR_texture_basisu':{'source':2}}", "KTX pictures are not supported", 0},
    {"", "textures[0]: it has no image", 0},
};

LOOP_TEST(a_texture_takes_the_best_source_and_never_glows_without_one, COUNT(sources))
{
    write_png("a.png", &(uint32_t){0xFF0000FF}, 1);
    write_webp("a.webp", 0xFF00FF00, true);
    test_write_text("a.ktx2", "\xABKTX 20\xBB\r\n\x1A\n");
    test_bytes text = {0};
    put_text(&text,
             "'extensionsUsed':['KHR_texture_basisu','EXT_texture_webp'],'textures':[{%s}],"
             "'images':[{'uri':'a.png'},{'uri':'a.webp'},{'uri':'a.ktx2'}],'materials':[{"
             "'emissiveFactor':[1,1,1],'emissiveTexture':{'index':0}}]," ONE_NODE
             "," MESH("'POSITION':0,'TEXCOORD_0':1", ",'material':0"),
             sources[_i].texture);
    const char *path = gltf_plain(text.data);
    model m = sources[_i].warning ? load_warned(path, sources[_i].warning) : load(path);
    const clv_material *material = &m.pieces[0].material;
    if (sources[_i].warning)
        ck_assert(material->emissive.r == 0);
    else
        ck_assert_uint_eq(texture_of(m, material->emissive_texture)->texels[0], sources[_i].texel);
}

static const char *const cut_names[][2] = {
    {"a\\ud83d", "a\xEF\xBF\xBD"},
    {"\\ude00\\ud83d\\ude00\\\\ud83d", "\xEF\xBF\xBD\xF0\x9F\x98\x80\\ud83d"},
    {"caf\xE9 \xC3\xA9", "caf? \xC3\xA9"},
};

LOOP_TEST(a_name_that_is_cut_within_a_character_is_mended, COUNT(cut_names))
{
    test_bytes text = {0};
    put_text(&text, "'nodes':[{'mesh':0,'name':'%s'}]," TRIANGLE, cut_names[_i][0]);
    ck_assert_str_eq(load(gltf_plain(text.data)).pieces[0].name, cut_names[_i][1]);
}

TEST(a_later_minimum_version_is_refused)
{
    assert_refused(
        test_write_text("a.gltf", "{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.1\"}}"),
        CLV_ERROR_UNSUPPORTED, "requires glTF version 2.1");
    load_text("a.gltf", "{\"asset\":{\"version\":\"2.1\",\"minVersion\":\"2.0\"}}");
}

TEST(instances_with_no_pose_are_counted_by_another_attribute)
{
    ck_assert_uint_eq(load(gltf_plain("'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{"
                                      "'attributes':{'_ID':1}}}}]," TRIANGLE))
                          .count,
                      3);
}

LOOP_TEST(a_uri_may_have_escapes_and_spaces_round_it, 3)
{
    static const char *const uris[] = {
        ("data:application/gltf-buffer,%00%00%00%00%00%00%00%00%00%00%00%00>%00%00%00"
         "%00%00%00%00%00%00%00%00%00%00%00%00%02%00%00%00%00%00%00%00"),
        "data:;BASE64,AAAAAAAAAAAAAAAA%50gAAAAAAAAAAAAAAAAAAAAIAAAAAAAAA", " b.bin \\n"};
    test_write("b.bin", (uint32_t[]){0, 0, 0, 62, 0, 0, 0, 2, 0}, 36);
    test_bytes text = {0};
    put_text(&text,
             "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s'}],'bufferViews':[{'buffer':0,'"
             "byteLength':36}],"
             "'accessors':[{'bufferView':0,'componentType':5125,'type':'VEC3','count':3}]," ONE_NODE
             "," TRIANGLE "}",
             uris[_i]);
    assert_near(facing_area(load(save_json("a.gltf", text))), XYZ(0, 0, 62));
}

TEST(a_data_uri_with_no_comma_is_refused)
{
    test_bytes text = {0};
    put_text(&text, "{'asset':{'version':'2.0'},'buffers':[{'uri':'data:;base64'}],"
                    "'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,"
                    "'componentType':5126,'type':'VEC3','count':3}]," ONE_NODE "," TRIANGLE "}");
    assert_refused(save_json("a.gltf", text), CLV_ERROR_FORMAT, "its data URI has no comma");
}
