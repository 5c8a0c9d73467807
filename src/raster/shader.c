#include "raster/shader.h"

static uint32_t map_needs(const clv_texture_map *map)
{
    if (map->source == CLV_TEXELS_NONE)
        return 0;
    return CLV_NEEDS_WEIGHTS | (map->uv_set ? CLV_NEEDS_SECOND_UVS : CLV_NEEDS_UVS);
}

uint32_t clv_shading_needs(const clv_shading *shading, bool tinted)
{
    uint32_t needs = 0;
    for (clv_slot slot = 0; slot < CLV_COLOR_SLOT_COUNT; slot++)
        needs |= map_needs(&shading->maps[slot]);
    if (tinted || shading->vertex_colors)
        needs |= CLV_NEEDS_WEIGHTS | (tinted ? CLV_NEEDS_TINTS : CLV_NEEDS_COLORS);
    if (shading->lighting == CLV_LIGHTING_HEADLIGHT)
        needs |= CLV_NEEDS_WEIGHTS | CLV_NEEDS_HEADLIGHT;
    if (shading->lighting == CLV_LIGHTING_LIGHTS)
        needs |= CLV_NEEDS_WEIGHTS | CLV_NEEDS_NORMALS;
    if (shading->lighting == CLV_LIGHTING_LIGHTMAP)
        needs |= CLV_NEEDS_WEIGHTS;
    return needs;
}

clv_view_light clv_view_light_of(const clv_world_light *light, const clv_affine *to_view,
                                 double unit)
{
    double range = light->range * unit;
    return (clv_view_light){
        .type = light->type,
        .position = clv_narrow(clv_scale(clv_map_point(to_view, light->position), unit)),
        .toward_light = clv_narrow(clv_scale(clv_map_direction(to_view, light->direction), -1)),
        .power = {light->power[0], light->power[1], light->power[2]},
        .inverse_range_squared = range > 0 ? (float)(1 / (range * range)) : 0,
        .unit_squared = light->inverse_square ? (float)(unit * unit) : 0,
        .cos_outer = light->cos_outer,
        .per_cos = 1 / CLV_MAX(light->cos_inner - light->cos_outer, 1e-6F)};
}
