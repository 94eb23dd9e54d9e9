/* Chooses the thresholds that a program leaves to `best(...)`, from its validation rows. */
#ifndef NETC_FIT_THRESHOLDS_H
#define NETC_FIT_THRESHOLDS_H

#include "pipeline/fit/fit.h"

/* False, with an error, if there is one to choose and the job has no rows for that. */
bool thresholds_have_rows(const Model *model, const FitJob *job, Diagnostics *diags);

/* Store them in a trained model.  `folds` are its members' validation rows.  A job that follows a
 * scored fit takes that one's. */
bool thresholds_choose(Model *model, const FitJob *job, const RowSet *folds, Diagnostics *diags);

#endif
