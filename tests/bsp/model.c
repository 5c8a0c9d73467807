#include "bsp/model.h"

#include "base/maths.h"
#include "base/memory.h"
#include "bsp/check.h"
#include "bsp/fragment.h"
#include "support/fixture.h"

static void release(void *object)
{
    model *self = object;
    clv_tree_free(test_context(), &self->tree);
    clv_free(test_context(), self->geometry.positions);
    clv_free(test_context(), self->geometry.triangles);
}

model *model_create(uint64_t seed)
{
    model *self = test_lend(sizeof *self);
    *self = (model){.place = clv_affine_identity(), .random = seed};
    test_defer(release, self);
    return self;
}

clv_vec3 model_random_point(model *self, double reach)
{
    double x = test_uniform(&self->random, -reach, reach);
    double y = test_uniform(&self->random, -reach, reach);
    return XYZ(x, y, test_uniform(&self->random, -reach, reach));
}

clv_affine model_random_turn(model *self)
{
    return stage_place(1, model_random_point(self, 180), XYZ(0, 0, 0));
}

void model_triangle(model *self, clv_vec3 a, clv_vec3 b, clv_vec3 c)
{
    clv_geometry *to = &self->geometry;
    if (to->triangle_count == self->capacity) {
        self->capacity = 2 * self->capacity + 64;
        to->positions =
            clv_realloc(test_context(), to->positions, self->capacity, 3 * sizeof(clv_vec3f));
        to->triangles =
            clv_realloc(test_context(), to->triangles, self->capacity, sizeof(clv_triangle));
        ck_assert(to->positions && to->triangles);
    }
    uint32_t first = to->vertex_count;
    to->triangles[to->triangle_count++] =
        (clv_triangle){{first, first + 1, first + 2}, self->sheet};
    const clv_vec3 corners[] = {a, b, c};
    for (int i = 0; i < 3; i++)
        to->positions[to->vertex_count++] = clv_narrow(clv_map_point(&self->place, corners[i]));
}

void model_quad(model *self, clv_vec3 a, clv_vec3 b, clv_vec3 c, clv_vec3 d)
{
    model_triangle(self, a, b, c);
    model_triangle(self, a, c, d);
}

// u and v run from 0 to 1.
typedef clv_vec3 surface(double u, double v);

static void add_surface(model *self, surface *at, int columns, int rows)
{
    for (int row = 0; row < rows; row++)
        for (int column = 0; column < columns; column++) {
            double left = (double)column / columns, right = (double)(column + 1) / columns;
            double low = (double)row / rows, high = (double)(row + 1) / rows;
            model_quad(self, at(left, low), at(right, low), at(right, high), at(left, high));
        }
}

static clv_vec3 on_square(double u, double v)
{
    return XYZ(2 * u - 1, 2 * v - 1, 0);
}

void model_square(model *self, clv_vec3 centre, double half, int cells)
{
    clv_affine outer = self->place;
    clv_affine inner = clv_affine_place(XYZ(half, fabs(half), 1), XYZ(0, 0, 0), centre);
    self->place = clv_affine_compose(&outer, &inner);
    add_surface(self, on_square, cells, cells);
    self->place = outer;
}

static clv_vec3 about_z(double turns, double radius, double z)
{
    return XYZ(radius * clv_cos_degrees(360 * turns), radius * clv_sin_degrees(360 * turns), z);
}

static clv_vec3 on_sphere(double u, double v)
{
    return about_z(u, clv_sin_degrees(180 * v), -clv_cos_degrees(180 * v));
}

void model_sphere(model *self, int rings)
{
    add_surface(self, on_sphere, 2 * rings, rings);
}

static clv_vec3 on_torus(double u, double v)
{
    return about_z(u, 0.7 + 0.3 * clv_cos_degrees(360 * v), 0.3 * clv_sin_degrees(360 * v));
}

void model_torus(model *self, int rings)
{
    add_surface(self, on_torus, 2 * rings, rings);
}

void model_soup(model *self, int count, double spread, double size)
{
    for (int i = 0; i < count; i++) {
        clv_vec3 centre = model_random_point(self, spread), corners[3];
        for (int k = 0; k < 3; k++)
            corners[k] = clv_add(centre, model_random_point(self, size));
        model_triangle(self, corners[0], corners[1], corners[2]);
    }
}

void model_build(model *self, clv_effort effort, double max_growth)
{
    clv_tree_free(test_context(), &self->tree);
    clv_tree_options options = {effort, max_growth > 0 ? max_growth : 1000};
    assert_ok(clv_tree_build(test_context(), &self->geometry, options, &self->tree, &test_error));
    assert_ok(clv_tree_check(test_context(), &self->tree, &self->geometry, &test_error));
}

uint32_t model_unresolved(const model *self)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < self->tree.node_count; i++)
        if (self->tree.nodes[i].plane == CLV_UNSORTED_LEAF)
            count += clv_subtree_fragment_count(&self->tree, (clv_subtree){i, i + 1});
    return count;
}

// As a fraction of the triangle's.
static double area_of(const clv_fragment_polygon *piece)
{
    double sum = 0;
    for (uint32_t i = 0; i < piece->count; i++) {
        const double *a = piece->corners[i].weights;
        const double *b = piece->corners[clv_next_corner(i, piece->count)].weights;
        sum += a[1] * b[2] - a[2] * b[1];
    }
    return sum;
}

void assert_area_is_kept(const model *self)
{
    size_t bytes = self->geometry.triangle_count * sizeof(double);
    double *sums = memset(test_lend(bytes), 0, bytes), worst = 0;
    for (uint32_t i = 0; i < self->tree.fragment_count; i++) {
        clv_fragment_polygon piece;
        clv_fragment_polygon_of(&self->tree, &self->geometry, i, &piece);
        sums[self->tree.fragments[i].triangle] += fabs(area_of(&piece));
    }
    for (uint32_t i = 0; i < self->geometry.triangle_count; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(&self->geometry, i, corners);
        worst = fmax(worst, fabs(sums[i] - !clv_is_collapsed(corners)));
    }
    ck_assert_double_lt(worst, 1e-9);
}
