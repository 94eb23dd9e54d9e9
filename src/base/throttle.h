/* Finds the fastest number of threads by timing, and keeps checking it, since other processes come
 * and go.  That is safe because results are the same at any number. */
#ifndef NETC_BASE_THROTTLE_H
#define NETC_BASE_THROTTLE_H

#include <stdbool.h>
#include <stddef.h>

enum { THROTTLE_LEVELS = 12 };

/* Level 0 is the most threads allowed, and each further level has half as many, down to one. */
typedef struct {
    int most_threads, level_count;
    double step_seconds[THROTTLE_LEVELS]; /* as last seen; 0 if never tried */
    int best, current;
    bool trying_more;
    double seconds_to_next_trial;
} Throttle;

/* Some milliseconds of work. */
typedef struct {
    int threads;
    size_t steps;
} TimeSlice;

/* `serial_seconds` is what a step takes on one thread, or 0 if that has to be found by trial. */
Throttle throttle_new(int most_threads, double serial_seconds);

/* What to run next, out of `steps_left`. */
TimeSlice throttle_next(Throttle *throttle, size_t steps_left);

/* Work that has no equal steps may count any measure of itself as `steps`. */
void throttle_record(Throttle *throttle, double steps, double seconds);

int throttle_best_threads(const Throttle *throttle);

#endif
