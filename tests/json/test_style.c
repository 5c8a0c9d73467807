#include "kit.h"

#include <stdio.h>

static clv_scene *engine(void)
{
    return kit_load(
        "{'materials': {'Steel': {'color': 'blue', 'opacity': 0.75, 'back': 'lining'}, "
        "'lining': {}}, 'nodes': ["
        "{'name': 'Body_1', 'material': 'Steel', 'children': [{'name': 'bolt', " TRIANGLE
        "}]}, {'name': 'rig:Écrou[2]', 'material': 'Steel', " TRIANGLE "},"
        "{'name': 'bare', " TRIANGLE "}]}");
}

static clv_scene *styled(const char *rule)
{
    clv_scene *scene = engine();
    uint64_t version = scene->geometry_version;
    assert_ok(clv_scene_style(scene, rule, &test_error));
    ck_assert_pstr_eq(clv_scene_name(scene, CLV_WARNINGS, 0), NULL);
    ck_assert_uint_eq(scene->geometry_version, version);
    return scene;
}

static const struct {
    const char *rule;
    bool bolt, nut, bare;
} choices[] = {
    {"body*:opacity=.25", true, false, false},
    {"B[a-o]??:opacity=0.25", true, false, true},
    {"STEEL:opacity=0.25", true, true, false},
    {" Scene.JSON : opacity = 0.25 ,", true, true, true},
    {"*/scene.json:opacity=0.25", true, true, true},
    {"*:opacity=25e-2", true, true, true},
    {"rig:Écrou[2]:opacity=0.25", false, true, false},
    {"rig:éc*:opacity=0.25", false, true, false},
};

LOOP_TEST(a_rule_changes_what_it_names_and_nothing_else, CLV_COUNT_OF(choices))
{
    const clv_scene *scene = styled(choices[_i].rule);
    ck_assert_float_eq(kit_material(scene, "bolt").color.a, choices[_i].bolt ? 0.25 : 0.75);
    ck_assert_float_eq(kit_material(scene, "rig:Écrou[2]").color.a, choices[_i].nut ? 0.25 : 0.75);
    ck_assert_float_eq(kit_material(scene, "bare").color.a, choices[_i].bare ? 0.25 : 1);
    ck_assert_float_eq(kit_material(scene, "bolt").color.r, 0);
}

TEST(a_styled_node_keeps_the_other_keys_and_changes_its_back_too)
{
    clv_scene *scene = styled("bolt:color=red,unlit,double_sided=off,blend=ADD");
    assert_ok(clv_scene_style(scene, "steel:cutoff=0.125", &test_error));
    clv_material m = kit_material(scene, "bolt");
    ck_assert(m.color.r == 1 && m.color.b == 0 && m.color.a == 0.75F && m.cutoff == 0.125F);
    ck_assert(m.unlit && !m.double_sided && m.blend == CLV_BLEND_ADD);
    ck_assert(clv_material_get(scene, m.back, &m) && m.unlit);
    ck_assert(!scene->materials.items[kit_material(scene, "rig:Écrou[2]").back].unlit);
}

TEST(a_mesh_is_styled_without_the_children_of_its_node)
{
    clv_scene *scene =
        kit_load("{'nodes': [{'name': 'a', 'children': [{'name': 'b', " TRIANGLE "}]}]}");
    clv_mesh_def def = clv_mesh_def_default();
    def.name = "hull";
    clv_node node = *kit_node(scene, "a");
    node.mesh = clv_mesh_add(scene, &def, &test_error);
    assert_ok(clv_node_set(scene, kit_id(scene, "a"), &node, &test_error));
    assert_ok(clv_scene_style(scene, "hull:unlit=true", &test_error));
    ck_assert(kit_material(scene, "a").unlit && !kit_material(scene, "b").unlit);
}

TEST(a_rule_can_give_and_take_a_texture_and_a_back)
{
    char rule[4200];
    snprintf(rule, sizeof rule, "bare:back=Steel,texture=%s", kit_write_texture("red.png"));
    clv_scene *scene = styled(rule);
    clv_material m = kit_material(scene, "bare");
    ck_assert(m.back == 0 && m.texture.texture == 0 && clv_scene_texture(scene, 0));
    assert_ok(clv_scene_style(scene, "bare:back=none,texture=", &test_error));
    m = kit_material(scene, "bare");
    ck_assert(m.back == CLV_NONE && m.texture.texture == CLV_NONE);
}

TEST(a_pattern_that_matches_nothing_is_a_warning)
{
    clv_scene *scene = engine();
    assert_ok(clv_scene_style(scene, "wheel*:opacity=0", &test_error));
    assert_only_warning(scene, "\"wheel*\" matches no");
}

static const char *const bad_rules[][2] = {
    {"opacity=0.5", "expected GLOB:key=value"},
    {"*:", "expected key=value"},
    {"*:=3", "has no key"},
    {"nothing:opacity=2", "opacity: must be from 0 to 1, not 2"},
    {"*:opacity=nan", "expected a finite number"},
    {"*:opacity=0,5", "5: unknown key"},
    {"*:opacity=1,opacity=0", "given twice"},
    {"*:opacity=0,colour=red", "did you mean \"color\""},
    {"*:opacity=0,texture=@color,back=gold", "no material \"gold\""},
    {"*:opacity=0,texture=gone.png", "gone.png"},
};

LOOP_TEST(a_bad_rule_is_an_error_and_changes_nothing, CLV_COUNT_OF(bad_rules))
{
    clv_scene *scene = engine();
    ck_assert(!clv_scene_style(scene, bad_rules[_i][0], &test_error));
    assert_contains(test_error.message, bad_rules[_i][1]);
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MATERIALS), 2);
    ck_assert_float_eq(kit_material(scene, "bolt").color.a, 0.75F);
}
