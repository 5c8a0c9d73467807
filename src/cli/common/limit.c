#include "cli/common/limit.h"

#include <malloc.h>
#include <sys/resource.h>

// glibc reserves 64 MB of addresses for each thread that allocates. They cost nothing without a
// limit, but under one the job needs them.
void cli_fit_memory_limit(void)
{
#ifdef M_ARENA_MAX
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        mallopt(M_ARENA_MAX, 1);
#endif
}
