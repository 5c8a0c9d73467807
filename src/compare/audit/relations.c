#include "compare/audit/relations.h"

void clv_relations_free(clv_context *context, clv_relations *relations)
{
    clv_array_free(context, &relations->all);
    clv_hash_table_free(context, &relations->by_objects);
}

typedef struct pair_search {
    const clv_relation *all;
    uint32_t low, high;
} pair_search;

static bool is_of_pair(const void *wanted, uint32_t index)
{
    const pair_search *pair = wanted;
    return pair->all[index].objects[0] == pair->low && pair->all[index].objects[1] == pair->high;
}

static inline uint32_t *slot_of_pair(const clv_relations *relations, uint32_t low, uint32_t high)
{
    return clv_hash_table_slot(&relations->by_objects, clv_hash_step(0, (uint64_t)low << 32 | high),
                               is_of_pair, &(pair_search){relations->all.items, low, high});
}

__attribute__((noinline)) static clv_relation *
add_relation(clv_context *context, clv_relations *relations, uint32_t low, uint32_t high)
{
    enum { LEAST_ROOM = 64 };
    size_t count = relations->all.count;
    if (count == clv_hash_table_room(&relations->by_objects)) {
        if (!clv_hash_table_reset(context, &relations->by_objects, CLV_MAX(LEAST_ROOM, 2 * count)))
            return NULL;
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t *objects = relations->all.items[i].objects;
            *slot_of_pair(relations, objects[0], objects[1]) = i;
        }
    }
    clv_relation fresh = {.objects = {low, high},
                          .first_counted = UINT64_MAX,
                          .tested = {CLV_NONE, CLV_NONE},
                          .last_pixel = CLV_NONE};
    if (count >= CLV_NONE || !clv_array_push(context, &relations->all, fresh))
        return NULL;
    *slot_of_pair(relations, low, high) = (uint32_t)count;
    return &relations->all.items[count];
}

// A wrong pixel of a deep stack makes thousands of these calls, and nearly all find their pair.
clv_relation *clv_relation_of(clv_context *context, clv_relations *relations, uint32_t a,
                              uint32_t b)
{
    uint32_t low = CLV_MIN(a, b), high = CLV_MAX(a, b);
    uint32_t index = relations->all.count ? *slot_of_pair(relations, low, high) : CLV_NONE;
    return index != CLV_NONE ? &relations->all.items[index]
                             : add_relation(context, relations, low, high);
}

// Cycles are the strongly connected components of the graph whose edges run from an object to those
// in front of it, found as in Tarjan's "Depth-first search and linear graph algorithms" (1972).
typedef struct graph_vertex {
    uint32_t next_edge; // The head of its list of relations that the search has yet to follow.
    uint32_t visit;     // Counted from 1; 0 until it is reached.
    uint32_t low;       // The earliest visit that it leads back to, and at last its component.
    uint32_t caller, below_on_stack;
    bool on_stack;
} graph_vertex;

typedef struct cycle_search {
    const clv_relation *edges;
    uint32_t *next_edges;
    graph_vertex *vertices;
    uint32_t visits, top;
} cycle_search;

static bool is_edge(const clv_relation *relation)
{
    return relation->needs_order && relation->lies_behind[0] != relation->lies_behind[1];
}

static uint32_t enter(cycle_search *graph, uint32_t index, uint32_t caller)
{
    graph_vertex *entered = &graph->vertices[index];
    graph->visits++;
    *entered =
        (graph_vertex){entered->next_edge, graph->visits, graph->visits, caller, graph->top, true};
    return graph->top = index;
}

static uint32_t leave(cycle_search *graph, uint32_t index)
{
    graph_vertex *left = &graph->vertices[index];
    while (left->low == left->visit && left->on_stack) {
        graph_vertex *member = &graph->vertices[graph->top];
        member->on_stack = false;
        member->low = left->visit;
        graph->top = member->below_on_stack;
    }
    if (left->caller != CLV_NONE)
        graph->vertices[left->caller].low = CLV_MIN(graph->vertices[left->caller].low, left->low);
    return left->caller;
}

static void search_from(cycle_search *graph, uint32_t start)
{
    for (uint32_t at = enter(graph, start, CLV_NONE); at != CLV_NONE;) {
        graph_vertex *from = &graph->vertices[at];
        if (from->next_edge == CLV_NONE) {
            at = leave(graph, at);
            continue;
        }
        const clv_relation *edge = &graph->edges[from->next_edge];
        from->next_edge = graph->next_edges[from->next_edge];
        uint32_t to = edge->objects[edge->lies_behind[0]];
        if (!graph->vertices[to].visit)
            at = enter(graph, to, at);
        else if (graph->vertices[to].on_stack)
            from->low = CLV_MIN(from->low, graph->vertices[to].visit);
    }
}

static void mark_cycles(cycle_search *graph, clv_relations *relations, uint32_t object_count)
{
    clv_relation *all = relations->all.items;
    for (uint32_t i = 0; i < object_count; i++)
        graph->vertices[i] = (graph_vertex){.next_edge = CLV_NONE};
    for (uint32_t i = 0; i < relations->all.count; i++) {
        if (!is_edge(&all[i]))
            continue;
        graph_vertex *from = &graph->vertices[all[i].objects[all[i].lies_behind[1]]];
        graph->next_edges[i] = from->next_edge;
        from->next_edge = i;
    }
    for (uint32_t i = 0; i < object_count; i++)
        if (!graph->vertices[i].visit)
            search_from(graph, i);
    for (size_t i = 0; i < relations->all.count; i++)
        all[i].in_cycle = is_edge(&all[i]) && graph->vertices[all[i].objects[0]].low ==
                                                  graph->vertices[all[i].objects[1]].low;
}

bool clv_relations_find_cycles(clv_context *context, clv_relations *relations,
                               uint32_t object_count)
{
    cycle_search graph = {.edges = relations->all.items,
                          .next_edges = clv_alloc(context, relations->all.count, sizeof(uint32_t)),
                          .vertices = clv_alloc(context, object_count, sizeof(graph_vertex)),
                          .top = CLV_NONE};
    bool allocated = graph.next_edges && graph.vertices;
    if (allocated)
        mark_cycles(&graph, relations, object_count);
    clv_free(context, graph.next_edges);
    clv_free(context, graph.vertices);
    return allocated;
}
