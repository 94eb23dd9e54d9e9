/* Fits a model afresh, preprocessing and all, for one fold or repeat of a study. */
#ifndef NETC_STUDY_HOLDOUT_H
#define NETC_STUDY_HOLDOUT_H

#include "core/train/jobs.h"
#include "pipeline/fit/fit.h"
#include "pipeline/score/score.h"

typedef struct {
    bool is_trial; /* as in a FitJob; the caller sets it */
    const Model *model;
    FitJob job;
    FitResult result;
} Holdout;

/* Fit to the rows that are left once `shares` of `rows` are held out, which `test` gets unless it
 * is NULL.  The shares' seed is the whole fit's.  False after an error. */
bool holdout_fit(const BoundProgram *bound, const Dataset *data, RowSet rows, SplitShares shares,
                 const Job *job, Holdout *holdout, RowSet *test);

/* The same for the rows beside one of the folds of `rows`.  Validation rows come out of those. */
bool holdout_fit_fold(const BoundProgram *bound, const Dataset *data, RowSet rows, RowSet fold,
                      uint64_t seed, const Job *job, Holdout *holdout);

/* The advice that a run gives once it has trained and scored. */
void holdout_advise(const Holdout *holdout, const Scores *scores, const Job *job);

#endif
