// Turning the faces of a compiled level into a map's polygons.
#include "import/bsp/reader.h"

enum { SMOOTH_ANGLE = 60, QUAKE_3_SOLID = 1 };

enum { QUAKE_HAS_NO_LIGHTMAP = 1, QUAKE_3_HAS_NO_LIGHTMAP = 0x400, QUAKE_3_TRANSLUCENT = 1 << 29 };

typedef struct face_job {
    clv_bsp_reader *reader;
    clv_map *map;
    uint32_t index;
    const clv_bsp_face *face;
    const clv_bsp_surface *given;
    clv_map_surface surface;
    clv_vec3 shift;
    uint32_t page_chart; // CLV_NONE where the vertices have the light.
} face_job;

bool clv_bsp_refuse_repeats(const clv_bsp_reader *reader)
{
    return clv_fail(reader->map.load->error, CLV_ERROR_LIMIT,
                    "its faces have more than the limit of %zu corners for a file of its size",
                    clv_bsp_most_corners(&reader->file));
}

static bool is_lit(const face_job *job)
{
    return job->map->is_lit && job->surface.bake_flags & CLV_SURFACE_LIT;
}

// The corners of one more polygon, or NULL.
static clv_map_vertex *add_corners(const face_job *job, uint32_t count)
{
    clv_map *map = job->map;
    size_t first = map->vertices.count;
    if (first + count > clv_bsp_most_corners(&job->reader->file)) {
        (void)clv_bsp_refuse_repeats(job->reader);
        return NULL;
    }
    if (clv_array_resize(map->load->context, &map->vertices, first + count))
        return &map->vertices.items[first];
    (void)clv_fail_memory(map->load->error);
    return NULL;
}

static bool add_polygon(const face_job *job, uint32_t count, uint32_t chart)
{
    clv_map *map = job->map;
    clv_map_polygon polygon = {job->surface, (uint32_t)map->vertices.count - count, count,
                               job->face->normal, 0};
    for (uint32_t i = polygon.first_vertex; i < map->vertices.count; i++)
        map->vertices.items[i].position = clv_add(map->vertices.items[i].position, job->shift);
    return clv_map_push(map, polygons, polygon) &&
           (clv_array_push(map->load->context, &job->reader->polygon_charts, chart) ||
            clv_fail_memory(map->load->error));
}

static const clv_bsp_vertex *vertex_of(const face_job *job, uint32_t corner)
{
    const clv_bsp_file *file = &job->reader->file;
    uint32_t index = file->indices.items[job->face->indices.first + corner];
    return &file->vertices.items[job->face->vertices.first + index];
}

// Quake, Half-Life and Quake 2 -------------------------------------------------------------------

static clv_texture_axes projection_of(const face_job *job)
{
    const clv_map_texture *texture = &job->map->textures.items[job->surface.texture];
    double scales[2] = {1, 1};
    // A picture from outside the level need not have the size that it was compiled with.
    if (job->given->texture != CLV_NONE && job->surface.contents != CLV_MAP_CONTENTS_SKY &&
        !(texture->is_indexed && job->surface.motion & CLV_MAP_WARPS)) {
        const clv_bsp_texture *listed = &job->reader->file.textures.items[job->given->texture];
        scales[0] = listed->width ? texture->width / listed->width : 1;
        scales[1] = listed->height ? texture->height / listed->height : 1;
    }
    clv_plane axes[2];
    for (int i = 0; i < 2; i++) {
        const float *axis = job->given->axes[i];
        axes[i] = (clv_plane){clv_scale((clv_vec3){axis[0], axis[1], axis[2]}, scales[i]),
                              axis[3] * scales[i]};
    }
    return clv_map_projection(job->map, &job->surface, (clv_texture_axes){axes[0], axes[1], true},
                              clv_widen(vertex_of(job, 0)->position));
}

// Compilers leave faces within a sky and on its far side, which no player sees. From outside, they
// would hide the rooms under it.
static bool is_behind_sky(const face_job *job)
{
    enum { MOST_STEPS = 1024 }; // The nodes may form a cycle.
    const clv_bsp_file *file = &job->reader->file;
    int32_t child = file->models.items[0].roots[0];
    if (job->surface.model != CLV_NONE || file->game == CLV_GAME_QUAKE_2 ||
        child == CLV_BSP_NO_ROOT)
        return false;
    uint32_t count = job->face->indices.count;
    clv_vec3 before = clv_scale(clv_widen(job->face->normal), 0.125);
    for (uint32_t i = 0; i < count; i++)
        before = clv_add(before, clv_scale(clv_widen(vertex_of(job, i)->position), 1.0 / count));
    for (int step = 0; child >= 0 && step < MOST_STEPS; step++) {
        const clv_bsp_node *node = &file->nodes.items[child];
        child = node->children[clv_plane_distance(file->planes.items[node->plane], before) < 0];
    }
    int32_t contents = child < 0 ? file->leaves.items[-1 - child].contents : CLV_BSP_EMPTY;
    return contents == CLV_BSP_SKY ||
           (contents == CLV_BSP_SOLID && job->surface.contents == CLV_MAP_CONTENTS_SKY);
}

static bool add_convex_polygon(const face_job *job)
{
    uint32_t count = job->face->indices.count, chart = CLV_NONE;
    if (count < 3 || is_behind_sky(job))
        return true;
    clv_map_vertex *corners = add_corners(job, count);
    if (!corners)
        return false;
    clv_texture_axes projection = projection_of(job);
    for (uint32_t i = 0; i < count; i++) {
        clv_vec3 at = clv_widen(vertex_of(job, count - 1 - i)->position);
        corners[i] = (clv_map_vertex){.position = at,
                                      .uv = {(float)clv_plane_distance(projection.u, at),
                                             (float)clv_plane_distance(projection.v, at)}};
    }
    return (!is_lit(job) ||
            clv_bsp_chart_of_face(job->reader, job->index, corners, count, &chart)) &&
           add_polygon(job, count, chart);
}

// Quake 3 ----------------------------------------------------------------------------------------

// A vertex as two points that a patch can blend. The second has the light for its position, and the
// place in the page for its uv.
typedef struct lit_point {
    clv_control_point place, light;
} lit_point;

static lit_point point_of(const clv_bsp_vertex *vertex)
{
    return (lit_point){{clv_widen(vertex->position), vertex->uv.u, vertex->uv.v},
                       {{vertex->light[0], vertex->light[1], vertex->light[2]},
                        vertex->page_uv.u,
                        vertex->page_uv.v}};
}

static bool add_triangle(const face_job *job, const lit_point *first, const lit_point *second,
                         const lit_point *third)
{
    const lit_point *points[3] = {first, second, third};
    clv_vec3 area = clv_cross(clv_sub(second->place.position, first->place.position),
                              clv_sub(third->place.position, first->place.position));
    if (clv_dot(area, area) == 0)
        return true;
    clv_map_vertex *corners = add_corners(job, 3);
    if (!corners)
        return false;
    uint32_t chart = job->page_chart;
    clv_vec3 lights[3];
    for (int i = 0; i < 3; i++) {
        const lit_point *at = points[i];
        corners[i] = (clv_map_vertex){.position = at->place.position,
                                      .uv = {(float)at->place.u, (float)at->place.v}};
        lights[i] = at->light.position;
        for (int axis = 0; chart != CLV_NONE && axis < 2; axis++) {
            double side = job->reader->rects.items[chart].size[axis];
            corners[i].chart[axis] =
                clv_clamp((axis ? at->light.v : at->light.u) * side, 0.5, side - 0.5);
        }
    }
    return (!is_lit(job) || chart != CLV_NONE ||
            clv_bsp_chart_of_triangle(job->reader, lights, corners, &chart)) &&
           add_polygon(job, 3, chart);
}

static bool add_triangles(const face_job *job)
{
    for (uint32_t i = 0; i + 3 <= job->face->indices.count; i += 3) {
        lit_point points[3];
        for (uint32_t k = 0; k < 3; k++)
            points[k] = point_of(vertex_of(job, i + k));
        if (!add_triangle(job, &points[2], &points[1], &points[0]))
            return false;
    }
    return true;
}

static bool is_midway(const clv_control_point *middle, ptrdiff_t step)
{
    const clv_control_point *before = middle - step, *after = middle + step;
    clv_vec3 offset = clv_sub(middle->position, clv_lerp(before->position, after->position, 0.5));
    return clv_length(offset) < 1e-2 && fabs(2 * middle->u - before->u - after->u) < 1e-2 &&
           fabs(2 * middle->v - before->v - after->v) < 1e-2;
}

// The steps to take at once across the span that starts at `step`, down the rows or along them. A
// span that is straight throughout needs only one, and so still meets any neighbour.
static uint32_t stride_at(clv_patch_grid grid, uint32_t step, bool is_down)
{
    size_t middle = step / CLV_PATCH_STEPS * 2 + 1;
    for (size_t i = 0; i < (is_down ? grid.columns : grid.rows); i++)
        if (!is_midway(
                &grid.points[is_down ? middle * grid.columns + i : i * grid.columns + middle],
                is_down ? grid.columns : 1))
            return 1;
    return CLV_PATCH_STEPS;
}

typedef struct patch_job {
    clv_patch_grid places, lights;
    uint32_t *steps; // Along a row.
    uint32_t step_count;
    lit_point *rows[2];
} patch_job;

static void fill_row(const patch_job *patch, uint32_t down, lit_point *row)
{
    for (uint32_t i = 0; i < patch->step_count; i++)
        row[i] = (lit_point){clv_patch_point(patch->places, down, patch->steps[i]),
                             clv_patch_point(patch->lights, down, patch->steps[i])};
}

static bool tessellate(const face_job *job, patch_job *patch)
{
    uint32_t width = patch->places.columns / 2 * CLV_PATCH_STEPS, stride = 1;
    uint32_t height = patch->places.rows / 2 * CLV_PATCH_STEPS;
    for (uint32_t across = 0; across <= width; across += stride) {
        patch->steps[patch->step_count++] = across;
        if (across < width && across % CLV_PATCH_STEPS == 0)
            stride = stride_at(patch->places, across, false);
    }
    fill_row(patch, 0, patch->rows[0]);
    for (uint32_t down = 0, turn = 0; down < height; down += stride, turn ^= 1) {
        if (down % CLV_PATCH_STEPS == 0)
            stride = stride_at(patch->places, down, true);
        const lit_point *upper = patch->rows[turn], *lower = patch->rows[!turn];
        fill_row(patch, down + stride, patch->rows[!turn]);
        for (uint32_t i = 0; i + 1 < patch->step_count; i++)
            if (!add_triangle(job, &upper[i], &upper[i + 1], &lower[i + 1]) ||
                !add_triangle(job, &upper[i], &lower[i + 1], &lower[i]))
                return false;
    }
    return true;
}

static bool add_patch(const face_job *job)
{
    clv_context *context = job->map->load->context;
    size_t count = job->face->vertices.count;
    uint32_t columns = job->face->columns, rows = (uint32_t)count / columns;
    size_t most_steps = (size_t)columns / 2 * CLV_PATCH_STEPS + 1;
    job->reader->patch_points += count;
    if (job->reader->patch_points > clv_bsp_most_corners(&job->reader->file) / 64)
        return clv_bsp_refuse_repeats(job->reader);
    clv_control_point *points = clv_alloc(context, count, 2 * sizeof *points);
    lit_point *two_rows = clv_alloc(context, most_steps, 2 * sizeof *two_rows);
    uint32_t *steps = clv_alloc(context, most_steps, sizeof *steps);
    bool ok = (points && two_rows && steps) || clv_fail_memory(job->map->load->error);
    for (size_t i = 0; ok && i < count; i++) {
        lit_point point =
            point_of(&job->reader->file.vertices.items[job->face->vertices.first + i]);
        points[i] = point.place;
        points[count + i] = point.light;
    }
    ok = ok && tessellate(job, &(patch_job){{points, rows, columns},
                                            {points + count, rows, columns},
                                            steps,
                                            0,
                                            {two_rows, two_rows + most_steps}});
    clv_free(context, points);
    clv_free(context, two_rows);
    clv_free(context, steps);
    return ok;
}

// Surfaces ---------------------------------------------------------------------------------------

// The face as a brush's side of a Quake 2 map would describe it.
static clv_map_side side_of(const face_job *job)
{
    const clv_bsp_surface *given = job->given;
    clv_map_side side = {.texture = given->name};
    if (job->map->game == CLV_GAME_QUAKE_2) {
        side.flags = given->flags;
        if (given->flags & CLV_Q2_WARPS)
            side.contents = strstr(given->name, "lava") ? CLV_Q2_LAVA : CLV_Q2_WATER;
    } else if (job->map->game == CLV_GAME_QUAKE_3) {
        side.texture = clv_without_textures_folder(given->name);
        side.flags = given->flags & (CLV_Q2_SKY | CLV_Q2_TOOL_FLAGS);
        side.contents = given->contents & (CLV_Q2_LAVA | CLV_Q2_SLIME | CLV_Q2_WATER);
    }
    return side;
}

// A compiler makes both sides of a liquid, and has decided what is lit.
static void settle_early_surface(face_job *job)
{
    clv_map_surface *surface = &job->surface;
    uint32_t flags = job->given->flags;
    uint32_t unlit = job->map->game == CLV_GAME_QUAKE_2
                         ? CLV_Q2_WARPS | CLV_Q2_THIRD_OPAQUE | CLV_Q2_TWO_THIRDS_OPAQUE
                         : QUAKE_HAS_NO_LIGHTMAP;
    bool is_liquid = clv_is_liquid(surface->contents);
    uint32_t listed = job->given->texture;
    if (job->map->game != CLV_GAME_QUAKE_2 &&
        (listed == CLV_NONE ||
         job->reader->file.textures.items[listed].lump.kind != CLV_LUMP_TEXTURE)) {
        job->map->textures.items[surface->texture].state = CLV_FOUND; // Nothing could supply it.
        job->reader->has_nameless_textures = true;
    }
    surface->is_two_sided = false;
    surface->bake_flags = flags & unlit || surface->is_additive ||
                                  surface->contents == CLV_MAP_CONTENTS_SKY ||
                                  (is_liquid && !clv_bsp_has_samples(job->reader, job->index))
                              ? 0
                              : CLV_SURFACE_LIT;
}

// Without its script, the flags that the compiler copied from it tell what they can.
static void settle_unscripted_surface(face_job *job)
{
    clv_map_surface *surface = &job->surface;
    const clv_bsp_surface *given = job->given;
    if (given->flags & QUAKE_3_HAS_NO_LIGHTMAP && job->face->shape != CLV_BSP_TRIANGLES) {
        surface->bake_flags = 0;
        surface->opacity *= given->contents & QUAKE_3_TRANSLUCENT ? 0.33F : 1;
    }
    if (given->contents & CLV_Q2_MIST)
        surface->texture = CLV_NONE;
}

// A compiler puts illusionary detail among the world's faces, with nothing solid behind it. In
// Quake 3, only the brushes of a model are solid.
static bool stops_walkers(const face_job *job, const clv_bsp_model *model)
{
    uint32_t count = job->face->indices.count;
    if (job->face->shape != CLV_BSP_POLYGON)
        return job->face->shape != CLV_BSP_TRIANGLES &&
               job->given->contents & (QUAKE_3_SOLID | CLV_Q2_PLAYER_CLIP);
    clv_vec3 centre = {0, 0, 0}, normal = clv_widen(job->face->normal);
    for (uint32_t i = 0; i < count; i++)
        centre = clv_add(centre, clv_scale(clv_widen(vertex_of(job, i)->position), 1.0 / count));
    // The first depth is for a thin brush, and the second for corners that lie off their plane.
    return !clv_bsp_is_open(job->reader, model, clv_sub(centre, clv_scale(normal, 1.0 / 32))) ||
           !clv_bsp_is_open(job->reader, model, clv_sub(centre, clv_scale(normal, 0.5)));
}

bool clv_bsp_add_face(clv_bsp_reader *reader, uint32_t entity, const clv_bsp_model *model,
                      uint32_t index)
{
    clv_map *map = &reader->map;
    const clv_bsp_face *face = &reader->file.faces.items[index];
    face_job job = {.reader = reader,
                    .map = map,
                    .index = index,
                    .face = face,
                    .given = &reader->file.surfaces.items[face->surface],
                    .shift = map->properties[entity].shift,
                    .page_chart = CLV_NONE};
    clv_map_side side = side_of(&job);
    if (face->shape == CLV_BSP_NOTHING)
        return true;
    if (!clv_map_surface_of(map, entity, &side, &job.surface))
        return false;
    if (job.surface.texture == CLV_NONE)
        return true;
    job.surface.minimum_light = (clv_vec3f){0, 0, 0};
    job.surface.is_passable |= !stops_walkers(&job, model);
    job.surface.smooth_angle = face->shape >= CLV_BSP_PATCH ? SMOOTH_ANGLE : 0;
    if (face->shape == CLV_BSP_POLYGON) {
        settle_early_surface(&job);
        return add_convex_polygon(&job);
    }
    const clv_script *script = map->textures.items[job.surface.texture].script;
    if (!script)
        settle_unscripted_surface(&job);
    if (job.surface.texture == CLV_NONE)
        return true;
    if (is_lit(&job) && !(script && script->has_vertex_light) &&
        !clv_bsp_chart_of_page(reader, face->light, &job.page_chart))
        return false;
    return face->shape == CLV_BSP_PATCH ? add_patch(&job) : add_triangles(&job);
}
