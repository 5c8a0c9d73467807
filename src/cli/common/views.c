#include "cli/common/views.h"

#include "cli/common/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LEVEL_FOV = 75, NAMES_LISTED = 12 };

static double time_of(const cli_options *options, int frame)
{
    return options->time + frame / options->fps;
}

static double turn_of(const cli_options *options, int frame)
{
    return options->orbit * frame / options->frames;
}

// Finds a camera or a layer.
static bool find_named(const clv_scene *scene, clv_kind kind, const char *name, uint32_t *id,
                       clv_error *error)
{
    *id = clv_scene_find(scene, kind, name);
    if (*id != CLV_NONE)
        return true;
    uint32_t count = clv_scene_count(scene, kind);
    cli_set_error(error, "%s '%s'; it has%s",
                  kind == CLV_CAMERAS ? "--camera: the input has no camera"
                                      : "--layers: the input has no layer",
                  name, count ? "" : " none");
    for (uint32_t i = 0; i < count && i < NAMES_LISTED; i++)
        cli_append(error->message, sizeof error->message, "%s '%s'", i ? "," : "",
                   clv_scene_name(scene, kind, i));
    if (count > NAMES_LISTED)
        cli_append(error->message, sizeof error->message, " and more, which 'cleave info' lists");
    return false;
}

static bool choose_layers(const clv_scene *scene, const char *list, clv_layers *layers,
                          clv_error *error)
{
    *layers = list ? 0 : CLV_ALL_LAYERS;
    char *names = strdup(list ? list : "");
    bool ok = names || cli_fail_memory(error);
    for (char *rest = list ? names : NULL; ok && rest;) {
        clv_layer_id id;
        ok = find_named(scene, CLV_LAYERS, strsep(&rest, ","), &id, error);
        if (ok)
            *layers |= (clv_layers)1 << id;
    }
    free(names);
    return ok;
}

// The start camera, or the first that draws the picture, or CLV_NONE.
static clv_camera_id main_camera(const clv_scene *scene, const clv_settings *settings)
{
    if (settings->start_camera != CLV_NONE || !settings->use_cameras)
        return settings->start_camera;
    clv_camera_id first = CLV_NONE;
    int lowest = 0;
    clv_camera camera = clv_camera_default();
    for (clv_camera_id id = 0; clv_camera_get(scene, id, &camera); id++) {
        bool draws_picture = !camera.standby && (!camera.texture || !camera.texture[0]);
        if (draws_picture && (first == CLV_NONE || camera.priority < lowest)) {
            first = id;
            lowest = camera.priority;
        }
    }
    return first;
}

// A camera of the scene, made to fill the picture.
static clv_camera borrow_camera(const clv_scene *scene, clv_camera_id id)
{
    clv_camera camera = clv_camera_default(), plain = camera;
    clv_camera_get(scene, id, &camera);
    camera.name = camera.texture = NULL;
    memcpy(camera.viewport, plain.viewport, sizeof camera.viewport);
    return camera;
}

// For framing: the widest centred view that a calibrated camera's picture holds. It is rounded, so
// that the last digit of libm does not matter.
static double fov_within(const clv_intrinsics *given, cli_size size)
{
    const double steps_a_degree = 64;
    double across = size.width / 2.0 - fabs(given->cx - (size.width - 1) / 2.0),
           down = size.height / 2.0 - fabs(given->cy - (size.height - 1) / 2.0);
    double slope = fmin(down / given->fy, across / given->fx * size.height / size.width);
    return fmin(fmax(floor(atan(slope) * 360 / M_PI * steps_a_degree), 1) / steps_a_degree, 179);
}

static void set_projection(const cli_options *options, clv_camera *camera)
{
    if (options->intrinsics.fx > 0 || options->fov > 0 || options->ortho != 0)
        camera->intrinsics = options->intrinsics;
    if (options->intrinsics.fx > 0) {
        camera->fov = fov_within(&options->intrinsics,
                                 (cli_size){(int)ceil(options->size.width / options->scale),
                                            (int)ceil(options->size.height / options->scale)});
        camera->ortho = 0;
    }
    if (options->fov > 0) {
        camera->fov = options->fov;
        camera->ortho = 0;
    }
    if (options->ortho != 0)
        camera->ortho = options->ortho;
    if (options->near_distance > 0)
        camera->near_distance = options->near_distance;
    if (options->far_distance > 0)
        camera->far_distance = options->far_distance;
    if (options->up.given)
        camera->up = options->up.value;
}

static double given_or(double given, double otherwise)
{
    return isnan(given) ? otherwise : given;
}

clv_framing cli_framing_of(const clv_scene *scene, const cli_options *options)
{
    clv_settings settings = clv_settings_default();
    if (options->side == CLI_UNSET)
        clv_settings_get(scene, &settings);
    clv_framing framing = clv_framing_default();
    framing.aspect = (double)options->size.width / options->size.height;
    framing.side = options->side == CLI_UNSET ? CLV_ISO : (clv_side)options->side;
    framing.azimuth = given_or(options->azimuth, settings.azimuth);
    framing.elevation = given_or(options->elevation, settings.elevation);
    framing.zoom = given_or(options->zoom, settings.zoom);
    return framing;
}

static bool frame_scene(const clv_scene *scene, const cli_options *options, clv_camera *camera,
                        clv_error *error)
{
    clv_framing framing = cli_framing_of(scene, options);
    // Over all the frames and not just those of the range, so that shards agree.
    framing.orbit = turn_of(options, options->frames - 1);
    framing.time = options->time;
    framing.seconds = time_of(options, options->frames - 1) - options->time;
    return clv_camera_frame(scene, &framing, camera, error);
}

bool cli_framed_bounds(const clv_scene *scene, double time, clv_vec3 *min, clv_vec3 *max)
{
    return clv_scene_strays(scene, time, min, max) > 0 || clv_scene_bounds(scene, time, min, max);
}

// With --eye alone, a level is seen in the direction of its start and all else towards its centre.
static void choose_target(const clv_scene *scene, const cli_options *options, bool keep_direction,
                          clv_camera *camera)
{
    clv_vec3 eye = options->eye.value, min, max;
    if (keep_direction)
        camera->target = (clv_vec3){eye.x + (camera->target.x - camera->eye.x),
                                    eye.y + (camera->target.y - camera->eye.y),
                                    eye.z + (camera->target.z - camera->eye.z)};
    else if (cli_framed_bounds(scene, options->time, &min, &max))
        camera->target = (clv_vec3){(min.x + max.x) / 2, (min.y + max.y) / 2, (min.z + max.z) / 2};
}

static bool same_point(clv_vec3 a, clv_vec3 b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z;
}

static bool choose_source(const clv_scene *scene, const cli_options *options,
                          const clv_settings *settings, clv_camera_id *id, clv_error *error)
{
    if (options->camera)
        return find_named(scene, CLV_CAMERAS, options->camera, id, error);
    bool framed = cli_asks_for_framing(options);
    bool placed = options->pose.given || (options->eye.given && options->target.given);
    *id = framed || placed ? CLV_NONE : main_camera(scene, settings);
    return true;
}

static bool choose_camera(const clv_scene *scene, const cli_options *options, cli_views *views,
                          clv_error *error)
{
    clv_settings settings = clv_settings_default();
    clv_settings_get(scene, &settings);
    clv_camera_id source;
    if (!choose_source(scene, options, &settings, &source, error))
        return false;
    if (options->up.given && same_point(options->up.value, (clv_vec3){0, 0, 0}))
        return cli_fail(error, "--up: 0,0,0 is not a direction");

    bool borrowed = source != CLV_NONE;
    bool moved = options->eye.given || options->target.given || options->up.given;
    bool new_projection = options->fov > 0 || options->ortho != 0 || options->near_distance > 0 ||
                          options->far_distance > 0 || options->intrinsics.fx > 0;
    views->camera = borrowed ? borrow_camera(scene, source) : clv_camera_default();
    views->scene_cameras = borrowed && !options->camera && !moved && !new_projection;
    clv_camera *camera = &views->camera;
    if (!borrowed && settings.is_level)
        camera->fov = LEVEL_FOV;
    if (borrowed && moved && !clv_camera_to_world(scene, options->time, camera, error))
        return false;
    set_projection(options, camera);

    views->is_framed = !borrowed && !options->eye.given && !options->pose.given;
    if (options->pose.given)
        return clv_camera_set_pose(camera, &options->pose.value, error);
    if (options->eye.given) {
        if (!options->target.given && (!borrowed || settings.is_level))
            choose_target(scene, options, borrowed, camera);
        camera->eye = options->eye.value;
    } else if (views->is_framed && !frame_scene(scene, options, camera, error)) {
        return false;
    }
    if (options->target.given)
        camera->target = options->target.value;
    if (same_point(camera->eye, camera->target))
        return cli_fail(error, "the camera looks at its own eye: eye and target are both %g,%g,%g",
                        camera->eye.x, camera->eye.y, camera->eye.z);
    return true;
}

bool cli_views_choose(const clv_scene *scene, const cli_options *options, cli_views *views,
                      clv_error *error)
{
    views->options = options;
    return choose_camera(scene, options, views, error) &&
           choose_layers(scene, options->layers, &views->layers, error);
}

bool cli_views_warn(const clv_scene *scene, const cli_views *views, clv_error *error)
{
    const cli_options *options = views->options;
    clv_vec3 min, max;
    uint64_t count = views->is_framed ? clv_scene_strays(scene, options->time, &min, &max) : 0;
    return count == 0 ||
           cli_warn(options, error, CLV_WARN_STRAYS,
                    "%s: the view leaves out %" PRIu64 " stray %s far from the rest, which spans "
                    "%g,%g,%g to %g,%g,%g (--eye and --target can look anywhere)",
                    options->inputs.items[0], count,
                    count == 1 ? "triangle, line or point" : "triangles, lines or points", min.x,
                    min.y, min.z, max.x, max.y, max.z);
}

clv_view cli_view_of_frame(const cli_views *views, int frame)
{
    const cli_options *options = views->options;
    clv_view view = clv_view_default();
    view.width = options->size.width;
    view.height = options->size.height;
    view.pixel_scale = (float)options->scale;
    view.point_size = (float)options->point_size;
    view.round_points = options->marker;
    view.samples = options->samples;
    view.shade = options->shade;
    view.exposure = (float)options->exposure;
    view.shadows = options->shadows;
    view.ground_shadow = options->ground_shadow;
    view.tonemap = options->tonemap;
    view.time = time_of(options, frame);
    view.orbit = turn_of(options, frame);
    view.camera = views->scene_cameras ? NULL : &views->camera;
    view.background = options->background.given ? &options->background.value : NULL;
    view.opacity = (float)options->opacity;
    view.cull = options->cull;
    view.filter = options->filter;
    view.sort = options->sort;
    view.isa = options->isa;
    view.no_fog = options->no_fog || views->is_framed;
    view.reference = options->reference;
    view.depth_prepass = options->depth_prepass;
    view.layers = views->layers;
    view.outline = (clv_outline){
        .edges = (clv_edges)options->edges,
        .color = options->edge_color.value,
        .width = (float)options->edge_width,
        .crease_angle = (float)options->crease_angle,
        .dash_hidden = options->dash_hidden,
        .lines_only = options->lines_only,
    };
    return view;
}
