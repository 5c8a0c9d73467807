// The textures that a material has.
#ifndef CLV_BASE_TEXTURE_SLOTS_H
#define CLV_BASE_TEXTURE_SLOTS_H

#include <cleave/scene.h>

// A row gives the slot; its member of clv_material and of clv_shading, which is also its key in
// JSON and in styles; and the tag of its record in a .clv file.
//
// With a row, a sampler is checked, stored, held by frames and given its texture coordinates. What
// its texels do to a colour is for src/raster/kernel/ and src/vector/flat_shading.c to say.
#define CLV_TEXTURE_SLOTS(ROW)                                                                     \
    ROW(CLV_SLOT_COLOR, texture, "ctex")                                                           \
    ROW(CLV_SLOT_EMISSIVE, emissive_texture, "etex")                                               \
    ROW(CLV_SLOT_LIGHTMAP, lightmap, "ltex")

#define CLV_SLOT_ENUMERATOR(slot, member, tag) slot,
typedef enum clv_slot { CLV_TEXTURE_SLOTS(CLV_SLOT_ENUMERATOR) CLV_SLOT_COUNT } clv_slot;

#define CLV_SLOT_NAME(slot, member, tag) #member,
static inline const char *clv_slot_name(clv_slot slot)
{
    static const char *const names[] = {CLV_TEXTURE_SLOTS(CLV_SLOT_NAME)};
    return names[slot];
}

// As with strchr(), the result may be changed only if the material may.
#define CLV_SLOT_OFFSET(slot, member, tag) offsetof(clv_material, member),
static inline clv_sampler *clv_material_sampler(const clv_material *material, clv_slot slot)
{
    static const size_t offsets[] = {CLV_TEXTURE_SLOTS(CLV_SLOT_OFFSET)};
    return (clv_sampler *)((const char *)material + offsets[slot]);
}

#endif
