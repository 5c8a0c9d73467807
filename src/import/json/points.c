// Points, which are written as doubles and kept as floats.
//
// Geometry that lies far from zero keeps its digits by being measured from an origin near it. All
// nodes that share coordinates share that origin, so a corner that two polygons have in common
// rounds the same way in both.
#include "import/json/reader.h"

#include "base/origin.h"

#include <float.h>

// Geometry within this many of its own diagonals from zero is measured from zero.
enum { NEAR_ZERO = 4 };

bool clv_json_point(clv_json at, const clv_json_space *space, clv_vec3f *point)
{
    double xyz[3] = {0, 0, 0};
    size_t count = space->is_screen && json_array_size(at.value) == 2 ? 2 : 3;
    if (!clv_json_numbers(at, "[x, y, z]", count, xyz))
        return false;
    *point = clv_narrow(clv_sub((clv_vec3){xyz[0], xyz[1], xyz[2]}, space->origin));
    return true;
}

static double coordinate(const json_t *point, size_t axis)
{
    return clv_clamp(json_number_value(json_array_get(point, axis)), -FLT_MAX, FLT_MAX);
}

static bool is_point(const json_t *value)
{
    return json_is_number(json_array_get(value, 0));
}

static void survey_point(clv_survey *survey, const json_t *point)
{
    clv_survey_add(survey,
                   (clv_vec3){coordinate(point, 0), coordinate(point, 1), coordinate(point, 2)});
}

// One point, or a list of them. What is malformed is reported later, when it is read.
static void survey_points(clv_survey *survey, const json_t *points)
{
    if (is_point(points))
        survey_point(survey, points);
    for (size_t i = 0; i < json_array_size(points); i++)
        if (is_point(json_array_get(points, i)))
            survey_point(survey, json_array_get(points, i));
}

// Surveys the points of a node and of the descendants that share its coordinates.
static bool measure(const clv_json *top, clv_survey *survey)
{
    static const char *const kinds[] = {"polygon", "line", "point", "sprite"};
    clv_context *context = top->source->load->context;
    CLV_ARRAY(json_t *) waiting = {0};
    bool ok = clv_array_push(context, &waiting, top->value);
    for (const char *key = top->parent ? "children" : "nodes"; ok && waiting.count > 0;
         key = "children") {
        const json_t *node = waiting.items[--waiting.count], *children = json_object_get(node, key);
        for (size_t i = 0; i < CLV_COUNT_OF(kinds); i++)
            survey_points(survey, json_object_get(node, kinds[i]));
        for (size_t i = 0; ok && i < json_array_size(children); i++) {
            clv_json child = {.value = json_array_get(children, i)};
            ok = clv_json_is_placed(&child) || clv_array_push(context, &waiting, child.value);
        }
    }
    clv_array_free(context, &waiting);
    return ok || clv_fail_memory(top->source->error);
}

// A multiple of a power of two, so that subtracting it is exact.
static double round_to_size(double centre, double diagonal)
{
    if (!isnormal(diagonal))
        return centre;
    int exponent;
    frexp(diagonal, &exponent);
    return fabs(centre) > NEAR_ZERO * diagonal ? centre - remainder(centre, ldexp(1, exponent)) : 0;
}

bool clv_json_choose_origin(const clv_json *object, clv_vec3 *origin)
{
    clv_survey survey;
    clv_survey_start(&survey);
    if (!measure(object, &survey))
        return false;
    clv_box box = survey.box;
    clv_vec3 centre = clv_box_is_empty(box) ? (clv_vec3){0, 0, 0} : clv_box_centre(box);
    double diagonal = clv_box_diagonal(box);
    clv_vec3 usual = {round_to_size(centre.x, diagonal), round_to_size(centre.y, diagonal),
                      round_to_size(centre.z, diagonal)};
    *origin = clv_survey_origin(&survey, usual);
    return true;
}
