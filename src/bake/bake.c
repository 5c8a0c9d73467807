// Running the steps of a bake on every thread.
#include "bake/baker.h"
#include "base/context.h"
#include "base/pool.h"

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

static void run_job(void *data, size_t index, int worker)
{
    bake_pass *self = data;
    const clv_baker *baker = self->baker;
    double done = self->from + (self->to - self->from) * (double)index / (double)job_count(baker);
    if (worker == 0 && !clv_progress(baker->context, "baking light", done))
        self->is_cancelled = true;
    size_t next = index * CLV_RUN_TEXELS, end = CLV_MIN(next + CLV_RUN_TEXELS, baker->owned_count);
    while (next < end && !self->is_cancelled) {
        clv_texel_run run = {(uint32_t)(baker->owned[next] >> 32), 0, &baker->owned[next]};
        for (; next < end && baker->owned[next] >> 32 == run.triangle; next++)
            run.count++;
        self->work(baker, run);
    }
}

static bool run_pass(const clv_baker *baker, run_work *work, double from, double to)
{
    bake_pass self = {baker, work, from, to, false};
    clv_parallel_for(baker->context, job_count(baker), run_job, &self);
    return !self.is_cancelled && clv_progress(baker->context, "baking light", to);
}

static bool measure_light(clv_baker *baker, clv_error *error)
{
    const clv_level *level = baker->level;
    bool gathers = level->bounce > 0 || level->dirt > 0 || clv_peak(clv_widen(level->skylight)) > 0;
    double direct_share = gathers ? 0.5 : 1;
    clv_bake_aim_hemisphere(baker);
    return (run_pass(baker, clv_bake_direct, 0, direct_share / 2) &&
            run_pass(baker, clv_bake_soften, direct_share / 2, direct_share) &&
            (!gathers || run_pass(baker, clv_bake_indirect, direct_share, 1))) ||
           clv_fail(error, CLV_ERROR_CANCELLED, "baking was cancelled");
}

static clv_texture *encode(const clv_baker *baker, clv_error *error)
{
    clv_image image;
    if (!clv_image_allocate(baker->context, (int)baker->level->width, (int)baker->level->height,
                            &image, error))
        return NULL;
    clv_bake_encode(baker, &image);
    clv_texture *lightmap = clv_texture_create(baker->context, &image, error);
    clv_image_free(baker->context, &image);
    return lightmap;
}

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
    clv_free(context, baker->owned);
}

static clv_texture *bake_level(const clv_scene *scene, const clv_level *level, clv_error *error)
{
    clv_baker baker = {.context = scene->context, .scene = scene, .level = level};
    bool ok = clv_bake_assemble(&baker, error) &&
              (clv_bake_claim(&baker) || clv_fail_memory(error)) && measure_light(&baker, error);
    clv_texture *lightmap = ok ? encode(&baker, error) : NULL;
    free_baker(scene->context, &baker);
    return lightmap;
}

bool clv_scene_needs_bake(const clv_scene *scene)
{
    return scene->levels.count > 0;
}

bool clv_bake(clv_scene *scene, clv_error *error)
{
    while (scene->levels.count) {
        const clv_level *level = &scene->levels.items[scene->levels.count - 1];
        clv_texture *lightmap = bake_level(scene, level, error);
        if (!lightmap)
            return false;
        clv_asset_replace(clv_assets_find(&scene->textures, level->lightmap), lightmap);
        clv_release(lightmap);
        clv_levels_truncate(scene, scene->levels.count - 1);
    }
    return true;
}
