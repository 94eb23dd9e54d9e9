/* Keeps the rows that a model of series has learnt from out of its scores. */
#ifndef NETC_SCORE_LEARNT_ROWS_H
#define NETC_SCORE_LEARNT_ROWS_H

#include "data/table/source.h"
#include "pipeline/model/model.h"

/* Pass over the source's rows that the training table has too, as it does where a test file starts
 * with the last training rows, for their history.  False, with an error, if none is left. */
bool skip_learnt_rows(RowSource *source, const Model *model, const Table *training);

/* The same for a saved model, which has no table to compare with, only the periods of its series.
 * If no other row would be left, all are kept. */
void skip_training_periods(RowSource *source, const Model *model);

/* Warn if any of the rows that are still to be scored lie in those periods. */
void warn_of_training_periods(const RowSource *source, const Model *model);

#endif
