// The vertices are partitioned by the top bits of their hashes. Each partition has a hash table of
// its own, which needs no lock and is small enough for a core's cache.
#include "geometry/weld.h"

#include "base/hash.h"
#include "base/pool.h"

enum {
    MAX_WORDS = sizeof(clv_whole_vertex) / sizeof(uint32_t),
    FEW_VERTICES = 16384, // They need only one partition.
    LEAST_PARTITIONS = 4,
    MOST_PARTITIONS = 16, // Each reads all the hashes.
    BLOCK_VERTICES = 512,
};

typedef struct welder {
    clv_context *context;
    const clv_geometry *geometry;
    clv_attribute_set compared;
    uint32_t *hashes, *firsts;
    uint32_t partition_count;
    atomic_bool failed;
} welder;

// Lists the bits of what is compared, and returns the number of words.
__attribute__((always_inline)) static inline int
describe(const clv_geometry *geometry, clv_attribute_set compared, size_t vertex, uint32_t *words)
{
    int count = 0;
#pragma GCC unroll 32
    for (clv_attribute attribute = 0; attribute < CLV_ATTRIBUTE_COUNT; attribute++) {
        if (!(compared & clv_attribute_bit(attribute)))
            continue;
        const char *value = clv_vertex_value(geometry->attributes, attribute, vertex);
        bool is_float = clv_attribute_kind_of(attribute) != CLV_KIND_COLOR;
#pragma GCC unroll 4
        for (size_t i = 0; i < clv_attribute_size(attribute); i += sizeof *words) {
            uint32_t word;
            memcpy(&word, value + i, sizeof word);
            words[count++] = is_float && word == 0x80000000U ? 0 : word;
        }
    }
    return count;
}

__attribute__((always_inline)) static inline uint32_t
hash_of_vertex(const clv_geometry *geometry, clv_attribute_set compared, size_t vertex)
{
    uint32_t words[MAX_WORDS];
    int count = describe(geometry, compared, vertex, words);
    uint64_t hash = 0;
#pragma GCC unroll 3
    for (int i = 0; i < count; i++)
        hash = clv_hash_step(hash, words[i]);
    return (uint32_t)hash;
}

static void hash_vertices(void *data, clv_slice slice)
{
    const welder *job = data;
    const clv_attribute_set positions = clv_attribute_bit(CLV_POSITIONS);
    for (size_t i = slice.first; i < slice.end; i++) {
        // The usual set is a constant here, and so gets code of its own.
        job->hashes[i] = job->compared == positions
                             ? hash_of_vertex(job->geometry, positions, i)
                             : hash_of_vertex(job->geometry, job->compared, i);
        job->firsts[i] = (uint32_t)i;
    }
}

static bool are_alike(const welder *job, uint32_t a, uint32_t b)
{
    uint32_t words[2][MAX_WORDS];
    int count = describe(job->geometry, job->compared, a, words[0]);
    describe(job->geometry, job->compared, b, words[1]);
    return memcmp(words[0], words[1], count * sizeof **words) == 0;
}

static inline bool are_equal(const welder *job, uint32_t a, uint32_t b)
{
    if (job->compared != clv_attribute_bit(CLV_POSITIONS))
        return are_alike(job, a, b);
    clv_vec3f p = job->geometry->positions[a], q = job->geometry->positions[b];
    return (p.x == q.x) & (p.y == q.y) & (p.z == q.z);
}

typedef struct vertex_search {
    const welder *job;
    uint32_t vertex;
} vertex_search;

static inline bool is_wanted(const void *data, uint32_t other)
{
    const vertex_search *search = data;
    const uint32_t *hashes = search->job->hashes;
    return hashes[other] == hashes[search->vertex] && are_equal(search->job, other, search->vertex);
}

static bool is_in_partition(const welder *job, uint32_t vertex, size_t partition)
{
    return (uint64_t)job->hashes[vertex] * job->partition_count >> 32 == partition;
}

static void search_partition(void *data, size_t partition, int worker)
{
    (void)worker;
    welder *job = data;
    uint32_t vertex_count = job->geometry->vertex_count, size = 0;
    for (uint32_t i = 0; i < vertex_count; i++)
        size += is_in_partition(job, i, partition);
    clv_hash_table table = {0};
    if (!clv_hash_table_reset(job->context, &table, size)) {
        job->failed = true;
        return;
    }
    // Listing a block's members first spares a branch that cannot be predicted.
    for (uint32_t next = 0; next < vertex_count;) {
        uint32_t members[BLOCK_VERTICES], count = 0;
        for (uint32_t end = next + CLV_MIN(BLOCK_VERTICES, vertex_count - next); next < end;
             next++) {
            members[count] = next;
            count += is_in_partition(job, next, partition);
        }
        for (uint32_t i = 0; i < count; i++)
            clv_hash_table_prefetch(&table, job->hashes[members[i]]);
        for (uint32_t i = 0; i < count; i++) {
            vertex_search search = {job, members[i]};
            uint32_t *slot =
                clv_hash_table_slot(&table, job->hashes[search.vertex], is_wanted, &search);
            if (*slot == CLV_NONE)
                *slot = search.vertex;
            else
                job->firsts[search.vertex] = *slot;
        }
    }
    clv_hash_table_free(job->context, &table);
}

bool clv_find_equal_vertices(clv_context *context, const clv_geometry *geometry,
                             clv_attribute_set compared, uint32_t *firsts)
{
    welder job = {.context = context, .geometry = geometry, .compared = compared};
    job.firsts = firsts;
    job.hashes = clv_alloc(context, geometry->vertex_count, sizeof *job.hashes);
    if (!job.hashes)
        return false;
    int threads = clv_thread_count(context);
    job.partition_count = geometry->vertex_count <= FEW_VERTICES
                              ? 1
                              : CLV_MIN(CLV_MAX(threads, LEAST_PARTITIONS), MOST_PARTITIONS);
    clv_parallel_slices(context, geometry->vertex_count, hash_vertices, &job);
    clv_parallel_for(context, job.partition_count, search_partition, &job);
    clv_free(context, job.hashes);
    return !job.failed;
}

// Moves a run of vertices down.
static void move_vertices(const clv_geometry *geometry, uint32_t to, uint32_t from, uint32_t count)
{
    for (clv_attribute attribute = 0; to < from && attribute < CLV_ATTRIBUTE_COUNT; attribute++)
        if (geometry->attributes[attribute])
            memmove(clv_vertex_value(geometry->attributes, attribute, to),
                    clv_vertex_value(geometry->attributes, attribute, from),
                    count * clv_attribute_size(attribute));
}

// Closes up the vertices that stay, turns `firsts` into new numbers, and returns how many stay.
static uint32_t compact_vertices(const clv_geometry *geometry, uint32_t *firsts)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < geometry->vertex_count;) {
        uint32_t start = i, to = kept;
        for (; i < geometry->vertex_count && firsts[i] == i; i++)
            firsts[i] = kept++;
        move_vertices(geometry, to, start, i - start);
        for (; i < geometry->vertex_count && firsts[i] != i; i++)
            firsts[i] = firsts[firsts[i]];
    }
    return kept;
}

typedef struct corner_renumbering {
    clv_triangle *triangles;
    const uint32_t *numbers;
} corner_renumbering;

static void renumber_slice(void *data, clv_slice slice)
{
    const corner_renumbering *job = data;
    for (clv_triangle *at = job->triangles + slice.first; at < job->triangles + slice.end; at++)
#pragma GCC unroll 3
        for (int k = 0; k < 3; k++)
            at->corners[k] = job->numbers[at->corners[k]];
}

void clv_renumber_corners(clv_context *context, const clv_geometry *geometry,
                          const uint32_t *numbers)
{
    clv_parallel_slices(context, geometry->triangle_count, renumber_slice,
                        &(corner_renumbering){geometry->triangles, numbers});
}

bool clv_weld(clv_context *context, clv_geometry *geometry, clv_attribute_set compared)
{
    uint32_t *numbers = clv_alloc(context, geometry->vertex_count, sizeof *numbers);
    bool ok = numbers && clv_find_equal_vertices(context, geometry, compared, numbers);
    uint32_t kept = ok ? compact_vertices(geometry, numbers) : geometry->vertex_count;
    if (kept < geometry->vertex_count) {
        clv_renumber_corners(context, geometry, numbers);
        geometry->vertex_count = kept;
    }
    clv_free(context, numbers);
    return ok;
}
