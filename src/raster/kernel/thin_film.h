// Iridescence: the reflectance of a thin film over a surface (Belcour and Barla, 2017), with the
// simplifications of KHR_materials_iridescence.
//
// The film's reflections interfere. Airy's sum of them is a Fourier series in the wave number, and
// the eye's response is a few Gaussians, so each term has a closed form.
#ifndef CLV_RASTER_KERNEL_THIN_FILM_H
#define CLV_RASTER_KERNEL_THIN_FILM_H

#include "raster/kernel/maths.h"

// What the eye makes of cos(2 pi (path / wavelength + shift)), for a path in nanometres. The first
// has a shift of 0, and half a turn negates it.
static rgb seen_fringe(floats path)
{
    // In cycles a nanometre, and as linear sRGB.
    static const struct {
        float centre, variance, color[3];
    } lobes[] = {
        {1.6810e-3F, 4.3278e-9F, {2.7435F, -0.8206F, 0.0471F}},
        {2.2399e-3F, 4.5282e-9F, {0.4986F, -0.1491F, 0.0086F}},
        {1.7953e-3F, 9.3046e-9F, {-1.5375F, 1.8764F, -0.2041F}},
        {2.2084e-3F, 6.6121e-9F, {-0.4991F, 0.0416F, 1.0584F}},
    };
    const float per_variance = -56.955F; // -(2 pi)² / ln 2
    rgb sum = grey(all_floats(0));
    for (size_t i = 0; i < CLV_COUNT_OF(lobes); i++) {
        floats wave = cosine_of_turns(path * lobes[i].centre) *
                      power_of_two(path * path * (lobes[i].variance * per_variance));
        sum = rgb_sum(sum, rgb_times(all_rgb(lobes[i].color), wave));
    }
    return sum;
}

// The film, without what lies under it.
typedef struct thin_film {
    floats ior, outer_reflectance;
    floats inner_schlick; // The weight of Schlick's approximation at its underside.
    rgb fringes[2];       // Of the first and the second order.
} thin_film;

INLINE floats reflectance_between(floats ior, floats other)
{
    floats ratio = (ior - other) / (ior + other);
    return ratio * ratio;
}

static thin_film thin_film_of(float ior, floats thickness, floats facing)
{
    // A film of no thickness is air.
    floats fade = clamp_floats(thickness / 0.03F, 0, 1);
    floats own = 1 + (ior - 1) * fade * fade * (3 - 2 * fade);
    floats inner_cosine = square_root(positive_part(1 - (1 - facing * facing) / (own * own)));
    floats path = min_floats(2 * own * thickness * inner_cosine, all_floats(1e5F));
    return (thin_film){
        own,
        lerp(reflectance_between(own, all_floats(1)), all_floats(1), fifth_power(1 - facing)),
        fifth_power(1 - inner_cosine),
        {seen_fringe(path), seen_fringe(2 * path)}};
}

INLINE floats airy_sum(const thin_film *film, floats f0, floats first_fringe, floats second_fringe)
{
    floats root = square_root(clamp_floats(f0, 0, 0.9999F)), base_ior = (1 + root) / (1 - root);
    floats outer = film->outer_reflectance, passed = 1 - outer;
    floats inner =
        lerp(reflectance_between(base_ior, film->ior), all_floats(1), film->inner_schlick);
    floats both = clamp_floats(outer * inner, 0, 0.9999F);
    floats returned = passed * passed * inner / (1 - both);
    // Light turns half a cycle where it is mirrored by the denser side, and once more in each trip.
    floats trip = negate_where(base_ior >= film->ior, square_root(both));
    return clamp_floats(outer + returned +
                            2 * (returned - passed) * trip * (first_fringe + trip * second_fringe),
                        0, 1);
}

static rgb film_reflectance(const thin_film *film, const rgb *f0)
{
    return (rgb){airy_sum(film, f0->r, film->fringes[0].r, film->fringes[1].r),
                 airy_sum(film, f0->g, film->fringes[0].g, film->fringes[1].g),
                 airy_sum(film, f0->b, film->fringes[0].b, film->fringes[1].b)};
}

#endif
