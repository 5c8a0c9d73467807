#include "base/pool.h"
#include "support/program.h"
#include "support/test.h"

#include <stdatomic.h>
#include <sys/resource.h>
#include <unistd.h>

enum { OUTER = 37, INNER = 11, THREADS = 4 };

typedef struct tally {
    clv_context *context;
    atomic_int visits[OUTER][INNER];
    atomic_int bad_workers;
} tally;

static void visit(void *row, size_t index, int worker)
{
    (void)worker;
    ((atomic_int *)row)[index]++;
}

static void visit_row(void *data, size_t index, int worker)
{
    tally *counts = data;
    counts->bad_workers += worker < 0 || worker >= THREADS;
    clv_parallel_for(counts->context, INNER, visit, counts->visits[index]);
}

TEST(nested_loops_visit_each_index_once)
{
    clv_context_def def = clv_context_def_default();
    def.thread_count = THREADS;
    static tally counts;
    assert_ok(counts.context = clv_context_create(&def, &test_error));
    for (int round = 0; round < 50; round++)
        clv_parallel_for(counts.context, OUTER, visit_row, &counts);
    for (int i = 0; i < OUTER * INNER; i++)
        ck_assert_int_eq(counts.visits[i / INNER][i % INNER], 50);
    ck_assert_int_eq(counts.bad_workers, 0);
    clv_context_destroy(counts.context);
}

// Returns the threads that ran, or 0 if the loop missed an index.
static int run_with_no_process_to_spare(void)
{
    enum { NOBODY = 65534 }; // The limit does not bind root.
    if ((getuid() == 0 && setuid(NOBODY) != 0) ||
        setrlimit(RLIMIT_NPROC, &(struct rlimit){1, 1}) != 0)
        return 0;
    clv_context_def def = clv_context_def_default();
    def.thread_count = THREADS;
    clv_context *context = clv_context_create(&def, NULL);
    atomic_int visits[INNER] = {0};
    clv_parallel_for(context, INNER, visit, visits);
    for (int i = 0; i < INNER; i++)
        if (visits[i] != 1)
            return 0;
    return clv_threads_running(context);
}

TEST(the_caller_works_alone_if_no_thread_starts)
{
    pid_t child = fork();
    if (!child)
        _exit(run_with_no_process_to_spare());
    ck_assert_int_eq(test_shell_wait(child), 1);
}
