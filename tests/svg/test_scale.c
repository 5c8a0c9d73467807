// Neither a vast floor nor a distant eye changes what is drawn of a model.
#include "base/vector.h"
#include "svg/kit.h"

enum { SIDE = 240 };

typedef enum scale_output { FIGURE, OUTLINED_FIGURE, OUTLINES_IN_PICTURE, OUTPUTS } scale_output;

// Of size 1, and sunk a little into the floor. Each thing comes before what it must be drawn over,
// so input order would be wrong, but for a decal that lies in the lid.
static void add_model(stage *s)
{
    stage_color(s, GREEN(1));
    stage_square(s, stage_place(0.2, XYZ(-90, 0, 0), XYZ(0.5, 0.001, 0.4)));
    stage_square(s, stage_place(0.1, ORIGIN, XYZ(0, 0.2, 0.2501)));
    stage_color(s, RED(1));
    stage_shape(s, CLV_BOX, 0, stage_place(0.5, ORIGIN, XYZ(0, 0.23, 0)));
    stage_color(s, BLUE(1));
    stage_square(s, stage_place(0.1, XYZ(-90, 20, 0), XYZ(0, 0.48, 0)));
    stage_color(s, BLUE(0.5F));
    stage_shape(s, CLV_SPHERE, 24, stage_place(0.5, ORIGIN, XYZ(-0.3, 0.2, 0.2)));
}

// `distance` moves the eye away, and narrows the view to match.
static clv_image draw(scale_output kind, double floor_width, double distance, bool orthographic)
{
    stage *s = test_stage();
    add_model(s);
    stage_color(s, (clv_color){1, 1, 1, 1});
    stage_square(s, stage_place(floor_width / 2, XYZ(-90, 0, 0), ORIGIN));
    clv_camera camera = stage_camera(clv_scale(XYZ(0.36, 0.64, 0.68), distance), ORIGIN);
    camera.fov = 90 / distance;
    camera.ortho = orthographic ? 1.6 : 0;
    clv_view view = figure_view(&camera, SIDE);
    view.outline.edges = kind == FIGURE ? CLV_EDGES_NONE : CLV_EDGES_ALL;
    view.outline.lines_only = kind == OUTLINES_IN_PICTURE;
    if (kind != OUTLINES_IN_PICTURE)
        return figure_draw(figure_of(s, &view), 1);
    stage_compile(s, 0);
    return test_render(s->scene, &view);
}

LOOP_TEST(a_vast_floor_changes_nothing, 2 * OUTPUTS)
{
    scale_output kind = (scale_output)(_i / 2);
    ck_assert_double_lt(share_that_differs(draw(kind, 10, 3, _i % 2), draw(kind, 1e5, 3, _i % 2)),
                        0.001);
}

// From either distance the perspective is too slight to see.
LOOP_TEST(a_distant_eye_changes_nothing, 2 * OUTPUTS)
{
    scale_output kind = (scale_output)(_i / 2);
    ck_assert_double_lt(
        share_that_differs(draw(kind, 10, 1e5, _i % 2), draw(kind, 1e5, 1e8, _i % 2)), 0.001);
}

// The floor's floats put it up to 0.002 from where the decal was meant to lie on it.
LOOP_TEST(a_decal_shows_on_a_vast_tilted_floor, 4)
{
    stage *s = test_stage();
    stage_enter(s, stage_place(1, XYZ(20, 10 + 7 * _i, 30), ORIGIN), false);
    stage_color(s, RED(1));
    stage_square(s, stage_place(5e4, ORIGIN, XYZ(1234.5, 777.7, 0)));
    stage_color(s, BLUE(1));
    stage_square(s, stage_at(ORIGIN));
    clv_camera camera = stage_camera(XYZ(0, 0, _i % 2 ? 5 : -5), ORIGIN);
    clv_view view = figure_view(&camera, 40);
    view.cull = CLV_CULL_NONE;
    assert_pixel(figure_draw(figure_of(s, &view), 1), 20, 20, 0, 0, 255);
}

TEST(points_keep_their_order_from_a_distant_eye)
{
    stage *s = test_stage();
    stage_color(s, RED(1));
    stage_primitives(s, CLV_POINTS, &XYZ(0, 0, 0.1), NULL, 1, 10);
    stage_color(s, BLUE(1));
    stage_primitives(s, CLV_POINTS, &ORIGIN, NULL, 1, 10);
    clv_camera camera = stage_camera(XYZ(0, 0, 1e8), ORIGIN);
    camera.ortho = 2;
    clv_view view = figure_view(&camera, 40);
    assert_pixel(figure_draw(figure_of(s, &view), 1), 20, 20, 255, 0, 0);
}
