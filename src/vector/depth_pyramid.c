#include "vector/depth_pyramid.h"

#include "base/pool.h"

enum {
    MOST_CELLS_A_SIDE = 1 << (CLV_PYRAMID_LEVELS - 1),
    TILE = 8,         // In cells.
    MOST_LAYERS = 64, // Of a cell. If so many do not hide what is behind them, nothing does.
};

// The nearest faces that cover a cell, from near to far, up to the one that hides the rest.
typedef struct cell_layers {
    int count;
    bool is_closed;
    struct cell_layer {
        double inverse_depth, transmittance;
    } layers[MOST_LAYERS];
} cell_layers;

typedef struct pyramid_builder {
    clv_depth_pyramid *pyramid;
    cell_layers *tiles; // One for each worker.
    int tiles_across;
} pyramid_builder;

typedef struct cell_range {
    int left, top, right, bottom; // The last two are past it.
} cell_range;

static clv_box cell_box(int x, int y, int size)
{
    return (clv_box){{(double)x * size, (double)y * size, 0},
                     {(x + 1.0) * size, (y + 1.0) * size, 0}};
}

// The corner of a box that lies furthest along a direction.
static clv_vec3 corner_toward(clv_box box, double x, double y)
{
    return (clv_vec3){x > 0 ? box.max.x : box.min.x, y > 0 ? box.max.y : box.min.y, 0};
}

// With a `sign` of 1, whether no edge has all of the box outside it; with -1, any of it.
static bool is_within_edges(const clv_vec3 *corners, uint32_t count, clv_box box, double sign)
{
    for (uint32_t last = count - 1, i = 0; i < count; last = i++) {
        clv_vec3 from = corners[last], to = corners[i];
        clv_vec3 corner = corner_toward(box, sign * (from.y - to.y), sign * (to.x - from.x));
        if (clv_orient2d(corner, from, to) < 0)
            return false;
    }
    return true;
}

static void add_layer(cell_layers *cell, struct cell_layer layer)
{
    bool is_full = cell->is_closed || cell->count == MOST_LAYERS;
    if (is_full && layer.inverse_depth <= cell->layers[cell->count - 1].inverse_depth)
        return;
    int place = cell->count == MOST_LAYERS ? MOST_LAYERS - 1 : cell->count++;
    for (; place && cell->layers[place - 1].inverse_depth < layer.inverse_depth; place--)
        cell->layers[place] = cell->layers[place - 1];
    cell->layers[place] = layer;
    double share = 1;
    int used = 0;
    while (used < cell->count && share >= CLV_LEAST_SHARE)
        share *= cell->layers[used++].transmittance;
    cell->count = used;
    cell->is_closed = share < CLV_LEAST_SHARE;
}

static void add_face(const clv_depth_pyramid *pyramid, const clv_face *face, cell_range tile,
                     cell_layers *cells)
{
    const clv_projected_scene *scene = pyramid->scene;
    const clv_vec3 *corners = clv_face_corners(scene, face);
    clv_box box = clv_box_of_points(corners, face->corner_count);
    int size = pyramid->cell_size;
    cell_range range = {CLV_MAX(tile.left, (int)(box.min.x / size)),
                        CLV_MAX(tile.top, (int)(box.min.y / size)),
                        CLV_MIN(tile.right, (int)(box.max.x / size)),
                        CLV_MIN(tile.bottom, (int)(box.max.y / size))};
    double transmittance = clv_face_transmittance(scene, face);
    double margin = clv_face_margin(scene, face, box.max.z, 2 * clv_face_most_tolerance(face));
    for (int y = range.top; y < range.bottom; y++) {
        for (int x = range.left; x < range.right; x++) {
            clv_box cell = cell_box(x, y, size);
            if (!is_within_edges(corners, face->corner_count, cell, -1))
                continue;
            clv_vec3 farthest = corner_toward(cell, -face->depth_plane.x, -face->depth_plane.y);
            add_layer(&cells[(y - tile.top) * TILE + x - tile.left],
                      (struct cell_layer){clv_face_inverse_depth(face, farthest) - margin,
                                          transmittance});
        }
    }
}

static void fill_tile(void *data, size_t index, int worker)
{
    const pyramid_builder *job = data;
    const clv_projected_scene *scene = job->pyramid->scene;
    const struct clv_pyramid_level *level = job->pyramid->levels;
    int column = (int)index % job->tiles_across, row = (int)index / job->tiles_across;
    cell_range tile = {column * TILE, row * TILE, CLV_MIN((column + 1) * TILE, level->width),
                       CLV_MIN((row + 1) * TILE, level->height)};
    cell_layers *cells = job->tiles + (size_t)worker * TILE * TILE;
    for (int i = 0; i < TILE * TILE; i++) {
        cells[i].count = 0;
        cells[i].is_closed = false;
    }
    clv_screen_query query;
    clv_screen_query_box(&query, &scene->index,
                         cell_box(column, row, TILE * job->pyramid->cell_size));
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        const clv_face *face = &scene->faces.items[found];
        if (face->kind != CLV_FACE_LINE && clv_face_transmittance(scene, face) < 1 &&
            clv_face_item(scene, face)->priority == CLV_WORLD_PRIORITY)
            add_face(job->pyramid, face, tile, cells);
    }
    for (int y = tile.top; y < tile.bottom; y++) {
        for (int x = tile.left; x < tile.right; x++) {
            const cell_layers *cell = &cells[(y - tile.top) * TILE + x - tile.left];
            level->limits[y * level->width + x] =
                cell->is_closed ? cell->layers[cell->count - 1].inverse_depth : -INFINITY;
        }
    }
}

static void reduce(const struct clv_pyramid_level *fine, const struct clv_pyramid_level *coarse)
{
    for (int i = 0; i < coarse->width * coarse->height; i++)
        coarse->limits[i] = INFINITY;
    for (int y = 0; y < fine->height; y++) {
        for (int x = 0; x < fine->width; x++) {
            double *limit = &coarse->limits[y / 2 * coarse->width + x / 2];
            *limit = CLV_MIN(*limit, fine->limits[y * fine->width + x]);
        }
    }
}

static bool add_levels(clv_depth_pyramid *pyramid)
{
    const clv_frustum *frustum = &pyramid->scene->camera_pass->frustum;
    pyramid->cell_size = (CLV_MAX(frustum->width, frustum->height) - 1) / MOST_CELLS_A_SIDE + 1;
    for (int size = pyramid->cell_size;; size *= 2) {
        struct clv_pyramid_level *level = &pyramid->levels[pyramid->level_count++];
        level->width = (frustum->width - 1) / size + 1;
        level->height = (frustum->height - 1) / size + 1;
        level->limits = clv_alloc(pyramid->scene->context, (size_t)level->width * level->height,
                                  sizeof *level->limits);
        if (!level->limits || level->width * level->height == 1)
            return level->limits;
    }
}

bool clv_depth_pyramid_build(clv_depth_pyramid *pyramid, const clv_projected_scene *scene)
{
    *pyramid = (clv_depth_pyramid){.scene = scene};
    if (!add_levels(pyramid))
        return false;
    const struct clv_pyramid_level *levels = pyramid->levels;
    pyramid_builder job = {pyramid,
                           clv_alloc(scene->context, (size_t)clv_thread_count(scene->context),
                                     sizeof(cell_layers[TILE * TILE])),
                           (levels->width - 1) / TILE + 1};
    if (!job.tiles)
        return false;
    clv_parallel_for(scene->context, (size_t)job.tiles_across * ((levels->height - 1) / TILE + 1),
                     fill_tile, &job);
    clv_free(scene->context, job.tiles);
    for (int i = 1; i < pyramid->level_count; i++)
        reduce(&levels[i - 1], &levels[i]);
    return true;
}

void clv_depth_pyramid_free(clv_depth_pyramid *pyramid)
{
    for (int i = 0; i < pyramid->level_count; i++)
        clv_free(pyramid->scene->context, pyramid->levels[i].limits);
    pyramid->level_count = 0;
}

// Queries -----------------------------------------------------------------------------------------

typedef struct pyramid_query {
    const clv_depth_pyramid *pyramid;
    const clv_face *face;
    const clv_vec3 *corners;
    uint32_t count;
    clv_box box;
    double margin;
} pyramid_query;

// Whether it is hidden in those of `cells` that it touches.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than CLV_PYRAMID_LEVELS.
static bool is_hidden_in(const pyramid_query *query, int depth, cell_range cells)
{
    const struct clv_pyramid_level *level = &query->pyramid->levels[depth];
    clv_vec3 slope = query->face->depth_plane;
    for (int y = cells.top; y < CLV_MIN(cells.bottom, level->height); y++) {
        for (int x = cells.left; x < CLV_MIN(cells.right, level->width); x++) {
            clv_box cell = cell_box(x, y, query->pyramid->cell_size << depth);
            cell.min.z = -INFINITY;
            cell.max.z = INFINITY;
            if (!clv_boxes_meet(cell, query->box))
                continue;
            double nearest =
                clv_face_inverse_depth(query->face, corner_toward(cell, slope.x, slope.y));
            if (CLV_MIN(nearest, query->box.max.z) + query->margin <
                    level->limits[y * level->width + x] ||
                !is_within_edges(query->corners, query->count, cell, 1))
                continue;
            if (!depth ||
                !is_hidden_in(query, depth - 1, (cell_range){2 * x, 2 * y, 2 * x + 2, 2 * y + 2}))
                return false;
        }
    }
    return true;
}

bool clv_depth_pyramid_hides(const clv_depth_pyramid *pyramid, const clv_face *face,
                             const clv_vec3 *corners, uint32_t count)
{
    if (clv_face_item(pyramid->scene, face)->priority != CLV_WORLD_PRIORITY)
        return false;
    clv_box box = clv_box_of_points(corners, count);
    pyramid_query query = {
        pyramid,
        face,
        corners,
        count,
        box,
        clv_face_margin(pyramid->scene, face, box.max.z, 2 * clv_face_most_tolerance(face))};
    int depth = 0, size = pyramid->cell_size;
    for (; depth + 1 < pyramid->level_count &&
           size < CLV_MAX(box.max.x - box.min.x, box.max.y - box.min.y);
         depth++)
        size *= 2;
    return is_hidden_in(&query, depth,
                        (cell_range){(int)(box.min.x / size), (int)(box.min.y / size),
                                     (int)(box.max.x / size) + 1, (int)(box.max.y / size) + 1});
}
