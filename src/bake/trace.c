#include "bake/trace.h"

#include "base/maths.h"

enum { MOST_PANES = 16 };

static const clv_vec3 none = {0, 0, 0}, all = {1, 1, 1};

typedef struct ray_filter {
    clv_ray_source source;
    bool met_glass;
} ray_filter;

const clv_level_surface *clv_hit_surface(const clv_baker *baker, const clv_triangle_hit *hit)
{
    return clv_surface_of(baker, &baker->blockers.triangles[hit->triangle]);
}

clv_uv clv_hit_uv(const clv_baker *baker, const clv_triangle_hit *hit, int set)
{
    const clv_geometry *geometry = &baker->blockers;
    clv_uv sum = {0, 0};
    for (int k = 0; k < 3; k++) {
        clv_uv uv = geometry->uvs[set][geometry->triangles[hit->triangle].corners[k]];
        sum.u += (float)hit->weights[k] * uv.u;
        sum.v += (float)hit->weights[k] * uv.v;
    }
    return sum;
}

static size_t wrap(double coordinate, int size)
{
    return (size_t)clv_clamp((coordinate - floor(coordinate)) * size, 0, size - 1);
}

static uint32_t texel_at(const clv_baker *baker, const clv_triangle_hit *hit)
{
    const clv_texture *texture = clv_texture_of(baker, clv_hit_surface(baker, hit));
    clv_mip_level level = texture->levels[0];
    clv_uv uv = clv_hit_uv(baker, hit, 0);
    return texture->texels[wrap(uv.v, level.height) * level.width + wrap(uv.u, level.width)];
}

static bool is_glass(const clv_baker *baker, const clv_level_surface *surface)
{
    return surface->opacity < 1 || (!(surface->flags & (CLV_SURFACE_CUTOUT | CLV_SURFACE_SKY)) &&
                                    clv_texture_of(baker, surface)->has_alpha);
}

static bool casts_shadow_on(const clv_ray_source *source, const clv_triangle_hit *hit)
{
    const clv_triangle *triangle = &source->baker->blockers.triangles[hit->triangle];
    const clv_surface_options *options = clv_options_of(source->baker, triangle);
    uint32_t flags = clv_surface_of(source->baker, triangle)->flags;
    uint32_t only = flags & (CLV_SURFACE_SHADOWS_SELF | CLV_SURFACE_SHADOWS_WORLD);
    return options->channels & source->channels &&
           !(source->is_probe && flags & CLV_SURFACE_PROP) &&
           (!only || (only & CLV_SURFACE_SHADOWS_SELF && source->model == options->model) ||
            (only & CLV_SURFACE_SHADOWS_WORLD && source->model == CLV_NONE));
}

static bool is_opaque_hit(void *data, const clv_triangle_hit *hit)
{
    ray_filter *self = data;
    const clv_baker *baker = self->source.baker;
    const clv_level_surface *surface = clv_hit_surface(baker, hit);
    if (!casts_shadow_on(&self->source, hit))
        return false;
    if (is_glass(baker, surface)) {
        self->met_glass = true;
        return false;
    }
    return !(surface->flags & CLV_SURFACE_CUTOUT) || texel_at(baker, hit) >> 24 >= 128;
}

// A brush's pane has two faces, of which a ray meets one from the front. A prop's may have one.
static bool is_pane_hit(void *data, const clv_triangle_hit *hit)
{
    const clv_ray_source *source = &((const ray_filter *)data)->source;
    const clv_level_surface *surface = clv_hit_surface(source->baker, hit);
    return (!hit->from_behind || surface->flags & CLV_SURFACE_PROP) &&
           casts_shadow_on(source, hit) && is_glass(source->baker, surface);
}

// Thin glass colours light more than it dims it, and at full opacity nothing passes.
static clv_vec3 tint_along(const clv_baker *baker, clv_ray_segment ray)
{
    clv_vec3 passed = all;
    clv_triangle_hit hit;
    ray.accepts = is_pane_hit;
    for (int i = 0; i < MOST_PANES && clv_wide_bvh_cast(&baker->bvh, &ray, false, &hit); i++) {
        uint32_t texel = texel_at(baker, &hit);
        double alpha = clv_clamp(clv_hit_surface(baker, &hit)->opacity, 0, 1) * (texel >> 24) / 255;
        clv_vec3 tint = clv_lerp(all, clv_texel_color(texel), sqrt(alpha));
        passed = clv_multiply(passed, clv_scale(tint, 1 - alpha * alpha));
        ray.start = hit.distance + 0.01;
    }
    return passed;
}

bool clv_trace_nearest(clv_ray_source source, clv_vec3 from, clv_vec3 direction, double length,
                       clv_triangle_hit *hit)
{
    ray_filter self = {source, false};
    clv_ray_segment ray = {from, direction, 0, length, is_opaque_hit, &self};
    return clv_wide_bvh_cast(&source.baker->bvh, &ray, false, hit);
}

clv_vec3 clv_trace_point_light(clv_ray_source source, clv_vec3 from, clv_vec3 direction,
                               double distance)
{
    ray_filter self = {source, false};
    clv_ray_segment ray = {from, direction, 0, distance, is_opaque_hit, &self};
    clv_triangle_hit hit;
    if (clv_wide_bvh_cast(&source.baker->bvh, &ray, true, &hit))
        return none;
    return self.met_glass ? tint_along(source.baker, ray) : all;
}

clv_vec3 clv_trace_sky(clv_ray_source source, clv_vec3 from, clv_vec3 direction, uint32_t sky)
{
    const clv_baker *baker = source.baker;
    ray_filter self = {source, false};
    clv_ray_segment ray = {from, direction, 0, INFINITY, is_opaque_hit, &self};
    clv_triangle_hit hit;
    uint32_t met = CLV_NONE;
    if (clv_wide_bvh_cast(&baker->bvh, &ray, false, &hit)) {
        if (!(clv_hit_surface(baker, &hit)->flags & CLV_SURFACE_SKY))
            return none;
        met = clv_options_of(baker, &baker->blockers.triangles[hit.triangle])->sky;
        ray.end = hit.distance;
    }
    if (sky != CLV_NONE && met != sky)
        return none;
    return self.met_glass ? tint_along(baker, ray) : all;
}

clv_vec3 clv_disc_point(int index, int count)
{
    const double golden_angle = 137.50776405003785;
    double radius = sqrt((index + 0.5) / count);
    return (clv_vec3){radius * clv_cos_degrees(index * golden_angle),
                      radius * clv_sin_degrees(index * golden_angle), 0};
}

clv_affine clv_turn_z_to(clv_vec3 z)
{
    clv_vec3 aside = fabs(z.z) < 0.9 ? (clv_vec3){0, 0, 1} : (clv_vec3){1, 0, 0};
    clv_vec3 x = clv_normalize(clv_cross(aside, z)), y = clv_cross(z, x);
    return (clv_affine){{{x.x, y.x, z.x, 0}, {x.y, y.y, z.y, 0}, {x.z, y.z, z.z, 0}}};
}
