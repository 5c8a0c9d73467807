// KHR_materials_variants: other materials for some primitives, chosen by a name.
#include "import/gltf/gltf.h"

#include <stdio.h>

static bool list_of(const clv_gltf *gltf, const json_t *owner, const char *key, const json_t **list)
{
    *list = NULL;
    return clv_gltf_array(gltf, clv_gltf_extension(owner, "KHR_materials_variants"), key, list);
}

bool clv_gltf_choose_variant(clv_gltf_reader *reader)
{
    const clv_gltf *gltf = &reader->gltf;
    const char *wanted = gltf->load->def->variant;
    const json_t *variants;
    reader->variant = CLV_NONE;
    if (!wanted)
        return true;
    if (!list_of(gltf, gltf->root, "variants", &variants))
        return false;
    char known[160] = "";
    for (size_t i = 0; i < json_array_size(variants); i++) {
        const char *name = clv_gltf_name(json_array_get(variants, i));
        size_t used = strlen(known);
        snprintf(known + used, sizeof known - used, "%s\"%s\"", i ? ", " : "", name ? name : "");
        if (name && strcmp(name, wanted) == 0) {
            reader->variant = (uint32_t)i;
            gltf->load->cache->has_variant = true;
            return true;
        }
    }
    return !known[0] || clv_fail(gltf->error, CLV_ERROR_ARGUMENT,
                                 "there is no variant \"%s\": it has %s", wanted, known);
}

bool clv_gltf_material_of(const clv_gltf_reader *reader, const json_t *primitive,
                          clv_gltf_entry *material)
{
    const json_t *mappings = NULL, *owner = primitive;
    if (reader->variant != CLV_NONE && !list_of(&reader->gltf, primitive, "mappings", &mappings))
        return false;
    for (size_t i = 0; i < json_array_size(mappings); i++) {
        const json_t *mapping = json_array_get(mappings, i), *variants = NULL;
        if (!clv_gltf_array(&reader->gltf, mapping, "variants", &variants))
            return false;
        for (size_t k = 0; k < json_array_size(variants); k++)
            if (json_is_number(json_array_get(variants, k)) &&
                json_number_value(json_array_get(variants, k)) == reader->variant)
                owner = mapping;
    }
    return clv_gltf_link(&reader->gltf, owner, "material", CLV_GLTF_MATERIALS, material);
}
