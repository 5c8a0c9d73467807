// Equal vertices mostly lie close together, so a small cache of recent ones matches most of them.
// The rest are partitioned by the top bits of their hashes. Each partition has a hash table of its
// own, which needs no lock.
#include "geometry/weld.h"

#include "base/hash.h"
#include "base/pool.h"
#include "base/sort.h"

#include <assert.h>

enum {
    MAX_WORDS = sizeof(clv_whole_vertex) / sizeof(uint32_t),
    FEW_VERTICES = 16384, // They need only one partition.
    LEAST_PARTITIONS = 4,
    MOST_PARTITIONS = 16, // Each reads all the hashes.
    BLOCK_VERTICES = 512,
    RECENT_VERTICES = 4096,
};

typedef struct welder {
    clv_context *context;
    const clv_geometry *geometry;
    clv_attribute_set compared;
    uint32_t *firsts;
    // What the cache left, as clv_keyed() hashes and vertices: a run at the start of each slice.
    uint64_t *unmatched;
    clv_slice runs[CLV_MAX_SLICES];
    size_t run_count;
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

static inline bool pairs_match(const welder *job, uint64_t a, uint64_t b)
{
    return a >> 32 == b >> 32 && are_equal(job, (uint32_t)a, (uint32_t)b);
}

static inline uint64_t hashed_vertex(const welder *job, size_t vertex)
{
    // The usual set is a constant here, and so gets code of its own.
    const clv_attribute_set positions = clv_attribute_bit(CLV_POSITIONS);
    return clv_keyed(job->compared == positions
                         ? hash_of_vertex(job->geometry, positions, vertex)
                         : hash_of_vertex(job->geometry, job->compared, vertex),
                     (uint32_t)vertex);
}

static void match_recent(void *data, clv_slice slice)
{
    welder *job = data;
    uint64_t recent[RECENT_VERTICES];
    size_t mask = RECENT_VERTICES - 1, end = slice.first;
    while (mask / 2 >= slice.end - slice.first) // A small mesh need not fill it all.
        mask /= 2;
    recent[0] = job->unmatched[end++] = hashed_vertex(job, slice.first);
    for (size_t i = 1; i <= mask; i++)
        recent[i] = recent[0];
    job->firsts[slice.first] = (uint32_t)slice.first;
    for (size_t i = slice.first + 1; i < slice.end; i++) {
        uint64_t pair = hashed_vertex(job, i), *slot = &recent[pair >> 32 & mask];
        if (!pairs_match(job, *slot, pair))
            *slot = job->unmatched[end++] = pair;
        job->firsts[i] = (uint32_t)*slot;
    }
    job->runs[slice.index] = (clv_slice){slice.first, end, slice.index};
}

typedef struct vertex_search {
    const welder *job;
    uint64_t pair;
} vertex_search;

static inline bool is_wanted(const void *data, uint32_t place)
{
    const vertex_search *search = data;
    return pairs_match(search->job, search->job->unmatched[place], search->pair);
}

static bool is_in_partition(const welder *job, size_t place, size_t partition)
{
    return (job->unmatched[place] >> 32) * job->partition_count >> 32 == partition;
}

// Listing a block's members first spares a branch that cannot be predicted.
static void search_block(const welder *job, const clv_hash_table *table, size_t partition,
                         size_t first, size_t end)
{
    assert(end - first <= BLOCK_VERTICES);
    uint32_t places[BLOCK_VERTICES] = {0}, count = 0;
    for (size_t place = first; place < end; place++) {
        places[count] = (uint32_t)place;
        count += is_in_partition(job, place, partition);
    }
    for (uint32_t i = 0; i < count; i++)
        clv_hash_table_prefetch(table, job->unmatched[places[i]] >> 32);
    for (uint32_t i = 0; i < count; i++) {
        vertex_search search = {job, job->unmatched[places[i]]};
        uint32_t *slot = clv_hash_table_slot(table, search.pair >> 32, is_wanted, &search);
        if (*slot == CLV_NONE)
            *slot = places[i];
        else
            job->firsts[(uint32_t)search.pair] = (uint32_t)job->unmatched[*slot];
    }
}

static void search_partition(void *data, size_t partition, int worker)
{
    (void)worker;
    welder *job = data;
    const clv_slice *end = job->runs + job->run_count;
    size_t size = 0;
    for (const clv_slice *run = job->runs; run < end; run++)
        for (size_t place = run->first; place < run->end; place++)
            size += is_in_partition(job, place, partition);
    clv_hash_table table = {0};
    if (!clv_hash_table_reset(job->context, &table, size)) {
        job->failed = true;
        return;
    }
    for (const clv_slice *run = job->runs; run < end; run++)
        for (size_t place = run->first; place < run->end; place += BLOCK_VERTICES)
            search_block(job, &table, partition, place, CLV_MIN(place + BLOCK_VERTICES, run->end));
    clv_hash_table_free(job->context, &table);
}

// Gives each vertex an earlier one that equals it, or else itself.
static bool find_earlier(clv_context *context, const clv_geometry *geometry,
                         clv_attribute_set compared, uint32_t *firsts)
{
    welder job = {.context = context, .geometry = geometry, .compared = compared};
    job.firsts = firsts;
    job.unmatched = clv_alloc(context, geometry->vertex_count, sizeof *job.unmatched);
    if (!job.unmatched)
        return false;
    int threads = clv_thread_count(context);
    job.partition_count = geometry->vertex_count <= FEW_VERTICES
                              ? 1
                              : CLV_MIN(CLV_MAX(threads, LEAST_PARTITIONS), MOST_PARTITIONS);
    job.run_count = clv_parallel_slices(context, geometry->vertex_count, match_recent, &job);
    clv_parallel_for(context, job.partition_count, search_partition, &job);
    clv_free(context, job.unmatched);
    return !job.failed;
}

bool clv_find_equal_vertices(clv_context *context, const clv_geometry *geometry,
                             clv_attribute_set compared, uint32_t *firsts)
{
    if (!find_earlier(context, geometry, compared, firsts))
        return false;
    for (uint32_t i = 0; i < geometry->vertex_count; i++)
        firsts[i] = firsts[firsts[i]];
    return true;
}

// Turns `firsts` into new numbers, lists the vertices that stay, and returns how many do. There is
// no branch to mispredict.
static uint32_t number_vertices(uint32_t count, uint32_t *firsts, uint32_t *sources)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t earlier = firsts[i];
        sources[kept] = i;
        firsts[i] = kept;
        firsts[i] = firsts[earlier];
        kept += earlier == i;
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
    uint32_t count = geometry->vertex_count, *sources = NULL;
    uint32_t *numbers = clv_alloc(context, count, sizeof *numbers);
    bool ok = numbers && find_earlier(context, geometry, compared, numbers) &&
              (sources = clv_alloc(context, count, sizeof *sources));
    uint32_t kept = ok ? number_vertices(count, numbers, sources) : count;
    if (kept < count) {
        clv_renumber_corners(context, geometry, numbers);
        geometry->vertex_count = kept;
        ok = clv_vertices_reorder(context, geometry->attributes, sources, kept);
    }
    clv_free(context, numbers);
    clv_free(context, sources);
    return ok;
}
