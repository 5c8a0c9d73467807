#include "kit.h"
#include "support/fixture.h"

// Two triangles that meet along the y axis at a right angle, with no vertex in common.
static const float roof[] = {0, 0, 0, 1, 0, -1, 0, 1, 0, 0, 0, 0, 0, 1, 0, -1, 0, -1};

static clv_mesh_def roof_def(void)
{
    clv_mesh_def def = clv_mesh_def_default();
    def.positions = roof;
    def.vertex_count = 6;
    return def;
}

static clv_vec3 normal_at(const clv_mesh *mesh, uint32_t triangle, int k)
{
    return clv_widen(mesh->geometry.normals[mesh->geometry.triangles[triangle].corners[k]]);
}

TEST(the_crease_angle_decides_whether_an_edge_is_smooth)
{
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_def def = roof_def();
    def.crease_angle = 89;
    const clv_mesh *sharp = kit_mesh(scene, &def);
    ck_assert_uint_eq(sharp->geometry.vertex_count, 6);
    assert_near(normal_at(sharp, 0, 0), clv_normalize(XYZ(1, 0, 1)), 1e-6);
    def.crease_angle = 90;
    const clv_mesh *smooth = kit_mesh(scene, &def);
    ck_assert_uint_eq(smooth->geometry.vertex_count, 4);
    assert_near(normal_at(smooth, 0, 0), XYZ(0, 0, 1), 1e-6);
}

TEST(given_normals_are_kept_and_zero_ones_are_made)
{
    const float normals[18] = {0, 5, 0, NAN, 0, 0};
    clv_mesh_def def = roof_def();
    def.normals = normals;
    const clv_mesh *mesh = kit_mesh(kit_stage()->scene, &def);
    assert_near(normal_at(mesh, 0, 0), XYZ(0, 1, 0), 0);
    assert_near(normal_at(mesh, 0, 1), clv_normalize(XYZ(1, 0, 1)), 1e-6);
    assert_near(normal_at(mesh, 1, 2), clv_normalize(XYZ(-1, 0, 1)), 1e-6);
}

TEST(the_order_of_faces_changes_no_bit_of_a_normal)
{
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_id torus = clv_mesh_add_shape(scene, CLV_TORUS, 23, &test_error);
    const clv_geometry *source = &clv_scene_mesh(scene, torus)->geometry;
    uint32_t count = source->triangle_count;
    uint32_t *indices = test_lend(count * sizeof source->triangles->corners);
    clv_mesh_def def = clv_mesh_def_default();
    def.positions = &source->positions->x;
    def.vertex_count = source->vertex_count;
    def.indices = indices;
    def.index_count = 3 * count;
    const clv_mesh *made[2];
    for (int reversed = 0; reversed < 2; reversed++) {
        for (uint32_t i = 0; i < 3 * count; i++)
            indices[i] = source->triangles[reversed ? count - 1 - i / 3 : i / 3].corners[i % 3];
        made[reversed] = kit_mesh(scene, &def);
    }
    for (uint32_t i = 0; i < count; i++)
        assert_near(normal_at(made[0], i, 0), normal_at(made[1], count - 1 - i, 0), 0);
}

TEST(a_face_that_is_not_finite_is_dropped_with_its_vertices)
{
    float positions[18];
    memcpy(positions, roof, sizeof roof);
    positions[3] = INFINITY;
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_def def = roof_def();
    def.positions = positions;
    def.origin.x = 100;
    const clv_mesh *mesh = kit_mesh(scene, &def);
    ck_assert_uint_eq(mesh->primitive_count, 1);
    assert_near(mesh->bounds.max, XYZ(100, 1, 0), 0);
    ck_assert_ptr_nonnull(strstr(clv_scene_name(scene, CLV_WARNINGS, 0), "dropped 1 face with"));
}

TEST(a_malformed_mesh_is_refused)
{
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_def def = roof_def();
    def.vertex_count = 5;
    assert_refused(clv_mesh_add(scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                   "5 corners are not a multiple of 3");
    def.indices = (const uint32_t[]){0, 1, 5};
    def.index_count = 3;
    assert_refused(clv_mesh_add(scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                   "index 2 is 5");
    def.face_sizes = (const uint32_t[]){4};
    def.face_count = 1;
    assert_refused(clv_mesh_add(scene, &def, &test_error) != CLV_NONE, CLV_ERROR_ARGUMENT,
                   "4 corners in all");
    def = roof_def();
    def.vertex_count = 3 * (CLV_MAX_TRIANGLES + 1); // Refused before any is read.
    assert_refused(clv_mesh_add(scene, &def, &test_error) != CLV_NONE, CLV_ERROR_LIMIT,
                   "50 million");
    ck_assert_uint_eq(clv_scene_count(scene, CLV_MESHES), 0);
}

static const struct {
    clv_shape shape;
    int segments;
    double volume; // 0 where it is too coarse to have a simple one.
} solids[] = {
    {CLV_BOX, 0, 1},        {CLV_SPHERE, 0, 0.5236}, {CLV_CYLINDER, 0, 0.7854},
    {CLV_CONE, 0, 0.2618},  {CLV_TORUS, 0, 0.1157},  {CLV_PRISM, 0, 0.3248},
    {CLV_PRISM, 6, 0.6495}, {CLV_SPHERE, 3, 0},      {CLV_SPHERE, 13, 0},
    {CLV_TORUS, 3, 0},      {CLV_TORUS, 21, 0},      {CLV_CONE, 4, 1.0 / 6},
};

// How often some triangle runs from `from` to `to`.
static int count_edges(const clv_mesh *mesh, clv_vec3 from, clv_vec3 to)
{
    int count = 0;
    for (uint32_t i = 0; i < 3 * mesh->primitive_count; i++)
        count += clv_length(clv_sub(kit_corner(mesh, i / 3, (int)(i % 3)), from)) == 0 &&
                 clv_length(clv_sub(kit_corner(mesh, i / 3, (int)((i + 1) % 3)), to)) == 0;
    return count;
}

LOOP_TEST(a_shape_is_closed_and_faces_outwards, CLV_COUNT_OF(solids))
{
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_id id = clv_mesh_add_shape(scene, solids[_i].shape, solids[_i].segments, &test_error);
    assert_ok(id != CLV_NONE);
    const clv_mesh *mesh = clv_scene_mesh(scene, id);
    double volume = 0;
    for (uint32_t i = 0; i < mesh->primitive_count; i++) {
        volume += clv_dot(kit_corner(mesh, i, 0), kit_area(mesh, i)) / 6;
        for (int k = 0; k < 3; k++) {
            ck_assert_int_eq(
                count_edges(mesh, kit_corner(mesh, i, (k + 1) % 3), kit_corner(mesh, i, k)), 1);
            ck_assert_double_gt(clv_dot(normal_at(mesh, i, k), clv_normalize(kit_area(mesh, i))),
                                0.85);
        }
    }
    ck_assert_double_gt(volume, 0);
    if (solids[_i].volume > 0)
        ck_assert_double_eq_tol(volume / solids[_i].volume, 1, 0.02);
    clv_box cube = {XYZ(-0.5, -0.5, -0.5), XYZ(0.5, 0.5, 0.5)};
    ck_assert_double_eq(clv_box_diagonal(clv_box_union(cube, mesh->bounds)), sqrt(3));
}

TEST(the_normals_of_a_sphere_point_from_its_centre)
{
    clv_scene *scene = kit_stage()->scene;
    clv_mesh_id id = clv_mesh_add_shape(scene, CLV_SPHERE, 0, &test_error);
    const clv_geometry *sphere = &clv_scene_mesh(scene, id)->geometry;
    for (uint32_t i = 0; i < sphere->vertex_count; i++)
        assert_near(clv_widen(sphere->normals[i]), clv_scale(clv_widen(sphere->positions[i]), 2),
                    1e-6);
}
