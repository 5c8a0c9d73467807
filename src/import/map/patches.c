// Tessellating patches: grids of quadratic Bezier surfaces, each of 3 x 3 control points.
#include "import/map/map.h"

// Every span has as many steps, so that patches which share control points share vertices too.
enum { STEPS = CLV_PATCH_STEPS, SMOOTH_ANGLE = 60 };

static double blend(double a, double b, double c, int step)
{
    double t = (double)step / STEPS, s = 1 - t;
    return (s * s * a + t * t * c) + 2 * s * t * b; // The same bits from either end.
}

static clv_control_point on_curve(const clv_control_point at[3], int step)
{
    return (clv_control_point){{blend(at[0].position.x, at[1].position.x, at[2].position.x, step),
                                blend(at[0].position.y, at[1].position.y, at[2].position.y, step),
                                blend(at[0].position.z, at[1].position.z, at[2].position.z, step)},
                               blend(at[0].u, at[1].u, at[2].u, step),
                               blend(at[0].v, at[1].v, at[2].v, step)};
}

// The first control point of the span that holds a step, of `count` points in all.
static uint32_t span_of(uint32_t step, uint32_t count)
{
    return CLV_MIN(step / STEPS * 2, count - 3);
}

clv_control_point clv_patch_point(clv_patch_grid grid, uint32_t down, uint32_t across)
{
    uint32_t row = span_of(down, grid.rows), column = span_of(across, grid.columns);
    const clv_control_point *first = &grid.points[column];
    clv_control_point curve[3];
    for (size_t i = 0; i < 3; i++)
        curve[i] = on_curve(first + (row + i) * grid.columns, (int)(across - column / 2 * STEPS));
    return on_curve(curve, (int)(down - row / 2 * STEPS));
}

static clv_control_point on_patch(const clv_map *map, const clv_map_patch *patch, uint32_t down,
                                  uint32_t across)
{
    const clv_control_point *points = &map->document.points.items[patch->first_point];
    return clv_patch_point((clv_patch_grid){points, patch->rows, patch->columns}, down, across);
}

static uint32_t steps_of(uint32_t control_points)
{
    return control_points / 2 * STEPS;
}

// The longest step in each direction, which sets the scale of the patch's chart.
static void measure(const clv_map *map, const clv_map_patch *patch, double longest[2])
{
    longest[0] = longest[1] = 0;
    for (uint32_t down = 0; down <= steps_of(patch->rows); down++)
        for (uint32_t across = 0; across <= steps_of(patch->columns); across++) {
            clv_vec3 here = on_patch(map, patch, down, across).position;
            clv_vec3 before[2] = {on_patch(map, patch, down, across - !!across).position,
                                  on_patch(map, patch, down - !!down, across).position};
            for (int axis = 0; axis < 2; axis++)
                longest[axis] = CLV_MAX(longest[axis], clv_length(clv_sub(here, before[axis])));
        }
}

typedef struct tessellation {
    const clv_map_patch *patch;
    clv_map_surface surface;
    double step_lengths[2];
} tessellation;

static bool add_cell(clv_map *map, const tessellation *job, uint32_t down, uint32_t across)
{
    static const uint32_t triangles[2][3][2] = {{{0, 0}, {0, 1}, {1, 1}}, {{0, 0}, {1, 1}, {1, 0}}};
    for (int half = 0; half < 2; half++) {
        clv_map_polygon triangle = {job->surface, (uint32_t)map->vertices.count, 3, {0, 0, 0}, 0};
        for (int k = 0; k < 3; k++) {
            uint32_t y = down + triangles[half][k][1], x = across + triangles[half][k][0];
            clv_control_point at = on_patch(map, job->patch, y, x);
            clv_map_vertex vertex = {at.position,
                                     {(float)at.u, (float)at.v},
                                     {x * job->step_lengths[0], y * job->step_lengths[1]}};
            if (!clv_map_push(map, vertices, vertex))
                return false;
        }
        if (!clv_map_push(map, polygons, triangle))
            return false;
    }
    return true;
}

static const char *fault_of(const clv_map *map, const clv_map_patch *patch)
{
    if (patch->rows < 3 || patch->columns < 3 || patch->rows % 2 == 0 || patch->columns % 2 == 0)
        return "a patch needs an odd number of points each way, and at least 3";
    for (uint32_t i = 0; i < patch->rows * patch->columns; i++)
        if (!(clv_length(map->document.points.items[patch->first_point + i].position) <
              CLV_MAP_EXTENT))
            return "a point is not finite, or is past the limit of 1048576 units";
    return NULL;
}

static bool tessellate(clv_map *map, const clv_map_patch *patch)
{
    const char *fault = fault_of(map, patch);
    if (fault)
        return clv_map_warn_skipped(map->load, patch->place, fault);
    tessellation job = {.patch = patch};
    if (!clv_map_surface_of(map, patch->place.entity, &(clv_map_side){.texture = patch->texture},
                            &job.surface))
        return false;
    if (job.surface.texture == CLV_NONE)
        return true;
    job.surface.smooth_angle = SMOOTH_ANGLE;
    job.surface.is_two_sided = true;
    measure(map, patch, job.step_lengths);
    clv_chart chart = {(uint32_t)map->vertices.count, 0};
    for (uint32_t down = 0; down < steps_of(patch->rows); down++)
        for (uint32_t across = 0; across < steps_of(patch->columns); across++)
            if (!add_cell(map, &job, down, across))
                return false;
    chart.vertex_count = (uint32_t)map->vertices.count - chart.first_vertex;
    return !(job.surface.bake_flags & CLV_SURFACE_LIT) || clv_map_push(map, charts, chart);
}

bool clv_map_tessellate_patches(clv_map *map)
{
    const clv_map_patch *patches = map->document.patches.items;
    uint64_t triangles = 0;
    for (size_t i = 0; i < map->document.patches.count; i++)
        if (!fault_of(map, &patches[i]))
            triangles += (uint64_t)2 * steps_of(patches[i].rows) * steps_of(patches[i].columns);
    if (triangles > CLV_MAX_TRIANGLES)
        return clv_fail(map->load->error, CLV_ERROR_LIMIT,
                        "its patches are past the limit of %d triangles", CLV_MAX_TRIANGLES);
    for (size_t i = 0; i < map->document.patches.count; i++)
        if (!map->properties[patches[i].place.entity].is_hidden && !tessellate(map, &patches[i]))
            return false;
    return true;
}
