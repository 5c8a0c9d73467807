#include "base/pool.h"

#include "base/clock.h"
#include "base/context_state.h"
#include "base/memory.h"

#include <sched.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    // No job recurses deeply. The default, mostly 8 MB, counts against a limit on address space.
    STACK_BYTES = 1 << 20,
    // What glibc reserves for a thread's malloc arena, 64 MB, and as much again for the job.
    BYTES_A_THREAD = 128 << 20,
    BYTES_A_COPY = 2 << 20, // A huge page, which two threads would both wait for.
    ITEMS_A_SLICE = 16384,  // Fewer are done before another thread has woken.
};

typedef struct loop {
    clv_job *job;
    void *data;
    size_t count;
    atomic_size_t next;
} loop;

typedef struct clv_pool {
    atomic_int owner;     // The process that has the threads. Negated while one is taking over.
    pthread_mutex_t lock; // Guards everything below, though the atomics may be read without it.
    pthread_cond_t loop_opened, helpers_left;
    loop *open;          // The loop that threads may still join.
    atomic_uint serial;  // Counts loops, so that a thread joins each one once.
    int joined;          // Threads that have joined the current loop.
    atomic_uint working; // Those of them that have not left it.
    bool busy, closing;
    bool has_tried; // Threads start with the first loop that can use them.
    int started;
    pthread_t threads[];
} clv_pool;

static void start_afresh(clv_pool *pool)
{
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->loop_opened, NULL);
    pthread_cond_init(&pool->helpers_left, NULL);
    pool->open = NULL;
    pool->working = 0;
    pool->busy = pool->closing = pool->has_tried = false;
    pool->started = 0;
    pool->owner = getpid();
}

// Takes the lock, for a caller of the library. A child of fork() has none of the pool's threads,
// one of which may have held it, so the first to come there starts afresh.
static void enter(clv_pool *pool)
{
    for (int self = getpid(), owner; (owner = pool->owner) != self;) {
        if (owner != -self && atomic_compare_exchange_strong(&pool->owner, &owner, -self))
            start_afresh(pool);
        else
            sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
}

static void run(loop *work, int worker)
{
    size_t index;
    while ((index = atomic_fetch_add_explicit(&work->next, 1, memory_order_relaxed)) < work->count)
        work->job(work->data, index, worker);
}

// Waking a thread can take a tenth of a short frame. So before it sleeps, a thread watches a
// number for a moment. The lock is held before and after.
static void linger(clv_pool *pool, const atomic_uint *number, unsigned value, bool until_equal)
{
    const double longest_ms = 0.15;
    pthread_mutex_unlock(&pool->lock);
    double end = clv_now_ms() + longest_ms;
    while ((atomic_load_explicit(number, memory_order_relaxed) == value) != until_equal &&
           clv_now_ms() < end)
        sched_yield();
    pthread_mutex_lock(&pool->lock);
}

static void *help(void *argument)
{
    clv_pool *pool = argument;
    unsigned served = 0;
    pthread_mutex_lock(&pool->lock);
    while (!pool->closing) {
        if (!pool->open || served == pool->serial) {
            pthread_cond_wait(&pool->loop_opened, &pool->lock);
            continue;
        }
        loop *work = pool->open;
        int worker = ++pool->joined;
        served = pool->serial;
        pool->working++;
        pthread_mutex_unlock(&pool->lock);
        run(work, worker);
        pthread_mutex_lock(&pool->lock);
        if (--pool->working == 0)
            pthread_cond_signal(&pool->helpers_left);
        linger(pool, &pool->serial, served, false);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

sigset_t clv_block_signals(void)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS, SIGPROF};
    sigset_t blocked, before;
    sigfillset(&blocked);
    for (size_t i = 0; i < CLV_COUNT_OF(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    return before;
}

// The next three are called with the lock held.

static void start_helpers(clv_pool *pool, int count)
{
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes) != 0)
        return;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    sigset_t before = clv_block_signals(); // Signals are for the program's own threads.
    while (pool->started < count &&
           pthread_create(&pool->threads[pool->started], &attributes, help, pool) == 0)
        pool->started++;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
}

static void stop_helpers(clv_pool *pool)
{
    int count = pool->started;
    pool->closing = true;
    pthread_cond_broadcast(&pool->loop_opened);
    pthread_mutex_unlock(&pool->lock);
    for (int i = 0; i < count; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_mutex_lock(&pool->lock);
    pool->closing = false;
    pool->started = 0;
}

// A thread that fails to start costs only time. But it shows that the others have used up memory
// or processes, which the job needs too, so half are given back.
static void start_once(clv_pool *pool, int thread_count)
{
    if (pool->has_tried)
        return;
    pool->has_tried = pool->busy = true;
    start_helpers(pool, thread_count - 1);
    if (pool->started < thread_count - 1) {
        int half = pool->started / 2;
        stop_helpers(pool);
        start_helpers(pool, half);
    }
    pool->busy = false;
}

static bool open_loop(clv_pool *pool, loop *work, int thread_count)
{
    enter(pool);
    bool idle = !pool->busy;
    if (idle) {
        start_once(pool, thread_count);
        pool->busy = true;
        pool->open = work;
        pool->serial++;
        pool->joined = 0;
        pthread_cond_broadcast(&pool->loop_opened);
    }
    pthread_mutex_unlock(&pool->lock);
    return idle;
}

static void close_loop(clv_pool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pool->open = NULL;
    if (pool->working)
        linger(pool, &pool->working, 0, true);
    while (pool->working)
        pthread_cond_wait(&pool->helpers_left, &pool->lock);
    pool->busy = false;
    pthread_mutex_unlock(&pool->lock);
}

void clv_parallel_for(clv_context *context, size_t count, clv_job *job, void *data)
{
    loop work = {.job = job, .data = data, .count = count};
    int threads = clv_thread_count(context);
    bool helped = count > 1 && threads > 1 && open_loop(context->pool, &work, threads);
    run(&work, 0);
    if (helped)
        close_loop(context->pool);
}

typedef struct sliced_loop {
    size_t count, slice_count;
    clv_slice_job *job;
    void *data;
} sliced_loop;

static void run_slice(void *data, size_t index, int worker)
{
    (void)worker;
    const sliced_loop *work = data;
    work->job(work->data, (clv_slice){work->count * index / work->slice_count,
                                      work->count * (index + 1) / work->slice_count, index});
}

size_t clv_parallel_slices(clv_context *context, size_t count, clv_slice_job *job, void *data)
{
    size_t slices = (count + ITEMS_A_SLICE - 1) / ITEMS_A_SLICE;
    slices = slices < CLV_MAX_SLICES ? slices : CLV_MAX_SLICES;
    clv_parallel_for(context, slices, run_slice, &(sliced_loop){count, slices, job, data});
    return slices;
}

typedef struct byte_copy {
    char *to;
    const char *from;
    size_t size;
} byte_copy;

static void copy_block(void *data, size_t index, int worker)
{
    (void)worker;
    const byte_copy *job = data;
    size_t first = index * BYTES_A_COPY, left = job->size - first;
    memcpy(job->to + first, job->from + first, left < BYTES_A_COPY ? left : BYTES_A_COPY);
}

void clv_parallel_copy(clv_context *context, void *to, const void *from, size_t size)
{
    clv_parallel_for(context, (size + BYTES_A_COPY - 1) / BYTES_A_COPY, copy_block,
                     &(byte_copy){to, from, size});
}

int clv_thread_count(const clv_context *context)
{
    return context->def.thread_count;
}

int clv_threads_running(clv_context *context)
{
    clv_pool *pool = context->pool;
    enter(pool);
    start_once(pool, clv_thread_count(context));
    int running = pool->started + 1;
    pthread_mutex_unlock(&pool->lock);
    return running;
}

int clv_affordable_threads(void)
{
    static const int resources[] = {RLIMIT_AS, RLIMIT_DATA};
    rlim_t most = CLV_MAX_THREADS;
    for (size_t i = 0; i < CLV_COUNT_OF(resources); i++) {
        struct rlimit limit;
        if (getrlimit(resources[i], &limit) == 0 && limit.rlim_cur / BYTES_A_THREAD < most)
            most = limit.rlim_cur / BYTES_A_THREAD;
    }
    return most ? (int)most : 1;
}

int clv_core_count(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT // A batch job is often bound to a few cores of a large machine.
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        cores = CPU_COUNT(&allowed);
#endif
    return cores < 1 ? 1 : cores > CLV_MAX_THREADS ? CLV_MAX_THREADS : (int)cores;
}

clv_pool *clv_pool_create(clv_context *context)
{
    size_t thread_bytes = (size_t)clv_thread_count(context) * sizeof(pthread_t);
    clv_pool *pool = clv_alloc_zero(context, 1, sizeof *pool + thread_bytes);
    if (pool)
        start_afresh(pool);
    return pool;
}

void clv_pool_destroy(clv_context *context, clv_pool *pool)
{
    if (!pool)
        return;
    enter(pool);
    stop_helpers(pool);
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_destroy(&pool->helpers_left);
    pthread_cond_destroy(&pool->loop_opened);
    pthread_mutex_destroy(&pool->lock);
    clv_free(context, pool);
}
