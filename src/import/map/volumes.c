#include "import/map/volumes.h"

#include "base/sort.h"

#define push(builder, array, ...)                                                                  \
    (clv_array_push((builder)->map->load->context, &(builder)->array, __VA_ARGS__) ||              \
     clv_fail_memory((builder)->map->load->error))

bool clv_builder_add_brush(clv_volume_builder *builder, const clv_polyhedron *shape,
                           uint32_t first_facet, uint32_t facet_count, const clv_map_side *sides,
                           clv_contents contents)
{
    clv_box box = clv_box_empty();
    int32_t rest = clv_volume_leaf(contents);
    if (contents == CLV_CONTENTS_AIR)
        return true;
    for (uint32_t i = 0; i < facet_count; i++) {
        clv_facet facet = shape->facets.items[first_facet + i];
        box = clv_box_union(box, clv_winding_box(clv_facet_winding(shape, facet)));
        // The brush holds its own surface, so that no air shows where two of them meet.
        clv_volume_node node = {clv_volume_plane(clv_plane_flip(sides[facet.side].plane)),
                                {rest, clv_volume_leaf(CLV_CONTENTS_AIR)}};
        rest = (int32_t)builder->nodes.count;
        if (!push(builder, nodes, node))
            return false;
    }
    return push(builder, volumes, (clv_volume){clv_box_narrow(box), rest});
}

bool clv_builder_add_barrier(clv_volume_builder *builder, clv_winding face)
{
    clv_barrier barrier = {(uint32_t)builder->corners.count, face.count};
    if (face.count < 3)
        return true;
    for (uint32_t i = 0; i < face.count; i++)
        if (!push(builder, corners, clv_narrow(face.corners[i])))
            return false;
    return push(builder, barriers, barrier);
}

bool clv_builder_finish_model(clv_volume_builder *builder, uint32_t model)
{
    clv_volumes_def def = {builder->nodes.items,
                           builder->volumes.items,
                           builder->barriers.items,
                           builder->corners.items,
                           (uint32_t)builder->nodes.count,
                           (uint32_t)builder->volumes.count,
                           (uint32_t)builder->barriers.count,
                           (uint32_t)builder->corners.count,
                           builder->hull,
                           builder->grid};
    builder->nodes.count = builder->volumes.count = 0;
    builder->barriers.count = builder->corners.count = 0;
    builder->hull = (clv_volume){0};
    builder->grid = (clv_light_grid){0};
    if (!def.volume_count && !def.barrier_count && !def.grid.point_count)
        return true;
    clv_load *load = builder->map->load;
    clv_node_id node = clv_map_node_of(builder->map, model);
    return node != CLV_NONE && clv_node_set_volumes(load->scene, node, &def, load->error);
}

void clv_builder_free(clv_volume_builder *builder)
{
    clv_context *context = builder->map->load->context;
    clv_array_free(context, &builder->nodes);
    clv_array_free(context, &builder->volumes);
    clv_array_free(context, &builder->barriers);
    clv_array_free(context, &builder->corners);
}

// Those of a .map --------------------------------------------------------------------------------

static clv_contents contents_of(const clv_solid *solid)
{
    return solid->contents == CLV_MAP_CONTENTS_LAVA    ? CLV_CONTENTS_LAVA
           : solid->contents == CLV_MAP_CONTENTS_SLIME ? CLV_CONTENTS_SLIME
           : clv_is_liquid(solid->contents)            ? CLV_CONTENTS_WATER
           : solid->stops_walkers                      ? CLV_CONTENTS_SOLID
                                                       : CLV_CONTENTS_AIR;
}

static bool add_solid(clv_volume_builder *builder, const clv_solid *solid)
{
    const clv_map *map = builder->map;
    uint32_t first_side = solid->brush->first_side;
    for (uint32_t i = 0; solid->stops_walkers && i < solid->facet_count; i++) {
        clv_facet facet = map->shapes.facets.items[solid->first_facet + i];
        if (map->side_surfaces[first_side + facet.side].texture == CLV_NONE &&
            !clv_builder_add_barrier(builder, clv_facet_winding(&map->shapes, facet)))
            return false;
    }
    return clv_builder_add_brush(builder, &map->shapes, solid->first_facet, solid->facet_count,
                                 &map->document.sides.items[first_side], contents_of(solid));
}

// Copies the tree of the cells, with the void as solid as it is in a compiled level. The brushes
// decide about their own cells, so those give CLV_NONE, and take no nodes.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MOST_CELL_DEPTH.
static bool copy_cells(clv_volume_builder *builder, int32_t child, int64_t *copy)
{
    const clv_map *map = builder->map;
    if (child < 0) {
        clv_cell_kind kind = map->cell_kinds[-1 - child];
        *copy = kind == CLV_CELL_SOLID ? (int64_t)CLV_NONE
                                       : clv_volume_leaf(kind == CLV_CELL_VOID ? CLV_CONTENTS_SOLID
                                                                               : CLV_CONTENTS_AIR);
        return true;
    }
    const clv_cell_node *node = &map->cells.nodes.items[child];
    int64_t front, back;
    if (!copy_cells(builder, node->children[0], &front) ||
        !copy_cells(builder, node->children[1], &back))
        return false;
    if (front == back || front == CLV_NONE || back == CLV_NONE) {
        *copy = CLV_MIN(front, back);
        return true;
    }
    *copy = (int64_t)builder->nodes.count;
    return push(builder, nodes,
                (clv_volume_node){clv_volume_plane(node->plane), {(int32_t)front, (int32_t)back}});
}

static bool add_void(clv_volume_builder *builder)
{
    int64_t root;
    return copy_cells(builder, 0, &root) &&
           push(builder, volumes,
                (clv_volume){clv_box_narrow(builder->map->cells.box), (int32_t)root});
}

bool clv_map_add_volumes(clv_map *map)
{
    size_t count = map->solids.count;
    uint64_t *order = clv_alloc(map->load->context, count, 2 * sizeof *order);
    if (!order)
        return clv_fail_memory(map->load->error);
    for (uint32_t i = 0; i < count; i++) // The world comes first.
        order[i] = clv_keyed(map->solids.items[i].model + 1, i);
    clv_sort_keyed(order, order + count, count);
    clv_volume_builder builder = {.map = map};
    bool ok = !map->is_sealed || add_void(&builder);
    for (size_t i = 0; ok && i < count; i++) {
        const clv_solid *solid = &map->solids.items[(uint32_t)order[i]];
        bool is_last = i + 1 == count || order[i + 1] >> 32 != order[i] >> 32;
        ok = add_solid(&builder, solid) &&
             (!is_last || clv_builder_finish_model(&builder, solid->model));
    }
    clv_builder_free(&builder);
    clv_free(map->load->context, order);
    return ok;
}
