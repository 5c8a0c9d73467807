// Places the environment and the scene's lights in a camera's view space.
#include "base/maths.h"
#include "frame/capture.h"
#include "scene/resolve.h"

// Far above white, and low enough that no sum of light overflows.
static const double most_light = 1e9;

// The studio -------------------------------------------------------------------------------------

typedef struct soft_box {
    clv_vec3 from;              // To the right, up, and back toward the viewer.
    double degrees, irradiance; // Its radius, and what leaves a white surface that faces it.
} soft_box;

// The room is brightest above and toward the viewer. So it is dark behind the model, and the rim of
// glass, which mirrors what is there, shows on a white page.
static const clv_vec3 room_zenith = {-0.15, 0.90, 0.41};
static const double room_darkest = 0.05, room_brightest = 0.47;

// A key light over the left shoulder, a fill from the right, and a rim light from above and behind.
static const soft_box soft_boxes[CLV_SOFT_BOXES] = {
    {{-0.45, 0.62, 0.64}, 27, 0.66},
    {{0.85, -0.10, 0.50}, 22, 0.16},
    {{0.45, 0.60, -0.66}, 20, 0.18},
};

static clv_vec3 turned(clv_vec3 direction, double angle)
{
    double sine = clv_sin_degrees(angle), cosine = clv_cos_degrees(angle);
    clv_vec3 from = clv_normalize(direction);
    return (clv_vec3){from.x * cosine + from.z * sine, from.y, from.z * cosine - from.x * sine};
}

static clv_sky_cap cap_of(const soft_box *part, double angle, double gain)
{
    double sine = clv_sin_degrees(part->degrees);
    double radiance = gain * part->irradiance / (sine * sine);
    return (clv_sky_cap){clv_narrow(clv_scale(turned(part->from, angle), 1 / sine)),
                         (float)(clv_cos_degrees(part->degrees) / sine), (float)(radiance / 2),
                         (float)(radiance * sine * sine * sine)};
}

// The studio moves with the camera, so it lights a model well from any side.
static clv_studio studio_of(double angle, double gain)
{
    double half_range = gain * (room_brightest - room_darkest) / 2;
    clv_studio studio = {.mean = (float)(gain * room_darkest + half_range),
                         .gradient = clv_narrow(clv_scale(turned(room_zenith, angle), half_range))};
    studio.glossy_mean = studio.mean;
    for (int i = 0; i < CLV_SOFT_BOXES; i++) {
        studio.soft_boxes[i] = cap_of(&soft_boxes[i], angle, gain);
        studio.glossy_mean += studio.soft_boxes[i].half_radiance;
    }
    return studio;
}

// A picture stands in the world: its y is the scene's up, and its x is as near the world's as can
// be.
static void place_picture(const clv_settings *settings, const clv_frustum *frustum,
                          float rows[3][3])
{
    clv_vec3 up = clv_normalize(settings->up);
    clv_vec3 z =
        clv_normalize(clv_cross(fabs(up.x) < 0.99 ? (clv_vec3){1, 0, 0} : (clv_vec3){0, 1, 0}, up));
    clv_vec3 x = clv_cross(up, z);
    double sine = clv_sin_degrees(settings->environment_angle);
    double cosine = clv_cos_degrees(settings->environment_angle);
    const clv_vec3 axes[3] = {clv_sub(clv_scale(x, cosine), clv_scale(z, sine)), up,
                              clv_add(clv_scale(z, cosine), clv_scale(x, sine))};
    for (int row = 0; row < 3; row++) {
        rows[row][0] = (float)clv_dot(axes[row], frustum->right);
        rows[row][1] = (float)clv_dot(axes[row], frustum->up);
        rows[row][2] = (float)-clv_dot(axes[row], frustum->forward);
    }
}

static double environment_gain(const clv_capture *job)
{
    return CLV_MIN((double)job->scene->settings.environment_intensity * job->view.exposure,
                   most_light);
}

// The scene's lights -----------------------------------------------------------------------------

static const double default_inner_share = 0.8;

static clv_placed_light place_light(const clv_capture *job, const clv_light *light,
                                    const clv_resolved_node *node)
{
    double inner = light->inner_angle < 0 ? light->angle * default_inner_share : light->inner_angle;
    double gain = CLV_MIN((double)light->intensity * job->view.exposure, FLT_MAX);
    clv_color color = light->color;
    return (clv_placed_light){
        .type = light->type,
        .position = clv_map_point(&node->to_world, light->position),
        .direction = clv_normalize(clv_map_direction(&node->to_world, light->direction)),
        .power = {clv_srgb_decode(color.r) * gain, clv_srgb_decode(color.g) * gain,
                  clv_srgb_decode(color.b) * gain},
        .range = light->range,
        .cos_outer = (float)clv_cos_degrees(light->angle),
        .cos_inner = (float)clv_cos_degrees(CLV_MIN(inner, light->angle)),
        .inverse_square = light->inverse_square,
        .layers = light->layers,
        .follows_eye = node->follows_eye};
}

static bool casts_shadows(const clv_view *view)
{
    return view->shade == CLV_SHADE_LIT && (view->shadows || view->ground_shadow);
}

// What stands behind or before the world, or moves with the eye, is no part of it.
static bool list_casters(const clv_capture *job)
{
    const clv_layers apart = clv_layer_bit(CLV_LAYER_BACKGROUND) | clv_layer_bit(CLV_LAYER_SKYBOX) |
                             clv_layer_bit(CLV_LAYER_UI);
    job->snapshot->up = clv_normalize(job->scene->settings.up);
    if (!clv_capture_deform_all(job, ~apart))
        return false;
    for (size_t i = 0; i < job->frame->objects.count; i++) {
        const clv_object *object = &job->frame->objects.items[i];
        clv_caster caster = {object->mesh, object->to_world, object->faces,
                             object->layers & ~apart};
        if (object->mesh->topology == CLV_POLYGONS && !object->screen && !object->follows_eye &&
            caster.layers && !clv_box_is_empty(object->mesh->bounds) &&
            !(clv_capture_hold(job, caster.mesh) &&
              clv_capture_push(job, &job->snapshot->casters, caster)))
            return false;
    }
    return true;
}

bool clv_capture_lights(const clv_capture *job)
{
    clv_resolver resolver;
    clv_resolver_start(&resolver, job->scene, job->view.time);
    for (size_t id = 0; id < job->scene->lights.count; id++) {
        const clv_light *light = &job->scene->lights.items[id];
        const clv_resolved_node *node =
            light->layers ? clv_resolve_node(&resolver, light->node) : NULL;
        if (!node || node->hidden || light->intensity == 0)
            continue;
        clv_placed_light placed = place_light(job, light, node);
        if (clv_is_finite(placed.position) && clv_is_finite(placed.direction) &&
            !clv_capture_push(job, &job->frame->lights, placed))
            return false;
    }
    return clv_capture_hold(job, job->scene->environment) &&
           (!casts_shadows(&job->view) || list_casters(job));
}

void clv_capture_ambient(const clv_capture *job, float light[3])
{
    const clv_frame *frame = job->frame;
    for (int channel = 0; channel < 3; channel++) {
        double power = job->scene->environment ? 0 : room_darkest * environment_gain(job);
        for (size_t i = 0; i < frame->lights.count; i++) {
            const clv_placed_light *placed = &frame->lights.items[i];
            if (placed->type == CLV_AMBIENT && !(job->layers_in_use[0] & ~placed->layers))
                power += placed->power[channel];
        }
        light[channel] = (float)clv_srgb_encode(CLV_MIN(power, most_light));
    }
}

static clv_view_light view_light_of(const clv_placed_light *light, const clv_frustum *frustum,
                                    double unit)
{
    clv_affine placement =
        clv_place_for_eye(clv_affine_identity(), light->follows_eye, frustum->eye);
    clv_affine to_view = clv_frustum_to_camera(frustum, &placement);
    double range = light->range * unit;
    clv_view_light placed = {
        .type = light->type,
        .position = clv_narrow(clv_scale(clv_map_point(&to_view, light->position), unit)),
        .toward_light = clv_narrow(clv_scale(clv_map_direction(&to_view, light->direction), -1)),
        .inverse_range_squared = range > 0 ? (float)CLV_MIN(1 / (range * range), FLT_MAX) : 0,
        .inverse_square = light->inverse_square && light->type != CLV_DIRECTIONAL,
        .cos_outer = light->cos_outer,
        .per_cos = 1 / CLV_MAX(light->cos_inner - light->cos_outer, 1e-6F)};
    for (int channel = 0; channel < 3; channel++)
        placed.power[channel] = (float)CLV_MIN(
            light->power[channel] * (placed.inverse_square ? unit * unit : 1), most_light);
    return placed;
}

static bool check_shadow_lights(const clv_capture *job, clv_layers seen)
{
    size_t count = 0;
    for (size_t i = 0; i < job->frame->lights.count; i++)
        count += job->frame->lights.items[i].type != CLV_AMBIENT &&
                 (job->frame->lights.items[i].layers & seen);
    return count <= CLV_MAX_SHADOW_LIGHTS ||
           clv_fail(job->error, CLV_ERROR_LIMIT,
                    "%zu lights are past the limit of %d that cast shadows", count,
                    CLV_MAX_SHADOW_LIGHTS);
}

bool clv_capture_illumination(const clv_capture *job, const clv_camera_pass *camera_pass,
                              clv_layers layers, clv_draw_pass *pass)
{
    if (job->view.shade != CLV_SHADE_LIT)
        return true;
    const clv_settings *settings = &job->scene->settings;
    clv_illumination *found = &pass->illumination;
    *found = (clv_illumination){.environment = job->scene->environment,
                                .environment_gain = (float)environment_gain(job),
                                .exposure = (float)CLV_MIN(job->view.exposure, most_light),
                                .unit = clv_unit_for(camera_pass->far_depth),
                                .casts_shadows = casts_shadows(&job->view),
                                .needs_positions = casts_shadows(&job->view),
                                .tonemap = job->view.tonemap};
    if (found->casts_shadows && !check_shadow_lights(job, camera_pass->layers))
        return false;
    if (found->environment)
        place_picture(settings, &camera_pass->frustum, found->to_environment);
    else
        found->studio = studio_of(settings->environment_angle, found->environment_gain);
    pass->first_light = (uint32_t)job->snapshot->lights.count;
    for (size_t i = 0; i < job->frame->lights.count; i++) {
        const clv_placed_light *light = &job->frame->lights.items[i];
        if (!(light->layers & layers))
            continue;
        for (int channel = 0; light->type == CLV_AMBIENT && channel < 3; channel++)
            found->ambient[channel] += (float)CLV_MIN(light->power[channel], most_light);
        found->has_ambient |= light->type == CLV_AMBIENT;
        if (light->type == CLV_AMBIENT)
            continue;
        found->light_count++;
        found->needs_positions |= light->type != CLV_DIRECTIONAL;
        if (!clv_capture_push(job, &job->snapshot->lights,
                              view_light_of(light, &camera_pass->frustum, found->unit)))
            return false;
    }
    return true;
}
