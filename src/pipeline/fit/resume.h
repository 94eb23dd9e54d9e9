/* Makes a saved model ready to train further, on a table that may be new. */
#ifndef NETC_FIT_RESUME_H
#define NETC_FIT_RESUME_H

#include "pipeline/fit/fit.h"

/* The result has the saved model's lines, preprocessing, members and weights, and the other
 * settings of `bound`.  It is bound to `table`, whose `rows` must have no new class.  NULL after an
 * error. */
Model *model_resume(Arena *arena, const Model *saved, const BoundProgram *bound, Table *table,
                    RowSet rows, Diagnostics *diags);

#endif
