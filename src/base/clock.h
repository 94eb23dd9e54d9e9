/* Clocks, for measuring durations. */
#ifndef NETC_BASE_CLOCK_H
#define NETC_BASE_CLOCK_H

#include <time.h>

static inline double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* Seconds since some fixed moment. */
static inline double clock_seconds(void)
{
    return seconds_by(CLOCK_MONOTONIC);
}

#endif
