// The order is that of a Morton curve. It also keeps neighbours close in memory, and makes every
// kth shard an even sample of a node.
#include "bsp/builder/gather.h"

#include "base/pool.h"
#include "base/sort.h"
#include "bsp/bound.h"

enum { CELL_BITS = 10, CROWDED_CELL = 256, SHARDS_A_JOB = 4096 };

typedef struct gathering {
    const clv_geometry *geometry;
    const clv_scales *scales;
    uint32_t *order;
    char *block;
    clv_shards *shards;
} gathering;

// Puts two zeros after each bit.
static uint32_t spread_bits(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000FFU;
    bits = (bits | bits << 8) & 0x0300F00FU;
    bits = (bits | bits << 4) & 0x030C30C3U;
    return (bits | bits << 2) & 0x09249249U;
}

// Each coordinate of `place` runs from -1 to 1.
static uint32_t morton_key(clv_vec3 place)
{
    const double half = 1 << (CELL_BITS - 1);
    uint32_t key = 0;
    for (int axis = 0; axis < 3; axis++) {
        double cell = clv_clamp((clv_component(place, axis) + 1) * half, 0, 2 * half - 1);
        key |= spread_bits((uint32_t)cell) << axis;
    }
    return key;
}

static clv_vec3 centre_of(const clv_vec3 corners[3])
{
    return clv_scale(clv_add(clv_add(corners[0], corners[1]), corners[2]), 1.0 / 3);
}

// The cube that a curve fills.
typedef struct grid {
    clv_vec3 centre;
    double scale; // Infinite for a point.
} grid;

static grid grid_round(clv_box box)
{
    clv_vec3 size = clv_sub(box.max, box.min);
    return (grid){clv_box_centre(box), 2 / CLV_MAX(size.x, CLV_MAX(size.y, size.z))};
}

static uint64_t key_in(grid cells, const clv_vec3 corners[3], uint32_t triangle)
{
    clv_vec3 place = clv_scale(clv_sub(centre_of(corners), cells.centre), cells.scale);
    return clv_keyed(morton_key(place), triangle);
}

static size_t list_keys(const clv_geometry *geometry, clv_box box, uint64_t *keyed)
{
    size_t count = 0;
    grid cells = grid_round(box);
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
    grid cells = grid_round(box);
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
    size_t count = job->shards->count;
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

static void make_shards(void *data, size_t index, int worker)
{
    (void)worker;
    const gathering *job = data;
    size_t end = CLV_MIN((index + 1) * SHARDS_A_JOB, job->shards->count);
    for (size_t i = index * SHARDS_A_JOB; i < end; i++) {
        clv_shard *shard = (clv_shard *)(job->block + i * clv_shard_size(3, 0));
        *shard = (clv_shard){.triangle = job->order[i], .corner_count = 3};
        clv_triangle_corners(job->geometry, shard->triangle, shard->corners);
        shard->tolerance = clv_triangle_tolerance(job->scales, shard->corners);
        if (!clv_is_needle(shard->corners, shard->tolerance.own))
            shard->normal = clv_narrow(clv_normalize(clv_area_normal(shard->corners)));
        job->shards->items[i] = shard;
    }
}

void *clv_gather_shards(clv_context *context, const clv_geometry *geometry, clv_box box,
                        const clv_scales *scales, clv_shards *shards)
{
    size_t most = geometry->triangle_count;
    gathering job = {.geometry = geometry, .scales = scales, .shards = shards};
    uint64_t *keyed = clv_alloc(context, most, 2 * sizeof *keyed);
    job.order = clv_alloc(context, most, 2 * sizeof *job.order);
    *shards = (clv_shards){clv_alloc(context, most, sizeof *shards->items), 0};
    if (keyed && job.order && shards->items) {
        shards->count = list_keys(geometry, box, keyed);
        sort_triangles(&job, keyed, 0, shards->count);
        job.block = clv_alloc(context, shards->count, clv_shard_size(3, 0));
    }
    clv_free(context, keyed);
    if (job.block)
        clv_parallel_for(context, (shards->count + SHARDS_A_JOB - 1) / SHARDS_A_JOB, make_shards,
                         &job);
    clv_free(context, job.order);
    return job.block;
}
