/* Works out each column's share in each prediction.
 *
 * The shares are Shapley values, estimated by walks.  A walk starts at a background row and takes
 * on the explained row's cells one by one, in a random order; each column is credited with the
 * change that its cell makes.  The changes of a walk add up to the difference between its ends, so
 * their means add up to the prediction less the baseline: the background rows' mean prediction. */
#ifndef NETC_EXPLAIN_SHAPLEY_H
#define NETC_EXPLAIN_SHAPLEY_H

#include "tools/explain/permutation.h"

enum { BACKGROUND_ROWS = 32, BACKGROUND_CANDIDATES = 2000, MOST_CREDITED_COLUMNS = 100 };

/* Why one row got its prediction of one target. */
typedef struct {
    /* The one explained: the value, the positive probability of two, or else the chosen class's. */
    int answer;
    double prediction, baseline;
    double *contributions; /* one for each feature */
} Attribution;

/* A feature takes on the explained row's cells, which makes those of `swapped` its own so far. */
typedef struct {
    uint32_t feature;
    FieldSet own, swapped;
} WalkStep;

typedef struct {
    Permuter *permuter;
    const Batch *batch;
    RowSet background;
    const double *starts; /* the background's answers */
    const double *baseline;
    FieldSet named, others; /* the columns credited by name, and the rest as one more feature */
    size_t feature_count;
    WalkStep *walks[BACKGROUND_ROWS];
} Shapley;

/* The background is drawn from `batch`, which needs two rows or more and must outlive this. */
Shapley *shapley_new(Arena *arena, const Model *model, const Batch *batch, Engine engine,
                     size_t expected_rows, Diagnostics *diags);

/* For each row, an attribution for each target.  They depend on that row and the background alone.
 * NULL if a row is at fault. */
const Attribution *shapley_run(Shapley *shapley, Arena *arena, const Batch *batch, RowSet rows);

#endif
