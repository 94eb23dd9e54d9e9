/* Trains the widths of a member's intervals, once its own network is trained.
 *
 * They have an optimiser and epochs of their own, so an interval never changes a prediction. */
#ifndef NETC_FIT_WIDTHS_H
#define NETC_FIT_WIDTHS_H

#include "pipeline/model/member.h"

/* `training` is the member's job, with the widths' parameters.  If it has validation rows, they
 * choose `*epochs`; if it has none, that many are run. */
bool widths_train(Arena *arena, const Member *member, TrainJob training, int *epochs,
                  Diagnostics *diags);

#endif
