/* Splits a table's rows into training, validation and test sets, and into folds. */
#ifndef NETC_SPLIT_SPLIT_H
#define NETC_SPLIT_SPLIT_H

#include "pipeline/bind/bind.h"

/* The rows that a program can learn from, and what a split of them must respect. */
typedef struct {
    const Table *table;
    RowSet rows; /* those that have their targets */
    SplitKind kind;
    ColumnList group_columns; /* rows that agree in all of these stay together */
    Span groups_span;
    const uint32_t *strata; /* each table row's class, in the first output that has any; or NULL */
    int stratum_count;
} Dataset;

/* Notes how many rows lack their targets.  If all do, it is an error. */
const Dataset *dataset_new(Arena *arena, const BoundProgram *bound, const Table *table,
                           Diagnostics *diags);

/* Each in rising order. */
typedef struct {
    RowSet train, validation, test;
} Split;

typedef struct {
    double validation, test; /* of the rows */
    uint64_t seed;
} SplitShares;

/* At random, each stratum keeps its share in each part; unless groups forbid, it also has at least
 * one row to train on. */
bool split_rows(Arena *arena, const Dataset *data, RowSet rows, SplitShares shares, Split *split,
                Diagnostics *diags);

/* The test rows of each of `count` folds, chosen likewise; NULL after an error.  Ordered rows are
 * cut into one stretch more than that, and the first is never tested. */
const RowSet *split_folds(Arena *arena, const Dataset *data, RowSet rows, int count, uint64_t seed,
                          Diagnostics *diags);

/* What may be learnt from to predict such a fold: the other rows, or in order the earlier ones. */
RowSet rows_beside_fold(Arena *arena, const Dataset *data, RowSet rows, RowSet fold);

static inline uint32_t stratum_of(const Dataset *data, uint32_t row)
{
    return data->strata ? data->strata[row] : 0;
}

#endif
