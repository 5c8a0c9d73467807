// Setting up the C library's heap for a program that runs briefly and allocates a lot.
#ifndef CLV_CLI_HEAP_H
#define CLV_CLI_HEAP_H

// Call it before any thread starts.
void cli_prepare_heap(void);

#endif
