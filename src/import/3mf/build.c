// Adding the build's objects to the scene.
#include "import/3mf/surfaces.h"

#include <inttypes.h>

// An object whose components are being visited.
typedef struct object_visit {
    clv_3mf_resource *resource;
    size_t next;
    clv_node_id node;
} object_visit;

typedef struct scene_builder {
    clv_3mf *document;
    clv_3mf_surfaces surfaces;
    CLV_ARRAY(object_visit) stack;
} scene_builder;

static bool push(scene_builder *builder, clv_3mf_resource *resource, clv_node_id node)
{
    return clv_array_push(builder->document->context, &builder->stack,
                          (object_visit){resource, 0, node}) ||
           clv_fail_memory(builder->document->error);
}

static bool is_shown(const clv_3mf *document, const clv_3mf_instance *instance)
{
    return !instance->is_modifier && !clv_3mf_at(document, instance->object)->object.is_modifier;
}

// Meshes -----------------------------------------------------------------------------------------

static bool add_triangles(clv_3mf_surfaces *surfaces, const clv_3mf_object *object)
{
    for (size_t i = 0; i < object->corners.count / 3; i++) {
        if (i < object->is_left_out.count && object->is_left_out.items[i])
            continue;
        const clv_3mf_property *property =
            i < object->properties.count ? &object->properties.items[i] : &object->property;
        clv_3mf_corner corners[3];
        for (size_t j = 0; j < 3; j++) {
            uint32_t vertex = object->corners.items[3 * i + j], member = property->indices[j];
            corners[j] = (clv_3mf_corner){.position = object->vertices.items[vertex],
                                          .members = {member, member},
                                          .slot = vertex};
        }
        if (!clv_3mf_add_face(surfaces, property->group, corners, 3))
            return false;
    }
    return true;
}

static bool make_meshes(scene_builder *builder, clv_3mf_resource *resource)
{
    clv_3mf_surfaces *surfaces = &builder->surfaces;
    clv_3mf_object *object = &resource->object;
    if (object->has_boolean)
        return clv_fail(builder->document->error, CLV_ERROR_UNSUPPORTED,
                        "object %" PRIu32 " is a Boolean difference or intersection, which is not "
                        "supported: export it as a mesh",
                        resource->id);
    bool is_empty =
        !object->corners.count && !object->lattice.beams.count && !object->components.count;
    if (!clv_3mf_open_object(surfaces, resource))
        return false;
    uint64_t before = surfaces->triangle_count;
    if (object->slice_stack != CLV_NONE && (is_empty || object->is_low_resolution) &&
        !clv_3mf_add_slices(surfaces))
        return false;
    return (surfaces->triangle_count > before ||
            (add_triangles(surfaces, object) && clv_3mf_add_lattice(surfaces))) &&
           clv_3mf_close_object(surfaces, &object->parts);
}

static bool count_nodes(const clv_3mf *document, const clv_3mf_instances *instances,
                        uint64_t *count)
{
    for (size_t i = 0; i < instances->count; i++)
        if (is_shown(document, &instances->items[i]))
            *count += clv_3mf_at(document, instances->items[i].object)->object.node_count;
    return *count <= CLV_MAX_NODES ||
           clv_fail(document->error, CLV_ERROR_LIMIT, "%" PRIu64 " nodes are past the limit of %d",
                    *count, CLV_MAX_NODES);
}

static bool enter(scene_builder *builder, const clv_3mf_instance *instance)
{
    if (!clv_3mf_require(builder->document, instance->object, CLV_3MF_OBJECT))
        return false;
    clv_3mf_resource *resource = clv_3mf_at(builder->document, instance->object);
    if (resource->object.is_made || !is_shown(builder->document, instance))
        return true;
    if (resource->object.is_entered)
        return clv_fail(builder->document->error, CLV_ERROR_FORMAT,
                        "object %" PRIu32 " is a component of itself", resource->id);
    resource->object.is_entered = true;
    return push(builder, resource, CLV_NONE);
}

// Visits each object once, so components that double at each level are refused before any is
// placed.
static bool make_objects(scene_builder *builder, const clv_3mf_instance *item)
{
    bool ok = enter(builder, item);
    while (ok && builder->stack.count) {
        object_visit *top = &builder->stack.items[builder->stack.count - 1];
        clv_3mf_object *object = &top->resource->object;
        if (top->next < object->components.count) {
            ok = enter(builder, &object->components.items[top->next++]);
            continue;
        }
        builder->stack.count--;
        object->is_made = true;
        object->node_count = 1;
        ok = count_nodes(builder->document, &object->components, &object->node_count) &&
             make_meshes(builder, top->resource);
    }
    return ok;
}

// Nodes ------------------------------------------------------------------------------------------

// The scene is in millimetres. `outer` is the unit of the instance's own part in its parent's
// coordinates, and `unit` that unit in millimetres.
static bool place(scene_builder *builder, const clv_3mf_instance *instance, clv_node_id parent,
                  double outer, double unit)
{
    clv_3mf *document = builder->document;
    if (!is_shown(document, instance))
        return clv_3mf_spend(document, 1);
    clv_3mf_resource *resource = clv_3mf_at(document, instance->object);
    double inner = document->parts[resource->part].millimetres / unit;
    clv_node node = clv_node_default();
    node.name = resource->object.name;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            node.transform.m[row][column] =
                outer * instance->transform.m[row][column] * (column < 3 ? inner : 1);
    const clv_submeshes *parts = &resource->object.parts;
    clv_node_id id = clv_add_model_node(document->load, parent, node, parts->items, parts->count);
    return id != CLV_NONE && push(builder, resource, id);
}

static bool add_nodes(scene_builder *builder, const clv_3mf_instance *item)
{
    const clv_3mf *document = builder->document;
    double unit = document->parts[document->root].millimetres;
    bool ok = place(builder, item, document->load->node, unit, unit);
    while (ok && builder->stack.count) {
        object_visit *top = &builder->stack.items[builder->stack.count - 1];
        const clv_3mf_instances *components = &top->resource->object.components;
        if (top->next < components->count)
            ok = place(builder, &components->items[top->next++], top->node, 1,
                       document->parts[top->resource->part].millimetres);
        else
            builder->stack.count--;
    }
    return ok;
}

static bool check_is_drawn(const scene_builder *builder)
{
    const clv_3mf *document = builder->document;
    if (builder->surfaces.triangle_count)
        return true;
    if (*document->unknown_extension)
        return clv_fail(document->error, CLV_ERROR_UNSUPPORTED,
                        "its shapes need the extension %s: export them as meshes",
                        document->unknown_extension);
    return clv_fail(document->error, CLV_ERROR_FORMAT, "there is nothing to draw: %s",
                    document->items.count ? "what it builds has no faces" : "it builds no object");
}

bool clv_3mf_build(clv_3mf *document)
{
    scene_builder builder = {.document = document, .surfaces = {.document = document}};
    const clv_3mf_instances *items = &document->items;
    uint64_t node_count = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < items->count; i++)
        ok = make_objects(&builder, &items->items[i]);
    ok = ok && count_nodes(document, items, &node_count) && check_is_drawn(&builder);
    for (size_t i = 0; ok && i < items->count; i++)
        ok = add_nodes(&builder, &items->items[i]);
    ok = ok && clv_texture_batch_finish(document->load, &builder.surfaces.textures);
    clv_3mf_surfaces_free(&builder.surfaces);
    clv_array_free(document->context, &builder.stack);
    return ok;
}
