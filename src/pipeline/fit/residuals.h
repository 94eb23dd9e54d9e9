/* Measures trained members' errors on the rows that each held out, for the stages that need them.
 */
#ifndef NETC_FIT_RESIDUALS_H
#define NETC_FIT_RESIDUALS_H

#include "pipeline/model/member.h"

/* Those of all members, for every head with an interval. */
typedef struct HeldOutErrors HeldOutErrors;

/* `folds` are the members' validation rows.  NULL, with an error, if they are too few. */
HeldOutErrors *residuals_new(Arena *arena, const Model *model, const Table *table,
                             const RowSet *folds, Diagnostics *diags);

/* Measure a trained member on its job's validation rows.  Members may do so side by side. */
bool residuals_measure(const HeldOutErrors *errors, const Member *member, TrainJob training,
                       Arena *arena, Diagnostics *diags);

/* Run the intervals' hooks.  Needs: every member measured, or else NULL for an unfinished model. */
void run_after_training(const Model *model, const HeldOutErrors *errors);

#endif
