// Time, for statistics and for waiting. No result may depend on it.
#ifndef CLV_BASE_CLOCK_H
#define CLV_BASE_CLOCK_H

#include <time.h>

// Milliseconds on a steady clock.
static inline double clv_now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
