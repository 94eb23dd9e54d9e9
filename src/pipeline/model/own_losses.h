/* Computes the losses that a program defines as a `fn`, from predictions in the user's units. */
#ifndef NETC_MODEL_OWN_LOSSES_H
#define NETC_MODEL_OWN_LOSSES_H

#include "pipeline/model/model.h"

typedef struct OwnLosses OwnLosses;

bool model_has_own_loss(const Model *model);

/* NULL if no head has such a loss. */
OwnLosses *own_losses_new(Arena *arena, const Model *model);

/* One row's.  All three arrays have a value for each target, and the result lasts until the next
 * call.  Both values are first coded as in training, but for a stage that reads earlier rows.  A
 * target with no such loss gets 0. */
const double *own_losses_of(const OwnLosses *losses, const double *predicted,
                            const double *actuals);

#endif
