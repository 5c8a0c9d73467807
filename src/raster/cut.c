#include "raster/cut.h"

// The part of a segment on which a linear function is positive, as shares of its length.
static void positive_part(double from, double to, double part[2])
{
    double crossing = (from > 0) != (to > 0) ? from / (from - to) : 0;
    part[0] = from > 0 ? 0 : crossing;
    part[1] = to > 0 ? 1 : crossing;
}

// Whether a line divides each edge of the snapped triangle as the corners' own values do, to within
// half a pixel. One that runs along an edge, or across a triangle that is seen edge-on, may not.
static bool divides_alike(const clv_projection *projection, const clv_seen_triangle *triangle,
                          clv_vec3 line, const double values[3])
{
    clv_vec3 at[3];
    for (int i = 0; i < 3; i++)
        at[i] = (clv_vec3){
            (double)triangle->snapped[i].x / CLV_SUBPIXELS - projection->width / 2.0,
            (double)triangle->snapped[i].y / CLV_SUBPIXELS - projection->height / 2.0, 1};
    for (int from = 0; from < 3; from++) {
        int to = from == 2 ? 0 : from + 1;
        double a[2], b[2];
        positive_part(clv_dot(line, at[from]), clv_dot(line, at[to]), a);
        positive_part(values[from], values[to], b);
        double shared = CLV_MAX(CLV_MIN(a[1], b[1]) - CLV_MAX(a[0], b[0]), 0);
        double unshared = a[1] - a[0] + b[1] - b[0] - 2 * shared;
        if (!(unshared * (fabs(at[to].x - at[from].x) + fabs(at[to].y - at[from].y)) < 0.5))
            return false;
    }
    return true;
}

// Rounded, the line of a plane through the eye is the same bits for every triangle.
static clv_vec3 round_line(clv_vec3 line)
{
    const double whole = 0x1.8p52; // A sum with this has no bits left for a fraction.
    line = clv_scale(line, 0x1p26 / CLV_MAX(CLV_MAX(fabs(line.x), fabs(line.y)), 1e-200));
    return (clv_vec3){line.x + whole - whole, line.y + whole - whole, line.z + whole - whole};
}

bool clv_trace_cut(const clv_source *source, const clv_seen_triangle *triangle, clv_plane plane,
                   clv_cut_line *line)
{
    const clv_projection *projection = source->projection;
    const clv_weights *weights = &triangle->weights;
    double distances[3], values[3];
    for (int i = 0; i < 3; i++) {
        distances[i] = clv_plane_distance(plane, triangle->corners[i]);
        values[i] = distances[i] / weights->w[i];
    }
    clv_vec3 front =
        clv_add(clv_scale(weights->total, distances[0]),
                clv_add(clv_scale(weights->of_corner[0], distances[1] - distances[0]),
                        clv_scale(weights->of_corner[1], distances[2] - distances[0])));
    front = round_line(clv_scale(front, copysign(1, weights->volume)));
    if (!triangle->clipped && !divides_alike(projection, triangle, front, values))
        return false;

    // Tilted about a point left of the viewport, a level line leaves each row whole.
    double pivot = -1, tilt = front.x != 0 ? front.x : fabs(front.y) * CLV_LEAST_TILT + 1e-200;
    double at_pivot = clv_dot(
        front, (clv_vec3){pivot - projection->width / 2.0, 0.5 - projection->height / 2.0, 1});
    *line =
        (clv_cut_line){-front.y / tilt, pivot - at_pivot / tilt + (0.5 - CLV_CUT_NUDGE), tilt < 0};
    return true;
}

// The margins, in pixels, hold any sample of a pixel and all rounding.
clv_rect clv_narrow_to_cut(clv_rect box, clv_cut_line line, bool keeps_right)
{
    double top = (double)box.top / CLV_SUBPIXELS - 1,
           bottom = (double)box.bottom / CLV_SUBPIXELS + 1;
    double sign = keeps_right ? 1 : -1;
    double far_side = (double)(keeps_right ? box.right : box.left) / CLV_SUBPIXELS + 2 * sign;
    // How far the line is past that side, where it leaves nothing of a row.
    double at_top = sign * (line.intercept + line.slope * top - far_side);
    double at_bottom = sign * (line.intercept + line.slope * bottom - far_side);
    if (at_top > 0 && at_bottom > 0)
        return (clv_rect){box.left, box.top, box.left, box.top};
    if (!isfinite(at_top - at_bottom))
        return box;
    if (at_top > 0 || at_bottom > 0) {
        double row = top + (bottom - top) * (at_top / (at_top - at_bottom));
        if (at_top > 0)
            box.top = CLV_MAX(box.top, (int)((row - 1) * CLV_SUBPIXELS));
        else
            box.bottom = CLV_MIN(box.bottom, (int)((row + 2) * CLV_SUBPIXELS));
    }
    double near_side = (far_side + sign * (CLV_MIN(at_top, at_bottom) - 2)) * CLV_SUBPIXELS;
    *(keeps_right ? &box.left : &box.right) = (int)clv_clamp(near_side, box.left, box.right);
    return box;
}
