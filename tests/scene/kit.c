#include "kit.h"

#include "support/fixture.h"

static void destroy_stage(void *object)
{
    stage_destroy(object);
}

stage *kit_stage(void)
{
    stage *made = stage_create(test_context());
    test_defer(destroy_stage, made);
    return made;
}

const clv_mesh *kit_mesh(clv_scene *scene, const clv_mesh_def *def)
{
    clv_mesh_id id = clv_mesh_add(scene, def, &test_error);
    assert_ok(id != CLV_NONE);
    return clv_scene_mesh(scene, id);
}

clv_vec3 kit_corner(const clv_mesh *mesh, uint32_t triangle, int k)
{
    return clv_widen(mesh->geometry.positions[mesh->geometry.triangles[triangle].corners[k]]);
}

clv_vec3 kit_area(const clv_mesh *mesh, uint32_t triangle)
{
    clv_vec3 first = kit_corner(mesh, triangle, 0);
    return clv_cross(clv_sub(kit_corner(mesh, triangle, 1), first),
                     clv_sub(kit_corner(mesh, triangle, 2), first));
}

void assert_near(clv_vec3 actual, clv_vec3 expected, double tolerance)
{
    ck_assert_msg(clv_length(clv_sub(actual, expected)) <= tolerance,
                  "(%.9g, %.9g, %.9g) is not (%.9g, %.9g, %.9g)", actual.x, actual.y, actual.z,
                  expected.x, expected.y, expected.z);
}

void assert_refused(bool succeeded, clv_error_code code, const char *words)
{
    ck_assert_msg(!succeeded, "no failure about \"%s\"", words);
    ck_assert_msg(test_error.code == code && strstr(test_error.message, words),
                  "expected code %d and \"%s\", got %d: %s", code, words, test_error.code,
                  test_error.message);
}
