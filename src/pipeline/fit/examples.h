/* Turns rows into the examples that a network trains on: inputs, targets and perhaps a weight. */
#ifndef NETC_FIT_EXAMPLES_H
#define NETC_FIT_EXAMPLES_H

#include "pipeline/model/model.h"

/* Whether preprocessing takes these rows; the first fault is reported. */
bool examples_check(const Model *model, const Table *table, Engine engine, RowSet rows,
                    Diagnostics *diags);

/* Fill in an example for each row.  The weights of the first `learnt` average 1. */
bool examples_fill(const Model *model, const Table *table, Engine engine, RowSet rows,
                   size_t learnt, float *values, Diagnostics *diags);

#endif
