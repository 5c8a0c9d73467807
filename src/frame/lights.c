// Places the scene's lights in the world, or supplies a rig for a scene that has none.
#include "base/maths.h"
#include "frame/capture.h"
#include "scene/resolve.h"

// A key light over the left shoulder, a cool fill from the right, and a rim from above and behind.
// Their sum stays below 1, so a white model keeps its shape on a white background.
static const struct {
    clv_vec3 from; // To the right, up, and back toward the viewer.
    clv_light_type type;
    float power[3];
} rig[] = {
    {{0, 0, 1}, CLV_AMBIENT, {0.14F, 0.14F, 0.15F}},
    {{-0.45, 0.62, 0.64}, CLV_DIRECTIONAL, {0.73F, 0.72F, 0.70F}},
    {{0.80, -0.15, 0.45}, CLV_DIRECTIONAL, {0.20F, 0.21F, 0.24F}},
    {{0.45, 0.60, -0.66}, CLV_DIRECTIONAL, {0.24F, 0.24F, 0.24F}},
};

static const double default_inner_share = 0.8;

static clv_world_light world_light_for(const clv_light *light, const clv_affine *to_world)
{
    double inner = light->inner_angle < 0 ? light->angle * default_inner_share : light->inner_angle;
    clv_color color = light->color;
    return (clv_world_light){
        .type = light->type,
        .position = clv_map_point(to_world, light->position),
        .direction = clv_normalize(clv_map_direction(to_world, light->direction)),
        .power = {color.r * color.r * light->intensity, color.g * color.g * light->intensity,
                  color.b * color.b * light->intensity},
        .range = light->range,
        .cos_outer = (float)clv_cos_degrees(light->angle),
        .cos_inner = (float)clv_cos_degrees(CLV_MIN(inner, light->angle)),
        .inverse_square = light->inverse_square};
}

static clv_placed_light place_light(clv_resolver *resolver, const clv_light *light)
{
    const clv_resolved_node *node = clv_resolve_node(resolver, light->node);
    clv_placed_light placed = {world_light_for(light, &node->to_world), light->layers,
                               node->follows_eye};
    if (node->hidden || !clv_is_finite(placed.world_light.position) ||
        !clv_is_finite(placed.world_light.direction))
        placed.layers = 0;
    return placed;
}

// A light that is hidden is listed with no layers, so that switching it off brings no rig.
bool clv_capture_lights(const clv_capture *job)
{
    clv_resolver resolver;
    clv_resolver_start(&resolver, job->scene, job->view.time);
    for (size_t id = 0; id < job->scene->lights.count; id++) {
        const clv_light *light = &job->scene->lights.items[id];
        if (light->layers &&
            !clv_capture_push(job, &job->frame->lights, place_light(&resolver, light)))
            return false;
    }
    return true;
}

void clv_capture_ambient(const clv_capture *job, float light[3])
{
    const clv_frame *frame = job->frame;
    for (int channel = 0; channel < 3; channel++) {
        float power = frame->lights.count ? 0 : rig[0].power[channel];
        for (size_t i = 0; i < frame->lights.count; i++) {
            const clv_placed_light *placed = &frame->lights.items[i];
            if (placed->world_light.type == CLV_AMBIENT &&
                !(job->layers_in_use[0] & ~placed->layers))
                power += placed->world_light.power[channel];
        }
        light[channel] = sqrtf(power);
    }
}

static bool add_rig(const clv_capture *job, const clv_frustum *frustum)
{
    for (size_t i = 0; i < CLV_COUNT_OF(rig); i++) {
        clv_vec3 from = rig[i].from;
        clv_vec3 across =
            clv_add(clv_scale(frustum->right, from.x), clv_scale(frustum->up, from.y));
        clv_vec3 direction = clv_normalize(clv_sub(clv_scale(frustum->forward, from.z), across));
        clv_world_light world_light = {.type = rig[i].type, .direction = direction};
        memcpy(world_light.power, rig[i].power, sizeof world_light.power);
        if (!clv_capture_push(job, &job->snapshot->lights, world_light))
            return false;
    }
    return true;
}

static bool add_lights(const clv_capture *job, const clv_frustum *frustum, clv_layers layers)
{
    for (size_t i = 0; i < job->frame->lights.count; i++) {
        clv_placed_light light = job->frame->lights.items[i];
        if (light.follows_eye)
            light.world_light.position = clv_add(light.world_light.position, frustum->eye);
        if ((light.layers & layers) &&
            !clv_capture_push(job, &job->snapshot->lights, light.world_light))
            return false;
    }
    return true;
}

bool clv_capture_pass_lights(const clv_capture *job, const clv_frustum *frustum, clv_layers layers,
                             clv_range *lights)
{
    uint32_t first = (uint32_t)job->snapshot->lights.count;
    bool added =
        job->view.shade != CLV_SHADE_LIT ||
        (job->frame->lights.count ? add_lights(job, frustum, layers) : add_rig(job, frustum));
    *lights = clv_range_since(&job->snapshot->lights, first);
    return added;
}
