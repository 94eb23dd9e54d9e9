/* What others need to know of `quantiles`. */
#ifndef NETC_STAGES_QUANTILES_H
#define NETC_STAGES_QUANTILES_H

#include "language/stages/head.h"

/* The levels that the program lists, which rise. */
int quantile_count(const Head *head);
double quantile_level(const Head *head, int which);

/* Actual less predicted for each of the head's units, as the targets are coded, before any shift.
 */
Node *quantile_errors(Lowering *lowering, const Head *head, Node *units, Node *examples);
double level_of_unit(const Head *head, int unit);

/* What is added to each unit's quantile, so that it covers its share of the rows. */
const Tensor *shifts_of(const Head *head, const TensorStore *tensors);

#endif
