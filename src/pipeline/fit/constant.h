/* Finds the constant baseline of the heads that have a loss of their own, which the mean may suit
 * badly. */
#ifndef NETC_FIT_CONSTANT_H
#define NETC_FIT_CONSTANT_H

#include "pipeline/fit/line_fit.h"

/* It takes the place of their `mean`.  Needs: the sample's model described; describe it again. */
bool fit_best_constants(const FitRows *sample);

#endif
