#include "import/map/cells.h"

enum { MARGIN = 16, CANDIDATES = 8, JUDGES = 32, SPLIT_COST = 3 };

// A face this near to a plane lies in it.
static const double on_plane = 1e-3;

bool clv_cells_push(clv_cells *cells, clv_winding winding, clv_cell_piece *piece)
{
    *piece = (clv_cell_piece){(uint32_t)cells->corners.count, winding.count};
    return clv_winding_append(cells->context, winding, &cells->corners);
}

bool clv_cells_split(clv_cells *cells, clv_cell_piece piece, clv_plane plane, clv_vec3 facing,
                     double epsilon, clv_cell_piece parts[2])
{
    cells->budget--;
    int sides = clv_winding_sides(clv_cell_winding(cells, piece), plane, epsilon);
    if (sides != (CLV_IN_FRONT | CLV_BEHIND)) {
        bool is_behind = sides ? sides == CLV_BEHIND : clv_dot(facing, plane.normal) < 0;
        parts[is_behind] = piece;
        parts[!is_behind] = (clv_cell_piece){0};
        return true;
    }
    cells->budget -= piece.count;
    for (int side = 0; side < 2; side++) {
        cells->spare.count = 0;
        if (!clv_winding_clip(cells->context, clv_cell_winding(cells, piece),
                              side ? plane : clv_plane_flip(plane), epsilon, &cells->spare) ||
            !clv_cells_push(cells, clv_winding_from(&cells->spare, 0), &parts[side]))
            return false;
    }
    return true;
}

// A sample of the faces judges a few of their planes, by balance and by what they would split.
static const clv_plane *choose_plane(const clv_cells *cells, const clv_cell_face *faces,
                                     size_t count)
{
    size_t candidates = CLV_MIN(count, CANDIDATES), judges = CLV_MIN(count, JUDGES);
    const clv_plane *best = faces->plane;
    double least_cost = INFINITY;
    for (size_t i = 0; i < candidates && count > 2; i++) {
        const clv_plane *plane = faces[i * count / candidates].plane;
        int tally[4] = {0};
        for (size_t k = 0; k < judges; k++)
            tally[clv_winding_sides(clv_cell_winding(cells, faces[k * count / judges].piece),
                                    *plane, on_plane)]++;
        clv_vec3 normal = plane->normal;
        bool is_axial = fabs(normal.x) + fabs(normal.y) + fabs(normal.z) == 1;
        double cost = fabs((double)tally[CLV_IN_FRONT] - tally[CLV_BEHIND]) / 2 - tally[0] +
                      SPLIT_COST * tally[CLV_IN_FRONT | CLV_BEHIND] +
                      (is_axial ? 0 : (double)judges / 2);
        if (cost < least_cost) {
            best = plane;
            least_cost = cost;
        }
    }
    return best;
}

// Divides the faces from `first` on, and pops them. Those in front go to the top of the stack, and
// those behind take the place of them all.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_MOST_CELL_DEPTH.
static bool divide(clv_cells *cells, size_t first, int depth, int32_t *child)
{
    size_t end = cells->faces.count, corner_count = cells->corners.count, behind = first;
    if (depth == CLV_MOST_CELL_DEPTH)
        cells->budget = -1;
    if (first == end || cells->budget < 0) {
        cells->faces.count = first;
        *child = -1 - (int32_t)cells->count++;
        return true;
    }
    const clv_plane *plane = choose_plane(cells, cells->faces.items + first, end - first);
    cells->budget -= CANDIDATES;
    for (size_t i = first; i < end; i++) {
        clv_cell_face face = cells->faces.items[i];
        clv_cell_piece parts[2];
        if (face.plane == plane ||
            !clv_winding_sides(clv_cell_winding(cells, face.piece), *plane, on_plane))
            continue;
        if (!clv_cells_split(cells, face.piece, *plane, plane->normal, on_plane, parts) ||
            (parts[0].count &&
             !clv_array_push(cells->context, &cells->faces, (clv_cell_face){parts[0], face.plane})))
            return false;
        if (parts[1].count)
            cells->faces.items[behind++] = (clv_cell_face){parts[1], face.plane};
    }
    size_t index = cells->nodes.count;
    clv_cell_node node = {.plane = *plane};
    if (!clv_array_push(cells->context, &cells->nodes, node) ||
        !divide(cells, end, depth + 1, &node.children[0]))
        return false;
    cells->faces.count = behind;
    if (!divide(cells, first, depth + 1, &node.children[1]))
        return false;
    cells->nodes.items[index] = node;
    cells->corners.count = corner_count;
    *child = (int32_t)index;
    return true;
}

// The first six nodes are the sides of the box.
bool clv_cells_build(clv_cells *cells)
{
    clv_box box = clv_box_grow(clv_winding_box(clv_winding_from(&cells->corners, 0)), MARGIN);
    for (int side = 0; side < 6; side++) {
        double sign = side < 3 ? 1 : -1;
        clv_vec3 normal = clv_scale(clv_unit_axis(side % 3), sign);
        clv_cell_node node = {{normal, -clv_dot(normal, side < 3 ? box.max : box.min)},
                              {-1, side + 1}};
        if (!clv_array_push(cells->context, &cells->nodes, node))
            return false;
    }
    cells->box = box;
    cells->count = 1;
    int32_t inside;
    if (!divide(cells, 0, 6, &inside))
        return false;
    cells->nodes.items[5].children[1] = inside;
    cells->corners.count = 0;
    return true;
}

void clv_cells_free(clv_cells *cells)
{
    clv_array_free(cells->context, &cells->nodes);
    clv_array_free(cells->context, &cells->corners);
    clv_array_free(cells->context, &cells->spare);
    clv_array_free(cells->context, &cells->faces);
}
