/* Reads the column that `weight` names, for training and for scores. */
#ifndef NETC_MODEL_WEIGHT_COLUMN_H
#define NETC_MODEL_WEIGHT_COLUMN_H

#include "data/table/source.h"
#include "pipeline/model/model.h"

/* Open a file to score on, with all of the model's columns and then its weights.  A file without
 * those draws a warning. */
RowSource *open_scored_rows(Arena *arena, const Model *model, const Strings *paths,
                            const TableOptions *options, Diagnostics *diags);

/* The same with the column `by`, unless that is NULL, as a field of text after the model's. */
RowSource *open_grouped_rows(Arena *arena, const Model *model, const Strings *paths, const char *by,
                             const TableOptions *options, Diagnostics *diags);

/* The column's name, or NULL unless the model has one and so does the batch.  `schema` is the
 * batch's. */
const char *weight_column_name(const Model *model, const Batch *batch, const Schema *schema);

/* Each row's weight, or 1 if there is no such column.  NULL, with an error, if one is missing or
 * negative. */
double *read_weights(Arena *arena, const Model *model, const Batch *batch, const Schema *schema,
                     RowSet rows, Diagnostics *diags);

#endif
