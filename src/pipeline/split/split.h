/* Splits a table's rows into training, validation and test sets, and into folds. */
#ifndef NETC_SPLIT_SPLIT_H
#define NETC_SPLIT_SPLIT_H

#include "pipeline/split/dataset.h"

/* Each in the dataset's order. */
typedef struct {
    RowSet train, validation, test;
} Split;

typedef struct {
    double validation, test; /* of the rows */
    uint64_t seed;
} SplitShares;

/* Needs: rows in the dataset's order.  At random, each stratum gives its share to each part, and
 * keeps a row or a group to train on.  In time, rows of one time stay together if they can. */
bool split_rows(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares, Split *split,
                Diagnostics *diags);

/* The test rows of each of `count` folds, chosen likewise; NULL after an error.  Rows in time are
 * cut into one stretch more than that, and the first is never tested. */
const RowSet *split_folds(Arena *arena, const Dataset *data, RowSet rows, int count, uint64_t seed,
                          Diagnostics *diags);

/* What may be learnt from to predict such a fold: the other rows, or in time the earlier ones. */
RowSet rows_beside_fold(Arena *arena, const Dataset *data, RowSet rows, RowSet fold);

/* The rows that are no copy of an earlier one among them. */
RowSet without_copies(Arena *arena, const Dataset *data, RowSet rows);

/* Those of the `held` rows whose value none of the `learnt` rows has. */
RowSet rows_with_new_values(Arena *arena, const Column *column, RowSet learnt, RowSet held);

#endif
