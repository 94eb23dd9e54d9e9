/* Records what the input columns are like in training, for new rows to be held up against. */
#ifndef NETC_FIT_REFERENCE_H
#define NETC_FIT_REFERENCE_H

#include "pipeline/fit/line_fit.h"

/* Stores the tensors that model/drift.h reads, and which columns can't be 0.
 * Needs: the columns' ranges, and the rows of a table. */
void fit_reference(const FitRows *sample);

#endif
