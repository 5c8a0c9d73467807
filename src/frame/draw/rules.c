// How each pass is drawn: its optics, its shaders, and its dealings with the depth buffer.
#include "frame/draw/stage.h"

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
static clv_optics optics_of(const clv_lens *lens, const double depths[2])
{
    enum { DISTANT_VIEW_HEIGHTS = 256 };
    double far = depths[1], unit = far > 1e-30 && far < 1e30 ? 1 / far : 1;
    double near_depth =
        clv_clamp(lens->near_distance * unit, lens->orthographic ? -1e30 : 1e-12, 1e30);
    // Floats are finest at the reference. In perspective, what lies beyond twice its depth would
    // lose digits.
    double least = lens->orthographic ? depths[0] : CLV_MAX(depths[0], far / 2);
    double reference = clv_clamp(lens->target_depth, CLV_MIN(least, far), far);
    double view_height = lens->height / lens->scale * (lens->orthographic ? 1 : reference);
    return (clv_optics){.width = lens->width,
                        .height = lens->height,
                        .scale = lens->scale,
                        .unit = unit,
                        .reference = reference * unit,
                        .near_depth = (float)near_depth,
                        .orthographic = lens->orthographic,
                        .eye_is_distant = reference > DISTANT_VIEW_HEIGHTS * view_height};
}

static void start_plan(const clv_stage *stage, clv_plan *plan, const clv_draw_pass *pass)
{
    const clv_shot *shot = stage->shot;
    plan->context = stage->context;
    plan->kernels = stage->kernels;
    plan->snapshot = stage->snapshot;
    plan->pass = *pass;
    plan->joined_items = (clv_range){0, 0};
    plan->lens =
        pass->screen ? clv_lens_for_screen(shot->lens.width, shot->lens.height) : shot->lens;
    const double depths[2] = {shot->near_depth, shot->far_depth};
    plan->optics =
        optics_of(&plan->lens, pass->screen ? (double[]){0, CLV_MAX_IMAGE_SIDE} : depths);
    plan->cull_lens = shot->has_cull_lens && !pass->screen ? &shot->cull_lens : NULL;
    if (plan->cull_lens)
        plan->cull_optics = optics_of(plan->cull_lens, depths);
    plan->steps.count = plan->limits.count = 0;
}

// Shaders ----------------------------------------------------------------------------------------

static void find_texture(const clv_stage *stage, clv_paint_map *map)
{
    if (map->source == CLV_TEXELS_CAMERA) {
        map->source = CLV_TEXELS_STORED;
        map->texture = stage->textures[map->shot];
    }
}

// Only a cut-out keeps its texture, for its holes.
static void make_debug_paint(clv_paint *paint, clv_shade shade)
{
    paint->color = (clv_color){1, 1, 1, paint->color.a};
    paint->emissive = (clv_color){0, 0, 0, 0};
    paint->emissive_texture.source = CLV_TEXELS_NONE;
    paint->vertex_colors = false;
    paint->blend = CLV_BLEND_OVER;
    if (paint->alpha != CLV_ALPHA_CUTOUT)
        paint->texture.source = CLV_TEXELS_NONE;
    if (shade != CLV_SHADE_FRAGMENTS || paint->lighting != CLV_LIGHTING_HEADLIGHT)
        paint->lighting = CLV_LIGHTING_NONE;
    if (shade == CLV_SHADE_OVERDRAW) {
        // Red is full at 8 layers, green at 16 and blue at 32.
        *paint = (clv_paint){.color = {32 / 255.0F, 16 / 255.0F, 8 / 255.0F, 1},
                             .alpha = CLV_ALPHA_IGNORE,
                             .blend = CLV_BLEND_ADD,
                             .translucent = true};
    }
}

static clv_shader shader_of(const clv_stage *stage, const clv_draw_pass *pass, clv_paint paint)
{
    clv_shade shade = stage->snapshot->view.shade;
    clv_shader shader = {.paints = paint.translucent ? pass->translucent : pass->opaque};
    find_texture(stage, &paint.texture);
    find_texture(stage, &paint.emissive_texture);
    find_texture(stage, &paint.lightmap);
    if (shade >= CLV_SHADE_FRAGMENTS)
        make_debug_paint(&paint, shade);
    shader.paint = paint;
    shader.needs =
        clv_paint_needs(&paint, shade == CLV_SHADE_FRAGMENTS || shade == CLV_SHADE_ORDER);
    // A layer's opaque surfaces hide its translucent ones by their place in the walk.
    shader.hides =
        is_exact(pass->method) && !paint.translucent && (shader.paints || !stage->painter_only);
    if (shader.paints && pass->depth_role == CLV_DEPTH_BEHIND)
        shader.test = CLV_TEST_VACANT;
    if (shader.paints && pass->depth_role == CLV_DEPTH_SHARED) {
        shader.test = paint.depth_test ? CLV_TEST_NEARER : CLV_TEST_NONE;
        shader.writes_depth = paint.depth_write;
    }
    return shader;
}

static bool make_shaders(const clv_stage *stage, clv_plan *plan)
{
    const clv_snapshot *snapshot = stage->snapshot;
    if (!clv_array_resize(stage->context, &plan->shaders, snapshot->paints.count) ||
        !clv_array_resize(stage->context, &plan->beams, plan->pass.lamps.count))
        return false;
    for (size_t i = 0; i < snapshot->paints.count; i++)
        plan->shaders.items[i] = shader_of(stage, &plan->pass, snapshot->paints.items[i]);
    clv_affine in_place = clv_affine_identity(), to_view = clv_lens_to_view(&plan->lens, &in_place);
    for (uint32_t i = 0; i < plan->pass.lamps.count; i++)
        plan->beams.items[i] = clv_beam_of(&snapshot->lamps.items[plan->pass.lamps.first + i],
                                           &to_view, plan->optics.unit);
    plan->rules = (clv_pass_rules){.optics = &plan->optics,
                                   .shaders = plan->shaders.items,
                                   .beams = plan->beams.items,
                                   .beam_count = plan->pass.lamps.count};
    return true;
}

// Depth ------------------------------------------------------------------------------------------

// What is true of any of the shaders that a pass has geometry for.
typedef struct traits {
    bool tests, skips_test, writes, reads_depth;
    bool hides, only_hides, translucent, costly;
} traits;

static traits traits_of(const clv_plan *plan)
{
    traits found = {0};
    for (size_t i = 0; i < 2 * plan->parts.count; i++) {
        uint32_t index = plan->parts.items[i / 2].look.sides[i % 2];
        if (index == CLV_NONE)
            continue;
        const clv_shader *shader = &plan->shaders.items[index];
        found.tests |= shader->test != CLV_TEST_NONE;
        found.skips_test |= shader->test != CLV_TEST_NEARER;
        found.writes |= shader->writes_depth;
        found.reads_depth |= shader->paint.texture.source == CLV_TEXELS_DEPTH ||
                             shader->paint.emissive_texture.source == CLV_TEXELS_DEPTH;
        found.hides |= shader->hides;
        found.only_hides |= !shader->paints;
        found.translucent |= shader->paint.translucent;
        found.costly |= (shader->needs & ~(uint32_t)(CLV_NEEDS_WEIGHTS | CLV_NEEDS_HEADLIGHT)) != 0;
    }
    return found;
}

// Depth is written only if something will read it, and tested only if something has written it.
static void drop_needless_depth(clv_stage *stage)
{
    bool read_later = false, written = false;
    for (clv_plan *plan = stage->plans + stage->plan_count; plan-- > stage->plans;) {
        traits found = traits_of(plan);
        bool buffered = !is_exact(plan->pass.method);
        plan->rules.writes_depth = found.writes && (read_later || (buffered && found.tests));
        read_later |= found.tests || found.reads_depth;
    }
    for (clv_plan *plan = stage->plans; plan < stage->plans + stage->plan_count; plan++) {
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
    stage->canvas.has_depth = written;
}

static void choose_procedure(const clv_stage *stage, clv_plan *plan)
{
    traits found = traits_of(plan);
    clv_pass_rules *rules = &plan->rules;
    rules->has_occluders = found.hides;
    if (plan->pass.method == CLV_METHOD_PER_PIXEL) {
        rules->procedure = CLV_PER_SAMPLE;
        rules->culls = !stage->reference;
        rules->defers_shading = found.costly && !stage->reference;
        return;
    }
    if (plan->pass.method == CLV_METHOD_TREES) {
        bool worthwhile = found.hides && !stage->reference;
        rules->procedure = worthwhile || found.only_hides ? CLV_NEAR_FIRST : CLV_FAR_FIRST;
        rules->culls = worthwhile;
        return;
    }
    bool shades_once = !found.translucent && !stage->reference && rules->tests_depth &&
                       (found.costly || stage->snapshot->view.depth_prepass);
    rules->procedure = shades_once ? CLV_DEPTH_FIRST : CLV_DEPTH_BUFFERED;
    rules->culls = rules->tests_depth && !found.skips_test && !stage->reference;
}

bool clv_stage_rule(clv_stage *stage)
{
    clv_range range = stage->shot->passes;
    stage->plan_count = 0;
    for (uint32_t i = 0; i < range.count; i++) {
        const clv_draw_pass *pass = &stage->snapshot->passes.items[range.first + i];
        clv_plan *plan = &stage->plans[stage->plan_count++];
        start_plan(stage, plan, pass);
        if (!pass->screen)
            stage->canvas.optics = &plan->optics;
        if (i + 1 < range.count && can_join(pass, pass + 1)) {
            plan->pass.translucent = true;
            plan->joined_items = pass[1].items;
            i++;
        }
        if (!make_shaders(stage, plan) || !clv_plan_place(plan))
            return false;
    }
    drop_needless_depth(stage);
    for (uint32_t i = 0; i < stage->plan_count; i++)
        choose_procedure(stage, &stage->plans[i]);
    return true;
}
