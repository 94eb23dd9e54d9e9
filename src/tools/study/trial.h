/* Trains and scores variants of a program fold by fold on the same rows, so that they can be
 * compared. */
#ifndef NETC_STUDY_TRIAL_H
#define NETC_STUDY_TRIAL_H

#include "core/train/jobs.h"
#include "pipeline/fit/fit.h"

enum { MOST_TRIAL_FOLDS = 5, BLOCKS_IN_FOLD = 48 };

/* Some folds of the rows. */
typedef struct {
    const Dataset *data;
    RowSet rows;
    RowSet held[MOST_TRIAL_FOLDS];
    int fold_count;
    int members_as_one; /* an ensemble of this many is tried as a single network */
    const Model *judge; /* of all variants, since they may differ in their losses; or NULL */
    uint64_t seed;
} Folds;

/* One variant's losses, summed over stretches of each fold. */
typedef struct {
    double blocks[MOST_TRIAL_FOLDS][BLOCKS_IN_FOLD];
    double seconds[MOST_TRIAL_FOLDS];
    int folds_done;
} FoldLosses;

/* As many folds as it takes to tell programs like this one apart.  False if rows are too few. */
bool folds_new(Arena *arena, const BoundProgram *bound, const Dataset *data, RowSet rows,
               uint64_t seed, Folds *folds, Diagnostics *diags);

/* Fill in one fold of the losses.  False after an error, or if the job's monitor stopped it. */
bool folds_run(const Folds *folds, const BoundProgram *bound, int fold, bool advises,
               const Job *job, FoldLosses *losses);

/* The mean for a row, over the folds done. */
double mean_loss(const Folds *folds, const FoldLosses *losses);

/* How much less that is than a rival's on the same folds, and the standard error of the gap. */
typedef struct {
    double gain, error;
} Gain;

Gain gain_over(const Folds *folds, const FoldLosses *losses, const FoldLosses *rival);

#endif
