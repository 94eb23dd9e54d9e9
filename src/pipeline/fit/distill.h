/* Knowledge distillation: a student learns a teacher's last layer, on real and synthetic rows.
 *
 * The two have the same output lines, fitted to the same rows, so their units mean the same
 * whatever the heads are. */
#ifndef NETC_FIT_DISTILL_H
#define NETC_FIT_DISTILL_H

#include "pipeline/fit/fit.h"

/* Rows with the teacher's outputs.  The first are held out, and the rest are in a random order. */
typedef struct {
    const Table *table;
    RowSet rows;
    size_t held_count, synthetic_count; /* the latter among the rest */
    Engine engine;
    const float *outputs; /* row after row */
    const float *truths;  /* for each row, the share of its loss that its actual targets decide */
} TransferSet;

/* The held-out rows stem from the job's validation rows, and the others from its training rows.
 * Series get no synthetic ones.  NULL after an error. */
const TransferSet *transfer_set_new(Arena *arena, const Model *teacher, const FitJob *job,
                                    size_t synthetic_count, Diagnostics *diags);

/* The held-out rows and at most `count` others, as one model takes them.  NULL after an error.
 */
Distillation *distillation_new(Arena *arena, const Model *model, const TransferSet *transfer,
                               size_t count, Diagnostics *diags);

/* The mean loss of the model's first member on the held-out rows; NaN after an error. */
double distillation_loss(Distillation *it);

/* Some of an example's positions. */
typedef LIST(int) ExamplePositions;

/* For each group of inputs, how much that loss rises when the rows trade them.  It looks at as many
 * rows as `work` multiplications allow. */
bool distillation_importance(Distillation *it, const ExamplePositions *groups, size_t count,
                             double work, double *rises);

#endif
