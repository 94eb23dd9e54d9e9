/* Shifts each predicted quantile so that it covers its share of new rows. */
#ifndef NETC_FIT_SHIFTS_H
#define NETC_FIT_SHIFTS_H

#include "pipeline/model/member.h"

/* Needs: every member trained.  The job's validation rows are all the examples.  `folds` has those
 * that each member held out.  It is NULL, and the shifts are 0, if there are none to go by. */
bool shift_quantiles(Arena *arena, const Model *model, TrainJob training, const RowSet *folds,
                     Diagnostics *diags);

#endif
