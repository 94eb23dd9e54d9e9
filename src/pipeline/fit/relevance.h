/* Finds which input columns tell of the targets, and at which values, for the stages that ask. */
#ifndef NETC_FIT_RELEVANCE_H
#define NETC_FIT_RELEVANCE_H

#include "pipeline/fit/line_fit.h"

/* One for each of the model's inputs, from the sample's rows alone; NULL after an error.
 * Needs: the output lines fitted. */
const Relevance *relevance_find(Arena *arena, const FitRows *sample);

#endif
