// The display list keeps to its documented form, and says all that a writer needs.
#include "base/image.h"
#include "base/memory.h"
#include "support/fixture.h"
#include "support/picture.h"
#include "support/scenes/cases.h"
#include "support/test.h"

#include <cleave/display_list.h>
#include <math.h>

enum { SIDE = 80 };

static clv_camera camera;

static clv_view view_from(clv_vec3 eye)
{
    camera = stage_camera(eye, ORIGIN);
    camera.ortho = 4;
    clv_view view = stage_view(&camera);
    view.width = view.height = SIDE;
    return view;
}

static clv_display_list *list_of(stage *s, const clv_view *view, clv_display_form form)
{
    stage_compile(s, 0);
    clv_display_list *list = clv_display_list_create(s->scene, view, form, NULL, &test_error);
    assert_ok(list);
    return list;
}

// A letter for each command: capitals begin what the small ones end.
static void assert_commands(const clv_display_list *list, const char *expected)
{
    char *letters = test_lend(list->command_count + 1);
    for (size_t i = 0; i < list->command_count; i++)
        letters[i] = "RFSVvMmGg"[list->commands[i].op];
    letters[list->command_count] = 0;
    ck_assert_str_eq(letters, expected);
}

static bool fill_holds(const clv_display_list *list, const clv_display_path *path, double x,
                       double y)
{
    int winding = 0;
    for (size_t i = 0; i < path->subpath_count; i++) {
        clv_display_subpath subpath = list->subpaths[path->first_subpath + i];
        const clv_display_point *points = list->points + subpath.first_point;
        ck_assert_uint_ge(subpath.point_count, 3);
        for (size_t k = 0; k < subpath.point_count; k++) {
            clv_display_point a = points[k], b = points[(k + 1) % subpath.point_count];
            if ((a.y <= y) != (b.y <= y) && a.x + (y - a.y) / (b.y - a.y) * (b.x - a.x) > x)
                winding += b.y > a.y ? 1 : -1;
        }
    }
    return winding != 0;
}

// A backend of one sample, for lists of fills and groups. It returns one channel.
static double sample(const clv_display_list *list, double x, double y, int shift)
{
    double value = 0, in_group = -1, group_alpha = -1;
    for (size_t i = 0; i < list->command_count; i++) {
        const clv_display_command *command = &list->commands[i];
        double own = command->color >> shift & 255, alpha = (command->color >> 24) / 255.0;
        if (command->op == CLV_DISPLAY_BEGIN_GROUP) {
            group_alpha = alpha;
        } else if (command->op == CLV_DISPLAY_END_GROUP) {
            value += in_group < 0 ? 0 : (in_group - value) * group_alpha;
            in_group = group_alpha = -1;
        } else if (command->op == CLV_DISPLAY_RECTANGLE || fill_holds(list, &command->path, x, y)) {
            if (group_alpha < 0)
                value += (own - value) * alpha;
            else
                in_group = own;
        }
    }
    return value;
}

static void (*const cases[])(stage *s) = {case_three_planes, case_cycle, case_cube_through_wall};

LOOP_TEST(running_the_list_gives_the_picture_with_or_without_groups, 2 * CLV_COUNT_OF(cases))
{
    stage *s = test_stage();
    cases[_i / 2](s);
    clv_view view = view_from(XYZ(1.5, 2, 4));
    clv_display_list *list = list_of(s, &view, _i % 2 ? CLV_FORM_PLAIN : CLV_FORM_GROUPED);
    for (size_t i = 1; _i % 2 && i < list->command_count; i++)
        ck_assert_int_eq(list->commands[i].op, CLV_DISPLAY_FILL);
    clv_image picture = test_render(s->scene, &view);
    int wrong = 0, covered = 0;
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            double most = 0;
            for (int k = 0; k < 3; k++)
                most = fmax(most, fabs(sample(list, x + 0.5, y + 0.5, 8 * k) -
                                       clv_image_pixel(&picture, x, y)[k]));
            wrong += most > 3;
            covered += clv_image_rgba(&picture, x, y) != UINT32_MAX;
        }
    }
    ck_assert_int_gt(covered, 500);
    ck_assert_int_le(wrong,
                     4); // The rasteriser snaps its corners, which can move an edge's sample.
    clv_display_list_destroy(list);
}

TEST(a_group_carries_the_opacity_of_its_opaque_fills)
{
    stage *s = test_stage();
    clv_material_id material = stage_color(s, RED(0.2F));
    stage_square(s, stage_at(ORIGIN));
    clv_view view = view_from(XYZ(0, 0, 5));
    clv_display_list *list = list_of(s, &view, CLV_FORM_GROUPED);
    assert_commands(list, "RGFg");
    ck_assert_uint_eq(list->commands[1].color >> 24, 51);
    const clv_display_command *fill = &list->commands[2];
    ck_assert_uint_eq(fill->color, clv_pack_rgba(255, 0, 0, 255));
    ck_assert(fill->path.source == CLV_SOURCE_SURFACE && fill->path.material == material);
    ck_assert(fill->path.subpath_count == 1 && list->point_count == 4);
    for (size_t i = 0; i < 4; i++) {
        ck_assert_double_eq_tol(fabs(list->points[i].x - 40), 20, 1e-9);
        ck_assert_double_eq_tol(fabs(list->points[i].y - 40), 20, 1e-9);
    }
    clv_display_list_destroy(list);
}

LOOP_TEST(a_varying_alpha_is_a_mask_or_is_in_the_paths, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(0.9F));
    const clv_vec3 corners[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    const clv_color colors[] = {RED(0.2F), RED(0.2F), RED(0.2F), RED(0.6F), RED(0.6F), RED(0.6F)};
    stage_primitives(s, CLV_POLYGONS, corners, colors, 6, 1);
    clv_view view = view_from(XYZ(0, 0, 5));
    clv_display_list *list = list_of(s, &view, _i ? CLV_FORM_PLAIN : CLV_FORM_GROUPED);
    assert_commands(list, _i ? "RFF" : "RMFFmGFFg");
    ck_assert_uint_eq(list->commands[_i ? 1 : 2].color,
                      _i ? clv_pack_rgba(255, 0, 0, 46) : clv_pack_rgba(46, 46, 46, 255));
    clv_display_list_destroy(list);
}

TEST(strokes_and_points_name_their_style_and_their_source)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_shape(s, CLV_BOX, 0, stage_at(ORIGIN));
    clv_material_id material = stage_color(s, BLUE(1));
    stage_primitives(s, CLV_LINES, (clv_vec3[]){{-1, 2, 0}, {0, 2, -1}}, NULL, 2, 3);
    stage_primitives(s, CLV_POINTS, &XYZ(0, -2, 0), NULL, 1, 3);
    clv_view view = view_from(XYZ(3, 3, 3));
    view.outline.edges = CLV_EDGES_CREASE;
    view.outline.width = 2;
    view.outline.dash_hidden = true;
    clv_display_list *list = list_of(s, &view, CLV_FORM_GROUPED);
    assert_commands(list, "RFSFSS");
    const clv_display_command *all = list->commands;
    clv_display_path line = all[2].path, point = all[3].path, hidden = all[4].path,
                     shown = all[5].path;
    ck_assert(line.source == CLV_SOURCE_LINE && line.material == material);
    ck_assert(line.width == 3 && line.dash == 0 && line.cap == CLV_CAP_BUTT);
    ck_assert(point.source == CLV_SOURCE_POINT && point.material == material);
    ck_assert(hidden.source == CLV_SOURCE_OUTLINE && hidden.dash == 8 && hidden.gap == 6);
    ck_assert(shown.material == CLV_NONE && shown.dash == 0 && shown.cap == CLV_CAP_ROUND);
    clv_display_list_destroy(list);
}

TEST(a_viewport_has_coordinates_of_its_own)
{
    stage *s = test_stage();
    stage_square(s, stage_place(9, ORIGIN, ORIGIN));
    clv_view view = view_from(XYZ(0, 0, 5));
    memcpy(camera.viewport, (double[]){0.5, 0, 0.5, 1}, sizeof camera.viewport);
    assert_ok(clv_camera_add(s->scene, &camera, &test_error) != CLV_NONE);
    clv_settings settings = clv_settings_default();
    settings.use_cameras = true;
    assert_ok(clv_settings_set(s->scene, &settings, &test_error));
    view.camera = NULL;
    clv_display_list *list = list_of(s, &view, CLV_FORM_GROUPED);
    assert_commands(list, "RVFv");
    clv_display_box box = list->commands[1].box;
    ck_assert(box.x == 40 && box.y == 0 && box.width == 40 && box.height == SIDE);
    ck_assert(fill_holds(list, &list->commands[2].path, 1, 1));
    ck_assert(!fill_holds(list, &list->commands[2].path, 41, 1));
    clv_display_list_destroy(list);
}

LOOP_TEST(the_plain_form_keeps_the_lines_and_points_of_nodes_apart, 2)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    clv_node_id nodes[4];
    for (int i = 0; i < 4; i++)
        nodes[i] = stage_primitives(s, i < 2 ? CLV_LINES : CLV_POINTS,
                                    (clv_vec3[]){{-1, i - 1.5, 0}, {1, i - 1.5, 0}}, NULL, 2, 3);
    clv_view view = view_from(XYZ(0, 0, 5));
    clv_display_list *list = list_of(s, &view, _i ? CLV_FORM_PLAIN : CLV_FORM_GROUPED);
    assert_commands(list, _i ? "RSSFF" : "RSF");
    for (size_t i = 1; i < list->command_count; i++)
        ck_assert_uint_eq(list->commands[i].path.node, _i ? nodes[i - 1] : CLV_NONE);
    clv_display_list_destroy(list);
}

TEST(an_unknown_form_is_refused)
{
    stage *s = test_stage();
    stage_compile(s, 0);
    ck_assert(!clv_display_list_create(s->scene, NULL, (clv_display_form)2, NULL, &test_error));
    ck_assert_int_eq(test_error.code, CLV_ERROR_ARGUMENT);
    clv_display_list_destroy(NULL);
}
