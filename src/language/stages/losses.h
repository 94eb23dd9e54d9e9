/* What the `loss` at the end of an output line makes of the network's last units. */
#ifndef NETC_STAGES_LOSSES_H
#define NETC_STAGES_LOSSES_H

#include "language/stages/lowering.h"

/* The losses that are no scalar `fn`. */
extern const Choices whole_row_losses;

/* Each row's weighted loss, 1 by ROWS.  For classes, `actual` is expanded to 0 and 1.
 * Targets add nothing where `known`, which has a unit for each, is 0.  It may be NULL. */
Node *loss_lower(Lowering *lowering, const Call *loss, Node *predicted, Node *actual, Node *known);

/* The same from each target's own loss. */
Node *loss_mean(const Call *loss, Node *each);

/* `x`, with 0 where `known` is 0.  That may be NULL. */
Node *where_known(Node *known, Node *x);

/* The pinball loss of the quantile at `level`, for errors that are actual less predicted. */
Node *pinball(Node *error, double level);

/* The name of a loss that only one kind of head can have, or NULL for any other. */
const char *loss_of_one_head(const Call *loss);

/* Whether the units are logits. */
bool loss_has_softmax(const Call *loss);

/* NULL unless it is a `fn`. */
const char *loss_function_name(const Call *loss);

/* Whether it is least where the prediction is the actual value.  One with a link inside is not. */
bool loss_aims_at_actual(Arena *arena, const Call *loss);

/* Each class's probability.  Without a softmax, they are the units, held between 0 and 1 and
 * scaled to add up to 1. */
Node *loss_probabilities(const Call *loss, Node *predicted);

#endif
