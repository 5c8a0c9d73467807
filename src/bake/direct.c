// The light that comes straight from lamps and suns.
#include "bake/sample_point.h"
#include "bake/slide.h"
#include "bake/trace.h"

// Less light than the first is not worth a ray, and a shadow of less than the second is not worth
// softening. Two units make one step of the lightmap.
static const double faintest = 0.5, noticeable = 6;

enum { SQUARE_LAW_UNIT = 128, SUN_RAYS = 4, SOFTENING_RAYS = 8 };

// No two share a row or a column. In sixteenths of a texel.
static const int softening_offsets[SOFTENING_RAYS][2] = {{-7, -1}, {-5, 5}, {-3, -5}, {-1, 3},
                                                         {1, -3},  {3, 7},  {5, -7},  {7, 1}};

typedef struct light_sample {
    clv_sample_point point;
    double occlusion; // 0 unless dirt comes first.
    clv_vec3 sum, least, bouncing;
    uint64_t shadows;
} light_sample;

// Samples that lie close together in one plane.
typedef struct light_batch {
    const clv_baker *baker;
    clv_ray_source source;
    light_sample *samples;
    uint32_t count;
    uint64_t slots;       // Only the lights that have a bit here shine.
    bool shares_sun_rays; // They are parts of one texel, so each takes other rays.
    bool both_sides, takes_dirt;
    clv_vec3 facing;
} light_batch;

static double strength_at(const clv_level_light *light, double distance)
{
    double x = distance * light->fade, power = light->power;
    double ratio = SQUARE_LAW_UNIT / CLV_MAX(x, 1), soft = SQUARE_LAW_UNIT / (x + SQUARE_LAW_UNIT);
    switch (light->falloff) {
    case CLV_FALLOFF_LINEAR:
        return power > 0 ? CLV_MAX(power - x, 0) : CLV_MIN(power + x, 0);
    case CLV_FALLOFF_INVERSE:
        return power * ratio;
    case CLV_FALLOFF_INVERSE_SQUARE:
        return power * ratio * ratio;
    case CLV_FALLOFF_SOFT_SQUARE:
        return power * soft * soft;
    default:
        return power;
    }
}

static double spot_share(const clv_level_light *light, clv_vec3 towards)
{
    double cosine = -clv_dot(towards, clv_widen(light->direction));
    if (light->cos_outer <= -1 && light->cos_inner <= -1)
        return 1;
    return cosine >= light->cos_inner
               ? 1
               : clv_clamp((cosine - light->cos_outer) / (light->cos_inner - light->cos_outer), 0,
                           1);
}

static double angle_share(const light_batch *self, const light_sample *at,
                          const clv_level_light *light, clv_vec3 towards, bool both_sides)
{
    double cosine = clv_dot(at->point.normal, towards);
    if (light->falloff == CLV_FALLOFF_MINIMUM)
        return 1;
    cosine = both_sides ? fabs(cosine) : CLV_MAX(cosine, 0);
    if (self->source.is_probe)
        cosine = 0.5; // The mean over the lit half of a ball.
    return 1 - light->angle_scale + light->angle_scale * cosine;
}

// A light has two bits of a sample's `shadows`, which it shares with every 32nd light.
static uint64_t in_slot(uint32_t light, uint64_t bits)
{
    return bits << light % 32 * 2;
}

static double clean_share(const light_sample *at, const clv_light_options *options, double distance)
{
    if (!(at->occlusion > 0) || distance < options->dirt_start)
        return 1;
    double dirt = clv_dirt_share(at->occlusion, options->dirt, options->dirt_gain);
    if (distance < options->dirt_end)
        dirt *= (distance - options->dirt_start) / (options->dirt_end - options->dirt_start);
    return 1 - dirt;
}

static void add_light(const clv_level *level, light_sample *at, uint32_t index, double strength,
                      clv_vec3 passed)
{
    const clv_level_light *light = &level->lights[index];
    clv_vec3 color = clv_scale(clv_multiply(clv_widen(light->color), passed), strength);
    if (light->falloff == CLV_FALLOFF_MINIMUM) {
        at->least = clv_brightest(at->least, color);
    } else {
        at->sum = clv_add(at->sum, color);
        at->bouncing = clv_add(at->bouncing, clv_scale(color, level->light_options[index].bounce));
    }
    double shade = 4 * (1 - passed.x) + 8 * (1 - passed.y) + 16 * (1 - passed.z);
    if (shade >= 1 && fabs(strength) > noticeable)
        at->shadows ^= in_slot(index, (uint64_t)shade == 28 ? 3 : 1 + (uint64_t)shade % 2);
}

static void shine_point_light(const light_batch *self, clv_box box, uint32_t index)
{
    const clv_level_light *light = &self->baker->level->lights[index];
    const clv_light_options *options = &self->baker->level->light_options[index];
    clv_vec3 position = clv_sub(clv_widen(light->position), self->baker->centre);
    clv_vec3 closest = {clv_clamp(position.x, box.min.x, box.max.x),
                        clv_clamp(position.y, box.min.y, box.max.y),
                        clv_clamp(position.z, box.min.z, box.max.z)};
    double height = clv_dot(clv_sub(position, self->samples[0].point.position), self->facing);
    if ((height < -2 * CLV_LIFT && !self->both_sides && !options->bleeds) ||
        fabs(strength_at(light, clv_length(clv_sub(position, closest)))) < faintest)
        return;
    clv_ray_source source = self->source;
    source.channels = options->shadow_channels;
    for (light_sample *at = self->samples; at < self->samples + self->count; at++) {
        clv_vec3 offset = clv_sub(position, at->point.position), towards = clv_normalize(offset);
        double distance = clv_length(offset);
        double strength =
            strength_at(light, distance) * spot_share(light, towards) *
            angle_share(self, at, light, towards, self->both_sides || options->bleeds);
        if (!(fabs(strength) >= faintest))
            continue;
        // Stopping short lets a lamp shine that is set flush with a wall.
        clv_vec3 passed = distance > CLV_LIFT ? clv_trace_point_light(source, at->point.position,
                                                                      towards, distance - CLV_LIFT)
                                              : (clv_vec3){1, 1, 1};
        if (options->slide[0] != CLV_NONE) {
            passed = clv_multiply(
                passed, clv_slide_color(self->baker->scene, options, clv_scale(towards, -1)));
            strength *= CLV_SLIDE_GAIN;
        }
        if (light->falloff != CLV_FALLOFF_MINIMUM)
            strength *= clean_share(at, options, distance);
        add_light(self->baker->level, at, index, strength, passed);
    }
}

static void shine_sun(const light_batch *self, uint32_t index)
{
    const clv_level_light *sun = &self->baker->level->lights[index];
    const clv_light_options *options = &self->baker->level->light_options[index];
    clv_ray_source source = self->source;
    source.channels = options->shadow_channels;
    clv_vec3 centre = clv_normalize(clv_scale(clv_widen(sun->direction), -1));
    if (!self->both_sides && !(clv_dot(centre, self->facing) > 0))
        return;
    int rays = sun->spread > 0 ? SUN_RAYS : 1, sets = self->shares_sun_rays ? SOFTENING_RAYS : 1;
    clv_affine turn = clv_turn_z_to(centre);
    clv_vec3 aims[SUN_RAYS * SOFTENING_RAYS];
    for (int ray = 0; ray < rays * sets; ray++) {
        clv_vec3 aim = clv_scale(clv_disc_point(ray, rays * sets), sun->spread);
        aims[ray] = clv_normalize(clv_map_direction(&turn, (clv_vec3){aim.x, aim.y, 1}));
    }
    for (int i = 0; i < (int)self->count; i++) {
        light_sample *at = &self->samples[i];
        clv_vec3 passed = {0, 0, 0};
        for (int ray = i % sets; ray < rays * sets; ray += sets)
            passed =
                clv_add(passed, clv_trace_sky(source, at->point.position, aims[ray], options->sky));
        add_light(self->baker->level, at, index,
                  sun->power * angle_share(self, at, sun, centre, self->both_sides) *
                      clean_share(at, options, INFINITY),
                  clv_scale(passed, 1.0 / rays));
    }
}

static void shine(const light_batch *self)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < self->count; i++)
        box = clv_box_include(box, self->samples[i].point.position);
    for (uint32_t i = 0; i < self->baker->level->light_count; i++) {
        const uint8_t *styles = self->baker->level->styles;
        if (!(self->slots & in_slot(i, 3)) || (styles && styles[i] != self->baker->style) ||
            !(self->baker->level->light_options[i].channels & self->source.channels))
            continue;
        if (self->baker->level->lights[i].falloff == CLV_FALLOFF_SUN)
            shine_sun(self, i);
        else
            shine_point_light(self, box, i);
    }
}

static light_batch batch_of(const clv_baker *baker, clv_texel_run run,
                            const clv_footprint *footprint)
{
    uint32_t flags = clv_surface_of(baker, &baker->receivers.triangles[run.triangle])->flags;
    return (light_batch){.baker = baker,
                         .source = footprint->source,
                         .both_sides = flags & CLV_SURFACE_BOTH_SIDES,
                         .takes_dirt = baker->dirt_comes_first && !(flags & CLV_SURFACE_NO_DIRT),
                         .facing = footprint->facing};
}

static light_sample sample_at(const light_batch *self, const clv_footprint *footprint,
                              uint32_t texel, double dx, double dy)
{
    const clv_baker *baker = self->baker;
    return (light_sample){
        .point = clv_sample_point_at(baker, footprint, texel, dx, dy),
        .occlusion = self->takes_dirt ? clv_occlusion_at(baker, &baker->texels[texel]) : 0};
}

void clv_bake_direct(const clv_baker *baker, clv_texel_run run)
{
    clv_footprint footprint = clv_footprint_of(baker, run.triangle);
    light_sample samples[CLV_RUN_TEXELS];
    light_batch whole = batch_of(baker, run, &footprint);
    whole.samples = samples;
    whole.count = run.count;
    whole.slots = UINT64_MAX;
    for (uint32_t i = 0; i < run.count; i++)
        samples[i] = sample_at(&whole, &footprint, (uint32_t)run.texels[i], 0, 0);
    shine(&whole);
    for (uint32_t i = 0; i < run.count; i++) {
        clv_texel *texel = &baker->texels[(uint32_t)run.texels[i]];
        texel->direct = clv_narrow(samples[i].sum);
        if (baker->bouncing)
            baker->bouncing[(uint32_t)run.texels[i]] = clv_narrow(samples[i].bouncing);
        if (!baker->style)
            texel->least = clv_narrow(samples[i].least);
        texel->shadows = samples[i].shadows;
    }
}

// The slots of the lights whose shadows have an edge at a texel.
static uint64_t edges_at(const clv_baker *baker, const clv_texel *texel)
{
    ptrdiff_t row = baker->level->width;
    return (texel[-1].shadows ^ texel->shadows) | (texel[1].shadows ^ texel->shadows) |
           (texel[-row].shadows ^ texel->shadows) | (texel[row].shadows ^ texel->shadows);
}

// Replaces what some lights gave at a texel's centre by their mean over its area.
static void soften_texel(light_batch self, const clv_footprint *footprint, uint32_t index)
{
    const clv_baker *baker = self.baker;
    light_sample centre = sample_at(&self, footprint, index, 0, 0), parts[SOFTENING_RAYS];
    self.samples = &centre;
    self.count = 1;
    shine(&self);
    for (int k = 0; k < SOFTENING_RAYS; k++)
        parts[k] = sample_at(&self, footprint, index, softening_offsets[k][0] / 16.0,
                             softening_offsets[k][1] / 16.0);
    self.samples = parts;
    self.count = SOFTENING_RAYS;
    self.shares_sun_rays = true;
    shine(&self);
    clv_vec3 sum = clv_sub(clv_widen(baker->texels[index].direct), centre.sum);
    for (int k = 0; k < SOFTENING_RAYS; k++)
        sum = clv_add(sum, clv_scale(parts[k].sum, 1.0 / SOFTENING_RAYS));
    baker->texels[index].direct = clv_narrow(sum);
}

void clv_bake_soften(const clv_baker *baker, clv_texel_run run)
{
    clv_footprint footprint = clv_footprint_of(baker, run.triangle);
    light_batch some = batch_of(baker, run, &footprint);
    for (uint32_t i = 0; i < run.count; i++) {
        const clv_texel *texel = &baker->texels[(uint32_t)run.texels[i]];
        some.slots = texel->is_seen ? edges_at(baker, texel) : 0;
        if (some.slots)
            soften_texel(some, &footprint, (uint32_t)run.texels[i]);
    }
}
