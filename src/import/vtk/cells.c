// Making a mesh of VTK's cells. Of solid ones, only the faces that no two share are kept.
#include "base/numbering.h"
#include "import/vtk/vtk.h"

// As in vtkCellType.h.
enum {
    EMPTY_CELL,
    VERTEX,
    POLY_VERTEX,
    LINE,
    POLY_LINE,
    TRIANGLE_STRIP = 6,
    POLYGON,
    POLYHEDRON = 42,
};

// A face is its corners as hexadecimal digits, counter-clockwise from outside. A cell of higher
// order lists its corners first, and is drawn by those.
typedef struct cell_shape {
    uint8_t types[6];
    bool is_solid;
    const char *faces;
} cell_shape;

static const cell_shape shapes[] = {
    {{21, 35, 68, 75}, false, "01"},
    {{5, 22, 34, 69, 76}, false, "012"},
    {{8}, false, "0132"},
    {{9, 23, 28, 30, 70, 77}, false, "0123"},
    {{10, 24, 71, 78}, true, "013 123 203 021"},
    {{11}, true, "0462 1375 0154 2673 0231 4576"},
    {{12, 25, 29, 33, 72, 79}, true, "0473 1265 0154 3762 0321 4567"},
    {{13, 26, 31, 32, 73, 80}, true, "012 354 0341 1452 2530"},
    {{14, 27, 37, 74, 81}, true, "0321 014 124 234 304"},
    {{15}, true, "04321 56789 0165 1276 2387 3498 4059"},
    {{16}, true, "054321 6789AB 0176 1287 2398 34A9 45BA 506B"},
};

// A face of a solid cell.
typedef struct solid_face {
    size_t first, cell;
    uint32_t count;
    bool is_shared;
} solid_face;

typedef struct cell_reader {
    clv_load *load;
    const clv_vtk_piece *piece;
    size_t point_count, cell, unknown_cells;
    size_t faces_read; // Of CLV_VTK_FACES.
    uint64_t primitives;
    clv_indices points; // Of the cell that is being read.
    clv_mesh_builder builder;

    // With colours by cell, each corner is a copy of one of these.
    clv_mesh_builder shared;
    clv_colors cell_colors;

    clv_numbering face_keys;
    CLV_ARRAY(solid_face) faces;
    clv_indices face_corners;
} cell_reader;

// Primitives -------------------------------------------------------------------------------------

static bool add_corner(cell_reader *r, clv_topology topology, uint32_t point)
{
    clv_context *context = r->load->context;
    clv_mesh_builder *builder = &r->builder;
    if (!r->cell_colors.count)
        return clv_array_push(context, &builder->corners[topology], point);
    return clv_array_push(context, &builder->corners[topology],
                          (uint32_t)builder->positions.count) &&
           clv_array_push(context, &builder->positions, r->shared.positions.items[point]) &&
           clv_array_push(context, &builder->colors, r->cell_colors.items[r->cell]) &&
           (!r->shared.normals.count ||
            clv_array_push(context, &builder->normals, r->shared.normals.items[point]));
}

static bool add_primitive(cell_reader *r, const uint32_t *points, size_t count)
{
    clv_topology topology = count == 1 ? CLV_POINTS : count == 2 ? CLV_LINES : CLV_POLYGONS;
    r->primitives += count > 2 ? count - 2 : 1;
    if (!clv_check_room(r->load, r->primitives, "cells"))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!add_corner(r, topology, points[i]))
            return clv_fail_memory(r->load->error);
    return count < 3 || clv_array_push(r->load->context, &r->builder.face_sizes, (uint32_t)count) ||
           clv_fail_memory(r->load->error);
}

// A face is known by sums over its corners, which do not depend on their order.
static bool add_solid_face(cell_reader *r, const uint32_t *points, size_t count)
{
    clv_context *context = r->load->context;
    clv_key key = {{count}};
    for (size_t i = 0; i < count; i++) {
        uint64_t hash = clv_hash_step(clv_hash_step(1, points[i]), 2);
        key.words[1] += hash;
        key.words[2] += clv_hash_step(hash, points[i]);
    }
    uint32_t number;
    if (!clv_number(context, &r->face_keys, key, &number))
        return clv_fail_memory(r->load->error);
    if (number < r->faces.count) {
        r->faces.items[number].is_shared = true;
        return true;
    }
    solid_face face = {r->face_corners.count, r->cell, (uint32_t)count, false};
    if (!clv_array_push(context, &r->faces, face) ||
        !clv_array_resize(context, &r->face_corners, face.first + count))
        return clv_fail_memory(r->load->error);
    memcpy(r->face_corners.items + face.first, points, count * sizeof *points);
    return true;
}

static bool add_outer_faces(cell_reader *r)
{
    for (size_t i = 0; i < r->faces.count; i++) {
        solid_face face = r->faces.items[i];
        r->cell = face.cell;
        if (!face.is_shared && !add_primitive(r, r->face_corners.items + face.first, face.count))
            return false;
    }
    return true;
}

// Cells ------------------------------------------------------------------------------------------

static bool read_points(cell_reader *r, const double *numbers, size_t count)
{
    if (!clv_array_resize(r->load->context, &r->points, count))
        return clv_fail_memory(r->load->error);
    for (size_t i = 0; i < count; i++) {
        if (!(numbers[i] >= 0 && numbers[i] < (double)r->point_count))
            return clv_fail(r->load->error, CLV_ERROR_FORMAT,
                            "there is no point %.15g: the file has %zu", numbers[i],
                            r->point_count);
        r->points.items[i] = (uint32_t)numbers[i];
    }
    return true;
}

// The count of the faces, and then each as its count and its points. It moves `at` past them.
static bool add_polyhedron(cell_reader *r, const double *numbers, size_t *at, size_t end)
{
    double face_count = *at < end ? numbers[(*at)++] : 1;
    for (size_t face = 0; (double)face < face_count; face++) {
        if (*at == end || !(numbers[*at] >= 3 && numbers[*at] < (double)(end - *at)))
            return clv_fail(r->load->error, CLV_ERROR_FORMAT, "its faces are malformed");
        size_t count = (size_t)numbers[*at];
        if (!read_points(r, numbers + *at + 1, count) || !add_solid_face(r, r->points.items, count))
            return false;
        *at += count + 1;
    }
    return true;
}

static bool add_shape(cell_reader *r, const cell_shape *shape)
{
    uint32_t points[6];
    size_t count = 0;
    for (const char *at = shape->faces;; at++) {
        if (*at > ' ') {
            size_t corner = (size_t)(*at <= '9' ? *at - '0' : *at - 'A' + 10);
            if (corner >= r->points.count)
                return clv_fail(r->load->error, CLV_ERROR_FORMAT,
                                "%zu points are too few for its type", r->points.count);
            points[count++] = r->points.items[corner];
            continue;
        }
        if (!(shape->is_solid ? add_solid_face(r, points, count) : add_primitive(r, points, count)))
            return false;
        if (!*at)
            return true;
        count = 0;
    }
}

// Each run of `size` points is a primitive. In a strip every other one is turned over, and one that
// repeats a point only joins two strips.
static bool add_runs(cell_reader *r, size_t size)
{
    for (size_t i = 0; i + size <= r->points.count; i++) {
        const uint32_t *run = r->points.items + i;
        if (size == 3 && (run[0] == run[1] || run[1] == run[2] || run[0] == run[2]))
            continue;
        if (!add_primitive(r, size == 3 && i % 2 ? (uint32_t[]){run[1], run[0], run[2]} : run,
                           size))
            return false;
    }
    return true;
}

static bool add_cell(cell_reader *r, int type, const double *numbers, size_t count)
{
    const clv_vtk_array *faces = &r->piece->arrays[CLV_VTK_FACES];
    if (type == POLYHEDRON && !r->piece->has_faces_apart)
        return add_polyhedron(r, numbers, &(size_t){0}, count);
    if (type == POLYHEDRON && faces->count)
        return add_polyhedron(r, faces->items, &r->faces_read, faces->count);
    if (!read_points(r, numbers, count))
        return false;
    if (type == EMPTY_CELL)
        return true;
    if (type == POLYGON)
        return add_primitive(r, r->points.items, count);
    if (type == TRIANGLE_STRIP || (type >= VERTEX && type <= POLY_LINE))
        return add_runs(r, type == TRIANGLE_STRIP ? 3 : type >= LINE ? 2 : 1);
    for (size_t i = 0; i < CLV_COUNT_OF(shapes); i++)
        if (memchr(shapes[i].types, type, sizeof shapes[i].types))
            return add_shape(r, &shapes[i]);
    r->unknown_cells++;
    return true;
}

static bool add_list(cell_reader *r, clv_vtk_list list)
{
    static const int list_types[CLV_VTK_LISTS] = {POLY_VERTEX, POLY_LINE, POLYGON, TRIANGLE_STRIP};
    const clv_vtk_array *arrays = r->piece->arrays, *ends = &arrays[CLV_VTK_ENDS + list];
    const clv_vtk_array *points = &arrays[CLV_VTK_CONNECTIVITY + list],
                        *types = &arrays[CLV_VTK_TYPES];
    if (list == CLV_VTK_CELLS && types->count != ends->count)
        return clv_fail(r->load->error, CLV_ERROR_FORMAT, "it has %zu cells but %zu cell types",
                        ends->count, types->count);
    for (size_t i = 0, first = 0; i < ends->count; i++, r->cell++) {
        double end = ends->items[i];
        int type =
            list == CLV_VTK_CELLS ? (int)clv_clamp(types->items[i], 0, 255) : list_types[list];
        bool ok =
            (end >= (double)first && end <= (double)points->count) ||
            clv_fail(r->load->error, CLV_ERROR_FORMAT, "its offset, %.15g, is out of range", end);
        if (!ok || ((size_t)end > first &&
                    !add_cell(r, type, points->items + first, (size_t)end - first))) {
            clv_error_prefix(r->load->error, "cell %zu", r->cell);
            return false;
        }
        first = (size_t)end;
    }
    return true;
}

// Structured grids -------------------------------------------------------------------------------

static size_t cells_along(const clv_vtk_piece *piece, int axis)
{
    return CLV_MAX(piece->dimensions[axis], 2) - 1;
}

// The side at one end of an axis.
static bool add_side(cell_reader *r, int axis, bool is_high)
{
    const uint32_t *size = r->piece->dimensions, steps[3] = {1, size[0], size[0] * size[1]};
    const size_t cell_steps[3] = {1, cells_along(r->piece, 0),
                                  cells_along(r->piece, 0) * cells_along(r->piece, 1)};
    int u = (axis + 2 - is_high) % 3, v = (axis + 1 + is_high) % 3;
    for (uint32_t j = 0; j + 1 < size[v]; j++)
        for (uint32_t i = 0; i + 1 < size[u]; i++) {
            uint32_t at = is_high * (size[axis] - 1) * steps[axis] + i * steps[u] + j * steps[v];
            r->cell = is_high * (cells_along(r->piece, axis) - 1) * cell_steps[axis] +
                      i * cell_steps[u] + j * cell_steps[v];
            if (!add_primitive(
                    r, (uint32_t[]){at, at + steps[u], at + steps[u] + steps[v], at + steps[v]}, 4))
                return false;
        }
    return true;
}

static bool add_grid(cell_reader *r)
{
    const uint32_t *size = r->piece->dimensions;
    if ((double)size[0] * size[1] * size[2] != (double)r->point_count)
        return clv_fail(r->load->error, CLV_ERROR_FORMAT,
                        "its dimensions do not give its %zu points", r->point_count);
    for (int axis = 0; axis < 3; axis++)
        if (!add_side(r, axis, true) || (size[axis] > 1 && !add_side(r, axis, false)))
            return false;
    return true;
}

// The piece --------------------------------------------------------------------------------------

// A tuple is a grey or red, green and blue, and then perhaps an alpha.
static bool read_colors(cell_reader *r, const clv_vtk_array *array, size_t count,
                        clv_colors *colors)
{
    if (array->count != count * array->width)
        return clv_load_warn(r->load, CLV_WARN_BAD_VALUE,
                             "ignored %zu colours for %zu points or cells",
                             array->count / array->width, count);
    if (!clv_array_resize(r->load->context, colors, count))
        return clv_fail_memory(r->load->error);
    size_t step = array->width >= 3;
    for (size_t i = 0; i < count; i++) {
        const double *tuple = array->items + i * array->width;
        double alpha = array->width % 2 ? 1 : tuple[array->width - 1];
        colors->items[i] =
            (clv_color){(float)clv_clamp(tuple[0], 0, 255), (float)clv_clamp(tuple[step], 0, 255),
                        (float)clv_clamp(tuple[2 * step], 0, 255), (float)clv_clamp(alpha, 0, 255)};
    }
    return clv_repair_vertex_colors(r->load, colors);
}

static size_t count_cells(const clv_vtk_piece *piece)
{
    size_t count = 0;
    for (int list = 0; list < CLV_VTK_LISTS; list++)
        count += piece->arrays[CLV_VTK_ENDS + list].count;
    return piece->dimensions[0]
               ? cells_along(piece, 0) * cells_along(piece, 1) * cells_along(piece, 2)
               : count;
}

static bool read_vertices(cell_reader *r)
{
    const clv_vtk_array *arrays = r->piece->arrays, *normals = &arrays[CLV_VTK_NORMALS];
    const clv_vtk_array *by_point = &arrays[CLV_VTK_POINT_COLORS],
                        *by_cell = &arrays[CLV_VTK_CELL_COLORS];
    size_t count = r->point_count;
    if (by_cell->rank > by_point->rank &&
        !read_colors(r, by_cell, count_cells(r->piece), &r->cell_colors))
        return false;
    clv_mesh_builder *to = r->cell_colors.count ? &r->shared : &r->builder;
    bool has_normals = normals->count == 3 * count;
    if (!clv_array_resize(r->load->context, &to->positions, count) ||
        !clv_array_resize(r->load->context, &to->normals, has_normals ? count : 0))
        return clv_fail_memory(r->load->error);
    for (size_t i = 0; i < count; i++) {
        const double *point = arrays[CLV_VTK_POINTS].items + 3 * i;
        to->positions.items[i] = (clv_vec3){point[0], point[1], point[2]};
        if (has_normals)
            to->normals.items[i] = clv_narrow((clv_vec3){
                normals->items[3 * i], normals->items[3 * i + 1], normals->items[3 * i + 2]});
    }
    r->builder.origin = clv_choose_origin(&to->positions);
    return r->cell_colors.count || !by_point->rank || read_colors(r, by_point, count, &to->colors);
}

static bool add_cells(cell_reader *r)
{
    if (r->piece->dimensions[0] && !add_grid(r))
        return false;
    for (clv_vtk_list list = 0; !r->piece->dimensions[0] && list < CLV_VTK_LISTS; list++)
        if (!add_list(r, list))
            return false;
    if (!add_outer_faces(r))
        return false;
    if (r->unknown_cells)
        return clv_load_warn(r->load, CLV_WARN_UNSUPPORTED_FEATURE,
                             "left out %zu cells of unknown types", r->unknown_cells);
    return r->primitives || clv_mesh_builder_use_all(r->load, &r->builder, CLV_POINTS);
}

bool clv_vtk_add_piece(clv_load *load, const clv_vtk_piece *piece)
{
    cell_reader r = {
        .load = load, .piece = piece, .point_count = piece->arrays[CLV_VTK_POINTS].count / 3};
    bool ok = clv_check_room(load, r.point_count, "points") && read_vertices(&r) && add_cells(&r) &&
              clv_mesh_builder_add(load, &r.builder, load->node, NULL, CLV_NONE);
    clv_mesh_builder_free(load->context, &r.builder);
    clv_mesh_builder_free(load->context, &r.shared);
    clv_array_free(load->context, &r.points);
    clv_array_free(load->context, &r.cell_colors);
    clv_array_free(load->context, &r.faces);
    clv_array_free(load->context, &r.face_corners);
    clv_numbering_free(load->context, &r.face_keys);
    return ok;
}
