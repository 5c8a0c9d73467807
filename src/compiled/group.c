#include "compiled/group.h"

#include "base/sort.h"
#include "scene/resolve.h"

#include <float.h>

// A node is listed once for each of its layers.
enum { MAX_MEMBERS = 4 * CLV_MAX_NODES };

// Added to the rank of an instance's container, to list instances last.
enum { INSTANCE_RANK = CLV_MAX_NODES + 1 };

// What a node hands down to its children.
typedef struct node_placement {
    clv_affine to_container;
    clv_layers layers;
    clv_node_id container;
    uint32_t container_rank; // Containers are counted in input order.
} node_placement;

// One node's polygons in one layer. The nth member has the nth of `part_refs`.
typedef struct member {
    clv_part_source source;
    clv_node_id node, container;
    uint32_t container_rank;
    clv_layer_id layer;
} member;

typedef struct grouping {
    const clv_scene *scene;
    clv_compiled *compiled;
    uint32_t container_count, instance_count;
    CLV_ARRAY(node_placement) ancestors; // By level, down to the node in hand.
    CLV_ARRAY(member) members;
} grouping;

static const clv_mesh *polygons_of(const clv_scene *scene, const clv_scene_node *node)
{
    if (node->removed || node->def.mesh == CLV_NONE)
        return NULL;
    const clv_mesh *mesh = clv_scene_mesh(scene, node->def.mesh);
    return clv_mesh_is_compiled(mesh) && mesh->primitive_count ? mesh : NULL;
}

static bool check_member_limit(const clv_scene *scene, clv_error *error)
{
    if (scene->live_nodes * scene->layers.count <= MAX_MEMBERS)
        return true;
    clv_resolver resolver;
    clv_resolver_start(&resolver, scene, 0);
    size_t members = 0;
    for (clv_node_id id = CLV_ROOT; id != CLV_NONE; id = clv_node_next(scene, id, CLV_ROOT, true))
        if (polygons_of(scene, &scene->nodes.items[id]))
            members += (size_t)__builtin_popcountll(clv_resolve_node(&resolver, id)->layers);
    return members <= MAX_MEMBERS ||
           clv_fail(error, CLV_ERROR_LIMIT,
                    "%zu objects, counted in each of their layers, are past the limit of %d",
                    members, MAX_MEMBERS);
}

static bool list_node(grouping *list, clv_node_id id)
{
    const clv_scene *scene = list->scene;
    const clv_scene_node *node = &scene->nodes.items[id];
    node_placement own = {.layers = clv_layer_bit(CLV_LAYER_WORLD)};
    if (id != CLV_ROOT)
        own = list->ancestors.items[node->level - 1];
    if (id == CLV_ROOT || clv_node_is_container(node))
        own = (node_placement){clv_affine_identity(), own.layers, id, list->container_count++};
    else
        own.to_container = clv_affine_compose(&own.to_container, &node->def.transform);
    own.layers = clv_node_layers(scene, node, own.layers);

    const clv_mesh *mesh = polygons_of(scene, node);
    list->compiled->first_part_refs[id] = (uint32_t)list->members.count;
    member added = {{mesh, own.to_container}, id, own.container, own.container_rank, 0};
    if (list->compiled->is_instance[id])
        added.container_rank += INSTANCE_RANK;
    for (clv_layers rest = mesh ? own.layers : 0; rest; rest &= rest - 1) {
        added.layer = clv_first_layer(rest);
        list->instance_count += list->compiled->is_instance[id];
        if (!clv_array_push(scene->context, &list->members, added))
            return false;
    }
    list->ancestors.count = (size_t)node->level;
    return clv_array_push(scene->context, &list->ancestors, own);
}

static void sort_members(const grouping *list, uint64_t *order)
{
    const member *members = list->members.items;
    size_t count = list->members.count;
    for (uint32_t i = 0; i < count; i++)
        order[i] = clv_keyed(members[i].layer, i);
    clv_sort_keyed(order, order + count, count);
    for (size_t i = 0; i < count; i++)
        order[i] = clv_keyed(members[(uint32_t)order[i]].container_rank, (uint32_t)order[i]);
    clv_sort_keyed(order, order + count, count);
}

static bool assign_parts(const grouping *list, const uint64_t *order, clv_part_source *sources)
{
    clv_context *context = list->scene->context;
    clv_compiled *compiled = list->compiled;
    compiled->part_refs = clv_alloc(context, list->members.count, sizeof *compiled->part_refs);
    if (!compiled->part_refs)
        return false;
    clv_compile_group group = {0};
    uint32_t rank = CLV_NONE;
    for (uint32_t i = 0; i < list->members.count; i++) {
        const member *next = &list->members.items[(uint32_t)order[i]];
        bool is_instance = next->container_rank >= INSTANCE_RANK;
        if (is_instance || next->container_rank != rank || next->layer != group.layer) {
            rank = next->container_rank;
            group = (clv_compile_group){.container = is_instance ? next->node : next->container,
                                        .layer = next->layer,
                                        .first_part_node = i};
            if (!clv_array_push(context, &compiled->groups, group))
                return false;
        }
        if (!clv_array_push(context, &compiled->part_nodes, next->node))
            return false;
        compiled->part_refs[(uint32_t)order[i]] =
            (clv_part_ref){(uint32_t)compiled->groups.count - 1, i - group.first_part_node};
        sources[i] = next->source;
        if (is_instance)
            sources[i].to_container = clv_affine_identity();
    }
    return true;
}

// With room for rounding, and within what a float can hold.
static clv_boxf box_of_instance(const clv_part_source *source)
{
    const clv_box floats = {{-FLT_MAX / 2, -FLT_MAX / 2, -FLT_MAX / 2},
                            {FLT_MAX / 2, FLT_MAX / 2, FLT_MAX / 2}};
    clv_box box = clv_map_box(&source->to_container, source->mesh->bounds);
    box = clv_box_grow(box, 1e-5 * clv_box_diagonal(box) + 1e-6 * clv_length(clv_box_centre(box)));
    return clv_box_narrow(clv_box_holds(floats, box) ? box : floats);
}

// `order` lists the members that are instances. `starts` has room for 2 * count + 1 numbers.
static bool index_sets(const grouping *list, const uint64_t *order, uint32_t count,
                       uint32_t *starts)
{
    clv_context *context = list->scene->context;
    clv_compiled *compiled = list->compiled;
    uint32_t sets = 0, *roots = starts + count + 1;
    for (uint32_t i = 0; i < count; i++) {
        clv_instance_set set = {list->members.items[(uint32_t)order[i]].container, 0};
        if (sets && compiled->instance_sets.items[sets - 1].container == set.container)
            continue;
        starts[sets++] = i;
        if (!clv_array_push(context, &compiled->instance_sets, set))
            return false;
    }
    starts[sets] = compiled->instance_count = count;
    clv_boxf *boxes = clv_alloc(context, count, sizeof *boxes);
    for (uint32_t i = 0; boxes && i < count; i++)
        boxes[i] = box_of_instance(&list->members.items[(uint32_t)order[i]].source);
    if (!clv_bvh_build_forest(context, boxes, starts, sets, CLV_LEAF_INSTANCES,
                              &compiled->instance_bvh, roots))
        return false;
    for (uint32_t i = 0; i < sets; i++)
        compiled->instance_sets.items[i].root = roots[i];
    return true;
}

static bool index_instances(const grouping *list, const uint64_t *order, uint32_t count)
{
    uint32_t *starts = clv_alloc(list->scene->context, 2 * (size_t)count + 1, sizeof *starts);
    bool ok = starts && index_sets(list, order, count, starts);
    clv_free(list->scene->context, starts);
    return ok;
}

static clv_part_source *group_members(const grouping *list)
{
    clv_context *context = list->scene->context;
    uint64_t *order = clv_alloc(context, list->members.count, 2 * sizeof *order);
    clv_part_source *sources = clv_alloc(context, list->members.count, sizeof *sources);
    uint32_t instances = list->instance_count;
    if (order)
        sort_members(list, order);
    if (!order || !sources || !assign_parts(list, order, sources) ||
        (instances && !index_instances(list, order + list->members.count - instances, instances))) {
        clv_free(context, sources);
        sources = NULL;
    }
    clv_free(context, order);
    return sources;
}

clv_part_source *clv_list_groups(const clv_scene *scene, clv_compiled *compiled, clv_error *error)
{
    if (!check_member_limit(scene, error))
        return NULL;
    grouping list = {.scene = scene, .compiled = compiled};
    compiled->groups.count = compiled->part_nodes.count = 0;
    clv_free(scene->context, compiled->part_refs);
    clv_free(scene->context, compiled->first_part_refs);
    compiled->part_refs = NULL;
    compiled->first_part_refs = clv_alloc(scene->context, scene->nodes.count, sizeof(uint32_t));
    bool listed = compiled->first_part_refs;
    for (clv_node_id id = CLV_ROOT; listed && id != CLV_NONE;
         id = clv_node_next(scene, id, CLV_ROOT, true))
        listed = list_node(&list, id);
    clv_array_free(scene->context, &list.ancestors);
    clv_part_source *sources = listed ? group_members(&list) : NULL;
    clv_array_free(scene->context, &list.members);
    if (!sources)
        (void)clv_fail_memory(error);
    return sources;
}
