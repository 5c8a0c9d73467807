#include "import/assimp/supplement.h"

#include "scene/words.h"

#include <assimp/material.h> // For its constants alone.

static void inherit_visibility(const clv_assimp_model *model)
{
    clv_assimp_node *nodes = model->nodes.items;
    for (size_t i = 0; i < model->nodes.count; i++)
        if (nodes[i].parent != CLV_NONE && !(nodes[i].visibility & CLV_WIRE_OWN_VISIBILITY))
            nodes[i].visibility |= nodes[nodes[i].parent].visibility & CLV_WIRE_HIDDEN;
}

// An X3D texture has a list of addresses, which Assimp runs together with their quotation marks.
// The records are the library's own copy.
static void keep_first_addresses(const clv_assimp_model *model)
{
    for (size_t i = 0; i < model->properties.count; i++) {
        const clv_assimp_property *property = &model->properties.items[i];
        char *quote = strchr(property->text, '"');
        if (quote && strcmp(property->key, _AI_MATKEY_TEXTURE_BASE) == 0)
            *quote = 0;
    }
}

bool clv_assimp_supplement(clv_load *load, const char *extension, clv_bytes file,
                           clv_assimp_model *model)
{
    if (clv_same_word(extension, "3ds"))
        return clv_supplement_3ds(load, file, model);
    if (clv_same_word(extension, "lwo") || clv_same_word(extension, "lxo"))
        return clv_supplement_lightwave(load, file, model);
    if (clv_same_word(extension, "x3d"))
        keep_first_addresses(model);
    if (clv_same_word(extension, "blend"))
        model->writer = "Blender";
    if (clv_same_word(extension, "blend") || clv_same_word(extension, "amf"))
        load->settings.up = (clv_vec3){0, 0, 1};
    bool ok = !clv_same_word(extension, "dae") || clv_supplement_collada(load, file, model);
    inherit_visibility(model);
    return ok;
}
