// By default glibc maps each large block anew, and the kernel then supplies it 4 kB at a time.
// Those page faults take up to a third of a run that makes one picture.
#include "cli/common/heap.h"

#include <malloc.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/resource.h>

enum {
    HUGE_PAGE_BYTES = 2 << 20,
    RESERVE_BYTES = 256 << 20, // Only addresses, until they are used.
    MOST_IDLE_BYTES = 120 << 20,
    // glibc's own choices, which it stops making once any is set: see mallopt(3).
    MOST_MAPPINGS = 65536,
    LEAST_MAPPED_BYTES = 32 << 20,
};

static bool is_limited(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY;
}

// Leaves the heap with free room in huge pages, from which malloc() takes blocks of any size.
static void reserve_huge_pages(void)
{
    mallopt(M_MMAP_THRESHOLD, LEAST_MAPPED_BYTES);
    mallopt(M_TRIM_THRESHOLD, RESERVE_BYTES + LEAST_MAPPED_BYTES);
    mallopt(M_MMAP_MAX, 0);
    char *reserve = malloc(RESERVE_BYTES);
    mallopt(M_MMAP_MAX, MOST_MAPPINGS);
    if (reserve)
        madvise(reserve + -(uintptr_t)reserve % HUGE_PAGE_BYTES, RESERVE_BYTES - HUGE_PAGE_BYTES,
                MADV_HUGEPAGE);
    free(reserve);
}

void cli_prepare_heap(void)
{
    // With one arena all threads share the reserve, and none sets aside 64 MB of addresses, which
    // a job under a limit needs. A sanitizer's allocator refuses the option.
    if (mallopt(M_ARENA_MAX, 1) == 1 && !is_limited(RLIMIT_AS) && !is_limited(RLIMIT_DATA))
        reserve_huge_pages();
}

// Faulting pages in again takes time, so this leaves alone what all but the largest files free.
void cli_trim_heap(void)
{
    struct mallinfo2 heap = mallinfo2();
    if (heap.fordblks - heap.keepcost > MOST_IDLE_BYTES)
        malloc_trim(RESERVE_BYTES);
}
