#include "import/3mf/document.h"

bool clv_3mf_refer(clv_3mf *document, uint32_t part, uint32_t id, bool is_object, clv_3mf_ref *ref)
{
    clv_context *context = document->context;
    size_t count = document->resources.count;
    if (!clv_array_reserve(context, &document->resources, count + 1) ||
        !clv_number(context, &document->ids, (clv_key){{part, id, is_object}}, ref))
        return clv_fail_memory(document->error);
    if (*ref < count)
        return true;
    if (count == CLV_MAX_NODES)
        return clv_fail(document->error, CLV_ERROR_LIMIT, "the resources are past the limit of %d",
                        CLV_MAX_NODES);
    clv_3mf_resource *resource = clv_alloc_zero(context, 1, sizeof *resource);
    if (!resource)
        return clv_fail_memory(document->error);
    resource->part = part;
    resource->id = id;
    document->resources.items[document->resources.count++] = resource;
    return true;
}

clv_3mf_ref clv_3mf_find_object(const clv_3mf *document, uint32_t part, uint32_t id)
{
    return clv_number_find(&document->ids, (clv_key){{part, id, true}});
}

bool clv_3mf_spend(clv_3mf *document, uint64_t steps)
{
    if (steps > document->steps_left)
        return clv_fail(document->error, CLV_ERROR_LIMIT,
                        "its lattices or slices are too intricate for a package of this size");
    document->steps_left -= steps;
    return true;
}

static void free_object(clv_context *context, clv_3mf_object *object)
{
    clv_free(context, object->name);
    clv_array_free(context, &object->vertices);
    clv_array_free(context, &object->corners);
    clv_array_free(context, &object->properties);
    clv_array_free(context, &object->is_left_out);
    clv_array_free(context, &object->lattice.beams);
    clv_array_free(context, &object->lattice.balls);
    clv_array_free(context, &object->components);
    clv_array_free(context, &object->parts);
}

static void free_group(clv_context *context, clv_3mf_group *group)
{
    for (size_t i = 0; i < group->bases.count; i++)
        clv_free(context, group->bases.items[i].name);
    clv_array_free(context, &group->colors);
    clv_array_free(context, &group->bases);
    clv_array_free(context, &group->uvs);
    clv_array_free(context, &group->finishes);
    clv_array_free(context, &group->layers);
    clv_array_free(context, &group->indices);
}

static void free_resource(clv_context *context, clv_3mf_resource *resource)
{
    if (resource->kind == CLV_3MF_OBJECT) {
        free_object(context, &resource->object);
    } else if (resource->kind == CLV_3MF_SLICE_STACK) {
        clv_array_free(context, &resource->stack.slices);
        clv_array_free(context, &resource->stack.segments);
        clv_array_free(context, &resource->stack.stacks);
    } else if (resource->kind == CLV_3MF_TEXTURE) {
        clv_free(context, resource->texture.path);
    } else {
        free_group(context, &resource->group);
    }
    clv_free(context, resource);
}

void clv_3mf_free(clv_3mf *document)
{
    clv_context *context = document->context;
    for (size_t i = 0; i < document->resources.count; i++)
        free_resource(context, document->resources.items[i]);
    for (uint32_t i = 0; document->parts && i < clv_zip_count(document->zip); i++)
        clv_free(context, document->parts[i].image.bytes);
    clv_free(context, document->parts);
    clv_array_free(context, &document->resources);
    clv_array_free(context, &document->items);
    clv_numbering_free(context, &document->ids);
    clv_zip_close(document->zip);
}
