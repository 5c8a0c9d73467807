// What moves through a compiled level of each game, and what its points are in.
#include "base/memory.h"
#include "levels/kit.h"

static const clv_vec3 east = {1, 0, 0}, west = {-1, 0, 0}, down = {0, 0, -1};

// A box or, if that has no size, a sphere.
typedef struct mover {
    clv_vec3 half_size;
    double radius;
} mover;

static const mover movers[] = {{{16, 16, 28}, 0}, {{20, 24, 40}, 0}, {{4, 6, 8}, 0},
                               {{20, 16, 10}, 0}, {{0, 0, 0}, 12},   {{0, 0, 0}, 0}};

static clv_hit sweep(const clv_scene *scene, mover shape, clv_vec3 from, clv_vec3 way)
{
    clv_ray ray = clv_ray_default();
    ray.origin = from;
    ray.direction = way;
    ray.length = 200;
    ray.solids = true;
    clv_hit hit = clv_hit_default();
    assert_ok(shape.radius > 0
                  ? clv_scene_sweep_sphere(scene, &ray, shape.radius, &hit, &test_error)
                  : clv_scene_sweep_box(scene, &ray, shape.half_size, &hit, &test_error));
    return hit;
}

static clv_contents contents_at(const clv_scene *scene, clv_vec3 point)
{
    clv_contents contents;
    assert_ok(clv_scene_contents(scene, point, 0, &contents, &test_error));
    return contents;
}

static const clv_scene *stored(const clv_scene *scene)
{
    test_bytes file = {0};
    assert_ok(clv_scene_save(scene, test_writer(&file), &test_error));
    return level_open(test_write("level.clv", file.data, file.size), NULL);
}

LOOP_TEST(a_clip_brush_and_the_floor_stop_every_shape, 2 * BSP_FORMATS)
{
    const clv_scene *scene = kit_load((bsp_recipe){.format = _i / 2, .has_volumes = true});
    scene = _i % 2 ? stored(scene) : scene;
    for (size_t i = 0; i < CLV_COUNT_OF(movers); i++) {
        double wide = movers[i].half_size.x + movers[i].radius;
        double tall = movers[i].half_size.z + movers[i].radius;
        double resting = fmax(tall, 1);
        clv_hit hit = sweep(scene, movers[i], XYZ(2, 24, resting), east);
        ck_assert_double_eq_tol(hit.distance, 30 - wide, 1e-6);
        ck_assert_double_eq_tol(hit.point.x, 32, 1e-6);
        ck_assert_double_eq_tol(hit.normal.x, -1, 1e-6);
        ck_assert_double_eq_tol(sweep(scene, movers[i], XYZ(90, 24, 50), west).distance, 42 - wide,
                                1e-6);
        hit = sweep(scene, movers[i], XYZ(2, 24, 100), down);
        ck_assert_double_eq_tol(hit.distance, 100 - tall, 1e-6);
        ck_assert_double_eq_tol(hit.normal.z, 1, 1e-6);

        clv_vec3 touching = {32 - wide, 24, resting};
        hit = sweep(scene, movers[i], touching, XYZ(1, 1, 0));
        ck_assert(wide == 0 || (hit.node != CLV_NONE && hit.distance < 1e-6));
        ck_assert(wide == 0 || sweep(scene, movers[i], touching, XYZ(0, 1, 0)).node == CLV_NONE);
        ck_assert_uint_eq(sweep(scene, movers[i], XYZ(40, 24, 50), east).node, CLV_NONE);
    }
}

LOOP_TEST(a_point_is_in_air_solid_or_water, BSP_FORMATS)
{
    const clv_scene *scene = kit_load((bsp_recipe){.format = _i, .has_volumes = true});
    ck_assert_int_eq(contents_at(scene, XYZ(8, 8, 8)), CLV_CONTENTS_AIR);
    ck_assert_int_eq(contents_at(scene, XYZ(8, 8, -8)), CLV_CONTENTS_SOLID);
    ck_assert_int_eq(contents_at(scene, XYZ(8, 56, 8)), CLV_CONTENTS_WATER);
    ck_assert_int_eq(contents_at(scene, XYZ(8, 56, 40)), CLV_CONTENTS_AIR);
    ck_assert_int_eq(contents_at(scene, XYZ(40, 8, 8)),
                     _i >= QUAKE_2 ? CLV_CONTENTS_SOLID : CLV_CONTENTS_AIR);
}

LOOP_TEST(a_list_of_brushes_takes_the_place_of_the_hull, QUAKE_2)
{
    const clv_scene *scene =
        kit_load((bsp_recipe){.format = _i, .has_volumes = true, .has_extensions = true});
    ck_assert_int_eq(contents_at(scene, XYZ(40, 8, 8)), CLV_CONTENTS_SOLID);
    ck_assert_double_eq_tol(sweep(scene, movers[2], XYZ(2, 24, 50), east).distance, 26, 1e-6);
    ck_assert_double_eq_tol(sweep(scene, movers[0], XYZ(40, 24, 150), down).distance, 26, 1e-6);
}

LOOP_TEST(a_door_is_solid_where_it_is_moved_to, BSP_FORMATS)
{
    clv_scene *scene =
        kit_load((bsp_recipe){.format = _i,
                              .has_volumes = true,
                              .entities = "{\n\"classname\" \"func_door\"\n\"model\" \"*1\"\n}\n"});
    clv_node_id door = clv_entity_node(scene, 1);
    clv_node node = clv_node_default();
    ck_assert(clv_node_get(scene, door, &node));
    ck_assert_int_eq(contents_at(scene, XYZ(160, 32, -8)), CLV_CONTENTS_SOLID);
    node.transform.m[2][3] += 100;
    assert_ok(clv_node_set(scene, door, &node, &test_error));
    ck_assert_int_eq(contents_at(scene, XYZ(160, 32, -8)), CLV_CONTENTS_AIR);
    ck_assert_int_eq(contents_at(scene, XYZ(160, 32, 92)), CLV_CONTENTS_SOLID);
    for (size_t i = 0; i < CLV_COUNT_OF(movers); i++) {
        clv_hit hit = sweep(scene, movers[i], XYZ(160, 32, 200), down);
        ck_assert_double_eq_tol(hit.distance, 100 - movers[i].half_size.z - movers[i].radius, 1e-6);
        ck_assert_uint_eq(clv_node_parent(scene, hit.node), door);
    }
}

LOOP_TEST(a_face_with_nothing_behind_it_is_drawn_and_stops_nothing, BSP_FORMATS)
{
    const clv_scene *scene = kit_load((bsp_recipe){.format = _i, .is_hollow = true});
    ck_assert_double_eq(level_area(scene, NULL), 64 * 64);
    ck_assert_uint_eq(sweep(scene, movers[0], XYZ(32, 32, 50), down).node, CLV_NONE);
}

// The player could not pass under a lintel either, but that is no clip brush.
TEST(a_small_box_goes_on_where_a_wall_stops_only_the_player)
{
    clv_scene *scene = kit_load((bsp_recipe){.has_volumes = true, .has_lintel = true});
    ck_assert_double_eq_tol(sweep(scene, movers[0], XYZ(2, 24, 28), east).distance, 14, 1e-6);
    ck_assert_uint_eq(sweep(scene, movers[2], XYZ(2, 24, 8), east).node, CLV_NONE);
    // The lintel has no faces, as if they had been given `skip`.
    ck_assert_double_eq_tol(sweep(scene, movers[2], XYZ(2, 24, 50), east).distance, 26, 1e-6);
    ck_assert_double_eq_tol(sweep(scene, movers[5], XYZ(2, 24, 50), east).distance, 30, 1e-6);
}
