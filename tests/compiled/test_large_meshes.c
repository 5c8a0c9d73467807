// Meshes large enough that threads share their welding, normals, merging and clusters.
#include "compiled/compiled.h"
#include "support/allocator.h"
#include "support/fixture.h"
#include "support/test.h"

#include <stdlib.h>

enum { SIDE = 140, CORNERS = 6 * SIDE * SIDE, FOLD = 10, PARTS = 3 };

// A sheet that is folded at a right angle along every FOLDth column, as loose triangles.
static const float *folded_sheet(void)
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    clv_vec3f *corners = test_lend(CORNERS * sizeof *corners);
    for (int i = 0; i < CORNERS; i++) {
        int square = i / 6 * 7919 % (SIDE * SIDE); // Shuffled.
        int x = square % SIDE + steps[i % 6][0], y = square / SIDE + steps[i % 6][1];
        corners[i] = (clv_vec3f){(float)x, (float)y, (float)abs(x % (2 * FOLD) - FOLD)};
    }
    return &corners->x;
}

// The last part is mirrored.
static clv_scene *compile_sheets(clv_context *context, const float *positions)
{
    clv_scene *scene = clv_scene_create(context, &test_error);
    clv_mesh_def mesh = clv_mesh_def_default();
    mesh.positions = positions;
    mesh.vertex_count = CORNERS;
    mesh.crease_angle = 60;
    clv_node node = clv_node_default();
    assert_ok((node.mesh = clv_mesh_add(scene, &mesh, &test_error)) != CLV_NONE);
    for (int part = 0; part < PARTS; part++) {
        node.transform.m[1][1] = part + 1 < PARTS ? 1 : -1;
        node.transform.m[2][3] = 20 * part;
        assert_ok(clv_node_add(scene, CLV_ROOT, &node, &test_error) != CLV_NONE);
    }
    clv_compile_def def = clv_compile_def_default();
    def.sort = CLV_SORT_STATE;
    assert_ok(clv_compile(scene, &def, &test_error));
    return scene;
}

// Each face is flat between its folds, so its corners have its own normal.
static bool is_sound(const clv_merged_mesh *merged, uint32_t place)
{
    const clv_geometry *geometry = &merged->geometry;
    const clv_triangle *triangle = &geometry->triangles[merged->clustered[place]];
    clv_vec3 at[3];
    for (int k = 0; k < 3; k++)
        at[k] = clv_widen(geometry->positions[triangle->corners[k]]);
    clv_vec3 normal = clv_normalize(clv_cross(clv_sub(at[1], at[0]), clv_sub(at[2], at[0])));
    bool ok = memcmp(triangle, &merged->clustered_triangles[place], sizeof *triangle) == 0 &&
              triangle->part == place / (CORNERS / 3) && normal.z > 0.7;
    for (int k = 0; k < 3; k++)
        ok &= clv_dot(normal, clv_widen(geometry->normals[triangle->corners[k]])) > 0.99999;
    return ok;
}

// Bit for bit, so that 0 and -0 differ.
#define assert_same(member, count)                                                                 \
    ck_assert(memcmp((const char *)one->member, (const char *)many->member,                        \
                     (count) * sizeof *one->member) == 0)

TEST(a_large_mesh_is_right_and_the_same_on_any_threads)
{
    const float *positions = folded_sheet();
    test_heap heaps[2] = {0};
    clv_context *contexts[] = {test_counting_context(&heaps[0], 1),
                               test_counting_context(&heaps[1], 5)};
    clv_scene *scenes[] = {compile_sheets(contexts[0], positions),
                           compile_sheets(contexts[1], positions)};
    const clv_merged_mesh *one = scenes[0]->compiled->meshes.items[0].merged;
    const clv_merged_mesh *many = scenes[1]->compiled->meshes.items[0].merged;

    const uint32_t vertices = PARTS * (SIDE + 1) * (SIDE + SIDE / FOLD); // A fold has two sides.
    ck_assert_uint_eq(one->geometry.vertex_count, vertices);
    ck_assert_uint_eq(many->geometry.vertex_count, vertices);
    bool all_sound = true;
    for (uint32_t i = 0; i < PARTS * CORNERS / 3; i++)
        all_sound &= is_sound(many, i);
    ck_assert(all_sound);
    assert_same(geometry.positions, vertices);
    assert_same(geometry.normals, vertices);
    assert_same(geometry.triangles, PARTS * CORNERS / 3);
    assert_same(clusters, one->cluster_count);
    for (int i = 0; i < 2; i++) {
        clv_scene_destroy(scenes[i]);
        clv_context_destroy(contexts[i]);
    }
}
