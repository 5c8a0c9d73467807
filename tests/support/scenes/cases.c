#include "support/scenes/cases.h"

#include "support/random.h"

static clv_affine turned(double x, double y, double z)
{
    return stage_place(1, XYZ(x, y, z), ORIGIN);
}

static clv_vec3 point_of(clv_affine place, clv_vec3 point)
{
    double out[3];
    for (int k = 0; k < 3; k++) {
        const double *row = place.m[k];
        out[k] = row[0] * point.x + row[1] * point.y + row[2] * point.z + row[3];
    }
    return XYZ(out[0], out[1], out[2]);
}

void case_crossing(stage *s)
{
    stage_color(s, RED(1));
    stage_square(s, stage_at(ORIGIN));
    stage_color(s, BLUE(1));
    stage_polygon(s, (clv_vec3[]){{-1, -1, -1}, {1, -1, -1}, {1, 1, 1}, {-1, 1, 1}}, 4);
}

void case_three_planes(stage *s)
{
    stage_color(s, RED(0.5F));
    stage_square(s, turned(0, 90, 0));
    stage_color(s, GREEN(0.5F));
    stage_square(s, turned(90, 0, 0));
    stage_color(s, BLUE(0.5F));
    stage_square(s, turned(0, 0, 0));
}

void case_cycle(stage *s)
{
    const clv_color colors[] = {RED(0.5F), GREEN(0.5F), BLUE(0.5F)};
    const clv_vec3 strip[] = {
        {-2.5, -1.2, -0.25}, {2.5, -1.2, 0.25}, {2.5, -0.8, 0.25}, {-2.5, -0.8, -0.25}};
    for (int i = 0; i < 3; i++) {
        stage_color(s, colors[i]);
        stage_enter(s, turned(0, 0, 120 * i), false);
        stage_polygon(s, strip, 4);
        stage_leave(s);
    }
}

void case_one_mesh(stage *s)
{
    static const double corners[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    clv_vec3 vertices[12];
    clv_color colors[12];
    for (int i = 0; i < 12; i++) {
        vertices[i] = XYZ(corners[i % 6][0], corners[i % 6][1], i < 6 ? 0.5 : -0.5);
        colors[i] = i < 6 ? RED(1) : BLUE(1);
    }
    stage_color(s, (clv_color){1, 1, 1, 0.5F});
    stage_primitives(s, CLV_POLYGONS, vertices, colors, 12, 1);
}

void case_cards(stage *s)
{
    clv_material card = clv_material_default();
    card.texture.filter = CLV_FILTER_NEAREST;
    card.texture.texture = stage_chequer(s, 3, 1, RED(1), RED(0));
    stage_material(s, &card);
    stage_square(s, turned(0, 90, 0));
    card.texture.texture = stage_chequer(s, 3, 1, BLUE(1), BLUE(0));
    stage_material(s, &card);
    stage_square(s, turned(90, 0, 0));
}

void case_offset_panes(stage *s)
{
    stage_color(s, RED(0.5F));
    stage_square(s, stage_at(XYZ(-0.5, 0, 0.05)));
    stage_color(s, BLUE(0.5F));
    stage_square(s, stage_at(XYZ(0.5, 0, 0)));
}

void case_vertex_alpha(stage *s)
{
    enum { ROUND = 24, ACROSS = 10, COUNT = ROUND * ACROSS * 6 };
    static const int steps[6][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 0}, {1, 1}, {0, 1}};
    clv_vec3 vertices[COUNT];
    clv_color colors[COUNT];
    for (int i = 0; i < COUNT; i++) {
        int round = (i / 6 / ACROSS + steps[i % 6][0]) % ROUND;
        int across = (i / 6 + steps[i % 6][1]) % ACROSS;
        clv_affine tube = stage_place(0.5, XYZ(0, 0, 360.0 * across / ACROSS), XYZ(1.2, 0, 0));
        clv_vec3 at = point_of(turned(0, 360.0 * round / ROUND, 0), point_of(tube, XYZ(1, 0, 0)));
        vertices[i] = at;
        colors[i] = (clv_color){(float)(0.5 + at.y), 0.3F, (float)(0.5 - at.y),
                                (float)(0.5 + 0.3 * at.x / 1.7)};
    }
    stage_color(s, (clv_color){1, 1, 1, 1});
    stage_primitives(s, CLV_POLYGONS, vertices, colors, COUNT, 1);
}

void case_coplanar(stage *s)
{
    const clv_color colors[] = {BLUE(0.5F), GREEN(0.5F), RED(0.5F)};
    for (int i = 0; i < 3; i++) {
        stage_color(s, colors[i]);
        stage_square(s, turned(0, 22.5, 0));
    }
    stage_color(s, (clv_color){0, 0, 0, 0.5F});
    stage_square(s, turned(0, 90, 0));
}

void case_ring(stage *s)
{
    enum { SEGMENTS = 48 };
    stage_color(s, BLUE(1));
    stage_shape(s, CLV_SPHERE, 0, stage_place(2, ORIGIN, ORIGIN));
    clv_vec3 ends[2 * SEGMENTS];
    for (int i = 0; i < 2 * SEGMENTS; i++) {
        int corner = (i + 1) / 2 % SEGMENTS;
        ends[i] = point_of(turned(0, 360.0 * corner / SEGMENTS, 0), XYZ(1.15, 0, 0));
    }
    stage_color(s, RED(1));
    stage_primitives(s, CLV_LINES, ends, NULL, 2 * SEGMENTS, 3);
}

// Enters a container with a cube in it, which moves and tumbles.
static void enter_cube(stage *s, clv_color color, double side, clv_vec3 from, clv_vec3 to)
{
    clv_node_id mover = stage_enter(s, stage_at(ORIGIN), true);
    stage_animate(s, mover, CLV_TRANSLATION, from, to);
    stage_animate(s, mover, CLV_DEGREES, ORIGIN, XYZ(50 * to.x, 80, 30 * to.z));
    stage_color(s, color);
    stage_shape(s, CLV_BOX, 0, stage_place(side, ORIGIN, ORIGIN));
}

void case_cube_through_wall(stage *s)
{
    stage_color(s, BLUE(0.5F));
    stage_shape(s, CLV_BOX, 0, clv_affine_place(XYZ(3, 2.4, 0.2), ORIGIN, ORIGIN));
    enter_cube(s, RED(0.5F), 1, XYZ(-0.3, 0, -1.2), XYZ(0.3, 0, 1.2));
    stage_leave(s);
}

void case_cubes_through_each_other(stage *s)
{
    enter_cube(s, RED(0.5F), 1.3, XYZ(-1.2, 0.1, 0.2), XYZ(1.2, 0, -0.1));
    stage_leave(s);
    enter_cube(s, BLUE(0.5F), 1.1, XYZ(1.2, 0, 0), XYZ(-1.2, 0.2, 0.3));
    stage_leave(s);
}

void case_nested_containers(stage *s)
{
    stage_color(s, GREEN(0.5F));
    stage_square(s, stage_place(1.6, XYZ(80, 0, 5), ORIGIN));
    enter_cube(s, BLUE(0.4F), 1.6, XYZ(0, -0.7, 0), XYZ(0.2, 0.7, 0.3));
    stage_enter(s, clv_affine_place(XYZ(-1, 0.8, 1.2), ORIGIN, ORIGIN), true);
    enter_cube(s, RED(0.6F), 0.8, XYZ(-1.3, 0, 0), XYZ(1.3, 0.1, 0));
    enter_cube(s, (clv_color){1, 0.8F, 0, 1}, 0.4, XYZ(0, 0, -0.7), XYZ(0, 0, 0.7));
    for (int depth = 0; depth < 4; depth++)
        stage_leave(s);
}

void case_waterfall(stage *s)
{
    enum { DROPS = 60 };
    stage_color(s, (clv_color){0.3F, 0.25F, 0.2F, 1});
    stage_square(s, stage_place(1.6, ORIGIN, XYZ(0, 0, -1)));
    for (int i = 0; i < 3; i++) {
        stage_color(s, (clv_color){0.1F, 0.3F + 0.2F * (float)i, 1, 0.5F});
        stage_square(s, stage_place(1.2, XYZ(-15, 25 - 25 * i, 0), XYZ(0, 0, 0.1 * i)));
    }
    uint64_t seed = 1;
    clv_vec3 drops[DROPS];
    clv_color colors[DROPS];
    for (int i = 0; i < DROPS; i++) {
        drops[i] = random_point(&seed, 0.9);
        colors[i] = (clv_color){1, (float)test_uniform(&seed, 0.4, 1), (float)(i % 2), 1};
    }
    stage_color(s, (clv_color){1, 1, 1, 0.6F});
    clv_node_id spray = stage_primitives(s, CLV_SPRITES, drops, colors, DROPS, 0.4F);
    stage_animate(s, spray, CLV_TRANSLATION, XYZ(0, 0, -0.6), XYZ(0, -0.3, 0.9));
}
