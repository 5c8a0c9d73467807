// The inside of a context, for the allocator and the pool, which context.c puts together.
#ifndef CLV_BASE_CONTEXT_STATE_H
#define CLV_BASE_CONTEXT_STATE_H

#include <cleave/base.h>
#include <pthread.h>

struct clv_context {
    clv_context_def def; // With the allocator and the thread count filled in.
    struct clv_pool *pool;
    pthread_mutex_t progress_lock;
};

#endif
