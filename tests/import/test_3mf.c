#include "base/maths.h"
#include "import/kit.h"
#include "support/zip.h"

#define NAMESPACE(prefix, name)                                                                    \
    " xmlns:" prefix "='http://schemas.microsoft.com/3dmanufacturing/" name "'"
#define MODEL_WITH(attributes, resources, build)                                                   \
    "<?xml version='1.0' encoding='UTF-8'?>\n<model" NAMESPACE("m", "material/2015/02")            \
        NAMESPACE("p", "production/2015/06") " " attributes "><resources>\n" resources             \
                                             "</resources><build>" build "</build></model>"
#define ITEM "<item objectid='9'/>"
#define MODEL(resources) MODEL_WITH("", resources, ITEM)

#define CORNERS                                                                                    \
    "<vertices><vertex x='0' y='0' z='0'/><vertex x='1' y='0' z='0'/><vertex x='0' y='1' z='0'/>"  \
    "<vertex x='0' y='0' z='4'/></vertices>"
#define FACE(attributes) "<triangle v1='0' v2='1' v3='2' " attributes "/>"
#define OBJECT(attributes, faces)                                                                  \
    "<object " attributes "><mesh>" CORNERS "<triangles>" faces "</triangles></mesh></object>"
#define TRIANGLE(id) OBJECT("id='" id "'", FACE(""))

#define BASES                                                                                      \
    "<basematerials id='1'><base name='red' displaycolor='#FF0000'/>"                              \
    "<base name='glass' displaycolor='#0000ff80'/></basematerials>"
#define COLORS                                                                                     \
    "<m:colorgroup id='2'><m:color color='#00FF00'/><m:color color='#0000FF80'/>"                  \
    "<m:color color='#80808000'/></m:colorgroup>"
#define TEXTURE(attributes)                                                                        \
    "<m:texture2d id='3' path='/3D/a%20b.png' " attributes "/><m:texture2dgroup id='4' texid='3'>" \
    "<m:tex2coord u='0' v='0'/><m:tex2coord u='1' v='0'/><m:tex2coord u='0' v='1'/>"               \
    "<m:tex2coord u='2' v='0'/></m:texture2dgroup>"

static const char *pack_with(const char *text, const char *name, const char *other)
{
    const uint32_t texels[] = {0xFF00FF00, 0x00FFFFFF, 0x8000FF00};
    test_bytes image = test_read(write_png("image.png", texels, COUNT(texels)));
    const test_member members[] = {
        {.name = "_rels/.rels",
         .bytes = "<Relationships><Relationship Type='http://x/thumbnail' Target='/no.png'/>"
                  "<Relationship Type='http://x/2013/01/3dmodel' Target='/3D/Root.model'/>"
                  "</Relationships>"},
        {.name = "3D/root.model", .bytes = text},
        {.name = "3D/a b.png", .bytes = image.data, .size = image.size},
        {.name = name, .bytes = other},
        {0}};
    return save("part.3MF", test_zip(members));
}

static const char *pack(const char *text)
{
    return pack_with(text, NULL, NULL);
}

static void assert_bounds(model m, clv_vec3 min, clv_vec3 max)
{
    clv_vec3 least, most;
    ck_assert(clv_scene_bounds(m.scene, 0, &least, &most));
    assert_near(least, min);
    assert_near(most, max);
}

// Core -------------------------------------------------------------------------------------------

TEST(a_3mf_stands_on_z_in_millimetres)
{
    model m = load(pack(MODEL_WITH(
        "unit='inch'",
        TRIANGLE("1")
            TRIANGLE("5") "<object id='9' name='pair'><components><component objectid='1'/>"
                          "<component objectid='1' transform='0 1 0  -1 0 0  0 0 1  0 0 2'/>"
                          "</components></object>",
        "<item objectid='9' transform='2 0 0 0 1 0 0 0 1 10 0 0'/>")));
    assert_near(m.scene->settings.up, XYZ(0, 0, 1));
    ck_assert_uint_eq(m.count, 2);
    ck_assert_uint_eq(clv_scene_count(m.scene, CLV_MESHES), 1);
    ck_assert_uint_ne(clv_scene_find(m.scene, CLV_NODES, "pair"), CLV_NONE);
    assert_near(m.pieces[0].corners[1].at, XYZ(12 * 25.4, 0, 0));
    assert_near(m.pieces[1].corners[2].at, XYZ(8 * 25.4, 0, 2 * 25.4));
}

TEST(objects_in_other_parts_have_their_own_ids_and_unit)
{
    model m = load(pack_with(
        MODEL_WITH(
            "requiredextensions='p'",
            TRIANGLE("1") "<object id='9'><components><component objectid='1' "
                          "p:path='/3D/Objects/a.model' transform='1 0 0 0 1 0 0 0 1 0 0 3'/>"
                          "</components></object>",
            ITEM "<item objectid='1' p:path='/3d/objects/A.model'/>"),
        "3D/Objects/a.model",
        MODEL_WITH("unit='centimeter'", BASES OBJECT("id='1' pid='1' pindex='0'", FACE("")),
                   "<item objectid='1'/>")));
    ck_assert_uint_eq(m.count, 2);
    assert_bounds(m, XYZ(0, 0, 0), XYZ(10, 10, 3));
    ck_assert_str_eq(m.pieces[1].material.name, "red");
}

TEST(what_other_namespaces_add_is_passed_over)
{
    model m = load(pack("\xEF\xBB\xBF" MODEL_WITH(
        "xmlns:q='http://example.com/q'",
        "<q:object id='9'><mesh/></q:object><undeclared:thing/>" OBJECT(
            "id=' 9 ' q:slicestackid='x'", FACE("q:p1='x'") "<q:triangle/>"),
        "<item objectid='9' q:path='/none'/>")));
    ck_assert_uint_eq(m.count, 1);
    load_warned(pack(MODEL_WITH("xmlns:q='urn:q' requiredextensions='m q'", TRIANGLE("9"), ITEM)),
                "the required extension urn:q");
}

static const struct {
    const char *text, *cause;
    clv_error_code code;
} faults[] = {
    {MODEL(OBJECT("id='9'", "<triangle v1='0' v2='1' v3='4'/>")),
     "root.model: line 3: <triangle>: there is no vertex 4: it has 4", CLV_ERROR_FORMAT},
    {MODEL("<object id='9'><mesh><vertices><vertex x='0,5' y='0' z='0'/>"),
     "x: expected a number, not \"0,5\"", CLV_ERROR_FORMAT},
    {MODEL(TRIANGLE("1")), "there is no object 9", CLV_ERROR_FORMAT},
    {MODEL(TRIANGLE("9") TRIANGLE("9")), "id 9 is used twice", CLV_ERROR_FORMAT},
    {MODEL_WITH("unit='furlong'", TRIANGLE("9"), ITEM), "furlong", CLV_ERROR_FORMAT},
    {MODEL_WITH("", TRIANGLE("9"), "<item objectid='9' transform='1 0'/>"), "12 numbers",
     CLV_ERROR_FORMAT},
    {MODEL_WITH("", "", "<item objectid='9' p:path='/gone'/>"), "lacks /gone", CLV_ERROR_FORMAT},
    {MODEL_WITH("", TRIANGLE("9"), ""), "builds no object", CLV_ERROR_FORMAT},
    {MODEL("<object id='9'><components><component objectid='9'/></components></object>"),
     "component of itself", CLV_ERROR_FORMAT},
    {"<model><resources>" TRIANGLE("9"), "cut short", CLV_ERROR_FORMAT},
    {"<!DOCTYPE model [<!ENTITY a 'b'>]><model/>", "DTD", CLV_ERROR_FORMAT},
    {"<html/>", "another kind", CLV_ERROR_FORMAT},
    {MODEL(TRIANGLE("1") "<object id='9'><o:booleanshape objectid='1' operation='difference'/>"
                         "</object>"),
     "Boolean", CLV_ERROR_UNSUPPORTED},
    {MODEL_WITH("xmlns:v='urn:v' requiredextensions='v'", "<object id='9'/>", ITEM),
     "need the extension urn:v", CLV_ERROR_UNSUPPORTED},
};

LOOP_TEST(a_faulty_3mf_is_refused_with_the_cause, COUNT(faults))
{
    assert_refused(pack(faults[_i].text), faults[_i].code, faults[_i].cause);
}

TEST(a_3mf_past_a_limit_is_refused_before_the_work)
{
    test_member members[] = {{"3D/3dmodel.model", MODEL(TRIANGLE("9")), 0, 0},
                             {"a", "a", 0, 200 << 20},
                             {"b", "b", 0, 200 << 20},
                             {0}};
    assert_refused(save("large.3mf", test_zip(members)), CLV_ERROR_LIMIT, "limit of 256 MiB");

    test_bytes text = {0};
    put_text(&text, "<model><resources>" TRIANGLE("0"));
    for (int i = 0; i < 99; i++)
        put_text(&text,
                 "<object id='%d'><components><component objectid='%d'/><component objectid='%d'/>"
                 "</components></object>",
                 i + 1, i, i);
    put_text(&text, "</resources><build><item objectid='99'/></build></model>");
    assert_refused(pack(text.data), CLV_ERROR_LIMIT, "nodes are past the limit");

    text.size = 0;
    for (int i = 0; i < 300; i++)
        put_text(&text, "<model>");
    assert_refused(pack(text.data), CLV_ERROR_LIMIT, "nested");
}

// Properties -------------------------------------------------------------------------------------

TEST(triangles_take_their_own_property_or_the_objects)
{
    model m = load(pack(MODEL(BASES COLORS OBJECT(
        "id='9' pid='1' pindex='0'", FACE("") FACE("p1='1'") FACE("pid='2' p1='0' p2='1' p3='2'")
                                         FACE("pid='2' p1='1' p2='0'")))));
    ck_assert_str_eq(m.pieces[0].material.name, "red");
    assert_color(m.pieces[0].material.color, 1, 0, 0, 1);
    assert_color(m.pieces[1].material.color, 0, 0, 1, 128 / 255.0);
    assert_color(m.pieces[2].material.color, 1, 1, 1, 1);
    ck_assert_uint_eq(m.pieces[2].corners[0].color, 0xFF00FF00);
    ck_assert_uint_eq(m.pieces[2].corners[1].color, 0x80FF0000);
    ck_assert_uint_eq(m.pieces[2].corners[2].color, 0xFF808080);
    ck_assert_uint_eq(m.pieces[3].corners[1].color, 0x80FF0000); // With no p3, p1 is for all.
}

TEST(composites_mix_their_base_materials)
{
    model m = load(pack(MODEL(
        BASES
        "<m:compositematerials id='5' matid='1' matindices='0 1'><m:composite values='.3 .1'/>"
        "<m:composite values='0 0'/><m:composite values='1'/></m:compositematerials>" OBJECT(
            "id='9'", FACE("pid='5' p1='0' p2='1' p3='2'")))));
    ck_assert_uint_eq(m.pieces[0].corners[0].color & 0xFFFFFF, 0x4000BF);
    ck_assert_uint_eq(m.pieces[0].corners[1].color & 0xFFFFFF, 0x800080);
    ck_assert_uint_eq(m.pieces[0].corners[2].color, 0xFF0000FF);
}

TEST(a_3mf_texture_has_its_tiling_and_filter)
{
    model m = load(pack(MODEL(TEXTURE("tilestyleu='mirror' tilestylev='clamp' filter='nearest'")
                                  OBJECT("id='9'", FACE("pid='4' p1='0' p2='1' p3='2'")))));
    clv_sampler sampler = m.pieces[0].material.texture;
    ck_assert(sampler.wrap_u == CLV_WRAP_MIRROR && sampler.wrap_v == CLV_WRAP_CLAMP);
    ck_assert_int_eq(sampler.filter, CLV_FILTER_NEAREST);
    ck_assert_uint_eq(texture_of(m, sampler)->texels[2], 0x8000FF00);
    assert_uv(m.pieces[0].corners[0].uvs[0], 0, 1);
    assert_uv(m.pieces[0].corners[2].uvs[0], 0, 0);
}

TEST(the_objects_colour_shows_through_a_texture_and_past_its_end)
{
    model m = load(pack(MODEL(BASES TEXTURE("tilestyleu='none'") OBJECT(
        "id='9' pid='1' pindex='0'",
        FACE("pid='4' p1='0' p2='1' p3='2'") FACE("pid='4' p1='0' p2='3' p3='2'")))));
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[1], 0xFF0000FF);
    assert_color(m.pieces[1].material.color, 1, 0, 0, 1);
    assert_near(facing_area((model){m.scene, m.pieces + 2, m.count - 2}), XYZ(0, 0, 0.375));
}

#define MULTI(attributes, members, face)                                                           \
    MODEL(BASES COLORS TEXTURE("") "<m:multiproperties id='6' " attributes ">" members             \
                                   "</m:multiproperties>" OBJECT("id='9'", FACE("pid='6' " face)))
#define MEMBER(indices) "<m:multi pindices='" indices "'/>"

TEST(layers_of_colour_blend_in_linear_light)
{
    model m = load(pack(MULTI("pids='1 2'", MEMBER("0 1"), "p1='0'")));
    assert_color(m.pieces[0].material.color, clv_srgb_encode(127 / 255.0), 0,
                 clv_srgb_encode(128 / 255.0), 1);
    m = load(pack(MULTI("pids='1 2' blendmethods='multiply'", MEMBER("0 1"), "p1='0'")));
    assert_color(m.pieces[0].material.color, 0, 0, 1, 1);
    m = load(pack(MULTI("pids='1 2'", MEMBER("1 2"), "p1='0'")));
    assert_color(m.pieces[0].material.color, 0, 0, 1, 128 / 255.0);
}

TEST(layers_that_lie_alike_become_one_texture)
{
    model m = load(
        pack(MULTI("pids='1 4'", MEMBER("0") MEMBER("0 1") MEMBER("0 2"), "p1='0' p2='1' p3='2'")));
    ck_assert_uint_eq(m.count, 1);
    const uint32_t *texels = texture_of(m, m.pieces[0].material.texture)->texels;
    ck_assert(texels[0] == 0xFF00FF00 && texels[1] == 0xFF0000FF && texels[2] == 0xFF00BCBB);
    assert_uv(m.pieces[0].corners[1].uvs[0], 1, 1);

    m = load(pack(MULTI("pids='2 4' blendmethods='multiply'", MEMBER("2"), "p1='0'")));
    ck_assert_uint_eq(texture_of(m, m.pieces[0].material.texture)->texels[0], 0xFF008000);
}

TEST(layers_that_lie_apart_are_stacked_in_order)
{
    model m =
        load(pack(MULTI("pids='1 4 4' blendmethods='mix multiply'",
                        MEMBER("0 0 1") MEMBER("0 1 2") MEMBER("0 2 0"), "p1='0' p2='1' p3='2'")));
    ck_assert_uint_eq(m.count, 3);
    assert_color(m.pieces[0].material.color, 1, 0, 0, 1);
    assert_uv(m.pieces[1].corners[0].uvs[0], 0, 1);
    assert_uv(m.pieces[2].corners[0].uvs[0], 1, 1);
    ck_assert(m.pieces[1].material.blend == CLV_BLEND_OVER &&
              m.pieces[2].material.blend == CLV_BLEND_MULTIPLY);
}

TEST(display_properties_give_translucency_roughness_and_metal)
{
    model m = load(pack(MODEL_WITH(
        "unit='meter'",
        "<m:translucentdisplayproperties id='7'><m:translucent attenuation='1 1 1' "
        "roughness='.25'/>"
        "</m:translucentdisplayproperties><basematerials id='1' m:displaypropertiesid='7'>"
        "<base name='a' displaycolor='#FF0000'/></basematerials>" OBJECT(
            "id='9' pid='1' pindex='0'", FACE("")),
        ITEM)));
    assert_color(m.pieces[0].material.color, 1, 0, 0, 1 - exp(-0.5));
    ck_assert_float_eq(m.pieces[0].material.roughness, 0.25F);

    m = load(
        pack(MODEL("<m:pbmetallicdisplayproperties id='7'><m:pbmetallic metallicness='0'/>"
                   "<m:pbmetallic metallicness='1' roughness='.5'/></m:pbmetallicdisplayproperties>"
                   "<m:colorgroup id='1' displaypropertiesid='7'><m:color color='#000000'/>"
                   "<m:color color='#FFFFFF'/></m:colorgroup>" OBJECT("id='9' pid='1' pindex='1'",
                                                                      FACE("")))));
    ck_assert(m.pieces[0].material.metallic == 1 && m.pieces[0].material.roughness == 0.5F);
}

TEST(a_property_or_image_that_is_lacking_is_a_warning)
{
    model m = load_warned(
        pack(MODEL(BASES OBJECT("id='9'", FACE("pid='1' p1='2'") FACE("pid='8' p1='0'")))),
        "object 9 names properties");
    ck_assert_uint_eq(m.count, 2);
    load_warned(
        pack(MODEL("<m:texture2d id='3' path='/gone.png'/><m:texture2dgroup id='4' texid='3'>"
                   "<m:tex2coord u='0' v='0'/></m:texture2dgroup>" OBJECT(
                       "id='9' pid='4' pindex='0'", FACE("")))),
        "texture /gone.png");
}

// Slicers ----------------------------------------------------------------------------------------

#define FAR_FACE "<triangle v1='0' v2='1' v3='3'/>"
#define VOLUME(first, last, key, value)                                                            \
    "<volume firstid='" first "' lastid='" last "'><metadata type='volume' key='" key              \
    "' value='" value "'/></volume>"

TEST(prusaslicers_modifier_volumes_do_not_show)
{
    model m = load(pack_with(
        MODEL(OBJECT("id='9'", FAR_FACE FACE("") FAR_FACE FAR_FACE FAR_FACE FAR_FACE)),
        "Metadata/Slic3r_PE_model.config",
        "<config><object id='9'><metadata type='object' key='name' value='hook'/>" VOLUME(
            "0", "0", "modifier", "1") VOLUME("1", "1", "volume_type", "ModelPart")
            VOLUME("2", "3", "volume_type", "SupportBlocker")
                VOLUME("4", "4", "volume_type", "NegativeVolume")
                    VOLUME("5", "5", "volume_type", "SupportEnforcer") "</object></config>"));
    ck_assert_uint_eq(m.count, 1);
    ck_assert_str_eq(m.pieces[0].name, "hook");
    assert_bounds(m, XYZ(0, 0, 0), XYZ(1, 1, 0));
}

TEST(bambu_studios_and_curas_modifiers_do_not_show)
{
    model m = load(pack_with(
        MODEL(TRIANGLE("1") OBJECT(
            "id='2' type='other'",
            FAR_FACE) "<object id='3'><metadatagroup><metadata "
                      "name='cura:anti_overhang_mesh'>True</metadata>"
                      "</metadatagroup><mesh>" CORNERS "<triangles>" FAR_FACE
                      "</triangles></mesh></object>"
                      "<object id='9' type='other'><components><component objectid='1'/>"
                      "<component objectid='1' transform='1 0 0 0 1 0 0 0 1 0 0 7'/>"
                      "<component objectid='2'/><component objectid='3'/></components></object>"),
        "Metadata/model_settings.config",
        "<config><object id='9'><part id='1' subtype='normal_part'/>"
        "<part id='1' subtype='modifier_part'/></object></config>"));
    ck_assert_uint_eq(m.count, 1);
    assert_bounds(m, XYZ(0, 0, 0), XYZ(1, 1, 0));
    load_warned(pack_with(MODEL(TRIANGLE("9")), "Metadata/model_settings.config", "<config>"),
                "modifiers may show");
}

// Lattices ---------------------------------------------------------------------------------------

#define LATTICE(attributes, contents)                                                              \
    "<object id='9'><mesh>" CORNERS "<b:beamlattice radius='1' minlength='1.5' " attributes        \
    ">" contents "</b:beamlattice></mesh></object>"
#define BEAM(attributes) "<b:beams><b:beam v1='0' v2='3' " attributes "/></b:beams>"

static const double PRISM_AREA = 3.1058285; // Of 24 sides, in the unit circle.

static const struct {
    const char *text;
    double radius, bottom, top;
} lattices[] = {
    {MODEL(LATTICE("", BEAM(""))), 1, -1, 5},
    {MODEL(LATTICE("cap='butt'", BEAM("r1='2'"))), 2, 0, 4},
    {MODEL(LATTICE("cap='butt'", BEAM("r1='2' r2='.5' cap2='hemisphere'"))), 2, 0, 4.5},
    {MODEL(LATTICE("cap='butt'", "<b:beams><b:beam v1='0' v2='3'/><b:beam v1='0' v2='1' r1='9'/>"
                                 "</b:beams>")),
     1, 0, 4},
    {MODEL(LATTICE("c:ballmode='all' c:ballradius='3'",
                   BEAM("") "<c:balls><c:ball vindex='3' r='2'/></c:balls>")),
     3, -3, 6},
    {MODEL(LATTICE("ballmode='mixed' ballradius='3'",
                   BEAM("") "<b:balls><b:ball vindex='3'/></b:balls>")),
     3, -1, 7},
    {MODEL(LATTICE("", BEAM("") "<b:balls><b:ball vindex='3' r='3'/></b:balls>")), 1, -1, 5},
};

LOOP_TEST(beams_have_their_radii_caps_and_balls, COUNT(lattices))
{
    double radius = lattices[_i].radius;
    assert_bounds(load(pack(lattices[_i].text)), XYZ(-radius, -radius, lattices[_i].bottom),
                  XYZ(radius, radius, lattices[_i].top));
}

TEST(a_beam_is_closed_and_has_a_colour_at_each_end)
{
    model m =
        load(pack(MODEL(COLORS LATTICE("cap='butt' pid='2' pindex='2'", BEAM("p1='0' p2='1'")))));
    ck_assert_double_eq_tol(volume_of(m), 4 * PRISM_AREA, 1e-4);
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 0)).color, 0xFF00FF00);
    ck_assert_uint_eq(corner_at(m, XYZ(1, 0, 4)).color, 0x80FF0000);
    assert_near(corner_at(m, XYZ(1, 0, 0)).normal, XYZ(1, 0, 0));
}

// It holds all near the beam that has x > 0 and z > 1 + y / 2.
#define WEDGE                                                                                      \
    "<object id='1'><mesh><vertices><vertex x='0' y='-20' z='-9'/><vertex x='90' y='-20' z='-9'/>" \
    "<vertex x='0' y='80' z='41'/><vertex x='0' y='-20' z='90'/></vertices><triangles>"            \
    "<triangle v1='0' v2='2' v3='1'/><triangle v1='0' v2='1' v3='3'/>"                             \
    "<triangle v1='0' v2='3' v3='2'/><triangle v1='1' v2='2' v3='3'/></triangles></mesh></object>"

TEST(a_lattice_is_clipped_to_a_closed_solid)
{
    model in = load(
        pack(MODEL(WEDGE LATTICE("cap='butt' clippingmode='inside' clippingmesh='1'", BEAM("")))));
    model out = load(
        pack(MODEL(WEDGE LATTICE("cap='butt' clippingmode='outside' clippingmesh='1'", BEAM("")))));
    assert_bounds(in, XYZ(0, -1, 0.5), XYZ(1, 1, 4));
    ck_assert_double_eq_tol(volume_of(in), 1.5 * PRISM_AREA, 1e-4);
    ck_assert_double_eq_tol(volume_of(out), 2.5 * PRISM_AREA, 1e-4);
    assert_near(facing_area(in), XYZ(0, 0, 0));
    assert_near(facing_area(out), XYZ(0, 0, 0));
}

// Slices -----------------------------------------------------------------------------------------

// A square of side 4, with a triangular hole of area 1.
#define SLICE(top)                                                                                 \
    "<s:slice ztop='" top "'><s:vertices><s:vertex x='0' y='0'/><s:vertex x='4' y='0'/>"           \
    "<s:vertex x='4' y='4'/><s:vertex x='0' y='4'/><s:vertex x='1' y='1'/><s:vertex x='2' y='3'/>" \
    "<s:vertex x='2' y='1'/></s:vertices><s:polygon startv='0'><s:segment v2='1'/>"                \
    "<s:segment v2='2'/><s:segment v2='3'/><s:segment v2='0'/></s:polygon><s:polygon startv='4'>"  \
    "<s:segment v2='5'/><s:segment v2='6'/><s:segment v2='4'/></s:polygon></s:slice>"
#define SLICED(attributes, faces)                                                                  \
    MODEL("<s:slicestack id='1'><s:sliceref slicestackid='1' slicepath='/2D/a.model'/>"            \
          "</s:slicestack>" OBJECT("id='9' s:slicestackid='1' " attributes, faces))

static const char *pack_sliced(const char *text)
{
    return pack_with(text, "2D/a.model",
                     MODEL_WITH("",
                                "<s:slicestack id='1' zbottom='1'>" SLICE(
                                    "2") "<s:slice ztop='3'/>" SLICE("5") "</s:slicestack>",
                                ""));
}

TEST(slices_stand_in_for_a_mesh_that_is_rough_or_empty)
{
    model m = load(pack_sliced(SLICED("s:meshresolution='lowres'", FACE(""))));
    assert_bounds(m, XYZ(0, 0, 1), XYZ(4, 4, 5));
    ck_assert_double_eq_tol(volume_of(m), 15 * 3, 1e-4);
    assert_same_geometry(m, load(pack_sliced(SLICED("", ""))));
    ck_assert_uint_eq(load(pack_with(SLICED("", FACE("")), "2D/a.model", "not read")).count, 1);
}

TEST(a_3mf_survives_a_lack_of_memory)
{
    assert_survives_lack_of_memory(pack(MULTI("pids='1 4'", MEMBER("0"), "p1='0'")));
    assert_survives_lack_of_memory(pack_sliced(SLICED("", "")));
    assert_survives_lack_of_memory(
        pack(MODEL(WEDGE LATTICE("cap='butt' clippingmode='inside' clippingmesh='1'", BEAM("")))));
}
