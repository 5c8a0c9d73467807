#include "base/context.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/sized.h"

#include <stdlib.h>

const char *clv_version(void)
{
    return CLV_VERSION;
}

static void *libc_reallocate(void *user, void *block, size_t bytes)
{
    (void)user;
    if (bytes)
        return realloc(block, bytes);
    free(block);
    return NULL;
}

clv_context *clv_context_create(const clv_context_def *callers_def, clv_error *error)
{
    clv_context_def def = clv_context_def_default();
    if (!clv_sized_read(clv_context_def, &def, callers_def, error))
        return NULL;
    if (def.thread_count < 0 || def.thread_count > CLV_MAX_THREADS) {
        clv_error_set(error, CLV_ERROR_ARGUMENT, "the thread count must be from 0 to %d, not %d",
                      CLV_MAX_THREADS, def.thread_count);
        return NULL;
    }
    if (!def.thread_count)
        def.thread_count = clv_core_count();
    int affordable = clv_affordable_threads();
    if (def.thread_count > affordable)
        def.thread_count = affordable;
    if (!def.reallocate)
        def.reallocate = libc_reallocate;

    clv_context *context = def.reallocate(def.user, NULL, sizeof *context);
    if (context) {
        *context = (clv_context){.def = def};
        pthread_mutex_init(&context->progress_lock, NULL);
        context->pool = clv_pool_create(context);
    }
    if (!context || !context->pool) {
        clv_context_destroy(context);
        (void)clv_fail_memory(error);
        return NULL;
    }
    return context;
}

void clv_context_destroy(clv_context *context)
{
    if (!context)
        return;
    clv_pool_destroy(context, context->pool);
    pthread_mutex_destroy(&context->progress_lock);
    clv_free(context, context);
}

bool clv_progress(clv_context *context, const char *task, double done)
{
    if (!context->def.progress)
        return true;
    pthread_mutex_lock(&context->progress_lock);
    bool go_on = context->def.progress(context->def.user, task, done);
    pthread_mutex_unlock(&context->progress_lock);
    return go_on;
}
