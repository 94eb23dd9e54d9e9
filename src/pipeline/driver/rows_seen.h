/* Keeps a small trace of the rows that a model learns from, by which a later run tells that its
 * test rows are not new to the model.  The trace is too coarse to give any row away. */
#ifndef NETC_DRIVER_ROWS_SEEN_H
#define NETC_DRIVER_ROWS_SEEN_H

#include "pipeline/fit/fit.h"

/* Add the job's training and validation rows to the model's trace. */
void rows_seen_extend(Model *model, const FitJob *job);

/* Whether more of these rows are in that trace than would be of fresh rows. */
bool rows_were_seen(const Model *model, const Table *table, RowSet rows);

#endif
