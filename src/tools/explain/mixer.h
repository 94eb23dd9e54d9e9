/* Rows with some of their cells taken from other rows in; a model's answers out. */
#ifndef NETC_EXPLAIN_MIXER_H
#define NETC_EXPLAIN_MIXER_H

#include "pipeline/model/row_graph.h"

/* Some of a model's input fields. */
typedef struct {
    const uint32_t *items;
    size_t count;
} FieldSet;

/* The cells that one row takes from a row of the donors. */
typedef struct {
    uint32_t donor;
    FieldSet fields;
} Swap;

typedef struct {
    const Model *model;
    RowGraph *graph;
    size_t invalid_count; /* of the mixed rows so far */
} Mixer;

/* The work of one row, in multiply-adds or their like. */
double mixer_row_cost(const Model *model);

Mixer *mixer_new(Arena *arena, const Model *model, Engine engine, size_t expected_rows,
                 Diagnostics *diags);

/* `answer_count` answers for each row as it is.  NULL if one is at fault. */
double *mixer_answer(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows);

/* The same with a swap for each row.  Sound rows can mix into an invalid one, as in `log(a - b)`:
 * its first answer is NaN. */
double *mixer_run(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows, const Frame *donors,
                  const Swap *swaps);

/* The answers when each row takes those fields from its like in `donors`.  A row that this would
 * make invalid keeps the answers that it has in `unmixed`. */
double *mixer_shuffle(Mixer *mixer, Arena *arena, const Frame *frame, RowSet rows, RowSet donors,
                      FieldSet fields, const double *unmixed);

/* The mean of the valid rows' answers, with the likeliest class chosen.  NULL if none is valid. */
double *mean_answers(Arena *arena, const Model *model, const double *answers, size_t row_count);

/* Note any invalid rows. */
void mixer_report(const Mixer *mixer, Diagnostics *diags);

#endif
