#include "raster/shader.h"

static uint32_t map_needs(const clv_texture_map *map)
{
    if (map->source == CLV_TEXELS_NONE)
        return 0;
    return CLV_NEEDS_WEIGHTS | (map->uv_set ? CLV_NEEDS_SECOND_UVS : CLV_NEEDS_UVS);
}

uint32_t clv_shader_needs(const clv_shader *shader, bool tinted)
{
    const clv_shading *shading = &shader->shading;
    uint32_t needs = 0;
    for (uint32_t i = 0; i < shading->detail_count; i++)
        needs |= map_needs(&shader->details[i].map);
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        needs |= map_needs(&shading->maps[slot]);
    if (tinted || shading->vertex_colors)
        needs |= CLV_NEEDS_WEIGHTS | (tinted ? CLV_NEEDS_TINTS : CLV_NEEDS_COLORS);
    if (shading->lighting == CLV_LIGHTING_HEADLIGHT)
        needs |= CLV_NEEDS_WEIGHTS | CLV_NEEDS_HEADLIGHT;
    if (shading->lighting == CLV_LIGHTING_LIGHTS)
        needs |= CLV_NEEDS_WEIGHTS | CLV_NEEDS_NORMALS;
    if (shading->lighting == CLV_LIGHTING_LIGHTS && (shading->brdf.features & CLV_USES_TANGENTS))
        needs |= shading->brdf.tangent_set ? CLV_NEEDS_SECOND_TANGENTS : CLV_NEEDS_TANGENTS;
    if (shading->lighting == CLV_LIGHTING_LIGHTMAP)
        needs |= CLV_NEEDS_WEIGHTS;
    if (shader->fog.thickness > 0)
        needs |= CLV_NEEDS_WEIGHTS | CLV_NEEDS_DEPTH;
    return needs;
}
