/* Scales the predictions of counts and amounts so that they add up to the training rows' total.
 *
 * A linear model has that property by itself.  A network falls short, since its optimiser plays
 * down the rare large values, and since an ensemble averages logarithms. */
#ifndef NETC_FIT_BALANCE_H
#define NETC_FIT_BALANCE_H

#include "pipeline/model/member.h"

/* Needs: every member trained.  The job's validation rows are those to go by. */
bool balance_totals(Arena *arena, const Model *model, TrainJob training, Diagnostics *diags);

#endif
