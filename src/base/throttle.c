#include "base/throttle.h"

#include <math.h>

static const double slice_seconds = 10e-3;
static const double trial_seconds = 2e-3;

/* Trials of a slower choice waste about this share of the time. */
static const double trial_share = 0.01;

static int threads_at(const Throttle *throttle, int level)
{
    return ((throttle->most_threads - 1) >> level) + 1;
}

Throttle throttle_new(int most_threads, double serial_seconds)
{
    Throttle throttle = {.most_threads = most_threads, .level_count = 1};
    while (throttle.level_count < THROTTLE_LEVELS &&
           threads_at(&throttle, throttle.level_count - 1) > 1)
        throttle.level_count++;
    throttle.step_seconds[throttle.level_count - 1] = serial_seconds;
    throttle.seconds_to_next_trial = slice_seconds / (serial_seconds > 0 ? trial_share : 1);
    return throttle;
}

int throttle_best_threads(const Throttle *throttle)
{
    return threads_at(throttle, throttle->best);
}

TimeSlice throttle_next(Throttle *throttle, size_t steps_left)
{
    throttle->current = throttle->best;
    if (throttle->level_count > 1 && throttle->seconds_to_next_trial <= 0) {
        bool at_end = throttle->best == 0 || throttle->best == throttle->level_count - 1;
        throttle->trying_more = at_end ? throttle->best > 0 : !throttle->trying_more;
        throttle->current += throttle->trying_more ? -1 : 1;
    }
    double step_seconds = throttle->step_seconds[throttle->best];
    double seconds = throttle->current == throttle->best ? slice_seconds : trial_seconds;
    double steps = step_seconds > 0 ? ceil(seconds / step_seconds) : 1;
    return (TimeSlice){threads_at(throttle, throttle->current),
                       steps < (double)steps_left ? (size_t)steps : steps_left};
}

void throttle_record(Throttle *throttle, double steps, double seconds)
{
    double *known = &throttle->step_seconds[throttle->current];
    double seen = seconds / steps;
    if (throttle->current == throttle->best) {
        /* A short slice, such as the first step or the end of an epoch, says little. */
        double weight = fmin(0.25 * seconds / slice_seconds, 0.5);
        *known = *known > 0 && seen > *known / 2 ? *known + weight * (seen - *known) : seen;
        throttle->seconds_to_next_trial -= seconds;
    } else {
        double wasted = seconds - steps * throttle->step_seconds[throttle->best];
        *known = seen;
        throttle->seconds_to_next_trial = fmax(wasted / trial_share, 2 * slice_seconds);
    }

    int before = throttle->best;
    for (int level = 0; level < throttle->level_count; level++)
        if (throttle->step_seconds[level] > 0 &&
            throttle->step_seconds[level] < throttle->step_seconds[throttle->best])
            throttle->best = level;
    /* A passing hiccup may be all that moved us, so look back soon. */
    if (throttle->best != before)
        throttle->seconds_to_next_trial = 5 * slice_seconds;
}
