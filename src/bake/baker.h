// Baking one level: the state that the steps share, and the steps in their order.
//
// Each texel is a function of the level alone, and each job writes only its own texels, so threads
// cannot change a byte.
#ifndef CLV_BAKE_BAKER_H
#define CLV_BAKE_BAKER_H

#include "bake/wide_bvh.h"
#include "scene/level.h"
#include "scene/scene.h"

typedef struct clv_texel {
    uint64_t shadows;   // Differs from a neighbour's where the edge of a shadow runs between them.
    uint32_t owner;     // The nearest triangle of its chart, or CLV_NONE.
    float distance;     // To that, squared, in texels.
    clv_vec3f direct;   // From lights.
    clv_vec3f least;    // From those that only set a minimum.
    clv_vec3f gathered; // From the sky and from other surfaces.
    float openness;     // From 0 in a crack to 1 in the open.
    bool is_styled;     // The style in hand reaches it.
    bool is_seen;       // Filtering reads it. Its eight neighbours then have owners in its chart.
} clv_texel;

enum { CLV_HEMISPHERE_RAYS = 108 };

typedef struct clv_baker {
    clv_context *context;
    const clv_scene *scene;
    const clv_level *level;
    clv_vec3 centre; // Every position here is relative to it.
    // The vertices of all surfaces, where a triangle's part is its surface. The two differ only in
    // their triangles.
    clv_geometry receivers, blockers;
    clv_wide_bvh bvh; // Of the blockers.
    bool is_draft;
    uint8_t style; // Only the lights that have it shine.
    // Where light is gathered, the same rays measure dirt, which then darkens the sum of all light.
    // If it needs rays of its own or differs by light, it darkens each light as that is added.
    bool dirt_comes_first;
    clv_texel *texels;
    clv_vec3f *bouncing; // By texel: the direct light that it passes on. NULL if that is all of it.
    clv_vec3f *bounced;  // By texel: what it gathered last time. NULL if light bounces only once.
    uint64_t *owned;     // The texels that have owners, as clv_keyed(owner, texel), in order.
    size_t owned_count;
    clv_vec3
        hemisphere[CLV_HEMISPHERE_RAYS]; // The directions in which light is gathered, about +z.
} clv_baker;

// The texels of one triangle that a job works on: a range of `owned`.
enum { CLV_RUN_TEXELS = 128 };
typedef struct clv_texel_run {
    uint32_t triangle, count;
    const uint64_t *texels;
} clv_texel_run;

static inline const clv_level_surface *clv_surface_of(const clv_baker *baker,
                                                      const clv_triangle *triangle)
{
    return &baker->level->surfaces[triangle->part];
}

static inline const clv_surface_options *clv_options_of(const clv_baker *baker,
                                                        const clv_triangle *triangle)
{
    return &baker->level->surface_options[triangle->part];
}

static inline const clv_texture *clv_texture_of(const clv_baker *baker,
                                                const clv_level_surface *surface)
{
    return clv_scene_texture(baker->scene, surface->texture);
}

static inline clv_vec3 clv_multiply(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

static inline clv_vec3 clv_brightest(clv_vec3 a, clv_vec3 b)
{
    return (clv_vec3){CLV_MAX(a.x, b.x), CLV_MAX(a.y, b.y), CLV_MAX(a.z, b.z)};
}

static inline double clv_peak(clv_vec3 color)
{
    return CLV_MAX(color.x, CLV_MAX(color.y, color.z));
}

// Dims light that is brighter than `limit` as a whole, so that it keeps its hue.
static inline clv_vec3 clv_cap(clv_vec3 light, double limit)
{
    return clv_scale(clv_brightest(light, (clv_vec3){0, 0, 0}),
                     limit / CLV_MAX(clv_peak(light), limit));
}

// Fills in the geometry and the BVH.
bool clv_bake_assemble(clv_baker *baker, clv_error *error);

// Gives each texel its owner. False when memory runs out.
bool clv_bake_claim(clv_baker *baker);

// Within so many degrees of its axis, or for 0 all of it.
void clv_bake_aim_hemisphere(clv_baker *baker, double degrees);

// The passes over runs: short rays for dirt if that comes first, one ray to each light, more of
// them at the edges of shadows, and then rays in all directions.
void clv_bake_occlusion(const clv_baker *baker, clv_texel_run run);
void clv_bake_direct(const clv_baker *baker, clv_texel_run run);
void clv_bake_soften(const clv_baker *baker, clv_texel_run run);
void clv_bake_indirect(const clv_baker *baker, clv_texel_run run);

// From 0 in the open to 1 in a crack, as the mean over a texel and its neighbours.
double clv_occlusion_at(const clv_baker *baker, const clv_texel *texel);

// The share of light that dirt takes away.
double clv_dirt_share(double occlusion, double scale, double gain);

// Sums the light of each texel into an RGBA image of the lightmap's size. For a style other
// than 0 the image holds the steady light, and only what that style reaches is changed.
void clv_bake_encode(const clv_baker *baker, const clv_image *image);

#endif
