/* Picks a few rows that can stand for many, as the background of Shapley values. */
#ifndef NETC_EXPLAIN_BACKGROUND_H
#define NETC_EXPLAIN_BACKGROUND_H

#include "tools/explain/permutation.h"

/* `count` of the rows, spread over those fields and over the first target's prediction much as all
 * of them are.  A row may be taken twice.  `answers` are those of `rows`. */
RowSet background_rows(Arena *arena, const Model *model, const Batch *batch, RowSet rows,
                       const double *answers, FieldSet fields, size_t count);

#endif
