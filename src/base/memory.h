// Allocation through the caller's allocator, growing arrays, and shared ownership.
#ifndef CLV_BASE_MEMORY_H
#define CLV_BASE_MEMORY_H

#include <cleave/base.h>
#include <stdatomic.h>

#define CLV_COUNT_OF(array) (sizeof(array) / sizeof *(array))

// These return NULL on failure, overflow included, and never for a count of 0.
void *clv_alloc(clv_context *context, size_t count, size_t size);
void *clv_alloc_zero(clv_context *context, size_t count, size_t size);
void *clv_alloc_copy(clv_context *context, const void *items, size_t count, size_t size);
char *clv_string_copy(clv_context *context, const char *text); // NULL is copied as "".

enum { CLV_CACHE_LINE = 64 };

// Starts on a cache line, which is more than the caller's allocator promises. `*allocation` is what
// to free.
void *clv_alloc_aligned(clv_context *context, size_t count, size_t size, void **allocation);

// On failure the block is kept.
void *clv_realloc(clv_context *context, void *block, size_t count, size_t size);
void clv_free(clv_context *context, const void *block);

// A growing array, empty when zeroed. The macros may evaluate `array` more than once.
#define CLV_ARRAY(type)                                                                            \
    struct {                                                                                       \
        type *items;                                                                               \
        size_t count, capacity;                                                                    \
    }

// Returns the items, moved or not. Failure leaves the capacity below `wanted`.
void *clv_array_grow(clv_context *context, void *items, size_t *capacity, size_t wanted,
                     size_t size);

// Makes room for `wanted` items in all. Like the next two, it is false when memory runs out.
#define clv_array_reserve(context, array, wanted)                                                  \
    ((size_t)(wanted) <= (array)->capacity ||                                                      \
     ((array)->items = clv_array_grow(context, (array)->items, &(array)->capacity, wanted,         \
                                      sizeof(__typeof__(*(array)->items))),                        \
      (size_t)(wanted) <= (array)->capacity))

// New items are not initialised.
#define clv_array_resize(context, array, wanted)                                                   \
    (clv_array_reserve(context, array, wanted) && ((array)->count = (wanted), true))

#define clv_array_push(context, array, ...)                                                        \
    (clv_array_reserve(context, array, (array)->count + 1) &&                                      \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))

// Copies `more` items, at least one, to the end.
#define clv_array_append(context, array, from, more)                                               \
    (clv_array_reserve(context, array, (array)->count + (more)) &&                                 \
     (memcpy((array)->items + (array)->count, from, (more) * sizeof *(array)->items),              \
      (array)->count += (more), true))

#define clv_array_free(context, array)                                                             \
    (clv_free(context, (array)->items), (array)->items = NULL,                                     \
     (array)->count = (array)->capacity = 0)

// The first member of an immutable object that scenes and frames share across threads.
typedef struct clv_shared {
    atomic_size_t owners;
    clv_context *context;
    void (*free_contents)(clv_context *context, void *object); // May be NULL.
} clv_shared;

// A zeroed object of `size` bytes that starts with a clv_shared and has one owner.
void *clv_shared_create(clv_context *context, size_t size,
                        void (*free_contents)(clv_context *context, void *object));

// Both accept NULL. Counting owners is no change to the object, hence const.
const void *clv_retain(const void *object);
void clv_release(const void *object);

// Then that owner may change it after all.
static inline bool clv_has_one_owner(const void *object)
{
    return atomic_load_explicit(&((clv_shared *)object)->owners, memory_order_acquire) == 1;
}

#endif
