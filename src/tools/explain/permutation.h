/* Predicts for rows that have some of their cells taken from other rows. */
#ifndef NETC_EXPLAIN_PERMUTATION_H
#define NETC_EXPLAIN_PERMUTATION_H

#include "runtime/counts.h"
#include "tools/explain/episodes.h"

typedef struct {
    const Model *model;
    RowGraph *graph;
    size_t invalid_count; /* of the mixed rows so far */

    /* If the model reads earlier rows, a cell is swapped together with its history. */
    const Episodes *episodes;
    LagRange lags; /* the part of it that is */
} Permuter;

static inline bool permuter_recalls(const Permuter *permuter, uint32_t field)
{
    return permuter->episodes && permuter->episodes->is_recalled[field];
}

/* The work of one row, in multiply-adds or their like. */
double permuter_row_cost(const Model *model);

Permuter *permuter_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                       Diagnostics *diags);

/* The model's answers for each row as it is.  NULL if one is at fault. */
double *permuter_answer(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows);

/* The same with a swap for each row.  Sound rows can mix into an invalid one, as in `log(a - b)`:
 * its first answer is NaN. */
double *permuter_run(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows,
                     const Batch *donors, const Swap *swaps);

/* The answers when each row takes those fields from its like in `donors`.  A row that this would
 * make invalid keeps the answers that it has in `unmixed`. */
double *permuter_shuffle(Permuter *permuter, Arena *arena, const Batch *batch, RowSet rows,
                         RowSet donors, FieldSet fields, const double *unmixed);

/* The mean of the valid rows' answers, with the likeliest class chosen.  NULL if none is valid. */
double *mean_answers(Arena *arena, const Model *model, const double *answers, size_t row_count);

/* Note any invalid rows. */
void permuter_report(const Permuter *permuter, Diagnostics *diags);

#endif
