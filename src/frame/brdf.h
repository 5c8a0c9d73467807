// A material, as physically based shading takes it.
#ifndef CLV_FRAME_BRDF_H
#define CLV_FRAME_BRDF_H

#include "raster/shading.h"

// Whether a slot's texture could change the light that leaves the surface.
bool clv_slot_matters(const clv_material *material, clv_slot slot);

// `scale` is the length in the world of one unit of the mesh.
clv_brdf clv_brdf_of(const clv_material *material, const clv_detail_map *details, uint32_t count,
                     double scale);

static inline bool clv_material_transmits(const clv_material *material)
{
    return material->transmission > 0 &&
           (material->metallic < 1 || material->metallic_texture.sampler.texture != CLV_NONE);
}

// With no light to mirror, transmission becomes opacity. The first is the share of the alpha that
// it takes away, and the second the colour that it leaves.
float clv_glass_clearing(const clv_material *material);
clv_color clv_glass_as_opacity(const clv_material *material);

// Whether the size of its mesh changes how it looks.
static inline bool clv_material_absorbs(const clv_material *material)
{
    return clv_material_transmits(material) && material->thickness > 0 &&
           material->attenuation_distance > 0;
}

#endif
