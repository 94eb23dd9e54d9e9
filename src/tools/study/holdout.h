/* One fold of a study: a model fitted afresh, preprocessing and all, beside some held-out rows. */
#ifndef NETC_STUDY_HOLDOUT_H
#define NETC_STUDY_HOLDOUT_H

#include "core/train/jobs.h"
#include "pipeline/model/model.h"

typedef struct {
    const Design *design;
    const Table *table;
    RowSet rows, held; /* `held` is one of the folds of `rows` */
    uint64_t seed;
} Holdout;

/* The job of fitting to the rows beside the fold.  Validation rows come out of those. */
bool holdout_job(Arena *arena, const Holdout *holdout, const Job *job, FitJob *fit);

#endif
