// From brushes and patches to polygons.
#include "import/map/polyhedron.h"
#include "support/level.h"

enum { FACE = 64 * 64 };

static const struct {
    const char *extra_face, *reason;
} bad_brushes[] = {
    {"( 0 0 0 ) ( 0 0 1 ) ( 0 1 0 )", "it has no volume"},
    {"( -9 0 0 ) ( -9 0 1 ) ( -9 1 0 )", "it has no volume"},
    {"( 0 0 0 ) ( 1 1 1 ) ( 3 3 3 )", "the three points of a face are collinear"},
    {"( 0 0 nan ) ( 0 0 1 ) ( 0 1 0 )", "a face has a point that is not finite"},
    {"( 8 0 0 ) ( 8 1 0 ) ( 8 0 1 )", "it is open"},
};

LOOP_TEST(a_bad_brush_is_skipped_and_named, sizeof bad_brushes / sizeof *bad_brushes)
{
    test_bytes map = level_begin(""), message = {0};
    level_entity(&map, "func_wall", "");
    level_box(&map, XYZ(100, 0, 0), XYZ(164, 64, 64), "good");
    level_printf(&map,
                 "{\n( 0 0 0 ) ( 0 1 0 ) ( 0 0 1 ) bad 0 0 0 1 1\n"
                 "( 0 0 0 ) ( 0 0 1 ) ( 1 0 0 ) bad 0 0 0 1 1\n"
                 "( 0 0 0 ) ( 1 0 0 ) ( 0 1 0 ) bad 0 0 0 1 1\n"
                 "%s bad 0 0 0 1 1\n}\n",
                 bad_brushes[_i].extra_face);
    clv_scene *scene = level_load(map, NULL);
    level_printf(&message, "line 14: entity 1, brush 1 is skipped: %s", bad_brushes[_i].reason);
    ck_assert_msg(level_warned(scene, message.data), "%s", clv_scene_name(scene, CLV_WARNINGS, 0));
    ck_assert_double_eq(level_area(scene, NULL), 6 * FACE);
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(scene, &info, &test_error));
    ck_assert_uint_eq(info.brushes, 2);
}

TEST(the_points_of_a_plane_may_lie_far_away)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "wall");
    map.size -= 2;
    level_printf(&map, "( 85032 -85000 -85000 ) ( -84968 85000 85000 ) ( -84968 85000 -85000 ) "
                       "cut 0 0 0 1 1\n}\n");
    ck_assert_double_eq_tol(level_area(level_load(map, NULL), "cut"), 32 * sqrt(2) * 64, 1e-3);
}

static size_t count_edges(const clv_polyhedron *shape, clv_vec3 from, clv_vec3 to)
{
    size_t count = 0;
    for (size_t i = 0; i < shape->facets.count; i++) {
        clv_winding face = clv_facet_winding(shape, shape->facets.items[i]);
        for (uint32_t k = 0; k < face.count; k++)
            count += clv_length(clv_sub(face.corners[k], from)) == 0 &&
                     clv_length(clv_sub(face.corners[(k + 1) % face.count], to)) == 0;
    }
    return count;
}

static bool is_closed_and_convex(const clv_polyhedron *shape, const clv_map_side *sides, int count)
{
    bool sound = true;
    for (size_t i = 0; i < shape->facets.count; i++) {
        clv_winding face = clv_facet_winding(shape, shape->facets.items[i]);
        sound &= !clv_winding_sides(face, sides[shape->facets.items[i].side].plane, 2e-6);
        for (int k = 0; k < count; k++)
            sound &= !(clv_winding_sides(face, sides[k].plane, 2e-6) & CLV_IN_FRONT);
        for (uint32_t k = 0; k < face.count; k++) {
            clv_vec3 from = face.corners[k], to = face.corners[(k + 1) % face.count];
            sound &= count_edges(shape, from, to) == count_edges(shape, to, from);
        }
    }
    return sound;
}

// Each face of a rough cube comes four times, tilted by 1e-1 to 1e-14.
LOOP_TEST(nearly_coplanar_faces_make_a_closed_solid, 14)
{
    enum { SIDES = 24 };
    uint64_t seed = (uint64_t)_i;
    clv_polyhedron_builder builder = {0};
    for (int round = 0; round < 40; round++) {
        clv_map_side sides[SIDES];
        clv_vec3 centre = test_random_point(&seed, 4000), normal = {0, 0, 0};
        for (int i = 0; i < SIDES; i++) {
            int axis = i / 8;
            if (i % 4 == 0)
                normal = clv_add(clv_scale(XYZ(axis == 0, axis == 1, axis == 2), i % 8 ? 1 : -1),
                                 test_random_point(&seed, 0.2));
            clv_vec3 tilted =
                clv_normalize(clv_add(normal, test_random_point(&seed, pow(0.1, _i + 1))));
            sides[i].plane = (clv_plane){tilted, -clv_dot(tilted, centre) - 100};
        }
        const char *fault;
        ck_assert(clv_polyhedron_from_planes(test_context(), &builder, sides, SIDES, &fault));
        ck_assert_msg(!fault, "%s", fault);
        ck_assert(is_closed_and_convex(&builder.shape, sides, SIDES));
    }
    clv_polyhedron_builder_free(test_context(), &builder);
}

// Two cubes, of which the second is moved along x. Areas are in faces.
static const struct {
    const char *first, *second, *second_class;
    double shift, first_area, second_area;
} pairs[] = {
    {"a", "b", NULL, 64, 5, 5},
    {"a", "b", NULL, 65, 6, 6},
    {"a", "b", NULL, 32, 3, 5}, // In one plane, the later stays.
    {"a", "b", NULL, 0, 0, 6},
    {"a", "b", "func_group", 32, 3, 5},
    {"a", "b", "func_detail_wall", 64, 5, 5},
    {"a", "b", "func_detail_illusionary", 64, 6, 5},
    {"a", "b", "func_wall", 64, 6, 5},
    {"a", "b", "func_door", 64, 6, 6},
    {"a", "b", "trigger_once", 32, 6, 0},
    {"a", "sky1", NULL, 64, 5, 5},
    {"a", "*water", NULL, 64, 6, 5},
    {"a", "*water", NULL, 32, 6, 3},
    {"a", "{fence", NULL, 64, 6, 5},
    {"a", "clip", NULL, 32, 6, 0},
    {"{a", "{b", NULL, 64, 6, 6},
    {"*water1", "*water2", NULL, 64, 5, 5},
    {"*water1", "*water2", NULL, 32, 3, 5},
    {"*water", "*waterskip", NULL, 64, 5, 0},
    {"*lava", "*water", NULL, 64, 6, 5},
};

LOOP_TEST(hidden_faces_are_removed, sizeof pairs / sizeof *pairs)
{
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), pairs[_i].first);
    if (pairs[_i].second_class)
        level_entity(&map, pairs[_i].second_class, "");
    level_box(&map, XYZ(pairs[_i].shift, 0, 0), XYZ(pairs[_i].shift + 64, 64, 64),
              pairs[_i].second);
    clv_scene *scene = level_load(map, NULL);
    ck_assert_double_eq(level_area(scene, pairs[_i].first) / FACE, pairs[_i].first_area);
    ck_assert_double_eq(level_area(scene, pairs[_i].second) / FACE, pairs[_i].second_area);
}

enum { CELLS = 6 };

static int count_exposed(bool full[CELLS + 2][CELLS + 2][CELLS + 2])
{
    int exposed = 0;
    for (int x = 0; x <= CELLS; x++)
        for (int y = 0; y <= CELLS; y++)
            for (int z = 0; z <= CELLS; z++)
                exposed += (full[x][y][z] != full[x + 1][y][z]) +
                           (full[x][y][z] != full[x][y + 1][z]) +
                           (full[x][y][z] != full[x][y][z + 1]);
    return exposed;
}

// Boxes on a lattice, turned off the grid: the area must be that of the cells' exposed sides.
LOOP_TEST(what_is_left_is_the_surface_of_the_union, 30)
{
    uint64_t seed = (uint64_t)_i;
    bool full[CELLS + 2][CELLS + 2][CELLS + 2] = {0};
    clv_affine place = stage_place(32, test_random_point(&seed, 180), XYZ(1000.3, -2000.7, 0.1));
    test_bytes map = level_begin("");
    for (int box = 0; box < 14; box++) {
        int low[3], high[3];
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = 1 + (int)(test_random(&seed) % (CELLS - 2));
            high[axis] = low[axis] + 1 + (int)(test_random(&seed) % 3);
        }
        level_placed_box(&map, XYZ(low[0], low[1], low[2]), XYZ(high[0], high[1], high[2]), place,
                         "a");
        for (int x = low[0]; x < high[0]; x++)
            for (int y = low[1]; y < high[1]; y++)
                for (int z = low[2]; z < high[2]; z++)
                    full[x][y][z] = true;
    }
    ck_assert_double_eq_tol(level_area(level_load(map, NULL), NULL) / (32 * 32),
                            count_exposed(full), 1e-3);
}

TEST(a_floor_under_many_pillars_is_cut_into_few_pieces)
{
    enum { ROW = 40 };
    test_bytes map = level_begin("");
    level_box(&map, XYZ(0, 0, -16), XYZ(ROW * 32, ROW * 32, 0), "floor");
    for (int x = 0; x < ROW * 32; x += 32)
        for (int y = 0; y < ROW * 32; y += 32)
            level_box(&map, XYZ(x + 8, y + 8, 0), XYZ(x + 24, y + 24, 64), "pillar");
    clv_scene *scene = level_load(map, NULL);
    ck_assert(!level_warned(scene, "overlap"));
    ck_assert_double_eq(level_area(scene, "floor"), ROW * ROW * (2 * 1024 - 256) + 4 * ROW * 512);
    clv_info info = clv_info_default();
    assert_ok(clv_scene_info(scene, &info, &test_error));
    ck_assert_uint_lt(info.triangles, (size_t)ROW * ROW * 24);
}

TEST(a_heap_of_equal_brushes_ends_with_a_warning)
{
    test_bytes map = level_begin("");
    for (int i = 0; i < 3000; i++)
        level_box(&map, XYZ(0, 0, 0), XYZ(64, 64, 64), "wall");
    clv_scene *scene = test_stage()->scene;
    assert_ok(clv_scene_load(scene, CLV_ROOT, level_save(map), NULL, &test_error) != CLV_NONE);
    ck_assert(level_warned(scene, "so many brushes overlap"));
    ck_assert_double_ge(level_area(scene, NULL), 6 * FACE);
}

static long count_background(const clv_scene *scene, const clv_camera *camera)
{
    const clv_color clear = {0, 0, 0, 0};
    clv_view view = stage_view(camera);
    view.width = view.height = 300;
    view.samples = 4;
    view.background = &clear;
    clv_image picture = test_render(scene, &view);
    long count = 0;
    for (long i = 0; i < 300L * 300; i++)
        count += picture.pixels[4 * i + 3] != 255;
    return count;
}

// A room whose walls are made of uneven bricks, turned off the grid.
LOOP_TEST(no_crack_shows_at_a_t_junction, 6)
{
    uint64_t seed = (uint64_t)_i;
    clv_affine place = stage_place(1, test_random_point(&seed, 180), XYZ(0, 0, 0));
    test_bytes map = level_begin("");
    for (int wall = 0; wall < 6; wall++) {
        clv_vec3 turn = wall < 4 ? XYZ(90 * wall, 0, 0) : XYZ(0, 180 * wall + 90, 0);
        clv_affine side = stage_place(1, turn, XYZ(0, 0, 0));
        side = clv_affine_compose(&place, &side);
        for (int y = -288; y < 288; y += 48) {
            double x = -288;
            while (x < 288) {
                double end = x + test_uniform(&seed, 20, 90);
                level_placed_box(&map, XYZ(x, y, 256), XYZ(end, y + 48, 272), side, "wall");
                x = end;
            }
        }
    }
    clv_scene *scene = level_load(map, NULL);
    for (int look = 0; look < 4; look++) {
        clv_camera camera =
            stage_camera(test_random_point(&seed, 100), test_random_point(&seed, 1000));
        camera.fov = 110;
        ck_assert_int_eq(count_background(scene, &camera), 0);
    }
}

static test_bytes arch_of(int rows)
{
    test_bytes map = level_begin("");
    level_printf(&map, "{\npatchDef2\n{\ncurve\n( %d 3 0 0 0 )\n(\n", rows);
    for (int row = 0; row < rows; row++)
        level_printf(&map, "( ( %d 0 0 %d 0 ) ( %d 64 128 %d 0 ) ( %d 128 0 %d 0 ) )\n", 32 * row,
                     row, 32 * row, row, 32 * row, row);
    level_printf(&map, ")\n}\n}\n");
    return map;
}

TEST(a_patch_follows_its_curve_and_its_uvs)
{
    level_texture("curve", RED(1), BLUE(1));
    clv_scene *scene = level_load(arch_of(5), NULL);
    clv_vec3 min, max;
    ck_assert(clv_scene_bounds(scene, 0, &min, &max));
    ck_assert(max.x == 128 && max.y == 128 && max.z == 64);
    double parabola = 64 * sqrt(5) + 32 * asinh(2);
    ck_assert_double_eq_tol(level_area(scene, "curve") / (128 * parabola), 1, 0.005);
    assert_pixel(level_look(scene, XYZ(72, 32, 48), XYZ(0, 0, 10)), 0, 0, 255, 0, 0);
    assert_pixel(level_look(scene, XYZ(88, 32, 48), XYZ(0, 0, -10)), 0, 0, 0, 0, 255);
}

TEST(a_patch_of_even_size_is_skipped)
{
    ck_assert(level_warned(level_load(arch_of(4), NULL), "brush 0 is skipped: a patch needs"));
}
