// The names of one kind of thing, by id and in a search tree.
#ifndef CLV_SCENE_NAMES_H
#define CLV_SCENE_NAMES_H

#include "base/memory.h"

typedef struct clv_name {
    const char *text;
    uint32_t children[2];
} clv_name;

// Empty when zeroed. Each operation takes logarithmic time, however many ids share a name.
typedef struct clv_names {
    CLV_ARRAY(clv_name) entries;
    uint32_t root;
} clv_names;

// Names or renames `id`, which is at most the count so far. Returns the copy of `text` that it
// keeps or, with nothing changed, NULL when memory runs out. Clearing a name cannot fail.
const char *clv_names_set(clv_context *context, clv_names *names, uint32_t id, const char *text);

// Gives the name of `from` to `to`, which has none. It cannot fail.
void clv_names_move(clv_names *names, uint32_t from, uint32_t to);

// The lowest id with this name, or CLV_NONE. Nothing is called "".
uint32_t clv_names_find(const clv_names *names, const char *text);

void clv_names_truncate(clv_context *context, clv_names *names, uint32_t count);
void clv_names_free(clv_context *context, clv_names *names);

#endif
