/* Records the history that a row graph's taps read, by running the stages before each on all rows.
 *
 * `row_graph_run` does that for a table.  A stream does it for each batch. */
#ifndef NETC_MODEL_RECORDER_H
#define NETC_MODEL_RECORDER_H

#include "core/series/history.h"
#include "pipeline/model/row_graph.h"

/* NULL after an error. */
Recorder *recorder_new(const RowGraph *rows, Engine engine, size_t expected_rows);

/* For the rows of the batch's timeline.  NULL, with an error, if one is at fault. */
History *recorder_run(Recorder *recorder, const Batch *batch, Diagnostics *diags);

#endif
