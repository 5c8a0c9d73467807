#include "vector/screen_bvh.h"

#include "vector/screen_polygon.h"

#include <assert.h>

enum { WIDTH = CLV_SCREEN_BVH_WIDTH };

// A child is a node's index or, with this bit, that of one of the caller's boxes.
#define BOX_BIT 0x80000000U

// An allocator need not align to a vector's size.
typedef float box_lanes __attribute__((vector_size(WIDTH * sizeof(float)), aligned(4)));
typedef int32_t flag_lanes __attribute__((vector_size(WIDTH * sizeof(int32_t))));

typedef struct clv_screen_node {
    box_lanes min_x, min_y, min_z, max_x, max_y, max_z; // Of each child. An unused one has NaN.
    uint32_t children[WIDTH];
} clv_screen_node;

// Collapsing the binary hierarchy -----------------------------------------------------------------

// Nodes and boxes of the binary hierarchy, in its order.
typedef struct child_list {
    uint32_t items[WIDTH], count;
} child_list;

static child_list children_of(const clv_bvh *binary, uint32_t index)
{
    const clv_bvh_node *node = &binary->nodes.items[index];
    if (node->count > binary->leaf_size)
        return (child_list){{index + 1, node->second_child}, 2};
    child_list boxes = {.count = node->count};
    for (uint32_t i = 0; i < node->count; i++)
        boxes.items[i] = BOX_BIT | binary->order[node->first + i];
    return boxes;
}

// Replaces the largest node whose children fit by those. False if there is none.
static bool open_largest(const clv_bvh *binary, child_list *list)
{
    uint32_t largest = 0, most = 0;
    for (uint32_t i = 0; i < list->count; i++) {
        uint32_t size = list->items[i] & BOX_BIT ? 0 : binary->nodes.items[list->items[i]].count;
        if (size > most && list->count - 1 + (size > binary->leaf_size ? 2 : size) <= WIDTH) {
            largest = i;
            most = size;
        }
    }
    if (!most)
        return false;
    child_list inner = children_of(binary, list->items[largest]), whole = *list;
    list->count = largest;
    for (uint32_t i = 0; i < inner.count; i++)
        list->items[list->count++] = inner.items[i];
    for (uint32_t i = largest + 1; i < whole.count; i++)
        list->items[list->count++] = whole.items[i];
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_BVH_DEPTH.
static bool add_node(clv_screen_bvh *index, const clv_bvh *binary, uint32_t source)
{
    child_list list = children_of(binary, source);
    while (open_largest(binary, &list))
        continue;
    size_t place = index->nodes.count;
    clv_screen_node node = {.max_z = {NAN, NAN, NAN, NAN}};
    if (!clv_array_push(index->context, &index->nodes, node))
        return false;
    for (uint32_t i = 0; i < list.count; i++) {
        uint32_t child = list.items[i];
        clv_boxf box =
            child & BOX_BIT ? binary->boxes[child & ~BOX_BIT] : binary->nodes.items[child].box;
        node.min_x[i] = box.min.x;
        node.min_y[i] = box.min.y;
        node.min_z[i] = box.min.z;
        node.max_x[i] = box.max.x;
        node.max_y[i] = box.max.y;
        node.max_z[i] = box.max.z;
        node.children[i] = child & BOX_BIT ? child : (uint32_t)index->nodes.count;
        if (!(child & BOX_BIT) && !add_node(index, binary, child))
            return false;
    }
    index->nodes.items[place] = node;
    return true;
}

bool clv_screen_bvh_build(clv_context *context, const clv_boxf *boxes, uint32_t count,
                          clv_screen_bvh *index)
{
    *index = (clv_screen_bvh){.context = context};
    clv_bvh binary;
    bool ok = clv_bvh_build(context, boxes, count, WIDTH, &binary) && count < BOX_BIT &&
              (!count || add_node(index, &binary, 0));
    index->order = binary.order;
    binary.order = NULL;
    clv_bvh_free(&binary);
    return ok;
}

void clv_screen_bvh_free(clv_screen_bvh *index)
{
    clv_free(index->context, index->order);
    clv_array_free(index->context, &index->nodes);
    index->order = NULL;
}

// Queries -----------------------------------------------------------------------------------------

void clv_screen_query_box(clv_screen_query *query, const clv_screen_bvh *index, clv_box box)
{
    query->index = index;
    query->box = box;
    query->line = (clv_plane){{0, 0, 0}, 0};
    query->radius = 0;
    query->ceiling = INFINITY;
    query->stack[0] = 0;
    query->depth = index->nodes.count > 0;
    query->steps = 0;
}

void clv_screen_query_segment(clv_screen_query *query, const clv_screen_bvh *index,
                              const clv_vec3 ends[2], double radius, double floor)
{
    clv_box box = clv_box_of_points(ends, 2);
    clv_screen_query_box(query, index,
                         (clv_box){{box.min.x - radius, box.min.y - radius, floor},
                                   {box.max.x + radius, box.max.y + radius, INFINITY}});
    query->line = clv_line2d(ends[0], ends[1]);
    query->radius = radius;
}

// A sliver fills little of its box, so the search keeps to a strip along the longest side.
void clv_screen_query_polygon(clv_screen_query *query, const clv_screen_bvh *index,
                              const clv_vec3 *corners, uint32_t count, double floor)
{
    uint32_t longest = 0;
    double most = 0, width = 0;
    for (uint32_t last = count - 1, i = 0; i < count; last = i++) {
        double length = fabs(corners[i].x - corners[last].x) + fabs(corners[i].y - corners[last].y);
        longest = length > most ? last : longest;
        most = CLV_MAX(most, length);
    }
    clv_plane line = clv_line2d(corners[longest], corners[longest + 1 < count ? longest + 1 : 0]);
    for (uint32_t i = 0; i < count; i++)
        width = CLV_MAX(width, clv_plane_distance(line, corners[i]));
    clv_box box = clv_box_of_points(corners, count);
    box.min.z = floor;
    clv_screen_query_box(query, index, box);
    query->line = clv_line2d_inset(line, width / 2);
    query->radius = 4 * width < most ? width / 2 : 0;
}

// A bit for each child that meets the box. Rounding that to floats may add one, but loses none.
static unsigned children_near(const clv_screen_node *node, clv_vec3f min, clv_vec3f max)
{
    flag_lanes bits = (node->min_x <= max.x) & (node->max_x >= min.x) & (node->min_y <= max.y) &
                      (node->max_y >= min.y) & (node->min_z <= max.z) & (node->max_z >= min.z) &
                      (flag_lanes){1, 2, 4, 8};
    return (unsigned)(bits[0] | bits[1] | bits[2] | bits[3]);
}

static bool meets_line(const clv_screen_node *node, int lane, clv_plane line, double radius)
{
    clv_box box = {{node->min_x[lane], node->min_y[lane], 0},
                   {node->max_x[lane], node->max_y[lane], 0}};
    clv_vec3 size = clv_sub(box.max, box.min);
    return fabs(clv_plane_distance(line, clv_box_centre(box))) <=
           (fabs(line.normal.x) * size.x + fabs(line.normal.y) * size.y) / 2 + radius;
}

bool clv_screen_query_next(clv_screen_query *query, uint32_t *found)
{
    clv_vec3f min = clv_narrow(query->box.min), max = clv_narrow(query->box.max);
    max.z = query->ceiling;
    uint32_t depth = query->depth;
    while (depth && !(query->stack[depth - 1] & BOX_BIT)) {
        const clv_screen_node *node = &query->index->nodes.items[query->stack[--depth]];
        assert(depth + WIDTH <= CLV_COUNT_OF(query->stack));
        query->steps += WIDTH;
        for (unsigned near = children_near(node, min, max); near;) {
            int lane = 31 - __builtin_clz(near);
            near ^= 1U << lane;
            query->stack[depth] = node->children[lane];
            depth += query->radius == 0 || meets_line(node, lane, query->line, query->radius);
        }
    }
    query->depth = depth ? depth - 1 : 0;
    if (depth)
        *found = query->stack[depth - 1] & ~BOX_BIT;
    return depth;
}
