/* Shares the rows of a fit out among the members of an ensemble, and sums up their training. */
#ifndef NETC_FIT_ENSEMBLE_H
#define NETC_FIT_ENSEMBLE_H

#include "pipeline/fit/fit.h"

/* Whether members validate on different rows, so that every row trains some member. */
bool folds_differ(const Settings *settings, const FitJob *job);

/* The rows that some member trains on, to which the preprocessing that they share is fitted. */
RowSet ensemble_training_rows(Arena *arena, const Settings *settings, const FitJob *job);

/* Each member's validation rows.  The first's are the job's own, and the others' are folds of about
 * that size, which don't overlap while rows last.  A member trains on the rest of the job's rows.
 */
const RowSet *ensemble_folds(Arena *arena, const Settings *settings, const FitJob *job);

TrainResult ensemble_result(Arena *arena, const TrainResult *members, int count);

#endif
