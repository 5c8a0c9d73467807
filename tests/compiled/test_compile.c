// Dividing a scene into merged meshes, sharing them, and building no more than is missing.
#include "compiled/compiled.h"
#include "support/allocator.h"
#include "support/edit.h"
#include "support/picture.h"
#include "support/test.h"

static const clv_compiled *compile(stage *s)
{
    stage_compile(s, 0);
    return clv_compiled_of(s->scene);
}

static const clv_compile_group *group_of(const stage *s, clv_node_id container)
{
    const clv_compiled *compiled = clv_compiled_of(s->scene);
    ck_assert_ptr_nonnull(compiled);
    for (size_t i = 0; i < compiled->groups.count; i++)
        if (compiled->groups.items[i].container == container)
            return &compiled->groups.items[i];
    ck_abort_msg("node %u has no group", container);
    return NULL;
}

static const clv_merged_mesh *merged_of(const stage *s, clv_node_id container)
{
    return group_of(s, container)->merged;
}

static clv_node_id crate(stage *s, clv_vec3 at)
{
    clv_node_id id = stage_enter(s, stage_at(at), true);
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 1, 0)));
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    stage_leave(s);
    return id;
}

TEST(each_container_and_layer_is_a_group)
{
    stage *s = test_stage();
    clv_node_id first = stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_node_id box = crate(s, XYZ(3, 0, 0));
    clv_layers both = LAYER(CLV_LAYER_WORLD) | LAYER(CLV_LAYER_FIXED);
    clv_node_id last = stage_square(s, stage_at(XYZ(0, 0, 1)));
    EDIT_NODE(s, last, it.layers = both, it.visible = false);
    stage_primitives(s, CLV_POINTS, &XYZ(0, 0, 0), NULL, 1, 1);
    const clv_compiled *compiled = compile(s);

    ck_assert_uint_eq(compiled->groups.count, 3);
    const clv_compile_group *groups = compiled->groups.items;
    ck_assert(groups[0].container == CLV_ROOT && groups[0].layer == CLV_LAYER_WORLD);
    ck_assert(groups[1].container == CLV_ROOT && groups[1].layer == CLV_LAYER_FIXED);
    ck_assert(groups[2].container == box && groups[2].merged->geometry.triangle_count == 14);
    ck_assert_uint_eq(compiled->part_nodes.items[groups[0].first_part_node], first);
    clv_part_ref in_world = clv_part_of_node(compiled, last, both, CLV_LAYER_WORLD);
    clv_part_ref in_fixed = clv_part_of_node(compiled, last, both, CLV_LAYER_FIXED);
    ck_assert(in_world.group == 0 && in_world.part == 1 && in_fixed.group == 1 &&
              in_fixed.part == 0);
}

TEST(copies_of_a_container_share_one_mesh)
{
    stage *s = test_stage();
    clv_node_id original = crate(s, XYZ(0, 0, 0));
    for (int i = 1; i < 50; i++)
        EDIT_NODE(s, clv_node_copy(s->scene, original, CLV_ROOT, NULL),
                  it.transform = stage_place(-i, XYZ(i, 0, 0), XYZ(i, 0, 0)));
    const clv_compiled *compiled = compile(s);
    ck_assert_uint_eq(compiled->groups.count, 50);
    ck_assert_uint_eq(compiled->meshes.count, 1);
}

TEST(moving_adding_or_removing_a_container_rebuilds_no_tree)
{
    stage *s = test_stage();
    clv_node_id floor = stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_node_id box = crate(s, XYZ(0, 0, 0));
    const clv_compiled *first = clv_retain(compile(s));
    const clv_merged_mesh *world = merged_of(s, CLV_ROOT), *contents = merged_of(s, box);

    EDIT_NODE(s, box, it.transform = clv_affine_place(XYZ(-1, 2, 3), XYZ(9, 8, 7), XYZ(1, 2, 3)));
    ck_assert_ptr_eq(clv_compiled_of(s->scene), first);
    ck_assert_ptr_eq(compile(s), first);

    clv_node_id copy = clv_node_copy(s->scene, box, box, NULL);
    compile(s);
    ck_assert(merged_of(s, CLV_ROOT) == world && merged_of(s, box) == contents);
    ck_assert_ptr_eq(merged_of(s, copy), contents);

    assert_ok(clv_node_remove(s->scene, copy, &test_error));
    EDIT_NODE(s, floor, it.transform = stage_at(XYZ(0, 0, 1)));
    ck_assert_ptr_null(clv_compiled_of(s->scene));
    compile(s);
    ck_assert(merged_of(s, CLV_ROOT) != world && merged_of(s, box) == contents);
    clv_release(first);
}

TEST(trees_are_built_only_for_layers_that_are_drawn_exactly)
{
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_node_id label = crate(s, XYZ(0, 0, 0));
    EDIT_NODE(s, label, it.layers = LAYER(CLV_LAYER_UI));
    const struct {
        clv_sort sort;
        bool world, ui;
    } steps[] = {{CLV_SORT_PER_PIXEL, false, false},
                 {CLV_SORT_AUTO, true, false},
                 {CLV_SORT_EXACT, true, true},
                 {CLV_SORT_NORMAL, true, true}};
    for (size_t i = 0; i < CLV_COUNT_OF(steps); i++) {
        clv_compile_def def = clv_compile_def_default();
        def.sort = steps[i].sort;
        assert_ok(clv_compile(s->scene, &def, &test_error));
        ck_assert_int_eq(group_of(s, CLV_ROOT)->bsp != NULL, steps[i].world);
        ck_assert_int_eq(group_of(s, label)->bsp != NULL, steps[i].ui);
    }
}

TEST(building_a_tree_later_merges_nothing_again)
{
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_PER_PIXEL;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    const clv_merged_mesh *merged = clv_retain(merged_of(s, CLV_ROOT));
    compile(s);
    ck_assert_ptr_eq(merged_of(s, CLV_ROOT), merged);
    ck_assert_ptr_eq(group_of(s, CLV_ROOT)->bsp->merged, merged);
    clv_release(merged);
}

TEST(a_mirrored_part_still_faces_outwards_and_keeps_its_edges)
{
    stage *s = test_stage();
    stage_shape(s, CLV_BOX, 0, clv_affine_place(XYZ(-1, 2, 3), XYZ(10, 20, 30), XYZ(0, 0, 0)));
    const clv_merged_mesh *merged = compile(s)->meshes.items[0].merged;
    for (uint32_t i = 0; i < merged->geometry.triangle_count; i++) {
        const uint32_t *corners = merged->geometry.triangles[i].corners;
        clv_vec3 at[3];
        for (int k = 0; k < 3; k++)
            at[k] = clv_widen(merged->geometry.positions[corners[k]]);
        clv_vec3 face = clv_normalize(clv_cross(clv_sub(at[1], at[0]), clv_sub(at[2], at[0])));
        ck_assert_double_gt(clv_dot(face, at[0]), 0.49);
        ck_assert_double_gt(clv_dot(face, clv_widen(merged->geometry.normals[corners[0]])), 0.999);
        for (int k = 0; k < 3; k++) {
            double length = clv_length(clv_sub(at[(k + 1) % 3], at[k]));
            bool is_side = fabs(length - round(length)) < 1e-5; // No diagonal is a whole number.
            ck_assert_int_eq(merged->input_edges[i] >> k & 1, is_side);
        }
    }
}

TEST(a_mesh_far_from_the_origin_keeps_its_digits)
{
    stage *s = test_stage();
    clv_vec3 far = {1e9, -3e8, 0.25};
    stage_square(s, stage_place(1e-3, XYZ(0, 0, 0), far));
    const clv_merged_mesh *merged = compile(s)->meshes.items[0].merged;
    for (uint32_t i = 0; i < merged->geometry.vertex_count; i++) {
        clv_vec3 at =
            clv_add(clv_sub(merged->origin, far), clv_widen(merged->geometry.positions[i]));
        ck_assert_double_eq_tol(fabs(at.x), 1e-3, 2e-7);
        ck_assert_double_eq_tol(fabs(at.y), 1e-3, 2e-7);
    }
}

TEST(a_failed_compilation_says_why_and_changes_nothing)
{
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    const clv_compiled *before = compile(s);
    clv_compile_def def = clv_compile_def_default();
    def.max_growth = NAN;
    ck_assert(!clv_compile(s->scene, &def, &test_error));
    ck_assert(test_error.code == CLV_ERROR_ARGUMENT && strstr(test_error.message, "max_growth"));
    stage_enter(s, stage_place(1e30, XYZ(0, 0, 0), XYZ(0, 0, 0)), false);
    stage_square(s, stage_place(1e30, XYZ(0, 0, 0), XYZ(0, 0, 0)));
    ck_assert(!clv_compile(s->scene, NULL, &test_error));
    ck_assert(test_error.code == CLV_ERROR_LIMIT && strstr(test_error.message, "coordinate"));
    ck_assert_ptr_eq(s->scene->compiled, before);
}

// Two polygons with a T-junction, once in the world and once in a container.
static bool compile_once(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    const float positions[] = {0, 0, 0, 2, 0, 0, 1, 1, 0, 1, 0, 0, 0, -1, 1, 2, -1, 1};
    const clv_color colors[6] = {RED(1)};
    clv_mesh_def mesh = clv_mesh_def_default();
    mesh.vertex_count = 6;
    mesh.positions = mesh.uvs = mesh.second_uvs = positions;
    mesh.colors = colors;
    mesh.close_junctions = true;
    clv_node node = clv_node_default();
    clv_scene *scene = clv_scene_create(context, error);
    bool ok = scene && (node.mesh = clv_mesh_add(scene, &mesh, error)) != CLV_NONE;
    for (int i = 0; ok && i < 3; i++) {
        node.container = i == 1;
        ok = clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE &&
             clv_compile(scene, NULL, error);
    }
    clv_scene_destroy(scene);
    return ok;
}

TEST(compiling_survives_the_failure_of_any_allocation)
{
    ck_assert_uint_gt(test_fail_each_allocation(compile_once, NULL), 50);
}
