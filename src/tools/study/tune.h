/* Hyperparameter search: tries values for a program's `let`s, and ranks the trials. */
#ifndef NETC_STUDY_TUNE_H
#define NETC_STUDY_TUNE_H

#include <limits.h>
#include <math.h>
#include <stdatomic.h>

#include "pipeline/driver/driver.h"
#include "tools/study/space.h"

typedef struct {
    const Experiment *experiment;
    int trials;     /* the most to try, the program's own values among them */
    double seconds; /* may be INFINITY */
    Engine engine;
    Monitor monitor;
    const atomic_int *interrupt; /* once this is not 0, the search ends with what it has */
} TuneRequest;

/* For a user who gives no count.  One who gives a time means it to be used. */
static inline int usual_trials(double seconds)
{
    enum { WITHOUT_TIME = 30 };
    return isfinite(seconds) ? INT_MAX - 1 : WITHOUT_TIME;
}

typedef enum {
    TRIAL_FINISHED,
    TRIAL_UNFINISHED, /* when time ran out, or at an interrupt */
    TRIAL_STOPPED,    /* for trailing the best */
    TRIAL_FAILED,
} TrialEnd;

typedef struct {
    int number;                /* counted from 0, which has the program's own values */
    const char *const *values; /* one for each space */
    TrialEnd end;
    int folds;           /* that it was scored on */
    double score;        /* NaN with none; on only some, scaled by how trial 0 does on those */
    const char *problem; /* why it failed */
} Trial;

typedef struct {
    const Dataset *data;
    Spaces spaces;
    const char *metric; /* such as "rmse", or "loss" for several outputs; lower is better */
    size_t row_count;
    int fold_count;
    LIST(Trial) trials; /* best first, with the finished ones before the rest */

    /* The best against trial 0, on fresh folds and seeds.  NaN if trial 0 is the best. */
    double gain, gain_error; /* as shares of trial 0's score */
    const Trial *chosen;     /* the best if that gain is beyond noise, else trial 0 */
    const char *program;     /* with the chosen values */

    /* There is then no `gain`, and the best trial is chosen unchecked. */
    bool was_interrupted;
} TuneResult;

/* Fails if the program's own values do or are interrupted, or if the monitor cancels it. */
bool tune(Arena *arena, const TuneRequest *request, TuneResult *result, Diagnostics *diags);

#endif
