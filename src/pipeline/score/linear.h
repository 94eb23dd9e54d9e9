/* Fits the linear baseline that a model should beat.
 *
 * That is least squares for numbers and logistic regression for classes, on the columns that the
 * model reads, standardized or one-hot.  It takes from the model's stages only which numbers are
 * gaps, so it is one yardstick for every program that reads those columns. */
#ifndef NETC_SCORE_LINEAR_H
#define NETC_SCORE_LINEAR_H

#include "pipeline/fit/fit.h"

/* NULL if the columns allow none, as when one overflows. */
const Model *linear_baseline(Arena *arena, const Model *model, const FitJob *job);

/* Say what it leaves out, or why there is none. */
void linear_baseline_note(const Model *model, bool exists, Diagnostics *diags);

#endif
