#include "pipeline/search/schedule.h"

#include <math.h>

enum { PASSES_FOR_ROW = 300, FEW_ROWS = 1500 };
enum { TRIALS_FOR_FINAL = 8, LEAST_TRIAL_EPOCHS = 4, LEAST_STEPS = 600 };

static size_t transfer_count(const SearchState *it)
{
    return it->transfer->rows.count - it->transfer->held_count;
}

/* The rows that a student sees in all.  More weights make each cost more, so they get fewer. */
static double passes_of(const SearchState *it, bool is_trial)
{
    double weights =
        fmin(flash_room(it) / weight_bytes(it->teacher), 3.0 * MOST_WIDTH * MOST_WIDTH);
    double usual = search_efforts[it->effort].passes * fmin(1, sqrt(USUAL_WEIGHTS / weights));
    double enough = fmax((double)it->job->train.count, FEW_ROWS) * PASSES_FOR_ROW *
                    search_efforts[it->effort].passes / search_efforts[EFFORT_NORMAL].passes;
    if (it->transfer->synthetic_count == 0) /* the same rows again and again soon overfit */
        return fmin(usual, enough / 2) / (is_trial ? 3 : 1);
    return fmin(usual, enough) / (is_trial ? TRIALS_FOR_FINAL : 1);
}

size_t rows_taught(const SearchState *it, bool is_trial)
{
    return (size_t)fmin((double)transfer_count(it),
                        ceil(passes_of(it, is_trial) / LEAST_TRIAL_EPOCHS));
}

/* With no synthetic rows a student can overfit, and so gets dropout. */
StudentTraining student_training(const SearchState *it, bool is_trial)
{
    if (!it->transfer)
        return (StudentTraining){1, .batch = 1};
    double passes = passes_of(it, is_trial);
    return (StudentTraining){(int)ceil(passes / (double)rows_taught(it, is_trial)),
                             passes < 128 * LEAST_STEPS   ? 32
                             : passes < 512 * LEAST_STEPS ? 64
                                                          : 128,
                             it->transfer->synthetic_count           ? 0
                             : bound_has_classes(it->teacher->bound) ? 0.2
                                                                     : 0.1};
}

/* A series has more first guesses. */
int trials_allowed(const SearchState *it)
{
    return search_efforts[it->effort].trials + (it->teacher->bound->series ? 2 : 0);
}

double progress_after(const SearchState *it, double trials)
{
    double allowed = trials_allowed(it);
    return TEACHERS_SHARE_OF_WORK +
           (1 - TEACHERS_SHARE_OF_WORK) * fmin(trials, allowed) / (allowed + TRIALS_FOR_FINAL);
}

typedef struct {
    const FitJob *job;
    double first, last;
} PartOfWork;

static bool report_part(void *context, const Progress *progress)
{
    const PartOfWork *it = context;
    Monitor outer = it->job->monitor;
    Progress whole = {it->first + progress->share_done * (it->last - it->first),
                      .latest = {NAN, NAN}};
    return !(it->job->checkpoint && checkpoint_is_stopping(it->job->checkpoint)) &&
           (!outer.report || outer.report(outer.context, &whole));
}

Monitor monitor_of_part(Arena *arena, const FitJob *job, double first, double last)
{
    PartOfWork part = {ARENA_COPY(arena, FitJob, job, 1), first, last};
    return (Monitor){report_part, ARENA_COPY(arena, PartOfWork, &part, 1)};
}
