/* Guesses the curvature of a linear model's loss from the products of its inputs, so that L-BFGS
 * need not learn it.  For squared errors the guess is exact, and one step reaches the minimum. */
#ifndef NETC_SCORE_CURVATURE_H
#define NETC_SCORE_CURVATURE_H

#include "pipeline/model/model.h"

/* Needs: a prepared model whose only weights are those of `output`, with that `l2`. */
Preconditioner linear_preconditioner(Arena *arena, const Model *model, double l2);

#endif
