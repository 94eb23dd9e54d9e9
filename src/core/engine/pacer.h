/* Finds the fastest number of threads by timing, and keeps checking it, since other processes come
 * and go.  That is safe because results are the same at any number. */
#ifndef NETC_ENGINE_PACER_H
#define NETC_ENGINE_PACER_H

#include <stdbool.h>
#include <stddef.h>

enum { PACER_LEVELS = 12 };

/* Level 0 is the most threads allowed, and each further level has half as many, down to one. */
typedef struct {
    int most_threads, level_count;
    double step_seconds[PACER_LEVELS]; /* as last seen; 0 if never tried */
    int best, current;
    bool trying_more;
    double seconds_to_next_trial;
} Pacer;

/* Some milliseconds of work. */
typedef struct {
    int threads;
    size_t steps;
} Stint;

Pacer pacer_new(int most_threads);

/* What to run next, out of `steps_left`. */
Stint pacer_next(Pacer *pacer, size_t steps_left);

void pacer_record(Pacer *pacer, Stint stint, double seconds);
int pacer_best_threads(const Pacer *pacer);

#endif
