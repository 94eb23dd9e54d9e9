/* The rows that a model learns from in; a small trace of them out, by which a later run tells that
 * its test rows are not new to the model.  The trace is too coarse to give any row away. */
#ifndef NETC_DRIVER_ROWS_SEEN_H
#define NETC_DRIVER_ROWS_SEEN_H

#include "pipeline/model/model.h"

/* `trace`, which may be NULL, with the job's training and validation rows added. */
const char *rows_seen_extend(const Model *model, const char *trace, const FitJob *job);

/* Whether more of these rows are in `trace` than would be of fresh rows. */
bool rows_were_seen(const Model *model, const char *trace, const Table *table, RowSet rows);

#endif
