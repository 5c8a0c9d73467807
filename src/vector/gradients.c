#include "vector/gradients.h"

#include "vector/colors.h"

enum {
    MOST_GRADIENTS = 4000, // About a megabyte of SVG.
    MOST_STRIPS = 4 * MOST_GRADIENTS,
    MOST_STEPS = 16, // Between the stops of one.
};

// In pixels.
static const double least_step = 4, least_width = 1.5;

typedef struct fitted_strip {
    uint32_t fragment; // That it is all of, or a part of.
    clv_look look;
} fitted_strip;

typedef struct gradient_fitter {
    const clv_gradient_job *job;
    clv_face_shader shader;
    CLV_ARRAY(clv_screen_polygon) waiting;
    CLV_ARRAY(fitted_strip) strips;
    clv_face_fragments shapes; // By strip.
    size_t gradient_count;
} gradient_fitter;

// A polygon along a direction, and its colours there.
typedef struct color_profile {
    clv_plane along;  // Distances from it run from 0 to `length`.
    clv_plane middle; // The line along the direction that halves the polygon's width.
    double length, width;
    uint32_t stops[MOST_STEPS + 1];
    uint32_t steps;
    int error; // The most that the colour changes from a stop toward the sides.
    int bend;  // The most that it strays between two stops.
} color_profile;

static uint32_t color_at(const gradient_fitter *fitter, clv_vec3 at)
{
    return clv_shade_at(&fitter->shader, at.x, at.y);
}

static void find_large_triangle(const clv_screen_polygon *shape, clv_vec3 corners[3])
{
    corners[0] = corners[1] = corners[2] = shape->corners[0];
    for (uint32_t i = 1; i < shape->count; i++)
        if (clv_distance2d(corners[0], shape->corners[i]) > clv_distance2d(corners[0], corners[1]))
            corners[1] = shape->corners[i];
    for (uint32_t i = 1; i < shape->count; i++)
        if (fabs(clv_orient2d(corners[0], corners[1], shape->corners[i])) >
            fabs(clv_orient2d(corners[0], corners[1], corners[2])))
            corners[2] = shape->corners[i];
}

// The direction in which the channels change most: the principal axis of their slopes.
static clv_vec3 steepest_direction(const gradient_fitter *fitter, const clv_screen_polygon *shape)
{
    clv_vec3 corners[3];
    find_large_triangle(shape, corners);
    uint32_t colors[3];
    for (int k = 0; k < 3; k++)
        colors[k] = color_at(fitter, corners[k]);
    clv_vec3 first = clv_sub(corners[1], corners[0]), second = clv_sub(corners[2], corners[0]);
    double xx = 0, xy = 0, yy = 0;
    for (int shift = 0; shift < 32; shift += 8) {
        double base = colors[0] >> shift & 255;
        double rises[2] = {(colors[1] >> shift & 255) - base, (colors[2] >> shift & 255) - base};
        double x = rises[0] * second.y - rises[1] * first.y;
        double y = rises[1] * first.x - rises[0] * second.x;
        xx += x * x;
        xy += x * y;
        yy += y * y;
    }
    double half = (xx - yy) / 2, root = sqrt(half * half + xy * xy);
    clv_vec3 axis = half >= 0 ? (clv_vec3){half + root, xy, 0} : (clv_vec3){xy, root - half, 0};
    return clv_normalize(root > 0 ? axis : (clv_vec3){first.x, first.y, 0});
}

// Returns the polygon's extent along a direction, and the line at its start.
static double extent_along(const clv_screen_polygon *shape, clv_vec3 direction, clv_plane *start)
{
    double least = INFINITY, most = -INFINITY;
    for (uint32_t i = 0; i < shape->count; i++) {
        double distance = clv_dot(direction, shape->corners[i]);
        least = CLV_MIN(least, distance);
        most = CLV_MAX(most, distance);
    }
    *start = (clv_plane){direction, -least};
    return most - least;
}

// The ends of the polygon's chord on a line that goes through it.
static void find_chord(const clv_screen_polygon *shape, clv_plane line, clv_vec3 ends[2])
{
    ends[0] = ends[1] = shape->corners[0];
    for (uint32_t last = shape->count - 1, i = 0; i < shape->count; last = i++) {
        double from = clv_plane_distance(line, shape->corners[last]);
        double to = clv_plane_distance(line, shape->corners[i]);
        if ((from > 0) != (to > 0))
            ends[to > 0] = clv_lerp(shape->corners[last], shape->corners[i], from / (from - to));
    }
}

// Between the stops: at the corners, where a chord may be longest, and halfway along each step.
static void measure_between(const gradient_fitter *fitter, const clv_screen_polygon *shape,
                            color_profile *profile)
{
    for (uint32_t i = 0; i < shape->count + profile->steps; i++) {
        bool is_corner = i < shape->count;
        double share = is_corner
                           ? clv_plane_distance(profile->along, shape->corners[i]) / profile->length
                           : (i - shape->count + 0.5) / profile->steps;
        if (!(share > 1e-3 && share < 1 - 1e-3))
            continue;
        clv_vec3 ends[2];
        find_chord(shape, clv_line2d_inset(profile->along, share * profile->length), ends);
        uint32_t step = (uint32_t)(share * profile->steps);
        uint32_t middle = color_at(fitter, clv_lerp(ends[0], ends[1], 0.5));
        int bend = clv_color_distance(middle,
                                      clv_mix_colors(profile->stops[step], profile->stops[step + 1],
                                                     share * profile->steps - step));
        profile->bend = CLV_MAX(profile->bend, bend);
        for (int k = 0; is_corner && k < 2; k++) {
            int error = clv_color_distance(color_at(fitter, ends[k]), middle);
            profile->error = CLV_MAX(profile->error, error);
        }
    }
}

static color_profile profile_of(const gradient_fitter *fitter, const clv_screen_polygon *shape)
{
    clv_vec3 direction = steepest_direction(fitter, shape);
    color_profile profile = {.steps = 1};
    profile.length = extent_along(shape, direction, &profile.along);
    profile.width = extent_along(shape, (clv_vec3){-direction.y, direction.x, 0}, &profile.middle);
    profile.middle = clv_line2d_inset(profile.middle, profile.width / 2);
    while (profile.steps < MOST_STEPS && profile.length >= 2 * profile.steps * least_step)
        profile.steps *= 2;
    for (uint32_t i = 0; i <= profile.steps; i++) {
        double share = clv_clamp((double)i / profile.steps, 1e-3, 1 - 1e-3);
        clv_vec3 ends[2];
        find_chord(shape, clv_line2d_inset(profile.along, share * profile.length), ends);
        profile.stops[i] = color_at(fitter, clv_lerp(ends[0], ends[1], 0.5));
        for (int k = 0; k < 2; k++) {
            int error = clv_color_distance(color_at(fitter, ends[k]), profile.stops[i]);
            profile.error = CLV_MAX(profile.error, error);
        }
    }
    measure_between(fitter, shape, &profile);
    return profile;
}

// Whether so many steps come within the tolerance of all the stops. None is the middle colour.
static bool is_enough(const color_profile *profile, uint32_t steps, int tolerance)
{
    const uint32_t *stops = profile->stops, stride = steps ? profile->steps / steps : 0;
    for (uint32_t i = 0; i <= profile->steps; i++) {
        uint32_t before = steps ? CLV_MIN(i / stride, steps - 1) * stride : 0;
        uint32_t guess = steps ? clv_mix_colors(stops[before], stops[before + stride],
                                                (double)(i - before) / stride)
                               : clv_mix_colors(stops[0], stops[profile->steps], 0.5);
        if (clv_color_distance(guess, stops[i]) > tolerance)
            return false;
    }
    return true;
}

static bool add_gradient(gradient_fitter *fitter, const color_profile *profile, clv_look *look)
{
    int tolerance = fitter->job->tolerance;
    *look = (clv_look){clv_mix_colors(profile->stops[profile->steps / 2],
                                      profile->stops[(profile->steps + 1) / 2], 0.5),
                       CLV_NONE};
    if (is_enough(profile, 0, tolerance))
        return true;
    uint32_t steps = 1;
    while (!is_enough(profile, steps, tolerance / 2 + 1))
        steps *= 2;
    clv_figure *figure = fitter->job->figure;
    uint32_t bitmap, *stops = clv_display_add_bitmap(figure, steps + 1, 1, &bitmap);
    for (uint32_t i = 0; stops && i <= steps; i++)
        stops[i] = profile->stops[i * profile->steps / steps];
    clv_vec3 from = clv_add(clv_scale(profile->along.normal, -profile->along.offset),
                            clv_scale(profile->middle.normal, -profile->middle.offset));
    clv_vec3 to = clv_add(from, clv_scale(profile->along.normal, profile->length));
    fitter->gradient_count++;
    return stops &&
           clv_display_add_paint(
               figure,
               (clv_display_paint){CLV_PAINT_GRADIENT, bitmap, {from.x, from.y}, {to.x, to.y}},
               &look->paint);
}

static bool fit_shape(gradient_fitter *fitter, uint32_t index, const clv_screen_polygon *shape)
{
    clv_context *context = fitter->job->visibility->context;
    color_profile profile = profile_of(fitter, shape);
    bool is_wide = profile.error > fitter->job->tolerance && profile.width > least_width;
    bool is_long = profile.bend > fitter->job->tolerance && profile.length > least_step;
    if ((is_wide || is_long) && shape->count < CLV_SCREEN_CORNERS) {
        clv_plane cut =
            is_wide ? profile.middle : clv_line2d_inset(profile.along, profile.length / 2);
        for (int side = 0; side < 2; side++) {
            clv_screen_polygon half = *shape;
            if (clv_screen_clip(&half, side ? cut : clv_line2d_flip(cut)) &&
                !clv_array_push(context, &fitter->waiting, half))
                return false;
        }
        return true;
    }
    clv_face_fragment part = fitter->job->visibility->visible.fragments.items[index];
    part.corner_count = shape->count;
    fitted_strip strip = {.fragment = index};
    return add_gradient(fitter, &profile, &strip.look) &&
           clv_array_push(context, &fitter->strips, strip) &&
           clv_face_fragments_add(context, &fitter->shapes, part, shape->corners);
}

static bool is_over_limit(const gradient_fitter *fitter, size_t fragments_done)
{
    return fitter->gradient_count > MOST_GRADIENTS ||
           fitter->strips.count > MOST_STRIPS + fragments_done;
}

static bool fit_fragment(gradient_fitter *fitter, size_t place)
{
    const clv_visibility *visibility = fitter->job->visibility;
    uint32_t index = fitter->job->fragments[place];
    const clv_face_fragment *fragment = &visibility->visible.fragments.items[index];
    clv_shader_of_face(&fitter->shader, &visibility->scene, fragment->face);
    clv_screen_polygon shape = {.count = fragment->corner_count};
    memcpy(shape.corners, clv_face_fragment_corners(&visibility->visible, fragment),
           shape.count * sizeof(clv_vec3));
    for (; fit_shape(fitter, index, &shape); shape = fitter->waiting.items[--fitter->waiting.count])
        if (!fitter->waiting.count || is_over_limit(fitter, place))
            return true;
    return false;
}

// A fragment's first strip takes its place.
static bool keep_strips(const gradient_fitter *fitter)
{
    clv_visibility *visibility = fitter->job->visibility;
    clv_face_fragments *visible = &visibility->visible;
    const fitted_strip *strips = fitter->strips.items;
    for (size_t i = 0; i < fitter->strips.count; i++) {
        const clv_face_fragment *shape = &fitter->shapes.fragments.items[i];
        if (!clv_face_fragments_add(visibility->context, visible, *shape,
                                    clv_face_fragment_corners(&fitter->shapes, shape)) ||
            !clv_array_push(visibility->context, &visibility->looks, strips[i].look))
            return false;
        if (i && strips[i].fragment == strips[i - 1].fragment)
            continue;
        visible->fragments.items[strips[i].fragment] =
            visible->fragments.items[--visible->fragments.count];
        visibility->looks.items[strips[i].fragment] = strips[i].look;
        visibility->looks.count--;
    }
    return true;
}

bool clv_fit_gradients(const clv_gradient_job *job, bool *fits)
{
    clv_context *context = job->visibility->context;
    clv_figure *figure = job->figure, before = *figure;
    gradient_fitter fitter = {.job = job};
    bool ok = *fits = true;
    for (size_t i = 0; ok && *fits && i < job->count; i++) {
        ok = fit_fragment(&fitter, i);
        *fits = !is_over_limit(&fitter, i);
    }
    if (!*fits) {
        figure->paints.count = before.paints.count;
        figure->bitmaps.count = before.bitmaps.count;
        figure->colors.count = before.colors.count;
    }
    ok = ok && (!*fits || keep_strips(&fitter));
    clv_array_free(context, &fitter.waiting);
    clv_array_free(context, &fitter.strips);
    clv_face_fragments_free(context, &fitter.shapes);
    return ok;
}
