#include "base/memory.h"

#include "base/context_state.h"

void *clv_realloc(clv_context *context, void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX)
        return NULL;
    return context->def.reallocate(context->def.user, block, bytes ? bytes : 1);
}

void clv_free(clv_context *context, const void *block)
{
    if (block)
        context->def.reallocate(context->def.user, (void *)block, 0);
}

void *clv_alloc(clv_context *context, size_t count, size_t size)
{
    return clv_realloc(context, NULL, count, size);
}

void *clv_alloc_aligned(clv_context *context, size_t count, size_t size, void **allocation)
{
    size_t spare = CLV_CACHE_LINE / size + 1;
    char *start = *allocation =
        count < SIZE_MAX - spare ? clv_alloc(context, count + spare, size) : NULL;
    return start ? start + CLV_CACHE_LINE - (uintptr_t)start % CLV_CACHE_LINE : NULL;
}

void *clv_alloc_zero(clv_context *context, size_t count, size_t size)
{
    void *block = clv_alloc(context, count, size);
    return block ? memset(block, 0, count * size) : NULL;
}

void *clv_alloc_copy(clv_context *context, const void *items, size_t count, size_t size)
{
    void *block = clv_alloc(context, count, size);
    return block && count ? memcpy(block, items, count * size) : block;
}

char *clv_string_copy(clv_context *context, const char *text)
{
    text = text ? text : "";
    return clv_alloc_copy(context, text, strlen(text) + 1, 1);
}

void *clv_array_grow(clv_context *context, void *items, size_t *capacity, size_t wanted,
                     size_t size)
{
    size_t roomy = *capacity + *capacity / 2 + 8;
    size_t count = wanted > roomy ? wanted : roomy;
    void *moved = clv_realloc(context, items, count, size);
    if (!moved)
        return items;
    *capacity = count;
    return moved;
}

void *clv_shared_create(clv_context *context, size_t size,
                        void (*free_contents)(clv_context *context, void *object))
{
    clv_shared *shared = clv_alloc_zero(context, 1, size);
    if (!shared)
        return NULL;
    atomic_init(&shared->owners, 1);
    shared->context = context;
    shared->free_contents = free_contents;
    return shared;
}

const void *clv_retain(const void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((clv_shared *)object)->owners, 1, memory_order_relaxed);
    return object;
}

void clv_release(const void *object)
{
    clv_shared *shared = (clv_shared *)object;
    if (!shared || atomic_fetch_sub_explicit(&shared->owners, 1, memory_order_acq_rel) > 1)
        return;
    if (shared->free_contents)
        shared->free_contents(shared->context, shared);
    clv_free(shared->context, shared);
}
