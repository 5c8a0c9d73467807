// Meshes that change from frame to frame, and all that must follow them.
#include "scene/scene.h"
#include "support/allocator.h"
#include "support/bytes.h"
#include "support/dynamic.h"
#include "support/edit.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#include <cleave/export.h>
#include <cleave/import.h>
#include <cleave/sorted.h>

static clv_camera camera;

static clv_view side_view(void)
{
    camera = stage_camera(XYZ(1.3, 2, 3.5), XYZ(0, 0, 0));
    return stage_view(&camera);
}

// A sheet from -1.5 to 1.5 in x and z, of `cells` squares a side. It has no normals.
static clv_mesh_def ripples(uint32_t cells, double phase)
{
    uint32_t side = cells + 1;
    float *positions = test_lend((size_t)side * side * 3 * sizeof *positions), *out = positions;
    uint32_t *indices = test_lend((size_t)cells * cells * 6 * sizeof *indices), *next = indices;
    for (uint32_t i = 0; i < side * side; i++) {
        uint32_t column = i % side, row = i / side;
        double x = 3.0 * column / cells - 1.5, z = 3.0 * row / cells - 1.5;
        *out++ = (float)x;
        *out++ = (float)(0.4 * sin(4 * x + 3 * z + phase));
        *out++ = (float)z;
        const uint32_t corners[] = {i, i + side, i + 1, i + 1, i + side, i + side + 1};
        for (int k = 0; k < 6 && column < cells && row < cells; k++)
            *next++ = corners[k];
    }
    clv_mesh_def def = clv_mesh_def_default();
    def.dynamic = true;
    def.vertex_count = side * side;
    def.positions = positions;
    def.indices = indices;
    def.index_count = 6 * cells * cells;
    return def;
}

typedef struct pond {
    stage *s;
    clv_node_id node;
    clv_mesh_id mesh;
} pond;

// Water that passes through a glass ball, a solid ring and a second, opaque sheet.
static pond make_pond(clv_mesh_def water)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_SPHERE, 40, stage_place(1.6, XYZ(0, 0, 0), XYZ(0.2, 0, 0)));
    stage_color(s, GREEN(1));
    stage_shape(s, CLV_TORUS, 24, stage_place(2, XYZ(70, 0, 0), XYZ(-0.4, 0, 0)));
    stage_color(s, (clv_color){1, 1, 0, 1});
    clv_mesh_def flag = ripples(6, 1);
    flag.dynamic = water.dynamic;
    stage_mesh(s, &flag, stage_place(0.4, XYZ(60, 0, 30), XYZ(0.7, 0, 0.4)));
    stage_color(s, BLUE(0.4F));
    clv_node_id node = stage_mesh(s, &water, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    return (pond){s, node, s->scene->nodes.items[node].def.mesh};
}

static void update(pond p, clv_mesh_def def)
{
    assert_ok(clv_mesh_update(p.s->scene, p.mesh, &def, &test_error));
}

static pond make_static_pond(clv_mesh_def water)
{
    water.dynamic = false;
    return make_pond(water);
}

static clv_image draw(const clv_frame *frame, clv_context *context, clv_stats *stats)
{
    clv_image image = test_image(side_view().width, side_view().height);
    clv_renderer *renderer = clv_renderer_create(context, NULL);
    assert_ok(clv_draw(renderer, frame, &image, stats, &test_error));
    clv_renderer_destroy(renderer);
    return image;
}

static clv_frame *capture(const stage *s, clv_view view)
{
    clv_frame *frame = clv_frame_create(s->context, NULL);
    assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
    return frame;
}

TEST(each_update_shows_in_exact_order_with_no_compile)
{
    const struct {
        uint32_t cells;
        bool walks;
    } steps[] = {{8, true}, {8, true}, {60, false}, {1, true}};
    pond p = make_pond(ripples(8, 0));
    clv_view view = side_view();
    for (size_t i = 0; i < CLV_COUNT_OF(steps); i++) {
        update(p, ripples(steps[i].cells, (double)i));
        clv_frame *frame = capture(p.s, view);
        clv_stats stats = clv_stats_default();
        assert_like_rays_but_for(2, p.s->scene, &view, draw(frame, p.s->context, &stats));
        ck_assert_int_eq(stats.used_tree, steps[i].walks);
        clv_frame_destroy(frame);
    }
}

// The second order of the triangles makes the first one's hierarchy useless.
LOOP_TEST(no_picture_depends_on_what_a_mesh_was_before, 2)
{
    clv_mesh_def def = ripples(24, 2);
    uint32_t *indices = (uint32_t *)def.indices, triangles = def.index_count / 3;
    uint64_t seed = 1;
    for (size_t i = 0; _i && i < triangles; i++) {
        uint32_t *other = indices + 3 * (test_random(&seed) % triangles), swapped[3];
        memcpy(swapped, other, sizeof swapped);
        memmove(other, indices + 3 * i, sizeof swapped);
        memcpy(indices + 3 * i, swapped, sizeof swapped);
    }
    pond p = make_pond(ripples(24, 0)), fresh = make_pond(def);
    update(p, def);
    clv_view view = side_view();
    view.shade = CLV_SHADE_LIT;
    view.samples = 4;
    assert_same_picture(test_render(fresh.s->scene, &view), test_render(p.s->scene, &view),
                        "a new mesh and an updated one");
    const clv_clusters *own = &clv_scene_mesh(p.s->scene, p.mesh)->clusters;
    const clv_clusters *built = &clv_scene_mesh(fresh.s->scene, fresh.mesh)->clusters;
    ck_assert_int_eq(!memcmp(own->order, built->order, triangles * sizeof *own->order), _i);
}
END_TEST

TEST(an_update_may_empty_a_mesh_and_change_its_topology_and_name)
{
    clv_mesh_def def = ripples(4, 0);
    def.name = "water";
    pond p = make_pond(def);
    clv_view view = side_view();
    clv_image before = test_render(p.s->scene, &view);
    update(p, clv_mesh_def_default());
    ck_assert_uint_eq(clv_scene_find(p.s->scene, CLV_MESHES, "water"), p.mesh);
    assert_like_rays(p.s->scene, &view, test_render(p.s->scene, &view));
    clv_mesh_def lines = def;
    lines.topology = CLV_LINES;
    lines.name = "net";
    update(p, lines);
    ck_assert_str_eq(clv_scene_name(p.s->scene, CLV_MESHES, p.mesh), "net");
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(p.s->scene, &info, &test_error));
    ck_assert_uint_eq(info.lines, 48);
    update(p, def);
    assert_same_picture(before, test_render(p.s->scene, &view), "the first mesh again");
}

TEST(a_bad_update_changes_nothing)
{
    pond p = make_pond(ripples(4, 0));
    clv_view view = side_view();
    clv_image before = test_render(p.s->scene, &view);
    clv_mesh_def def = ripples(5, 1);
    assert_fails(clv_mesh_update(p.s->scene, 0, &def, &test_error), CLV_ERROR_STATE, "dynamic");
    assert_fails(clv_mesh_update(p.s->scene, 9, &def, &test_error), CLV_ERROR_ARGUMENT, "no mesh");
    def.vertex_count--;
    assert_fails(clv_mesh_update(p.s->scene, p.mesh, &def, &test_error), CLV_ERROR_ARGUMENT,
                 "35 vertices");
    assert_same_picture(before, test_render(p.s->scene, &view), "after the failures");
}

TEST(an_update_keeps_to_the_limit_for_all_the_nodes_that_draw_it)
{
    stage *s = test_stage();
    clv_mesh_def def = ripples(99, 0), none = clv_mesh_def_default();
    def.topology = CLV_POINTS;
    def.indices = NULL;
    none.dynamic = true;
    clv_node_id node = stage_mesh(s, &none, stage_at(XYZ(0, 0, 0))), last = CLV_NONE;
    for (int i = 0; i < 5000; i++)
        last = clv_node_copy(s->scene, node, CLV_ROOT, NULL);
    assert_fails(clv_mesh_update(s->scene, 0, &def, &test_error), CLV_ERROR_LIMIT, "50 million");
    assert_ok(clv_node_remove(s->scene, last, &test_error));
    assert_ok(clv_mesh_update(s->scene, 0, &def, &test_error));
    assert_ok(clv_mesh_update(s->scene, 0, &none, &test_error));
    ck_assert_uint_eq(s->scene->primitive_count + s->scene->stored_primitives, 0);
}

TEST(faces_that_are_not_finite_warn_once)
{
    pond p = make_pond(ripples(4, 0));
    for (size_t i = 0; i < 8; i++) {
        clv_mesh_def def = ripples(4, 0);
        ((float *)def.positions)[3 * i] = NAN;
        update(p, def);
    }
    ck_assert_uint_eq(clv_scene_count(p.s->scene, CLV_WARNINGS), 1);
}

TEST(a_captured_frame_draws_what_it_saw)
{
    pond p = make_pond(ripples(8, 0));
    clv_texture_id texture = stage_chequer(p.s, 2, 2, GREEN(1), BLUE(1));
    EDIT_MATERIAL(p.s, p.s->material, it.texture.texture = texture);
    clv_view view = side_view();
    clv_image seen = test_render(p.s->scene, &view), other = test_image(3, 5);
    clv_frame *frame = capture(p.s, view);
    update(p, ripples(8, 2));
    assert_ok(clv_texture_update(p.s->scene, texture, &other, &test_error));
    ck_assert(pictures_differ(seen, test_render(p.s->scene, &view)));
    assert_same_picture(seen, draw(frame, p.s->context, NULL), "after the updates");
    EDIT_MATERIAL(p.s, p.s->material, it.texture.texture = CLV_NONE);
    assert_ok(clv_node_remove(p.s->scene, p.node, &test_error) &&
              clv_mesh_remove(p.s->scene, p.mesh, &test_error) &&
              clv_texture_remove(p.s->scene, texture, &test_error));
    assert_same_picture(seen, draw(frame, p.s->context, NULL), "after the removals");
    clv_frame_destroy(frame);
}

TEST(the_nodes_of_dynamic_meshes_change_with_no_compile)
{
    pond p = make_pond(ripples(4, 0));
    clv_node_id holder = stage_enter(p.s, stage_place(0.5, XYZ(40, 0, 0), XYZ(0, 0.5, 0)), false);
    clv_node_id copy = clv_node_copy(p.s->scene, p.node, holder, NULL);
    EDIT_NODE(p.s, holder, it.transform.m[0][0] = -0.7);
    EDIT_NODE(p.s, p.node, it.transform = stage_at(XYZ(0, -0.3, 0)), it.container = true);
    EDIT_NODE(p.s, copy, it.layers = LAYER(CLV_LAYER_WORLD));
    clv_view view = side_view();
    assert_like_rays_but_for(2, p.s->scene, &view, test_render(p.s->scene, &view));
    EDIT_NODE(p.s, copy, it.mesh = 0);
    clv_image image = test_image(8, 8);
    clv_renderer *renderer = clv_renderer_create(p.s->context, NULL);
    assert_fails(clv_render(renderer, p.s->scene, &view, &image, NULL, &test_error),
                 CLV_ERROR_STATE, "clv_compile");
    clv_renderer_destroy(renderer);
}

TEST(rays_and_spheres_meet_it_as_they_do_a_compiled_mesh)
{
    pond ponds[2] = {make_pond(ripples(12, 0)), make_static_pond(ripples(12, 2))};
    update(ponds[0], ripples(12, 2));
    for (int k = 0; k < 2; k++) {
        clv_node_id hidden = clv_node_copy(ponds[k].s->scene, ponds[k].node, CLV_ROOT, NULL);
        clv_node_id moved = clv_node_copy(ponds[k].s->scene, ponds[k].node, CLV_ROOT, NULL);
        clv_node_id gone = clv_node_copy(ponds[k].s->scene, ponds[k].node, CLV_ROOT, NULL);
        EDIT_NODE(ponds[k].s, hidden, it.visible = false, it.transform = stage_at(XYZ(0, 1, 0)));
        EDIT_NODE(ponds[k].s, moved, it.layers = LAYER(CLV_LAYER_FIXED),
                  it.transform = clv_affine_place(XYZ(-0.5, 1, 1), XYZ(0, 0, 50), XYZ(1, 0, 0)));
        assert_ok(clv_node_remove(ponds[k].s->scene, gone, &test_error));
    }
    stage_compile(ponds[1].s, 0);
    uint64_t seed = 1;
    int on_water = 0;
    for (int i = 0; i < 300; i++) {
        clv_ray ray = clv_ray_default();
        ray.origin = clv_add(random_point(&seed, 2), XYZ(0, 5, 0));
        ray.direction = clv_sub(random_point(&seed, 1.5), ray.origin);
        ray.solids = i % 5 == 0;
        ray.layers = i % 3 ? CLV_ALL_LAYERS : LAYER(CLV_LAYER_WORLD);
        clv_hit hits[2] = {clv_hit_default(), clv_hit_default()};
        for (int k = 0; k < 2; k++)
            assert_ok(clv_scene_sweep_sphere(ponds[k].s->scene, &ray, i % 2 * 0.2, &hits[k],
                                             &test_error));
        ck_assert_uint_eq(hits[0].node, hits[1].node);
        ck_assert_uint_eq(hits[0].material, hits[1].material);
        ck_assert_int_eq(hits[0].from_behind, hits[1].from_behind);
        ck_assert_double_eq_tol(hits[0].distance, hits[1].distance, 1e-4);
        ck_assert_double_lt(clv_length(clv_sub(hits[0].normal, hits[1].normal)), 1e-2);
        on_water += hits[0].node == ponds[0].node;
    }
    ck_assert_int_gt(on_water, 50);
}

TEST(a_scene_of_dynamic_meshes_alone_never_needs_compiling)
{
    stage *s = test_stage();
    clv_mesh_def def = ripples(4, 0);
    stage_color(s, BLUE(0.5F));
    clv_node_id node = stage_mesh(s, &def, stage_at(XYZ(0, 0, 0)));
    clv_view view = side_view();
    assert_like_rays(s->scene, &view, test_render(s->scene, &view));
    clv_ray ray = clv_ray_default();
    ray.origin = XYZ(0.1, 2, 0.2);
    ray.direction = XYZ(0, -1, 0);
    clv_hit hit = clv_hit_default();
    assert_ok(clv_scene_cast_ray(s->scene, &ray, &hit, &test_error));
    ck_assert_uint_eq(hit.node, node);
    clv_sorted_mesh *sorted = clv_sorted_mesh_create(s->scene, NULL, &test_error);
    assert_ok(sorted);
    ck_assert_uint_ge(clv_sorted_mesh_vertices(sorted)->index_count, def.index_count);
    clv_sorted_mesh_destroy(sorted);
}

TEST(bounds_outlines_figures_and_exports_follow_an_update)
{
    pond ponds[2] = {make_pond(ripples(3, 0)), make_static_pond(ripples(6, 2))};
    update(ponds[0], ripples(6, 2));
    clv_view view = side_view();
    view.outline.edges = CLV_EDGES_ALL;
    view.outline.lines_only = true;
    clv_vec3 corners[2][2];
    clv_image outlines[2];
    test_bytes models[2] = {0}, figures[2] = {0};
    for (int k = 0; k < 2; k++) {
        const clv_scene *scene = ponds[k].s->scene;
        ck_assert(clv_scene_bounds(scene, 0, &corners[k][0], &corners[k][1]));
        outlines[k] = test_render(scene, &view);
        assert_ok(clv_svg_write(scene, &view, NULL, test_writer(&figures[k]), &test_error));
        assert_ok(clv_model_write(scene, &view, CLV_MODEL_GLB, NULL, test_writer(&models[k]),
                                  &test_error));
    }
    ck_assert_mem_eq(corners[0], corners[1], sizeof *corners);
    assert_same_picture(outlines[1], outlines[0], "the outlines");
    ck_assert(test_same_bytes(figures[0], figures[1]));
    ck_assert(test_same_bytes(models[0], models[1]));
}

TEST(a_saved_scene_keeps_its_dynamic_meshes_and_not_what_was_removed)
{
    stage *s = test_stage();
    clv_mesh_def def = ripples(6, 0);
    clv_texture_id textures[3];
    clv_node_id nodes[4];
    for (int i = 0; i < 3; i++)
        textures[i] = stage_chequer(s, 2, 1 + i, RED(1), i == 1 ? GREEN(0.5F) : BLUE(1));
    EDIT_MATERIAL(s, stage_color(s, (clv_color){1, 1, 1, 0.6F}), it.texture.texture = textures[1]);
    for (int i = 0; i < 3; i++)
        nodes[i] = stage_square(s, stage_place(1, XYZ(0, 50 * i, 0), XYZ(0, 0, 0)));
    def.name = "water";
    nodes[3] = stage_mesh(s, &def, stage_at(XYZ(0, 0, 0)));
    assert_ok(clv_node_remove(s->scene, nodes[0], &test_error) &&
              clv_mesh_remove(s->scene, 0, &test_error) &&
              clv_texture_remove(s->scene, textures[0], &test_error));
    stage_compile(s, 0);
    test_bytes file = {0};
    assert_ok(clv_scene_save(s->scene, test_writer(&file), &test_error));

    stage *loaded = test_stage();
    ck_assert_uint_ne(clv_scene_load(loaded->scene, CLV_ROOT,
                                     test_write("a.clv", file.data, file.size), NULL, &test_error),
                      CLV_NONE);
    stage_compile_without_trees(loaded);
    ck_assert_uint_eq(clv_scene_count(loaded->scene, CLV_MESHES), 3);
    ck_assert_uint_eq(clv_scene_count(loaded->scene, CLV_TEXTURES), 2);
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(loaded->scene, &info, &test_error));
    ck_assert_uint_eq(info.trees, 1);
    clv_view view = side_view();
    for (int round = 0; round < 2; round++) {
        assert_same_picture(test_render(s->scene, &view), test_render(loaded->scene, &view),
                            "the scene and its file");
        def = ripples(7, 1);
        update((pond){s, .mesh = clv_scene_find(s->scene, CLV_MESHES, "water")}, def);
        update((pond){loaded, .mesh = clv_scene_find(loaded->scene, CLV_MESHES, "water")}, def);
    }
}

static bool add_update_and_draw(clv_context *context, void *data, clv_error *error)
{
    const clv_mesh_def *defs = data;
    clv_scene *scene = clv_scene_create(context, error);
    clv_frame *frame = scene ? clv_frame_create(context, error) : NULL;
    clv_node node = clv_node_default();
    clv_view view = side_view();
    bool ok = frame && (node.mesh = clv_mesh_add(scene, defs, error)) != CLV_NONE &&
              clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE &&
              clv_mesh_update(scene, node.mesh, &defs[1], error) &&
              clv_mesh_update(scene, node.mesh, &defs[2], error) &&
              clv_frame_capture(frame, scene, &view, error);
    clv_frame_destroy(frame);
    clv_scene_destroy(scene);
    return ok;
}

TEST(updates_survive_the_failure_of_any_allocation)
{
    clv_mesh_def defs[] = {ripples(8, 0), ripples(8, 1), ripples(9, 1)};
    defs[2].name = "renamed";
    ck_assert_uint_gt(test_fail_each_allocation(add_update_and_draw, defs), 50);
}
