/* Reads a file of series to score a model on. */
#ifndef NETC_MODEL_SCORED_SERIES_H
#define NETC_MODEL_SCORED_SERIES_H

#include "data/table/source.h"
#include "pipeline/model/model.h"

/* The file is read whole and put in order, as for training.  The source has one batch with all of
 * its rows, and hands out those on which an answer is due and that have a target.  `schema` starts
 * with the model's `columns`.  NULL after an error. */
RowSource *open_scored_series(Arena *arena, const Model *model, const Strings *paths,
                              const Schema *schema, const TableOptions *options,
                              Diagnostics *diags);

/* The same with only the model's `inputs`, and all the rows on which an answer is due. */
RowSource *open_whole_series(Arena *arena, const Model *model, const Strings *paths,
                             const TableOptions *options, Diagnostics *diags);

#endif
