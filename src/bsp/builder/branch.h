// A branch: the part of a tree that one thread grows at one go.
#ifndef CLV_BSP_BUILDER_BRANCH_H
#define CLV_BSP_BUILDER_BRANCH_H

#include "bsp/builder/choose.h"

// A place in the tree where a node is yet to grow.
typedef struct clv_bud {
    size_t count;   // Of its shards.
    size_t spare;   // The cuts that it and its descendants may make.
    uint64_t seed;  // Follows from the path to it, so threads cannot change a choice.
    uint32_t depth; // The root's is 0.
    float widest;   // At least the tolerance of each of its shards.
} clv_bud;

typedef enum clv_draft_kind {
    CLV_DRAFT_PLANE,
    CLV_DRAFT_CONVEX,
    CLV_DRAFT_UNSORTED,
    CLV_DRAFT_GRAFT, // Stands for the next of the branch's `grafts`.
} clv_draft_kind;

typedef struct clv_draft_node {
    clv_planef plane;
    uint32_t front_facing, back_facing; // The lengths of its sublists.
    uint8_t kind;
    bool has_front, has_back;
} clv_draft_node;

typedef struct clv_draft_fragment {
    uint32_t triangle, cut_count;
} clv_draft_fragment;

typedef struct clv_branch {
    clv_bud bud;
    const clv_shard **shards; // NULL once it has grown.
    bool starved;             // It was put off because it had too few cuts to spare.
    // All depth first, as in the tree.
    CLV_ARRAY(clv_draft_node) nodes;
    CLV_ARRAY(clv_draft_fragment) fragments;
    CLV_ARRAY(uint16_t) cuts; // The depths of the nodes that made them.
    CLV_ARRAY(struct clv_branch *) grafts;
} clv_branch;

// What all the branches of a tree are grown by.
typedef struct clv_growth_rules {
    clv_context *context;
    const clv_geometry *geometry;
    const clv_scales *scales;
    clv_chooser chooser;
    size_t grain;     // A branch with more shards makes one node, and grafts for its children.
    bool last_chance; // A bud that is over its budget becomes an unsorted leaf, not a graft.
    // Called now and then during a long branch. False stops the growth.
    bool (*may_go_on)(void *data);
    void *data;
} clv_growth_rules;

// One thread's memory. Empty when zeroed.
typedef struct clv_workshop {
    clv_arena lasting;                  // For the shards of grafts.
    clv_arena passing;                  // For those that end within their branch.
    CLV_ARRAY(clv_bud) buds;            // A stack,
    CLV_ARRAY(const clv_shard *) stack; // and their shards.
    CLV_ARRAY(uint8_t) sides;
    CLV_ARRAY(uint32_t) near;
    CLV_ARRAY(uint64_t) keys;
    clv_sample sample;
} clv_workshop;

void clv_workshop_free(clv_context *context, clv_workshop *shop);

// False when memory runs out or the growth is stopped. Even then the caller owns the grafts.
bool clv_branch_grow(clv_branch *branch, const clv_growth_rules *rules, clv_workshop *shop);

// Frees the branch but not its grafts.
void clv_branch_destroy(clv_context *context, clv_branch *branch);

#endif
