/* The members of a model, each with its own weights and validation rows, trained side by side.
 * A single network is an ensemble of one. */
#ifndef NETC_FIT_ENSEMBLE_H
#define NETC_FIT_ENSEMBLE_H

#include "pipeline/model/model.h"

/* The rows that some member trains on, to which the preprocessing that they share is fitted. */
RowSet ensemble_training_rows(Arena *arena, const Design *design, const FitJob *job);

/* Each member's validation rows.  The first's are the job's own, and the others' are folds of about
 * that size, which don't overlap while rows last.  A member trains on the rest of the job's rows.
 */
const RowSet *ensemble_folds(Arena *arena, const Design *design, const FitJob *job);

/* One result for all: mean losses, the longest run, and the first member's kept epoch. */
TrainResult ensemble_result(Arena *arena, const TrainResult *members, int count);

#endif
