// Sections, judged by the volume that the cut surface encloses and by the pixels of its caps.
#include "support/allocator.h"
#include "support/picture.h"
#include "support/test.h"

#include "base/vector.h"
#include "support/bytes.h"

#include <cleave/cleave.h>

static uint32_t cut(stage *s, const char *planes)
{
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.outlined = false;
    assert_ok(clv_cutaway_parse(s->scene, planes, &cutaway, &test_error));
    uint32_t id = clv_cutaway_add(s->scene, &cutaway, &test_error);
    assert_ok(id != CLV_NONE);
    return id;
}

// Of what an export would hold. It is the same about any point only if the surface is closed.
static double volume_about(const stage *s, clv_vec3 apex)
{
    clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, NULL, &test_error);
    assert_ok(mesh);
    const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
    static uint32_t indices[1 << 18];
    ck_assert_uint_le(vertices->index_count, 1 << 18);
    clv_sorted_mesh_look_from(mesh, apex);
    clv_sorted_mesh_fill(mesh, indices, NULL);
    double volume = 0;
    for (uint32_t i = 0; i < vertices->index_count; i += 3) {
        clv_vec3 corners[3];
        for (uint32_t k = 0; k < 3; k++)
            corners[k] =
                clv_sub(clv_widen(((const clv_vec3f *)vertices->positions)[indices[i + k]]), apex);
        volume += clv_dot(corners[0], clv_cross(corners[1], corners[2])) / 6;
    }
    clv_sorted_mesh_destroy(mesh);
    return volume;
}

static double closed_volume(const stage *s)
{
    double volume = volume_about(s, XYZ(3, 5, 7));
    ck_assert_double_eq_tol(volume_about(s, XYZ(-4, -2, -6)), volume, 1e-4);
    return volume;
}

// The square from -1 to 1, 40 pixels wide, from +z.
static clv_image front_picture(const stage *s)
{
    clv_camera camera = stage_camera(XYZ(0, 0, 5), XYZ(0, 0, 0));
    camera.ortho = 2;
    clv_view view = stage_view(&camera);
    view.width = view.height = 40;
    view.cull = CLV_CULL_BACK;
    return test_render(s->scene, &view);
}

static const struct {
    const char *first, *second;
    double volume;
} cube_cuts[] = {
    {"z<0", NULL, 0.5},
    {"Z >= 25%", NULL, 0.75},
    {"x<y", NULL, 0.5},
    {"x + y + z < -0.5", NULL, 1.0 / 6},
    {"2*x < 0.5", "-y > 0", 0.375},
    {"x<0 or z<0", NULL, 0.75},
    {"x<0 | y<0 | z<0", NULL, 0.875},
    {"x<0 or z<0", "y<0.25", 0.5625},
    {"z<0.5", NULL, 1},
    {"z>0.5 or x<0", NULL, 0.5},
};

LOOP_TEST(a_cut_cube_is_closed_and_has_the_right_volume, sizeof cube_cuts / sizeof *cube_cuts)
{
    stage *s = test_stage();
    stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    cut(s, cube_cuts[_i].first);
    if (cube_cuts[_i].second)
        cut(s, cube_cuts[_i].second);
    ck_assert_double_eq_tol(closed_volume(s), cube_cuts[_i].volume, 1e-4);
}
END_TEST

LOOP_TEST(the_two_sides_of_any_plane_add_up, 12)
{
    stage *s = test_stage();
    clv_affine place =
        clv_affine_place(XYZ(_i % 2 ? -2 : 2, 3, 1.5), XYZ(17 * _i, 29 * _i, 0), XYZ(0.1, 0, 0));
    stage_shape(s, _i % 3 ? CLV_TORUS : CLV_SPHERE, 12, place);
    stage_compile(s, 0);
    double whole = closed_volume(s), sum = 0;
    clv_cutaway cutaway = clv_cutaway_default();
    uint32_t id = clv_cutaway_add(s->scene, &cutaway, &test_error);
    cutaway.plane_count = 1;
    for (int sign = -1; sign <= 1; sign += 2) {
        cutaway.kept[0] =
            (clv_half_space){XYZ(sign * 0.1 * _i, sign, sign * (_i % 4)), sign * 0.02 * _i};
        assert_ok(clv_cutaway_set(s->scene, id, &cutaway, &test_error));
        double part = closed_volume(s);
        ck_assert(part > 0.02 * whole && part < 0.98 * whole);
        sum += part;
    }
    ck_assert_double_eq_tol(sum, whole, 1e-4);
}
END_TEST

TEST(holes_stay_holes_and_inner_parts_show_in_any_order)
{
    stage *s = test_stage();
    stage_color(s, GREEN(1));
    stage_shape(s, CLV_BOX, 0, stage_place(0.15, XYZ(0, 0, 0), XYZ(0.75, 0, 0)));
    stage_color(s, RED(1));
    stage_shape(s, CLV_TORUS, 24, stage_place(2, XYZ(90, 0, 0), XYZ(0, 0, 0)));
    stage_compile(s, 0);
    cut(s, "z<0.01");
    clv_image picture = front_picture(s);
    assert_pixel(picture, 20, 20, 255, 255, 255);
    assert_pixel(picture, 5, 20, 255, 0, 0);
    assert_pixel(picture, 35, 20, 0, 255, 0);
}
END_TEST

// The sides of the cube from -0.5 to 0.5, each a mesh of its own and `shrink` too small.
static void add_sides(stage *s, int count, double shrink)
{
    static const int corners[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                      {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const clv_box cube = {{-0.5, -0.5, -0.5}, {0.5, 0.5, 0.5}};
    for (int side = 0; side < count; side++) {
        clv_vec3 points[4];
        for (int k = 0; k < 4; k++)
            points[k] = clv_lerp(clv_box_corner(cube, corners[side][k]),
                                 clv_box_corner(cube, corners[side][(k + 2) % 4]), shrink);
        stage_polygon(s, points, 4);
    }
}

LOOP_TEST(only_a_closed_surface_gets_a_cap_though_it_may_have_cracks, 6)
{
    stage *s = test_stage();
    int sides = 4 + _i % 3; // A pipe, a cup, or a cube.
    stage_color(s, RED(1));
    add_sides(s, sides, _i < 3 ? 0 : 1e-3);
    stage_compile(s, 0);
    cut(s, "z<0");
    int other = sides == 6 ? 0 : 255;
    assert_pixel(front_picture(s), 20, 20, 255, other, other);
}
END_TEST

TEST(a_section_of_named_parts_cuts_lines_and_lets_rays_through)
{
    stage *s = test_stage();
    stage_color(s, BLUE(1));
    stage_square(s, stage_at(XYZ(0, 0, -1)));
    clv_node_id group = stage_enter(s, stage_at(XYZ(0, 0, 0)), false);
    stage_color(s, RED(1));
    clv_node_id box = stage_shape(s, CLV_BOX, 0, stage_at(XYZ(0, 0, 0)));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1, 0.8, 0}, {1, 0.8, 0}}, NULL, 2, 4);
    clv_node node = clv_node_default();
    clv_node_get(s->scene, group, &node);
    node.name = "Lid";
    assert_ok(clv_node_set(s->scene, group, &node, &test_error));
    stage_compile(s, 0);
    assert_ok(clv_cutaway_select(s->scene, cut(s, "x<0"), "lid", &test_error));
    clv_image picture = front_picture(s);
    for (int y = 4; y <= 20; y += 16) {
        assert_pixel(picture, 15, y, 255, 0, 0);
        assert_pixel(picture, 25, y, 0, 0, 255);
    }
    for (int side = -1; side <= 1; side += 2) {
        clv_ray ray = clv_ray_default();
        ray.origin = XYZ(0.2 * side, 0, 5);
        ray.direction = XYZ(0, 0, -1);
        clv_hit hit = clv_hit_default();
        assert_ok(clv_scene_cast_ray(s->scene, &ray, &hit, &test_error));
        ck_assert(hit.node != CLV_NONE && (hit.node == box) == (side < 0));
    }
}
END_TEST

// The buffers are the judge, since the rasteriser fills them.
LOOP_TEST(a_frames_rays_meet_the_caps_that_it_shows, 2)
{
    enum { SIDE = 24 };
    stage *s = test_stage();
    clv_material_id green = stage_color(s, GREEN(1));
    clv_node_id inner = stage_shape(s, CLV_BOX, 0, stage_place(0.4, XYZ(10, 20, 30), ORIGIN));
    stage_color(s, RED(1));
    stage_shape(s, CLV_BOX, 0, clv_affine_place(XYZ(_i ? -1 : 1, 1, 1), XYZ(0, 7, 3), ORIGIN));
    stage_compile(s, 0);
    cut(s, "z<0.01 or y<-0.27");
    clv_camera camera = stage_camera(XYZ(0.3, 1, 2), ORIGIN);
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    int32_t objects[SIDE * SIDE], triangles[SIDE * SIDE];
    clv_buffers buffers = clv_buffers_default();
    buffers.object = objects;
    buffers.triangle = triangles;
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    clv_frame *frame = clv_frame_create(test_context(), &test_error);
    assert_ok(clv_render_buffers(renderer, s->scene, &view, &buffers, &test_error));
    assert_ok(clv_frame_capture(frame, s->scene, &view, &test_error));
    int wrong = 0, on_inner = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            clv_ray ray = clv_ray_default();
            clv_hit hit = clv_hit_default();
            ck_assert(clv_frame_ray(frame, x + 0.5, y + 0.5, &ray.origin, &ray.direction));
            assert_ok(clv_frame_cast_ray(frame, s->scene, &ray, &hit, &test_error));
            wrong += hit.node != (uint32_t)objects[y * SIDE + x];
            ck_assert(!hit.from_behind);
            if (hit.node != inner || hit.normal.z < 0.999)
                continue;
            on_inner++;
            ck_assert(hit.material == green && triangles[y * SIDE + x] == -1);
            ck_assert_double_eq_tol(hit.point.z, 0.01, 1e-6);
        }
    }
    ck_assert_int_le(wrong, 1); // The rasteriser snaps corners.
    ck_assert_int_gt(on_inner, 8);
    clv_frame_destroy(frame);
    clv_renderer_destroy(renderer);
}
END_TEST

enum { RINGS = 9, SPOKES = 7, TORUS_CORNERS = 6 * RINGS * SPOKES };

static void make_torus(clv_vec3 corners[TORUS_CORNERS])
{
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    for (int i = 0; i < TORUS_CORNERS; i++) {
        int ring = (i / 6 / SPOKES + steps[i % 6][0]) % RINGS;
        int spoke = (i / 6 % SPOKES + steps[i % 6][1]) % SPOKES;
        double u = 2 * M_PI * ring / RINGS, v = 2 * M_PI * spoke / SPOKES;
        double radius = 0.6 + 0.3 * cos(v);
        corners[i] = XYZ(radius * cos(u), radius * sin(u), 0.3 * sin(v));
    }
}

typedef enum flaw { FLIPPED, CRACKED, MISSING, DOUBLED, SNAPPED, TANGLED, FLAWS } flaw;

static void damage(clv_vec3 corners[TORUS_CORNERS], flaw kind, uint64_t *seed)
{
    for (int i = 0; i < TORUS_CORNERS; i++) {
        clv_vec3 *own = &corners[i], was = *own;
        bool is_chosen = i % 3 == 0 && test_random(seed) % 16 == 0;
        if (kind == CRACKED) {
            *own = clv_add(was, test_random_point(seed, 1e-3));
        } else if (kind == SNAPPED) { // Many corners then lie in the planes, and in each other.
            *own = XYZ(round(4 * was.x) / 4, round(4 * was.y) / 4, round(4 * was.z) / 4);
        } else if (kind == TANGLED) { // It stays closed, but passes through itself.
            *own = XYZ(was.x + sin(40 * was.y) / 3, was.y + sin(50 * was.z) / 3,
                       was.z + sin(60 * was.x) / 3);
        } else if (is_chosen && kind == FLIPPED) {
            own[0] = own[1];
            own[1] = was;
        } else if (is_chosen && kind == MISSING) {
            own[0] = own[1];
        } else if (is_chosen && i) {
            memcpy(own, own - 3, 3 * sizeof *own);
        }
    }
}

static void cut_at_random(stage *s, bool on_grid, uint64_t *seed, clv_cutaway *cutaway)
{
    *cutaway = clv_cutaway_default();
    cutaway->hatch_spacing = 0.05;
    cutaway->plane_count = 1 + (uint32_t)(test_random(seed) % 3);
    for (uint32_t k = 0; k < cutaway->plane_count; k++) {
        clv_vec3 normal = clv_normalize(test_random_point(seed, 1));
        if (on_grid)
            normal = XYZ(round(normal.x), round(normal.y), round(normal.z));
        cutaway->kept[k] = (clv_half_space){normal, on_grid ? 0 : test_uniform(seed, -0.2, 0.2)};
    }
    assert_ok(clv_cutaway_add(s->scene, cutaway, &test_error) != CLV_NONE);
}

LOOP_TEST(no_flaws_put_anything_outside_what_is_kept, 8)
{
    for (uint64_t mix = (uint64_t)_i; mix < 1 << FLAWS; mix += 8) {
        uint64_t seed = mix;
        clv_vec3 corners[TORUS_CORNERS];
        make_torus(corners);
        for (flaw kind = FLAWS; kind-- > 0;)
            if (mix >> kind & 1)
                damage(corners, kind, &seed);
        stage *s = stage_create(test_context());
        stage_primitives(s, CLV_POLYGONS, corners, NULL, TORUS_CORNERS, 1);
        stage_compile_without_trees(s);
        clv_cutaway cutaway;
        cut_at_random(s, mix >> SNAPPED & 1, &seed, &cutaway);
        front_picture(s); // It hatches and outlines the caps.
        clv_sorted_mesh *mesh = clv_sorted_mesh_create(s->scene, NULL, &test_error);
        assert_ok(mesh);
        const clv_vertices *vertices = clv_sorted_mesh_vertices(mesh);
        ck_assert_uint_gt(vertices->vertex_count, 0);
        bool all_kept = true;
        for (uint32_t i = 0; i < vertices->vertex_count; i++) {
            clv_vec3 point =
                clv_add(vertices->origin, clv_widen(((const clv_vec3f *)vertices->positions)[i]));
            bool is_kept = false;
            for (uint32_t k = 0; k < cutaway.plane_count; k++)
                is_kept |= clv_dot(cutaway.kept[k].normal, point) + cutaway.kept[k].offset > -1e-5;
            all_kept &= is_kept && clv_length(point) < 1.7;
        }
        ck_assert_msg(all_kept, "with the flaws %#x", (unsigned)mix);
        clv_sorted_mesh_destroy(mesh);
        stage_destroy(s);
    }
}
END_TEST

// The area of the caps, in pixels of a view along the plane's normal.
static int measure_caps(const clv_vec3 corners[TORUS_CORNERS], clv_vec3 normal)
{
    enum { SIDE = 96 };
    stage *s = stage_create(test_context());
    stage_primitives(s, CLV_POLYGONS, corners, NULL, TORUS_CORNERS, 1);
    stage_compile_without_trees(s);
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.outlined = false;
    cutaway.kept[cutaway.plane_count++] = (clv_half_space){clv_scale(normal, -1), 0.05};
    assert_ok(clv_cutaway_add(s->scene, &cutaway, &test_error) != CLV_NONE);
    clv_camera camera = stage_camera(clv_scale(normal, 4), ORIGIN);
    camera.ortho = 2;
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    static int32_t objects[SIDE * SIDE], triangles[SIDE * SIDE];
    clv_buffers buffers = clv_buffers_default();
    buffers.object = objects;
    buffers.triangle = triangles;
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    assert_ok(clv_render_buffers(renderer, s->scene, &view, &buffers, &test_error));
    int area = 0;
    for (int i = 0; i < SIDE * SIDE; i++)
        area += objects[i] >= 0 && triangles[i] < 0;
    clv_renderer_destroy(renderer);
    stage_destroy(s);
    return area;
}

LOOP_TEST(cracks_and_flipped_faces_leave_the_caps_as_they_were, 3)
{
    uint64_t seed = (uint64_t)_i;
    for (int round = 0; round < 12; round++) {
        clv_vec3 corners[TORUS_CORNERS], normal = clv_normalize(test_random_point(&seed, 1));
        make_torus(corners);
        int sound = measure_caps(corners, normal);
        if (_i != 0)
            damage(corners, FLIPPED, &seed);
        if (_i != 1)
            damage(corners, CRACKED, &seed);
        ck_assert_int_gt(sound, 500);
        ck_assert_double_eq_tol(measure_caps(corners, normal), sound, 0.02 * sound);
    }
}
END_TEST

TEST(a_frame_follows_a_moving_plane_with_no_compile)
{
    stage *s = test_stage();
    stage_color(s, RED(0.5F));
    stage_shape(s, CLV_SPHERE, 12, stage_at(XYZ(0, 0, 0)));
    stage_compile(s, 0);
    uint32_t id = cut(s, "z<0");
    clv_camera camera = stage_camera(XYZ(1, 1, 2), XYZ(0, 0, 0));
    clv_view view = stage_view(&camera);
    clv_renderer *renderer = clv_renderer_create(test_context(), &test_error);
    clv_image picture = test_image(view.width, view.height), earlier = picture;
    const char *const planes[] = {"z<0.2", "z<0.1", "z<9", "x<0 or y<0"};
    for (int i = 0; i < 8; i++) {
        clv_cutaway cutaway = clv_cutaway_default();
        assert_ok(clv_cutaway_parse(s->scene, planes[i / 2], &cutaway, &test_error));
        assert_ok(clv_cutaway_set(s->scene, id, &cutaway, &test_error));
        picture = test_image(view.width, view.height);
        assert_ok(clv_render(renderer, s->scene, &view, &picture, NULL, &test_error));
        assert_same_picture(test_render(s->scene, &view), picture, planes[i / 2]);
        ck_assert(pictures_differ(earlier, picture) == !(i % 2));
        earlier = picture;
    }
    clv_renderer_destroy(renderer);
}
END_TEST

TEST(bad_planes_are_refused)
{
    const char *const texts[] = {"",    "z",           "z<",      "z=0",   "w<0",
                                 "1<2", "z<0 and x<0", "z<1e999", "z<0,5", "x<0|x<1|x<2|x<3|x<4"};
    clv_cutaway cutaway = clv_cutaway_default();
    clv_scene *scene = test_stage()->scene;
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        assert_fails(clv_cutaway_parse(scene, texts[i], &cutaway, &test_error), CLV_ERROR_ARGUMENT,
                     "expected");
    for (int i = 0; i < CLV_MAX_CUTAWAYS; i++)
        assert_ok(clv_cutaway_add(scene, NULL, &test_error) != CLV_NONE);
    assert_fails(clv_cutaway_add(scene, NULL, &test_error) != CLV_NONE, CLV_ERROR_LIMIT,
                 "16 sections");
}
END_TEST

static bool make_figure(clv_context *context, void *data, clv_error *error)
{
    (void)data;
    clv_scene *scene = clv_scene_create(context, error);
    clv_frame *frame = scene ? clv_frame_create(context, error) : NULL;
    clv_node node = clv_node_default();
    clv_cutaway cutaway = clv_cutaway_default();
    cutaway.hatch_spacing = 0.1;
    clv_picture_def gif = clv_picture_def_default();
    gif.format = CLV_PICTURE_GIF;
    bool ok = frame && (node.mesh = clv_mesh_add_shape(scene, CLV_TORUS, 4, error)) != CLV_NONE &&
              clv_node_add(scene, CLV_ROOT, &node, error) != CLV_NONE &&
              clv_scene_explode(scene, &(clv_explode_key){0, 1}, 1, error) &&
              clv_cutaway_parse(scene, "y<0.01 or x<0.02", &cutaway, error) &&
              clv_cutaway_add(scene, &cutaway, error) != CLV_NONE &&
              clv_cutaway_select(scene, 0, "/*", error) && clv_compile(scene, NULL, error) &&
              clv_frame_capture(frame, scene, NULL, error) &&
              clv_picture_write(context, &(clv_image){(uint8_t[]){1, 2, 3, 255}, 1, 1, 4, CLV_RGBA},
                                &gif, test_null_writer(), error);
    clv_frame_destroy(frame);
    clv_scene_destroy(scene);
    return ok;
}

TEST(any_allocation_may_fail)
{
    ck_assert_uint_gt(test_fail_each_allocation(make_figure, NULL), 100);
}
END_TEST
