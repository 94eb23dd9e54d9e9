/* The dates between which a model's training table had each series.  A model keeps them so that
 * its own rows can be told from new ones in a later file.  Series with no dates have none. */
#ifndef NETC_MODEL_PERIODS_H
#define NETC_MODEL_PERIODS_H

#include "data/table/batch.h"
#include "pipeline/model/model.h"

/* Add the series of that table, each with a period beside any that it has already. */
void model_add_periods(Model *model, const Table *table);

/* The batch's rows that lie in a period of their own series. */
RowSet rows_in_training_periods(Arena *arena, const Model *model, const Batch *batch);

#endif
