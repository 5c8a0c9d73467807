// Timing candidates in turns, so that a slow spell of the machine falls on all of them.
#include "bench.h"
#include "peer/support.h"

#include <math.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

static double read_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static double milliseconds(struct timeval time)
{
    return (double)time.tv_sec * 1e3 + (double)time.tv_usec / 1e3;
}

bench_time bench_now(void)
{
    struct rusage children;
    getrusage(RUSAGE_CHILDREN, &children);
    return (bench_time){read_clock(CLOCK_MONOTONIC), read_clock(CLOCK_PROCESS_CPUTIME_ID) +
                                                         milliseconds(children.ru_utime) +
                                                         milliseconds(children.ru_stime)};
}

bench_time bench_since(bench_time start)
{
    bench_time now = bench_now();
    return (bench_time){now.wall - start.wall, now.cpu - start.cpu};
}

static void take_turn(const bench_candidate *candidate, int frames, bool first, bench_time *best)
{
    candidate->run(candidate->data, 0);
    for (int frame = 0; frame < frames; frame++) {
        bench_time start = bench_now();
        candidate->run(candidate->data, (double)frame / frames);
        bench_time took = bench_since(start);
        best[frame].wall = first ? took.wall : fmin(best[frame].wall, took.wall);
        best[frame].cpu = first ? took.cpu : fmin(best[frame].cpu, took.cpu);
    }
}

void bench_time_in_turns(bench_candidate *candidates, size_t count, int frames)
{
    bench_time *best = peer_allocate(count * (size_t)frames, sizeof *best);
    for (int round = 0; round < bench.rounds; round++)
        for (size_t i = 0; i < count; i++)
            take_turn(&candidates[i], frames, round == 0, best + i * (size_t)frames);
    for (size_t i = 0; i < count; i++) {
        candidates[i].time = (bench_time){0, 0};
        for (size_t k = i * (size_t)frames; k < (i + 1) * (size_t)frames; k++) {
            candidates[i].time.wall += best[k].wall / frames;
            candidates[i].time.cpu += best[k].cpu / frames;
        }
    }
    free(best);
}

void bench_time_processes(bench_candidate *candidates, size_t count)
{
    for (int run = 0; run < 2 * bench.rounds - 1; run++)
        for (bench_candidate *next = candidates; next < candidates + count; next++) {
            bench_time start = bench_now();
            next->run(next->data, 0);
            bench_time took = bench_since(start);
            next->time.wall = run ? fmin(next->time.wall, took.wall) : took.wall;
            next->time.cpu = run ? fmin(next->time.cpu, took.cpu) : took.cpu;
        }
}

double bench_spawn(const char *const *arguments)
{
    pid_t child;
    int status,
        failure = posix_spawn(&child, arguments[0], NULL, NULL, (char **)arguments, environ);
    if (failure)
        peer_fail("%s: %s", arguments[0], strerror(failure));
    struct rusage usage;
    if (wait4(child, &status, 0, &usage) != child || status != 0)
        peer_fail("%s failed", arguments[0]);
    return (double)usage.ru_maxrss * 1024 / 1e6;
}
