// Setting up the C library's heap for a program that runs briefly and allocates a lot.
#ifndef CLV_CLI_HEAP_H
#define CLV_CLI_HEAP_H

// Call it before any thread starts.
void cli_prepare_heap(void);

// Gives back the memory that reading a very large file has left unused.
void cli_trim_heap(void);

#endif
