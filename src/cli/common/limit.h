// Running under a limit on address space.
#ifndef CLV_CLI_LIMIT_H
#define CLV_CLI_LIMIT_H

// Call it before any thread starts.
void cli_fit_memory_limit(void);

#endif
