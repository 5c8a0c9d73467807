// Closing T-junctions.
#include "compiled/compiled.h"
#include "support/picture.h"
#include "support/test.h"

static void rectangle(stage *s, double left, double bottom, double right, double top)
{
    const clv_vec3 corners[] = {
        {left, bottom, 0}, {right, bottom, 0}, {right, top, 0}, {left, top, 0}};
    stage_polygon(s, corners, 4);
}

// Cuts a rectangle at random, across and along in turn, so that nearly every corner is a junction.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than `cuts`.
static void patchwork(stage *s, uint64_t *seed, clv_box box, int cuts)
{
    if (!cuts) {
        rectangle(s, box.min.x, box.min.y, box.max.x, box.max.y);
        return;
    }
    clv_vec3 cut = clv_lerp(box.min, box.max, test_uniform(seed, 0.2, 0.8));
    clv_box first = box, second = box;
    if (cuts % 2)
        first.max.x = second.min.x = cut.x;
    else
        first.max.y = second.min.y = cut.y;
    patchwork(s, seed, first, cuts - 1);
    patchwork(s, seed, second, cuts - 1);
}

static stage *slanted_patchwork(uint64_t seed)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_enter(s, stage_place(1, XYZ(17, 29, 41), XYZ(0.1, 0.2, 0.3)), false);
    patchwork(s, &seed, (clv_box){{-1, -1, 0}, {1, 1, 0}}, 7);
    stage_compile(s, 0);
    return s;
}

static const clv_merged_mesh *only_merged(stage *s)
{
    stage_compile(s, 0);
    ck_assert_uint_eq(s->scene->compiled->meshes.count, 1);
    return s->scene->compiled->meshes.items[0].merged;
}

static clv_vec3 corner(const clv_merged_mesh *merged, uint32_t triangle, int k)
{
    return clv_widen(
        merged->geometry.positions[merged->geometry.triangles[triangle].corners[k % 3]]);
}

static bool has_twin(const clv_merged_mesh *merged, clv_vec3 from, clv_vec3 to)
{
    for (uint32_t i = 0; i < merged->geometry.triangle_count; i++)
        for (int k = 0; k < 3; k++)
            if (clv_length(clv_sub(corner(merged, i, k), to)) == 0 &&
                clv_length(clv_sub(corner(merged, i, k + 1), from)) == 0)
                return true;
    return false;
}

typedef struct measures {
    double area;
    double open_length;  // Of the edges that no other triangle runs back along.
    double input_length; // Of the edges that are marked as the input's.
} measures;

static measures measure(const clv_merged_mesh *merged)
{
    measures sum = {0};
    for (uint32_t i = 0; i < merged->geometry.triangle_count; i++) {
        clv_vec3 a = corner(merged, i, 0);
        sum.area += clv_length(clv_cross(clv_sub(corner(merged, i, 1), a),
                                         clv_sub(corner(merged, i, 2), a))) /
                    2;
        for (int k = 0; k < 3; k++) {
            clv_vec3 from = corner(merged, i, k), to = corner(merged, i, k + 1);
            double length = clv_length(clv_sub(to, from));
            sum.open_length += has_twin(merged, from, to) ? 0 : length;
            sum.input_length += merged->input_edges[i] >> k & 1 ? length : 0;
        }
    }
    return sum;
}

LOOP_TEST(a_patchwork_is_open_only_at_its_border, 4)
{
    measures sum = measure(only_merged(slanted_patchwork(_i)));
    ck_assert_double_eq_tol(sum.area, 4, 1e-5);
    ck_assert_double_eq_tol(sum.open_length, 8, 1e-5);
}

LOOP_TEST(no_sample_of_a_patchwork_is_missed_or_doubled, 4)
{
    stage *s = slanted_patchwork(_i);
    clv_camera camera = stage_camera(XYZ(0.3, 0.1, 1.4), XYZ(0.1, 0.2, 0.3));
    clv_view view = stage_view(&camera);
    view.width = view.height = 400;
    view.samples = 16;
    view.sort = _i % 2 ? CLV_SORT_UNSORTED : CLV_SORT_EXACT;
    clv_image picture = test_render(s->scene, &view);
    assert_pixel(picture, 0, 0, 255, 128, 128);
    size_t odd = 0;
    for (size_t i = 0; i < (size_t)400 * 400; i++)
        odd += memcmp(picture.pixels + 4 * i, picture.pixels, 4) != 0;
    ck_assert_uint_eq(odd, 0);
}

TEST(a_new_corner_takes_its_attributes_from_its_edge_and_makes_no_outline)
{
    stage *s = test_stage();
    const float positions[] = {0, 0, 0, 4, 0, 0, 0, 3, 0}, uvs[] = {0, 0, 1, 2, 0, 1};
    const clv_color colors[] = {RED(1), BLUE(0), GREEN(1)};
    clv_mesh_def def = clv_mesh_def_default();
    def.vertex_count = 3;
    def.positions = positions;
    def.uvs = uvs;
    def.colors = colors;
    def.close_junctions = true;
    stage_mesh(s, &def, stage_at(XYZ(0, 0, 0)));
    rectangle(s, 0, -1, 1, 0);
    const clv_merged_mesh *merged = only_merged(s);
    ck_assert(merged->parts[0].triangle_count == 2 && merged->parts[1].first_triangle == 2);
    int added = 0;
    for (int i = 0; i < 6; i++) {
        uint32_t vertex = merged->geometry.triangles[i / 3].corners[i % 3];
        if (merged->geometry.positions[vertex].x + merged->origin.x != 1)
            continue;
        clv_uv uv = merged->geometry.uvs[0][vertex];
        ck_assert(uv.u == 0.25F && uv.v == 0.5F);
        ck_assert_uint_eq(merged->geometry.colors[vertex], 0xBF4000BF);
        added++;
    }
    ck_assert_int_eq(added, 2);
    ck_assert_double_eq_tol(measure(merged).input_length, 12 + 4, 1e-9);
}

TEST(corners_that_nearly_meet_are_welded_and_others_are_not)
{
    const double gaps[] = {2e-7, 1e-4}, open_lengths[] = {6, 8};
    for (int i = 0; i < 2; i++) {
        stage *s = test_stage();
        rectangle(s, -1, 0, 0, 1);
        rectangle(s, gaps[i], 0, 1, 1);
        ck_assert_double_eq_tol(measure(only_merged(s)).open_length, open_lengths[i], 1e-3);
    }
}

TEST(fine_detail_in_a_vast_scene_keeps_its_shape)
{
    stage *s = test_stage();
    rectangle(s, -1e4, -1e4, 1e4, 0);
    rectangle(s, 0, 1e-3, 1e-3, 2e-3);
    const clv_merged_mesh *merged = only_merged(s);
    ck_assert_uint_eq(merged->geometry.triangle_count, 4);
    ck_assert_double_eq_tol(measure(merged).open_length, 6e4 + 4e-3, 1e-6);
}

TEST(a_mesh_that_does_not_ask_is_left_alone)
{
    stage *s = test_stage();
    stage_square(s, stage_at(XYZ(0, 0, 0)));
    rectangle(s, 0, 1, 3, 2);
    ck_assert_uint_eq(only_merged(s)->geometry.triangle_count, 4);
}

// Each of these edges passes through the corners of all the others.
TEST(too_many_junctions_stay_open_with_a_warning)
{
    enum { SLIDES = 1000 };
    stage *s = test_stage();
    for (int i = 0; i < SLIDES; i++)
        stage_polygon(s, (clv_vec3[]){{i, 0, 0}, {i + SLIDES, 0, 0}, {i, 500, i}}, 3);
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_STATE;
    assert_ok(clv_compile(s->scene, &def, &test_error));
    ck_assert_uint_eq(s->scene->compiled->meshes.items[0].merged->geometry.triangle_count, SLIDES);
    ck_assert_ptr_nonnull(strstr(clv_scene_name(s->scene, CLV_WARNINGS, 0), "T-junctions"));
}
