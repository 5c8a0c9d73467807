// What each key of a scene file means.
#include "kit.h"
#include "support/allocator.h"

#define EVERY_KEY "tests/json/every-key.json"

static bool is_at(clv_vec3 point, double x, double y, double z)
{
    return point.x == x && point.y == y && point.z == z;
}

static clv_vec3 carried(const clv_scene *scene, const char *node, double time, clv_vec3 point)
{
    clv_affine to_world = clv_node_to_world(scene, kit_id(scene, node), time);
    return clv_map_point(&to_world, point);
}

static clv_layers layer_bit(const clv_scene *scene, const char *name)
{
    return (clv_layers)1 << clv_scene_find(scene, CLV_LAYERS, name) % CLV_MAX_LAYERS;
}

TEST(a_blend_takes_the_keys_that_it_leaves_out_from_the_first_clip)
{
    clv_playback from = clv_playback_default(), to = from;
    double share;
    ck_assert(clv_node_get_playback(kit_load_file("tests/json/clips.json"), CLV_ROOT, &from, &to,
                                    &share));
    ck_assert(from.clip == 1 && from.time == 0 && from.start == 1 && from.speed == 2 && from.loop);
    ck_assert(to.clip == 2 && to.start == 1 && to.speed == 2 && to.loop && share == 0.25);
}

TEST(the_keys_of_the_file)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    ck_assert_pstr_eq(clv_scene_name(scene, CLV_WARNINGS, 0), NULL);
    ck_assert(is_at(scene->settings.up, 0, 0, 1) && scene->settings.use_cameras);
    ck_assert_float_eq(scene->settings.background.b, 0x28 / 255.0F);
    ck_assert(
        !kit_load("{'cameras': [{'texture': 'a'}, {'standby': true}]}")->settings.use_cameras);
}

TEST(the_keys_of_a_material)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    clv_material m = kit_material(scene, "pane");
    ck_assert(m.color.r == 0x40 / 255.0F && m.color.a == 0.5F && m.emissive.g == 0.5F);
    ck_assert_str_eq(clv_scene_name(scene, CLV_TEXTURES, m.texture.texture), "@mirror");
    ck_assert(m.texture.filter == CLV_FILTER_NEAREST && m.texture.wrap_v == CLV_WRAP_MIRROR);
    ck_assert(m.alpha == CLV_ALPHA_CUTOUT && m.cutoff == 0.25F && m.blend == CLV_BLEND_ADD);
    ck_assert(m.unlit && !m.double_sided && !m.depth_test && m.depth_write == CLV_ON);
    ck_assert_float_eq(m.roughness, 0.125F);
    ck_assert(clv_material_get(scene, m.back, &m) && m.blend == CLV_BLEND_MULTIPLY);
    ck_assert(m.alpha == CLV_ALPHA_BLEND && m.depth_write == CLV_AUTO && m.double_sided);
    ck_assert_str_eq(clv_scene_name(scene, CLV_TEXTURES, m.emissive_texture.texture), "@color");
    ck_assert_str_eq(clv_scene_name(scene, CLV_TEXTURES, m.lightmap.texture), "@mirror");
    ck_assert_float_eq(kit_material(scene, "spark").color.r, 0);
}

TEST(the_alpha_of_a_colour_multiplies_the_opacity)
{
    const clv_scene *scene = kit_load("{'materials': {'m': {'opacity': 0.5, 'color': '#0003'}}}");
    ck_assert_float_eq(scene->materials.items[0].color.a, 0.1F);
}

TEST(the_keys_of_a_layer)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    const clv_layer *ui = &scene->layers.items[CLV_LAYER_UI], *shadow = ui + 1, *glass = ui + 2;
    ck_assert(ui->opaque.order == 60 && ui->transparent.sort == CLV_SORT_BACK_TO_FRONT);
    ck_assert(shadow->opaque.order == 25 && shadow->transparent.order == 25);
    ck_assert(shadow->opaque.sort == CLV_SORT_UNSORTED);
    ck_assert(glass->opaque.order == -3 && glass->opaque.sort == CLV_SORT_NORMAL);
    ck_assert(glass->transparent.order == 30 && glass->transparent.sort == CLV_SORT_PER_PIXEL);
}

TEST(the_keys_of_a_light)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    const clv_light *spot = scene->lights.items, *carried_light = spot + 1;
    ck_assert_str_eq(spot->name, "spot");
    ck_assert(spot->type == CLV_SPOT && spot->color.g == 0 && spot->intensity == 2);
    ck_assert(is_at(spot->direction, 1, 2, 3) && is_at(spot->position, 4, 5, 6));
    ck_assert(spot->range == 7 && spot->angle == 30 && spot->inner_angle == 10);
    ck_assert(spot->layers == (layer_bit(scene, "world") | layer_bit(scene, "glass")));
    ck_assert(carried_light->type == CLV_POINT && carried_light->node == kit_id(scene, "rig"));
}

TEST(the_keys_of_a_camera)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    const clv_camera *inset = scene->cameras.items, *mirror = inset + 1, *rider = inset + 3;
    ck_assert(is_at(inset->eye, 1, 2, 3) && is_at(inset->target, 4, 5, 6) && inset->up.x == 1);
    ck_assert(inset->fov == 60 && inset->near_distance == 0.5 && inset->priority == -2);
    ck_assert(inset->far_distance == 80);
    ck_assert(inset->viewport[0] == 0.5 && inset->viewport[3] == 0.25 && !inset->standby);
    ck_assert(inset->layers == layer_bit(scene, "shadow"));
    ck_assert(inset->has_background && inset->background.a == 0 && !mirror->has_background);
    ck_assert_str_eq(mirror->texture, "mirror");
    ck_assert(mirror->ortho == 4 && mirror->texture_width == 32 && mirror->texture_height == 16);
    ck_assert(rider->standby && rider->node == kit_id(scene, "rig"));
}

TEST(the_keys_that_place_and_order_a_node)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    const clv_node *pane = kit_node(scene, "pane"), *rig = kit_node(scene, "rig");
    ck_assert(is_at(carried(scene, "pane", 0, (clv_vec3){1, 1, 1}), 5, 9, 12));
    ck_assert(pane->layers == (layer_bit(scene, "shadow") | layer_bit(scene, "ui")));
    ck_assert(pane->order == -4 && pane->bucket == 255 && pane->no_sort && pane->passable);
    ck_assert(rig->group && !rig->visible && rig->container && rig->bucket == -1 && !rig->layers);
    ck_assert(kit_node(scene, "nut")->follow_eye && kit_node(scene, "label")->screen);
    ck_assert(is_at(carried(scene, "part", 3.9, (clv_vec3){1, 0, 0}), 1, 0, 0));
    ck_assert(is_at(carried(scene, "part", 4, (clv_vec3){1, 0, 0}), 0, 2, 2));
}

TEST(the_keys_that_say_what_a_node_is)
{
    const clv_scene *scene = kit_load_file(EVERY_KEY);
    const clv_mesh *pane = kit_mesh(scene, "pane"), *wire = kit_mesh(scene, "wire");
    ck_assert(pane->close_junctions && pane->geometry.uvs[0][1].u == 3);
    ck_assert_uint_eq(pane->geometry.colors[1], 0x8000FF00);
    ck_assert(wire->topology == CLV_LINES && wire->primitive_count == 2 && wire->corners[2] == 1);
    ck_assert(kit_node(scene, "wire")->width == 3 && kit_node(scene, "dots")->width == 5);
    ck_assert(kit_mesh(scene, "dots")->topology == CLV_POINTS);
    ck_assert_uint_eq(kit_mesh(scene, "dots")->primitive_count, 2);
    ck_assert(kit_mesh(scene, "spark")->topology == CLV_SPRITES);
    ck_assert_float_eq(kit_node(scene, "spark")->sprite_size[1], 0.25F);
    ck_assert(is_at(kit_mesh(scene, "dot")->bounds.min, 20, 10, 0));
    ck_assert_uint_eq(kit_mesh(scene, "nut")->primitive_count, 2 * 4 + 6 * 2);
    ck_assert_uint_eq(kit_mesh(scene, "vase")->primitive_count, 8 + 10 * 2);
}

LOOP_TEST(an_extruded_polygon_faces_outwards, 2)
{
    const clv_scene *scene =
        kit_load(_i ? "{'nodes': [{'name': 'n', " TRIANGLE ", 'extrude': [1, 0, 3]}]}"
                    : "{'nodes': [{'name': 'n', " TRIANGLE ", 'extrude': [0, 1, -3]}]}");
    const clv_geometry *solid = &kit_mesh(scene, "n")->geometry;
    double volume = 0;
    for (uint32_t i = 0; i < solid->triangle_count; i++) {
        clv_vec3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = clv_sub(clv_widen(solid->positions[solid->triangles[i].corners[k]]),
                            (clv_vec3){5, 6, 7});
        volume += clv_dot(at[0], clv_cross(at[1], at[2])) / 6;
    }
    ck_assert_double_eq_tol(volume, 1.5, 1e-9);
}

TEST(a_texture_stands_upright_on_the_first_edge)
{
    const clv_scene *scene = kit_load(
        "{'nodes': [{'name': 'n', 'polygon': [[0, 0, 4], [0, 0, 0], [0, 2, 0], [0, 1, 4]]}]}");
    const clv_uv expected[] = {{0, 1}, {1, 1}, {1, 0}, {0, 0.5F}};
    const clv_uv *uvs = kit_mesh(scene, "n")->geometry.uvs[0];
    for (int i = 0; i < 4; i++)
        ck_assert(uvs[i].u == expected[i].u && uvs[i].v == expected[i].v);
}

TEST(a_key_takes_what_it_leaves_out_from_its_node)
{
    const clv_scene *scene = kit_load(
        "{'nodes': [{'name': 'n', 'scale': 2, 'translate': [0, 5, 0], 'keys': [{'time': 0}, "
        "{'time': 4, 'rotate': [0, 0, 360], 'translate': [0, 9, 0]}]}]}");
    ck_assert(kit_node(scene, "n")->container);
    ck_assert(is_at(carried(scene, "n", 0, (clv_vec3){1, 0, 0}), 2, 5, 0));
    ck_assert(is_at(carried(scene, "n", 1, (clv_vec3){1, 0, 0}), 0, 8, 0));
}

TEST(points_far_from_zero_keep_their_digits)
{
    const clv_scene *scene = kit_load(
        "{'nodes': [{'name': 'a', 'line': [[1e9, 0, 0], [1000000000.001, 1, 0]]}, "
        "{'children': [{'name': 'b', 'line': [[1000000000.001, 1, 0], [1000000003, 0, 0]]}]}, "
        "{'name': 'c', 'translate': [1e9, 0, 0], 'line': [[0.001, 0, 0], [1, 0, 0]]}]}");
    ck_assert_double_eq_tol(kit_mesh(scene, "a")->bounds.max.x, 1000000000.001, 1e-6);
    ck_assert_double_eq(kit_mesh(scene, "a")->bounds.max.x, kit_mesh(scene, "b")->bounds.min.x);
    ck_assert_double_eq_tol(kit_mesh(scene, "c")->bounds.min.x, 0.001, 1e-9);
}

TEST(equal_shapes_share_a_mesh)
{
    const clv_scene *scene = kit_load("{'nodes': [{'shape': 'cone'}, {'shape': 'CONE'}, "
                                      "{'shape': 'cone', 'segments': 5}]}");
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MESHES), 2);
}

TEST(a_file_from_windows_reads_the_same)
{
    kit_write_texture("Wood grain.png");
    const clv_scene *scene =
        kit_load("\xEF\xBB\xBF{\r\n\t'up': 'Z', 'background': null,\r\n"
                 "'materials': {'m': {'texture': '.\\\\wood GRAIN.PNG'}}}\r\n");
    ck_assert(is_at(scene->settings.up, 0, 0, 1));
    ck_assert_uint_ne(scene->materials.items[0].texture.texture, CLV_NONE);
}

static bool load_and_style(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && clv_scene_load(scene, CLV_ROOT, EVERY_KEY, NULL, error) != CLV_NONE &&
              clv_scene_style(scene, "pa*:opacity=0.5,texture=@color", error);
    clv_scene_destroy(scene);
    return ok;
}

TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(test_fail_each_allocation(load_and_style, NULL), 100);
}
