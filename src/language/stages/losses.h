/* What the `loss` at the end of an output line makes of the network's last units. */
#ifndef NETC_STAGES_LOSSES_H
#define NETC_STAGES_LOSSES_H

#include "language/stages/lowering.h"

/* The losses that are no scalar `fn`. */
extern const Choices whole_row_losses;

/* Each row's weighted loss, 1 by ROWS.  For classes, `actual` is expanded to 0 and 1.
 * Targets add nothing where `known`, which has a unit for each, is 0.  It may be NULL. */
Node *loss_lower(Lowering *lowering, const Call *loss, Node *predicted, Node *actual, Node *known);

/* Whether the units are logits. */
bool loss_has_softmax(const Call *loss);

/* Whether it is a `fn` other than the squared error, and so was chosen with outliers in mind. */
bool loss_is_robust(const Call *loss);

/* Each class's probability.  Without a softmax, they are the units, held between 0 and 1 and
 * scaled to add up to 1. */
Node *loss_probabilities(const Call *loss, Node *predicted);

#endif
