/* Dealing a table's rows out for training, validation and testing. */
#ifndef NETC_SPLIT_SPLIT_H
#define NETC_SPLIT_SPLIT_H

#include "pipeline/model/model.h"

/* Each in rising order. */
typedef struct {
    RowSet train, validation, test;
} Split;

/* The rows that have their targets, with a note of how many don't.  None is an error. */
bool usable_rows(Arena *arena, const Design *design, const Table *table, RowSet *rows,
                 Diagnostics *diags);

/* Deal `rows` as `settings->split` says.  By chance, each class of the first output with classes
 * keeps its share in each part; unless groups forbid, it also has at least one row to train on. */
bool split_rows(Arena *arena, const Design *design, const Table *table, RowSet rows,
                const Settings *settings, Split *split, Diagnostics *diags);

/* The test rows of each of `count` folds, dealt likewise; NULL after an error.  Ordered rows are
 * cut into one stretch more than that, and the first is never tested. */
const RowSet *split_folds(Arena *arena, const Design *design, const Table *table, RowSet rows,
                          const Settings *settings, int count, Diagnostics *diags);

/* What may be learnt from to predict such a fold: the other rows, or in order the earlier ones. */
RowSet rows_beside_fold(Arena *arena, RowSet rows, RowSet fold, const Settings *settings);

#endif
