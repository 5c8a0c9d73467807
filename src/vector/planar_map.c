#include "vector/planar_map.h"

#include "base/pool.h"
#include "base/sort.h"

enum { CELLS_AHEAD = 4, CORNERS_AHEAD = 8 }; // How far prefetching looks.

// A sliver is left out, so that the cells on either side of it meet.
static bool add_cell(clv_planar_map *map, const clv_face_fragment *fragment, uint32_t group)
{
    const clv_visibility *visibility = map->visibility;
    const clv_vec3 *corners = visibility->visible.corners.items + fragment->first_corner;
    clv_box box = clv_box_of_points(corners, fragment->corner_count);
    if (clv_area2d(corners, fragment->corner_count) <
        clv_distance2d(box.min, box.max) * CLV_WELD_DISTANCE / 4)
        return true;
    uint32_t points[CLV_SCREEN_CORNERS];
    for (uint32_t i = 0; i < fragment->corner_count; i++)
        if (!clv_welder_add(visibility->context, &map->welder, corners[i], &points[i]))
            return false;
    clv_planar_cell cell = {&visibility->scene.faces.items[fragment->face],
                            visibility->looks.items[fragment - visibility->visible.fragments.items],
                            fragment->depth_layer,
                            group,
                            0,
                            (uint32_t)map->sides.count,
                            0};
    for (uint32_t i = 0; i < fragment->corner_count; i++) {
        clv_half_edge side = {points[i], points[(i + 1) % fragment->corner_count], CLV_NONE};
        if (side.from != side.to && !clv_array_push(visibility->context, &map->sides, side))
            return false;
    }
    cell.side_count = (uint32_t)map->sides.count - cell.first_side;
    if (cell.side_count < 3) {
        map->sides.count = cell.first_side;
        return true;
    }
    if (map->cells.count) {
        const clv_planar_cell *last = &map->cells.items[map->cells.count - 1];
        cell.path = last->path + (last->group != group || last->look.color != cell.look.color ||
                                  last->look.paint != cell.look.paint);
    }
    return clv_array_push(visibility->context, &map->cells, cell);
}

// Cells that follow each other may lie anywhere in the picture, so each weld would wait for memory.
static void prefetch_cell(const clv_planar_map *map, const clv_face_fragment *fragment)
{
    const clv_vec3 *corners = clv_face_fragment_corners(&map->visibility->visible, fragment);
    for (uint32_t i = 0; i < fragment->corner_count; i++)
        clv_welder_prefetch(&map->welder, corners[i]);
}

// Lists the surfaces' fragments by group, and within that by look. Returns their number.
static size_t sort_fragments(const clv_visibility *visibility, uint64_t *pairs)
{
    const clv_face_fragment *fragments = visibility->visible.fragments.items;
    const clv_look *looks = visibility->looks.items;
    size_t count = 0;
    for (uint32_t i = 0; i < visibility->visible.fragments.count; i++)
        if (visibility->scene.faces.items[fragments[i].face].kind == CLV_FACE_SURFACE)
            pairs[count++] = clv_keyed(looks[i].paint + 1, i);
    clv_sort_keyed(pairs, pairs + count, count);
    for (int pass = 0; pass < 3; pass++) {
        for (size_t i = 0; i < count; i++) {
            uint32_t index = (uint32_t)pairs[i];
            uint64_t key = pass ? clv_group_key(visibility, &fragments[index]) : looks[index].color;
            pairs[i] = clv_keyed((uint32_t)(pass == 2 ? key >> 32 : key), index);
        }
        clv_sort_keyed(pairs, pairs + count, count);
    }
    return count;
}

static bool add_cells(clv_planar_map *map)
{
    const clv_visibility *visibility = map->visibility;
    const clv_face_fragment *fragments = visibility->visible.fragments.items;
    uint64_t *pairs =
        clv_alloc(visibility->context, visibility->visible.fragments.count, 2 * sizeof *pairs);
    size_t count = pairs ? sort_fragments(visibility, pairs) : 0;
    bool ok = pairs;
    uint64_t last_key = 0;
    for (size_t i = 0, group = 0; ok && i < count; i++) {
        if (i + CORNERS_AHEAD < count)
            __builtin_prefetch(clv_face_fragment_corners(
                &visibility->visible, &fragments[(uint32_t)pairs[i + CORNERS_AHEAD]]));
        if (i + CELLS_AHEAD < count)
            prefetch_cell(map, &fragments[(uint32_t)pairs[i + CELLS_AHEAD]]);
        const clv_face_fragment *fragment = &fragments[(uint32_t)pairs[i]];
        uint64_t key = clv_group_key(visibility, fragment);
        group += key != last_key;
        last_key = key;
        ok = add_cell(map, fragment, (uint32_t)group);
    }
    clv_free(visibility->context, pairs);
    return ok;
}

// Matching sides with their twins -----------------------------------------------------------------

enum {
    BATCH = 1024, // The points or cells that a thread takes at a time.
    FEW_SIDES = 32,
};

// The translucent cells of a depth layer never overlap. Nor do the opaque ones, unless the figure
// is sorted by depth.
static uint32_t partition_of(const clv_planar_cell *cell)
{
    return cell->face->opaque ? 0 : cell->depth_layer + 1;
}

// A side with nothing across it yet.
typedef struct open_side {
    uint32_t to, partition;
    uint32_t side, cell;
} open_side;

// Those that leave point p run from first[p] to first[p + 1], in order of their ends, then of their
// partitions, then of the map. Points are numbered cell by cell, so unlike a hash table this keeps
// what a cell needs close together.
typedef struct open_sides {
    open_side *items;
    uint32_t *first;
} open_sides;

static bool precedes(open_side a, open_side b)
{
    return a.to != b.to ? a.to < b.to : a.partition < b.partition;
}

static int by_end(void *data, uint32_t a, uint32_t b)
{
    const open_side *sides = data;
    return precedes(sides[b], sides[a]);
}

// For a point at which many sides meet, such as the hub of a fan.
static bool sort_many(clv_context *context, open_side *sides, uint32_t count)
{
    uint32_t *order = clv_alloc(context, count, 2 * sizeof *order);
    open_side *copy = clv_alloc_copy(context, sides, count, sizeof *copy);
    bool ok = order && copy;
    if (ok) {
        for (uint32_t i = 0; i < count; i++)
            order[i] = i;
        clv_sort_indices(order, order + count, count, by_end, copy);
        for (uint32_t i = 0; i < count; i++)
            sides[i] = copy[order[i]];
    }
    clv_free(context, order);
    clv_free(context, copy);
    return ok;
}

static bool sort_by_end(clv_context *context, open_side *sides, uint32_t count)
{
    if (count > FEW_SIDES)
        return sort_many(context, sides, count);
    for (uint32_t i = 1; i < count; i++) {
        open_side moved = sides[i];
        uint32_t place = i;
        for (; place && precedes(moved, sides[place - 1]); place--)
            sides[place] = sides[place - 1];
        sides[place] = moved;
    }
    return true;
}

// Replaces the list. It is a counting sort by the point that each side leaves.
static bool list_open_sides(const clv_planar_map *map, open_sides *open)
{
    clv_context *context = map->visibility->context;
    const clv_half_edge *sides = map->sides.items;
    size_t point_count = map->welder.points.count;
    clv_free(context, open->items);
    clv_free(context, open->first);
    *open = (open_sides){.first = clv_alloc_zero(context, point_count + 2, sizeof *open->first)};
    if (!open->first)
        return false;
    uint32_t *next = open->first + 1; // Filling moves each on to where the next point's start.
    for (size_t i = 0; i < map->sides.count; i++)
        next[sides[i].from + 1] += sides[i].across == CLV_NONE;
    for (size_t i = 0; i < point_count; i++)
        next[i + 1] += next[i];
    open->items = clv_alloc(context, next[point_count], sizeof *open->items);
    for (uint32_t i = 0; open->items && i < map->cells.count; i++) {
        const clv_planar_cell *cell = &map->cells.items[i];
        for (uint32_t k = cell->first_side; k < cell->first_side + cell->side_count; k++)
            if (sides[k].across == CLV_NONE)
                open->items[next[sides[k].from]++] =
                    (open_side){sides[k].to, partition_of(cell), k, i};
    }
    bool ok = open->items;
    for (size_t i = 0; ok && i < point_count; i++)
        ok = sort_by_end(context, open->items + open->first[i], next[i] - open->first[i]);
    return ok;
}

// The first cell of a partition with an open side from one point to another, or CLV_NONE.
static uint32_t find_owner(const open_sides *open, uint32_t from, uint32_t to, uint32_t partition)
{
    open_side wanted = {.to = to, .partition = partition};
    uint32_t low = open->first[from], end = open->first[from + 1];
    for (uint32_t high = end; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        if (precedes(open->items[middle], wanted))
            low = middle + 1;
        else
            high = middle;
    }
    return low < end && !precedes(wanted, open->items[low]) ? open->items[low].cell : CLV_NONE;
}

typedef struct side_matcher {
    clv_planar_map *map;
    const open_sides *open;
    bool tries_opaque;
} side_matcher;

static size_t batch_count_of(size_t count)
{
    return (count + BATCH - 1) / BATCH;
}

static void match_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    const side_matcher *job = data;
    size_t end = CLV_MIN((batch + 1) * BATCH, job->map->welder.points.count);
    for (uint32_t from = (uint32_t)(batch * BATCH); from < end; from++) {
        for (uint32_t i = job->open->first[from]; i < job->open->first[from + 1]; i++) {
            open_side own = job->open->items[i];
            uint32_t across = find_owner(job->open, own.to, from, own.partition);
            if (across == CLV_NONE && job->tries_opaque)
                across = find_owner(job->open, own.to, from, 0);
            job->map->sides.items[own.side].across = across;
        }
    }
}

// Finds the twin of each side that has nothing across it yet.
static bool match_sides(clv_planar_map *map, open_sides *open, bool tries_opaque)
{
    if (!list_open_sides(map, open))
        return false;
    clv_parallel_for(map->visibility->context, batch_count_of(map->welder.points.count),
                     match_batch, &(side_matcher){map, open, tries_opaque});
    return true;
}

// Splitting sides at T-junctions ------------------------------------------------------------------

typedef struct junction_batch {
    CLV_ARRAY(uint64_t) stops; // Points within sides, keyed by side. Each side's are in order.
} junction_batch;

typedef struct junction_finder {
    clv_planar_map *map;
    const open_sides *open;
    // The ends of the sides that found no twin, some of which lie within other such sides.
    CLV_ARRAY(uint32_t) ends;
    clv_screen_bvh index;
    junction_batch *batches;
    atomic_bool out_of_memory;
} junction_finder;

static bool index_ends(junction_finder *job)
{
    const clv_planar_map *map = job->map;
    clv_context *context = map->visibility->context;
    bool *listed = clv_alloc_zero(context, map->welder.points.count, sizeof *listed);
    bool ok = listed;
    for (size_t i = 0; ok && i < 2 * map->sides.count; i++) {
        const clv_half_edge *side = &map->sides.items[i / 2];
        uint32_t point = i % 2 ? side->to : side->from;
        if (side->across == CLV_NONE && !listed[point])
            ok = listed[point] = clv_array_push(context, &job->ends, point);
    }
    clv_free(context, listed);
    clv_boxf *boxes = ok ? clv_alloc(context, job->ends.count, sizeof *boxes) : NULL;
    for (size_t i = 0; boxes && i < job->ends.count; i++) {
        clv_vec3 at = map->welder.points.items[job->ends.items[i]];
        boxes[i] = clv_box_narrow((clv_box){at, at});
    }
    return clv_screen_bvh_build(context, boxes, (uint32_t)job->ends.count, &job->index);
}

static bool find_stops(const junction_finder *job, uint32_t index, junction_batch *batch)
{
    clv_context *context = job->map->visibility->context;
    const clv_vec3 *points = job->map->welder.points.items;
    clv_half_edge side = job->map->sides.items[index];
    const clv_vec3 ends[2] = {points[side.from], points[side.to]};
    clv_vec3 step = clv_sub(ends[1], ends[0]);
    size_t first = batch->stops.count;
    clv_screen_query query;
    clv_screen_query_segment(&query, &job->index, ends, 2 * CLV_WELD_DISTANCE, -INFINITY);
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        uint32_t point = job->ends.items[found];
        double share = clv_dot(clv_sub(points[point], ends[0]), step) / clv_dot(step, step);
        if (share > 0 && share < 1 && point != side.to &&
            !clv_array_push(context, &batch->stops,
                            clv_keyed((uint32_t)(share * UINT32_MAX), point)))
            return false;
    }
    size_t count = batch->stops.count - first;
    if (!count)
        return true;
    if (!clv_array_reserve(context, &batch->stops, first + 2 * count))
        return false;
    uint64_t *stops = batch->stops.items + first;
    clv_sort_keyed(stops, stops + count, count);
    for (size_t i = 0; i < count; i++)
        stops[i] = clv_keyed(index, (uint32_t)stops[i]);
    return true;
}

static void find_batch_of_stops(void *data, size_t batch, int worker)
{
    (void)worker;
    junction_finder *job = data;
    size_t end = CLV_MIN((batch + 1) * BATCH, job->ends.count);
    for (size_t i = batch * BATCH; i < end && !job->out_of_memory; i++) {
        uint32_t from = job->ends.items[job->index.order[i]];
        for (uint32_t k = job->open->first[from]; k < job->open->first[from + 1]; k++) {
            uint32_t side = job->open->items[k].side;
            if (job->map->sides.items[side].across == CLV_NONE &&
                !find_stops(job, side, &job->batches[batch]))
                job->out_of_memory = true;
        }
    }
}

// Finds where each side's first part goes and, one past the last side, how many parts there are.
static bool place_parts(const junction_finder *job, uint32_t *places)
{
    for (size_t i = 0; i < batch_count_of(job->ends.count); i++)
        for (size_t k = 0; k < job->batches[i].stops.count; k++)
            places[(job->batches[i].stops.items[k] >> 32) + 1]++;
    for (size_t i = 0; i < job->map->sides.count; i++) {
        uint64_t next = (uint64_t)places[i] + places[i + 1] + 1;
        if (next >= CLV_NONE)
            return false;
        places[i + 1] = (uint32_t)next;
    }
    return true;
}

static bool split_sides(const junction_finder *job, uint32_t *places)
{
    clv_planar_map *map = job->map;
    size_t count = map->sides.count;
    if (!place_parts(job, places) ||
        !clv_array_resize(map->visibility->context, &map->sides, places[count]))
        return false;
    clv_half_edge *sides = map->sides.items;
    for (size_t i = count; i-- > 0;)
        sides[places[i]] = sides[i];
    for (size_t i = 0; i < map->cells.count; i++) {
        clv_planar_cell *cell = &map->cells.items[i];
        cell->side_count = places[cell->first_side + cell->side_count] - places[cell->first_side];
        cell->first_side = places[cell->first_side];
    }
    for (size_t i = 0; i < batch_count_of(job->ends.count); i++) {
        for (size_t k = 0; k < job->batches[i].stops.count; k++) {
            uint64_t stop = job->batches[i].stops.items[k];
            clv_half_edge *rest = &sides[places[stop >> 32]++];
            rest[1] = rest[0];
            rest[0].to = rest[1].from = (uint32_t)stop;
        }
    }
    return true;
}

static bool close_junctions(clv_planar_map *map, const open_sides *open)
{
    clv_context *context = map->visibility->context;
    junction_finder job = {.map = map, .open = open};
    bool ok = index_ends(&job);
    size_t batch_count = batch_count_of(job.ends.count);
    job.batches = ok ? clv_alloc_zero(context, batch_count, sizeof *job.batches) : NULL;
    if (job.batches)
        clv_parallel_for(context, batch_count, find_batch_of_stops, &job);
    clv_screen_bvh_free(&job.index);
    uint32_t *places = clv_alloc_zero(context, map->sides.count + 1, sizeof *places);
    ok = job.batches && !job.out_of_memory && places && split_sides(&job, places);
    for (size_t i = 0; job.batches && i < batch_count; i++)
        clv_array_free(context, &job.batches[i].stops);
    clv_free(context, job.batches);
    clv_free(context, places);
    clv_array_free(context, &job.ends);
    return ok;
}

// Bridging cracks ---------------------------------------------------------------------------------

// In pixels. Real models have cracks that are too wide to weld and too narrow to see.
static const double widest_crack = 0.03;

static bool contains(const clv_planar_map *map, const clv_planar_cell *cell, clv_vec3 point)
{
    for (uint32_t i = 0; i < cell->side_count; i++) {
        const clv_half_edge *side = &map->sides.items[cell->first_side + i];
        clv_vec3 from = map->welder.points.items[side->from],
                 to = map->welder.points.items[side->to];
        // Welding can have turned a very short side any way.
        if (clv_orient2d(point, from, to) < 0 && clv_distance2d(from, to) > widest_crack)
            return false;
    }
    return true;
}

// The cells of one partition that have an open side.
typedef struct crack_bridger {
    clv_planar_map *map;
    const uint64_t *cells; // In the low halves.
    size_t count;
    clv_screen_bvh index;
} crack_bridger;

static uint32_t look_across(const crack_bridger *job, const clv_planar_cell *own,
                            const clv_half_edge *side)
{
    const clv_planar_map *map = job->map;
    clv_vec3 from = map->welder.points.items[side->from], to = map->welder.points.items[side->to];
    clv_vec3 beyond =
        clv_sub(clv_lerp(from, to, 0.5), clv_scale(clv_line2d(from, to).normal, widest_crack));
    clv_screen_query query;
    clv_screen_query_box(&query, &job->index, (clv_box){beyond, beyond});
    for (uint32_t found; clv_screen_query_next(&query, &found);) {
        const clv_planar_cell *other = &map->cells.items[(uint32_t)job->cells[found]];
        if (other != own && contains(map, other, beyond))
            return (uint32_t)job->cells[found];
    }
    return CLV_NONE;
}

static void bridge_batch(void *data, size_t batch, int worker)
{
    (void)worker;
    const crack_bridger *job = data;
    for (size_t i = batch * BATCH; i < CLV_MIN((batch + 1) * BATCH, job->count); i++) {
        const clv_planar_cell *cell =
            &job->map->cells.items[(uint32_t)job->cells[job->index.order[i]]];
        clv_half_edge *side = job->map->sides.items + cell->first_side;
        for (uint32_t k = 0; k < cell->side_count; k++, side++)
            if (side->across == CLV_NONE)
                side->across = look_across(job, cell, side);
    }
}

static bool bridge_partition(clv_planar_map *map, const uint64_t *cells, size_t count)
{
    clv_context *context = map->visibility->context;
    crack_bridger job = {.map = map, .cells = cells, .count = count};
    clv_boxf *boxes = clv_alloc(context, count, sizeof *boxes);
    for (size_t i = 0; boxes && i < count; i++)
        boxes[i] = clv_box_narrow(clv_planar_cell_box(map, &map->cells.items[(uint32_t)cells[i]]));
    bool ok = clv_screen_bvh_build(context, boxes, (uint32_t)count, &job.index);
    if (ok)
        clv_parallel_for(context, batch_count_of(count), bridge_batch, &job);
    clv_screen_bvh_free(&job.index);
    return ok;
}

static bool has_open_side(const clv_planar_map *map, const clv_planar_cell *cell)
{
    for (uint32_t i = 0; i < cell->side_count; i++)
        if (map->sides.items[cell->first_side + i].across == CLV_NONE)
            return true;
    return false;
}

// Each partition is searched by itself, so that a search costs no more for the layers round it.
static bool bridge_cracks(clv_planar_map *map)
{
    clv_context *context = map->visibility->context;
    uint64_t *cells = clv_alloc(context, map->cells.count, 2 * sizeof *cells);
    if (!cells)
        return false;
    size_t count = 0;
    for (uint32_t i = 0; i < map->cells.count; i++)
        if (has_open_side(map, &map->cells.items[i]))
            cells[count++] = clv_keyed(partition_of(&map->cells.items[i]), i);
    clv_sort_keyed(cells, cells + count, count);
    bool ok = true;
    for (size_t first = 0, end = 0; ok && first < count; first = end) {
        while (end < count && cells[end] >> 32 == cells[first] >> 32)
            end++;
        ok = bridge_partition(map, cells + first, end - first);
    }
    clv_free(context, cells);
    return ok;
}

// Fills in `across`, splitting sides at T-junctions.
static bool link_cells(clv_planar_map *map)
{
    open_sides open = {0};
    bool ok = match_sides(map, &open, false) && close_junctions(map, &open) &&
              match_sides(map, &open, true);
    clv_free(map->visibility->context, open.items);
    clv_free(map->visibility->context, open.first);
    return ok && (map->visibility->is_depth_sorted || bridge_cracks(map));
}

bool clv_planar_map_build(clv_planar_map *map, const clv_visibility *visibility)
{
    *map = (clv_planar_map){.visibility = visibility};
    map->is_linked = !visibility->is_depth_sorted || visibility->has_whole_sheets;
    return add_cells(map) && (!map->is_linked || link_cells(map));
}

clv_box clv_planar_cell_box(const clv_planar_map *map, const clv_planar_cell *cell)
{
    clv_box box = clv_box_empty();
    for (uint32_t i = 0; i < cell->side_count; i++)
        box = clv_box_include(
            box, map->welder.points.items[map->sides.items[cell->first_side + i].from]);
    return box;
}

clv_plane clv_half_edge_inset(const clv_planar_map *map, const clv_half_edge *side, double inset)
{
    clv_vec3 from = map->welder.points.items[side->from], to = map->welder.points.items[side->to];
    for (int i = 0; i < 4; i++) {
        clv_plane border =
            clv_screen_border(&map->visibility->scene.camera_pass->frustum, i, -CLV_WELD_DISTANCE);
        if (clv_plane_distance(border, from) < 0 && clv_plane_distance(border, to) < 0)
            return clv_line2d_inset(border, -2 * CLV_WELD_DISTANCE);
    }
    return clv_line2d_inset(clv_line2d(from, to), inset);
}

void clv_planar_map_free(clv_planar_map *map)
{
    clv_context *context = map->visibility->context;
    clv_welder_free(context, &map->welder);
    clv_array_free(context, &map->cells);
    clv_array_free(context, &map->sides);
}
