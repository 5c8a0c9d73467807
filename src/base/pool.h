// The thread pool: one parallel loop, in which the calling thread works too.
#ifndef CLV_BASE_POOL_H
#define CLV_BASE_POOL_H

#include <cleave/base.h>
#include <signal.h>

enum { CLV_MAX_THREADS = 1024 };

// `worker` is below clv_thread_count(), and no two running jobs of one loop share it.
typedef void clv_job(void *data, size_t index, int worker);

// Runs `job` for each index below `count`, handing them out in rising order, and returns when all
// are done. While the pool serves another loop, the caller runs this one alone, so loops may nest.
void clv_parallel_for(clv_context *context, size_t count, clv_job *job, void *data);

enum { CLV_MAX_SLICES = 32 };

// The items from `first` up to `end`.
typedef struct clv_slice {
    size_t first, end;
    size_t index; // Below CLV_MAX_SLICES, so each slice can have a result of its own.
} clv_slice;

// The same for a loop that spends a few nanoseconds on each item. The slices depend on `count`
// alone. Returns how many there were.
typedef void clv_slice_job(void *data, clv_slice slice);
size_t clv_parallel_slices(clv_context *context, size_t count, clv_slice_job *job, void *data);

// memcpy() on every core. Most of the time of a large copy is the system's, in supplying new pages.
void clv_parallel_copy(clv_context *context, void *to, const void *from, size_t size);

int clv_thread_count(const clv_context *context);

// Those of them that the system lets run, the caller's included. It starts them to find out.
int clv_threads_running(clv_context *context);

// The most threads that leave room for the job under the process's limits on memory.
int clv_affordable_threads(void);

// Holds back the signals that come from outside, in this thread and in those that it then starts.
// Returns the mask to restore.
sigset_t clv_block_signals(void);

// The cores that this process may use.
int clv_core_count(void);

struct clv_pool *clv_pool_create(clv_context *context);
void clv_pool_destroy(clv_context *context, struct clv_pool *pool);

#endif
