#include "scene/cutaways.h"

uint32_t clv_cutaways_of(const clv_scene *scene, const clv_node *node)
{
    uint32_t found = 0;
    for (uint32_t id = 0; id < scene->cutaway_count; id++) {
        const clv_cutaway *cutaway = &scene->cutaways[id];
        if (cutaway->plane_count && (cutaway->everywhere || node->cutaways >> id & 1))
            found |= 1U << id;
    }
    return found;
}

bool clv_cutaways_keep(const clv_scene *scene, uint32_t cutaways, clv_vec3 point)
{
    for (; cutaways; cutaways &= cutaways - 1) {
        const clv_cutaway *cutaway = &scene->cutaways[__builtin_ctz(cutaways)];
        bool kept = false;
        for (uint32_t i = 0; i < cutaway->plane_count; i++)
            kept |= clv_plane_distance(clv_plane_of_half_space(cutaway->kept[i]), point) >= 0;
        if (!kept)
            return false;
    }
    return true;
}
