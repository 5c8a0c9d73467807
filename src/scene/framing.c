// Placing a camera so that the scene fills the picture.
//
// Each side of the view is a plane through the eye. Pushing the four planes inwards until they
// touch the scene gives the nearest eye that sees it all. Everything is measured from the centre
// of the scene's box, along the camera's axes: 0 is right, 1 is up and 2 is forward.
#include "base/maths.h"
#include "base/sized.h"
#include "scene/edit.h"
#include "scene/extent.h"
#include "scene/facing.h"
#include "scene/strays.h"

#define FILL 0.9
#define MIN_CLEARANCE 0.05 // Between the eye and the nearest vertex, over the scene's diagonal.

// The rasterizer's floats hold pixels per unit of length, and the distance to the eye.
#define LEAST_DIAGONAL 1e-33
#define GREATEST_DIAGONAL 1e38

enum { SIDES = 5, NEAR_SIDE = 4, MAX_CENTRING_STEPS = 16 };

typedef struct framer {
    const clv_scene *scene;
    clv_framing framing;
    clv_scope scope;
    clv_vec3 centre;
    double diagonal;
    clv_vec3 axes[3];
    clv_vec3 pole; // What an orbit turns about. Of unit length.
} framer;

// A plane that is pushed along its normal until the whole scene is behind it.
typedef struct view_side {
    clv_vec3 normal, last_normal; // At the start of the orbit, and at its end.
    clv_vec3 ahead, behind;       // A point that is along both is one that the normal sweeps over.
    double rise, spread;          // The normal's parts along the pole and across it.
    double reach;
} view_side;

typedef struct view_sides {
    const framer *framer;
    view_side sides[SIDES];
} view_sides;

static view_side make_side(const framer *s, clv_vec3 normal)
{
    double orbit = s->framing.orbit;
    clv_vec3 last = clv_turn_about(normal, s->pole, orbit);
    clv_vec3 turn = clv_scale(s->pole, orbit < 0 ? -1 : 1), ahead = clv_cross(turn, normal);
    return (view_side){.normal = normal,
                       .last_normal = last,
                       .ahead = ahead,
                       .behind = clv_cross(last, turn),
                       .rise = clv_dot(normal, s->pole),
                       .spread = clv_length(ahead),
                       .reach = -INFINITY};
}

// The farthest that a point lies along a side's normal, at any angle of the orbit.
static double reach_in_orbit(const framer *s, const view_side *plane, clv_vec3 point)
{
    double degrees = fabs(s->framing.orbit);
    bool past_first = clv_dot(plane->ahead, point) > 0;
    bool before_last = clv_dot(plane->behind, point) > 0;
    if (degrees >= 360 || (degrees > 180 ? past_first || before_last : past_first && before_last))
        return plane->rise * clv_dot(s->pole, point) +
               plane->spread * clv_length(clv_cross(s->pole, point));
    return CLV_MAX(clv_dot(plane->normal, point), clv_dot(plane->last_normal, point));
}

// Returns whether any side moved.
static bool push_to_point(view_sides *work, const clv_cloud *cloud, clv_vec3 point)
{
    const framer *s = work->framer;
    bool moved = false;
    point = clv_sub(point, s->centre);
    for (int k = 0; k < SIDES; k++) {
        view_side *plane = &work->sides[k];
        double reach =
            s->framing.orbit == 0 ? clv_dot(plane->normal, point) : reach_in_orbit(s, plane, point);
        reach += k == NEAR_SIDE ? 0 : cloud->half_size[k / 2];
        moved |= reach > plane->reach;
        plane->reach = CLV_MAX(plane->reach, reach);
    }
    return moved;
}

// Reach is convex, so no point of a box goes farther than its corners.
static bool may_push(view_sides trial, const clv_cloud *cloud)
{
    clv_box box = clv_cloud_bounds(cloud);
    for (int i = 0; i < 8; i++)
        if (push_to_point(&trial, cloud, clv_box_corner(box, i)))
            return true;
    return false;
}

static void push_sides(void *data, const clv_cloud *cloud)
{
    view_sides *work = data;
    if (cloud->count > 8 && !may_push(*work, cloud))
        return;
    for (uint32_t i = 0; i < cloud->count; i++)
        push_to_point(work, cloud, clv_cloud_point(cloud, i));
}

// Where a view whose sides have given slopes just holds the scene, for each axis of the picture.
typedef struct fit {
    double middle[2];
    double half_size[2]; // In the plane through the centre.
    double nearest;      // How far the scene comes forward of that plane.
} fit;

static fit fit_sides(const framer *s, const double slopes[2])
{
    view_sides work = {.framer = s};
    for (int k = 0; k < NEAR_SIDE; k++)
        work.sides[k] = make_side(s, clv_sub(clv_scale(s->axes[k / 2], k % 2 ? -1 : 1),
                                             clv_scale(s->axes[2], slopes[k / 2])));
    work.sides[NEAR_SIDE] = make_side(s, clv_scale(s->axes[2], -1));
    clv_scene_visit_clouds(s->scene, s->scope, push_sides, &work);

    fit found = {.nearest = work.sides[NEAR_SIDE].reach};
    for (size_t axis = 0; axis < 2; axis++) {
        double high = work.sides[2 * axis].reach, low = work.sides[2 * axis + 1].reach;
        if (axis == 0 && s->framing.orbit != 0)
            high = low = CLV_MAX(high, low); // The pole must stay in the middle.
        found.middle[axis] = (high - low) / 2;
        found.half_size[axis] = (high + low) / 2;
    }
    return found;
}

// Along an axis with room to spare, the scene is centred when the sides, narrowed until they touch
// it, meet at the eye's distance. The secant method finds those slopes.
static fit centre_in_perspective(const framer *s, fit found, double slopes[2], double distance)
{
    double tolerance = 1e-4 * distance * CLV_MIN(slopes[0], slopes[1]);
    double rates[2] = {-distance, -distance}; // Of the excess, as the slope grows.
    for (int step = 0; step < MAX_CENTRING_STEPS; step++) {
        double excess[2], change[2] = {0, 0};
        for (int axis = 0; axis < 2; axis++) {
            excess[axis] = found.half_size[axis] - slopes[axis] * distance;
            if (fabs(excess[axis]) > tolerance && rates[axis] < 0)
                change[axis] = CLV_MAX(-excess[axis] / rates[axis], -slopes[axis]);
            slopes[axis] += change[axis];
        }
        if (change[0] == 0 && change[1] == 0)
            break;
        found = fit_sides(s, slopes);
        for (int axis = 0; axis < 2; axis++)
            if (change[axis] != 0)
                rates[axis] =
                    (found.half_size[axis] - slopes[axis] * distance - excess[axis]) / change[axis];
    }
    return found;
}

// These two return the eye: its offset along the picture's axes, and its distance.
static clv_vec3 fit_perspective(const framer *s, double fov)
{
    double slope = FILL * clv_tan_degrees(fov / 2), slopes[2] = {slope * s->framing.aspect, slope};
    fit found = fit_sides(s, slopes);
    double distance = CLV_MAX(found.half_size[0] / slopes[0], found.half_size[1] / slopes[1]);
    distance = CLV_MAX(distance, CLV_MAX(found.nearest, 0) + MIN_CLEARANCE * s->diagonal);
    found = centre_in_perspective(s, found, slopes, distance);
    return (clv_vec3){found.middle[0], found.middle[1], distance};
}

static clv_vec3 fit_orthographic(const framer *s, double *height)
{
    fit found = fit_sides(s, (const double[2]){0, 0});
    double half = CLV_MAX(found.half_size[0] / s->framing.aspect, found.half_size[1]);
    if (*height < 0)
        *height = half > 1e-9 * s->diagonal ? 2 * half / FILL : s->diagonal;
    return (clv_vec3){found.middle[0], found.middle[1], 1.5 * s->diagonal};
}

static clv_vec3 mirror(clv_vec3 to_eye, int octant)
{
    return (clv_vec3){octant & 1 ? -to_eye.x : to_eye.x, octant & 4 ? -to_eye.y : to_eye.y,
                      octant & 2 ? -to_eye.z : to_eye.z};
}

// A view from a corner, or from one of its mirror images if the scene would not show from there.
static clv_vec3 choose_corner(const framer *s, const clv_affine *to_world, clv_vec3 to_eye)
{
    clv_vec3 corners[CLV_OCTANTS];
    for (int octant = 0; octant < CLV_OCTANTS; octant++)
        corners[octant] = clv_normalize(clv_map_direction(to_world, mirror(to_eye, octant)));
    return mirror(to_eye, clv_choose_octant(s->scene, s->scope.time, s->diagonal, corners));
}

// Gives the way to the eye the framing's angles. Straight above or below, the picture's up is the
// way that the eye would go on.
static void apply_angles(const clv_framing *framing, clv_vec3 *to_eye, clv_vec3 *up)
{
    double level = sqrt(to_eye->x * to_eye->x + to_eye->z * to_eye->z);
    double azimuth = !isnan(framing->azimuth) ? framing->azimuth
                     : level > 0              ? clv_atan2_degrees(to_eye->x, to_eye->z)
                                              : 0;
    double elevation =
        isnan(framing->elevation) ? clv_atan2_degrees(to_eye->y, level) : framing->elevation;
    clv_vec3 out = {clv_sin_degrees(azimuth), 0, clv_cos_degrees(azimuth)};
    *to_eye = clv_scale(out, clv_cos_degrees(elevation));
    to_eye->y = clv_sin_degrees(elevation);
    *up = fabs(elevation) < 89.999 ? (clv_vec3){0, 1, 0} : clv_scale(out, -to_eye->y);
}

// Sets the camera's axes, and the pole, which is its `up`.
static void choose_axes(framer *s, clv_vec3 up, bool orthographic)
{
    // The way to the eye and the picture's up, each as right, up and front. Seen in perspective,
    // the true isometric direction hides far edges behind near ones, and looks down too steeply.
    static const clv_vec3 three_quarters = {0.55, 0.45, 0.8};
    static const struct {
        clv_vec3 to_eye, up;
    } views[] = {
        [CLV_ISO] = {{1, 1, 1}, {0, 1, 0}},     [CLV_FRONT] = {{0, 0, 1}, {0, 1, 0}},
        [CLV_BACK] = {{0, 0, -1}, {0, 1, 0}},   [CLV_LEFT] = {{-1, 0, 0}, {0, 1, 0}},
        [CLV_RIGHT] = {{1, 0, 0}, {0, 1, 0}},   [CLV_TOP] = {{0, 1, 0}, {0, 0, -1}},
        [CLV_BOTTOM] = {{0, -1, 0}, {0, 0, 1}},
    };
    clv_axes of = clv_axes_from_up(up);
    clv_affine to_world = {{{of.right.x, of.up.x, of.front.x, 0},
                            {of.right.y, of.up.y, of.front.y, 0},
                            {of.right.z, of.up.z, of.front.z, 0}}};
    clv_side view = s->framing.side;
    clv_vec3 to_eye = view == CLV_ISO && !orthographic ? three_quarters : views[view].to_eye;
    clv_vec3 pole = views[view].up;
    if (!isnan(s->framing.azimuth) || !isnan(s->framing.elevation))
        apply_angles(&s->framing, &to_eye, &pole);
    else if (view == CLV_ISO)
        to_eye = choose_corner(s, &to_world, to_eye);
    s->pole = clv_map_direction(&to_world, pole);
    s->axes[2] = clv_normalize(clv_map_direction(&to_world, clv_scale(to_eye, -1)));
    s->axes[0] = clv_normalize(clv_cross(s->axes[2], s->pole));
    s->axes[1] = clv_cross(s->axes[0], s->axes[2]);
}

static void place(const framer *s, clv_vec3 eye, clv_camera *camera)
{
    clv_vec3 aside = clv_add(clv_scale(s->axes[0], eye.x), clv_scale(s->axes[1], eye.y));
    // An orbit turns about the target, so that must lie on the pole.
    double depth = s->framing.orbit == 0
                       ? 0
                       : eye.y * clv_dot(s->axes[2], s->pole) / clv_dot(s->axes[1], s->pole);
    camera->target = clv_add(s->centre, clv_add(aside, clv_scale(s->axes[2], depth)));
    camera->eye = clv_add(s->centre, clv_sub(aside, clv_scale(s->axes[2], eye.z)));
    camera->up = s->pole;
    camera->node = CLV_ROOT;
}

static bool check(const clv_framing *framing, const clv_camera *camera, clv_error *error)
{
    return clv_check_range("aspect", framing->aspect, 1e-6, 1e6, error) &&
           clv_check_size("the orbit", fabs(framing->orbit), error) &&
           clv_check_time(framing->time, error) && clv_check_time(framing->seconds, error) &&
           clv_check_enum("side", framing->side, CLV_BOTTOM, error) &&
           clv_check_viewpoint(framing->azimuth, framing->elevation, framing->zoom, error) &&
           clv_check_fov(camera->fov, error) &&
           clv_check_size("ortho", fabs(camera->ortho), error) &&
           clv_check_vector("the camera's up", camera->up, error);
}

bool clv_camera_frame(const clv_scene *scene, const clv_framing *framing, clv_camera *camera,
                      clv_error *error)
{
    framer s = {.scene = scene, .framing = clv_framing_default(), .diagonal = 1};
    clv_camera def = clv_camera_default();
    if (!clv_sized_read(clv_framing, &s.framing, framing, error) ||
        !clv_sized_read(clv_camera, &def, camera, error) || !check(&s.framing, &def, error))
        return false;
    clv_box rest;
    bool has_strays = clv_find_strays(scene, s.framing.time, &rest) > 0;
    s.scope = (clv_scope){s.framing.time, s.framing.seconds, has_strays ? &rest : NULL, true};
    clv_box box = clv_scene_extent(scene, s.scope);
    bool has_size = clv_box_diagonal(box) > 0;
    s.centre = clv_box_is_empty(box) ? s.centre : clv_box_centre(box);
    s.diagonal = has_size ? clv_box_diagonal(box) : s.diagonal;
    if (s.diagonal < LEAST_DIAGONAL || s.diagonal > GREATEST_DIAGONAL)
        return clv_fail(error, CLV_ERROR_LIMIT,
                        "the scene measures %g across, and only one from %g to %g can be drawn",
                        s.diagonal, LEAST_DIAGONAL, GREATEST_DIAGONAL);
    choose_axes(&s, isnormal(clv_dot(def.up, def.up)) ? def.up : scene->settings.up,
                def.ortho != 0);

    clv_vec3 eye = {0, 0, 1 + 1e-3 * clv_length(s.centre)};
    if (has_size) {
        eye = def.ortho != 0 ? fit_orthographic(&s, &def.ortho) : fit_perspective(&s, def.fov);
    } else if (def.ortho < 0) {
        def.ortho = 1;
    }
    if (def.ortho > 0)
        def.ortho /= s.framing.zoom;
    else if (s.framing.zoom != 1)
        def.fov = 2 * clv_atan2_degrees(clv_tan_degrees(def.fov / 2), s.framing.zoom);
    place(&s, eye, &def);
    if (!clv_check_vector("an eye that sees the whole scene", def.eye, error))
        return false;
    clv_sized_copy(camera, &def);
    return true;
}
