/* Measures trained members' errors on the rows that each held out, for the stages that need them.
 */
#ifndef NETC_FIT_RESIDUALS_H
#define NETC_FIT_RESIDUALS_H

#include "pipeline/model/member.h"
#include "pipeline/split/dataset.h"

/* Those of all members, for every head with an interval. */
typedef struct HeldOutErrors HeldOutErrors;

/* Whether the first `count` of the members' folds have rows enough; if not, it is an error. */
bool residuals_suffice(Arena *arena, const Model *model, const Dataset *data, const RowSet *folds,
                       int count, Diagnostics *diags);

/* NULL if no head has an interval. */
HeldOutErrors *residuals_new(Arena *arena, const Model *model, const RowSet *folds);

/* Measure a trained member on its job's validation rows. */
bool residuals_measure(const HeldOutErrors *errors, const Member *member, TrainJob training,
                       Arena *arena, Diagnostics *diags);

/* Run the intervals' hooks.  Needs: every member measured, or else NULL for unknown errors. */
void run_after_training(const Model *model, const HeldOutErrors *errors);

#endif
