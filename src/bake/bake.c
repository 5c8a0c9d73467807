// Running the steps of a bake on every thread.
#include "bake/baker.h"
#include "base/context.h"
#include "base/pool.h"
#include "scene/texture_effect.h"

#include <cleave/bake.h>

typedef void run_work(const clv_baker *baker, clv_texel_run run);

typedef struct bake_pass {
    const clv_baker *baker;
    run_work *work;
    double from, to; // Its share of the progress.
    atomic_bool is_cancelled;
} bake_pass;

static size_t job_count(const clv_baker *baker)
{
    return (baker->owned_count + CLV_RUN_TEXELS - 1) / CLV_RUN_TEXELS;
}

// A draft measures one of a run's texels in each square of this side, and copies it to the rest.
enum { DRAFT_SIDE = 3, DRAFT_GATHER_SIDE = 8 };

static void draft_run(const clv_baker *baker, run_work *work, clv_texel_run run)
{
    uint32_t side = work == clv_bake_direct ? DRAFT_SIDE : DRAFT_GATHER_SIDE;
    uint32_t width = baker->level->width, squares[CLV_RUN_TEXELS], sources[CLV_RUN_TEXELS];
    uint64_t measured[CLV_RUN_TEXELS];
    clv_texel_run few = {run.triangle, 0, measured};
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t texel = (uint32_t)run.texels[i], known = 0;
        squares[few.count] = texel / width / side * width + texel % width / side;
        while (squares[known] != squares[few.count])
            known++;
        // One that shows stands for its square better than one beyond the triangle's edge.
        if (known == few.count ||
            baker->texels[texel].distance < baker->texels[(uint32_t)measured[known]].distance)
            measured[known] = run.texels[i];
        few.count += known == few.count;
        sources[i] = known;
    }
    work(baker, few);
    for (uint32_t i = 0; i < run.count; i++) {
        uint32_t source = (uint32_t)measured[sources[i]], target = (uint32_t)run.texels[i];
        const clv_texel *from = &baker->texels[source];
        clv_texel *to = &baker->texels[target];
        if (work == clv_bake_direct) {
            to->direct = from->direct;
            to->least = from->least;
            if (baker->bouncing)
                baker->bouncing[target] = baker->bouncing[source];
        } else {
            to->gathered = from->gathered;
            to->openness = from->openness;
        }
    }
}

static bool report(const clv_baker *baker, double done)
{
    return clv_progress(baker->context, baker->is_draft ? "drafting light" : "baking light", done);
}

static void run_job(void *data, size_t index, int worker)
{
    bake_pass *self = data;
    const clv_baker *baker = self->baker;
    double done = self->from + (self->to - self->from) * (double)index / (double)job_count(baker);
    if (worker == 0 && !report(baker, done))
        self->is_cancelled = true;
    size_t next = index * CLV_RUN_TEXELS, end = CLV_MIN(next + CLV_RUN_TEXELS, baker->owned_count);
    while (next < end && !self->is_cancelled) {
        clv_texel_run run = {(uint32_t)(baker->owned[next] >> 32), 0, &baker->owned[next]};
        for (; next < end && baker->owned[next] >> 32 == run.triangle; next++)
            run.count++;
        if (baker->is_draft)
            draft_run(baker, self->work, run);
        else
            self->work(baker, run);
    }
}

static bool run_pass(const clv_baker *baker, run_work *work, double from, double to)
{
    bake_pass self = {baker, work, from, to, false};
    clv_parallel_for(baker->context, job_count(baker), run_job, &self);
    return !self.is_cancelled && report(baker, to);
}

static size_t texel_count_of(const clv_baker *baker)
{
    return (size_t)baker->level->width * baker->level->height;
}

// Each bounce after the first passes on what the one before it gathered.
static bool gather_light(const clv_baker *baker, double from, double to)
{
    uint32_t passes = baker->bounced ? 1 + baker->level->more_bounces : 1;
    double step = (to - from) / passes;
    for (uint32_t pass = 0; pass < passes; pass++) {
        for (size_t i = 0; baker->bounced && i < texel_count_of(baker); i++)
            baker->bounced[i] = pass ? baker->texels[i].gathered : (clv_vec3f){0, 0, 0};
        if (!run_pass(baker, clv_bake_indirect, from + pass * step, from + (pass + 1) * step))
            return false;
    }
    return true;
}

static bool gathers_light(const clv_level *level)
{
    return level->bounce > 0 || clv_peak(clv_widen(level->skylight)) > 0 ||
           clv_peak(clv_widen(level->groundlight)) > 0;
}

// Sets up what only some levels need. False when memory runs out.
static bool plan_passes(clv_baker *baker)
{
    const clv_level *level = baker->level;
    bool has_dirt = level->dirt > 0 || level->minimum_dirt > 0, scales_bounce = false;
    baker->dirt_comes_first = has_dirt && (level->dirt_angle > 0 || !gathers_light(level));
    for (uint32_t i = 0; i < level->light_count; i++) {
        const clv_light_options *own = &level->light_options[i];
        scales_bounce |= own->bounce != 1;
        baker->dirt_comes_first |=
            own->dirt != level->dirt ||
            (own->dirt > 0 && (own->dirt_gain != level->dirt_gain || own->dirt_end > 0));
    }
    size_t count = texel_count_of(baker);
    return !(level->bounce > 0) ||
           ((!scales_bounce ||
             (baker->bouncing = clv_alloc_zero(baker->context, count, sizeof(clv_vec3f)))) &&
            (!level->more_bounces || baker->is_draft ||
             (baker->bounced = clv_alloc(baker->context, count, sizeof(clv_vec3f)))));
}

static bool measure_light(clv_baker *baker, clv_error *error)
{
    bool gathers = gathers_light(baker->level);
    double start = baker->dirt_comes_first ? 0.25 : 0, end = gathers ? (start + 1) / 2 : 1;
    double middle = (start + end) / 2;
    clv_bake_aim_hemisphere(baker, baker->level->dirt_angle);
    bool ok = !baker->dirt_comes_first || run_pass(baker, clv_bake_occlusion, 0, start);
    clv_bake_aim_hemisphere(baker, 0);
    return (ok && run_pass(baker, clv_bake_direct, start, middle) &&
            (baker->is_draft || run_pass(baker, clv_bake_soften, middle, end)) &&
            (!gathers || gather_light(baker, end, 1))) ||
           clv_fail(error, CLV_ERROR_CANCELLED, "baking was cancelled");
}

// Light styles -----------------------------------------------------------------------------------

// What a level's light comes to.
typedef struct baked_light {
    clv_image steady, styled;   // The second is the first with one style.
    clv_vec3f *steady_direct;   // By texel.
    clv_vec3f *steady_gathered; // Likewise, or NULL unless styles bounce.
    CLV_ARRAY(clv_styled_light) entries;
    uint8_t *is_listed; // By texel: it has an entry for its steady light.
} baked_light;

// A style adds the difference that its lamps make to the picture.
static bool list_differences(const clv_baker *baker, baked_light *light, size_t texel_count)
{
    for (uint32_t i = 0; i < texel_count; i++) {
        const uint8_t *steady = &light->steady.pixels[(size_t)4 * i];
        clv_styled_light entry = {i, {0}, baker->style}, rest = {i, {0}, 0};
        for (int k = 0; k < 3; k++) {
            entry.color[k] =
                (uint8_t)CLV_MAX(light->styled.pixels[(size_t)4 * i + k] - steady[k], 0);
            rest.color[k] = steady[k];
        }
        if (!(entry.color[0] | entry.color[1] | entry.color[2]))
            continue;
        if (!clv_array_push(baker->context, &light->entries, entry) ||
            (!light->is_listed[i] && !clv_array_push(baker->context, &light->entries, rest)))
            return false;
        light->is_listed[i] = true;
    }
    return true;
}

static bool bake_style(clv_baker *baker, baked_light *light, size_t texel_count, clv_error *error)
{
    if (!run_pass(baker, clv_bake_direct, 1, 1) || !run_pass(baker, clv_bake_soften, 1, 1) ||
        (light->steady_gathered && !gather_light(baker, 1, 1)))
        return clv_fail(error, CLV_ERROR_CANCELLED, "baking was cancelled");
    for (size_t i = 0; i < texel_count; i++) {
        clv_texel *texel = &baker->texels[i];
        texel->is_styled = light->steady_gathered || clv_peak(clv_widen(texel->direct)) > 0;
        texel->direct =
            clv_narrow(clv_add(clv_widen(texel->direct), clv_widen(light->steady_direct[i])));
        if (light->steady_gathered)
            texel->gathered = clv_narrow(
                clv_add(clv_widen(texel->gathered), clv_widen(light->steady_gathered[i])));
    }
    memcpy(light->styled.pixels, light->steady.pixels, 4 * texel_count);
    clv_bake_encode(baker, &light->styled);
    return list_differences(baker, light, texel_count) || clv_fail_memory(error);
}

static bool bake_styles(clv_baker *baker, baked_light *light, clv_error *error)
{
    const clv_level *level = baker->level;
    size_t count = texel_count_of(baker);
    bool bounces = level->styles_bounce && level->bounce > 0;
    light->steady_gathered = bounces ? clv_alloc(baker->context, count, sizeof(clv_vec3f)) : NULL;
    light->steady_direct = clv_alloc(baker->context, count, sizeof *light->steady_direct);
    light->is_listed = clv_alloc_zero(baker->context, count, 1);
    if (!light->steady_direct || !light->is_listed || (bounces && !light->steady_gathered))
        return clv_fail_memory(error);
    for (size_t i = 0; i < count; i++) {
        light->steady_direct[i] = baker->texels[i].direct;
        if (bounces)
            light->steady_gathered[i] = baker->texels[i].gathered;
    }
    bool ok = clv_image_allocate(baker->context, (int)level->width, (int)level->height,
                                 &light->styled, error);
    for (int style = 1; ok && style < CLV_LIGHT_STYLES; style++) {
        baker->style = (uint8_t)style;
        ok = !memchr(level->styles, style, level->light_count) ||
             bake_style(baker, light, count, error);
    }
    for (size_t i = 0; ok && i < light->entries.count; i++) { // The still picture has them all.
        clv_styled_light entry = light->entries.items[i];
        for (uint8_t k = 0, *pixel = &light->steady.pixels[(size_t)4 * entry.texel]; k < 3; k++)
            pixel[k] = (uint8_t)CLV_MIN(pixel[k] + (entry.style ? entry.color[k] : 0), 255);
    }
    return ok &&
           (clv_sort_styled_lights(baker->context, light->entries.items, light->entries.count) ||
            clv_fail_memory(error));
}

// Levels -----------------------------------------------------------------------------------------

static void free_baker(clv_context *context, clv_baker *baker)
{
    clv_free(context, baker->receivers.positions);
    clv_free(context, baker->receivers.normals);
    clv_free(context, baker->receivers.uvs[0]);
    clv_free(context, baker->receivers.uvs[1]);
    clv_free(context, baker->receivers.triangles);
    clv_free(context, baker->blockers.triangles);
    clv_wide_bvh_free(context, &baker->bvh);
    clv_free(context, baker->texels);
    clv_free(context, baker->bouncing);
    clv_free(context, baker->bounced);
    clv_free(context, baker->owned);
}

// A failure leaves the even light.
static bool replace_lightmap(clv_scene *scene, const clv_level *level, const baked_light *light,
                             clv_error *error)
{
    clv_texture_effect styles = {.lights = light->entries.items,
                                 .light_count = (uint32_t)light->entries.count,
                                 .patterns = level->patterns};
    const clv_texture *lightmap = clv_texture_create(scene->context, &light->steady, error);
    bool ok = lightmap && clv_texture_replace(scene, level->lightmap, lightmap,
                                              styles.light_count ? &styles : NULL, error);
    clv_release(lightmap);
    return ok;
}

static bool bake_level(clv_scene *scene, const clv_level *level, bool is_draft, clv_error *error)
{
    clv_context *context = scene->context;
    clv_baker baker = {.context = context, .scene = scene, .level = level, .is_draft = is_draft};
    baked_light light = {0};
    bool ok =
        clv_bake_assemble(&baker, error) &&
        ((clv_bake_claim(&baker) && plan_passes(&baker)) || clv_fail_memory(error)) &&
        measure_light(&baker, error) &&
        clv_image_allocate(context, (int)level->width, (int)level->height, &light.steady, error);
    if (ok)
        clv_bake_encode(&baker, &light.steady);
    ok = ok && (!level->styles || bake_styles(&baker, &light, error));
    free_baker(context, &baker);
    ok = ok && replace_lightmap(scene, level, &light, error);
    clv_image_free(context, &light.steady);
    clv_image_free(context, &light.styled);
    clv_free(context, light.steady_direct);
    clv_free(context, light.steady_gathered);
    clv_free(context, light.is_listed);
    clv_array_free(context, &light.entries);
    return ok;
}

bool clv_scene_needs_bake(const clv_scene *scene)
{
    return scene->levels.count > 0;
}

bool clv_bake(clv_scene *scene, clv_error *error)
{
    while (scene->levels.count) {
        if (!bake_level(scene, &scene->levels.items[scene->levels.count - 1], false, error))
            return false;
        clv_levels_truncate(scene, scene->levels.count - 1);
    }
    return true;
}

bool clv_bake_draft(clv_scene *scene, clv_error *error)
{
    for (size_t i = 0; i < scene->levels.count; i++) {
        clv_level steady = scene->levels.items[i];
        steady.styles = NULL;
        if (!bake_level(scene, &steady, true, error))
            return false;
    }
    return true;
}
