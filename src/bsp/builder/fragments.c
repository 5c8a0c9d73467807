#include "bsp/builder/fragments.h"

#include "base/pool.h"
#include "base/sort.h"
#include "geometry/morton.h"

enum { BLOCK_BYTES = 32768 };

void clv_arena_clear(clv_arena *arena)
{
    arena->blocks_in_use = arena->room = 0;
}

void clv_arena_free(clv_context *context, clv_arena *arena)
{
    for (size_t i = 0; i < arena->blocks.count; i++)
        clv_free(context, arena->blocks.items[i]);
    clv_array_free(context, &arena->blocks);
    clv_arena_clear(arena);
}

static bool open_block(clv_context *context, clv_arena *arena)
{
    if (arena->blocks_in_use == arena->blocks.count) {
        char *block = clv_alloc(context, BLOCK_BYTES, 1);
        if (!block || !clv_array_push(context, &arena->blocks, block)) {
            clv_free(context, block);
            return false;
        }
    }
    arena->blocks_in_use++;
    arena->room = BLOCK_BYTES;
    return true;
}

static clv_build_fragment *take(clv_context *context, clv_arena *arena, size_t size)
{
    if (size > arena->room && !open_block(context, arena))
        return NULL;
    char *start = arena->blocks.items[arena->blocks_in_use - 1] + BLOCK_BYTES - arena->room;
    arena->room -= size;
    return (clv_build_fragment *)start;
}

const clv_build_fragment *clv_fragment_copy(clv_context *context, clv_arena *arena,
                                            const clv_build_fragment *fragment)
{
    size_t size = clv_fragment_size(fragment->corner_count, fragment->cut_count);
    clv_build_fragment *copy = take(context, arena, size);
    return copy ? memcpy(copy, fragment, size) : NULL;
}

const clv_build_fragment *clv_fragment_clip(clv_context *context, clv_arena *arena,
                                            const clv_build_fragment *fragment, clv_plane plane,
                                            uint32_t depth)
{
    clv_build_fragment *part = take(
        context, arena, clv_fragment_size(fragment->corner_count + 1U, fragment->cut_count + 1U));
    if (!part)
        return NULL;
    *part = *fragment;
    part->corner_count =
        (uint16_t)clv_clip_polygon(fragment->corners, fragment->corner_count, plane, part->corners);
    part->cut_count++;
    uint16_t *cuts = (uint16_t *)clv_fragment_cuts(part);
    memcpy(cuts, clv_fragment_cuts(fragment), fragment->cut_count * sizeof *cuts);
    cuts[fragment->cut_count] = (uint16_t)depth;
    return part;
}

// Gathering. The order is that of a Morton curve. It also keeps neighbours close in memory, and
// makes every kth fragment an even sample of a node.

enum { CROWDED_CELL = 256, FRAGMENTS_A_JOB = 4096 };

typedef struct gathering {
    const clv_geometry *geometry;
    const clv_scales *scales;
    uint32_t *order;
    char *block;
    clv_fragment_list *fragments;
} gathering;

// Each coordinate of `place` runs from -1 to 1.
static uint32_t morton_key(clv_vec3 place)
{
    const double half = 1 << (CLV_MORTON_BITS - 1);
    uint32_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double cell = clv_clamp((clv_component(place, axis) + 1) * half, 0, 2 * half - 1);
        key |= clv_morton_spread((uint32_t)cell) << axis;
    }
    return key;
}

static clv_vec3 centre_of(const clv_vec3 corners[3])
{
    return clv_scale(clv_add(clv_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
}

// The cube that a curve fills.
typedef struct morton_cube {
    clv_vec3 centre;
    double scale; // Infinite for a point.
} morton_cube;

static morton_cube grid_round(clv_box box)
{
    clv_vec3 size = clv_sub(box.max, box.min);
    return (morton_cube){clv_box_centre(box), 2 / CLV_MAX(size.x, CLV_MAX(size.y, size.z))};
}

static uint64_t key_in(morton_cube cells, const clv_vec3 corners[3], uint32_t triangle)
{
    clv_vec3 place = clv_scale(clv_sub(centre_of(corners), cells.centre), cells.scale);
    return clv_keyed(morton_key(place), triangle);
}

static size_t list_keys(const clv_geometry *geometry, clv_box box, uint64_t *keyed)
{
    size_t count = 0;
    morton_cube cells = grid_round(box);
    for (uint32_t i = 0; i < geometry->triangle_count; i++) {
        clv_vec3 corners[3];
        clv_triangle_corners(geometry, i, corners);
        if (!clv_is_collapsed(corners))
            keyed[count++] = key_in(cells, corners, i);
    }
    return count;
}

// Gives the triangles of one cell a curve of their own. False if their centres are all one point.
static bool refine_keys(const clv_geometry *geometry, uint64_t *keyed, size_t count)
{
    clv_vec3 corners[3];
    clv_box box = clv_box_empty();
    for (size_t i = 0; i < count; i++) {
        clv_triangle_corners(geometry, (uint32_t)keyed[i], corners);
        box = clv_box_include(box, centre_of(corners));
    }
    morton_cube cells = grid_round(box);
    if (!isfinite(cells.scale))
        return false;
    for (size_t i = 0; i < count; i++) {
        clv_triangle_corners(geometry, (uint32_t)keyed[i], corners);
        keyed[i] = key_in(cells, corners, (uint32_t)keyed[i]);
    }
    return true;
}

static int compare_corners(void *data, uint32_t a, uint32_t b)
{
    clv_vec3 first[3], second[3];
    clv_triangle_corners(data, a, first);
    clv_triangle_corners(data, b, second);
    for (int i = 0; i < 3; i++)
        if (!clv_same_point(first[i], second[i]))
            return clv_point_precedes(first[i], second[i]) ? -1 : 1;
    return 0;
}

// Sorts a range of the keys into the same range of `order`. Both arrays have as much room again. A
// small model in a vast scene crowds into one cell, which is divided in turn; the range of a float
// allows about 30 such levels.
// NOLINTNEXTLINE(misc-no-recursion): no deeper than those levels.
static void sort_triangles(const gathering *job, uint64_t *keyed, size_t first, size_t past)
{
    size_t count = job->fragments->count;
    clv_sort_keyed(keyed + first, keyed + count, past - first);
    for (size_t start = first, end = first; start < past; start = end) {
        for (; end < past && keyed[end] >> 32 == keyed[start] >> 32; end++)
            job->order[end] = (uint32_t)keyed[end];
        if (end - start > CROWDED_CELL && refine_keys(job->geometry, keyed + start, end - start))
            sort_triangles(job, keyed, start, end);
        else if (end - start > 1)
            clv_sort_indices(job->order + start, job->order + count, end - start, compare_corners,
                             (void *)job->geometry);
    }
}

static void make_fragments(void *data, size_t index, int worker)
{
    (void)worker;
    const gathering *job = data;
    size_t end = CLV_MIN((index + 1) * FRAGMENTS_A_JOB, job->fragments->count);
    for (size_t i = index * FRAGMENTS_A_JOB; i < end; i++) {
        clv_build_fragment *fragment =
            (clv_build_fragment *)(job->block + i * clv_fragment_size(3, 0));
        *fragment = (clv_build_fragment){.triangle = job->order[i], .corner_count = 3};
        clv_triangle_corners(job->geometry, fragment->triangle, fragment->corners);
        fragment->tolerance = clv_triangle_tolerance(job->scales, fragment->corners);
        if (!clv_is_needle(fragment->corners, fragment->tolerance.own))
            fragment->normal = clv_narrow(clv_normalize(clv_area_normal(fragment->corners)));
        job->fragments->items[i] = fragment;
    }
}

void *clv_gather_fragments(clv_context *context, const clv_geometry *geometry, clv_box box,
                           const clv_scales *scales, clv_fragment_list *fragments)
{
    size_t most = geometry->triangle_count;
    gathering job = {.geometry = geometry, .scales = scales, .fragments = fragments};
    uint64_t *keyed = clv_alloc(context, most, 2 * sizeof *keyed);
    job.order = clv_alloc(context, most, 2 * sizeof *job.order);
    *fragments = (clv_fragment_list){clv_alloc(context, most, sizeof *fragments->items), 0};
    if (keyed && job.order && fragments->items) {
        fragments->count = list_keys(geometry, box, keyed);
        sort_triangles(&job, keyed, 0, fragments->count);
        job.block = clv_alloc(context, fragments->count, clv_fragment_size(3, 0));
    }
    clv_free(context, keyed);
    if (job.block)
        clv_parallel_for(context, (fragments->count + FRAGMENTS_A_JOB - 1) / FRAGMENTS_A_JOB,
                         make_fragments, &job);
    clv_free(context, job.order);
    return job.block;
}
