#include "import/assimp/supplement.h"

#include "scene/words.h"

static void inherit_visibility(const clv_assimp_model *model)
{
    clv_assimp_node *nodes = model->nodes.items;
    for (size_t i = 0; i < model->nodes.count; i++)
        if (nodes[i].parent != CLV_NONE && !(nodes[i].visibility & CLV_WIRE_OWN_VISIBILITY))
            nodes[i].visibility |= nodes[nodes[i].parent].visibility & CLV_WIRE_HIDDEN;
}

bool clv_assimp_supplement(clv_load *load, const char *extension, clv_bytes file,
                           clv_assimp_model *model)
{
    if (clv_same_word(extension, "3ds"))
        return clv_supplement_3ds(load, file, model);
    if (clv_same_word(extension, "lwo") || clv_same_word(extension, "lxo"))
        return clv_supplement_lightwave(load, file, model);
    if (clv_same_word(extension, "blend"))
        model->writer = "Blender";
    if (clv_same_word(extension, "blend") || clv_same_word(extension, "amf"))
        load->settings.up = (clv_vec3){0, 0, 1};
    bool ok = !clv_same_word(extension, "dae") || clv_supplement_collada(load, file, model);
    inherit_visibility(model);
    return ok;
}
