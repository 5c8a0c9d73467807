// How each pass is drawn: its projection, its shaders, and its dealings with the depth buffer.
#include "render/camera_plan.h"

#include <float.h>

static bool is_exact(clv_method method)
{
    return method == CLV_METHOD_TREES || method == CLV_METHOD_PER_PIXEL;
}

// With nothing between them, the two exact passes of a layer are one walk.
static bool can_join(const clv_draw_pass *first, const clv_draw_pass *second)
{
    return is_exact(first->method) && second->method == first->method &&
           second->layer == first->layer && second->screen == first->screen && first->opaque &&
           !first->translucent && second->translucent && !second->opaque;
}

// `depths` are the least and the greatest that anything in view has.
static clv_projection projection_of(const clv_frustum *frustum, const double depths[2])
{
    enum { DISTANT_VIEW_HEIGHTS = 256 };
    double far = depths[1], unit = clv_unit_for(far);
    double near_depth =
        clv_clamp(frustum->near_distance * unit, frustum->orthographic ? -1e30 : 1e-12, 1e30);
    // Floats are finest at the reference. In perspective, what lies beyond twice its depth would
    // lose digits.
    double least = frustum->orthographic ? depths[0] : CLV_MAX(depths[0], far / 2);
    double reference = clv_clamp(frustum->target_depth, CLV_MIN(least, far), far);
    double view_height = frustum->height / frustum->scale * (frustum->orthographic ? 1 : reference);
    return (clv_projection){.width = frustum->width,
                            .height = frustum->height,
                            .scale = frustum->scale,
                            .shear = frustum->shear,
                            .unit = unit,
                            .reference = reference * unit,
                            .near_depth = (float)near_depth,
                            .far_depth = (float)CLV_MIN(frustum->far_distance * unit, FLT_MAX),
                            .orthographic = frustum->orthographic,
                            .eye_is_distant = reference > DISTANT_VIEW_HEIGHTS * view_height};
}

static void start_plan(const clv_camera_plan *camera, clv_plan *plan, const clv_draw_pass *pass)
{
    const clv_camera_pass *camera_pass = camera->camera_pass;
    plan->context = camera->context;
    plan->kernels = camera->kernels;
    plan->snapshot = camera->snapshot;
    plan->pass = *pass;
    plan->joined_items = (clv_range){0, 0};
    plan->frustum = pass->screen ? clv_frustum_for_screen(camera_pass->frustum.width,
                                                          camera_pass->frustum.height)
                                 : camera_pass->frustum;
    const double depths[2] = {camera_pass->near_depth, camera_pass->far_depth};
    plan->projection =
        projection_of(&plan->frustum, pass->screen ? (double[]){0, CLV_MAX_IMAGE_SIDE} : depths);
    plan->cull_frustum =
        camera_pass->has_cull_frustum && !pass->screen ? &camera_pass->cull_frustum : NULL;
    if (plan->cull_frustum)
        plan->cull_projection = projection_of(plan->cull_frustum, depths);
    plan->steps.count = plan->clip_planes.count = 0;
}

// Shaders ----------------------------------------------------------------------------------------

static void find_texture(const clv_camera_plan *camera, clv_texture_map *map)
{
    if (map->source == CLV_TEXELS_CAMERA) {
        map->source = CLV_TEXELS_STORED;
        map->texture = camera->textures[map->camera_pass];
    }
}

// Only a cut-out keeps its texture, for its holes.
static void make_debug_shading(clv_shading *shading, clv_shade shade)
{
    shading->color = (clv_color){1, 1, 1, shading->color.a};
    shading->emissive = (clv_color){0, 0, 0, 0};
    shading->vertex_colors = shading->linear_colors = false;
    shading->blend = CLV_BLEND_OVER;
    shading->detail_count = 0;
    shading->is_sky = false;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        if (slot != CLV_SLOT_COLOR || shading->alpha != CLV_ALPHA_CUTOUT)
            shading->maps[slot].source = CLV_TEXELS_NONE;
    if (shade != CLV_SHADE_FRAGMENTS || shading->lighting != CLV_LIGHTING_HEADLIGHT)
        shading->lighting = CLV_LIGHTING_NONE;
    if (shade == CLV_SHADE_OVERDRAW) {
        // Red is full at 8 layers, green at 16 and blue at 32.
        *shading = (clv_shading){.color = {32 / 255.0F, 16 / 255.0F, 8 / 255.0F, 1},
                                 .alpha = CLV_ALPHA_IGNORE,
                                 .blend = CLV_BLEND_ADD,
                                 .translucent = true};
    }
}

// Fog lies only between the eye and what shares its depth. Light that adds fades to nothing in it,
// and a filter to white.
static clv_fog fog_of(const clv_plan *plan, const clv_shading *shading)
{
    const clv_snapshot *snapshot = plan->snapshot;
    if (snapshot->fog_density == 0 || plan->projection.orthographic ||
        plan->pass.depth_role != CLV_DEPTH_SHARED)
        return (clv_fog){0};
    clv_color color = shading->blend == CLV_BLEND_ADD        ? (clv_color){0}
                      : shading->blend == CLV_BLEND_MULTIPLY ? (clv_color){1, 1, 1, 1}
                                                             : snapshot->fog_color;
    color.a = 1;
    double thickness = snapshot->fog_density * plan->projection.reference / plan->projection.unit;
    return shading->is_sky ? (clv_fog){0, snapshot->sky_fog, color}
                           : (clv_fog){(float)CLV_MIN(thickness, 1e15), 0, color};
}

static void set_sky(const clv_plan *plan, clv_shader *shader)
{
    const clv_frustum *frustum = &plan->frustum;
    shader->sky = &plan->snapshot->skies.items[shader->shading.sky];
    for (int i = 0; i < 3; i++) {
        clv_vec3 axis = clv_widen(shader->sky->axes[i]);
        shader->sky_axes[i] =
            clv_narrow((clv_vec3){clv_dot(axis, frustum->right), clv_dot(axis, frustum->up),
                                  -clv_dot(axis, frustum->forward)});
    }
}

static clv_shader shader_of(const clv_camera_plan *camera, const clv_plan *plan,
                            clv_shading shading)
{
    const clv_draw_pass *pass = &plan->pass;
    clv_shade shade = camera->snapshot->view.shade;
    clv_shader shader = {.paints = shading.translucent ? pass->translucent : pass->opaque};
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        find_texture(camera, &shading.maps[slot]);
    if (shade >= CLV_SHADE_FRAGMENTS)
        make_debug_shading(&shading, shade);
    shader.shading = shading;
    shader.details = clv_details_of(camera->snapshot, &shading);
    shader.fog = fog_of(plan, &shading);
    if (shading.is_sky)
        set_sky(plan, &shader);
    shader.needs =
        clv_shader_needs(&shader, shade == CLV_SHADE_FRAGMENTS || shade == CLV_SHADE_ORDER);
    if (shading.lighting == CLV_LIGHTING_LIGHTS && pass->illumination.needs_positions)
        shader.needs |= CLV_NEEDS_DEPTH;
    if (shading.adds_lights && (pass->illumination.light_count || pass->illumination.has_ambient))
        shader.needs |= CLV_NEEDS_NORMALS | CLV_NEEDS_DEPTH;
    // A layer's opaque surfaces hide its translucent ones by their place in the walk.
    shader.hides =
        is_exact(pass->method) && !shading.translucent && (shader.paints || !camera->painter_only);
    if (shader.paints && pass->depth_role == CLV_DEPTH_BEHIND)
        shader.test = CLV_TEST_VACANT;
    if (shader.paints && pass->depth_role == CLV_DEPTH_SHARED) {
        shader.test = shading.depth_test ? CLV_TEST_NEARER : CLV_TEST_NONE;
        shader.writes_depth = shading.depth_write;
    }
    return shader;
}

static bool make_shaders(const clv_camera_plan *camera, clv_plan *plan)
{
    const clv_snapshot *snapshot = camera->snapshot;
    if (!clv_array_resize(camera->context, &plan->shaders, snapshot->shadings.count))
        return false;
    for (size_t i = 0; i < snapshot->shadings.count; i++)
        plan->shaders.items[i] = shader_of(camera, plan, snapshot->shadings.items[i]);
    plan->rules = (clv_pass_rules){.projection = &plan->projection,
                                   .shaders = plan->shaders.items,
                                   .illumination = clv_illumination_of(snapshot, &plan->pass)};
    if (plan->pass.illumination.casts_shadows)
        plan->rules.illumination.shadows = clv_shadows_of(camera->shadows, &plan->pass);
    return true;
}

// Depth ------------------------------------------------------------------------------------------

// What is true of any of the shaders that a pass has geometry for.
typedef struct traits {
    bool tests, skips_test, writes, reads_depth;
    bool hides, only_hides, translucent, costly, costly_occluder;
} traits;

static traits traits_of(const clv_plan *plan)
{
    traits found = {0};
    for (size_t i = 0; i < 2 * plan->parts.count; i++) {
        uint32_t index = plan->parts.items[i / 2].faces.sides[i % 2];
        if (index == CLV_NONE)
            continue;
        const clv_shader *shader = &plan->shaders.items[index];
        found.tests |= shader->test != CLV_TEST_NONE;
        found.skips_test |= shader->test != CLV_TEST_NEARER;
        found.writes |= shader->writes_depth;
        found.reads_depth |= clv_shading_reads(&shader->shading, CLV_TEXELS_DEPTH);
        found.hides |= shader->hides;
        found.only_hides |= !shader->paints;
        found.translucent |= shader->shading.translucent;
        bool costly = (shader->needs & ~(uint32_t)(CLV_NEEDS_WEIGHTS | CLV_NEEDS_HEADLIGHT)) != 0;
        found.costly |= costly;
        found.costly_occluder |= costly && shader->hides;
    }
    return found;
}

// Depth is written only if something will read it, and tested only if something has written it.
static void drop_needless_depth(clv_camera_plan *camera)
{
    bool read_later = false, written = false;
    for (clv_plan *plan = camera->plans + camera->plan_count; plan-- > camera->plans;) {
        traits found = traits_of(plan);
        bool buffered = !is_exact(plan->pass.method);
        plan->rules.writes_depth = found.writes && (read_later || (buffered && found.tests));
        read_later |= found.tests || found.reads_depth;
    }
    for (clv_plan *plan = camera->plans; plan < camera->plans + camera->plan_count; plan++) {
        bool buffered = !is_exact(plan->pass.method);
        plan->rules.tests_depth =
            traits_of(plan).tests && (written || (buffered && plan->rules.writes_depth));
        written |= plan->rules.writes_depth;
        for (size_t i = 0; i < plan->shaders.count; i++) {
            clv_shader *shader = &plan->shaders.items[i];
            shader->test = plan->rules.tests_depth ? shader->test : CLV_TEST_NONE;
            shader->writes_depth &= plan->rules.writes_depth;
            // Behind an opaque surface that writes no depth, others must still write theirs.
            shader->hides &= shader->writes_depth || !plan->rules.writes_depth || !shader->paints;
        }
    }
    camera->framebuffer.has_depth = written;
}

static void choose_procedure(const clv_camera_plan *camera, clv_plan *plan)
{
    traits found = traits_of(plan);
    clv_pass_rules *rules = &plan->rules;
    rules->has_occluders = found.hides;
    if (plan->pass.method == CLV_METHOD_PER_PIXEL) {
        rules->procedure = CLV_PER_SAMPLE;
        rules->culls = !camera->reference;
        rules->defers_shading = found.costly_occluder && !camera->reference;
        return;
    }
    if (plan->pass.method == CLV_METHOD_TREES) {
        bool worthwhile = found.hides && !camera->reference;
        rules->procedure = worthwhile || found.only_hides ? CLV_NEAR_FIRST : CLV_FAR_FIRST;
        rules->culls = worthwhile;
        return;
    }
    bool shades_once = !found.translucent && !camera->reference && rules->tests_depth &&
                       (found.costly || camera->snapshot->view.depth_prepass);
    rules->procedure = shades_once ? CLV_DEPTH_FIRST : CLV_DEPTH_BUFFERED;
    rules->culls = rules->tests_depth && !found.skips_test && !camera->reference;
}

bool clv_plan_states(clv_camera_plan *camera)
{
    clv_range range = camera->camera_pass->passes;
    camera->plan_count = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const clv_draw_pass *pass = &camera->snapshot->passes.items[range.first + i];
        clv_plan *plan = &camera->plans[camera->plan_count++];
        start_plan(camera, plan, pass);
        if (!pass->screen)
            camera->framebuffer.projection = &plan->projection;
        if (i + 1 < range.count && can_join(pass, pass + 1)) {
            plan->pass.translucent = true;
            plan->joined_items = pass[1].items;
            i++;
        }
        if (!make_shaders(camera, plan) || !clv_plan_place(plan))
            return false;
    }
    drop_needless_depth(camera);
    for (uint32_t i = 0; i < camera->plan_count; i++)
        choose_procedure(camera, &camera->plans[i]);
    return true;
}
