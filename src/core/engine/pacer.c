#include "core/engine/pacer.h"

#include <math.h>

static const double stint_seconds = 10e-3;
static const double trial_seconds = 2e-3;

/* Trials of a slower choice waste about this share of the time. */
static const double trial_share = 0.01;

static int threads_at(const Pacer *pacer, int level)
{
    return ((pacer->most_threads - 1) >> level) + 1;
}

Pacer pacer_new(int most_threads)
{
    Pacer pacer = {.most_threads = most_threads, .level_count = 1};
    while (pacer.level_count < PACER_LEVELS && threads_at(&pacer, pacer.level_count - 1) > 1)
        pacer.level_count++;
    pacer.seconds_to_next_trial = stint_seconds;
    return pacer;
}

int pacer_best_threads(const Pacer *pacer)
{
    return threads_at(pacer, pacer->best);
}

Stint pacer_next(Pacer *pacer, size_t steps_left)
{
    pacer->current = pacer->best;
    if (pacer->level_count > 1 && pacer->seconds_to_next_trial <= 0) {
        bool at_end = pacer->best == 0 || pacer->best == pacer->level_count - 1;
        pacer->trying_more = at_end ? pacer->best > 0 : !pacer->trying_more;
        pacer->current += pacer->trying_more ? -1 : 1;
    }
    double step_seconds = pacer->step_seconds[pacer->best];
    double seconds = pacer->current == pacer->best ? stint_seconds : trial_seconds;
    double steps = step_seconds > 0 ? ceil(seconds / step_seconds) : 1;
    return (Stint){threads_at(pacer, pacer->current),
                   steps < (double)steps_left ? (size_t)steps : steps_left};
}

void pacer_record(Pacer *pacer, Stint stint, double seconds)
{
    double *known = &pacer->step_seconds[pacer->current];
    double seen = seconds / (double)stint.steps;
    if (pacer->current == pacer->best) {
        /* A short stint, such as the first step or the end of an epoch, says little. */
        double weight = fmin(0.25 * seconds / stint_seconds, 0.5);
        *known = *known > 0 && seen > *known / 2 ? *known + weight * (seen - *known) : seen;
        pacer->seconds_to_next_trial -= seconds;
    } else {
        double wasted = seconds - (double)stint.steps * pacer->step_seconds[pacer->best];
        *known = seen;
        pacer->seconds_to_next_trial = fmax(wasted / trial_share, 2 * stint_seconds);
    }

    int before = pacer->best;
    for (int level = 0; level < pacer->level_count; level++)
        if (pacer->step_seconds[level] > 0 &&
            pacer->step_seconds[level] < pacer->step_seconds[pacer->best])
            pacer->best = level;
    /* A passing hiccup may be all that moved us, so look back soon. */
    if (pacer->best != before)
        pacer->seconds_to_next_trial = 5 * stint_seconds;
}
