// DXF's curves, as runs of points.
#include "base/maths.h"
#include "import/dxf/dxf.h"

#include <assert.h>

enum { DEGREES_A_STEP = 5, STEPS_A_SPAN = 12, MOST_DEGREE = 11 };

bool clv_dxf_add_point(clv_dxf *dxf, clv_vec3 point)
{
    return clv_check_room(dxf->load, dxf->path.count, "points of a curve") &&
           (clv_array_push(dxf->load->context, &dxf->path, point) ||
            clv_fail_memory(dxf->load->error));
}

bool clv_dxf_add_arc(clv_dxf *dxf, clv_vec3 centre, clv_vec3 u, clv_vec3 v, double from, double to)
{
    if (!isfinite(to - from))
        return clv_dxf_add_point(dxf, (clv_vec3){NAN, NAN, NAN});
    int steps =
        (int)clv_clamp(floor(fabs(to - from) / DEGREES_A_STEP + 0.9), 1, 360.0 / DEGREES_A_STEP);
    for (int i = 0; i <= steps; i++) {
        double angle = from + (to - from) / steps * i;
        if (!clv_dxf_add_point(dxf, clv_add(centre, clv_add(clv_scale(u, clv_cos_degrees(angle)),
                                                            clv_scale(v, clv_sin_degrees(angle))))))
            return false;
    }
    return true;
}

bool clv_dxf_add_bulge(clv_dxf *dxf, double bulge, clv_vec3 to)
{
    if (!dxf->path.count || !(fabs(bulge) > 1e-6 && fabs(bulge) < 1e6))
        return clv_dxf_add_point(dxf, to);
    clv_vec3 from = dxf->path.items[--dxf->path.count], chord = clv_sub(to, from);
    clv_vec3 across = clv_scale((clv_vec3){-chord.y, chord.x, 0}, (1 / bulge - bulge) / 4);
    clv_vec3 centre = clv_add(clv_lerp(from, to, 0.5), across), u = clv_sub(from, centre);
    if (!clv_dxf_add_arc(dxf, centre, u, (clv_vec3){-u.y, u.x, 0}, 0,
                         4 * clv_atan2_degrees(bulge, 1)))
        return false;
    dxf->path.items[dxf->path.count - 1] = to;
    return true;
}

// Splines ----------------------------------------------------------------------------------------

typedef struct rational_spline {
    uint32_t degree;
    const clv_vec3 *points;
    CLV_ARRAY(double) knots, weights;
} rational_spline;

// De Boor's algorithm (1972), in homogeneous coordinates.
static clv_vec3 evaluate(const rational_spline *spline, size_t span, double at)
{
    size_t degree = spline->degree, first = span - degree;
    clv_vec3 points[MOST_DEGREE + 1];
    double weights[MOST_DEGREE + 1];
    for (size_t i = 0; i <= degree; i++) {
        weights[i] = first + i < spline->weights.count ? spline->weights.items[first + i] : 1;
        points[i] = clv_scale(spline->points[first + i], weights[i]);
    }
    for (size_t level = 1; level <= degree; level++)
        for (size_t i = degree; i >= level; i--) {
            double low = spline->knots.items[first + i];
            double share = (at - low) / (spline->knots.items[span + i + 1 - level] - low);
            points[i] = clv_lerp(points[i - 1], points[i], share);
            weights[i] = weights[i - 1] + (weights[i] - weights[i - 1]) * share;
        }
    return clv_scale(points[degree], 1 / weights[degree]);
}

static bool add_spans(clv_dxf *dxf, const rational_spline *spline, size_t point_count)
{
    const double *knots = spline->knots.items;
    assert(knots && spline->knots.count > point_count);
    int steps = spline->degree == 1 ? 1 : STEPS_A_SPAN;
    dxf->path.count = 0;
    for (size_t span = spline->degree; span < point_count; span++)
        for (int i = dxf->path.count > 0; knots[span] < knots[span + 1] && i <= steps; i++) {
            double at = knots[span] + (knots[span + 1] - knots[span]) / steps * i;
            if (!clv_dxf_add_point(dxf, evaluate(spline, span, at)))
                return false;
        }
    return true;
}

// The slope at `b` of the parabola through three points, with chord lengths as its parameter.
static clv_vec3 slope_between(clv_vec3 a, clv_vec3 b, clv_vec3 c)
{
    clv_vec3 in = clv_sub(b, a), out = clv_sub(c, b);
    double before = clv_length(in), after = clv_length(out);
    if (before == 0 || after == 0)
        return clv_normalize(clv_add(in, out));
    return clv_lerp(clv_normalize(in), clv_normalize(out), before / (before + after));
}

// For a spline that has only the points that it was fitted to, in `vertices`: Bessel's piecewise
// cubic through them. Each CAD program fits its own, so none is the true one.
static bool add_fitted(clv_dxf *dxf, bool is_closed)
{
    const clv_vec3 *points = dxf->vertices.items;
    size_t count = dxf->vertices.count;
    count -= is_closed && count > 1 && clv_length(clv_sub(points[0], points[count - 1])) == 0;
    dxf->path.count = 0;
    for (size_t span = 0; span + !is_closed < count; span++) {
        clv_vec3 from = points[span], to = points[(span + 1) % count];
        clv_vec3 before = span || is_closed ? points[(span + count - 1) % count] : from;
        clv_vec3 after = span + 2 < count || is_closed ? points[(span + 2) % count] : to;
        double third = clv_length(clv_sub(to, from)) / 3;
        const clv_vec3 controls[4] = {
            from, clv_add(from, clv_scale(slope_between(before, from, to), third)),
            clv_sub(to, clv_scale(slope_between(from, to, after), third)), to};
        double knots[8] = {0, 0, 0, 0, 1, 1, 1, 1};
        const rational_spline bezier = {3, controls, .knots.items = knots};
        for (int i = span > 0; i <= STEPS_A_SPAN; i++)
            if (!clv_dxf_add_point(dxf, evaluate(&bezier, 3, (double)i / STEPS_A_SPAN)))
                return false;
    }
    return true;
}

static bool add_from_fit_points(clv_dxf *dxf)
{
    if (!dxf->path.count)
        return clv_load_warn(dxf->load, CLV_WARN_BAD_GEOMETRY,
                             "left out a spline whose knots do not fit");
    clv_points fit_points = dxf->path;
    dxf->path = dxf->vertices;
    dxf->vertices = fit_points;
    return add_fitted(dxf, clv_dxf_whole(&dxf->records, 70, 0) & 1);
}

bool clv_dxf_add_spline(clv_dxf *dxf)
{
    clv_context *context = dxf->load->context;
    const clv_dxf_records *records = &dxf->records;
    rational_spline spline = {.degree = clv_dxf_whole(records, 71, 3)};
    bool ok = true;
    for (size_t i = 0; ok && i < records->groups.count; i++) {
        clv_dxf_group group = records->groups.items[i];
        ok = group.code == 10
                 ? clv_array_push(context, &dxf->vertices, clv_dxf_point_at(records, i))
             : group.code == 11 ? clv_array_push(context, &dxf->path, clv_dxf_point_at(records, i))
             : group.code == 40
                 ? clv_array_push(context, &spline.knots, group.number)
                 : group.code != 41 || clv_array_push(context, &spline.weights, group.number);
    }
    spline.points = dxf->vertices.items;
    size_t count = dxf->vertices.count;
    bool is_sound = spline.degree >= 1 && spline.degree <= MOST_DEGREE && count > spline.degree &&
                    spline.knots.count == count + spline.degree + 1;
    ok = (ok || clv_fail_memory(dxf->load->error)) &&
         (is_sound ? add_spans(dxf, &spline, count) : add_from_fit_points(dxf));
    clv_array_free(context, &spline.knots);
    clv_array_free(context, &spline.weights);
    return ok;
}
