// A helper's process: starting it, its limits, and the socket to it.
#ifndef CLV_IMPORT_HELPER_PROCESS_H
#define CLV_IMPORT_HELPER_PROCESS_H

#include "import/import.h"

#include <sys/types.h>

typedef struct clv_helper_limits {
    uint64_t memory_bytes, cpu_seconds;
    double wall_ms; // For a helper that hangs without computing.
} clv_helper_limits;

// What a helper may use once it has been given so many bytes to read.
clv_helper_limits clv_helper_limits_for(uint64_t input_bytes);

// Not running when zeroed.
typedef struct clv_process {
    clv_context *context;
    clv_error *error;
    const char *parser; // The library that it runs, for messages.
    pid_t id;
    int socket;
    clv_helper_limits limits;
    double waited_ms, last_ms;
} clv_process;

bool clv_process_start(clv_context *context, const char *path, const char *parser,
                       clv_process *process, clv_error *error);

// A lower limit that the calling program has itself stays in force.
bool clv_process_limit(clv_process *process, clv_helper_limits limits);

// These two wait, and fail if the caller cancels or the wall clock runs out.

// What is sent to a process that has ended is dropped, so that its last words can still be read.
bool clv_process_send(clv_process *process, const void *bytes, size_t size);

// Reads up to `room` bytes. `*size` is 0 only if the process has ended.
bool clv_process_receive(clv_process *process, void *bytes, size_t room, size_t *size);

// Kills it if need be. Returns its status as from waitpid(), or 0 if that is not known.
int clv_process_stop(clv_process *process);

#endif
