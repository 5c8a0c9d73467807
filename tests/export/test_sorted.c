// The promises of a sorted mesh.
#include "base/numbering.h"
#include "support/allocator.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#include <cleave/sorted.h>

static void release_mesh(void *mesh)
{
    clv_sorted_mesh_destroy(mesh);
}

static clv_sorted_mesh *mesh_of(stage *s, const clv_sorted_def *def)
{
    stage_compile(s, 0);
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, def, &test_error);
    assert_ok(mesh);
    test_defer(release_mesh, mesh);
    return mesh;
}

static uint32_t *indices_of(const clv_sorted_mesh *mesh)
{
    uint32_t *indices = test_lend(clv_sorted_mesh_vertices(mesh)->index_count * sizeof *indices);
    clv_sorted_mesh_fill(mesh, indices, NULL);
    return indices;
}

static clv_vec3 position_of(const clv_vertices *vertices, uint32_t vertex)
{
    const float *at = vertices->positions + (size_t)3 * vertex;
    return (clv_vec3){at[0], at[1], at[2]};
}

static double area_of(const clv_sorted_mesh *mesh)
{
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    const uint32_t *indices = indices_of(mesh);
    double area = 0;
    for (uint32_t i = 0; i < vertices->index_count; i += 3) {
        clv_vec3 first = position_of(vertices, indices[i]);
        area += clv_length(clv_cross(clv_sub(position_of(vertices, indices[i + 1]), first),
                                     clv_sub(position_of(vertices, indices[i + 2]), first)));
    }
    return area / 2;
}

// Counts the edges that are not used as often in one direction as in the other.
static size_t count_open_edges(const clv_sorted_mesh *mesh)
{
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    const uint32_t *indices = indices_of(mesh);
    clv_context *context = test_context();
    clv_numbering points = {0}, edges = {0};
    int *balances = memset(test_lend(vertices->index_count * sizeof(int)), 0,
                           vertices->index_count * sizeof(int));
    bool ok = true;
    for (uint32_t i = 0; ok && i < vertices->index_count; i++) {
        uint32_t from = 0, to = 0, edge = 0, next = indices[i % 3 == 2 ? i - 2 : i + 1];
        ok =
            clv_number(context, &points, clv_point_key(position_of(vertices, indices[i])), &from) &&
            clv_number(context, &points, clv_point_key(position_of(vertices, next)), &to) &&
            clv_number(context, &edges, (clv_key){{CLV_MIN(from, to), CLV_MAX(from, to)}}, &edge);
        balances[edge] += from < to ? 1 : -1;
    }
    ck_assert(ok);
    size_t open = 0;
    for (size_t i = 0; i < edges.keys.count; i++)
        open += balances[i] != 0;
    clv_numbering_free(context, &points);
    clv_numbering_free(context, &edges);
    return open;
}

LOOP_TEST(closed_shapes_stay_closed_however_they_are_cut, 12)
{
    uint64_t seed = 40 + (uint64_t)_i;
    stage *s = test_stage();
    if (_i % 3)
        random_shapes(s, &seed, 12);
    else
        random_blocks(s, &seed, 20);
    ck_assert_uint_eq(count_open_edges(mesh_of(s, NULL)), 0);
}

TEST(cuts_keep_the_area_and_interpolate_the_attributes)
{
    stage *s = test_stage();
    stage_square(s, stage_at(ORIGIN));
    for (int i = 0; i < 30; i++)
        stage_square(s, stage_place(1, XYZ(0, 90, 6 * i), XYZ(0.01 * i, 0, 0.3)));
    clv_sorted_mesh *mesh = mesh_of(s, NULL);
    ck_assert_double_eq_tol(area_of(mesh), 31 * 4, 1e-4);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    int in_first = 0;
    for (size_t i = 0; i < vertices->vertex_count; i++) {
        if (vertices->normals[3 * i + 2] != 1)
            continue;
        in_first++;
        ck_assert_float_eq_tol(vertices->uvs[2 * i], (1 + vertices->positions[3 * i]) / 2, 1e-5F);
        ck_assert_float_eq_tol(vertices->uvs[2 * i + 1], (1 - vertices->positions[3 * i + 1]) / 2,
                               1e-5F);
    }
    ck_assert_int_ge(in_first, 4);
    ck_assert_uint_gt(vertices->vertex_count, 1000);
}

TEST(looking_says_exactly_whether_the_order_changed_and_allocates_nothing)
{
    test_heap heap = {0};
    clv_context *context = test_counting_context(&heap, 1);
    stage *s = stage_create(context);
    case_three_planes(s);
    stage_shape(s, CLV_PRISM, 0, stage_at(XYZ(2, 2, 2)));
    stage_compile(s, 0);
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, NULL, &test_error);
    assert_ok(mesh);
    stage_destroy(s);
    size_t allocations = heap.allocations, changes = 0;
    size_t bytes = clv_sorted_mesh_vertices(mesh)->index_count * sizeof(uint32_t);
    ck_assert(clv_sorted_mesh_look_from(mesh, XYZ(3, 0, 1)));
    const uint32_t *last = indices_of(mesh);
    for (int i = 1; i < 200; i++) {
        bool changed = clv_sorted_mesh_look_from(mesh, XYZ(3 * cos(i / 30.0), i / 50.0, 1));
        const uint32_t *next = indices_of(mesh);
        ck_assert(changed == (memcmp(last, next, bytes) != 0));
        changes += changed;
        last = next;
    }
    ck_assert(changes > 2 && changes < 50);
    ck_assert_uint_eq(heap.allocations, allocations);
    clv_sorted_mesh_destroy(mesh);
    clv_context_destroy(context);
}

TEST(runs_are_consecutive_and_change_material)
{
    stage *s = test_stage();
    case_three_planes(s);
    clv_sorted_mesh *mesh = mesh_of(s, NULL);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    clv_run *runs = test_lend(vertices->max_runs * sizeof *runs);
    clv_sorted_mesh_look_from(mesh, XYZ(1, 2, 3));
    uint32_t count = clv_sorted_mesh_fill(mesh, indices_of(mesh), runs), next = 0;
    ck_assert(count > 3 && count <= vertices->max_runs);
    for (uint32_t i = 0; i < count; i++) {
        ck_assert(runs[i].first_index == next && runs[i].index_count > 0);
        ck_assert(i == 0 || runs[i].material != runs[i - 1].material);
        next += runs[i].index_count;
    }
    ck_assert_uint_eq(next, vertices->index_count);
}

TEST(hidden_nodes_and_other_layers_are_left_out)
{
    stage *s = test_stage();
    stage_square(s, stage_at(ORIGIN));
    clv_node_id id = stage_square(s, stage_at(XYZ(0, 0, 1)));
    clv_node node = clv_node_default();
    ck_assert(clv_node_get(s->scene, id, &node));
    node.visible = false;
    assert_ok(clv_node_set(s->scene, id, &node, &test_error));
    ck_assert_double_eq(area_of(mesh_of(s, NULL)), 4);
    clv_sorted_def def = clv_sorted_def_default();
    def.layers = (clv_layers)1 << CLV_LAYER_UI;
    clv_sorted_mesh *empty = mesh_of(s, &def);
    ck_assert(clv_sorted_mesh_look_from(empty, ORIGIN) &&
              !clv_sorted_mesh_look_from(empty, ORIGIN));
    ck_assert_uint_eq(clv_sorted_mesh_fill(empty, NULL, NULL), 0);
}

TEST(a_soup_past_the_budget_is_refused_and_says_why)
{
    uint64_t seed = 1;
    stage *s = test_stage();
    random_loose(s, &seed, CLV_POLYGONS, 3000, 4);
    stage_compile(s, 1);
    clv_sorted_def def = clv_sorted_def_default();
    def.max_growth = 1;
    ck_assert_ptr_null(clv_sorted_mesh_create(s->scene, &def, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_LIMIT);
    ck_assert_ptr_nonnull(strstr(test_error.message, "cross too often"));
}
