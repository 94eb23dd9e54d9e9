/* Filling gaps with an auto-associative network: one that learns to tell each of a line's columns
 * from the others. */
#ifndef NETC_STAGES_AUTOASSOC_H
#define NETC_STAGES_AUTOASSOC_H

#include "language/stages/fit.h"
#include "language/stages/lowering.h"

/* Trains the network.  `call` is the `autoassoc(hidden, mask)` within an `impute`. */
void autoassoc_fit(Fit *fit, const Call *call);

/* The network's guess at every value of `x`, from those that are not missing. */
Node *autoassoc_guess(Lowering *lowering, Node *x);

#endif
