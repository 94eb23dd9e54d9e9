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
    /* For classes, the one whose probability is explained: the positive of two, else the chosen. */
    int label;
    double prediction, baseline;
    double *contributions; /* one for each of the shapley's features */
} Attribution;

typedef struct Shapley Shapley;

/* The background is drawn from `batch`, which needs two rows or more and must outlive this. */
Shapley *shapley_new(Arena *arena, const Model *model, const Batch *batch, Engine engine,
                     size_t expected_rows, Diagnostics *diags);

/* The columns that are credited by name.  If the model has others, they are one more feature. */
FieldSet shapley_fields(const Shapley *shapley);
size_t shapley_feature_count(const Shapley *shapley);

/* For each row, the reasons of each target.  They depend on that row and the background alone.
 * NULL if a row is at fault. */
const Attribution *shapley_run(Shapley *shapley, Arena *arena, const Batch *batch, RowSet rows);

void shapley_report(const Shapley *shapley, Diagnostics *diags);

#endif
