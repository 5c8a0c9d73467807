// Leaving out what TrenchBroom does when it exports a map: the layers that are marked so, with the
// groups and the entities in them.
#include "import/map/document.h"

enum { MOST_NESTED_GROUPS = 256 };

static bool is_marked(const clv_map_document *document, uint32_t entity)
{
    return clv_map_number(document, entity, "_tb_layer_omit_from_export", 0) > 0;
}

// The world stands for the default layer, which holds whatever names no other.
static uint32_t layer_of(const clv_map_document *document, const clv_names *ids, uint32_t world,
                         uint32_t entity)
{
    for (int depth = 0; depth < MOST_NESTED_GROUPS; depth++) {
        if (clv_map_matches(clv_map_text(document, entity, "_tb_type"), "_tb_layer"))
            return entity;
        entity = clv_names_find(ids, clv_map_text(document, entity, "_tb_group|_tb_layer"));
        if (entity == CLV_NONE)
            break;
    }
    return world;
}

static bool mark_entities(clv_context *context, clv_map_document *document)
{
    clv_names ids = {0};
    uint32_t world = clv_map_find_world(document);
    bool ok = true;
    for (uint32_t i = 0; ok && i < document->entities.count; i++)
        ok = clv_names_set(context, &ids, i, clv_map_text(document, i, "_tb_id")) != NULL;
    for (uint32_t i = 0; ok && i < document->entities.count; i++)
        document->entities.items[i].omits_shapes =
            is_marked(document, layer_of(document, &ids, world, i));
    for (uint32_t i = 0; ok && i < document->entities.count; i++)
        if (document->entities.items[i].omits_shapes && i != world) {
            document->entities.items[i].is_omitted = true;
            document->entities.items[i].pair_count = 0;
        }
    clv_names_free(context, &ids);
    return ok;
}

bool clv_map_omit(clv_load *load, clv_map_document *document)
{
    bool has_marks = false;
    for (uint32_t i = 0; i < document->entities.count; i++)
        has_marks |= is_marked(document, i);
    if (has_marks && !mark_entities(load->context, document))
        return clv_fail_memory(load->error);
    for (uint32_t i = 0; i < document->entities.count; i++)
        document->entities.items[i].omits_shapes |=
            clv_map_number(document, i, "_omitbrushes", 0) > 0;
    size_t brushes = 0, patches = 0;
    for (size_t i = 0; i < document->brushes.count; i++)
        if (!document->entities.items[document->brushes.items[i].place.entity].omits_shapes)
            document->brushes.items[brushes++] = document->brushes.items[i];
    for (size_t i = 0; i < document->patches.count; i++)
        if (!document->entities.items[document->patches.items[i].place.entity].omits_shapes)
            document->patches.items[patches++] = document->patches.items[i];
    document->brushes.count = brushes;
    document->patches.count = patches;
    return true;
}
