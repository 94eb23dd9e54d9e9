/* What others need to know of `poisson`, `gamma` and `tweedie`. */
#ifndef NETC_STAGES_MEANS_H
#define NETC_STAGES_MEANS_H

#include "language/stages/head.h"

/* The power of the mean that the variance grows with: 1 for Poisson, and 2 for gamma. */
double head_power(const Head *head);

/* The training rows' mean exposure, which is 1 if the head has none. */
double mean_exposure(const Head *head, const TensorStore *tensors);

/* The actual values, and then the means that the network's units give for them before they are
 * balanced.  Both are in one unit of size, for totals. */
Node *unbalanced_means(Lowering *lowering, const Head *head, Node *units, Node *examples);

/* Each target's factor, which makes the predicted total the actual one. */
const Tensor *balance_of(const Head *head, const TensorStore *tensors);

/* Its logarithm, as a float32 input for an interval's widths.  NULL if `exposure` is, or if the
 * model has no use for it. */
Node *standardized_exposure(Lowering *lowering, const Head *head, Node *exposure);

#endif
