/* Trained members and the rows that each did not train on in; the radius of each `interval` out.
 *
 * This is split conformal prediction.  The radius is a quantile of the errors, in the network's
 * units, so an output that is coded by its logarithm gets bounds in proportion to its size. */
#ifndef NETC_FIT_INTERVALS_H
#define NETC_FIT_INTERVALS_H

#include "pipeline/model/model.h"

/* The errors of all members, for all heads with an interval. */
typedef struct Errors Errors;

/* NULL if the model has no interval.  `folds` are the members' validation rows. */
Errors *errors_new(Arena *arena, const Model *model, const RowSet *folds, Diagnostics *diags);

/* Whether so many held-out rows can vouch for each interval's coverage. */
bool errors_suffice(const Errors *errors);

/* Measure a trained member on its job's validation rows.  Members may do so side by side. */
bool errors_measure(const Errors *errors, int member, TrainJob training, Arena *arena,
                    Diagnostics *diags);

/* Set the model's radii.  Needs: every member measured. */
void errors_set_radii(const Errors *errors);

/* For a model whose errors are not known: make each radius the width of the training range. */
void intervals_widen(const Model *model);

#endif
