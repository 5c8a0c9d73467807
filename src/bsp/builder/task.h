// A task: the part of a tree that one thread builds at one go.
#ifndef CLV_BSP_BUILDER_TASK_H
#define CLV_BSP_BUILDER_TASK_H

#include "bsp/builder/choose.h"

// A place in the tree where a node is yet to be built.
typedef struct clv_pending_node {
    size_t count;   // Of its fragments.
    size_t spare;   // The cuts that it and its descendants may make.
    uint64_t seed;  // Follows from the path to it, so threads cannot change a choice.
    uint32_t depth; // The root's is 0.
    float widest;   // At least the tolerance of each of its fragments.
} clv_pending_node;

typedef enum clv_draft_kind {
    CLV_DRAFT_PLANE,
    CLV_DRAFT_CONVEX,
    CLV_DRAFT_UNSORTED,
    CLV_DRAFT_SUBTASK, // Stands for the next of the task's `subtasks`.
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

typedef struct clv_build_task {
    clv_pending_node pending;
    const clv_build_fragment **fragments; // NULL once it has run.
    bool over_budget;                     // It was put off because it had too few cuts to spare.
    // All depth first, as in the tree.
    CLV_ARRAY(clv_draft_node) nodes;
    CLV_ARRAY(clv_draft_fragment) draft_fragments;
    CLV_ARRAY(uint16_t) cuts; // The depths of the nodes that made them.
    CLV_ARRAY(struct clv_build_task *) subtasks;
} clv_build_task;

// What all the tasks of a tree share.
typedef struct clv_build_settings {
    clv_context *context;
    const clv_geometry *geometry;
    const clv_scales *scales;
    clv_chooser chooser;
    size_t grain;     // A task with more fragments makes one node, and subtasks for its children.
    bool last_chance; // A node that is over its budget becomes an unsorted leaf, not a subtask.
    // Called now and then during a long task. False stops the build.
    bool (*may_go_on)(void *data);
    void *data;
} clv_build_settings;

// One thread's memory. Empty when zeroed.
typedef struct clv_build_scratch {
    clv_arena kept;                              // For the fragments of subtasks.
    clv_arena temporary;                         // For those that end within their task.
    CLV_ARRAY(clv_pending_node) pending_nodes;   // A stack,
    CLV_ARRAY(const clv_build_fragment *) stack; // and their fragments.
    CLV_ARRAY(uint8_t) sides;
    CLV_ARRAY(uint32_t) near;
    CLV_ARRAY(uint64_t) keys;
    clv_sample sample;
} clv_build_scratch;

void clv_build_scratch_free(clv_context *context, clv_build_scratch *scratch);

// False when memory runs out or the build is stopped. Even then the caller owns the subtasks.
bool clv_build_task_run(clv_build_task *task, const clv_build_settings *settings,
                        clv_build_scratch *scratch);

// Frees the task but not its subtasks.
void clv_build_task_destroy(clv_context *context, clv_build_task *task);

// Joins finished tasks into a tree: its nodes, planes, fragments, cuts and depth. `tasks` has them
// all, the root first. After a failure the caller frees the tree.
bool clv_assemble_tree(clv_context *context, clv_build_task *const *tasks, size_t count,
                       clv_tree *tree, clv_error *error);

#endif
