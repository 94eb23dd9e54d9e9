/* Works out what each example counts for in the loss, from the `weight` setting. */
#ifndef NETC_FIT_ROW_WEIGHTS_H
#define NETC_FIT_ROW_WEIGHTS_H

#include "pipeline/model/model.h"

/* Fill in the last unit of the rows' examples, which have all others.  The first `learnt` rows
 * average 1, so that a weight's scale does not change the rate.  Needs: a model with weights. */
bool row_weights_fill(Arena *arena, const Model *model, const Table *table, RowSet rows,
                      size_t learnt, float *examples, Diagnostics *diags);

/* False, with an error, if rows validate and all have a weight of 0, so no epoch could be best. */
bool row_weights_can_validate(const Model *model, const Examples *examples, Diagnostics *diags);

#endif
